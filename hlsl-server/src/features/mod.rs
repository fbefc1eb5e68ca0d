//! The answers to an editor's requests.
//!
//! Invariant: where nothing is known the answer is null. Only a request that is wrong in itself, or a
//! rename that cannot be done, is refused.

mod actions;
mod completion;
mod definition;
mod exposed;
mod folding;
mod hints;
mod hover;
mod intrinsics;
mod layout;
mod probe;
mod references;
mod rename;
mod signature;
mod symbols;
mod tokens;

pub(crate) use actions::choose;

use crate::diagnostics::Diagnostics;
use crate::documents::canonical;
use crate::text::Lines;
use crate::uri;
use crate::workspace::Workspace;
use lsp_server::ErrorCode;
use serde_json::{Value, json};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) struct Refusal(pub ErrorCode, pub String);

/// A request about one file.
struct Query<'a> {
    workspace: &'a mut Workspace,
    diagnostics: &'a Diagnostics,
    params: &'a Value,
    path: PathBuf,
    text: Arc<String>,
    /// The byte at the request's position, if it has one.
    at: usize,
}

type Handler = fn(&mut Query) -> Option<Value>;

/// Each method after `textDocument/`, with whether it needs a position.
const HANDLERS: [(&str, bool, Handler); 12] = [
    ("hover", true, hover::answer),
    ("completion", true, completion::answer),
    ("signatureHelp", true, signature::answer),
    ("definition", true, definition::answer),
    ("references", true, references::answer),
    ("documentHighlight", true, references::highlights),
    ("prepareRename", true, rename::prepare),
    ("documentSymbol", false, symbols::in_document),
    ("semanticTokens/full", false, tokens::answer),
    ("foldingRange", false, folding::answer),
    ("inlayHint", false, hints::answer),
    ("codeAction", false, actions::answer),
];

pub(crate) fn capabilities(encoding: &str) -> Value {
    json!({
        "positionEncoding": encoding,
        "textDocumentSync": { "openClose": true, "change": 2, "save": true },
        "hoverProvider": true,
        "completionProvider": { "triggerCharacters": [".", ":", "[", "\"", "<", "/", "#"] },
        "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "renameProvider": { "prepareProvider": true },
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "semanticTokensProvider": { "legend": { "tokenTypes": tokens::TYPES, "tokenModifiers": tokens::MODIFIERS }, "full": true },
        "foldingRangeProvider": true,
        "inlayHintProvider": true,
        "codeActionProvider": { "codeActionKinds": ["quickfix", actions::CHOICE] },
        "executeCommandProvider": { "commands": [actions::COMMAND] },
        "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
    })
}

fn lacks(what: &str) -> Refusal {
    Refusal(ErrorCode::InvalidParams, format!("the request has no {what}"))
}

/// The result, and what the user should be told beside it.
pub(crate) fn answer(
    workspace: &mut Workspace,
    diagnostics: &Diagnostics,
    method: &str,
    params: &Value,
) -> Result<(Value, Option<String>), Refusal> {
    if method == "workspace/symbol" {
        return Ok((
            symbols::in_workspace(
                workspace,
                params["query"].as_str().ok_or_else(|| lacks("query"))?,
            ),
            None,
        ));
    } else if method == "textDocument/rename" {
        return rename::answer(&mut Query::new(workspace, diagnostics, params, true)?);
    }
    let handler = HANDLERS.iter().find(|it| Some(it.0) == method.strip_prefix("textDocument/"));
    let &(_, needs_position, handler) = handler.ok_or_else(|| {
        Refusal(ErrorCode::MethodNotFound, format!("there is no method `{method}`"))
    })?;
    Ok((
        handler(&mut Query::new(workspace, diagnostics, params, needs_position)?)
            .unwrap_or_default(),
        None,
    ))
}

impl<'a> Query<'a> {
    fn new(
        workspace: &'a mut Workspace,
        diagnostics: &'a Diagnostics,
        params: &'a Value,
        needs_position: bool,
    ) -> Result<Self, Refusal> {
        let path = canonical(&uri::to_path(
            params["textDocument"]["uri"].as_str().ok_or_else(|| lacks("document"))?,
        ));
        let text = workspace.documents.text(&path);
        let at = Lines::new(&text, workspace.encoding)
            .offset(&params["position"])
            .or((!needs_position).then_some(0));
        Ok(Self {
            at: at.ok_or_else(|| lacks("position"))?,
            workspace,
            diagnostics,
            params,
            path,
            text,
        })
    }

    fn lines<'t>(&self, text: &'t str) -> Lines<'t> {
        Lines::new(text, self.workspace.encoding)
    }

    fn location(&self, path: &Path, lines: &Lines, bytes: Range<usize>) -> Value {
        json!({ "uri": self.workspace.documents.uri(path), "range": lines.range(bytes) })
    }
}

/// Code in Markdown, which no text in it can end.
fn fenced(code: &str) -> String {
    let longest = code.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}hlsl\n{code}\n{fence}")
}

/// Text that Markdown shows as it is.
fn escaped(text: &str) -> String {
    text.chars()
        .flat_map(|it| "\\`*_[]<>#|~&!".contains(it).then_some('\\').into_iter().chain([it]))
        .collect()
}
