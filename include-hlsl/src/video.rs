//! The parameters of `ExternalTexture`, from the header `include-hlsl/video.hlsli`.
//!
//! ```
//! use include_hlsl::video::{Range, Standard, VideoParams};
//!
//! let params = VideoParams::nv12(Standard::Bt709, Range::Limited).words();
//! let upload: &[u8] = include_hlsl::bytemuck::bytes_of(&params);
//! assert_eq!(upload.len(), 64);
//! ```

/// The weights that turn R'G'B' into luma.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Standard {
    /// ITU-R BT.601, for standard definition and JPEG.
    Bt601,
    /// ITU-R BT.709, for high definition.
    Bt709,
    /// ITU-R BT.2020 with non-constant luminance, for ultra-high definition.
    Bt2020,
}

/// Which 8-bit codes are black and white.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Range {
    /// Luma runs from 16 to 235, and chroma from 16 to 240.
    Limited,
    /// Both run from 0 to 255.
    Full,
}

/// What goes in the uniform buffer `params` of an `ExternalTexture`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VideoParams {
    /// Red, green and blue, each as weights of Y', Cb, Cr and 1.
    to_rgb: [[f32; 4]; 3],
    planes: u32,
}

impl VideoParams {
    /// For one plane that already holds colours and alpha.
    #[must_use]
    pub const fn rgba() -> Self {
        Self { to_rgb: [[0.0; 4]; 3], planes: 1 }
    }

    /// For a plane of luma, and one with Cb and Cr in its first two channels.
    #[must_use]
    pub const fn nv12(standard: Standard, range: Range) -> Self {
        Self { to_rgb: conversion(standard, range), planes: 2 }
    }

    /// For planes of luma, Cb and Cr.
    #[must_use]
    pub const fn i420(standard: Standard, range: Range) -> Self {
        Self { to_rgb: conversion(standard, range), planes: 3 }
    }

    /// The 64 bytes of the buffer, which are the same under every layout rule.
    #[must_use]
    pub fn words(&self) -> [u32; 16] {
        let mut words = [0; 16];
        words[..12].copy_from_slice(bytemuck::cast_slice(&self.to_rgb));
        words[12] = self.planes;
        words
    }
}

const fn conversion(standard: Standard, range: Range) -> [[f32; 4]; 3] {
    let (red, blue) = match standard {
        Standard::Bt601 => (0.299, 0.114),
        Standard::Bt709 => (0.2126, 0.0722),
        Standard::Bt2020 => (0.2627, 0.0593),
    };
    let (cr, cb, green) = (2.0 * (1.0 - red), 2.0 * (1.0 - blue), 1.0 - red - blue);
    [
        channel(range, 0.0, cr),
        channel(range, -cb * blue / green, -cr * red / green),
        channel(range, cb, 0.0),
    ]
}

/// The weights of stored values that give luma plus so much Cb and Cr.
const fn channel(range: Range, cb: f32, cr: f32) -> [f32; 4] {
    let (black, luma, chroma) = match range {
        Range::Limited => (16.0 / 255.0, 255.0 / 219.0, 255.0 / 224.0),
        Range::Full => (0.0, 1.0, 1.0),
    };
    [luma, cb * chroma, cr * chroma, -black * luma - (cb + cr) * chroma * (128.0 / 255.0)]
}
