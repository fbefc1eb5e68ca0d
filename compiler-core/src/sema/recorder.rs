//! Notes what each name stands for, for an editor.
//!
//! Invariant: it changes no outcome, and does nothing unless it was asked for. A name in a template
//! is noted for each instance.

use super::scope::{Entity, Entry, ScopeId};
use super::tree::{FunctionId, GlobalId, Ident};
use super::types::{Shape, StructId, Type, TypeId};
use super::{Checker, builtins};
use crate::hash::HashSet;
use crate::source::Span;
use crate::symbol::Symbol;

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Referent {
    /// A local variable.
    Local,
    /// One of a function or of a macro.
    Parameter,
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
    /// A macro.
    Macro,
}

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "editor"), expect(dead_code, reason = "only an editor reads it"))]
pub(crate) struct Occurrence {
    pub span: Span,
    pub referent: Referent,
    /// For a function, that of its result.
    pub ty: Option<TypeId>,
    /// The name in its declaration.
    pub declared: Span,
    pub detail: Detail,
}

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "editor"), expect(dead_code, reason = "only an editor reads it"))]
pub(crate) enum Detail {
    None,
    /// The overload that was chosen.
    Function(FunctionId),
    Global(GlobalId),
    Field(StructId),
    /// The bits of a constant.
    Value(u64),
}

#[derive(Clone, Default)]
pub(crate) struct Records {
    pub occurrences: Vec<Occurrence>,
    /// The name that stands where the user is typing.
    pub cursor: Option<Symbol>,
    /// The names that could stand there, once it has been reached.
    pub offers: Option<Vec<(String, Occurrence)>>,
}

impl Occurrence {
    fn of_language(referent: Referent, ty: Option<TypeId>) -> Self {
        Self { span: Span::NONE, referent, ty, declared: Span::NONE, detail: Detail::None }
    }
}

/// The swizzles of one component, and those that take the first few.
fn swizzles(shape: Shape) -> Vec<String> {
    if let Shape::Matrix(rows, columns) = shape {
        let elements = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
        return elements
            .flat_map(|(row, column)| {
                [format!("_m{row}{column}"), format!("_{}{}", row + 1, column + 1)]
            })
            .collect();
    }
    let of_set = |set: &'static str| {
        (0..usize::from(shape.count()))
            .flat_map(|at| [&set[at..=at], &set[..=at]].map(String::from))
    };
    ["xyzw", "rgba"].into_iter().flat_map(of_set).collect()
}

impl Checker<'_, '_> {
    /// Notes a name that was looked for in `scope`, or from here outwards.
    #[inline(always)]
    pub(super) fn record_use(&mut self, scope: Option<ScopeId>, ident: Ident, entity: Entity) {
        if self.names.is_some() {
            let declared = self.declaration_of(scope, ident);
            self.record(ident.span, entity, declared);
        }
    }

    #[inline(always)]
    pub(super) fn record_declaration(&mut self, ident: Ident, entity: Entity) {
        if self.names.is_some() {
            self.record(ident.span, entity, ident.span);
        }
    }

    /// Notes the overload that a name has turned out to be.
    #[inline(always)]
    pub(super) fn record_function(&mut self, span: Span, id: FunctionId) {
        if let Some(records) = self.names {
            let result = &self.program.functions[id.index()].result;
            let (ty, declared, detail) = (Some(result.ty), result.span, Detail::Function(id));
            records.occurrences.push(Occurrence {
                span,
                referent: Referent::Function,
                ty,
                declared,
                detail,
            });
        }
    }

    #[inline(always)]
    pub(super) fn record_object(&mut self, member: Ident, object: TypeId) {
        if let Some(records) = self.names {
            records.occurrences.push(Occurrence {
                span: member.span,
                ..Occurrence::of_language(Referent::MemberOf, Some(object))
            });
            if records.cursor == Some(member.name) {
                self.offer_members(object, member.span);
            }
        }
    }

    /// Notes what could stand for a name that is not known, if that is the cursor.
    #[cold]
    pub(super) fn offer_names(&mut self, scope: Option<ScopeId>, ident: Ident) {
        if self.names.as_ref().is_none_or(|it| it.cursor != Some(ident.name)) {
            return;
        }
        let scopes = self
            .scopes
            .outwards(scope.unwrap_or(self.at.scope))
            .take(if scope.is_some() { 1 } else { usize::MAX });
        let scopes: Vec<_> = scopes.flat_map(|it| self.scopes.with_included(it)).collect();
        let mut offers = self.declared_in(&scopes, ident.span);
        if matches!(scope, None | Some(ScopeId::GLOBAL | ScopeId::VK)) {
            let referent = |name: &str| match builtins::lookup(name, scope == Some(ScopeId::VK))? {
                builtins::Name::Type(_) => Some(Referent::Type),
                builtins::Name::Value(_) => Some(Referent::Constant),
                builtins::Name::Function(_) => Some(Referent::Intrinsic),
            };
            let builtins =
                builtins::names().into_iter().filter_map(|name| Some((name, referent(name)?)));
            let types = super::type_names::COMMON_TYPES.into_iter().filter(|_| scope.is_none());
            let all = builtins
                .chain(types.map(|it| (it, Referent::Type)))
                .chain(scope.is_none().then_some(("vk", Referent::Namespace)));
            offers.extend(
                all.map(|(name, referent)| (name.into(), Occurrence::of_language(referent, None))),
            );
        }
        self.offer(offers);
    }

    #[cold]
    fn offer_members(&mut self, object: TypeId, span: Span) {
        let names = match self.program.types.get(object) {
            Type::Struct(id) => {
                self.instantiate_members(id, span).ok();
                let mut members = self
                    .declared_in(&self.scopes.with_included(self.records[id.index()].scope), span);
                members
                    .retain(|it| it.1.referent != Referent::Type && !it.0.starts_with("operator"));
                return self.offer(members);
            }
            Type::Numeric(_, shape) => swizzles(shape),
            Type::Object(object) => builtins::method_names(object),
            _ => Vec::new(),
        };
        self.offer(
            names
                .into_iter()
                .map(|name| (name, Occurrence::of_language(Referent::MemberOf, Some(object))))
                .collect(),
        );
    }

    /// Keeps the first of each name, but all overloads.
    fn offer(&mut self, mut offers: Vec<(String, Occurrence)>) {
        let mut seen = HashSet::default();
        offers.retain(|(name, it)| {
            seen.insert((name.clone(), (it.referent == Referent::Function).then_some(it.declared)))
        });
        if let Some(records) = self.names {
            records.offers.get_or_insert(offers);
        }
    }

    /// The innermost first.
    fn declared_in(&self, scopes: &[ScopeId], cursor: Span) -> Vec<(String, Occurrence)> {
        let meanings = |entry: &Entry| match entry.value.or(entry.ty) {
            Some(entity @ Entity::Functions(id)) => {
                self.overloads[id.index()].members.iter().map(|it| (entity, it.span)).collect()
            }
            entity => Vec::from_iter(entity.map(|it| (it, entry.ident.span))),
        };
        let entries = scopes
            .iter()
            .flat_map(|&scope| self.scopes.entries_in(&[scope]))
            .filter(|it| it.ident.span != cursor);
        let offers = |entry: Entry| {
            let described = meanings(&entry)
                .into_iter()
                .filter_map(|(entity, declared)| self.occurrence(declared, entity, declared));
            described.map(move |it| (self.symbols.text(entry.ident.name).to_owned(), it))
        };
        entries.flat_map(offers).collect()
    }

    fn declaration_of(&self, scope: Option<ScopeId>, ident: Ident) -> Span {
        let outwards = self.scopes.outwards(scope.unwrap_or(self.at.scope));
        let searched = outwards.take(if scope.is_some() { 1 } else { usize::MAX });
        let mut all = searched.flat_map(|scope| self.scopes.with_included(scope));
        all.find_map(|scope| self.scopes.own(scope, ident.name))
            .map_or(Span::NONE, |it| it.ident.span)
    }

    fn record(&mut self, span: Span, entity: Entity, declared: Span) {
        let occurrence = self.occurrence(span, entity, declared);
        self.names.iter_mut().for_each(|records| records.occurrences.extend(occurrence));
    }

    fn occurrence(&self, span: Span, entity: Entity, declared: Span) -> Option<Occurrence> {
        let detail = match entity {
            Entity::Global(id) => Detail::Global(id),
            Entity::Field(id, _) => Detail::Field(id),
            Entity::Constant(_, bits) => Detail::Value(bits),
            _ => Detail::None,
        };
        let (referent, ty) = match entity {
            Entity::Local(function, id) => {
                let is_parameter =
                    id.index() < self.program.functions[function.index()].parameter_count;
                (
                    if is_parameter { Referent::Parameter } else { Referent::Local },
                    self.body.locals.get(id.index()).map(|it| it.variable.ty),
                )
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
            Entity::Error => return None,
        };
        Some(Occurrence { span, referent, ty, declared, detail })
    }
}
