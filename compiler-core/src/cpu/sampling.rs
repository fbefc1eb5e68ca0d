//! The shapes of textures, and how a sampler reads them.
//!
//! Invariant: it is Vulkan's arithmetic with exact weights, where a device may keep eight bits of them.

/// How texels are laid out: row by row, then by depth or layer, then by level. The samples of one are together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Width, height and depth.
    pub size: [u32; 3],
    /// The elements of a texture array. A cube counts as its six faces: +x, -x, +y, -y, +z and -z.
    pub layers: u32,
    /// The levels, each half as large as the one before.
    pub mips: u32,
    /// Those of each texel.
    pub samples: u32,
}

impl Shape {
    /// One layer, level and sample of this width, height and depth.
    pub const fn new(size: [u32; 3]) -> Self {
        Self { size, layers: 1, mips: 1, samples: 1 }
    }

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
    /// Its mirror image once, and then the nearest texel of that.
    MirrorOnce,
    /// Zeros.
    Border,
}

/// How neighbouring texels or levels are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    /// The closer one is taken.
    Nearest,
    /// They are blended.
    Linear,
}

/// The state of a sampler.
#[derive(Clone, Copy, Debug)]
pub struct Sampler {
    /// For texels that are larger than a pixel.
    pub mag_filter: Filter,
    /// For smaller ones.
    pub min_filter: Filter,
    /// For levels.
    pub mip_filter: Filter,
    /// What lies outside.
    pub edge: Edge,
    /// What is added to the level of detail.
    pub lod_bias: f32,
    /// The least and the greatest level of detail.
    pub lod_range: [f32; 2],
    /// Whether a reference passes against a texel.
    pub compare: fn(f32, f32) -> bool,
}

/// Far outside any texture, and far from overflowing.
const FARTHEST: f64 = (1u64 << 40) as f64;

impl Sampler {
    /// It takes the nearest texel, clamps, and compares by `<=`.
    pub const NEAREST: Self = Self::filtered(Filter::Nearest);
    /// The same, but it blends texels and levels.
    pub const LINEAR: Self = Self::filtered(Filter::Linear);

    const fn filtered(filter: Filter) -> Self {
        Self {
            mag_filter: filter,
            min_filter: filter,
            mip_filter: filter,
            edge: Edge::Clamp,
            lod_bias: 0.0,
            lod_range: [0.0, f32::INFINITY],
            compare: |reference, texel| reference <= texel,
        }
    }

    /// The level of detail that it makes of the shader's.
    pub(super) fn adjusted(self, lod: f64) -> f64 {
        (lod + f64::from(self.lod_bias)).max(self.lod_range[0].into()).min(self.lod_range[1].into())
    }

    pub(super) fn blends_at(self, lod: f64) -> bool {
        Filter::Linear == if lod > 0.0 { self.min_filter } else { self.mag_filter }
    }

    /// Where a texel is taken from, along an axis of `size` texels.
    pub(super) fn wrap(self, at: i64, size: u32) -> i64 {
        let size = i64::from(size);
        match self.edge {
            Edge::Clamp => at.clamp(0, size - 1),
            Edge::Repeat => at.rem_euclid(size),
            Edge::Mirror => at.rem_euclid(2 * size).min((-1 - at).rem_euclid(2 * size)),
            Edge::MirrorOnce => at.max(-1 - at).min(size - 1),
            Edge::Border => at,
        }
    }

    /// The two levels that are read, with their weights.
    pub(super) fn levels(self, lod: f64, mips: u32) -> [(u32, f64); 2] {
        let lod = if lod > 0.0 { lod.min((mips - 1).into()) } else { 0.0 };
        let lod = if self.mip_filter == Filter::Linear { lod } else { (lod - 0.5).ceil() };
        [(lod as u32, 1.0 - lod.fract()), (lod as u32 + 1, lod.fract())]
    }
}

/// The first of the two texels around a coordinate, and the weight of the second.
pub(super) fn footprint(coordinate: f64, size: u32, blends: bool) -> (i64, f64) {
    let at = coordinate * f64::from(size) - if blends { 0.5 } else { 0.0 };
    let at = if at.is_nan() { 0.0 } else { at.clamp(-FARTHEST, FARTHEST) };
    (at.floor() as i64, if blends { at - at.floor() } else { 0.0 })
}
