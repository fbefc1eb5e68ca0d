//! The macros that are defined, and which names have been looked up.
//!
//! Invariant: in a stretch, a name is asked for before its meaning is used or changed. The exception is a word
//! that goes straight to the output, which is asked for when the stretch ends.

use super::predefined::Computed;
use crate::hash::HashMap;
use crate::source::Token;
use crate::symbol::Symbol;
use std::rc::Rc;

pub(super) struct Macro {
    pub name: Token,
    /// Their number, if it is function-like.
    pub parameters: Option<usize>,
    pub is_variadic: bool,
    pub body: Box<[Token]>,
    /// Whether the body needs more than copying.
    pub substitutes: bool,
    pub computed: Option<Computed>,
}

impl Macro {
    pub(super) fn moved(&self, distance: u32) -> Self {
        let body = self.body.iter().map(|it| it.moved(distance)).collect();
        Self { name: self.name.moved(distance), body, ..*self }
    }

    /// Whether they differ only in where they are written.
    fn is_twin_of(&self, other: &Self) -> bool {
        let distance = other.name.offset.wrapping_sub(self.name.offset);
        (self.parameters, self.is_variadic, self.computed, self.body.len())
            == (other.parameters, other.is_variadic, other.computed, other.body.len())
            && self.body.iter().zip(&other.body).all(|(own, other)| own.moved(distance) == *other)
    }
}

#[derive(Clone, Copy)]
struct Binding {
    /// An index into the definitions plus one, or zero.
    definition: u32,
    is_expanding: bool,
    /// The last stretch that has asked for it, or zero.
    asked_in: u32,
}

#[derive(Default)]
pub(super) struct Macros {
    /// By symbol. A boxed slice, because indexing a `Vec` is a call at opt-level 0.
    bindings: Box<[Binding]>,
    definitions: Vec<Rc<Macro>>,
    /// What `#pragma push_macro` has saved.
    saved: HashMap<Symbol, Vec<u32>>,
    /// The value of `__COUNTER__`.
    pub counter: u32,
    /// The number of the current stretch. It is zero if none is watched.
    stretch: u32,
    /// The names that this stretch has asked for, each with the definition that it found.
    found: Vec<(Symbol, u32)>,
    /// Those that any has.
    pub asked: Vec<Symbol>,
}

impl Macros {
    #[inline(always)]
    pub(super) fn is_defined(&self, name: Symbol) -> bool {
        name.index() < self.bindings.len() && self.bindings[name.index()].definition != 0
    }

    /// As [`Self::is_defined`], where the answer matters to the output.
    #[inline(always)]
    pub(super) fn ask(&mut self, name: Symbol) -> bool {
        if self.stretch != 0
            && (name.index() >= self.bindings.len()
                || self.bindings[name.index()].asked_in != self.stretch)
        {
            self.note_question(name);
        }
        self.is_defined(name)
    }

    fn note_question(&mut self, name: Symbol) {
        let stretch = self.stretch;
        let binding = self.binding(name);
        let Binding { definition, asked_in, .. } = *binding;
        binding.asked_in = stretch;
        self.found.push((name, definition));
        if asked_in == 0 {
            self.asked.push(name);
        }
    }

    /// For a stretch that is replayed, of which only the sum matters.
    pub(super) fn ask_all(&mut self, mut names: &[Symbol]) {
        while let [name, rest @ ..] = names {
            if name.index() >= self.bindings.len() || self.bindings[name.index()].asked_in == 0 {
                self.binding(*name).asked_in = self.stretch;
                self.asked.push(*name);
            }
            names = rest;
        }
    }

    pub(super) fn ask_for_words(&mut self, mut tokens: &[Token]) {
        while let [token, rest @ ..] = tokens {
            if token.is_word() {
                self.ask(token.symbol);
            }
            tokens = rest;
        }
    }

    pub(super) fn begin_stretch(&mut self) {
        self.stretch += 1;
        self.found.clear();
    }

    /// The names that this stretch has found undefined, and the macros that it has found.
    pub(super) fn found(&self) -> (Box<[Symbol]>, Vec<Macro>) {
        let (undefined, defined) =
            (self.found.iter().filter(|it| it.1 == 0), self.found.iter().filter(|it| it.1 != 0));
        let copy = |it: &(Symbol, u32)| self.definitions[it.1 as usize - 1].moved(0);
        (undefined.map(|it| it.0).collect(), defined.map(copy).collect())
    }

    /// Those in the bodies of the macros that this stretch has found.
    pub(super) fn found_tokens(&self) -> usize {
        let defined = self.found.iter().filter(|it| it.1 != 0);
        defined.map(|it| self.definitions[it.1 as usize - 1].body.len()).sum()
    }

    /// The macros that this stretch has left defined, in order, and the names that it has left undefined.
    pub(super) fn changed(&self) -> (Vec<Rc<Macro>>, Vec<Symbol>) {
        let (mut numbers, mut removed) = (Vec::new(), Vec::new());
        for &(name, before) in &self.found {
            match self.bindings[name.index()].definition {
                now if now == before => {}
                0 => removed.push(name),
                now => numbers.push(now),
            }
        }
        numbers.sort();
        (numbers.iter().map(|&it| self.definitions[it as usize - 1].clone()).collect(), removed)
    }

    pub(super) fn has_twin(&self, other: &Macro) -> bool {
        self.is_defined(other.name.symbol) && self.get(other.name.symbol).is_twin_of(other)
    }

    pub(super) fn lacks_all(&self, mut names: &[Symbol]) -> bool {
        while let [name, rest @ ..] = names
            && !self.is_defined(*name)
        {
            names = rest;
        }
        names.is_empty()
    }

    /// For a name that has been defined, as are the next two.
    #[inline(always)]
    pub(super) fn is_expanding(&self, name: Symbol) -> bool {
        self.bindings[name.index()].is_expanding
    }

    #[inline(always)]
    pub(super) fn set_expanding(&mut self, name: Symbol, is_expanding: bool) {
        self.bindings[name.index()].is_expanding = is_expanding;
    }

    pub(super) fn get(&self, name: Symbol) -> Rc<Macro> {
        self.definitions[self.bindings[name.index()].definition as usize - 1].clone()
    }

    /// Those that are defined now, in the order of their definitions.
    pub(super) fn current(&self) -> Vec<Rc<Macro>> {
        let numbered = (1..).zip(&self.definitions);
        let current = numbered
            .filter(|(number, it)| self.bindings[it.name.symbol.index()].definition == *number);
        current.map(|(_, definition)| definition.clone()).collect()
    }

    pub(super) fn define(&mut self, definition: Macro) {
        self.bind(definition.name.symbol, self.definitions.len() as u32 + 1);
        self.definitions.push(Rc::new(definition));
    }

    pub(super) fn undefine(&mut self, name: Symbol) {
        self.bind(name, 0);
    }

    pub(super) fn save(&mut self, name: Symbol) {
        self.ask(name);
        let definition = self.bindings.get(name.index()).map_or(0, |binding| binding.definition);
        self.saved.entry(name).or_default().push(definition);
    }

    pub(super) fn restore(&mut self, name: Symbol) {
        if let Some(definition) = self.saved.get_mut(&name).and_then(Vec::pop) {
            self.bind(name, definition);
        }
    }

    fn bind(&mut self, name: Symbol, definition: u32) {
        self.ask(name);
        self.binding(name).definition = definition;
    }

    #[inline(always)]
    fn binding(&mut self, name: Symbol) -> &mut Binding {
        if name.index() >= self.bindings.len() {
            let free = Binding { definition: 0, is_expanding: false, asked_in: 0 };
            let mut bindings = [free].repeat(name.index() * 2 + 512);
            bindings[..self.bindings.len()].copy_from_slice(&self.bindings);
            self.bindings = bindings.into();
        }
        &mut self.bindings[name.index()]
    }
}
