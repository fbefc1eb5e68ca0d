//! Hull shaders with their patch-constant functions, and domain shaders.
//!
//! Invariant: a patch-constant function shares its inputs with its hull shader, by semantic.

use super::{Analysis, Mode};
use crate::diagnostic::{Diagnostic, Result};
use crate::layout::calls::path_to;
use crate::layout::entry_points::{has_semantic, is_candidate};
use crate::layout::semantics::Point;
use crate::layout::signature::{Call, Passing, Port};
use crate::sema::tree::{AttributeKind, FunctionId, Modifiers, Variable};
use crate::sema::types::ObjectKind;

impl<'a> Analysis<'a, '_> {
    pub(super) fn domain(&mut self) -> Call {
        self.domain_mode();
        let points = (Point::DOMAIN_IN, Point::DOMAIN_OUT);
        self.call(self.entry.function, points, None, &mut |this, variable| {
            let input =
                Some(this.patch(variable, ObjectKind::OutputPatch, Point::DOMAIN_POINT_IN)?);
            Some(Passing::Value { input, output: None })
        })
    }

    /// Either of the two stages may give the domain.
    fn domain_mode(&mut self) {
        if self.function.result.attribute(AttributeKind::Domain).is_none() {
            return;
        }
        if let Ok(domain) =
            self.choice(AttributeKind::Domain, "domain", &["tri", "quad", "isoline"])
        {
            self.modes.push([Mode::Triangles, Mode::Quads, Mode::Isolines][domain]);
        }
    }

    fn patch(&mut self, variable: &'a Variable, kind: ObjectKind, point: Point) -> Option<Port> {
        let patch = self.cx.program.types.as_object(variable.ty).filter(|it| it.kind == kind)?;
        Some(self.array_input(variable, patch.element, patch.count, point))
    }

    pub(super) fn hull(&mut self) -> Result<(Call, Option<Call>)> {
        self.hull_modes();
        let (points, patch_function) = (self.control_points(), self.patch_function());
        let points = points?;
        let mut inputs = None;
        let directions = (Point::HULL_IN, Point::HULL_POINT_OUT);
        let main =
            self.call(self.entry.function, directions, Some(points), &mut |this, variable| {
                let input = this.patch(variable, ObjectKind::InputPatch, Point::HULL_POINT_IN)?;
                if std::mem::replace(&mut inputs, input.vertices).is_some() {
                    this.error(variable, "a hull shader can have only one `InputPatch`");
                }
                Some(Passing::Value { input: Some(input), output: None })
            });
        let directions = (Point::PATCH_IN, Point::PATCH_OUT);
        let patch = self.call(patch_function?, directions, None, &mut |this, variable| {
            let input = Some(this.patch_parameter(variable, inputs, points)?);
            Some(Passing::Value { input, output: None })
        });
        Ok((main, Some(patch)))
    }

    fn hull_modes(&mut self) {
        self.domain_mode();
        // Vulkan's default spacing is `integer`.
        let has_spacing = self.function.result.attribute(AttributeKind::Partitioning).is_some();
        let spacings = ["integer", "fractional_even", "fractional_odd"];
        if has_spacing
            && let Ok(spacing) = self.choice(AttributeKind::Partitioning, "partitioning", &spacings)
        {
            self.modes.push(
                [Mode::SpacingEqual, Mode::SpacingFractionalEven, Mode::SpacingFractionalOdd]
                    [spacing],
            );
        }
        let topologies = ["triangle_cw", "triangle_ccw", "point", "line"];
        if let Ok(topology @ ..3) =
            self.choice(AttributeKind::OutputTopology, "outputtopology", &topologies)
        {
            self.modes.push(
                [Mode::VertexOrderCw, Mode::VertexOrderCcw, Mode::TessellatedPoints][topology],
            );
        }
    }

    fn control_points(&mut self) -> Result<u32> {
        let attribute =
            self.required(AttributeKind::OutputControlPoints, "outputcontrolpoints(3)")?;
        let Some(points @ 1..) = attribute.int(0) else {
            return Err(self
                .gatherer
                .error(attribute.span, "a patch needs at least one control point"));
        };
        self.modes.push(Mode::OutputVertices(points));
        Ok(points)
    }

    /// Of several overloads, the last that gives tessellation factors.
    fn patch_function(&mut self) -> Result<FunctionId> {
        let attribute =
            self.required(AttributeKind::PatchConstantFunc, "patchconstantfunc(\"constants\")")?;
        let (cx, name) = (self.cx, attribute.text(0).unwrap_or_default());
        let functions = cx.program.functions.iter().enumerate().filter(|(_, it)| is_candidate(it));
        let named = functions.clone().filter(|(_, it)| cx.symbols.text(it.result.name) == name);
        let Some((index, _)) =
            named.max_by_key(|(_, it)| has_semantic(cx, it, Modifiers::OUT, &["SV_TessFactor"]))
        else {
            let error = Diagnostic::error(attribute.span, format!("there is no function `{name}`"));
            let names = &mut functions.map(|(_, it)| cx.symbols.text(it.result.name));
            return Err(self.gatherer.diagnostics.report(error.suggest(name, names)));
        };
        let (main, patch) = (self.entry.function, FunctionId::new(index));
        match path_to(cx, main, patch).or_else(|| path_to(cx, patch, main)) {
            Some(call) => Err(self.gatherer.error(
                call,
                "a hull shader and its patch-constant function cannot call one another",
            )),
            None => Ok(patch),
        }
    }

    /// An input of the patch-constant function, whose hull shader has these numbers of points.
    fn patch_parameter(
        &mut self,
        variable: &'a Variable,
        inputs: Option<u32>,
        outputs: u32,
    ) -> Option<Port> {
        let (known, object) =
            (self.gatherer.varyings.len(), self.cx.program.types.as_object(variable.ty));
        let (mut port, wanted) = match object.map(|object| object.kind) {
            Some(kind @ ObjectKind::InputPatch) => {
                (self.patch(variable, kind, Point::HULL_POINT_IN)?, inputs)
            }
            Some(kind @ ObjectKind::OutputPatch) => {
                (self.patch(variable, kind, Point::HULL_POINT_OUT)?, Some(outputs))
            }
            _ if !variable.modifiers.has(Modifiers::IN) => return None,
            _ => (self.gatherer.port(variable, variable.ty, None, Point::PATCH_IN), None),
        };
        if variable.modifiers.has(Modifiers::OUT) {
            self.error(variable, "a patch-constant function cannot have an `inout` parameter");
        }
        if let Some(wanted) = wanted.filter(|&wanted| port.vertices != Some(wanted)) {
            self.error(
                variable,
                format!("this patch must have the hull shader's {wanted} control points"),
            );
        }
        self.share_varyings(&mut port, known);
        Some(port)
    }

    /// Points `port`, whose varyings are those from `known` on, at the hull shader's own.
    fn share_varyings(&mut self, port: &mut Port, known: usize) {
        for (index, varying) in
            port.varyings.iter_mut().zip(self.gatherer.varyings.split_off(known))
        {
            let varyings = &self.gatherer.varyings;
            let shared = varyings[..known].iter().position(|other| {
                other.point.is_output() == varying.point.is_output()
                    && other.vertices.is_some() == varying.vertices.is_some()
                    && other.semantic.is(varying.semantic.name)
                    && other.semantic.index == varying.semantic.index
            });
            *index = shared.unwrap_or(varyings.len());
            match shared.map(|shared| varyings[shared].ty) {
                None if !varying.point.is_output() => self.gatherer.varyings.push(varying),
                Some(ty) if ty == varying.ty || varying.vertices.is_none() => {}
                _ => {
                    let (semantic, ty) =
                        (varying.semantic.spelling(), self.cx.program.types.name(varying.ty));
                    self.gatherer.error(
                        varying.span,
                        format!(
                            "the hull shader's control points have no `{semantic}` of type `{ty}`"
                        ),
                    );
                }
            }
        }
    }
}
