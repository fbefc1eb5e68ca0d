//! What only generated code uses. It may change in any release.
//!
//! Invariant: whatever is `unsafe` in generated code is written by a macro of this crate, where
//! `forbid(unsafe_code)` lets it pass.

pub use crate::data::Padding;
use core::ffi::CStr;

/// The bytes of a module, aligned and ordered as the target's words.
#[repr(C, align(4))]
pub struct Spirv<Bytes: ?Sized>(Bytes);

impl<const SIZE: usize> Spirv<[u8; SIZE]> {
    /// Takes little-endian words.
    #[must_use]
    pub const fn new(mut bytes: [u8; SIZE]) -> Self {
        let mut at = 0;
        while cfg!(target_endian = "big") && at + 4 <= SIZE {
            bytes.swap(at, at + 3);
            bytes.swap(at + 1, at + 2);
            at += 4;
        }
        Self(bytes)
    }
}

impl Spirv<[u8]> {
    /// The words.
    #[must_use]
    pub const fn words(&self) -> &[u32] {
        // SAFETY: the bytes start a struct that is aligned to 4, and any four bytes are a `u32`.
        unsafe { core::slice::from_raw_parts(self.0.as_ptr().cast(), self.0.len() / 4) }
    }

    /// The bytes of the words.
    #[must_use]
    pub const fn bytes(&self) -> &[u8] {
        &self.0
    }
}

/// A C string, which the editions before 2021 have no literal for.
#[must_use]
pub const fn c_str(with_nul: &str) -> &CStr {
    match CStr::from_bytes_until_nul(with_nul.as_bytes()) {
        Ok(text) => text,
        Err(_) => c"",
    }
}

/// The groups of `size` threads that it takes to cover `threads`.
#[must_use]
pub const fn workgroups(threads: [u32; 3], size: [u32; 3]) -> [u32; 3] {
    [threads[0].div_ceil(size[0]), threads[1].div_ceil(size[1]), threads[2].div_ceil(size[2])]
}

/// Asserts the size and offsets of a generated struct, and gives it `Pod`, `Default` and `Debug`.
#[doc(hidden)]
#[macro_export]
macro_rules! __plain_data {
    ($name:ident: $size:literal $(, $field:ident: $offset:literal)*) => {
        $crate::__pod!($name);

        const _: () = ::core::assert!(
            ::core::mem::size_of::<$name>() == $size
                $(&& ::core::mem::offset_of!($name, $field) == $offset)*
        );

        impl ::core::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                formatter.debug_struct(::core::stringify!($name))
                    $(.field(::core::stringify!($field), &self.$field))*
                    .finish()
            }
        }
    };
}

/// Gives a generated type `Pod`, and zeros as its `Default`.
#[doc(hidden)]
#[macro_export]
macro_rules! __pod {
    ($name:ident) => {
        // SAFETY: the generator writes only `Pod` fields, and fills every gap with one.
        unsafe impl $crate::bytemuck::Zeroable for $name {}
        // SAFETY: as above.
        unsafe impl $crate::bytemuck::Pod for $name {}

        impl ::core::default::Default for $name {
            #[inline]
            fn default() -> Self {
                $crate::bytemuck::Zeroable::zeroed()
            }
        }
    };
}
