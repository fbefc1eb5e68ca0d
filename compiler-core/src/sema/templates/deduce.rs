//! Finds a template's arguments by laying its syntax over types.
//!
//! Invariant: deduction only proposes values. Whoever asked substitutes them and checks the result.

use crate::MatrixOrder;
use crate::sema::constant::integer_value;
use crate::sema::scope::{Entity, ScopeId, TemplateId, Wanted};
use crate::sema::tree::Modifiers;
use crate::sema::type_names::DISTINGUISHING;
use crate::sema::types::{Object, ObjectKind, Scalar, Shape, Type, TypeId};
use crate::sema::{Checker, Qualified, TemplateValue, builtins};
use crate::symbol::Symbol;
use crate::syntax::ast::{
    self, BaseType, DeclKind, Path, Specifiers, TemplateArgument, TemplateParameter,
};

pub(super) struct Deduction<'p> {
    parameters: &'p [TemplateParameter],
    /// Where the syntax stands.
    scope: ScopeId,
    pub values: Vec<Option<TemplateValue>>,
    /// How many of the values were written out, and so are not deduced.
    given: usize,
    /// A parameter for which two values were found.
    pub conflict: Option<(Symbol, [TemplateValue; 2])>,
}

pub(super) fn same_value(a: TemplateValue, b: TemplateValue) -> bool {
    match (a, b) {
        (TemplateValue::Value(a, a_bits), TemplateValue::Value(b, b_bits)) => {
            integer_value(a, a_bits) == integer_value(b, b_bits)
        }
        (TemplateValue::Type(a), TemplateValue::Type(b)) => {
            a.ty == b.ty && !Modifiers(a.modifiers.0 ^ b.modifiers.0).has(DISTINGUISHING)
        }
        _ => false,
    }
}

fn plain_name(path: &Path) -> Option<Symbol> {
    (!path.global && path.qualifiers.is_empty() && path.last.arguments.is_none())
        .then_some(path.last.ident.name)
}

fn number(value: u32) -> TemplateValue {
    TemplateValue::Value(Scalar::Int, value.into())
}

impl<'p> Deduction<'p> {
    pub(super) fn new(
        parameters: &'p [TemplateParameter],
        scope: ScopeId,
        given: &[TemplateValue],
    ) -> Self {
        let mut values: Vec<_> = given.iter().copied().map(Some).collect();
        values.resize(parameters.len().max(given.len()), None);
        Self { parameters, scope, values, given: given.len(), conflict: None }
    }

    /// Tells whether `name` is a parameter.
    fn propose(&mut self, name: Symbol, value: TemplateValue) -> bool {
        let Some(position) =
            self.parameters.iter().position(|parameter| parameter.ident.name == name)
        else {
            return false;
        };
        let earlier = *self.values[position].get_or_insert(value);
        if position >= self.given && !same_value(earlier, value) {
            self.conflict = Some((name, [earlier, value]));
        }
        true
    }

    fn propose_for(&mut self, pattern: &ast::Expr, value: TemplateValue) {
        if let ast::ExprKind::Name(name) = pattern.kind {
            self.propose(name, value);
        }
    }
}

impl Checker<'_, '_> {
    pub(super) fn deduce_argument(
        &mut self,
        deduction: &mut Deduction,
        pattern: &TemplateArgument,
        actual: TemplateValue,
    ) {
        match (pattern, actual) {
            (TemplateArgument::Type(name), TemplateValue::Type(ty)) => {
                self.deduce_type(deduction, &name.specifiers, &name.dimensions, ty)
            }
            (
                TemplateArgument::Type(ast::TypeName {
                    specifiers: Specifiers { base: BaseType::Named(path), .. },
                    ..
                }),
                _,
            ) => {
                plain_name(path).map(|name| deduction.propose(name, actual));
            }
            (TemplateArgument::Value(expr), _) => deduction.propose_for(expr, actual),
            _ => {}
        }
    }

    pub(super) fn deduce_type(
        &mut self,
        deduction: &mut Deduction,
        pattern: &Specifiers,
        dimensions: &[Option<ast::Expr>],
        mut actual: Qualified,
    ) {
        for dimension in dimensions {
            let Type::Array(element, length) = self.program.types.get(actual.ty) else { return };
            if let (Some(dimension), Some(length)) = (dimension, length) {
                deduction.propose_for(dimension, number(length));
            }
            actual.ty = element;
        }
        if let (BaseType::Function(parts), Type::Struct(id)) =
            (&pattern.base, self.program.types.get(actual.ty))
        {
            for (part, actual) in parts.iter().zip(self.records[id.index()].signature.clone()) {
                self.deduce_type(deduction, &part.specifiers, &part.dimensions, actual);
            }
        }
        let BaseType::Named(path) = &pattern.base else { return };
        if let Some(name) = plain_name(path) {
            actual.modifiers = Modifiers(actual.modifiers.0 & !pattern.modifiers.0);
            deduction.propose(name, TemplateValue::Type(actual));
        } else if let Some(patterns) = &path.last.arguments
            && let Some(entity) = self.template_of_pattern(deduction, path, actual.ty)
        {
            for (pattern, actual) in
                patterns.iter().zip(self.arguments_in(actual, self.as_template(entity)))
            {
                actual.inspect(|&actual| self.deduce_argument(deduction, pattern, actual));
            }
        }
    }

    /// The template that a pattern applies. If that is a parameter, it is the one that made `actual`.
    fn template_of_pattern(
        &mut self,
        deduction: &mut Deduction,
        path: &Path,
        actual: TypeId,
    ) -> Option<Entity> {
        let name = path.last.ident.name;
        if !path.qualifiers.is_empty()
            || deduction.parameters.iter().all(|parameter| parameter.ident.name != name)
        {
            return self
                .attempt(|c| c.within(deduction.scope, |c| c.resolve_path(path, Wanted::Type)));
        }
        let Entity::TypeTemplate(id) = self.as_template(Entity::Type(Qualified::plain(actual)))
        else {
            return None;
        };
        deduction.propose(name, TemplateValue::Type(self.template_as_argument(id)));
        Some(Entity::TypeTemplate(id))
    }

    /// The arguments with which `template` gives `actual`, as far as they show.
    fn arguments_in(&mut self, actual: Qualified, template: Entity) -> Vec<Option<TemplateValue>> {
        let scalar_type = |scalar| TemplateValue::Type(Qualified::plain(TypeId::scalar(scalar)));
        let arguments = match (template, self.program.types.get(actual.ty)) {
            (Entity::Vector, Type::Numeric(scalar, Shape::Vector(count))) => {
                vec![scalar_type(scalar), number(count.into())]
            }
            (Entity::Vector, Type::Struct(_)) => {
                let long = self.as_long(actual.ty).into_iter();
                long.flat_map(|(scalar, length)| [scalar_type(scalar), number(length)]).collect()
            }
            (Entity::Matrix, Type::Numeric(scalar, Shape::Matrix(rows, columns))) => {
                vec![scalar_type(scalar), number(rows.into()), number(columns.into())]
            }
            (
                Entity::Builtin(builtins::Name::Type(name)),
                Type::Object(Object { kind: ObjectKind::Spirv(id), .. }),
            ) => self.spirv_arguments(name, id),
            (Entity::Builtin(builtins::Name::Type(_)), Type::Object(object)) => {
                let order = Some(object.order).filter(|&order| order != MatrixOrder::ColumnMajor);
                let element =
                    TemplateValue::Type(Qualified { order, ..Qualified::plain(object.element) });
                let element = Some(element).filter(|_| object.element != TypeId::VOID);
                element.into_iter().chain([number(object.count)]).collect()
            }
            (Entity::TypeTemplate(id), _) => return self.template_arguments_in(actual, id),
            _ => Vec::new(),
        };
        arguments.into_iter().map(Some).collect()
    }

    fn template_arguments_in(
        &mut self,
        mut actual: Qualified,
        id: TemplateId,
    ) -> Vec<Option<TemplateValue>> {
        let (generic, span) =
            (self.templates.all[id.index()].generic, self.templates.all[id.index()].ident.span);
        if let DeclKind::Alias(_, name) = &generic.decl.kind {
            let mut inner = Deduction::new(generic.parameters, generic.scope, &[]);
            self.attempt(|c| {
                c.instantiating(span, |c| {
                    c.deduce_type(&mut inner, &name.specifiers, &name.dimensions, actual);
                    Ok(())
                })
            });
            return inner.values;
        }
        while let Type::Struct(own) = self.program.types.get(actual.ty) {
            match (
                &self.records[own.index()].instance,
                self.program.types.structs[own.index()].base,
            ) {
                (Some((template, values)), _) if *template == id => {
                    return values.iter().copied().map(Some).collect();
                }
                (_, Some(base)) => actual.ty = base,
                _ => break,
            }
        }
        Vec::new()
    }
}

/// How much a list of patterns fixes. Of two that both fit, the one with more is more specialized.
pub(super) struct Specificity<'p> {
    parameters: &'p [TemplateParameter],
    seen: Vec<Symbol>,
    pub total: u32,
    /// The patterns with each parameter as its position, which two declarations of one template share.
    pub outline: Vec<u32>,
}

impl<'p> Specificity<'p> {
    pub(super) fn new(parameters: &'p [TemplateParameter]) -> Self {
        Self { parameters, seen: Vec::new(), total: 0, outline: Vec::new() }
    }

    fn add_name(&mut self, name: Symbol) {
        let position = self.parameters.iter().position(|parameter| parameter.ident.name == name);
        self.outline.push(position.map_or(name.0, |position| !(position as u32)));
        match position {
            Some(_) if !self.seen.contains(&name) => self.seen.push(name),
            Some(_) => self.total += 1,
            // More than any pattern with a parameter in it, such as `vector<T, 4>`, can have.
            None => self.total += 64,
        }
    }

    fn add_expr(&mut self, expr: &ast::Expr) {
        match &expr.kind {
            ast::ExprKind::Name(name) => self.add_name(*name),
            kind => {
                self.total += 2;
                self.outline.push(if let ast::ExprKind::Int(literal) = kind {
                    literal.value as u32
                } else {
                    0
                });
            }
        }
    }

    pub(super) fn add_argument(&mut self, argument: &TemplateArgument) {
        match argument {
            TemplateArgument::Type(name) => self.add_type(&name.specifiers, &name.dimensions),
            TemplateArgument::Value(expr) => self.add_expr(expr),
        }
    }

    pub(super) fn add_type(&mut self, specifiers: &Specifiers, dimensions: &[Option<ast::Expr>]) {
        self.total += 2 * dimensions.len() as u32;
        dimensions.iter().flatten().for_each(|dimension| self.add_expr(dimension));
        if let BaseType::Function(parts) = &specifiers.base {
            self.total += 2;
            parts.iter().for_each(|part| self.add_type(&part.specifiers, &part.dimensions));
        }
        let BaseType::Named(path) = &specifiers.base else { return };
        match plain_name(path) {
            Some(name) => self.add_name(name),
            None if !path.qualifiers.is_empty() && path.last.arguments.is_none() => self.total += 1,
            None => {
                self.total += 2;
                self.outline.push(path.last.ident.name.0);
                path.last
                    .arguments
                    .iter()
                    .flatten()
                    .for_each(|argument| self.add_argument(argument));
            }
        }
    }
}
