//! The values of a kernel's instructions.
//!
//! Invariant: HLSL has no recursion, so each value and each label has one place for the whole dispatch.

use super::control::Arrivals;
use super::group::Machine;
use super::lanes::Column;
use crate::ir::{Body, Constant, Label, Module, Value};

/// The values of an instruction's arguments.
pub(super) type Operands<'v> = [&'v [Column]];

/// What a function holds while it runs. A small one keeps that afterwards, and so needs no new memory.
#[derive(Default)]
pub(super) struct Registers {
    pub values: Vec<Vec<Column>>,
    /// By label, those that exit and those that continue.
    labels: Vec<[Arrivals; 2]>,
    pub returns: Arrivals,
}

/// One call of a function.
pub(super) struct Frame<'a, 'c> {
    pub body: &'a Body,
    pub first_site: u32,
    pub registers: Registers,
    /// Those of the module. One that has not been used is empty.
    pub constants: &'c mut [Vec<Column>],
}

impl Registers {
    pub(super) fn fitted(mut self, body: &Body) -> Self {
        self.values.resize(body.values.len(), Vec::new());
        self.labels.resize(body.label_count as usize, Default::default());
        self
    }

    #[inline(always)]
    pub(super) fn exits(&mut self, label: Label) -> &mut Arrivals {
        &mut self.labels[label.index()][0]
    }

    #[inline(always)]
    pub(super) fn continues(&mut self, label: Label) -> &mut Arrivals {
        &mut self.labels[label.index()][1]
    }
}

impl Frame<'_, '_> {
    /// Requires: a constant has been prepared.
    #[inline(always)]
    pub(super) fn get(&self, value: Value) -> &[Column] {
        match value.as_constant() {
            Some(index) => &self.constants[index],
            None => &self.registers.values[value.index()],
        }
    }

    pub(super) fn copies(&self, values: &[Value]) -> Vec<Vec<Column>> {
        values.iter().map(|&it| self.get(it).to_vec()).collect()
    }
}

/// An undefined value has no place of its own, so it takes that of each use.
fn is_undefined(module: &Module, constant: usize) -> bool {
    matches!(module.constants[constant].1, Constant::Undefined)
}

impl Machine<'_, '_> {
    /// Computes the constants among `values`.
    #[inline(always)]
    pub(super) fn prepare(&mut self, frame: &mut Frame, values: &[Value]) {
        for value in values {
            if let Some(index) = value.as_constant()
                && (frame.constants[index].is_empty() || is_undefined(&self.kernel.module, index))
            {
                frame.constants[index] = self.constant(index);
            }
        }
    }

    fn constant(&mut self, index: usize) -> Vec<Column> {
        let (ty, constant) = &self.kernel.module.constants[index];
        match constant {
            Constant::Scalar(bits) => vec![Column::same(*bits)],
            Constant::Composite(parts) => parts
                .iter()
                .filter_map(|it| it.as_constant())
                .flat_map(|it| self.constant(it))
                .collect(),
            Constant::Spec(index) => vec![Column::same(self.specialized[*index as usize])],
            Constant::Global(global) => self.global_pointer(*global),
            Constant::Undefined => vec![self.undefined(self.site); self.kernel.width(*ty)],
            _ => vec![Column::same(0); self.kernel.width(*ty)],
        }
    }
}
