//! Works out the level that a sampler would choose, by Vulkan's formula without anisotropy.
//!
//! Invariant: it builds no control flow, so the derivatives are those of the access.

use super::{components, vector};
use crate::ir::{Builder, Image, ImageOp, ImageParts, Op, TypeId, Value};
use crate::ops::{Binary, Dimension, Primop, ScalarType};

/// The components of a coordinate that are not the layer.
pub(super) fn position(b: &mut Builder, image: Image, coordinate: Value) -> Value {
    let count = match image.dimension {
        Dimension::D1 | Dimension::Buffer => 1,
        Dimension::D2 => 2,
        Dimension::D3 | Dimension::Cube => 3,
    };
    let parts = components(b, coordinate);
    vector(b, &parts[..count])
}

pub(super) fn gradients(b: &mut Builder, position: Value) -> [Value; 2] {
    [Primop::Ddx, Primop::Ddy].map(|op| b.primop(op, b.ty(position), &[position]))
}

/// The texels of the first level along each axis of a position, as floats.
pub(super) fn extent(b: &mut Builder, image: Image, handle: Value) -> Value {
    let sides = match image.dimension {
        Dimension::D1 | Dimension::Buffer => 1,
        Dimension::D2 | Dimension::Cube => 2,
        Dimension::D3 => 3,
    };
    let (ty, first) = (TypeId::vector(ScalarType::U32, sides + u8::from(image.arrayed)), b.u32(0));
    let size = b.op(Op::Image(ImageOp::QuerySize, ImageParts::LOD), ty, &[handle, first]);
    let size = b.convert(size, ScalarType::F32);
    match image.dimension {
        Dimension::Cube => b.shuffle(size, &[0, 0, 0]),
        _ => position(b, image, size),
    }
}

/// The level for these gradients, before any clamp.
pub(super) fn level(
    b: &mut Builder,
    image: Image,
    handle: Value,
    position: Value,
    gradients: [Value; 2],
) -> Value {
    let extent = extent(b, image, handle);
    let [x, y] = gradients.map(|mut gradient| {
        if image.dimension == Dimension::Cube {
            gradient = on_face(b, position, gradient);
        }
        let texels = b.binary(Binary::Mul, gradient, extent);
        b.primop(Primop::Length, TypeId::F32, &[texels])
    });
    let longest = b.primop(Primop::FiniteMax, TypeId::F32, &[x, y]);
    // WGSL leaves the logarithm of zero open.
    let least = b.float(TypeId::F32, f32::MIN_POSITIVE.into());
    let longest = b.primop(Primop::FiniteMax, TypeId::F32, &[longest, least]);
    b.primop(Primop::Log2, TypeId::F32, &[longest])
}

/// The gradient of a direction, as that of the point where it meets a cube with sides of length 1.
fn on_face(b: &mut Builder, direction: Value, gradient: Value) -> Value {
    let (axes, slopes) = (components(b, direction), components(b, gradient));
    let (mut major, mut slope) = (axes[0], slopes[0]);
    for axis in 1..3 {
        let [this, best] = [axes[axis], major].map(|it| b.primop(Primop::Abs, TypeId::F32, &[it]));
        let is_major = b.binary(Binary::Ge, this, best);
        major = b.select(is_major, axes[axis], major);
        slope = b.select(is_major, slopes[axis], slope);
    }
    let (ty, half) = (b.ty(direction), b.float(TypeId::F32, 0.5));
    let (outwards, scale) =
        (b.binary(Binary::Div, slope, major), b.binary(Binary::Div, half, major));
    let outwards = b.primop(Primop::Scale, ty, &[direction, outwards]);
    let across = b.binary(Binary::Sub, gradient, outwards);
    b.primop(Primop::Scale, ty, &[across, scale])
}
