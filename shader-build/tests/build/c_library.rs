//! The header and library, as C and C++ programs use them.

use crate::*;
use shader_build::Program;
use shader_build::compiler::LayoutRules;
use std::env;
use std::process::Command;

const COMMON: &str = "
static const int LIMIT = -3;
enum Mode { Off, On = 5 };
struct Light { float3 colour; };";

const SHADER: &str = "#include \"common.hlsli\"
// */ #error a comment
cbuffer Scene : register(b2, space1) {
    float weights[2]; float after; Light light; float close; float3x3 basis; bool signed_; Mode restrict;
};
struct Flags { uint low : 4; uint high : 4; double wide; };
RWStructuredBuffer<Flags> result : register(u0);
[numthreads(8, 4, 1)] void main() { result[0].wide = after + N; }";

const USER: &str = r#"#include "shaders.h"
#include <string.h>
static_assert(offsetof(shaders_a_Scene, weights_last) == 16 && offsetof(shaders_a_Scene, after) == 20, "");
static_assert(offsetof(shaders_a_Scene, light.colour) == 32 && offsetof(shaders_a_Scene, close) == 44, "");
static_assert(offsetof(shaders_a_Scene, signed_) == 92 && offsetof(shaders_a_Scene, restrict_) == 96, "");
static_assert(offsetof(shaders_a_Flags, low_high) == 0 && offsetof(shaders_a_Flags, wide) == 8, "");
static_assert(SHADERS_A_SCENE_SET == 1 && SHADERS_A_SCENE_BINDING == 2 && SHADERS_A_RESULT_BINDING == 300, "");
static_assert(SHADERS_COMMON_LIMIT == -3 && SHADERS_COMMON_MODE_ON == 5, "");
static_assert(SHADERS_A_MAIN_WORKGROUP_SIZE_Y == 4 && SHADERS_A_KEY_FOG + SHADERS_A_KEY_N_2 == 3, "");
int main(void) {
    return !(shaders_plain_main_spirv[0] == 0x07230203 && shaders_plain_main_spirv_size > 100
        && shaders_a_main_spirv[0] == shaders_a_main_spirv[SHADERS_A_KEY_FOG]
        && shaders_a_main_spirv[0] != shaders_a_main_spirv[SHADERS_A_KEY_N_2]
        && strcmp(SHADERS_A_MAIN_NAME, "main") == 0);
}
"#;

/// Runs a test again with the variables that cargo gives a build script, which `cc` needs.
fn run_as_build_script(test: &str) {
    let host = Command::new("rustc").args(["--print", "host-tuple"]).output().unwrap().stdout;
    let host = String::from_utf8(host).unwrap();
    let variables =
        [("TARGET", host.trim()), ("HOST", host.trim()), ("OPT_LEVEL", "0"), ("DEBUG", "false")];
    let output = Command::new(env::current_exe().unwrap())
        .args(["--exact", &format!("c_library::{test}")])
        .envs(variables)
        .output()
        .unwrap();
    assert_has(&String::from_utf8_lossy(&output.stdout), &["ok. 1 passed"]);
}

#[test]
fn c_and_cpp_see_the_shaders_layout_and_words() {
    if env::var_os("OPT_LEVEL").is_none() {
        return run_as_build_script("c_and_cpp_see_the_shaders_layout_and_words");
    }
    let project = Project::new(&[
        ("shaders/common.hlsli", COMMON),
        ("shaders/a.hlsl", SHADER),
        ("shaders/plain.hlsl", &writer("1")),
        ("user.c", USER),
    ]);
    let program = Program::new("a").file("shaders/a.hlsl").flag("FOG").values("N", [1, 2]);
    let program = program.options(|options| options.compiler.layout = LayoutRules::DirectX);
    project.build().program(program).c_library().try_compile().unwrap();
    run_user(&project);
}

#[cfg(unix)]
#[test]
fn names_comments_and_paths_stay_text() {
    if env::var_os("OPT_LEVEL").is_none() {
        return run_as_build_script("names_comments_and_paths_stay_text");
    }
    let shader = "// */ #error ??/\n// x\n\
        struct S { uint SIZE_MAX, INT_LEAST8_MIN, NULL, linux, _Bool, padding_at_24; float4 x; };\n\
        StructuredBuffer<S> items;\n[numthreads(1, 1, 1)] void main() {}";
    let user = r#"#include "shaders.h"
        #include <string.h>
        static_assert(offsetof(shaders_x_error_a_S, INT_LEAST8_MIN_) == 4, "");
        int main(void) { return strcmp(SHADERS_X_ERROR_A_B_1_NAME, "b\"\\\n*/\?\?/1") != 0; }
        "#;
    let project = Project::new(&[("shaders/x*/\n#error \"??/a\\.hlsl", shader), ("user.c", user)]);
    let name = Some("b\"\\\n*/??/1".into());
    let mut build = project.build();
    build.options(|it| it.compiler.entry_point_name = name).c_library().try_compile().unwrap();
    run_user(&project);
}

#[test]
fn two_modules_with_one_name_in_c_are_both_named() {
    let project =
        Project::new(&[("shaders/a/b.hlsl", &writer("1")), ("shaders/a_b.hlsl", &writer("2"))]);
    assert_one_error(
        project.build().c_library(),
        &["a/b.hlsl", "a_b.hlsl", "shaders_a_b_main_spirv"],
    );
}

/// Compiles `user.c` as C and as C++, without a warning, and runs it.
fn run_user(project: &Project) {
    for (compiler, language) in [("cc", ["-xc", "-std=c11"]), ("c++", ["-xc++", "-std=c++11"])] {
        let mut command = Command::new(compiler);
        command.current_dir(project.path("")).args(language).args([
            "-Wall",
            "-Wextra",
            "-pedantic",
            "-Werror",
        ]);
        let output =
            command.args(["-Iout", "user.c", "-Lout", "-lshaders", "-o", "user"]).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        assert!(Command::new(project.path("user")).status().unwrap().success());
    }
}
