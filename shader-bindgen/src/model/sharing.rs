//! The sets that several programs share, so that one is bound once for all their pipelines.
//!
//! Invariant: a set is shared only if all programs that have it declare it alike.

use super::{Descriptor, Pipeline, PushConstants, Set};
use crate::options::Api;
use crate::types::Places;
use std::collections::BTreeMap;

/// The header that declares a set, which is none if only a heap is in it, and its number.
type Identity = (Option<Vec<String>>, u32);

fn identity(set: &Set) -> Option<Identity> {
    let has_only_heaps = || declared(set).all(|it| it.binding.declared_at.is_none());
    let is_shareable = set.header.is_some()
        || set.descriptors.iter().any(Descriptor::is_in_heap) && has_only_heaps();
    is_shareable.then(|| (set.header.clone(), set.number))
}

fn declared(set: &Set) -> impl Iterator<Item = &Descriptor> {
    set.descriptors.iter().filter(|it| !it.is_in_heap())
}

/// Gives a set that is all in one header the stages and the heap of every program. A set that macros
/// or options make differ stays with each program.
pub(crate) fn share_sets(pipelines: &mut [Pipeline], places: &Places) {
    let mut shared = BTreeMap::<Identity, Option<(Set, Option<Api>)>>::new();
    for pipeline in pipelines.iter() {
        let (api, path) = (pipeline.program.options.api, &pipeline.program.path);
        for set in &pipeline.sets {
            let Some(identity) = identity(set) else { continue };
            let header = identity.0.clone().or_else(|| Some(path.clone()));
            let first = shared
                .entry(identity)
                .or_insert_with(|| Some((Set { header, ..set.clone() }, api)));
            first.take_if(|(first, first_api)| *first_api != api || !join(first, set, api, places));
        }
    }
    for set in pipelines.iter_mut().flat_map(|pipeline| &mut pipeline.sets) {
        match identity(set).and_then(|identity| shared.get_mut(&identity)) {
            Some(Some((joined, _))) => {
                *set = joined.clone();
                joined.is_written = true;
            }
            _ => set.header = None,
        }
    }
    make_compatible(pipelines);
}

/// Adds what `other` does with the set to `all`, and tells whether they can be one.
fn join(all: &mut Set, other: &Set, api: Option<Api>, places: &Places) -> bool {
    let mut types = declared(other).filter_map(|it| it.content.as_ref()?.ty.definition());
    let is_alike = declared(all).map(declaration).eq(declared(other).map(declaration));
    if !is_alike || !types.all(|id| places.header(id).is_some()) {
        return false;
    }
    let descriptors = all.descriptors.iter_mut().filter(|it| !it.is_in_heap());
    descriptors.zip(declared(other)).for_each(|(first, descriptor)| first.join_use(descriptor));
    other.descriptors.iter().filter(|it| it.is_in_heap()).all(|it| all.add_to_heap(it, api).is_ok())
}

/// What decides its layout and Rust type, apart from its use.
fn declaration(it: &Descriptor) -> impl PartialEq {
    let shape = it.image().map(|image| (image.dimension, image.arrayed, &image.format));
    let slot =
        (it.binding.binding, it.binding.count, it.capacity, it.is_unfilterable, it.is_external);
    (&it.field, it.kind(), slot, shape, &it.content)
}

/// Vulkan keeps a set bound across pipelines only if they have the same sets before it and the same
/// range of push constants. wgpu and vulkano bind again by themselves.
fn make_compatible(pipelines: &mut [Pipeline]) {
    let mut pipelines: Vec<_> =
        pipelines.iter_mut().filter(|it| it.program.options.api == Some(Api::Ash)).collect();
    let mut before = BTreeMap::<Identity, Vec<Set>>::new();
    for sets in pipelines.iter().map(|pipeline| &pipeline.sets) {
        let shared = &sets[..sets.iter().take_while(|set| set.header.is_some()).count()];
        for (at, set) in shared.iter().enumerate().skip(1) {
            let known = before.entry((set.header.clone(), set.number)).or_default();
            if known.len() < at {
                *known =
                    shared[..at].iter().map(|it| Set { is_written: true, ..it.clone() }).collect();
            }
        }
    }
    let mut ranges = BTreeMap::<Identity, PushConstants>::new();
    let first_shared = |pipeline: &Pipeline| {
        pipeline
            .sets
            .first()
            .filter(|set| set.header.is_some())
            .map(|set| (set.header.clone(), set.number))
    };
    for pipeline in &mut pipelines {
        let missing = first_shared(pipeline).and_then(|first| before.get(&first));
        pipeline.sets.splice(..0, missing.into_iter().flatten().cloned());
        if let (Some(first), Some(own)) = (first_shared(pipeline), &pipeline.push_constants) {
            ranges.entry(first).or_default().cover(own);
        }
    }
    for pipeline in &mut pipelines {
        if let Some(range) = first_shared(pipeline).and_then(|first| ranges.get(&first)) {
            pipeline.push_constants.get_or_insert_default().cover(range);
        }
    }
}

impl PushConstants {
    fn cover(&mut self, other: &Self) {
        self.stages.extend(&other.stages);
        self.size = self.size.max(other.size);
    }
}
