//! Finds, opens and leaves files.
//!
//! Invariant: each path is read at most once, and a file whose guard is defined is not entered.

use super::headers::HEADERS;
use super::memo::Decoded;
use super::{Lexer, Preprocessor};
use crate::diagnostic::Diagnostic;
use crate::hash::HashMap;
use crate::limits;
use crate::source::{File, Span, Token, TokenKind, decode, without_dots};
use crate::symbol::{Symbol, kw};
use std::cell::OnceCell;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Keeps every text in one place for as long as lexers borrow it, while more are added.
#[derive(Default)]
pub(super) struct TextArena {
    file: Option<Arc<File>>,
    next: OnceCell<Box<TextArena>>,
}

/// What is known of the file with the same index in the sources.
struct Header<'a> {
    text: &'a str,
    guard: Option<Symbol>,
    is_once: bool,
    /// By which the memo knows it.
    number: Option<u32>,
}

struct OpenFile<'a> {
    file: usize,
    /// That of the file to return to.
    outer_lexer: Lexer<'a>,
    outer_conditionals: usize,
    first_token: u32,
}

/// A file's index, none if there is no such file, or why it cannot be read.
type Found = Result<Option<usize>, String>;

pub(super) struct Includes<'a> {
    arena: &'a TextArena,
    headers: Vec<Header<'a>>,
    by_path: HashMap<OsString, Found>,
    /// The files in the order of their texts.
    by_text: Vec<usize>,
    open: Vec<OpenFile<'a>>,
}

impl<'a> Includes<'a> {
    pub(super) fn new(arena: &'a TextArena) -> Self {
        Self {
            arena,
            headers: Vec::new(),
            by_path: HashMap::default(),
            by_text: Vec::new(),
            open: Vec::new(),
        }
    }

    /// Where `text` belongs in `by_text`.
    fn rank(&self, text: &str) -> usize {
        self.by_text.partition_point(|&file| self.headers[file].text < text)
    }

    pub(super) fn is_first_token(&self, token: &Token) -> bool {
        self.open.last().is_some_and(|open| open.first_token == token.offset)
    }

    pub(super) fn outer_conditionals(&self) -> usize {
        self.open.last().map_or(0, |open| open.outer_conditionals)
    }

    pub(super) fn innermost(&self) -> Option<usize> {
        self.open.last().map(|open| open.file)
    }

    pub(super) fn text_number(&self) -> Option<u32> {
        self.headers[self.innermost()?].number
    }

    pub(super) fn depth(&self) -> usize {
        self.open.len()
    }

    pub(super) fn set_guard(&mut self, guard: Symbol) {
        if let Some(open) = self.open.last() {
            self.headers[open.file].guard = Some(guard);
        }
    }

    pub(super) fn set_once(&mut self) {
        if let Some(open) = self.open.last() {
            self.headers[open.file].is_once = true;
        }
    }
}

impl Preprocessor<'_> {
    pub(super) fn enter_main_file(&mut self, path: &Path) {
        let cause = match self.load(path) {
            Ok(Some(file)) => return self.enter(file, None),
            Ok(None) => format!("cannot read `{}`: there is no such file", path.display()),
            Err(cause) => cause,
        };
        self.report(Diagnostic::error(Span::NONE, cause));
        self.result.failed = true;
    }

    /// Reads `text` next, as if it were included.
    pub(super) fn enter_text(&mut self, name: &str, text: String) {
        let file =
            self.add((File::new(name.into(), text + crate::source::TERMINATOR, false), None));
        self.enter(file, None);
    }

    fn enter(&mut self, file: usize, included_at: Option<u32>) {
        let base = self.sources.include(file, included_at);
        let mut lexer = Lexer::new(self.includes.headers[file].text, base);
        lexer.skip_blank();
        self.includes.open.push(OpenFile {
            file,
            first_token: lexer.offset(),
            outer_conditionals: self.conditionals.len(),
            outer_lexer: std::mem::replace(&mut self.lexer, lexer),
        });
    }

    /// Returns to the file that included this one, if there is one.
    pub(super) fn leave_file(&mut self) -> bool {
        let Some(open) = self.includes.open.pop() else { return false };
        if let Some(offset) = self.lexer.open_comment {
            self.gap_at(
                &Token { offset, length: 2, ..Token::END },
                "this comment has no `*/`".into(),
            );
        }
        if let Some(conditional) = self.conditionals.get(open.outer_conditionals) {
            let start = conditional.start;
            if self.lexer.open_comment.is_none() {
                self.gap_at(
                    &start,
                    format!("this `#{}` has no `#endif`", self.symbols.text(start.symbol)),
                );
            }
            self.conditionals.truncate(open.outer_conditionals);
        }
        self.lexer = open.outer_lexer;
        !self.includes.open.is_empty()
    }

    pub(super) fn include(&mut self, hash: &Token) {
        let name = self.header_name();
        self.finish_directive();
        let Some((name, at)) = name else { return };
        let file = match self.find(&name) {
            Ok(Some(file)) => file,
            Ok(None) => return self.report_missing(&name[1..name.len() - 1], &at),
            Err(cause) => return self.gap_at(&at, cause),
        };
        self.note(|notes| notes.includes.push((at, file)));
        let Header { text, guard, is_once, .. } = self.includes.headers[file];
        if is_once || guard.is_some_and(|guard| self.macros.ask(guard)) {
            return;
        }
        if self.includes.open.len() > limits::INCLUDE_DEPTH {
            let limit = limits::INCLUDE_DEPTH;
            self.fatal(&at, format!("`#include` is nested deeper than the limit of {limit}"));
        }
        // Text that makes no tokens takes time too.
        self.charge(text.len() / 16, &at);
        if !self.result.failed {
            self.enter(file, Some(hash.offset));
        }
    }

    /// `"name"` or `<name>` with its delimiters, written out or made by macros.
    pub(super) fn header_name(&mut self) -> Option<(String, Token)> {
        if self.pending.is_empty()
            && let Some((name, at)) = self.lexer.header_name()
        {
            self.charge(32, &at);
            return Some((name.to_owned(), at));
        }
        let first = self.next_expanded();
        let mut tokens = vec![first];
        while first.is(kw::LT)
            && tokens.last().is_some_and(|last| !last.is(kw::GT) && !last.is_end())
        {
            tokens.push(self.next_expanded());
        }
        self.charge(32, &first);
        if first.kind == TokenKind::String || tokens[1..].last().is_some_and(|last| last.is(kw::GT))
        {
            return Some((self.spell(&tokens), first));
        }
        self.gap_at(&first, "expected a file name, as `\"name\"` or `<name>`".into());
        None
    }

    /// Where to look, in order. As in DXC, that includes the folders of all open files.
    fn search_folders(&self, angled: bool) -> Vec<PathBuf> {
        let open = self.includes.open.iter().rev().map(|open| &self.sources.files[open.file]);
        let mut folders: Vec<PathBuf> = open
            .filter(|file| file.is_real)
            .filter_map(|file| Some(file.path.parent()?.into()))
            .collect();
        folders.dedup();
        let at = if angled { 0 } else { folders.len() };
        folders.splice(at..at, self.options.include_dirs.iter().cloned());
        folders
    }

    pub(super) fn find(&mut self, delimited: &str) -> Found {
        let name = delimited[1..delimited.len() - 1].replace('\\', "/");
        let name = name.trim_start_matches("./");
        let folders = self.search_folders(delimited.starts_with('<'));
        let mut paths: Vec<_> = folders.iter().map(|folder| folder.join(name)).collect();
        if let Some(path) = self.in_library(name) {
            paths.insert(if delimited.starts_with('<') { 0 } else { paths.len() }, path);
        }
        let mut obstacle = None;
        for path in paths {
            let mut found = self.load(&path);
            if found == Ok(None) && name.contains("..") {
                found = self.load(&without_dots(&path));
            }
            match found {
                Ok(None) => {}
                Ok(file) => return Ok(file),
                Err(cause) => obstacle = obstacle.or(Some(cause)),
            }
        }
        if let Some(cause) = obstacle {
            return Err(cause);
        }
        if let Some((name, text)) = HEADERS.iter().find(|header| header.0 == name) {
            let path = Path::new("<built-in>").join(name);
            let known = self.sources.files.iter().position(|file| file.path == path);
            let decoded = self.decoded(&path, text.as_bytes().into(), false)?;
            return Ok(Some(known.unwrap_or_else(|| self.add(decoded))));
        }
        match folders.iter().find_map(|folder| self.in_any_case(folder, name)) {
            Some(path) => self.load(&path),
            None => Ok(None),
        }
    }

    /// The path that a file system which ignores letter case would open.
    fn in_any_case(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        let mut path = folder.to_owned();
        for part in Path::new(name).components() {
            let std::path::Component::Normal(part) = part else {
                path.push(part);
                continue;
            };
            let wanted = part.to_string_lossy().to_lowercase();
            let entries = self.files.list(&path).into_iter();
            let matching = entries.filter(|entry| entry.to_string_lossy().to_lowercase() == wanted);
            path.push(matching.min_by_key(|entry| (entry != part, entry.clone()))?);
        }
        Some(path)
    }

    fn load(&mut self, path: &Path) -> Found {
        if let Some(found) = self.includes.by_path.get(path.as_os_str()) {
            return found.clone();
        }
        let text = match self.files.read(path) {
            Ok(bytes) => self
                .decoded(path, bytes, true)
                .map(Some)
                .inspect_err(|_| self.sources.unreadable.push(path.into())),
            Err(error) => match error.kind() {
                ErrorKind::NotFound | ErrorKind::NotADirectory => Ok(None),
                ErrorKind::IsADirectory => Err("it is a folder".into()),
                _ => Err(error.to_string()),
            },
        };
        let found = match text {
            Ok(None) => Ok(None),
            Ok(Some(text)) => {
                Ok(Some(self.same_file(path, &text.0.terminated).unwrap_or_else(|| self.add(text))))
            }
            Err(cause) => Err(format!("cannot read `{}`: {cause}", path.display())),
        };
        self.includes.by_path.insert(path.into(), found.clone());
        found
    }

    /// The file at `path`, if it has been read by another path.
    fn same_file(&self, path: &Path, text: &str) -> Option<usize> {
        let is_same = |other: &Path| self.files.canonical(other) == self.files.canonical(path);
        let Includes { headers, by_text, .. } = &self.includes;
        let from = by_text[self.includes.rank(text)..].iter().copied();
        let mut equal = from.take_while(|&file| headers[file].text == text);
        equal.find(|&file| is_same(&self.sources.files[file].path))
    }

    fn decoded(&mut self, path: &Path, bytes: Vec<u8>, is_real: bool) -> Result<Decoded, String> {
        match &mut self.memo {
            Some(memo) => memo.decoded(path, bytes, is_real),
            None => Ok((File::new(path.into(), decode(bytes)?, is_real), None)),
        }
    }

    fn add(&mut self, (file, number): Decoded) -> usize {
        let index = self.sources.files.len();
        self.sources.files.push(file.clone());
        let link = || Box::new(TextArena { file: Some(file), next: OnceCell::new() });
        self.includes.arena = self.includes.arena.next.get_or_init(link);
        let text = self.includes.arena.file.as_ref().map_or("", |it| &it.terminated);
        self.includes.by_text.insert(self.includes.rank(text), index);
        self.includes.headers.push(Header { text, guard: None, is_once: false, number });
        index
    }

    fn report_missing(&mut self, name: &str, at: &Token) {
        let folders = self.search_folders(false);
        let (inner, file_name) = name.rsplit_once(['/', '\\']).unwrap_or(("", name));
        let neighbours: Vec<_> =
            folders.iter().flat_map(|f| self.files.list(&f.join(inner))).collect();
        let shown = |folder: &PathBuf| match folder.as_os_str().is_empty() {
            true => "`.`".into(),
            false => format!("`{}`", folder.display()),
        };
        let searched = folders.iter().map(shown).collect::<Vec<_>>().join(", ");
        let error = Diagnostic::error(self.span(at), format!("cannot find the file `{name}`"))
            .suggest(file_name, &mut neighbours.iter().filter_map(|name| name.to_str()))
            .help(format!("these folders were searched: {searched}"));
        self.gap(self.advise_on_library(name, error));
    }
}
