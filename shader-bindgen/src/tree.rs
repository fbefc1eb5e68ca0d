//! The Rust modules being written, and the names taken in each.
//!
//! Invariant: two things never get one name in a module without an error that names both.

use crate::error::{Error, Result};
use crate::names::bare;
use crate::tokens::{doc_comment, ident};
use compiler_core::Location;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use std::collections::BTreeMap;

/// Lints that only the shader's own names, values and sizes can raise.
fn allowed_lints() -> TokenStream {
    quote! {
        #[allow(
            dead_code, unreachable_pub, unused_imports, non_camel_case_types,
            non_upper_case_globals, private_interfaces, clippy::approx_constant, clippy::derivable_impls,
            clippy::disallowed_names, clippy::doc_markdown, clippy::fn_params_excessive_bools,
            clippy::identity_op, clippy::just_underscores_and_digits, clippy::large_const_arrays,
            clippy::large_stack_arrays, clippy::large_types_passed_by_value,
            clippy::many_single_char_names, clippy::module_inception, clippy::pub_underscore_fields,
            clippy::redundant_closure, clippy::redundant_closure_for_method_calls,
            clippy::similar_names, clippy::struct_excessive_bools, clippy::struct_field_names,
            clippy::too_many_arguments, clippy::too_many_lines, clippy::type_complexity,
            clippy::unreadable_literal, clippy::upper_case_acronyms, clippy::used_underscore_binding
        )]
    }
}

/// What has a name.
#[derive(Clone)]
pub(crate) struct Owner {
    /// Such as "the constant `pi`".
    title: String,
    declared_at: Option<Location>,
}

impl Owner {
    pub(crate) fn declared(title: String, at: &Option<Location>) -> Self {
        Self { title, declared_at: at.clone() }
    }

    pub(crate) fn generated(title: &str) -> Self {
        Self { title: title.into(), declared_at: None }
    }
}

/// The names taken in one Rust namespace.
#[derive(Default)]
pub(crate) struct Scope(BTreeMap<String, Owner>);

impl Scope {
    pub(crate) fn claim(&mut self, identifier: &str, owner: Owner) -> Result<()> {
        let Some(first) = self.0.get(identifier) else {
            self.0.insert(identifier.into(), owner);
            return Ok(());
        };
        let text =
            format!("{} and {} would both be `{identifier}` in Rust", first.title, owner.title);
        let error = Error::new(text).at(&owner.declared_at).at(&first.declared_at);
        Err(error
            .help_option("rename one in the shader, or as with", "rename = { old = new }".into()))
    }

    pub(crate) fn has(&self, identifier: &str) -> bool {
        self.0.contains_key(identifier)
    }

    /// Fails if one of the names that are generated in a module is taken, as it can be by a member
    /// of a namespace that has the module's name.
    pub(crate) fn check_free(&mut self, generated: &[&str]) -> Result<()> {
        match self.0.keys().find(|name| generated.contains(&name.as_str())).cloned() {
            Some(name) => self.claim(&name, Owner::generated("a generated item")),
            None => Ok(()),
        }
    }
}

/// A Rust module.
#[derive(Default)]
pub(crate) struct Module {
    pub doc: TokenStream,
    /// Its visibility, unless that is `pub`.
    pub visibility: Option<TokenStream>,
    /// Its items, without the modules.
    pub code: TokenStream,
    /// The items before those, if they have become text.
    pub printed: String,
    /// The types in it.
    pub types: Scope,
    /// The constants and functions in it.
    pub values: Scope,
    /// What it stands for, unless it is only a folder, header or namespace, which may coincide.
    owner: Scope,
    pub children: BTreeMap<String, Module>,
}

impl Module {
    /// The module at `path` below this one, which is made if it is missing.
    pub(crate) fn at(&mut self, path: &[String]) -> &mut Self {
        path.iter().fold(self, |module, name| module.children.entry(name.clone()).or_default())
    }

    /// The module at `path`, which becomes that of `owner`.
    pub(crate) fn claim_module(&mut self, path: &[String], owner: Owner) -> Result<&mut Self> {
        let module = self.at(path);
        module.owner.claim(path.last().map_or("", String::as_str), owner)?;
        Ok(module)
    }

    /// Fails if a module below this one, which is at `path`, has the name of a type beside it.
    pub(crate) fn check_names(&mut self, path: &mut Vec<String>) -> Result<()> {
        for (name, child) in &mut self.children {
            let owner = child.owner.0.get(name).cloned();
            let owner = owner
                .unwrap_or_else(|| Owner::generated(&format!("the namespace or folder `{name}`")));
            self.types.claim(name, owner).map_err(|error| error.within(path))?;
            path.push(name.clone());
            child.check_names(path)?;
            path.pop();
        }
        Ok(())
    }

    /// What stands before its braces, inside a module that is `depth` below the root.
    pub(crate) fn take_head(&mut self, name: &str, depth: usize) -> TokenStream {
        let mut doc = std::mem::take(&mut self.doc);
        if doc.is_empty() {
            doc = doc_comment(&format!("What is declared in `{name}`."));
        }
        let lints = (depth == 0).then(allowed_lints);
        let (visibility, name) = (self.visibility.take().unwrap_or(quote!(pub)), ident(name));
        quote!(#doc #lints #visibility mod #name)
    }
}

/// How code in one module names an item of another.
pub(crate) struct Path<'a> {
    /// The modules to leave.
    up: usize,
    down: &'a [String],
    name: &'a str,
}

impl<'a> Path<'a> {
    pub(crate) fn new(from: &[String], to: &'a [String], name: &'a str) -> Self {
        let common = from.iter().zip(to).take_while(|(a, b)| a == b).count();
        Self { up: from.len() - common, down: &to[common..], name }
    }

    fn segments(&self) -> impl Iterator<Item = &str> {
        let here = (self.up == 0 && !self.down.is_empty()).then_some("self");
        let start = std::iter::repeat_n("super", self.up).chain(here);
        start.chain(self.down.iter().map(String::as_str)).chain([self.name])
    }

    pub(crate) fn re_export(&self, name: &str) -> TokenStream {
        let alias = (name != self.name).then(|| ident(name)).into_iter();
        quote!(pub use #self #(as #alias)*;)
    }

    pub(crate) fn doc_link(&self) -> String {
        format!("[`{}`]", Vec::from_iter(self.segments().map(bare)).join("::"))
    }
}

impl ToTokens for Path<'_> {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let segments = self.segments().map(ident);
        tokens.extend(quote!(#(#segments)::*));
    }
}

/// The path of the module `name` inside `parent`.
pub(crate) fn child_path(parent: &[String], name: &str) -> Vec<String> {
    parent.iter().cloned().chain([name.to_owned()]).collect()
}
