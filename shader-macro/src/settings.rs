//! The options after the path: those of the shared table, and the few that only a macro has.
//!
//! Invariant: an option that could not change a macro's result is an error there.

use crate::expand::Form;
use crate::locate::Bases;
use crate::report;
use compiler_core::settings::{Argument, Entry, Result, Row, Table};
use include_hlsl_bindgen::{Api, Options};
use proc_macro2::TokenStream;
use syn::parse::{ParseStream, Parser};
use syn::{Token, ext::IdentExt};

pub(crate) struct Settings {
    pub bases: Bases,
    /// The module's name, before its case is converted.
    pub name: String,
    pub visibility: TokenStream,
    pub options: Options,
    /// Whether checks follow `debug_assertions`.
    pub checks_in_debug: bool,
}

fn names_of(form: Form) -> Vec<&'static str> {
    let names = |rows: Vec<Row>| rows.iter().map(Row::name).collect::<Vec<_>>();
    let (all, compiler) =
        (names(Options::default().rows()), names(compiler_core::Options::default().rows()));
    let applies = |name: &&str| match form {
        Form::Module => true,
        Form::Words => *name == "api" || compiler.contains(name) && *name != "export",
        Form::Reflected => !compiler.contains(name),
    };
    ["name", "visibility"].into_iter().chain(all).filter(applies).collect()
}

impl Settings {
    /// Applies the last of `entries`.
    pub(crate) fn apply(&mut self, entries: &[Entry], form: Form) -> Result<()> {
        let Some((entry @ Entry { key, .. }, earlier)) = entries.split_last() else {
            return Ok(());
        };
        let (name, known) = (key.word.as_str(), names_of(form));
        let has = |name: &str| entries.iter().any(|other| other.key.word == name);
        if !known.contains(&name) {
            let error =
                compiler_core::Message::error(format_args!("`{name}` is no option of this macro"));
            return Err(key.invalid(report::text(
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
            ("include", _) => {
                for item in entry.value()?.list() {
                    let folder = item.alone()?;
                    let found = self
                        .bases
                        .find(&folder.source)
                        .map_err(|error| folder.invalid(report::text(&error)))?;
                    self.options.compiler.include_dirs.push(found);
                }
            }
            _ => self.options.set(entry).unwrap_or(Ok(()))?,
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
