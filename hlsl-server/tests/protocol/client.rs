//! An editor with a workspace in a temporary folder.
//!
//! Invariant: every wait has a deadline, so a server that hangs fails its test.

use lsp_server::{Message, Notification, Request, Response, ResponseError};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::BufReader;
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;
use tempfile::TempDir;

pub const SERVER: &str = env!("CARGO_BIN_EXE_hlsl-server");
pub const KERNEL: &str = "[numthreads(1, 1, 1)] void main()";
const MARK: char = '‸';
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Client {
    folder: TempDir,
    pub process: Child,
    pub input: ChildStdin,
    output: Receiver<Message>,
    counter: i32,
    is_utf8: bool,
    texts: BTreeMap<String, (String, i32)>,
    /// The params of the last request: a file, and the mark in it.
    pub place: Value,
    published: BTreeMap<String, Value>,
    /// What the user was told.
    pub shown: Vec<String>,
}

impl Drop for Client {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], |it| it)
}

/// One text of each item of a list.
pub fn each<'v>(value: &'v Value, key: &str) -> Vec<&'v str> {
    list(value).iter().map(|it| it[key].as_str().unwrap()).collect()
}

impl Client {
    /// One that has said nothing yet.
    pub fn spawn(files: &[(&str, &str)]) -> Self {
        let mut command = Command::new(SERVER);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut stream, (sender, output)) =
            (BufReader::new(process.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            while Message::read(&mut stream)
                .ok()
                .flatten()
                .is_some_and(|it| sender.send(it).is_ok())
            {}
        });
        let (texts, place, published, shown) = Default::default();
        let folder = TempDir::with_prefix("my gäme ").unwrap();
        let input = process.stdin.take().unwrap();
        let client = Self {
            folder,
            process,
            input,
            output,
            counter: 0,
            is_utf8: false,
            texts,
            place,
            published,
            shown,
        };
        files.iter().for_each(|(name, text)| client.write(name, text));
        client
    }

    pub fn initialize(&mut self, encoding: &str) {
        self.is_utf8 = encoding == "utf-8";
        let capabilities = json!({ "general": { "positionEncodings": [encoding] } });
        let answer = self.request(
            "initialize",
            json!({ "rootUri": self.uri(""), "capabilities": capabilities }),
        );
        assert_eq!(answer.unwrap()["capabilities"]["positionEncoding"], encoding);
        self.notify("initialized", json!({}));
    }

    /// With the last file open.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let mut client = Self::spawn(files);
        client.initialize("utf-16");
        files.last().into_iter().for_each(|(name, text)| client.edit(name, text));
        client
    }

    pub fn with(text: &str) -> Self {
        Self::new(&[("a.hlsl", text)])
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(name)
    }

    pub fn uri(&self, name: &str) -> String {
        format!("file://{}", self.path(name).display()).replace(' ', "%20").replace('ä', "%C3%A4")
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text.replace(MARK, "")).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification { method: method.into(), params })
            .write(&mut self.input)
            .unwrap();
    }

    fn receive(&mut self) -> Option<Response> {
        match self.output.recv_timeout(PATIENCE).expect("the server should go on") {
            Message::Response(response) => return Some(response),
            Message::Notification(Notification { params, .. }) if params["uri"].is_string() => {
                self.published.insert(params["uri"].as_str()?.into(), params);
            }
            Message::Notification(it) => self.shown.push(it.params["message"].as_str()?.into()),
            Message::Request(_) => {}
        }
        None
    }

    pub fn response(&mut self) -> Result<Value, ResponseError> {
        std::iter::repeat_with(|| self.receive()).flatten().next().unwrap().response_result
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.counter += 1;
        let request = Request { id: self.counter.into(), method: method.into(), params };
        Message::from(request).write(&mut self.input).unwrap();
        self.response()
    }

    fn width(&self, text: &str) -> usize {
        if self.is_utf8 { text.len() } else { text.encode_utf16().count() }
    }

    /// Opens a file with this text, or replaces its text. The disk stays as it is.
    pub fn edit(&mut self, name: &str, marked: &str) {
        let (text, uri) = (marked.replace(MARK, ""), self.uri(name));
        let before = marked.split(MARK).next().unwrap();
        let position = json!({ "line": before.matches('\n').count(), "character": self.width(before.rsplit('\n').next().unwrap()) });
        self.place = json!({ "textDocument": { "uri": uri }, "position": position });
        self.counter += 1;
        let document = json!({ "uri": uri, "version": self.counter, "text": text });
        match self.texts.insert(uri, (text.clone(), self.counter)) {
            None => self.notify("textDocument/didOpen", json!({ "textDocument": document })),
            Some(_) => self.notify(
                "textDocument/didChange",
                json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
            ),
        }
    }

    /// A request about the last place, with more params.
    pub fn try_ask(&mut self, method: &str, mut params: Value) -> Result<Value, ResponseError> {
        self.place.as_object().unwrap().iter().for_each(|(key, value)| params[key] = value.clone());
        self.request(&format!("textDocument/{method}"), params)
    }

    pub fn ask(&mut self, method: &str) -> Value {
        self.try_ask(method, json!({})).unwrap()
    }

    pub fn hover(&mut self) -> String {
        self.ask("hover")["contents"]["value"].as_str().unwrap_or_default().into()
    }

    /// Waits until a file's current text has so many diagnostics.
    pub fn diagnostics(&mut self, name: &str, count: usize) -> Value {
        let uri = self.uri(name);
        let version = json!(self.texts.get(&uri).map(|it| it.1));
        let is_it =
            |it: &&Value| it["version"] == version && list(&it["diagnostics"]).len() == count;
        loop {
            if let Some(found) = self.published.get(&uri).filter(is_it) {
                return found["diagnostics"].clone();
            }
            eprintln!("waiting, with {:?}", self.published.get(&uri));
            self.receive();
        }
    }

    fn text(&self, uri: &str) -> String {
        let stored = || std::fs::read_to_string(self.path(&uri[self.uri("").len()..])).unwrap();
        self.texts.get(uri).map_or_else(stored, |it| it.0.clone())
    }

    fn offset(&self, text: &str, position: &Value) -> usize {
        let [line, column] =
            ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
        let start = text.split_inclusive('\n').take(line).map(str::len).sum();
        (start..=text.len())
            .find(|&at| text.get(start..at).is_some_and(|it| self.width(it) == column))
            .unwrap()
    }

    /// Such as `a.hlsl: float «x» = 1;`.
    pub fn show(&self, uri: &str, range: &Value) -> String {
        let text = self.text(uri);
        let [start, end] = ["start", "end"].map(|key| self.offset(&text, &range[key]));
        let (before, after) =
            (text[..start].rsplit('\n').next().unwrap(), text[end..].lines().next().unwrap_or(""));
        format!("{}: {before}«{}»{after}", &uri[self.uri("").len()..], &text[start..end])
    }

    pub fn locations(&mut self, method: &str) -> Vec<String> {
        list(&self.ask(method))
            .iter()
            .map(|it| self.show(it["uri"].as_str().unwrap(), &it["range"]))
            .collect()
    }

    /// The texts that a workspace edit gives, in the order of their files.
    pub fn applied(&self, edit: &Value) -> Vec<String> {
        let edited = |(uri, edits): (&String, &Value)| {
            let mut text = self.text(uri);
            for edit in list(edits).iter().rev() {
                let [start, end] =
                    ["start", "end"].map(|key| self.offset(&text, &edit["range"][key]));
                text.replace_range(start..end, edit["newText"].as_str().unwrap());
            }
            text
        };
        edit["changes"].as_object().unwrap().iter().map(edited).collect()
    }

    pub fn actions(&mut self, kind: &str) -> Value {
        let range = json!({ "start": self.place["position"], "end": self.place["position"] });
        self.try_ask("codeAction", json!({ "range": range, "context": { "only": [kind] } }))
            .unwrap()
    }

    pub fn choose(&mut self, title: &str) {
        let actions = self.actions("source");
        let action = list(&actions)
            .iter()
            .find(|it| it["title"] == title)
            .unwrap_or_else(|| panic!("{actions}"));
        self.request("workspace/executeCommand", action["command"].clone()).unwrap();
    }
}
