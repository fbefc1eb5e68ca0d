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
    ("vk/opcode_selector.h", "#error this part of cooperative matrices is not supported\n"),
    ("vk/khr/cooperative_matrix.h", "#error cooperative matrices are not supported\n"),
];
