//! Templates: their declarations and instances.
//!
//! Invariant: an instance is made by checking the template's syntax again in a scope that holds its
//! arguments, and only once for equal arguments.

mod arguments;
mod deduce;
mod functions;
mod independent;
mod mentions;
mod structs;
mod variables;

use super::checker::{BodyContext, Position};
use super::scope::{Entity, ScopeId, ScopeKind, TemplateId};
use super::tree::{FunctionId, GlobalId, Ident};
use super::types::{StructId, Type};
use super::{Checker, Qualified, TemplateValue};
use crate::diagnostic::{Diagnostic, Reported, Result};
use crate::hash::HashMap;
use crate::source::Span;
use crate::syntax::ast::{self, BaseType, Decl, DeclKind, TemplateArgument, TemplateParameter};
use crate::{Language, limits};

/// A declaration under a template header.
#[derive(Clone, Copy)]
pub(super) struct Generic<'a> {
    parameters: &'a [TemplateParameter],
    decl: &'a Decl,
    /// Where it stands.
    scope: ScopeId,
}

/// A declaration for those instances of a template whose arguments fit a pattern.
#[derive(Clone, Copy)]
struct Matching<'a> {
    generic: Generic<'a>,
    pattern: &'a [TemplateArgument],
}

#[derive(Clone)]
pub(super) struct Template<'a> {
    ident: Ident,
    /// Its first declaration, or a struct template's definition.
    generic: Generic<'a>,
    /// The definition of a function template that was declared before.
    definition: Option<Generic<'a>>,
    /// The scope that it is a member of.
    home: ScopeId,
    /// For each parameter, a parameter list in which it has a default.
    defaults: Vec<Option<&'a [TemplateParameter]>>,
    specializations: Vec<Matching<'a>>,
    /// The members that are defined outside a struct template.
    outside: Vec<Matching<'a>>,
    /// The struct that stands for it as another template's argument.
    stand_in: Option<Qualified>,
    /// The instances whose members are declared.
    structs: Vec<StructId>,
    /// The instances of a function template that were made before its definition.
    undefined: Vec<(FunctionId, Vec<TemplateValue>)>,
}

#[derive(Clone, Copy)]
enum Instance {
    Type(Qualified),
    Function(FunctionId),
    Variable(GlobalId),
}

#[derive(Clone, Default)]
pub(super) struct Templates<'a> {
    all: Vec<Template<'a>>,
    instances: HashMap<(TemplateId, Vec<TemplateValue>), Instance>,
    /// By their result and parameters.
    function_types: HashMap<Vec<Qualified>, Qualified>,
    /// Those that are not part of another, for what can be checked without arguments.
    outermost: Vec<Generic<'a>>,
    /// How many are being made now, one inside the other.
    depth: u32,
    made: u32,
}

impl<'a> Checker<'_, 'a> {
    pub(super) fn template_declaration(
        &mut self,
        parameters: &'a [TemplateParameter],
        decl: &'a Decl,
    ) -> Result<()> {
        if self.options.language < Language::Hlsl2021 {
            let error = Diagnostic::error(decl.span, "templates need HLSL 2021")
                .help_option("compile with", "language = 2021");
            return Err(self.give_up(error));
        } else if self.scopes.get(self.at.scope).kind == ScopeKind::Block {
            return Err(self.error(decl.span, "a template cannot be declared inside a function"));
        }
        let generic = Generic { parameters, decl, scope: self.at.scope };
        if self.member_outside(generic)? {
            return Ok(());
        } else if !parameters.is_empty() && !self.scopes.get(generic.scope).is_lazy {
            self.templates.outermost.push(generic);
        }
        match &decl.kind {
            DeclKind::Function(function) if parameters.is_empty() => {
                self.specialize_function(decl, function)
            }
            DeclKind::Function(function) => self.function_template(generic, function),
            DeclKind::Variables(
                ast::Specifiers { base: BaseType::Struct(definition), .. },
                declarators,
            ) if declarators.is_empty() => self.struct_template(generic, definition),
            DeclKind::Variables(_, declarators) if declarators.len() == 1 => {
                self.variable_template(generic, &declarators[0])
            }
            DeclKind::Alias(ident, _) => self.alias_template(generic, *ident),
            _ if parameters.is_empty() || matches!(decl.kind, DeclKind::Error(_)) => {
                self.declaration(decl, &mut Vec::new())
            }
            _ => Err(self
                .error(decl.span, "only a function, struct, alias or variable can be a template")),
        }
    }

    /// As with a typedef, the same declaration may come again.
    fn alias_template(&mut self, generic: Generic<'a>, ident: Ident) -> Result<()> {
        let outline = |generic: Generic<'a>| {
            let DeclKind::Alias(_, name) = &generic.decl.kind else { return None };
            let mut pattern = deduce::Specificity::new(generic.parameters);
            pattern.add_type(&name.specifiers, &name.dimensions);
            Some((generic.parameters.len(), pattern.outline))
        };
        let earlier = self.scopes.own(self.at.scope, ident.name).and_then(|entry| entry.ty);
        if let Some(Entity::TypeTemplate(id)) = earlier
            && outline(self.templates.all[id.index()].generic) == outline(generic)
        {
            self.add_defaults(id, generic.parameters);
            return Ok(());
        }
        let id = self.add_template(ident, generic, self.at.scope);
        self.declare(ident, Entity::TypeTemplate(id))
    }

    /// The type of a function, which only a template can take apart.
    pub(super) fn function_type(
        &mut self,
        parts: &[ast::TypeName],
        span: Span,
    ) -> Result<Qualified> {
        let parts = parts.iter().map(|part| Ok(Qualified::plain(self.type_id(part)?.ty)));
        let signature = parts.collect::<Result<Vec<_>>>()?;
        if let Some(&known) = self.templates.function_types.get(&signature) {
            return Ok(known);
        }
        let names: Vec<_> =
            signature.iter().map(|&it| self.argument_name(TemplateValue::Type(it))).collect();
        let id = self.add_struct(
            format!("{}({})", names[0], names[1..].join(", ")),
            span,
            ScopeId::GLOBAL,
        );
        let ty = Qualified::plain(self.records[id.index()].ty);
        self.templates.function_types.insert(signature.clone(), ty);
        self.records[id.index()].signature = signature;
        Ok(ty)
    }

    fn add_template(&mut self, ident: Ident, generic: Generic<'a>, home: ScopeId) -> TemplateId {
        let (specializations, outside, structs, undefined) = Default::default();
        let defaults = vec![None; generic.parameters.len()];
        self.templates.all.push(Template {
            ident,
            generic,
            definition: None,
            stand_in: None,
            home,
            defaults,
            specializations,
            outside,
            structs,
            undefined,
        });
        let id = TemplateId::new(self.templates.all.len() - 1);
        self.add_defaults(id, generic.parameters);
        id
    }

    fn add_defaults(&mut self, id: TemplateId, parameters: &'a [TemplateParameter]) {
        for (default, parameter) in
            self.templates.all[id.index()].defaults.iter_mut().zip(parameters)
        {
            *default = default.or(parameter.default.as_ref().map(|_| parameters));
        }
    }

    /// Runs `make`, which checks a template's syntax, apart from the function that needs it.
    fn instantiating<T>(
        &mut self,
        span: Span,
        make: impl FnOnce(&mut Checker<'_, 'a>) -> Result<T>,
    ) -> Result<T> {
        self.check_error_limit(span)?;
        self.templates.made += 1;
        if self.templates.depth >= limits::template_depth() {
            return Err(self.too_deep(span));
        } else if self.templates.made > limits::TEMPLATE_INSTANCES {
            let text = format!(
                "more than the limit of {} template instances are needed",
                limits::TEMPLATE_INSTANCES
            );
            return Err(self.give_up(Diagnostic::error(span, text)));
        }
        self.templates.depth += 1;
        let made =
            make(&mut self.apart(Position { block: None, ..self.at }, BodyContext::default()));
        self.templates.depth -= 1;
        made
    }

    pub(super) fn too_deep(&mut self, span: Span) -> Reported {
        let text =
            format!("templates nest deeper than the limit of {} levels", limits::template_depth());
        self.give_up(
            Diagnostic::error(span, text)
                .help("a template that uses itself needs a specialization to end it"),
        )
    }

    /// The instance for these arguments, which `make` makes in the scope that holds them.
    fn instance(
        &mut self,
        id: TemplateId,
        given: &[Option<TemplateValue>],
        span: Span,
        make: &dyn Fn(&mut Checker<'_, 'a>, &[TemplateValue]) -> Result<Instance>,
    ) -> Result<Instance> {
        let written = given.iter().copied().collect::<Option<Vec<_>>>().map(|values| (id, values));
        if let Some(known) = written.as_ref().and_then(|key| self.templates.instances.get(key)) {
            return Ok(*known);
        }
        let (scope, values) = self.bind_arguments(id, given, span)?;
        let key = (id, values);
        let instance = match self.templates.instances.get(&key) {
            Some(&known) => known,
            None => self.instantiating(span, |c| c.within(scope, |c| make(c, &key.1)))?,
        };
        self.templates
            .instances
            .extend([Some(key), written].into_iter().flatten().map(|key| (key, instance)));
        Ok(instance)
    }

    /// The type that a struct or alias template has for these arguments.
    pub(super) fn template_type(
        &mut self,
        id: TemplateId,
        arguments: Vec<TemplateValue>,
        span: Span,
    ) -> Result<Qualified> {
        let given: Vec<_> = arguments.into_iter().map(Some).collect();
        let decl = self.templates.all[id.index()].generic.decl;
        let make = |c: &mut Checker<'_, 'a>, values: &[TemplateValue]| match &decl.kind {
            DeclKind::Alias(_, name) => c
                .type_id(name)
                .and_then(|ty| c.name_attributes(decl, ty.ty).map(|()| Instance::Type(ty))),
            _ => Ok(Instance::Type(c.struct_instance(id, values))),
        };
        let mark = self.diagnostics.mark();
        let instance = self.instance(id, &given, span, &make);
        if matches!(decl.kind, DeclKind::Alias(..)) {
            self.diagnostics.label_since(mark, span, &|| "in this use of the alias".to_owned());
        }
        match instance? {
            Instance::Type(ty) => Ok(ty),
            _ => Err(self.depends_on_error(span)),
        }
    }

    /// Inside a struct template its own name is the instance, but takes arguments as the template.
    pub(super) fn as_template(&self, entity: Entity) -> Entity {
        if let Entity::Type(ty) = entity
            && let Type::Struct(id) = self.program.types.get(ty.ty)
            && let Some((template, _)) = self.records[id.index()].instance
        {
            return Entity::TypeTemplate(template);
        }
        entity
    }
}
