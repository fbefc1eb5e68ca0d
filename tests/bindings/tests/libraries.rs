//! Crates that include the HLSL of other crates.

use binding_tests::Project;
use std::sync::{Mutex, MutexGuard, PoisonError};

const TYPES: &str = r#"pub mod shaders { include!(concat!(env!("OUT_DIR"), "/library.rs")); }"#;
const EXPORT: &str =
    r#"fn main() { shader_build::Library::new("shaders").types_in("shaders").export(); }"#;

/// A crate beside the libraries `noise` 1 and 2, and `terrain`, which uses the first.
fn project(name: &str, dependencies: &str) -> (Project, MutexGuard<'static, ()>) {
    // The libraries of all projects have one place in the target folder.
    static TURN: Mutex<()> = Mutex::new(());
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let project = Project::new(env!("CARGO_TARGET_TMPDIR"), name);
    for version in [1, 2] {
        let package = format!(
            "[package]\nname = \"noise\"\nversion = \"{version}.0.0\"\nlinks = \"noise-{version}\""
        );
        let header = format!(
            "#ifndef NOISE\n#define NOISE\nstruct Seed {{ uint words[{version}]; }};\n#endif\n"
        );
        let file = |name| format!("libraries/noise{version}/{name}");
        project.package(&format!("noise{version}"), &package, "");
        project.write(&file("build.rs"), EXPORT).write(&file("src/lib.rs"), TYPES);
        project.write(&file("shaders/deep/seed.hlsli"), header);
        project.write(&file("shaders/all.hlsli"), "#include <noise/deep/seed.hlsli>");
    }
    project.package(
        "terrain",
        "[package]\nname = \"terrain\"\nlinks = \"terrain\"",
        r#"noise = { path = "../noise1" }"#,
    );
    project.write("libraries/terrain/build.rs", EXPORT);
    project.write(
        "libraries/terrain/src/lib.rs",
        format!("{TYPES} pub use noise::shaders::deep::seed::Seed;"),
    );
    project.write(
        "libraries/terrain/shaders/hills.hlsli",
        "#include <noise/all.hlsli>\nstruct Hills { float height; Seed seed; };",
    );
    project.depend(&[], dependencies);
    (project, turn)
}

fn shader(header: &str, element: &str) -> String {
    format!(
        "#include <{header}>\nRWStructuredBuffer<{element}> all; [numthreads(1, 1, 1)] void main() {{}}"
    )
}

#[test]
fn a_type_is_the_librarys_own_through_any_dependency_and_version() {
    let (project, _turn) = project(
        "libraries",
        "terrain = { path = \"libraries/terrain\" }\nnoise = { path = \"libraries/noise2\" }",
    );
    project.build_script(r#"fn main() { shader_build::Build::new().dir("shaders").compile(); }"#);
    project.write("shaders/land.hlsl", shader("terrain/hills.hlsli", "Hills"));
    project.write("shaders/fog.hlsl", shader("noise/all.hlsli", "Seed"));
    let main = r#"
        mod shaders { include!(concat!(env!("OUT_DIR"), "/shaders.rs")); }
        include_hlsl::include_hlsl!("shaders/land.hlsl");
        fn main() {
            let old: land::Seed = terrain::Seed::default();
            let hills: [terrain::shaders::hills::Hills; 2] = [land::Hills::new(1.0, old), shaders::land::Hills::new(2.0, old)];
            let new: shaders::fog::Seed = noise::shaders::deep::seed::Seed::default();
            print!("{} {}", size_of_val(&hills), size_of_val(&new));
        }"#;
    assert_eq!(project.write("src/main.rs", main).run("run"), "16 8");
    project.write(
        "libraries/noise1/shaders/deep/seed.hlsli",
        "#ifndef NOISE\n#define NOISE\nstruct Seed { uint words[3]; };\n#endif",
    );
    assert_eq!(project.run("run"), "32 8");

    project.write(
        "shaders/fog.hlsl",
        "#include <terrain/hills.hlsli>\n".to_owned() + &shader("noise/all.hlsli", "Seed"),
    );
    let (_, errors) = project.check();
    assert!(errors.contains("this header of `noise` 2.0.0 is hidden by that of 1.0.0"), "{errors}");
}

#[test]
fn two_versions_need_two_names() {
    let (project, _turn) = project(
        "versions",
        "old = { path = \"libraries/noise1\", package = \"noise\" }\nnoise = { path = \"libraries/noise2\" }",
    );
    project
        .write("src/a.hlsl", shader("old/all.hlsli", "Seed"))
        .write("src/b.hlsl", shader("noise/all.hlsli", "Seed"));
    let main = r#"include_hlsl::include_hlsl!("a.hlsl"); include_hlsl::include_hlsl!("b.hlsl");
        fn main() { print!("{} {}", size_of::<a::Seed>(), size_of::<b::Seed>()); }"#;
    project
        .write("src/main.rs", main)
        .build_script("fn main() { shader_build::Libraries::new().import(); }");
    let (_, errors) = project.check();
    assert!(errors.contains("two dependencies export a library named `noise`"), "{errors}");
    project.write(
        "build.rs",
        r#"fn main() { shader_build::Libraries::new().rename("noise-1", "old").import(); }"#,
    );
    assert_eq!(project.run("run"), "4 8");
}

#[test]
fn a_library_needs_no_types_and_passes_on_those_that_it_uses() {
    let (project, _turn) = project("plain", r#"terrain = { path = "libraries/terrain" }"#);
    project.write(
        "libraries/terrain/build.rs",
        r#"fn main() { shader_build::Library::new("shaders").export(); }"#,
    );
    project
        .write("libraries/terrain/src/lib.rs", "")
        .write("src/a.hlsl", shader("noise/all.hlsli", "Seed"));
    project.write("src/main.rs", r#"include_hlsl::include_hlsl!("a.hlsl"); fn main() { print!("{:?}", a::Seed::default()); }"#);
    project.build_script("fn main() { shader_build::Libraries::new().import(); }");
    assert_eq!(project.run("run"), "Seed { words: [0] }");
}
