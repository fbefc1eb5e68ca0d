//! From names to what they stand for.
//!
//! Invariant: built-in names lie outside the global scope, so a program may reuse any of them.

use super::scope::{Entity, ScopeId, ScopeKind, Wanted};
use super::tree::Ident;
use super::types::{Type, TypeId};
use super::{Checker, builtins};
use crate::diagnostic::{Diagnostic, Reported, Result};
use crate::limits;
use crate::symbol::{Symbol, kw};
use crate::syntax::ast::{Path, Segment, TemplateArgument};

/// The most of the program's names that a misspelt one is compared with.
const MOST_SUGGESTED: usize = 20_000;

impl Checker<'_, '_> {
    /// What an unqualified name means here, if anything.
    pub(super) fn find(&mut self, ident: Ident, wanted: Wanted) -> Option<Entity> {
        if let Some((entity, _)) = self.scopes.visible(self.at.scope, ident, wanted) {
            return Some(entity);
        }
        let found = self.predeclared(ident.name).or_else(|| self.find_in_open_vk(ident.name))?;
        match wanted {
            Wanted::Type if !found.is_type() && !matches!(found, Entity::Namespace(_)) => None,
            Wanted::Function if !matches!(found, Entity::Builtin(builtins::Name::Function(_))) => {
                None
            }
            _ => Some(found),
        }
    }

    /// What the language itself means by the name.
    pub(super) fn predeclared(&mut self, name: Symbol) -> Option<Entity> {
        if let Some(&Some(known)) = self.predeclared.get(name.index()) {
            return known;
        }
        let text = self.symbols.text(name);
        let found = match self.basic_type(text) {
            None if name == kw::VK => Some(Entity::Namespace(ScopeId::VK)),
            None => builtins::lookup(text, false).map(Entity::Builtin),
            found => found,
        };
        if let Some(slot) = self.predeclared.get_mut(name.index()) {
            *slot = Some(found);
        }
        found
    }

    fn find_in_open_vk(&self, name: Symbol) -> Option<Entity> {
        let mut around = self.scopes.outwards(self.at.scope);
        let is_open = around.any(|scope| self.scopes.with_included(scope).contains(&ScopeId::VK));
        builtins::lookup(self.symbols.text(name), true).filter(|_| is_open).map(Entity::Builtin)
    }

    /// What `scope::name` means, if anything.
    pub(super) fn find_member(
        &mut self,
        scope: ScopeId,
        ident: Ident,
        wanted: Wanted,
    ) -> Option<Entity> {
        self.scopes.member(scope, ident, wanted).or_else(|| match scope {
            ScopeId::GLOBAL => self.predeclared(ident.name),
            ScopeId::VK => {
                builtins::lookup(self.symbols.text(ident.name), true).map(Entity::Builtin)
            }
            _ => None,
        })
    }

    /// Looks in `scope`, or from here outwards, and reports a name that is not there.
    pub(super) fn resolve(
        &mut self,
        scope: Option<ScopeId>,
        ident: Ident,
        wanted: Wanted,
    ) -> Result<Entity> {
        self.check_lookup_limit(ident.span)?;
        let found = match scope {
            Some(scope) => self.find_member(scope, ident, wanted),
            None => self.find(ident, wanted),
        };
        if found.is_none() {
            self.offer_names(scope, ident);
        }
        match found {
            Some(Entity::Error) => Err(self.depends_on_error(ident.span)),
            Some(entity) => {
                self.record_use(scope, ident, entity);
                Ok(entity)
            }
            None if self.work.has_gap => Err(self.depends_on_error(ident.span)),
            None => Err(self.unknown_name(scope, ident, wanted)),
        }
    }

    /// What the last name of a path means, before its template arguments.
    pub(super) fn resolve_path(&mut self, path: &Path, wanted: Wanted) -> Result<Entity> {
        let scope = self.qualifying_scope(path.global, &path.qualifiers)?;
        self.resolve(scope, path.last.ident, wanted)
    }

    /// The scope that the start of a path names, unless the path is a single name.
    pub(super) fn qualifying_scope(
        &mut self,
        global: bool,
        qualifiers: &[Segment],
    ) -> Result<Option<ScopeId>> {
        let mut scope = if global { Some(ScopeId::GLOBAL) } else { None };
        if qualifiers.is_empty() {
            return Ok(scope);
        }
        for segment in qualifiers {
            if let (kw::DECLTYPE, Some([TemplateArgument::Type(name)])) =
                (segment.ident.name, segment.arguments.as_deref())
            {
                let ty = self.type_id(name)?.ty;
                scope = Some(self.scope_of_type(ty, segment)?);
                continue;
            }
            scope = Some(match self.resolve(scope, segment.ident, Wanted::Type)? {
                Entity::Namespace(namespace) => namespace,
                entity => {
                    let ty = self.apply_type(entity, segment)?.ty;
                    self.scope_of_type(ty, segment)?
                }
            });
        }
        Ok(scope)
    }

    /// The namespace that is nearest around the current scope.
    pub(super) fn nearest_namespace(&self) -> ScopeId {
        let is_namespace = |&scope: &ScopeId| self.scopes.get(scope).kind == ScopeKind::Namespace;
        self.scopes.outwards(self.at.scope).find(is_namespace).unwrap_or(ScopeId::GLOBAL)
    }

    fn scope_of_type(&mut self, ty: TypeId, segment: &Segment) -> Result<ScopeId> {
        match self.program.types.get(ty) {
            Type::Struct(id) => {
                self.instantiate_members(id, segment.ident.span)?;
                Ok(self.records[id.index()].scope)
            }
            Type::Enum(id) => Ok(self.enum_scopes[id.index()]),
            _ => {
                let text = format!("`{}` has no members to name with `::`", self.type_name(ty));
                Err(self.error(segment.ident.span, text))
            }
        }
    }

    pub(super) fn unknown_name(
        &mut self,
        scope: Option<ScopeId>,
        ident: Ident,
        wanted: Wanted,
    ) -> Reported {
        let name = self.symbols.text(ident.name);
        let sort = match wanted {
            Wanted::Any => "",
            Wanted::Type => "the type ",
            Wanted::Function => "the function ",
        };
        let place = match scope.map(|scope| self.scopes.prefix(scope)) {
            Some(prefix) if !prefix.is_empty() => format!("`{}`", prefix.trim_end_matches(':')),
            _ => "this scope".to_owned(),
        };
        let mut error =
            Diagnostic::error(ident.span, format!("cannot find {sort}`{name}` in {place}"));
        if self.is_disabled_type(name) {
            error = error.help_option("16-bit types need", "enable_16bit_types");
        } else if name == "dx" && wanted == Wanted::Type {
            error.text = "the `dx` namespace of shader model 6.9 is not supported".to_owned();
        } else {
            error = error.suggest(name, &mut self.names_like(scope, wanted).into_iter());
        }
        self.report(error)
    }

    /// The names that a misspelt one may have been meant as; none if its error will not be shown.
    pub(super) fn names_like(&self, scope: Option<ScopeId>, wanted: Wanted) -> Vec<&str> {
        let has_cursor = self.names.as_ref().is_some_and(|it| it.cursor.is_some());
        if has_cursor || self.attempts > 0 || self.diagnostics.error_count() >= limits::ERRORS {
            return Vec::new();
        }
        let scopes: Vec<_> = match scope {
            Some(scope) => self.scopes.with_included(scope),
            None => self
                .scopes
                .outwards(self.at.scope)
                .flat_map(|s| self.scopes.with_included(s))
                .collect(),
        };
        let entries = self.scopes.entries_in(&scopes).into_iter();
        let entries = entries.filter(|entry| wanted != Wanted::Type || entry.ty.is_some());
        let mut names: Vec<&str> =
            entries.take(MOST_SUGGESTED).map(|entry| self.symbols.text(entry.ident.name)).collect();
        if matches!(scope, None | Some(ScopeId::GLOBAL | ScopeId::VK)) {
            names.extend(super::type_names::COMMON_TYPES);
            names.extend(builtins::names());
        }
        names
    }

    /// Declares a name in the current scope, unless that has it already.
    pub(super) fn declare(&mut self, ident: Ident, entity: Entity) -> Result<()> {
        if ident.name.0 == kw::EMPTY.0 {
            return Ok(());
        }
        if let Some(entry) = self.scopes.own(self.at.scope, ident.name) {
            let is_type = entity.is_type() || matches!(entity, Entity::Namespace(_));
            match (if is_type { entry.ty } else { entry.value }, entity) {
                (None | Some(Entity::Error), _) => {}
                (Some(Entity::Type(old)), Entity::Type(new)) if old.ty == new.ty => {}
                _ => return Err(self.redefinition(ident, entry.ident)),
            }
        }
        self.scopes.define(self.at.scope, ident, entity);
        self.record_declaration(ident, entity);
        Ok(())
    }

    pub(super) fn redefinition(&mut self, ident: Ident, earlier: Ident) -> Reported {
        let text = format!("`{}` is defined twice", self.symbols.text(ident.name));
        self.report(Diagnostic::error(ident.span, text).label(earlier.span, "first defined here"))
    }

    /// Keeps a declaration that had an error from causing more wherever its name is used.
    pub(super) fn declare_failed(&mut self, ident: Ident) {
        if let Some(Entity::Functions(id)) =
            self.scopes.own(self.at.scope, ident.name).and_then(|e| e.value)
        {
            self.overloads[id.index()].has_errors = true;
        }
        self.scopes.define(self.at.scope, ident, Entity::Error);
    }
}
