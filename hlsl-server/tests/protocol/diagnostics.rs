//! Diagnostics follow the buffers, and their fixes mend the text.

use crate::client::{Client, KERNEL, each, list};
use serde_json::json;

#[test]
fn they_come_and_go_with_unsaved_edits() {
    let mut client = Client::with(&format!("{KERNEL} {{}}"));
    client.diagnostics("a.hlsl", 0);
    client.edit("a.hlsl", &format!("{KERNEL} {{ float2 a = float3(1, 2, 3); b = 1; }}"));
    let found = client.diagnostics("a.hlsl", 2);
    assert_eq!([&found[0]["severity"], &found[1]["severity"]], [2, 1]);
    assert_eq!(found[0]["code"], "conversion");
    client.edit("a.hlsl", &format!("{KERNEL} {{}}"));
    client.diagnostics("a.hlsl", 0);
}

#[test]
fn they_include_what_only_the_back_end_finds() {
    let mut client = Client::with(&format!("void missing();\n{KERNEL} {{ missing(); }}"));
    assert!(each(&client.diagnostics("a.hlsl", 1), "message")[0].contains("never defined"));
}

#[test]
fn an_edit_of_a_header_reaches_shaders_that_are_not_open() {
    let shader = format!("#include \"inner/../size.hlsli\"\n{KERNEL} {{ int a = SIZE; }}");
    let mut client = Client::new(&[
        ("a.hlsl", &shader),
        ("inner/b.hlsl", &shader.replace("inner/", "")),
        ("size.hlsli", "#define SIZE 1"),
    ]);
    client.edit("size.hlsli", "#define OTHER 1");
    for name in ["a.hlsl", "inner/b.hlsl"] {
        let range = &client.diagnostics(name, 1)[0]["range"];
        assert!(client.show(&client.uri(name), range).ends_with("int a = «SIZE»; }"));
    }
    client.notify("textDocument/didClose", client.place.clone());
    client.diagnostics("inner/b.hlsl", 0);
}

#[test]
fn positions_are_right_in_each_encoding_with_crlf() {
    for encoding in ["utf-8", "utf-16"] {
        let mut client = Client::spawn(&[]);
        client.initialize(encoding);
        client.edit("a.hlsl", "// é\r\n/* 🙂 */ static int größe;\r\n/* 🙂é */ int f() { return ‸größe + nothing; }\r\n");
        let range = &client.diagnostics("a.hlsl", 1)[0]["range"];
        assert!(client.show(&client.uri("a.hlsl"), range).ends_with("größe + «nothing»; }"));
        assert_eq!(client.locations("definition"), ["a.hlsl: /* 🙂 */ static int «größe»;"]);

        let changes = json!([{ "range": range, "text": "/* 🙂 */\r\n1" }, { "range": { "start": { "line": 3, "character": 0 }, "end": { "line": 3, "character": 1 } }, "text": "größe" }]);
        client.notify(
            "textDocument/didChange",
            json!({ "textDocument": { "uri": client.uri("a.hlsl") }, "contentChanges": changes }),
        );
        let highlights = client.ask("documentHighlight");
        assert_eq!(highlights[2]["range"]["start"], json!({ "line": 3, "character": 0 }));
    }
}

#[test]
fn quick_fixes_mend_the_text() {
    let mut client = Client::new(&[]);
    for (broken, mended) in [
        ("float f(float radius) { return ‸raduis; }", "float f(float radius) { return radius; }"),
        ("float f(float a) { a = ‸1\n return a; }", "float f(float a) { a = 1;\n return a; }"),
        ("float2 f(float3 a) { return ‸a + 1; }", "float2 f(float3 a) { return (float2)(a + 1); }"),
        ("void f(float3 a) { if (‸a > 1) {} }", "void f(float3 a) { if (any(a > 1)) {} }"),
        ("float f(float3 a) { return a‸->x; }", "float f(float3 a) { return a.x; }"),
    ] {
        client.edit("a.hlsl", broken);
        client.diagnostics("a.hlsl", 1);
        let actions = client.actions("quickfix");
        assert_eq!(client.applied(&list(&actions)[0]["edit"]), [mended]);
        client.edit("a.hlsl", mended);
        client.diagnostics("a.hlsl", 0);
    }
}
