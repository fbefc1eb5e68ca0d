//! Notes what each name stands for, for an editor.
//!
//! Invariant: it changes no outcome, and does nothing unless it was asked for. A name in a template
//! is noted for each instance.

use super::scope::{Entity, ScopeId};
use super::tree::{FunctionId, Ident};
use super::types::TypeId;
use super::{Checker, builtins};
use crate::source::Span;

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Referent {
    /// A parameter or a local variable.
    Local,
    /// A variable outside functions, or a `static` one.
    Global,
    /// A field of a struct.
    Field,
    /// An enumerator, a template's value or a constant scalar local.
    Constant,
    /// A function or a method.
    Function,
    /// A function, or a value, that the language has.
    Intrinsic,
    /// A type, or a template of types.
    Type,
    /// A namespace.
    Namespace,
    /// What follows a `.` and is no member of a struct: a swizzle, a built-in method, or nothing yet.
    /// Its type is the object's.
    MemberOf,
}

#[derive(Clone, Copy)]
pub(crate) struct Occurrence {
    pub span: Span,
    pub referent: Referent,
    /// For a function, that of its result.
    pub ty: Option<TypeId>,
    /// The name in its declaration.
    pub declared: Span,
}

impl Checker<'_, '_> {
    /// Notes a name that was looked for in `scope`, or from here outwards.
    #[inline(always)]
    pub(super) fn record_use(&mut self, scope: Option<ScopeId>, ident: Ident, entity: Entity) {
        if self.occurrences.is_some() {
            let declared = self.declaration_of(scope, ident);
            self.record(ident.span, entity, declared);
        }
    }

    #[inline(always)]
    pub(super) fn record_declaration(&mut self, ident: Ident, entity: Entity) {
        if self.occurrences.is_some() {
            self.record(ident.span, entity, ident.span);
        }
    }

    /// Notes the overload that a name has turned out to be.
    #[inline(always)]
    pub(super) fn record_function(&mut self, span: Span, id: FunctionId) {
        if let Some(occurrences) = self.occurrences {
            let result = &self.program.functions[id.index()].result;
            let (ty, declared) = (Some(result.ty), result.span);
            occurrences.push(Occurrence { span, referent: Referent::Function, ty, declared });
        }
    }

    #[inline(always)]
    pub(super) fn record_object(&mut self, member: Ident, object: TypeId) {
        if let Some(occurrences) = self.occurrences {
            let (span, referent) = (member.span, Referent::MemberOf);
            occurrences.push(Occurrence { span, referent, ty: Some(object), declared: Span::NONE });
        }
    }

    fn declaration_of(&self, scope: Option<ScopeId>, ident: Ident) -> Span {
        let outwards = self.scopes.outwards(scope.unwrap_or(self.at.scope));
        let searched = outwards.take(if scope.is_some() { 1 } else { usize::MAX });
        let mut all = searched.flat_map(|scope| self.scopes.with_included(scope));
        all.find_map(|scope| self.scopes.own(scope, ident.name))
            .map_or(Span::NONE, |it| it.ident.span)
    }

    fn record(&mut self, span: Span, entity: Entity, declared: Span) {
        let (referent, ty) = match entity {
            Entity::Local(_, id) => {
                (Referent::Local, self.body.locals.get(id.index()).map(|it| it.variable.ty))
            }
            Entity::Global(id) => {
                (Referent::Global, Some(self.program.globals[id.index()].variable.ty))
            }
            Entity::VariableTemplate(_) => (Referent::Global, None),
            Entity::Field(id, at) => {
                let field = self.program.types.structs[id.index()].fields.get(at as usize);
                (Referent::Field, field.map(|it| it.variable.ty))
            }
            Entity::Constant(ty, _) => (Referent::Constant, Some(ty)),
            Entity::Functions(_) => (Referent::Function, None),
            Entity::Builtin(builtins::Name::Function(_) | builtins::Name::Value(_)) => {
                (Referent::Intrinsic, None)
            }
            Entity::Type(ty) => (Referent::Type, Some(ty.ty)),
            Entity::TypeTemplate(_) | Entity::Vector | Entity::Matrix | Entity::Builtin(_) => {
                (Referent::Type, None)
            }
            Entity::Namespace(_) => (Referent::Namespace, None),
            Entity::Error => return,
        };
        if let Some(occurrences) = self.occurrences {
            occurrences.push(Occurrence { span, referent, ty, declared });
        }
    }
}
