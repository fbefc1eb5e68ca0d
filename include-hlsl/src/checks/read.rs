//! Decodes a report buffer.
//!
//! Invariant: any bytes decode without a panic, and the result does not depend on the order in
//! which threads wrote.

use super::{Event, Fault, HEADER_BYTES, Site, Sites, print};
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

/// The words of a record before its numbers: site and length, module, and thread.
const RECORD_HEADER: usize = 5;

/// All that a report buffer holds. It displays as one report after another.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reports {
    /// The reports, ordered by shader, site and thread.
    pub reports: Vec<Report>,
    /// The records that did not fit in the buffer.
    pub dropped: u32,
    /// The records of shaders whose sites were not given.
    pub unknown: u32,
}

impl Reports {
    /// Whether no shader had anything to say.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.reports.is_empty() && self.dropped == 0 && self.unknown == 0
    }
}

/// The faults at one site, or the `printf`s that gave one text there.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// Where, and what kind of event.
    pub site: &'static Site,
    /// The lowest of the threads: a dispatch or ray index, a pixel, a vertex and its instance, or a
    /// primitive and its invocation.
    pub thread: [u32; 3],
    /// How many records are merged in it.
    pub count: u32,
    /// What that thread recorded.
    pub detail: Detail,
}

/// The values in a record.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Detail {
    /// Those of an access that was out of range.
    #[non_exhaustive]
    Fault {
        /// The index, with as many components as [`Fault::axes`] says. A negative one has wrapped.
        index: [u32; 3],
        /// What each component must be less than.
        limit: [u32; 3],
        /// The element of the array of descriptors that the access went through.
        descriptor: Option<u32>,
        /// The offset in the buffer, in bytes.
        offset: Option<u32>,
    },
    /// An `assert` records none.
    Assertion,
    /// The text of a `printf`.
    Print(String),
}

/// Decodes the bytes of a report buffer, given the `CHECKS` of each shader that writes to it.
#[must_use]
pub fn read(bytes: &[u8], shaders: &[&[Sites]]) -> Reports {
    let words: Vec<u32> = bytes.chunks_exact(4).map(bytemuck::pod_read_unaligned).collect();
    let Some((&[claimed, dropped], records)) = words.split_first_chunk::<{ HEADER_BYTES / 4 }>()
    else {
        return Reports::default();
    };
    let modules: Vec<&Sites> = shaders.iter().copied().flatten().collect();
    let mut rest = &records[..records.len().min(claimed as usize)];
    let (mut merged, mut unknown) = (BTreeMap::new(), 0);
    while let Some((record, others)) = next_record(rest) {
        rest = others;
        let module = modules.iter().position(|module| module.id == record[1]);
        let number = (record[0] >> 8) as usize;
        let site = module.and_then(|module| modules[module].sites.get(number));
        let Some(report) = site.and_then(|site| decode(site, record)) else {
            unknown += 1;
            continue;
        };
        let text = matches!(report.detail, Detail::Print(_)).then(|| report.detail.clone());
        merged.entry((module, number, text)).and_modify(|it| merge(it, &report)).or_insert(report);
    }
    let mut reports: Vec<_> = merged.into_iter().collect();
    reports.sort_by_key(|((module, number, _), report)| (*module, *number, rank(report.thread)));
    Reports { reports: reports.into_iter().map(|(_, report)| report).collect(), dropped, unknown }
}

fn next_record(words: &[u32]) -> Option<(&[u32], &[u32])> {
    let length = (words.first()? & 0xff) as usize;
    words.split_at_checked(length).filter(|_| length >= RECORD_HEADER)
}

/// Orders threads as rows of pixels are read.
fn rank([x, y, z]: [u32; 3]) -> [u32; 3] {
    [z, y, x]
}

fn merge(known: &mut Report, new: &Report) {
    known.count += 1;
    if (rank(new.thread), &new.detail) < (rank(known.thread), &known.detail) {
        (known.thread, known.detail) = (new.thread, new.detail.clone());
    }
}

fn decode(site: &'static Site, record: &[u32]) -> Option<Report> {
    let mut numbers = record[RECORD_HEADER..].iter().copied();
    let detail = match site.event {
        Event::Fault(fault) => decode_fault(fault, &mut numbers)?,
        Event::Assertion(_) => Detail::Assertion,
        Event::Print(format, arguments) => {
            Detail::Print(print::render(format, arguments, &mut numbers)?)
        }
    };
    Some(Report { site, thread: [record[2], record[3], record[4]], count: 1, detail })
}

fn decode_fault(fault: Fault, numbers: &mut dyn Iterator<Item = u32>) -> Option<Detail> {
    let descriptor = if fault.in_array { Some(numbers.next()?) } else { None };
    let (mut index, mut limit) = ([0; 3], [0; 3]);
    for vector in [&mut index, &mut limit] {
        for component in vector.iter_mut().take(fault.axes.into()) {
            *component = numbers.next()?;
        }
    }
    let offset = if fault.has_offset { Some(numbers.next()?) } else { None };
    Some(Detail::Fault { index, limit, descriptor, offset })
}
