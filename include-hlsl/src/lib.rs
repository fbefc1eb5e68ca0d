//! HLSL compiled at build time, with typed Rust bindings.
