//! Shaders that inlining or unrolling make huge get an error, and ordinary large ones compile.

const START: &str = "StructuredBuffer<uint> input;\nRWStructuredBuffer<uint> output;\n";

fn check(directives: &str, declarations: &str, body: &str) {
    let main = format!("[numthreads(1, 1, 1)] void main() {{ {body} }}");
    if let Err(error) = tests::check(&format!("{directives}\n{START}{declarations}{main}\n")) {
        panic!("{error}");
    }
}

fn repeat(count: u32, text: impl Fn(u32) -> String) -> String {
    (0..count).map(text).collect()
}

#[test]
fn calls_that_double_forty_times_are_refused() {
    let level = |n| format!("uint f{}(uint x) {{ return f{n}(f{n}(x)); }} ", n + 1);
    let functions = format!("uint f0(uint x) {{ return x * x + 1; }} {}", repeat(40, level));
    let expectation = "//~ error: too large after inlining and unrolling\n";
    check("", &format!("{functions}{expectation}"), "output[0] = f40(input[0]);");
}

#[test]
fn control_flow_that_is_too_deep_after_inlining_is_refused() {
    let level = |n| format!("void f{}() {{ if (input[{n}]) f{n}(); }} ", n + 1);
    let functions = format!("void f0() {{ output[0] = 1; }} {}", repeat(1100, level));
    check("", &format!("{functions}//~ error: nested too deeply\n"), "f1100();");
}

#[test]
fn ten_thousand_statements_compile() {
    let statements = repeat(10_000, |n| format!("x = x * 3 + {n};\n"));
    let wanted = (0..10_000).fold(1u32, |x, n| x.wrapping_mul(3).wrapping_add(n));
    let directives = format!("//! set input: 1\n//! expect output: {wanted}");
    check(&directives, "", &format!("uint x = input[0]; {statements} output[0] = x;"));
}

#[test]
fn a_table_of_16384_constants_is_written_once() {
    let table =
        format!("static const uint table[] = {{ {} }};", repeat(16_384, |n| format!("{n},")));
    let directives = "//! validate\n//! count 1: OpVariable * Function";
    check(directives, &table, "output[0] = table[input[0]] + table[input[1]];");
}

#[test]
fn two_hundred_early_returns_compile() {
    let returns = repeat(200, |n| format!("if (x == {n}) return {};\n", 2 * n));
    let function = format!("uint twice(uint x) {{ {returns} return 0; }}");
    check("//! set input: 150\n//! expect output: 300", &function, "output[0] = twice(input[0]);");
}
