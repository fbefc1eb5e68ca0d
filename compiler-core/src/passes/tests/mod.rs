//! Tests each pass as text in, text out.
//!
//! A file holds cases that each have a `# title` line, the IR before, a `=>` line, and the entry
//! functions afterwards. What precedes the first title is put before each case.

use super::*;
use crate::ir::{parse, print};

type Pass = fn(&mut Module, &mut Diagnostics) -> Result<()>;

fn check(cases: &str, form: Form, pass: Pass) {
    let cases = cases.replace('\r', "");
    let (shared, cases) = cases.split_once("# ").expect("a case");
    let mut failures = String::new();
    for case in cases.split("\n# ") {
        let (title, case) = case.split_once('\n').expect("a title");
        let (before, wanted) = case.split_once("=>").expect("an expectation");
        let mut module = parse(&format!("{shared}{before}"));
        assert_eq!(crate::ir::verify(&module, Form::Any), Ok(()), "{title}");
        let mut diagnostics = Diagnostics::default();
        let found = match pass(&mut module, &mut diagnostics) {
            Err(_) => format!("error: {}", diagnostics.take_since(0)[0].text),
            Ok(()) => {
                assert_eq!(crate::ir::verify(&module, form), Ok(()), "{title}");
                let text = print(&module);
                assert_eq!(print(&parse(&text)), text, "{title}");
                text[text.find("entry @").expect("an entry function")..].to_string()
            }
        };
        if found.trim() != wanted.trim() {
            failures += &format!("\n# {title}\n=>\n{}\n", found.trim());
        }
    }
    assert!(failures.is_empty(), "these cases gave something else:\n{failures}");
}

#[test]
fn the_builder_folds_and_merges() {
    check(include_str!("builder.ir"), Form::Any, |module, _| {
        rebuild::rebuild_where(module, &|_, _, _| true, &mut |_, _| None);
        dead_code::run(module);
        Ok(())
    });
}

#[test]
fn the_forward_walk_simplifies() {
    check(include_str!("simplify.ir"), Form::Any, |module, diagnostics| {
        simplify::run(module, &Options::default(), Unrolling::All, diagnostics)?;
        dead_code::run(module);
        Ok(())
    });
}

#[test]
fn dead_code_goes() {
    check(include_str!("dead_code.ir"), Form::Any, |module, _| {
        dead_code::run(module);
        Ok(())
    });
}

#[test]
fn scopes_become_conditions() {
    check(include_str!("scopes.ir"), Form::Any, |module, _| {
        scopes::run(module);
        Ok(())
    });
}

#[test]
fn resources_are_resolved() {
    check(include_str!("resources.ir"), Form::Any, |module, diagnostics| {
        resolve_resources(module, &Options::default(), diagnostics)
    });
}

#[test]
fn unused_parts_and_components_go() {
    check(include_str!("parts.ir"), Form::Any, |module, _| {
        narrow::run(module);
        components::run(module);
        dead_code::run(module);
        Ok(())
    });
}

#[test]
fn precise_spreads_backwards() {
    check(include_str!("precise.ir"), Form::Any, |module, _| {
        precise::run(module, &Options::default());
        Ok(())
    });
}

#[test]
fn vectors_are_compacted() {
    check(include_str!("compact.ir"), Form::Any, |module, _| {
        compact::run(module);
        Ok(())
    });
}

#[test]
fn long_exits_become_short() {
    check(include_str!("exits.ir"), Form::Final, exits::run);
}
