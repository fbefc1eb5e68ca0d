//! Checks subscripts of values, and of variables that are not behind a descriptor.
//!
//! Invariant: a pointer that is passed to a function is checked and reported by the caller, which
//! tells the callee whether to use it.

use super::bounds::{Step, fixed_check, path, redirect, verb_of, zero_unless};
use super::{Check, Guard, Pending};
use crate::ir::{BlockId, Builder, FunctionId, Global, GlobalId, Module, Op, Type, TypeId, Value};
use crate::ops::{AddressSpace, Binary};
use crate::passes::rebuild::Visit;
use crate::sites::{Bound, Verb};
use crate::source::Span;

/// For each pointer parameter of each function that is called, a variable that says whether it is
/// in range. HLSL has no recursion, so one serves all calls; the optimizer removes it.
#[derive(Default)]
pub(super) struct References(Vec<Vec<Option<GlobalId>>>);

impl References {
    pub(super) fn new(module: &mut Module) -> Self {
        let mut is_called = vec![false; module.functions.len()];
        for inst in module.functions.iter().flat_map(|function| &function.body.insts) {
            if let Op::Call(callee) = inst.op {
                is_called[callee.index()] = true;
            }
        }
        let mut flags = vec![Vec::new(); is_called.len()];
        for (function, flags) in flags.iter_mut().enumerate().filter(|it| is_called[it.0]) {
            let body = &module.functions[function].body;
            let Some(entry) = body.blocks.get(BlockId::ENTRY.index()) else { continue };
            for ty in body.types(entry.parameters) {
                let space = AddressSpace::Private;
                let flag = Global::new("in_range".to_owned(), TypeId::BOOL, space, Span::NONE);
                let is_pointer = matches!(module.types.get(ty), Type::Pointer(_));
                flags.push(is_pointer.then(|| module.add_global(flag)));
            }
        }
        Self(flags)
    }

    /// A pointer to the variable of a function's parameter, if it has one.
    fn flag(&self, b: &mut Builder, function: FunctionId, parameter: usize) -> Option<Value> {
        Some(b.global((*self.0[function.index()].get(parameter)?)?))
    }
}

impl Guard<'_> {
    pub(super) fn variable_access(
        &mut self,
        b: &mut Builder,
        visit: &Visit,
        function: FunctionId,
    ) -> Option<Value> {
        let (op, arguments) = (visit.inst.op, &*visit.arguments);
        // Only the access itself may have minimum precision.
        let relaxed = std::mem::replace(&mut b.flags.relaxed, false);
        let checks = self.checks_of(b, visit, function);
        b.flags.relaxed = relaxed;
        let checks = checks.filter(|checks| !checks.is_empty())?;
        if let Some(value) = redirected(b, visit) {
            self.report_first(b, &checks);
            return Some(value);
        }
        Some(self.unless_faulty(b, &checks, visit.ty, &mut |_, b| b.op(op, visit.ty, arguments)))
    }

    fn checks_of(
        &mut self,
        b: &mut Builder,
        visit: &Visit,
        function: FunctionId,
    ) -> Option<Vec<Check>> {
        let arguments = &*visit.arguments;
        match visit.inst.op {
            Op::Call(callee) => {
                self.pass_references(b, function, callee, arguments);
                None
            }
            Op::ExtractDynamic if !b.module.types.is_resource(visit.ty) => {
                let step = Step { ty: b.ty(arguments[0]), index: arguments[1], span: b.span };
                Some(vec![fixed_check(b, Verb::Read, step)?])
            }
            op => Some(self.pointer_checks(b, function, verb_of(op)?, arguments[0])),
        }
    }

    fn pointer_checks(
        &mut self,
        b: &mut Builder,
        function: FunctionId,
        verb: Verb,
        pointer: Value,
    ) -> Vec<Check> {
        let (root, steps) = path(b, pointer);
        let mut checks = Vec::new();
        if matches!(b.definition(root), Some((Op::Contents, _)))
            || b.module.types.is_resource(b.pointee(pointer))
        {
            return checks;
        }
        // Parameters are a function's first values.
        if let Some(flag) = self.references.flag(b, function, root.index()) {
            let site = Pending::new(verb, Bound::Array);
            checks.push(Check { holds: b.load(flag), site, numbers: Vec::new() });
        }
        checks.extend(steps.iter().filter_map(|&step| fixed_check(b, verb, step)));
        checks
    }

    fn pass_references(
        &mut self,
        b: &mut Builder,
        caller: FunctionId,
        callee: FunctionId,
        arguments: &[Value],
    ) {
        for (position, &argument) in arguments.iter().enumerate() {
            let Some(flag) = self.references.flag(b, callee, position) else { continue };
            let checks = self.pointer_checks(b, caller, Verb::Use, argument);
            let mut in_range = b.bool(true);
            for check in &checks {
                in_range = b.binary(Binary::And, in_range, check.holds);
            }
            self.report_first(b, &checks);
            b.store(flag, in_range);
        }
    }
}

/// Reads the first element in place of one that is out of range, unless threads may share it. With
/// no branch in the way, later passes can tell where the value comes from.
fn redirected(b: &mut Builder, visit: &Visit) -> Option<Value> {
    let (mut whole, steps) = match (visit.inst.op, &*visit.arguments) {
        _ if b.module.types.is_opaque(visit.ty) => return None,
        (Op::ExtractDynamic, &[whole, index]) => {
            (whole, vec![Step { ty: b.ty(whole), index, span: b.span }])
        }
        (Op::Load, &[pointer]) => Some(path(b, pointer))
            .filter(|(root, _)| matches!(b.definition(*root), Some((Op::Variable, _))))?,
        _ => return None,
    };
    let relaxed = std::mem::replace(&mut b.flags.relaxed, false);
    let mut is_valid = b.bool(true);
    for step in steps {
        let check = fixed_check(b, Verb::Read, step);
        let index = redirect(b, step.index, check, &mut is_valid);
        whole =
            if visit.inst.op == Op::Load { b.access(whole, index) } else { b.index(whole, index) };
    }
    b.flags.relaxed = relaxed;
    let value = if visit.inst.op == Op::Load { b.load(whole) } else { whole };
    Some(zero_unless(b, is_valid, value))
}
