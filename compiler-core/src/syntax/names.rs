//! What the parser knows of names: which are types and which are templates.
//!
//! Invariant: a name that no enclosing scope binds has every meaning that it has had anywhere.
//! That covers qualified names, base classes and `using` without resolving them, and it only
//! decides what the tokens around a name leave open.

use super::Parser;
use crate::symbol::{Symbol, Symbols};

pub(super) const TYPE: u8 = 1;
pub(super) const TEMPLATE: u8 = 2;
pub(super) const VALUE: u8 = 4;
/// A variable template, whose arguments anything may follow.
pub(super) const VARIABLE: u8 = 16;
/// The built-in meanings have been looked up.
const CLASSIFIED: u8 = 8;

/// The tables are by symbol.
#[derive(Clone, Default)]
pub(super) struct Names {
    in_scope: Box<[u8]>,
    anywhere: Box<[u8]>,
    /// Each binding in force, with the one that it hides.
    hidden: Vec<(Symbol, u8)>,
}

impl Names {
    pub(super) fn with_room_for(self, symbols: &Symbols) -> Self {
        let grown = |old: Box<[u8]>| [&old, &*vec![0; symbols.len() - old.len()]].concat().into();
        Self { in_scope: grown(self.in_scope), anywhere: grown(self.anywhere), hidden: self.hidden }
    }

    pub(super) fn declare(&mut self, name: Symbol, meaning: u8) {
        // An operator's name is made after the tables, and is never looked up.
        if name.index() < self.in_scope.len() {
            self.hidden.push((name, self.in_scope[name.index()]));
            self.in_scope[name.index()] = meaning;
            self.anywhere[name.index()] |= meaning;
        }
    }

    /// A function does not hide the templates that it overloads.
    pub(super) fn declare_function(&mut self, name: Symbol, template: u8) {
        let overloaded = self.anywhere.get(name.index()).map_or(0, |meaning| meaning & TEMPLATE);
        self.declare(name, VALUE | template | overloaded);
    }

    #[inline(always)]
    pub(super) fn open_scope(&self) -> usize {
        self.hidden.len()
    }

    pub(super) fn close_scope(&mut self, scope: usize) {
        while self.hidden.len() > scope {
            if let Some((name, meaning)) = self.hidden.pop() {
                self.in_scope[name.index()] = meaning;
            }
        }
    }

    /// Closes the scope of a template's parameters, but keeps what was declared from `inner` on.
    pub(super) fn close_template_scope(&mut self, scope: usize, inner: usize) {
        let meaning = |&(name, _): &(Symbol, u8)| (name, self.in_scope[name.index()]);
        let kept: Vec<_> = self.hidden[inner..].iter().map(meaning).collect();
        self.close_scope(scope);
        for (name, meaning) in kept {
            self.declare(name, meaning);
        }
    }
}

impl Parser<'_> {
    /// The meanings of an unqualified name here.
    #[inline(always)]
    pub(super) fn meaning(&mut self, name: Symbol) -> u8 {
        match self.names.in_scope[name.index()] {
            0 => self.meaning_anywhere(name),
            meaning => meaning,
        }
    }

    pub(super) fn meaning_anywhere(&mut self, name: Symbol) -> u8 {
        let meaning = &mut self.names.anywhere[name.index()];
        if *meaning & CLASSIFIED == 0 {
            let text = self.symbols.text(name);
            *meaning |= CLASSIFIED;
            if (self.is_builtin_type)(text) {
                *meaning |= TYPE | TEMPLATE;
            } else if matches!(text, "Load" | "Store") {
                *meaning |= VALUE | TEMPLATE;
            }
        }
        *meaning & !CLASSIFIED
    }
}
