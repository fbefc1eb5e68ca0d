//! Indices, addresses and buffers that know what they refer to.
//!
//! Invariant: each has the bytes of what it wraps, and its traits whatever its argument is.

use bytemuck::{Pod, Zeroable};
use core::{fmt, hash, marker::PhantomData, ops::Deref};

/// The index of the resource `R` in a descriptor heap. [`heap`](crate::heap) has the types for `R`.
///
/// `DescriptorHeap::add` gives one. The default is 0, which it never gives.
#[repr(transparent)]
pub struct Handle<R>(u32, PhantomData<fn() -> R>);

impl<R> Handle<R> {
    /// The handle of a slot that you have chosen.
    #[must_use]
    pub const fn new(index: u32) -> Self {
        Self(index, PhantomData)
    }

    /// The slot.
    #[must_use]
    pub const fn index(self) -> u32 {
        self.0
    }
}

/// A `vk::BufferPointer<T>`: the device address of a `T`. The default is null.
///
/// ```
/// let first = include_hlsl::Address::<[f32; 4]>::new(0x1000);
/// assert_eq!(first.at(2).get(), 0x1020);
/// ```
#[repr(transparent)]
pub struct Address<T>(u64, PhantomData<fn() -> T>);

impl<T> Address<T> {
    /// Says that a `T` is at this address.
    #[must_use]
    pub const fn new(address: u64) -> Self {
        Self(address, PhantomData)
    }

    /// The number.
    #[must_use]
    pub const fn get(self) -> u64 {
        self.0
    }

    /// The address of an element of the array that starts here.
    #[must_use]
    pub const fn at(self, index: usize) -> Self {
        Self::new(self.0 + index as u64 * size_of::<T>() as u64)
    }
}

macro_rules! number_traits {
    ($($name:ident $format:literal)*) => {$(
        // SAFETY: it is a transparent integer.
        unsafe impl<T> Zeroable for $name<T> {}
        // SAFETY: as above.
        unsafe impl<T: 'static> Pod for $name<T> {}

        impl<T> Copy for $name<T> {}

        impl<T> Clone for $name<T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T> Default for $name<T> {
            fn default() -> Self {
                Self::new(0)
            }
        }

        impl<T> Eq for $name<T> {}

        impl<T> PartialEq for $name<T> {
            fn eq(&self, other: &Self) -> bool {
                self.0 == other.0
            }
        }

        impl<T> hash::Hash for $name<T> {
            fn hash<H: hash::Hasher>(&self, state: &mut H) {
                self.0.hash(state);
            }
        }

        impl<T> fmt::Debug for $name<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, $format, self.0)
            }
        }
    )*};
}

number_traits!(Handle "Handle({})" Address "Address({:#x})");

/// A buffer `B` of ash or wgpu that holds a `T`, such as `Camera` or `[Particle]`.
///
/// Make it in the function that fills your buffers, where the type is known.
#[repr(transparent)]
pub struct TypedBuffer<T: ?Sized, B> {
    /// The buffer.
    pub buffer: B,
    content: PhantomData<fn(&T)>,
}

impl<T: ?Sized, B> TypedBuffer<T, B> {
    /// Says that `buffer` holds a `T`.
    pub const fn new(buffer: B) -> Self {
        Self { buffer, content: PhantomData }
    }

    /// The same contents in another form of buffer, such as a `wgpu::BufferBinding`.
    pub fn map<'a, C>(&'a self, convert: impl FnOnce(&'a B) -> C) -> TypedBuffer<T, C> {
        TypedBuffer::new(convert(&self.buffer))
    }

    #[doc(hidden)]
    pub const fn buffers(all: &[Self]) -> &[B] {
        // SAFETY: it is a transparent `B`.
        unsafe { core::slice::from_raw_parts(all.as_ptr().cast(), all.len()) }
    }
}

impl<T: ?Sized, B> Deref for TypedBuffer<T, B> {
    type Target = B;

    fn deref(&self) -> &B {
        &self.buffer
    }
}

impl<T: ?Sized, B: Copy> Copy for TypedBuffer<T, B> {}

impl<T: ?Sized, B: Clone> Clone for TypedBuffer<T, B> {
    fn clone(&self) -> Self {
        Self::new(self.buffer.clone())
    }
}

impl<T: ?Sized, B: fmt::Debug> fmt::Debug for TypedBuffer<T, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.buffer.fmt(f)
    }
}

/// What a buffer can hold: one value, or a slice of them.
pub trait Content {
    /// What the address of the buffer points to.
    type First;
}

impl<T> Content for T {
    type First = T;
}

impl<T> Content for [T] {
    type First = T;
}
