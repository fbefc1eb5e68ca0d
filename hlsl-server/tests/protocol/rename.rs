//! A rename changes every mention of one thing, or nothing.

use crate::client::{Client, KERNEL};
use serde_json::json;

fn rename(client: &mut Client, name: &str) -> Result<Vec<String>, String> {
    let edit = client.try_ask("rename", json!({ "newName": name })).map_err(|it| it.message)?;
    Ok(client.applied(&edit))
}

/// In each text, `@` is the name that changes, and `old` is one that must stay.
#[test]
fn it_changes_one_thing_everywhere() {
    let mut client = Client::new(&[]);
    for text in [
        "int f(int ‸@) { { int old = 1; } return @; } // old",
        "struct A { int ‸@; int get() { return @; } }; struct B { int old; }; int f(A a, B b) { return a.@ + b.old; }",
        "int @(int a); int old(float a) { return 1; } int ‸@(int a) { return old(1.5); } static int x = @(1);",
        "#define TWICE(x) (x + x)\nint f(int @) { return TWICE(‸@); }",
        "#define GET() @\nstatic int ‸@;\nint f() { return GET(); }",
        "#define ‸@ 1\n#if defined(@) && @\nstatic int a = @;\n#endif\n#undef @",
        "#define TWICE(‸@) (@ + @)\nstatic int old = TWICE(1);",
        "template<typename ‸@> @ same(@ a) { return a; } static int x = same(1);",
        "struct ‸@ { static int a; int f(); }; int @::f() { return 1; } StructuredBuffer<@> b;",
        "namespace ‸@ { static int a; } namespace @ { static int b; } using namespace @; static int c = @::a;",
        "enum E { ‸@ }; static int a = @ + E::@;",
        "static int ‸@;\nint f() {\n#ifdef NO\nreturn @;\n#endif\nreturn 0; }",
        "cbuffer C { float ‸@; }; float4 f(float4 a : old) : SV_Target { return @; }",
    ] {
        client.edit("a.hlsl", &text.replace('@', "old"));
        assert_eq!(
            rename(&mut client, "fresh"),
            Ok(vec![text.replace('@', "fresh").replace('‸', "")])
        );
    }
}

#[test]
fn it_refuses_what_it_cannot_do_whole() {
    let mut client =
        Client::new(&[("hlsl_flags.txt", "-T cs_6_0 -E start entry.hlsl"), ("a.hlsl", "")]);
    for (text, name, reason) in [
        ("static int outer; int f(int ‸a) { return a + outer; }", "outer", "something else"),
        ("int f(int ‸a, int b) { return a; }", "b", "something else"),
        ("#define M 1\nint f(int ‸a) { return a; }", "M", "something else"),
        ("int f(int ‸a) { return a; }", "float3", "cannot be a name"),
        ("int f(int ‸a) { return a; }", "a b", "cannot be a name"),
        ("int f(int a) { return ‸abs(a); }", "b", "no name here"),
        ("#define GET(x) my_##x\nstatic int ‸my_a; static int b = GET(a);", "c", "pastes"),
        (
            "struct A { int ‸v; }; struct B { int v; }; template<typename T> int get(T t) { return t.v; } int f(A a, B b) { return get(a) + get(b); }",
            "w",
            "another instance",
        ),
        (
            "struct A { int ‸v; }; struct B { int v; };\n#if 0\nint f(B b) { return b.v; }\n#endif",
            "w",
            "a.hlsl:3",
        ),
    ] {
        client.edit("a.hlsl", text);
        let outcome = rename(&mut client, name);
        assert!(outcome.as_ref().is_err_and(|it| it.contains(reason)), "{text}: {outcome:?}");
    }
    client.edit("entry.hlsl", "[numthreads(1, 1, 1)] void ‸start() {}");
    assert!(rename(&mut client, "begin").unwrap_err().contains("entry point"));
}

#[test]
fn it_reaches_other_shaders_and_names_the_change_in_rust() {
    let shader =
        |name: &str| format!("#include \"h.hlsli\"\r\n{KERNEL} {{ cells[0].{name} = 1; }}");
    let header =
        |name: &str| format!("struct Cell {{ uint {name}; }}; RWStructuredBuffer<Cell> cells;");
    let mut client = Client::new(&[
        ("Cargo.toml", ""),
        ("lib.rs", "include_hlsl!(\"a.hlsl\");"),
        ("h.hlsli", &header("hitCount")),
        ("b.hlsl", &shader("hitCount")),
        ("a.hlsl", &shader("‸hitCount")),
    ]);
    assert_eq!(
        rename(&mut client, "rayCount").unwrap(),
        [shader("rayCount"), shader("rayCount"), header("rayCount")]
    );
    assert!(client.shown[0].contains("`hit_count` becomes `ray_count`"), "{:?}", client.shown);
}
