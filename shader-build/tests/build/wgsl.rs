//! Programs for wgpu, whose files must declare alike what they share.

use crate::*;
use shader_build::Program;

const SHADOW: &str =
    "Texture2D<float> shadow : register(t0); SamplerComparisonState less : register(s1);";
const VERTEX: &str = "float4 main(out float value : A) : SV_Position { value = 1; return 0; }";
const FLAT_PIXEL: &str =
    "float4 main(nointerpolation float value : A) : SV_Target { return value; }";

/// The texts that a build for wgpu writes.
fn texts(project: &Project, programs: Vec<Program>) -> Vec<String> {
    let mut build = project.build();
    programs.into_iter().fold(build.option("api = wgpu"), Build::program).try_compile().unwrap();
    project.spirv().into_iter().map(|bytes| String::from_utf8(bytes).unwrap()).collect()
}

fn two_stages() -> Program {
    Program::new("a").file("shaders/vs.hlsl").file("shaders/ps.hlsl")
}

#[test]
fn stages_in_two_files_interpolate_alike() {
    let project = Project::new(&[("shaders/vs.hlsl", VERTEX), ("shaders/ps.hlsl", FLAT_PIXEL)]);
    let texts = texts(&project, vec![two_stages()]);
    assert_eq!(texts.iter().filter(|text| text.contains("@interpolate(flat)")).count(), 2);
    assert_has(&project.bindings(), &["include_str!", "pub const WGSL"]);
}

#[test]
fn a_header_s_texture_is_depth_in_every_program() {
    let shader = |value| {
        format!("#include \"shadow.hlsli\"\nfloat4 main() : SV_Target {{ return {value}; }}")
    };
    let project = Project::new(&[
        ("shaders/shadow.hlsli", SHADOW),
        ("shaders/lit.hlsl", &shader("shadow.SampleCmp(less, 0, 0)")),
        ("shaders/shown.hlsl", &shader("shadow[uint2(0, 0)]")),
    ]);
    let texts = texts(&project, Vec::new());
    assert!(texts.len() > 1 && texts.iter().all(|text| text.contains("texture_depth_2d")));
}

#[test]
fn every_permutation_takes_every_constant() {
    let source = format!(
        "#if N\n[[vk::constant_id(5)]] const uint K = 1;\n#else\n#define K 2\n#endif\n{}",
        writer("K")
    );
    let project = Project::new(&[("shaders/a.hlsl", &source)]);
    let texts = texts(&project, vec![Program::new("a").file("shaders/a.hlsl").values("N", [0, 1])]);
    assert_eq!(texts.iter().filter(|text| text.contains("@id(5) override")).count(), 2);
}

#[test]
fn what_a_browser_lacks_is_an_error_only_there() {
    let project =
        Project::new(&[("shaders/a.hlsl", &writer("uint(uint64_t(result[1]) * result[2] >> 32)"))]);
    assert_eq!(texts(&project, Vec::new()).len(), 1);
    assert_has(
        &project.bindings(),
        &["compile_error!", "WebGPU does not support 64-bit integers", "a.hlsl:2"],
    );
}

#[cfg(feature = "reload")]
#[test]
fn reloading_a_pixel_shader_changes_its_vertex_shader() {
    let project = Project::new(&[("shaders/vs.hlsl", VERTEX), ("shaders/ps.hlsl", FLAT_PIXEL)]);
    texts(&project, vec![two_stages()]);
    let mut watcher =
        shader_build::Watcher::from_recipes(&fs::read(project.path("out/shaders.reload")).unwrap());
    project.write("shaders/ps.hlsl", FLAT_PIXEL.replace("nointerpolation", "centroid"));
    let new = next_change(&mut watcher).result.unwrap();
    assert!(new.wgsl("vertex", 0).unwrap().contains("@interpolate(perspective, centroid)"));
    assert_eq!(new.spirv("vertex", 0), None);
}
