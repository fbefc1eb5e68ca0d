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

const TEST: &str = "c_library::c_and_cpp_see_the_shaders_layout_and_words";

/// Runs the test again with the variables that cargo gives a build script, which `cc` needs.
fn run_as_build_script() {
    let host = Command::new("rustc").args(["--print", "host-tuple"]).output().unwrap().stdout;
    let host = String::from_utf8(host).unwrap();
    let variables =
        [("TARGET", host.trim()), ("HOST", host.trim()), ("OPT_LEVEL", "0"), ("DEBUG", "false")];
    let output = Command::new(env::current_exe().unwrap())
        .args(["--exact", TEST])
        .envs(variables)
        .output()
        .unwrap();
    assert_has(&String::from_utf8_lossy(&output.stdout), &["ok. 1 passed"]);
}

#[test]
fn c_and_cpp_see_the_shaders_layout_and_words() {
    if env::var_os("OPT_LEVEL").is_none() {
        return run_as_build_script();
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
