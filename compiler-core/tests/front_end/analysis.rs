//! What is known of text that is broken, and of its names.

use crate::{Tree, analyzed, lines_of, messages};
use compiler_core::editor::{Index, Place};
use compiler_core::{Options, Referent, Request, analyze, with_large_stack};
use std::path::Path;

const RECORDING: Request =
    Request { records_names: true, bodies_in: None, stage: None, cursor: None };

/// A name's line and text, its referent and type, and the line of its declaration.
type Name = ((u32, String), Referent, Option<String>, Option<u32>);

fn names_by(source: &str, request: Request) -> Vec<Name> {
    let line = |place: Place| source[..place.start].split('\n').count() as u32;
    let work = || {
        let index = Index::new(analyze(
            Path::new("a.hlsl"),
            &Options::default(),
            &Tree(&[("a.hlsl", source)]),
            request,
        ));
        let names = index.names().iter();
        names
            .map(|it| {
                (
                    (line(it.place), index.text_at(it.place).into()),
                    it.referent,
                    index.describe(it).and_then(|it| it.ty),
                    it.declared.map(line),
                )
            })
            .collect()
    };
    with_large_stack(&work).unwrap()
}

fn names(source: &str) -> Vec<Name> {
    names_by(source, RECORDING)
}

#[track_caller]
fn at<'a>(names: &'a [Name], line: u32, text: &str) -> (Referent, Option<&'a str>, Option<u32>) {
    let name = names.iter().find(|it| it.0 == (line, text.into())).expect(text);
    (name.1, name.2.as_deref(), name.3)
}

const LIGHTS: &str = "struct Light { float3 colour; };
float shade(float x) { return x; }
float3 shade(float3 x) { return x; }
Light sun;
float3 main(uint n) {
    Light light = sun;
    return shade(light.colour).zyx * saturate(n);
}";

#[test]
fn a_name_has_its_entity_type_and_declaration() {
    let names = names(LIGHTS);
    assert_eq!(at(&names, 6, "Light"), (Referent::Type, Some("Light"), Some(1)));
    assert_eq!(at(&names, 6, "sun"), (Referent::Global, Some("Light"), Some(4)));
    assert_eq!(at(&names, 7, "light"), (Referent::Local, Some("Light"), Some(6)));
    assert_eq!(at(&names, 7, "colour"), (Referent::Field, Some("float3"), Some(1)));
    assert_eq!(at(&names, 7, "shade"), (Referent::Function, Some("float3"), Some(3)));
    assert_eq!(at(&names, 7, "zyx"), (Referent::MemberOf, Some("float3"), None));
    assert_eq!(at(&names, 7, "saturate"), (Referent::Intrinsic, None, None));
    assert_eq!(at(&names, 7, "n"), (Referent::Parameter, Some("uint"), Some(5)));
}

#[test]
fn nothing_is_recorded_unless_it_is_asked_for() {
    assert_eq!(names_by(LIGHTS, Request::default()), []);
}

#[test]
fn a_half_typed_member_loses_only_itself() {
    for after in [";\n", "\n"] {
        let source = LIGHTS.replace(
            "    return shade",
            &format!("    light.{after}    float later = 1;\n    return later * shade"),
        );
        assert_eq!(messages(&source), ["7: expected the name of a member after `.`"]);
        let names = names(&source);
        assert_eq!(at(&names, 7, "."), (Referent::MemberOf, Some("Light"), None));
        assert_eq!(at(&names, 9, "later"), (Referent::Local, Some("float"), Some(8)));
    }
}

#[test]
fn a_missing_include_loses_only_what_it_would_declare() {
    let source = "#include \"gone.hlsli\"
#if !defined(FROM_GONE)
#error it is needed
#endif
DECLARE(a, b)
;
float f(float x) { return from_gone(x) * x; }
float g() { break; return 1; }
#include \"also_gone.hlsli\"";
    let wanted = [
        "1: cannot find the file `gone.hlsli`",
        "9: cannot find the file `also_gone.hlsli`",
        "8: `break` outside a loop or `switch`",
    ];
    assert_eq!(messages(source), wanted);
    assert_eq!(at(&names(source), 7, "x"), (Referent::Parameter, Some("float"), Some(7)));
}

#[test]
fn an_open_comment_or_condition_keeps_what_precedes_it() {
    for (end, text) in
        [("/* to do", "9: this comment has no `*/`"), ("#if 1", "9: this `#if` has no `#endif`")]
    {
        let source = format!("{LIGHTS}\n{end}");
        assert_eq!(messages(&source), [text]);
        assert_eq!(at(&names(&source), 6, "sun").0, Referent::Global);
    }
}

#[test]
fn a_bad_operand_does_not_hide_the_other() {
    let source = "float f(float x) {\n return nothing + x; }";
    assert_eq!(messages(source), ["2: cannot find `nothing` in this scope"]);
    assert_eq!(at(&names(source), 2, "x"), (Referent::Parameter, Some("float"), Some(1)));
}

#[test]
fn bodies_in_other_files_can_be_skipped() {
    let files = [
        ("a.hlsl", "#include \"b.hlsli\"\nfloat f() { return wrong_here + g(); }"),
        ("b.hlsli", "float g() { return wrong_there; }"),
    ];
    let found = |bodies_in| {
        lines_of(&analyzed(&files, &Options::default(), Request { bodies_in, ..RECORDING }))
    };
    assert_eq!(found(None).len(), 2);
    assert_eq!(found(Some(Path::new("a.hlsl"))), ["2: cannot find `wrong_here` in this scope"]);
}

#[test]
fn every_prefix_of_a_source_can_be_analyzed() {
    for end in 0..LIGHTS.len() {
        let names = names(&LIGHTS[..end]);
        assert!(end < 32 || at(&names, 1, "colour").0 == Referent::Field, "{end}");
    }
}
