//! What a running program is told about edits.

use crate::*;
use shader_build::{Program, ReloadError, Reloaded, Watcher};

const SHADER: &str = "#include \"value.hlsli\"
static const uint STEP = 1;
cbuffer Params { uint scale; float bias; };
RWStructuredBuffer<uint> result;
[numthreads(8, 1, 1)] void main() { result[0] = scale * STEP + (VALUE + BASE + N); }";

fn start() -> (Project, Watcher) {
    let project = Project::new(&[
        ("shaders/a.hlsl", SHADER),
        ("shaders/value.hlsli", "#define VALUE 100"),
        ("shaders/other.hlsl", &writer("1")),
    ]);
    let program = Program::new("post/a").file("shaders/a.hlsl").values("N", [1, 2]);
    project.build().define("BASE", 50000).program(program).try_compile().unwrap();
    let watcher = Watcher::from_recipes(&fs::read(project.path("out/shaders.reload")).unwrap());
    (project, watcher)
}

fn only_change(watcher: &mut Watcher) -> Result<Reloaded, ReloadError> {
    let mut changes = watcher.poll();
    assert_eq!(changes.iter().map(|it| &*it.module).collect::<Vec<_>>(), ["post::a"]);
    assert!(watcher.poll().is_empty(), "a change is told once");
    changes.remove(0).result
}

#[test]
fn an_edited_include_gives_new_words_with_the_same_options() {
    let (project, mut watcher) = start();
    assert!(watcher.poll().is_empty());
    project.write("shaders/value.hlsli", "#define VALUE 200");
    let new = only_change(&mut watcher).unwrap();
    assert!(new.spirv("main", 0).unwrap().contains(&50201));
    assert!(new.spirv("compute", 1).unwrap().contains(&50202));
    assert_eq!((new.spirv("main", 2), new.spirv("pixel", 0)), (None, None));
}

#[test]
fn an_error_is_reported_and_mending_it_reloads() {
    let (project, mut watcher) = start();
    fs::remove_file(project.path("shaders/value.hlsli")).unwrap();
    let Err(ReloadError::Compile(error)) = only_change(&mut watcher) else { panic!("no error") };
    assert_has(&error.to_string(), &["value.hlsli", "a.hlsl:1:"]);
    project.write("shaders/value.hlsli", "#define VALUE 300");
    assert!(only_change(&mut watcher).unwrap().spirv("main", 0).unwrap().contains(&50301));
}

#[test]
fn a_changed_interface_is_refused_with_what_changed() {
    let (project, mut watcher) = start();
    for (from, to, said) in [
        (
            "float bias",
            "int bias",
            "`Params.bias` was `float` at offset 4, and is now `int` at offset 4",
        ),
        ("float bias;", "", "`Params.bias` is gone"),
        ("(8, 1, 1)", "(4, 1, 1)", "was in groups of 8x1x1, and is now in groups of 4x1x1"),
        ("result;", "result : register(u7);", "binding 307"),
        ("result;", "result; Texture2D added : register(t9);", "`added` is new"),
        ("STEP + (", "uint(double(scale) / bias) + (", "must now support `shader_float64`"),
    ] {
        project.write("shaders/a.hlsl", SHADER.replace(from, to));
        let refusal = only_change(&mut watcher).unwrap_err();
        assert!(matches!(refusal, ReloadError::Interface(_)), "{refusal}");
        assert_has(&refusal.to_string(), &[said]);
    }
}

#[test]
fn a_changed_constant_reloads_with_a_warning() {
    let (project, mut watcher) = start();
    project.write(
        "shaders/a.hlsl",
        SHADER.replace("STEP = 1;", "STEP = 2; // A comment is no change."),
    );
    assert_has(&only_change(&mut watcher).unwrap().warnings().concat(), &["`STEP` has changed"]);
}

#[test]
fn what_only_a_pipeline_or_a_device_feature_depends_on_is_compared_too() {
    let shader = "RWStructuredBuffer<float4> seen;
        void main([[vk::location(0)]] out float4 a : SV_Target0, [[vk::location(1)]] out float4 b : SV_Target1)
        { a = b = seen[0]; }";
    let project = Project::new(&[("shaders/post/a.hlsl", shader)]);
    project.build().try_compile().unwrap();
    let mut watcher = Watcher::from_recipes(&fs::read(project.path("out/shaders.reload")).unwrap());
    for (from, to, said) in [
        ("RWS", "globallycoherent RWS", "`seen` is now `globallycoherent`"),
        ("void", "[earlydepthstencil] void", "now tests depth early"),
        ("location(1)", "location(0), vk::index(1)", "at location 0, as the second colour"),
    ] {
        project.write("shaders/post/a.hlsl", shader.replace(from, to));
        assert_has(&only_change(&mut watcher).unwrap_err().to_string(), &[said]);
    }
}
