//! Definitions and references.

use crate::client::{Client, KERNEL};

#[test]
fn a_definition_is_what_the_compiler_resolves() {
    let header = "float pick(float a) { return a; }\nint pick(int a) { return a; }\n#define CALL(f, x) f(x)\nstruct S { int field; };";
    let mut client = Client::new(&[("h.hlsli", header)]);
    for (text, expected) in [
        ("int f() { return ‸pick(1); }", "h.hlsli: int «pick»(int a) { return a; }"),
        ("float f() { return CALL(‸pick, 1.5); }", "h.hlsli: float «pick»(float a) { return a; }"),
        ("float f() { return ‸CALL(pick, 1.5); }", "h.hlsli: #define «CALL»(f, x) f(x)"),
        (
            "template<typename T> int get(T t) { return t.‸field; }\nint f(S s) { return get(s); }",
            "h.hlsli: struct S { int «field»; };",
        ),
        ("int f(int a) {\n{ int a = 1;\nreturn ‸a; } }", "a.hlsl: { int «a» = 1;"),
        (
            "int f(S s) {\n#if 0\nreturn s.‸field;\n#endif\nreturn 0; }",
            "h.hlsli: struct S { int «field»; };",
        ),
        ("#include \"h.‸hlsli\"", "h.hlsli: «»float pick(float a) { return a; }"),
    ] {
        let include = if text.starts_with('#') { "" } else { "#include \"h.hlsli\"\n" };
        client.edit("a.hlsl", &format!("{include}{text}"));
        assert_eq!(client.locations("definition"), [expected], "{text}");
    }
}

#[test]
fn a_condition_leads_to_the_shader_that_defines_its_macro() {
    let mut client = Client::new(&[
        ("wide.hlsl", "#define WIDE\n#include \"a.hlsl\""),
        ("a.hlsl", &format!("#ifdef ‸WIDE\n#endif\n{KERNEL} {{}}")),
    ]);
    assert_eq!(client.locations("definition"), ["wide.hlsl: #define «WIDE»"]);
}

#[test]
fn references_are_found_in_every_shader_and_only_of_that_overload() {
    let mut client = Client::new(&[
        ("h.hlsli", "int pick(int a) { return a; }\nfloat pick(float a) { return a; }"),
        ("b.hlsl", "#include \"h.hlsli\"\nstatic float b = pick(2) + pick(2.5);"),
        ("c.hlsl", "int pick(int c) { return c; }"),
        ("a.hlsl", "#include \"h.hlsli\"\nstatic int a = ‸pick(1); // pick"),
    ]);
    let expected = [
        "a.hlsl: static int a = «pick»(1); // pick",
        "b.hlsl: static float b = «pick»(2) + pick(2.5);",
        "h.hlsli: int «pick»(int a) { return a; }",
    ];
    assert_eq!(client.locations("references"), expected);
}
