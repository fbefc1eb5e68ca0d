//! Asserts that a type of the user's has the layout of the shader's struct.
//!
//! Invariant: a field whose type is only primitives must have the shader's; any other is taken by its size.

/// The size of the field that a function gives.
pub const fn size_of_field<S, F>(_: fn(&S) -> F) -> usize {
    size_of::<F>()
}

/// A primitive number, or arrays of one.
pub trait Primitives {
    /// That number.
    type Scalar;
}

macro_rules! primitives {
    ($($ty:ty)*) => {$(impl Primitives for $ty { type Scalar = Self; })*};
}

primitives!(i8 u8 i16 u16 i32 u32 i64 u64 f32 f64);

impl<T: Primitives, const LENGTH: usize> Primitives for [T; LENGTH] {
    type Scalar = T::Scalar;
}

/// A field. Its inherent method is chosen where it applies, and else that of [`Opaque`].
#[derive(Debug)]
pub struct Field<T>(pub T);

impl<T: Primitives> Field<T> {
    /// Has the type of the field's numbers.
    pub fn numbers<Wanted>(self) -> Option<T::Scalar> {
        None
    }
}

/// A field whose numbers cannot be seen.
pub trait Opaque: Sized {
    /// Has the type that is wanted.
    fn numbers<Wanted>(self) -> Option<Wanted> {
        None
    }
}

impl<T> Opaque for Field<T> {}

/// Takes the size of a struct, and the offset, size and number of each field.
#[doc(hidden)]
#[macro_export]
macro_rules! __same_layout {
    ($name:ident: $size:literal $(, $field:ident: $offset:literal $bytes:literal $($number:ident)?)*) => {
        const _: fn($name) = |value| {
            #[allow(unused_imports)]
            use $crate::__private::Opaque as _;
            let _ = $crate::bytemuck::bytes_of(&value);
            $($(let _: ::core::option::Option<$number> = $crate::__private::Field(value.$field).numbers::<$number>();)?)*
        };
        // rustc takes quadratic time for the `offset_of!`s of one item.
        $(const _: () = ::core::assert!(
            ::core::mem::offset_of!($name, $field) == $offset
                && $crate::__private::size_of_field(|it: &$name| it.$field) == $bytes,
            ::core::concat!(
                "the shader has `", ::core::stringify!($name), ".", ::core::stringify!($field),
                "` at offset ", $offset, ", with ", $bytes, " bytes"
            )
        );)*
        const _: () = ::core::assert!(
            ::core::mem::size_of::<$name>() == $size,
            ::core::concat!("the shader's `", ::core::stringify!($name), "` has ", $size, " bytes")
        );
    };
}
