//! Writes a module as WGSL, for naga or for a browser.
//!
//! Requires: the transforms of `passes::wgsl`.
//! Invariant: whatever has no text that the target takes is an error at its place in the HLSL. A
//! declaration is written when it is first used.

mod arithmetic;
mod built_ins;
mod constants;
mod control;
mod entry;
mod expressions;
mod globals;
mod helpers;
mod instruction;
mod locals;
mod memory;
mod meshes;
mod names;
mod needs;
mod overrides;
mod primops;
mod rays;
mod statements;
mod texture_types;
mod textures;
mod types;
mod varyings;

use crate::Stage;
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::hash::{HashMap, HashSet};
use crate::interface::{Interface, WgslEntry};
use crate::ir::{Body, CallId, GlobalId, Module, StructId, TypeId, Value};
use crate::lower::externals::Externals;
use crate::sema::Checked;
use crate::source::Span;
use crate::target::Abilities;
use names::Names;
use std::collections::BTreeSet;

pub use overrides::OverrideKeys;

/// The sections of a module, in their order.
#[derive(Clone, Copy)]
enum Section {
    Structs,
    Constants,
    Globals,
    Functions,
}

struct Writer<'a> {
    cx: Checked<'a>,
    module: &'a Module,
    externals: &'a Externals,
    interface: &'a Interface,
    target: &'static Abilities,
    diagnostics: &'a mut Diagnostics,
    /// The places and the lacks that have been reported.
    reported: (HashSet<Span>, HashSet<String>),

    names: Names,
    sections: [String; 4],
    directives: BTreeSet<String>,
    features: BTreeSet<&'static str>,
    /// The name of each struct, and those of its members.
    structs: HashMap<StructId, (String, Vec<String>)>,
    tables: HashMap<Value, String>,
    /// By global and, in a split array, by element.
    globals: HashMap<(GlobalId, u32), String>,
    slots: Vec<crate::Slot>,
    helpers: HashSet<String>,
    workgroup_bytes: u32,
    has_narrow_members: bool,

    /// The entry point that is being written, and the instruction in it.
    body: &'a Body,
    stage: Stage,
    span: Span,
    call: CallId,
    function: expressions::Function,
}

/// The text of `module`, and what a host must know of each entry point besides `interface`.
pub(crate) fn write(
    cx: Checked,
    module: &Module,
    externals: &Externals,
    interface: &Interface,
    diagnostics: &mut Diagnostics,
) -> Result<(String, Vec<WgslEntry>)> {
    let no_code = Body::default();
    let mut writer = Writer {
        cx,
        module,
        externals,
        interface,
        target: cx.options.abilities(),
        diagnostics,
        reported: Default::default(),
        names: Names::of_module(),
        sections: Default::default(),
        directives: BTreeSet::new(),
        features: BTreeSet::new(),
        structs: HashMap::default(),
        tables: HashMap::default(),
        globals: HashMap::default(),
        slots: Vec::new(),
        helpers: HashSet::default(),
        workgroup_bytes: 0,
        has_narrow_members: types::has_narrow_members(&module.types),
        body: &no_code,
        stage: Stage::Compute,
        span: Span::NONE,
        call: CallId::NONE,
        function: Default::default(),
    };
    let entries = writer.entry_points();
    let text = writer.text();
    diagnostics.check().map(|()| (text, entries))
}

impl Writer<'_> {
    fn entry_points(&mut self) -> Vec<WgslEntry> {
        let module = self.module;
        let names: Vec<_> =
            module.entry_points.iter().map(|it| self.names.fresh(&it.name)).collect();
        let constants = self.declare_overrides();
        let mut entries: Vec<_> =
            names.into_iter().enumerate().map(|(at, name)| self.entry_point(at, name)).collect();
        self.declare_kept_globals();
        for entry in &mut entries {
            entry.features = self.features.iter().map(|&it| it.to_owned()).collect();
            (entry.workgroup_bytes, entry.constants) = (self.workgroup_bytes, constants.clone());
        }
        entries
    }

    fn text(&self) -> String {
        let directives: String = self.directives.iter().map(|line| format!("{line};\n")).collect();
        let sections = [&directives].into_iter().chain(&self.sections).map(|it| it.trim_end());
        sections.filter(|it| !it.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
    }

    fn declare(&mut self, section: Section, text: &str) {
        let gap = if text.contains('\n') { "\n\n" } else { "\n" };
        self.sections[section as usize].extend([text, gap]);
    }

    fn type_of(&self, value: Value) -> TypeId {
        match value.index().checked_sub(self.body.values.len()).filter(|_| !value.is_constant()) {
            Some(stand_in) => self.function.stand_ins[stand_in],
            None => self.body.ty(self.module, value),
        }
    }

    /// Reports that the target lacks `what`, once, and gives text that stands in for it.
    fn refuse(&mut self, what: &str, help: &str) -> String {
        if !self.reported.0.contains(&self.span) && self.reported.1.insert(what.to_owned()) {
            self.reported.0.insert(self.span);
            let error = Diagnostic::error(
                self.span,
                format!("{} does not support {what}", self.target.name),
            );
            let error = if help.is_empty() { error } else { error.help(help) };
            self.diagnostics.report(crate::passes::with_calls(error, self.module, self.call));
        }
        String::new()
    }

    /// Runs `write` with its errors at a declaration, unless that has no place.
    fn at<T>(&mut self, span: Span, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.span, self.call);
        if self.cx.sources.locate(span).is_some() {
            (self.span, self.call) = (span, CallId::NONE);
        }
        let result = write(self);
        (self.span, self.call) = outer;
        result
    }
}
