//! Each shader gets the options of its build.

use crate::client::{Client, KERNEL, each};
use serde_json::json;
use shader_build::{Build, Program};

/// Its hover tells the value of `TAPS`.
fn shader(head: &str) -> String {
    format!("{head}\nstatic const int ‸taps = TAPS;\n{KERNEL} {{}}")
}

#[track_caller]
fn assert_taps(client: &mut Client, taps: u32) {
    let shown = client.hover();
    assert!(shown.contains(&format!("taps = {taps}\n")), "{shown}");
}

#[test]
fn from_a_call_of_the_macro_with_its_permutations() {
    let call = "mod m { include_hlsl::include_hlsl!(\"a.hlsl\", include = [\"../lib\"], values = { TAPS = [5, 9] }); }";
    let mut client = Client::new(&[
        ("Cargo.toml", ""),
        ("src/lib.rs", call),
        ("lib/h.hlsli", ""),
        ("src/a.hlsl", &shader("#include <h.hlsli>")),
    ]);
    client.diagnostics("src/a.hlsl", 0);
    assert_taps(&mut client, 5);
    client.choose("See with TAPS = 9");
    assert_taps(&mut client, 9);

    client.write("src/lib.rs", &call.replace("5, 9", "3"));
    client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    assert_taps(&mut client, 3);
}

#[test]
fn from_what_the_build_script_has_recorded() {
    let script = "compile_error!(\"this never runs\");";
    let mut client = Client::new(&[
        ("Cargo.toml", "[package]\nname = \"game\""),
        ("build.rs", script),
        ("shaders/a.hlsl", &shader("")),
        ("b.hlsl", &shader("")),
    ]);
    client.diagnostics("b.hlsl", 1);
    let mut build = Build::new();
    build.root(client.path("")).out_dir(client.path("target/debug/build/game-0123abcd/out"));
    build
        .dir("shaders")
        .define("TAPS", 7)
        .program(Program::new("b").file("b.hlsl").define("TAPS", 2));
    build.try_compile().unwrap();
    client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    client.diagnostics("b.hlsl", 0);
    assert_taps(&mut client, 2);
    for name in ["shaders/a.hlsl", "shaders/not_yet_built.hlsl"] {
        client.edit(name, &shader(""));
        assert_taps(&mut client, 7);
    }
}

#[test]
fn from_a_file_of_flags() {
    let flags = "\u{feff}# For all.\r\n-D TAPS=4\r\n--nonsense\r\n-T cs_6_0 -E main -D TAPS=8 \"wide one.hlsl\"\r\n";
    let mut client = Client::new(&[
        ("hlsl_flags.txt", flags),
        ("wide one.hlsl", &shader("")),
        ("deep/a.hlsl", &shader("")),
    ]);
    assert_taps(&mut client, 4);
    assert!(
        matches!(&client.shown[..], [only] if only.contains("hlsl_flags.txt:3: ")),
        "{:?}",
        client.shown
    );
    client.edit("wide one.hlsl", &shader(""));
    assert_taps(&mut client, 8);
}

#[test]
fn a_header_is_seen_as_in_a_shader_that_the_user_can_choose() {
    let user = |taps| format!("#define TAPS {taps}\n#include \"h.hlsli\"\n{KERNEL} {{}}");
    let header = "static const int ‸taps = TAPS;\n#if TAPS == 2\nstatic int more;\n#endif";
    let files = [("a.hlsl", &*user(1)), ("b.hlsl", &user(2)), ("h.hlsli", header)];
    let mut client = Client::new(&files);
    client.diagnostics("h.hlsli", 0);
    assert_taps(&mut client, 2);
    assert_eq!(each(&client.actions("source"), "title"), ["See as in a.hlsl"]);
    client.choose("See as in a.hlsl");
    assert_taps(&mut client, 1);

    let mut client = Client::new(&[files[2], files[1], files[0]]);
    client.edit("h.hlsli", header);
    assert_taps(&mut client, 1);
}

#[test]
fn a_lone_buffer_needs_no_folder_and_no_file() {
    let mut client = Client::spawn(&[]);
    client.request("initialize", json!({})).unwrap();
    let document =
        json!({ "uri": "untitled:Untitled-1", "text": "static const int taps = 2 * 3;" });
    client.notify("textDocument/didOpen", json!({ "textDocument": document }));
    client.place = json!({ "textDocument": document, "position": { "line": 0, "character": 18 } });
    assert_taps(&mut client, 6);
}
