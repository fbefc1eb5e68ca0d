//! Vulkan's chains of structs, without naming a crate's types for them.
//!
//! Invariant: every struct of a chain starts with its `sType` and `pNext`.

use core::ffi::c_void;
use core::ops::Range;
use core::ptr::null_mut;

#[repr(C)]
struct Header {
    kind: i32,
    next: *mut Header,
}

/// The structs that a `pNext` leads to.
pub struct Chain(*mut Header);

impl Chain {
    /// # Safety
    ///
    /// `first` is null or starts a chain whose structs may be changed while this value lives.
    #[must_use]
    pub unsafe fn new(first: *const c_void) -> Self {
        Self(first.cast_mut().cast())
    }

    /// The `pNext` that leads to them all.
    #[must_use]
    pub fn first(&self) -> *const c_void {
        self.0.cast()
    }

    /// The pointer that leads to the struct of this `sType`, or the null one at the end.
    fn link_to(&mut self, kind: i32) -> &mut *mut Header {
        let mut link = &mut self.0;
        // SAFETY: `new` and `push` were promised valid structs.
        while let Some(header) = unsafe { link.as_mut() }.filter(|it| it.kind != kind) {
            link = &mut header.next;
        }
        link
    }

    /// The struct of this `sType`.
    pub fn find(&mut self, kind: i32) -> Option<*mut c_void> {
        Some(self.link_to(kind).cast()).filter(|it: &*mut c_void| !it.is_null())
    }

    /// Takes the struct of this `sType` out of the chain.
    pub fn take(&mut self, kind: i32) -> Option<*mut c_void> {
        let link = self.link_to(kind);
        // SAFETY: as in `link_to`.
        let next = unsafe { link.as_ref() }?.next;
        Some(core::mem::replace(link, next).cast())
    }

    /// Puts `added` first.
    ///
    /// # Safety
    ///
    /// It is a Vulkan struct that is in no chain, and lives as long as this one.
    pub unsafe fn push(&mut self, added: *mut c_void) {
        let added = added.cast::<Header>();
        unsafe { (*added).next = self.0 };
        self.0 = added;
    }
}

/// Enables, from the offset `start` in `target` on, the features at the offsets `run` in `source`.
///
/// # Safety
///
/// Both places hold that many `VkBool32`s.
pub unsafe fn join_features(
    target: *mut c_void,
    start: usize,
    source: *const c_void,
    run: Range<usize>,
) {
    for (step, offset) in run.step_by(4).enumerate() {
        unsafe {
            *target.byte_add(start).cast::<u32>().add(step) |=
                *source.byte_add(offset).cast::<u32>()
        };
    }
}

/// A `VkPipelineShaderStageRequiredSubgroupSizeCreateInfo`.
#[repr(C)]
struct SubgroupSize(Header, u32);

/// The `pNext` of a stage that needs waves of `size` lanes, a power of two up to 128.
#[must_use]
pub fn required_subgroup_size(size: u32) -> *const c_void {
    const fn of(size: u32) -> SubgroupSize {
        SubgroupSize(Header { kind: 1_000_225_001, next: null_mut() }, size)
    }
    const ALL: &[SubgroupSize] = &[of(1), of(2), of(4), of(8), of(16), of(32), of(64), of(128)];
    core::ptr::from_ref(&ALL[size.ilog2() as usize]).cast()
}
