//! Gives a group its quads and lanes, which WGSL has only in a group of one row.
//!
//! Such a group is declared as one row, and works out each thread's place from its index there. Four
//! threads in a row are a quad, whose derivatives come from quad operations.
//! Invariant: every thread sees the ids that one of the threads would have seen.

use super::{components, vector};
use crate::ir::{Builder, Module, Op, Root, TypeId, Value};
use crate::ops::{Binary, BuiltIn, Mode, Needs, Primop, ScalarType};
use crate::passes::inputs::builtin_input;
use crate::passes::rebuild::{Visit, rebuild};

const UINT3: TypeId = TypeId::vector(ScalarType::U32, 3);

#[derive(Clone, Copy)]
struct Group {
    entry: usize,
    size: [Value; 3],
    has_squares: bool,
    is_rearranged: bool,
}

pub(in crate::passes) fn run(module: &mut Module) {
    for index in 0..module.entry_points.len() {
        let entry = &module.entry_points[index];
        let Some(size) = entry.group_size else { continue };
        let body = &module.functions[entry.function.index()].body;
        let is_lane =
            |it| matches!(it, Some(BuiltIn::SubgroupLocalInvocationId | BuiltIn::SubgroupId));
        let has_lanes =
            entry.interface.iter().any(|id| is_lane(module.globals[id.index()].built_in()));
        let has_quads = body
            .insts
            .iter()
            .any(|inst| matches!(inst.op.needs(), Needs::Quads | Needs::Derivatives));
        if !has_lanes && !has_quads {
            continue;
        }
        let is_rearranged = size[1..].iter().any(|&side| module.as_scalar(side) != Some(1));
        let has_squares = entry.modes.contains(&Mode::SquareQuads);
        let (group, function) =
            (Group { entry: index, size, has_squares, is_rearranged }, entry.function);
        module.entry_points[index].is_one_row = is_rearranged;
        rebuild(module, function, &mut |b, visit| group.rewrite(b, visit));
    }
}

impl Group {
    fn rewrite(self, b: &mut Builder, visit: &Visit) -> Option<Value> {
        match visit.inst.op {
            Op::Load if self.is_rearranged => self.load(b, visit.arguments[0]),
            Op::Primop(op) if op.row().needs == Needs::Derivatives => {
                Some(self.derivative(b, op, visit.arguments[0]))
            }
            _ => None,
        }
    }

    fn index_in_row(self, b: &mut Builder) -> Value {
        builtin_input(b, self.entry, BuiltIn::LocalInvocationIndex, TypeId::U32)
    }

    fn load(self, b: &mut Builder, pointer: Value) -> Option<Value> {
        if let Some((Op::Access, &[whole, index])) = b.definition(pointer) {
            return self.load(b, whole).map(|whole| b.index(whole, index));
        }
        let Root::Global(id) = b.body().root(b.module, pointer) else { return None };
        let size = self.size.map(|side| b.convert(side, ScalarType::U32));
        let value = match b.module.globals[id.index()].built_in()? {
            BuiltIn::LocalInvocationId => self.place(b, size),
            BuiltIn::GlobalInvocationId => {
                let group = builtin_input(b, self.entry, BuiltIn::WorkgroupId, UINT3);
                let (place, size) = (self.place(b, size), vector(b, &size));
                let first = b.binary(Binary::Mul, group, size);
                b.binary(Binary::Add, first, place)
            }
            BuiltIn::LocalInvocationIndex if self.has_squares => {
                let place = self.place(b, size);
                let place = components(b, place);
                [1, 0].into_iter().fold(place[2], |outer, axis| {
                    let first = b.binary(Binary::Mul, outer, size[axis]);
                    b.binary(Binary::Add, first, place[axis])
                })
            }
            _ => return None,
        };
        Some(b.convert(value, b.pointee(pointer).lanes()?.0))
    }

    /// The thread's place in the group as the shader declares it.
    fn place(self, b: &mut Builder, size: [Value; 3]) -> Value {
        let index = self.index_in_row(b);
        let mut rest = b.with_number(Binary::Shr, index, 2 * u64::from(self.has_squares));
        let [x, y] = [0, 1].map(|axis| {
            let cells = b.with_number(Binary::Shr, size[axis], self.has_squares.into());
            let cell = b.binary(Binary::Rem, rest, cells);
            rest = b.binary(Binary::Div, rest, cells);
            if !self.has_squares {
                return cell;
            }
            let (corner, side) =
                (b.with_number(Binary::Shl, cell, 1), side_of(b, index, axis as u32));
            b.binary(Binary::Or, corner, side)
        });
        vector(b, &[x, y, rest])
    }

    fn derivative(self, b: &mut Builder, op: Primop, value: Value) -> Value {
        let ty = b.ty(value);
        let axis = u32::from(matches!(op, Primop::Ddy | Primop::DdyCoarse | Primop::DdyFine));
        let in_quad = |b: &mut Builder, op, which| {
            let which = b.u32(which);
            b.primop(op, ty, &[value, which])
        };
        match op {
            Primop::Fwidth => {
                let [x, y] = [Primop::Ddx, Primop::Ddy].map(|op| {
                    let slope = self.derivative(b, op, value);
                    b.primop(Primop::Abs, ty, &[slope])
                });
                b.binary(Binary::Add, x, y)
            }
            Primop::DdxFine | Primop::DdyFine => {
                let (other, index) = (in_quad(b, Primop::QuadSwap, axis), self.index_in_row(b));
                let side = side_of(b, index, axis);
                let is_first = b.index_is(side, 0);
                let (ahead, behind) =
                    (b.binary(Binary::Sub, other, value), b.binary(Binary::Sub, value, other));
                b.select(is_first, ahead, behind)
            }
            _ => {
                let [first, next] = [0, 1 + axis].map(|lane| in_quad(b, Primop::QuadRead, lane));
                b.binary(Binary::Sub, next, first)
            }
        }
    }
}

/// 0 or 1: where in its quad the thread with this index is, along an axis.
fn side_of(b: &mut Builder, index: Value, axis: u32) -> Value {
    let shifted = b.with_number(Binary::Shr, index, axis.into());
    b.with_number(Binary::And, shifted, 1)
}
