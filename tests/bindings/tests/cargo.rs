//! What a crate that uses the macro sees of cargo, rustc, clippy and rustdoc.

use binding_tests::Project;
use compiler_core::DiskFiles;
use include_hlsl_bindgen::{Bindings, Code, Options, Program};
use std::path::Path;

fn project(name: &str) -> Project {
    Project::new(env!("CARGO_TARGET_TMPDIR"), name)
}

#[test]
fn editing_an_include_rebuilds() {
    let project = project("rebuilds");
    let main =
        r#"include_hlsl::include_hlsl!("größe x/a.hlsl"); fn main() { print!("{}", a::N); }"#;
    project
        .write("src/main.rs", main)
        .write(
            "src/größe x/a.hlsl",
            "#include \"../b.hlsli\"\n[numthreads(N, 1, 1)] void main() {}",
        )
        .write("src/b.hlsli", "#include \"c.hlsli\"");
    for value in ["1", "2"] {
        project.write("src/c.hlsli", format!("static const uint N = {value};"));
        assert_eq!(project.run("run"), value);
    }
}

#[test]
fn an_incremental_build_compiles_a_shader_only_when_it_has_changed() {
    let project = project("remembers");
    let shader = "#include <n.hlsli>\n[numthreads(N, 1, 1)] void main() {}";
    project.write("src/a.hlsl", shader).write("src/b.hlsl", shader).write("src/first/other", "");
    let calls = ["a", "b"].map(|it| {
        format!("include_hlsl::include_hlsl!(\"{it}.hlsl\", include = [\"first\", \"second\"]);")
    });
    let check = |size: u32, comment: &str| {
        let sizes = format!(
            "const _: () = assert!(a::main::WORKGROUP_SIZE[0] + b::main::WORKGROUP_SIZE[0] == 2 * {size});"
        );
        project.write("src/lib.rs", format!("// {comment}\n{}{sizes}", calls.concat()));
        project.run("rustc --profile check -- -C incremental=state");
        let entries = project.path("state/include-hlsl").read_dir().unwrap();
        Vec::from_iter(entries.map(|it| it.unwrap().metadata().unwrap().modified().unwrap()))
    };
    project.write("src/second/n.hlsli", "#define N 1");
    let written = check(1, "first");
    assert_eq!((written.len(), check(1, "again")), (2, written));
    project.write("src/second/n.hlsli", "#define N 2");
    check(2, "edited");
    project.write("src/first/n.hlsli", "#define N 3");
    assert_eq!(check(3, "hidden").len(), 2);
}

#[test]
fn a_buffer_of_thousands_of_members_does_not_overflow_rustc() {
    let members: String = (0..4000).map(|it| format!("float3 m{it};")).collect();
    let main = r#"include_hlsl::include_hlsl!("a.hlsl");
        fn main() {
            let (plain, mut edited) = (a::Long::default(), a::Long::default());
            edited.m3999[2] = 1.5;
            let shown = format!("{edited:?}");
            print!("{} {} {} {}", plain == plain.clone(), plain == edited, &shown[..9], &shown[shown.len() - 24..]);
        }"#;
    let project = project("long");
    project.write("src/main.rs", main);
    project.write(
        "src/a.hlsl",
        format!("cbuffer Long {{ {members} }}; float3 main() : SV_Target {{ return m7; }}"),
    );
    assert_eq!(project.run("run"), "true false Long { m0 m3999: [0.0, 0.0, 1.5] }");
}

#[test]
fn warnings_are_shown_silenced_or_denied() {
    let project = project("warnings");
    project
        .write("src/a.hlsl", "float2 main(float4 color : COLOR) : SV_Target {\n  return color;\n}");
    for (option, succeeds, is_shown) in
        [("warn", true, true), ("allow", true, false), ("deny", false, true)]
    {
        project.write(
            "src/lib.rs",
            format!("include_hlsl::include_hlsl!(\"a.hlsl\", warnings = {option});"),
        );
        let (succeeded, messages) = project.check();
        assert_eq!(
            (succeeded, messages.contains("src/a.hlsl:2:10")),
            (succeeds, is_shown),
            "{messages}"
        );
    }
}

#[test]
fn checks_follow_debug_assertions_and_the_bindings_do_not() {
    let project = project("checks");
    let main = r#"
        use include_hlsl::include_hlsl;
        include_hlsl!("a.hlsl", checked = debug);
        include_hlsl!("a.hlsl", checked, name = always);
        fn main() {
            print!("{} {}", a::main::SPIRV == always::main::SPIRV, a::set0::REPORTS.binding);
        }"#;
    let shader = "RWStructuredBuffer<uint> b; [numthreads(1, 1, 1)] void main() { b[b[0]] = 1; }";
    project.write("src/main.rs", main).write("src/a.hlsl", shader);
    assert_eq!(project.run("run"), "true 999");
    let off = "--config profile.dev.package.checks.debug-assertions=false";
    assert_eq!(project.run(&format!("run {off}")), "false 999");
}

/// The bindings as a file, as `build.rs` writes them: lints spare what a macro generates.
fn generated(shader: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(shader);
    let mut options = Options::default();
    options.compiler.enable_16bit_types = true;
    let compiled = compiler_core::compile(&path, &options.compiler, &DiskFiles)
        .unwrap_or_else(|failure| panic!("{failure}"));
    let mut program = Program::new(&[path.file_stem().unwrap().to_str().unwrap()], &options);
    for module in &compiled.modules {
        program.add(&module.interface, Code::of(module));
    }
    Bindings::new().program(program).print().unwrap().rust
}

#[test]
fn generated_code_passes_every_lint_and_comments_stay_text() {
    let shaders = ["layouts", "draw", "blur", "packed"]
        .map(|name| format!("../../include-hlsl/tests/shaders/{name}.hlsl"));
    let shaders = shaders.iter().map(String::as_str).chain(["tests/shaders/awkward.hlsl"]);
    let header = "//! Bindings.\n#![no_std]\n#![forbid(unsafe_code)]\n\
        #![deny(warnings, missing_docs, missing_debug_implementations, clippy::pedantic)]\n";
    let project = project("lints");
    project.write("src/lib.rs", header.to_owned() + &shaders.map(generated).collect::<String>());
    project.run("clippy --no-deps");
    project.run("doc --no-deps");
    assert!(project.run("test --doc").contains("running 0 tests"));
}
