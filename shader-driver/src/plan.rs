//! The units of a program, and the way from them to code that fits together.
//!
//! Invariant: a unit is compiled again only if linking or its peers change it.

use crate::error::Result;
use crate::permutation::{self, Axis};
use crate::unit::{Outcome, Shader, Unit, has_extension};
use crate::{link, peers};
use compiler_core::link::Linking;
use compiler_core::{EntryPoints, Peers, Stage};
use include_hlsl_bindgen::{Code, Options, Program, snake_name};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// A file of a program, and the entry points to take from it unless all are wanted.
#[derive(Clone, Debug)]
pub struct Part {
    pub path: PathBuf,
    /// What to take for its contents.
    pub text: Option<String>,
    pub is_spirv: bool,
    pub entries: Vec<(String, Option<Stage>)>,
}

/// What a program is compiled from.
#[derive(Clone, Debug)]
pub struct Variants {
    pub parts: Vec<Part>,
    pub axes: Vec<Axis>,
    pub options: compiler_core::Options,
}

compiler_core::stored_structs! {
    Part { path, text, is_spirv, entries }
    Variants { parts, axes, options }
}

impl Part {
    pub fn whole(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self { is_spirv: has_extension(&path, "spv"), path, text: None, entries: Vec::new() }
    }
}

/// Gives a macro a value in place of any that it had.
pub fn define(options: &mut compiler_core::Options, name: &str, value: String) {
    options.defines.retain(|define| define.0 != name);
    options.defines.push((name.into(), value));
}

impl Variants {
    /// Those of one permutation.
    pub fn units(&self, number: usize) -> impl Iterator<Item = Unit> {
        self.parts.iter().map(move |Part { path, text, is_spirv, entries }| {
            let mut options = self.options.clone();
            for (name, value) in permutation::defines(&self.axes, number) {
                define(&mut options, &name, value);
            }
            if !entries.is_empty() {
                options.entry_points = EntryPoints::Named(entries.clone());
            }
            if self.parts.len() > 1 {
                options.stage_io.linking = Linking::Apart;
            }
            let note = permutation::note(&self.axes, number);
            Unit {
                path: path.clone(),
                text: text.clone(),
                is_spirv: *is_spirv,
                options,
                permutation: number as u32,
                note,
            }
        })
    }
}

/// A program, or a file that is one by itself.
pub struct Planned {
    /// The names of its module and those around it, before they are made Rust names.
    pub module: Vec<String>,
    pub options: Options,
    pub variants: Variants,
    /// Ordered by permutation, then by file.
    pub units: Vec<Unit>,
    /// One for each unit, once they are compiled.
    pub outcomes: Vec<Outcome>,
    /// What the shaders that share its layouts declare.
    pub peers: Peers,
}

impl Planned {
    pub fn new(
        module: Vec<String>,
        parts: Vec<Part>,
        axes: Vec<Axis>,
        options: Options,
    ) -> Result<Self> {
        let count = permutation::count(&axes)?;
        let variants = Variants { parts, axes, options: options.for_compiler() };
        let units = (0..count).flat_map(|number| variants.units(number)).collect();
        Ok(Self { module, options, variants, units, outcomes: Vec::new(), peers: Peers::default() })
    }

    /// A file of which only the types and constants are wanted.
    pub fn header(module: Vec<String>, path: &Path, mut options: Options) -> Result<Self> {
        options.compiler.declarations_only = true;
        Self::new(module, vec![Part::whole(path)], Vec::new(), options)
    }

    /// The path of its Rust module, such as `post::blur`.
    pub fn rust_path(&self) -> String {
        self.module.iter().map(|name| snake_name(name)).collect::<Vec<_>>().join("::")
    }

    /// Its files, each in backticks.
    pub fn files(&self) -> String {
        let paths = self.variants.parts.iter().map(|part| format!("`{}`", part.path.display()));
        paths.collect::<Vec<_>>().join(" and ").replace('\\', "/")
    }

    /// Every file that it has read.
    pub fn files_read(&self) -> BTreeSet<&Path> {
        self.outcomes.iter().flat_map(Outcome::files).collect()
    }

    pub fn compiled(&self) -> Vec<(&Unit, &Outcome)> {
        self.units.iter().zip(&self.outcomes).collect()
    }

    /// `code` says where each shader's code is.
    pub fn for_generator<'a>(
        &'a self,
        code: &mut dyn FnMut(&'a Shader) -> Code<'a>,
    ) -> Program<'a> {
        let path: Vec<_> = self.module.iter().map(String::as_str).collect();
        let mut program = Program::new(&path, &self.options);
        for shader in self.outcomes.iter().flat_map(|outcome| &outcome.shaders) {
            program.add(&shader.interface, code(shader));
        }
        program.keyed_by(self.variants.axes.iter().map(Axis::for_generator).collect());
        program
    }
}

/// Gives every unit its outcome, of which `compile` makes one for each unit that it is given.
pub fn compile_all(plan: &mut [Planned], compile: &mut dyn FnMut(&[&Unit]) -> Vec<Outcome>) {
    let mut outcomes =
        compile(&plan.iter().flat_map(|it| &it.units).collect::<Vec<_>>()).into_iter();
    for program in plan.iter_mut() {
        program.outcomes = outcomes.by_ref().take(program.units.len()).collect();
    }
    let mut replace = |plan: &mut [Planned], units: &[Option<Unit>]| {
        let outcomes = compile(&units.iter().flatten().collect::<Vec<_>>());
        let places = plan.iter_mut().flat_map(|program| &mut program.outcomes).zip(units);
        let changed = places.filter(|(_, unit)| unit.is_some());
        changed.zip(outcomes).for_each(|((place, _), outcome)| *place = outcome);
    };
    let relinked: Vec<_> = plan.iter().flat_map(|it| link::relinked(&it.compiled())).collect();
    replace(plan, &relinked);
    let revised = revise_for_peers(plan, &relinked);
    replace(plan, &revised);
}

/// For each unit, the one to compile in its place if its peers change it. Tells each program its peers.
fn revise_for_peers(plan: &mut [Planned], relinked: &[Option<Unit>]) -> Vec<Option<Unit>> {
    let all = peers::of(&plan.iter().map(Planned::compiled).collect::<Vec<_>>());
    for (program, mut peers) in plan.iter_mut().zip(all) {
        peers.share_layouts(&program.variants.options.peers);
        program.peers = peers;
    }
    let units = plan
        .iter()
        .flat_map(|program| program.compiled().into_iter().map(move |it| (it, &program.peers)));
    let revise = |(((unit, outcome), peers), relinked): (_, &Option<Unit>)| {
        peers::revised(relinked.as_ref().unwrap_or(unit), outcome, peers)
    };
    units.zip(relinked).map(revise).collect()
}
