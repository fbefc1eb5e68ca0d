//! The formats of storage images and texel buffers.
//!
//! Invariant: a format that does not suit the scalar type of the texel is reported.

use crate::diagnostic::Diagnostics;
use crate::diagnostic::{Diagnostic, Result};
use crate::ops::{Dimension, ScalarType};
use crate::sema::Checked;
use crate::sema::tree::{AttributeKind, Variable};
use crate::sema::types::{Access, Normalized, Object, ObjectKind, Scalar};
use spirv::ImageFormat::{self, *};

/// The formats by the names that `vk::image_format` takes.
#[rustfmt::skip]
const NAMES: [(&str, ImageFormat); 42] = [
    ("unknown", Unknown),
    ("rgba32f", Rgba32f), ("rg32f", Rg32f), ("r32f", R32f),
    ("rgba16f", Rgba16f), ("rg16f", Rg16f), ("r16f", R16f),
    ("rgba16", Rgba16), ("rg16", Rg16), ("r16", R16),
    ("rgba8", Rgba8), ("rg8", Rg8), ("r8", R8),
    ("rgba16snorm", Rgba16Snorm), ("rg16snorm", Rg16Snorm), ("r16snorm", R16Snorm),
    ("rgba8snorm", Rgba8Snorm), ("rg8snorm", Rg8Snorm), ("r8snorm", R8Snorm),
    ("r11g11b10f", R11fG11fB10f), ("rgb10a2", Rgb10A2), ("rgb10a2ui", Rgb10a2ui),
    ("rgba32i", Rgba32i), ("rg32i", Rg32i), ("r32i", R32i),
    ("rgba16i", Rgba16i), ("rg16i", Rg16i), ("r16i", R16i),
    ("rgba8i", Rgba8i), ("rg8i", Rg8i), ("r8i", R8i),
    ("rgba32ui", Rgba32ui), ("rg32ui", Rg32ui), ("r32ui", R32ui),
    ("rgba16ui", Rgba16ui), ("rg16ui", Rg16ui), ("r16ui", R16ui),
    ("rgba8ui", Rgba8ui), ("rg8ui", Rg8ui), ("r8ui", R8ui),
    ("r64i", R64i), ("r64ui", R64ui),
];

/// The type of the components of a texel in the format with this name.
fn texel_scalar(name: &str) -> ScalarType {
    match name {
        "r64i" => ScalarType::I64,
        "r64ui" => ScalarType::U64,
        _ if name.ends_with("ui") => ScalarType::U32,
        _ if name.ends_with('i') => ScalarType::I32,
        _ => ScalarType::F32,
    }
}

/// Whether texels of `scalar` can be moved to or from an image of this format.
pub(crate) fn suits(format: ImageFormat, scalar: ScalarType) -> bool {
    format == Unknown || NAMES.iter().any(|row| row.1 == format && texel_scalar(row.0) == scalar)
}

/// The type in which an image instruction gives the components of `object`'s texels.
pub(crate) fn sampled_scalar(cx: Checked, object: Object) -> ScalarType {
    match cx.program.types.arithmetic(object.element).map(|(scalar, _)| scalar.stored()) {
        Some(ScalarType::Bool | ScalarType::U16) => ScalarType::U32,
        Some(ScalarType::I16) => ScalarType::I32,
        Some(ScalarType::F16) | None => ScalarType::F32,
        Some(scalar) => scalar,
    }
}

/// The format of an image that names none.
pub(crate) fn implied(cx: Checked, object: Object) -> ImageFormat {
    let ObjectKind::Texture(texture) = object.kind else { return Unknown };
    let has_format = texture.access != Access::Read || texture.dimension == Dimension::Buffer;
    let needs_format = !cx.options.abilities().has_formatless_images;
    let Some((scalar, shape)) = cx.program.types.arithmetic(object.element) else { return Unknown };
    if !has_format
        || (cx.options.follows_direct3d(cx.options.unknown_image_format) && !needs_format)
    {
        return Unknown;
    }
    let by_count = match scalar {
        Scalar::Float if needs_format && object.normalized == Normalized::Unsigned => {
            [R8, Rg8, Rgba8]
        }
        Scalar::Float if needs_format && object.normalized == Normalized::Signed => {
            [R8Snorm, Rg8Snorm, Rgba8Snorm]
        }
        Scalar::Float => [R32f, Rg32f, Rgba32f],
        Scalar::Int => [R32i, Rg32i, Rgba32i],
        Scalar::Uint => [R32ui, Rg32ui, Rgba32ui],
        Scalar::Half | Scalar::Min10Float | Scalar::Min16Float => [R16f, Rg16f, Rgba16f],
        Scalar::Min12Int | Scalar::Min16Int => [R16i, Rg16i, Rgba16i],
        Scalar::Min16Uint => [R16ui, Rg16ui, Rgba16ui],
        Scalar::Int64 => [R64i, Unknown, Unknown],
        Scalar::Uint64 => [R64ui, Unknown, Unknown],
        _ => return Unknown,
    };
    match shape.count() {
        1 => by_count[0],
        2 => by_count[1],
        4 => by_count[2],
        _ => Unknown,
    }
}

/// The format of the resource called `name`: by the options, by its attribute, or by its type.
pub(crate) fn declared(
    cx: Checked,
    name: &str,
    variable: &Variable,
    object: Object,
    diagnostics: &mut Diagnostics,
) -> Result<ImageFormat> {
    if !matches!(object.kind, ObjectKind::Texture(_)) {
        return Ok(Unknown);
    }
    let option = cx.options.image_formats.iter().rfind(|(image, _)| image == name);
    let attribute = variable.attribute(AttributeKind::ImageFormat).and_then(|it| it.text(0));
    let Some(written) = option.map(|(_, format)| format.as_str()).or(attribute) else {
        return Ok(implied(cx, object));
    };
    let Some(&(known, format)) = NAMES.iter().find(|row| row.0.eq_ignore_ascii_case(written))
    else {
        let error = Diagnostic::error(variable.span, format!("`{written}` is not an image format"));
        return Err(diagnostics.report(error.suggest(written, &mut NAMES.iter().map(|row| row.0))));
    };
    let (held, given) = (texel_scalar(known), sampled_scalar(cx, object));
    if format != Unknown && held != given {
        let element = cx.program.types.name(object.element);
        let text = format!("the format `{known}` cannot hold the `{element}` texels of `{name}`");
        if cx.program.types.as_object(variable.ty).is_some() {
            return Err(diagnostics.error(variable.span, text));
        }
        // DXC takes this for arrays, so working shaders have it. Another sign can be declared.
        let warning = Diagnostic::warning("image-format", variable.span, text);
        if (held.is_float(), held.size()) != (given.is_float(), given.size()) {
            diagnostics.warn(warning.help("the format is left unknown"));
            return Ok(Unknown);
        }
        diagnostics.warn(warning);
    }
    Ok(format)
}
