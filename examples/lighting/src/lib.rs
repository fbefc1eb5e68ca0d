//! Sunlight and ambient light, for shaders that include `<lighting/sun.hlsli>`.

/// The types of the headers.
pub mod shaders {
    include!(concat!(env!("OUT_DIR"), "/library.rs"));
}

pub use shaders::sun::Sun;

impl Sun {
    /// A warm sun that is in the direction of this unit vector, under a clear sky.
    pub fn afternoon(direction: [f32; 3]) -> Self {
        Self { direction, intensity: 0.8, color: [1.0, 0.93, 0.8], ambient: 0.35 }
    }
}
