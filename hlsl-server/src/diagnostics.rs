//! Compiles shaders on other threads, and keeps the client's list of their messages up to date.
//!
//! Invariant: a result counts only if its shader has not been asked for again since it started.

use crate::documents::{Documents, canonical};
use crate::project::Context;
use crate::text::{Encoding, Lines};
use compiler_core::{Fix, Label, Message, Severity};
use include_hlsl_bindgen::without_panics;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// How long the user must have stopped typing before shaders that are not open are compiled.
const PAUSE: Duration = Duration::from_millis(300);
/// One more than a stale or a distant compilation, which cannot be stopped.
const MOST_RUNNING: usize = 2;

#[derive(Clone, PartialEq)]
pub(crate) struct Diagnostic {
    pub bytes: Range<usize>,
    /// As the protocol has it.
    pub value: Value,
    /// Each with its title, the bytes to replace, and the new text.
    pub fixes: Vec<(String, Range<usize>, String)>,
}

/// What one compilation has said, by file. Every file that it has read is there.
pub(crate) struct Report {
    shader: u64,
    ticket: u64,
    files: BTreeMap<PathBuf, Vec<Diagnostic>>,
}

#[derive(Default)]
pub(crate) struct Diagnostics {
    urgent: VecDeque<Context>,
    distant: VecDeque<Context>,
    /// When the distant ones may start.
    pause_ends: Option<Instant>,
    running: usize,
    /// By shader, the number of the last request.
    tickets: BTreeMap<u64, u64>,
    reports: BTreeMap<u64, Report>,
    /// What the client has, with the version of the document that it was for.
    published: BTreeMap<PathBuf, (Option<i64>, Vec<Diagnostic>)>,
}

pub(crate) struct Job {
    context: Context,
    ticket: u64,
}

struct Reading<'a> {
    context: &'a Context,
    documents: &'a Documents,
    encoding: Encoding,
}

impl Reading<'_> {
    /// The file, the bytes, the range and the text of a label.
    fn place(&self, label: &Label) -> (PathBuf, Range<usize>, Value, String) {
        let path = canonical(&self.context.shader.root.join(&label.start.file));
        let text = self.documents.text(&path);
        let lines = Lines::new(&text, self.encoding);
        let offset = |(line, column): (u32, u32)| {
            lines.offset_of(
                line.saturating_sub(1) as usize,
                column.saturating_sub(1) as usize,
                Encoding::Characters,
            )
        };
        let start = offset((label.start.line, label.start.column));
        let bytes = start..offset(label.end).max(start);
        (path, bytes.clone(), lines.range(bytes.clone()), text[bytes].into())
    }

    fn related(&self, label: &Label) -> Value {
        let (path, _, range, _) = self.place(label);
        json!({ "location": { "uri": self.documents.uri(&path), "range": range }, "message": if label.text.is_empty() { "here" } else { &label.text } })
    }

    /// What has no place in a file of the user's stands at the top of the shader.
    fn diagnostic(&self, message: &Message) -> (PathBuf, Diagnostic) {
        let is_real = |label: &&Label| !label.start.file.to_string_lossy().starts_with('<');
        let mut labels = message.labels.iter().chain(&message.expansions).filter(is_real);
        let top = || {
            (
                self.context.shader.path.clone(),
                0..0,
                Lines::new("", self.encoding).range(0..0),
                String::new(),
            )
        };
        let (path, bytes, range, marked) = labels.next().map_or_else(top, |it| self.place(it));
        let helps = message.helps.iter().map(|it| it.worded_for(self.context.shader.reader));
        let lines = [message.text.clone()]
            .into_iter()
            .chain(helps.clone().filter(|it| !it.is_empty()).map(|it| format!("help: {it}")));
        let mut value = json!({
            "range": range,
            "severity": if message.severity == Severity::Error { 1 } else { 2 },
            "source": "hlsl",
            "message": lines.collect::<Vec<_>>().join("\n"),
            "relatedInformation": labels.map(|it| self.related(it)).collect::<Vec<_>>(),
        });
        message.name.iter().for_each(|name| value["code"] = json!(name));
        let fixes = message
            .helps
            .iter()
            .filter(|_| message.expansions.is_empty())
            .filter_map(|it| edit(it.fix.as_ref()?, bytes.start, &marked))
            .collect();
        (path, Diagnostic { bytes, value, fixes })
    }
}

fn edit(
    Fix { old, new, .. }: &Fix,
    start: usize,
    marked: &str,
) -> Option<(String, Range<usize>, String)> {
    let title = if old.is_empty() { format!("Add `{new}`") } else { format!("Change to `{new}`") };
    let old = old.replace(Fix::MARKED, marked);
    let start = start + marked.rfind(&old)?;
    Some((title, start..start + old.len(), new.replace(Fix::MARKED, marked)))
}

impl Job {
    pub(crate) fn run(self, documents: &Documents, encoding: Encoding) -> Report {
        let Self { context, ticket } = &self;
        let (messages, read) = match without_panics("compiling", || context.compile(documents)) {
            Ok(Ok(compiled)) => (compiled.warnings, compiled.files),
            Ok(Err(failure)) => (failure.messages, failure.files),
            Err(message) => (vec![*message], Vec::new()),
        };
        let read = read
            .iter()
            .map(|it| canonical(&context.shader.root.join(it)))
            .chain([context.shader.path.clone()]);
        let mut files: BTreeMap<_, Vec<_>> = read.map(|it| (it, Vec::new())).collect();
        for (path, diagnostic) in
            messages.iter().map(|it| Reading { context, documents, encoding }.diagnostic(it))
        {
            files.entry(path).or_default().push(diagnostic);
        }
        Report { shader: context.shader.id, ticket: *ticket, files }
    }
}

impl Diagnostics {
    /// Asks for some compilations soon, in this order and before all others, and for some after a pause.
    pub(crate) fn request(&mut self, mut urgent: Vec<Context>, distant: Vec<Context>) {
        let mut seen = BTreeSet::new();
        urgent
            .iter()
            .chain(&distant)
            .for_each(|it| *self.tickets.entry(it.shader.id).or_default() += 1);
        urgent.extend(self.urgent.drain(..));
        self.urgent = urgent.into_iter().filter(|it| seen.insert(it.shader.id)).collect();
        let distant: Vec<_> = distant.into_iter().chain(self.distant.drain(..)).collect();
        self.distant = distant.into_iter().filter(|it| seen.insert(it.shader.id)).collect();
        self.pause_ends = Some(Instant::now() + PAUSE);
    }

    /// How long it is until there may be a job, if none ends and none is asked for.
    pub(crate) fn patience(&self) -> Option<Duration> {
        self.pause_ends
            .filter(|_| self.running == 0 && !self.distant.is_empty())
            .map(|it| it.saturating_duration_since(Instant::now()))
    }

    pub(crate) fn next_job(&mut self) -> Option<Job> {
        let context = match self.urgent.is_empty() {
            false if self.running < MOST_RUNNING => self.urgent.pop_front(),
            true if self.patience() == Some(Duration::ZERO) => self.distant.pop_front(),
            _ => None,
        }?;
        self.running += 1;
        Some(Job { ticket: self.tickets[&context.shader.id], context })
    }

    /// The shaders whose last compilation has read a file.
    pub(crate) fn readers(&self, file: &Path) -> BTreeSet<u64> {
        self.reports.values().filter(|it| it.files.contains_key(file)).map(|it| it.shader).collect()
    }

    /// Gives the notifications to send.
    pub(crate) fn accept(&mut self, report: Report, documents: &Documents) -> Vec<Value> {
        self.running -= 1;
        if self.tickets.get(&report.shader) != Some(&report.ticket) {
            return Vec::new();
        }
        let mut files: BTreeSet<_> = report.files.keys().cloned().collect();
        let is_wanted = files.iter().any(|it| documents.0.contains_key(it));
        files.extend(
            self.reports.remove(&report.shader).into_iter().flat_map(|old| old.files.into_keys()),
        );
        self.reports.extend(is_wanted.then_some((report.shader, report)));
        self.publish(files, documents)
    }

    /// Forgets the shaders that are gone or read no open file, and gives the notifications to send.
    pub(crate) fn retain(
        &mut self,
        exists: &dyn Fn(u64) -> bool,
        documents: &Documents,
    ) -> Vec<Value> {
        let mut files = BTreeSet::new();
        self.reports.retain(|&shader, report| {
            let is_kept =
                exists(shader) && report.files.keys().any(|it| documents.0.contains_key(it));
            files.extend(
                report
                    .files
                    .iter()
                    .filter(|it| !is_kept && !it.1.is_empty())
                    .map(|it| it.0.clone()),
            );
            is_kept
        });
        self.tickets.iter_mut().filter(|it| !exists(*it.0)).for_each(|it| *it.1 += 1);
        [&mut self.urgent, &mut self.distant]
            .into_iter()
            .for_each(|queue| queue.retain(|it| exists(it.shader.id)));
        self.publish(files, documents)
    }

    /// Those of shaders that are still to be compiled again are left out, as their places are stale.
    pub(crate) fn of(&self, file: &Path) -> Vec<Diagnostic> {
        let is_current =
            |report: &&Report| self.tickets.get(&report.shader) == Some(&report.ticket);
        let mut all: Vec<Diagnostic> = Vec::new();
        for diagnostic in
            self.reports.values().filter(is_current).filter_map(|it| it.files.get(file)).flatten()
        {
            let is_new = all.iter().all(|it| {
                (&it.bytes, &it.value["message"])
                    != (&diagnostic.bytes, &diagnostic.value["message"])
            });
            all.extend(is_new.then(|| diagnostic.clone()));
        }
        all
    }

    fn publish(&mut self, files: BTreeSet<PathBuf>, documents: &Documents) -> Vec<Value> {
        let mut notifications = Vec::new();
        for file in files {
            let now = (documents.0.get(&file).and_then(|it| it.version), self.of(&file));
            let is_news = self
                .published
                .get(&file)
                .map_or(documents.0.contains_key(&file) || !now.1.is_empty(), |old| *old != now);
            if is_news {
                let mut params = json!({ "uri": documents.uri(&file), "diagnostics": now.1.iter().map(|it| &it.value).collect::<Vec<_>>() });
                now.0.iter().for_each(|version| params["version"] = json!(version));
                notifications.push(params);
                self.published.insert(file, now);
            }
        }
        notifications
    }

    /// A client that opens a file again has forgotten what it was told.
    pub(crate) fn forget(&mut self, file: &Path) {
        self.published.remove(file);
    }
}
