//! Values whose bytes in a buffer differ from their bytes in Rust.
//!
//! Invariant: every type here is `Pod` for all its parameters, and compares and prints as its value.

use bytemuck::{Pod, Zeroable};
use core::hash::{Hash, Hasher};
use core::{fmt, marker::PhantomData};

/// An HLSL `bool` in a buffer: four bytes, of which zero is false.
///
/// ```
/// use include_hlsl::Bool32;
///
/// let flag = Bool32::from(true);
/// assert!(flag.get());
/// assert_eq!(include_hlsl::bytemuck::cast::<_, u32>(flag), 1);
/// ```
#[derive(Clone, Copy, Default, Eq)]
#[repr(transparent)]
pub struct Bool32(u32);

// SAFETY: it is a transparent `u32`, and every value has a meaning.
unsafe impl Zeroable for Bool32 {}
// SAFETY: as above.
unsafe impl Pod for Bool32 {}

impl Bool32 {
    /// Stores `value`.
    #[must_use]
    pub const fn new(value: bool) -> Self {
        Self(value as u32)
    }

    /// The value.
    #[must_use]
    pub const fn get(self) -> bool {
        self.0 != 0
    }
}

impl From<bool> for Bool32 {
    fn from(value: bool) -> Self {
        Self::new(value)
    }
}

impl From<Bool32> for bool {
    fn from(value: Bool32) -> Self {
        value.get()
    }
}

impl PartialEq for Bool32 {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl Hash for Bool32 {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.get().hash(state);
    }
}

impl fmt::Debug for Bool32 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

/// A `T` that takes `SIZE` bytes of a buffer, at any alignment.
///
/// It is an element whose stride is larger than its type, such as one of `float w[4]` in a
/// `cbuffer`. Under DirectX packing it is also an array, matrix or struct whose last padding holds
/// the next member; then `SIZE` is smaller than `T`, and what is left out is that padding.
///
/// ```
/// use include_hlsl::Padded;
///
/// let weights: [Padded<f32, 16>; 4] = [0.4, 0.3, 0.2, 0.1].map(Padded::new);
/// assert_eq!(size_of_val(&weights), 64);
/// assert_eq!(weights[1].get(), 0.3);
/// ```
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Padded<T, const SIZE: usize>([u8; SIZE], PhantomData<T>);

// SAFETY: it is a transparent array of bytes.
unsafe impl<T: Pod, const SIZE: usize> Zeroable for Padded<T, SIZE> {}
// SAFETY: as above.
unsafe impl<T: Pod, const SIZE: usize> Pod for Padded<T, SIZE> {}

impl<T: Pod, const SIZE: usize> Padded<T, SIZE> {
    const SHARED: usize = if SIZE < size_of::<T>() { SIZE } else { size_of::<T>() };

    /// Stores `value`, with zeros after it.
    #[must_use]
    pub fn new(value: T) -> Self {
        let mut bytes = [0; SIZE];
        bytes[..Self::SHARED].copy_from_slice(&bytemuck::bytes_of(&value)[..Self::SHARED]);
        Self(bytes, PhantomData)
    }

    /// The value.
    #[must_use]
    pub fn get(self) -> T {
        let mut value = T::zeroed();
        bytemuck::bytes_of_mut(&mut value)[..Self::SHARED].copy_from_slice(&self.0[..Self::SHARED]);
        value
    }
}

impl<T: Pod, const SIZE: usize> From<T> for Padded<T, SIZE> {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

impl<T: Pod, const SIZE: usize> Default for Padded<T, SIZE> {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl<T: Pod + PartialEq, const SIZE: usize> PartialEq for Padded<T, SIZE> {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl<T: Pod + Eq, const SIZE: usize> Eq for Padded<T, SIZE> {}

impl<T: Pod + Hash, const SIZE: usize> Hash for Padded<T, SIZE> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.get().hash(state);
    }
}

impl<T: Pod + fmt::Debug, const SIZE: usize> fmt::Debug for Padded<T, SIZE> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

/// A `row_major` matrix: an array of its rows. Every other matrix is an array of its columns.
///
/// ```
/// use include_hlsl::{Rows, transpose};
///
/// let columns = [[1.0, 4.0], [2.0, 5.0], [3.0, 6.0]];
/// assert_eq!(Rows(transpose(columns)), Rows([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Rows<T>(pub T);

// SAFETY: it is a transparent `T`.
unsafe impl<T: Pod> Zeroable for Rows<T> {}
// SAFETY: as above.
unsafe impl<T: Pod> Pod for Rows<T> {}

/// The rows of a matrix from its columns, or its columns from its rows. See [`Rows`].
#[must_use]
pub fn transpose<T: Copy, const M: usize, const N: usize>(matrix: [[T; M]; N]) -> [[T; N]; M] {
    core::array::from_fn(|inner| core::array::from_fn(|outer| matrix[outer][inner]))
}

/// Bytes between the fields of a generated struct. Any two are equal.
#[derive(Clone, Copy, Eq)]
#[repr(transparent)]
pub struct Padding<const SIZE: usize>([u8; SIZE]);

impl<const SIZE: usize> Padding<SIZE> {
    /// Zeros.
    pub const ZERO: Self = Self([0; SIZE]);
}

impl<const SIZE: usize> PartialEq for Padding<SIZE> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<const SIZE: usize> Hash for Padding<SIZE> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl<const SIZE: usize> Default for Padding<SIZE> {
    fn default() -> Self {
        Self::ZERO
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_cut_off_is_the_last_padding() {
        let array = [1.0, 2.0].map(Padded::<f32, 16>::new);
        let cut = Padded::<_, 20>::new(array);
        assert_eq!(bytemuck::cast::<_, [f32; 5]>(cut), [1.0, 0.0, 0.0, 0.0, 2.0]);
        assert_eq!(cut.get(), array);
    }

    #[test]
    fn equality_sees_values_only() {
        assert_eq!(bytemuck::cast::<_, Padded<u32, 8>>([7_u32, 1]), Padded::new(7));
        assert_eq!(bytemuck::cast::<_, Bool32>(u32::MAX), Bool32::new(true));
    }
}
