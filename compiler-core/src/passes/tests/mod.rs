//! Tests each pass as text in, text out.
//!
//! A file holds the cases of the pass that it is named after. A case has a `# title` line, the IR
//! before, a `=>` line, and then the roots and the globals that have changed. A title may end with
//! options in square brackets. What precedes the first title is put before each case. `BLESS=1` writes
//! what the passes give into the files.

use super::*;
use crate::ir::{Op, parse, print};
use crate::ops::Needs;
use crate::settings::{Argument, Table};
use crate::source::Span;
use std::path::Path;

/// The steps that passes of the schedule are made of.
#[rustfmt::skip]
static STEPS: &[(&str, Step)] = &[
    ("builder", Plain(|module| {
        rebuild::rebuild_where(module, &|_, _, _| true, &mut |_, _| None);
    })),
    ("simplify", Fallible(|module, cx| {
        simplify::run(module, cx.options, simplify::Unrolling::All, cx.diagnostics).map(drop)
    })),
    ("scopes", Plain(|module| _ = scopes::run(module))),
    ("narrow", Plain(|module| _ = narrow::run(module))),
    ("components", Plain(components::run)),
    ("dispatch", Plain(dispatch::run)),
    ("fuse", Plain(guard::fuse::run)),
    ("alias", Plain(atomic_formats::alias)),
];

/// The passes that leave dead code for a later one, which would only lengthen their cases.
const SWEPT: &[&str] = &[
    "wgsl_arithmetic",
    "wgsl_arrays",
    "wgsl_textures",
    "wgsl_threads",
    "wgsl_waves",
    "builder",
    "simplify",
    "narrow",
    "components",
    "dispatch",
    "helpers",
    "expand",
];

fn options_in(title: &str) -> Options {
    let mut options = Options::default();
    let listed = title.split_once('[').map_or("", |(_, rest)| rest.trim_end_matches(']'));
    for entry in Argument::parse(&format!("{{{listed}}}")).list() {
        assert!(options.set(&entry).expect("an option").is_ok(), "{title}");
    }
    if title.contains("for wgpu") {
        options.target = crate::Target::Wgpu;
    } else if title.contains("in a browser") {
        options.target = crate::Target::WebGpu;
    }
    options
}

/// As lowering does, objects to each derivative outside a pixel shader.
fn defer_derivatives(module: &mut Module) -> Vec<(Stage, Diagnostic)> {
    let span = Span { first: 1, last: 1 };
    let insts = module.functions.iter_mut().flat_map(|function| &mut function.body.insts);
    let derivatives = insts
        .filter(|inst| matches!(inst.op, Op::Primop(_)) && inst.op.needs() == Needs::Derivatives);
    derivatives.for_each(|inst| inst.span = span);
    vec![(Stage::Vertex, Diagnostic::error(span, "a derivative in a vertex shader"))]
}

fn outcome(name: &str, step: &Step, title: &str, before: &str) -> String {
    let mut module = parse(before);
    assert_eq!(crate::ir::verify(&module, Form::Any), Ok(()), "{title}");
    let declared = print(&module);
    let (options, sources, mut diagnostics) =
        (options_in(title), Sources::new(), Diagnostics::default());
    let mut cx = Context::new(&options, &sources, &mut diagnostics);
    if name == "deferred" {
        cx.deferred = defer_derivatives(&mut module);
    }
    if cx.take(step, &mut module).is_err() {
        return format!("error: {}\n", diagnostics.take_since(0)[0].text);
    }
    if SWEPT.contains(&name) {
        dead_code::run(&mut module);
    }
    let form = if name == "exits" { Form::Final } else { Form::Any };
    assert_eq!(crate::ir::verify(&module, form), Ok(()), "{title}");
    let text = print(&module);
    let is_declaration =
        |line: &str| ["global ", "struct ", "mesh "].iter().any(|it| line.starts_with(it));
    let is_old = |line: &str| is_declaration(line) && declared.lines().any(|old| old == line);
    if !text.contains("Inline(") && !text.contains('$') {
        assert_eq!(print(&parse(&text)), text, "{title}");
    }
    text.lines().filter(|line| !is_old(line)).flat_map(|line| [line, "\n"]).collect()
}

fn check(name: &str, step: &Step) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("src/passes/tests/{name}.ir"));
    let text = std::fs::read_to_string(&path).expect(name).replace('\r', "");
    let (shared, cases) = text.split_once("# ").expect("a case");
    let (mut blessed, mut failures) = (Vec::new(), String::new());
    for case in cases.split("\n# ") {
        let (title, case) = case.split_once('\n').expect("a title");
        let (before, wanted) = case.split_once("=>").expect("an expectation");
        let found = outcome(name, step, title, &format!("{shared}{before}"));
        if found.trim() != wanted.trim() {
            failures += &format!("\n{name}.ir: {title}\n=>\n{found}");
        }
        blessed.push(format!("# {title}\n{before}=>\n{found}"));
    }
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(path, format!("{shared}{}", blessed.join("\n"))).expect(name);
    }
    failures
}

#[test]
fn every_pass_gives_what_its_cases_expect() {
    let scheduled = SCHEDULE.iter().map(|(name, _, step)| (name, step));
    let all = scheduled.chain(STEPS.iter().map(|(name, step)| (name, step)));
    let failures: String = all.map(|(name, step)| check(name, step)).collect();
    assert!(failures.is_empty(), "these cases gave something else:\n{failures}");
}
