//! Compiles text that is not in a file.
//!
//! Invariant: a [`Shader`] that [`compile`] returns has passed the IR's verifier and `spirv-val`.

use crate::{Result, validate};
use compiler_core::{Compiled, DiskFiles, Failure, Files, Interface, Module, Options};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// A module that a [`Job`](crate::Job) can run, from any compiler.
#[derive(Clone, Debug)]
pub struct Shader {
    /// The SPIR-V.
    pub words: Vec<u32>,
    /// What it binds.
    pub interface: Interface,
    /// Its text, if it is WGSL. A job has naga translate that, unless there are words too.
    pub wgsl: Option<String>,
}

impl From<Module> for Shader {
    fn from(module: Module) -> Self {
        Self {
            words: module.words,
            interface: module.interface,
            wgsl: module.wgsl.map(|it| it.text),
        }
    }
}

/// One file in memory, in front of the file system.
pub struct Memory<'a> {
    /// Where the file seems to be.
    pub path: &'a Path,
    /// Its contents.
    pub bytes: &'a [u8],
}

impl Memory<'_> {
    /// Compiles the file with the IR verified between passes.
    pub fn compile(&self, options: &Options) -> std::result::Result<Compiled, Failure> {
        let mut options = options.clone();
        options.verify_ir = true;
        compiler_core::compile(self.path, &options, self)
    }
}

impl Files for Memory<'_> {
    fn read(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        if path == self.path { Ok(self.bytes.to_vec()) } else { DiskFiles.read(path) }
    }

    fn list(&self, folder: &Path) -> Vec<OsString> {
        DiskFiles.list(folder)
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        DiskFiles.canonical(path)
    }
}

/// The macro's options, changed by `hlslc`'s flags.
pub fn options(flags: &str) -> Result<Options> {
    let mut options = Options::default();
    hlslc::apply_flags(
        &mut options,
        &flags.split_whitespace().map(Into::into).collect::<Vec<_>>(),
    )?;
    Ok(options)
}

/// Compiles `source` as `test.hlsl`, and validates each module.
pub fn compile(source: &str, options: &Options) -> Result<Vec<Shader>> {
    let file = Memory { path: Path::new("test.hlsl"), bytes: source.as_bytes() };
    validated(file.compile(options)?.modules, options)
}

pub(crate) fn validated(modules: Vec<Module>, options: &Options) -> Result<Vec<Shader>> {
    for module in &modules {
        match &module.wgsl {
            Some(wgsl) => crate::naga::validate(&wgsl.text)?,
            None => validate(&module.words, options)?,
        }
    }
    Ok(modules.into_iter().map(Shader::from).collect())
}
