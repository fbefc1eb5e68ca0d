//! The loop that takes messages in turn.
//!
//! Invariant: every request gets one answer. Before any work starts, all that has arrived is looked at,
//! so a request that is cancelled or overtaken by an edit costs nothing.

use crate::diagnostics::{Diagnostics, Report};
use crate::documents::{Document, canonical};
use crate::features::{self, Refusal};
use crate::project::Context;
use crate::text::Encoding;
use crate::transport::{self, notify, send};
use crate::uri;
use crate::workspace::Workspace;
use include_hlsl_bindgen::without_panics;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};
use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

const WATCHED: &str = "**/*.{hlsl,hlsli,h,rs,toml,txt,shaders}";

enum Event {
    Message(Message),
    Unreadable(String),
    Checked(Report),
    End,
}

struct Server {
    workspace: Workspace,
    diagnostics: Diagnostics,
    /// The client's, once it has said them.
    capabilities: Option<Value>,
    /// The problems with options that the user has been told of.
    told: BTreeSet<String>,
    is_shut_down: bool,
    requests_sent: i32,
}

fn read_input(events: &Sender<Event>) {
    while let Some(message) = transport::read(&mut std::io::stdin().lock()) {
        events.send(message.map_or_else(Event::Unreadable, Event::Message)).ok();
    }
    events.send(Event::End).ok();
}

pub(crate) fn run() -> ExitCode {
    let ((sender, events), mut queue) = (channel(), VecDeque::new());
    let input = sender.clone();
    std::thread::spawn(move || read_input(&input));
    let (diagnostics, told) = Default::default();
    let mut server = Server {
        workspace: Workspace::new(Vec::new(), Encoding::Utf16),
        diagnostics,
        capabilities: None,
        told,
        is_shut_down: false,
        requests_sent: 0,
    };
    loop {
        queue.extend(events.try_iter());
        if !queue.iter().any(|it| is_notification(it, "textDocument/didChange")) {
            server.start_jobs(&sender);
        }
        let wait =
            || events.recv_timeout(server.diagnostics.patience().unwrap_or(Duration::MAX)).ok();
        match queue.pop_front().or_else(wait) {
            Some(event) if matches!(event, Event::End) || is_notification(&event, "exit") => {
                return if server.is_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE };
            }
            Some(event) => {
                queue.extend(events.try_iter());
                server.handle(event, &queue);
            }
            None => {}
        }
    }
}

fn is_notification(event: &Event, method: &str) -> bool {
    matches!(event, Event::Message(Message::Notification(it)) if it.method == method)
}

/// Why a request is not worth answering, given what has come after it.
fn staleness(request: &Request, later: &VecDeque<Event>) -> Option<Refusal> {
    later.iter().find_map(|event| match event {
        Event::Message(Message::Notification(Notification { method, params })) => match &**method {
            "$/cancelRequest" if params["id"] == json!(request.id) => {
                Some(Refusal(ErrorCode::RequestCanceled, "it was cancelled".into()))
            }
            "textDocument/didChange"
                if params["textDocument"]["uri"] == request.params["textDocument"]["uri"] =>
            {
                Some(Refusal(ErrorCode::ContentModified, "the text has changed since".into()))
            }
            _ => None,
        },
        _ => None,
    })
}

fn path_in(value: &Value) -> Option<PathBuf> {
    Some(canonical(&uri::to_path(value["uri"].as_str()?)))
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

impl Server {
    fn start_jobs(&mut self, events: &Sender<Event>) {
        while let Some(job) = self.diagnostics.next_job() {
            let (documents, encoding, events) =
                (self.workspace.documents.clone(), self.workspace.encoding, events.clone());
            std::thread::spawn(move || {
                events.send(Event::Checked(job.run(&documents, encoding))).ok()
            });
        }
    }

    fn handle(&mut self, event: Event, later: &VecDeque<Event>) {
        match event {
            Event::Message(Message::Request(request)) => {
                let answer = || {
                    without_panics(&format!("answering `{}`", request.method), || {
                        self.answer(&request)
                    })
                };
                let outcome = staleness(&request, later).map_or_else(answer, |it| Ok(Err(it)));
                send(
                    match outcome
                        .unwrap_or_else(|it| Err(Refusal(ErrorCode::InternalError, it.text)))
                    {
                        Ok(result) => Response::new_ok(request.id, result),
                        Err(Refusal(code, text)) => {
                            Response::new_err(request.id, code as i32, text)
                        }
                    },
                );
            }
            Event::Message(Message::Notification(it)) if self.capabilities.is_some() => {
                if let Err(error) = without_panics(&format!("handling `{}`", it.method), || {
                    self.take_note(&it.method, &it.params)
                }) {
                    notify("window/logMessage", json!({ "type": 1, "message": error.text }));
                }
            }
            Event::Unreadable(cause) => notify(
                "window/logMessage",
                json!({ "type": 1, "message": format!("a message could not be read: {cause}") }),
            ),
            Event::Checked(report) => {
                publish(self.diagnostics.accept(report, &self.workspace.documents))
            }
            Event::Message(_) | Event::End => {}
        }
    }

    fn answer(&mut self, Request { method, params, .. }: &Request) -> Result<Value, Refusal> {
        match &**method {
            "initialize" if self.capabilities.is_none() => Ok(self.initialize(params)),
            _ if self.capabilities.is_none() => {
                Err(Refusal(ErrorCode::ServerNotInitialized, "`initialize` must come first".into()))
            }
            _ if self.is_shut_down => {
                Err(Refusal(ErrorCode::InvalidRequest, "the server is shut down".into()))
            }
            "shutdown" => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            "workspace/executeCommand" => {
                let file = features::choose(&mut self.workspace, params)?;
                self.check(&file, false);
                self.refresh();
                Ok(Value::Null)
            }
            _ => features::answer(&mut self.workspace, &self.diagnostics, method, params).map(
                |(result, news)| {
                    news.into_iter().for_each(|text| {
                        notify("window/showMessage", json!({ "type": 3, "message": text }))
                    });
                    result
                },
            ),
        }
    }

    fn initialize(&mut self, params: &Value) -> Value {
        let speaks_utf8 =
            list(&params["capabilities"]["general"]["positionEncodings"]).any(|it| it == "utf-8");
        let (encoding, name) =
            if speaks_utf8 { (Encoding::Utf8, "utf-8") } else { (Encoding::Utf16, "utf-16") };
        let folders: BTreeSet<_> = list(&params["workspaceFolders"])
            .filter_map(path_in)
            .chain(path_in(&json!({ "uri": params["rootUri"] })))
            .collect();
        self.workspace = Workspace::new(folders.into_iter().collect(), encoding);
        self.capabilities = Some(params["capabilities"].clone());
        json!({ "capabilities": features::capabilities(name), "serverInfo": { "name": "hlsl-server", "version": env!("CARGO_PKG_VERSION") } })
    }

    /// Sends a request whose answer does not matter, if the client has the capability.
    fn ask(&mut self, capability: &str, method: &str, params: Value) {
        if self.capabilities.as_ref().and_then(|it| it.pointer(capability))
            == Some(&Value::Bool(true))
        {
            self.requests_sent += 1;
            send(Request { id: self.requests_sent.into(), method: method.into(), params });
        }
    }

    fn refresh(&mut self) {
        self.ask(
            "/workspace/semanticTokens/refreshSupport",
            "workspace/semanticTokens/refresh",
            Value::Null,
        );
        self.ask("/workspace/inlayHint/refreshSupport", "workspace/inlayHint/refresh", Value::Null);
    }

    fn take_note(&mut self, method: &str, params: &Value) -> Option<()> {
        let document = &params["textDocument"];
        match method {
            "initialized" => {
                let watcher = json!({ "id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": { "watchers": [{ "globPattern": WATCHED }] } });
                self.ask(
                    "/workspace/didChangeWatchedFiles/dynamicRegistration",
                    "client/registerCapability",
                    json!({ "registrations": [watcher] }),
                );
            }
            "textDocument/didOpen" => {
                let (path, uri) = (path_in(document)?, document["uri"].as_str()?.into());
                let mut open = Document {
                    uri,
                    version: document["version"].as_i64(),
                    text: Default::default(),
                };
                open.change(document, self.workspace.encoding);
                self.workspace.documents.0.insert(path.clone(), open);
                self.diagnostics.forget(&path);
                self.scan(Some(&path));
                return self.check(&path, false);
            }
            "textDocument/didChange" => return self.change(&path_in(document)?, params),
            "textDocument/didClose" => {
                let (path, documents) = (path_in(document)?, &mut self.workspace.documents);
                let was_unsaved = documents.0.remove(&path)?.text != documents.text(&path);
                self.scan(was_unsaved.then_some(&path));
                return None;
            }
            "workspace/didChangeWorkspaceFolders" => {
                let (folders, event) = (&mut self.workspace.project.folders, &params["event"]);
                folders.retain(|folder| {
                    list(&event["removed"]).filter_map(path_in).all(|it| it != *folder)
                });
                folders.extend(list(&event["added"]).filter_map(path_in));
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {}
            _ => return None,
        }
        self.scan(None);
        self.refresh();
        let open: Vec<_> = self.workspace.documents.0.keys().cloned().collect();
        let contexts = open.iter().filter_map(|it| self.workspace.context(it)).collect();
        self.diagnostics.request(contexts, Vec::new());
        Some(())
    }

    fn change(&mut self, path: &Path, params: &Value) -> Option<()> {
        let open = self.workspace.documents.0.get_mut(path)?;
        list(&params["contentChanges"])
            .for_each(|change| open.change(change, self.workspace.encoding));
        open.version = params["textDocument"]["version"].as_i64();
        self.workspace.project.includes.update(path, &open.text);
        self.workspace.invalidate();
        self.check(path, true)
    }

    /// Reads the project again. The shaders that have read a `changed` file are compiled again.
    fn scan(&mut self, changed: Option<&Path>) {
        self.workspace.scan();
        let Workspace { project, documents, .. } = &self.workspace;
        publish(
            self.diagnostics.retain(&|id| project.shaders.iter().any(|it| it.id == id), documents),
        );
        for problem in project.problems.difference(&self.told) {
            notify("window/showMessage", json!({ "type": 2, "message": problem }));
        }
        self.told.clone_from(&project.problems);
        if let Some(file) = changed {
            let readers = self.diagnostics.readers(file);
            let urgent = self.open_contexts(&readers);
            let distant = self
                .workspace
                .project
                .shaders
                .iter()
                .filter(|it| readers.contains(&it.id))
                .map(Context::first)
                .collect();
            self.diagnostics.request(urgent, distant);
        }
    }

    /// Those of the open files, among these shaders.
    fn open_contexts(&mut self, shaders: &BTreeSet<u64>) -> Vec<Context> {
        let open: Vec<_> = self.workspace.documents.0.keys().cloned().collect();
        open.iter()
            .filter_map(|it| self.workspace.context(it))
            .filter(|it| shaders.contains(&it.shader.id))
            .collect()
    }

    /// Compiles a file's shader, and after an edit all others that read the file.
    fn check(&mut self, file: &Path, is_edited: bool) -> Option<()> {
        let own = self.workspace.context(file)?;
        let mut readers = if is_edited { self.workspace.project.readers(file) } else { Vec::new() };
        // A header makes sense only in a shader, so it is not compiled alone if one includes it.
        readers.retain(|it| self.workspace.project.is_shader(it));
        let mut ids: BTreeSet<_> = readers.iter().map(|it| it.id).collect();
        ids.extend(self.diagnostics.readers(file).into_iter().filter(|_| is_edited));
        let urgent = [own].into_iter().chain(self.open_contexts(&ids)).collect();
        let distant = self
            .workspace
            .project
            .shaders
            .iter()
            .filter(|it| ids.contains(&it.id))
            .map(Context::first)
            .collect();
        self.diagnostics.request(urgent, distant);
        Some(())
    }
}

fn publish(notifications: Vec<Value>) {
    notifications.into_iter().for_each(|params| notify("textDocument/publishDiagnostics", params));
}
