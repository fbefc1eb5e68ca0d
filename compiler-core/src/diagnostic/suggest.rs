//! Finds the name that the user may have meant.
//!
//! Invariant: the choice does not depend on the order of the candidates.

/// Longer names get no suggestion, which bounds the time.
const LONGEST: usize = 100;

/// The candidate nearest to `name`, if at most a third of its letters differ.
pub(super) fn nearest<'c>(
    name: &str,
    candidates: &mut dyn Iterator<Item = &'c str>,
) -> Option<&'c str> {
    let allowed = name.len() / 3;
    let (mut best, own) = (None, letters(name));
    for candidate in candidates {
        if candidate == name
            || name.len() > LONGEST
            || name.len().abs_diff(candidate.len()) > allowed
            || (own & !letters(candidate)).count_ones() as usize > allowed
        {
            continue;
        }
        let scored = (distance(name.as_bytes(), candidate.as_bytes()), candidate);
        if scored.0 <= allowed && best.is_none_or(|best| scored < best) {
            best = Some(scored);
        }
    }
    best.map(|best| best.1)
}

/// A bit for each letter, whatever its case. One that only one of two names has costs an edit.
fn letters(name: &str) -> u64 {
    name.bytes().fold(0, |all, it| all | 1 << (it.to_ascii_uppercase() % 64))
}

/// The letters to insert, delete, change or swap with a neighbour, whatever their case.
fn distance(from: &[u8], to: &[u8]) -> usize {
    let mut above: Vec<usize> = (0..=to.len()).collect();
    let (mut two_above, mut row) = (above.clone(), above.clone());
    let same = |i: usize, j: usize| from[i].eq_ignore_ascii_case(&to[j]);
    for i in 0..from.len() {
        row[0] = i + 1;
        for j in 0..to.len() {
            row[j + 1] = (above[j] + usize::from(!same(i, j))).min(above[j + 1].min(row[j]) + 1);
            if i > 0 && j > 0 && same(i, j - 1) && same(i - 1, j) {
                row[j + 1] = row[j + 1].min(two_above[j - 1] + 1);
            }
        }
        std::mem::swap(&mut two_above, &mut above);
        std::mem::swap(&mut above, &mut row);
    }
    above[to.len()]
}
