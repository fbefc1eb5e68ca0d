//! What follows from which function calls which.
//!
//! Invariant: no walk here recurses, as a chain of calls may be as long as the program.

use super::Checked;
use super::tree::{AttributeKind, FunctionId, LocalId, Modifiers, Program};
use crate::EntryPoints;
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::hash::HashMap;

/// A parameter of a function.
pub(super) type Parameter = (FunctionId, LocalId);

/// Passes a parameter by reference if it is handed on to one that is. Each pair in `forwarded` is
/// the parameter that receives and the one that is given.
pub(super) fn spread_references(program: &mut Program, forwarded: &[[Parameter; 2]]) {
    let is_reference = |program: &Program, (function, local): Parameter| {
        program.functions[function.index()].locals[local.index()].by_reference
    };
    let mut pending: Vec<_> = forwarded
        .iter()
        .map(|pair| pair[0])
        .filter(|&taker| is_reference(program, taker))
        .collect();
    if pending.is_empty() {
        return;
    }
    let mut givers: HashMap<Parameter, Vec<Parameter>> = HashMap::default();
    forwarded.iter().for_each(|&[taker, giver]| givers.entry(taker).or_default().push(giver));
    while let Some(taker) = pending.pop() {
        for (function, local) in givers.remove(&taker).unwrap_or_default() {
            program.functions[function.index()].locals[local.index()].by_reference = true;
            pending.push((function, local));
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    NotYet,
    Running,
    Done,
}

/// The functions that run without being called: patch-constant functions, and a library's exports.
fn other_roots(cx: Checked, entries: &[FunctionId]) -> Vec<FunctionId> {
    let functions = &cx.program.functions;
    let attributes = entries.iter().filter_map(|entry| {
        functions[entry.index()].result.attribute(AttributeKind::PatchConstantFunc)
    });
    let names: Vec<_> =
        attributes.filter_map(|attribute| cx.symbols.find(attribute.text(0)?)).collect();
    let is_library = cx.options.entry_points == EntryPoints::Library;
    let is_root = |id: &FunctionId| {
        let result = &functions[id.index()].result;
        names.contains(&result.name) || is_library && result.modifiers.has(Modifiers::EXPORT)
    };
    (0..if is_library || !names.is_empty() { functions.len() } else { 0 })
        .map(FunctionId::new)
        .filter(is_root)
        .collect()
}

/// Reports a function that can call itself, or too long a chain of calls, if the entry points reach it.
pub(crate) fn forbid_recursion(
    cx: Checked,
    mut roots: Vec<FunctionId>,
    diagnostics: &mut Diagnostics,
) -> Result<()> {
    let functions = &cx.program.functions;
    let mut visits = vec![Visit::NotYet; functions.len()];
    let limit = crate::limits::inlined_depth() as usize;
    roots.extend(other_roots(cx, &roots));
    for root in roots {
        let mut path = vec![(root, 0)];
        visits[root.index()] = Visit::Running;
        while let Some((function, next)) = path.last_mut() {
            let Some(&(callee, call)) = functions[function.index()].calls.get(*next) else {
                visits[function.index()] = Visit::Done;
                path.pop();
                continue;
            };
            *next += 1;
            match visits[callee.index()] {
                Visit::Done => {}
                Visit::NotYet if path.len() >= limit => {
                    let text = format!("calls nest deeper than the limit of {limit}");
                    return Err(diagnostics.error(call, text));
                }
                Visit::NotYet => {
                    visits[callee.index()] = Visit::Running;
                    path.push((callee, 0));
                }
                Visit::Running => {
                    let declared = &functions[callee.index()].result;
                    let text = format!(
                        "`{}` calls itself, and HLSL has no recursion",
                        cx.symbols.text(declared.name)
                    );
                    let error = Diagnostic::error(declared.span, text)
                        .label(call, "it is called again here");
                    return Err(diagnostics.report(error));
                }
            }
        }
    }
    Ok(())
}
