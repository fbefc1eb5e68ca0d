//! Which entry points of a program form a pipeline.
//!
//! Invariant: without an option, only what the stages leave no doubt about is one, and nothing is an error.

use super::Entry;
use super::cover::struct_covers;
use crate::error::{Error, Result};
use crate::named::{List, Named};
use crate::names::{bare, snake_name, variant_name};
use crate::options::{Api, EntryList};
use crate::types::{Collector, Role, TypeId};
use compiler_core::Stage;
use compiler_core::interface::{StageVariable, StructType};
use std::sync::Arc;

/// The stages before the rasterizer, of which the first is needed, and the default name of each.
const FRONTS: [(&[Stage], &str); 2] = [
    (&[Stage::Vertex, Stage::Hull, Stage::Domain, Stage::Geometry], "graphics"),
    (&[Stage::Mesh, Stage::Amplification], "mesh"),
];
const HIT_STAGES: [Stage; 3] = [Stage::ClosestHit, Stage::AnyHit, Stage::Intersection];

/// Entry points that run together, as places in the program's.
pub(crate) struct Combination {
    pub name: String,
    pub entries: Vec<usize>,
}

/// A shader group of the ray-tracing pipeline.
pub(crate) struct Group {
    /// That of its variant in the enum of records.
    pub name: String,
    pub table: Table,
    pub entries: Vec<usize>,
    pub record: Option<TypeId>,
}

/// The parts of a shader binding table, in Vulkan's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Table {
    RayGeneration,
    Miss,
    Hit,
    Callable,
}

fn with_stage<'e>(entries: &'e [Entry], stage: Stage) -> impl Iterator<Item = usize> + 'e {
    (0..entries.len()).filter(move |&at| entries[at].first().stage == stage)
}

/// The combinations that an option lists, unless it is meant for another program.
fn listed(
    list: List,
    option: &[(String, EntryList)],
    entries: &[Entry],
    named: Named,
) -> Vec<Combination> {
    let find = |name: &String| {
        entries
            .iter()
            .position(|it| it.module == snake_name(name))
            .or_else(|| entries.iter().position(|it| it.first().name == *name))
    };
    let resolve = |(name, members): &(String, EntryList)| {
        let entries: Vec<_> = members.0.iter().map(find).collect::<Option<_>>()?;
        named.find(list, name).map(|_| Combination { name: name.clone(), entries })
    };
    option.iter().filter_map(resolve).collect()
}

/// The graphics and mesh pipelines.
pub(super) fn graphics(entries: &[Entry], named: Named) -> Result<Vec<Combination>> {
    let given = listed(List::Pipelines, &named.options.pipelines, entries, named);
    if let Some(wrong) = given.iter().find(|it| !can_draw(&it.entries, entries)) {
        let text = format!("the entry points of the pipeline `{}` cannot run together", wrong.name);
        let help =
            "it needs a vertex or a mesh shader, each stage once, and an output for every input";
        return Err(Error::new(text).help(help));
    }
    Ok(if given.is_empty() {
        FRONTS.iter().flat_map(|front| evident(front, entries)).collect()
    } else {
        given
    })
}

fn evident(&(stages, name): &(&[Stage], &str), entries: &[Entry]) -> Vec<Combination> {
    let later: Vec<_> = stages[1..].iter().flat_map(|&stage| with_stage(entries, stage)).collect();
    let (sources, pixels) = (with_stage(entries, stages[0]), with_stage(entries, Stage::Pixel));
    let (sources, pixels): (Vec<_>, Vec<_>) = (sources.collect(), pixels.map(Some).collect());
    let is_alone = sources.len() == 1 && pixels.len() <= 1;
    let ending_in = |pixel: Option<usize>| {
        let chains =
            sources.iter().map(|&source| [&[source], &later[..], pixel.as_slice()].concat());
        let [chain] =
            <[_; 1]>::try_from(Vec::from_iter(chains.filter(|it| can_draw(it, entries)))).ok()?;
        let name = match pixel.filter(|_| !is_alone).map(|at| bare(&entries[at].module)) {
            Some(pixel) if stages[0] == Stage::Mesh => format!("{pixel}_{name}"),
            Some(pixel) => pixel.into(),
            None => name.into(),
        };
        Some(Combination { name, entries: chain })
    };
    if pixels.is_empty() { vec![None] } else { pixels }.into_iter().filter_map(ending_in).collect()
}

fn can_draw(members: &[usize], entries: &[Entry]) -> bool {
    let mut chain: Vec<_> = members.iter().map(|&at| &entries[at]).collect();
    chain.sort_by_key(|entry| entry.first().stage);
    let stages: Vec<_> = chain.iter().map(|entry| entry.first().stage).collect();
    let is_whole = |(front, _): &(&[Stage], &str)| {
        stages.contains(&front[0])
            && stages.iter().all(|it| front.contains(it) || *it == Stage::Pixel)
    };
    let is_written = |input: &StageVariable, source: &Entry| {
        !input.used
            || source
                .outputs
                .iter()
                .any(|it| (it.location, &it.semantic) == (input.location, &input.semantic))
    };
    let meet = |pair: &[&Entry]| {
        pair[0].first().stage != pair[1].first().stage
            && pair[1].inputs.iter().all(|it| is_written(it, pair[0]))
    };
    FRONTS.iter().any(is_whole)
        && stages.contains(&Stage::Hull) == stages.contains(&Stage::Domain)
        && chain.windows(2).all(meet)
}

/// The groups of the ray-tracing pipeline; none if there is no such pipeline.
pub(super) fn ray_groups(entries: &[Entry], collector: &mut Collector) -> Result<Vec<Group>> {
    let named = collector.named;
    if named.options.api == Some(Api::Wgpu)
        || with_stage(entries, Stage::RayGeneration).next().is_none()
    {
        return Ok(Vec::new());
    }
    let given = listed(List::HitGroups, &named.options.hit_groups, entries, named);
    if let Some(wrong) = given
        .iter()
        .find(|it| !is_hit_group(&it.entries, entries) || record(&it.entries, entries).is_none())
    {
        let text =
            format!("the entry points of the hit group `{}` cannot run together", wrong.name);
        let help = "it has at most one closest-hit, any-hit and intersection shader, which read one record";
        return Err(Error::new(text).help(help));
    }
    let Some(hits) = Some(given).filter(|it| !it.is_empty()).or_else(|| evident_hits(entries))
    else {
        return Ok(Vec::new());
    };
    let alone =
        |stage, table| with_stage(entries, stage).map(move |at| (table, single(at, entries)));
    let all = (alone(Stage::RayGeneration, Table::RayGeneration)
        .chain(alone(Stage::Miss, Table::Miss)))
    .chain(hits.into_iter().map(|it| (Table::Hit, it)))
    .chain(alone(Stage::Callable, Table::Callable));
    let mut groups = Vec::new();
    for (table, Combination { name, entries: members }) in all {
        let Some(record) = record(&members, entries) else { return Ok(Vec::new()) };
        let record = record.map(|ty| collector.structure(ty, ty.size, Role::Record)).transpose()?;
        groups.push(Group { name: variant_name(&name), table, entries: members, record });
    }
    Ok(groups)
}

fn single(at: usize, entries: &[Entry]) -> Combination {
    Combination { name: bare(&entries[at].module).into(), entries: vec![at] }
}

fn is_hit_group(members: &[usize], entries: &[Entry]) -> bool {
    let has = |stage: &&Stage| members.iter().any(|&at| entries[at].first().stage == **stage);
    HIT_STAGES.iter().filter(has).count() == members.len()
}

/// One group of all hit shaders, or one for each if all are closest-hit shaders.
fn evident_hits(entries: &[Entry]) -> Option<Vec<Combination>> {
    let hits: Vec<_> = HIT_STAGES.iter().flat_map(|&stage| with_stage(entries, stage)).collect();
    if hits.len() == with_stage(entries, Stage::ClosestHit).count() {
        return Some(hits.into_iter().map(|at| single(at, entries)).collect());
    }
    is_hit_group(&hits, entries)
        .then(|| vec![Combination { entries: hits.clone(), ..single(hits[0], entries) }])
}

/// The record that serves all these entry points, if they read any; `None` if no one does.
fn record<'a>(members: &[usize], entries: &[Entry<'a>]) -> Option<Option<&'a Arc<StructType>>> {
    let variants = members.iter().flat_map(|&at| &entries[at].variants);
    let blocks = variants.flat_map(|variant| &variant.interface.shader_records);
    let read: Vec<_> = blocks.filter(|block| block.used).map(|block| &block.ty).collect();
    let serves_all = |ty: &&Arc<StructType>| read.iter().all(|other| struct_covers(ty, other));
    if read.is_empty() { Some(None) } else { read.iter().copied().find(serves_all).map(Some) }
}
