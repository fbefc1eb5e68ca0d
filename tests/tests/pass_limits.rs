//! What the passes make of deep calls, large tables and many exits.

const START: &str = "StructuredBuffer<uint> input;\nRWStructuredBuffer<uint> output;\n";

fn check(directives: &str, declarations: &str, body: &str) {
    let main = format!("[numthreads(1, 1, 1)] void main() {{ {body} }}");
    tests::check(&format!("{directives}\n{START}{declarations}{main}\n")).unwrap();
}

fn repeat(count: u32, text: impl Fn(u32) -> String) -> String {
    (0..count).map(text).collect()
}

#[test]
fn control_flow_that_is_too_deep_after_inlining_is_refused() {
    let level = |n| format!("void f{}() {{ if (input[{n}]) f{n}(); }} ", n + 1);
    let functions = format!("void f0() {{ output[0] = 1; }} {}", repeat(1100, level));
    check("", &format!("{functions}//~ error: nested too deeply\n"), "f1100();");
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
    // Lavapipe nests what follows each exit, and ignores conditions more than 80 deep.
    check("//! set input: 60\n//! expect output: 120", &function, "output[0] = twice(input[0]);");
}
