//! The bounds that keep time, memory and stack finite for any input.
//!
//! Invariant: passing one gives a located error that names it.

use crate::thread::depth_limit;

/// The stack of the thread that compiles; every depth limit fits in it at opt-level 0.
pub(crate) const STACK_BYTES: usize = 512 << 20;
/// Brackets, blocks and declarations inside one another.
pub(crate) fn nesting() -> u32 {
    depth_limit(1024)
}
/// The height of an expression's tree, which a chain of operators also adds to.
pub(crate) fn expression_depth() -> u32 {
    depth_limit(8192)
}
/// Templates that are being instantiated at one time.
pub(crate) fn template_depth() -> u32 {
    depth_limit(256)
}
/// Template instances in one compilation.
pub(crate) const TEMPLATE_INSTANCES: u32 = 50_000;
/// Scopes, overloads and the like that lookups try, besides the first that each tries.
pub(crate) const LOOKUP_STEPS: u64 = 1 << 24;
/// Structs and arrays inside one another, which is SPIR-V's own limit.
pub(crate) const TYPE_DEPTH: u32 = 255;
/// Scalars in one type.
pub(crate) const TYPE_SCALARS: u64 = 1 << 28;
/// Scalars that one cast or initializer list takes apart.
pub(crate) const FLATTENED_SCALARS: u64 = 1 << 20;
/// Errors that are reported in one run.
pub(crate) const ERRORS: usize = 50;
/// Bytes in one source file.
pub(crate) const SOURCE_BYTES: usize = 64 << 20;
/// Files that include one another.
pub(crate) const INCLUDE_DEPTH: usize = 200;
/// Tokens that the preprocessor holds: its output so far, and all that the current macro call makes.
pub(crate) const TOKENS: usize = 8 << 20;
/// Tokens that it reads or makes in all, most of which are gone when their macro call ends.
pub(crate) const PASSING_TOKENS: usize = 128 << 20;
/// Instructions in one entry point, after inlining and unrolling.
pub(crate) const INSTRUCTIONS: usize = 1 << 21;
/// Iterations of a loop that is unrolled.
pub(crate) const UNROLLED_ITERATIONS: u32 = 1 << 14;
/// Default arguments that calls use, which can double from one function to the next.
pub(crate) const DEFAULT_ARGUMENTS: u32 = 1 << 18;
/// Scalars in one vertex of an entry point's parameter or result.
pub(crate) const VERTEX_SCALARS: u64 = 1 << 12;
/// Scalars in all the vertices of one such parameter or result.
pub(crate) const PORT_SCALARS: u64 = 1 << 17;
/// Members in a buffer, with those of nested structs; an array's element counts once.
pub(crate) const BUFFER_MEMBERS: u32 = 1 << 18;
/// Bindings that structs and flattened arrays of resources are split into.
pub(crate) const DESCRIPTORS: u64 = 1 << 16;
/// Calls, branches and loops inside one another, once functions are inlined.
pub(crate) fn inlined_depth() -> u32 {
    depth_limit(16_384)
}
