//! Checks the IR's invariants: the visibility of values, the shape of control flow, and types.
//!
//! Invariant: it runs only when `Options::verify_ir` asks, and a fault is always the compiler's.

use super::typing::{self, is_index};
use super::{
    BlockId, Body, Ending, Function, Inst, InstId, Label, Module, Op, Run, TypeId, Value,
    print::type_name,
};
use crate::source::Span;

/// How far the passes have come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Any,
    /// Only roots are called, and there are no long exits.
    Final,
}

/// The place and description of the first fault.
pub(crate) fn verify(module: &Module, form: Form) -> Result<(), (Span, String)> {
    for function in module.functions.iter().filter(|function| !function.body.blocks.is_empty()) {
        let body = &function.body;
        let mut verifier = Verifier {
            module,
            function,
            body,
            form,
            is_visible: vec![false; body.values.len()],
            is_placed: vec![false; body.insts.len()],
            around: Vec::new(),
        };
        verifier.block(BlockId::ENTRY)?;
    }
    Ok(())
}

/// A construct around the instruction that is being checked, and which of its blocks holds it.
#[derive(Clone, Copy)]
struct Around<'a> {
    inst: &'a Inst,
    block: usize,
}

impl Around<'_> {
    fn is_continuing(self) -> bool {
        matches!(self.inst.op, Op::Loop(..)) && self.block == 1
    }
}

struct Verifier<'a> {
    module: &'a Module,
    function: &'a Function,
    body: &'a Body,
    form: Form,
    is_visible: Vec<bool>,
    is_placed: Vec<bool>,
    around: Vec<Around<'a>>,
}

type Check = Result<(), &'static str>;

fn require(holds: bool, fault: &'static str) -> Check {
    if holds { Ok(()) } else { Err(fault) }
}

impl<'a> Verifier<'a> {
    fn show(&mut self, values: Run, is_visible: bool) {
        self.is_visible[values.range()].fill(is_visible);
    }

    fn block(&mut self, id: BlockId) -> Result<(), (Span, String)> {
        let block = self.body.block(id);
        if block.insts.is_empty() {
            return Err((self.function.span, "a block is empty".into()));
        }
        self.show(block.parameters, true);
        for (at, &id) in block.insts.iter().enumerate() {
            let inst = self.body.inst(id);
            self.inst(id, at + 1 == block.insts.len())
                .map_err(|fault| self.describe(inst, fault))?;
            self.inner_blocks(inst)?;
            self.show(inst.results, true);
        }
        self.show(block.parameters, false);
        block.insts.iter().for_each(|&inst| self.show(self.body.inst(inst).results, false));
        Ok(())
    }

    fn inner_blocks(&mut self, inst: &'a Inst) -> Result<(), (Span, String)> {
        let blocks = self.body.blocks_of(inst.op);
        for (at, &block) in blocks.iter().enumerate() {
            let around = Around { inst, block: at };
            let shared = if around.is_continuing() {
                self.body.block(blocks[0]).parameters
            } else {
                Run::default()
            };
            self.around.push(around);
            self.show(shared, true);
            self.block(block)?;
            self.show(shared, false);
            self.around.pop();
        }
        Ok(())
    }

    fn describe(&self, inst: &Inst, fault: &str) -> (Span, String) {
        let names: Vec<String> =
            self.argument_types(inst).iter().map(|&ty| type_name(self.module, ty)).collect();
        let result = type_name(self.module, self.body.result_type(inst));
        (
            inst.span,
            format!(
                "{fault}: {:?}({}) -> {result} in `{}`",
                inst.op,
                names.join(", "),
                self.function.name
            ),
        )
    }

    fn argument_types(&self, inst: &Inst) -> Vec<TypeId> {
        self.body.arguments(inst).iter().map(|&value| self.body.ty(self.module, value)).collect()
    }

    fn parameter_types(&self, block: BlockId) -> Vec<TypeId> {
        self.body.types(self.body.block(block).parameters)
    }

    fn inst(&mut self, id: InstId, is_last: bool) -> Check {
        let inst = self.body.inst(id);
        require(
            !std::mem::replace(&mut self.is_placed[id.index()], true),
            "an instruction is in two places",
        )?;
        require(inst.op.is_terminator() == is_last, "a terminator must end its block")?;
        let is_visible = |value: &Value| value.is_constant() || self.is_visible[value.index()];
        require(self.body.arguments(inst).iter().all(is_visible), "an argument is not visible")?;
        let is_own = |value: Value| self.body.values[value.index()].definition == Some(id);
        require(inst.results.values().all(is_own), "a result names another instruction")?;
        let types = self.argument_types(inst);
        if inst.op.is_terminator() {
            self.terminator(inst.op, &types)
        } else if inst.op.label().is_some() {
            self.construct(inst.op, &types)
        } else {
            let is_inlined =
                matches!(inst.op, Op::Call(it) if !self.module.functions[it.index()].is_root);
            require(self.form == Form::Any || !is_inlined, "a call remains")?;
            require(typing::fits(self.module, self.body, inst, &types), "the types do not fit")
        }
    }

    fn construct(&self, op: Op, types: &[TypeId]) -> Check {
        let (blocks, given) = match (op, types) {
            (Op::Loop(_, body, ..), _) => (vec![body], types),
            (Op::If(..), [TypeId::BOOL]) | (Op::Scope(..), []) => {
                (self.body.blocks_of(op), &[][..])
            }
            (Op::Switch(_, cases, _), [selector, given @ ..]) if is_index(*selector) => {
                let defaults =
                    self.body.switches[cases.index()].iter().filter(|case| case.is_default);
                require(defaults.count() == 1, "a switch must have one default")?;
                (self.body.blocks_of(op), given)
            }
            _ => return Err("a construct has the wrong arguments"),
        };
        require(
            blocks.iter().all(|&block| self.parameter_types(block) == given),
            "a block has the wrong parameters",
        )
    }

    /// The construct with that label, and those between it and here.
    fn target(&self, label: Label) -> Result<(Around<'a>, &[Around<'a>]), &'static str> {
        let at = self.around.iter().rposition(|around| around.inst.op.label() == Some(label));
        let at = at.ok_or("the target is not around the exit")?;
        require(
            !self.around[at..].iter().any(|around| around.is_continuing()),
            "a continuing block is left",
        )?;
        Ok((self.around[at], &self.around[at + 1..]))
    }

    fn terminator(&self, op: Op, types: &[TypeId]) -> Check {
        let wanted = match (op, self.around.last()) {
            (Op::Exit(label), _) => {
                let (target, crossed) = self.target(label)?;
                let is_if = |around: &Around| matches!(around.inst.op, Op::If(..));
                let is_short = crossed.is_empty() || !is_if(&target) && crossed.iter().all(is_if);
                require(is_short || self.form == Form::Any, "a long exit remains")?;
                self.body.types(target.inst.results)
            }
            (Op::Continue(label), _) => {
                let (target, crossed) = self.target(label)?;
                let Op::Loop(_, _, continuing, _) = target.inst.op else {
                    return Err("the target is no loop");
                };
                let is_short = !crossed.iter().any(|around| matches!(around.inst.op, Op::Loop(..)));
                require(is_short || self.form == Form::Any, "a long exit remains")?;
                self.parameter_types(continuing)
            }
            (Op::Repeat, Some(around)) if around.is_continuing() => {
                self.argument_types(around.inst)
            }
            (Op::FallThrough, Some(around)) if matches!(around.inst.op, Op::Switch(..)) => {
                let cases = self.body.blocks_of(around.inst.op);
                self.parameter_types(
                    *cases.get(around.block + 1).ok_or("the last case falls through")?,
                )
            }
            (Op::Repeat | Op::FallThrough, _) => {
                return Err("it is not in its construct's own block");
            }
            (Op::Return, _) => {
                [self.function.result].into_iter().filter(|&ty| ty != TypeId::VOID).collect()
            }
            (Op::Terminate(Ending::Inline(_)), _) => return Ok(()),
            (Op::Terminate(Ending::DispatchMesh), _) => {
                let has_counts = matches!(types, [TypeId::U32, TypeId::U32, TypeId::U32, _]);
                return require(has_counts, "the types do not fit");
            }
            _ => Vec::new(),
        };
        require(types == wanted, "the target wants other values")
    }
}

#[cfg(test)]
mod tests {
    use super::super::parse;
    use super::*;

    fn fault(body: &str, form: Form) -> String {
        let module = parse(&format!("entry @main |%c: bool| {{\n{body}\n}}"));
        verify(&module, form).expect_err("the function is wrong").1
    }

    #[test]
    fn values_do_not_leave_their_block() {
        let body = "Scope('s) {\n%a: bool = Not %c\nExit('s)\n}\n%b: bool = Not %a\nReturn";
        assert!(fault(body, Form::Any).starts_with("an argument is not visible"));
    }

    #[test]
    fn types_must_fit() {
        assert!(
            fault("%a: i32 = Add 1, 1u\nReturn", Form::Any).starts_with("the types do not fit")
        );
        let body = "%a: i32 = Scope('s) {\nExit('s) 1.0\n}\nReturn";
        assert!(fault(body, Form::Any).starts_with("the target wants other values"));
    }

    #[test]
    fn long_exits_are_not_final() {
        let body = "Scope('a) {\nScope('b) {\nExit('a)\n}\nUnreachable\n}\nReturn";
        assert!(fault(body, Form::Final).starts_with("a long exit remains"));
    }
}
