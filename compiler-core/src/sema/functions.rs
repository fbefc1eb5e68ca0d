//! Declarations of functions.
//!
//! Invariant: a function has one id for all its declarations.

use super::attributes::on;
use super::overload::{Callee, Overload, Overloads};
use super::scope::{Entity, OverloadsId, ScopeId, ScopeKind, Wanted};
use super::tree::{Function, FunctionId, Ident, Local, Modifiers, Variable};
use super::types::ObjectKind::{LineStream, PointStream, TriangleStream};
use super::types::{Object, Type, TypeId};
use super::{Checker, Qualified};
use crate::Language;
use crate::diagnostic::{Diagnostic, Extension, Result};
use crate::source::Span;
use crate::syntax::ast::{self, BaseType, Decl, FunctionDecl, Parameter};

/// What the checker knows of a function besides its place in the typed tree.
#[derive(Clone)]
pub(super) struct Signature<'a> {
    /// For each parameter, or empty if none has one.
    pub defaults: Vec<Option<(&'a ast::Expr, ScopeId)>>,
    pub is_const: bool,
    /// False only once it is known not to.
    pub may_write_object: bool,
    pub is_defined: bool,
    /// The body that is still to be checked, and the scope around it.
    pub unchecked: Option<(&'a ast::Stmt, ScopeId)>,
    /// Its first call: where, in which function, and how many such calls lead there.
    pub first_call: Option<(Span, Option<FunctionId>, u32)>,
}

/// One declaration, without its body.
pub(super) struct Header<'a> {
    pub function: Function,
    signature: Signature<'a>,
}

/// The operators that HLSL does not let a program define.
const FIXED_OPERATORS: [&str; 14] =
    ["", "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "++", "--"];

fn is_operator(name: &str) -> bool {
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    name.strip_prefix("operator").is_some_and(|rest| !rest.starts_with(is_letter))
}

fn parameter_key(local: &Local) -> (TypeId, bool) {
    (local.variable.ty, local.variable.modifiers.has(Modifiers::OUT))
}

impl<'a> Checker<'_, 'a> {
    pub(super) fn function_declaration(
        &mut self,
        decl: &'a Decl,
        syntax: &'a FunctionDecl,
    ) -> Result<()> {
        let (name, is_qualified) = (syntax.name.last.ident, !syntax.name.qualifiers.is_empty());
        let (mut home, scope) =
            self.scopes_of_definition(syntax.name.global, &syntax.name.qualifiers)?;
        if self.scopes.get(home).kind == ScopeKind::Block {
            home = self.nearest_namespace();
        }
        let header = self.within(scope, |c| c.function_header(decl, syntax, home));
        let header = header.inspect_err(|_| self.within(home, |c| c.declare_failed(name)))?;
        let id = match self.same_function(home, name, &header) {
            Some(id) => self.redeclare(id, header, syntax).map(|()| id)?,
            None if is_qualified => {
                self.resolve(Some(home), name, Wanted::Function)?;
                let text = format!(
                    "no declaration of `{}` has these parameters",
                    self.symbols.text(name.name)
                );
                return Err(self.error(name.span, text));
            }
            None => {
                let id = self.add_function(header);
                self.add_overload(
                    home,
                    name,
                    Overload { callee: Callee::Function(id), span: name.span },
                )?;
                id
            }
        };
        self.record_function(name.span, id);
        self.define_function(id, syntax, scope);
        self.require_trailing_defaults(id, syntax)
    }

    fn require_trailing_defaults(&mut self, id: FunctionId, syntax: &FunctionDecl) -> Result<()> {
        let defaults = self.signatures[id.index()].defaults.iter().zip(&syntax.parameters);
        let Some((_, parameter)) = defaults
            .skip_while(|(default, _)| default.is_none())
            .find(|(default, _)| default.is_none())
        else {
            return Ok(());
        };
        let text = "a parameter after one with a default needs a default too";
        Err(self.error(parameter.declarator.ident.span, text))
    }

    /// Checks a declaration in the current scope. `home` is the scope that it is a member of.
    pub(super) fn function_header(
        &mut self,
        decl: &Decl,
        syntax: &'a FunctionDecl,
        home: ScopeId,
    ) -> Result<Header<'a>> {
        let ident = syntax.name.last.ident;
        self.require_definable(ident)?;
        let mut result = self.function_result(decl, syntax);
        let mut locals = Vec::with_capacity(syntax.parameters.len());
        for parameter in &syntax.parameters {
            match self.parameter(parameter) {
                Ok(local) => locals.push(local),
                Err(reported) => result = Err(reported),
            }
        }
        let result = result?;
        let member_of = match self.scopes.get(home).kind {
            ScopeKind::Struct(id) => Some(self.records[id.index()].ty),
            _ => None,
        };
        if member_of.is_none() && is_operator(self.symbols.text(ident.name)) {
            self.diagnostics.extension(ident.span, Extension::FreeOperator);
        }
        let function = Function {
            prefix: self.scopes.prefix(home),
            owner: member_of.filter(|_| !result.modifiers.has(Modifiers::STATIC)),
            is_nested: member_of.is_some() || self.scopes.get(self.at.scope).is_lazy,
            result,
            parameter_count: locals.len(),
            locals,
            body: None,
            calls: Vec::new(),
            span: decl.span,
        };
        let signature = Signature {
            defaults: self.default_values(syntax, &function)?,
            is_const: syntax.is_const,
            may_write_object: !syntax.is_const,
            is_defined: false,
            unchecked: None,
            first_call: None,
        };
        Ok(Header { function, signature })
    }

    fn require_definable(&mut self, name: Ident) -> Result<()> {
        let text = match self.symbols.text(name.name).strip_prefix("operator") {
            Some(_) if !is_operator(self.symbols.text(name.name)) => return Ok(()),
            Some(_) if self.options.language < Language::Hlsl2021 => {
                "operator overloading needs HLSL 2021".to_owned()
            }
            Some("") => "HLSL has no conversion operators".to_owned(),
            Some(spelling) if FIXED_OPERATORS.contains(&spelling) => {
                format!("`{spelling}` cannot be overloaded")
            }
            _ => return Ok(()),
        };
        Err(self.error(name.span, text))
    }

    fn function_result(&mut self, decl: &Decl, syntax: &FunctionDecl) -> Result<Variable> {
        let Ident { name, span } = syntax.name.last.ident;
        let ty = match syntax.result.base {
            BaseType::Auto => {
                Qualified { modifiers: syntax.result.modifiers, ..Qualified::plain(TypeId::ERROR) }
            }
            _ => self.specified_type(&syntax.result)?,
        };
        self.check_modifiers(syntax.result.modifiers, on::FUNCTION, span)?;
        let ty = self.with_dimensions(ty, &syntax.result_dimensions, span)?;
        let order = ty.order.unwrap_or(self.options.matrix_order);
        let notes = self.notes(&decl.attributes, &syntax.annotations, on::FUNCTION)?;
        Ok(Variable { name, ty: ty.ty, span, modifiers: ty.modifiers, order, notes })
    }

    fn parameter(&mut self, parameter: &Parameter) -> Result<Local> {
        let Parameter { attributes, specifiers, declarator } = parameter;
        let base = self.specified_type(specifiers)?;
        let mut ty = self.with_dimensions(base, &declarator.dimensions, specifiers.span)?;
        if matches!(ty.ty, TypeId::VOID | TypeId::STRING) {
            let text = format!("a parameter cannot have the type `{}`", self.type_name(ty.ty));
            return Err(self.error(specifiers.span, text));
        }
        self.check_modifiers(specifiers.modifiers, on::PARAMETER, specifiers.span)?;
        let is_stream = matches!(
            self.program.types.get(ty.ty),
            Type::Object(Object { kind: PointStream | LineStream | TriangleStream, .. })
        );
        if is_stream && !(ty.modifiers.has(Modifiers::IN) && ty.modifiers.has(Modifiers::OUT)) {
            return Err(self.error(specifiers.span, "a stream must be an `inout` parameter"));
        }
        let by_reference = ty.modifiers.has(Modifiers::GROUPSHARED);
        if by_reference {
            ty.modifiers = ty.modifiers.with(Modifiers::IN).with(Modifiers::OUT);
        } else if !ty.modifiers.has(Modifiers::OUT) {
            ty.modifiers = ty.modifiers.with(Modifiers::IN);
        }
        let variable = self.variable(attributes, ty, declarator, on::PARAMETER)?;
        Ok(Local { mutated: ty.modifiers.has(Modifiers::OUT), variable, by_reference })
    }

    fn default_values(
        &mut self,
        syntax: &'a FunctionDecl,
        function: &Function,
    ) -> Result<Vec<Option<(&'a ast::Expr, ScopeId)>>> {
        let mut defaults = Vec::new();
        for (position, parameter) in syntax.parameters.iter().enumerate() {
            let Some(default) = &parameter.declarator.initializer else { continue };
            let variable = &function.locals[position].variable;
            if variable.modifiers.has(Modifiers::OUT) {
                return Err(self.error(default.span, "an `out` parameter cannot have a default"));
            }
            // A member's default may name a later member, and a template's need not fit every instance.
            if !function.is_nested {
                self.initializer(variable.ty, default)?;
            }
            defaults.resize(function.parameter_count, None);
            defaults[position] = Some((default, self.at.scope));
        }
        Ok(defaults)
    }

    pub(super) fn add_function(&mut self, header: Header<'a>) -> FunctionId {
        self.program.functions.push(header.function.into());
        self.signatures.push(header.signature);
        FunctionId::new(self.signatures.len() - 1)
    }

    pub(super) fn add_overload(
        &mut self,
        scope: ScopeId,
        name: Ident,
        overload: Overload,
    ) -> Result<()> {
        let id = match self.scopes.own(scope, name.name).and_then(|entry| entry.value) {
            Some(Entity::Functions(id)) => id,
            earlier => {
                let id = OverloadsId::new(self.overloads.len());
                self.overloads
                    .push(Overloads { members: Vec::new(), has_errors: earlier.is_some() });
                self.within(scope, |c| c.declare(name, Entity::Functions(id)))?;
                id
            }
        };
        if !self.overloads[id.index()].members.contains(&overload) {
            self.overloads[id.index()].members.push(overload);
        }
        Ok(())
    }

    /// The functions and function templates that `scope` itself has under a name.
    pub(super) fn own_overloads(&self, scope: ScopeId, name: Ident) -> &[Overload] {
        match self.scopes.own(scope, name.name).and_then(|entry| entry.value) {
            Some(Entity::Functions(id)) => {
                self.scopes.count_search(self.overloads[id.index()].members.len());
                &self.overloads[id.index()].members
            }
            _ => &[],
        }
    }

    pub(super) fn same_function(
        &self,
        home: ScopeId,
        name: Ident,
        header: &Header,
    ) -> Option<FunctionId> {
        self.own_overloads(home, name).iter().find_map(|overload| match overload.callee {
            Callee::Function(id) if self.has_parameters_of(id, header) => Some(id),
            _ => None,
        })
    }

    pub(super) fn has_parameters_of(&self, id: FunctionId, header: &Header) -> bool {
        let (known, new) = (&self.program.functions[id.index()], &header.function);
        known.parameter_count == new.parameter_count
            && known
                .parameters()
                .iter()
                .map(parameter_key)
                .eq(new.parameters().iter().map(parameter_key))
            && self.signatures[id.index()].is_const == header.signature.is_const
            && known.prefix == new.prefix
    }

    /// Merges a later declaration into the function that it declares again.
    pub(super) fn redeclare(
        &mut self,
        id: FunctionId,
        mut header: Header<'a>,
        syntax: &FunctionDecl,
    ) -> Result<()> {
        let (known, signature) =
            (&mut self.program.functions[id.index()], &mut self.signatures[id.index()]);
        let (name, earlier) = (syntax.name.last.ident, known.result.span);
        if signature.is_defined && syntax.body.is_some() {
            return Err(self.redefinition(name, Ident { span: earlier, ..name }));
        } else if known.result.ty != header.function.result.ty
            && header.function.result.ty != TypeId::ERROR
        {
            let error = Diagnostic::error(
                name.span,
                "functions cannot differ only in the type of their result",
            );
            return Err(self.report(error.label(earlier, "the other is declared here")));
        }
        for (position, &default) in header.signature.defaults.iter().enumerate() {
            signature.defaults.resize(known.parameter_count, None);
            signature.defaults[position] = signature.defaults[position].or(default);
        }
        if syntax.body.is_some() {
            header.function.owner = known.owner;
            inherit_notes(&mut header.function.result, &known.result);
            *known = header.function.into();
        }
        Ok(())
    }
}

/// A definition keeps the attributes and semantic that only an earlier declaration has.
fn inherit_notes(definition: &mut Variable, earlier: &Variable) {
    let Some(earlier) = &earlier.notes else { return };
    let notes = definition.notes.get_or_insert_default();
    notes.semantic = notes.semantic.or(earlier.semantic);
    let own = notes.attributes.len();
    for attribute in &earlier.attributes {
        if notes.attributes[..own].iter().all(|own| own.kind != attribute.kind) {
            notes.attributes.push(attribute.clone());
        }
    }
}
