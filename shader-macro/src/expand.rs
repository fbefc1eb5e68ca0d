//! The way through a macro: parse the arguments, find the files, and give the result or the errors.
//!
//! Invariant: the expansions name every file that was read, so that cargo rebuilds when one changes.

use crate::cache::CACHE;
use crate::produce::{Outcome, Output, produce};
use crate::report;
use compiler_core::Message;
use include_hlsl_bindgen::{ident, snake_name};
use include_hlsl_driver::call::{self, Arguments, Form, Settings, parts};
use include_hlsl_driver::jobs::lock;
use include_hlsl_driver::plan::Part;
use proc_macro2::{Span, TokenStream};
use quote::quote;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use syn::Error;

pub(crate) fn expand(input: TokenStream, form: Form) -> TokenStream {
    let written = input.to_string();
    let arguments = match Arguments::parse(input) {
        Ok(arguments) => arguments,
        Err(error) => return failure(&[error], form, None),
    };
    let (span, manifest) =
        (arguments.span, PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()));
    let (settings, mut errors) =
        arguments.settings(form, span.unwrap().local_file().as_deref(), &manifest);
    if errors.is_empty() {
        let output = parts(&arguments, &settings, form, &|text| inline(text, span, &settings))
            .and_then(|parts| {
                without_panics(&parts[0].path, || produce(&parts, &settings, form, &written))
            });
        match output.and_then(|output| success(output, span, form)) {
            Ok(tokens) => return tokens,
            Err(messages) => {
                errors.extend(messages.iter().map(|it| Error::new(span, call::text(it))))
            }
        }
    }
    failure(&errors, form, Some(&settings))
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
    let unreadable = |cause| {
        vec![Message::error(format_args!("internal error: the bindings are no Rust: {cause}"))]
    };
    // rustc's own lexer is the only one that is optimized here.
    let mut items =
        TokenStream::from(output.items.parse::<proc_macro::TokenStream>().map_err(unreadable)?);
    let paths = output.files.iter().map(|file| watched_path(file)).collect::<Outcome<Vec<_>>>()?;
    items.extend(dependencies(paths));
    items.extend(output.warnings.iter().map(|warning| report::warning(span, warning)));
    Ok(if form == Form::Words { quote!({ #items WORDS }) } else { items })
}

/// An item that makes cargo watch files. rustc reads each anew whenever it is named.
fn dependencies(mut paths: Vec<String>) -> TokenStream {
    static NAMED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    // Only then is it known that this process compiles one crate, once.
    if CACHE.is_some() {
        paths.retain(|path| lock(&NAMED).insert(path.clone()));
    }
    quote!(const _: &[&[u8]] = &[#(::core::include_bytes!(#paths)),*];)
}

fn watched_path(file: &Path) -> Outcome<String> {
    let absolute = std::path::absolute(file).unwrap_or_else(|_| file.into());
    let refusal = |cause| {
        vec![Message::error(format_args!("cargo cannot watch {file:?}, whose path {cause}"))]
    };
    match absolute.to_str() {
        None => Err(refusal("is not UTF-8")),
        // rustc writes the path into its list of dependencies, and escapes only spaces there.
        Some(path) if path.contains(['\n', '\r']) => Err(refusal("has a line break")),
        Some(path) => Ok(path.into()),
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
