//! Names, comments, strings and paths that mean something to Rust, rustdoc or cargo stay text.
//!
//! Only Unix allows such file names.
#![cfg(unix)]

use binding_tests::Project;

/// Would end a literal, a comment or a word of a dependency list, or fail one of rustc's lints.
const TEXT: &str = "\"# ' \\ *) ??= ``` ~~~ [a] <b> {c} $d #e \u{202e}f \u{2066}";

const HEADER: &str = "//! A crate.\n#![deny(warnings, missing_docs)]\n";

fn project(name: &str) -> Project {
    Project::new(env!("CARGO_TARGET_TMPDIR"), name)
}

/// Has [`TEXT`] in comments, in a string and in the name of its file.
fn shader() -> String {
    let literal = TEXT.replace('\\', "\\\\").replace('"', "\\\"");
    format!(
        "// {TEXT}\n//\n//     panic!();\n// ```\n// panic!();\n// ```\n// */ panic!(); /* \u{85}\u{c}panic!();\n\
         struct Item {{ uint value; /* {TEXT}\n\n\tpanic!(); */ }};\n\
         RWStructuredBuffer<Item> items; // {TEXT}\n\
         #line 1 \"{literal}\"\n\
         [numthreads(1, 1, 1)] void main() {{ printf(\"{literal}\\n%u\", items[0].value); }}\n"
    )
}

/// Whether the lists of sites have the string of [`shader`] unchanged.
fn prints_the_text(module: &str) -> String {
    let shown = format!("{:?}", format!("{TEXT}\n%u"));
    format!("assert!(format!(\"{{:?}}\", {module}::CHECKS).contains({shown:?}));")
}

fn assert_docs_are_prose(project: &Project) {
    project.run("doc --no-deps --lib");
    assert!(project.run("test --doc").contains("running 0 tests"));
}

#[test]
fn the_macro_keeps_comments_strings_and_paths_as_text() {
    let (project, path) = (project("macro-text"), format!("{TEXT}/{TEXT}.hlsl"));
    let call = format!(
        "include_hlsl::include_hlsl!({path:?}, checked, debug, name = a, visibility = pub);"
    );
    project
        .write(&format!("src/{path}"), shader())
        .write("src/lib.rs", format!("{HEADER}{call}"))
        .write("src/main.rs", format!("fn main() {{ {} }}", prints_the_text("macro_text::a")));
    project.run("run");
    assert_docs_are_prose(&project);
    project.write(&format!("src/{path}"), "#error the edit was noticed");
    assert!(project.check().1.contains("the edit was noticed"));
}

#[test]
fn the_macro_keeps_messages_as_text() {
    let project = project("macro-messages");
    let injection = "\"] const _: () = panic!(); #[doc = \"";
    project.write("src/lib.rs", "include_hlsl::include_hlsl!(\"a.hlsl\");");
    for (directive, succeeds) in [("warning", true), ("error", false)] {
        let shader =
            format!("#{directive} {injection} // {TEXT}\n[numthreads(1, 1, 1)] void main() {{}}");
        let (succeeded, messages) = project.write("src/a.hlsl", shader).check();
        assert!(succeeded == succeeds && messages.contains(injection), "{messages}");
        assert_eq!(messages.matches("src/lib.rs:").count(), 1, "{messages}");
    }
}

#[test]
fn the_macro_refuses_a_path_that_would_end_a_line_of_rustcs_dependencies() {
    let (project, path) = (project("macro-line-break"), "a\n# env-dep:B.hlsl");
    project
        .write(&format!("src/{path}"), "[numthreads(1, 1, 1)] void main() {}")
        .write("src/lib.rs", format!("include_hlsl::include_hlsl!({path:?});"));
    let (succeeded, messages) = project.check();
    assert!(!succeeded && messages.contains("has a line break"), "{messages}");
}

#[test]
fn a_build_script_keeps_paths_messages_and_values_as_text() {
    let project = project("build-text");
    let injection = "\ncargo:rustc-env=INJECTED=1\n```\n";
    let script = format!(
        "fn main() {{
            let program = shader_build::Program::new(\"a\").file({path:?})
                .values(\"N\", [\"1 /* ``` \\\" \\u{{202e}} */\", \"2\"])
                .options(|it| it.compiler.entry_point_name = Some({TEXT:?}.into()))
                .options(|it| it.renames.push(({TEXT:?}.into(), \"main\".into())));
            let output = shader_build::Build::new().dir(\"shaders\").program(program)
                .options(|it| it.compiler.checks = shader_build::compiler::Checks::On).compile();
            assert_eq!(output.warnings.len(), 1);
        }}",
        path = format!("other/{injection}{TEXT}.hlsl"),
    );
    let warns = format!("#warning a\u{c}cargo:rustc-env=INJECTED=1\n{}", shader());
    let main = format!(
        "fn main() {{ {} assert_eq!(build_text::a::main::NAME, {TEXT:?}); print!(\"{{:?}}\", option_env!(\"INJECTED\")); }}",
        prints_the_text("build_text::a")
    );
    project
        .build_script(&script)
        .write(&format!("other/{injection}{TEXT}.hlsl"), shader())
        .write(&format!("shaders/{injection}/{TEXT}{injection}.hlsl"), warns)
        .write(
            "src/lib.rs",
            format!("{HEADER}include!(concat!(env!(\"OUT_DIR\"), \"/shaders.rs\"));"),
        )
        .write("src/main.rs", main);
    assert_eq!(project.run("run"), "None");
    assert_docs_are_prose(&project);
}
