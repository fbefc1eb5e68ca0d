//! What only generated code uses. It may change in any release.
//!
//! Invariant: whatever is `unsafe` in generated code is written by a macro of this crate, where
//! `forbid(unsafe_code)` lets it pass.
//!
//! Much is here to spare rustc work on each shader: a function is cheaper to call than a method,
//! and a constant cheaper to re-export than to evaluate.

pub use crate::api::ash_shared::SetLayout;
pub use crate::api::chain::{Chain, join_features, required_subgroup_size};
pub use crate::data::Padding;
pub use crate::own_types::{Field, Opaque, size_of_field};
#[cfg(feature = "serde")]
pub use crate::serde::long_array;
use crate::{PushConstants, Requirements, Stage, StageVariable, Stages};
use bytemuck::Pod;
use core::{ffi::CStr, fmt};
#[cfg(feature = "reload")]
pub use include_hlsl_driver::reload;

/// There are none.
pub const NO_VARIABLES: &[StageVariable] = &[];
/// There are none.
pub const NO_NAMES: &[&str] = &[];
/// There are none.
pub const NO_PUSH_CONSTANTS: Option<PushConstants> = None;
/// It needs nothing.
pub const NO_REQUIREMENTS: Requirements =
    Requirements::new((1, 2), &[], &[], &[], &[], Stages(0), &[]);

/// Whether WGSL and layouts are those for a browser.
pub const IN_BROWSER: bool = cfg!(target_arch = "wasm32");

/// The bytes of a module, aligned and ordered as the target's words.
#[repr(C, align(4))]
pub struct Spirv<Bytes: ?Sized>(Bytes);

impl<const SIZE: usize> Spirv<[u8; SIZE]> {
    /// Takes little-endian words.
    #[must_use]
    pub const fn new(bytes: [u8; SIZE]) -> Self {
        Self(if cfg!(target_endian = "big") { swap_words(bytes) } else { bytes })
    }
}

const fn swap_words<const SIZE: usize>(mut bytes: [u8; SIZE]) -> [u8; SIZE] {
    let mut at = 0;
    while at + 4 <= SIZE {
        bytes.swap(at, at + 3);
        bytes.swap(at + 1, at + 2);
        at += 4;
    }
    bytes
}

/// The words of a module.
#[must_use]
pub const fn words(module: &Spirv<[u8]>) -> &[u32] {
    // SAFETY: the bytes start a struct that is aligned to 4, and any four bytes are a `u32`.
    unsafe {
        &*core::ptr::slice_from_raw_parts(&raw const module.0 as *const u32, module.0.len() / 4)
    }
}

/// The bytes of a module's words.
#[must_use]
pub const fn bytes(module: &Spirv<[u8]>) -> &[u8] {
    &module.0
}

/// The set of one stage.
#[must_use]
pub const fn only(stage: Stage) -> Stages {
    Stages(stage.bit())
}

/// The set that these `VkShaderStageFlags` stand for.
#[must_use]
pub const fn stages(bits: u32) -> Stages {
    Stages(bits)
}

/// Writes the bytes of `value` at `offset`.
#[inline]
pub fn put<T: Pod>(bytes: &mut [u8], offset: usize, value: T) {
    bytes[offset..][..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
}

/// The result of `convert` for each element.
#[cfg(feature = "alloc")]
pub fn map<'a, T, U>(all: &'a [T], convert: fn(&'a T) -> U) -> alloc::vec::Vec<U> {
    all.iter().map(convert).collect()
}

/// Shows a struct as a derived `Debug` does. `names` has its own and those of its fields, apart by white space.
///
/// # Errors
///
/// Those of the formatter.
pub fn debug(
    formatter: &mut fmt::Formatter<'_>,
    names: &str,
    fields: &[&dyn fmt::Debug],
) -> fmt::Result {
    let mut names = names.split_ascii_whitespace();
    let mut shown = formatter.debug_struct(names.next().unwrap_or_default());
    for (name, value) in names.zip(fields) {
        shown.field(name, value);
    }
    shown.finish()
}

/// # Panics
///
/// If a struct's size, or an offset in it, is not the shader's.
pub const fn assert_layout(in_rust: usize, in_shader: usize) {
    assert!(in_rust == in_shader, "this struct lacks the layout that it has in the shader");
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
    ($name:ident: $size:literal { $($field:ident: $offset:literal),* } $($defaults:tt)*) => {
        $crate::__pod!($name $($defaults)*);

        // rustc takes quadratic time for the `offset_of!`s of one item.
        const _: () = $crate::__private::assert_layout(::core::mem::size_of::<$name>(), $size);
        $(const _: () = $crate::__private::assert_layout(::core::mem::offset_of!($name, $field), $offset);)*

        impl ::core::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                $crate::__private::debug(formatter, ::core::stringify!($name $($field)*), &[$(&self.$field),*])
            }
        }
    };
}

/// Gives a struct a `PartialEq` that has no chain of `&&`.
#[doc(hidden)]
#[macro_export]
macro_rules! __partial_eq {
    ($name:ident: $($field:ident)*) => {
        impl ::core::cmp::PartialEq for $name {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                ![$(self.$field == other.$field),*].contains(&false)
            }
        }
    };
}

/// Gives a generated type `Pod`, and a `Default` that has these numbers at their offsets among zeros.
#[doc(hidden)]
#[macro_export]
macro_rules! __pod {
    ($name:ident $(; $($offset:literal => $bits:literal),*)?) => {
        // SAFETY: the generator writes only `Pod` fields, and fills every gap with one.
        unsafe impl $crate::bytemuck::Zeroable for $name {}
        // SAFETY: as above.
        unsafe impl $crate::bytemuck::Pod for $name {}

        impl ::core::default::Default for $name {
            #[inline]
            fn default() -> Self {
                let value = $crate::bytemuck::Zeroable::zeroed();
                $(
                    let mut value: Self = value;
                    $($crate::__private::put($crate::bytemuck::bytes_of_mut(&mut value), $offset, $bits);)*
                )?
                value
            }
        }
    };
}

/// Gives a generated enum `Pod`, `Default` and the operators of flags.
#[doc(hidden)]
#[macro_export]
macro_rules! __enum {
    ($name:ident) => {
        $crate::__pod!($name);
        $crate::__enum!($name: BitOr bitor BitOrAssign bitor_assign |);
        $crate::__enum!($name: BitAnd bitand BitAndAssign bitand_assign &);
        $crate::__enum!($name: BitXor bitxor BitXorAssign bitxor_assign ^);

        impl ::core::ops::Not for $name {
            type Output = Self;

            #[inline]
            fn not(self) -> Self {
                Self { value: !self.value }
            }
        }
    };
    ($name:ident: $trait:ident $method:ident $assign_trait:ident $assign:ident $operator:tt) => {
        impl ::core::ops::$trait for $name {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self { value: self.value $operator other.value }
            }
        }

        impl ::core::ops::$assign_trait for $name {
            #[inline]
            fn $assign(&mut self, other: Self) {
                *self = ::core::ops::$trait::$method(*self, other);
            }
        }
    };
}

/// The items, if this crate has an allocator.
#[cfg(feature = "alloc")]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_alloc {
    ($($item:item)*) => { $($item)* };
}

#[cfg(not(feature = "alloc"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_alloc {
    ($($item:item)*) => {};
}

/// Keeps the items of the option `cpu`.
#[cfg(feature = "cpu")]
#[doc(hidden)]
#[macro_export]
macro_rules! __cpu {
    ($($items:tt)*) => { $($items)* };
}

/// Drops the items of the option `cpu`.
#[cfg(not(feature = "cpu"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __cpu {
    ($($items:tt)*) => {};
}
