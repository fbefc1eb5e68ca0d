//! Four-byte handles into dense vectors.
//!
//! Invariant: a handle is an index that was valid when it was made, and tables only grow.

/// Declares handle types, each with `new(index)` and `index()`.
macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) struct $name(pub(crate) u32);

        #[allow(dead_code, reason = "not every handle needs both")]
        impl $name {
            #[inline(always)]
            pub(crate) const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline(always)]
            pub(crate) const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

pub(crate) use handles;
