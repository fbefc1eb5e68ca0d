//! The formats of texels and vertex inputs.
//!
//! Invariant: names are those of `vk::image_format`. Normalized and packed data is given as integers.

use crate::scalar::Scalar::{self, Float, Signed, Unsigned};
use crate::{Result, Texture};
use ash::vk::Format as F;
use compiler_core::interface::Image;

#[derive(Clone, Copy)]
pub(crate) struct Format {
    name: &'static str,
    pub vulkan: F,
    pub scalar: Scalar,
    components: u8,
}

const fn row(name: &'static str, vulkan: F, scalar: Scalar, components: u8) -> Format {
    Format { name, vulkan, scalar, components }
}

pub(crate) const DEPTH: Format = row("d32", F::D32_SFLOAT, Float(32), 1);

const FORMATS: &[Format] = &[
    row("r32f", F::R32_SFLOAT, Float(32), 1),
    row("rg32f", F::R32G32_SFLOAT, Float(32), 2),
    row("rgb32f", F::R32G32B32_SFLOAT, Float(32), 3),
    row("rgba32f", F::R32G32B32A32_SFLOAT, Float(32), 4),
    row("r32i", F::R32_SINT, Signed(32), 1),
    row("rg32i", F::R32G32_SINT, Signed(32), 2),
    row("rgb32i", F::R32G32B32_SINT, Signed(32), 3),
    row("rgba32i", F::R32G32B32A32_SINT, Signed(32), 4),
    row("r32ui", F::R32_UINT, Unsigned(32), 1),
    row("rg32ui", F::R32G32_UINT, Unsigned(32), 2),
    row("rgb32ui", F::R32G32B32_UINT, Unsigned(32), 3),
    row("rgba32ui", F::R32G32B32A32_UINT, Unsigned(32), 4),
    row("r16f", F::R16_SFLOAT, Float(16), 1),
    row("rg16f", F::R16G16_SFLOAT, Float(16), 2),
    row("rgba16f", F::R16G16B16A16_SFLOAT, Float(16), 4),
    row("r16i", F::R16_SINT, Signed(16), 1),
    row("rg16i", F::R16G16_SINT, Signed(16), 2),
    row("rgba16i", F::R16G16B16A16_SINT, Signed(16), 4),
    row("r16ui", F::R16_UINT, Unsigned(16), 1),
    row("rg16ui", F::R16G16_UINT, Unsigned(16), 2),
    row("rgba16ui", F::R16G16B16A16_UINT, Unsigned(16), 4),
    row("r64i", F::R64_SINT, Signed(64), 1),
    row("r64ui", F::R64_UINT, Unsigned(64), 1),
    row("rgba8i", F::R8G8B8A8_SINT, Signed(8), 4),
    row("rgba8ui", F::R8G8B8A8_UINT, Unsigned(8), 4),
    row("r8", F::R8_UNORM, Unsigned(8), 1),
    row("rg8", F::R8G8_UNORM, Unsigned(8), 2),
    row("rgba8", F::R8G8B8A8_UNORM, Unsigned(8), 4),
    row("rgba8snorm", F::R8G8B8A8_SNORM, Signed(8), 4),
    row("rgba16", F::R16G16B16A16_UNORM, Unsigned(16), 4),
    DEPTH,
];

impl Format {
    /// The format with so many components of this type.
    pub(crate) fn plain(scalar: Scalar, components: u8) -> Result<Self> {
        let found = FORMATS.iter().find(|it| (it.scalar, it.components) == (scalar, components));
        Ok(*found.ok_or_else(|| format!("no format has {components} of {scalar:?}"))?)
    }

    /// The format of a texture or target about which nothing is said.
    pub(crate) fn widest(scalar: Scalar) -> Result<Self> {
        match scalar {
            Signed(64) | Unsigned(64) => Self::plain(scalar, 1),
            Float(_) => Self::plain(Float(32), 4),
            Signed(_) => Self::plain(Signed(32), 4),
            Unsigned(_) => Self::plain(Unsigned(32), 4),
        }
    }

    pub(crate) fn of(image: &Image, texture: Option<&Texture>) -> Result<Self> {
        match texture.and_then(|it| it.format.as_deref()).or(image.format.map(|it| it.info().name))
        {
            Some(name) => {
                let found = FORMATS.iter().find(|it| it.name.eq_ignore_ascii_case(name));
                Ok(*found.ok_or_else(|| format!("the runner has no format `{name}`"))?)
            }
            None if image.compared => Ok(DEPTH),
            None => Self::widest(image.scalar.into()),
        }
    }

    pub(crate) fn size(self) -> usize {
        self.scalar.size() * usize::from(self.components)
    }

    pub(super) fn is_depth(self) -> bool {
        self.vulkan == DEPTH.vulkan
    }
}
