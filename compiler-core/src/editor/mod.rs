//! What an editor asks of an analysis: the names in each file, what they stand for, and an outline.
//!
//! Invariant: a place is where text was spelled, whatever `#line` says and whichever macro has carried it.

mod describe;
mod outline;

pub use describe::Description;
pub use outline::{Item, ItemKind};

use crate::analysis::Analysis;
use crate::sema::{self, Detail, Occurrence, Referent};
use crate::source::{Span, Token};
use crate::{Files, Options};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// Bytes of the text of one of an analysis's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub file: usize,
    pub start: usize,
    pub end: usize,
}

/// One meaning of a name. In a template or a macro it can have several.
#[derive(Clone, Copy)]
pub struct Name {
    pub place: Place,
    pub referent: Referent,
    /// `None` for what the language has.
    pub declared: Option<Place>,
    /// Whether `##` has made it, so that its place has only a part of it.
    pub is_pasted: bool,
    meaning: Meaning,
}

#[derive(Clone, Copy)]
enum Meaning {
    Checked(Occurrence),
    /// With the name where it is used.
    Macro(Token),
    Parameter,
}

/// An analysis that has recorded names, with those in the order of their places.
pub struct Index {
    analysis: Analysis,
    names: Vec<Name>,
}

/// The files that the source at `path` reads, each with the bytes that conditions rule out there.
pub fn files_of(path: &Path, options: &Options, files: &dyn Files) -> Vec<(PathBuf, usize)> {
    let request = crate::Request { records_names: true, ..Default::default() };
    let analysis = Analysis::preprocessed(path, options, files, request, None);
    let mut all: Vec<_> = analysis.sources.files.iter().map(|it| (it.path.clone(), 0)).collect();
    for bytes in analysis.tokens.notes.iter().flat_map(|notes| &notes.skipped) {
        all[analysis.place_between(bytes.start, bytes.end).file].1 += bytes.len();
    }
    all
}

/// The text of a file as the compiler reads it, if it is text.
pub fn decoded(bytes: Vec<u8>) -> Option<String> {
    Some(crate::source::decode(bytes).ok()?.strip_suffix(crate::source::TERMINATOR)?.to_owned())
}

/// The names of attributes, such as `vk::binding`.
pub fn attributes() -> Vec<&'static str> {
    sema::attribute_names().collect()
}

/// The semantics that start with `SV_`.
pub fn system_values() -> Vec<&'static str> {
    let mut names: Vec<_> =
        crate::layout::semantics::SYSTEM_VALUES.iter().map(|it| it.name).collect();
    names.dedup();
    names
}

/// Each intrinsic function, with the number of its parameters.
pub fn intrinsics() -> impl Iterator<Item = (&'static str, usize)> {
    sema::builtins::intrinsics::INTRINSICS.iter().map(|it| (it.name, it.signature.parameters.len()))
}

/// Whether the language has a meaning for the word, or keeps it for itself.
pub fn is_reserved(word: &str) -> bool {
    let is_keyword = crate::symbol::Symbols::new()
        .find(word)
        .is_some_and(|it| it.0 <= crate::symbol::kw::VOLATILE.0);
    is_keyword || sema::is_builtin_type(word)
}

impl Place {
    pub fn bytes(self) -> Range<usize> {
        self.start..self.end
    }
}

impl Analysis {
    fn place_between(&self, start: u32, end: u32) -> Place {
        let (file, bytes) = self.sources.in_file(start, end);
        Place { file, start: bytes.start, end: bytes.end }
    }

    fn place_of_token(&self, token: &Token) -> Place {
        self.place_between(token.offset, token.offset + u32::from(token.length))
    }

    fn place_of(&self, span: Span) -> Option<Place> {
        self.sources.tokens.get(span.first as usize).map(|token| self.place_of_token(token))
    }

    fn text_at(&self, place: Place) -> &str {
        &self.sources.files[place.file].text()[place.bytes()]
    }

    /// For a function, that of its definition.
    fn declaration(&self, occurrence: &Occurrence) -> Span {
        match occurrence.detail {
            Detail::Function(id) => self.program.functions[id.index()].result.span,
            _ => occurrence.declared,
        }
    }

    fn name(
        &self,
        token: &Token,
        referent: Referent,
        declared: Option<Place>,
        meaning: Meaning,
    ) -> Name {
        let place = self.place_of_token(token);
        Name {
            place,
            referent,
            declared,
            is_pasted: self.text_at(place) != self.symbols.text(token.symbol),
            meaning,
        }
    }

    /// Of each token, what was last learnt in each instance.
    fn occurrences(&self) -> Vec<Occurrence> {
        let mut all = self.records.occurrences.clone();
        all.sort_by_key(|it| it.span.first);
        let rank = |it: &Occurrence| match (it.referent, it.detail) {
            (Referent::MemberOf, _) => 0,
            (Referent::Function | Referent::Intrinsic, Detail::None) => 1,
            _ => 2,
        };
        let best = |same: &[Occurrence]| {
            let best = same.iter().map(rank).max();
            same.iter().filter(move |it| Some(rank(it)) == best).copied().collect::<Vec<_>>()
        };
        all.chunk_by(|a, b| a.span.first == b.span.first).flat_map(best).collect()
    }

    fn names(&self) -> Vec<Name> {
        let checked = |it: Occurrence| {
            // An operator's span is its whole expression.
            let token = self
                .sources
                .tokens
                .get(it.span.first as usize)
                .filter(|_| it.span.first == it.span.last)?;
            Some(self.name(
                token,
                it.referent,
                self.place_of(self.declaration(&it)),
                Meaning::Checked(it),
            ))
        };
        let mut names: Vec<_> = self.occurrences().into_iter().filter_map(checked).collect();
        if let Some(notes) = &self.tokens.notes {
            let macros =
                notes.definitions.iter().map(|it| [it.0; 2]).chain(notes.uses.iter().copied());
            names.extend(macros.map(|[used, own]| {
                self.name(
                    &used,
                    Referent::Macro,
                    Some(self.place_of_token(&own)),
                    Meaning::Macro(used),
                )
            }));
            let parameter = |[used, own]: &[Token; 2]| {
                self.name(
                    used,
                    Referent::Parameter,
                    Some(self.place_of_token(own)),
                    Meaning::Parameter,
                )
            };
            names.extend(notes.parameters.iter().map(parameter));
        }
        names.sort_by_key(|it| (it.place, it.is_pasted, it.declared));
        names.dedup_by_key(|it| (it.place, it.is_pasted, it.declared));
        names
    }
}

impl Index {
    pub fn new(analysis: Analysis) -> Self {
        Self { names: analysis.names(), analysis }
    }

    pub fn analysis(&self) -> &Analysis {
        &self.analysis
    }

    /// The path of each file, unless it comes from inside the compiler.
    pub fn paths(&self) -> impl Iterator<Item = Option<&Path>> {
        self.analysis.sources.files.iter().map(|file| file.is_real.then_some(&*file.path))
    }

    /// With `\n` alone at the end of each line.
    pub fn text(&self, file: usize) -> &str {
        self.analysis.sources.files[file].text()
    }

    pub fn text_at(&self, place: Place) -> &str {
        self.analysis.text_at(place)
    }

    pub fn names(&self) -> &[Name] {
        &self.names
    }

    pub fn names_in(&self, file: usize) -> &[Name] {
        &self.names[self.names.partition_point(|it| it.place.file < file)
            ..self.names.partition_point(|it| it.place.file <= file)]
    }

    /// The meanings of the name that starts at a byte.
    pub fn names_at(&self, file: usize, start: usize) -> &[Name] {
        let names = self.names_in(file);
        &names[names.partition_point(|it| it.place.start < start)
            ..names.partition_point(|it| it.place.start <= start)]
    }

    /// The name in each `#include`, with the file that it has found.
    pub fn includes(&self) -> impl Iterator<Item = (Place, usize)> {
        let includes = self.analysis.tokens.notes.iter().flat_map(|notes| &notes.includes);
        includes.map(|(token, file)| (self.analysis.place_of_token(token), *file))
    }

    /// The whole lines that a condition has ruled out, in each reading of the file.
    pub fn inactive(&self, file: usize) -> Vec<Range<usize>> {
        let skipped = self.analysis.tokens.notes.iter().flat_map(|notes| &notes.skipped);
        let lines = |place: Place| {
            let inner = self.text_at(place);
            Some(place.start + inner.find('\n')? + 1..place.start + inner.rfind('\n')? + 1)
        };
        let is_unread = |lines: &Range<usize>| {
            let names = self.names_in(file);
            names
                .get(names.partition_point(|it| it.place.start < lines.start))
                .is_none_or(|it| it.place.start >= lines.end)
        };
        let places = skipped
            .map(|it| self.analysis.place_between(it.start, it.end))
            .filter(|it| it.file == file);
        places.filter_map(lines).filter(|it| !it.is_empty() && is_unread(it)).collect()
    }

    /// What is the same for two sources that differ only in the spelling of their names: the number
    /// of tokens and of errors, and which token declares each name.
    pub fn shape(&self) -> Vec<[u32; 2]> {
        let analysis = &self.analysis;
        let mut shape: Vec<_> = analysis
            .occurrences()
            .iter()
            .map(|it| [it.span.first, analysis.declaration(it).first])
            .collect();
        shape.push([
            analysis.sources.tokens.len() as u32,
            analysis.diagnostics.error_count() as u32,
        ]);
        shape
    }
}
