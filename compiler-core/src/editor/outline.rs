//! The declarations of a file, as they nest.
//!
//! Invariant: it comes from the syntax alone, so it has templates and what fails to check.

use super::{Index, Place};
use crate::analysis::Analysis;
use crate::source::Span;
use crate::symbol::kw;
use crate::syntax::ast::{BaseType, Decl, DeclKind, Ident, Modifiers, Specifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Namespace,
    Struct,
    Buffer,
    Enum,
    Enumerator,
    Alias,
    Function,
    Variable,
    Macro,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub name: String,
    pub kind: ItemKind,
    /// A function's signature.
    pub detail: String,
    /// Of its name, or of the macro call that has made that.
    pub place: Place,
    /// Of all of it.
    pub extent: Place,
    pub children: Vec<Item>,
}

pub(super) fn has_struct_to(decls: &[Decl], token: u32) -> bool {
    decls.last().filter(|it| it.span.last >= token).is_some_and(|decl| match &decl.kind {
        DeclKind::Variables(Specifiers { base: BaseType::Struct(_), .. }, _) => true,
        DeclKind::Namespace(_, members) => has_struct_to(members, token),
        DeclKind::Template(..) => true,
        _ => false,
    })
}

impl Analysis {
    fn written(&self, span: Span) -> Option<Place> {
        self.sources.written(span).map(|it| self.place_between(it.start, it.end))
    }

    /// What has no name stands aside for its children.
    fn items(
        &self,
        ident: Option<Ident>,
        kind: ItemKind,
        span: Span,
        children: Vec<Item>,
    ) -> Vec<Item> {
        let named = ident
            .filter(|it| it.name != kw::EMPTY)
            .and_then(|it| Some((it, self.written(it.span)?, self.written(span)?)));
        let Some((ident, place, whole)) = named else { return children };
        let extent = if whole.file == place.file {
            Place { start: whole.start.min(place.start), end: whole.end.max(place.end), ..place }
        } else {
            place
        };
        let detail =
            if kind == ItemKind::Function { self.signature(ident.span) } else { String::new() };
        vec![Item {
            name: self.symbols.text(ident.name).into(),
            kind,
            detail,
            place,
            extent,
            children,
        }]
    }

    fn outline(&self, decls: &[Decl]) -> Vec<Item> {
        decls.iter().flat_map(|decl| self.outline_of(decl, decl.span)).collect()
    }

    fn outline_of(&self, decl: &Decl, span: Span) -> Vec<Item> {
        let leaf = |ident, kind| self.items(Some(ident), kind, span, Vec::new());
        match &decl.kind {
            DeclKind::Variables(specifiers, declarators) => {
                let kind = if specifiers.modifiers.has(Modifiers::TYPEDEF) {
                    ItemKind::Alias
                } else {
                    ItemKind::Variable
                };
                self.outline_of_type(&specifiers.base, span)
                    .into_iter()
                    .chain(declarators.iter().flat_map(|it| leaf(it.ident, kind)))
                    .collect()
            }
            DeclKind::Function(function) => leaf(function.name.last.ident, ItemKind::Function),
            DeclKind::Buffer(buffer) => self.items(
                Some(buffer.ident),
                ItemKind::Buffer,
                span,
                self.outline(&buffer.members),
            ),
            DeclKind::Namespace(ident, members) => {
                self.items(Some(*ident), ItemKind::Namespace, span, self.outline(members))
            }
            DeclKind::Alias(ident, _) => leaf(*ident, ItemKind::Alias),
            DeclKind::Template(_, inner) => self.outline_of(inner, span),
            _ => Vec::new(),
        }
    }

    fn outline_of_type(&self, base: &BaseType, span: Span) -> Vec<Item> {
        match base {
            BaseType::Struct(it) => self.items(
                it.name.as_ref().map(|it| it.last.ident),
                ItemKind::Struct,
                span,
                self.outline(it.members.as_deref().unwrap_or_default()),
            ),
            BaseType::Enum(it) => {
                let enumerators = it.enumerators.iter().flatten().flat_map(|it| {
                    self.items(Some(it.0), ItemKind::Enumerator, it.0.span, Vec::new())
                });
                self.items(it.ident, ItemKind::Enum, span, enumerators.collect())
            }
            _ => Vec::new(),
        }
    }
}

/// Those of one file. What another file has around them stands aside.
fn within(items: Vec<Item>, file: usize) -> Vec<Item> {
    let own = |mut item: Item| {
        item.children = within(item.children, file);
        if item.place.file == file { vec![item] } else { item.children }
    };
    items.into_iter().flat_map(own).collect()
}

impl Index {
    pub fn outline(&self, file: usize) -> Vec<Item> {
        let analysis = &self.analysis;
        let macros =
            analysis.tokens.notes.iter().flat_map(|it| &it.definitions).map(|(name, end)| Item {
                name: analysis.symbols.text(name.symbol).into(),
                kind: ItemKind::Macro,
                detail: String::new(),
                place: analysis.place_of_token(name),
                extent: analysis.place_between(name.offset, *end),
                children: Vec::new(),
            });
        let mut items =
            within(analysis.outline(&analysis.syntax).into_iter().chain(macros).collect(), file);
        items.sort_by_key(|it| it.place);
        items.dedup_by(|a, b| (a.place, &a.name) == (b.place, &b.name));
        items
    }
}
