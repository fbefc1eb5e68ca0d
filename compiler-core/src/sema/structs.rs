//! Structs, classes and interfaces.
//!
//! Invariant: a struct's summary is right at every point of its definition, and the bodies of its
//! methods are checked only when the outermost struct around them is complete.

use super::attributes::on;
use super::checker::Position;
use super::scope::{Entity, ScopeId, ScopeKind, TemplateId, Wanted};
use super::tree::{Ident, Modifiers, Variable};
use super::types::{Bits, Field, Scalar, Shape, Struct, StructId, Summary, Type, TypeId};
use super::{Checker, Qualified, TemplateValue};
use crate::Language;
use crate::cow::Cow;
use crate::diagnostic::{Diagnostic, Result};
use crate::source::Span;
use crate::symbol::kw;
use crate::syntax::ast::{self, Decl, Declarator, Path, StructDecl};

/// What the checker knows of a struct besides its type.
#[derive(Clone)]
pub(super) struct Record {
    pub ty: TypeId,
    pub scope: ScopeId,
    /// The template that it is an instance of, and the arguments.
    pub instance: Option<(TemplateId, Vec<TemplateValue>)>,
    /// Whether its definition has begun.
    pub is_defined: bool,
    pub has_errors: bool,
    /// The result and the parameters, if it stands for the type of a function. It is never defined then.
    pub signature: Vec<Qualified>,
    /// Where each field starts in an initializer list.
    pub first_leaves: Vec<u64>,
    is_interface: bool,
    /// The bits that are taken in its last slot, if more bit-fields may go there.
    open_bits: Option<u8>,
}

impl Summary {
    /// Adds a field, which may lie in the slot of the one before.
    fn append(&mut self, part: Summary, has_own_slot: bool) {
        self.leaves = self.leaves.saturating_add(part.leaves);
        self.weight = self.weight.saturating_add(part.weight.max(1));
        self.depth = self.depth.max(part.depth + 1);
        if has_own_slot {
            self.size = self.size.next_multiple_of(part.alignment.max(1).into()) + part.size;
        }
        self.alignment = self.alignment.max(part.alignment);
        self.has_numbers |= part.has_numbers;
        self.has_objects |= part.has_objects;
        self.has_resources |= part.has_resources;
        self.has_arrays |= part.has_arrays;
        self.has_bit_fields |= part.has_bit_fields;
        self.has_volatile_fields |= part.has_volatile_fields;
    }
}

impl<'a> Checker<'_, 'a> {
    /// A struct without a definition, whose members will see `parent`.
    pub(super) fn add_struct(&mut self, name: String, span: Span, parent: ScopeId) -> StructId {
        let id = StructId::new(self.records.len());
        let scope = self.scopes.add_named(ScopeKind::Struct(id), parent, &name);
        self.program.types.structs.push(Cow::from(Struct {
            name,
            span,
            attributes: Vec::new(),
            argument: None,
            long_vector: None,
            base: None,
            slots: Vec::new(),
            fields: Vec::new(),
            complete: false,
            summary: Summary { weight: 1, depth: 1, ..Summary::default() },
        }));
        self.records.push(Record {
            ty: self.program.types.intern(Type::Struct(id)),
            scope,
            instance: None,
            is_defined: false,
            has_errors: false,
            signature: Vec::new(),
            first_leaves: Vec::new(),
            is_interface: false,
            open_bits: None,
        });
        id
    }

    /// A struct that the language provides.
    pub(crate) fn define_struct(&mut self, name: &str, fields: &[(&str, TypeId)]) -> TypeId {
        let id = self.add_struct(name.to_owned(), Span::NONE, ScopeId::GLOBAL);
        for (position, &(name, ty)) in fields.iter().enumerate() {
            let (name, span, order) =
                (self.symbols.intern(name), Span::NONE, self.options.matrix_order);
            self.push_field(
                id,
                Variable { name, ty, span, modifiers: Modifiers::NONE, order, notes: None },
                None,
            );
            self.scopes.define(
                self.records[id.index()].scope,
                Ident { name, span },
                Entity::Field(id, position as u32),
            );
        }
        self.records[id.index()].is_defined = true;
        self.program.types.structs[id.index()].complete = true;
        self.records[id.index()].ty
    }

    /// Declares a struct, or finds its earlier declaration, and defines it if it has members.
    pub(super) fn struct_declaration(&mut self, decl: &'a StructDecl) -> Result<TypeId> {
        let id = match &decl.name {
            Some(path) => self.named_struct(path)?,
            None => self.add_struct(String::new(), decl.span, self.at.scope),
        };
        if decl.members.is_some() {
            self.define_members(id, decl)?;
        }
        Ok(self.records[id.index()].ty)
    }

    /// `struct Name` declares a name that is unknown, outside any struct around it.
    pub(super) fn declare_elaborated(&mut self, path: &Path) -> Result<()> {
        if path.global
            || !path.qualifiers.is_empty()
            || self.find(path.last.ident, Wanted::Type).is_some()
        {
            return Ok(());
        }
        let in_block = self.scopes.get(self.at.scope).kind == ScopeKind::Block;
        let home = if in_block { self.at.scope } else { self.nearest_namespace() };
        self.within(home, |c| c.named_struct(path)).map(drop)
    }

    fn named_struct(&mut self, path: &Path) -> Result<StructId> {
        let ident = path.last.ident;
        let scope = self.qualifying_scope(path.global, &path.qualifiers)?;
        let known = match scope {
            None if path.last.arguments.is_none() => {
                self.scopes.own(self.at.scope, ident.name).and_then(|entry| entry.ty)
            }
            _ => Some(self.resolve(scope, ident, Wanted::Type)?),
        };
        if let Some(known @ (Entity::Type(_) | Entity::TypeTemplate(_))) = known
            && let ty = self.apply_type(known, &path.last)?.ty
            && let Type::Struct(id) = self.program.types.get(ty)
        {
            return Ok(id);
        }
        let id = self.add_struct(self.qualified_name(Some(ident)), ident.span, self.at.scope);
        self.declare(ident, Entity::Type(Qualified::plain(self.records[id.index()].ty)))
            .map(|()| id)
    }

    /// A declaration without declarators, whose attributes belong to its type.
    pub(super) fn bare_type_declaration(&mut self, decl: &Decl, ty: TypeId) -> Result<()> {
        let Type::Struct(id) = self.program.types.get(ty) else { return Ok(()) };
        let attributes = self.attributes(&decl.attributes, on::TYPE)?;
        let definition = &mut self.program.types.structs[id.index()];
        definition.attributes.extend(attributes);
        if definition.name.is_empty()
            && matches!(self.scopes.get(self.at.scope).kind, ScopeKind::Struct(_))
        {
            return Err(self.error(decl.span, "a struct inside another needs a name or a field"));
        }
        Ok(())
    }

    pub(super) fn define_members(&mut self, id: StructId, decl: &'a StructDecl) -> Result<()> {
        let ident = decl
            .name
            .as_ref()
            .map_or(Ident { name: kw::EMPTY, span: decl.span }, |path| path.last.ident);
        let (record, definition) =
            (&mut self.records[id.index()], &mut self.program.types.structs[id.index()]);
        if std::mem::replace(&mut record.is_defined, true) {
            let earlier = Ident { span: definition.span, ..ident };
            return Err(self.redefinition(ident, earlier));
        }
        (record.is_interface, definition.span) = (decl.is_interface, ident.span);
        let (scope, ty) = (record.scope, record.ty);
        let inside = Position { scope, block: None, open_structs: self.at.open_structs + 1 };
        let outcome = self.placed(inside, |c| {
            let mut outcome = c
                .attributes(&decl.attributes, on::TYPE)
                .map(|list| c.program.types.structs[id.index()].attributes = list);
            for base in &decl.bases {
                outcome = outcome.and(c.add_base(id, base));
            }
            c.declare(ident, Entity::Type(Qualified::plain(ty)))?;
            for member in decl.members.iter().flatten() {
                outcome = outcome.and(c.declaration(member, &mut Vec::new()));
            }
            outcome.and(c.require_within_limits(ty, ident.span))
        });
        self.finish_struct(id, outcome.is_err());
        if self.at.open_structs == 0 {
            std::mem::take(&mut self.work.waiting_methods)
                .into_iter()
                .for_each(|method| self.check_body(method));
        }
        Ok(())
    }

    fn finish_struct(&mut self, id: StructId, has_errors: bool) {
        let definition = &mut self.program.types.structs[id.index()];
        let summary = &mut definition.summary;
        summary.size = summary.size.next_multiple_of(summary.alignment.max(1).into());
        definition.complete = true;
        self.records[id.index()].has_errors = has_errors;
    }

    fn add_base(&mut self, id: StructId, path: &Path) -> Result<()> {
        let span = path.last.ident.span;
        let entity = self.resolve_path(path, Wanted::Type)?;
        let ty = self.apply_type(entity, &path.last)?.ty;
        self.require_storable(ty, "a base", span)?;
        let Type::Struct(base) = self.program.types.get(ty) else {
            return Err(self
                .error(span, format!("a base must be a struct, not a `{}`", self.type_name(ty))));
        };
        if self.records[id.index()].is_interface {
            return Err(self.error(span, "an interface cannot have a base"));
        }
        self.scopes.include(self.at.scope, self.records[base.index()].scope);
        if self.records[base.index()].is_interface {
            return Ok(());
        }
        let summary = self.program.types.summary(ty);
        let definition = &mut self.program.types.structs[id.index()];
        if definition.base.replace(ty).is_some() {
            return Err(
                self.error(span, "only one base may be a struct; the others must be interfaces")
            );
        }
        definition.slots.push(ty);
        definition.summary.append(summary, true);
        Ok(())
    }

    pub(super) fn add_field(
        &mut self,
        owner: StructId,
        decl: &Decl,
        ty: Qualified,
        declarator: &Declarator,
    ) -> Result<()> {
        let ident = declarator.ident;
        self.require_storable(ty.ty, "a field", ident.span)?;
        if let Some(initializer) = &declarator.initializer {
            return Err(self.error(initializer.span, "a field cannot have a default value"));
        } else if matches!(&decl.kind, ast::DeclKind::Variables(written, _) if written.modifiers.has(Modifiers::CONST))
        {
            return Err(self.error(ident.span, "only a `static` field can be `const`"));
        } else if self.records[owner.index()].is_interface {
            return Err(self.error(ident.span, "an interface cannot have fields"));
        }
        if ident.name == kw::EMPTY && declarator.bit_width.is_none() {
            return Err(self.error(ident.span, "only a bit-field can do without a name"));
        }
        self.check_payload_access(&declarator.annotations)?;
        let variable = self.variable(&decl.attributes, ty, declarator, on::FIELD)?;
        if let (Some(width), Some(_)) = (&declarator.bit_width, variable.semantic()) {
            return Err(self.error(width.span, "a bit-field cannot have a semantic"));
        }
        let width = declarator
            .bit_width
            .as_ref()
            .map(|width| self.bit_width(ty.ty, width, ident))
            .transpose()?;
        if width == Some(0) {
            self.records[owner.index()].open_bits = None;
            return Ok(());
        }
        let position = self.records[owner.index()].first_leaves.len() as u32;
        self.push_field(owner, variable, width);
        self.declare(ident, Entity::Field(owner, position))
    }

    fn bit_width(&mut self, ty: TypeId, width: &ast::Expr, ident: Ident) -> Result<u8> {
        let most = match self.program.types.arithmetic(ty) {
            _ if self.options.language < Language::Hlsl2021 => {
                return Err(self.error(width.span, "bit-fields need HLSL 2021"));
            }
            Some((scalar, Shape::Scalar)) if !scalar.is_float() => scalar.stored().size() * 8,
            _ => {
                let text =
                    format!("a bit-field must be an integer, not a `{}`", self.type_name(ty));
                return Err(self.error(ident.span, text));
            }
        };
        let bits = self.constant_integer(width, "a bit-field's width")?;
        if bits < i128::from(ident.name != kw::EMPTY) || bits > most.into() {
            let error =
                Diagnostic::error(width.span, format!("this width must be from 1 to {most} bits"));
            return Err(self.report(error));
        }
        Ok(bits as u8)
    }

    fn push_field(&mut self, owner: StructId, variable: Variable, width: Option<u8>) {
        let types = &mut self.program.types;
        let mut summary = types.summary(variable.ty);
        let slot_type = match (width, types.arithmetic(variable.ty)) {
            (Some(_), Some((Scalar::Bool, _))) => TypeId::UINT,
            (Some(_), Some((scalar, _))) => TypeId::scalar(scalar),
            _ => variable.ty,
        };
        let (record, definition) =
            (&mut self.records[owner.index()], &mut types.structs[owner.index()]);
        let shared = record.open_bits.zip(width).filter(|&(taken, width)| {
            definition.slots.last() == Some(&slot_type)
                && u64::from(taken + width) <= summary.size * 8
        });
        if shared.is_none() {
            definition.slots.push(slot_type);
        }
        let bits = width.map(|width| Bits { offset: shared.map_or(0, |(taken, _)| taken), width });
        record.open_bits = bits.map(|bits| bits.offset + bits.width);
        summary.has_bit_fields |= bits.is_some();
        summary.has_volatile_fields |= variable.modifiers.has(Modifiers::VOLATILE);
        let is_padding = variable.name == kw::EMPTY;
        let leaves = if is_padding { 0 } else { summary.leaves };
        if !is_padding {
            record.first_leaves.push(definition.summary.leaves);
            let slot = definition.slots.len() as u32 - 1;
            definition.fields.push(Field { variable, slot, bits });
        }
        definition.summary.append(Summary { leaves, ..summary }, shared.is_none());
    }
}
