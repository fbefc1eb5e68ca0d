//! Finds what a name means unless the program declares it.
//!
//! Invariant: every table is built at compile time.

use super::intrinsics::{self, INTRINSICS};
use super::operation::barrier;
use super::{FunctionName, Name, TypeName, ValueName, objects, vulkan};

const fn flag(bits: u8) -> Name {
    Name::Value(ValueName::Flag(bits))
}

static OTHER_NAMES: &[(&str, Name)] = &[
    ("ResourceDescriptorHeap", Name::Value(ValueName::Heap { samplers: false })),
    ("SamplerDescriptorHeap", Name::Value(ValueName::Heap { samplers: true })),
    ("MEMORY_TYPE_FLAG", Name::Type(TypeName::Flags)),
    ("UAV_MEMORY", flag(barrier::UAV_MEMORY)),
    ("GROUP_SHARED_MEMORY", flag(barrier::GROUP_SHARED_MEMORY)),
    ("NODE_INPUT_MEMORY", flag(4)),
    ("NODE_OUTPUT_MEMORY", flag(8)),
    ("ALL_MEMORY", flag(barrier::ALL_MEMORY)),
    ("BARRIER_SEMANTIC_FLAG", Name::Type(TypeName::Flags)),
    ("GROUP_SYNC", flag(barrier::GROUP_SYNC)),
    ("GROUP_SCOPE", flag(barrier::GROUP_SCOPE)),
    ("DEVICE_SCOPE", flag(barrier::DEVICE_SCOPE)),
];

pub(crate) fn lookup(text: &str, in_vk: bool) -> Option<Name> {
    if !in_vk && let Some(row) = find_intrinsic(text) {
        return Some(Name::Function(FunctionName::Intrinsic(row)));
    }
    if let Some(kind) = objects::lookup(text, in_vk) {
        return Some(Name::Type(TypeName::Object(kind)));
    }
    let found = vulkan::lookup(text, in_vk);
    if found.is_some() || in_vk {
        return found;
    }
    if let Some(row) = find_row(OTHER_NAMES, text) {
        return Some(OTHER_NAMES[row].1);
    }
    if let Some(position) = find_row(intrinsics::UNSUPPORTED, text) {
        return Some(Name::Function(FunctionName::Unsupported(position as u8)));
    }
    let position = find_row(objects::UNSUPPORTED, text)?;
    Some(Name::Type(TypeName::Unsupported(position as u8)))
}

pub(crate) fn is_type(text: &str) -> bool {
    // The parser asks this of every name, and few of them start as an object's does.
    let may_be = matches!(text.as_bytes(), [b'A'..=b'Z', ..] | b"sampler");
    let is_type = |in_vk| matches!(lookup(text, in_vk), Some(Name::Type(_)));
    // Inside `vk`, or after `using namespace vk`, its types have no scope before them.
    (may_be || text == "integral_constant") && (is_type(false) || is_type(true))
}

/// Whether `text` is `name`, or starts as it does if that ends with `*`.
#[inline(always)]
pub(super) fn is_named(text: &str, name: &str) -> bool {
    match (text.as_bytes(), name.as_bytes()) {
        // Most names differ here, and that is found without a call at any opt-level.
        ([first, ..], [other, ..]) if *first != *other => false,
        (text, [start @ .., b'*']) => text.starts_with(start),
        (text, name) => text == name,
    }
}

/// The position of the first of `rows` whose name, which is its first part, fits `text`.
pub(crate) fn find_row<T>(rows: &[(&str, T)], text: &str) -> Option<usize> {
    let mut row = 0;
    while row < rows.len() && !is_named(text, rows[row].0) {
        row += 1;
    }
    (row < rows.len()).then_some(row)
}

/// The slots of [`INTRINSIC_ROWS`], of which most are empty.
const SLOTS: usize = 1024;
const EMPTY: u16 = u16::MAX;

const fn first_slot(name: &[u8]) -> usize {
    let [first, .., before_last, last] = *name else { return 0 };
    (name.len() * 97 + first as usize * 31 + before_last as usize * 7 + last as usize) % SLOTS
}

/// A hash table of the rows of [`INTRINSICS`], in which a name's first row is found first.
static INTRINSIC_ROWS: [u16; SLOTS] = {
    let (mut slots, mut row) = ([EMPTY; SLOTS], 0);
    while row < INTRINSICS.len() {
        let mut slot = first_slot(INTRINSICS[row].name.as_bytes());
        while slots[slot] != EMPTY {
            slot = (slot + 1) % SLOTS;
        }
        slots[slot] = row as u16;
        row += 1;
    }
    slots
};

fn find_intrinsic(text: &str) -> Option<u16> {
    let mut slot = first_slot(text.as_bytes());
    loop {
        match INTRINSIC_ROWS[slot] {
            EMPTY => return None,
            row if INTRINSICS[usize::from(row)].name == text => return Some(row),
            _ => slot = (slot + 1) % SLOTS,
        }
    }
}

/// The names that a misspelt one may stand for.
pub(crate) fn names() -> Vec<&'static str> {
    let mut names = vulkan::names();
    names.extend(INTRINSICS.iter().map(|row| row.name));
    names.extend(OTHER_NAMES.iter().map(|row| row.0));
    names.extend(objects::names());
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parser_is_told_of_every_object() {
        assert!(objects::names().all(is_type));
    }

    #[test]
    fn every_intrinsic_is_found_at_its_first_row() {
        for intrinsic in INTRINSICS {
            let first = INTRINSICS.iter().position(|row| row.name == intrinsic.name);
            assert_eq!(find_intrinsic(intrinsic.name).map(usize::from), first);
        }
        assert_eq!(find_intrinsic("mull"), None);
    }
}
