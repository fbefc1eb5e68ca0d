//! Shows an error about an [`Interface`](crate::Interface) at the declarations that it concerns.
//!
//! Invariant: a compilation that succeeds pays nothing for this. An interface holds no lines, so
//! the source is read and checked again.

use crate::compile::only_stage;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::sema::tree::{GlobalKind, Program, Variable};
use crate::source::{Sources, Span};
use crate::symbol::Symbols;
use crate::{Files, Message, Options, preprocess, sema, syntax, thread};
use std::path::Path;

/// An error that whoever uses an interface has found in it.
#[doc(hidden)]
pub struct InterfaceError<'a> {
    pub text: &'a str,
    pub help: Option<&'a str>,
    /// What it is about, the culprit last. A member or parameter is `Parent.name`.
    pub names: &'a [String],
}

impl InterfaceError<'_> {
    /// The error with its source lines, if the shader at `path` declares any of the names.
    pub fn locate(&self, path: &Path, options: &Options, files: &dyn Files) -> Option<Message> {
        thread::with_large_stack(&|| self.render(path, options, files)).ok()?
    }

    fn render(&self, path: &Path, options: &Options, files: &dyn Files) -> Option<Message> {
        let (sources, symbols) = (&mut Sources::new(), &mut Symbols::new());
        let (told, stage) = (&mut Diagnostics::default(), only_stage(options));
        let tokens = preprocess::preprocess(path, options, stage, files, sources, symbols, told);
        told.check().ok()?;
        let decls = syntax::parse(&tokens, options, symbols, told);
        let declared = declarations(&sema::check(&decls, options, symbols, told), symbols);

        let mut spans = self.names.iter().rev().filter_map(|name| find(&declared, name));
        let mut error = Diagnostic::error(spans.next()?, self.text);
        if let Some(other) = spans.find(|&span| span != error.span) {
            error = error.label(other, "the other one");
        }
        error.helps.extend(self.help.map(String::from));
        let mut diagnostics = Diagnostics::default();
        diagnostics.report(error);
        diagnostics.render(sources, options).pop()
    }
}

/// The declaration of `name`, or else of what it is a part of.
fn find(declared: &[(String, Span)], name: &str) -> Option<Span> {
    let exact = declared.iter().find(|declaration| declaration.0 == name);
    exact.map(|declaration| declaration.1).or_else(|| find(declared, name.rsplit_once('.')?.0))
}

/// All that an interface can name.
fn declarations(program: &Program, symbols: &Symbols) -> Vec<(String, Span)> {
    let named =
        |prefix: &str, it: &Variable| (format!("{prefix}{}", symbols.text(it.name)), it.span);
    let mut all = Vec::new();
    for global in &program.globals {
        let (name, span) = named(&global.prefix, &global.variable);
        match &global.kind {
            GlobalKind::Block { members, .. } => all.extend(
                members
                    .iter()
                    .map(|id| named(&format!("{name}."), &program.globals[id.index()].variable)),
            ),
            GlobalKind::External => all.push(named("$Globals.", &global.variable)),
            GlobalKind::LocalStatic => continue,
            _ => {}
        }
        all.push((name, span));
    }
    for ty in &program.types.structs {
        all.push((ty.name.clone(), ty.span));
        all.extend(ty.fields.iter().map(|field| named(&format!("{}.", ty.name), &field.variable)));
    }
    for ty in &program.types.enums {
        let prefix = if ty.name.is_empty() { String::new() } else { format!("{}.", ty.name) };
        all.push((ty.name.clone(), ty.span));
        all.extend(
            ty.enumerators.iter().map(|it| (format!("{prefix}{}", symbols.text(it.0)), it.2)),
        );
    }
    for function in program.functions.iter().filter(|it| it.body.is_some() && !it.is_nested) {
        let (name, span) = named(&function.prefix, &function.result);
        all.extend(function.parameters().iter().map(|it| named(&format!("{name}."), &it.variable)));
        all.push((name, span));
    }
    all
}
