//! The way through a macro: parse the arguments, find the files, and give the result or the errors.
//!
//! Invariant: the expansion names every file that was read, so that cargo rebuilds when one changes.

use crate::arguments::Arguments;
use crate::locate::Bases;
use crate::produce::{Outcome, Output, produce};
use crate::report;
use crate::settings::Settings;
use compiler_core::settings::{Entry, Field};
use compiler_core::{EntryPoints, Message};
use include_hlsl_bindgen::{Options, ident, snake_name};
use include_hlsl_driver::plan::Part;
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

pub(crate) fn expand(input: TokenStream, form: Form) -> TokenStream {
    let call = input.to_string();
    let arguments = match Arguments::parse(input) {
        Ok(arguments) => arguments,
        Err(error) => return failure(&[error], form, None),
    };
    let (span, entries, mut settings) = (arguments.span, &arguments.entries, settings(&arguments));
    let invalid = (0..entries.len()).filter_map(|at| settings.apply(&entries[..=at], form).err());
    let mut errors: Vec<_> = invalid.map(|invalid| arguments.error(invalid)).collect();
    if errors.is_empty() {
        let output = parts(&arguments, &settings, form).and_then(|parts| {
            without_panics(&parts[0].path, || produce(&parts, &settings, form, &call))
        });
        match output.and_then(|output| success(output, span, form)) {
            Ok(tokens) => return tokens,
            Err(messages) => {
                errors.extend(messages.iter().map(|it| Error::new(span, report::text(it))))
            }
        }
    }
    failure(&errors, form, Some(&settings))
}

/// Those of a call without options. The last file names the module.
fn settings(arguments: &Arguments) -> Settings {
    let literal = arguments.files.last().map_or("", |file| &file.key.source);
    let manifest = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    Settings {
        bases: Bases::new(arguments.span.unwrap().local_file().as_deref(), &manifest, literal),
        name: Path::new(literal).file_stem().unwrap_or_default().to_string_lossy().into(),
        visibility: TokenStream::new(),
        options: Options::default(),
        checks_in_debug: false,
        axes: Vec::new(),
        source: None,
        headers: Vec::new(),
    }
}

fn parts(arguments: &Arguments, settings: &Settings, form: Form) -> Outcome<Vec<Part>> {
    let refusal = |text: &str, help: &str| Err(vec![Message::error(text).help(help)]);
    match (&settings.source, &arguments.files[..]) {
        (Some(_), [_, ..]) => refusal("the shader has both a path and a `source`", "leave one out"),
        (Some(_), []) if settings.name.is_empty() && form == Form::Module => refusal(
            "a shader without a file has no name",
            "give its module one, as in `name = tint`",
        ),
        (Some(text), []) => Ok(vec![inline(text, arguments.span, settings)]),
        (None, [_, _, ..])
            if matches!(settings.options.compiler.entry_points, EntryPoints::Named(_)) =>
        {
            refusal(
                "`entry` does not say which file it means",
                "write `[\"a.hlsl\" = { main = vertex }, \"b.hlsl\"]`",
            )
        }
        (None, files) => files
            .iter()
            .map(|file| part(file, settings, form).map_err(|error| vec![*error]))
            .collect(),
    }
}

fn part(file: &Entry, settings: &Settings, form: Form) -> Result<Part, Box<Message>> {
    let mut entries = EntryPoints::Discover;
    if file.value.is_some() {
        entries.set(file).map_err(|invalid| Message::error(invalid.text))?;
    }
    let entries = if let EntryPoints::Named(named) = entries { named } else { Vec::new() };
    Ok(Part {
        entries,
        is_spirv: form == Form::Reflected,
        ..Part::whole(settings.bases.find(&file.key.source)?)
    })
}

/// The text stands where the literal does in the calling file, so that messages have Rust's lines.
fn inline(text: &str, span: Span, settings: &Settings) -> Part {
    let span = span.unwrap();
    let opening = span.source_text().and_then(|literal| literal.find('"')).unwrap_or(0);
    let margin = "\n".repeat(span.line().saturating_sub(1)) + &" ".repeat(span.column() + opening);
    let path = span.local_file().unwrap_or_else(|| settings.bases.beside("source.rs"));
    Part { text: Some(margin + text), ..Part::whole(path) }
}

/// Turns a panic of the compiler or the generator into an error that names the shader.
fn without_panics<T>(path: &Path, work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    let doing = format!("compiling `{}`", path.display());
    include_hlsl_bindgen::without_panics(&doing, work).unwrap_or_else(|error| Err(vec![*error]))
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
        Some(Settings { visibility, name, .. }) if !name.is_empty() => {
            let name = ident(&snake_name(name));
            quote!(#visibility mod #name { #(#errors)* })
        }
        _ => errors.collect(),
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
