//! Takes an entry point's parameters apart into the variables that connect it to other stages.
//!
//! Invariant: a port has one varying for each member that is not a struct, in the order of the
//! slots, and each varying's type fits its target.

use super::rules::slot_variables;
use super::semantics::{Form, LOCATED, Point, SYSTEM_VALUES, Semantic, SystemValue, VULKAN_VALUES};
use crate::diagnostic::{Diagnostic, Diagnostics, Reported, Result};
use crate::limits::{PORT_SCALARS, VERTEX_SCALARS};
use crate::ops::Mode;
use crate::ops::{AddressSpace, BuiltIn, ScalarType};
use crate::sema::Checked;
use crate::sema::tree::{AttributeKind, FunctionId, Modifiers, Variable};
use crate::sema::types::{Shape, Type, TypeId};
use crate::source::Span;

pub(crate) struct Signature<'a> {
    pub entry: super::Entry,
    pub varyings: Vec<Varying<'a>>,
    pub main: Call,
    /// The patch-constant function of a hull shader.
    pub patch: Option<Call>,
    /// All but the size of the thread group, which need not be constant.
    pub modes: Vec<Mode>,
    /// Whether a stage that it is linked with takes its vertices before the rasterizer does.
    pub is_followed: bool,
}

/// How a function gets its arguments, and where its results go.
pub(crate) struct Call {
    pub function: FunctionId,
    pub parameters: Vec<Passing>,
    pub result: Port,
}

pub(crate) enum Passing {
    Value {
        input: Option<Port>,
        output: Option<Port>,
    },
    Stream(Port),
    /// The vertices or primitives of a mesh shader.
    MeshArray(Port),
    MeshIndices(BuiltIn),
    /// A payload or hit attributes.
    Memory(AddressSpace),
}

/// One direction of a parameter, or a result.
#[derive(Clone)]
pub(crate) struct Port {
    /// The type for one vertex.
    pub element: TypeId,
    /// The length of the array that it is, if it has an element for each vertex or primitive.
    pub vertices: Option<u32>,
    /// Indices into [`Signature::varyings`].
    pub varyings: Vec<usize>,
}

/// An input or output that is not a struct.
pub(crate) struct Varying<'a> {
    pub variable: &'a Variable,
    /// That of `variable`, or of its parameter if it is a field of a built-in struct.
    pub span: Span,
    /// Whether `variable` stands for the result of the function.
    pub is_result: bool,
    /// The struct of the parameter or result that it is part of.
    pub parent: Option<TypeId>,
    pub ty: TypeId,
    /// As in its port; or 3 for an input that a pixel shader reads at each vertex.
    pub vertices: Option<u32>,
    pub point: Point,
    pub semantic: Semantic<'a>,
    /// Its own, and the interpolation of what it is part of.
    pub modifiers: Modifiers,
    pub target: Target,
    pub is_per_primitive: bool,
    /// The components of its variable, if a stage that it is linked with has more than `ty`.
    pub widened: Option<u8>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    Location(u32),
    Builtin(&'static SystemValue),
    /// A run of `total` clip or cull distances, from `first` on.
    Distances {
        builtin: BuiltIn,
        first: u32,
        total: u32,
    },
    /// `vk::ext_decorate` gives it a location or a built-in.
    Decorated,
}

const INTERPOLATION: Modifiers = Modifiers::LINEAR
    .with(Modifiers::CENTROID)
    .with(Modifiers::NOPERSPECTIVE)
    .with(Modifiers::SAMPLE);

/// Gathers the varyings of one entry point.
pub(super) struct Gatherer<'a, 'd> {
    pub cx: Checked<'a>,
    pub diagnostics: &'d mut Diagnostics,
    pub varyings: Vec<Varying<'a>>,
}

/// What the members of one port share.
struct Context<'a> {
    port: Port,
    point: Point,
    /// The semantic of a struct around the member, which numbers all that it holds.
    inherited: Option<Semantic<'a>>,
    result: Option<&'a Variable>,
    /// Of the parameter or result.
    span: Span,
}

impl Varying<'_> {
    /// Whether the stage's interpolation modifiers are checked for it and made to suit its type.
    pub(crate) fn is_interpolated(&self) -> bool {
        // DXC passes over `out` parameters that are not structs, and only pixel inputs matter.
        let is_plain_output = self.variable.modifiers.has(Modifiers::OUT);
        self.point == Point::PIXEL_IN
            || (matches!(self.point, Point::VERTEX_OUT | Point::MESH_VERTEX_OUT)
                && !is_plain_output)
    }
}

impl<'a> Gatherer<'a, '_> {
    pub(super) fn error(&mut self, span: Span, text: impl Into<String>) -> Reported {
        self.diagnostics.error(span, text)
    }

    /// Adds the varyings of `variable`, which holds one `element` or one for each of `vertices`.
    pub(super) fn port(
        &mut self,
        variable: &'a Variable,
        element: TypeId,
        vertices: Option<u32>,
        point: Point,
    ) -> Port {
        let port = Port { element, vertices, varyings: Vec::new() };
        let is_parameter = variable.modifiers.has(Modifiers::IN.with(Modifiers::OUT));
        let result = (!is_parameter).then_some(variable);
        let mut context = Context { port, point, inherited: None, result, span: variable.span };
        let scalars = self.cx.program.types.summary(element).weight.max(1);
        if scalars > VERTEX_SCALARS || scalars * u64::from(vertices.unwrap_or(1)) > PORT_SCALARS {
            let text = format!(
                "this is more than the limit of {VERTEX_SCALARS} values for a vertex, or {PORT_SCALARS} in all"
            );
            self.error(variable.span, text);
        } else if element != TypeId::VOID {
            self.member(&mut context, variable, element, Modifiers::NONE);
        }
        context.port
    }

    fn member(
        &mut self,
        context: &mut Context<'a>,
        variable: &'a Variable,
        ty: TypeId,
        outer: Modifiers,
    ) {
        let any_interpolation = INTERPOLATION.with(Modifiers::NOINTERPOLATION);
        let mut modifiers = variable.modifiers.with(Modifiers(outer.0 & Modifiers::PRECISE.0));
        if !modifiers.has(any_interpolation) {
            modifiers = modifiers.with(Modifiers(outer.0 & any_interpolation.0));
        }
        let is_outermost = context.inherited.is_none();
        if is_outermost {
            context.inherited = variable.semantic().map(|it| Semantic::new(self.cx.symbols, it));
        }
        let definition = self.cx.program.types.as_struct(ty);
        if definition.is_some_and(|it| it.long_vector.is_some()) {
            self.error(
                variable.span,
                format!("a long vector cannot be {}", context.point.description()),
            );
        } else if definition.is_some() {
            self.members(context, ty, modifiers);
        } else {
            self.leaf(context, variable, ty, modifiers).ok();
        }
        if is_outermost {
            context.inherited = None;
        }
    }

    fn members(&mut self, context: &mut Context<'a>, ty: TypeId, modifiers: Modifiers) {
        let Some(definition) = self.cx.program.types.as_struct(ty) else { return };
        for (&slot, field) in definition.slots.iter().zip(slot_variables(definition)) {
            match field {
                Some(field) => self.member(context, field, slot, modifiers),
                None if definition.base == Some(slot) => self.members(context, slot, modifiers),
                None => {
                    let text =
                        format!("a field without a name cannot be {}", context.point.description());
                    self.error(definition.span, text);
                }
            }
        }
    }

    fn leaf(
        &mut self,
        context: &mut Context<'a>,
        variable: &'a Variable,
        ty: TypeId,
        modifiers: Modifiers,
    ) -> Result<()> {
        let (types, point) = (&self.cx.program.types, context.point);
        let is_result = context.result.is_some_and(|result| std::ptr::eq(result, variable));
        let span = if variable.span == Span::NONE { context.span } else { variable.span };
        let what = || {
            let name = self.cx.symbols.text(variable.name);
            if is_result { format!("the result of `{name}`") } else { format!("`{name}`") }
        };
        if types.summary(ty).has_objects && !self.is_inline_type(ty)
            || matches!(types.get(ty), Type::Array(_, None) | Type::String)
        {
            let text = format!(
                "{} is a `{}`, which cannot be {}",
                what(),
                types.name(ty),
                point.description()
            );
            return Err(self.error(span, text));
        }
        let Some(next) = &mut context.inherited else {
            let text = format!("{} needs a semantic, as it is {}", what(), point.description());
            let example = if point == Point::PIXEL_OUT { "SV_Target" } else { "TEXCOORD0" };
            let error =
                Diagnostic::error(span, text).help(format!("add one such as `: {example}`"));
            return Err(self.diagnostics.report(error));
        };
        let semantic = *next;
        let step = if semantic.is("SV_Target") { super::locations::count(types, ty) } else { 1 };
        next.index = next.index.saturating_add(step);
        let varying = Varying {
            variable,
            span,
            is_result,
            parent: types.as_struct(context.port.element).map(|_| context.port.element),
            ty,
            vertices: context.port.vertices,
            point,
            semantic,
            modifiers,
            target: self.target(variable, span, semantic, point)?,
            is_per_primitive: point == Point::MESH_PRIMITIVE_OUT,
            widened: None,
        };
        self.check(&varying)?;
        context.port.varyings.push(self.varyings.len());
        self.varyings.push(varying);
        Ok(())
    }

    fn is_inline_type(&self, ty: TypeId) -> bool {
        let types = &self.cx.program.types;
        let object = types.as_object(types.innermost(ty));
        object.is_some_and(|object| matches!(object.kind, crate::sema::types::ObjectKind::Spirv(_)))
    }

    fn target(
        &mut self,
        variable: &Variable,
        span: Span,
        semantic: Semantic,
        point: Point,
    ) -> Result<Target> {
        if let Some(name) = variable.attribute(AttributeKind::BuiltIn).and_then(|it| it.text(0)) {
            return self.vulkan_builtin(variable, name, point);
        }
        let places =
            [spirv::Decoration::BuiltIn, spirv::Decoration::Location].map(|it| Some(it as u32));
        let mut attributes = variable.attributes().iter();
        if attributes.any(|it| it.kind == AttributeKind::ExtDecorate && places.contains(&it.int(0)))
        {
            return Ok(Target::Decorated);
        }
        if !semantic.is_system_value() && point.is_in(Point::USER) {
            return Ok(Target::Location(0));
        }
        if let Some(value) =
            SYSTEM_VALUES.iter().find(|it| point.is_in(it.points) && semantic.is(it.name))
        {
            return Ok(match value.form {
                Form::Distances => Target::Distances { builtin: value.builtin, first: 0, total: 0 },
                _ => Target::Builtin(value),
            });
        }
        if LOCATED.iter().any(|&(name, points)| point.is_in(points) && semantic.is(name)) {
            return Ok(Target::Location(0));
        }
        let span = variable.semantic().map_or(span, |it| it.span);
        let text = format!("`{}` cannot be {}", semantic.spelling(), point.description());
        let builtins = SYSTEM_VALUES.iter().map(|it| (it.name, it.points));
        let allowed = builtins.chain(LOCATED.iter().copied()).filter(|it| point.is_in(it.1));
        let mut error =
            Diagnostic::error(span, text).suggest(semantic.name, &mut allowed.map(|it| it.0));
        if point == Point::PIXEL_OUT && semantic.is("COLOR") {
            error =
                error.fix("Direct3D 9's `COLOR` is `SV_Target` now", semantic.name, "SV_Target");
        }
        Err(self.diagnostics.report(error))
    }

    fn vulkan_builtin(&mut self, variable: &Variable, name: &str, point: Point) -> Result<Target> {
        let Some(value) = VULKAN_VALUES.iter().find(|value| value.name == name) else {
            let error =
                Diagnostic::error(variable.span, format!("`vk::builtin` does not know `{name}`"));
            return Err(self
                .diagnostics
                .report(error.suggest(name, &mut VULKAN_VALUES.iter().map(|it| it.name))));
        };
        if variable.attribute(AttributeKind::Location).is_some() {
            return Err(self.error(variable.span, "a built-in cannot have a `vk::location`"));
        }
        if !point.is_in(value.points) {
            return Err(
                self.error(variable.span, format!("`{name}` cannot be {}", point.description()))
            );
        }
        Ok(Target::Builtin(value))
    }

    fn check(&mut self, varying: &Varying) -> Result<()> {
        let (types, span) = (&self.cx.program.types, varying.span);
        let scalar =
            types.arithmetic(types.innermost(varying.ty)).map(|(scalar, _)| scalar.stored());
        if varying.is_interpolated()
            && varying.variable.modifiers.has(INTERPOLATION)
            && scalar.is_some_and(|it| !it.is_float())
        {
            return Err(self.error(
                span,
                "integers cannot be interpolated, so they can only be `nointerpolation`",
            ));
        }
        match varying.target {
            Target::Builtin(value) => self.check_builtin(varying, value, scalar),
            Target::Distances { .. } if scalar != Some(ScalarType::F32) => {
                Err(self
                    .error(span, format!("`{}` must be made of `float`s", varying.semantic.name)))
            }
            _ => Ok(()),
        }
    }

    fn check_barycentrics(&mut self, varying: &Varying) -> Result<()> {
        let is_linear = |varying: &Varying| varying.modifiers.has(Modifiers::NOPERSPECTIVE);
        let mut earlier =
            self.varyings.iter().filter(|other| other.semantic.is(varying.semantic.name));
        let fault = if varying.modifiers.has(Modifiers::NOINTERPOLATION) {
            "cannot be `nointerpolation`"
        } else if varying.semantic.index > 1 {
            "can only have the index 0 or 1"
        } else if earlier.any(|other| is_linear(other) == is_linear(varying)) {
            "can be declared twice only if exactly one is `noperspective`"
        } else {
            return Ok(());
        };
        Err(self.error(varying.semantic.span, format!("`SV_Barycentrics` {fault}")))
    }

    fn check_builtin(
        &mut self,
        varying: &Varying,
        value: &SystemValue,
        scalar: Option<ScalarType>,
    ) -> Result<()> {
        let (types, span, name) = (&self.cx.program.types, varying.semantic.span, value.name);
        if self.cx.options.shader_model < value.first_model() {
            let text = format!("`{name}` needs shader model 6.{} or later", value.first_model().1);
            return Err(self.error(span, text));
        }
        if value.builtin == BuiltIn::BaryCoord {
            self.check_barycentrics(varying)?;
        }
        let (Form::Vector(wanted, most) | Form::Array(wanted, most)) = value.form else {
            return Ok(());
        };
        let count = types.summary(varying.ty).leaves;
        let is_vector =
            matches!(types.get(types.innermost(varying.ty)), Type::Numeric(_, Shape::Vector(4)));
        let fits = match (value.builtin, scalar) {
            (_, None) => false,
            (BuiltIn::Position, _) if varying.point.is_output() => {
                scalar.is_some_and(|it| it == wanted || it == ScalarType::F16)
                    && count == 4
                    && is_vector
            }
            (BuiltIn::FullyCovered, _) => varying.ty == TypeId::UINT,
            (_, Some(_)) if name.starts_with("SV_") => count <= most.into(),
            (_, Some(scalar)) => {
                let is_word = |scalar| matches!(scalar, ScalarType::I32 | ScalarType::U32);
                count == 1 && (scalar == wanted || (is_word(scalar) && is_word(wanted)))
            }
        };
        if fits {
            return Ok(());
        }
        let (wanted, found) = (value.type_name(), types.name(varying.ty));
        Err(self.error(span, format!("`{name}` is a `{wanted}`, not a `{found}`")))
    }
}
