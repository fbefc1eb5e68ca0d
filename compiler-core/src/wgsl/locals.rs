//! How each value of a function is used, and what the source calls it.
//!
//! Invariant: a note is no use.

use super::Writer;
use crate::ir::{BlockId, Inst, Op, Run, Type, Value};
use crate::sema::tree::Local;

#[derive(Clone, Default)]
pub(super) struct Usage {
    pub count: u32,
    /// Whether a block uses it other than the one that defines it.
    pub is_far: bool,
    /// Whether a jump passes it on, to a variable that then has its name.
    pub is_passed: bool,
    pub name: Option<String>,
    block: u32,
}

/// The values that the jumps to a construct give values to.
#[derive(Clone, Copy, Default)]
pub(super) struct Target {
    pub results: Run,
    /// Of a loop: its body and its continuing block.
    pub blocks: Option<[BlockId; 2]>,
    pub exits: u32,
    pub continues: u32,
}

impl<'a> Writer<'a> {
    pub(super) fn survey(&mut self) {
        self.function.usage = vec![Usage::default(); self.body.values.len()];
        self.function.targets = vec![Target::default(); self.body.label_count as usize];
        let mut passings = Vec::new();
        self.survey_block(BlockId::ENTRY, Run::default(), &mut passings);
        // A loop's exits come before the jumps that name its variables.
        for &(from, to) in passings.iter().chain(&passings) {
            if let Some(name) = self.function.usage.get(from.index()).and_then(|it| it.name.clone())
            {
                self.function.usage[to.index()].name.get_or_insert(name);
            }
        }
    }

    /// `repeated` are the parameters that a `Repeat` sets.
    fn survey_block(&mut self, block: BlockId, repeated: Run, passings: &mut Vec<(Value, Value)>) {
        let body = self.body;
        self.function.usage[body.block(block).parameters.range()]
            .iter_mut()
            .for_each(|it| it.block = block.0);
        for inst in body.block(block).insts.iter().map(|&id| body.inst(id)) {
            let arguments = body.arguments(inst);
            self.function.usage[inst.results.range()].iter_mut().for_each(|it| it.block = block.0);
            if let Op::Note(local) = inst.op {
                self.note_name(inst, local, arguments);
                continue;
            }
            let receivers = self.receivers(inst, repeated);
            passings.extend(arguments.iter().copied().zip(receivers.values()));
            for argument in arguments.iter().filter(|it| !it.is_constant()) {
                let usage = &mut self.function.usage[argument.index()];
                usage.count += 1;
                usage.is_far |= usage.block != block.0;
                usage.is_passed |= receivers.count != 0;
            }
            if inst.op.label().is_some() {
                body.blocks_of(inst.op)
                    .into_iter()
                    .for_each(|it| self.survey_block(it, receivers, passings));
            }
        }
    }

    /// The values that get the arguments of a jump or a loop. Notes the jump in its target.
    fn receivers(&mut self, inst: &Inst, repeated: Run) -> Run {
        let targets = &mut self.function.targets;
        if let Some(label) = inst.op.label() {
            targets[label.index()].results = inst.results;
        }
        let block = match inst.op {
            Op::Loop(label, body, continuing, _) => {
                targets[label.index()].blocks.insert([body, continuing])[0]
            }
            Op::Exit(label) => {
                targets[label.index()].exits += 1;
                return targets[label.index()].results;
            }
            Op::Continue(label) => {
                targets[label.index()].continues += 1;
                targets[label.index()].blocks.map_or(BlockId::ENTRY, |blocks| blocks[1])
            }
            Op::Repeat => return repeated,
            _ => return Run::default(),
        };
        self.body.block(block).parameters
    }

    /// The locals of the function that an instruction was inlined from.
    fn source_locals(&self, inst: &Inst) -> &'a [Local] {
        let function = self.module.call(inst.flags.call).map(|call| call.function);
        let source = function.and_then(|it| self.function.sources[it.index()]);
        source.map_or(&[], |it| &self.cx.program.functions[it.index()].locals)
    }

    fn note_name(&mut self, inst: &Inst, local: u32, arguments: &[Value]) {
        let is_nameless =
            self.function.usage.get(arguments[0].index()).is_some_and(|it| it.name.is_none());
        if let Some(local) = self.source_locals(inst).get(local as usize).filter(|_| is_nameless) {
            let name = self.cx.symbols.text(local.variable.name);
            self.function.usage[arguments[0].index()].name = Some(name.to_owned());
        }
    }

    /// What the source calls the result of an `Op::Variable`.
    pub(super) fn variable_name(&self, inst: &Inst) -> &'a str {
        let local = self.source_locals(inst).iter().find(|it| it.variable.span == inst.span);
        let is_query = |ty| self.module.types.get(ty) == Type::RayQuery;
        match (local, self.module.types.get(self.body.result_type(inst))) {
            (Some(local), _) => self.cx.symbols.text(local.variable.name),
            (_, Type::Pointer(ty)) if is_query(ty) => "query",
            _ => "local",
        }
    }

    /// A new name for a value.
    pub(super) fn name_for(&mut self, value: Value) -> String {
        let usage = self.function.usage.get(value.index());
        self.names.fresh(usage.and_then(|it| it.name.as_deref()).unwrap_or("t"))
    }
}
