//! What the preprocessor makes of text, and what it says about bad text.

use crate::Tree;
use compiler_core::{EntryPoints, Language, Options, Preprocessed, Stage, preprocess};
use std::path::Path;

fn run(files: &[(&str, &str)], options: &Options) -> Preprocessed {
    preprocess(Path::new(files[0].0), options, &Tree(files))
        .unwrap_or_else(|failure| panic!("{failure}"))
}

/// The tokens, with one space wherever there is any.
fn words(done: &Preprocessed) -> String {
    let lines = done.text.lines().filter(|line| !line.starts_with("#line"));
    lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn gives(source: &str, expected: &str) {
    assert_eq!(words(&run(&[("a.hlsl", source)], &Options::default())), expected);
}

#[track_caller]
fn fails(source: &str, line: u32, text: &str) {
    let failure =
        preprocess(Path::new("a.hlsl"), &Options::default(), &Tree(&[("a.hlsl", source)]))
            .unwrap_err();
    let [message] = &failure.messages[..] else { panic!("{failure}") };
    assert!(message.text.contains(text), "{failure}");
    assert_eq!(message.location.as_ref().unwrap().line, line, "{failure}");
}

#[test]
fn macros_are_rescanned_but_never_recurse() {
    gives("#define A B + A\n#define B A\nA", "A + A");
    gives(
        "#define twice(x) x x\n#define self self!\ntwice(twice(self))",
        "self! self! self! self!",
    );
    gives("#define call apply\n#define apply(x) [x]\ncall\n(1) apply", "[1] apply");
    gives("#define id(x) x\nid(id)(1)", "id(1)");
    gives("#define open inner(\n#define inner(x) <x>\nopen 3)", "<3>");
    gives("#define p(a) a + q\n#define q(a) p(a)\np(1)(2)", "1 + 2 + q");
    gives("#define NOT_A_CALL (x) x\nNOT_A_CALL", "(x) x");
}

#[test]
fn arguments_split_at_outer_commas() {
    gives("#define second(a, b) b\nsecond((1, 2), (3, 4)) second(, x) second(x, )", "(3, 4) x");
    gives("#define none() 1\n#define one(a) [a]\nnone() one()", "1 []");
    gives("#define f(a) a\nf(\n#if 0\n1\n#else\n2\n#endif\n)", "2");
}

#[test]
fn pasting_and_stringizing_take_arguments_as_written() {
    gives(
        "#define N 4\n#define cat(a, b) a ## b\n#define late(a, b) cat(a, b)\ncat(float, N) late(float, N)",
        "floatN float4",
    );
    gives(
        "#define three(a, b, c) a ## b ## c\nthree(x, , z) three(, , z) three(, , ) three(1, 2, 3)",
        "xz z 123",
    );
    gives(
        "#define cat(a, b) a ## b\ncat(+, =) cat(a b, c d) cat(v., x) cat(/, /) end",
        "+= a bc d v.x / / end",
    );
    gives("#define s(x) #x\ns( a  +\n\"b\\n\" )", r#""a + \"b\\n\"""#);
}

#[test]
fn variadic_macros() {
    gives("#define f(a, ...) g(a, __VA_ARGS__)\nf(1, 2, 3)", "g(1, 2, 3)");
    gives("#define f(a, ...) g(a, ## __VA_ARGS__)\nf(1) f(1,2)", "g(1) g(1, 2)");
    gives("#define f(a, ...) g(a __VA_OPT__(,) __VA_ARGS__)\nf(1) f(1, 2)", "g(1) g(1, 2)");
    gives("#define f(rest...) [rest]\nf(1, 2) f()", "[1, 2] []");
}

#[test]
fn conditions_compute_as_in_c() {
    for condition in [
        "1 + 2 * 3 == 7 && (8 >> 1 | 1) == 5",
        "-1 < 0 && -1 > 0u",
        "-7 / 2 == -3 && -7 % 2 == -1",
        "0x10 == 020 && 0b11 == 3 && 'a' == 97",
        "1 || 1 / 0",
        "(0 ? 1 / 0 : 2) == 2",
        "UNKNOWN == 0 && true && !false",
        "defined ONE && defined(ONE) && !defined(TWO) && HAS_ONE",
        "(1 << 40) > 0xffffffff",
        "__has_include(\"a.hlsl\") && !__has_include(<missing.h>)",
    ] {
        let source = format!(
            "#define ONE 1\n#define HAS_ONE defined(ONE)\n#if {condition}\nyes\n#else\nno\n#endif"
        );
        assert_eq!(words(&run(&[("a.hlsl", &source)], &Options::default())), "yes", "{condition}");
    }
    gives("#if 0\na\n#elif 1\nb\n#elif 1 / 0\nc\n#else\nd\n#endif", "b");
}

#[test]
fn dead_branches_may_hold_anything() {
    gives(
        "#ifdef __cplusplus\nauto n = 1'000; // don't\n#bogus\n#if (\n#else\n#endif\n#else\nlive\n#endif",
        "live",
    );
    gives("#if 0\n/*\n#endif\n*/ \"/*\"\n#endif\nlive", "live");
    gives("#if 0\n#define LONG \\\n#endif\n#endif\nlive", "live");
}

#[test]
fn backslashes_join_lines_anywhere() {
    gives("#define A 1 \\  \n + 2\nA", "1 + 2");
    gives("#define float4 ok\nflo\\\nat\\\n4 +\\\n= \"a\\\nb\"", "ok += \"ab\"");
    gives("// comment \\\nhidden\nshown \\", "shown \\");
}

#[test]
fn computed_macros() {
    gives("#define HERE __LINE__\n\nHERE __COUNTER__ __COUNTER__ __FILE__", "3 0 1 \"a.hlsl\"");
    gives(
        "#line 70 \"b.hlsl\"\n__LINE__ __FILE__\n#line 5\n__LINE__ __FILE__",
        "70 \"b.hlsl\" 5 \"b.hlsl\"",
    );
    gives(
        "#define X 1\n#pragma push_macro(\"X\")\n#undef X\nX\n#pragma pop_macro(\"X\")\nX",
        "X 1",
    );
    gives(
        "#define ROWS _Pragma(\"pack_matrix(row_major)\")\na ROWS b",
        "a #pragma pack_matrix(row_major) b",
    );
}

#[test]
fn predefined_macros_follow_the_options() {
    let mut options = Options::dxc();
    options.language = Language::Hlsl2018;
    options.entry_points = EntryPoints::Named(vec![("main".into(), Some(Stage::Compute))]);
    options.defines = vec![("N".into(), "4\n#error".into()), ("F(x)".into(), "x + 1".into())];
    let source = "__hlsl_dx_compiler __spirv__ __HLSL_VERSION __SHADER_TARGET_STAGE F(2) N";
    assert_eq!(words(&run(&[("a.hlsl", source)], &options)), "1 1 2018 5 2 + 1 4 #error");
}

#[test]
fn includes_are_sought_near_first_and_read_once() {
    let mut options = Options::default();
    options.include_dirs.push("lib".into());
    let files = [
        (
            "src/a.hlsl",
            "#include \"x.h\"\n#include <x.h>\n#define NAME \"sub/y.h\"\n#include NAME\n#include \"sub/y.h\"",
        ),
        ("src/x.h", "near"),
        ("lib/x.h", "far"),
        ("src/sub/y.h", "#pragma once\n#include \"../x.h\"\nonce"),
    ];
    let done = run(&files, &options);
    assert_eq!(words(&done), "near far near once");
    assert_eq!(done.files, files.map(|file| Path::new(file.0)));
}

#[test]
fn only_a_true_guard_skips_a_file() {
    let twice = |header| {
        let main = "#include \"h\"\n#include \"h\"\n#undef G\n#include \"h\"";
        words(&run(&[("a.hlsl", main), ("h", header)], &Options::default()))
    };
    assert_eq!(twice("#ifndef G\n#define G\n#include \"h\"\nin\n#endif // G"), "in in");
    assert_eq!(twice("#if !defined(G)\n#define G\nin\n#endif\nafter"), "in after after in after");
    assert_eq!(twice("#ifndef G\n#define G\nin\n#else\nelse\n#endif"), "in else in");
    assert_eq!(twice("before\n#ifndef G\n#define G\n#endif"), "before before before");
}

#[test]
fn printed_tokens_stay_apart() {
    gives("#define MINUS -\n#define id(x) x\n-MINUS 1 id(a)id(b) 0.5.xx", "- - 1 a b 0.5.xx");
}

#[test]
fn faults_are_told_once_at_their_line() {
    fails("\n#error out of cheese", 2, "out of cheese");
    fails("\n#if 1\n", 2, "has no `#endif`");
    fails("#endif", 1, "has no `#if`");
    fails("#if 1\n#else\n#else\n#endif", 3, "cannot follow `#else`");
    fails("#if 1 +\n#endif", 1, "expected a value");
    fails("#if 2 / 0\n#endif", 1, "division by zero");
    fails("#defnie X", 1, "not a directive");
    fails("#define f(a, a) a", 1, "already has a parameter");
    fails("#define f(a) # b", 1, "followed by a parameter");
    fails("#define f(a) a ##", 1, "either end");
    fails("#define f(a) a\nf(1, 2)", 2, "takes 1 argument(s), not 2");
    fails("#define f(a) a\nf(1\n\n", 2, "has no `)`");
    fails("\n/* open", 2, "has no `*/`");
    fails("#include \"gone.h\"", 1, "cannot find the file `gone.h`");
}

#[test]
fn messages_show_the_include_and_macro_chains() {
    let files = [
        ("a.hlsl", "\n#include \"b.h\""),
        ("b.h", "#define BAD 1.5\n#define OUTER BAD\n#if OUTER\n#endif"),
    ];
    let failure = preprocess(Path::new("a.hlsl"), &Options::default(), &Tree(&files)).unwrap_err();
    let expected = "\
error: the preprocessor computes with integers only
 --> b.h:3:5
  |
3 | #if OUTER
  |     ^^^^^
  |
  = note: included from a.hlsl:2
note: in the expansion of the macro `OUTER`
 --> b.h:2:15
  |
2 | #define OUTER BAD
  |               ^^^
note: in the expansion of the macro `BAD`
 --> b.h:1:13
  |
1 | #define BAD 1.5
  |             ^^^";
    assert_eq!(failure.messages[0].to_string(), expected);
}

#[test]
fn pragmas_set_the_level_of_warnings() {
    let redefine = "#define A 1\n#define A 2\n";
    let ignore =
        "#pragma dxc diagnostic push\n#pragma dxc diagnostic ignored \"-Wmacro-redefined\"\n";
    let source = format!("{ignore}{redefine}#pragma dxc diagnostic pop\n#define A 3");
    let warnings = run(&[("a.hlsl", &source)], &Options::default()).warnings;
    assert_eq!(
        warnings.iter().map(|warning| warning.location.as_ref().unwrap().line).collect::<Vec<_>>(),
        [6]
    );
    fails(
        &format!("#pragma dxc diagnostic error \"-Wmacro-redefined\"\n{redefine}"),
        3,
        "redefined",
    );
}
