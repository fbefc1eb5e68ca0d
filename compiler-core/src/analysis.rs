//! The front end: text in; a program, its messages and the meanings of its names out.
//!
//! Invariant: any text gives an [`Analysis`], in which a fault loses only what depends on it. This is
//! the one place where preprocessing, parsing and checking are wired together.

use crate::diagnostic::Diagnostics;
use crate::prefix::{self, Prefixes};
use crate::preprocess::{self, Tokens};
use crate::sema::tree::Program;
use crate::sema::{self, Checked, Dialect, Records};
use crate::source::{Sources, Span};
use crate::stopwatch::Stopwatch;
use crate::symbol::Symbols;
use crate::syntax::{self, ast};
use crate::{EntryPoints, Files, Message, Options, Stage};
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
    /// Whether to note what could stand where the source has [`CURSOR`].
    pub cursor: Option<Cursor>,
}

/// A name that no program has.
pub const CURSOR: &str = "__cursor_of_the_editor";

/// What is read of a source with a cursor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cursor {
    /// The text before it, as if all that is open ended there, and of the bodies only its own.
    AtEnd,
    /// All of it.
    Inside,
}

/// What is known of a source, however broken it is.
pub struct Analysis {
    pub(crate) sources: Sources,
    pub(crate) symbols: Symbols,
    pub(crate) diagnostics: Diagnostics,
    pub(crate) tokens: Tokens,
    pub(crate) stopwatch: Stopwatch,
    /// Whole only if there is no error, and all bodies were asked for.
    pub(crate) program: Program,
    #[cfg_attr(
        not(feature = "editor"),
        expect(dead_code, reason = "held so that a process about to end need not free it")
    )]
    pub(crate) syntax: Vec<ast::Decl>,
    #[cfg_attr(not(feature = "editor"), expect(dead_code, reason = "only an editor reads it"))]
    pub(crate) records: Records,
}

/// What the analyses of one thread leave for those after them.
#[derive(Default)]
pub(crate) struct Workbench {
    /// An analysis has them for as long as it lives.
    pub symbols: Symbols,
    memo: preprocess::Memo,
    prefixes: Prefixes,
}

impl Workbench {
    /// Tables that are indexed by symbol grow with all that was ever read.
    const MOST_SYMBOLS: usize = 1 << 16;

    pub(crate) fn trim(&mut self, most_bytes: usize) {
        if self.symbols.len() > Self::MOST_SYMBOLS {
            *self = Self::default();
        }
        self.memo.trim(most_bytes / 4);
        self.prefixes.trim(most_bytes - most_bytes / 4);
    }
}

/// Reads the file at `path` through `files`. Call it, and drop the result, within
/// [`with_large_stack`](crate::with_large_stack).
pub fn analyze(path: &Path, options: &Options, files: &dyn Files, request: Request) -> Analysis {
    analyze_on(None, path, options, files, request)
}

/// A workbench serves only the default request.
pub(crate) fn analyze_on(
    mut bench: Option<&mut Workbench>,
    path: &Path,
    options: &Options,
    files: &dyn Files,
    request: Request,
) -> Analysis {
    let mut analysis = Analysis::preprocessed(path, options, files, request, bench.as_deref_mut());
    let Analysis { sources, symbols, diagnostics, tokens, stopwatch, .. } = &mut analysis;
    if tokens.failed {
        return analysis;
    }
    let cursor = request.cursor.and_then(|_| symbols.find(CURSOR));
    let place = cursor.and_then(|name| tokens.list.iter().position(|it| it.is(name)));
    if cursor.is_some() && place.is_none() {
        return analysis;
    }
    let last = place.filter(|_| request.cursor == Some(Cursor::AtEnd));
    last.into_iter().for_each(|last| tokens.cut(last));
    let dialect @ Dialect { language, .. } = Dialect::of(options);
    let bench = bench.filter(|_| diagnostics.check().is_ok());
    let prefix = bench.and_then(|it| it.prefixes.of(tokens, dialect, symbols));
    let mut progress = prefix.as_ref().map(|it| it.parser.clone()).unwrap_or_default();
    prefix.iter().for_each(|it| diagnostics.repeat(&it.parser_warnings));
    let rest = (&mut progress, usize::MAX);
    let decls = syntax::parse(tokens, rest, language, sema::is_builtin_type, symbols, diagnostics);
    let macros = syntax::parse_macros(tokens, language, sema::is_builtin_type, symbols);
    stopwatch.lap("parse");

    let is_wanted = |body: Span| match last {
        Some(last) => body.last as usize >= last,
        None => sources.locate(body).map(|(file, ..)| file) == request.bodies_in,
    };
    let mut tables = prefix::tables_after(prefix.as_deref(), symbols);
    prefix.iter().for_each(|it| diagnostics.repeat(&it.checker_warnings));
    if tokens.first_gap.is_some() {
        tables.note_gap();
    }
    if request.records_names {
        tables.record_names(cursor);
    }
    if request.bodies_in.is_some() || last.is_some() {
        tables.skip_bodies_unless(&is_wanted);
    }
    tables.checker(&dialect, symbols, diagnostics).file(&decls);
    if !macros.is_empty() && diagnostics.check().is_ok() {
        tables.checker(&dialect, symbols, diagnostics).macros(&macros);
    }
    let (program, records) = tables.finish();
    stopwatch.lap("check");
    Analysis { program, records, syntax: decls, ..analysis }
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
        request: Request,
        bench: Option<&mut Workbench>,
    ) -> Self {
        let (symbols, memo) =
            bench.map(|it| (std::mem::take(&mut it.symbols), &mut it.memo)).unzip();
        let (mut sources, mut symbols) = (Sources::new(), symbols.unwrap_or_default());
        let (mut diagnostics, mut stopwatch) = (Diagnostics::default(), Stopwatch::default());
        let reading = preprocess::Reading {
            stage: request.stage.or(only_stage(options)),
            takes_notes: request.records_names,
            cursor: request.cursor.map(|_| symbols.intern(CURSOR)),
            memo,
        };
        let tokens = preprocess::preprocess(
            path,
            options,
            reading,
            files,
            &mut sources,
            &mut symbols,
            &mut diagnostics,
        );
        stopwatch.lap("preprocess");
        let (program, syntax, records) = Default::default();
        Self { sources, symbols, diagnostics, tokens, stopwatch, program, syntax, records }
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
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A header, and a main file that includes it after so many spaces.
    struct Indented(usize);

    impl Files for Indented {
        fn read(&self, path: &Path) -> std::io::Result<Vec<u8>> {
            let function = |it| format!("float f{it}(float x) {{ return SCALED(x + {it}); }}\n");
            Ok(match path == Path::new("a.h") {
                true => {
                    "#define SCALED(x) (x) * GAIN\n".to_owned()
                        + &String::from_iter((0..20).map(function))
                }
                false => format!(
                    "{}#define GAIN 2\n#include \"a.h\"\nstatic int own{};",
                    " ".repeat(self.0),
                    self.0
                ),
            }
            .into())
        }
    }

    struct Text(String);

    impl Files for Text {
        fn read(&self, _: &Path) -> std::io::Result<Vec<u8>> {
            Ok(self.0.clone().into())
        }
    }

    #[test]
    fn no_stretch_is_kept_that_costs_more_than_its_text() {
        let stretch = format!("#pragma a\n#ifdef LONG\n//{}\n#endif\n#pragma b\n", "-".repeat(200));
        let deep =
            ["#if 1\n#pragma a\n".repeat(100), stretch.clone(), "#endif\n#pragma a\n".repeat(100)]
                .concat();
        let long = format!("#define LONG {}\n{stretch}", "1 ".repeat(1000));
        // Of the last, only the definition.
        for (text, count) in [(stretch, 1), (deep, 0), (long, 1)] {
            let (mut bench, files) = (Workbench::default(), Text(text));
            for _ in 0..2 {
                bench.symbols = analyze_on(
                    Some(&mut bench),
                    "a".as_ref(),
                    &Options::default(),
                    &files,
                    Request::default(),
                )
                .symbols;
            }
            assert_eq!(bench.memo.stretch_count(), count);
        }
    }

    #[test]
    fn a_shared_header_is_neither_read_nor_parsed_again_and_keeps_its_places() {
        let (path, options, mut bench) =
            (Path::new("a.hlsl"), Options::default(), Workbench::default());
        let places = |it: &Analysis| {
            let calls = it.sources.expansions.iter().map(|it| (it.start, it.end, it.expansion));
            Vec::from_iter(
                it.tokens
                    .list
                    .iter()
                    .map(|it| (it.offset, it.length.into(), it.expansion))
                    .chain(calls),
            )
        };
        let mut work = Vec::new();
        for files in (0..4).map(Indented) {
            let shared = analyze_on(Some(&mut bench), path, &options, &files, Request::default());
            assert_eq!(
                places(&shared),
                places(&analyze(path, &options, &files, Request::default()))
            );
            assert_eq!(shared.program.functions.len(), 20);
            work.push((bench.memo.stretch_count(), shared.syntax.len()));
            bench.symbols = shared.symbols;
        }
        assert_eq!(work, [(0, 21), (1, 2), (1, 2), (1, 2)]);
    }
}
