//! `[WaveSize]`.
//!
//! Invariant: the sizes of a checked entry point are powers of two from 4 to 128, in order.

use crate::diagnostic::Diagnostics;
use crate::sema::tree::{Attribute, AttributeKind, Function};
use crate::{Options, ShaderModel, Stage};

/// The numbers of lanes with which a compute shader works.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WaveSize {
    /// The fewest.
    pub min: u32,
    /// The most.
    pub max: u32,
    /// The number to take if the device has it.
    pub preferred: Option<u32>,
}

impl WaveSize {
    fn new(attribute: &Attribute) -> Self {
        let min = attribute.int(0).unwrap_or(0);
        Self { min, max: attribute.int(1).unwrap_or(min), preferred: attribute.int(2) }
    }

    fn fault(self) -> Option<&'static str> {
        let sizes = [self.min, self.preferred.unwrap_or(self.min), self.max];
        if !sizes.iter().all(|size| size.is_power_of_two() && (4..=128).contains(size)) {
            Some("a wave size is a power of two from 4 to 128")
        } else if !sizes.is_sorted() {
            Some(
                "`WaveSize` takes the smallest size, the largest, and a preferred one between them",
            )
        } else {
            None
        }
    }
}

fn attributes(function: &Function) -> impl Iterator<Item = &Attribute> {
    function.result.attributes().iter().filter(|it| it.kind == AttributeKind::WaveSize)
}

pub(crate) fn declared(function: &Function) -> Option<WaveSize> {
    attributes(function).next().map(WaveSize::new)
}

pub(super) fn check(
    function: &Function,
    stage: Stage,
    options: &Options,
    diagnostics: &mut Diagnostics,
) {
    let Some(first) = attributes(function).next() else { return };
    let size = WaveSize::new(first);
    if options.shader_model < ShaderModel(6, 6) {
        diagnostics.error(first.span, "`WaveSize` needs shader model 6.6 or later");
    } else if let Some(other) = attributes(function).find(|it| WaveSize::new(it) != size) {
        diagnostics.error(other.span, "this `WaveSize` differs from the one before");
    } else if stage != Stage::Compute {
        diagnostics.error(first.span, "only a compute shader can have a `WaveSize`");
    } else if !options.abilities().has_wave_size {
        diagnostics.error(
            first.span,
            format!("{} cannot choose the size of a wave", options.abilities().name),
        );
    } else if let Some(fault) = size.fault() {
        diagnostics.error(first.span, fault);
    }
}
