//! What a pipeline's layout lets a reloaded shader do.
//!
//! Invariant: with the option `reload`, it shows each resource to every stage that could take it
//! without another feature of the device.

use super::{Descriptor, Kind, Pipeline, Set, Stages};
use crate::options::{Api, Reload};
use compiler_core::interface::{Binding, Count};
use compiler_core::{Slot, Stage};

/// Which stages see each part of a program's pipeline layout.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    bindings: Vec<Visible>,
    push_stages: Vec<Stage>,
}

#[derive(Clone, Debug)]
struct Visible {
    slot: Slot,
    stages: Vec<Stage>,
    /// Each [`Kind`] that it can hold.
    kinds: Vec<u8>,
}

compiler_core::stored_structs! {
    Layout { bindings, push_stages }
    Visible { slot, stages, kinds }
}

impl Layout {
    pub(crate) fn of(pipeline: &Pipeline) -> Self {
        let visible = |it: &Descriptor| {
            let kinds = it.views.iter().chain([&it.binding.kind]).map(|kind| Kind::of(kind) as u8);
            let slot = Slot { set: it.binding.set, binding: it.binding.binding };
            Visible { slot, stages: it.stages.iter().copied().collect(), kinds: kinds.collect() }
        };
        let descriptors = pipeline.sets.iter().flat_map(|set| &set.descriptors);
        let push_stages = pipeline.push_constants.iter().flat_map(|range| &range.stages);
        Self {
            bindings: descriptors.map(visible).collect(),
            push_stages: push_stages.copied().collect(),
        }
    }

    /// The stages that see a descriptor of the binding's kind at its place, if there is one.
    pub fn stages_of(&self, binding: &Binding) -> Option<&[Stage]> {
        let (slot, kind) =
            (Slot { set: binding.set, binding: binding.binding }, Kind::of(&binding.kind));
        let holds = |it: &&Visible| {
            let is_part = matches!(kind, Kind::Sampler | Kind::SampledImage);
            it.kinds.contains(&(kind as u8))
                || is_part && it.kinds.contains(&(Kind::CombinedImageSampler as u8))
        };
        self.bindings.iter().filter(|it| it.slot == slot).find(holds).map(|it| &*it.stages)
    }

    /// The stages that see the push constants.
    pub fn push_stages(&self) -> &[Stage] {
        &self.push_stages
    }
}

impl Pipeline<'_> {
    /// Leaves room for edits that use a resource in another stage.
    pub(super) fn widen_for_reload(&mut self) {
        let options = self.program.options;
        if options.reload == Reload::Never {
            return;
        }
        let all: Stages = self.entries.iter().map(|entry| entry.first().stage).collect();
        let is_wgpu = options.wgsl || options.api == Some(Api::Wgpu);
        for set in &mut self.sets {
            let sees = |it: &Descriptor, stage: Stage| match it.kind() {
                Kind::InputAttachment => stage == Stage::Pixel,
                _ => !is_wgpu || wgpu_can_show(it, set, stage),
            };
            let widened =
                |it| Stages::from_iter(all.iter().copied().filter(|&stage| sees(it, stage)));
            let more: Vec<_> = set.descriptors.iter().map(widened).collect();
            set.descriptors.iter_mut().zip(more).for_each(|(it, stages)| it.stages.extend(stages));
        }
        if let Some(range) = &mut self.push_constants {
            // In wgpu each kind of pass has its own function to push them.
            let passes: Vec<_> =
                range.stages.iter().map(|&stage| stage == Stage::Compute).collect();
            let is_pushed =
                |stage: &&Stage| !is_wgpu || passes.contains(&(**stage == Stage::Compute));
            range.stages.extend(all.iter().filter(is_pushed));
        }
    }
}

/// What is unused may be left out of wgpu's layout, or lack what its use would decide.
fn wgpu_can_show(descriptor: &Descriptor, set: &Set, stage: Stage) -> bool {
    let has_no_array = || set.descriptors.iter().all(|it| it.binding.count == Count::One);
    let is_settled =
        descriptor.is_used || descriptor.kind() != Kind::StorageImage && has_no_array();
    is_settled && (!descriptor.is_writable() || matches!(stage, Stage::Pixel | Stage::Compute))
}
