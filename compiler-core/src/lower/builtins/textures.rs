//! The methods of textures, texel buffers and subpass inputs.
//!
//! Invariant: a status is 1 if every texel that was touched is resident, and else 0.

use super::{Lowerer, by_lanes, lanes, with_number};
use crate::Stage;
use crate::diagnostic::Result;
use crate::ir::{self, Builder, ImageOp, ImageParts, Op, TypeId, Value};
use crate::lower::place::Place;
use crate::ops::{Binary, Primop, ScalarType};
use crate::sema::builtins::intrinsics::QUAD_STAGES;
use crate::sema::builtins::textures::{Action, Part, TextureCall};
use crate::sema::tree::Expr;
use crate::sema::types::{self, Texture};
use crate::sort;

const INT2: TypeId = TypeId::vector(ScalarType::I32, 2);
const FLOAT2: TypeId = TypeId::vector(ScalarType::F32, 2);

/// Direct3D's standard patterns of 1, 2, 4, 8 and 16 samples, in sixteenths of a pixel.
#[rustfmt::skip]
const SAMPLE_POSITIONS: [[i8; 2]; 31] = [
    [0, 0],
    [4, 4], [-4, -4],
    [-2, -6], [6, -2], [-6, 2], [2, 6],
    [1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7],
    [1, 1], [-1, -3], [-3, 2], [4, -1], [-5, -2], [2, 5], [5, 3], [3, -5],
    [-2, 6], [0, -7], [-4, -6], [-6, 4], [-8, 0], [7, -4], [6, 7], [-7, -8],
];

/// An image instruction whose operands are collected in any order.
#[derive(Clone)]
struct Request {
    image: Value,
    operands: Vec<(ImageParts, Value)>,
}

impl Request {
    fn add(&mut self, part: ImageParts, value: Value) {
        self.operands.push((part, value));
    }

    fn has(&self, any_of: ImageParts) -> bool {
        self.operands.iter().any(|operand| operand.0.has(any_of))
    }

    fn make(mut self, b: &mut Builder, op: ImageOp, mut parts: ImageParts, ty: TypeId) -> Value {
        sort::by_number(&mut self.operands, &|operand| operand.0.0.into());
        let mut operands = Vec::with_capacity(self.operands.len() + 1);
        operands.push(self.image);
        for (part, value) in self.operands {
            parts = parts.with(part);
            operands.push(value);
        }
        b.op(Op::Image(op, parts), ty, &operands)
    }
}

/// The evaluated arguments of a method.
struct Arguments {
    request: Request,
    offsets: Vec<Value>,
    /// The status, or the outputs of `GetDimensions`.
    outputs: Vec<Place>,
}

impl Lowerer<'_> {
    pub(super) fn texture_call(
        &mut self,
        method: TextureCall,
        arguments: &[Expr],
        call: &Expr,
    ) -> Result<Value> {
        let found = self.types().as_object(arguments[0].ty).and_then(|object| {
            let texture = object.image()?;
            Some((object, texture, method.parts(texture, arguments.len() - 1)?))
        });
        let Some((object, texture, parts)) = found else {
            return Err(self.fail("this is not a texture"));
        };
        let mut given = self.texture_arguments(&parts, arguments)?;
        let (ty, scalar) = (self.ty(call.ty), self.accessed_scalar(object)?);
        let (request, mut wide) = (&mut given.request, TypeId::vector(scalar, 4));
        let op = match method.action() {
            Action::Dimensions => return self.dimensions(texture, given),
            Action::SamplePosition => return Ok(sample_position(&mut self.b, given.request)),
            Action::QueryLod(which) => {
                self.expect_stage(method.name(), QUAD_STAGES);
                let none = ImageParts::default();
                let levels = given.request.make(&mut self.b, ImageOp::QueryLod, none, FLOAT2);
                return Ok(self.b.extract(levels, which.into()));
            }
            Action::Sample | Action::SampleLevelZero => {
                if method.action() == Action::SampleLevelZero {
                    request.add(ImageParts::LOD, self.b.zero(TypeId::F32));
                }
                if !request.has(ImageParts::LOD.with(ImageParts::GRAD)) {
                    self.require_stage(method.name(), QUAD_STAGES, call.span)?;
                }
                if request.has(ImageParts::REFERENCE) {
                    wide = TypeId::scalar(scalar);
                }
                ImageOp::Sample
            }
            Action::Gather(channel, _) => {
                if !request.has(ImageParts::REFERENCE) {
                    request.add(ImageParts::COMPONENT, self.b.i32(channel.into()));
                }
                ImageOp::Gather
            }
            Action::SubpassLoad => {
                self.require_stage(method.name(), &[Stage::Pixel], call.span)?;
                request.add(ImageParts::COORDINATE, self.b.zero(INT2));
                ImageOp::Load
            }
            Action::Load | Action::LoadLevel | Action::LoadSample => ImageOp::Load,
        };
        let texel = self.texels(op, wide, given)?;
        Ok(self.narrow_texel(texel, ty))
    }

    fn texture_arguments(&mut self, parts: &[Part], arguments: &[Expr]) -> Result<Arguments> {
        let operands = Vec::with_capacity(parts.len() + 2);
        let mut request = Request { image: self.value(&arguments[0])?, operands };
        let (mut offsets, mut outputs) = (Vec::new(), Vec::new());
        for (&part, argument) in parts.iter().zip(&arguments[1..]) {
            let role = match part {
                Part::Sampler => ImageParts::SAMPLER,
                Part::Coordinate | Part::Direction | Part::Position => ImageParts::COORDINATE,
                Part::Reference => ImageParts::REFERENCE,
                Part::Bias => ImageParts::BIAS,
                Part::Lod | Part::Level => ImageParts::LOD,
                Part::Gradient => ImageParts::GRAD,
                Part::Sample => ImageParts::SAMPLE,
                Part::Clamp => ImageParts::MIN_LOD,
                Part::PositionAndLevel => {
                    let both = self.value(argument)?;
                    let last = lanes(self.b.ty(both)).1 - 1;
                    let position = self.b.shuffle(both, &[0, 1, 2][..last.into()]);
                    request.add(ImageParts::COORDINATE, position);
                    request.add(ImageParts::LOD, self.b.extract(both, last.into()));
                    continue;
                }
                Part::Offset => {
                    offsets.push(self.value(argument)?);
                    continue;
                }
                Part::Status | Part::Extent => {
                    outputs.push(self.place(argument)?);
                    continue;
                }
            };
            request.add(role, self.value(argument)?);
        }
        Ok(Arguments { request, offsets, outputs })
    }

    /// Samples, gathers or loads, and writes the status.
    fn texels(&mut self, op: ImageOp, ty: TypeId, given: Arguments) -> Result<Value> {
        let Arguments { mut request, offsets, outputs } = given;
        let mut resident = (!outputs.is_empty()).then(|| self.b.bool(true));
        let texel = if offsets.len() == 4 {
            // As in Direct3D, each component comes from a whole gather at its own offset.
            let mut gathers = Vec::with_capacity(4);
            for offset in offsets {
                let mut request = request.clone();
                request.add(ImageParts::OFFSET, offset);
                gathers.push(self.image_read(op, ty, request, &mut resident));
            }
            by_lanes(&mut self.b, ty, &mut |b, lane| b.extract(gathers[lane as usize], lane))
        } else {
            if let Some(&offset) = offsets.first().filter(|&&it| self.b.as_splat(it) != Some(0)) {
                request.add(ImageParts::OFFSET, offset);
            }
            self.image_read(op, ty, request, &mut resident)
        };
        if let Some(resident) = resident {
            self.write_converted(&outputs[0], resident, types::TypeId::BOOL)?;
        }
        Ok(texel)
    }

    /// If `resident` is wanted, it becomes false when a texel is not.
    fn image_read(
        &mut self,
        op: ImageOp,
        ty: TypeId,
        request: Request,
        resident: &mut Option<Value>,
    ) -> Value {
        let Some(resident) = resident else {
            return request.make(&mut self.b, op, ImageParts::default(), ty);
        };
        let pair = self.sparse_result(ty);
        let pair = request.make(&mut self.b, op, ImageParts::SPARSE, pair);
        let code = self.b.extract(pair, 0);
        let these = self.b.primop(Primop::IsResident, TypeId::BOOL, &[code]);
        *resident = self.b.binary(Binary::And, *resident, these);
        self.b.extract(pair, 1)
    }

    fn sparse_result(&mut self, texel: TypeId) -> TypeId {
        if let Some(known) = self.builtins.sparse_results.iter().find(|known| known.0 == texel) {
            return known.1;
        }
        let member =
            |name: &str, ty| ir::Member { name: name.to_owned(), ty, decorations: Vec::new() };
        let members = vec![member("code", TypeId::U32), member("texel", texel)];
        let ty = self.b.module.types.add_struct(ir::Struct { name: "Sparse".to_owned(), members });
        self.builtins.sparse_results.push((texel, ty));
        ty
    }

    fn dimensions(&mut self, texture: Texture, given: Arguments) -> Result<Value> {
        let Arguments { mut request, outputs, .. } = given;
        let (image, none) = (request.image, ImageParts::default());
        if texture.has_levels() && !request.has(ImageParts::LOD) {
            request.add(ImageParts::LOD, self.b.u32(0));
        }
        let ty = TypeId::vector(ScalarType::U32, texture.extents());
        let size = request.make(&mut self.b, ImageOp::QuerySize, none, ty);
        for (position, output) in outputs.iter().enumerate() {
            let value = if position < texture.extents().into() {
                self.b.extract(size, position as u32)
            } else {
                let op =
                    if texture.multisampled { ImageOp::QuerySamples } else { ImageOp::QueryLevels };
                self.b.op(Op::Image(op, none), TypeId::U32, &[image])
            };
            self.write_converted(output, value, types::TypeId::UINT)?;
        }
        Ok(self.nothing())
    }
}

/// Vulkan cannot be asked, but its standard positions are Direct3D's. Any other index gives zero.
fn sample_position(b: &mut Builder, request: Request) -> Value {
    let query = Op::Image(ImageOp::QuerySamples, ImageParts::default());
    let count = b.op(query, TypeId::U32, &[request.image]);
    let sample = b.convert(request.operands[0].1, ScalarType::U32);
    let exists = b.binary(Binary::Lt, sample, count);
    let is_standard = with_number(b, Binary::Le, count, 16);
    let known = b.binary(Binary::And, exists, is_standard);
    let first = with_number(b, Binary::Sub, count, 1);
    let (index, zero) = (b.binary(Binary::Add, first, sample), b.u32(0));
    let index = b.select(known, index, zero);
    let positions = SAMPLE_POSITIONS.map(|position| {
        let parts = position.map(|part| b.float(TypeId::F32, f64::from(part) / 16.0));
        b.construct(FLOAT2, &parts)
    });
    let table = b.module.types.intern(ir::Type::Array(FLOAT2, Some(positions.len() as u32)));
    let table = b.construct(table, &positions);
    b.index(table, index)
}
