//! Describes signatures to the linker, and changes them as it says.
//!
//! Invariant: the elements of a side are those of its varyings that [`rate`] knows, in their order.

use super::locations;
use super::semantics::Point;
use super::signature::{Signature, Target, Varying};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::link::{self, Element, Form, Linked, Linking, Rate};
use crate::ops::ScalarType;
use crate::sema::Checked;
use crate::sema::tree::AttributeKind;
use crate::sema::types::{Shape, Type, TypeId, Types};

/// Links the entry points of one compilation, and gives what each declares.
pub(crate) fn link(
    cx: Checked,
    signatures: &mut [Signature],
    diagnostics: &mut Diagnostics,
) -> Vec<link::Signature> {
    let own: Vec<_> = signatures.iter().map(|signature| describe(cx, signature)).collect();
    let all = match &cx.options.stage_io.linking {
        Linking::Together if own.len() > 1 => &own,
        Linking::With(all) => all,
        _ => return own,
    };
    let linked = link::link(all, cx.options);
    for (signature, declared) in signatures.iter_mut().zip(&own) {
        if let Some(position) = all.iter().position(|other| other.is_same(declared)) {
            apply(cx, signature, &linked[position], diagnostics);
        }
    }
    own
}

/// `None` unless it passes between two stages, in a place that we choose.
fn rate(varying: &Varying) -> Option<Rate> {
    match (varying.target, varying.point) {
        (_, Point::VERTEX_IN | Point::PIXEL_OUT) => None,
        (Target::Distances { .. }, _) => Some(Rate::Distance),
        (Target::Location(_), Point::PATCH_OUT | Point::DOMAIN_IN) => Some(Rate::Patch),
        (Target::Location(_), Point::MESH_PRIMITIVE_OUT) => Some(Rate::Primitive),
        (Target::Location(_), _) => Some(Rate::Vertex),
        _ => None,
    }
}

fn describe(cx: Checked, signature: &Signature) -> link::Signature {
    let side = |is_output: bool| {
        let varyings = signature.varyings.iter().filter(|it| it.point.is_output() == is_output);
        varyings.filter_map(|varying| element(&cx.program.types, varying)).collect()
    };
    link::Signature {
        name: cx.function_name(signature.entry.function),
        stage: signature.entry.stage,
        file: String::new(),
        is_foreign: false,
        inputs: side(false),
        outputs: side(true),
    }
}

fn element(types: &Types, varying: &Varying) -> Option<Element> {
    let rate = rate(varying)?;
    let (Target::Location(location) | Target::Distances { first: location, .. }) = varying.target
    else {
        return None;
    };
    let semantic = &varying.semantic;
    Some(Element {
        semantic: format!("{}{}", semantic.name.to_ascii_uppercase(), semantic.index),
        rate,
        location,
        length: locations::count(types, varying.ty),
        is_explicit: rate == Rate::Distance
            || varying.variable.attribute(AttributeKind::Location).is_some(),
        form: form(types, varying.ty),
        type_name: types.name(varying.ty),
    })
}

fn form(types: &Types, mut ty: TypeId) -> Form {
    let mut lengths = Vec::new();
    while let Type::Array(element, length) = types.get(ty) {
        lengths.push(length.unwrap_or(1));
        ty = element;
    }
    let Some((scalar, shape)) = types.arithmetic(ty) else {
        return Form { scalar: ScalarType::Bool, lanes: 1, rows: 1, lengths };
    };
    let (rows, lanes) = match shape {
        Shape::Matrix(rows, columns @ 2..) => (rows, columns),
        _ => (1, shape.count()),
    };
    let scalar =
        if scalar.stored() == ScalarType::Bool { ScalarType::U32 } else { scalar.stored() };
    Form { scalar, lanes, rows, lengths }
}

fn apply(cx: Checked, signature: &mut Signature, linked: &Linked, diagnostics: &mut Diagnostics) {
    let (mut inputs, mut outputs) = (linked.inputs.iter(), linked.outputs.iter());
    let mut spans = Vec::new();
    for varying in signature.varyings.iter_mut().filter(|varying| rate(varying).is_some()) {
        let placement = if varying.point.is_output() {
            outputs.next()
        } else {
            spans.push(varying.semantic.span);
            inputs.next()
        };
        if let (Some(placement), Target::Location(location)) = (placement, &mut varying.target) {
            *location = placement.location;
            varying.is_per_primitive = placement.is_per_primitive;
            varying.widened = Some(placement.lanes)
                .filter(|&lanes| lanes != form(&cx.program.types, varying.ty).lanes);
        }
    }
    signature.is_followed = linked.is_followed;
    let function = cx.program.functions[signature.entry.function.index()].result.span;
    for fault in &linked.faults {
        let span = fault.input.map_or(function, |input| spans[input]);
        diagnostics.report(Diagnostic::error(span, fault.text.clone()).help(fault.help.clone()));
    }
}
