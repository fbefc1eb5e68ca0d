//! One compilation: a file under one set of options.
//!
//! Invariant: an [`Outcome`] depends only on its [`Unit`] and on the observations that it holds.

use crate::sources::{Observation, Question, Recorder, Sources, hash};
use compiler_core::link::Signature;
use compiler_core::stored::{Reader, Stored, Writer};
use compiler_core::{Batch, Files, Interface, Message, Options, Severity, Wgsl, stored_structs};
use include_hlsl_bindgen::{Code, Source, spirv_bytes, without_panics};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct Unit {
    pub path: PathBuf,
    /// What to take for the contents of `path`.
    pub text: Option<String>,
    pub is_spirv: bool,
    pub options: Options,
    pub permutation: u32,
    /// Which permutation that is, for messages.
    pub note: Option<String>,
}

/// SPIR-V as little-endian bytes.
#[derive(Clone, Debug)]
pub struct Spirv(pub Vec<u8>);

#[derive(Clone, Debug)]
pub struct Shader {
    /// Empty if it is WGSL.
    pub spirv: Spirv,
    pub wgsl: Option<Wgsl>,
    /// Of the SPIR-V.
    pub hash: u64,
    pub interface: Interface,
}

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub observations: Vec<Observation>,
    /// Empty if there are errors.
    pub shaders: Vec<Shader>,
    pub signatures: Vec<Signature>,
    /// Whether it has errors, and is known to be meant as a shader.
    pub is_broken_shader: bool,
    pub errors: Vec<Message>,
    pub warnings: Vec<Message>,
}

stored_structs! {
    Shader { spirv, wgsl, hash, interface }
    Outcome { observations, shaders, signatures, is_broken_shader, errors, warnings }
}

impl Stored for Spirv {
    fn write(&self, out: &mut Writer) {
        out.run(&self.0);
    }

    fn read(from: &mut Reader) -> Option<Self> {
        Some(Self(from.run()?.to_vec()))
    }
}

impl Shader {
    fn new(words: &[u32], interface: Interface) -> Self {
        let bytes = spirv_bytes(words);
        Self { hash: hash(&bytes), spirv: Spirv(bytes), wgsl: None, interface }
    }

    /// Its code as literals.
    pub fn code(&self) -> Code<'_> {
        match &self.wgsl {
            Some(wgsl) => Code::wgsl(wgsl, &mut Source::Literal),
            None => Code::Spirv(Source::Literal(self.spirv.0[..].into())),
        }
    }
}

/// Files of which one has a text that is given.
pub(crate) struct Overlay<'a>(pub &'a Unit, pub &'a dyn Files);

impl Files for Overlay<'_> {
    fn read(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        match &self.0.text {
            Some(text) if path == self.0.path => Ok(text.clone().into()),
            _ => self.1.read(path),
        }
    }

    fn list(&self, folder: &Path) -> Vec<std::ffi::OsString> {
        self.1.list(folder)
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        self.1.canonical(path)
    }
}

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

impl Unit {
    pub fn compile(&self, sources: &Sources) -> Outcome {
        let files = Recorder::new(sources);
        let outcome = self.compile_from(&sources.shared.batch, &Overlay(self, &files));
        Outcome { observations: files.finish(), ..outcome }
    }

    fn compile_from(&self, batch: &Batch, files: &dyn Files) -> Outcome {
        let attempt =
            without_panics(&format!("compiling `{}`", self.path.display()), || {
                match self.is_spirv {
                    true => self.reflect(files),
                    false => self.compile_hlsl(batch, files),
                }
            });
        attempt.unwrap_or_else(|error| Outcome::failure(*error))
    }

    fn reflect(&self, files: &dyn Files) -> Outcome {
        match reflect(&self.path, files) {
            Ok(shader) => Outcome {
                signatures: shader.interface.entry_points.iter().map(Signature::foreign).collect(),
                shaders: vec![shader],
                ..Outcome::default()
            },
            Err(text) => {
                Outcome::failure(Message::error(format_args!("`{}`: {text}", self.path.display())))
            }
        }
    }

    fn compile_hlsl(&self, batch: &Batch, files: &dyn Files) -> Outcome {
        let mut outcome = Outcome::default();
        let messages = match batch.compile(&self.path, &self.options, files) {
            Ok(compiled) => {
                let modules = compiled.modules.into_iter();
                outcome.shaders = modules
                    .map(|it| Shader { wgsl: it.wgsl, ..Shader::new(&it.words, it.interface) })
                    .collect();
                outcome.signatures = compiled.signatures;
                compiled.warnings
            }
            Err(failure) => {
                outcome.is_broken_shader = failure.has_entry_point;
                failure.messages
            }
        };
        (outcome.errors, outcome.warnings) =
            messages.into_iter().partition(|it| it.severity == Severity::Error);
        outcome
    }
}

#[cfg(feature = "reflect")]
fn reflect(path: &Path, files: &dyn Files) -> Result<Shader, Box<dyn std::error::Error>> {
    let bytes = files.read(path).map_err(|cause| format!("cannot read the file: {cause}"))?;
    let words = compiler_core::spirv_words(&bytes)?;
    Ok(Shader::new(&words, compiler_core::reflect(&words)?))
}

#[cfg(not(feature = "reflect"))]
fn reflect(_: &Path, _: &dyn Files) -> Result<Shader, Box<dyn std::error::Error>> {
    Err("a `.spv` file needs the feature `reflect`".into())
}

impl Outcome {
    fn failure(error: Message) -> Self {
        Self { errors: vec![error], ..Self::default() }
    }

    /// The files that were read, as the compiler spelt them.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let read = |it: &&Observation| it.question == Question::Read && it.answer.is_some();
        self.observations.iter().filter(read).map(|it| &*it.path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Panicking;

    impl Files for Panicking {
        fn read(&self, _: &Path) -> std::io::Result<Vec<u8>> {
            panic!("lost")
        }
    }

    #[test]
    fn a_panic_becomes_an_error_that_names_the_shader() {
        let (path, options) = ("a.hlsl".into(), Options::default());
        let unit = Unit { path, text: None, is_spirv: false, options, permutation: 0, note: None };
        let errors = unit.compile_from(&Batch::new(), &Panicking).errors;
        assert_eq!(errors[0].text, "internal error while compiling `a.hlsl`: lost");
    }
}
