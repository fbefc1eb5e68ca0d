//! Entry points, sets and vertex buffers, and the forms of the macro.

#![forbid(unsafe_code)]

use include_hlsl::{BindingKind, Count, Stage, Stages, include_hlsl, include_hlsl_spirv};

include_hlsl!("shaders/layouts.hlsl", array_sizes = { pages = 16 }, dynamic_offsets = Scene);
include_hlsl!(
    "shaders/draw.hlsl",
    vertex_formats = { Vertex.color = rgba8, uv = "rg16f" },
    per_instance = [Instance],
    rename = { pixelMain = shade },
);

#[test]
fn an_entry_point_has_its_words_and_its_size() {
    use layouts::main;
    assert_eq!((main::NAME, main::STAGE, main::SPIRV[0]), ("main", Stage::Compute, 0x0723_0203));
    assert_eq!(include_hlsl::bytemuck::cast_slice::<_, u8>(main::SPIRV), main::SPIRV_BYTES);
    assert_eq!(main::workgroups_for([9, 2, u32::MAX]), [3, 1, u32::MAX]);
    assert!(main::CAPABILITIES.contains(&"RuntimeDescriptorArray"));
    assert!(layouts::REQUIREMENTS.features.contains(&"runtime_descriptor_array"));
}

#[test]
fn register_classes_are_apart_and_unused_bindings_stay() {
    use layouts::set0::{MORE_LIGHTS, RESULTS, SCENE, UNUSED};
    assert_eq!([SCENE, MORE_LIGHTS, UNUSED, RESULTS].map(|it| it.binding), [0, 100, 104, 300]);
    assert_eq!((UNUSED.used, UNUSED.stages), (false, Stages::default()));
    assert_eq!(SCENE.kind, BindingKind::UniformBufferDynamic);
    assert_eq!(SCENE.min_size as usize, size_of::<layouts::Scene>());
    assert_eq!(layouts::set1::PAGES.count, Count::Unbounded(Some(16)));
}

#[test]
fn only_the_append_buffer_has_a_counter() {
    let names = layouts::set0::BINDINGS.iter().map(|binding| binding.name);
    assert_eq!(Vec::from_iter(names.filter(|name| name.contains('.'))), ["results.counter"]);
    assert_eq!(layouts::set0::RESULTS_COUNTER.min_size, 4);
}

#[test]
fn stages_of_one_file_share_their_sets() {
    let resources = draw::set0::Resources { camera: 'c', previous: 'p' };
    let stages = resources.into_array().map(|(binding, resource)| (binding.stages, resource));
    assert_eq!(stages, [(Stages::of(&[Stage::Vertex]), 'c'), (Stages::of(&[Stage::Pixel]), 'p')]);
    assert_eq!((draw::shade::NAME, draw::shade::STAGE), ("pixelMain", Stage::Pixel));
    assert_eq!(draw::shade::INPUTS[0].ty, "float4");
}

#[test]
fn a_cbuffer_may_have_the_name_of_a_struct() {
    let block = draw::CameraBlock { camera: draw::Camera::default() };
    assert_eq!(size_of_val(&block), 64);
}

#[test]
fn vertex_buffers_follow_the_structs() {
    let buffers = draw::vertex_main::VERTEX_BUFFERS;
    let strides = [
        size_of::<draw::Vertex>(),
        size_of::<draw::Instance>(),
        size_of::<draw::VertexMainInput>(),
    ];
    assert_eq!(strides, [20, 48, 4]);
    let steps = buffers.iter().map(|buffer| (buffer.stride, buffer.per_instance));
    assert_eq!(Vec::from_iter(steps), [(20, false), (48, true), (4, false)]);
    let attributes = buffers.iter().flat_map(|buffer| buffer.attributes);
    let attributes = Vec::from_iter(attributes.map(|it| (it.location, it.offset, it.format)));
    assert_eq!(attributes[..3], [(0, 0, "rgb32f"), (1, 12, "rgba8"), (2, 16, "rg16f")]);
    assert_eq!(attributes[5..], [(5, 32, "rgba32f"), (6, 0, "r32f")]);
    assert_eq!(draw::Vertex::new([0.0; 3], [1, 2, 3, 4], [1.0, 0.0]).uv[0].to_bits(), 0x3c00);
}

#[test]
fn the_expression_form_gives_the_same_words() {
    const WORDS: &[u32] = include_hlsl_spirv!("shaders/draw.hlsl", entry = pixelMain);
    assert_eq!(WORDS, draw::shade::SPIRV);
}

#[test]
fn options_reach_the_compiler() {
    let version = |words: &[u32]| words[1] >> 8;
    assert_eq!(version(include_hlsl_spirv!("shaders/blur.hlsl")), 0x105);
    assert_eq!(version(include_hlsl_spirv!("shaders/blur.hlsl", vulkan = "1.0")), 0x100);
    assert_eq!(version(include_hlsl_spirv!("shaders/blur.hlsl", vulkan = 1.3)), 0x106);
    include_hlsl!("shaders/blur.hlsl", name = text, wgsl);
    assert!(text::main::WGSL.contains("@compute @workgroup_size(8, 8, 1)"));

    include_hlsl!(
        "shaders/configured.hlsl",
        defines = { WIDTH = 2 * 8, TALL, NEGATIVE = "1 - -2" },
        include = ["shaders/include"],
        shifts = { u = 7 },
    );
    assert_eq!(configured::main::WORKGROUP_SIZE, [16, 3, 5]);
    assert_eq!(configured::set0::RESULT.binding, 8);
}

#[test]
fn a_path_passes_through_a_macro_and_may_start_at_the_manifest() {
    macro_rules! shader {
        ($visibility:vis $name:ident = $path:literal) => {
            include_hlsl!($path, name = $name, visibility = $visibility);
        };
    }
    shader!(pub(crate) near = "shaders/wide.hlsl");
    shader!(pub far = "tests/shaders/wide.hlsl");
    assert_eq!(near::main::SPIRV, far::main::SPIRV);
}

#[cfg(feature = "reflect")]
#[test]
fn another_compilers_module_gets_the_same_bindings() {
    include_hlsl::include_spirv!("shaders/scale.spv", math = glam);
    assert_eq!(scale::main::SPIRV_BYTES, include_bytes!("shaders/scale.spv"));
    assert_eq!((scale::set1::BINDINGS[0].binding, scale::Points::POINTS_OFFSET), (2, 16));
    assert_eq!(scale::Spec::default(), scale::Spec { clamp: true });
    let push =
        scale::Push::new(glam::Mat3::from_cols(glam::Vec3::Y, glam::Vec3::Z, glam::Vec3::X), 2.0);
    assert_eq!((push.transform[0].get(), push.gain), ([0.0, 1.0, 0.0], 2.0));
}
