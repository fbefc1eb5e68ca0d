//! The bindings and sites of a shader with run-time checks.
//!
//! Invariant: which bindings there are depends only on declarations, so idle checks have the same.

use super::{
    ArrayType, Binding, BindingKind, Bound, Count, DataType, Event, Interface, ScalarType, Sites,
    StorageBuffer,
};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::ir::{Module, Op};
use crate::passes::guard::{report_slot, table_slot};
use crate::sort;
use crate::source::Span;
use crate::{Checks, Options, Slot};

pub(super) fn describe(
    options: &Options,
    module: &Module,
    mut sites: Sites,
    interface: &mut Interface,
    diagnostics: &mut Diagnostics,
) {
    if options.checks == Checks::Off {
        return;
    }
    let mut added = vec![word_buffer(module, Sites::REPORTS, report_slot(options))];
    for binding in &interface.bindings {
        if (binding.count != Count::One || matches!(binding.kind, BindingKind::UniformBuffer(_)))
            && let Some(slot) = table_slot(options, binding.set)
            && !added.iter().any(|other| slot_of(other) == slot)
        {
            added.push(word_buffer(module, Sites::TABLE, slot));
        }
    }
    for own in &mut added {
        // A set that one header declares stays that header's.
        own.declared_at = interface
            .bindings
            .iter()
            .filter(|it| it.set == own.set)
            .find_map(|it| it.declared_at.clone());
        if let Some(other) = interface.bindings.iter().find(|it| slot_of(it) == slot_of(own)) {
            let declared = module.globals.iter().find(|global| global.name == other.name);
            let text = format!(
                "run-time checks need binding {} of set {}, which `{}` has",
                own.binding, own.set, other.name
            );
            let error = Diagnostic::error(declared.map_or(Span::NONE, |global| global.span), text);
            diagnostics.report(error.help_option("move them, as with", "report_binding = (0, 63)"));
        }
    }
    count_words_of_raw_buffers(&mut sites, &interface.bindings);
    interface.checks = Some(sites);
    interface.bindings.extend(added);
    sort::by_number(&mut interface.bindings, &|it| sort::pair(it.set, it.binding));
}

fn slot_of(binding: &Binding) -> Slot {
    Slot { set: binding.set, binding: binding.binding }
}

fn word_buffer(module: &Module, name: &str, slot: Slot) -> Binding {
    let mut insts = module.functions.iter().flat_map(|function| &function.body.insts);
    let used = insts.any(
        |inst| matches!(inst.op, Op::Resource(id) if module.globals[id.index()].slot == Some(slot)),
    );
    let words = ArrayType { element: DataType::Scalar(ScalarType::U32), length: None, stride: 4 };
    let (content, writable) = (DataType::Array(Box::new(words)), name == Sites::REPORTS);
    let doc = match writable {
        true => "The buffer that run-time checks report to.",
        false => "What run-time checks know about the descriptors of this set.",
    };
    Binding {
        name: name.to_owned(),
        set: slot.set,
        binding: slot.binding,
        kind: BindingKind::StorageBuffer(StorageBuffer { content, writable, raw: true }),
        count: Count::One,
        used,
        coherent: false,
        traits: crate::Traits::default(),
        declared_at: None,
        doc: doc.to_owned(),
    }
}

/// The IR does not tell a byte-address buffer from a structured buffer of words.
fn count_words_of_raw_buffers(sites: &mut Sites, bindings: &[Binding]) {
    let is_raw =
        |it: &&Binding| matches!(&it.kind, BindingKind::StorageBuffer(buffer) if buffer.raw);
    let raw: Vec<&Binding> = bindings.iter().filter(is_raw).collect();
    for site in &mut sites.sites {
        if let Event::Fault(fault) = &mut site.event
            && fault.bound == Bound::Buffer
            && raw.iter().any(|it| Some(slot_of(it)) == fault.slot && it.name == fault.name)
        {
            fault.bound = Bound::Words;
        }
    }
}
