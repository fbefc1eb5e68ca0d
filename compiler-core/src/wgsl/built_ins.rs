//! Built-in inputs and outputs.
//!
//! Invariant: each that WGSL has is one row here.

use super::Writer;
use super::needs::Need;
use crate::Stage;
use crate::ir::{Global, Inst, Op, TypeId, Value};
use crate::ops::{AddressSpace, BuiltIn, ScalarType};

const UINT3: TypeId = TypeId::vector(ScalarType::U32, 3);
const FLOAT4: TypeId = TypeId::vector(ScalarType::F32, 4);

/// WGSL's name for a built-in, its type unless that varies, and what it needs.
const fn built_in(built_in: BuiltIn) -> Option<(&'static str, Option<TypeId>, Option<Need>)> {
    use BuiltIn::*;
    const UINT: Option<TypeId> = Some(TypeId::U32);
    Some(match built_in {
        Position | FragCoord => ("position", Some(FLOAT4), None),
        ClipDistance => ("clip_distances", None, Some(Need::CLIP_DISTANCES)),
        VertexIndex => ("vertex_index", UINT, None),
        InstanceIndex => ("instance_index", UINT, None),
        DrawIndex => ("draw_index", UINT, Some(Need::DRAW_INDEX)),
        ViewIndex => ("view_index", UINT, Some(Need::VIEWS)),
        PrimitiveId => ("primitive_index", UINT, Some(Need::PRIMITIVE_INDEX)),
        SampleId => ("sample_index", UINT, None),
        SampleMask => ("sample_mask", UINT, None),
        FrontFacing => ("front_facing", Some(TypeId::BOOL), None),
        FragDepth => ("frag_depth", Some(TypeId::F32), None),
        BaryCoord => ("barycentric", None, Some(Need::BARYCENTRICS)),
        BaryCoordNoPersp => ("barycentric_no_perspective", None, Some(Need::BARYCENTRICS)),
        GlobalInvocationId => ("global_invocation_id", Some(UINT3), None),
        LocalInvocationId => ("local_invocation_id", Some(UINT3), None),
        LocalInvocationIndex => ("local_invocation_index", UINT, None),
        WorkgroupId => ("workgroup_id", Some(UINT3), None),
        NumWorkgroups => ("num_workgroups", Some(UINT3), None),
        SubgroupSize => ("subgroup_size", UINT, Some(Need::WAVES)),
        SubgroupLocalInvocationId => ("subgroup_invocation_id", UINT, Some(Need::WAVES)),
        SubgroupId => ("subgroup_id", UINT, Some(Need::WAVES)),
        NumSubgroups => ("num_subgroups", UINT, Some(Need::WAVES)),
        CullPrimitive => ("cull_primitive", Some(TypeId::BOOL), None),
        PrimitivePointIndices => ("point_index", UINT, None),
        PrimitiveLineIndices => ("line_indices", None, None),
        PrimitiveTriangleIndices => ("triangle_indices", None, None),
        _ => return None,
    })
}

impl Writer<'_> {
    pub(super) fn built_in_declaration(
        &mut self,
        global: &Global,
        kind: BuiltIn,
        ty: TypeId,
    ) -> (String, String, TypeId) {
        let is_input = global.space == AddressSpace::Input;
        let (name, wanted, need) = built_in(kind).unwrap_or_else(|| {
            self.refuse(&format!("the built-in `{}`", kind.name()), "");
            ("unknown", None, None)
        });
        need.into_iter().for_each(|need| self.need(need));
        let is_second = |other: &Global| other.built_in() == Some(BuiltIn::BaryCoordNoPersp);
        match kind {
            BuiltIn::ClipDistance if is_input => self.refuse(
                "reading `SV_ClipDistance`",
                "pass the value under a semantic of your own too",
            ),
            BuiltIn::SubgroupSize | BuiltIn::SubgroupLocalInvocationId
                if self.stage == Stage::Vertex =>
            {
                self.refuse("the lane's index or count in a vertex shader", "")
            }
            BuiltIn::BaryCoord if self.module.globals.iter().any(is_second) => {
                self.refuse("two `SV_Barycentrics` inputs", "")
            }
            _ if wanted.is_some_and(|it| {
                it != ty && (!is_input || it.lanes().map(|it| it.1) != ty.lanes().map(|it| it.1))
            }) =>
            {
                self.refuse(&format!("the built-in `{}` with this type", kind.name()), "")
            }
            _ => String::new(),
        };
        let invariant =
            if kind == BuiltIn::Position && self.is_precise(global) { " @invariant" } else { "" };
        (format!("@builtin({name}){invariant}"), name.to_owned(), wanted.unwrap_or(ty))
    }

    /// Whether an output, or a value that is stored to it, is `precise`.
    fn is_precise(&self, output: &Global) -> bool {
        let stores_precise = |inst: &Inst| match (inst.op, self.body.arguments(inst)) {
            (Op::Store, &[pointer, value])
                if self.root_of(pointer).is_some_and(|it| std::ptr::eq(it, output)) =>
            {
                let definition = self.body.values.get(value.index()).and_then(|it| it.definition);
                definition.is_some_and(|it| self.body.inst(it).flags.precise)
            }
            _ => false,
        };
        output.precise || self.body.insts.iter().any(stores_precise)
    }

    /// Points are one pixel wide, so such a store is dropped or reported.
    pub(super) fn stores_point_size(&mut self, pointer: Value, size: Value) -> bool {
        let is_size =
            self.root_of(pointer).is_some_and(|it| it.built_in() == Some(BuiltIn::PointSize));
        if is_size && self.module.as_scalar(size) != Some(1f32.to_bits().into()) {
            self.refuse("a point size other than 1", "draw a quad for each point");
        }
        is_size
    }
}
