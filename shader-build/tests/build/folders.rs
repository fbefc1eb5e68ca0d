//! Which files become which modules, and what is reported.

use crate::*;

#[test]
fn modules_are_nested_as_the_folders_are() {
    let shader = writer("1");
    let project = Project::new(&[
        ("shaders/Post FX/toneMap.comp.hlsl", &shader),
        ("shaders/type.HLSL", &shader),
        ("shaders/.hidden.hlsl", "broken"),
        ("shaders/notes.txt", "broken"),
        ("shaders/old/a.hlsl", "broken"),
        ("extra/sky.comp", &shader),
    ]);
    project.build().exclude("shaders/old").file("extra/sky.comp").try_compile().unwrap();
    let modules = project.modules();
    let entries: Vec<_> = modules.iter().filter_map(|it| it.strip_suffix("::main")).collect();
    assert_eq!(entries, ["post_fx::tone_map_comp", "r#type", "sky"]);
    assert_eq!(project.spirv().len(), 1, "equal modules are stored once");
}

#[test]
fn a_header_declares_its_struct_once() {
    let user = |header| {
        format!(
            "#include \"{header}\"\nRWStructuredBuffer<Light> lights;\n\
             [numthreads(1, 1, 1)] void main() {{ lights[0].power = 1; }}"
        )
    };
    let project = Project::new(&[
        ("shaders/lib/light.hlsli", "struct Light { float3 colour; float power; };"),
        ("shaders/a.hlsl", &user("lib/light.hlsli")),
        ("shaders/deep/b.hlsl", &user("../lib/light.hlsli")),
    ]);
    project.build().try_compile().unwrap();
    assert_eq!(project.bindings().matches("pub struct Light {").count(), 1);
    assert!(project.has_module("lib::light"), "{:?}", project.modules());
}

#[test]
fn an_included_hlsl_file_need_not_be_a_shader() {
    let shader = format!("#define BASE 1\n#include \"part.hlsl\"\n{}", writer("part()"));
    let project = Project::new(&[
        ("shaders/a.hlsl", &shader),
        ("shaders/part.hlsl", "uint part() { return BASE; }"),
    ]);
    assert_eq!(compiled(&project.build()), ["a.hlsl", "part.hlsl"]);
    assert!(project.has_module("a::main") && !project.has_module("part::main"));
    assert_eq!(compiled(&project.build()), [""; 0]);
}

#[test]
fn a_broken_shader_is_reported_though_another_includes_it() {
    let broken =
        format!("uint part() {{ return 1; }}\n#ifndef PART\n{}\n#endif", writer("missing"));
    let user = format!("#define PART\n#include \"a.hlsl\"\n{}", writer("part()"));
    let project = Project::new(&[("shaders/a.hlsl", &broken), ("shaders/b.hlsl", &user)]);
    assert_one_error(&project.build(), &["missing", "a.hlsl:4:"]);
}

#[test]
fn a_file_without_an_entry_point_is_named() {
    let project = Project::new(&[("shaders/lone.hlsl", "uint part() { return 1; }")]);
    assert_one_error(&project.build(), &["no entry point in", "lone.hlsl"]);
}

#[test]
fn broken_files_that_include_each_other_are_reported() {
    let file = |other| format!("#pragma once\n#include \"{other}.hlsl\"\nint x = missing;");
    let project = Project::new(&[("shaders/a.hlsl", &file("b")), ("shaders/b.hlsl", &file("a"))]);
    assert_has(&errors(&project.build()).concat(), &["missing"]);
}

#[test]
fn every_failing_shader_is_reported_and_the_old_bindings_stay() {
    let project = Project::new(&[("shaders/good.hlsl", &writer("1"))]);
    project.build().try_compile().unwrap();
    let before = project.bindings();
    project.write("shaders/a.hlsl", writer("first"));
    project.write("shaders/z.hlsl", writer("second"));
    let errors = errors(&project.build());
    assert_eq!(errors.len(), 2, "{errors:#?}");
    assert_has(&errors[0], &["first", "a.hlsl:2:"]);
    assert_has(&errors[1], &["second", "z.hlsl:2:"]);
    assert_eq!(project.bindings(), before);
}

#[test]
fn an_error_in_a_shared_header_is_told_once() {
    let shader = format!("#include \"common.hlsli\"\n{}", writer("1"));
    let header = "int broken() { return missing; }";
    let files = [
        ("shaders/a.hlsl", &*shader),
        ("shaders/b.hlsl", &shader),
        ("shaders/common.hlsli", header),
    ];
    assert_one_error(&Project::new(&files).build(), &["missing", "common.hlsli:1:"]);
}

#[test]
fn an_error_of_the_generator_shows_its_line_in_a_shader_or_a_header() {
    let shader = format!("#include \"lamp.hlsli\"\nStructuredBuffer<Lamp> lamps;\n{}", writer("1"));
    let project = Project::new(&[
        ("shaders/a.hlsl", &shader),
        ("shaders/lamp.hlsli", "struct Lamp {\n  float hueShift;\n  float hue_shift;\n};"),
        (
            "shaders/b.hlsl",
            &format!("static const int pi = 3;\nstatic const int PI = 4;\n{}", writer("1")),
        ),
    ]);
    let errors = errors(&project.build());
    assert_eq!(errors.len(), 2, "{errors:#?}");
    assert_has(&errors[0], &["would both be `hue_shift`", "lamp.hlsli:3:9", "the other one"]);
    assert_has(&errors[1], &["would both be `PI`", "b.hlsl:2:18"]);
}

#[test]
fn warnings_are_shown_again_from_the_cache() {
    let project =
        Project::new(&[("shaders/a.hlsl", &format!("#warning look here\n{}", writer("1")))]);
    let first = project.build().try_compile().unwrap();
    let second = project.build().try_compile().unwrap();
    assert_has(&first.warnings.concat(), &["look here", "a.hlsl:1:"]);
    assert_eq!((second.warnings, second.compiled.len()), (first.warnings, 0));
}

#[test]
fn two_files_for_one_module_are_both_named() {
    let shader = writer("1");
    let project = Project::new(&[("shaders/a-b.hlsl", &shader), ("shaders/a_b.hlsl", &shader)]);
    assert_one_error(&project.build(), &["a-b.hlsl", "a_b.hlsl", "the module `a_b`"]);
}

#[test]
fn mistakes_in_the_build_script_are_explained() {
    let project = Project::new(&[]);
    assert_one_error(&project.build(), &["cannot read the folder `shaders`"]);
    assert_one_error(project.build().name("../x"), &["is no name"]);
    assert_one_error(Build::new().out_dir(project.path("out")), &["nothing to compile"]);
    project.write("shaders/notes.txt", "");
    assert_has(&project.build().try_compile().unwrap().warnings[0], &["no `.hlsl` file"]);
    assert_one_error(project.build().file("absent.hlsl"), &["absent.hlsl"]);
}

#[cfg(unix)]
#[test]
fn a_loop_of_links_is_an_error_and_an_editors_lock_is_not() {
    let project = Project::new(&[("shaders/a.hlsl", &writer("1"))]);
    std::os::unix::fs::symlink("nowhere", project.path("shaders/.#a.hlsl")).unwrap();
    assert_eq!(compiled(&project.build()), ["a.hlsl"]);
    std::os::unix::fs::symlink(".", project.path("shaders/again")).unwrap();
    assert_one_error(&project.build(), &["loop", "again"]);
}

#[test]
fn outputs_do_not_depend_on_threads_or_the_checkouts_path() {
    let outputs = [1, 4].map(|threads| {
        let project = Project::new(&[]);
        (0..12)
            .for_each(|at| project.write(&format!("shaders/s{at}.hlsl"), writer(&at.to_string())));
        let with_debug_info = |options: &mut shader_build::Options| {
            (options.compiler.debug.file, options.compiler.debug.lines) = (true, true);
        };
        project.build().threads(threads).options(with_debug_info).try_compile().unwrap();
        (project.bindings(), project.spirv())
    });
    assert_eq!(outputs[0].1.len(), 12);
    assert!(outputs[0] == outputs[1]);
}

#[cfg(feature = "reflect")]
#[test]
fn spirv_files_get_bindings_unless_they_are_damaged() {
    let project = Project::new(&[("shaders/a.hlsl", &writer("1"))]);
    project.build().try_compile().unwrap();
    let module = project.spirv().remove(0);
    project.write("shaders/foreign.spv", &module);
    project.build().try_compile().unwrap();
    assert!(project.has_module("foreign::main") && project.has_module("foreign::set0"));
    project.write("shaders/foreign.spv", &module[..module.len() - 4]);
    assert_one_error(&project.build(), &["damaged", "foreign.spv"]);
}
