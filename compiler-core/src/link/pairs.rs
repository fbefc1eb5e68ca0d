//! Finds the stages that feed each stage, and the output behind each input.
//!
//! Invariant: a pair means the same to HLSL, which goes by semantic, and to Vulkan once its
//! elements are placed. Only where the source gives both locations do those count instead.

use super::{Element, Fault, Linked, Rate, Rules, Signature};
use crate::Stage;
use crate::hash::HashMap;

/// Two stages that fit, as indices of their signatures.
pub(super) struct Pair {
    pub writer: usize,
    pub reader: usize,
    pub sources: Sources,
}

/// Each input of a reader that has a location, with the output of the writer.
type Sources = Vec<(usize, usize)>;

/// The stages that can feed `stage`, the nearest first. A mesh shader stands beside them all.
fn feeders(stage: Stage) -> &'static [Stage] {
    match stage {
        Stage::Hull => &[Stage::Vertex],
        Stage::Domain => &[Stage::Hull],
        Stage::Geometry => &[Stage::Domain, Stage::Vertex],
        Stage::Pixel => &[Stage::Geometry, Stage::Domain, Stage::Vertex, Stage::Mesh],
        _ => &[],
    }
}

/// The outputs of a signature by semantic, in the order of their declarations.
type Outputs<'a> = HashMap<&'a str, Vec<usize>>;

/// The pairs of each reader, with the nearest stages first.
pub(super) fn find(signatures: &[Signature], rules: Rules, linked: &mut [Linked]) -> Vec<Pair> {
    let of = |stage| (0..signatures.len()).filter(move |&at| signatures[at].stage == stage);
    let outputs: Vec<Outputs> = signatures.iter().map(by_semantic).collect();
    let mut pairs = Vec::new();
    for (reader, signature) in signatures.iter().enumerate() {
        let candidates = feeders(signature.stage).iter().flat_map(|&stage| of(stage));
        let attempt = |writer: usize| {
            let meeting = Meeting { writer: &signatures[writer], reader: signature, rules };
            (writer, meeting.sources(&outputs[writer]))
        };
        let attempts: Vec<_> = candidates.map(attempt).collect();
        let Some(nearest) = attempts.first().map(|it| signatures[it.0].stage) else { continue };
        // One of several readers may be meant to skip a stage.
        let may_skip = of(signature.stage).nth(1).is_some();
        let is_meant =
            |writer: usize| may_skip || [nearest, Stage::Mesh].contains(&signatures[writer].stage);
        let meant = attempts.iter().filter(|it| is_meant(it.0));
        let fewest = meant.min_by_key(|it| it.1.as_ref().map_or_else(Vec::len, |_| 0));
        if let Some((writer, Err(inputs))) = fewest {
            let meeting = Meeting { writer: &signatures[*writer], reader: signature, rules };
            linked[reader].faults.extend(inputs.iter().map(|&it| meeting.fault(it)));
        }
        let fitting =
            attempts.into_iter().filter_map(|(writer, found)| Some((writer, found.ok()?)));
        pairs.extend(fitting.map(|(writer, sources)| Pair { writer, reader, sources }));
    }
    if rules.inverts_y {
        find_last_stages(signatures, &pairs, linked);
    }
    pairs
}

fn by_semantic(signature: &Signature) -> Outputs<'_> {
    let mut outputs = Outputs::default();
    for (index, output) in signature.outputs.iter().enumerate() {
        outputs.entry(&output.semantic).or_default().push(index);
    }
    outputs
}

/// Only the last stage before the rasterizer inverts y.
fn find_last_stages(signatures: &[Signature], pairs: &[Pair], linked: &mut [Linked]) {
    let is_pixel = |pair: &Pair| signatures[pair.reader].stage == Stage::Pixel;
    pairs.iter().filter(|pair| !is_pixel(pair)).for_each(|it| linked[it.writer].is_followed = true);
    for own in pairs.chunk_by(|a, b| a.reader == b.reader).filter(|own| is_pixel(&own[0])) {
        if own.iter().all(|pair| linked[pair.writer].is_followed) {
            let (writer, reader) =
                (signatures[own[0].writer].title(), signatures[own[0].reader].title());
            linked[own[0].reader].faults.push(Fault {
                input: None,
                text: format!("{writer} would have to invert y for {reader}, but not for the other stage that it feeds"),
                help: "compile the two pipelines apart, or invert y in the viewport".into(),
            });
        }
    }
}

/// Why an input has no source.
#[derive(Clone, Copy)]
enum Mismatch {
    Missing,
    /// The output that it would be.
    Location(usize),
    Type(usize),
}

struct Meeting<'a> {
    writer: &'a Signature,
    reader: &'a Signature,
    rules: Rules,
}

impl Meeting<'_> {
    /// The output for each input, or the inputs that have none.
    fn sources(&self, outputs: &Outputs) -> Result<Sources, Vec<(usize, Mismatch)>> {
        let (mut sources, mut mismatches) = (Vec::new(), Vec::new());
        for (index, input) in self.reader.inputs.iter().enumerate() {
            match self.source(input, outputs) {
                // The distances of a foreign module are not known.
                Err(_) if input.rate == Rate::Distance && self.writer.is_foreign => {}
                Ok(_) if input.rate == Rate::Distance => {}
                Ok(output) => sources.push((index, output)),
                Err(mismatch) => mismatches.push((index, mismatch)),
            }
        }
        if mismatches.is_empty() { Ok(sources) } else { Err(mismatches) }
    }

    fn source(&self, input: &Element, outputs: &Outputs) -> Result<usize, Mismatch> {
        let all = &self.writer.outputs;
        let is_foreign = self.writer.is_foreign || self.reader.is_foreign;
        let has_rate = |&index: &usize| match (input.rate, all[index].rate) {
            (Rate::Vertex, Rate::Primitive) => true,
            (Rate::Vertex, Rate::Patch) | (Rate::Patch, Rate::Vertex) => is_foreign,
            (read, written) => read == written,
        };
        let namesakes = outputs.get(&*input.semantic).filter(|_| !input.semantic.is_empty());
        let named = namesakes.into_iter().flatten().copied().filter(has_rate);
        let named = named.min_by_key(|&index| all[index].rate != input.rate);
        let is_placed = |&index: &usize| {
            let output = &all[index];
            let are_explicit = input.is_explicit && output.is_explicit;
            output.location == input.location
                && input.rate != Rate::Distance
                && (are_explicit || input.semantic.is_empty() || output.semantic.is_empty())
        };
        let placed = || (0..all.len()).filter(has_rate).find(is_placed);
        let index = named.or_else(placed).ok_or(Mismatch::Missing)?;
        let output = &all[index];
        let is_fixed = !self.rules.by_semantic || input.is_explicit && output.is_explicit;
        if is_fixed && output.location != input.location {
            Err(Mismatch::Location(index))
        } else if self.has_type_for(input, output) {
            Ok(index)
        } else {
            Err(Mismatch::Type(index))
        }
    }

    /// An input may take the first components of a vector.
    fn has_type_for(&self, input: &Element, output: &Element) -> bool {
        let (read, written) = (&input.form, &output.form);
        let may_differ = read.is_vector()
            && written.is_vector()
            && input.length == output.length
            && (!self.reader.is_foreign || self.rules.may_shorten);
        (read == written && input.length == output.length)
            || may_differ && read.scalar == written.scalar && read.lanes < written.lanes
    }

    fn fault(&self, (index, mismatch): (usize, Mismatch)) -> Fault {
        let (input, outputs) = (&self.reader.inputs[index], &self.writer.outputs);
        let name = match &*input.semantic {
            "" => format!("location {}", input.location),
            semantic => format!("`{semantic}`"),
        };
        let (read, written, help) = match mismatch {
            Mismatch::Missing => (
                name,
                "does not write it".to_owned(),
                "if they are for different pipelines, choose the entry points of each in the options",
            ),
            Mismatch::Location(output) => (
                format!("{name} at location {}", input.location),
                format!("writes it at location {}", outputs[output].location),
                "declare both in one struct, or in the same order",
            ),
            Mismatch::Type(output) => (
                format!("{name} as `{}`", input.type_name),
                format!("writes it as `{}`", outputs[output].type_name),
                "declare both with one type",
            ),
        };
        let (reader, writer) = (self.reader.title(), self.writer.title());
        let text = format!("{reader} reads {read}, but {writer} {written}");
        Fault { input: Some(index), text, help: help.into() }
    }
}
