//! The entry points of a program.
//!
//! Invariant: an entry has one variant for each value of the program's key, or else exactly one.

use super::vertex::{self, VertexBuffer};
use crate::error::{Error, Result};
use crate::input::Program;
use crate::names::snake_name;
use crate::types::Collector;
use compiler_core::Stage;
use compiler_core::interface::{EntryPoint, Interface, StageVariable, WaveSize, WgslEntry};

pub(crate) struct Entry<'a> {
    /// The name of its Rust module.
    pub module: String,
    pub variants: Vec<Variant<'a>>,
    /// Those of any variant.
    pub inputs: Vec<&'a StageVariable>,
    pub outputs: Vec<&'a StageVariable>,
    pub vertex_buffers: Vec<VertexBuffer>,
}

/// An entry point under one value of the key.
pub(crate) struct Variant<'a> {
    /// Its place among the program's shaders.
    pub shader: usize,
    pub interface: &'a Interface,
    pub entry_point: &'a EntryPoint,
}

impl<'a> Variant<'a> {
    pub(crate) fn wgsl(&self) -> Option<&'a WgslEntry> {
        let mut entries = self.interface.entry_points.iter().zip(&self.interface.wgsl);
        entries.find(|it| std::ptr::eq(it.0, self.entry_point)).map(|it| it.1)
    }
}

impl<'a> Entry<'a> {
    pub(crate) fn is_wgsl(&self) -> bool {
        self.variants[0].wgsl().is_some()
    }

    /// The `[WaveSize]` of each variant.
    pub(crate) fn wave_sizes(&self) -> impl Iterator<Item = Option<WaveSize>> {
        self.variants.iter().map(|variant| variant.entry_point.wave_size)
    }

    pub(crate) fn has_several_wave_sizes(&self) -> bool {
        self.wave_sizes().any(|size| size != self.first().wave_size)
    }

    pub(crate) fn first(&self) -> &'a EntryPoint {
        self.variants[0].entry_point
    }

    /// The variables of all variants, each once.
    fn variables(&self, of: fn(&EntryPoint) -> &[StageVariable]) -> Vec<&'a StageVariable> {
        let mut joined: Vec<&StageVariable> = Vec::new();
        for new in self.variants.iter().flat_map(|variant| of(variant.entry_point)) {
            let is_same = |old: &&StageVariable| {
                (old.location, &old.name, &old.ty) == (new.location, &new.name, &new.ty)
            };
            if !joined.iter().any(is_same) {
                joined.push(new);
            }
        }
        joined
    }
}

pub(super) fn join<'a>(program: &'a Program, collector: &mut Collector) -> Result<Vec<Entry<'a>>> {
    let mut entries = group(program)?;
    let names: Vec<&str> = entries.iter().map(|entry| entry.first().name.as_str()).collect();
    for entry in &mut entries {
        let EntryPoint { name, stage, .. } = entry.first();
        let is_unique = names.iter().filter(|other| *other == name).count() == 1;
        entry.module =
            snake_name(if is_unique { collector.named.rename(name) } else { stage.name() });
        entry.inputs = entry.variables(|entry| &entry.inputs);
        entry.outputs = entry.variables(|entry| &entry.outputs);
        if *stage == Stage::Vertex {
            entry.vertex_buffers = vertex::buffers(entry, collector)?;
        }
    }
    Ok(entries)
}

fn group<'a>(program: &'a Program) -> Result<Vec<Entry<'a>>> {
    let mut entries: Vec<Entry> = Vec::new();
    for (shader, &(interface, _)) in program.shaders.iter().enumerate() {
        for entry_point in &interface.entry_points {
            let EntryPoint { name, stage, .. } = entry_point;
            let variant = Variant { shader, interface, entry_point };
            let is_same =
                |entry: &&mut Entry| entry.first().name == *name && entry.first().stage == *stage;
            match entries.iter_mut().find(is_same) {
                Some(entry) if program.is_keyed() => entry.variants.push(variant),
                Some(entry) => {
                    let text = format!("there are two {} shaders named `{name}`", stage.name());
                    return Err(Error::new(text)
                        .at(&entry_point.declared_at)
                        .at(&entry.first().declared_at));
                }
                None => entries.push(Entry {
                    module: String::new(),
                    variants: vec![variant],
                    inputs: Vec::new(),
                    outputs: Vec::new(),
                    vertex_buffers: Vec::new(),
                }),
            }
        }
    }
    match entries.iter().find(|entry| entry.variants.len() != entries[0].variants.len()) {
        None => Ok(entries),
        Some(entry) => {
            let (a, b) = (entries[0].first(), entry.first());
            let text = format!(
                "the entry points `{}` and `{}` are not both in every permutation",
                a.name, b.name
            );
            Err(Error::new(text).at(&b.declared_at).at(&a.declared_at))
        }
    }
}
