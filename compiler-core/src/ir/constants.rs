//! Interns the module's constants.
//!
//! Invariant: every constant is in the table once, and the table is at most half full.

use super::{Constant, Global, GlobalId, Inline, InlineId, Module, TypeId, Value};
use crate::hash::mix;

/// An open-addressed table of indices into `Module::constants`, plus one.
#[derive(Default)]
pub(crate) struct ConstantTable(Vec<u32>);

fn hash(ty: TypeId, constant: &Constant) -> usize {
    let seed = mix(1, ty.0 as u64);
    let hash = match constant {
        Constant::Scalar(bits) => mix(mix(seed, *bits), 0),
        Constant::Composite(parts) => {
            parts.iter().fold(seed, |hash, part| mix(hash, part.0 as u64))
        }
        Constant::Zero | Constant::Undefined => seed,
        Constant::Spec(word) | Constant::Literal(word) => mix(seed, *word as u64),
        Constant::Global(global) => mix(seed, global.0 as u64),
        Constant::String(text) => text.bytes().fold(seed, |hash, byte| mix(hash, byte as u64)),
    };
    (hash >> 32) as usize
}

impl Module {
    pub(crate) fn constant(&mut self, ty: TypeId, constant: Constant) -> Value {
        if self.constants.len() * 2 >= self.constant_table.0.len() {
            self.grow_constant_table();
        }
        let table = self.constant_table.0.as_mut_slice();
        let mask = table.len() - 1;
        let mut at = hash(ty, &constant) & mask;
        while table[at] != 0 {
            let index = table[at] as usize - 1;
            let known = &self.constants.as_slice()[index];
            if known.0.0 == ty.0 && known.1 == constant {
                return Value::constant(index);
            }
            at = (at + 1) & mask;
        }
        self.constants.push((ty, constant));
        table[at] = self.constants.len() as u32;
        Value::constant(self.constants.len() - 1)
    }

    fn grow_constant_table(&mut self) {
        let size = (self.constants.len() * 4).next_power_of_two().max(256);
        let mut table = vec![0; size];
        for (index, (ty, constant)) in self.constants.iter().enumerate() {
            let mut at = hash(*ty, constant) & (size - 1);
            while table[at] != 0 {
                at = (at + 1) & (size - 1);
            }
            table[at] = index as u32 + 1;
        }
        self.constant_table.0 = table;
    }

    /// What `value` is, if it is a constant of any kind.
    #[inline(always)]
    pub(crate) fn as_constant(&self, value: Value) -> Option<&Constant> {
        match value.as_constant() {
            Some(index) => Some(&self.constants.as_slice()[index].1),
            None => None,
        }
    }

    /// The bits of a constant scalar.
    #[inline(always)]
    pub(crate) fn as_scalar(&self, value: Value) -> Option<u64> {
        match self.as_constant(value) {
            Some(Constant::Scalar(bits)) => Some(*bits),
            _ => None,
        }
    }

    pub(crate) fn add_inline(&mut self, inline: Inline) -> InlineId {
        InlineId::new(self.inline.iter().position(|it| *it == inline).unwrap_or_else(|| {
            self.inline.push(inline);
            self.inline.len() - 1
        }))
    }

    pub(crate) fn add_global(&mut self, global: Global) -> GlobalId {
        self.globals.push(global);
        GlobalId::new(self.globals.len() - 1)
    }
}
