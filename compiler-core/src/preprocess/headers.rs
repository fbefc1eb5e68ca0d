//! The headers that ship inside the compiler.
//!
//! Invariant: a file of the user's with the same name is found first.

/// The one that defines `Handle`.
pub(crate) const HEAP_HEADER: &str = "include-hlsl/heap.hlsli";

/// Each header's name in `#include`, and its text.
pub(super) const HEADERS: &[(&str, &str)] = &[
    (HEAP_HEADER, include_str!("headers/heap.hlsli")),
    ("include-hlsl/video.hlsli", include_str!("headers/video.hlsli")),
    ("vk/spirv.h", include_str!("headers/spirv.hlsli")),
    ("vk/opcode_selector.h", include_str!("headers/opcode_selector.hlsli")),
    ("vk/khr/cooperative_matrix.h", include_str!("headers/cooperative_matrix.hlsli")),
    ("enable_if", include_str!("headers/enable_if.hlsli")),
    ("type_traits", include_str!("headers/type_traits.hlsli")),
    ("vector_utils", include_str!("headers/vector_utils.hlsli")),
];
