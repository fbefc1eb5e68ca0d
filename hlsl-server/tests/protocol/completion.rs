//! Completion and signature help, in text that is half typed.

use crate::client::{Client, each, list};
use serde_json::json;

const LIGHT: &str = "struct Light { float3 color; float range; float power() { return range; } };\nStructuredBuffer<Light> lights;\n";
const MEMBERS: [&str; 3] = ["color", "power", "range"];

fn labels(client: &mut Client, text: &str) -> Vec<String> {
    client.edit("a.hlsl", &format!("{LIGHT}{text}"));
    let mut labels: Vec<_> =
        each(&client.ask("completion")["items"], "label").into_iter().map(String::from).collect();
    labels.sort();
    labels
}

#[test]
fn members_are_offered_wherever_the_text_stops() {
    let mut client = Client::new(&[]);
    for text in [
        "void f(Light a) { a.‸",
        "void f(Light a) { a.ra‸nge = 1; }",
        "void f(Light a) { if (max(1, (lights[0].‸",
        "void f(Light a) { for (int i = 0; i < a.‸\n float x = 1; }",
        "void f(Light a) { unknown(nothing + 1, a.‸",
        "void f(Light a) { float broken = ; a.‸ }",
        "#define TWICE(x) (x + x)\nvoid f(Light a) { TWICE(a.‸",
        "namespace n { struct S { void f() { later.‸ } Light later; }; }",
        "template<typename T> void f(T a) { a.‸ }\nvoid g() { f(lights[0]); }",
        "template<typename T, int N> void f(T a[N], Light b) { b.‸",
        "void f(Light a) {\n#if 1\n#elif 0\n#else\n#ifdef NO\n a.‸\n#endif\n#endif\n}",
        "#define RANGE(i) \\\n lights[0].‸",
    ] {
        assert_eq!(labels(&mut client, text), MEMBERS, "{text}");
    }
}

#[test]
fn each_place_has_its_own_kind_of_item() {
    let mut client =
        Client::new(&[("lib/noise.hlsli", ""), ("hlsl_flags.txt", "-I lib"), ("a.hlsl", "")]);
    for (text, offered, withheld) in [
        ("void f(float2 v) { v.‸", "xy", "z"),
        ("void f(float2x2 m) { m.‸", "_m11", "_m22"),
        ("Texture2D t; void f() { t.‸", "SampleLevel", "Append"),
        ("void f() { { int inner; } int outer; ‸ int later; }", "outer", "inner"),
        ("void f() { ‸ int later; }", "lights", "later"),
        ("void f() { smo‸", "smoothstep", "lights"),
        ("#define SIZE 4\nvoid f() { int a = SI‸", "SIZE", "lights"),
        ("namespace n { static int a; } void f() { n::‸", "a", "lights"),
        ("enum class Mode { Off }; void f() { Mode::‸", "Off", "lights"),
        ("float4 f(uint i : ‸", "SV_VertexID", "lights"),
        ("float f(bool b) { return b ? 1 : ‸", "lights", "SV_VertexID"),
        ("[‸", "numthreads", "lights"),
        ("[[vk::‸", "binding", "numthreads"),
        ("void f() { lights[‸", "lights", "numthreads"),
        ("#include \"‸", "noise.hlsli", "lights"),
        ("#include <lib/‸", "noise.hlsli", "a.hlsl"),
        ("#‸", "include", "lights"),
    ] {
        let labels = labels(&mut client, text);
        let has = |label: &str| labels.iter().any(|it| it == label);
        assert!(has(offered) && !has(withheld), "{text}: {labels:?}");
    }
    assert_eq!(labels(&mut client, "// lights[0].‸"), [""; 0]);
}

#[test]
fn signature_help_has_the_overloads_and_the_argument() {
    let text = "// Adds.\nint add(int a) { return a; }\nint add(int a, int2 b) { return a; }\nvoid f() { add(max(1, 2), ‸";
    let help = Client::with(text).ask("signatureHelp");
    assert_eq!(each(&help["signatures"], "label"), ["int add(int a)", "int add(int a, int2 b)"]);
    assert_eq!([&help["activeSignature"], &help["activeParameter"]], [1, 1]);
    assert_eq!(help["signatures"][0]["documentation"], "Adds.");
    assert_eq!(help["signatures"][1]["parameters"][1]["label"], json!([15, 21]));

    for (text, name) in [
        ("void f() { lerp(‸", " lerp("),
        ("Texture2D t; void f() { t.SampleLevel(‸", " SampleLevel("),
    ] {
        let help = Client::with(text).ask("signatureHelp");
        assert!(each(&help["signatures"], "label")[0].contains(name), "{help}");
        assert!(list(&help["signatures"][0]["parameters"]).len() >= 3, "{help}");
    }
}
