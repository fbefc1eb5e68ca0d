//! Declarations of variables and typedefs.
//!
//! Invariant: a variable's type is complete, and its initializer has that type.

use super::attributes::on;
use super::checker::Position;
use super::scope::{Entity, ScopeId, ScopeKind, Wanted};
use super::tree::{
    Expr, ExprKind, Global, GlobalId, GlobalKind, Ident, Modifiers, Stmt, StmtKind, Variable,
};
use super::types::{Type, TypeId};
use super::{Checker, Qualified};
use crate::ShaderModel;
use crate::cow::Cow;
use crate::diagnostic::Result;
use crate::source::Span;
use crate::syntax::ast::{self, BaseType, BufferDecl, Decl, Declarator, Specifiers};

impl<'a> Checker<'_, 'a> {
    pub(super) fn variables(
        &mut self,
        decl: &'a Decl,
        specifiers: &'a Specifiers,
        declarators: &'a [Declarator],
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        if self.is_ignored_object(specifiers) {
            return Ok(());
        }
        let is_auto = matches!(specifiers.base, BaseType::Auto);
        let base = if is_auto {
            Ok(Qualified::plain(TypeId::ERROR))
        } else {
            self.declared_type(specifiers)
        };
        if let (Ok(base), []) = (base, declarators) {
            return self.bare_type_declaration(decl, base.ty);
        }
        let mut outcome = base.map(drop);
        for declarator in declarators {
            let declared = base.and_then(|base| {
                let base = if is_auto { self.deduced_type(specifiers, declarator)? } else { base };
                self.variable_declaration(decl, base, declarator, out)
            });
            if declared.is_err() {
                self.declare_failed(declarator.ident);
                outcome = declared;
            }
        }
        outcome
    }

    fn deduced_type(
        &mut self,
        specifiers: &Specifiers,
        declarator: &Declarator,
    ) -> Result<Qualified> {
        let Some(initializer) = &declarator.initializer else {
            return Err(self.error(declarator.ident.span, "`auto` needs an initializer"));
        };
        let mark = self.diagnostics.mark();
        let ty = self.type_of(initializer)?;
        // The initializer is checked again, and would repeat its warnings.
        self.diagnostics.take_since(mark);
        self.qualify(Qualified::plain(ty), specifiers)
    }

    fn variable_declaration(
        &mut self,
        decl: &'a Decl,
        base: Qualified,
        declarator: &'a Declarator,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let span = declarator.ident.span;
        // What follows the name of a member is in the scope of its struct.
        let (_, scope) = self.scopes_of_definition(false, &declarator.qualifiers)?;
        let ty = self.within(scope, |c| c.with_dimensions(base, &declarator.dimensions, span))?;
        if ty.modifiers.has(Modifiers::TYPEDEF) {
            return self.name_attributes(decl, ty.ty).and_then(|()| self.typedef(declarator, ty));
        }
        let is_static = ty.modifiers.has(Modifiers::STATIC);
        let kind = self.scopes.get(self.at.scope).kind;
        let target = match kind {
            ScopeKind::Block => on::LOCAL,
            ScopeKind::Struct(_) => on::FIELD,
            _ => on::GLOBAL,
        };
        self.check_modifiers(ty.modifiers, target, span)?;
        match kind {
            ScopeKind::Struct(owner) if !is_static => {
                return self.add_field(owner, decl, ty, declarator);
            }
            _ if declarator.bit_width.is_some() => {
                return Err(self.error(span, "only a field can have a width in bits"));
            }
            _ if !declarator.qualifiers.is_empty() => return self.define_outside(ty, declarator),
            ScopeKind::Block if !is_static => {
                return self.local_declaration(decl, ty, declarator, out);
            }
            _ => {}
        }
        let id = self.global_declaration(decl, ty, declarator)?;
        let global = &self.program.globals[id.index()];
        if global.kind == GlobalKind::LocalStatic
            && global.initializer.as_ref().is_some_and(|value| value.scalars().is_none())
        {
            out.push(Stmt { kind: StmtKind::InitializeOnce(id), span: decl.span });
        }
        Ok(())
    }

    fn typedef(&mut self, declarator: &Declarator, ty: Qualified) -> Result<()> {
        if let Some(initializer) = &declarator.initializer {
            return Err(self.error(initializer.span, "a typedef has no value"));
        }
        let name = self.qualified_name(Some(declarator.ident));
        let unnamed = match self.program.types.get(ty.ty) {
            Type::Struct(id) => Some(&mut self.program.types.structs[id.index()].name),
            Type::Enum(id) => Some(&mut self.program.types.enums[id.index()].name),
            _ => None,
        };
        if let Some(unnamed) = unnamed.filter(|unnamed| unnamed.is_empty()) {
            *unnamed = name;
        }
        self.declare(declarator.ident, Entity::Type(ty.as_type()))
    }

    /// What any declarator makes, with the attributes that its sort, `target`, may have.
    pub(super) fn variable(
        &mut self,
        attributes: &[ast::Attribute],
        ty: Qualified,
        declarator: &Declarator,
        target: u8,
    ) -> Result<Variable> {
        let mut notes = self.notes(attributes, &declarator.annotations, target)?;
        if !self.type_attributes.is_empty() {
            self.add_type_attributes(ty.ty, &mut notes);
        }
        Ok(Variable {
            name: declarator.ident.name,
            ty: ty.ty,
            span: declarator.ident.span,
            modifiers: ty.modifiers,
            order: ty.order.unwrap_or(self.options.matrix_order),
            notes,
        })
    }

    /// Checks a type whose array length an initializer may still give.
    pub(super) fn require_variable_type(
        &mut self,
        ty: TypeId,
        may_be_unbounded: bool,
        span: Span,
    ) -> Result<()> {
        match self.program.types.get(ty) {
            Type::Numeric(..) => Ok(()),
            Type::Array(_, None) if may_be_unbounded => Ok(()),
            _ => self.require_storable(ty, "a variable", span),
        }
    }

    fn global_kind(&self, ty: Qualified) -> GlobalKind {
        let has = |modifier| ty.modifiers.has(modifier);
        let in_function = self.scopes.get(self.at.scope).kind == ScopeKind::Block;
        let is_object = self
            .program
            .types
            .as_object(self.program.types.innermost(ty.ty))
            .is_some_and(|o| o.kind.is_resource());
        match self.at.block {
            _ if has(Modifiers::GROUPSHARED) => GlobalKind::Groupshared,
            _ if in_function => GlobalKind::LocalStatic,
            _ if has(Modifiers::STATIC) || ty.ty == TypeId::STRING => GlobalKind::Static,
            Some(block) if !is_object => GlobalKind::Member(block),
            _ => GlobalKind::External,
        }
    }

    fn global_declaration(
        &mut self,
        decl: &Decl,
        ty: Qualified,
        declarator: &Declarator,
    ) -> Result<GlobalId> {
        let id = self.unnamed_global(decl, ty, declarator)?;
        let Global { variable, kind, .. } = &*self.program.globals[id.index()];
        if let (Some(block), GlobalKind::Groupshared) = (self.at.block, kind) {
            // DXC leaves room for it in the buffer, and hosts rely on the offsets after it.
            let unused = Variable { modifiers: Modifiers::NONE, ..variable.clone() };
            self.add_global(unused, GlobalKind::Member(block));
        }
        let is_heap = self.symbols.text(declarator.ident.name).ends_with("DescriptorHeap")
            && self.predeclared(declarator.ident.name).is_some();
        if is_heap
            && self.at.scope == ScopeId::GLOBAL
            && self.options.shader_model >= ShaderModel(6, 6)
        {
            return Err(
                self.error(declarator.ident.span, "since shader model 6.6 this name is built in")
            );
        }
        self.declare(declarator.ident, Entity::Global(id))?;
        self.initialize_global(id, declarator).map(|()| id)
    }

    /// A global that is in no scope and has no initializer yet.
    pub(super) fn unnamed_global(
        &mut self,
        decl: &Decl,
        mut ty: Qualified,
        declarator: &Declarator,
    ) -> Result<GlobalId> {
        let span = declarator.ident.span;
        let kind = self.global_kind(ty);
        if ty.ty == TypeId::STRING && declarator.initializer.is_some() {
            ty.modifiers = ty.modifiers.with(Modifiers::CONST);
        } else {
            let is_bound =
                kind == GlobalKind::External && self.program.types.summary(ty.ty).has_resources;
            let is_member = matches!(self.scopes.get(self.at.scope).kind, ScopeKind::Struct(_));
            let is_defined = !is_member || declarator.initializer.is_some();
            // A member that is only declared may have the type of the struct that it is in.
            if is_defined || self.program.types.as_struct(ty.ty).is_none() {
                let may_be_unbounded = is_bound || is_member || declarator.initializer.is_some();
                self.require_variable_type(ty.ty, may_be_unbounded, span)?;
            }
        }
        let variable = self.variable(&decl.attributes, ty, declarator, on::GLOBAL)?;
        Ok(self.add_global(variable, kind))
    }

    fn add_global(&mut self, variable: Variable, kind: GlobalKind) -> GlobalId {
        let id = GlobalId::new(self.program.globals.len());
        if let GlobalKind::Member(block) = kind
            && let GlobalKind::Block { members, .. } = &mut self.program.globals[block.index()].kind
        {
            members.push(id);
        }
        let prefix = self.scopes.prefix(self.at.scope);
        self.program.globals.push(Cow::from(Global {
            variable,
            kind,
            prefix,
            initializer: None,
            is_reassigned: false,
        }));
        id
    }

    pub(super) fn initialize_global(
        &mut self,
        id: GlobalId,
        declarator: &Declarator,
    ) -> Result<()> {
        let Some(initializer) = &declarator.initializer else { return Ok(()) };
        let Variable { ty, modifiers, .. } = self.program.globals[id.index()].variable;
        let value = self.initializer(ty, initializer);
        let value =
            value.inspect_err(|_| self.forget_incomplete(declarator.ident, ty, modifiers))?;
        let global = &mut self.program.globals[id.index()];
        global.variable.ty = value.ty;
        if global.kind == GlobalKind::Groupshared {
            let text = "the initializer of a `groupshared` variable has no effect";
            self.warn("groupshared-initializer", value.span, text);
        } else {
            let value = self.as_known(value);
            self.program.globals[id.index()].initializer = Some(value);
        }
        Ok(())
    }

    /// A constant in place of the `const` array or struct that holds it.
    pub(super) fn as_known(&self, value: Expr) -> Expr {
        let held = match value.kind {
            ExprKind::Global(id) => self.global_constant(id),
            ExprKind::Local(id) => self.body.constants[id.index()].as_ref(),
            _ => None,
        };
        held.map_or(value, Expr::clone)
    }

    /// `int Owner::name = value;`
    fn define_outside(&mut self, ty: Qualified, declarator: &Declarator) -> Result<()> {
        let (home, scope) = self.scopes_of_definition(false, &declarator.qualifiers)?;
        let ident = declarator.ident;
        let Entity::Global(id) = self.resolve(Some(home), ident, Wanted::Any)? else {
            let text = format!("`{}` is not a static variable", self.symbols.text(ident.name));
            return Err(self.error(ident.span, text));
        };
        let (types, global) = (&self.program.types, &mut self.program.globals[id.index()]);
        let earlier = Ident { span: global.variable.span, ..ident };
        let fits = match (types.get(global.variable.ty), types.get(ty.ty)) {
            (Type::Array(a, None), Type::Array(b, _)) => {
                global.variable.ty = ty.ty;
                a == b
            }
            (Type::Array(a, _), Type::Array(b, None)) => a == b,
            (a, b) => a == b,
        };
        if !fits || global.initializer.is_some() && declarator.initializer.is_some() {
            return Err(self.redefinition(ident, earlier));
        }
        self.require_variable_type(ty.ty, true, ident.span)?;
        self.within(scope, |c| c.initialize_global(id, declarator))
    }

    /// The scope that a qualified definition belongs to, and the one in which it is checked, which
    /// also has the arguments of the templates around the definition.
    pub(super) fn scopes_of_definition(
        &mut self,
        global: bool,
        qualifiers: &[ast::Segment],
    ) -> Result<(ScopeId, ScopeId)> {
        let Some(home) = self.qualifying_scope(global, qualifiers)? else {
            return Ok((self.at.scope, self.at.scope));
        };
        let is_arguments = |&scope: &ScopeId| self.scopes.get(scope).kind == ScopeKind::Arguments;
        let arguments: Vec<_> =
            self.scopes.outwards(self.at.scope).take_while(is_arguments).collect();
        if arguments.is_empty() {
            return Ok((home, home));
        }
        let scope = self.scopes.add(ScopeKind::Arguments, home);
        arguments.into_iter().for_each(|outer| self.scopes.include(scope, outer));
        Ok((home, scope))
    }

    pub(super) fn buffer_declaration(&mut self, decl: &Decl, buffer: &'a BufferDecl) -> Result<()> {
        let notes = self.notes(&decl.attributes, &buffer.annotations, on::GLOBAL);
        let (name, span) = (buffer.ident.name, buffer.ident.span);
        let (ty, modifiers, order) = (TypeId::VOID, Modifiers::NONE, self.options.matrix_order);
        let variable =
            Variable { name, ty, span, modifiers, order, notes: notes.clone().unwrap_or(None) };
        let block = self.add_global(
            variable,
            GlobalKind::Block { is_tbuffer: buffer.is_tbuffer, members: Vec::new(), end: 0 },
        );
        self.record_declaration(buffer.ident, Entity::Global(block));
        self.placed(Position { block: Some(block), ..self.at }, |c| {
            c.declarations(&buffer.members)
        });
        let count = self.program.globals.len();
        if let GlobalKind::Block { end, .. } = &mut self.program.globals[block.index()].kind {
            *end = count;
        }
        notes.map(drop)
    }
}
