//! What a stretch of a file has given, as a function of the macros that it asked for.
//!
//! Invariant: a replay leaves the preprocessor exactly as reading the text would, down to every offset.

use super::Preprocessor;
use super::directive::Conditional;
use super::macros::Macro;
use crate::source::{Extent, Token};
use crate::symbol::Symbol;

/// The preprocessor where a stretch starts.
pub(super) struct Start {
    /// The lexer's offset and flags.
    pub place: (u32, u8),
    pub output: usize,
    pub expansions: usize,
    pub budget: usize,
    pub passing: usize,
    /// Those of the file, with offsets from the start.
    pub conditionals: Vec<Conditional>,
    /// The guard that the stretch has shown the file to have.
    pub guard: Option<Symbol>,
}

/// Its offsets count from an origin: 0 is its own start, and the others are the names of its inputs.
/// Its expansions count from the last one before it.
pub(super) struct Stretch {
    is_legacy: bool,
    flags: u8,
    conditionals: [Vec<Conditional>; 2],
    /// The names that it found undefined, and the macros that it found.
    undefined: Box<[Symbol]>,
    inputs: Vec<Macro>,
    tokens: Box<[(Token, u32)]>,
    expansions: Box<[(Extent, u32)]>,
    definitions: Vec<Macro>,
    removed: Vec<Symbol>,
    guard: Option<Symbol>,
    /// The offset and the flags of the token after it.
    end: (u32, u8),
    /// What it takes of the two budgets.
    spent: (usize, usize),
}

impl Stretch {
    /// Roughly.
    pub(super) fn bytes(&self) -> usize {
        let macros = self.inputs.iter().chain(&self.definitions);
        let in_macros: usize = macros.map(|it| 4 + it.body.len()).sum();
        let others =
            self.undefined.len() / 4 + self.conditionals.iter().map(Vec::len).sum::<usize>();
        (16 + others + self.tokens.len() + self.expansions.len() + in_macros)
            * size_of::<(Token, u32)>()
    }
}

/// Finds the origin of each offset in a stretch.
struct Origins<'a> {
    own: std::ops::Range<u32>,
    /// In the order of their offsets.
    inputs: &'a [Macro],
    expansions_before: u32,
}

impl Origins<'_> {
    /// Its number and its offset.
    #[inline(always)]
    fn of(&self, offset: u32) -> (u32, u32) {
        if self.own.start <= offset && offset < self.own.end {
            return (0, self.own.start);
        }
        let after = self.inputs.partition_point(|it| it.name.offset <= offset);
        (after as u32, self.inputs[after - 1].name.offset)
    }

    fn token(&self, token: &Token) -> (Token, u32) {
        let (origin, start) = self.of(token.offset);
        let expansion = token.expansion.saturating_sub(self.expansions_before);
        (Token { offset: token.offset - start, expansion, ..*token }, origin)
    }

    fn extent(&self, extent: &Extent) -> (Extent, u32) {
        let (origin, start) = self.of(extent.start);
        let expansion = extent.expansion.saturating_sub(self.expansions_before);
        (Extent { start: extent.start - start, end: extent.end - start, expansion }, origin)
    }
}

impl Preprocessor<'_> {
    /// The stretch from `start` to just before `next`.
    pub(super) fn record(&self, start: Start, next: &Token) -> Stretch {
        let (from, flags) = start.place;
        let (undefined, mut inputs) = self.macros.found();
        inputs.sort_by_key(|it| it.name.offset);
        let (definitions, removed) = self.macros.changed();
        let expansions_before = start.expansions as u32;
        let origins = Origins { own: from..next.offset, inputs: &inputs, expansions_before };
        let expansions = &self.sources.expansions[start.expansions..];
        Stretch {
            is_legacy: self.options.legacy_macro_expansion,
            flags,
            conditionals: [start.conditionals, self.conditionals_from(from)],
            undefined,
            tokens: self.output[start.output..].iter().map(|it| origins.token(it)).collect(),
            expansions: expansions.iter().map(|it| origins.extent(it)).collect(),
            inputs,
            definitions: definitions.iter().map(|it| it.moved(from.wrapping_neg())).collect(),
            removed,
            guard: start.guard,
            end: (next.offset - from, next.flags),
            spent: (start.budget - self.budget, start.passing - self.passing),
        }
    }

    /// Those that the current file has opened, with offsets from `origin`.
    pub(super) fn conditionals_from(&self, origin: u32) -> Vec<Conditional> {
        let own = &self.conditionals[self.includes.outer_conditionals()..];
        own.iter().map(|it| it.moved(origin.wrapping_neg())).collect()
    }

    /// Whether reading on from `start` would give `stretch`.
    pub(super) fn would_give(&self, stretch: &Stretch, start: &Start) -> bool {
        let (kept, passed) = stretch.spent;
        stretch.is_legacy == self.options.legacy_macro_expansion
            && stretch.flags == start.place.1
            && stretch.conditionals[0] == start.conditionals
            && kept + passed < self.budget
            && passed < self.passing
            && stretch.inputs.iter().all(|it| self.macros.has_twin(it))
            && self.macros.lacks_all(&stretch.undefined)
    }

    pub(super) fn replay(&mut self, stretch: &Stretch, from: u32) {
        self.macros.ask_all(&stretch.undefined);
        let mut origins = vec![from];
        for input in &stretch.inputs {
            self.macros.ask(input.name.symbol);
            origins.push(self.macros.get(input.name.symbol).name.offset);
        }
        self.replay_output(stretch, &origins);
        stretch.removed.iter().for_each(|&name| self.macros.undefine(name));
        stretch.definitions.iter().for_each(|it| self.macros.define(it.moved(from)));
        self.conditionals.truncate(self.includes.outer_conditionals());
        self.conditionals.extend(stretch.conditionals[1].iter().map(|it| it.moved(from)));
        stretch.guard.into_iter().for_each(|guard| self.includes.set_guard(guard));
        self.lexer.seek(from + stretch.end.0, stretch.end.1);
        self.budget -= stretch.spent.0;
        self.passing -= stretch.spent.1;
    }

    fn replay_output(&mut self, stretch: &Stretch, origins: &[u32]) {
        let before = self.sources.expansions.len() as u32;
        let mut rest = &*stretch.tokens;
        while let [(token, origin), later @ ..] = rest {
            let offset = token.offset + origins[*origin as usize];
            let expansion = if token.expansion == 0 { 0 } else { token.expansion + before };
            self.output.push(Token { offset, expansion, ..*token });
            rest = later;
        }
        for &(Extent { start, end, expansion }, origin) in &stretch.expansions {
            let origin = origins[origin as usize];
            let expansion = if expansion == 0 { 0 } else { expansion + before };
            self.sources.expansions.push(Extent {
                start: start + origin,
                end: end + origin,
                expansion,
            });
        }
    }
}
