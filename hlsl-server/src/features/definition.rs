//! Where a name is declared.
//!
//! Invariant: where the checker has resolved a name, that is the answer. Only in dead branches, unused
//! macros and templates without an instance does the spelling decide.

use super::Query;
use crate::words::{self, Word, follows_dot, looks_declared};
use compiler_core::Referent;
use compiler_core::editor::{Index, Item, Place};
use serde_json::{Value, json};

/// The innermost declaration around a byte that is no namespace.
pub(super) fn item_around(items: &[Item], at: usize) -> Option<&Item> {
    let item = items.iter().find(|it| it.extent.bytes().contains(&at))?;
    item_around(&item.children, at).or(Some(item))
}

fn place(file: usize, word: &Word) -> Place {
    Place { file, start: word.start, end: word.bytes().end }
}

/// The last of these words that seems to declare the name.
fn last_declaration(words: &[Word], among: std::ops::Range<usize>, name: &str) -> Option<usize> {
    among.rev().find(|&at| words[at].text == name && looks_declared(words, at))
}

fn guesses(index: &Index, file: usize, words: &[Word], at: usize) -> Vec<Place> {
    let (name, is_member, outline) =
        (words[at].text, follows_dot(&words[..at]), index.outline(file));
    let around = outline.iter().find(|it| it.extent.bytes().contains(&words[at].start));
    let first = around.map_or(0, |item| words.partition_point(|it| it.start < item.extent.start));
    if let Some(local) = last_declaration(words, first..at + 1, name).filter(|_| !is_member) {
        return vec![place(file, &words[local])];
    }
    let fits = |referent| match referent {
        Referent::Local | Referent::Parameter => false,
        Referent::Field => is_member,
        other => !is_member || other == Referent::Function,
    };
    let declarations =
        index.names().iter().filter(|it| it.declared == Some(it.place) && fits(it.referent));
    let known: Vec<_> =
        declarations.map(|it| it.place).filter(|&it| index.text_at(it) == name).collect();
    if !known.is_empty() || is_member && words::may_be_swizzle(name) {
        return known;
    }
    let in_file = |file: usize| {
        let words = Some(index.text(file)).filter(|it| it.contains(name)).map(words::split)?;
        last_declaration(&words, 0..words.len(), name).map(|at| place(file, &words[at]))
    };
    Vec::from_iter([file].into_iter().chain(0..index.paths().count()).find_map(in_file))
}

/// Those of the name that is the word at `at`.
pub(super) fn declarations(index: &Index, file: usize, words: &[Word], at: usize) -> Vec<Place> {
    match index.names_at(file, words[at].start) {
        [] if words::expects_semantic(&words[..at])
            || compiler_core::editor::is_reserved(words[at].text) =>
        {
            Vec::new()
        }
        [] => guesses(index, file, words, at),
        names => names.iter().filter_map(|it| it.declared).collect(),
    }
}

/// Where other shaders define a macro that a condition asks about.
fn foreign_definitions(query: &Query, word: &Word) -> Option<Value> {
    word.directive.filter(|it| it.contains("if"))?;
    let mut found = Vec::new();
    for file in query.workspace.project.includes.files() {
        let text = query.workspace.documents.text(file);
        let words = if text.contains(word.text) { words::split(&text) } else { Vec::new() };
        let defined =
            words.windows(2).filter(|it| it[0].text == "define" && it[1].text == word.text);
        found.extend(defined.map(|it| query.location(file, &query.lines(&text), it[1].bytes())));
    }
    (!found.is_empty()).then(|| json!(found))
}

pub(super) fn answer(query: &mut Query) -> Option<Value> {
    let (analyzed, file) = query.workspace.seen(&query.path)?;
    let (index, words) = (&analyzed.index, words::split(&query.text));
    let included = index
        .includes()
        .find(|(name, _)| name.file == file && (name.start..=name.end).contains(&query.at));
    let at = words::name_at(&words, query.at);
    let mut places = match included {
        Some((_, file)) => vec![Place { file, start: 0, end: 0 }],
        None => declarations(index, file, &words, at?),
    };
    places.dedup();
    if places.is_empty() {
        return foreign_definitions(query, &words[at?]);
    }
    let location = |it: Place| {
        Some(query.location(
            analyzed.paths[it.file].as_ref()?,
            &query.lines(index.text(it.file)),
            it.bytes(),
        ))
    };
    Some(places.into_iter().filter_map(location).collect::<Vec<_>>())
        .filter(|it| !it.is_empty())
        .map(|it| json!(it))
}
