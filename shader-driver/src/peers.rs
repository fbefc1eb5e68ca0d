//! Makes the WGSL of shaders that share a layout declare it alike.
//!
//! Those are the files and permutations of one program, and all programs for a set that is in one header.
//! Invariant: a unit is compiled again only if that changes it.

use crate::unit::{Outcome, Unit};
use compiler_core::{Interface, Peers};
use std::collections::BTreeMap;
use std::path::Path;

type Units<'a> = [(&'a Unit, &'a Outcome)];

fn interfaces<'a>(units: &'a Units) -> impl Iterator<Item = &'a Interface> {
    let shaders = units.iter().flat_map(|(_, outcome)| &outcome.shaders);
    shaders.filter(|shader| shader.wgsl.is_some()).map(|shader| &shader.interface)
}

/// The sets whose bindings are all in one header, each with that header; an empty path if there is only a heap.
fn header_sets<'a>(units: &'a Units) -> Vec<(u32, &'a Path)> {
    let mut files = BTreeMap::new();
    let bindings = || interfaces(units).flat_map(|interface| &interface.bindings);
    for binding in bindings().filter(|it| !it.is_in_heap()) {
        let file = binding.declared_at.as_ref().map(|it| &*it.file);
        files.entry(binding.set).or_insert(file).take_if(|first| Some(*first) != file);
    }
    for binding in bindings().filter(|it| it.is_in_heap()) {
        files.entry(binding.set).or_insert(Some(Path::new("")));
    }
    let is_header = |file: &&Path| units.iter().all(|(unit, _)| unit.path != *file);
    files.into_iter().filter_map(|(set, file)| Some((set, file.filter(is_header)?))).collect()
}

/// For each program, what its shaders must agree with.
pub fn of(programs: &[Vec<(&Unit, &Outcome)>]) -> Vec<Peers> {
    let own: Vec<_> =
        programs.iter().map(|units| (Peers::of(interfaces(units)), header_sets(units))).collect();
    let mut shared = BTreeMap::<_, Peers>::new();
    for (peers, sets) in &own {
        sets.iter().for_each(|key| shared.entry(key).or_default().share_sets(peers, &[key.0]));
    }
    let complete = |(peers, sets): &(Peers, Vec<_>)| {
        let mut peers = peers.clone();
        sets.iter().for_each(|key: &(u32, &Path)| peers.share_sets(&shared[key], &[key.0]));
        peers
    };
    own.iter().map(complete).collect()
}

/// The unit to compile in place of one that gave `outcome`, if `peers` change it.
pub fn revised(unit: &Unit, outcome: &Outcome, peers: &Peers) -> Option<Unit> {
    interfaces(&[(unit, outcome)]).any(|interface| peers.would_change(interface)).then(|| {
        let mut unit = unit.clone();
        unit.options.peers = peers.clone();
        unit
    })
}
