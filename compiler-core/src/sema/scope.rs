//! Scopes and what their names stand for.
//!
//! Invariant: a block's names are dropped when it ends. Every other scope lasts, so that a
//! template can be checked again in the place where it was written.

use super::Qualified;
use super::builtins;
use super::tree::{FunctionId, GlobalId, Ident, LocalId};
use super::types::{StructId, TypeId};
use crate::handle::handles;
use crate::hash::{HashMap, HashSet};
use crate::limits;
use crate::source::Span;
use crate::symbol::Symbol;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

handles! {
    ScopeId;
    OverloadsId;
    TemplateId;
}

impl ScopeId {
    pub(super) const GLOBAL: Self = Self(0);
    pub(super) const VK: Self = Self(1);
}

#[derive(Clone, Copy)]
pub(super) enum Entity {
    Local(FunctionId, LocalId),
    Global(GlobalId),
    /// A struct and the position of one of its own fields.
    Field(StructId, u32),
    /// An enumerator, a template's value or a constant scalar local.
    Constant(TypeId, u64),
    Functions(OverloadsId),
    VariableTemplate(TemplateId),
    Type(Qualified),
    Namespace(ScopeId),
    /// A struct or alias template.
    TypeTemplate(TemplateId),
    Vector,
    Matrix,
    Builtin(builtins::Name),
    /// Its declaration had an error.
    Error,
}

impl Entity {
    pub(super) fn is_type(self) -> bool {
        use Entity::*;
        matches!(
            self,
            Type(_) | TypeTemplate(_) | Vector | Matrix | Builtin(builtins::Name::Type(_))
        )
    }
}

/// Which meanings of a name count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Any,
    /// Types and namespaces, which variables and functions do not hide.
    Type,
    Function,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ScopeKind {
    Namespace,
    Struct(StructId),
    Enum,
    Block,
    /// The arguments of one instance of a template.
    Arguments,
}

#[derive(Clone)]
pub(super) struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    /// The scopes of its bases, or the namespaces that it uses.
    pub also: Vec<ScopeId>,
    /// Whether its functions are checked only if they are called, as a template's are.
    pub is_lazy: bool,
    /// For a block, the outermost of the blocks around it, unless one of them uses a namespace.
    first_block: Option<ScopeId>,
    /// Its qualified name and `::`, if it has a name.
    prefix: Option<Arc<str>>,
}

/// A struct and a variable or function may share a name.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub ident: Ident,
    pub value: Option<Entity>,
    pub ty: Option<Entity>,
    scope: ScopeId,
    /// For a name in a block, the entry that it hides.
    hidden: u32,
}

impl Entry {
    #[inline(always)]
    fn meaning(&self, wanted: Wanted) -> Option<Entity> {
        match (wanted, self.value) {
            (Wanted::Any, Some(_))
            | (Wanted::Function, Some(Entity::Functions(_) | Entity::Error)) => self.value,
            (Wanted::Function, _) => None,
            _ => self.ty,
        }
    }
}

const NO_ENTRY: u32 = u32::MAX;

/// The quick ways to the entries of one symbol.
#[derive(Clone, Copy)]
struct Heads {
    global: u32,
    block: u32,
    is_member: bool,
}

/// Only one thread counts, but a finished table may move to another.
struct Steps(AtomicU64);

impl Clone for Steps {
    fn clone(&self) -> Self {
        Self(self.0.load(Relaxed).into())
    }
}

#[derive(Clone)]
pub(super) struct Scopes {
    scopes: Vec<Scope>,
    lasting: Vec<Entry>,
    in_blocks: Vec<Entry>,
    heads: Vec<Heads>,
    members: HashMap<(ScopeId, Symbol), u32>,
    /// What counts towards [`LOOKUP_STEPS`](limits::LOOKUP_STEPS).
    steps: Steps,
}

impl Default for Scopes {
    fn default() -> Self {
        let mut scopes = Self {
            scopes: Vec::new(),
            lasting: Vec::new(),
            in_blocks: Vec::new(),
            heads: Vec::new(),
            members: HashMap::default(),
            steps: Steps(AtomicU64::new(0)),
        };
        for (parent, prefix) in [(None, ""), (Some(ScopeId::GLOBAL), "vk::")] {
            let (kind, prefix) = (ScopeKind::Namespace, Some(prefix.into()));
            scopes.scopes.push(Scope {
                kind,
                parent,
                also: Vec::new(),
                is_lazy: false,
                first_block: None,
                prefix,
            });
        }
        scopes
    }
}

impl Scopes {
    /// Makes room for so many names at once.
    pub(super) fn reserve(&mut self, symbol_count: usize) {
        if self.lasting.is_empty() {
            self.heads.reserve(symbol_count);
            self.lasting.reserve(symbol_count);
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.index()]
    }

    /// Counts a search through a list that the program can make as long as it likes.
    #[inline(always)]
    pub(super) fn count_search(&self, length: usize) {
        if length > 1 {
            self.steps.0.store(self.steps.0.load(Relaxed) + length as u64 - 1, Relaxed);
        }
    }

    #[inline(always)]
    pub(super) fn is_past_limit(&self) -> bool {
        self.steps.0.load(Relaxed) > limits::LOOKUP_STEPS
    }

    pub(super) fn add(&mut self, kind: ScopeKind, parent: ScopeId) -> ScopeId {
        let is_lazy = match kind {
            ScopeKind::Arguments => true,
            ScopeKind::Block => false,
            _ => self.get(parent).is_lazy,
        };
        let id = ScopeId::new(self.scopes.len());
        let first_block = match (kind, self.get(parent).kind) {
            (ScopeKind::Block, ScopeKind::Block) => self.get(parent).first_block,
            (ScopeKind::Block, _) => Some(id),
            _ => None,
        };
        self.scopes.push(Scope {
            kind,
            parent: Some(parent),
            also: Vec::new(),
            is_lazy,
            first_block,
            prefix: None,
        });
        id
    }

    pub(super) fn add_named(&mut self, kind: ScopeKind, parent: ScopeId, name: &str) -> ScopeId {
        let id = self.add(kind, parent);
        self.scopes[id.index()].prefix = (!name.is_empty()).then(|| format!("{name}::").into());
        id
    }

    /// Puts an instance's scope inside the one that holds its template's arguments.
    pub(super) fn move_into(&mut self, scope: ScopeId, arguments: ScopeId) {
        let moved = &mut self.scopes[scope.index()];
        (moved.parent, moved.is_lazy) = (Some(arguments), true);
    }

    /// Makes the names of `other` visible in `scope`.
    pub(super) fn include(&mut self, scope: ScopeId, other: ScopeId) {
        self.count_search(self.get(scope).also.len() / 16);
        let Scope { also, first_block, .. } = &mut self.scopes[scope.index()];
        *first_block = None;
        if scope != other && !also.contains(&other) {
            also.push(other);
        }
    }

    /// The names of the namespaces and structs around what `scope` declares.
    pub(super) fn prefix(&self, mut scope: ScopeId) -> Arc<str> {
        loop {
            match self.get(scope) {
                Scope { prefix: Some(prefix), .. } => return prefix.clone(),
                outer => scope = outer.parent.unwrap_or(ScopeId::GLOBAL),
            }
        }
    }

    /// Drops the names of a block that has ended.
    pub(super) fn end_block(&mut self, block: ScopeId) {
        while let Some(entry) = self.in_blocks.last()
            && entry.scope.0 == block.0
        {
            self.heads[entry.ident.name.index()].block = entry.hidden;
            self.in_blocks.pop();
        }
    }

    /// Where the entry is: whether among those of blocks, and at which position.
    #[inline(always)]
    fn position(&self, scope: ScopeId, name: Symbol) -> (bool, u32) {
        if name.index() >= self.heads.len() {
            return (false, NO_ENTRY);
        }
        let heads = self.heads[name.index()];
        if scope.0 == ScopeId::GLOBAL.0 {
            return (false, heads.global);
        }
        if !matches!(self.get(scope).kind, ScopeKind::Block) {
            let found = if heads.is_member { self.members.get(&(scope, name)) } else { None };
            return (false, *found.unwrap_or(&NO_ENTRY));
        }
        let mut at = heads.block;
        while at != NO_ENTRY && self.in_blocks[at as usize].scope.0 > scope.0 {
            at = self.in_blocks[at as usize].hidden;
        }
        let is_here = at != NO_ENTRY && self.in_blocks[at as usize].scope.0 == scope.0;
        (true, if is_here { at } else { NO_ENTRY })
    }

    /// What `scope` itself declares under `name`.
    pub(super) fn own(&self, scope: ScopeId, name: Symbol) -> Option<&Entry> {
        match self.position(scope, name) {
            (_, NO_ENTRY) => None,
            (true, at) => Some(&self.in_blocks[at as usize]),
            (false, at) => Some(&self.lasting[at as usize]),
        }
    }

    /// Whether no scope but the global one can have the name.
    #[inline(always)]
    pub(super) fn is_only_global(&self, name: Symbol) -> bool {
        name.index() >= self.heads.len() || {
            let heads = &self.heads[name.index()];
            heads.block == NO_ENTRY && !heads.is_member
        }
    }

    /// Gives the name a meaning in `scope`, in place of one of the same sort.
    pub(super) fn define(&mut self, scope: ScopeId, ident: Ident, entity: Entity) {
        let entry = match self.position(scope, ident.name) {
            (_, NO_ENTRY) => self.add_entry(scope, ident),
            (true, at) => &mut self.in_blocks[at as usize],
            (false, at) => &mut self.lasting[at as usize],
        };
        if matches!(entity, Entity::Error) {
            if entry.ty.is_none() {
                entry.value.get_or_insert(entity);
            }
            if matches!(entry.value, Some(Entity::Error)) {
                entry.ty = Some(entity);
            }
        } else if entity.is_type() || matches!(entity, Entity::Namespace(_)) {
            entry.ty = Some(entity);
        } else {
            entry.value = Some(entity);
        }
    }

    /// Makes a variable stand for an error.
    pub(super) fn forget(&mut self, scope: ScopeId, ident: Ident) {
        match self.position(scope, ident.name) {
            (_, NO_ENTRY) => {}
            (true, at) => self.in_blocks[at as usize].value = Some(Entity::Error),
            (false, at) => self.lasting[at as usize].value = Some(Entity::Error),
        }
    }

    fn add_entry(&mut self, scope: ScopeId, ident: Ident) -> &mut Entry {
        if ident.name.index() >= self.heads.len() {
            let none = Heads { global: NO_ENTRY, block: NO_ENTRY, is_member: false };
            self.heads.resize(ident.name.index() + 1, none);
        }
        let is_block = matches!(self.get(scope).kind, ScopeKind::Block);
        let list = if is_block { &mut self.in_blocks } else { &mut self.lasting };
        let (heads, at) = (&mut self.heads[ident.name.index()], list.len());
        list.push(Entry { ident, value: None, ty: None, scope, hidden: heads.block });
        if is_block {
            heads.block = at as u32;
        } else if scope == ScopeId::GLOBAL {
            heads.global = at as u32;
        } else {
            heads.is_member = true;
            self.members.insert((scope, ident.name), at as u32);
        }
        &mut list[at]
    }

    /// What `scope` itself has for a use of the name at `used`.
    pub(super) fn meaning(&self, scope: ScopeId, used: Ident, wanted: Wanted) -> Option<Entity> {
        let entry = self.own(scope, used.name)?;
        let entity = entry.meaning(wanted)?;
        // A template is checked after what follows it, but must not see that.
        let is_later = entry.ident.span.first > used.span.first
            && entry.ident.span != Span::NONE
            && matches!(self.get(scope).kind, ScopeKind::Namespace)
            && !matches!(entity, Entity::Functions(_));
        (!is_later).then_some(entity)
    }

    /// `scope`, then all that it includes, each once and the nearest first.
    pub(super) fn with_included(&self, scope: ScopeId) -> Vec<ScopeId> {
        let (mut all, mut seen, mut next) = (vec![scope], HashSet::default(), 0);
        while next < all.len() {
            self.count_search(self.get(all[next]).also.len() + usize::from(next > 0));
            for &other in &self.get(all[next]).also {
                if other != scope && seen.insert(other) {
                    all.push(other);
                }
            }
            next += 1;
        }
        all
    }

    /// Looks in `scope` and in what it includes.
    pub(super) fn member(&self, scope: ScopeId, used: Ident, wanted: Wanted) -> Option<Entity> {
        match self.meaning(scope, used, wanted) {
            None if !self.get(scope).also.is_empty() => self
                .with_included(scope)
                .iter()
                .find_map(|&other| self.meaning(other, used, wanted)),
            found => found,
        }
    }

    /// Looks from `scope` outwards, and tells in which scope the search ended.
    pub(super) fn visible(
        &self,
        mut scope: ScopeId,
        used: Ident,
        wanted: Wanted,
    ) -> Option<(Entity, ScopeId)> {
        if self.is_only_global(used.name) {
            scope = ScopeId::GLOBAL;
        } else if let Some(first) = self.get(scope).first_block {
            // Only open blocks have entries, so the name's own list passes over all the others.
            let mut at = self.heads[used.name.index()].block;
            while at != NO_ENTRY && self.in_blocks[at as usize].scope.0 >= first.0 {
                let entry = &self.in_blocks[at as usize];
                if let (true, Some(entity)) = (entry.scope.0 <= scope.0, entry.meaning(wanted)) {
                    return Some((entity, entry.scope));
                }
                at = entry.hidden;
            }
            scope = self.get(first).parent?;
        }
        loop {
            if let Some(entity) = self.member(scope, used, wanted) {
                return Some((entity, scope));
            }
            scope = self.get(scope).parent?;
        }
    }

    /// `scope` and those around it, the nearest first.
    pub(super) fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&inner| self.get(inner).parent)
    }

    /// All that these scopes declare.
    pub(super) fn entries_in(&self, scopes: &[ScopeId]) -> Vec<Entry> {
        let entries = self.in_blocks.iter().rev().chain(&self.lasting);
        let scopes: HashSet<_> = scopes.iter().collect();
        entries.filter(|entry| scopes.contains(&entry.scope)).copied().collect()
    }
}
