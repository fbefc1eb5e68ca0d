//! Tells whether recompiled shaders still fit the host code that was generated for the old ones.
//!
//! Invariant: an edit is refused only if the layout or the device could not run it, or if the host
//! would feed it wrongly. So what is unused, and what passes between stages, is not compared.

use super::data::Comparison;
use crate::error::Messages;
use crate::recipe::Recipe;
use compiler_core::Stage;
use compiler_core::interface::{Block, DataType, EntryPoint, Interface, StageVariable, StructType};
use include_hlsl_bindgen::{Layout, hlsl_name};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Every device of wgpu has so much `groupshared` memory.
const LEAST_WORKGROUP_BYTES: u32 = 16384;

/// Each is a sentence.
pub(super) type Changes = BTreeSet<String>;

pub(super) struct Fit<'a> {
    /// The modules of all permutations as they were built, which the host serves together.
    pub all: &'a [Interface],
    /// Those of this permutation.
    own: Vec<&'a Interface>,
    pub layout: &'a Layout,
    pub changes: Changes,
}

/// The ways in which the modules `new` of a permutation do not fit.
pub(super) fn changes(
    recipe: &Recipe,
    layout: &Layout,
    permutation: usize,
    new: &[&Interface],
    warnings: &mut Messages,
) -> Vec<String> {
    let own = recipe.permutations[permutation].iter().map(|&at| &recipe.interfaces[at as usize]);
    let mut fit =
        Fit { all: &recipe.interfaces, own: own.collect(), layout, changes: Changes::new() };
    for old in fit.own.clone() {
        old.entry_points.iter().for_each(|entry| fit.entry_point(entry, old, new, warnings));
    }
    if fit.changes.is_empty() {
        let provided: Changes = recipe.interfaces.iter().flat_map(device_needs).collect();
        let in_use =
            new.iter().filter(|new| fit.own.iter().any(|old| shares_entry_point(old, new)));
        let needed: Changes = in_use.flat_map(|new| device_needs(new)).collect();
        fit.changes.extend(needed.difference(&provided).cloned());
    }
    fit.changes.into_iter().collect()
}

fn is_same(a: &EntryPoint, b: &EntryPoint) -> bool {
    (&a.name, a.stage) == (&b.name, b.stage)
}

fn shares_entry_point(a: &Interface, b: &Interface) -> bool {
    a.entry_points.iter().any(|entry| b.entry_points.iter().any(|other| is_same(entry, other)))
}

/// Each worded as a change.
fn device_needs(interface: &Interface) -> Vec<String> {
    let device = &interface.device;
    let lists = [&device.features, &device.extensions, &device.properties];
    let wgpu = interface.wgsl.iter().flat_map(|entry| &entry.features);
    let names = lists.into_iter().flatten().chain(wgpu).map(|name| format!("`{name}`"));
    let kinds = device.subgroup_operations.iter().map(|it| format!("{it} wave operations"));
    let stages = device.subgroup_stages.iter();
    let stages = stages.map(|it| format!("wave operations in the {} stage", it.name()));
    names
        .chain(kinds)
        .chain(stages)
        .map(|what| format!("the device must now support {what}"))
        .collect()
}

impl Fit<'_> {
    pub(super) fn change(&mut self, text: String) {
        self.changes.insert(text);
    }

    /// Takes the comparison that found least. Without any, the thing is new.
    pub(super) fn best_of(&mut self, comparisons: &mut dyn Iterator<Item = Changes>, title: &str) {
        let best = comparisons.min_by_key(Changes::len);
        self.changes.extend(best.unwrap_or_else(|| [format!("{title} is new")].into()));
    }

    pub(super) fn visible(&mut self, title: &str, stages: &[Stage], new: &Interface) {
        for stage in
            new.entry_points.iter().map(|entry| entry.stage).filter(|it| !stages.contains(it))
        {
            self.change(format!(
                "the {} stage now uses {title}, which the layout hides from it (the option `reload` shows all that it can)",
                stage.name()
            ));
        }
    }

    fn entry_point(
        &mut self,
        entry: &EntryPoint,
        old: &Interface,
        all_new: &[&Interface],
        warnings: &mut Messages,
    ) {
        let title = format!("the {} shader `{}`", entry.stage.name(), entry.name);
        let mut candidates =
            all_new.iter().flat_map(|&new| new.entry_points.iter().map(move |it| (new, it)));
        let Some((new, now)) = candidates.find(|(_, it)| is_same(it, entry)) else {
            return self.change(format!("{title} is gone"));
        };
        let (was, is) = (shape(entry), shape(now));
        if was != is {
            self.change(format!("{title} was {was}, and is now {is}"));
        }
        let bytes = |it: &Interface| {
            it.wgsl.iter().map(|entry| entry.workgroup_bytes).fold(LEAST_WORKGROUP_BYTES, u32::max)
        };
        if bytes(new) > bytes(old) {
            self.change(format!(
                "{title} needs more `groupshared` memory than the device was asked for"
            ));
        }
        if entry.stage == Stage::Vertex {
            now.inputs
                .iter()
                .filter(|input| input.used)
                .for_each(|input| self.vertex_input(input, now, &title));
        }
        new.bindings.iter().filter(|it| it.used).for_each(|binding| self.binding(binding, new));
        self.blocks(old, new);
        self.unbound_structs(new);
        self.spec_constants(new, warnings);
        warn_of_constants(old, new, warnings);
    }

    fn vertex_input(&mut self, input: &StageVariable, now: &EntryPoint, title: &str) {
        let entries =
            self.all.iter().flat_map(|old| &old.entry_points).filter(|old| is_same(old, now));
        let is_meant = |old: &&StageVariable| {
            let is_renamed = old.location == input.location
                && now.inputs.iter().all(|it| it.semantic != old.semantic);
            old.semantic == input.semantic || is_renamed
        };
        let title = format!("`{}` of {title}", input.semantic);
        let compare = |old: &StageVariable| {
            let (was, is) = (describe_variable(old), describe_variable(input));
            Changes::from_iter((was != is).then(|| format!("{title} was {was}, and is now {is}")))
        };
        self.best_of(
            &mut entries.flat_map(|old| &old.inputs).filter(is_meant).map(compare),
            &title,
        );
    }

    /// Any stage may read the push constants, but a table has a record only for a shader that read one.
    fn blocks(&mut self, old: &Interface, new: &Interface) {
        let compare = |interface: &Interface, old: &Block, block: &Block| {
            let mut comparison = Comparison::new(interface, new);
            comparison.structs(&old.ty, &block.ty);
            comparison.changes
        };
        if let Some(block) = new.push_constants.as_ref().filter(|block| block.used) {
            let title = format!("`{}`", block.name);
            let mut all = self
                .all
                .iter()
                .filter_map(|it| Some(compare(it, it.push_constants.as_ref()?, block)));
            self.best_of(&mut all, &title);
            if !self.layout.push_stages().is_empty() {
                self.visible(&title, self.layout.push_stages(), new);
            }
        }
        for block in new.shader_records.iter().filter(|block| block.used) {
            let mut all =
                old.shader_records.iter().filter(|it| it.used).map(|it| compare(old, it, block));
            self.best_of(&mut all, &format!("the use of `{}`", block.name));
        }
    }

    /// A struct that the host has no type for is none of its concern.
    fn unbound_structs(&mut self, new: &Interface) {
        type List = fn(&Interface) -> &[Arc<StructType>];
        let lists: [List; 3] =
            [|it| &it.raw_structs, |it| &it.address_structs, |it| &it.exported_structs];
        for (list, ty) in
            lists.into_iter().flat_map(|list| list(new).iter().map(move |ty| (list, ty)))
        {
            let compare = |interface| {
                let old = list(interface).iter().find(|old| old.name == ty.name)?;
                let mut comparison = Comparison::new(interface, new);
                comparison.structs(old, ty);
                if old.size != ty.size && comparison.changes.is_empty() {
                    comparison.changes.insert(format!(
                        "`{}` had {} bytes, and now has {}",
                        ty.name, old.size, ty.size
                    ));
                }
                Some(comparison.changes)
            };
            self.changes.extend(
                self.all.iter().filter_map(compare).min_by_key(Changes::len).unwrap_or_default(),
            );
        }
    }

    fn spec_constants(&mut self, new: &Interface, warnings: &mut Messages) {
        for constant in &new.spec_constants {
            let olds = self.all.iter().flat_map(|old| &old.spec_constants);
            let describe =
                |id, scalar| format!("a `{}` with id {id}", hlsl_name(&DataType::Scalar(scalar)));
            for old in olds.filter(|old| old.id == constant.id || old.name == constant.name) {
                let (was, is) =
                    (describe(old.id, old.scalar), describe(constant.id, constant.scalar));
                if was != is {
                    self.change(format!(
                        "the specialization constant `{}` was {was}, and is now {is}",
                        constant.name
                    ));
                } else if old.default != constant.default {
                    warnings.warning(format_args!(
                        "the default of `{}` has changed, but keeps its old value in Rust",
                        old.name
                    ));
                }
            }
        }
    }
}

/// What dispatches and pipelines are made for.
fn shape(entry: &EntryPoint) -> String {
    let groups = entry.workgroup_size.map(|[x, y, z]| format!("in groups of {x}x{y}x{z}"));
    let waves = entry.wave_size.map(|size| format!("in waves of {} to {}", size.min, size.max));
    let patches = entry.patch_size.map(|size| format!("on patches of {size}"));
    let mut targets: Vec<_> =
        entry.outputs.iter().map(|it| format!("writing {}", describe_variable(it))).collect();
    targets.retain(|_| entry.stage == Stage::Pixel);
    targets.sort();
    let parts: Vec<_> = [groups, waves, patches].into_iter().flatten().chain(targets).collect();
    if parts.is_empty() { "without targets".into() } else { parts.join(" and ") }
}

fn describe_variable(variable: &StageVariable) -> String {
    let index = if variable.blend_index == 0 { "" } else { ", as the second colour of a blend" };
    format!("a `{}` at location {}{index}", hlsl_name(&variable.ty), variable.location)
}

fn warn_of_constants(old: &Interface, new: &Interface, warnings: &mut Messages) {
    let values = |interface: &Interface| {
        let constants = interface
            .constants
            .iter()
            .chain(&interface.macros)
            .map(|it| (it.name.clone(), it.scalars.clone()));
        let variants = interface.enums.iter().flat_map(|ty| {
            ty.variants.iter().map(move |it| (format!("{}::{}", ty.name, it.name), vec![it.bits]))
        });
        constants.chain(variants).collect::<std::collections::BTreeMap<_, _>>()
    };
    let now = values(new);
    for (name, _) in values(old)
        .into_iter()
        .filter(|(name, value)| now.get(name).is_some_and(|now| now != value))
    {
        warnings.warning(format_args!("`{name}` has changed, but keeps its old value in Rust"));
    }
}
