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
    let change = next_change(watcher);
    assert_eq!(change.module, "post::a");
    assert!(watcher.poll().is_empty(), "a change is told once");
    change.result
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
        ("float bias;", "float bias, more;", "`Params.more` is new"),
        (
            "uint scale; float bias;",
            "float bias; uint scale;",
            "`Params.scale` was `uint` at offset 0",
        ),
        ("(8, 1, 1)", "(4, 1, 1)", "was in groups of 8x1x1, and is now in groups of 4x1x1"),
        ("result;", "result : register(u7);", "binding 307"),
        ("cbuffer", "Texture2D added; cbuffer", "`result` was a writable buffer"),
        (
            "RWStructuredBuffer<uint>",
            "RWStructuredBuffer<int>",
            "is now a writable buffer of `int[]`",
        ),
        ("main", "start", "the compute shader `main` is gone"),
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

const STAGES: &str = "struct Item { float4 color; float2 size; };
    Texture2D first; Texture2D second; StructuredBuffer<Item> items;
    struct Shift { float4 by; }; [[vk::push_constant]] Shift shift;
    float4 place(float4 at : POSITION, float2 uv : UV) : SV_Position { return at + uv.x; }
    float4 fill() : SV_Target { return first[uint2(0, 0)] - second[uint2(0, 0)] + items[0].color + shift.by; }";

/// What comes of each edit of [`STAGES`] under these options.
fn edited(options: &str, edits: &[(&str, &str)]) -> Vec<Result<(), String>> {
    let project = Project::new(&[("shaders/post/a.hlsl", STAGES)]);
    project.build().option(options).try_compile().unwrap();
    let mut watcher = Watcher::from_recipes(&fs::read(project.path("out/shaders.reload")).unwrap());
    let edit = |(from, to): &(&str, &str)| {
        project.write("shaders/post/a.hlsl", STAGES.replace(from, to));
        only_change(&mut watcher).map(drop).map_err(|error| error.to_string())
    };
    edits.iter().map(edit).collect()
}

const IN_ANOTHER_STAGE: (&str, &str) =
    ("at + uv.x", "at + first[uint2(0, 0)] + items[0].size.x + shift.by");

#[test]
fn what_the_layout_can_run_is_taken() {
    let edits = [
        IN_ANOTHER_STAGE,
        ("color", "tint"),
        ("Item", "Thing"),
        ("second", "other"),
        (" - second[uint2(0, 0)]", ""),
        ("items;", "items; Texture2D unused;"),
        ("at + uv.x", "at"),
    ];
    for options in ["reload", "reload, api = ash", "reload, api = wgpu"] {
        assert_eq!(edited(options, &edits), vec![Ok(()); edits.len()], "{options}");
    }
}

#[test]
fn what_the_host_would_feed_wrongly_is_refused() {
    let cases = [
        (IN_ANOTHER_STAGE, "the vertex stage now uses `first`"),
        (
            ("Texture2D first; Texture2D second;", "Texture2D second; Texture2D first;"),
            "`first` was a texture",
        ),
        (("float2 size;", ""), "with stride 24"),
        (
            ("float4 at : POSITION, float2 uv : UV", "float2 uv : UV, float4 at : POSITION"),
            "`UV0` of the vertex shader",
        ),
        (("SV_Target", "SV_Target1"), "is now writing a `float4` at location 1"),
        (("float4 by;", "int4 by;"), "`Shift.by` was `float4`"),
        (
            ("shift.by;", "shift.by + ((Texture2D)ResourceDescriptorHeap[1])[uint2(0, 0)];"),
            "now holds a texture",
        ),
    ];
    for (outcome, (_, said)) in
        edited("api = ash", &cases.map(|case| case.0)).into_iter().zip(cases)
    {
        assert_has(&outcome.expect_err(said), &[said]);
    }
}

#[test]
fn a_folder_that_is_replaced_is_watched_again() {
    let (project, mut watcher) = start();
    for value in [200, 300] {
        project.write("new/value.hlsli", format!("#define VALUE {value}"));
        project.write("new/a.hlsl", SHADER);
        project.write("new/other.hlsl", writer("1"));
        fs::rename(project.path("shaders"), project.path(&format!("old{value}"))).unwrap();
        fs::rename(project.path("new"), project.path("shaders")).unwrap();
        let has_value = |new: Reloaded| {
            new.spirv("main", 0).is_some_and(|words| words.contains(&(50001 + value)))
        };
        assert!(only_change(&mut watcher).is_ok_and(has_value));
    }
}
