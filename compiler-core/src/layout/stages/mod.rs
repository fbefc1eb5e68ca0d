//! What each stage asks of an entry point's attributes and parameters.
//!
//! Invariant: a signature is returned only if it describes a valid entry point of its stage.

mod geometry;
mod mesh;
mod position;
mod tessellation;

use super::calls::calls_intrinsic;
use super::semantics::Point;
use super::signature::{Call, Gatherer, Passing, Port, Signature, Target};
use super::{Entry, locations};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::ops::{AddressSpace, BuiltIn, Mode};
use crate::sema::Checked;
use crate::sema::tree::{Attribute, AttributeKind, Function, FunctionId, Modifiers, Variable};
use crate::sema::types::TypeId;
use crate::{ShaderModel, Stage};

/// The attributes of a pixel shader that stand for an execution mode. Of those in one numbered
/// group, only one may be given.
const PIXEL_MODES: [(AttributeKind, Mode, u8); 12] = [
    (AttributeKind::EarlyDepthStencil, Mode::EarlyFragmentTests, 0),
    (AttributeKind::PostDepthCoverage, Mode::PostDepthCoverage, 0),
    (AttributeKind::EarlyAndLateTests, Mode::EarlyAndLateFragmentTests, 0),
    (AttributeKind::DepthUnchanged, Mode::DepthUnchanged, 0),
    (AttributeKind::WaveOpsIncludeHelperLanes, Mode::MaximallyReconverges, 0),
    (AttributeKind::WaveOpsIncludeHelperLanes, Mode::RequireFullQuads, 0),
    (AttributeKind::StencilRefUnchangedFront, Mode::StencilRefUnchangedFront, 1),
    (AttributeKind::StencilRefGreaterEqualFront, Mode::StencilRefGreaterFront, 1),
    (AttributeKind::StencilRefLessEqualFront, Mode::StencilRefLessFront, 1),
    (AttributeKind::StencilRefUnchangedBack, Mode::StencilRefUnchangedBack, 2),
    (AttributeKind::StencilRefGreaterEqualBack, Mode::StencilRefGreaterBack, 2),
    (AttributeKind::StencilRefLessEqualBack, Mode::StencilRefLessBack, 2),
];

impl Stage {
    /// Whether its threads run in groups that share memory.
    pub(crate) fn has_groups(self) -> bool {
        matches!(self, Self::Compute | Self::Mesh | Self::Amplification)
    }

    pub(crate) fn is_ray_tracing(self) -> bool {
        self >= Self::RayGeneration
    }
}

struct Analysis<'a, 'd> {
    gatherer: Gatherer<'a, 'd>,
    cx: Checked<'a>,
    entry: Entry,
    function: &'a Function,
    modes: Vec<Mode>,
}

pub(crate) fn signature<'a>(
    cx: Checked<'a>,
    entry: Entry,
    diagnostics: &mut Diagnostics,
) -> Result<Signature<'a>> {
    let function = &cx.program.functions[entry.function.index()];
    let gatherer = Gatherer { cx, diagnostics, varyings: Vec::new() };
    let mut analysis = Analysis { gatherer, cx, entry, function, modes: Vec::new() };
    let calls = analysis.calls();
    analysis.check_environment();
    if matches!(entry.stage, Stage::Vertex | Stage::Domain) {
        analysis.check_position();
    }
    let Analysis { gatherer: Gatherer { mut varyings, .. }, modes, .. } = analysis;
    locations::assign(cx, entry.stage, &mut varyings, diagnostics);
    diagnostics.check()?;
    calls.map(|(main, patch)| Signature { entry, varyings, main, patch, modes, is_followed: false })
}

impl<'a> Analysis<'a, '_> {
    fn calls(&mut self) -> Result<(Call, Option<Call>)> {
        let main = match self.entry.stage {
            Stage::Vertex => self.plain_call(Point::VERTEX_IN, Point::VERTEX_OUT),
            Stage::Hull => return self.hull(),
            Stage::Domain => self.domain(),
            Stage::Geometry => self.geometry(),
            Stage::Pixel => self.pixel(),
            Stage::Compute => self.group(Point::COMPUTE_IN),
            Stage::Amplification => self.group(Point::AMPLIFICATION_IN),
            Stage::Mesh => self.mesh()?,
            _ => self.ray_tracing(),
        };
        Ok((main, None))
    }

    fn error(
        &mut self,
        variable: &Variable,
        text: impl Into<String>,
    ) -> crate::diagnostic::Reported {
        self.gatherer.error(variable.span, text)
    }

    /// An attribute that the stage cannot do without; `example` shows it.
    fn required(&mut self, kind: AttributeKind, example: &str) -> Result<&'a Attribute> {
        let result = &self.function.result;
        result.attribute(kind).ok_or_else(|| {
            let name = example.split('(').next().unwrap_or(example);
            let text = format!("{} needs the attribute `{name}`", describe(self.entry.stage));
            let error =
                Diagnostic::error(result.span, text).help(format!("add one such as `[{example}]`"));
            self.gatherer.diagnostics.report(error)
        })
    }

    /// The position among `choices` of the text of a required attribute.
    fn choice(&mut self, kind: AttributeKind, name: &str, choices: &[&str]) -> Result<usize> {
        let attribute = self.required(kind, &format!("{name}(\"{}\")", choices[0]))?;
        let text = attribute.text(0).unwrap_or_default();
        choices.iter().position(|choice| choice.eq_ignore_ascii_case(text)).ok_or_else(|| {
            let error =
                Diagnostic::error(attribute.span, format!("`{name}` cannot be \"{text}\" here"));
            self.gatherer
                .diagnostics
                .report(error.help(format!("it can be \"{}\"", choices.join("\", \""))))
        })
    }

    /// The result comes first, as outputs are numbered in that order. `special` takes the
    /// parameters that are more than plain inputs and outputs.
    fn call(
        &mut self,
        id: FunctionId,
        (input, output): (Point, Point),
        vertices: Option<u32>,
        special: &mut dyn FnMut(&mut Self, &'a Variable) -> Option<Passing>,
    ) -> Call {
        let function = &self.cx.program.functions[id.index()];
        let result = self.gatherer.port(&function.result, function.result.ty, vertices, output);
        let mut parameters = Vec::with_capacity(function.parameter_count);
        for parameter in function.parameters() {
            let variable = &parameter.variable;
            parameters.push(special(self, variable).unwrap_or_else(|| {
                let mut port = |direction, vertices, point| {
                    let is_wanted = variable.modifiers.has(direction);
                    is_wanted.then(|| self.gatherer.port(variable, variable.ty, vertices, point))
                };
                let input = port(Modifiers::IN, None, input);
                Passing::Value { input, output: port(Modifiers::OUT, vertices, output) }
            }));
        }
        Call { function: id, parameters, result }
    }

    fn plain_call(&mut self, input: Point, output: Point) -> Call {
        self.call(self.entry.function, (input, output), None, &mut |_, _| None)
    }

    /// An input with an element for each of `vertices`.
    fn array_input(
        &mut self,
        variable: &'a Variable,
        element: TypeId,
        vertices: u32,
        point: Point,
    ) -> Port {
        if variable.modifiers.has(Modifiers::OUT) {
            self.error(variable, "the vertices that a stage is given can only be read");
        } else if vertices == 0 {
            self.error(variable, "a patch needs at least one control point");
        }
        self.gatherer.port(variable, element, Some(vertices), point)
    }

    fn pixel(&mut self) -> Call {
        let call = self.plain_call(Point::PIXEL_IN, Point::PIXEL_OUT);
        self.modes.push(Mode::OriginUpperLeft);
        if calls_intrinsic(self.cx, self.function, "GetAttributeAtVertex") {
            for varying in &mut self.gatherer.varyings {
                let is_flat = varying.modifiers.has(Modifiers::NOINTERPOLATION);
                if is_flat
                    && varying.point == Point::PIXEL_IN
                    && matches!(varying.target, Target::Location(_))
                {
                    varying.vertices = Some(3);
                }
            }
        }
        self.attribute_modes();
        self.depth_modes();
        call
    }

    fn attribute_modes(&mut self) {
        let mut last_group = 0;
        for (kind, mode, group) in PIXEL_MODES {
            let Some(attribute) = self.function.result.attribute(kind) else { continue };
            if group != 0 && group == last_group {
                let text = "each face can have only one `vk::stencil_ref_` attribute";
                self.gatherer.error(attribute.span, text);
            }
            last_group = group;
            self.modes.push(mode);
        }
    }

    fn depth_modes(&mut self) {
        let depth = self.gatherer.varyings.iter().find_map(|varying| match varying.target {
            Target::Builtin(value) if value.builtin == BuiltIn::FragDepth => Some(value.name),
            _ => None,
        });
        let Some(depth) = depth else { return };
        self.modes.push(Mode::DepthReplacing);
        match depth {
            "SV_DepthLessEqual" => self.modes.push(Mode::DepthLess),
            "SV_DepthGreaterEqual" => self.modes.push(Mode::DepthGreater),
            _ => return,
        }
        if let Some(attribute) = self.function.result.attribute(AttributeKind::DepthUnchanged) {
            self.gatherer
                .error(attribute.span, format!("`vk::depth_unchanged` contradicts `{depth}`"));
        }
    }

    fn group(&mut self, input: Point) -> Call {
        self.required(AttributeKind::NumThreads, "numthreads(64, 1, 1)").ok();
        self.plain_call(input, Point::NO_OUT)
    }

    fn ray_tracing(&mut self) -> Call {
        use AddressSpace::{HitAttribute, IncomingCallableData, IncomingRayPayload};
        let (wanted, shape): (&[AddressSpace], _) = match self.entry.stage {
            Stage::AnyHit | Stage::ClosestHit => {
                (&[IncomingRayPayload, HitAttribute], "an `inout` payload and the hit attributes")
            }
            Stage::Miss => (&[IncomingRayPayload], "an `inout` payload"),
            Stage::Callable => (&[IncomingCallableData], "one `inout` parameter"),
            _ => (&[], "no parameters"),
        };
        let (function, stage) = (self.function, describe(self.entry.stage));
        if function.result.ty != TypeId::VOID {
            self.error(&function.result, format!("{stage} must return `void`"));
        }
        if function.parameter_count != wanted.len() {
            self.error(&function.result, format!("{stage} takes {shape}"));
        }
        for (parameter, &space) in function.parameters().iter().zip(wanted) {
            let (variable, types) = (&parameter.variable, &self.cx.program.types);
            let is_output = variable.modifiers.has(Modifiers::OUT);
            if !variable.modifiers.has(Modifiers::IN) || is_output == (space == HitAttribute) {
                self.error(variable, format!("{stage} takes {shape}"));
            } else if types.as_struct(variable.ty).is_none()
                || types.summary(variable.ty).has_resources
            {
                self.error(
                    variable,
                    "payloads and hit attributes must be structs without resources",
                );
            }
        }
        let result = Port { element: TypeId::VOID, vertices: None, varyings: Vec::new() };
        let parameters = wanted.iter().map(|&space| Passing::Memory(space)).collect();
        Call { function: self.entry.function, parameters, result }
    }

    /// Reports a stage or an attribute that the shader model or the target lacks.
    fn check_environment(&mut self) {
        let (options, result, stage) = (self.cx.options, &self.function.result, self.entry.stage);
        let since = match stage {
            Stage::Mesh | Stage::Amplification => Some(5),
            _ => stage.is_ray_tracing().then_some(3),
        };
        if let Some(minor) = since.filter(|&minor| options.shader_model < ShaderModel(6, minor)) {
            self.error(
                result,
                format!("{} needs shader model 6.{minor} or later", describe(stage)),
            );
        }
        if !options.abilities().runs(stage) {
            self.error(
                result,
                format!("{} cannot run {}", options.abilities().name, describe(stage)),
            );
        }
        if !options.abilities().has_robustness2 && options.robust_device {
            self.error(result, "wgpu cannot enable `robustness2`, which `robust_device` relies on");
        }
        super::wave_size::check(self.function, stage, options, self.gatherer.diagnostics);
    }
}

/// The stage as a noun with its article.
pub(super) fn describe(stage: Stage) -> String {
    let article = if stage.name().starts_with(['a', 'i']) { "an" } else { "a" };
    format!("{article} {} shader", stage.name())
}
