//! The way through a macro: parse the arguments, find the file, compile, generate.
//!
//! Invariant: the expansion names every file that was read, so that cargo rebuilds when one changes.

use crate::arguments::Arguments;
use crate::locate::Bases;
use crate::report;
use crate::settings::Settings;
use compiler_core::{Checks, Compiled, DiskFiles, Interface, Message, Severity};
use include_hlsl_bindgen::{
    __private, Bindings, Options, Program, Spirv, snake_name, spirv_expression,
};
use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use std::path::{Path, PathBuf};
use syn::Error;

/// Which macro is expanded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// `include_hlsl!`
    Module,
    /// `include_hlsl_spirv!`
    Words,
    /// `include_spirv!`
    Reflected,
}

/// The result of a macro, or the text of each error.
type Outcome<T> = Result<T, Vec<String>>;

#[derive(Default)]
struct Output {
    /// Items; for [`Form::Words`], statements that define `WORDS`.
    source: String,
    files: Vec<PathBuf>,
    warnings: Vec<String>,
}

pub(crate) fn expand(input: TokenStream, form: Form) -> TokenStream {
    let arguments = match Arguments::parse(input) {
        Ok(arguments) => arguments,
        Err(error) => return failure(&[error], form, None),
    };
    let (literal, span, entries) =
        (arguments.path.value(), arguments.path.span(), &arguments.entries);
    let manifest = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let mut settings = Settings {
        bases: Bases::new(span.unwrap().local_file().as_deref(), &manifest, &literal),
        name: Path::new(&literal).file_stem().unwrap_or_default().to_string_lossy().into(),
        visibility: String::new(),
        options: Options::default(),
        checks_in_debug: false,
    };
    let invalid = (0..entries.len()).filter_map(|at| settings.apply(&entries[..=at], form).err());
    let mut errors: Vec<_> = invalid.map(|invalid| arguments.error(invalid)).collect();
    if errors.is_empty() {
        let path = settings.bases.find(&literal).map_err(|text| vec![text]);
        let output =
            path.and_then(|path| without_panics(&path, || produce(&path, &settings, form)));
        match output.and_then(|output| success(output, span, form)) {
            Ok(tokens) => return tokens,
            Err(texts) => errors.extend(texts.into_iter().map(|text| Error::new(span, text))),
        }
    }
    failure(&errors, form, Some(&settings))
}

/// Turns a panic of the compiler or the generator into an error that names the shader.
fn without_panics<T>(path: &Path, work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    let internal = |cause| format!("internal error while compiling `{}`: {cause}", path.display());
    __private::without_panics(work).unwrap_or_else(|cause| Err(vec![internal(cause)]))
}

fn produce(path: &Path, settings: &Settings, form: Form) -> Outcome<Output> {
    if form == Form::Reflected {
        let (words, interface) =
            reflect(path).map_err(|cause| vec![format!("`{}`: {cause}", path.display())])?;
        let source = bindings(path, settings, &settings.options, &[(&interface, &words)])?;
        return Ok(Output { source, files: vec![path.to_owned()], warnings: Vec::new() });
    }
    let mut output = Output::default();
    for (condition, options) in &builds(settings) {
        let compiled = compiler_core::compile(path, &options.for_compiler(), &DiskFiles)
            .map_err(|failure| texts(&failure.messages, Severity::Error))?;
        let modules: Vec<_> = compiled
            .modules
            .iter()
            .map(|module| (&module.interface, module.words.as_slice()))
            .collect();
        output.source += condition;
        output.source += &match form {
            Form::Words => words(&compiled)?,
            _ => bindings(path, settings, options, &modules)?,
        };
        output.warnings = texts(&compiled.warnings, Severity::Warning);
        output.files.extend(compiled.files);
    }
    Ok(output)
}

/// The options of each compilation, after the attribute that chooses its result.
fn builds(settings: &Settings) -> Vec<(&'static str, Options)> {
    let given = settings.options.clone();
    if !settings.checks_in_debug {
        return vec![("", given)];
    }
    let mut checked = given.clone();
    checked.compiler.checks = Checks::On;
    vec![("#[cfg(not(debug_assertions))]\n", given), ("#[cfg(debug_assertions)]\n", checked)]
}

/// The messages of one severity, without the word for it, which rustc adds.
fn texts(messages: &[Message], severity: Severity) -> Vec<String> {
    let text = |message: &Message| {
        let headline = message.rendered.split_once(": ").filter(|(word, _)| !word.contains(' '));
        headline.map_or(message.rendered.as_str(), |(_, rest)| rest).to_owned()
    };
    messages.iter().filter(|message| message.severity == severity).map(text).collect()
}

#[cfg(feature = "reflect")]
fn reflect(path: &Path) -> Result<(Vec<u32>, Interface), Box<dyn std::error::Error>> {
    use compiler_core::Files;
    let words = compiler_core::spirv_words(&DiskFiles.read(path)?)?;
    let interface = compiler_core::reflect(&words)?;
    Ok((words, interface))
}

#[cfg(not(feature = "reflect"))]
fn reflect(_: &Path) -> Result<(Vec<u32>, Interface), &'static str> {
    Err("`include_spirv!` needs the feature `reflect` of include-hlsl")
}

fn words(compiled: &Compiled) -> Outcome<String> {
    if let [module] = compiled.modules.as_slice() {
        return Ok(format!("const WORDS: &[u32] = {};\n", spirv_expression(&module.words)));
    }
    let entries = compiled.modules.iter().flat_map(|module| &module.interface.entry_points);
    let choices: Vec<_> = entries.map(|entry| format!("`entry = {}`", entry.name)).collect();
    Err(vec![format!(
        "the shader has several entry points\n  = help: add {}",
        choices.join(" or ")
    )])
}

fn bindings(
    path: &Path,
    settings: &Settings,
    options: &Options,
    modules: &[(&Interface, &[u32])],
) -> Outcome<String> {
    let mut program = Program::new(&[&settings.name], options);
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    program.visibility(&settings.visibility).doc(&format!("The bindings of `{file}`."));
    for (interface, words) in modules {
        program.add(interface, Spirv::Words(words));
    }
    let text = |error: &include_hlsl_bindgen::Error| {
        let located = error.located(path, &options.for_compiler(), &DiskFiles);
        located.unwrap_or_else(|| error.to_string())
    };
    Bindings::new().program(program).generate().map_err(|errors| errors.iter().map(text).collect())
}

fn success(output: Output, span: Span, form: Form) -> Outcome<TokenStream> {
    let mut source = output.source;
    for file in &output.files {
        source += &dependency(file).map_err(|text| vec![text])?;
    }
    let mut tokens =
        TokenStream::from_iter(output.warnings.iter().map(|text| report::warning(span, text)));
    if form == Form::Words {
        source += "WORDS";
    }
    tokens.extend([source
        .parse::<TokenStream>()
        .map_err(|error| vec![format!("internal error: {error}")])?]);
    Ok(if form == Form::Words { braced(tokens) } else { tokens })
}

/// An item that makes cargo watch `file`.
fn dependency(file: &Path) -> Result<String, String> {
    let absolute = std::path::absolute(file).unwrap_or_else(|_| file.into());
    let refusal = |cause| format!("cargo cannot watch {file:?}, whose path {cause}");
    match absolute.to_str() {
        None => Err(refusal("is not UTF-8")),
        // rustc writes the path into its list of dependencies, and escapes only spaces there.
        Some(path) if path.contains(['\n', '\r']) => Err(refusal("has a line break")),
        Some(path) => Ok(format!("const _: &[u8] = ::core::include_bytes!({path:?});\n")),
    }
}

/// The errors. rustc does not complain of what is missing from a module that has one inside.
fn failure(errors: &[Error], form: Form, settings: Option<&Settings>) -> TokenStream {
    let errors = errors.iter().map(report::error);
    let parse = |source: &str| source.parse::<TokenStream>().unwrap_or_default();
    match settings {
        _ if form == Form::Words => {
            braced(errors.chain([parse("&[] as &'static [u32]")]).collect())
        }
        Some(Settings { visibility, name, .. }) => {
            let head = parse(&format!("{visibility} mod {}", snake_name(name)));
            [head, braced(errors.collect())].into_iter().collect()
        }
        None => errors.collect(),
    }
}

fn braced(tokens: TokenStream) -> TokenStream {
    TokenTree::from(Group::new(Delimiter::Brace, tokens)).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error_that_names_the_shader() {
        let line = 7;
        let outcome: Outcome<()> = without_panics(Path::new("a.hlsl"), || panic!("lost at {line}"));
        assert!(
            outcome.unwrap_err()[0]
                .starts_with("internal error while compiling `a.hlsl`: lost at 7\n")
        );
    }
}
