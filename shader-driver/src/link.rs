//! Makes the stages of a program meet, also where they are in different files.
//!
//! Invariant: the files of such a program are first compiled apart, and only those that linking
//! changes are compiled again. An error in HLSL is then reported by the compiler, at its line.

use crate::error::Messages;
use crate::unit::{Outcome, Unit};
use compiler_core::Message;
use compiler_core::link::{self, Linked, Linking, Signature};

/// The units of one permutation, each with its outcome and what linking makes of its entry points.
struct Permutation<'a> {
    units: Vec<(&'a Unit, &'a Outcome, Vec<Linked>)>,
    signatures: Vec<Signature>,
}

fn permutations<'a>(units: &[(&'a Unit, &'a Outcome)]) -> Vec<Permutation<'a>> {
    let link_one = |units: &[(&'a Unit, &'a Outcome)]| {
        let needs_linking = |(unit, outcome): &(&Unit, &Outcome)| {
            unit.options.stage_io.linking != Linking::Together && outcome.errors.is_empty()
        };
        let signatures = units.iter().filter(|_| units.iter().all(needs_linking));
        let signatures: Vec<_> = signatures
            .flat_map(|(unit, outcome)| {
                let file = unit.path.display().to_string();
                outcome
                    .signatures
                    .iter()
                    .map(move |it| Signature { file: file.clone(), ..it.clone() })
            })
            .collect();
        let mut linked = link::link(&signatures, &units[0].0.options).into_iter();
        let mut own = |outcome: &Outcome| linked.by_ref().take(outcome.signatures.len()).collect();
        let units = units.iter().map(|&(unit, outcome)| (unit, outcome, own(outcome))).collect();
        Permutation { units, signatures }
    };
    units.chunk_by(|a, b| a.0.permutation == b.0.permutation).map(link_one).collect()
}

/// For each of a program's units, the one to compile in its place if linking changes it.
pub fn relinked(units: &[(&Unit, &Outcome)]) -> Vec<Option<Unit>> {
    let mut relinked = Vec::with_capacity(units.len());
    for Permutation { units, signatures } in permutations(units) {
        for (unit, outcome, linked) in units {
            let mut pairs = linked.iter().zip(&outcome.signatures);
            let changes = pairs.any(|(linked, own)| *linked != Linked::as_declared(own));
            relinked.push((changes && !unit.is_spirv).then(|| {
                let mut unit = unit.clone();
                unit.options.stage_io.linking = Linking::With(signatures.clone());
                unit
            }));
        }
    }
    relinked
}

/// Reports the messages of a program's units, and the `.spv` files that do not fit the others.
pub fn report(units: &[(&Unit, &Outcome)], errors: &mut Messages, warnings: &mut Messages) {
    for (unit, outcome, linked) in permutations(units).iter().flat_map(|it| &it.units) {
        let noted = |mut message: Message| {
            message.notes.extend(unit.note.clone());
            message
        };
        outcome.errors.iter().for_each(|error| errors.add(noted(error.clone())));
        outcome.warnings.iter().for_each(|warning| warnings.add(noted(warning.clone())));
        if outcome.shaders.is_empty() && outcome.errors.is_empty() {
            errors.error(format_args!("`{}` has no entry point", unit.path.display()));
        }
        for fault in linked.iter().flat_map(|it| &it.faults) {
            errors.add(noted(Message::error(&fault.text).help(&fault.help)));
        }
    }
}
