//! The declarations of a file, and those of the workspace that have a name.
//!
//! Invariant: a file's are those that its shader sees.

use super::Query;
use crate::text::Lines;
use crate::workspace::Workspace;
use compiler_core::editor::{Item, ItemKind};
use serde_json::{Value, json};

/// The search ends with the file in which it has found so many.
const ENOUGH: usize = 256;

/// The protocol's number for it.
fn kind(item: &Item, parent: Option<&Item>) -> u8 {
    match (item.kind, parent.map(|it| it.kind)) {
        (ItemKind::Namespace, _) => 3,
        (ItemKind::Function, Some(ItemKind::Struct)) => 6,
        (ItemKind::Variable, Some(ItemKind::Struct | ItemKind::Buffer)) => 8,
        (ItemKind::Enum, _) => 10,
        (ItemKind::Function, _) => 12,
        (ItemKind::Variable, _) => 13,
        (ItemKind::Macro, _) => 14,
        (ItemKind::Enumerator, _) => 22,
        (ItemKind::Struct | ItemKind::Buffer | ItemKind::Alias, _) => 23,
    }
}

fn nested(item: &Item, parent: Option<&Item>, lines: &Lines) -> Value {
    json!({
        "name": item.name,
        "detail": item.detail,
        "kind": kind(item, parent),
        "range": lines.range(item.extent.bytes()),
        "selectionRange": lines.range(item.place.bytes()),
        "children": item.children.iter().map(|it| nested(it, Some(item), lines)).collect::<Vec<_>>(),
    })
}

pub(super) fn in_document(query: &mut Query) -> Option<Value> {
    let (analyzed, file) = query.workspace.seen(&query.path)?;
    let lines = query.lines(analyzed.index.text(file));
    Some(analyzed.index.outline(file).iter().map(|it| nested(it, None, &lines)).collect())
}

fn flat<'i>(items: &'i [Item], parent: Option<&'i Item>) -> Vec<(&'i Item, Option<&'i Item>)> {
    items
        .iter()
        .flat_map(|it| [(it, parent)].into_iter().chain(flat(&it.children, Some(it))))
        .collect()
}

pub(super) fn in_workspace(workspace: &mut Workspace, wanted: &str) -> Value {
    let (wanted, mut found) = (wanted.to_lowercase(), Vec::new());
    let has_it = |text: &str| text.to_lowercase().contains(&wanted);
    let mut files: std::collections::BTreeSet<_> = workspace
        .project
        .includes
        .files()
        .filter(|it| has_it(&workspace.documents.text(it)))
        .cloned()
        .collect();
    while let Some(next) = files.pop_first().filter(|_| found.len() < ENOUGH) {
        let Some((analyzed, own)) = workspace.seen(&next) else { continue };
        for (file, path) in analyzed.paths.iter().enumerate() {
            let Some(path) = path.as_ref().filter(|it| files.remove(*it) || file == own) else {
                continue;
            };
            let (outline, lines) = (
                analyzed.index.outline(file),
                Lines::new(analyzed.index.text(file), workspace.encoding),
            );
            found.extend(flat(&outline, None).into_iter().filter(|it| has_it(&it.0.name)).map(|(item, parent)| {
                let location = json!({ "uri": workspace.documents.uri(path), "range": lines.range(item.place.bytes()) });
                json!({ "name": item.name, "kind": kind(item, parent), "location": location, "containerName": parent.map_or("", |it| &it.name) })
            }));
        }
    }
    json!(found)
}
