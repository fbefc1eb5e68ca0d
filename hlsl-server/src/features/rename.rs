//! Gives a thing another name everywhere, or refuses.
//!
//! Invariant: the edits have been tried. In each shader that was searched, every name then stands for the
//! same declaration as before.

use super::layout::Layouts;
use super::references::{Search, Site};
use super::{Query, Refusal, lacks};
use crate::documents::Documents;
use crate::words::{self, Kind};
use crate::workspace::Analyzed;
use compiler_core::{EntryPoints, Referent};
use lsp_server::ErrorCode;
use serde_json::{Map, Value, json};

pub(super) fn prepare(query: &mut Query) -> Option<Value> {
    Search::start(query)?;
    let words = words::split(&query.text);
    Some(query.lines(&query.text).range(words[words::name_at(&words, query.at)?].bytes()))
}

fn place(query: &Query, (file, at): &Site) -> String {
    format!(
        "{}:{}",
        file.display(),
        query.lines(&query.workspace.documents.text(file)).line_of(*at) + 1
    )
}

fn edited(search: &Search, mut documents: Documents, name: &str) -> Documents {
    for (file, sites) in search.by_file() {
        let mut text = String::clone(&documents.text(file));
        sites.into_iter().rev().for_each(|bytes| text.replace_range(bytes, name));
        documents = documents.with(file, text);
    }
    documents
}

/// Why it cannot be done whole, if it cannot.
fn obstacle(query: &Query, search: &Search, name: &str) -> Option<String> {
    let (project, documents) = (&query.workspace.project, &query.workspace.documents);
    if let Some((site, doubt)) = search.doubts.first() {
        return Some(format!("{}: {doubt}", place(query, site)));
    } else if let Some(site) =
        search.sites.iter().find(|it| project.has(&query.path) && !project.has(&it.0))
    {
        return Some(format!("{} is outside the workspace", place(query, site)));
    }
    let after = edited(search, documents.clone(), name);
    for (at, (context, shape)) in search.analyzed.iter().enumerate() {
        let shader = context.shader.path.display();
        let is_named = matches!(context.unit().options.entry_points, EntryPoints::Named(all) if all.iter().any(|it| it.0 == search.name));
        if is_named && search.referent == Referent::Function {
            return Some(format!("the options of {shader} name it as the entry point"));
        } else if Analyzed::new(context, &after).index.shape() != *shape {
            return Some(format!("in {shader}, some name would then stand for something else"));
        } else if at == 0
            && let Err(failure) = context.compile(&after)
            && context.compile(documents).is_ok()
        {
            return Some(format!(
                "{shader} would no longer compile: {}",
                failure.messages.last()?.text
            ));
        }
    }
    None
}

fn change_in_rust(query: &mut Query, search: &Search, name: &str) -> Option<String> {
    search.analyzed.iter().filter(|it| it.0.shader.reader != compiler_core::Reader::CommandLine).find_map(|(context, _)| {
        let interfaces = query.workspace.interfaces(context);
        let rust_name = |name| Layouts::new(&interfaces).rust_name(search.described.as_ref()?, &context.shader, name);
        let (old, new) = (rust_name(&search.name)?, rust_name(name)?);
        (old != new).then(|| format!("In Rust, `{old}` becomes `{new}`. Change its uses there, and any option that names `{}`.", search.name))
    })
}

pub(super) fn answer(query: &mut Query) -> Result<(Value, Option<String>), Refusal> {
    let name = query.params["newName"].as_str().ok_or_else(|| lacks("new name"))?;
    let refusal = |text: String| Refusal(ErrorCode::RequestFailed, text);
    if !matches!(&words::split(name)[..], [only] if only.kind == Kind::Name && only.text == name)
        || compiler_core::editor::is_reserved(name)
    {
        return Err(refusal(format!("`{name}` cannot be a name")));
    }
    let mut search = Search::start(query).ok_or_else(|| {
        refusal("there is no name here that a compiled part of a file declares".into())
    })?;
    search.widen(query.workspace, Some(name));
    search.finish(query.workspace);
    if let Some(obstacle) = obstacle(query, &search, name) {
        return Err(refusal(format!("`{}` cannot be renamed whole: {obstacle}", search.name)));
    }
    let mut changes = Map::new();
    for (file, sites) in search.by_file() {
        let text = query.workspace.documents.text(file);
        let lines = query.lines(&text);
        changes.insert(
            query.workspace.documents.uri(file),
            sites
                .into_iter()
                .map(|it| json!({ "range": lines.range(it), "newText": name }))
                .collect(),
        );
    }
    Ok((json!({ "changes": changes }), change_in_rust(query, &search, name)))
}
