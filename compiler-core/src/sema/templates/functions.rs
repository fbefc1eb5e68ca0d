//! Function templates and their specializations.
//!
//! Invariant: choosing an overload checks only an instance's header, where an error rules it out.

use super::deduce::{Deduction, Specificity};
use super::{Generic, Instance};
use crate::diagnostic::Result;
use crate::sema::functions::Header;
use crate::sema::overload::{Call, Callee, Overload};
use crate::sema::scope::{ScopeId, TemplateId};
use crate::sema::tree::FunctionId;
use crate::sema::types::TypeId;
use crate::sema::{Checker, Qualified, TemplateValue};
use crate::sort;
use crate::source::Span;
use crate::syntax::ast::{Decl, DeclKind, FunctionDecl};

impl<'a> Generic<'a> {
    fn function(&self) -> Option<&'a FunctionDecl> {
        match &self.decl.kind {
            DeclKind::Function(function) => Some(function),
            _ => None,
        }
    }

    fn parameter_patterns(&self) -> Specificity<'a> {
        let mut patterns = Specificity::new(self.parameters);
        for parameter in self.function().iter().flat_map(|function| &function.parameters) {
            patterns.add_type(&parameter.specifiers, &parameter.declarator.dimensions);
        }
        patterns
    }

    /// Whether `later` gives the body that this declaration lacks, or only repeats the declaration.
    fn is_declared_again_by(&self, later: &Generic) -> bool {
        let (Some(own), Some(other)) = (self.function(), later.function()) else { return false };
        (own.body.is_none() || other.body.is_none())
            && own.is_const == other.is_const
            && own.parameters.len() == other.parameters.len()
            && self.parameters.len() == later.parameters.len()
            && self.parameter_patterns().outline == later.parameter_patterns().outline
    }
}

impl<'a> Checker<'_, 'a> {
    fn own_templates(&self, home: ScopeId, function: &FunctionDecl) -> Vec<TemplateId> {
        let overloads = self.own_overloads(home, function.name.last.ident).iter();
        overloads
            .filter_map(
                |overload| if let Callee::Template(id) = overload.callee { Some(id) } else { None },
            )
            .collect()
    }

    pub(super) fn function_template(
        &mut self,
        generic: Generic<'a>,
        function: &'a FunctionDecl,
    ) -> Result<()> {
        let name = function.name.last.ident;
        let (home, scope) =
            self.scopes_of_definition(function.name.global, &function.name.qualifiers)?;
        let generic = Generic { scope, ..generic };
        let mut earlier = self.own_templates(home, function);
        let is_outside = !function.name.qualifiers.is_empty();
        if earlier.len() > 1 || !is_outside {
            // Two templates without bodies, such as inline instructions, may differ in their conditions alone.
            earlier.retain(|id| {
                let known = &self.templates.all[id.index()].generic;
                known.is_declared_again_by(&generic) && known.decl.attributes.is_empty()
            });
        }
        match earlier.first() {
            Some(&id) if function.body.is_some() => self.define_template(id, generic, function),
            Some(_) => Ok(()),
            None if is_outside => {
                Err(self.error(name.span, "no declaration matches this template"))
            }
            None => {
                let id = self.add_template(name, generic, home);
                self.add_overload(
                    home,
                    name,
                    Overload { callee: Callee::Template(id), span: name.span },
                )
            }
        }
    }

    /// Gives a body to a template that was only declared, and to the instances that it has.
    fn define_template(
        &mut self,
        id: TemplateId,
        generic: Generic<'a>,
        function: &'a FunctionDecl,
    ) -> Result<()> {
        let template = &mut self.templates.all[id.index()];
        let (home, span) = (template.home, generic.decl.span);
        template.definition = Some(generic);
        for (instance, values) in std::mem::take(&mut template.undefined) {
            if !self.signatures[instance.index()].is_defined {
                self.define_instance(instance, &values, (generic, function), home, span)?;
            }
        }
        Ok(())
    }

    fn define_instance(
        &mut self,
        instance: FunctionId,
        values: &[TemplateValue],
        (generic, function): (Generic<'a>, &'a FunctionDecl),
        home: ScopeId,
        span: Span,
    ) -> Result<()> {
        let scope = self.bind_all(generic.parameters, values, generic.scope, span)?;
        let header = self.within(scope, |c| c.function_header(generic.decl, function, home))?;
        if !self.has_parameters_of(instance, &header) {
            return Err(
                self.error(function.name.last.ident.span, "no declaration matches this template")
            );
        }
        self.redeclare(instance, header, function)?;
        self.define_function(instance, function, scope);
        Ok(())
    }

    pub(in crate::sema) fn function_specificity(&self, id: TemplateId) -> u32 {
        self.templates.all[id.index()].generic.parameter_patterns().total
    }

    /// The instance that a call's arguments ask for.
    pub(in crate::sema) fn template_function(
        &mut self,
        id: TemplateId,
        call: &Call,
    ) -> Result<FunctionId> {
        let concrete = |ty: TypeId| {
            ty.as_numeric().map_or(ty, |(scalar, _)| ty.with_scalar(scalar.concrete()))
        };
        let types: Vec<_> = call.arguments.iter().map(|argument| concrete(argument.ty)).collect();
        self.function_instance(id, call.given, &types, None, call.name.span)
    }

    /// The arguments that are given or follow from the types, or why they cannot.
    fn deduce_call(
        &mut self,
        generic: Generic,
        function: &FunctionDecl,
        given: &[TemplateValue],
        types: &[TypeId],
        result: Option<TypeId>,
    ) -> std::result::Result<Vec<Option<TemplateValue>>, String> {
        let mut deduction = Deduction::new(generic.parameters, generic.scope, given);
        let parameters = function.parameters.iter();
        let patterns = parameters.map(|it| (&it.specifiers, &it.declarator.dimensions));
        let result = result.iter().map(|ty| ((&function.result, &function.result_dimensions), ty));
        for ((specifiers, dimensions), &ty) in patterns.zip(types).chain(result) {
            self.deduce_type(&mut deduction, specifiers, dimensions, Qualified::plain(ty));
        }
        let Some((name, values)) = deduction.conflict else { return Ok(deduction.values) };
        let [first, second] = values.map(|value| self.argument_name(value));
        Err(format!("`{}` would have to be both `{first}` and `{second}`", self.symbols.text(name)))
    }

    fn function_instance(
        &mut self,
        id: TemplateId,
        given: &[TemplateValue],
        types: &[TypeId],
        result: Option<TypeId>,
        span: Span,
    ) -> Result<FunctionId> {
        let (generic, home) =
            (self.templates.all[id.index()].generic, self.templates.all[id.index()].home);
        let Some(function) = generic.function() else { return Err(self.depends_on_error(span)) };
        let deduced = self.deduce_call(generic, function, given, types, result);
        let deduced = deduced.map_err(|conflict| self.error(span, conflict))?;
        let make = |c: &mut Checker<'_, 'a>, values: &[TemplateValue]| {
            let header = c.function_header(generic.decl, function, home)?;
            let instance = c.add_function(header);
            if c.options.describes_functions {
                let names: Vec<_> = values.iter().map(|&value| c.argument_name(value)).collect();
                c.program.instance_names.insert(instance, format!("<{} >", names.join(", ")));
            }
            c.define_function(instance, function, c.at.scope);
            let template = &mut c.templates.all[id.index()];
            match template.definition.and_then(|later| Some((later, later.function()?))) {
                Some(definition) => c.define_instance(instance, values, definition, home, span)?,
                None if function.body.is_none() => {
                    template.undefined.push((instance, values.to_vec()))
                }
                None => {}
            }
            Ok(Instance::Function(instance))
        };
        match self.instance(id, &deduced, span, &make)? {
            Instance::Function(instance) => Ok(instance),
            _ => Err(self.depends_on_error(span)),
        }
    }

    /// `template <> float f<float>(float x) {}`
    pub(super) fn specialize_function(
        &mut self,
        decl: &'a Decl,
        function: &'a FunctionDecl,
    ) -> Result<()> {
        let name = function.name.last.ident;
        let Some((instance, header, scope)) = self.declared_instance(decl, function)? else {
            let text =
                format!("no template `{}` has this specialization", self.symbols.text(name.name));
            return Err(self.error(name.span, text));
        };
        self.replace_body(instance, header, function, scope)
    }

    /// `template float f<float>(float x);` makes an instance that nothing calls.
    pub(in crate::sema) fn instantiate_function(
        &mut self,
        decl: &'a Decl,
        function: &'a FunctionDecl,
    ) -> Result<()> {
        let name = function.name.last.ident;
        let instance = match self.declared_instance(decl, function)? {
            Some((instance, ..)) => instance,
            None if !function.name.qualifiers.is_empty() => return Ok(()),
            None => {
                let text =
                    format!("no template `{}` has this instance", self.symbols.text(name.name));
                return Err(self.error(name.span, text));
            }
        };
        self.record_call(instance, name.span)
    }

    /// The instance that a declaration names, with the declaration's own header and scope.
    fn declared_instance(
        &mut self,
        decl: &'a Decl,
        function: &'a FunctionDecl,
    ) -> Result<Option<(FunctionId, Header<'a>, ScopeId)>> {
        let name = function.name.last.ident;
        let (home, scope) =
            self.scopes_of_definition(function.name.global, &function.name.qualifiers)?;
        let given = self.template_arguments(&function.name.last)?;
        let mut header = self.within(scope, |c| c.function_header(decl, function, home))?;
        header.function.is_nested = true;
        let types: Vec<_> =
            header.function.parameters().iter().map(|local| local.variable.ty).collect();
        let result = header.function.result.ty;
        let mut templates = self.own_templates(home, function);
        sort::by_number(&mut templates, &|&id| (u32::MAX - self.function_specificity(id)).into());
        for id in templates {
            if let Some(instance) =
                self.attempt(|c| c.function_instance(id, &given, &types, Some(result), name.span))
                && self.has_parameters_of(instance, &header)
                && self.program.functions[instance.index()].result.ty == result
            {
                return Ok(Some((instance, header, scope)));
            }
        }
        Ok(None)
    }

    /// Specializes a method of one instance of a struct template.
    pub(super) fn replace_method(
        &mut self,
        decl: &'a Decl,
        function: &'a FunctionDecl,
        home: ScopeId,
    ) -> Result<()> {
        let header = self.within(home, |c| c.function_header(decl, function, home))?;
        match self.same_function(home, function.name.last.ident, &header) {
            Some(method) => self.replace_body(method, header, function, home),
            None => self.specialize_function(decl, function),
        }
    }

    /// Drops the body that an instance has from its template for that of a specialization.
    fn replace_body(
        &mut self,
        instance: FunctionId,
        header: Header<'a>,
        function: &'a FunctionDecl,
        scope: ScopeId,
    ) -> Result<()> {
        let signature = &mut self.signatures[instance.index()];
        if signature.unchecked.is_some_and(|(_, scope)| self.scopes.get(scope).is_lazy) {
            (signature.is_defined, signature.unchecked) = (false, None);
        }
        self.redeclare(instance, header, function)?;
        self.define_function(instance, function, scope);
        Ok(())
    }
}
