//! The formats of texels and vertex attributes.
//!
//! Invariant: a format is one row here, with its name in HLSL, SPIR-V, Vulkan and wgpu.

use crate::Traits;
use crate::ops::ScalarType;
use std::fmt;

/// What the bits of a format's components mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names are Vulkan's")]
pub enum Encoding {
    Unorm,
    Snorm,
    Float,
    /// Floats of unusual sizes that share a word.
    PackedFloat,
    Sint,
    Uint,
}

/// Where a shader can declare an image of a format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StorageSupport {
    /// SPIR-V has no name for it.
    Never,
    /// On some of wgpu's adapters.
    Optional,
    /// On all of them, to read or to write.
    ReadOrWrite,
    /// On all of them, to do both.
    ReadWrite,
}

/// All that is known about a [`Format`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FormatInfo {
    /// As `vk::image_format` and the options spell it, such as `rgba16f`.
    pub name: &'static str,
    /// What its components mean.
    pub encoding: Encoding,
    /// The size of each number in memory.
    pub bits: u32,
    /// How many numbers there are. Components that share a word are one.
    pub count: u8,
    /// The name after `VK_FORMAT_`.
    pub vulkan: &'static str,
    /// The name among `wgpu::TextureFormat`.
    pub wgpu_texture: Option<&'static str>,
    /// The name among `wgpu::VertexFormat`.
    pub wgpu_vertex: Option<&'static str>,
    /// Where it can be that of a storage image.
    pub storage: StorageSupport,
}

const fn unless_empty(name: &str) -> Option<&str> {
    if name.is_empty() { None } else { Some(name) }
}

macro_rules! formats {
    ($($variant:ident $name:literal $encoding:ident $bits:literal $count:literal
        $vulkan:literal $texture:literal $vertex:literal $storage:ident;)*) => {
        /// The format of a texel or of a vertex attribute. It displays as its name in HLSL.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "the names are SPIR-V's, or made as those are")]
        pub enum Format { $($variant),* }

        impl Format {
            /// Every format.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its row of the table.
            pub fn info(self) -> &'static FormatInfo {
                const ROWS: &[FormatInfo] = &[$(FormatInfo {
                    name: $name,
                    encoding: Encoding::$encoding,
                    bits: $bits,
                    count: $count,
                    vulkan: $vulkan,
                    wgpu_texture: unless_empty($texture),
                    wgpu_vertex: unless_empty($vertex),
                    storage: StorageSupport::$storage,
                }),*];
                &ROWS[self as usize]
            }

            /// The operand of `OpTypeImage`.
            pub(crate) fn spirv(self) -> Option<spirv::ImageFormat> {
                match self { $(Self::$variant => formats!(@spirv $storage $variant)),* }
            }
        }
    };
    (@spirv Never $variant:ident) => { None };
    (@spirv $storage:ident $variant:ident) => { Some(spirv::ImageFormat::$variant) };
}

formats! {
    R8 "r8" Unorm 8 1 "R8_UNORM" "R8Unorm" "Unorm8" Optional;
    Rg8 "rg8" Unorm 8 2 "R8G8_UNORM" "Rg8Unorm" "Unorm8x2" Optional;
    Rgb8 "rgb8" Unorm 8 3 "R8G8B8_UNORM" "" "" Never;
    Rgba8 "rgba8" Unorm 8 4 "R8G8B8A8_UNORM" "Rgba8Unorm" "Unorm8x4" ReadOrWrite;
    R8Snorm "r8snorm" Snorm 8 1 "R8_SNORM" "R8Snorm" "Snorm8" Optional;
    Rg8Snorm "rg8snorm" Snorm 8 2 "R8G8_SNORM" "Rg8Snorm" "Snorm8x2" Optional;
    Rgb8Snorm "rgb8snorm" Snorm 8 3 "R8G8B8_SNORM" "" "" Never;
    Rgba8Snorm "rgba8snorm" Snorm 8 4 "R8G8B8A8_SNORM" "Rgba8Snorm" "Snorm8x4" ReadOrWrite;
    R8i "r8i" Sint 8 1 "R8_SINT" "R8Sint" "Sint8" Optional;
    Rg8i "rg8i" Sint 8 2 "R8G8_SINT" "Rg8Sint" "Sint8x2" Optional;
    Rgb8i "rgb8i" Sint 8 3 "R8G8B8_SINT" "" "" Never;
    Rgba8i "rgba8i" Sint 8 4 "R8G8B8A8_SINT" "Rgba8Sint" "Sint8x4" ReadOrWrite;
    R8ui "r8ui" Uint 8 1 "R8_UINT" "R8Uint" "Uint8" Optional;
    Rg8ui "rg8ui" Uint 8 2 "R8G8_UINT" "Rg8Uint" "Uint8x2" Optional;
    Rgb8ui "rgb8ui" Uint 8 3 "R8G8B8_UINT" "" "" Never;
    Rgba8ui "rgba8ui" Uint 8 4 "R8G8B8A8_UINT" "Rgba8Uint" "Uint8x4" ReadOrWrite;
    R16 "r16" Unorm 16 1 "R16_UNORM" "R16Unorm" "Unorm16" Optional;
    Rg16 "rg16" Unorm 16 2 "R16G16_UNORM" "Rg16Unorm" "Unorm16x2" Optional;
    Rgb16 "rgb16" Unorm 16 3 "R16G16B16_UNORM" "" "" Never;
    Rgba16 "rgba16" Unorm 16 4 "R16G16B16A16_UNORM" "Rgba16Unorm" "Unorm16x4" Optional;
    R16Snorm "r16snorm" Snorm 16 1 "R16_SNORM" "R16Snorm" "Snorm16" Optional;
    Rg16Snorm "rg16snorm" Snorm 16 2 "R16G16_SNORM" "Rg16Snorm" "Snorm16x2" Optional;
    Rgb16Snorm "rgb16snorm" Snorm 16 3 "R16G16B16_SNORM" "" "" Never;
    Rgba16Snorm "rgba16snorm" Snorm 16 4 "R16G16B16A16_SNORM" "Rgba16Snorm" "Snorm16x4" Optional;
    R16f "r16f" Float 16 1 "R16_SFLOAT" "R16Float" "Float16" Optional;
    Rg16f "rg16f" Float 16 2 "R16G16_SFLOAT" "Rg16Float" "Float16x2" Optional;
    Rgb16f "rgb16f" Float 16 3 "R16G16B16_SFLOAT" "" "" Never;
    Rgba16f "rgba16f" Float 16 4 "R16G16B16A16_SFLOAT" "Rgba16Float" "Float16x4" ReadOrWrite;
    R16i "r16i" Sint 16 1 "R16_SINT" "R16Sint" "Sint16" Optional;
    Rg16i "rg16i" Sint 16 2 "R16G16_SINT" "Rg16Sint" "Sint16x2" Optional;
    Rgb16i "rgb16i" Sint 16 3 "R16G16B16_SINT" "" "" Never;
    Rgba16i "rgba16i" Sint 16 4 "R16G16B16A16_SINT" "Rgba16Sint" "Sint16x4" ReadOrWrite;
    R16ui "r16ui" Uint 16 1 "R16_UINT" "R16Uint" "Uint16" Optional;
    Rg16ui "rg16ui" Uint 16 2 "R16G16_UINT" "Rg16Uint" "Uint16x2" Optional;
    Rgb16ui "rgb16ui" Uint 16 3 "R16G16B16_UINT" "" "" Never;
    Rgba16ui "rgba16ui" Uint 16 4 "R16G16B16A16_UINT" "Rgba16Uint" "Uint16x4" ReadOrWrite;
    R32f "r32f" Float 32 1 "R32_SFLOAT" "R32Float" "Float32" ReadWrite;
    Rg32f "rg32f" Float 32 2 "R32G32_SFLOAT" "Rg32Float" "Float32x2" ReadOrWrite;
    Rgb32f "rgb32f" Float 32 3 "R32G32B32_SFLOAT" "" "Float32x3" Never;
    Rgba32f "rgba32f" Float 32 4 "R32G32B32A32_SFLOAT" "Rgba32Float" "Float32x4" ReadOrWrite;
    R32i "r32i" Sint 32 1 "R32_SINT" "R32Sint" "Sint32" ReadWrite;
    Rg32i "rg32i" Sint 32 2 "R32G32_SINT" "Rg32Sint" "Sint32x2" ReadOrWrite;
    Rgb32i "rgb32i" Sint 32 3 "R32G32B32_SINT" "" "Sint32x3" Never;
    Rgba32i "rgba32i" Sint 32 4 "R32G32B32A32_SINT" "Rgba32Sint" "Sint32x4" ReadOrWrite;
    R32ui "r32ui" Uint 32 1 "R32_UINT" "R32Uint" "Uint32" ReadWrite;
    Rg32ui "rg32ui" Uint 32 2 "R32G32_UINT" "Rg32Uint" "Uint32x2" ReadOrWrite;
    Rgb32ui "rgb32ui" Uint 32 3 "R32G32B32_UINT" "" "Uint32x3" Never;
    Rgba32ui "rgba32ui" Uint 32 4 "R32G32B32A32_UINT" "Rgba32Uint" "Uint32x4" ReadOrWrite;
    R64f "r64f" Float 64 1 "R64_SFLOAT" "" "Float64" Never;
    Rg64f "rg64f" Float 64 2 "R64G64_SFLOAT" "" "Float64x2" Never;
    Rgb64f "rgb64f" Float 64 3 "R64G64B64_SFLOAT" "" "Float64x3" Never;
    Rgba64f "rgba64f" Float 64 4 "R64G64B64A64_SFLOAT" "" "Float64x4" Never;
    R64i "r64i" Sint 64 1 "R64_SINT" "" "" Optional;
    Rg64i "rg64i" Sint 64 2 "R64G64_SINT" "" "" Never;
    Rgb64i "rgb64i" Sint 64 3 "R64G64B64_SINT" "" "" Never;
    Rgba64i "rgba64i" Sint 64 4 "R64G64B64A64_SINT" "" "" Never;
    R64ui "r64ui" Uint 64 1 "R64_UINT" "R64Uint" "" Optional;
    Rg64ui "rg64ui" Uint 64 2 "R64G64_UINT" "" "" Never;
    Rgb64ui "rgb64ui" Uint 64 3 "R64G64B64_UINT" "" "" Never;
    Rgba64ui "rgba64ui" Uint 64 4 "R64G64B64A64_UINT" "" "" Never;
    Bgra8 "bgra8" Unorm 8 4 "B8G8R8A8_UNORM" "Bgra8Unorm" "Unorm8x4Bgra" Never;
    Rgb10A2 "rgb10a2" Unorm 32 1 "A2B10G10R10_UNORM_PACK32" "Rgb10a2Unorm" "Unorm10_10_10_2" Optional;
    Rgb10a2ui "rgb10a2ui" Uint 32 1 "A2B10G10R10_UINT_PACK32" "Rgb10a2Uint" "" Optional;
    R11fG11fB10f "r11fg11fb10f" PackedFloat 32 1 "B10G11R11_UFLOAT_PACK32" "Rg11b10Ufloat" "" Optional;
}

impl Format {
    /// The format with this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        // DXC has a spelling of its own for this one.
        let is_named = |it: &Self| {
            it.info().name.eq_ignore_ascii_case(name)
                || *it == Self::R11fG11fB10f && name.eq_ignore_ascii_case("r11g11b10f")
        };
        Self::ALL.iter().copied().find(is_named)
    }

    #[cfg(any(feature = "reflect", test))]
    pub(crate) fn from_spirv(number: u32) -> Option<Self> {
        Self::ALL.iter().copied().find(|it| it.spirv().is_some_and(|own| own as u32 == number))
    }

    /// Its name as a texel format of WGSL, if a storage texture can have it.
    pub fn wgsl_name(self) -> Option<String> {
        let name =
            self.info().wgpu_texture.filter(|_| self.info().storage != StorageSupport::Never);
        name.map(str::to_ascii_lowercase)
    }

    /// Whether every browser has storage textures of it that are used in these ways.
    pub(crate) fn is_in_browser(self, traits: Traits) -> bool {
        let does_both = traits.has(Traits::READ) && traits.has(Traits::WRITE);
        self.info().storage
            >= if does_both { StorageSupport::ReadWrite } else { StorageSupport::ReadOrWrite }
    }

    /// What takes its place as the guess for a storage texture with these traits, in a browser.
    #[must_use]
    pub fn guessed_in_browser(self, traits: Traits) -> Self {
        let (own, is_float) = (self.info(), |encoding| encoding == Encoding::Float);
        let holds = |it: &Self| {
            it.is_in_browser(traits)
                && it.scalar() == self.scalar()
                && it.info().count >= own.count
                && it.info().bits >= own.bits
                && (it.info().encoding == own.encoding || is_float(it.info().encoding))
        };
        Self::ALL
            .iter()
            .copied()
            .filter(holds)
            .min_by_key(|it| (it.size(), *it != self, it.info().encoding != own.encoding))
            .unwrap_or(self)
    }

    /// Its bytes in memory.
    pub fn size(self) -> u32 {
        self.info().bits / 8 * u32::from(self.info().count)
    }

    /// The type in which a shader gets its components.
    pub fn scalar(self) -> ScalarType {
        match (self.info().encoding, self.info().bits) {
            (Encoding::Sint, 64) => ScalarType::I64,
            (Encoding::Uint, 64) => ScalarType::U64,
            (_, 64) => ScalarType::F64,
            (Encoding::Sint, _) => ScalarType::I32,
            (Encoding::Uint, _) => ScalarType::U32,
            _ => ScalarType::F32,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.info().name)
    }
}

#[test]
fn names_and_numbers_go_round() {
    for &format in Format::ALL {
        assert_eq!(Format::from_name(&format!("{format:?}")), Some(format));
        assert_eq!(Format::from_name(&format.to_string()), Some(format));
    }
    for number in 1..=spirv::ImageFormat::R64i as u32 {
        assert_eq!(Format::from_spirv(number).unwrap().spirv().unwrap() as u32, number);
    }
    for name in ["", "rgba", "r8f", "rgba32", "rg12", "r16fx", "é8"] {
        assert_eq!(Format::from_name(name), None, "{name}");
    }
}
