//! Arithmetic, comparisons, selection and conversions.
//!
//! Invariant: the type of the operands picks the instruction.

use super::forms::Holds;
use super::{Id, Writer};
use crate::ir::{Inst, Type, TypeId, Value};
use crate::ops::{Binary, ScalarType, Unary};
use spirv::{Decoration, Op};

/// The instruction for floats, signed integers, unsigned integers and `bool`s.
fn instructions(op: Binary) -> [Op; 4] {
    use Op::*;
    match op {
        Binary::Add => [FAdd, IAdd, IAdd, Nop],
        Binary::Sub => [FSub, ISub, ISub, Nop],
        Binary::Mul => [FMul, IMul, IMul, Nop],
        Binary::Div => [FDiv, SDiv, UDiv, Nop],
        Binary::Rem => [FRem, Nop, UMod, Nop],
        Binary::Shl => [Nop, ShiftLeftLogical, ShiftLeftLogical, Nop],
        Binary::Shr => [Nop, ShiftRightArithmetic, ShiftRightLogical, Nop],
        Binary::And => [Nop, BitwiseAnd, BitwiseAnd, LogicalAnd],
        Binary::Or => [Nop, BitwiseOr, BitwiseOr, LogicalOr],
        Binary::Xor => [Nop, BitwiseXor, BitwiseXor, LogicalNotEqual],
        Binary::Eq => [FOrdEqual, IEqual, IEqual, LogicalEqual],
        Binary::Ne => [FUnordNotEqual, INotEqual, INotEqual, LogicalNotEqual],
        Binary::Lt => [FOrdLessThan, SLessThan, ULessThan, Nop],
        Binary::Le => [FOrdLessThanEqual, SLessThanEqual, ULessThanEqual, Nop],
        Binary::Gt => [FOrdGreaterThan, SGreaterThan, UGreaterThan, Nop],
        Binary::Ge => [FOrdGreaterThanEqual, SGreaterThanEqual, UGreaterThanEqual, Nop],
    }
}

pub(super) fn binary_instruction(op: Binary, scalar: ScalarType) -> Op {
    use ScalarType::*;
    instructions(op)[match scalar {
        F16 | F32 | F64 => 0,
        I16 | I32 | I64 => 1,
        U16 | U32 | U64 => 2,
        Bool => 3,
    }]
}

pub(super) fn unary_instruction(op: Unary, scalar: ScalarType) -> Op {
    match op {
        Unary::Negate if scalar.is_float() => Op::FNegate,
        Unary::Negate => Op::SNegate,
        Unary::Not if scalar == ScalarType::Bool => Op::LogicalNot,
        Unary::Not => Op::Not,
    }
}

fn bits_of_one(scalar: ScalarType) -> u64 {
    match scalar {
        ScalarType::F16 => 0x3C00,
        ScalarType::F32 => 1f32.to_bits().into(),
        ScalarType::F64 => 1f64.to_bits(),
        _ => 1,
    }
}

impl Writer<'_> {
    #[inline]
    pub(super) fn lanes(&mut self, ty: TypeId) -> (ScalarType, u8) {
        match ty.lanes() {
            Some(lanes) => lanes,
            None => {
                self.fail("this operation needs scalars or vectors");
                (ScalarType::U32, 1)
            }
        }
    }

    pub(super) fn unary(&mut self, op: Unary, inst: &Inst, operand: Value) -> Id {
        let (scalar, _) = self.lanes(self.type_of(operand));
        let operand = self.id(operand);
        let id = self.compute_for(inst, unary_instruction(op, scalar), &[operand]);
        if op == Unary::Negate {
            self.keep_precise(inst, id);
        }
        id
    }

    pub(super) fn binary(&mut self, op: Binary, inst: &Inst, arguments: &[Value]) -> Id {
        let (scalar, _) = self.lanes(self.type_of(arguments[0]));
        let instruction = binary_instruction(op, scalar);
        if instruction as u32 == Op::Nop as u32 {
            return self.fail("SPIR-V has no such operation on values of this type");
        }
        let operands = [self.id(arguments[0]), self.id(arguments[1])];
        let id = self.compute_for(inst, instruction, &operands);
        if matches!(op, Binary::Add | Binary::Sub | Binary::Mul | Binary::Div | Binary::Rem) {
            self.keep_precise(inst, id);
        }
        id
    }

    /// Forbids drivers to fuse or reorder the arithmetic `id`, if it is `precise`.
    #[inline(always)]
    pub(super) fn keep_precise(&mut self, inst: &Inst, id: Id) {
        if inst.flags.precise {
            self.decorate(id, Decoration::NoContraction, &[]);
        }
    }

    /// The id of a type whose values can be chosen between at run time.
    pub(super) fn value_type(&mut self, ty: TypeId) -> Id {
        let form = self.logical(ty);
        let form = self.forms.get(form);
        if form.holds.has(Holds::HANDLE) {
            self.fail("cannot tell which resource this refers to");
        }
        form.id
    }

    pub(super) fn select(&mut self, inst: &Inst, arguments: &[Value]) -> Id {
        let ty = self.result_type(inst);
        let mut operands = [self.id(arguments[0]), self.id(arguments[1]), self.id(arguments[2])];
        let type_id = self.value_type(ty);
        if self.version < (1, 4) {
            match self.module.types.get(ty) {
                Type::Scalar(_) | Type::Address(_) => {}
                Type::Vector(..) if self.type_of(arguments[0]) != TypeId::BOOL => {}
                Type::Vector(_, count) => {
                    let mask = self.type_id(TypeId::vector(ScalarType::Bool, count));
                    let copies = &[operands[0]; 4][..count.into()];
                    operands[0] = self.compute(Op::CompositeConstruct, mask, copies);
                }
                _ => return self.select_by_branch(type_id, operands),
            }
        }
        self.compute(Op::Select, type_id, &operands)
    }

    fn select_by_branch(&mut self, ty: Id, [condition, yes, no]: [Id; 3]) -> Id {
        self.close_header();
        let (header, arm, merge) = (self.function.label, self.fresh(), self.fresh());
        self.code.add(Op::SelectionMerge, &[merge, 0]);
        self.terminate(Op::BranchConditional, &[condition, arm, merge]);
        self.start_block(arm);
        self.terminate(Op::Branch, &[merge]);
        self.start_block(merge);
        self.compute(Op::Phi, ty, &[yes, arm, no, header])
    }

    pub(super) fn convert(&mut self, inst: &Inst, operand: Value) -> Id {
        let id = self.id(operand);
        self.convert_lanes(id, self.type_of(operand), self.result_type(inst))
    }

    pub(super) fn convert_lanes(&mut self, id: Id, from_type: TypeId, to_type: TypeId) -> Id {
        let ((from, count), (to, _)) = (self.lanes(from_type), self.lanes(to_type));
        let ty = self.type_id(to_type);
        let op = match (from.is_float(), to.is_float()) {
            _ if from == to => return id,
            _ if from == ScalarType::Bool => {
                let (one, zero) = (self.number(to_type, bits_of_one(to)), self.number(to_type, 0));
                return self.compute(Op::Select, ty, &[id, one, zero]);
            }
            _ if to == ScalarType::Bool => {
                let zero = self.number(from_type, 0);
                return self.compute(binary_instruction(Binary::Ne, from), ty, &[id, zero]);
            }
            (true, true) => Op::FConvert,
            (true, false) if to.is_signed() => Op::ConvertFToS,
            (true, false) => Op::ConvertFToU,
            (false, true) if from.is_signed() => Op::ConvertSToF,
            (false, true) => Op::ConvertUToF,
            _ if from.size() == to.size() => Op::Bitcast,
            _ if from.is_unsigned() && to.is_unsigned() => Op::UConvert,
            _ if from.is_signed() || to.size() < from.size() => Op::SConvert,
            _ => {
                // `OpUConvert` cannot give a signed type.
                let wide = if to.size() == 8 { ScalarType::U64 } else { ScalarType::U32 };
                let widened = self.convert_lanes(id, from_type, TypeId::vector(wide, count));
                return self.compute(Op::Bitcast, ty, &[widened]);
            }
        };
        self.compute(op, ty, &[id])
    }

    pub(super) fn bitcast(&mut self, inst: &Inst, operand: Value) -> Id {
        let (from, to, id) = (self.type_of(operand), self.result_type(inst), self.id(operand));
        let types = &self.module.types;
        let op = match (types.get(from), types.get(to)) {
            _ if from == to => return id,
            (Type::Scalar(_), Type::Address(_)) => Op::ConvertUToPtr,
            (Type::Address(_), Type::Scalar(_)) => Op::ConvertPtrToU,
            _ => Op::Bitcast,
        };
        self.compute_for(inst, op, &[id])
    }
}
