//! Sorts by a number, with one copy of the standard sort for all types and keys.
//!
//! Every call of `sort_by_key` is another copy, and together they were a twelfth of this crate's code,
//! which each user compiles. Invariant: equal keys keep their order.

pub(crate) fn by_number<T>(items: &mut [T], key: &dyn Fn(&T) -> u64) {
    let mut order = Vec::with_capacity(items.len());
    for (at, item) in items.iter().enumerate() {
        order.push((key(item), at));
    }
    order.sort_unstable();
    for at in 0..order.len() {
        // An item from further left has been swapped away, to where its own place was filled from.
        let mut from = order[at].1;
        while from < at {
            from = order[from].1;
        }
        order[at].1 = from;
        items.swap(at, from);
    }
}

/// The key that orders by `major`, and then by `minor`.
pub(crate) fn pair(major: u32, minor: u32) -> u64 {
    u64::from(major) << 32 | u64::from(minor)
}

#[test]
fn it_orders_as_the_stable_sort_does() {
    for step in 1..40_u64 {
        let mut items: Vec<_> = (0..step + 3).map(|at| (at * at * step % 7, at)).collect();
        let mut expected = items.clone();
        expected.sort_by_key(|item| item.0);
        by_number(&mut items, &|item| item.0);
        assert_eq!(items, expected);
    }
}
