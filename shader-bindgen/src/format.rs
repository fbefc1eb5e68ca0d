//! Texel and vertex formats, and what each graphics crate calls them.
//!
//! Invariant: a format has one name, the one of `vk::image_format`, extended to three channels.

use crate::number::Number;

/// The memory format of a texel or of a vertex attribute.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Format {
    pub name: String,
    /// The memory holds `count` of these.
    pub number: Number,
    pub count: u8,
    /// The 32-bit type that a shader reads from it.
    pub seen_as: Number,
    /// The name after `VK_FORMAT_`.
    pub vulkan: String,
    pub wgpu_texture: Option<String>,
    pub wgpu_vertex: Option<String>,
}

const FLOAT: Number = Number::Float(32);
const UINT: Number = Number::Unsigned(32);

/// Formats that fill one word: name, what a shader sees, Vulkan, wgpu's texture and vertex format.
const PACKED: [(&str, Number, &str, &str, Option<&str>); 4] = [
    ("bgra8", FLOAT, "B8G8R8A8_UNORM", "Bgra8Unorm", Some("Unorm8x4Bgra")),
    ("rgb10a2", FLOAT, "A2B10G10R10_UNORM_PACK32", "Rgb10a2Unorm", Some("Unorm10_10_10_2")),
    ("rgb10a2ui", UINT, "A2B10G10R10_UINT_PACK32", "Rgb10a2Uint", None),
    ("r11fg11fb10f", FLOAT, "B10G11R11_UFLOAT_PACK32", "Rg11b10Ufloat", None),
];

impl Format {
    /// The format with this name, in any letter case.
    pub(crate) fn parse(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        Self::packed(&name).or_else(|| Self::regular(&name))
    }

    /// The format that holds `count` numbers as they are.
    pub(crate) fn holding(number: Number, count: u8) -> Option<Self> {
        let suffix = match number {
            Number::Float(_) => "f",
            Number::Signed(_) => "i",
            Number::Unsigned(_) | Number::Bool => "ui",
        };
        Self::regular(&format!("{}{}{suffix}", "rgba".get(..count.into())?, number.size() * 8))
    }

    pub(crate) fn size(&self) -> u32 {
        self.number.size() * u32::from(self.count)
    }

    fn packed(name: &str) -> Option<Self> {
        let &(_, seen_as, vulkan, texture, vertex) = PACKED.iter().find(|row| row.0 == name)?;
        let (number, count) = if name == "bgra8" { (Number::Unsigned(8), 4) } else { (UINT, 1) };
        Some(Self {
            name: name.into(),
            number,
            count,
            seen_as,
            vulkan: vulkan.into(),
            wgpu_texture: Some(texture.into()),
            wgpu_vertex: vertex.map(String::from),
        })
    }

    fn regular(name: &str) -> Option<Self> {
        let channels = ["rgba", "rgb", "rg", "r"].into_iter().find(|c| name.starts_with(c))?;
        let rest = &name[channels.len()..];
        let digits = ["8", "16", "32", "64"].into_iter().find(|bits| rest.starts_with(bits))?;
        let bits = digits.parse().ok()?;
        let (number, seen_as, vulkan, wgpu) = match (&rest[digits.len()..], bits) {
            ("", ..=16) => (Number::Unsigned(bits), FLOAT, "UNORM", "Unorm"),
            ("snorm", ..=16) => (Number::Signed(bits), FLOAT, "SNORM", "Snorm"),
            ("f", 16..) => (Number::Float(bits), FLOAT, "SFLOAT", "Float"),
            ("i", _) => (Number::Signed(bits), Number::Signed(32), "SINT", "Sint"),
            ("ui", _) => (Number::Unsigned(bits), UINT, "UINT", "Uint"),
            _ => return None,
        };
        let count = channels.len() as u8;
        let sizes = channels
            .to_ascii_uppercase()
            .chars()
            .flat_map(|c| [c.into(), digits.into()])
            .collect::<Vec<String>>();
        let has_texture = count != 3 && (bits < 64 || name == "r64ui");
        let has_vertex = if bits == 64 { wgpu == "Float" } else { count != 3 || bits == 32 };
        let times = if count == 1 { String::new() } else { format!("x{count}") };
        Some(Self {
            name: name.into(),
            number,
            count,
            seen_as,
            vulkan: format!("{}_{vulkan}", sizes.concat()),
            wgpu_texture: has_texture.then(|| format!("R{}{bits}{wgpu}", &channels[1..])),
            wgpu_vertex: has_vertex.then(|| format!("{wgpu}{bits}{times}")),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_crate_has_its_spelling() {
        let format = Format::parse("Rg16Snorm").unwrap();
        assert_eq!((format.vulkan.as_str(), format.size()), ("R16G16_SNORM", 4));
        assert_eq!(format.wgpu_texture.unwrap(), "Rg16Snorm");
        assert_eq!(format.wgpu_vertex.unwrap(), "Snorm16x2");
        assert_eq!(Format::holding(FLOAT, 3).unwrap().vulkan, "R32G32B32_SFLOAT");
        assert_eq!(Format::parse("rgb8").unwrap().wgpu_vertex, None);
    }

    #[test]
    fn other_names_are_refused() {
        for name in ["", "rgba", "r8f", "rgba32", "rg12", "r16fx", "é8"] {
            assert_eq!(Format::parse(name), None, "{name}");
        }
    }
}
