//! The formats of storage images and texel buffers.
//!
//! Invariant: a format that does not suit the scalar type of the texel is reported.

use crate::Format::{self, *};
use crate::diagnostic::Diagnostics;
use crate::diagnostic::{Diagnostic, Result};
use crate::ops::{Dimension, ScalarType};
use crate::sema::Checked;
use crate::sema::tree::{AttributeKind, Variable};
use crate::sema::types::{Access, Normalized, Object, ObjectKind, Scalar};
use crate::{Encoding, FormatInfo};

/// The type in which an image instruction gives the components of `object`'s texels.
pub(crate) fn sampled_scalar(cx: Checked, object: Object) -> ScalarType {
    match cx.program.types.arithmetic(object.element).map(|(scalar, _)| scalar.stored()) {
        Some(ScalarType::Bool | ScalarType::U16) => ScalarType::U32,
        Some(ScalarType::I16) => ScalarType::I32,
        Some(ScalarType::F16)
            if cx.options.abilities().is_universal && object.kind.access() == Access::Read =>
        {
            ScalarType::F16
        }
        Some(ScalarType::F16) | None => ScalarType::F32,
        Some(scalar) => scalar,
    }
}

/// The format of an image that names none.
pub(crate) fn implied(cx: Checked, object: Object) -> Option<Format> {
    let ObjectKind::Texture(texture) = object.kind else { return None };
    let has_format = texture.access != Access::Read || texture.dimension == Dimension::Buffer;
    let (scalar, shape) = cx.program.types.arithmetic(object.element)?;
    if !has_format {
        return None;
    } else if !cx.options.abilities().has_formatless_images {
        let is_padded = shape.count() == 3 && texture.dimension != Dimension::Buffer;
        return holding(cx, object, scalar, if is_padded { 4 } else { shape.count() });
    } else if cx.options.follows_direct3d(cx.options.unknown_image_format) {
        return None;
    }
    let by_count: &[Format] = match scalar {
        Scalar::Float => &[R32f, Rg32f, Rgba32f],
        Scalar::Int => &[R32i, Rg32i, Rgba32i],
        Scalar::Uint => &[R32ui, Rg32ui, Rgba32ui],
        Scalar::Half | Scalar::Min10Float | Scalar::Min16Float => &[R16f, Rg16f, Rgba16f],
        Scalar::Min12Int | Scalar::Min16Int => &[R16i, Rg16i, Rgba16i],
        Scalar::Min16Uint => &[R16ui, Rg16ui, Rgba16ui],
        Scalar::Int64 => &[R64i],
        Scalar::Uint64 => &[R64ui],
        _ => &[],
    };
    by_count.iter().copied().find(|format| format.info().count == shape.count())
}

/// The format that holds `count` of the elements' scalars as they are.
fn holding(cx: Checked, object: Object, scalar: Scalar, count: u8) -> Option<Format> {
    let given = sampled_scalar(cx, object);
    let (encoding, bits) = match object.normalized {
        Normalized::Unsigned => (Encoding::Unorm, 8),
        Normalized::Signed => (Encoding::Snorm, 8),
        _ if given.is_float() => (Encoding::Float, 0),
        _ => (if given.is_signed() { Encoding::Sint } else { Encoding::Uint }, 0),
    };
    let bits = match scalar {
        _ if bits != 0 => bits,
        Scalar::Half | Scalar::Min10Float | Scalar::Min16Float => 16,
        Scalar::Min12Int | Scalar::Min16Int | Scalar::Min16Uint => 16,
        _ => 8 * scalar.stored().size(),
    };
    let describes = |it: &FormatInfo| (it.encoding, it.bits, it.count) == (encoding, bits, count);
    Format::ALL.iter().copied().find(|format| describes(format.info()))
}

/// The format that the options or an attribute name for a resource.
pub(crate) fn named<'a>(cx: Checked<'a>, name: &str, variable: &'a Variable) -> Option<&'a str> {
    let option = cx.options.image_formats.iter().rfind(|(image, _)| image == name);
    let attribute = variable.attribute(AttributeKind::ImageFormat).and_then(|it| it.text(0));
    option.map(|(_, format)| format.as_str()).or(attribute)
}

pub(crate) fn is_unknown(format: &str) -> bool {
    format.eq_ignore_ascii_case("unknown")
}

/// The format of the resource called `name`: by the options, by its attribute, or by its type.
pub(crate) fn declared(
    cx: Checked,
    name: &str,
    variable: &Variable,
    object: Object,
    diagnostics: &mut Diagnostics,
) -> Result<Option<Format>> {
    if !matches!(object.kind, ObjectKind::Texture(_)) {
        return Ok(None);
    }
    let written = match named(cx, name, variable) {
        Some(written) if !is_unknown(written) => written,
        Some(_) if cx.options.abilities().has_formatless_images => return Ok(None),
        _ => return Ok(implied(cx, object)),
    };
    let is_for_images = |format: &Format| format.spirv().is_some();
    let Some(format) = Format::from_name(written).filter(is_for_images) else {
        let error = Diagnostic::error(variable.span, format!("`{written}` is not an image format"));
        let mut names = Format::ALL.iter().copied().filter(is_for_images).map(|it| it.info().name);
        return Err(diagnostics.report(error.suggest(written, &mut names)));
    };
    let (held, given) = (format.scalar(), sampled_scalar(cx, object));
    if held != given {
        let element = cx.program.types.name(object.element);
        let text = format!("the format `{format}` cannot hold the `{element}` texels of `{name}`");
        if cx.program.types.as_object(variable.ty).is_some() {
            return Err(diagnostics.error(variable.span, text));
        }
        // DXC takes this for arrays, so working shaders have it. Another sign can be declared.
        let warning = Diagnostic::warning("image-format", variable.span, text);
        if (held.is_float(), held.size()) != (given.is_float(), given.size()) {
            diagnostics.warn(warning.help("the format is left unknown"));
            return Ok(None);
        }
        diagnostics.warn(warning);
    }
    Ok(Some(format))
}
