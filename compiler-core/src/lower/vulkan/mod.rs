//! Ray tracing, `printf`, `vk::` functions and inline SPIR-V.
//!
//! Invariant: a stage that does not allow a call is reported here, where the stage is known.

mod debug;
pub(super) mod decorations;
mod inline;
mod known;
mod numbers;
mod rays;

use super::Lowerer;
use crate::diagnostic::Result;
use crate::ir::{self, Annotation, Op, Operands, Value};
use crate::ops::{AddressSpace, Effect, Primop};
use crate::sema::builtins::vulkan::Call;
use crate::sema::tree::Expr;
use crate::sema::types::TypeId;

#[derive(Default)]
pub(super) struct VulkanContext {
    /// The variables through which data of each type is passed to other ray-tracing shaders.
    ray_data: Vec<(AddressSpace, ir::TypeId, ir::GlobalId)>,
    /// The type that each number of a `vk::ext_type` stands for.
    defined_types: Vec<(u32, ir::SpirvTypeId)>,
    /// Where an unknown number has been warned of.
    warned: crate::hash::HashSet<crate::source::Span>,
}

impl Lowerer<'_> {
    pub(super) fn vulkan_call(
        &mut self,
        which: Call,
        arguments: &[Expr],
        call: &Expr,
    ) -> Result<Value> {
        match which {
            Call::ReadClock => {
                // The values of `vk::DeviceScope` and `vk::SubgroupScope`.
                let clock = match self.constant_word(&arguments[0], "the scope")? {
                    1 => Primop::DeviceClock,
                    3 => Primop::WaveClock,
                    _ => {
                        let text = "a clock's scope is `vk::SubgroupScope` or `vk::DeviceScope`";
                        return Err(self.fail(text));
                    }
                };
                let ty = self.ty(call.ty);
                Ok(self.b.primop(clock, ty, &[]))
            }
            Call::RawBufferLoad => {
                let address = self.value(&arguments[0])?;
                let pointer = self.raw_pointer(address, call.ty, &arguments[1])?;
                Ok(self.b.load(pointer))
            }
            Call::RawBufferStore => {
                let values = self.values(&arguments[..2])?;
                let pointer = self.raw_pointer(values[0], arguments[1].ty, &arguments[2])?;
                self.b.store(pointer, values[1]);
                Ok(self.nothing())
            }
            Call::ExecutionMode { ids } => self.execution_mode(ids, arguments),
            Call::Printf => self.printf(arguments),
            _ => self.ray_call(which, arguments, call),
        }
    }

    fn constant_word(&mut self, expr: &Expr, what: &str) -> Result<u32> {
        let value = self.value(expr)?;
        match self.b.as_scalar(value) {
            Some(bits) => Ok(bits as u32),
            None => Err(self.diagnostics.error(expr.span, format!("{what} must be a constant"))),
        }
    }

    fn raw_pointer(&mut self, address: Value, ty: TypeId, alignment: &Expr) -> Result<Value> {
        let alignment = self.constant_word(alignment, "the alignment")?;
        let (memory, target) = (self.address_memory(ty), self.ty(ty));
        let pointer = self.b.pointer_type(target);
        Ok(self.b.op(Op::Dereference(memory, alignment), pointer, &[address]))
    }

    fn execution_mode(&mut self, has_ids: bool, arguments: &[Expr]) -> Result<Value> {
        let number = self.constant_word(&arguments[0], "an execution mode")?;
        let operands = if has_ids {
            let ids = arguments[1..].iter().map(|operand| self.constant_id(operand));
            Operands::Ids(ids.collect::<Result<_>>()?)
        } else {
            let words = arguments[1..].iter().map(|it| self.constant_word(it, "this operand"));
            Operands::Literals(words.collect::<Result<_>>()?)
        };
        // A function is lowered after the entry point that reaches it.
        self.add_inline_mode(Annotation { number, operands }, arguments[0].span)?;
        Ok(self.nothing())
    }

    /// Only a debugger would notice it, and WGSL has no way to ask one.
    pub(super) fn debug_break(&mut self) -> Value {
        if !self.cx.options.abilities().has_inline_spirv {
            return self.nothing();
        }
        let set = Some("NonSemantic.DebugBreak".to_owned());
        let call = ir::Inline { opcode: 1, set, effect: Effect::Write, decorations: Vec::new() };
        let call = self.b.module.add_inline(call);
        self.b.op(Op::Inline(call), ir::TypeId::VOID, &[])
    }

    fn printf(&mut self, arguments: &[Expr]) -> Result<Value> {
        let values = self.values(arguments)?;
        let format = values[0].as_constant().map(|index| &self.b.module.constants[index].1);
        if !matches!(format, Some(ir::Constant::String(_))) {
            return Err(self
                .diagnostics
                .error(arguments[0].span, "the format must be a constant string"));
        }
        Ok(self.b.primop(Primop::Print, ir::TypeId::VOID, &values))
    }
}
