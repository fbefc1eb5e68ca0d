//! Pictures on the CPU.

use crate::Result;

/// Opaque RGBA pixels, row by row from the top.
#[derive(Clone)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<[u8; 4]>,
}

impl Picture {
    /// The picture whose pixel at `x, y` has this colour.
    pub fn from_fn(width: u32, height: u32, color: impl Fn(u32, u32) -> [u8; 3]) -> Self {
        let colors = (0..width * height).map(|at| color(at % width, at / width));
        Self { width, height, pixels: colors.map(|[r, g, b]| [r, g, b, 255]).collect() }
    }

    /// A disc on a chequerboard, 256 by 180, with sharp edges in every direction.
    pub fn test_card() -> Self {
        Self::from_fn(256, 180, |x, y| match (x.abs_diff(150), y.abs_diff(80)) {
            (dx, dy) if dx * dx + dy * dy < 50 * 50 => [250, 120, 20],
            _ if (x / 32 + y / 32) % 2 == 0 => [20, 40, 90],
            _ => [x as u8, 220, 255 - y as u8],
        })
    }

    /// A picture of the same size with these bytes.
    pub fn with_bytes(&self, bytes: &[u8]) -> Self {
        Self { pixels: bytes.as_chunks().0.to_vec(), ..*self }
    }

    /// The bytes of the pixels.
    pub fn bytes(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    /// The pixel at `x, y`.
    pub fn at(&self, x: u32, y: u32) -> [u8; 4] {
        self.pixels[(y * self.width + x) as usize]
    }

    /// What `blur.hlsl` computes with `srgb`, first across and then down.
    pub fn blurred(&self, radius: i32, sigma: f32) -> Self {
        self.blurred_along([1, 0], radius, sigma).blurred_along([0, 1], radius, sigma)
    }

    fn blurred_along(&self, [dx, dy]: [i32; 2], radius: i32, sigma: f32) -> Self {
        let weight = |i: i32| (-0.5 * (i * i) as f32 / (sigma * sigma)).exp();
        let total: f32 = (-radius..=radius).map(weight).sum();
        Self::from_fn(self.width, self.height, |x, y| {
            [0, 1, 2].map(|channel| {
                let light = (-radius..=radius).map(|i| {
                    let x = x.saturating_add_signed(i * dx).min(self.width - 1);
                    let y = y.saturating_add_signed(i * dy).min(self.height - 1);
                    weight(i) * f32::from(self.at(x, y)[channel]).powi(2)
                });
                (light.sum::<f32>() / total).sqrt().round() as u8
            })
        })
    }

    /// Fails unless every channel is within rounding of `expected`.
    pub fn check(&self, expected: &Self) -> Result {
        let differs = |(a, b): (&u8, &u8)| a.abs_diff(*b) > 2;
        if self.pixels.len() != expected.pixels.len() {
            return Err("the picture has the wrong size".into());
        }
        let Some(byte) = self.bytes().iter().zip(expected.bytes()).position(differs) else {
            return Ok(());
        };
        let (x, y) = (byte as u32 / 4 % self.width, byte as u32 / 4 / self.width);
        Err(format!("pixel {x}, {y} is {:?}, not {:?}", self.at(x, y), expected.at(x, y)).into())
    }

    /// Writes a PNG file, and says so.
    pub fn save(&self, path: &str) -> Result {
        let mut encoder = png::Encoder::new(std::fs::File::create(path)?, self.width, self.height);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.bytes())?;
        writer.finish()?;
        println!("wrote {path}");
        Ok(())
    }
}
