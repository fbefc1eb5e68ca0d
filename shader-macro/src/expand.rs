//! The way through a macro: parse the arguments, find the file, compile, generate.
//!
//! Invariant: the expansion names every file that was read, so that cargo rebuilds when one changes.

use crate::arguments::Arguments;
use crate::locate::Bases;
use crate::report;
use crate::settings::Settings;
use compiler_core::{Checks, Compiled, DiskFiles, Interface, Message, Severity};
use include_hlsl_bindgen::{
    Bindings, Code, Options, Program, Source, ident, snake_name, spirv_expression,
};
use proc_macro2::{Span, TokenStream};
use quote::quote;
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

/// The result of a macro, or its errors.
type Outcome<T> = Result<T, Vec<Message>>;

#[derive(Default)]
struct Output {
    /// For [`Form::Words`], they define `WORDS`.
    items: TokenStream,
    files: Vec<PathBuf>,
    warnings: Vec<Message>,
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
        visibility: TokenStream::new(),
        options: Options::default(),
        checks_in_debug: false,
    };
    let invalid = (0..entries.len()).filter_map(|at| settings.apply(&entries[..=at], form).err());
    let mut errors: Vec<_> = invalid.map(|invalid| arguments.error(invalid)).collect();
    if errors.is_empty() {
        let path = settings.bases.find(&literal).map_err(|error| vec![*error]);
        let output =
            path.and_then(|path| without_panics(&path, || produce(&path, &settings, form)));
        match output.and_then(|output| success(output, span, form)) {
            Ok(tokens) => return tokens,
            Err(messages) => {
                errors.extend(messages.iter().map(|it| Error::new(span, report::text(it))))
            }
        }
    }
    failure(&errors, form, Some(&settings))
}

/// Turns a panic of the compiler or the generator into an error that names the shader.
fn without_panics<T>(path: &Path, work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    let doing = format!("compiling `{}`", path.display());
    include_hlsl_bindgen::without_panics(&doing, work).unwrap_or_else(|error| Err(vec![*error]))
}

fn produce(path: &Path, settings: &Settings, form: Form) -> Outcome<Output> {
    if form == Form::Reflected {
        let unreadable =
            |cause| vec![Message::error(format_args!("`{}`: {cause}", path.display()))];
        let (words, interface) = reflect(path).map_err(unreadable)?;
        let items = bindings(
            path,
            settings,
            &settings.options,
            vec![(&interface, Code::Spirv(Source::Literal(&words)))],
        )?;
        return Ok(Output { items, files: vec![path.to_owned()], warnings: Vec::new() });
    }
    let mut output = Output::default();
    for (condition, options) in builds(settings) {
        let compiled = compiler_core::compile(path, &options.for_compiler(), &DiskFiles);
        let compiled = compiled.map_err(|mut failure| {
            failure.messages.retain(|message| message.severity == Severity::Error);
            failure.messages
        })?;
        let modules =
            Vec::from_iter(compiled.modules.iter().map(|it| (&it.interface, Code::of(it))));
        let item = match form {
            Form::Words => words(&compiled)?,
            _ => bindings(path, settings, &options, modules)?,
        };
        output.items.extend([condition, item]);
        output.warnings = compiled.warnings;
        output.files.extend(compiled.files);
    }
    Ok(output)
}

/// The options of each compilation, after the attribute that chooses its result.
fn builds(settings: &Settings) -> Vec<(TokenStream, Options)> {
    let given = settings.options.clone();
    if !settings.checks_in_debug {
        return vec![(TokenStream::new(), given)];
    }
    let mut checked = given.clone();
    checked.compiler.checks = Checks::On;
    vec![
        (quote!(#[cfg(not(debug_assertions))]), given),
        (quote!(#[cfg(debug_assertions)]), checked),
    ]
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

fn words(compiled: &Compiled) -> Outcome<TokenStream> {
    if compiled.modules.iter().any(|module| module.wgsl.is_some()) {
        let error = Message::error("a shader for wgpu is WGSL, not SPIR-V");
        return Err(vec![
            error.help("use `include_hlsl!`, and the `WGSL` of the entry point's module"),
        ]);
    } else if let [module] = compiled.modules.as_slice() {
        let words = spirv_expression(&module.words);
        return Ok(quote!(const WORDS: &[u32] = #words;));
    }
    let entries = compiled.modules.iter().flat_map(|module| &module.interface.entry_points);
    let choices: Vec<_> = entries.map(|entry| format!("`entry = {}`", entry.name)).collect();
    let error = Message::error("the shader has several entry points");
    Err(vec![error.help(format!("add {}", choices.join(" or ")))])
}

fn bindings(
    path: &Path,
    settings: &Settings,
    options: &Options,
    modules: Vec<(&Interface, Code)>,
) -> Outcome<TokenStream> {
    let mut program = Program::new(&[&settings.name], options);
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    program.visibility(settings.visibility.clone()).doc(&format!("The bindings of `{file}`."));
    for (interface, code) in modules {
        program.add(interface, code);
    }
    let generated = Bindings::new().program(program).generate();
    generated.map_err(|errors| errors.into_iter().map(|error| error.quoting(&DiskFiles)).collect())
}

fn success(output: Output, span: Span, form: Form) -> Outcome<TokenStream> {
    let mut items = output.items;
    for file in &output.files {
        items.extend(dependency(file)?);
    }
    items.extend(output.warnings.iter().map(|warning| report::warning(span, warning)));
    Ok(if form == Form::Words { quote!({ #items WORDS }) } else { items })
}

/// An item that makes cargo watch `file`.
fn dependency(file: &Path) -> Outcome<TokenStream> {
    let absolute = std::path::absolute(file).unwrap_or_else(|_| file.into());
    let refusal = |cause| {
        vec![Message::error(format_args!("cargo cannot watch {file:?}, whose path {cause}"))]
    };
    match absolute.to_str() {
        None => Err(refusal("is not UTF-8")),
        // rustc writes the path into its list of dependencies, and escapes only spaces there.
        Some(path) if path.contains(['\n', '\r']) => Err(refusal("has a line break")),
        Some(path) => Ok(quote!(
            const _: &[u8] = ::core::include_bytes!(#path);
        )),
    }
}

/// The errors. rustc does not complain of what is missing from a module that has one inside.
fn failure(errors: &[Error], form: Form, settings: Option<&Settings>) -> TokenStream {
    let errors = errors.iter().map(report::error);
    match settings {
        _ if form == Form::Words => quote!({ #(#errors)* &[] as &'static [u32] }),
        Some(Settings { visibility, name, .. }) => {
            let name = ident(&snake_name(name));
            quote!(#visibility mod #name { #(#errors)* })
        }
        None => errors.collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error_that_names_the_shader() {
        let line = 7;
        let outcome: Outcome<()> = without_panics(Path::new("a.hlsl"), || panic!("lost at {line}"));
        assert_eq!(
            outcome.unwrap_err()[0].text,
            "internal error while compiling `a.hlsl`: lost at 7"
        );
    }
}
