//! What some groups have made of a buffer, which itself stays as it is until they have all run.
//!
//! Invariant: a page exists once one of its bytes has been accessed, and holds their values from then on.

use super::races::History;

/// The slots of a page.
const PAGE: usize = 256;

/// The smallest part of a buffer that the kernel accesses.
#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    pub bits: u32,
    pub history: History,
}

type Page = Box<[Slot]>;

pub(super) struct Storage<'a> {
    pub original: &'a [u8],
    /// A slot has `1 << shift` bytes.
    pub shift: u32,
    pages: Vec<Option<Page>>,
    pub pages_in_use: usize,
}

/// The slots that some groups have written, or read.
pub(super) struct Changes(Vec<Option<Page>>);

pub(super) fn little_endian(bytes: &[u8]) -> u64 {
    match *bytes {
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        _ => bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)),
    }
}

pub(super) fn page_count(bytes: &[u8], shift: u32) -> usize {
    bytes.len().div_ceil(PAGE << shift)
}

impl<'a> Storage<'a> {
    pub(super) fn new(original: &'a [u8], shift: u32) -> Self {
        Self { original, shift, pages: Vec::new(), pages_in_use: 0 }
    }

    /// Requires: it is inside the buffer.
    #[inline(always)]
    pub(super) fn slot(&mut self, number: usize) -> &mut Slot {
        if self.pages.len() <= number / PAGE {
            self.pages.resize(page_count(self.original, self.shift), None);
        }
        let page = self.pages[number / PAGE].get_or_insert_with(|| {
            self.pages_in_use += 1;
            let bytes =
                self.original[(number / PAGE * PAGE) << self.shift..].chunks_exact(1 << self.shift);
            let slot = |bytes| Slot { bits: little_endian(bytes) as u32, ..Slot::default() };
            bytes.take(PAGE).map(slot).collect()
        });
        &mut page[number % PAGE]
    }

    pub(super) fn into_changes(self) -> Changes {
        Changes(self.pages)
    }
}

impl Changes {
    /// Whether one has written what the other has accessed, so that their order matters.
    pub(super) fn meet(&self, other: &Self) -> bool {
        let shared = self.0.iter().zip(&other.0).filter_map(|(a, b)| a.as_ref().zip(b.as_ref()));
        shared.flat_map(|(a, b)| a.iter().zip(b)).any(|(a, b)| a.history.meets(&b.history))
    }

    pub(super) fn apply(&self, bytes: &mut [u8], shift: u32) {
        let pages = bytes.chunks_mut(PAGE << shift).zip(&self.0);
        for (bytes, page) in pages.filter_map(|(bytes, page)| Some((bytes, page.as_ref()?))) {
            let slots = bytes.chunks_exact_mut(1 << shift).zip(page);
            for (bytes, slot) in slots.filter(|it| it.1.history.is_written()) {
                bytes.iter_mut().zip(slot.bits.to_le_bytes()).for_each(|(byte, new)| *byte = new);
            }
        }
    }
}
