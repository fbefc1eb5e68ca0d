//! The input and output variables of an entry point.
//!
//! Invariant: an entry point has one variable for each built-in in each direction, of the type that
//! Vulkan gives it. Outputs are emitted even if nothing writes them, as the next stage may read them.

use super::{Lowerer, Site};
use crate::Stage;
use crate::diagnostic::Result;
use crate::ir::io;
use crate::ir::{self, Decoration, IoVariable, Value};
use crate::layout::semantics::{Form, Point};
use crate::layout::signature::{Target, Varying};
use crate::lower::externals::Located;
use crate::ops::{AddressSpace, BuiltIn, ScalarType};
use crate::sema::tree::{AttributeKind, Modifiers, Variable};
use crate::sema::types::TypeId;
use crate::source::Span;
use crate::symbol::kw;
use std::ops::Range;

impl Lowerer<'_> {
    pub(super) fn io_variable(
        &mut self,
        varying: &Varying,
        is_followed: bool,
    ) -> Result<IoVariable> {
        let declared = self.ty(varying.ty);
        let space =
            if varying.point.is_output() { AddressSpace::Output } else { AddressSpace::Input };
        let (builtin, one, mut first) = self.stored_form(varying, declared);
        if varying.widened.is_some()
            || builtin.is_some() && !io::have_one_shape(&self.b.module.types, declared, one)
        {
            first = first.or(Some(0));
        }
        let (global, is_split) = match (builtin, varying.target) {
            (None, Target::Location(location)) => {
                self.located_variables(varying, location, one, space)?
            }
            _ => {
                let (ty, span) = (self.for_each_vertex(varying, one), varying.span);
                let global = match builtin {
                    Some(builtin) => self.builtin_variable(builtin, space, ty, span),
                    None => self.stage_variable(String::new(), ty, space, span),
                };
                self.decorate_varying(global, varying, one)?;
                (global, false)
            }
        };
        let options = &self.cx.options.stage_io;
        let holds = |option| self.cx.options.follows_direct3d(option);
        // wgpu cannot tell a shader the draw's base.
        let subtracts = |option: Option<bool>| option.unwrap_or(self.cx.options.counts_from_zero());
        let base = match builtin {
            Some(BuiltIn::VertexIndex) if subtracts(options.subtract_base_vertex) => {
                Some(BuiltIn::BaseVertex)
            }
            Some(BuiltIn::InstanceIndex) if subtracts(options.subtract_base_instance) => {
                Some(BuiltIn::BaseInstance)
            }
            _ => None,
        };
        Ok(IoVariable {
            global,
            per_vertex: varying.vertices.is_some(),
            first,
            is_split,
            negate_y: options.invert_y
                && builtin == Some(BuiltIn::Position)
                && varying.point.is_in(Point::LAST)
                && !is_followed,
            invert_w: holds(options.dx_position_w) && builtin == Some(BuiltIn::FragCoord),
            base: base.map(|base| self.builtin_variable(base, space, one, varying.span)),
        })
    }

    fn for_each_vertex(&mut self, varying: &Varying, one: ir::TypeId) -> ir::TypeId {
        let types = &mut self.b.module.types;
        varying.vertices.map_or(one, |count| types.intern(ir::Type::Array(one, Some(count))))
    }

    /// The first variable of a varying that has a location, and whether it is split into more.
    fn located_variables(
        &mut self,
        varying: &Varying,
        location: u32,
        one: ir::TypeId,
        space: AddressSpace,
    ) -> Result<(ir::GlobalId, bool)> {
        // wgpu passes only scalars and vectors between stages.
        let is_split = !self.cx.options.abilities().has_aggregate_varyings
            && one.lanes().is_none()
            && varying.vertices.is_none();
        let mut parts = Vec::new();
        if is_split {
            io::split(&self.b.module.types, one, &mut parts)
        } else {
            parts.push(one)
        }
        let first = self.b.module.globals.len();
        for &part in &parts {
            let ty = self.for_each_vertex(varying, part);
            self.stage_variable(String::new(), ty, space, varying.span);
        }
        let index = varying.variable.attribute(AttributeKind::Index).and_then(|it| it.int(0));
        let mut next = location;
        for (position, &part) in parts.iter().enumerate() {
            let decorations = &mut self.b.module.globals[first + position].decorations;
            decorations.push(Decoration::Location(next));
            let bytes = part.lanes().map_or(1, |(scalar, count)| scalar.size() * u32::from(count));
            next = next.saturating_add(bytes.div_ceil(16));
            decorations.extend(index.map(Decoration::BlendIndex));
            self.decorate_varying(ir::GlobalId::new(first + position), varying, part)?;
        }
        self.record_location(first..first + parts.len(), varying, location);
        Ok((ir::GlobalId::new(first), is_split))
    }

    /// A varying's built-in, its variable's type for one vertex, and where in that its distances start.
    fn stored_form(
        &mut self,
        varying: &Varying,
        declared: ir::TypeId,
    ) -> (Option<BuiltIn>, ir::TypeId, Option<u32>) {
        let types = &mut self.b.module.types;
        let mut array = |scalar, length| {
            types.intern(ir::Type::Array(ir::TypeId::scalar(scalar), Some(length)))
        };
        match varying.target {
            Target::Distances { builtin, first, total } => {
                (Some(builtin), array(ScalarType::F32, total), Some(first))
            }
            Target::Builtin(value) => {
                let ty = match value.form {
                    // WGSL has the mask as a scalar.
                    Form::Array(scalar, 1) if self.cx.options.abilities().writes_wgsl => {
                        ir::TypeId::scalar(scalar)
                    }
                    Form::Array(scalar, length) => array(scalar, length.into()),
                    Form::Vector(scalar, count) => ir::TypeId::vector(scalar, count),
                    Form::Distances => declared,
                };
                let is_linear = value.builtin == BuiltIn::BaryCoord
                    && varying.modifiers.has(Modifiers::NOPERSPECTIVE);
                (Some(if is_linear { BuiltIn::BaryCoordNoPersp } else { value.builtin }), ty, None)
            }
            Target::Location(_) => {
                let ty = io::without_bools(types, declared);
                let widened = ty.lanes().zip(varying.widened);
                (None, widened.map_or(ty, |(own, count)| ir::TypeId::vector(own.0, count)), None)
            }
            Target::Decorated => (None, declared, None),
        }
    }

    fn decorate_varying(
        &mut self,
        id: ir::GlobalId,
        varying: &Varying,
        one: ir::TypeId,
    ) -> Result<()> {
        let (variable, spelling) = (varying.variable, varying.semantic.spelling());
        let mut decorations = self.field_decorations(variable.attributes(), Site::STAGE)?;
        decorations.extend(self.qualifiers(varying, one));
        let global = &mut self.b.module.globals[id.index()];
        let has_semantic =
            global.decorations.iter().any(|it| matches!(it, Decoration::Semantic(_)));
        if self.cx.options.reflection_decorations && !has_semantic {
            decorations.push(Decoration::Semantic(spelling.clone()));
        }
        if global.name.is_empty() {
            global.name =
                format!("{}.var.{spelling}", if varying.point.is_output() { "out" } else { "in" });
        }
        global.precise |= varying.modifiers.has(Modifiers::PRECISE);
        decorations.into_iter().for_each(|decoration| global.decorate(decoration));
        // Such an input has the shader run for each sample, whether it is read or not.
        let is_sampled = varying.point == Point::PIXEL_IN && global.has(Decoration::Sample);
        global.keep |= varying.point.is_output()
            || self.cx.options.stage_io.preserve_unused
            || is_sampled
            || global.built_in() == Some(BuiltIn::SampleId);
        // Vulkan promises that only for the sample's index.
        if is_sampled && self.cx.options.has_direct3d_helpers() {
            let (builtin, ty) = (BuiltIn::SampleId, ir::TypeId::U32);
            let index = self.builtin_variable(builtin, AddressSpace::Input, ty, varying.span);
            self.b.module.globals[index.index()].keep = true;
        }
        Ok(())
    }

    /// The decorations without operands that a varying has, whose type for one vertex is `one`.
    fn qualifiers(
        &self,
        varying: &Varying,
        one: ir::TypeId,
    ) -> impl Iterator<Item = Decoration> + use<> {
        let (point, types) = (varying.point, &self.b.module.types);
        let builtin = match varying.target {
            Target::Builtin(value) => Some(value.builtin),
            _ => None,
        };
        let is_input = point == Point::PIXEL_IN;
        let is_output =
            matches!(point, Point::VERTEX_OUT | Point::MESH_VERTEX_OUT) && builtin.is_none();
        let is_per_vertex = is_input && varying.vertices.is_some();
        let is_integer = matches!(types.get(one), ir::Type::Scalar(it) | ir::Type::Vector(it, _) | ir::Type::Matrix(it, ..) if !it.is_float());
        let modifiers = if is_per_vertex { varying.variable.modifiers } else { varying.modifiers };
        let is_flat = (is_input && io::must_be_flat(types, one))
            || (is_output
                && is_integer
                && (varying.is_interpolated() || self.cx.options.abilities().writes_wgsl))
            || ((is_input || is_output)
                && builtin.is_none()
                && modifiers.has(Modifiers::NOINTERPOLATION));
        let has = |modifier| (is_input || is_output) && !is_flat && modifiers.has(modifier);
        let is_tessellation_level =
            matches!(builtin, Some(BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner));
        let is_patch = point == Point::PATCH_OUT
            || (point == Point::DOMAIN_IN && (builtin.is_none() || is_tessellation_level));
        let rows = [
            (Decoration::Flat, is_flat),
            (Decoration::Centroid, has(Modifiers::CENTROID)),
            (Decoration::Sample, has(Modifiers::SAMPLE)),
            (Decoration::NoPerspective, has(Modifiers::NOPERSPECTIVE) && builtin.is_none()),
            (Decoration::PerVertex, is_per_vertex),
            (Decoration::Patch, is_patch),
            (Decoration::PerPrimitive, varying.is_per_primitive),
            (Decoration::Relaxed, self.is_relaxed(self.types().innermost(varying.ty))),
        ];
        rows.into_iter().filter(|row| row.1).map(|row| row.0)
    }

    fn record_location(&mut self, globals: Range<usize>, varying: &Varying, location: u32) {
        let Some(record) = self.externals.entries.last_mut() else { return };
        record.located.push(Located {
            globals,
            is_output: varying.point.is_output(),
            name: if varying.is_result { kw::EMPTY } else { varying.variable.name },
            parent: varying.parent,
            semantic: format!(
                "{}{}",
                varying.semantic.name.to_ascii_uppercase(),
                varying.semantic.index
            ),
            location,
            ty: match (self.cx.program.types.arithmetic(varying.ty), varying.widened) {
                (Some((scalar, _)), Some(count)) => TypeId::vector(scalar, count),
                _ => varying.ty,
            },
            span: varying.variable.span,
        });
    }

    /// A new variable in the interface of the current entry point.
    pub(super) fn stage_variable(
        &mut self,
        name: String,
        ty: ir::TypeId,
        space: AddressSpace,
        span: Span,
    ) -> ir::GlobalId {
        let global = self.b.module.add_global(ir::Global::new(name, ty, space, span));
        if let Some(entry) = self.b.module.entry_points.last_mut().filter(|_| !self.is_export) {
            entry.interface.push(global);
        }
        global
    }

    /// The variable of a built-in, which has the type `ty` if this is its first use.
    pub(super) fn builtin_variable(
        &mut self,
        builtin: BuiltIn,
        space: AddressSpace,
        ty: ir::TypeId,
        span: Span,
    ) -> ir::GlobalId {
        if let Some(known) = self.entry.builtins.iter().find(|it| (it.0, it.1) == (builtin, space))
        {
            return known.2;
        }
        let name = format!("gl_{}", builtin.name());
        let global = self.stage_variable(name, ty, space, span);
        let is_flat = self.stage == Stage::Pixel
            && space == AddressSpace::Input
            && io::must_be_flat(&self.b.module.types, ty);
        let decorations = &mut self.b.module.globals[global.index()].decorations;
        decorations.push(Decoration::BuiltIn(builtin));
        decorations.extend(is_flat.then_some(Decoration::Flat));
        self.entry.builtins.push((builtin, space, global));
        global
    }

    /// The value of a built-in input.
    pub(in crate::lower) fn builtin_input(&mut self, builtin: BuiltIn, ty: ir::TypeId) -> Value {
        let global = self.builtin_variable(builtin, AddressSpace::Input, ty, self.b.span);
        let pointer = self.b.global(global);
        let value = self.b.load(pointer);
        io::recast(&mut self.b, value, ty)
    }

    /// A pointer to a variable with `vk::ext_builtin_input` or `vk::ext_builtin_output`.
    pub(in crate::lower) fn inline_builtin(
        &mut self,
        number: u32,
        space: AddressSpace,
        variable: &Variable,
    ) -> Result<Value> {
        let builtin = BuiltIn::from_spirv(number);
        if builtin.to_spirv().is_none() {
            self.warn_of_number("built-in", number, variable.span);
        }
        let (ty, decorations) =
            (self.ty(variable.ty), self.decorations(variable.attributes(), Site::STAGE)?);
        let id = self.builtin_variable(builtin, space, ty, variable.span);
        let global = &mut self.b.module.globals[id.index()];
        decorations.into_iter().for_each(|decoration| global.decorate(decoration));
        let (stored, pointer) = (global.ty, self.b.global(id));
        if stored == ty {
            return Ok(pointer);
        }
        if space != AddressSpace::Input || !io::have_one_shape(&self.b.module.types, stored, ty) {
            return Err(self
                .diagnostics
                .error(variable.span, "this built-in is also declared with another type"));
        }
        let value = self.b.load(pointer);
        let value = io::recast(&mut self.b, value, ty);
        Ok(self.temporary(value))
    }
}
