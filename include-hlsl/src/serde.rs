//! serde's traits for the types in generated structs.
//!
//! Invariant: each is written as the value that it holds, so the form does not depend on a layout.

use crate::{Address, Bool32, F16, Handle, Padded, Rows, transpose};
use ::serde::{Deserialize, Deserializer, Serialize, Serializer};
use bytemuck::Pod;

/// Implements both traits by way of the type `$plain`.
macro_rules! as_plain {
    ($([$($generics:tt)*] $ty:ty => $plain:ty, $get:expr, $new:expr;)*) => {$(
        impl<$($generics)*> Serialize for $ty where $plain: Serialize {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $get(*self).serialize(serializer)
            }
        }

        impl<'de, $($generics)*> Deserialize<'de> for $ty where $plain: Deserialize<'de> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <$plain>::deserialize(deserializer).map($new)
            }
        }
    )*};
}

as_plain! {
    [] Bool32 => bool, Self::get, Self::new;
    [] F16 => f32, Self::get, Self::new;
    [R] Handle<R> => u32, Self::index, Self::new;
    [T] Address<T> => u64, Self::get, Self::new;
    [T: Pod, const SIZE: usize] Padded<T, SIZE> => T, Self::get, Self::new;
    [T: Copy, const R: usize, const C: usize] Rows<[[T; C]; R]> => [[T; R]; C],
        |rows: Self| transpose(rows.0), |columns| Self(transpose(columns));
    [T: Pod, const R: usize, const C: usize, const SIZE: usize] Rows<[Padded<[T; C], SIZE>; R]> => [[T; R]; C],
        |rows: Self| transpose(rows.0.map(Padded::get)), |columns| Self(transpose(columns).map(Padded::new));
}

/// Arrays of more than the 32 elements that serde has traits for.
#[allow(missing_docs, clippy::missing_errors_doc)]
pub mod long_array {
    use crate::Padded;
    use ::serde::de::{Error, SeqAccess, Visitor};
    use ::serde::ser::SerializeTuple;
    use ::serde::{Deserialize, Deserializer, Serialize, Serializer};
    use bytemuck::Pod;
    use core::fmt;

    /// An array, or one whose last padding is cut off.
    pub trait Array<T, const N: usize>: Copy + From<[T; N]> {
        fn elements(self) -> [T; N];
    }

    impl<T: Pod, const N: usize> Array<T, N> for [T; N] {
        fn elements(self) -> Self {
            self
        }
    }

    impl<T: Pod, const N: usize, const SIZE: usize> Array<T, N> for Padded<[T; N], SIZE> {
        fn elements(self) -> [T; N] {
            self.get()
        }
    }

    pub fn serialize<S: Serializer, T: Serialize, const N: usize>(
        array: &impl Array<T, N>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let mut tuple = serializer.serialize_tuple(N)?;
        array.elements().iter().try_for_each(|element| tuple.serialize_element(element))?;
        tuple.end()
    }

    pub fn deserialize<
        'de,
        D: Deserializer<'de>,
        A: Array<T, N>,
        T: Deserialize<'de> + Pod,
        const N: usize,
    >(
        deserializer: D,
    ) -> Result<A, D::Error> {
        deserializer.deserialize_tuple(N, Filling([T::zeroed(); N])).map(A::from)
    }

    struct Filling<T, const N: usize>([T; N]);

    impl<'de, T: Deserialize<'de>, const N: usize> Visitor<'de> for Filling<T, N> {
        type Value = [T; N];

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "an array of {N} elements")
        }

        fn visit_seq<A: SeqAccess<'de>>(mut self, mut elements: A) -> Result<[T; N], A::Error> {
            for at in 0..N {
                self.0[at] =
                    elements.next_element()?.ok_or_else(|| Error::invalid_length(at, &self))?;
            }
            Ok(self.0)
        }
    }
}
