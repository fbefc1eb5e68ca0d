//! The outputs of a mesh shader, which naga has as arrays of structs in one shared variable.
//!
//! Invariant: each output is a member of the struct of a vertex or of a primitive.

use super::{Section, Writer};
use crate::Stage;
use crate::ir::{Decoration, Global, GlobalId, Type, Value};
use crate::ops::{AddressSpace, BuiltIn};

pub(super) fn is_per_primitive(global: &Global) -> bool {
    use BuiltIn::*;
    global.has(Decoration::PerPrimitive)
        || matches!(
            global.built_in(),
            Some(PrimitivePointIndices | PrimitiveLineIndices | PrimitiveTriangleIndices)
        )
}

impl Writer<'_> {
    /// `outputs` are those of vertices and of primitives.
    pub(super) fn declare_mesh(&mut self, outputs: [Vec<(GlobalId, String)>; 2]) -> String {
        let mut members = Vec::new();
        for ((array, name), outputs) in
            [("vertices", "MeshVertex"), ("primitives", "MeshPrimitive")].into_iter().zip(&outputs)
        {
            let Some(first) = outputs.first().map(|it| &self.module.globals[it.0.index()]) else {
                return self.refuse("a mesh shader without vertices or indices", "");
            };
            let (ty, count) = (
                self.output_struct(name, outputs),
                self.module.types.part_count(first.ty).unwrap_or(1),
            );
            members.push(format!("@builtin({array}) {array}: array<{ty}, {count}>"));
        }
        members.extend(
            ["vertex_count", "primitive_count"]
                .map(|count| format!("@builtin({count}) {count}: u32")),
        );
        let (ty, variable) = (self.declare_struct("Mesh", &members), self.names.fresh("mesh"));
        self.declare(Section::Globals, &format!("var<workgroup> {variable}: {ty};"));
        self.function.mesh = variable;
        String::new()
    }

    pub(super) fn is_mesh_output(&self, id: GlobalId) -> bool {
        let global = &self.module.globals[id.index()];
        self.stage == Stage::Mesh
            && global.space == AddressSpace::Output
            && matches!(self.module.types.get(global.ty), Type::Array(..))
    }

    /// The output of the vertex or primitive with this subscript.
    pub(super) fn mesh_output(&self, id: GlobalId, subscript: &str) -> String {
        let array = if is_per_primitive(&self.module.globals[id.index()]) {
            "primitives"
        } else {
            "vertices"
        };
        format!(
            "{}.{array}{subscript}.{}",
            self.function.mesh,
            self.function.varyings.get(&id).map_or("", |it| it)
        )
    }

    pub(super) fn set_mesh_counts(&mut self, counts: &[Value]) {
        for (member, &count) in ["vertex_count", "primitive_count"].into_iter().zip(counts) {
            let count = self.whole(count);
            self.line(format!("{}.{member} = {count}", self.function.mesh));
        }
    }
}
