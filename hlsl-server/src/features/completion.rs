//! What can be typed at a place.
//!
//! Invariant: only the text before the place decides which kind of thing is offered.

use super::{Query, intrinsics};
use crate::documents::Rooted;
use crate::words::{self, Kind, Word, expects_attribute, expects_semantic, follows_dot};
use compiler_core::editor::{self, Description};
use compiler_core::{Analysis, Files, Referent};
use serde_json::{Value, json};
use std::collections::BTreeSet;

/// A longer list is cut, and asked for again when more is typed.
const MOST_ITEMS: usize = 1000;
/// Comments are looked up only for a list that someone could read.
const MOST_DOCUMENTED: usize = 200;

const KEYWORDS: &str = "break case cbuffer column_major const continue default discard do else enum export false for \
    globallycoherent groupshared if in inout namespace nointerpolation noperspective out precise return row_major sizeof static \
    struct switch template this true typedef typename using while";
const DIRECTIVES: &str = "define elif else endif error if ifdef ifndef include line pragma undef";
const USUAL_SEMANTICS: &str = "POSITION NORMAL TANGENT COLOR TEXCOORD register packoffset";

/// The protocol's numbers for kinds of item.
mod kind {
    pub(super) const METHOD: u8 = 2;
    pub(super) const FUNCTION: u8 = 3;
    pub(super) const FIELD: u8 = 5;
    pub(super) const VARIABLE: u8 = 6;
    pub(super) const MODULE: u8 = 9;
    pub(super) const PROPERTY: u8 = 10;
    pub(super) const KEYWORD: u8 = 14;
    pub(super) const FILE: u8 = 17;
    pub(super) const FOLDER: u8 = 19;
    pub(super) const CONSTANT: u8 = 21;
    pub(super) const STRUCT: u8 = 22;
}

fn plain<'n>(names: impl IntoIterator<Item = &'n str>, kind: u8) -> Vec<Value> {
    names.into_iter().map(|name| json!({ "label": name, "kind": kind })).collect()
}

/// Whether the name has the typed letters in their order, from the start of one of its words on.
fn fits(name: &str, typed: &str) -> bool {
    let (name, mut typed) = (name.as_bytes(), typed.bytes());
    let Some(first) = typed.next() else { return true };
    let starts_word = |at: usize| {
        at == 0
            || name[at - 1] == b'_'
            || name[at].is_ascii_uppercase() && !name[at - 1].is_ascii_uppercase()
    };
    let Some(start) =
        (0..name.len()).find(|&at| name[at].eq_ignore_ascii_case(&first) && starts_word(at))
    else {
        return false;
    };
    let mut rest = name[start + 1..].iter();
    typed.all(|letter| rest.any(|it| it.eq_ignore_ascii_case(&letter)))
}

fn item(offer: &Description, comments: Option<&Analysis>) -> Value {
    let object = offer.ty.as_deref().filter(|_| offer.referent == Referent::MemberOf);
    let row = offer
        .code
        .is_empty()
        .then(|| intrinsics::rows(&offer.name, object).into_iter().next())
        .flatten();
    let kind = match offer.referent {
        Referent::MemberOf if row.is_some() => kind::METHOD,
        Referent::Field | Referent::MemberOf => kind::FIELD,
        Referent::Function | Referent::Intrinsic => kind::FUNCTION,
        Referent::Constant | Referent::Macro => kind::CONSTANT,
        Referent::Type => kind::STRUCT,
        Referent::Namespace => kind::MODULE,
        _ => kind::VARIABLE,
    };
    let mut item = json!({ "label": offer.name, "kind": kind, "detail": row.map_or(&*offer.code, |it| it.signature) });
    let help = row.map(|it| it.help.to_owned()).or_else(|| Some(comments?.comment(offer)));
    help.into_iter()
        .filter(|it| !it.is_empty())
        .for_each(|help| item["documentation"] = json!(help));
    item
}

/// Gives whether the list is cut too.
fn names(
    query: &mut Query,
    before: &[Word],
    start: usize,
    is_directive: bool,
) -> Option<(Vec<Value>, bool)> {
    let (text, is_qualified) = (
        query.text.clone(),
        follows_dot(before) || before.last().is_some_and(|it| it.text == "::"),
    );
    let typed = &text[start..query.at];
    let end = query.at
        + text[query.at..].find(|it| !words::is_in_name(it)).unwrap_or(text.len() - query.at);
    let wanted = |name: &str| is_qualified || fits(name, typed);
    let probe = query.probe(start..end, &wanted)?;
    let mut offers = probe.offers.unwrap_or_default();
    offers.extend(probe.analysis.macros(&|name| !is_qualified && wanted(name)));
    // What the language has, and what starts with the very letters, must survive the cut.
    if offers.len() > MOST_ITEMS {
        offers.sort_by_key(|it| {
            (
                !it.name.starts_with(typed),
                !matches!(it.referent, Referent::Local | Referent::Parameter | Referent::Intrinsic),
            )
        });
    }
    let (mut seen, comments) =
        (BTreeSet::new(), (offers.len() <= MOST_DOCUMENTED).then_some(&probe.analysis));
    let mut items: Vec<_> = offers
        .iter()
        .filter(|it| seen.insert(&it.name))
        .take(MOST_ITEMS)
        .map(|it| item(it, comments))
        .collect();
    let is_cut = items.len() == MOST_ITEMS;
    items.extend(plain(
        KEYWORDS.split_whitespace().filter(|it| !is_qualified && !is_directive && wanted(it)),
        kind::KEYWORD,
    ));
    Some((items, is_cut))
}

/// The entries of the folder that `typed` ends in, wherever an `#include` would look.
fn paths(query: &mut Query, typed: &str) -> Option<Vec<Value>> {
    let context = query.workspace.context(&query.path)?;
    let (options, root) = (context.unit().options, &context.shader.root);
    let inner = typed.rfind(['/', '\\']).map_or("", |at| &typed[..at]);
    let starts = [&query.path, &context.shader.path]
        .into_iter()
        .filter_map(|it| it.parent())
        .chain(options.include_dirs.iter().map(|it| &**it));
    let mut folders: Vec<_> = starts.map(|it| it.join(inner)).collect();
    let (first, rest) = inner.split_once('/').unwrap_or((inner, ""));
    let libraries = options.libraries.names.iter();
    folders.extend(
        libraries
            .clone()
            .filter(|it| it.0 == first)
            .map(|it| options.libraries.all[it.1 as usize].folder.join(rest)),
    );
    let mut entries: BTreeSet<_> =
        libraries.filter(|_| inner.is_empty()).map(|it| (it.0.clone(), kind::FOLDER)).collect();
    for folder in folders {
        for name in Rooted(&query.workspace.documents, root).list(&folder) {
            let kind =
                if root.join(&folder).join(&name).is_dir() { kind::FOLDER } else { kind::FILE };
            entries.extend(
                name.into_string().ok().filter(|it| !it.starts_with('.')).map(|name| (name, kind)),
            );
        }
    }
    let range = query
        .lines(&query.text)
        .range(query.at - (typed.len() - inner.len() - usize::from(!inner.is_empty()))..query.at);
    Some(entries.iter().map(|(name, kind)| json!({ "label": name, "kind": kind, "textEdit": { "range": range, "newText": name } })).collect())
}

fn attributes(before: &[Word]) -> Vec<Value> {
    let scope = if let [.., scope, Word { text: "::", .. }] = before {
        format!("{}::", scope.text)
    } else {
        String::new()
    };
    plain(editor::attributes().into_iter().filter_map(|it| it.strip_prefix(&scope)), kind::PROPERTY)
}

pub(super) fn answer(query: &mut Query) -> Option<Value> {
    let (text, at) = (query.text.clone(), query.at);
    let mut before = words::with_comments(&text[..at]);
    let last = before.last().copied().filter(|it| it.bytes().end == at);
    let directive = before
        .last()
        .filter(|it| !text[it.bytes().end..at].contains('\n'))
        .and_then(|it| it.directive);
    let start =
        before.pop_if(|_| last.is_some_and(|it| it.kind == Kind::Name)).map_or(at, |it| it.start);
    before.retain(|it| it.kind != Kind::Comment && (directive.is_some() || it.directive.is_none()));
    let is_triggered = query.params["context"]["triggerKind"] == 2;
    let (items, is_cut) = match (directive, last.map(|it| it.kind)) {
        (Some(_), _) if before.last().is_some_and(|it| it.text == "#") => {
            (plain(DIRECTIVES.split(' '), kind::KEYWORD), false)
        }
        (Some("include"), _) => (
            paths(
                query,
                text[..at]
                    .rsplit('\n')
                    .next()?
                    .split_once(['"', '<'])
                    .filter(|it| !it.1.contains(['"', '>']))?
                    .1,
            )?,
            false,
        ),
        (_, Some(Kind::Comment | Kind::Literal)) if !text[..at].ends_with("*/") => return None,
        _ if expects_semantic(&before) => (
            plain(
                editor::system_values().into_iter().chain(USUAL_SEMANTICS.split(' ')),
                kind::PROPERTY,
            ),
            false,
        ),
        _ if expects_attribute(&before) => (attributes(&before), false),
        _ if is_triggered && !before.last().is_some_and(|it| matches!(it.text, "." | "::")) => {
            return None;
        }
        _ => names(query, &before, start, directive.is_some())?,
    };
    Some(json!({ "isIncomplete": is_cut, "items": items }))
}
