//! Resolves `GetAttributeAtVertex` and `EvaluateAttribute*`.
//!
//! Invariant: the operand is built again from the same inputs, each read in the way that was asked
//! for. It may have been taken apart, converted and put together, but not computed with.

use super::path_of;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::hash::HashMap;
use crate::ir::Decoration;
use crate::ir::{Attribute, Builder, FunctionId, Module, Op, Value};
use crate::ops::{AddressSpace, Primop};
use crate::passes::rebuild::rebuild;

pub(super) fn resolve(module: &mut Module, function: FunctionId, diagnostics: &mut Diagnostics) {
    rebuild(module, function, &mut |b, visit| {
        let Op::Attribute(attribute) = visit.inst.op else { return None };
        let (value, operand) = (visit.arguments[0], visit.arguments.get(1).copied());
        let result = Reader { b, attribute, operand, done: HashMap::default() }.again(value);
        if result.is_none() {
            let text = match attribute {
                Attribute::AtVertex => "this must be a `nointerpolation` input of the pixel shader",
                _ => "this must be an input of the pixel shader",
            };
            let error = Diagnostic::error(b.span, text);
            diagnostics
                .report(error.help("it may be copied and passed to functions, but not changed"));
        }
        result.or(Some(value))
    });
}

struct Reader<'b, 'm> {
    b: &'b mut Builder<'m>,
    attribute: Attribute,
    /// The vertex, sample or offset.
    operand: Option<Value>,
    done: HashMap<Value, Value>,
}

impl Reader<'_, '_> {
    fn again(&mut self, value: Value) -> Option<Value> {
        if value.is_constant() {
            return Some(value);
        } else if let Some(&done) = self.done.get(&value) {
            return Some(done);
        }
        let (op, arguments) = self.b.definition(value)?;
        let mut arguments = arguments.to_vec();
        let result = match op {
            Op::Load => self.input(arguments[0])?,
            Op::Construct
            | Op::Extract(_)
            | Op::Insert(_)
            | Op::Shuffle(_)
            | Op::Convert
            | Op::Bitcast
            | Op::ExtractDynamic
            | Op::Select => {
                for (position, argument) in arguments.iter_mut().enumerate() {
                    if !matches!((op, position), (Op::ExtractDynamic, 1) | (Op::Select, 0)) {
                        *argument = self.again(*argument)?;
                    }
                }
                self.b.op(op, self.b.ty(value), &arguments)
            }
            _ => return None,
        };
        self.done.insert(value, result);
        Some(result)
    }

    fn input(&mut self, pointer: Value) -> Option<Value> {
        let (id, path) = path_of(self.b, pointer)?;
        let global = &self.b.module.globals[id.index()];
        let is_per_vertex = global.has(Decoration::PerVertex);
        let is_flat = global.has(Decoration::Flat);
        if global.space != AddressSpace::Input {
            return None;
        }
        let instruction = match self.attribute {
            Attribute::AtVertex if is_per_vertex => {
                let mut pointer = self.b.global(id);
                for &index in self.operand.iter().chain(path.get(1..)?) {
                    pointer = self.b.access(pointer, index);
                }
                return Some(self.b.load(pointer));
            }
            Attribute::AtVertex => return None,
            _ if is_flat || is_per_vertex => return Some(self.b.load(pointer)),
            Attribute::Centroid => Primop::AtCentroid,
            Attribute::Sample => Primop::AtSample,
            Attribute::Offset => Primop::AtOffset,
        };
        Some(self.interpolate(instruction, pointer))
    }

    fn interpolate(&mut self, instruction: Primop, pointer: Value) -> Value {
        let ty = self.b.pointee(pointer);
        if ty.lanes().is_some() {
            let operands: Vec<_> = std::iter::once(pointer).chain(self.operand).collect();
            return self.b.primop(instruction, ty, &operands);
        }
        let mut parts = Vec::new();
        for index in 0..self.b.module.types.part_count(ty).unwrap_or(0) {
            let part = self.b.member(pointer, index);
            parts.push(self.interpolate(instruction, part));
        }
        self.b.construct(ty, &parts)
    }
}
