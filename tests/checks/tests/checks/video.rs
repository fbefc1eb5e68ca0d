//! Compares `ExternalTexture` with a conversion on the CPU.

use compiler_core::Options;
use include_hlsl::bytemuck::{cast_slice, pod_read_unaligned};
use include_hlsl::video::{Range, Standard, VideoParams};
use tests::{Job, Result, Sampler, Texture};

const WIDTH: i32 = 7;
const HEIGHT: i32 = 5;

/// Loads each pixel, and samples its centre, from one pixel outside the frame on each side.
const SOURCE: &str = r#"
#include "include-hlsl/video.hlsli"
ExternalTexture video;
SamplerState nearest;
RWStructuredBuffer<float4> output;

[numthreads(9, 7, 1)]
void main(uint2 id : SV_GroupThreadID, uint i : SV_GroupIndex) {
    uint2 size;
    video.GetDimensions(size.x, size.y);
    output[2 * i] = video.Load(int2(id) - 1);
    output[2 * i + 1] = video.Sample(nearest, (id - 0.5) / size);
}"#;

/// A code that varies with the place and the channel.
fn code(x: i32, y: i32, channel: i32) -> u8 {
    (x * 53 + y * 101 + channel * 77 + x * y * 13).to_le_bytes()[0]
}

fn set_plane(
    job: &mut Job,
    name: &str,
    (width, height): (i32, i32),
    format: &str,
    channels: &[i32],
) {
    let mut bytes = Vec::new();
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        bytes.extend(channels.iter().map(|&channel| code(x, y, channel)));
    }
    let size = [width.cast_unsigned(), height.cast_unsigned(), 1];
    let texture = Texture { size, format: Some(format.into()), ..Texture::default() };
    job.set(name, &bytes).textures.insert(name.into(), texture);
}

fn compare(
    mut job: Job,
    params: VideoParams,
    expected: &dyn Fn(i32, i32) -> [f64; 4],
) -> Result<()> {
    let shaders = tests::compile(SOURCE, &Options::default())?;
    let repeat = Sampler { address: Default::default(), ..Sampler::default() };
    job.samplers.insert("nearest".into(), repeat);
    let results = job.set("video.params", cast_slice(&params.words())).run(&shaders)?;
    let colours = results["output"].chunks_exact(16).map(pod_read_unaligned::<[f32; 4]>);
    for (n, found) in (0..2 * (WIDTH + 2) * (HEIGHT + 2)).zip(colours) {
        let (x, y) = (n / 2 % (WIDTH + 2) - 1, n / 2 / (WIDTH + 2) - 1);
        let wanted = expected(x.clamp(0, WIDTH - 1), y.clamp(0, HEIGHT - 1));
        let is_near =
            |channel: usize| (f64::from(found[channel]) - wanted[channel]).abs() < 0.1 / 255.0;
        assert!((0..4).all(is_near), "{params:?} at {x},{y}: {found:?}, not {wanted:?}");
    }
    Ok(())
}

/// Solves the standard's definitions of luma and the colour differences for red, green and blue.
fn to_rgb([red, blue]: [f64; 2], range: Range, codes: [u8; 3]) -> [f64; 4] {
    let [y, cb, cr] = codes.map(f64::from);
    let (y, scale) = match range {
        Range::Limited => ((y - 16.0) / 219.0, 224.0),
        Range::Full => (y / 255.0, 255.0),
    };
    let r = y + 2.0 * (1.0 - red) * (cr - 128.0) / scale;
    let b = y + 2.0 * (1.0 - blue) * (cb - 128.0) / scale;
    let g = (y - red * r - blue * b) / (1.0 - red - blue);
    [r, g, b, 1.0].map(|channel| channel.clamp(0.0, 1.0))
}

#[test]
fn nv12_and_i420_in_every_standard_and_range() -> Result<()> {
    let standards = [
        (Standard::Bt601, [0.299, 0.114]),
        (Standard::Bt709, [0.2126, 0.0722]),
        (Standard::Bt2020, [0.2627, 0.0593]),
    ];
    let half = ((WIDTH + 1) / 2, (HEIGHT + 1) / 2);
    let mut nv12 = Job::default();
    set_plane(&mut nv12, "video.plane0", (WIDTH, HEIGHT), "r8", &[0]);
    let mut i420 = nv12.clone();
    set_plane(&mut nv12, "video.plane1", half, "rg8", &[1, 2]);
    set_plane(&mut i420, "video.plane1", half, "r8", &[1]);
    set_plane(&mut i420, "video.plane2", half, "r8", &[2]);
    for (standard, weights) in standards {
        for range in [Range::Limited, Range::Full] {
            let expected = |x, y| {
                to_rgb(
                    weights,
                    range,
                    [code(x, y, 0), code(x / 2, y / 2, 1), code(x / 2, y / 2, 2)],
                )
            };
            compare(nv12.clone(), VideoParams::nv12(standard, range), &expected)?;
            compare(i420.clone(), VideoParams::i420(standard, range), &expected)?;
        }
    }
    Ok(())
}

#[test]
fn rgba_is_passed_through() -> Result<()> {
    let mut job = Job::default();
    set_plane(&mut job, "video.plane0", (WIDTH, HEIGHT), "rgba8", &[0, 1, 2, 3]);
    let expected = |x, y| [0, 1, 2, 3].map(|channel| f64::from(code(x, y, channel)) / 255.0);
    compare(job, VideoParams::rgba(), &expected)
}
