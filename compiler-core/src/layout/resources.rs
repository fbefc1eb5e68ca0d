//! Finds what each global is to the host: a descriptor, a part of a buffer or a constant.
//!
//! Invariant: resources are listed in the order of their declarations, `$Globals` where its first
//! member stands, and those of one variable are neighbours.

use super::bindings::Request;
use super::offsets::Checker;
use super::rules::{Extent, Packer, Rule, slot_variables};
use super::{Content, Layout, Resource, Role, SpecConstant, formats, registers};
use crate::cow::Cow;
use crate::diagnostic::{Diagnostic, Diagnostics, Result};

use crate::limits::{BUFFER_MEMBERS, DESCRIPTORS};
use crate::ops::{AddressSpace, Dimension};
use crate::sema::Checked;
use crate::sema::tree::{
    AttributeKind, ExprKind, Global, GlobalId, GlobalKind, Modifiers, Variable,
};
use crate::sema::types::{Access, Object, ObjectKind, Shape, Type, TypeId};
use crate::source::Span;
use crate::{MatrixOrder, RegisterNumbering};

struct Collector<'a, 'd> {
    cx: Checked<'a>,
    diagnostics: &'d mut Diagnostics,
    layout: Layout,
    requests: Vec<Request<'a>>,
    /// The index of `$Globals`, and its members.
    globals: Option<(usize, Vec<GlobalId>)>,
}

/// A layout whose slots are not yet assigned, and what the source says about them.
pub(super) fn collect<'a>(
    cx: Checked<'a>,
    diagnostics: &mut Diagnostics,
) -> Result<(Layout, Vec<Request<'a>>)> {
    let layout =
        Layout { roles: vec![Role::Internal; cx.program.globals.len()], ..Layout::default() };

    let mut collector = Collector { cx, diagnostics, layout, requests: Vec::new(), globals: None };
    for id in declaration_order(&cx.program.globals) {
        if let Ok(Some(role)) = collector.global(id, &cx.program.globals[id.index()]) {
            collector.layout.roles[id.index()] = role;
        }
    }
    collector.finish_globals();
    collector.diagnostics.check()?;
    Ok((collector.layout, collector.requests))
}

/// As in DXC, a `cbuffer` comes after the resources that are declared inside it.
fn declaration_order(globals: &[Cow<Global>]) -> Vec<GlobalId> {
    let (mut order, mut open) = (Vec::with_capacity(globals.len()), Vec::new());
    for (index, global) in globals.iter().enumerate() {
        match global.kind {
            GlobalKind::Block { end, .. } => open.push((GlobalId::new(index), end)),
            _ => order.push(GlobalId::new(index)),
        }
        while let Some((block, _)) = open.pop_if(|(_, end)| *end <= index + 1) {
            order.push(block);
        }
    }
    order
}

impl<'a> Collector<'a, '_> {
    fn global(&mut self, id: GlobalId, global: &'a Global) -> Result<Option<Role>> {
        let variable = &global.variable;
        if variable.notes.is_some()
            && let Some(role) = self.by_attribute(id, global)?
        {
            return Ok(Some(role));
        }
        match &global.kind {
            GlobalKind::Block { is_tbuffer, members, end } => {
                // DXC gives a binding even to a block of nothing but statics.
                let inner = &self.cx.program.globals[id.index() + 1..*end];
                let is_as_dxc = self.cx.options.bindings.numbering == RegisterNumbering::Plain;
                if !members.is_empty()
                    || (is_as_dxc && inner.iter().any(|it| it.kind == GlobalKind::Static))
                {
                    self.block(id, global, *is_tbuffer, members)?;
                }
                Ok(None)
            }
            GlobalKind::External if variable.ty != TypeId::STRING => {
                self.external(id, global).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn name(&self, global: &Global) -> String {
        format!("{}{}", global.prefix, self.cx.symbols.text(global.variable.name))
    }

    fn checker(&mut self, rule: Rule) -> Checker<'_> {
        let Layout { memories, extents, .. } = &mut self.layout;
        let packer = Packer { types: &self.cx.program.types, memories, extents, rule };
        Checker { cx: self.cx, packer, diagnostics: self.diagnostics }
    }

    fn by_attribute(&mut self, id: GlobalId, global: &'a Global) -> Result<Option<Role>> {
        let variable = &global.variable;
        let has = |kind| variable.attribute(kind).is_some();
        if has(AttributeKind::ExtBuiltinInput) || has(AttributeKind::ExtBuiltinOutput) {
            return self.builtin(global).map(Some);
        }
        if let Some(attribute) = variable.attribute(AttributeKind::ConstantId) {
            return self.spec_constant(global, attribute.int(0).unwrap_or(0)).map(Some);
        }
        if has(AttributeKind::InputAttachmentIndex) && global.kind != GlobalKind::External {
            return Err(self
                .diagnostics
                .error(variable.span, "a subpass input cannot be `static`"));
        }
        registers::check(self.cx, global, self.diagnostics);
        let is_descriptor = self.cx.program.types.summary(variable.ty).has_resources;
        if has(AttributeKind::ExtStorageClass)
            && global.kind == GlobalKind::External
            && !is_descriptor
        {
            return Ok(Some(Role::Storage));
        }
        match self.unbound_storage(variable)? {
            Some(space) if !matches!(global.kind, GlobalKind::Block { .. }) => {
                self.record(id, global, space).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn builtin(&mut self, global: &Global) -> Result<Role> {
        let variable = &global.variable;
        let number = |kind| variable.attribute(kind).and_then(|it| it.int(0));
        let text =
            match (number(AttributeKind::ExtBuiltinInput), number(AttributeKind::ExtBuiltinOutput))
            {
                (Some(_), Some(_)) => "a built-in cannot be both an input and an output",
                _ if global.kind != GlobalKind::Static => "a built-in variable must be `static`",
                (Some(_), _) if !variable.modifiers.has(Modifiers::CONST) => {
                    "a built-in input must be `const`"
                }
                (Some(builtin), _) => return Ok(Role::Builtin(builtin, AddressSpace::Input)),
                (_, builtin) => {
                    return Ok(Role::Builtin(builtin.unwrap_or(0), AddressSpace::Output));
                }
            };
        Err(self.diagnostics.error(variable.span, text))
    }

    fn spec_constant(&mut self, global: &Global, id: u32) -> Result<Role> {
        let (span, name) = (global.variable.span, self.name(global));
        let mut refuse = |span, text: &str| {
            Err(self
                .diagnostics
                .error(span, format!("the specialization constant `{name}` {text}")))
        };
        if global.kind != GlobalKind::External {
            return refuse(span, "must be a global that is not `static`");
        }
        let Some((scalar, Shape::Scalar)) = self.cx.program.types.arithmetic(global.variable.ty)
        else {
            return refuse(span, "must be a scalar");
        };
        let default = match global.initializer.as_ref().map(|value| (&value.kind, value.span)) {
            Some((ExprKind::Scalar(bits), _)) => *bits,
            Some((_, span)) => return refuse(span, "needs a constant as its default value"),
            None => return refuse(span, "needs a default value"),
        };
        let constants = &mut self.layout.spec_constants;
        if let Some(other) = constants.iter().find(|other| other.id == id) {
            return refuse(span, &format!("has the id {id}, as `{}` does", other.name));
        }
        constants.push(SpecConstant { name, id, scalar: scalar.stored(), default, span });
        Ok(Role::Spec(constants.len() - 1))
    }

    /// The storage class of push constants and shader records, which have no binding.
    fn unbound_storage(&mut self, variable: &Variable) -> Result<Option<AddressSpace>> {
        let has = |kind| variable.attribute(kind).is_some();
        let (space, what) = if has(AttributeKind::PushConstant) {
            (AddressSpace::PushConstant, "push constants")
        } else if has(AttributeKind::ShaderRecordExt) || has(AttributeKind::ShaderRecordNv) {
            (AddressSpace::ShaderRecord, "a shader record")
        } else {
            return Ok(None);
        };
        if has(AttributeKind::Binding) {
            return Err(self
                .diagnostics
                .error(variable.span, format!("{what} cannot have a `vk::binding`")));
        }
        Ok(Some(space))
    }

    /// Push constants or a shader record that is declared as a variable.
    fn record(&mut self, id: GlobalId, global: &Global, space: AddressSpace) -> Result<Role> {
        let (variable, types) = (&global.variable, &self.cx.program.types);
        let (content, ty) = match types.get(variable.ty) {
            _ if global.kind != GlobalKind::External => {
                let text =
                    "push constants and shader records must be globals that are not `static`";
                return Err(self.diagnostics.error(variable.span, text));
            }
            Type::Struct(_) => (Content::Struct(variable.ty), variable.ty),
            Type::Object(object @ Object { kind: ObjectKind::ConstantBuffer, .. }) => {
                (Content::Object(variable.ty, object), object.element)
            }
            _ => {
                let text =
                    "push constants and shader records must be a struct or a `ConstantBuffer`";
                return Err(self.diagnostics.error(variable.span, text));
            }
        };
        let rule = Rule::of_storage_buffers(self.cx.options.layout_rules());
        let extent = self.measure(ty, MatrixOrder::ColumnMajor, rule, variable.span);
        let resource = Resource::new(self.name(global), Some(id), variable.span, content, space);
        self.push_buffer(resource, rule, extent).map(Role::Resources)
    }

    fn measure(&mut self, ty: TypeId, order: MatrixOrder, rule: Rule, span: Span) -> Extent {
        let mut checker = self.checker(rule);
        checker.check(ty, span);
        checker.packer.measure(ty, order)
    }

    fn push_buffer(&mut self, mut resource: Resource, rule: Rule, extent: Extent) -> Result<usize> {
        let is_push = |it: &Resource| it.space == AddressSpace::PushConstant;
        if is_push(&resource)
            && let Some(first) = self.layout.resources.iter().find(|it| is_push(it))
        {
            let error =
                Diagnostic::error(resource.span, "there can be only one block of push constants");
            return Err(self.diagnostics.report(error.label(first.span, "this is the first")));
        }
        self.check_size(&resource.name, resource.span, extent, rule);
        resource.buffer = Some((rule, extent));
        self.layout.resources.push(resource);
        Ok(self.layout.resources.len() - 1)
    }

    fn check_size(&mut self, name: &str, span: Span, extent: Extent, rule: Rule) {
        if extent.members > BUFFER_MEMBERS {
            self.diagnostics.error(
                span,
                format!("`{name}` has more than the limit of {BUFFER_MEMBERS} members"),
            );
        } else if extent.stride(rule) == u32::MAX {
            self.diagnostics.error(span, format!("the contents of `{name}` take more than 4 GB"));
        }
    }

    fn block(
        &mut self,
        id: GlobalId,
        global: &'a Global,
        is_tbuffer: bool,
        members: &[GlobalId],
    ) -> Result<()> {
        let (variable, rules) = (&global.variable, self.cx.options.layout_rules());
        let (space, rule) = match self.unbound_storage(variable)? {
            Some(space) => (space, Rule::of_storage_buffers(rules)),
            None if is_tbuffer => (AddressSpace::Storage, Rule::of_texture_buffers(rules)),
            None => (AddressSpace::Uniform, Rule::of_uniform_buffers(rules)),
        };
        let extent = self.checker(rule).block(members, false);
        let content = Content::Members(members.to_vec());
        let resource = Resource::new(self.name(global), Some(id), variable.span, content, space);
        let index = self.push_buffer(resource, rule, extent)?;
        for (position, member) in members.iter().enumerate() {
            self.layout.roles[member.index()] = Role::Member(index, position as u32);
            self.warn_of_initializer(&self.cx.program.globals[member.index()]);
        }
        if self.layout.resources[index].is_descriptor() {
            self.requests.push(Request { variable: Some(variable), resources: index..index + 1 });
        }
        Ok(())
    }

    fn warn_of_initializer(&mut self, global: &Global) {
        if let Some(value) = &global.initializer {
            let text = format!(
                "the host supplies `{}`, so the shader does not use this value",
                self.name(global)
            );
            let warning = Diagnostic::warning("vk-ignored-features", value.span, text);
            self.diagnostics.warn(warning.help(
                "it is the `Default` in Rust; declare it `static const` to make it a constant",
            ));
        }
    }

    fn external(&mut self, id: GlobalId, global: &'a Global) -> Result<Role> {
        let variable = &global.variable;
        let summary = self.cx.program.types.summary(variable.ty);
        self.warn_of_initializer(global);
        if summary.has_resources && summary.has_numbers {
            let text = "a global struct cannot hold both resources and numbers";
            let error = Diagnostic::error(variable.span, text);
            return Err(self.diagnostics.report(error.help("put the numbers in a `cbuffer`")));
        }
        if summary.has_numbers || (summary.has_objects && !summary.has_resources) {
            return self.globals_member(id, variable);
        }
        let first = self.layout.resources.len();
        self.descriptors(id, self.name(global), variable, variable.ty)?;
        let resources = first..self.layout.resources.len();
        self.requests.push(Request { variable: Some(variable), resources });
        Ok(Role::Resources(first))
    }

    fn globals_member(&mut self, id: GlobalId, variable: &Variable) -> Result<Role> {
        if variable.attribute(AttributeKind::Binding).is_some() {
            let name = self.cx.symbols.text(variable.name);
            let text =
                format!("`{name}` is a member of `$Globals`, so it cannot have a `vk::binding`");
            let error = Diagnostic::error(variable.span, text);
            return Err(self
                .diagnostics
                .report(error.help("put it in a `cbuffer` with that binding")));
        }
        let (index, members) = self.globals.get_or_insert_with(|| {
            let (index, content) = (self.layout.resources.len(), Content::Members(Vec::new()));
            let name = "$Globals".to_owned();
            self.layout.resources.push(Resource::new(
                name,
                None,
                variable.span,
                content,
                AddressSpace::Uniform,
            ));
            self.requests.push(Request { variable: None, resources: index..index + 1 });
            (index, Vec::new())
        });
        members.push(id);
        Ok(Role::Member(*index, members.len() as u32 - 1))
    }

    fn finish_globals(&mut self) {
        let Some((index, members)) = self.globals.take() else { return };
        let rule = Rule::of_uniform_buffers(self.cx.options.layout_rules());
        let extent = self.checker(rule).block(&members, true);
        self.check_size("$Globals", self.layout.resources[index].span, extent, rule);
        let resource = &mut self.layout.resources[index];
        (resource.content, resource.buffer) = (Content::Members(members), Some((rule, extent)));
    }

    /// Adds a resource for each part of `ty` that has a binding of its own.
    fn descriptors(
        &mut self,
        id: GlobalId,
        name: String,
        variable: &Variable,
        ty: TypeId,
    ) -> Result<()> {
        let types = &self.cx.program.types;
        if let Some(object) = super::descriptor_object(self.cx, ty) {
            return self.descriptor(id, name, variable, ty, object);
        }
        if types.summary(ty).weight + self.layout.resources.len() as u64 > DESCRIPTORS {
            let text = format!("`{name}` needs more than the limit of {DESCRIPTORS} bindings");
            return Err(self.diagnostics.error(variable.span, text));
        }
        match types.get(ty) {
            Type::Array(element, Some(length)) => {
                for index in 0..length {
                    self.descriptors(id, format!("{name}[{index}]"), variable, element)?;
                }
            }
            Type::Struct(definition) => {
                let definition = &types.structs[definition.index()];
                for (&slot, field) in definition.slots.iter().zip(slot_variables(definition)) {
                    let inner =
                        field.map(|field| format!("{name}.{}", self.cx.symbols.text(field.name)));
                    self.descriptors(
                        id,
                        inner.unwrap_or_else(|| name.clone()),
                        field.unwrap_or(variable),
                        slot,
                    )?;
                }
            }
            _ => {
                let text =
                    format!("`{name}` has the type `{}`, which cannot be bound", types.name(ty));
                return Err(self.diagnostics.error(variable.span, text));
            }
        }
        Ok(())
    }

    fn descriptor(
        &mut self,
        id: GlobalId,
        name: String,
        variable: &Variable,
        ty: TypeId,
        object: Object,
    ) -> Result<()> {
        let (span, outer) = (variable.span, &self.cx.program.globals[id.index()].variable);
        let format = formats::declared(self.cx, &name, variable, object, self.diagnostics)?;
        let is_format_named =
            formats::named(self.cx, &name, variable).is_some_and(|it| !formats::is_unknown(it));
        let attachment =
            outer.attribute(AttributeKind::InputAttachmentIndex).and_then(|it| it.int(0));
        let is_subpass = matches!(object.kind, ObjectKind::SubpassInput { .. });
        if attachment.is_some() && !is_subpass {
            return Err(self
                .diagnostics
                .error(span, "`vk::input_attachment_index` is only for subpass inputs"));
        }
        let is_combined = outer.attribute(AttributeKind::CombinedImageSampler).is_some();
        if is_combined
            && object.image().is_some_and(|it| {
                is_subpass || it.access != Access::Read || it.dimension == Dimension::Buffer
            })
        {
            let text =
                format!("a `{}` cannot be combined with a sampler", self.cx.program.types.name(ty));
            return Err(self.diagnostics.error(span, text));
        }
        let (space, rule) = super::storage_of(object, self.cx.options.layout_rules());
        let mut resource = Resource::new(name, Some(id), span, Content::Object(ty, object), space);
        resource.format = format;
        resource.is_format_named = is_format_named;
        resource.attachment = attachment;
        resource.modifiers = variable.modifiers.with(outer.modifiers);
        resource.combined = is_combined && self.cx.options.abilities().has_shared_bindings;
        let Some(rule) = rule else {
            self.layout.resources.push(resource);
            return Ok(());
        };
        let mut checker = self.checker(rule);
        checker.check(object.element, span);
        let (element, extent) = super::measure_buffer(&mut checker.packer, object);
        self.check_size(&resource.name, span, element, rule);
        self.push_buffer(resource, rule, extent).map(drop)
    }
}
