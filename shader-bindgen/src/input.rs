//! What to generate bindings for.
//!
//! Invariant: module paths are converted to Rust names here, so callers pass file and folder names.

use crate::error::Error;
use crate::{Export, Layout, Options, snake_name, spirv_bytes};
use compiler_core::{Interface, Location, Message, Module, Wgsl};
use proc_macro2::TokenStream;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// A module's code. Equal values in one program are stored once.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Code<'a> {
    /// SPIR-V, as little-endian words.
    Spirv(Source<Cow<'a, [u8]>>),
    /// WGSL, and what a browser gets in its place: another text, or an error.
    Wgsl(Source<&'a str>, Option<Result<Source<&'a str>, &'a str>>),
}

/// Where the generated code gets something.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Source<T> {
    /// From a literal.
    Literal(T),
    /// From a file, by its path from the generated file.
    Beside(String),
    /// The same, by its path from cargo's `OUT_DIR`.
    InOutDir(String),
}

impl<'a> Code<'a> {
    /// That of a module, as literals.
    pub fn of(module: &'a Module) -> Self {
        match &module.wgsl {
            Some(wgsl) => Self::wgsl(wgsl, &mut Source::Literal),
            None => Self::Spirv(Source::Literal(spirv_bytes(&module.words).into())),
        }
    }

    /// With each text where `place` puts it.
    pub fn wgsl(wgsl: &'a Wgsl, place: &mut dyn FnMut(&'a str) -> Source<&'a str>) -> Self {
        let browser = wgsl.browser_text.as_deref().map(|text| Ok(place(text)));
        Self::Wgsl(place(&wgsl.text), browser.or(wgsl.browser_error.as_deref().map(Err)))
    }
}

/// A macro along which a program is compiled several times.
#[derive(Clone, Debug)]
pub struct Axis {
    /// The macro's name.
    pub name: String,
    /// What each position is called, unless there are only `false` and `true`.
    pub values: Option<Vec<String>>,
}

/// Shaders that share a pipeline layout, and become one Rust module.
///
/// Each entry point gets a module of its own name inside it, or of its stage's name (`vertex`,
/// `pixel`) where entry points of different stages have one name.
#[derive(Clone, Debug)]
pub struct Program<'a> {
    pub(crate) path: Vec<String>,
    pub(crate) options: &'a Options,
    pub(crate) shaders: Vec<(&'a Interface, Code<'a>)>,
    pub(crate) doc: String,
    pub(crate) visibility: TokenStream,
    pub(crate) axes: Vec<Axis>,
    pub(crate) recipe: Option<Source<&'a [u8]>>,
    pub(crate) extra: TokenStream,
}

impl<'a> Program<'a> {
    /// A program whose module is at `path`, such as `["post", "blur"]`.
    ///
    /// # Panics
    ///
    /// If `path` is empty.
    pub fn new(path: &[&str], options: &'a Options) -> Self {
        assert!(!path.is_empty(), "a program needs a name");
        Self {
            path: module_path(path),
            options,
            shaders: Vec::new(),
            doc: String::new(),
            visibility: quote::quote!(pub),
            axes: Vec::new(),
            recipe: None,
            extra: TokenStream::new(),
        }
    }

    /// Adds the entry points of a module.
    pub fn add(&mut self, interface: &'a Interface, code: Code<'a>) -> &mut Self {
        self.shaders.push((interface, code));
        self
    }

    /// Sets the module's documentation, as plain text.
    pub fn doc(&mut self, text: &str) -> &mut Self {
        self.doc = text.into();
        self
    }

    /// Sets the module's visibility. The default is `pub`.
    pub fn visibility(&mut self, visibility: TokenStream) -> &mut Self {
        self.visibility = visibility;
        self
    }

    /// Says that each entry point is added once for each combination, with the first axis changing fastest.
    ///
    /// An entry point then has `spirv(key)` and `spirv_bytes(key)` in place of `SPIRV` and
    /// `SPIRV_BYTES`, or `wgsl(key)` in place of `WGSL`, and the helpers that make a shader module take the key as their second argument.
    pub fn keyed_by(&mut self, axes: Vec<Axis>) -> &mut Self {
        self.axes = axes;
        self
    }

    /// Gives what the options `reload` and `cpu` compile the program again from.
    pub fn recipe(&mut self, recipe: Source<&'a [u8]>) -> &mut Self {
        self.recipe = Some(recipe);
        self
    }

    /// Adds hidden items to the module.
    pub fn extra(&mut self, items: TokenStream) -> &mut Self {
        self.extra = items;
        self
    }

    /// Whether it has no entry point, and so only types and constants.
    pub(crate) fn is_header(&self) -> bool {
        self.shaders.iter().all(|(interface, _)| interface.entry_points.is_empty())
    }

    pub(crate) fn is_keyed(&self) -> bool {
        !self.axes.is_empty()
    }
}

/// A tree of Rust modules: programs, and the headers that they share.
///
/// ```
/// use compiler_core::{Files, compile};
/// use include_hlsl_bindgen::{Bindings, Code, Options, Program};
///
/// struct Text(&'static str);
///
/// impl Files for Text {
///     fn read(&self, _: &std::path::Path) -> std::io::Result<Vec<u8>> {
///         Ok(self.0.into())
///     }
/// }
///
/// let (source, options) = (Text("[numthreads(8, 1, 1)] void main() {}"), Options::default());
/// let compiled = compile("idle.hlsl".as_ref(), &options.for_compiler(), &source).unwrap();
/// let mut program = Program::new(&["idle"], &options);
/// for module in &compiled.modules {
///     program.add(&module.interface, Code::of(module));
/// }
/// let rust = Bindings::new().program(program).print().unwrap().rust;
/// assert!(rust.contains("pub const WORKGROUP_SIZE: [u32; 3] = [8, 1, 1];"));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Bindings<'a> {
    pub(crate) programs: Vec<Program<'a>>,
    pub(crate) headers: Headers,
    pub(crate) imports: Vec<Export>,
    pub(crate) allows_unmatched: bool,
}

/// What the generator makes of [`Bindings`].
pub struct Generated<Rust> {
    /// The top-level modules.
    pub rust: Rust,
    /// That of each program.
    pub layouts: Vec<Layout>,
    /// The structs and enums, if all programs are headers.
    pub exports: Vec<Export>,
}

/// The module of each file whose declarations are generated once.
#[derive(Clone, Debug, Default)]
pub(crate) struct Headers(BTreeMap<PathBuf, Vec<String>>);

impl Headers {
    pub(crate) fn module_of(&self, declared_at: &Option<Location>) -> Option<&[String]> {
        self.0.get(&declared_at.as_ref()?.file).map(Vec::as_slice)
    }
}

impl<'a> Bindings<'a> {
    /// An empty tree.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a program.
    pub fn program(&mut self, program: Program<'a>) -> &mut Self {
        self.programs.push(program);
        self
    }

    /// Generates what `file` declares once, in the module at `path`, and not in each program.
    ///
    /// That covers structs, enums, constants, and sets whose bindings are all in the file. Programs
    /// re-export the structs and sets that they use. `file` is compared with the locations in the
    /// interfaces: call this once for each way that it is spelt. A header that declares nothing gets
    /// no module, and `path` may also be that of a program.
    ///
    /// # Panics
    ///
    /// If `path` is empty.
    pub fn header(&mut self, file: &Path, path: &[&str]) -> &mut Self {
        assert!(!path.is_empty(), "a header needs a name");
        self.headers.0.insert(file.to_owned(), module_path(path));
        self
    }

    /// Says that the options are meant for more than these programs, so a name in them may match nothing.
    pub fn allow_unmatched(&mut self) -> &mut Self {
        self.allows_unmatched = true;
        self
    }

    /// Uses a type of other bindings wherever its file declares an equal one.
    pub fn import(&mut self, export: Export) -> &mut Self {
        self.imports.push(export);
        self
    }

    /// The code, and what other bindings and reloading must know about it.
    ///
    /// # Errors
    ///
    /// If shaders of a program disagree, names clash, or an option or the API does not fit.
    pub fn generate(&self) -> Result<Generated<TokenStream>, Vec<Message>> {
        crate::generate::rust(self).map_err(messages)
    }

    /// The same as text, with one item, statement or field on each line.
    ///
    /// # Errors
    ///
    /// Those of [`Self::generate`].
    pub fn print(&self) -> Result<Generated<String>, Vec<Message>> {
        crate::generate::rust(self).map_err(messages)
    }

    /// The structs of buffers as C declarations, whose names start with `library`.
    ///
    /// # Errors
    ///
    /// Only if [`Self::generate`] has some.
    pub fn c_structs(&self, library: &str) -> Result<String, Vec<Message>> {
        crate::generate::c(self, library).map_err(|error| vec![error.into_message()])
    }
}

fn messages(errors: Vec<Error>) -> Vec<Message> {
    errors.into_iter().map(Error::into_message).collect()
}

fn module_path(path: &[&str]) -> Vec<String> {
    path.iter().map(|name| snake_name(name)).collect()
}
