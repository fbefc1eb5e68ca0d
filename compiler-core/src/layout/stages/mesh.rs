//! Mesh shaders.
//!
//! Invariant: there is one array of vertices and one of indices, and no more primitives than indices.

use super::Analysis;
use crate::diagnostic::Result;
use crate::layout::semantics::Point;
use crate::layout::signature::{Call, Passing};
use crate::ops::{AddressSpace, BuiltIn, Mode};
use crate::sema::tree::{AttributeKind, Modifiers, Variable};
use crate::sema::types::{Scalar, Type, TypeId};

/// Direct3D's limit on primitives, which is also the least that Vulkan promises.
const MOST_PRIMITIVES: u32 = 256;

const TOPOLOGIES: [(Mode, BuiltIn, TypeId); 3] = [
    (Mode::OutputTriangles, BuiltIn::PrimitiveTriangleIndices, TypeId::vector(Scalar::Uint, 3)),
    (Mode::OutputLines, BuiltIn::PrimitiveLineIndices, TypeId::vector(Scalar::Uint, 2)),
    (Mode::OutputPoints, BuiltIn::PrimitivePointIndices, TypeId::UINT),
];

impl<'a> Analysis<'a, '_> {
    pub(super) fn mesh(&mut self) -> Result<Call> {
        self.required(AttributeKind::NumThreads, "numthreads(64, 1, 1)").ok();
        let topology = self.choice(
            AttributeKind::OutputTopology,
            "outputtopology",
            &["triangle", "line", "point"],
        )?;
        let (mode, builtin, index_type) = TOPOLOGIES[topology];
        self.modes.push(mode);
        self.check_payload();
        let vertices = self.output_array(Modifiers::VERTICES, "vertices", None);
        let indices = self.output_array(Modifiers::INDICES, "indices", Some(index_type));
        let primitives = self.output_array(Modifiers::PRIMITIVES, "primitives", None)?;
        let result = &self.function.result;
        let (Some(vertices), Some(indices)) = (vertices?, indices?) else {
            return Err(self.error(
                result,
                "a mesh shader needs an `out vertices` and an `out indices` parameter",
            ));
        };
        if primitives.is_some_and(|primitives| primitives != indices) {
            self.error(
                result,
                "the arrays of `primitives` and of `indices` must have the same length",
            );
        }
        self.modes.push(Mode::OutputVertices(vertices));
        self.modes.push(Mode::OutputPrimitives(indices));
        let points = (Point::MESH_IN, Point::NO_OUT);
        Ok(self.call(self.entry.function, points, None, &mut |this, variable| {
            this.mesh_parameter(variable, builtin)
        }))
    }

    fn mesh_parameter(&mut self, variable: &'a Variable, indices: BuiltIn) -> Option<Passing> {
        let has = |modifier| variable.modifiers.has(modifier);
        if has(Modifiers::PAYLOAD) {
            return Some(Passing::Memory(AddressSpace::TaskPayload));
        }
        let Type::Array(element, length) = self.cx.program.types.get(variable.ty) else {
            return None;
        };
        let point = match (has(Modifiers::VERTICES), has(Modifiers::PRIMITIVES)) {
            (true, _) => Point::MESH_VERTEX_OUT,
            (_, true) => Point::MESH_PRIMITIVE_OUT,
            _ => return has(Modifiers::INDICES).then_some(Passing::MeshIndices(indices)),
        };
        Some(Passing::MeshArray(self.gatherer.port(variable, element, length, point)))
    }

    /// The one parameter with `modifier`, if there is any.
    fn only_parameter(&mut self, modifier: Modifiers, name: &str) -> Option<&'a Variable> {
        let variables = self.function.parameters().iter().map(|parameter| &parameter.variable);
        let mut marked = variables.filter(|variable| variable.modifiers.has(modifier));
        let first = marked.next();
        if let Some(second) = marked.next() {
            self.error(second, format!("a mesh shader can have only one `{name}` parameter"));
        }
        first
    }

    fn check_payload(&mut self) {
        let Some(payload) = self.only_parameter(Modifiers::PAYLOAD, "payload") else { return };
        if payload.modifiers.has(Modifiers::OUT)
            || self.cx.program.types.as_struct(payload.ty).is_none()
        {
            self.error(payload, "the payload must be a struct and an `in` parameter");
        } else if self.cx.program.types.summary(payload.ty).has_resources {
            self.error(payload, "the payload cannot hold a resource");
        }
    }

    /// The length of the output with `modifier`, whose elements are structs or else `wanted`.
    fn output_array(
        &mut self,
        modifier: Modifiers,
        name: &str,
        wanted: Option<TypeId>,
    ) -> Result<Option<u32>> {
        let Some(variable) = self.only_parameter(modifier, name) else { return Ok(None) };
        let types = &self.cx.program.types;
        let suits =
            |element| wanted.map_or(types.as_struct(element).is_some(), |wanted| wanted == element);
        let fault = match types.get(variable.ty) {
            _ if variable.modifiers.has(Modifiers::IN) => "an `out` parameter".to_owned(),
            Type::Array(element, Some(length)) if suits(element) => {
                if length <= MOST_PRIMITIVES || modifier == Modifiers::VERTICES {
                    return Ok(Some(length));
                }
                format!("at most {MOST_PRIMITIVES} elements long")
            }
            _ => match wanted {
                Some(wanted) => format!("an array of `{}` for this topology", types.name(wanted)),
                None => "an array of structs".to_owned(),
            },
        };
        Err(self.error(variable, format!("the `{name}` of a mesh shader must be {fault}")))
    }
}
