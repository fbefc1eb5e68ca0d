//! The front end: text in; a program, its messages and the meanings of its names out.
//!
//! Invariant: any text gives an [`Analysis`], in which a fault loses only what depends on it. This is
//! the one place where preprocessing, parsing and checking are wired together.

use crate::diagnostic::Diagnostics;
use crate::preprocess::{self, Tokens};
use crate::sema::tree::Program;
use crate::sema::{self, Checked, Occurrence, Referent, Tables};
use crate::sort;
use crate::source::{Sources, Span};
use crate::stopwatch::Stopwatch;
use crate::symbol::Symbols;
use crate::syntax::{self, ast};
use crate::{EntryPoints, Files, Location, Message, Options, Stage};
use std::path::{Path, PathBuf};

/// What an analysis is for. The default is what compiling needs.
#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    /// Whether to note what each name stands for.
    pub records_names: bool,
    /// The only file whose functions' bodies are checked, besides those that these need.
    pub bodies_in: Option<&'a Path>,
    /// What a source that asks for its stage is told, in place of that of the options.
    pub stage: Option<Stage>,
}

/// What is known of a source, however broken it is.
pub struct Analysis {
    pub(crate) sources: Sources,
    pub(crate) symbols: Symbols,
    pub(crate) diagnostics: Diagnostics,
    pub(crate) tokens: Tokens,
    pub(crate) stopwatch: Stopwatch,
    /// Whole only if there is no error, and all bodies were asked for.
    program: Program,
    #[expect(dead_code, reason = "held so that a process about to end need not free it")]
    syntax: Vec<ast::Decl>,
    occurrences: Vec<Occurrence>,
}

/// A name in the source, and what it stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Name {
    /// Where it starts, or the macro call that made it.
    pub location: Location,
    /// As it is written there.
    pub text: String,
    /// What kind of thing it names.
    pub referent: Referent,
    /// Its type as HLSL spells it; for a function, that of the result.
    pub ty: Option<String>,
    /// `None` for what the language has.
    pub declared_at: Option<Location>,
}

/// Reads the file at `path` through `files`. Call it, and drop the result, within
/// [`with_large_stack`](crate::with_large_stack).
pub fn analyze(path: &Path, options: &Options, files: &dyn Files, request: Request) -> Analysis {
    let mut analysis = Analysis::preprocessed(path, options, files, request.stage);
    let Analysis { sources, symbols, diagnostics, tokens, stopwatch, .. } = &mut analysis;
    if tokens.failed {
        return analysis;
    }
    let decls = syntax::parse(tokens, options, sema::is_builtin_type, symbols, diagnostics);
    let macros = syntax::parse_macros(tokens, options, sema::is_builtin_type, symbols);
    stopwatch.lap("parse");

    let is_wanted = |body: Span| sources.locate(body).map(|(file, ..)| file) == request.bodies_in;
    let mut tables = Tables::new(symbols, tokens.first_gap.is_some());
    if request.records_names {
        tables.record_names();
    }
    if request.bodies_in.is_some() {
        tables.skip_bodies_unless(&is_wanted);
    }
    tables.checker(options, symbols, diagnostics).file(&decls);
    if !macros.is_empty() && diagnostics.check().is_ok() {
        tables.checker(options, symbols, diagnostics).macros(&macros);
    }
    let (program, occurrences) = tables.finish();
    stopwatch.lap("check");
    Analysis { program, occurrences, syntax: decls, ..analysis }
}

/// The stage, if the options alone tell that there is just one.
pub(crate) fn only_stage(options: &Options) -> Option<Stage> {
    let EntryPoints::Named(entries) = &options.entry_points else { return None };
    entries.first()?.1.filter(|&first| entries.iter().all(|entry| entry.1 == Some(first)))
}

impl Analysis {
    /// One that goes no further than the tokens.
    pub(crate) fn preprocessed(
        path: &Path,
        options: &Options,
        files: &dyn Files,
        stage: Option<Stage>,
    ) -> Self {
        let (mut sources, mut symbols) = (Sources::new(), Symbols::new());
        let (mut diagnostics, mut stopwatch) = (Diagnostics::default(), Stopwatch::default());
        let stage = stage.or(only_stage(options));
        let tokens = preprocess::preprocess(
            path,
            options,
            stage,
            files,
            &mut sources,
            &mut symbols,
            &mut diagnostics,
        );
        stopwatch.lap("preprocess");
        let (program, syntax, occurrences) = Default::default();
        Self { sources, symbols, diagnostics, tokens, stopwatch, program, syntax, occurrences }
    }

    pub(crate) fn checked<'a>(&'a self, options: &'a Options) -> Checked<'a> {
        Checked { program: &self.program, symbols: &self.symbols, sources: &self.sources, options }
    }

    /// The errors and warnings, as a build with these options would give them.
    pub fn messages(&self, options: &Options) -> Vec<Message> {
        self.diagnostics.messages(&self.sources, options)
    }

    /// Every file that was read, the main one first.
    pub fn files(&self) -> Vec<PathBuf> {
        self.sources.paths()
    }

    /// The names that were recorded, in reading order, each with the last that was learnt of it.
    pub fn names(&self) -> Vec<Name> {
        let mut occurrences: Vec<&Occurrence> = self.occurrences.iter().rev().collect();
        sort::by_number(&mut occurrences, &|occurrence| occurrence.span.first.into());
        occurrences.dedup_by_key(|occurrence| occurrence.span.first);
        let name = |occurrence: &Occurrence| {
            Some(Name {
                location: self.sources.location(occurrence.span)?,
                text: self.sources.text(occurrence.span).to_owned(),
                referent: occurrence.referent,
                ty: occurrence.ty.map(|ty| self.program.types.name(ty)),
                declared_at: self.sources.location(occurrence.declared),
            })
        };
        occurrences.into_iter().filter_map(name).collect()
    }
}
