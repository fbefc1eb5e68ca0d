//! The types of textures.
//!
//! Invariant: a type says what the global's traits do, as the layout that is generated for it does.

use super::Writer;
use super::needs::Need;
use crate::Traits;
use crate::ir::{Global, Image, ImageClass};
use crate::ops::Dimension;

impl Writer<'_> {
    pub(super) fn texture_type(&mut self, global: &Global, image: Image) -> String {
        let shape = match (image.dimension, image.arrayed, image.multisampled) {
            _ if image.class == ImageClass::Combined || global.combined => {
                return self
                    .refuse("combined textures and samplers", "declare a texture and a sampler");
            }
            (Dimension::Buffer, ..) => {
                return self.refuse("a `Buffer` of this type", "use a structured buffer");
            }
            (Dimension::D1, true, _) => {
                return self
                    .refuse("one-dimensional textures with layers", "use a two-dimensional one");
            }
            (_, arrayed, true) if arrayed || image.class == ImageClass::Storage => {
                return self.refuse("multisampled textures that have layers or are written", "");
            }
            (.., true) => "multisampled_2d",
            (Dimension::D1, ..) => "1d",
            (Dimension::D2, false, _) => "2d",
            (Dimension::D2, true, _) => "2d_array",
            (Dimension::D3, ..) => "3d",
            (Dimension::Cube, false, _) => "cube",
            (Dimension::Cube, true, _) => "cube_array",
        };
        let is_depth = global.traits.has(Traits::DEPTH);
        match image.class {
            ImageClass::Storage => {
                format!("texture_storage_{shape}<{}>", self.storage_arguments(global))
            }
            _ if global.traits.has(Traits::EXTERNAL) => {
                self.need(Need::EXTERNAL_TEXTURE);
                "texture_external".to_owned()
            }
            _ if is_depth && matches!(image.dimension, Dimension::D1 | Dimension::D3) => {
                self.refuse("comparisons on a one-dimensional texture", "use a two-dimensional one")
            }
            _ if is_depth => format!("texture_depth_{shape}"),
            _ if image.scalar.size() == 8 => {
                self.refuse("read-only textures of 64-bit numbers", "use `RWTexture2D`")
            }
            _ => format!("texture_{shape}<{}>", self.scalar_name(image.scalar)),
        }
    }

    /// The format and the access.
    fn storage_arguments(&mut self, global: &Global) -> String {
        let Some((format, name)) =
            global.format.and_then(|format| Some((format, format.wgsl_name()?)))
        else {
            return self.refuse(
                "a writable texture of this format",
                "name another, as in `[[vk::image_format(\"rgba16f\")]]`",
            );
        };
        let lacks = !self.target.has_naga_extensions && !format.is_in_browser(global.traits);
        let access =
            match [Traits::ATOMIC, Traits::READ, Traits::WRITE].map(|it| global.traits.has(it)) {
                [true, ..] => {
                    self.need(if format.scalar().size() == 8 {
                        Need::TEXEL_ATOMIC_64
                    } else {
                        Need::TEXEL_ATOMIC
                    });
                    "atomic"
                }
                [_, true, true] if lacks => {
                    return self.refuse(
                        &format!("both reading and writing a texture of the format `{format}`"),
                        "read it as a `Texture2D`",
                    );
                }
                _ if lacks => {
                    return self.refuse(
                        &format!("a writable texture of the format `{format}`"),
                        "use `rgba8`, `rgba16f` or `r32f`",
                    );
                }
                [_, true, true] => "read_write",
                [_, true, _] => "read",
                _ => "write",
            };
        self.scalar_name(format.scalar());
        let slot = global.slot.filter(|_| global.traits.has(Traits::OPEN_FORMAT));
        format!("{}{name}, {access}", slot.map(|slot| slot.format_marker()).unwrap_or_default())
    }
}
