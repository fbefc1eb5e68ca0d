//! Quick fixes, and the choice of the shader and the permutation as which a file is seen.
//!
//! Invariant: a choice is a code action, so every editor can offer it.

use super::{Query, Refusal, lacks};
use crate::documents::canonical;
use crate::project::{Context, Project, Shader};
use crate::uri;
use crate::workspace::Workspace;
use compiler_core::EntryPoints;
use serde_json::{Value, json};
use std::path::PathBuf;

pub(super) const COMMAND: &str = "hlsl.seeAs";
pub(super) const CHOICE: &str = "source.seeAs";

/// The entry points and the defines of a shader.
fn details(shader: &Shader) -> Vec<String> {
    let options = &shader.program.variants.options;
    let entries = match &options.entry_points {
        EntryPoints::Named(named) => &named[..],
        _ => &[],
    };
    let defines = options.defines.iter().map(|(name, value)| format!("{name}={value}"));
    entries.iter().map(|it| it.0.clone()).chain(defines).collect()
}

/// Its file, and what tells it from the others with that file.
fn title(shader: &Shader, project: &Project) -> String {
    let path = &shader.path;
    let short = project.folders.iter().find_map(|it| path.strip_prefix(it).ok()).unwrap_or(path);
    let twins: Vec<_> =
        project.shaders.iter().filter(|it| it.path == *path).map(|it| details(it)).collect();
    let mut own = details(shader);
    own.retain(|detail| !twins.iter().all(|it| it.contains(detail)));
    match own.is_empty() {
        true => format!("See as in {}", short.display()),
        false => format!("See as in {} ({})", short.display(), own.join(", ")),
    }
}

fn choices(query: &mut Query) -> Option<Vec<Value>> {
    let (own, project) = (query.workspace.context(&query.path)?, &query.workspace.project);
    let others = project.readers(&query.path);
    let others = others
        .iter()
        .filter(|it| it.id != own.shader.id && project.is_shader(it))
        .map(|it| (title(it, project), Context::first(it)));
    let permutations = own
        .neighbours()
        .into_iter()
        .map(|(setting, context)| (format!("See with {setting}"), context));
    let action = |(title, context): (String, Context)| {
        let arguments = json!([
            query.workspace.documents.uri(&query.path),
            context.shader.id.to_string(),
            context.permutation
        ]);
        json!({ "title": title, "kind": CHOICE, "command": { "title": title, "command": COMMAND, "arguments": arguments } })
    };
    Some(permutations.chain(others).map(action).collect())
}

fn fixes(query: &Query) -> Option<Vec<Value>> {
    let (lines, uri, mut actions) =
        (query.lines(&query.text), query.workspace.documents.uri(&query.path), Vec::new());
    let asked = lines.bytes(&query.params["range"])?;
    for diagnostic in query
        .diagnostics
        .of(&query.path)
        .iter()
        .filter(|it| it.bytes.start <= asked.end && asked.start <= it.bytes.end)
    {
        for (title, bytes, new) in
            diagnostic.fixes.iter().filter(|it| query.text.get(it.1.clone()).is_some())
        {
            let edit = json!({ "changes": { &uri: [{ "range": lines.range(bytes.clone()), "newText": new }] } });
            actions.push(json!({ "title": title, "kind": "quickfix", "isPreferred": diagnostic.fixes.len() == 1, "diagnostics": [diagnostic.value], "edit": edit }));
        }
    }
    Some(actions)
}

pub(super) fn answer(query: &mut Query) -> Option<Value> {
    let context = &query.params["context"];
    let is_wanted = |kind: &str| {
        context["only"]
            .as_array()
            .is_none_or(|only| only.iter().filter_map(Value::as_str).any(|it| kind.starts_with(it)))
    };
    let mut actions = is_wanted("quickfix").then(|| fixes(query)).flatten().unwrap_or_default();
    // An editor asks by itself at every move of the cursor, to see whether there is a fix.
    actions.extend(
        (is_wanted(CHOICE) && context["triggerKind"] != 2)
            .then(|| choices(query))
            .flatten()
            .unwrap_or_default(),
    );
    Some(json!(actions))
}

/// Carries out a choice, and gives its file.
pub(crate) fn choose(workspace: &mut Workspace, params: &Value) -> Result<PathBuf, Refusal> {
    let arguments = Some(&params["arguments"]).filter(|_| params["command"] == COMMAND);
    let read = |it: &Value| {
        Some((
            canonical(&uri::to_path(it[0].as_str()?)),
            (it[1].as_str()?.parse().ok()?, it[2].as_u64()? as usize),
        ))
    };
    let (file, choice) = arguments.and_then(read).ok_or_else(|| lacks("command of this server"))?;
    workspace.choose(&file, choice);
    Ok(file)
}
