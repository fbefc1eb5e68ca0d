//! A signature and a line of help for each function and method that the language has.
//!
//! Invariant: the table has every intrinsic with as many parameters as the compiler's has, which a test checks.

use std::collections::BTreeMap;
use std::sync::LazyLock;

#[derive(Clone, Copy)]
pub(super) struct Row {
    /// A part of the names of the types that have it as a method, and empty for a function.
    owner: &'static str,
    pub signature: &'static str,
    pub help: &'static str,
}

static ROWS: LazyLock<BTreeMap<&str, Vec<Row>>> = LazyLock::new(|| {
    let (mut rows, mut owner, mut help) = (BTreeMap::<_, Vec<_>>::new(), "", "");
    for line in
        include_str!("intrinsics.txt").lines().filter(|it| !it.is_empty() && !it.starts_with('#'))
    {
        if let Some(section) = line.strip_prefix('[') {
            owner = section.trim_end_matches(']');
            continue;
        }
        let signature;
        (signature, help) = line.split_once(": ").unwrap_or((line, help));
        let name = signature
            .split('(')
            .next()
            .and_then(|it| it.rsplit([' ', ':']).next())
            .unwrap_or_default();
        rows.entry(name).or_default().push(Row { owner, signature, help });
    }
    rows
});

/// The overloads of a function, or of a method of `object`.
pub(super) fn rows(name: &str, object: Option<&str>) -> Vec<Row> {
    let either = || {
        ["Candidate", "Committed"]
            .iter()
            .find_map(|it| ROWS.get(&*format!("…{}", name.strip_prefix(it)?)))
    };
    let object = object.map(|it| it.split('<').next().unwrap_or(it));
    let fits = |row: &&Row| {
        object.map_or(row.owner.is_empty(), |it| !row.owner.is_empty() && it.contains(row.owner))
    };
    let all: Vec<_> =
        ROWS.get(name).or_else(either).into_iter().flatten().filter(fits).copied().collect();
    // `StructuredBuffer` has `Buffer` in its name too.
    all.iter()
        .filter(|row| all.iter().all(|other| other.owner.len() <= row.owner.len()))
        .copied()
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_intrinsic_has_its_parameters_and_help() {
        for (name, count) in compiler_core::editor::intrinsics() {
            let has_count = |row: &Row| {
                row.signature.matches(',').count() + usize::from(!row.signature.ends_with("()"))
                    == count
            };
            assert!(
                rows(name, None).iter().any(|it| has_count(it) && !it.help.is_empty()),
                "{name}"
            );
        }
    }
}
