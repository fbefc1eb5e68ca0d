//! The interfaces of one program, joined into one pipeline.
//!
//! Invariant: what the shaders of a program disagree on is an error here, before any code is written.

mod constants;
mod cover;
mod entries;
mod functions;
mod heap;
mod layout;
mod lent;
mod pipelines;
mod requirements;
mod sets;
mod sharing;
mod slots;
mod vertex;

use crate::error::{Error, Result};
use crate::input::Program;
use crate::named::List;
use crate::names::snake_name;
use crate::types::{Collector, Role, TypeId};
use compiler_core::Stage;
use compiler_core::interface::{Block, Interface, SpecConstant};
pub(crate) use constants::{Constant, share_constants};
use cover::struct_covers;
pub(crate) use entries::Entry;
pub(crate) use functions::{Argument, Function};
pub(crate) use heap::{RESOURCES, SAMPLERS};
pub use layout::Layout;
pub(crate) use lent::{Form, Lent};
pub(crate) use pipelines::{Combination, Group, Table};
pub use requirements::Requirements;
pub(crate) use sets::{Descriptor, Set};
pub(crate) use sharing::share_sets;
pub(crate) use slots::{Kind, image};
use std::collections::{BTreeMap, BTreeSet};
pub(crate) use vertex::VertexBuffer;

pub(crate) type Stages = BTreeSet<Stage>;

/// All that is generated for one program.
pub(crate) struct Pipeline<'a> {
    pub program: &'a Program<'a>,
    pub entries: Vec<Entry<'a>>,
    pub sets: Vec<Set>,
    pub push_constants: Option<PushConstants>,
    /// Ordered by id, with their names as Rust fields.
    pub spec_constants: Vec<(String, &'a SpecConstant)>,
    pub constants: Vec<Constant>,
    pub requirements: Requirements,
    /// With an API, its graphics and mesh pipelines, and the groups of its ray-tracing pipeline.
    pub graphics: Vec<Combination>,
    pub ray_groups: Vec<Group>,
    pub has_addresses: bool,
    /// With the option `cpu`, what tests can call, and what they lend to it.
    pub functions: Vec<Function<'a>>,
    pub lent: Vec<Lent>,
}

/// One range for all the push-constant blocks of a program.
#[derive(Default)]
pub(crate) struct PushConstants {
    pub stages: Stages,
    pub size: u32,
    pub blocks: Vec<PushBlock>,
}

pub(crate) struct PushBlock {
    /// In HLSL.
    pub name: String,
    /// The name of the function that pushes it.
    pub function: String,
    pub ty: TypeId,
    /// Where its first member is, rounded down to a word.
    pub start: u32,
    pub end: u32,
}

impl<'a> Pipeline<'a> {
    pub(crate) fn new(program: &'a Program<'a>, collector: &mut Collector) -> Result<Self> {
        let interfaces: Vec<&Interface> = program.shaders.iter().map(|shader| shader.0).collect();
        collector.add_named_resources(&interfaces)?;
        let sets = match program.is_header() {
            true => header_buffers(&interfaces, collector)?,
            false => sets::join(&interfaces, collector)?,
        };
        let push_constants = push_constants(&interfaces, collector)?;
        for interface in &interfaces {
            for record in &interface.shader_records {
                collector.structure(&record.ty, record.ty.size, Role::Record)?;
            }
        }
        unbound_structs(&interfaces, collector)?;
        let entries = entries::join(program, collector)?;
        let (mut graphics, mut ray_groups) = Default::default();
        if program.options.api.is_some() {
            graphics = pipelines::graphics(&entries, collector.named)?;
            ray_groups = pipelines::ray_groups(&entries, collector)?;
        }
        let mut pipeline = Self {
            program,
            entries,
            graphics,
            ray_groups,
            has_addresses: interfaces.iter().any(|interface| !interface.pointees.is_empty()),
            requirements: Requirements::new(&interfaces),
            spec_constants: spec_constants(&interfaces, collector)?,
            constants: constants::join(&interfaces, collector)?,
            lent: match program.options.cpu {
                true => lent::all(&interfaces, &sets, push_constants.as_ref(), collector)?,
                false => Vec::new(),
            },
            functions: functions::join(&interfaces, collector)?,
            sets,
            push_constants,
        };
        pipeline.widen_for_reload();
        Ok(pipeline)
    }
}

/// A header alone has no sets, but the types of its buffers.
fn header_buffers(interfaces: &[&Interface], collector: &mut Collector) -> Result<Vec<Set>> {
    for interface in interfaces {
        for binding in &interface.bindings {
            sets::buffer_content(binding, collector)?;
        }
        for ty in &interface.uniform_structs {
            collector.structure(ty, ty.size, Role::Uniform)?;
        }
    }
    Ok(Vec::new())
}

/// Adds the structs that no binding has.
fn unbound_structs(interfaces: &[&Interface], collector: &mut Collector) -> Result<()> {
    let raw = || interfaces.iter().flat_map(|interface| &interface.raw_structs);
    for ty in raw() {
        collector.structure(ty, ty.size, Role::Raw)?;
    }
    for ty in interfaces.iter().flat_map(|interface| &interface.address_structs) {
        collector.structure(ty, ty.size, Role::Storage)?;
    }
    for ty in interfaces.iter().flat_map(|interface| &interface.exported_structs) {
        collector.named.find(List::Export, &ty.name);
        // The entry point that loads it knows its layout.
        if raw().all(|loaded| loaded.name != ty.name) {
            collector.structure(ty, ty.size, Role::Storage)?;
        }
    }
    interfaces.iter().try_for_each(|interface| collector.add_referents(interface))
}

fn stages_of(interface: &Interface) -> impl Iterator<Item = Stage> {
    interface.entry_points.iter().map(|entry| entry.stage)
}

fn push_constants(
    interfaces: &[&Interface],
    collector: &mut Collector,
) -> Result<Option<PushConstants>> {
    let mut distinct: Vec<&Block> = Vec::new();
    let (mut declaring, mut using) = (Stages::new(), Stages::new());
    for interface in interfaces {
        let Some(block) = &interface.push_constants else { continue };
        declaring.extend(stages_of(interface));
        using.extend(stages_of(interface).filter(|_| block.used));
        if !distinct.iter().any(|other| struct_covers(&other.ty, &block.ty)) {
            distinct.retain(|other| !struct_covers(&block.ty, &other.ty));
            distinct.push(block);
        }
    }
    let stages = if using.is_empty() { declaring } else { using };
    let mut range = PushConstants { stages, size: 0, blocks: Vec::new() };
    for block in &distinct {
        let size = block.ty.size.saturating_add(3) & !3;
        let start = block.ty.members.iter().map(|member| member.offset).min().unwrap_or(0) & !3;
        let ty = collector.structure(&block.ty, size, Role::Push)?;
        let is_unique = distinct.iter().filter(|other| other.name == block.name).count() == 1;
        let function = match distinct.len() {
            1 => "push_constants".into(),
            _ if is_unique => snake_name(&format!("push_{}", block.name)),
            _ => snake_name(&format!("push_{}_{start}", block.name)),
        };
        range.size = range.size.max(size);
        range.blocks.push(PushBlock { name: block.name.clone(), function, ty, start, end: size });
    }
    Ok((range.size > 0).then_some(range))
}

fn spec_constants<'a>(
    interfaces: &[&'a Interface],
    collector: &Collector,
) -> Result<Vec<(String, &'a SpecConstant)>> {
    let mut joined = BTreeMap::new();
    for constant in interfaces.iter().flat_map(|interface| &interface.spec_constants) {
        let first: &SpecConstant = joined.entry(constant.id).or_insert(constant);
        if first.scalar != constant.scalar {
            let text = format!(
                "the specialization constants `{}` and `{}` both have the id {}, but different types",
                first.name, constant.name, constant.id
            );
            return Err(Error::new(text).at(&constant.declared_at).at(&first.declared_at));
        }
    }
    let field = |constant: &SpecConstant| snake_name(collector.named.rename(&constant.name));
    Ok(joined.into_values().map(|constant| (field(constant), constant)).collect())
}
