//! Hovers, hints, symbols, tokens and folds.

use crate::client::{Client, KERNEL, each, list};
use serde_json::{Value, json};

fn shader(body: &str) -> String {
    format!(
        "#define SQUARE(x) ((x) * (x))
cbuffer Frame : register(b2, space1) {{
    float2 jitter;
    // In *world* units.
    float3 eyePosition;
}};
static const uint COUNT = 3 + 4;
RWStructuredBuffer<float> results : register(u3);
// Halves it.
float halve(float value) {{ return value / 2; }}
{KERNEL} {{ results[0] = jitter.x; {body}; }}"
    )
}

fn in_crate(text: &str) -> Client {
    Client::new(&[("Cargo.toml", ""), ("lib.rs", "include_hlsl!(\"a.hlsl\");"), ("a.hlsl", text)])
}

#[test]
fn a_hover_has_what_the_build_knows() {
    let mut client = in_crate("");
    for (body, parts) in [
        (
            "‸eyePosition",
            &["float3 eyePosition", r"In \*world\* units.", "offset 16, size 12", "`eye_position`"]
                [..],
        ),
        ("‸jitter", &["offset 0, size 8, then 8 bytes of padding"]),
        ("‸results[1] = 1", &["RWStructuredBuffer<float> results", "set 0, binding 303"]),
        ("‸COUNT", &["uint COUNT = 7"]),
        ("‸halve(1)", &["float halve(float value)", "Halves it."]),
        ("‸SQUARE(COUNT)", &["#define SQUARE(x) ((x) * (x))", "((COUNT) * (COUNT))"]),
        ("‸length(jitter)", &["length(", "The Euclidean length."]),
        ("\n#if 0\n‸length(jitter)\n#endif\n", &["The Euclidean length."]),
        ("eyePosition.‸zx", &["float2 zx"]),
    ] {
        client.edit("a.hlsl", &shader(body));
        let shown = client.hover();
        assert!(parts.iter().all(|it| shown.contains(it)), "{body}: {shown}");
    }
}

#[test]
fn hints_give_offsets_padding_and_bindings_even_while_there_is_an_error() {
    let mut client = in_crate("");
    for body in ["", "unfinished("] {
        client.edit("a.hlsl", &shader(body));
        let hints = client.ask("inlayHint");
        assert_eq!(
            each(&hints, "label"),
            [
                "set 1, binding 2",
                "offset 0, padding 8",
                "offset 16, padding 4",
                "set 0, binding 303"
            ]
        );
        assert_eq!(hints[1]["position"], json!({ "line": 2, "character": 18 }));
    }
}

#[test]
fn symbols_nest_and_are_found_in_closed_files() {
    let mut client = Client::new(&[
        ("other.hlsli", "namespace n { void halveAll() {} }"),
        ("a.hlsl", &shader("")),
    ]);
    let symbols = client.ask("documentSymbol");
    assert_eq!(each(&symbols, "name"), ["SQUARE", "Frame", "COUNT", "results", "halve", "main"]);
    assert_eq!(each(&symbols[1]["children"], "name"), ["jitter", "eyePosition"]);
    let found = client.request("workspace/symbol", json!({ "query": "HALV" })).unwrap();
    assert_eq!(each(&found, "name"), ["halve", "halveAll"]);
    assert_eq!(each(&found, "containerName"), ["", "n"]);
}

#[test]
fn tokens_tell_names_apart_and_dim_dead_branches() {
    let mut client = Client::with(
        "struct S { int a; };\n#if 0\nint dead;\n#else\nint f(S s) { return abs(s.a); }\n#endif",
    );
    let (tokens, mut at) = (client.ask("semanticTokens/full"), (0, 0));
    let mut token = |numbers: &[Value]| {
        let [lines, columns, length, kind] = [0, 1, 2, 3].map(|at| numbers[at].as_u64().unwrap());
        at = (at.0 + lines, if lines == 0 { at.1 + columns } else { columns });
        let range = json!({ "start": { "line": at.0, "character": at.1 }, "end": { "line": at.0, "character": at.1 + length } });
        format!(
            "{} {kind}",
            client.show(&client.uri("a.hlsl"), &range).split(['«', '»']).nth(1).unwrap()
        )
    };
    let tokens: Vec<_> = list(&tokens["data"]).chunks(5).map(&mut token).collect();
    assert_eq!(
        tokens,
        ["S 1", "int 1", "a 4", "int dead; 8", "int 1", "f 6", "S 1", "s 2", "abs 6", "s 2", "a 4"]
    );
}

#[test]
fn braces_conditions_and_comments_fold() {
    let folds =
        Client::with("// a {\n// b\nvoid f() {\n#if A\n;\n#else\n;\n#endif\n}").ask("foldingRange");
    let lines: Vec<_> = list(&folds).iter().map(|it| [&it["startLine"], &it["endLine"]]).collect();
    assert_eq!(lines, [[0, 1], [2, 7], [3, 4], [5, 6]]);
}
