//! The built-in inputs that passes read.
//!
//! Invariant: an entry point has one variable for each built-in, whether its own code or a pass
//! asked for it first.

use crate::Stage;
use crate::ir::{Builder, Decoration, Global, TypeId, Value};
use crate::ops::{AddressSpace, BuiltIn, ScalarType};
use crate::source::Span;

const UINT3: TypeId = TypeId::vector(ScalarType::U32, 3);
const FLOAT4: TypeId = TypeId::vector(ScalarType::F32, 4);

/// The value of a built-in input, as unsigned integers. `ty` is its type if it is not declared yet.
pub(super) fn builtin_input(b: &mut Builder, entry: usize, builtin: BuiltIn, ty: TypeId) -> Value {
    let decoration = Decoration::BuiltIn(builtin);
    let declared = b.module.entry_points[entry].interface.iter().copied().find(|id| {
        let global = &b.module.globals[id.index()];
        global.space == AddressSpace::Input && global.decorations.contains(&decoration)
    });
    let id = declared.unwrap_or_else(|| {
        let mut global = Global::new(builtin.name(), ty, AddressSpace::Input, Span::NONE);
        global.decorations.push(decoration);
        let is_integer = matches!(ty.lanes(), Some((ScalarType::U32 | ScalarType::I32, _)));
        if is_integer && b.module.entry_points[entry].stage == Stage::Pixel {
            global.decorations.push(Decoration::Flat);
        }
        let id = b.module.add_global(global);
        b.module.entry_points[entry].interface.push(id);
        id
    });
    let pointer = b.global(id);
    let value = b.load(pointer);
    b.convert(value, ScalarType::U32)
}

/// Three numbers that name the thread, as its stage counts them.
pub(super) fn invocation(b: &mut Builder, entry: usize) -> [Value; 3] {
    use BuiltIn::*;
    let inputs: &[(BuiltIn, TypeId, u32)] = match b.module.entry_points[entry].stage {
        Stage::Compute | Stage::Mesh | Stage::Amplification => &[(GlobalInvocationId, UINT3, 3)],
        Stage::Vertex => &[(VertexIndex, TypeId::U32, 1), (InstanceIndex, TypeId::U32, 1)],
        Stage::Pixel => &[(FragCoord, FLOAT4, 2)],
        Stage::Hull | Stage::Geometry => {
            &[(PrimitiveId, TypeId::U32, 1), (InvocationId, TypeId::U32, 1)]
        }
        Stage::Domain => &[(PrimitiveId, TypeId::U32, 1)],
        _ => &[(LaunchId, UINT3, 3)],
    };
    let (mut numbers, mut filled) = ([b.u32(0); 3], 0);
    for &(builtin, ty, count) in inputs {
        let value = builtin_input(b, entry, builtin, ty);
        for lane in 0..count {
            numbers[filled] = b.extract(value, lane);
            filled += 1;
        }
    }
    numbers
}
