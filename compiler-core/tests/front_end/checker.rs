//! The types and values that the checker finds, and what it refuses.

use crate::{holds, says};

const SAME: &str = "template <typename A, typename B> struct Same { static const bool value = false; };
    template <typename A> struct Same<A, A> { static const bool value = true; };
    struct Pair { int first; float2 second; };
    static int i; static uint u; static float f; static double d; static bool b; static int64_t wide;
    static float3 v; static int2 w; static float3x4 m; static Pair pair; static float list[5];
    int pick(int); float pick(float); double pick(float3);
    template <typename T> T twice(T x) { return x + x; }";

#[track_caller]
fn has_types(cases: &[(&str, &str)]) {
    for (expression, ty) in cases {
        holds(SAME, &[&format!("Same<__decltype({expression}), {ty}>::value")]);
    }
}

#[test]
fn arithmetic_takes_the_wider_type() {
    has_types(&[
        ("i + u", "uint"),
        ("u + f", "float"),
        ("f * d", "double"),
        ("b + b", "int"),
        ("i + wide", "int64_t"),
        ("i << u", "int"),
        ("f * 2.0", "float"),
        ("u + 1", "uint"),
        ("v * i", "float3"),
        ("w < f", "bool2"),
        ("!v", "bool3"),
        ("b ? i : f", "float"),
    ]);
}

#[test]
fn parts_and_products_have_their_shapes() {
    has_types(&[
        ("v.xy", "float2"),
        ("f.xxx", "float3"),
        ("-m[0]", "float4"),
        ("m._m00_m12", "float2"),
        ("-pair.second", "float2"),
        ("mul(v, m)", "float4"),
        ("transpose(m)", "float4x3"),
        ("dot(w, w)", "int"),
        ("asuint(v)", "uint3"),
    ]);
}

#[test]
fn the_nearest_overload_wins() {
    has_types(&[
        ("pick(i)", "int"),
        ("pick(f)", "float"),
        ("pick(v)", "double"),
        ("pick(u)", "int"),
        ("twice(w)", "int2"),
    ]);
}

#[test]
fn constants_are_folded_as_their_types_say() {
    let declarations = "enum Colour { RED, GREEN = 5, BLUE }; static const int3 V = int3(1, 2, 3);
        static const int TABLE[] = { 4, 5, 6 }; struct S { float a; double b; int c; };
        namespace outer { static const int N = 1; namespace inner { static const int N = 2; static const int M = N; } }";
    holds(
        declarations,
        &[
            "-7 / 2 == -3",
            "-7 % 2 == -1",
            "uint(-1) >> 31 == 1",
            "int(-8) >> 1 == -4",
            "int(2.9) == 2",
            "(1u << 33) == 2",
            "BLUE == 6",
            "V.zx.x == 3",
            "TABLE[2] == 6",
            "sizeof(TABLE) == 12",
            "sizeof(S) == 24",
            "outer::inner::M == 2",
            "clamp(9, 1, 4) == 4",
            "firstbithigh(8u) == 3",
            "countbits(7u) == 3",
            "min(-1, 1) == -1",
            "max(1u, 0xFFFFFFFFu) > 1u",
            "all(V > 0)",
            "!any(V > 3)",
        ],
    );
}

#[test]
fn what_makes_no_sense_is_refused() {
    says(&[
        ("void f() { const int a = 1; a = 2; }", "const"),
        ("void f() { float2 v; v.xx = 1; }", "twice"),
        ("void f() { float2 v; v.z = 1; }", "no member `z`"),
        ("void f() { float2 v = 0; float3 w = v; }", "expected `float3`"),
        ("void f() { int a[2]; a[2] = 0; }", "out of range"),
        ("void f() { int a[2] = { 1, 2, 3 }; }", "3"),
        ("void f() { int a; int a; }", "defined twice"),
        ("void f() { { int a; } a = 1; }", "cannot find `a`"),
        ("void f() { continue; }", "outside a loop"),
        ("void f(int n) { switch (n) { case 1: case 1: break; } }", "case"),
        ("int f(bool b) { if (b) return 1; }", "return"),
        ("void g(out int a) { a = 1; } void f() { g(1); }", "cannot write"),
        ("void g(int a, float b); void g(float a, int b); void f() { g(1u, 1u); }", "ambiguous"),
        ("Buffer<float> b; void f() { b[0] = 1; }", "read"),
        ("void f(float2 v) { if (v) {} }", "must be a scalar"),
        ("void f(float3 v) { float2 w = v; }", "truncation"),
    ]);
}
