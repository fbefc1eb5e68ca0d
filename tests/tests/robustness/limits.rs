//! Large ordinary input compiles, and input past a limit gets an error that names it. Everything
//! is called from a thread with a small stack.

use compiler_core::{Compiled, Failure, Options};
use std::path::Path;

fn shader(declarations: &str, body: &str) -> String {
    format!(
        "RWStructuredBuffer<float> o;\n{declarations}\n\
         [numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {{\nfloat x = o[i];\n{body}\no[i] = x;\n}}"
    )
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

fn nested(count: usize, open: &str, inner: &str, close: &str) -> String {
    open.repeat(count) + inner + &close.repeat(count)
}

fn compile(source: &str) -> Result<Compiled, Failure> {
    let file = tests::Memory { path: Path::new("large.hlsl"), bytes: source.as_bytes() };
    let work = || compiler_core::compile(file.path, &Options::default(), &file);
    std::thread::scope(|scope| {
        std::thread::Builder::new()
            .stack_size(64 << 10)
            .spawn_scoped(scope, work)
            .unwrap()
            .join()
            .unwrap()
    })
}

#[track_caller]
fn compiles(declarations: &str, body: &str) {
    let compiled =
        compile(&shader(declarations, body)).unwrap_or_else(|failure| panic!("{failure}"));
    tests::validate(&compiled.modules[0].words, &Options::default()).unwrap();
}

#[track_caller]
fn passes_a_limit(declarations: &str, body: &str) {
    let Err(failure) = compile(&shader(declarations, body)) else { panic!("it compiled") };
    let first = &failure.messages[0];
    assert!(first.text.contains("limit") && first.location.is_some(), "{failure}");
    assert!(
        first.to_string().len() < 10_000,
        "the message is {} bytes long",
        first.to_string().len()
    );
}

fn else_ifs(count: usize) -> String {
    lines(count, |n| format!("if (i == {n}) o[{n}] = x * {n}; else")) + "x = 0;"
}

#[test]
fn many_statements() {
    compiles("", &lines(10_000, |n| format!("x = x * o[{}] + {n};", n % 64)));
}

#[test]
fn a_large_table() {
    let table = lines(16_384, |n| format!("{n}.5,"));
    compiles(&format!("static const float table[] = {{ {table} }};"), "x = table[i];");
}

#[test]
fn long_chains() {
    compiles("", &else_ifs(200));
    compiles("", &format!("x = x{};", " + o[1]".repeat(5000)));
    compiles("", &format!("x = {};", nested(500, "(", "x", " + 1)")));
    compiles("", &nested(200, "if (o[1] > x) { x += o[2];", "", "}"));
    compiles(
        "",
        &format!("switch (i) {{ {} }}", lines(2000, |n| format!("case {n}: x += {n}; break;"))),
    );
}

#[test]
fn a_long_unrolled_loop() {
    compiles("", "[unroll] for (int n = 0; n < 1024; n++) x += o[n];");
}

#[test]
fn source_size() {
    let failure = compile(&" ".repeat((64 << 20) + 1)).unwrap_err();
    assert!(failure.messages[0].text.contains("limit of 64 MiB"), "{failure}");
}

#[test]
fn nesting() {
    const DEEP: usize = 100_000;
    for (open, inner, close) in [
        ("(", "x", ")"),
        ("abs(", "x", ")"),
        ("o[", "0", "]"),
        ("- ", "x", ""),
        ("(int)", "x", ""),
        ("x = ", "1", ""),
        ("i ? 1 : ", "2", ""),
    ] {
        passes_a_limit("", &format!("x = {};", nested(DEEP, open, inner, close)));
    }
    passes_a_limit("", &nested(DEEP, "{", "", "}"));
    passes_a_limit("", &nested(DEEP, "for (;;)", ";", ""));
    passes_a_limit("", &format!("float a[1] = {};", nested(DEEP, "{", "1", "}")));
    passes_a_limit(&nested(DEEP, "namespace n {", "", "}"), "");
    passes_a_limit(&nested(DEEP, "struct {", "int a;", "} a;"), "");
    passes_a_limit(&format!("{} b;", nested(DEEP, "Buffer<", "int", ">")), "");
    passes_a_limit(&format!("static int a{};", "[1]".repeat(DEEP)), "");
    passes_a_limit(&format!("#if {}\n#endif", nested(DEEP, "(", "1", ")")), "");
    passes_a_limit("#define F(x) x", &format!("x = {};", nested(2000, "F(", "1", ")")));
}

#[test]
fn chains_of_operators() {
    passes_a_limit("", &format!("x = x{};", " + x".repeat(200_000)));
    passes_a_limit("", &format!("x = x{};", ".x".repeat(200_000)));
    passes_a_limit("", &format!("x = {};", nested(100, "(", "x", &(" + x".repeat(1000) + ")"))));
    passes_a_limit("", &else_ifs(50_000));
}

#[test]
fn macros_that_double() {
    let macros = lines(40, |n| format!("#define M{} M{n} M{n}", n + 1));
    passes_a_limit(&format!("#define M0 ;\n{macros}"), "M40");
    passes_a_limit("#define D(x) x x", &nested(40, "D(", ";", ")"));
    passes_a_limit("#define J(x) x ## x\n#define D(x) J(x)", &nested(40, "D(", "a", ")"));
}

#[test]
fn calls_that_double() {
    let functions = lines(40, |n| format!("float f{}(float x) {{ return f{n}(f{n}(x)); }}", n + 1));
    passes_a_limit(&format!("float f0(float x) {{ return sin(x); }}\n{functions}"), "x = f40(x);");
}

#[test]
fn long_chains_of_calls() {
    for (count, body) in [(20_000, "return f(x);"), (10_000, "if (x > 1) x = f(x); return x;")] {
        let function = |n| {
            format!("float f{}(float x) {{ {} }}", n + 1, body.replace("f(", &format!("f{n}(")))
        };
        let functions = lines(count, function);
        passes_a_limit(
            &format!("float f0(float x) {{ return x; }}\n{functions}"),
            &format!("x = f{count}(x);"),
        );
    }
}

#[test]
fn structs_that_double() {
    let structs = lines(40, |n| format!("struct S{} {{ S{n} a, b; }};", n + 1));
    passes_a_limit(&format!("struct S0 {{ float a; }};\n{structs}"), "S40 s = (S40)0;");
}

#[test]
fn lookups_that_try_too_much() {
    let namespaces =
        lines(6000, |n| format!("namespace n{n} {{ static int v{n}; }} using namespace n{n};"));
    passes_a_limit(&namespaces, &lines(6000, |n| format!("x += v{n};")));
    passes_a_limit(&lines(6000, |n| format!("void f(float a[{}]) {{}}", n + 1)), "");
}

#[test]
fn a_long_line_keeps_its_number() {
    let line = "_Static_assert(__LINE__ == 5, \"\");".repeat(30_000);
    compiles("", &line);
}

#[test]
fn a_file_that_includes_itself() {
    passes_a_limit("#include \"large.hlsl\"", "");
}

#[test]
fn endless_unrolling() {
    passes_a_limit("", "[unroll] for (int n = 0; n < 100000000; n++) x += o[n];");
}

#[test]
fn a_huge_array() {
    passes_a_limit("", "float a[1000000000]; a[i] = x; x = a[0];");
}

#[test]
fn endless_templates() {
    passes_a_limit("template <int N> struct S { S<N + 1> next; };", "S<0> s;");
    passes_a_limit("template <int N> float f() { return f<N + 1>(); }", "x = f<0>();");
    passes_a_limit(
        "template <typename T> struct B { T t; };\ntemplate <typename T> float f(T t) { B<T> b; return f(b); }",
        "x = f(x);",
    );
}

#[test]
fn macro_calls_in_a_row_are_not_nested() {
    compiles("#define SAME(x) x", &lines(3_000, |n| format!("x += SAME(SAME({n}));")));
}

#[test]
fn templates_that_multiply_without_going_deep() {
    let fork = "template <int Depth, int Path> struct Fork {
        static const int leaves = Fork<Depth - 1, 2 * Path>::leaves + Fork<Depth - 1, 2 * Path + 1>::leaves;
    };
    template <int Path> struct Fork<0, Path> { static const int leaves = 1; };";
    passes_a_limit(fork, "x = Fork<16, 0>::leaves;");
}
