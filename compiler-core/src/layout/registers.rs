//! Checks `register` and `packoffset` against the type that they are on.
//!
//! Invariant: it refuses what DXC refuses, and no more.

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::ops::Dimension;
use crate::sema::Checked;
use crate::sema::tree::{Global, GlobalKind, Variable};
use crate::sema::types::{Access, ObjectKind, Shape, Type, Types};

pub(super) fn check(cx: Checked, global: &Global, diagnostics: &mut Diagnostics) {
    let (variable, types) = (&global.variable, &cx.program.types);
    let Some(notes) = &variable.notes else { return };
    if let Some((letter, _)) = notes.register.and_then(|register| register.slot)
        && let Some(allowed) = letters(cx, global)
        && !allowed.contains(&letter)
    {
        let (name, letter) = (cx.symbols.text(variable.name), char::from(letter));
        let error =
            Diagnostic::error(variable.span, format!("`{name}` cannot have a `{letter}` register"));
        diagnostics
            .report(error.help(format!("its registers start with `{}`", char::from(allowed[0]))));
    }
    if let Some((_, span)) = notes.pack_offset
        && !fits_its_register(types, variable)
    {
        let text =
            format!("a `{}` cannot start at this component of a register", types.name(variable.ty));
        diagnostics.error(span, text);
    }
}

/// True too for a variable without a `packoffset`.
pub(super) fn fits_its_register(types: &Types, variable: &Variable) -> bool {
    let offset = variable.notes.as_ref().and_then(|notes| notes.pack_offset);
    let component = offset.map_or(0, |(offset, _)| offset % 16 / 4);
    match types.get(variable.ty) {
        Type::Numeric(_, Shape::Matrix(..)) | Type::Array(..) | Type::Struct(_) => component == 0,
        Type::Numeric(_, shape) => component + u32::from(shape.count()) <= 4,
        _ => true,
    }
}

/// The letters that a global's register may have, the usual one first.
fn letters(cx: Checked, global: &Global) -> Option<&'static [u8]> {
    let types = &cx.program.types;
    let kind = match (&global.kind, types.get(types.innermost(global.variable.ty))) {
        (GlobalKind::Block { is_tbuffer, .. }, _) => {
            return Some(if *is_tbuffer { b"t" } else { b"b" });
        }
        (_, Type::Numeric(..)) => return Some(b"cbi"),
        (_, Type::Object(object)) => object.kind,
        _ => return None,
    };
    Some(match kind {
        ObjectKind::Texture(texture)
            if texture.combined || (texture.multisampled && texture.access != Access::Read) =>
        {
            return None;
        }
        _ if kind.access() != Access::Read => b"u",
        ObjectKind::Texture(texture) if texture.dimension != Dimension::Buffer => b"ts",
        ObjectKind::Sampler | ObjectKind::ComparisonSampler => b"st",
        ObjectKind::ConstantBuffer => b"b",
        ObjectKind::Texture(_)
        | ObjectKind::StructuredBuffer(_)
        | ObjectKind::ByteAddressBuffer(_)
        | ObjectKind::TextureBuffer => b"t",
        _ => return None,
    })
}
