//! Blocks, constructs and jumps.
//!
//! A construct's results, and a loop's parameters, are variables that each jump assigns.
//! Requires: long exits rewritten, so that `break` means the construct that an exit names.
//! Invariant: a loop's variables change only just before it repeats.

use super::Writer;
use super::expressions::Level;
use super::statements::{Braced, Statement, ends_in_jump};
use crate::ir::{BlockId, Constant, Ending, Inst, Label, Op, Run, SwitchId, Value};
use crate::ops::Unary;
use crate::source::Span;

impl Writer<'_> {
    /// `own` is the label of the `if` that it belongs to, whose exits are no jumps.
    pub(super) fn block(&mut self, block: BlockId, own: Option<Label>) {
        let body = self.body;
        for inst in body.block(block).insts.iter().map(|&id| body.inst(id)) {
            (self.span, self.call) = (inst.span, inst.flags.call);
            self.function.taken = Default::default();
            let arguments = body.arguments(inst);
            match inst.op {
                Op::If(label, then, otherwise, _) => self.condition(inst, label, [then, otherwise]),
                Op::Loop(label, body, continuing, _) => {
                    self.repeat(inst, label, [body, continuing])
                }
                Op::Switch(_, id, _) => self.switch(inst, id),
                Op::Scope(label, block) => self.scope(inst, label, block),
                Op::Exit(label) => {
                    self.assign(self.function.targets[label.index()].results, arguments);
                    if own != Some(label) {
                        self.jump("break");
                    }
                }
                Op::Continue(label) => self.go_on(label, arguments),
                Op::Return => self.finish(),
                Op::Terminate(ending) => self.terminate(ending, arguments),
                Op::Repeat | Op::Unreachable | Op::Note(_) => {}
                _ => self.instruction(inst, arguments),
            }
        }
    }

    pub(super) fn finish(&mut self) {
        self.jump(&self.function.ending.clone());
    }

    fn terminate(&mut self, ending: Ending, arguments: &[Value]) {
        match ending {
            Ending::Discard => {
                // In WGSL the thread goes on, as a helper.
                self.function.has_discard = true;
                self.jump("discard");
                self.finish();
            }
            Ending::DispatchMesh => {
                let counts = self.list(&arguments[..3]);
                self.jump(&format!("return vec3<u32>({counts})"));
            }
            _ => _ = self.refuse("inline SPIR-V", ""),
        }
    }

    /// Declares a variable for each value, which starts as the one in `first`, if there is one.
    fn declare_variables(&mut self, values: Run, first: &[Value]) {
        for (position, value) in values.values().enumerate() {
            let first = first
                .get(position)
                .filter(|&&it| self.module.as_constant(it) != Some(&Constant::Undefined));
            let rest = match first {
                Some(&first) => format!(" = {}", self.whole(first)),
                None => format!(": {}", self.type_name(self.type_of(value))),
            };
            let name = self.name_for(value);
            self.line(format!("var {name}{rest}"));
            self.set_name(value, name);
        }
    }

    /// Assigns all at once.
    fn assign(&mut self, variables: Run, values: &[Value]) {
        let is_kept = |this: &Self, variable: Value, value: Value| match this
            .function
            .values
            .get(value.index())
        {
            Some(expression) => expression.text == this.function.values[variable.index()].text,
            None => this.module.as_constant(value) == Some(&Constant::Undefined),
        };
        let mut pairs: Vec<_> = variables.values().zip(values.iter().copied()).collect();
        pairs.retain(|&(variable, value)| !is_kept(self, variable, value));
        for (position, &(_, value)) in pairs.iter().enumerate() {
            let read = self
                .function
                .values
                .get(value.index())
                .map_or(&[][..], |it| &it.sources.parameters);
            if read.iter().any(|read| pairs[..position].iter().any(|pair| pair.0 == *read)) {
                self.settle(value);
            }
        }
        // A variable that was settled stands for its old value, so the names are taken from their places.
        for (variable, value) in pairs {
            let text = format!("{} = {}", self.variable_of(variable), self.whole(value));
            self.at(self.span_of(value), |it| it.line(text));
        }
    }

    fn span_of(&self, value: Value) -> Span {
        let waiting = self.function.values.get(value.index()).filter(|it| it.level < Level::Name);
        waiting.and_then(|it| it.span).unwrap_or(self.span)
    }

    fn variable_of(&self, variable: Value) -> String {
        let declared = self.function.loop_variables.get(&variable);
        declared.unwrap_or(&self.function.values[variable.index()].text).clone()
    }

    fn condition(&mut self, inst: &Inst, label: Label, blocks: [BlockId; 2]) {
        let condition = self.body.arguments(inst)[0];
        let (is_true, is_false) = (self.whole(condition), self.negation(condition));
        self.settle_reads();
        self.declare_variables(inst.results, &[]);
        let [then, otherwise] = blocks.map(|block| self.apart(|it| it.block(block, Some(label))));
        let is_better_swapped = then.is_empty() || ends_in_jump(&otherwise) && !ends_in_jump(&then);
        let (test, then, mut otherwise) = if is_better_swapped {
            (is_false, otherwise, then)
        } else {
            (is_true, then, otherwise)
        };
        let is_guard = ends_in_jump(&then);
        let mut blocks =
            vec![Braced { head: format!("if {test}"), statements: then, span: self.span }];
        match &mut otherwise[..] {
            [] => {}
            _ if is_guard => {}
            [Statement::Blocks(chain)] if chain[0].head.starts_with("if ") => {
                chain[0].head.insert_str(0, "else ");
                blocks.append(chain);
            }
            _ => blocks.push(Braced {
                head: "else".to_owned(),
                statements: std::mem::take(&mut otherwise),
                span: Span::NONE,
            }),
        }
        self.function.statements.push(Statement::Blocks(blocks));
        if is_guard {
            self.function.statements.append(&mut otherwise);
        }
    }

    fn negation(&mut self, condition: Value) -> String {
        match (self.body.definition(condition), self.expression(condition)) {
            (Some((Op::Unary(Unary::Not), _)), negated) if negated.level == Level::Unary => {
                negated.text[1..].to_owned()
            }
            _ => format!("!{}", self.operand(condition, Level::Postfix)),
        }
    }

    fn repeat(&mut self, inst: &Inst, label: Label, [body, continuing]: [BlockId; 2]) {
        let (parameters, target) =
            (self.body.block(body).parameters, self.function.targets[label.index()]);
        self.declare_variables(parameters, self.body.arguments(inst));
        self.settle_reads();
        self.declare_variables(inst.results, &[]);
        for parameter in parameters.values() {
            let expression = &mut self.function.values[parameter.index()];
            expression.sources.parameters.push(parameter);
            self.function.loop_variables.insert(parameter, expression.text.clone());
        }
        if target.continues > 1 {
            self.declare_variables(self.body.block(continuing).parameters, &[]);
        }
        let statements = self.apart(|it| {
            if target.exits == 0 {
                // WGSL refuses a loop that it sees no way out of.
                it.add_block("if false".to_owned(), vec![Statement::Jump("break".to_owned())]);
            }
            it.block(body, None);
            it.function.statements.pop_if(|last| last.is_jump("continue"));
            if target.continues > 1 {
                let was_in_continuing = std::mem::replace(&mut it.function.is_in_continuing, true);
                let statements = it.apart(|it| it.continuing([body, continuing]));
                it.function.is_in_continuing = was_in_continuing;
                it.add_block("continuing".to_owned(), statements);
            }
        });
        self.add_block("loop".to_owned(), statements);
    }

    /// Where a loop has one way to repeat, its continuing block is written there.
    fn go_on(&mut self, label: Label, arguments: &[Value]) {
        let target = self.function.targets[label.index()];
        let Some(blocks) = target.blocks else { return };
        let parameters = self.body.block(blocks[1]).parameters;
        if target.continues > 1 {
            self.assign(parameters, arguments);
        } else {
            self.bind_parameters(parameters, arguments);
            self.continuing(blocks);
        }
        self.jump("continue");
    }

    fn bind_parameters(&mut self, parameters: Run, arguments: &[Value]) {
        for (parameter, &argument) in parameters.values().zip(arguments) {
            let (level, text) = (self.level_of(argument), self.whole(argument));
            self.at(self.span_of(argument), |it| it.define(parameter, text, level));
        }
    }

    fn continuing(&mut self, [body, continuing]: [BlockId; 2]) {
        self.block(continuing, None);
        let end = self.body.terminator(continuing);
        if end.op == Op::Repeat {
            // What is named here is not in scope elsewhere in the loop.
            let parameters = self.body.block(body).parameters;
            let before = self.function.values[parameters.range()].to_vec();
            self.assign(parameters, self.body.arguments(end));
            self.function.values[parameters.range()].clone_from_slice(&before);
        }
    }

    fn switch(&mut self, inst: &Inst, id: SwitchId) {
        let (body, selector) = (self.body, self.body.arguments(inst)[0]);
        let (head, scalar) = (format!("switch {}", self.whole(selector)), self.scalar_of(selector));
        self.settle_reads();
        self.declare_variables(inst.results, &[]);
        let cases = self.apart(|it| {
            for case in &body.switches[id.index()] {
                let values: Vec<_> =
                    case.values.iter().map(|&bits| it.literal(scalar, bits)).collect();
                let head = if case.is_default {
                    "default".to_owned()
                } else {
                    format!("case {}", values.join(", "))
                };
                let statements = it.case(case.block);
                it.add_block(head, statements);
            }
        });
        self.add_block(head, cases);
    }

    fn case(&mut self, block: BlockId) -> Vec<Statement> {
        let mut statements = self.apart(|it| it.block(block, None));
        statements.pop_if(|last| last.is_jump("break"));
        statements
    }

    fn scope(&mut self, inst: &Inst, label: Label, block: BlockId) {
        self.settle_reads();
        self.declare_variables(inst.results, &[]);
        let early_exits = self.function.targets[label.index()].exits
            - u32::from(self.body.terminator(block).op == Op::Exit(label));
        let mut statements = self.case(block);
        if early_exits == 0 {
            return self.function.statements.append(&mut statements);
        }
        let only_case = self.apart(|it| it.add_block("default".to_owned(), statements));
        self.add_block("switch 0".to_owned(), only_case);
    }
}
