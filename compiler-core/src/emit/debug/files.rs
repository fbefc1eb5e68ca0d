//! Source files, their text and places in them.
//!
//! Invariant: no path says where the project lies on this machine.

use super::DebugOp;
use crate::emit::words::{MAX_WORDS, prefix};
use crate::emit::{Id, Writer};
use crate::source::Span;
use spirv::Op;
use std::path::{Component, Path, PathBuf};

/// The text that fits in one instruction beside its other operands.
const CHUNK_BYTES: usize = (MAX_WORDS - 8) * 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Position {
    /// An index into `Files::list`.
    pub file: usize,
    pub line: u32,
    pub column: u32,
    /// Where the span ends, if that is on the same line.
    pub last_column: u32,
}

/// The first are the compilation's own files. What `#line` makes up follows.
#[derive(Default)]
pub(super) struct Files {
    list: Vec<File>,
    last: Option<(Span, Position)>,
}

struct File {
    path: PathBuf,
    /// Its `OpString` and `DebugSource`, once they are needed.
    name: Id,
    source: Id,
}

fn chunks(mut text: &str) -> Vec<&str> {
    let mut chunks = Vec::new();
    while chunks.is_empty() || !text.is_empty() {
        let chunk = prefix(text, CHUNK_BYTES);
        chunks.push(chunk);
        text = &text[chunk.len()..];
    }
    chunks
}

/// The names in `path`, with `.` and `..` resolved as far as the text allows.
fn names(path: &Path) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if names.last().is_some_and(|last| last != "..") => {
                drop(names.pop())
            }
            other => names.push(other.as_os_str().to_string_lossy().into_owned()),
        }
    }
    names
}

/// `path` from the main file's folder, or from the include folder that holds it.
fn portable(path: &Path, main: &Path, include_dirs: &[PathBuf]) -> String {
    let (file, home) = (names(path), names(main.parent().unwrap_or(main)));
    let is_comparable = |folder: &Path| folder.has_root() == path.has_root();
    let folders = main.parent().into_iter().chain(include_dirs.iter().map(PathBuf::as_path));
    for folder in folders.filter(|folder| is_comparable(folder)) {
        if let Some(rest) = file.strip_prefix(&names(folder)[..]) {
            return rest.join("/");
        }
    }
    let shared = file.iter().zip(&home).take_while(|(a, b)| a == b).count();
    match path.has_root() {
        false if main.has_root() => file.join("/"),
        // Only the root is shared, so the rest belongs to this machine.
        true if shared <= 1 => file.last().cloned().unwrap_or_default(),
        _ => "../".repeat(home.len() - shared) + &file[shared..].join("/"),
    }
}

impl Writer<'_> {
    /// Writes `OpSource`: one for each file that has its text embedded, and always one.
    pub(super) fn describe_sources(&mut self) {
        let (asked, model) = (&self.options.debug, self.options.shader_model);
        let version = u32::from(model.0) * 100 + u32::from(model.1) * 10;
        let language = spirv::SourceLanguage::HLSL as u32;
        if !(asked.file || asked.source || asked.lines || asked.rich) {
            return self.out.sources.add(Op::Source, &[language, version]);
        }
        let files = &self.cx.sources.files;
        let unwritten = |path: &PathBuf| File { path: path.clone(), name: 0, source: 0 };
        self.debug.files.list = files.iter().map(|file| unwritten(&file.path)).collect();
        let main = self.main_file();
        if !asked.source || asked.rich {
            let name = self.file_name(main);
            return self.out.sources.add(Op::Source, &[language, version, name]);
        }
        for (index, file) in files.iter().enumerate().filter(|(_, file)| file.is_real) {
            let (name, chunks) = (self.file_name(index), chunks(file.text()));
            self.out.sources.add_text(Op::Source, &[language, version, name], chunks[0]);
            for chunk in &chunks[1..] {
                self.out.sources.add_text(Op::SourceContinued, &[], chunk);
            }
        }
    }

    /// A debugger compiles the embedded text again, so it needs the files that hold only macros too.
    pub(super) fn describe_silent_files(&mut self) {
        let files = self.cx.sources.files.iter().enumerate();
        for (index, _) in files.filter(|(_, file)| file.is_real && self.options.debug.source) {
            self.debug_source(index);
        }
    }

    pub(super) fn main_file(&self) -> usize {
        self.cx.sources.files.iter().position(|file| file.is_real).unwrap_or(0)
    }

    pub(super) fn file_name(&mut self, file: usize) -> Id {
        let list = &self.debug.files.list;
        if list[file].name == 0 {
            let path = portable(
                &list[file].path,
                &list[self.main_file()].path,
                &self.options.include_dirs,
            );
            self.debug.files.list[file].name = self.string(&path);
        }
        self.debug.files.list[file].name
    }

    pub(super) fn debug_source(&mut self, file: usize) -> Id {
        if self.debug.files.list[file].source != 0 {
            return self.debug.files.list[file].source;
        }
        let text = self.cx.sources.files.get(file).filter(|_| self.options.debug.source);
        let chunks = text.map_or(Vec::new(), |file| chunks(file.text()));
        let mut strings = vec![self.file_name(file)];
        strings.extend(chunks.iter().map(|chunk| self.string(chunk)));
        let (first, rest) = strings.split_at(strings.len().min(2));
        let source = self.declare_debug(DebugOp::DebugSource, first);
        for &chunk in rest {
            self.declare_debug(DebugOp::DebugSourceContinued, &[chunk]);
        }
        self.debug.files.list[file].source = source;
        source
    }

    /// What has no place is at the start of the main file.
    pub(super) fn position(&mut self, span: Span) -> Position {
        if let Some((_, position)) = self.debug.files.last.filter(|last| last.0 == span) {
            return position;
        }
        let sources = self.cx.sources;
        let Some(extent) = sources.written(span) else {
            return Position { file: self.main_file(), line: 1, column: 1, last_column: 1 };
        };
        let place = sources.place(extent.start, extent.end);
        let is_renumbered = place.path != place.file.path
            || place.file.line_of(place.bytes.start).0 + 1 != place.line;
        let list = &mut self.debug.files.list;
        let first = if is_renumbered { sources.files.len() } else { 0 };
        let file =
            (first..list.len()).find(|&file| list[file].path == place.path).unwrap_or_else(|| {
                list.push(File { path: place.path.to_owned(), name: 0, source: 0 });
                list.len() - 1
            });
        let text = place.file.text()[place.bytes].lines().next().unwrap_or("");
        let last_column = place.column + (text.chars().count() as u32).saturating_sub(1);
        let position = Position { file, line: place.line, column: place.column, last_column };
        self.debug.files.last = Some((span, position));
        position
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_do_not_depend_on_the_checkout() {
        for root in ["/home/a/game", "/builds/7"] {
            let within = |rest: &str| Path::new(root).join(rest);
            let (main, dirs) = (within("shaders/sky.hlsl"), [within("vendor/noise")]);
            let shown = |rest| portable(&within(rest), &main, &dirs);
            assert_eq!(shown("shaders/sky.hlsl"), "sky.hlsl");
            assert_eq!(shown("shaders/./lib/../lib/sun.hlsli"), "lib/sun.hlsli");
            assert_eq!(shown("shaders/../common/math.hlsli"), "../common/math.hlsli");
            assert_eq!(shown("vendor/noise/perlin.hlsli"), "perlin.hlsli");
            assert_eq!(portable(Path::new("/opt/sdk/x.h"), &main, &dirs), "x.h");
        }
    }

    #[test]
    fn long_text_is_cut_between_characters() {
        let text = "é".repeat(CHUNK_BYTES);
        assert!(chunks(&text).iter().all(|chunk| chunk.len() <= CHUNK_BYTES));
        assert_eq!(chunks(&text).concat(), text);
    }
}
