//! The way through the preprocessor alone.
//!
//! Invariant: compiling the text gives the module that compiling the file does.

use crate::analysis::Analysis;
use crate::{Failure, Files, Message, Options, Severity, thread};
use std::path::{Path, PathBuf};

/// A file after preprocessing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Preprocessed {
    /// The text with its includes and macros resolved, and `#line` marks for where it came from.
    pub text: String,
    /// The warnings, in order.
    pub warnings: Vec<Message>,
    /// Every file that was read, the main one first.
    pub files: Vec<PathBuf>,
}

/// Preprocesses the HLSL file at `path`, which is read through `files`, as its includes are.
pub fn preprocess(
    path: &Path,
    options: &Options,
    files: &dyn Files,
) -> Result<Preprocessed, Failure> {
    thread::with_large_stack(&|| run(path, options, files))?
}

fn run(path: &Path, options: &Options, files: &dyn Files) -> Result<Preprocessed, Failure> {
    let mut analysis = Analysis::preprocessed(path, options, files, Default::default(), None);
    let (messages, files) = (analysis.messages(options), analysis.files());
    if messages.iter().any(|message| message.severity == Severity::Error) {
        return Err(Failure { messages, files, has_entry_point: false });
    }
    Ok(Preprocessed {
        text: crate::preprocess::print(&analysis.tokens, &analysis.sources, &mut analysis.symbols),
        warnings: messages,
        files,
    })
}
