//! The options after the path: those of the shared table, and the few that only a macro has.
//!
//! Invariant: an option that could not change a macro's result is an error there.

use super::Form;
use super::locate::Bases;
use crate::permutation::{Axis, Kind};
use compiler_core::settings::{Argument, Entry, Result, Row, Table};
use include_hlsl_bindgen::{Api, Options, snake_name};
use proc_macro2::TokenStream;
use std::path::PathBuf;
use syn::parse::{ParseStream, Parser};
use syn::{Token, ext::IdentExt};

pub struct Settings {
    pub bases: Bases,
    /// The module's name, before its case is converted.
    pub name: String,
    pub visibility: TokenStream,
    pub options: Options,
    /// Whether checks follow `debug_assertions`.
    pub checks_in_debug: bool,
    pub axes: Vec<Axis>,
    /// The shader's text, if it is in the call.
    pub source: Option<String>,
    /// Headers whose types another call has generated, each with the path of its module.
    pub headers: Vec<(PathBuf, String)>,
}

/// The options of the macro alone that say what to compile.
const ABOUT_HLSL: [&str; 5] = ["source", "headers", "flags", "choices", "values"];

fn names_of(form: Form) -> Vec<&'static str> {
    let names = |rows: Vec<Row>| rows.iter().map(Row::name).collect::<Vec<_>>();
    let (all, compiler) =
        (names(Options::default().rows()), names(compiler_core::Options::default().rows()));
    let applies = |name: &&str| match form {
        Form::Module => true,
        Form::Words => {
            ["api", "source"].contains(name) || compiler.contains(name) && *name != "export"
        }
        Form::Reflected => !compiler.contains(name) && !ABOUT_HLSL.contains(name),
    };
    ["name", "visibility"].into_iter().chain(ABOUT_HLSL).chain(all).filter(applies).collect()
}

impl Settings {
    /// Applies the last of `entries`.
    pub fn apply(&mut self, entries: &[Entry], form: Form) -> Result<()> {
        let Some((entry @ Entry { key, .. }, earlier)) = entries.split_last() else {
            return Ok(());
        };
        let (name, known) = (key.word.as_str(), names_of(form));
        let has = |name: &str| entries.iter().any(|other| other.key.word == name);
        if !known.contains(&name) {
            let error =
                compiler_core::Message::error(format_args!("`{name}` is no option of this macro"));
            return Err(key.invalid(super::text(
                &error.help(format!("its options are {}", known.join(", "))),
            )));
        } else if earlier.iter().any(|other| other.key.word == name) {
            return Err(key.invalid(format!("`{name}` is given twice")));
        }
        self.set(entry)?;
        match name {
            "entry" | "library" if has("entry") && has("library") => {
                Err(key.invalid("a library has all its entry points, so it takes no `entry`"))
            }
            "api" | "vulkan" if has("vulkan") && self.options.api == Some(Api::Wgpu) => {
                Err(key.invalid("`api = wgpu` has a target of its own, so it takes no `vulkan`"))
            }
            _ => Ok(()),
        }
    }

    fn set(&mut self, entry: &Entry) -> Result<()> {
        match (entry.key.word.as_str(), &entry.value) {
            ("name", _) => self.name = entry.value()?.word.clone(),
            ("visibility", _) => self.visibility = visibility(entry.value()?)?,
            ("checked", Some(value)) if value.word == "debug" => {
                self.options.compiler.checks = compiler_core::Checks::Idle;
                self.checks_in_debug = true;
            }
            ("source", _) => self.source = Some(entry.value()?.source.clone()),
            (name @ ("include" | "headers" | "flags" | "choices" | "values"), _) => {
                entry.value()?.list().iter().try_for_each(|item| self.add(name, item))?;
            }
            _ => self.options.set(entry).unwrap_or(Ok(()))?,
        }
        Ok(())
    }

    /// Adds an item to the list `option`.
    fn add(&mut self, option: &str, item: &Entry) -> Result<()> {
        let find = |path: &Argument| {
            self.bases.find(&path.source).map_err(|error| path.invalid(super::text(&error)))
        };
        match option {
            "include" => self.options.compiler.include_dirs.push(find(item.alone()?)?),
            "headers" => {
                let path = find(&item.key)?;
                let beside = || {
                    format!(
                        "self::{}",
                        snake_name(&path.file_stem().unwrap_or_default().to_string_lossy())
                    )
                };
                let module = item.value.as_ref().map_or_else(beside, |module| module.word.clone());
                self.headers.push((path, module));
            }
            "flags" => self.axes.push(Axis::flag(&item.alone()?.word)),
            _ => {
                let kind = if option == "choices" { Kind::Choice } else { Kind::Values };
                // A number keeps its sign, and an expression its spaces.
                let text = |it: &Argument| {
                    if it.word.starts_with('-') { it.word.clone() } else { it.source.clone() }
                };
                let values = item
                    .value()?
                    .list()
                    .iter()
                    .map(|value| value.alone().map(text))
                    .collect::<Result<_>>()?;
                self.axes.push(Axis { name: item.key.word.clone(), kind, values });
            }
        }
        Ok(())
    }
}

fn visibility(value: &Argument) -> Result<TokenStream> {
    let parser = |input: ParseStream| {
        let tokens = input.cursor().token_stream();
        input.parse::<Token![pub]>()?;
        if !input.is_empty() {
            let scope;
            syn::parenthesized!(scope in input);
            scope.parse::<Option<Token![in]>>()?;
            syn::punctuated::Punctuated::<_, Token![::]>::parse_separated_nonempty_with(
                &scope,
                syn::Ident::parse_any,
            )?;
        }
        Ok(tokens)
    };
    let invalid = |_| value.invalid("expected a visibility, such as `pub` or `pub(crate)`");
    parser.parse_str(&value.source).map_err(invalid)
}
