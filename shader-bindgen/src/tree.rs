//! The Rust modules being written, and the names taken in each.
//!
//! Invariant: two things never get one name in a module without an error that names both.

use crate::error::{Error, Result};
use crate::text::{doc_comment, indent};
use std::collections::BTreeMap;

/// Lints that only the shader's own names, values and sizes can raise.
const ALLOWED_LINTS: &str = "#[allow(
dead_code,
unreachable_pub,
unused_imports,
non_camel_case_types,
non_upper_case_globals,
clippy::approx_constant,
clippy::derivable_impls,
clippy::disallowed_names,
clippy::doc_markdown,
clippy::fn_params_excessive_bools,
clippy::identity_op,
clippy::just_underscores_and_digits,
clippy::large_const_arrays,
clippy::large_stack_arrays,
clippy::large_types_passed_by_value,
clippy::many_single_char_names,
clippy::module_inception,
clippy::pub_underscore_fields,
clippy::redundant_closure,
clippy::redundant_closure_for_method_calls,
clippy::similar_names,
clippy::struct_excessive_bools,
clippy::struct_field_names,
clippy::too_many_arguments,
clippy::too_many_lines,
clippy::type_complexity,
clippy::unreadable_literal,
clippy::upper_case_acronyms,
clippy::used_underscore_binding
)]";

/// The names taken in one Rust namespace, each with a description of what has it.
#[derive(Default)]
pub(crate) struct Scope(BTreeMap<String, String>);

impl Scope {
    /// Gives `identifier` to `owner`, which is described as in "the constant `pi`": with the name
    /// of its declaration, if it has one, in the first backticks.
    pub(crate) fn claim(&mut self, identifier: &str, owner: String) -> Result<()> {
        let Some(first) = self.0.get(identifier) else {
            self.0.insert(identifier.into(), owner);
            return Ok(());
        };
        let error = Error::new(format!("{first} and {owner} would both be `{identifier}` in Rust"))
            .help("rename one in the shader, or with the option `rename`");
        let names = [first, &owner].into_iter().filter_map(|it| it.split('`').nth(1));
        Err(names.fold(error, Error::about))
    }

    /// Fails if one of the names that are generated in a module is taken, as it can be by a member
    /// of a namespace that has the module's name.
    pub(crate) fn check_free(&mut self, generated: &[&str]) -> Result<()> {
        match self.0.keys().find(|name| generated.contains(&name.as_str())).cloned() {
            Some(name) => self.claim(&name, "a generated item".into()),
            None => Ok(()),
        }
    }
}

/// A Rust module.
#[derive(Default)]
pub(crate) struct Module {
    /// Its `///` lines.
    pub doc: String,
    /// Its visibility, unless that is `pub`.
    pub visibility: Option<String>,
    /// Its items, without the modules.
    pub code: String,
    /// The types in it.
    pub types: Scope,
    /// The constants and functions in it.
    pub values: Scope,
    /// What it stands for, unless it is only a folder, header or namespace, which may coincide.
    owner: Scope,
    children: BTreeMap<String, Module>,
}

impl Module {
    /// The module at `path` below this one, which is made if it is missing.
    pub(crate) fn at(&mut self, path: &[String]) -> &mut Self {
        path.iter().fold(self, |module, name| module.children.entry(name.clone()).or_default())
    }

    /// The module at `path`, which becomes that of `owner`.
    pub(crate) fn claim_module(&mut self, path: &[String], owner: String) -> Result<&mut Self> {
        let module = self.at(path);
        module.owner.claim(path.last().map_or("", String::as_str), owner)?;
        Ok(module)
    }

    /// Fails if a module below this one, which is at `path`, has the name of a type beside it.
    pub(crate) fn check_names(&mut self, path: &mut Vec<String>) -> Result<()> {
        for (name, child) in &mut self.children {
            let owner = child.owner.0.get(name).cloned();
            let owner = owner.unwrap_or_else(|| format!("the namespace or folder `{name}`"));
            self.types.claim(name, owner).map_err(|error| error.within(path))?;
            path.push(name.clone());
            child.check_names(path)?;
            path.pop();
        }
        Ok(())
    }

    /// The source of the modules in this one.
    pub(crate) fn render(&self) -> String {
        let mut out = String::new();
        self.render_children(0, &mut out);
        out
    }

    fn render_children(&self, depth: usize, out: &mut String) {
        for (name, child) in &self.children {
            if !out.is_empty() && !out.ends_with("{\n") {
                out.push('\n');
            }
            let fallback = doc_comment(&format!("What is declared in `{name}`."));
            indent(if child.doc.is_empty() { &fallback } else { &child.doc }, depth, out);
            if depth == 0 {
                indent(ALLOWED_LINTS, depth, out);
            }
            let visibility = child.visibility.as_deref().unwrap_or("pub");
            indent(&format!("{visibility} mod {name} {{"), depth, out);
            indent(child.code.trim(), depth + 1, out);
            child.render_children(depth + 1, out);
            indent("}", depth + 1, out);
        }
    }
}

/// How code in the module `from` names the item `name` of the module `to`.
pub(crate) fn relative_path(from: &[String], to: &[String], name: &str) -> String {
    let common = from.iter().zip(to).take_while(|(a, b)| a == b).count();
    let mut path = "super::".repeat(from.len() - common);
    if path.is_empty() && to.len() > common {
        path.push_str("self::");
    }
    for segment in &to[common..] {
        path.push_str(segment);
        path.push_str("::");
    }
    path + name
}

/// The path of the module `name` inside `parent`.
pub(crate) fn child_path(parent: &[String], name: &str) -> Vec<String> {
    parent.iter().cloned().chain([name.to_owned()]).collect()
}
