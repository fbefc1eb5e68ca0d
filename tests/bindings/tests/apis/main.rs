//! Draws through each graphics crate, with nothing but the generated helpers.

mod devices;
mod formats;
mod heaps;
mod pipelines;
mod wgsl;
mod with_ash;
mod with_vulkano;
mod with_wgpu;

use support::Picture;

/// Includes the shader, and defines the data to draw it with.
macro_rules! scene {
    ($api:ident) => {
        include_hlsl::include_hlsl!(
            "tests/shaders/tinted.hlsl",
            api = $api,
            vertex_formats = { color = rgba8 },
            per_instance = Instance,
            dynamic_offsets = Frame,
            typed_buffers,
        );

        const SPEC: tinted::Spec = tinted::Spec { doubled: true, blue: 0.3 };
        const PUSH: tinted::Push = tinted::Push::new(0.4);
        /// One triangle that covers the target when the instance's matrix turns it, but not when
        /// the transpose does.
        const VERTICES: [tinted::Vertex; 3] = {
            let color = [0, 51, 0, 0];
            let new = tinted::Vertex::new;
            [new([-0.125, 8.0], color), new([-0.125, -24.0], color), new([0.375, 8.0], color)]
        };

        fn instances() -> [tinted::Instance; 1] {
            [tinted::Instance::new([[0.0, 8.0], [-0.125, 0.0]])]
        }

        /// The buffer's contents; the right ones are at [`crate::FRAME_OFFSET`].
        fn frames() -> Vec<tinted::Frame> {
            let mut frames = vec![
                tinted::Frame::default();
                crate::FRAME_OFFSET as usize / size_of::<tinted::Frame>()
            ];
            frames.push(tinted::Frame::new([0.0, 2.0]));
            frames
        }
    };
}
use scene;

const FRAME_OFFSET: u32 = 256;

/// The two elements of `layers`, and the target.
fn pictures() -> [Picture; 3] {
    [0, 102, 0].map(|red| Picture::from_fn(64, 4, |_, _| [red, 0, 0]))
}

fn check(picture: &Picture) -> support::Result {
    picture.check(&Picture { pixels: vec![[51, 102, 153, 204]; 64 * 4], ..*picture })
}
