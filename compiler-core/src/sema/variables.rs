//! Declarations of globals, locals and typedefs.
//!
//! Invariant: a variable's type is complete, and its initializer has that type.

use super::attributes::on;
use super::scope::{Entity, ScopeId, ScopeKind, Wanted};
use super::tree::{
    Expr, ExprKind, Global, GlobalId, GlobalKind, Ident, Local, LocalId, Modifiers, Stmt, StmtKind,
    Variable,
};
use super::types::{Type, TypeId};
use super::{Checker, Qualified};
use crate::ShaderModel;
use crate::diagnostic::{Diagnostic, Result};
use crate::source::Span;
use crate::symbol::kw;
use crate::syntax::ast::{self, BaseType, BufferDecl, Decl, Declarator, Specifiers};

const DIRECTIONS: Modifiers = Modifiers::IN.with(Modifiers::OUT);
const HOST_OR_SHARED: Modifiers = Modifiers::EXTERN.with(Modifiers::GROUPSHARED);

/// The types that only Direct3D's effects framework had a use for.
const EFFECT_TYPES: [&str; 17] = [
    "BlendState", "ComputeShader", "DepthStencilState", "DepthStencilView", "DomainShader", "GeometryShader", "HullShader",
    "PixelShader", "RasterizerState", "RenderTargetView", "Texture", "VertexShader", "pixelfragment", "pixelshader", "texture",
    "vertexfragment", "vertexshader",
];

impl<'a> Checker<'a> {
    pub(super) fn variables(
        &mut self,
        decl: &'a Decl,
        specifiers: &'a Specifiers,
        declarators: &'a [Declarator],
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        if self.is_effect_object(specifiers) {
            let text = "this object is ignored: effect syntax has no meaning in a shader";
            self.diagnostics.warn(Diagnostic::warning("effects-syntax", specifiers.span, text));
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

    fn is_effect_object(&mut self, specifiers: &Specifiers) -> bool {
        let BaseType::Named(path) = &specifiers.base else { return false };
        let ident = path.last.ident;
        !matches!(self.predeclared.get(ident.name.index()), Some(Some(Some(_))))
            && path.qualifiers.is_empty()
            && self.find(ident, Wanted::Type).is_none()
            && EFFECT_TYPES.contains(&self.symbols.text(ident.name))
    }

    fn deduced_type(
        &mut self,
        specifiers: &Specifiers,
        declarator: &Declarator,
    ) -> Result<Qualified> {
        let Some(initializer) = &declarator.initializer else {
            return Err(self
                .diagnostics
                .error(declarator.ident.span, "`auto` needs an initializer"));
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
        let ty = self.with_dimensions(base, &declarator.dimensions, span)?;
        if ty.modifiers.has(Modifiers::TYPEDEF) {
            return self.name_attributes(decl, ty.ty).and_then(|()| self.typedef(declarator, ty));
        } else if ty.modifiers.has(DIRECTIONS) {
            return Err(self.diagnostics.error(span, "only a parameter can be `in` or `out`"));
        }
        let is_static = ty.modifiers.has(Modifiers::STATIC);
        match self.scopes.get(self.scope).kind {
            ScopeKind::Struct(owner) if !is_static => {
                return self.add_field(owner, decl, ty, declarator);
            }
            _ if declarator.bit_width.is_some() => {
                return Err(self.diagnostics.error(span, "only a field can have a width in bits"));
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
            return Err(self.diagnostics.error(initializer.span, "a typedef has no value"));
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
    fn require_variable_type(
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

    fn global_kind(&mut self, ty: Qualified, span: Span) -> Result<GlobalKind> {
        let has = |modifier| ty.modifiers.has(modifier);
        let in_function = self.scopes.get(self.scope).kind == ScopeKind::Block;
        let is_object = self
            .program
            .types
            .as_object(self.program.types.innermost(ty.ty))
            .is_some_and(|o| o.kind.is_resource());
        Ok(match self.block {
            _ if has(Modifiers::STATIC.with(Modifiers::GROUPSHARED))
                && has(Modifiers::UNIFORM.with(Modifiers::EXTERN)) =>
            {
                return Err(self.diagnostics.error(
                    span,
                    "a variable that the host sets cannot be `static` or `groupshared`",
                ));
            }
            _ if has(Modifiers::GROUPSHARED) => GlobalKind::Groupshared,
            _ if in_function => GlobalKind::LocalStatic,
            _ if has(Modifiers::STATIC) || ty.ty == TypeId::STRING => GlobalKind::Static,
            Some(block) if !is_object => GlobalKind::Member(block),
            _ => GlobalKind::External,
        })
    }

    fn global_declaration(
        &mut self,
        decl: &Decl,
        ty: Qualified,
        declarator: &Declarator,
    ) -> Result<GlobalId> {
        let id = self.unnamed_global(decl, ty, declarator)?;
        let Global { variable, kind, .. } = &self.program.globals[id.index()];
        if let (Some(block), GlobalKind::Groupshared) = (self.block, kind) {
            // DXC leaves room for it in the buffer, and hosts rely on the offsets after it.
            let unused = Variable { modifiers: Modifiers::NONE, ..variable.clone() };
            self.add_global(unused, GlobalKind::Member(block));
        }
        let is_heap = self.symbols.text(declarator.ident.name).ends_with("DescriptorHeap") && self.predeclared(declarator.ident.name).is_some();
        if is_heap && self.scope == ScopeId::GLOBAL && self.options.shader_model >= ShaderModel(6, 6) {
            return Err(self.diagnostics.error(declarator.ident.span, "since shader model 6.6 this name is built in"));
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
        let kind = self.global_kind(ty, span)?;
        if ty.ty == TypeId::STRING && declarator.initializer.is_some() {
            ty.modifiers = ty.modifiers.with(Modifiers::CONST);
        } else {
            let is_bound =
                kind == GlobalKind::External && self.program.types.summary(ty.ty).has_resources;
            let is_member = matches!(self.scopes.get(self.scope).kind, ScopeKind::Struct(_));
            self.require_variable_type(
                ty.ty,
                is_bound || is_member || declarator.initializer.is_some(),
                span,
            )?;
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
        let prefix = self.scopes.prefix(self.scope);
        self.program.globals.push(Global { variable, kind, prefix, initializer: None });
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
            self.diagnostics.warn(Diagnostic::warning("groupshared-initializer", value.span, text));
        } else {
            let value = self.as_known(value);
            self.program.globals[id.index()].initializer = Some(value);
        }
        Ok(())
    }

    /// A constant in place of the `const` array or struct that holds it.
    fn as_known(&self, value: Expr) -> Expr {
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
            return Err(self.diagnostics.error(ident.span, text));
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
            return Ok((self.scope, self.scope));
        };
        let is_arguments = |&scope: &ScopeId| self.scopes.get(scope).kind == ScopeKind::Arguments;
        let arguments: Vec<_> = self.scopes.outwards(self.scope).take_while(is_arguments).collect();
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
        let outer = self.block.replace(block);
        self.declarations(&buffer.members);
        self.block = outer;
        let count = self.program.globals.len();
        if let GlobalKind::Block { end, .. } = &mut self.program.globals[block.index()].kind {
            *end = count;
        }
        notes.map(drop)
    }

    pub(super) fn add_local(&mut self, variable: Variable) -> Result<LocalId> {
        if self.body.function.is_none() {
            return Err(self
                .diagnostics
                .error(variable.span, "this needs a variable, so it must be inside a function"));
        }
        self.body.locals.push(Local { variable, mutated: false, by_reference: false });
        self.body.constants.push(None);
        Ok(LocalId::new(self.body.locals.len() - 1))
    }

    /// A variable without a name, which is declared at the start of the function.
    pub(super) fn temporary(&mut self, ty: TypeId, span: Span) -> Result<Expr> {
        let (modifiers, order) = (Modifiers::NONE, self.options.matrix_order);
        let id =
            self.add_local(Variable { name: kw::EMPTY, ty, span, modifiers, order, notes: None })?;
        self.body.temporaries.push(Stmt { kind: StmtKind::Local(id, None), span });
        Ok(Expr::new(ExprKind::Local(id), ty, span))
    }

    fn local_declaration(
        &mut self,
        decl: &Decl,
        ty: Qualified,
        declarator: &Declarator,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let (ident, span) = (declarator.ident, decl.span);
        if ty.modifiers.has(HOST_OR_SHARED) {
            return Err(self
                .diagnostics
                .error(ident.span, "a local variable cannot be `groupshared` or `extern`"));
        }
        self.require_variable_type(ty.ty, declarator.initializer.is_some(), ident.span)?;
        let variable = self.variable(&decl.attributes, ty, declarator, on::LOCAL)?;
        let id = self.add_local(variable)?;
        self.declare_local(ident, id)?;
        let Some(initializer) = &declarator.initializer else {
            out.push(Stmt { kind: StmtKind::Local(id, None), span });
            return Ok(());
        };
        self.body.initializing = Some((id, false));
        let value = self.initializer(ty.ty, initializer);
        let reads_itself = matches!(self.body.initializing.take(), Some((_, true)));
        let value = value.inspect_err(|_| self.forget_incomplete(ident, ty.ty, ty.modifiers))?;
        self.body.locals[id.index()].variable.ty = value.ty;
        if ty.modifiers.has(Modifiers::CONST) {
            self.remember_constant(ident, id, &value);
        }
        out.push(Stmt { kind: StmtKind::Local(id, Some(value)), span });
        if reads_itself && let Some(declaration) = out.pop() {
            let (declaration, assignment) = self.split_declaration(declaration);
            out.push(declaration);
            out.extend(
                assignment.map(|assignment| Stmt { kind: StmtKind::Expr(assignment), span }),
            );
        }
        Ok(())
    }

    fn declare_local(&mut self, ident: Ident, id: LocalId) -> Result<()> {
        let entity =
            self.body.function.map_or(Entity::Error, |function| Entity::Local(function, id));
        if !self.body.loop_variables.is_empty()
            && let Some(&earlier) = self.scopes.own(self.scope, ident.name)
            && matches!(earlier.value, Some(Entity::Local(_, old)) if self.body.loop_variables.iter().any(|range| range.contains(&old.0) || range.contains(&id.0)))
        {
            let text = format!(
                "`{}` is declared again, and hides the first from here on",
                self.symbols.text(ident.name)
            );
            let warning = Diagnostic::warning("for-redefinition", ident.span, text);
            self.diagnostics.warn(
                warning.label(
                    earlier.ident.span,
                    "before HLSL 2021 a `for` loop's variable outlives it",
                ),
            );
            self.scopes.define(self.scope, ident, entity);
            return Ok(());
        }
        self.declare(ident, entity)
    }

    /// A variable whose value or length is missing would cause more errors.
    fn forget_incomplete(&mut self, ident: Ident, ty: TypeId, modifiers: Modifiers) {
        if modifiers.has(Modifiers::CONST)
            || matches!(self.program.types.get(ty), Type::Array(_, None))
        {
            self.scopes.forget(self.scope, ident);
        }
    }

    fn remember_constant(&mut self, ident: Ident, id: LocalId, value: &Expr) {
        if let ExprKind::Scalar(bits) = value.kind {
            self.scopes.define(self.scope, ident, Entity::Constant(value.ty, bits));
        } else if self.known_scalars(value).is_some() {
            self.body.constants[id.index()] = Some(self.as_known(value.clone()));
        }
    }

    /// Turns the initializer of a local into an assignment, so that the two can stand apart.
    pub(super) fn split_declaration(&mut self, declaration: Stmt) -> (Stmt, Option<Expr>) {
        let Stmt { kind: StmtKind::Local(id, value), span } = declaration else {
            return (declaration, None);
        };
        let local = &mut self.body.locals[id.index()];
        local.mutated = true;
        let (ty, target) =
            (local.variable.ty, Expr::new(ExprKind::Local(id), local.variable.ty, span));
        let assignment =
            value.map(|value| Expr::new(ExprKind::Assign(Box::new([target, value])), ty, span));
        (Stmt { kind: StmtKind::Local(id, None), span }, assignment)
    }
}
