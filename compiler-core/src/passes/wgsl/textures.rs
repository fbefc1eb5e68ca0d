//! Rewrites the texture accesses that WGSL has no function for.
//!
//! Invariant: each gives the texels that the original gives. No texture of wgpu is sparse.

use super::{components, levels, vector};
use crate::Traits;
use crate::ir::{
    Builder, Handle, Image, ImageClass, ImageOp, ImageParts, Module, Op, Root, Type, TypeId, Value,
};
use crate::ops::{Binary, BuiltIn, Dimension, Primop, ScalarType};
use crate::passes::inputs::builtin_input;
use crate::passes::rebuild::{Visit, rebuild};

/// The offsets that WGSL takes.
const OFFSETS: std::ops::RangeInclusive<i32> = -8..=7;

/// An image instruction that is being changed.
#[derive(Clone)]
struct Access {
    op: ImageOp,
    parts: ImageParts,
    arguments: Vec<Value>,
    image: Image,
    is_depth: bool,
    ty: TypeId,
}

pub(in crate::passes) fn run(module: &mut Module) {
    for entry in 0..module.entry_points.len() {
        let function = module.entry_points[entry].function;
        if module.functions[function.index()]
            .body
            .insts
            .iter()
            .any(|it| matches!(it.op, Op::Image(..) | Op::Primop(Primop::IsResident)))
        {
            rebuild(module, function, &mut |b, visit| match visit.inst.op {
                Op::Primop(Primop::IsResident) => Some(b.bool(true)),
                Op::Image(op, parts) => rewrite(b, visit, op, parts, entry),
                _ => None,
            });
        }
    }
}

fn rewrite(
    b: &mut Builder,
    visit: &Visit,
    op: ImageOp,
    parts: ImageParts,
    entry: usize,
) -> Option<Value> {
    let handle = visit.arguments[0];
    let Type::Handle(Handle::Image(image)) = b.module.types.get(b.ty(handle)) else { return None };
    let Root::Global(id) = b.body().root(b.module, handle) else { return None };
    let is_sparse = parts.has(ImageParts::SPARSE);
    let mut access = Access {
        op,
        parts: ImageParts(parts.0 & !ImageParts::SPARSE.0),
        arguments: visit.arguments.to_vec(),
        image,
        is_depth: b.module.globals[id.index()].traits.has(Traits::DEPTH),
        ty: if is_sparse { b.module.types.part(visit.ty, 1) } else { visit.ty },
    };
    if image.class == ImageClass::Subpass {
        let pixel = builtin_input(b, entry, BuiltIn::FragCoord, TypeId::vector(ScalarType::F32, 4));
        access.arguments[1] = b.shuffle(pixel, &[0, 1]);
    }
    access.apply_offset(b);
    let result = match op {
        ImageOp::Sample => access.sample(b, b.module.entry_points[entry].stage.has_groups()),
        ImageOp::QueryLod => access.query_level(b),
        _ => access.build(b),
    };
    let code = b.u32(0);
    Some(if is_sparse { b.construct(visit.ty, &[code, result]) } else { result })
}

impl Access {
    fn build(&self, b: &mut Builder) -> Value {
        b.op(Op::Image(self.op, self.parts), self.ty, &self.arguments)
    }

    fn take(&mut self, part: ImageParts) -> Vec<Value> {
        let count =
            usize::from(self.parts.has(part)) * if part == ImageParts::GRAD { 2 } else { 1 };
        let at = self.parts.position(part);
        self.parts.0 &= !part.0;
        self.arguments.drain(at..at + count).collect()
    }

    fn put(&mut self, part: ImageParts, values: &[Value]) {
        let at = self.parts.position(part);
        self.arguments.splice(at..at, values.iter().copied());
        self.parts = self.parts.with(part);
    }

    fn position(&self, b: &mut Builder) -> Value {
        levels::position(b, self.image, self.arguments[self.parts.position(ImageParts::COORDINATE)])
    }

    /// Moves the coordinate instead, where WGSL has no such offset and only one level can be read.
    fn apply_offset(&mut self, b: &mut Builder) {
        let Some(offset) = self.parts.argument(ImageParts::OFFSET, &self.arguments) else { return };
        let is_small =
            |b: &Builder, it| b.as_scalar(it).is_some_and(|it| OFFSETS.contains(&(it as i32)));
        let is_plain = components(b, offset).into_iter().all(|it| is_small(b, it));
        let offset = match self.op {
            ImageOp::Load => offset,
            _ if self.op == ImageOp::Gather && !is_plain
                || self.image.dimension == Dimension::D1 =>
            {
                let texels = b.convert(offset, ScalarType::F32);
                let extent = levels::extent(b, self.image, self.arguments[0]);
                b.binary(Binary::Div, texels, extent)
            }
            _ => return,
        };
        self.take(ImageParts::OFFSET);
        let at = self.parts.position(ImageParts::COORDINATE);
        let (mut moved, steps) = (components(b, self.arguments[at]), components(b, offset));
        for (coordinate, step) in moved.iter_mut().zip(steps) {
            let step = crate::ir::io::recast(b, step, b.ty(*coordinate));
            *coordinate = b.binary(Binary::Add, *coordinate, step);
        }
        self.arguments[at] = vector(b, &moved);
    }

    /// `is_grouped` is for a stage whose derivatives come from quad operations.
    fn sample(mut self, b: &mut Builder, is_grouped: bool) -> Value {
        use ImageParts as Part;
        let picks_level = self.parts.has(Part::BIAS.with(Part::GRAD));
        if self.parts.has(Part::REFERENCE) || self.parts.has(Part::LOD) {
            return self.build(b);
        } else if self.image.dimension == Dimension::D1 {
            // wgpu gives such a texture one level.
            [Part::BIAS, Part::GRAD, Part::MIN_LOD]
                .into_iter()
                .for_each(|part| drop(self.take(part)));
            self.put(Part::LOD, &[b.zero(TypeId::F32)]);
            return self.build(b);
        } else if !(self.parts.has(Part::MIN_LOD) || is_grouped || self.is_depth && picks_level) {
            return self.build(b);
        }
        let (gradients, least) = (self.take_gradients(b), self.take(Part::MIN_LOD).pop());
        let (position, mut at_level) = (self.position(b), self.clone());
        let level = levels::level(b, self.image, self.arguments[0], position, gradients);
        if self.is_depth {
            let raise = |least| b.primop(Primop::FiniteMax, TypeId::F32, &[level, least]);
            at_level.put(Part::LOD, &[least.map_or(level, raise)]);
            return at_level.build(b);
        }
        self.put(Part::GRAD, &gradients);
        let Some(least) = least else { return self.build(b) };
        at_level.put(Part::LOD, &[least]);
        let is_clamped = b.binary(Binary::Lt, level, least);
        b.if_else(is_clamped, &[self.ty], &mut |b| vec![at_level.build(b)], &mut |b| {
            vec![self.build(b)]
        })[0]
    }

    /// The gradients, given or implied, with any bias worked into them.
    fn take_gradients(&mut self, b: &mut Builder) -> [Value; 2] {
        if let [x, y] = self.take(ImageParts::GRAD)[..] {
            return [x, y];
        }
        let position = self.position(b);
        let gradients = levels::gradients(b, position);
        let Some(bias) = self.take(ImageParts::BIAS).pop() else { return gradients };
        let scale = b.primop(Primop::Exp2, TypeId::F32, &[bias]);
        gradients.map(|gradient| b.primop(Primop::Scale, b.ty(gradient), &[gradient, scale]))
    }

    /// The level within those of the texture, and the level as it is computed.
    fn query_level(&self, b: &mut Builder) -> Value {
        let (handle, position) = (self.arguments[0], self.position(b));
        let gradients = levels::gradients(b, position);
        let level = levels::level(b, self.image, handle, position, gradients);
        let count =
            b.op(Op::Image(ImageOp::QueryLevels, ImageParts::default()), TypeId::U32, &[handle]);
        let last = b.with_number(Binary::Sub, count, 1);
        let (first, last) = (b.zero(TypeId::F32), b.convert(last, ScalarType::F32));
        let clamped = b.primop(Primop::FiniteClamp, TypeId::F32, &[level, first, last]);
        vector(b, &[clamped, level])
    }
}
