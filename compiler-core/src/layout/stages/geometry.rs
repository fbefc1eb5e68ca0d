//! Geometry shaders.
//!
//! Invariant: there is one kind of input primitive and one kind of output primitive.

use super::{Analysis, Mode};
use crate::layout::semantics::Point;
use crate::layout::signature::{Call, Passing};
use crate::sema::tree::{AttributeKind, Modifiers, Variable};
use crate::sema::types::{ObjectKind, Type};

const INPUTS: [(Modifiers, u32, Mode); 5] = [
    (Modifiers::POINT, 1, Mode::InputPoints),
    (Modifiers::LINE, 2, Mode::InputLines),
    (Modifiers::TRIANGLE, 3, Mode::Triangles),
    (Modifiers::LINEADJ, 4, Mode::InputLinesAdjacency),
    (Modifiers::TRIANGLEADJ, 6, Mode::InputTrianglesAdjacency),
];

impl<'a> Analysis<'a, '_> {
    pub(super) fn geometry(&mut self) -> Call {
        let result = &self.function.result;
        if let Ok(attribute) = self.required(AttributeKind::MaxVertexCount, "maxvertexcount(3)") {
            self.modes.push(Mode::OutputVertices(attribute.int(0).unwrap_or(0)));
        }
        let instances = result.attribute(AttributeKind::Instance).and_then(|it| it.int(0));
        self.modes.push(Mode::Invocations(instances.unwrap_or(1)));
        let (mut input, mut output) = (None, None);
        // Plain outputs are allowed, though only `Append` makes a vertex.
        let points = (Point::GEOMETRY_IN, Point::GEOMETRY_OUT);
        let call = self.call(self.entry.function, points, None, &mut |this, variable| {
            this.stream(variable, &mut output).or_else(|| this.primitive(variable, &mut input))
        });
        match input {
            Some(mode) => self.modes.push(mode),
            None => drop(self.error(
                result,
                "a geometry shader needs a parameter such as `triangle Vertex input[3]`",
            )),
        }
        self.modes.push(output.unwrap_or(Mode::OutputPoints));
        call
    }

    fn agree(&mut self, variable: &Variable, known: &mut Option<Mode>, mode: Mode) {
        if known.replace(mode).is_some_and(|known| known != mode) {
            self.error(
                variable,
                "this kind of primitive differs from that of an earlier parameter",
            );
        }
    }

    fn stream(&mut self, variable: &'a Variable, known: &mut Option<Mode>) -> Option<Passing> {
        let stream = self.cx.program.types.as_object(variable.ty)?;
        let mode = match stream.kind {
            ObjectKind::PointStream => Mode::OutputPoints,
            ObjectKind::LineStream => Mode::OutputLineStrip,
            ObjectKind::TriangleStream => Mode::OutputTriangleStrip,
            _ => return None,
        };
        if !(variable.modifiers.has(Modifiers::IN) && variable.modifiers.has(Modifiers::OUT)) {
            self.error(variable, "a stream must be an `inout` parameter");
        }
        self.agree(variable, known, mode);
        Some(Passing::Stream(self.gatherer.port(
            variable,
            stream.element,
            None,
            Point::GEOMETRY_OUT,
        )))
    }

    fn primitive(&mut self, variable: &'a Variable, known: &mut Option<Mode>) -> Option<Passing> {
        let &(_, vertices, mode) = INPUTS.iter().find(|row| variable.modifiers.has(row.0))?;
        self.agree(variable, known, mode);
        let types = &self.cx.program.types;
        let input = match types.get(variable.ty) {
            Type::Array(element, Some(length))
                if length == vertices || types.summary(element).leaves == 0 =>
            {
                Some(self.array_input(variable, element, length, Point::GEOMETRY_VERTEX_IN))
            }
            _ => {
                self.error(variable, format!("this kind of primitive is an array of {vertices}"));
                None
            }
        };
        Some(Passing::Value { input, output: None })
    }
}
