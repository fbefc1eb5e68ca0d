//! Expressions of specialization constants, for operands that SPIR-V wants constant.
//!
//! Invariant: elsewhere such an expression is ordinary code, which a driver folds when it
//! specializes the module.

use super::arithmetic::{binary_instruction, unary_instruction};
use super::{Id, Writer};
use crate::ir::{self, Value};
use crate::ops::ScalarType;
use spirv::Op;

/// The most operations in one expression.
const BUDGET: u32 = 256;

impl Writer<'_> {
    /// The id of a constant with this value, if only constants and specialization constants feed it.
    pub(super) fn constant_expression(&mut self, value: Value) -> Option<Id> {
        self.is_constant_expression(value, &mut { BUDGET }).then(|| self.declare_expression(value))
    }

    fn is_constant_expression(&self, value: Value, budget: &mut u32) -> bool {
        if value.as_constant().is_some() {
            return true;
        }
        let Some((inst, _)) = self.spec_operation(value).filter(|_| *budget > 0) else {
            return false;
        };
        *budget -= 1;
        self.body.arguments(&inst).iter().all(|&it| self.is_constant_expression(it, budget))
    }

    /// The instruction that defines `value`, and its opcode, if `OpSpecConstantOp` can do it.
    fn spec_operation(&self, value: Value) -> Option<(ir::Inst, Op)> {
        let inst = self.body.insts[self.body.values[value.index()].definition?.index()];
        let (from, _) = self.type_of(*self.body.arguments(&inst).first()?).lanes()?;
        let to = self.type_of(value).lanes().map(|lanes| lanes.0);
        let is_word = |scalar| matches!(scalar, ScalarType::I32 | ScalarType::U32);
        let op = match inst.op {
            ir::Op::Construct => Op::CompositeConstruct,
            ir::Op::Extract(_) => Op::CompositeExtract,
            ir::Op::Select if to.is_some() => Op::Select,
            _ if from.is_float() => return None,
            ir::Op::Unary(op) => unary_instruction(op, from),
            ir::Op::Binary(op) => binary_instruction(op, from),
            // Adding zero is the only way to change signedness.
            ir::Op::Convert | ir::Op::Bitcast if is_word(from) && is_word(to?) => Op::IAdd,
            _ => return None,
        };
        Some((inst, op))
    }

    fn declare_expression(&mut self, value: Value) -> Id {
        let found = if value.as_constant().is_some() { None } else { self.spec_operation(value) };
        let Some((inst, op)) = found else {
            return match self.as_constant(value) {
                // `OpUndef` does not count as a constant.
                Some(ir::Constant::Undefined) => self.number(self.type_of(value), 0),
                _ => self.constant(value),
            };
        };
        let mut operands = vec![op as u32];
        for &argument in self.body.arguments(&inst) {
            operands.push(self.declare_expression(argument));
        }
        let ty = self.type_id(self.type_of(value));
        match inst.op {
            ir::Op::Construct => {
                return self.declare_value(Op::SpecConstantComposite, ty, &operands[1..]);
            }
            ir::Op::Extract(index) => operands.push(index),
            ir::Op::Convert | ir::Op::Bitcast => operands.push(self.number(self.type_of(value), 0)),
            _ => {}
        }
        self.declare_value(Op::SpecConstantOp, ty, &operands)
    }
}
