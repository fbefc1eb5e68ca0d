//! How tokens are grouped, as constants show it, and what is said of bad syntax.

use crate::{holds, messages, says};

#[test]
fn operators_bind_as_in_c() {
    holds(
        r#"_Pragma("dxc diagnostic ignored \"-Wparentheses\"")"#,
        &[
            "2 + 3 * 4 == 14",
            "10 - 4 - 3 == 3",
            "64 / 4 / 2 == 8",
            "7 % 4 * 2 == 6",
            "(1 << 2 + 1) == 8",
            "(1 << 2 < 5) == true",
            "(2 < 3 == 3 < 4) == true",
            "(6 & 3 == 3) == 0",
            "(1 | 2 ^ 3 & 5) == 3",
            "(5 ^ 1 | 4) == 4",
            "(true || false && false) == true",
            "(0 && 1 | 1) == false",
            "(false ? 1 : true ? 2 : 3) == 2",
            "(true ? 1 : 2 + 5) == 1",
            "- -2 == 2",
            "-2 * -3 == 6",
            "(~1 & 3) == 2",
            "!0 + 1 == 2",
            "(1, 2) == 2",
        ],
    );
}

#[test]
fn a_name_decides_between_a_cast_and_a_difference() {
    holds("typedef int T; static const int V = 5;", &["(T) - 1 == -1", "(V) - 1 == 4"]);
}

#[test]
fn a_name_decides_between_arguments_and_comparisons() {
    let declarations = "template <int N> struct Box { static const int value = N; };
        template <typename T> struct Wrap { T inner; };
        static const int a = 1, b = 2;";
    holds(
        declarations,
        &[
            "Box<3>::value == 3",
            "Box<(4 > 2)>::value == 1",
            "(a < b > 0) == true",
            "sizeof(Wrap<Wrap<float2>>) == 8",
        ],
    );
}

#[test]
fn literals_have_their_values() {
    holds(
        r#"_Pragma("dxc diagnostic ignored \"-Wparentheses\"")"#,
        &[
            "0x1F == 31",
            "017 == 15",
            "1e2 == 100",
            ".5 * 4 == 2",
            "1.f == 1",
            "'a' == 97",
            "4294967295u > 0",
            "(1ull << 40) > 0xFFFFFFFFu",
            "sizeof(1.0l) == 8",
        ],
    );
}

#[test]
fn a_fault_is_named_at_its_line() {
    says(&[
        ("void f() {\n int a = 1\n int b; }", "2: expected `;` after `1`"),
        ("void f() {\n int a = (1; }", "2: expected `)`"),
        ("void f() {\n if (true) {", "expected `}`"),
        ("struct S { int 3; };", "expected a name"),
        ("void f() { int goto; }", "reserved keyword"),
        ("static int a = 1 @ 2;", "cannot be used here"),
        ("static int a = \"open;", "never closed"),
    ]);
}

#[test]
fn parsing_goes_on_after_a_fault() {
    let found =
        messages("void f() {\n int a = +;\n a = 2;\n int b = ];\n}\nint g() { return nothing; }");
    let lines: Vec<_> = found.iter().map(|message| &message[..2]).collect();
    assert_eq!(lines, ["2:", "4:", "6:"], "{found:?}");
}
