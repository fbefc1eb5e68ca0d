//! What a pipeline's device must provide.
//!
//! Invariant: only generated code makes these values, so fields can be added.

use crate::Stages;
use core::ffi::CStr;
use core::ops::RangeInclusive;

/// What a Vulkan device must have for a pipeline, and what must be enabled on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Requirements {
    /// The oldest Vulkan version of the instance and the device: `(1, 2)` or `(1, 3)`.
    pub version: (u32, u32),
    /// Device features as ash and vulkano spell them, such as `shader_int64`.
    pub features: &'static [&'static str],
    /// Device extensions, such as `VK_KHR_ray_query`.
    pub extensions: &'static [&'static CStr],
    /// Device properties that must be true, such as `shader_denorm_preserve_float32`.
    pub properties: &'static [&'static str],
    /// The kinds of wave operation that must be supported, such as `ballot`.
    pub subgroup_operations: &'static [&'static str],
    /// The stages in which they must be.
    pub subgroup_stages: Stages,
    /// The `[WaveSize]` of each compute shader that has one.
    pub wave_sizes: &'static [WaveSize],
}

impl Requirements {
    #[doc(hidden)]
    #[must_use]
    pub const fn new(
        version: (u32, u32),
        features: &'static [&'static str],
        extensions: &'static [&'static CStr],
        properties: &'static [&'static str],
        subgroup_operations: &'static [&'static str],
        subgroup_stages: Stages,
        wave_sizes: &'static [WaveSize],
    ) -> Self {
        Self {
            version,
            features,
            extensions,
            properties,
            subgroup_operations,
            subgroup_stages,
            wave_sizes,
        }
    }
}

/// The numbers of lanes with which a compute shader works: its `[WaveSize]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    #[doc(hidden)]
    #[must_use]
    pub const fn new(min: u32, max: u32, preferred: Option<u32>) -> Self {
        Self { min, max, preferred }
    }

    /// The size to ask for on a device that has `minSubgroupSize..=maxSubgroupSize`, if any fits: the
    /// preferred one, or else the largest.
    ///
    /// ```
    /// let size = include_hlsl::WaveSize::new(16, 64, Some(32)); // [WaveSize(16, 64, 32)]
    /// assert_eq!(size.choose(32..=64), Some(32));
    /// assert_eq!(size.choose(8..=16), Some(16));
    /// assert_eq!(size.choose(8..=8), None);
    /// ```
    #[must_use]
    pub fn choose(self, supported: RangeInclusive<u32>) -> Option<u32> {
        let both = self.min.max(*supported.start())..=self.max.min(*supported.end());
        self.preferred.into_iter().chain([*both.end()]).find(|size| both.contains(size))
    }
}
