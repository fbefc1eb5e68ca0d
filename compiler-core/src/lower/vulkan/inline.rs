//! Inline SPIR-V: the instructions and types that HLSL spells.
//!
//! Invariant: an instruction that the optimizer does not know stays where it is.

use super::decorations::Site;
use super::numbers::MAX_OPCODE;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{self, Op, Value};
use crate::lower::Lowerer;
use crate::lower::place::PlaceKind;
use crate::ops::Effect;
use crate::sema::builtins::vulkan::types::{DEFINED, OPERAND};
use crate::sema::tree::{AttributeKind, Expr, Function, FunctionId, Modifiers};
use crate::sema::types::{SpirvOperand, SpirvTypeId};

fn ends_thread(op: spirv::Op) -> bool {
    use spirv::Op::*;
    matches!(
        op,
        Kill | TerminateInvocation | IgnoreIntersectionKHR | TerminateRayKHR | EmitMeshTasksEXT
    )
}

/// Runs of opcodes, both ends included. Any other instruction counts as a write.
const EFFECTS: &[(spirv::Op, spirv::Op, Effect)] = {
    use spirv::Op::*;
    &[
        (VectorExtractDynamic, Transpose, Effect::Pure),
        (ConvertFToU, BitCount, Effect::Pure),
        (DPdx, FwidthCoarse, Effect::Convergent),
        (ImageSparseTexelsResident, ImageSparseTexelsResident, Effect::Pure),
        (GroupNonUniformElect, GroupNonUniformQuadSwap, Effect::Convergent),
        (GroupNonUniformQuadAllKHR, GroupNonUniformQuadAnyKHR, Effect::Convergent),
        (SDot, SUDotAccSat, Effect::Pure),
        (RayQueryGetIntersectionTypeKHR, RayQueryGetIntersectionTypeKHR, Effect::Read),
        (RayQueryGetRayTMinKHR, RayQueryGetIntersectionWorldToObjectKHR, Effect::Read),
        (IsHelperInvocationEXT, IsHelperInvocationEXT, Effect::Read),
    ]
};

fn effect_of(op: spirv::Op) -> Effect {
    let run = EFFECTS.iter().find(|&&(first, last, _)| (first..=last).contains(&op));
    run.map_or(Effect::Write, |&(.., effect)| effect)
}

impl Lowerer<'_> {
    /// A call of a function with `vk::ext_instruction` or `vk::ext_type_def`.
    pub(in crate::lower) fn inline_instruction(
        &mut self,
        id: FunctionId,
        arguments: &[Expr],
        call: &Expr,
    ) -> Result<Value> {
        let function = &self.cx.program.functions[id.index()];
        let decorations = self.decorations(function.result.attributes(), Site::RESULT)?;
        let Some(attribute) = function.result.attribute(AttributeKind::ExtInstruction) else {
            return self.define_type(function, arguments);
        };
        let (opcode, set) =
            (attribute.int(0).unwrap_or(0), attribute.text(1).filter(|it| !it.is_empty()));
        self.check_instruction(opcode, set, attribute.span)?;
        let operands = self.inline_operands(function, arguments)?;
        let core = if set.is_none() { spirv::Op::from_u32(opcode) } else { None };
        if core.is_some_and(ends_thread) {
            self.b.terminate(Op::Terminate(ir::Ending::Inline(opcode)), &operands);
            return Ok(self.nothing());
        }
        let ty = self.ty(call.ty);
        if decorations.is_empty()
            && self.cx.options.abilities().has_inline_spirv
            && let Some(value) = super::known::build(&mut self.b, set, opcode, ty, &operands)
        {
            return Ok(value);
        }
        let is_pointer =
            |&it: &Value| matches!(self.b.module.types.get(self.b.ty(it)), ir::Type::Pointer(_));
        let effect = match core {
            _ if operands.iter().any(is_pointer) => Effect::Write,
            Some(op) if op.is_constant() => Effect::Pure,
            Some(op) => effect_of(op),
            None if set == Some("GLSL.std.450") => Effect::Pure,
            None => Effect::Write,
        };
        let inline = ir::Inline { opcode, set: set.map(str::to_owned), effect, decorations };
        let inline = self.b.module.add_inline(inline);
        Ok(self.b.op(Op::Inline(inline), ty, &operands))
    }

    fn inline_operands(&mut self, function: &Function, arguments: &[Expr]) -> Result<Vec<Value>> {
        let (object, arguments) = arguments.split_at(function.owner.is_some().into());
        let mut operands = Vec::new();
        for object in object {
            operands.push(self.reference(object)?);
        }
        for (parameter, argument) in function.parameters().iter().zip(arguments) {
            let variable = &parameter.variable;
            self.request_all(variable.attributes())?;
            if variable.attribute(AttributeKind::ExtLiteral).is_some() {
                self.push_literal(argument, &mut operands)?;
            } else if variable.attribute(AttributeKind::ExtReference).is_some()
                || variable.modifiers.has(Modifiers::OUT)
                || self.holds_ray_query(variable.ty)
            {
                operands.push(self.reference(argument)?);
            } else {
                operands.push(self.value(argument)?);
            }
        }
        Ok(operands)
    }

    fn reference(&mut self, argument: &Expr) -> Result<Value> {
        let place = self.place(argument)?;
        match place.kind {
            PlaceKind::Value(_) => {
                let text = "a `vk::ext_reference` parameter needs a variable as its argument";
                Err(self.diagnostics.error(argument.span, text))
            }
            _ => self.pointer(&place),
        }
    }

    fn push_literal(&mut self, argument: &Expr, operands: &mut Vec<Value>) -> Result<()> {
        let value = self.value(argument)?;
        let (Some(bits), Some((scalar, _))) = (self.b.as_scalar(value), self.b.ty(value).lanes())
        else {
            let text = "a `vk::ext_literal` parameter needs a constant scalar as its argument";
            return Err(self.diagnostics.error(argument.span, text));
        };
        self.push_words(bits, scalar.size(), operands);
        Ok(())
    }

    fn push_words(&mut self, bits: u64, bytes: u32, operands: &mut Vec<Value>) {
        operands.push(self.b.literal(bits as u32));
        if bytes == 8 {
            operands.push(self.b.literal((bits >> 32) as u32));
        }
    }

    /// Gives a `vk::ext_type` the operands of this call of its `vk::ext_type_def` function.
    fn define_type(&mut self, function: &Function, arguments: &[Expr]) -> Result<Value> {
        let mut operands = Vec::new();
        for (parameter, argument) in function.parameters().iter().zip(arguments) {
            let mut values = Vec::new();
            if parameter.variable.attribute(AttributeKind::ExtReference).is_some() {
                operands.push(ir::SpirvOperand::Type(self.ty(argument.ty)));
            } else if parameter.variable.attribute(AttributeKind::ExtLiteral).is_some() {
                self.push_literal(argument, &mut values)?;
            } else {
                values.push(self.constant_id(argument)?);
            }
            operands.extend(values.into_iter().map(ir::SpirvOperand::Value));
        }
        let number = function.result.attribute(AttributeKind::ExtTypeDef).and_then(|it| it.int(0));
        let id = self.defined_type(number.unwrap_or(0));
        let ty = self.b.module.types.intern(ir::Type::Spirv(id));
        if operands
            .iter()
            .any(|it| matches!(*it, ir::SpirvOperand::Type(part) if self.mentions(part, ty)))
        {
            return Err(self.fail("a `vk::ext_type` cannot be made of itself"));
        }
        self.b.module.types.spirv[id.index()].operands = operands;
        Ok(self.nothing())
    }

    /// Whether `whole` is `ty` or is made of it.
    fn mentions(&self, whole: ir::TypeId, ty: ir::TypeId) -> bool {
        let types = &self.b.module.types;
        let (mut seen, mut next) = (vec![whole], 0);
        while let Some(&current) = seen.get(next) {
            let parts = match types.get(current) {
                ir::Type::Array(element, _) => vec![element],
                ir::Type::Struct(id) => {
                    types.structs[id.index()].members.iter().map(|it| it.ty).collect()
                }
                ir::Type::Spirv(id) => (types.spirv[id.index()].operands.iter())
                    .filter_map(|it| {
                        if let ir::SpirvOperand::Type(part) = *it { Some(part) } else { None }
                    })
                    .collect(),
                _ => Vec::new(),
            };
            for part in parts {
                if !seen.contains(&part) {
                    seen.push(part);
                }
            }
            next += 1;
        }
        seen.contains(&ty)
    }

    fn defined_type(&mut self, number: u32) -> ir::SpirvTypeId {
        if let Some(known) = self.vulkan.defined_types.iter().find(|it| it.0 == number) {
            return known.1;
        }
        let functions = self.cx.program.functions.iter();
        let mut definitions =
            functions.filter_map(|it| it.result.attribute(AttributeKind::ExtTypeDef));
        let opcode = definitions.find(|it| it.int(0) == Some(number)).and_then(|it| it.int(1));
        let opcode = opcode.filter(|&opcode| opcode <= MAX_OPCODE).unwrap_or_else(|| {
            let error =
                Diagnostic::error(self.b.span, format!("`vk::ext_type<{number}>` is not defined"));
            let help = format!(
                "declare and call a function with `[[vk::ext_type_def({number}, opcode)]]`"
            );
            self.diagnostics.report(error.help(help));
            spirv::Op::TypeBool as u32
        });
        let id = self.add_spirv_type(ir::SpirvType { opcode, operands: Vec::new() });
        self.vulkan.defined_types.push((number, id));
        id
    }

    fn add_spirv_type(&mut self, definition: ir::SpirvType) -> ir::SpirvTypeId {
        self.b.module.types.spirv.push(definition);
        ir::SpirvTypeId::new(self.b.module.types.spirv.len() - 1)
    }

    pub(in crate::lower) fn spirv_type(&mut self, id: SpirvTypeId) -> ir::TypeId {
        let definition = &self.types().spirv[id.index()];
        let id = match (definition.opcode, &definition.operands[..]) {
            (DEFINED, &[SpirvOperand::Literal(_, number)]) => self.defined_type(number as u32),
            (OPERAND, _) => {
                self.fail("this type only stands for an operand of a `vk::SpirvType`");
                return ir::TypeId::U32;
            }
            (opcode, operands) => {
                let operands = operands.iter().flat_map(|&it| self.type_operand(it)).collect();
                self.add_spirv_type(ir::SpirvType { opcode, operands })
            }
        };
        self.b.module.types.intern(ir::Type::Spirv(id))
    }

    fn type_operand(&mut self, operand: SpirvOperand) -> Vec<ir::SpirvOperand> {
        let mut values = Vec::new();
        match operand {
            SpirvOperand::Type(ty) => return vec![ir::SpirvOperand::Type(self.ty(ty))],
            SpirvOperand::Constant(scalar, bits) => {
                values.push(self.b.number(ir::TypeId::scalar(scalar.stored()), bits));
            }
            SpirvOperand::Literal(scalar, bits) => {
                self.push_words(bits, scalar.stored().size(), &mut values);
            }
        }
        values.into_iter().map(ir::SpirvOperand::Value).collect()
    }

    /// An operand that is an id outside every function.
    pub(super) fn constant_id(&mut self, expr: &Expr) -> Result<Value> {
        let value = self.value(expr)?;
        if value.as_constant().is_none() {
            let text = "this operand must be a constant or a specialization constant";
            return Err(self.diagnostics.error(expr.span, text));
        }
        Ok(value)
    }
}
