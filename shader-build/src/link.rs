//! Checks that each stage of a program gets its inputs from the stage before it.
//!
//! Invariant: a pair passes only if it means the same to Vulkan, which goes by location, and to
//! HLSL, which goes by semantic.

use crate::error::Messages;
use crate::unit::{Outcome, Unit};
use compiler_core::interface::{DataType, EntryPoint, ScalarType, StageVariable};
use compiler_core::{Stage, Target};
use shader_bindgen::__private::hlsl_name;

type Entry<'a> = (&'a Unit, &'a EntryPoint);

/// Reports the messages of a program's units, and stages that do not fit if all compiled.
pub(crate) fn report(
    units: &[(&Unit, &Outcome)],
    is_explicit: bool,
    errors: &mut Messages,
    warnings: &mut Messages,
) {
    for (unit, outcome) in units {
        outcome.errors.iter().for_each(|error| errors.add(error, &unit.note));
        outcome.warnings.iter().for_each(|warning| warnings.add(warning, &unit.note));
        if outcome.shaders.is_empty() && outcome.errors.is_empty() {
            errors.error(format_args!("`{}` has no entry point", unit.path.display()));
        }
    }
    if units.iter().all(|(_, outcome)| outcome.errors.is_empty()) {
        check(units, is_explicit, errors);
    }
}

/// Reports each entry point that fits none of those that could precede it.
///
/// A file that is a program only by default is checked where the pairing is beyond doubt.
fn check(units: &[(&Unit, &Outcome)], is_explicit: bool, errors: &mut Messages) {
    for permutation in units.chunk_by(|a, b| a.0.permutation == b.0.permutation) {
        let entries = permutation.iter().flat_map(|&(unit, outcome)| {
            let entries = outcome.shaders.iter().flat_map(|it| &it.interface.entry_points);
            entries.map(move |entry| (unit, entry))
        });
        let entries: Vec<Entry> = entries.collect();
        let of = |stage| entries.iter().copied().filter(move |entry| entry.1.stage == stage);
        for &consumer in &entries {
            let stage = consumer.1.stage;
            let earlier = predecessors(stage).iter().find(|&&stage| of(stage).next().is_some());
            let meshes = of(Stage::Mesh).filter(|_| stage == Stage::Pixel);
            let producers: Vec<_> =
                earlier.into_iter().flat_map(|&it| of(it)).chain(meshes).collect();
            if is_explicit || (producers.len() == 1 && of(stage).count() == 1) {
                let faults = producers.iter().map(|&producer| faults(producer, consumer));
                let fewest = faults.min_by_key(Vec::len).unwrap_or_default();
                fewest.iter().for_each(|fault| errors.add(fault, &consumer.0.note));
            }
        }
    }
}

/// The stages that can feed `stage` from vertices, the nearest first.
fn predecessors(stage: Stage) -> &'static [Stage] {
    match stage {
        Stage::Hull => &[Stage::Vertex],
        Stage::Domain => &[Stage::Hull],
        Stage::Geometry => &[Stage::Domain, Stage::Vertex],
        Stage::Pixel => &[Stage::Geometry, Stage::Domain, Stage::Vertex],
        _ => &[],
    }
}

fn faults(producer: Entry, consumer: Entry) -> Vec<String> {
    let title = |(unit, entry): Entry| {
        format!("the {} shader `{}` of {}", entry.stage.name(), entry.name, unit.path.display())
    };
    let may_shorten = consumer.0.options.target >= Target::Vulkan1_3;
    let faults = consumer.1.inputs.iter().filter_map(|input| {
        let (read, written) = mismatch(input, &producer.1.outputs, may_shorten)?;
        Some(format!("error: {} reads {read}, but {} {written}", title(consumer), title(producer)))
    });
    faults.collect()
}

/// How `input` is read and how it is written, if those differ.
fn mismatch(
    input: &StageVariable,
    outputs: &[StageVariable],
    may_shorten: bool,
) -> Option<(String, String)> {
    let location = input.location;
    let name =
        format!("`{}`", if input.semantic.is_empty() { &input.name } else { &input.semantic });
    // A module from another compiler may have no semantics.
    let is_same =
        |output: &StageVariable| match input.semantic.is_empty() || output.semantic.is_empty() {
            true => output.location == location,
            false => output.semantic == input.semantic,
        };
    let Some(output) = outputs.iter().find(|output| is_same(output)) else {
        return Some((name, "does not write it".into()));
    };
    if output.location != location {
        let help = "declare both in one struct, or in the same order";
        let written = format!("writes it at location {}\n  = help: {help}", output.location);
        return Some((format!("{name} at location {location}"), written));
    }
    let (read, written) = (hlsl_name(&input.ty), hlsl_name(&output.ty));
    let fits = match (lanes(&input.ty), lanes(&output.ty)) {
        (Some(read), Some(written)) => {
            read == written || may_shorten && read.0 == written.0 && read.1 < written.1
        }
        _ => read == written,
    };
    (!fits).then(|| (format!("{name} as `{read}`"), format!("writes it as `{written}`")))
}

fn lanes(ty: &DataType) -> Option<(ScalarType, u8)> {
    match *ty {
        DataType::Scalar(scalar) => Some((scalar, 1)),
        DataType::Vector(scalar, lanes) => Some((scalar, lanes)),
        _ => None,
    }
}
