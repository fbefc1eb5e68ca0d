//! What is shown of the name under the pointer.
//!
//! Invariant: the user's text stays text in the Markdown.

use super::layout::Layouts;
use super::{Query, definition, escaped, fenced, intrinsics};
use crate::project::Shader;
use crate::words;
use compiler_core::Referent;
use compiler_core::editor::Description;
use serde_json::{Value, json};

fn facts(described: &Description, layouts: &Layouts, shader: &Shader) -> Vec<String> {
    let mut facts = Vec::from_iter(layouts.binding(described));
    for (extent, buffer) in layouts.extents(described) {
        let padding = if extent.padding > 0 {
            format!(", then {} bytes of padding", extent.padding)
        } else {
            String::new()
        };
        facts.push(format!(
            "offset {}, size {}{padding}, in {}",
            extent.offset,
            extent.size,
            escaped(buffer)
        ));
    }
    facts.extend(
        layouts
            .sizes(described)
            .iter()
            .map(|(size, buffer)| format!("size {size}, in {}", escaped(buffer))),
    );
    let plain = described.name.rsplit("::").next().unwrap_or_default();
    facts.extend(
        layouts.rust_name(described, shader, plain).map(|name| format!("in Rust: `{name}`")),
    );
    facts
}

fn code(described: &Description) -> Vec<String> {
    match (&described.value, described.referent) {
        (Some(expansion), Referent::Macro) => {
            vec![fenced(&described.code), "expands to".into(), fenced(expansion)]
        }
        (Some(value), _) => vec![fenced(&format!("{} = {value}", described.code))],
        (None, _) => vec![fenced(&described.code)],
    }
}

fn of_intrinsic(name: &str, object: Option<&str>) -> Option<Vec<String>> {
    let rows = intrinsics::rows(name, object);
    let signatures: Vec<_> = rows.iter().map(|it| it.signature).collect();
    Some(vec![fenced(&signatures.join("\n")), escaped(rows.first()?.help)])
}

/// Of what the language has. For a member, `described.ty` is the object's.
fn of_language(described: &Description) -> Vec<String> {
    let name = &described.name;
    let object = described.ty.as_deref().filter(|_| described.referent == Referent::MemberOf);
    of_intrinsic(name, object)
        .unwrap_or_else(|| vec![fenced(&object.map_or(name.clone(), |it| swizzle(it, name)))])
}

/// Such as `float2 xy`.
fn swizzle(object: &str, name: &str) -> String {
    let count = if name.starts_with('_') { name.matches('_').count() } else { name.len() };
    let scalar = object.trim_end_matches(|it: char| it.is_ascii_digit() || it == 'x');
    match count {
        _ if !words::may_be_swizzle(name) && !name.starts_with('_') => format!("{object}.{name}"),
        1 => format!("{scalar} {name}"),
        _ => format!("{scalar}{count} {name}"),
    }
}

pub(super) fn answer(query: &mut Query) -> Option<Value> {
    let ((analyzed, file), text) = (query.workspace.seen(&query.path)?, query.text.clone());
    let (index, words) = (&analyzed.index, words::split(&text));
    let at = words::name_at(&words, query.at)?;
    let guessed = || {
        definition::declarations(index, file, &words, at)
            .first()
            .and_then(|it| index.names_at(it.file, it.start).first())
    };
    let range = query.lines(&text).range(words[at].bytes());
    let shown = |parts: Vec<String>| json!({ "contents": { "kind": "markdown", "value": parts.join("\n\n") }, "range": range });
    let Some(name) = index.names_at(file, words[at].start).first().or_else(guessed) else {
        return of_intrinsic(words[at].text, None)
            .filter(|_| !words::follows_dot(&words[..at]))
            .map(shown);
    };
    let described = index.describe(name)?;
    let mut parts =
        if name.declared.is_some() { code(&described) } else { of_language(&described) };
    parts.extend(Some(escaped(&index.comment(name))).filter(|it| !it.is_empty()));
    if name.declared.is_some() && name.referent != Referent::Local {
        let interfaces = query.workspace.interfaces(&analyzed.context);
        parts.extend(facts(&described, &Layouts::new(&interfaces), &analyzed.context.shader));
    }
    Some(shown(parts))
}
