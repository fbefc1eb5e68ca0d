//! The methods of structured and byte-address buffers.
//!
//! Invariant: a byte-address buffer is an array of words, and offsets are rounded down to what is
//! accessed.

use super::{Lowerer, lanes, with_number};
use crate::diagnostic::Result;
use crate::ir::{self, Op, TypeId, Value};
use crate::ops::{Binary, ScalarType};
use crate::sema::builtins::operation::{Atomic, BufferCall};
use crate::sema::tree::Expr;
use crate::sema::types;

impl Lowerer<'_> {
    pub(super) fn buffer_call(
        &mut self,
        method: BufferCall,
        arguments: &[Expr],
        call: &Expr,
    ) -> Result<Value> {
        let (receiver, arguments) = (&arguments[0], &arguments[1..]);
        let buffer = self.value(receiver)?;
        match method {
            BufferCall::ByteSize => {
                let words = self.b.op(Op::BufferLength, TypeId::U32, &[buffer]);
                let bytes = with_number(&mut self.b, Binary::Shl, words, 2);
                self.write_words(arguments, &[bytes])?;
            }
            BufferCall::Dimensions => {
                let object = self.types().as_object(receiver.ty);
                let stride = object.map_or(0, |object| self.element_stride(object));
                let sizes =
                    [self.b.op(Op::BufferLength, TypeId::U32, &[buffer]), self.b.u32(stride)];
                self.write_words(arguments, &sizes)?;
            }
            BufferCall::Load => {
                let (contents, at) = (self.buffer_contents(buffer)?, self.value(&arguments[0])?);
                let value = match self.types().as_object(receiver.ty).map(|object| object.kind) {
                    Some(types::ObjectKind::StructuredBuffer(_)) => {
                        let element = self.b.access(contents, at);
                        self.b.load(element)
                    }
                    _ => self.load_raw(contents, at, call.ty),
                };
                let mapped = self.b.u32(1);
                return self.write_words(&arguments[1..], &[mapped]).map(|()| value);
            }
            BufferCall::Store => {
                let (words, values) = (self.buffer_contents(buffer)?, self.values(arguments)?);
                self.store_raw(words, values[0], values[1], arguments[1].ty);
            }
            BufferCall::Atomic(op) => self.atomic_on_bytes(op, buffer, arguments)?,
            BufferCall::Increment => return Ok(self.count(buffer, ir::Atomic::Add)),
            BufferCall::Decrement => return Ok(self.count(buffer, ir::Atomic::Sub)),
            BufferCall::Append => {
                let element = self.value(&arguments[0])?;
                let slot = self.counted_slot(buffer, ir::Atomic::Add)?;
                self.b.store(slot, element);
            }
            BufferCall::Consume => {
                let slot = self.counted_slot(buffer, ir::Atomic::Sub)?;
                return Ok(self.b.load(slot));
            }
        }
        Ok(self.nothing())
    }

    fn write_words(&mut self, outputs: &[Expr], words: &[Value]) -> Result<()> {
        let places = outputs.iter().map(|output| self.place(output)).collect::<Result<Vec<_>>>()?;
        for (place, &word) in places.iter().zip(words) {
            self.write_converted(place, word, types::TypeId::UINT)?;
        }
        Ok(())
    }

    /// Moves a buffer's counter by one, and gives the lower of its two values.
    fn count(&mut self, buffer: Value, op: ir::Atomic) -> Value {
        let (pointer, one) = (self.b.pointer_type(TypeId::I32), self.b.i32(1));
        let counter = self.b.op(Op::Counter, pointer, &[buffer]);
        let old = self.b.op(Op::Atomic(op), TypeId::I32, &[counter, one]);
        let lower = if op == ir::Atomic::Sub { self.b.binary(Binary::Sub, old, one) } else { old };
        self.b.convert(lower, ScalarType::U32)
    }

    fn counted_slot(&mut self, buffer: Value, op: ir::Atomic) -> Result<Value> {
        let (index, elements) = (self.count(buffer, op), self.buffer_contents(buffer)?);
        Ok(self.b.access(elements, index))
    }

    fn atomic_on_bytes(&mut self, op: Atomic, buffer: Value, arguments: &[Expr]) -> Result<()> {
        let offset = self.value(&arguments[0])?;
        let mut inputs = self.values(&arguments[1..=op.inputs()])?;
        let output = arguments.get(op.inputs() + 1).map(|output| self.place(output)).transpose()?;
        let given = self.b.ty(inputs[0]);
        let scalar = lanes(given).0;
        let is_wide = scalar.size() == 8;
        if is_wide && !self.cx.options.abilities().has_shared_bindings {
            return Err(self.fail("wgpu does not support 64-bit atomics on a byte-address buffer"));
        }
        let bits = if is_wide { ScalarType::U64 } else { ScalarType::U32 };
        // Only a comparison needs to know the sign.
        if !matches!(op, Atomic::Min | Atomic::Max) {
            inputs
                .iter_mut()
                .for_each(|input| *input = self.b.bitcast(*input, TypeId::scalar(bits)));
        }
        let words = self.buffer_contents(buffer)?;
        let index = with_number(&mut self.b, Binary::Shr, offset, 2);
        // The upper word stands for both, so that a check of its index covers them.
        let index = with_number(&mut self.b, Binary::Or, index, is_wide.into());
        let pointer = self.b.access(words, index);
        let old = self.atomic(op, pointer, &inputs);
        let Some(output) = output else { return Ok(()) };
        let (ty, from) = match scalar.is_float() {
            true => (TypeId::F32, types::TypeId::FLOAT),
            false if is_wide => {
                (TypeId::scalar(bits), types::TypeId::scalar(types::Scalar::Uint64))
            }
            false => (TypeId::U32, types::TypeId::UINT),
        };
        let old = self.b.bitcast(old, ty);
        self.write_converted(&output, old, from)
    }
}
