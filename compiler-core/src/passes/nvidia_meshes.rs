//! Rewrites mesh and amplification shaders for `SPV_NV_mesh_shader`.
//!
//! Requires: calls inlined, and a mesh shader's outputs split.
//! Invariant: each member of the payload is a variable of its own, at its offset by std430, as DXC has it.

use super::rebuild::{Visit, rebuild};
use super::stage_io::path_of;
use super::{Context, dead_code};
use crate::Stage;
use crate::diagnostic::Result;
use crate::ir::{
    Annotation, Builder, Decoration, Ending, Global, GlobalId, Module, Op, Operands, Type, TypeId,
    Types, Value,
};
use crate::ops::{AddressSpace, Binary, BuiltIn, Primop, ScalarType};
use crate::source::Span;
use spirv::BuiltIn::{PrimitiveCountNV, PrimitiveIndicesNV, TaskCountNV};

pub(super) fn run(module: &mut Module, cx: &mut Context) -> Result<()> {
    for entry in 0..module.entry_points.len() {
        let (stage, function) =
            (module.entry_points[entry].stage, module.entry_points[entry].function);
        if !matches!(stage, Stage::Mesh | Stage::Amplification) {
            continue;
        }
        let mut rewriter = Rewriter::new(module, entry);
        rebuild(module, function, &mut |b, visit| rewriter.instruction(b, visit));
        if let Some((span, text)) = rewriter.fault {
            return Err(cx.diagnostics.error(span, format!("`SPV_NV_mesh_shader` {text}")));
        }
        dead_code::run(module);
    }
    Ok(())
}

/// The size and alignment of a type by std430, unless it holds a `bool` or an address.
fn extent(types: &Types, ty: TypeId) -> Option<(u32, u32)> {
    match types.get(ty) {
        Type::Struct(_) => {
            let (_, end, alignment) = offsets(types, ty)?;
            Some((end.checked_next_multiple_of(alignment)?, alignment))
        }
        Type::Array(..) | Type::Matrix(..) => {
            let (size, alignment) = extent(types, types.part(ty, 0))?;
            Some((size.next_multiple_of(alignment).checked_mul(types.part_count(ty)?)?, alignment))
        }
        _ => {
            let (scalar, count) = ty.lanes().filter(|it| it.0 != ScalarType::Bool)?;
            Some((
                scalar.size() * u32::from(count),
                scalar.size() * u32::from(count).next_power_of_two(),
            ))
        }
    }
}

/// Those of a struct's members, with its end and its alignment.
fn offsets(types: &Types, ty: TypeId) -> Option<(Vec<u32>, u32, u32)> {
    let (mut offsets, mut end, mut widest) = (Vec::new(), 0u32, 1);
    for member in 0..types.part_count(ty)? {
        let part = types.part(ty, member);
        let (size, alignment) = extent(types, part)?;
        // A vector need only stay within 16 bytes.
        let relaxed = part
            .lanes()
            .map(|it| end.next_multiple_of(it.0.size()))
            .filter(|at| at % 16 + size <= 16);
        let offset = relaxed.or(end.checked_next_multiple_of(alignment))?;
        offsets.push(offset);
        (end, widest) = (offset.checked_add(size)?, widest.max(alignment));
    }
    Some((offsets, end, widest))
}

fn inline(decoration: spirv::Decoration, operands: &[u32]) -> Decoration {
    Decoration::Inline(Annotation {
        number: decoration as u32,
        operands: Operands::Literals(operands.into()),
    })
}

struct Rewriter {
    entry: usize,
    /// The payload, and the variable of each of its members.
    payload: Option<(GlobalId, Vec<GlobalId>)>,
    /// The indices as vectors, and as one row of numbers.
    indices: Option<(GlobalId, GlobalId)>,
    /// Of tasks or of primitives.
    count: GlobalId,
    fault: Option<(Span, &'static str)>,
}

impl Rewriter {
    fn new(module: &mut Module, entry: usize) -> Self {
        let is_mesh = module.entry_points[entry].stage == Stage::Mesh;
        let count = built_in(
            module,
            entry,
            if is_mesh { PrimitiveCountNV } else { TaskCountNV },
            TypeId::U32,
        );
        let mut rewriter = Self { entry, payload: None, indices: None, count, fault: None };
        for id in module.entry_points[entry].interface.clone() {
            let Global { ty, space, span, .. } = module.globals[id.index()];
            match module.globals[id.index()].built_in() {
                Some(BuiltIn::CullPrimitive) => {
                    rewriter.fault = Some((span, "cannot cull a primitive"))
                }
                Some(
                    BuiltIn::PrimitivePointIndices
                    | BuiltIn::PrimitiveLineIndices
                    | BuiltIn::PrimitiveTriangleIndices,
                ) => {
                    let corners = module.types.part(ty, 0).lanes().map_or(1, |it| u32::from(it.1));
                    let length = module.types.part_count(ty).map(|primitives| primitives * corners);
                    let row = module.types.intern(Type::Array(TypeId::U32, length));
                    rewriter.indices = Some((id, built_in(module, entry, PrimitiveIndicesNV, row)));
                    module.globals[id.index()].keep = false;
                }
                _ if space == AddressSpace::TaskPayload && is_mesh => {
                    rewriter.split_payload(module, id, AddressSpace::Input);
                    module.globals[id.index()].keep = false;
                }
                _ => {}
            }
        }
        rewriter
    }

    fn split_payload(&mut self, module: &mut Module, payload: GlobalId, space: AddressSpace) {
        let Global { ty, span, .. } = module.globals[payload.index()];
        let (Type::Struct(id), Some((offsets, ..))) =
            (module.types.get(ty), offsets(&module.types, ty))
        else {
            self.fault = Some((span, "takes only a struct of numbers as its payload"));
            return;
        };
        let mut variables = Vec::new();
        for (member, offset) in
            module.types.structs[id.index()].members.clone().into_iter().zip(offsets)
        {
            let mut global = Global::new(member.name, member.ty, space, span);
            global.decorations = vec![
                inline(spirv::Decoration::PerTaskNV, &[]),
                inline(spirv::Decoration::Offset, &[offset]),
            ];
            variables.push(module.add_global(global));
        }
        module.entry_points[self.entry].interface.extend(&variables);
        self.payload = Some((payload, variables));
    }

    fn instruction(&mut self, b: &mut Builder, visit: &Visit) -> Option<Value> {
        match (visit.inst.op, &*visit.arguments) {
            (Op::Primop(Primop::SetMeshCounts), &[_, primitives]) => self.set_count(b, primitives),
            (Op::Terminate(Ending::DispatchMesh), &[x, y, z, payload]) => {
                self.dispatch(b, [x, y, z], payload)
            }
            (Op::Load, &[pointer]) => return self.load_payload(b, pointer, visit.ty),
            (Op::Store, &[pointer, value]) => {
                let ((global, path), (vectors, row)) = (path_of(b, pointer)?, self.indices?);
                if global != vectors {
                    return None;
                }
                let corners =
                    b.module.types.part(b.module.globals[vectors.index()].ty, 0).lanes()?.1;
                store_indices(b, row, corners.into(), &path, value);
            }
            _ => return None,
        }
        Some(b.undefined(visit.ty))
    }

    fn set_count(&self, b: &mut Builder, count: Value) {
        let pointer = b.global(self.count);
        b.store(pointer, count);
    }

    fn dispatch(&mut self, b: &mut Builder, [x, y, z]: [Value; 3], pointer: Value) {
        if [y, z].map(|side| b.as_scalar(side)) != [Some(1); 2] {
            self.fault = Some((b.span, "numbers its groups in one row, so y and z must be 1"));
        }
        if let (None, Some((payload, _))) = (&self.payload, path_of(b, pointer)) {
            b.module.globals[payload.index()].space = AddressSpace::Workgroup;
            self.split_payload(b.module, payload, AddressSpace::Output);
        }
        for (member, &variable) in self.payload.iter().flat_map(|it| &it.1).enumerate() {
            let (from, to) = (b.member(pointer, member as u32), b.global(variable));
            let value = b.load(from);
            b.store(to, value);
        }
        self.set_count(b, x);
        b.terminate(Op::Return, &[]);
    }

    fn load_payload(&self, b: &mut Builder, pointer: Value, ty: TypeId) -> Option<Value> {
        let ((global, path), (payload, variables)) = (path_of(b, pointer)?, self.payload.as_ref()?);
        if global != *payload || b.module.entry_points[self.entry].stage != Stage::Mesh {
            return None;
        }
        let load = |b: &mut Builder, variable, path: &[Value]| {
            let whole = b.global(variable);
            let part = path.iter().fold(whole, |pointer, &index| b.access(pointer, index));
            b.load(part)
        };
        let Some((&member, rest)) = path.split_first() else {
            let members: Vec<_> =
                variables.iter().map(|&variable| load(b, variable, &[])).collect();
            return Some(b.construct(ty, &members));
        };
        Some(load(b, variables[b.as_scalar(member)? as usize], rest))
    }
}

fn built_in(module: &mut Module, entry: usize, which: spirv::BuiltIn, ty: TypeId) -> GlobalId {
    let mut global = Global::new(format!("gl_{which:?}"), ty, AddressSpace::Output, Span::NONE);
    global.decorate(Decoration::BuiltIn(BuiltIn::Inline(which as u32)));
    let id = module.add_global(global);
    module.entry_points[entry].interface.push(id);
    id
}

/// `path` leads to `value` in the array of vectors.
fn store_indices(b: &mut Builder, row: GlobalId, corners: u32, path: &[Value], value: Value) {
    if let Some(count) = b.module.types.part_count(b.ty(value)) {
        for part in 0..count {
            let (path, value) = ([path, &[b.u32(part)]].concat(), b.extract(value, part));
            store_indices(b, row, corners, &path, value);
        }
        return;
    }
    let (primitive, corners) = (b.convert(path[0], ScalarType::U32), b.u32(corners));
    let mut index = b.binary(Binary::Mul, primitive, corners);
    if let Some(&corner) = path.get(1) {
        let corner = b.convert(corner, ScalarType::U32);
        index = b.binary(Binary::Add, index, corner);
    }
    let row = b.global(row);
    let pointer = b.access(row, index);
    b.store(pointer, value);
}
