//! The descriptor heaps of shader model 6.6.
//!
//! With `api`, the set that has a heap's bindings gets a `DescriptorHeap`. Adding a resource to it gives
//! a [`Handle`](crate::Handle), whose argument is one of the types here.

mod resources;
#[cfg(feature = "alloc")]
mod slots;

pub use resources::*;
#[cfg(feature = "alloc")]
pub use slots::{Heap, HeapFull, Holds, Layout};
