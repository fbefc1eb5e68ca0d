//! All that it takes to compile a program again, and to tell whether the result still fits the host.
//!
//! Invariant: what permutations have in common is stored once.

use crate::plan::{Planned, Variants};
use crate::sources::Observation;
use compiler_core::Interface;
use compiler_core::stored::Stored;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct Recipe {
    /// Where relative paths start.
    pub root: PathBuf,
    pub module: String,
    pub variants: Variants,
    pub observations: Vec<Observation>,
    pub interfaces: Vec<Interface>,
    /// For each permutation, the places of its modules' interfaces.
    pub permutations: Vec<Vec<u32>>,
}

compiler_core::stored_structs!(Recipe {
    root,
    module,
    variants,
    observations,
    interfaces,
    permutations
});

impl Recipe {
    pub fn new(program: &Planned, root: &Path) -> Self {
        let (mut interfaces, mut known) = (Vec::new(), BTreeMap::new());
        let mut place = |interface: &Interface| {
            *known.entry(interface.to_bytes()).or_insert_with(|| {
                interfaces.push(interface.clone());
                interfaces.len() as u32 - 1
            })
        };
        let permutations = program.outcomes.chunks(program.variants.parts.len()).map(|outcomes| {
            let shaders = outcomes.iter().flat_map(|outcome| &outcome.shaders);
            shaders.map(|shader| place(&shader.interface)).collect()
        });
        let permutations = permutations.collect();
        let observations: BTreeSet<_> =
            program.outcomes.iter().flat_map(|it| &it.observations).collect();
        // A shader that is reloaded must fit the layouts as they are now.
        let mut variants = program.variants.clone();
        variants.options.peers.share_layouts(&program.peers);
        let observations = observations.into_iter().cloned().collect();
        Self {
            root: root.into(),
            module: program.rust_path(),
            variants,
            observations,
            interfaces,
            permutations,
        }
    }
}
