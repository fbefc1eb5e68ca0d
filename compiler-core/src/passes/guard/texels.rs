//! Checks the coordinates, level and sample of an image instruction.
//!
//! Invariant: an image has a first level, a first sample and a first texel. A texel buffer may be
//! empty.

use super::Check;
use super::bounds::{all, redirect, zero_unless};
use super::descriptors::Descriptor;
use crate::ir::{Builder, Handle, Image, ImageClass, ImageOp, ImageParts, Op, Type, TypeId, Value};
use crate::ops::{Binary, Dimension, ScalarType};
use crate::sites::{Bound, Verb};

/// The operands that count something, and how to ask for their limits.
const COUNTED: [(ImageParts, ImageOp, Bound); 2] = [
    (ImageParts::LOD, ImageOp::QueryLevels, Bound::Levels),
    (ImageParts::SAMPLE, ImageOp::QuerySamples, Bound::Samples),
];

/// An image instruction with integer coordinates.
pub(super) struct TexelAccess<'a> {
    pub descriptor: &'a Descriptor,
    pub verb: Verb,
    pub parts: ImageParts,
    pub arguments: Vec<Value>,
}

impl TexelAccess<'_> {
    fn image(&self, b: &Builder) -> Option<Image> {
        match b.module.types.get(b.ty(self.descriptor.handle)) {
            Type::Handle(Handle::Image(image)) if image.class != ImageClass::Subpass => Some(image),
            _ => None,
        }
    }

    fn operand(&self, part: ImageParts) -> Option<Value> {
        self.parts.argument(part, &self.arguments)
    }

    fn count_check(&self, b: &mut Builder, row: (ImageParts, ImageOp, Bound)) -> Option<Check> {
        let (part, query, bound) = row;
        let index = self.operand(part).filter(|&index| b.as_scalar(index) != Some(0))?;
        let query = Op::Image(query, ImageParts::default());
        let count = b.op(query, TypeId::U32, &[self.descriptor.handle]);
        Some(self.descriptor.below(b, (self.verb, bound), index, count))
    }

    pub(super) fn level_checks(&self, b: &mut Builder) -> Vec<Check> {
        COUNTED.into_iter().filter_map(|row| self.count_check(b, row)).collect()
    }

    pub(super) fn checks(&self, b: &mut Builder) -> Vec<Check> {
        let Some(image) = self.image(b) else { return Vec::new() };
        let mut checks = self.level_checks(b);
        let (position, size) = self.position_and_size(b);
        let bound =
            if image.dimension == Dimension::Buffer { Bound::Buffer } else { Bound::Texels };
        checks.push(self.descriptor.below(b, (self.verb, bound), position, size));
        checks
    }

    /// The coordinates with their offset, as unsigned numbers, and their limits.
    fn position_and_size(&self, b: &mut Builder) -> (Value, Value) {
        let mut position = b.convert(self.arguments[1], ScalarType::U32);
        if let Some(offset) = self.operand(ImageParts::OFFSET) {
            let offset = b.convert(offset, ScalarType::U32);
            let axes = |value| b.ty(value).lanes().map_or(0, |lanes| lanes.1.into());
            let (moved, all) = (axes(offset), axes(position));
            // A layer has no offset.
            let distance = |axis| if axis < moved { b.extract(offset, axis) } else { b.u32(0) };
            let distances: Vec<Value> = (0..all).map(distance).collect();
            let distance = b.construct(b.ty(position), &distances);
            position = b.binary(Binary::Add, position, distance);
        }
        let level = self.operand(ImageParts::LOD);
        let parts = level.map_or(ImageParts::default(), |_| ImageParts::LOD);
        let operands: Vec<_> = [self.descriptor.handle].into_iter().chain(level).collect();
        (position, b.op(Op::Image(ImageOp::QuerySize, parts), b.ty(position), &operands))
    }

    /// Whether the first texel may be read in place of a bad one: it exists, and nothing writes it.
    pub(super) fn can_redirect(&self, b: &Builder) -> bool {
        let is_fixed = |image: Image| {
            image.class != ImageClass::Storage && image.dimension != Dimension::Buffer
        };
        !self.parts.has(ImageParts::SPARSE) && self.image(b).is_some_and(is_fixed)
    }

    /// Makes each operand that is out of range zero, and gives whether none was.
    pub(super) fn redirect(&mut self, b: &mut Builder) -> Value {
        let mut is_valid = b.bool(true);
        for row in COUNTED {
            if let check @ Some(_) = self.count_check(b, row) {
                let operand = &mut self.arguments[self.parts.position(row.0)];
                *operand = redirect(b, *operand, check, &mut is_valid);
            }
        }
        let (position, size) = self.position_and_size(b);
        if self.parts.has(ImageParts::OFFSET) {
            self.arguments.remove(self.parts.position(ImageParts::OFFSET));
            self.parts.0 &= !ImageParts::OFFSET.0;
            self.arguments[1] = position;
        }
        let inside = b.binary(Binary::Lt, position, size);
        self.arguments[1] = zero_unless(b, inside, self.arguments[1]);
        let inside = all(b, inside);
        b.binary(Binary::And, is_valid, inside)
    }
}
