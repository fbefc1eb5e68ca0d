//! What the host tells a checked shader about one descriptor set.
//!
//! Invariant: all zeros is a valid table, which says nothing, so that every check of it holds.

use crate::{Binding, BindingKind, Count};

/// The words of an entry before its sizes: their number, and the index of one that is not 0.
const ENTRY_HEADER: usize = 2;
const NONE_WRITTEN: u32 = u32::MAX;

/// The contents of a set's `$DescriptorTable` buffer: the lengths of its arrays, which of their
/// descriptors are written, and the sizes of its uniform buffers.
///
/// With `api = ash`, the generated `Resources::write` keeps it up to date.
#[derive(Debug)]
pub struct DescriptorTable<'a> {
    words: &'a mut [u32],
}

/// The bindings that a table lists, each with its number of descriptors.
fn listed(bindings: &[Binding]) -> impl Iterator<Item = (usize, u32)> {
    let is_uniform = |binding: &Binding| {
        matches!(binding.kind, BindingKind::UniformBuffer | BindingKind::UniformBufferDynamic)
    };
    let wanted = bindings.iter().filter(move |it| it.count != Count::One || is_uniform(it));
    wanted.filter_map(|binding| Some((binding.binding as usize, binding.count.get()?)))
}

/// The words before the first entry: their number less one, and each binding's entry or 0.
fn directory_words(bindings: &[Binding]) -> usize {
    listed(bindings).map(|(binding, _)| binding + 2).max().unwrap_or(1)
}

impl<'a> DescriptorTable<'a> {
    /// The size of a descriptor that is not a uniform buffer, or whose size is not known.
    pub const ANY_SIZE: u64 = u64::MAX;

    /// The words that the table of a set with these `BINDINGS` needs. An unbounded array is listed
    /// only if the option `array_sizes` gives its length.
    #[must_use]
    pub fn words_for(bindings: &[Binding]) -> usize {
        let entries = listed(bindings).map(|(_, count)| ENTRY_HEADER + count as usize);
        directory_words(bindings) + entries.sum::<usize>()
    }

    /// Fills `words` with a table in which no descriptor is written.
    ///
    /// # Panics
    ///
    /// If there are fewer than [`Self::words_for`] says.
    pub fn new(words: &'a mut [u32], bindings: &[Binding]) -> Self {
        assert!(words.len() >= Self::words_for(bindings), "the descriptor table is too small");
        words.fill(0);
        let mut entry = directory_words(bindings);
        words[0] = saturated(entry - 1);
        for (binding, count) in listed(bindings) {
            words[1 + binding] = saturated(entry);
            words[entry..][..ENTRY_HEADER].copy_from_slice(&[count, NONE_WRITTEN]);
            entry += ENTRY_HEADER + count as usize;
        }
        Self { words }
    }

    /// Goes on with words that [`Self::new`] has filled.
    pub fn reopen(words: &'a mut [u32]) -> Self {
        Self { words }
    }

    /// Says that a binding's descriptors from `first` on are written, with these sizes in bytes.
    /// What the table does not list is passed over.
    pub fn set_written(&mut self, binding: u32, first: u32, sizes: impl IntoIterator<Item = u64>) {
        let Some([count, written, known @ ..]) = self.entry(binding) else { return };
        for ((position, slot), size) in (0..*count).zip(known).skip(first as usize).zip(sizes) {
            *slot = saturated(size).max(1);
            *written = position.min(*written);
        }
    }

    /// The words from a binding's entry on.
    fn entry(&mut self, binding: u32) -> Option<&mut [u32]> {
        let start = *self.words.get(1 + binding as usize)? as usize;
        self.words.first().filter(|&&listed| binding < listed && start != 0)?;
        self.words.get_mut(start..)
    }
}

fn saturated(number: impl TryInto<u32>) -> u32 {
    number.try_into().unwrap_or(u32::MAX)
}
