//! What is compiled again, and what is not.

use crate::*;

fn with_header() -> Project {
    let project = Project::new(&[
        ("shaders/a.hlsl", &format!("#include \"value.hlsli\"\n{}", writer("VALUE"))),
        ("shaders/b.hlsl", &writer("2")),
        ("include/value.hlsli", "#define VALUE 1111"),
    ]);
    assert_eq!(compiled(&build(&project)), ["a.hlsl", "b.hlsl"]);
    project
}

fn build(project: &Project) -> Build {
    project.build().include_dir("include").clone()
}

fn writes(project: &Project, value: u32) -> bool {
    project.spirv().iter().any(|module| has_word(module, value))
}

#[test]
fn of_500_shaders_only_the_edited_one_is_compiled() {
    let project = Project::new(&[]);
    for at in 0..500 {
        project.write(&format!("shaders/{}/s{at}.hlsl", at % 10), writer(&at.to_string()));
    }
    assert_eq!(compiled(&project.build()).len(), 500);
    let before = project.bindings();
    assert_eq!(compiled(&project.build()), [""; 0]);
    assert_eq!(project.bindings(), before);
    project.write("shaders/7/s7.hlsl", writer("7"));
    project.write("shaders/3/s123.hlsl", writer("9999"));
    assert_eq!(compiled(&project.build()), ["s123.hlsl"]);
    assert!(writes(&project, 9999));
    assert_eq!(project.spirv().len(), 500);
}

#[test]
fn an_edited_include_recompiles_its_users() {
    let project = with_header();
    project.write("include/value.hlsli", "#define VALUE 2222");
    assert_eq!(compiled(&build(&project)), ["a.hlsl"]);
    assert!(writes(&project, 2222) && !writes(&project, 1111));
}

#[test]
fn a_new_file_that_hides_an_include_is_noticed() {
    let project = with_header();
    project.write("shaders/value.hlsli", "#define VALUE 3333");
    assert_eq!(compiled(&build(&project)), ["a.hlsl"]);
    assert!(writes(&project, 3333));
}

#[test]
fn changed_options_recompile_everything() {
    let project = with_header();
    assert_eq!(compiled(build(&project).define("UNUSED", 1)), ["a.hlsl", "b.hlsl"]);
}

#[test]
fn added_and_removed_files_are_noticed() {
    let project = with_header();
    project.write("shaders/c.hlsl", writer("3"));
    fs::remove_file(project.path("shaders/b.hlsl")).unwrap();
    assert_eq!(compiled(&build(&project)), ["c.hlsl"]);
    assert!(project.has_module("c") && !project.has_module("b"));
    assert_eq!((project.spirv().len(), project.files_in("out/shaders.cache").len()), (2, 2));
}

#[test]
fn a_missing_include_is_looked_for_again() {
    let project = with_header();
    fs::remove_file(project.path("include/value.hlsli")).unwrap();
    assert_one_error(&build(&project), &["value.hlsli"]);
    project.write("include/value.hlsli", "#define VALUE 4444");
    assert_eq!(compiled(&build(&project)), ["a.hlsl"]);
}

#[test]
fn nothing_half_written_is_trusted() {
    let project = with_header();
    let before = (project.bindings(), project.spirv());
    let damages: [fn(&mut Vec<u8>); 2] = [|it| it.truncate(it.len() / 2), |it| it[100] ^= 1];
    for damage in damages {
        let folders = ["out/shaders.cache", "out/shaders.spirv"].map(|it| project.files_in(it));
        for path in folders.concat().into_iter().chain([project.path("out/shaders.rs")]) {
            let mut bytes = fs::read(&path).unwrap();
            damage(&mut bytes);
            fs::write(path, bytes).unwrap();
        }
        assert_eq!(compiled(&build(&project)), ["a.hlsl", "b.hlsl"]);
        assert!((project.bindings(), project.spirv()) == before);
    }
}

#[test]
fn a_struct_is_stored_once_for_all_shaders_that_agree_on_it() {
    let header = "struct Light { float4 brightness[N]; }; StructuredBuffer<Light> lights;";
    let project = Project::new(&[("shaders/light.hlsli", header)]);
    for (at, length) in [1, 1, 2, 1, 2].into_iter().enumerate() {
        let start = format!("#define N {length}\n#include \"light.hlsli\"\n");
        project.write(&format!("shaders/s{at}.hlsl"), start + &writer("lights[0].brightness[0].x"));
    }
    let recipes = |threads| {
        project.build().threads(threads).try_compile().unwrap();
        fs::read(project.path("out/shaders.reload")).unwrap()
    };
    let fresh = recipes(3);
    assert_eq!(String::from_utf8_lossy(&fresh).matches("brightness").count(), 2);
    assert_eq!(recipes(1), fresh);
}
