//! Compiles a folder of HLSL shaders in build.rs.
