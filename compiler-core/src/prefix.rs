//! The parser and the checker as they stood after the declarations with which several sources start.
//!
//! Invariant: a prefix has no errors, and is resumed only on tokens that neither could tell from its own.
//! Spans count tokens, so they hold for every such source, wherever its tokens were written.

use crate::MatrixOrder;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::hash::{HashSet, mix};
use crate::preprocess::Tokens;
use crate::sema::{self, Dialect, Tables};
use crate::source::Token;
use crate::symbol::{Symbol, Symbols, kw};
use crate::syntax::{self, Progress, ast};
use std::sync::Arc;

/// More than the parser looks past the end of a declaration that has no error.
const LOOKAHEAD: usize = 8;
const MOST_BOUNDARIES: usize = 1 << 18;

/// The syntax that a prefix adds to a shorter one.
struct Syntax {
    parent: Option<Arc<Prefix>>,
    decls: Vec<ast::Decl>,
}

self_cell::self_cell! {
    struct Checked {
        owner: Syntax,
        #[covariant]
        dependent: Tables,
    }
}

pub(crate) struct Prefix {
    dialect: Dialect,
    /// Those of its tokens, and of the lookahead.
    shapes: Box<[u64]>,
    /// Of the shapes before the lookahead.
    hash: u64,
    pack_matrix: Vec<(u32, MatrixOrder)>,
    pub parser: Progress,
    checked: Checked,
    pub parser_warnings: Vec<Diagnostic>,
    pub checker_warnings: Vec<Diagnostic>,
}

/// The tokens of one compilation.
struct Source<'a> {
    tokens: &'a Tokens,
    shapes: &'a [u64],
    dialect: Dialect,
}

#[derive(Default)]
pub(crate) struct Prefixes {
    /// The one that was used last is last.
    all: Vec<Arc<Prefix>>,
    /// The hashes of the tokens before each place where a declaration has seemed to end. They only advise.
    boundaries: HashSet<u64>,
    /// Kept for its memory.
    shapes: Vec<u64>,
}

/// All that the parser reads of each token.
fn write_shapes(mut tokens: &[Token], mut shapes: &mut [u64]) {
    while let ([token, later @ ..], [shape, rest @ ..]) = (tokens, shapes) {
        let marks =
            (token.kind as u64) << 9 | (token.flags as u64) << 1 | (token.expansion != 0) as u64;
        *shape = marks << 32 | token.symbol.0 as u64;
        (tokens, shapes) = (later, rest);
    }
}

impl Source<'_> {
    fn pack_matrix_before(&self, end: usize) -> &[(u32, MatrixOrder)] {
        let all = &self.tokens.pack_matrix;
        &all[..all.partition_point(|it| (it.0 as usize) < end)]
    }

    fn starts_with(&self, prefix: &Prefix) -> bool {
        let end = prefix.shapes.len();
        // Sources that differ anywhere are seldom in step at the end.
        let last = end.saturating_sub(64)..end;
        prefix.dialect == self.dialect
            && self.shapes.get(last.clone()) == prefix.shapes.get(last)
            && self.shapes.starts_with(&prefix.shapes)
            && self.pack_matrix_before(end) == prefix.pack_matrix
    }

    /// Where declarations seem to end after `base`, each with the hash of all before.
    fn boundaries(&self, base: Option<&Prefix>) -> Vec<(usize, u64)> {
        let (mut at, mut hash) = base.map_or((0, 0), |it| (it.parser.at, it.hash));
        let (shapes, mut depth, mut found) = (self.shapes, 0u32, Vec::new());
        while at + 1 < shapes.len() {
            let symbol = Symbol(shapes[at] as u32);
            (hash, at) = (mix(hash, shapes[at]), at + 1);
            match symbol {
                kw::OPEN_BRACE => depth += 1,
                kw::CLOSE_BRACE => depth = depth.saturating_sub(1),
                _ => {}
            }
            if depth == 0
                && matches!(symbol, kw::CLOSE_BRACE | kw::SEMICOLON)
                && shapes[at] as u32 != kw::SEMICOLON.0
            {
                found.push((at, hash));
            }
        }
        found
    }

    /// The prefix that ends with the first declaration to reach `end`, unless that has an error.
    fn prefix(
        &self,
        parent: Option<Arc<Prefix>>,
        end: usize,
        symbols: &mut Symbols,
    ) -> Option<Prefix> {
        let (mut parser, hash) =
            parent.as_ref().map_or_else(Default::default, |it| (it.parser.clone(), it.hash));
        let (start, mut said) = (parser.at, [Diagnostics::default(), Diagnostics::default()]);
        if let Some(parent) = &parent {
            said[0].repeat(&parent.parser_warnings);
            said[1].repeat(&parent.checker_warnings);
        }
        let Dialect { language, .. } = self.dialect;
        let decls = syntax::parse(
            self.tokens,
            (&mut parser, end),
            language,
            sema::is_builtin_type,
            symbols,
            &mut said[0],
        );
        said[0].check().ok()?;
        let shapes = self.shapes.get(..parser.at + LOOKAHEAD)?;
        let checked = Checked::new(Syntax { parent, decls }, |syntax| {
            let mut tables = tables_after(syntax.parent.as_deref(), symbols);
            tables.checker(&self.dialect, symbols, &mut said[1]).declarations(&syntax.decls);
            tables
        });
        said[1].check().ok().filter(|()| !checked.borrow_dependent().has_given_up())?;
        let [parser_warnings, checker_warnings] = said.map(|mut it| it.take_since(0));
        Some(Prefix {
            dialect: self.dialect,
            shapes: shapes.into(),
            hash: shapes[start..parser.at].iter().fold(hash, |hash, &it| mix(hash, it)),
            pack_matrix: self.pack_matrix_before(shapes.len()).into(),
            parser,
            checked,
            parser_warnings,
            checker_warnings,
        })
    }
}

/// The tables with which to check what follows a prefix, or a whole source.
pub(crate) fn tables_after<'a>(prefix: Option<&'a Prefix>, symbols: &Symbols) -> Tables<'a> {
    let mut tables =
        prefix.map_or_else(Tables::default, |it| it.checked.borrow_dependent().clone());
    tables.make_room(symbols);
    tables
}

impl Prefix {
    /// Roughly: its own trees, and its copy of the tables.
    fn bytes(&self) -> usize {
        let inherited = self.checked.borrow_owner().parent.as_ref().map_or(0, |it| it.parser.at);
        (self.parser.at - inherited) * 120 + self.parser.at * 30 + (256 << 10)
    }
}

impl Prefixes {
    /// The longest that `tokens` start with. It is made now if an earlier source went the same way much further.
    pub(crate) fn of(
        &mut self,
        tokens: &Tokens,
        dialect: Dialect,
        symbols: &mut Symbols,
    ) -> Option<Arc<Prefix>> {
        let mut shapes = std::mem::take(&mut self.shapes);
        shapes.resize(tokens.list.len(), 0);
        write_shapes(&tokens.list, &mut shapes);
        let source = Source { tokens, shapes: &shapes, dialect };
        let base = self.take_longest(&source);
        let end = self.repeated_end(&source, base.as_deref());
        let longer = end.and_then(|end| source.prefix(base.clone(), end, symbols)).map(Arc::new);
        self.all.extend(base.iter().chain(&longer).cloned());
        self.shapes = shapes;
        longer.or(base)
    }

    fn take_longest(&mut self, source: &Source) -> Option<Arc<Prefix>> {
        let mut order: Vec<_> = (0..self.all.len()).collect();
        order.sort_by_key(|&at| self.all[at].shapes.len());
        let longest = order.into_iter().rfind(|&at| source.starts_with(&self.all[at]))?;
        Some(self.all.remove(longest))
    }

    fn repeated_end(&mut self, source: &Source, base: Option<&Prefix>) -> Option<usize> {
        let mut repeated = Vec::new();
        for (end, hash) in source.boundaries(base) {
            if !self.boundaries.insert(hash) {
                repeated.push(end);
            }
        }
        let last = *repeated.last()?;
        let end = repeated.into_iter().rfind(|end| end + LOOKAHEAD <= last)?;
        // It must save more than another copy of the tables costs.
        let start = base.map_or(0, |it| it.parser.at);
        (end - start >= 64 + start / 32).then_some(end)
    }

    /// Between compilations. One that others continue would not be freed.
    pub(crate) fn trim(&mut self, most_bytes: usize) {
        while self.all.iter().map(|it| it.bytes()).sum::<usize>() > most_bytes
            && let Some(oldest) = self.all.iter().position(|it| Arc::strong_count(it) == 1)
        {
            self.all.remove(oldest);
        }
        if self.boundaries.len() > MOST_BOUNDARIES {
            self.boundaries.clear();
        }
    }
}
