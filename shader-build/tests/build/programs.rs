//! Stages that are joined, and permutations.

use crate::*;
use shader_build::compiler::Conventions;
use shader_build::{Program, Stage};
use std::process::Command;

const VERTEX: &str =
    "float4 main(out float3 normal : NORMAL, out float2 uv : TEXCOORD) : SV_Position {
    normal = 1; uv = 2; return 0;
}";

fn pipeline(pixel_inputs: &str) -> (Project, Build) {
    let pixel = format!("float4 main({pixel_inputs}) : SV_Target {{ return 0; }}");
    let project = Project::new(&[("shaders/vs.hlsl", VERTEX), ("shaders/ps.hlsl", &pixel)]);
    let mut build = project.build();
    build.program(Program::new("scene/lit").file("shaders/vs.hlsl").file("shaders/ps.hlsl"));
    (project, build)
}

#[test]
fn stages_that_fit_become_one_module() {
    for inputs in [
        "float3 n : NORMAL, float2 t : texcoord0",
        "float3 n : NORMAL",
        "float2 t : TEXCOORD",
        "float2 n : NORMAL",
        "float4 at : SV_Position",
    ] {
        let (project, build) = pipeline(inputs);
        build.try_compile().unwrap();
        assert_eq!(
            project.modules(),
            ["scene", "scene::lit", "scene::lit::pixel", "scene::lit::vertex"]
        );
    }
}

#[test]
fn stages_that_do_not_fit_are_an_error() {
    for (inputs, read, written) in [
        ("float4 c : COLOR", "reads `COLOR0`", "does not write it"),
        ("int3 n : NORMAL", "`NORMAL0` as `int3`", "writes it as `float3`"),
    ] {
        assert_one_error(&pipeline(inputs).1, &["ps.hlsl", read, "vs.hlsl", written]);
    }
}

#[test]
fn under_dxc_conventions_locations_must_agree() {
    let (_project, mut build) = pipeline("float2 t : TEXCOORD");
    build.options(|options| options.compiler.conventions = Conventions::Dxc);
    let (read, written) = ("`TEXCOORD0` at location 0", "writes it at location 1");
    assert_one_error(&build, &["ps.hlsl", read, "vs.hlsl", written]);
}

#[test]
fn one_file_is_checked_unless_programs_pick_its_entry_points() {
    let source = format!("{VERTEX}\nfloat4 ps(float4 c : COLOR) : SV_Target {{ return c; }}");
    let project = Project::new(&[("shaders/both.hlsl", &source)]);
    assert_one_error(&project.build(), &["`ps`", "`COLOR0`", "`main`"]);
    let depth = Program::new("depth").entry("shaders/both.hlsl", "main", Stage::Vertex);
    project.build().program(depth).try_compile().unwrap();
    assert_eq!(project.modules(), ["depth", "depth::main"]);
}

fn permuted(source: &str) -> (Project, Build) {
    let project = Project::new(&[("shaders/a.hlsl", source)]);
    let program = Program::new("a").file("shaders/a.hlsl").define("BASE", 70000);
    let mut build = project.build();
    build.define("BASE", 1).define("TAPS", 1);
    build.program(program.flag("FOG").choice("QUALITY", ["LOW", "HIGH"]).values("TAPS", [3, 5, 9]));
    (project, build)
}

#[test]
fn permutations_get_their_macros_and_equal_ones_are_stored_once() {
    let fog = "#if defined(FOG) && QUALITY == QUALITY_HIGH\n#define EXTRA 100\n#else\n#define EXTRA 0\n#endif\n";
    let (project, build) = permuted(&(fog.to_owned() + &writer("BASE + EXTRA + TAPS")));
    assert_eq!(compiled(&build).len(), 12);
    let bindings = project.bindings();
    assert_eq!(project.spirv().len(), 6);
    for value in [70003, 70005, 70009, 70103, 70105, 70109] {
        assert_eq!(project.spirv().iter().filter(|module| has_word(module, value)).count(), 1);
    }
    assert_eq!(bindings.matches(".spv").count(), 6);
}

#[test]
fn the_key_numbers_its_permutations_in_order() {
    let (project, build) = permuted(&writer("1"));
    build.try_compile().unwrap();
    let bindings = project.bindings();
    let start = bindings.find("/// The values of `QUALITY`").unwrap();
    let end = start + bindings[start..].find("self.taps as usize").unwrap();
    let key = &bindings[start..end + bindings[end..].find('\n').unwrap()];
    let checks = "const _: () = assert!(Key::ALL.len() == 12 && Key::ALL[7].index() == 7);
        const _: () = assert!(Key { fog: true, quality: Quality::Low, taps: Taps::V9 }.index() == 9);";
    project.write("key.rs", format!("{key} }} }}\n{checks}"));
    let mut rustc = Command::new("rustc");
    rustc.args(["--crate-type=lib", "--emit=metadata", "-Dwarnings", "--out-dir"]);
    assert!(rustc.arg(project.path("out")).arg(project.path("key.rs")).status().unwrap().success());
}

#[test]
fn an_error_names_its_permutation_once() {
    let (_project, build) =
        permuted(&format!("#if TAPS == 5\n#error five\n#endif\n{}", writer("1")));
    assert_one_error(&build, &["five", "FOG = false, QUALITY = LOW, TAPS = 5"]);
}

#[test]
fn a_type_may_not_take_a_name_of_the_key() {
    let (_project, build) = permuted(&format!("enum Quality {{ Rough }};\n{}", writer("1")));
    assert_one_error(&build, &["the type `Quality`"]);
}

#[test]
fn mistakes_in_a_program_are_explained() {
    let project = Project::new(&[("shaders/a.hlsl", &writer("1"))]);
    let program = || Program::new("p").file("shaders/a.hlsl");
    for (program, text) in [
        (Program::new("p"), "has no file"),
        (Program::new("").file("shaders/a.hlsl"), "has no name"),
        (program().flag("A B"), "cannot be the name of a macro"),
        (program().flag("useFog").flag("USE_FOG"), "would both be `use_fog`"),
        (program().choice("KEY", ["A"]), "would both be `Key`"),
        (program().choice("N", ["1.5"]), "is no name"),
        (program().values("N", [0; 0]), "nothing to choose from"),
        (program().values("N", [1, 1]), "would both be `V1`"),
        (program().values("A", 0..300).values("B", 0..300), "not 90000"),
    ] {
        assert_one_error(project.build().program(program), &[text]);
    }
}

#[test]
fn a_build_takes_every_option_by_the_macros_name() {
    use shader_build::compiler::settings::Table;
    let unchanged = format!("{:?}", Build::new());
    for row in shader_build::Options::default().rows() {
        let changed = format!("{:?}", Build::new().option(row.example));
        assert!(changed != unchanged && changed.contains("mistakes: []"), "{}", row.example);
    }
    let project = Project::new(&[("shaders/a.hlsl", &writer("float16_t(1)"))]);
    assert_one_error(&project.build(), &["need `.option(\"enable_16bit_types\")`"]);
    let program = Program::new("a").file("shaders/a.hlsl").option("enable_16bit_types, safe");
    project.build().program(program.clone()).try_compile().unwrap();
    assert_one_error(
        project.build().program(program.clone()).option("save"),
        &["no option `save`"],
    );
    assert_one_error(project.build().program(program.option("layout = x")), &["expected one of"]);
}
