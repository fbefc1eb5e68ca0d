//! The shapes of textures, and how a sampler reads them.
//!
//! Invariant: it is Vulkan's arithmetic with exact weights, where a device may keep eight bits of them.

/// How texels are laid out: row by row, then by depth or layer, then by level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Width, height and depth.
    pub size: [u32; 3],
    /// The elements of a texture array.
    pub layers: u32,
    /// The levels, each half as large as the one before.
    pub mips: u32,
}

impl Shape {
    pub(super) fn size_at(self, mip: u32) -> [u32; 3] {
        self.size.map(|side| side.checked_shr(mip).unwrap_or(0).max(1))
    }

    /// The texels of the levels before `mip`.
    pub(super) fn texels_before(self, mip: u32) -> u64 {
        let texels = |mip| {
            self.size_at(mip)
                .iter()
                .fold(u64::from(self.layers), |all, &side| all.saturating_mul(side.into()))
        };
        (0..mip.min(u32::BITS)).map(texels).fold(0, u64::saturating_add)
    }

    /// The number of a texel, if there is one.
    pub(super) fn index(self, position: [i64; 3], layer: i64, mip: i64) -> Option<u64> {
        let mip = u32::try_from(mip).ok().filter(|&it| it < self.mips)?;
        let [width, height, depth] = self.size_at(mip);
        let steps = [
            (layer, self.layers),
            (position[2], depth),
            (position[1], height),
            (position[0], width),
        ];
        let inner = |outer: u64, (at, count): (i64, u32)| {
            Some(
                outer * u64::from(count)
                    + u64::try_from(at).ok().filter(|&it| it < count.into())?,
            )
        };
        Some(steps.into_iter().try_fold(0, inner)? + self.texels_before(mip))
    }
}

/// What lies outside a texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Edge {
    /// The nearest texel.
    #[default]
    Clamp,
    /// The texture again.
    Repeat,
    /// Its mirror image.
    Mirror,
    /// Zeros.
    Border,
}

/// The state of a sampler. The default takes the nearest texel, clamps, and compares by `<=`.
#[derive(Clone, Copy, Debug)]
pub struct Sampler {
    /// Whether it blends texels and levels.
    pub linear: bool,
    /// What lies outside.
    pub edge: Edge,
    /// Whether a reference passes against a texel.
    pub compare: fn(f32, f32) -> bool,
}

impl Default for Sampler {
    fn default() -> Self {
        Self { linear: false, edge: Edge::Clamp, compare: |reference, texel| reference <= texel }
    }
}

/// Far outside any texture, and far from overflowing.
const FARTHEST: f64 = (1u64 << 40) as f64;

impl Sampler {
    /// Where a texel is taken from, along an axis of `size` texels.
    pub(super) fn wrap(self, at: i64, size: u32) -> i64 {
        let size = i64::from(size);
        match self.edge {
            Edge::Clamp => at.clamp(0, size - 1),
            Edge::Repeat => at.rem_euclid(size),
            Edge::Mirror => at.rem_euclid(2 * size).min((-1 - at).rem_euclid(2 * size)),
            Edge::Border => at,
        }
    }

    /// The two levels that are read, with their weights.
    pub(super) fn levels(self, lod: f64, mips: u32) -> [(u32, f64); 2] {
        let lod = if lod > 0.0 { lod.min((mips - 1).into()) } else { 0.0 };
        let lod = if self.linear { lod } else { (lod - 0.5).ceil() };
        [(lod as u32, 1.0 - lod.fract()), (lod as u32 + 1, lod.fract())]
    }
}

/// The first of the two texels around a coordinate, and the weight of the second.
pub(super) fn footprint(coordinate: f64, size: u32, blends: bool) -> (i64, f64) {
    let at = coordinate * f64::from(size) - if blends { 0.5 } else { 0.0 };
    let at = if at.is_nan() { 0.0 } else { at.clamp(-FARTHEST, FARTHEST) };
    (at.floor() as i64, if blends { at - at.floor() } else { 0.0 })
}
