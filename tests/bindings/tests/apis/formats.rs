//! The table of formats, against the crates whose names it has.

use compiler_core::Format;

macro_rules! sizes {
    ($ty:ident, $size:expr, $($name:ident)*) => {
        [$((stringify!($name), $size(wgpu::$ty::$name))),*]
    };
}

#[test]
fn ash_and_vulkano_have_each_format_with_its_size() {
    for format in Format::ALL {
        let mut all = (1..=130).map(ash::vk::Format::from_raw);
        let found = all.find(|it| format!("{it:?}") == format.info().vulkan).unwrap();
        let size = vulkano::format::Format::try_from(found).unwrap().block_size();
        assert_eq!(size, format.size().into(), "{format}");
    }
}

#[test]
fn wgpu_has_each_format_with_its_size() {
    let textures = sizes! { TextureFormat, |it: wgpu::TextureFormat| it.block_copy_size(None).unwrap(),
        R8Unorm Rg8Unorm Rgba8Unorm R8Snorm Rg8Snorm Rgba8Snorm R8Sint Rg8Sint Rgba8Sint R8Uint
        Rg8Uint Rgba8Uint R16Unorm Rg16Unorm Rgba16Unorm R16Snorm Rg16Snorm Rgba16Snorm R16Float
        Rg16Float Rgba16Float R16Sint Rg16Sint Rgba16Sint R16Uint Rg16Uint Rgba16Uint R32Float
        Rg32Float Rgba32Float R32Sint Rg32Sint Rgba32Sint R32Uint Rg32Uint Rgba32Uint R64Uint
        Bgra8Unorm Rgb10a2Unorm Rgb10a2Uint Rg11b10Ufloat
    };
    let vertices = sizes! { VertexFormat, |it: wgpu::VertexFormat| it.size() as u32,
        Unorm8 Unorm8x2 Unorm8x4 Snorm8 Snorm8x2 Snorm8x4 Sint8 Sint8x2 Sint8x4 Uint8 Uint8x2
        Uint8x4 Unorm16 Unorm16x2 Unorm16x4 Snorm16 Snorm16x2 Snorm16x4 Float16 Float16x2 Float16x4
        Sint16 Sint16x2 Sint16x4 Uint16 Uint16x2 Uint16x4 Float32 Float32x2 Float32x3 Float32x4
        Sint32 Sint32x2 Sint32x3 Sint32x4 Uint32 Uint32x2 Uint32x3 Uint32x4 Float64 Float64x2
        Float64x3 Float64x4 Unorm8x4Bgra Unorm10_10_10_2
    };
    for format in Format::ALL {
        assert!(
            format.info().wgpu_texture.is_none_or(|it| textures.contains(&(it, format.size())))
        );
        assert!(format.info().wgpu_vertex.is_none_or(|it| vertices.contains(&(it, format.size()))));
    }
}
