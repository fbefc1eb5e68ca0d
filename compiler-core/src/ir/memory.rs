//! Where the parts of a type lie in a buffer.
//!
//! Invariant: a layout has the shape of the IR type that it describes, and equal layouts have one id.

use crate::MatrixOrder;
use crate::handle::handles;
use crate::hash::HashMap;

handles! {
    MemoryId;
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Memory {
    /// A scalar, a vector without gaps, or an address. A `bool` is stored as a `uint`.
    Plain,
    /// A matrix of one row or column, which is a vector in the IR, with gaps between its components.
    Spread {
        stride: u32,
    },
    /// A matrix of at least two rows and columns. The order is HLSL's.
    Matrix {
        stride: u32,
        order: MatrixOrder,
    },
    Array {
        stride: u32,
        element: MemoryId,
    },
    /// The offset and layout of each slot. Offsets need not rise.
    Struct(Vec<(u32, MemoryId)>),
}

impl MemoryId {
    pub(crate) const PLAIN: Self = Self(0);
}

/// The layouts of one module.
#[derive(Clone)]
pub(crate) struct Memories {
    layouts: Vec<Memory>,
    ids: HashMap<Memory, MemoryId>,
}

impl Default for Memories {
    fn default() -> Self {
        Self { layouts: vec![Memory::Plain], ids: HashMap::default() }
    }
}

impl Memories {
    pub(crate) fn get(&self, id: MemoryId) -> &Memory {
        &self.layouts[id.index()]
    }

    pub(crate) fn intern(&mut self, memory: Memory) -> MemoryId {
        if memory == Memory::Plain {
            return MemoryId::PLAIN;
        }
        *self.ids.entry(memory).or_insert_with_key(|memory| {
            self.layouts.push(memory.clone());
            MemoryId::new(self.layouts.len() - 1)
        })
    }
}
