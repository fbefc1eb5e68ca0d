//! The macros, with their documentation.
//!
//! Invariant: the table of options is `options.md`, which the manual shares.

/// Compiles an HLSL file and defines a module, named after the file, with its SPIR-V and bindings.
///
/// The path is relative to the calling file, or else to the crate's manifest. The crate is rebuilt
/// when the file or any of its includes changes.
///
/// ```
/// include_hlsl::include_hlsl!("tests/shaders/blur.hlsl", name = gauss, vulkan = "1.3");
///
/// assert_eq!(gauss::main::WORKGROUP_SIZE, [8, 8, 1]);
/// assert_eq!(gauss::Spec::default().radius, 4);
/// ```
///
#[doc = include_str!("../options.md")]
pub use include_hlsl_macro::include_hlsl;

/// Compiles an HLSL file that has one entry point to an expression of the type `&'static [u32]`.
///
/// It takes the options of [`include_hlsl!`] that concern the compiler. Use `entry` to choose
/// among several entry points.
///
/// ```
/// const WORDS: &[u32] = include_hlsl::include_hlsl_spirv!("tests/shaders/blur.hlsl");
/// assert_eq!(WORDS[0], 0x0723_0203);
/// ```
pub use include_hlsl_macro::include_hlsl_spirv;

/// Defines the module of [`include_hlsl!`] for a `.spv` file from any compiler.
///
/// It needs this crate's feature `reflect`, and takes the options that concern the bindings. SPIR-V
/// has no comments, constants or enums, and a `bool` in a buffer is a `u32` there.
///
/// ```
/// # #[cfg(feature = "reflect")] {
/// include_hlsl::include_spirv!("tests/shaders/scale.spv");
///
/// assert_eq!(scale::main::WORKGROUP_SIZE, [32, 1, 1]);
/// # }
/// ```
pub use include_hlsl_macro::include_spirv;
