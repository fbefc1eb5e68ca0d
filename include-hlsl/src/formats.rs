//! The formats that a storage texture of wgpu can have, by what the shader reads from it.
//!
//! Invariant: a variant has the name of wgpu's `TextureFormat`, which in lower case is WGSL's.

/// Calls a macro of this crate with its first arguments, and then the formats of one kind.
#[doc(hidden)]
#[macro_export]
macro_rules! __storage_formats {
    (FloatFormat $then:ident $($first:tt)*) => {
        $crate::$then! { $($first)* FloatFormat [
            R8Unorm Rg8Unorm Rgba8Unorm Bgra8Unorm R8Snorm Rg8Snorm Rgba8Snorm R16Unorm Rg16Unorm Rgba16Unorm
            R16Snorm Rg16Snorm Rgba16Snorm R16Float Rg16Float Rgba16Float R32Float Rg32Float Rgba32Float
            Rgb10a2Unorm Rg11b10Ufloat
        ] }
    };
    (SintFormat $then:ident $($first:tt)*) => {
        $crate::$then! { $($first)* SintFormat [
            R8Sint Rg8Sint Rgba8Sint R16Sint Rg16Sint Rgba16Sint R32Sint Rg32Sint Rgba32Sint
        ] }
    };
    (UintFormat $then:ident $($first:tt)*) => {
        $crate::$then! { $($first)* UintFormat [
            R8Uint Rg8Uint Rgba8Uint R16Uint Rg16Uint Rgba16Uint R32Uint Rg32Uint Rgba32Uint Rgb10a2Uint
        ] }
    };
}

/// Defines the enum of one kind of format, or turns a value of it into wgpu's.
#[doc(hidden)]
#[macro_export]
macro_rules! __storage_format {
    (enum $doc:literal $kind:ident [$($name:ident)*]) => {
        #[doc = $doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs, reason = "the names are wgpu's")]
        pub enum $kind { $($name),* }
    };
    (wgpu $value:expr, $kind:ident [$($name:ident)*]) => {
        match $value { $($crate::$kind::$name => ::wgpu::TextureFormat::$name),* }
    };
}

__storage_formats!(FloatFormat __storage_format enum "The format of a storage texture of floats.");
__storage_formats!(SintFormat __storage_format enum "The format of a storage texture of signed integers.");
__storage_formats!(UintFormat __storage_format enum "The format of a storage texture of unsigned integers.");
