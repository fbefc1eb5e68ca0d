//! Declarations: the dispatch, namespaces, `using` and enums.
//!
//! Invariant: a declaration with an error still declares its names, as errors, so it is told once.

use super::constant::integer_value;
use super::scope::{Entity, ScopeId, ScopeKind, Wanted};
use super::tree::{Ident, Stmt};
use super::types::{Enum, EnumId, Scalar, Shape, Type, TypeId};
use super::{Checker, Qualified};
use crate::diagnostic::Result;
use crate::ops::{ScalarType, fold};
use crate::symbol::kw;
use crate::syntax::ast::{self, Decl, DeclKind, EnumDecl, Path};

impl<'a> Checker<'_, 'a> {
    pub(crate) fn declarations(&mut self, decls: &'a [Decl]) {
        for decl in decls {
            self.declaration(decl, &mut Vec::new()).ok();
        }
    }

    /// `out` gets the statements that declare locals.
    pub(super) fn declaration(&mut self, decl: &'a Decl, out: &mut Vec<Stmt>) -> Result<()> {
        self.check_error_limit(decl.span)?;
        match &decl.kind {
            DeclKind::Variables(specifiers, declarators) => {
                self.variables(decl, specifiers, declarators, out)
            }
            DeclKind::Function(function) => self.function_declaration(decl, function),
            DeclKind::Buffer(buffer) => self.buffer_declaration(decl, buffer),
            DeclKind::Namespace(ident, members) => self.namespace(*ident, members),
            DeclKind::UsingNamespace(path) => self.using_namespace(path),
            DeclKind::Using(path) => {
                self.using(path).inspect_err(|_| self.declare_failed(path.last.ident))
            }
            DeclKind::Alias(ident, name) => {
                let ty = self.type_id(name).inspect_err(|_| self.declare_failed(*ident))?;
                self.declare(*ident, Entity::Type(ty)).and(self.name_attributes(decl, ty.ty))
            }
            DeclKind::Template(parameters, inner) => self.template_declaration(parameters, inner),
            DeclKind::Instantiation(inner) => match &inner.kind {
                DeclKind::Function(function) if self.options.describes_functions => {
                    self.instantiate_function(inner, function)
                }
                // It only asks for what is made on demand anyway.
                _ => Ok(()),
            },
            DeclKind::StaticAssert(condition, message) => {
                self.static_assert(condition, message.as_deref())
            }
            DeclKind::Error(names) if names.is_empty() => self.diagnostics.check(),
            DeclKind::Error(names) => {
                names.iter().for_each(|&ident| self.declare_failed(ident));
                Err(self.depends_on_error(decl.span))
            }
        }
    }

    /// A name with the namespaces and structs around the current scope.
    pub(super) fn qualified_name(&self, ident: Option<Ident>) -> String {
        match ident {
            Some(ident) if ident.name != kw::EMPTY => {
                format!("{}{}", self.scopes.prefix(self.at.scope), self.symbols.text(ident.name))
            }
            _ => String::new(),
        }
    }

    fn namespace(&mut self, ident: Ident, members: &'a [Decl]) -> Result<()> {
        let scope = match self.scopes.own(self.at.scope, ident.name).and_then(|entry| entry.ty) {
            Some(entity @ Entity::Namespace(scope)) => {
                self.record_use(Some(self.at.scope), ident, entity);
                scope
            }
            _ if ident.name == kw::VK && self.at.scope == ScopeId::GLOBAL => ScopeId::VK,
            _ => {
                let scope = self.scopes.add_named(
                    ScopeKind::Namespace,
                    self.at.scope,
                    &self.qualified_name(Some(ident)),
                );
                self.declare(ident, Entity::Namespace(scope))?;
                scope
            }
        };
        if ident.name == kw::EMPTY {
            self.scopes.include(self.at.scope, scope);
        }
        self.within(scope, |c| c.declarations(members));
        Ok(())
    }

    fn using_namespace(&mut self, path: &Path) -> Result<()> {
        let Entity::Namespace(namespace) = self.resolve_path(path, Wanted::Type)? else {
            let text = format!("`{}` is not a namespace", self.symbols.text(path.last.ident.name));
            return Err(self.error(path.last.ident.span, text));
        };
        self.scopes.include(self.at.scope, namespace);
        Ok(())
    }

    fn using(&mut self, path: &Path) -> Result<()> {
        let ident = path.last.ident;
        match self.resolve_path(path, Wanted::Any)? {
            Entity::Functions(id) => {
                let members = self.overload_list(id, ident.span)?;
                members
                    .into_iter()
                    .try_for_each(|member| self.add_overload(self.at.scope, ident, member))
            }
            entity => {
                self.scopes.define(self.at.scope, ident, entity);
                Ok(())
            }
        }
    }

    fn static_assert(&mut self, condition: &ast::Expr, message: Option<&str>) -> Result<()> {
        if self.constant_integer(condition, "the condition of a static assertion")? != 0 {
            return Ok(());
        }
        let message = message.map_or(String::new(), |message| format!(": {message}"));
        Err(self.error(condition.span, format!("static assertion failed{message}")))
    }

    pub(super) fn enum_declaration(&mut self, decl: &EnumDecl) -> Result<TypeId> {
        let scalar = self.underlying_scalar(decl).inspect_err(|_| {
            let enumerators = decl.enumerators.iter().flatten().map(|enumerator| enumerator.0);
            decl.ident.into_iter().chain(enumerators).for_each(|ident| self.declare_failed(ident));
        })?;
        let id = match self.empty_enum(decl.ident) {
            Some(id) => id,
            None => self.add_enum(decl, scalar)?,
        };
        let ty = self.program.types.intern(Type::Enum(id));
        let mut next = 0;
        for (ident, value) in decl.enumerators.iter().flatten() {
            let declared = self.within(self.enum_scopes[id.index()], |c| {
                let value = value.as_ref().map_or(Ok(next), |value| c.enumerator_value(value))?;
                let bits = fold::convert(ScalarType::I64, scalar.stored(), value as u64);
                next = integer_value(scalar, bits) + 1;
                c.program.types.enums[id.index()].enumerators.push((ident.name, bits, ident.span));
                c.declare(*ident, Entity::Constant(TypeId::scalar(scalar), bits)).map(|()| bits)
            });
            match declared {
                Ok(_) if decl.scoped => {}
                Ok(bits) => _ = self.declare(*ident, Entity::Constant(ty, bits)),
                Err(_) => self.declare_failed(*ident),
            }
        }
        // Inside the braces an enumerator is an integer; from here on it has the enum's type.
        for &(name, bits, span) in &self.program.types.enums[id.index()].enumerators {
            self.scopes.define(
                self.enum_scopes[id.index()],
                Ident { name, span },
                Entity::Constant(ty, bits),
            );
        }
        Ok(ty)
    }

    fn enumerator_value(&mut self, value: &ast::Expr) -> Result<i128> {
        self.constant_integer(value, "an enumerator's value")
    }

    fn underlying_scalar(&mut self, decl: &EnumDecl) -> Result<Scalar> {
        let Some(name) = &decl.underlying else { return Ok(Scalar::Int) };
        match self.type_id(name)?.ty.as_numeric() {
            Some((scalar, Shape::Scalar)) if !scalar.is_float() => Ok(scalar),
            _ => {
                Err(self
                    .error(name.specifiers.span, "an enum's underlying type must be an integer"))
            }
        }
    }

    /// The enum of this name that was declared here without its enumerators.
    fn empty_enum(&self, ident: Option<Ident>) -> Option<EnumId> {
        let Entity::Type(known) = self.scopes.own(self.at.scope, ident?.name)?.ty? else {
            return None;
        };
        match self.program.types.get(known.ty) {
            Type::Enum(id) if self.program.types.enums[id.index()].enumerators.is_empty() => {
                Some(id)
            }
            _ => None,
        }
    }

    fn add_enum(&mut self, decl: &EnumDecl, scalar: Scalar) -> Result<EnumId> {
        let (id, name) = (EnumId::new(self.enum_scopes.len()), self.qualified_name(decl.ident));
        self.enum_scopes.push(self.scopes.add_named(ScopeKind::Enum, self.at.scope, &name));
        let (span, scoped) = (decl.ident.map_or(decl.span, |ident| ident.span), decl.scoped);
        self.program.types.enums.push(Enum { name, span, scalar, scoped, enumerators: Vec::new() });
        let ty = self.program.types.intern(Type::Enum(id));
        decl.ident
            .map_or(Ok(()), |ident| self.declare(ident, Entity::Type(Qualified::plain(ty))))
            .map(|()| id)
    }
}
