//! Whether the offsets and strides of a module's buffers are allowed without `scalarBlockLayout`.
//!
//! The rules are those of "Offset and Stride Assignment" in the Vulkan specification.
//! Invariant: each struct is measured once for each kind of buffer.

use super::index::Index;
use crate::hash::HashMap;
use crate::sort;
use spirv::{Decoration, Op};

/// The bytes that a vector may not straddle, and the least alignment in a uniform buffer.
const REGISTER: u32 = 16;

pub(super) fn needs_scalar_layout(index: &Index) -> bool {
    [false, true].into_iter().any(|is_uniform| {
        let mut blocks = index.blocks.iter().filter(|block| block.1 == is_uniform).peekable();
        if blocks.peek().is_none() {
            return false;
        }
        let mut rules = Rules { index, is_uniform, structs: HashMap::default() };
        for &ty in &index.structs {
            rules.structs.insert(ty, rules.structure(ty));
        }
        blocks.any(|block| rules.shape(block.0, None).starts & 1 == 0)
    })
}

#[derive(Clone, Copy)]
struct Shape {
    size: u32,
    alignment: u32,
    /// Whether its offset must be a multiple of `alignment`, and nothing may lie in its padding.
    is_aggregate: bool,
    /// A bit for each byte of a register at which it may start.
    starts: u16,
}

/// The stride of a member's matrices, and whether they are stored by rows.
type Matrices = Option<(u32, bool)>;

struct Rules<'a> {
    index: &'a Index<'a>,
    is_uniform: bool,
    structs: HashMap<u32, Shape>,
}

impl Rules<'_> {
    fn shape(&self, ty: u32, matrices: Matrices) -> Shape {
        match self.index.ty(ty) {
            (Op::TypeInt | Op::TypeFloat, scalar) => vector(scalar.at(0) / 8, 1),
            (Op::TypeVector, it) => vector(self.scalar_size(ty), it.at(1)),
            (Op::TypeMatrix, it) => {
                let (rows, columns) = (self.index.ty(it.at(0)).1.at(1), it.at(1));
                let (stride, is_by_rows) = matrices.unwrap_or_default();
                let (runs, lanes) = if is_by_rows { (rows, columns) } else { (columns, rows) };
                self.array(vector(self.scalar_size(it.at(0)), lanes), runs, stride)
            }
            (op @ (Op::TypeArray | Op::TypeRuntimeArray), it) => {
                let length = self.index.constant(it.at(1)).filter(|_| op == Op::TypeArray);
                let stride = self.index.number((ty, None), Decoration::ArrayStride).unwrap_or(0);
                self.array(self.shape(it.at(0), matrices), length.unwrap_or(REGISTER), stride)
            }
            // What is left that memory can hold is an address.
            _ => self.structs.get(&ty).copied().unwrap_or(vector(8, 1)),
        }
    }

    fn scalar_size(&self, vector: u32) -> u32 {
        self.index.number_type(vector).map_or(4, |(_, bits)| bits / 8)
    }

    fn aggregate(&self, size: u32, alignment: u32, starts: u16) -> Shape {
        let alignment = if self.is_uniform { alignment.max(REGISTER) } else { alignment };
        Shape { size, alignment, is_aggregate: true, starts }
    }

    fn array(&self, element: Shape, length: u32, stride: u32) -> Shape {
        let offsets = (0..length.min(REGISTER)).map(|at| at.wrapping_mul(stride));
        let starts = offsets.fold(!0, |all, at| all & element.starts.rotate_right(at % REGISTER));
        let size = stride.saturating_mul(length.saturating_sub(1)).saturating_add(element.size);
        let array = self.aggregate(size, element.alignment, starts);
        if stride.is_multiple_of(array.alignment) { array } else { Shape { starts: 0, ..array } }
    }

    fn structure(&self, ty: u32) -> Shape {
        let member = |(number, &member): (u32, &u32)| {
            let decoration = |kind| self.index.number((ty, Some(number)), kind);
            let is_by_rows = decoration(Decoration::RowMajor).is_some();
            let matrices = decoration(Decoration::MatrixStride).map(|it| (it, is_by_rows));
            Some((decoration(Decoration::Offset)?, self.shape(member, matrices)))
        };
        let mut members: Vec<_> = (0..).zip(self.index.ty(ty).1.0).filter_map(member).collect();
        sort::by_number(&mut members, &|&(offset, _)| offset.into());
        let (mut end, mut free, mut alignment, mut starts) = (0, 0, 1, !0);
        for (offset, member) in members {
            let step = if member.is_aggregate { member.alignment } else { 1 };
            let is_placed = offset >= free && offset.is_multiple_of(step);
            starts &= if is_placed { member.starts.rotate_right(offset % REGISTER) } else { 0 };
            end = offset.saturating_add(member.size);
            free = end.checked_next_multiple_of(step).unwrap_or(end);
            alignment = alignment.max(member.alignment);
        }
        self.aggregate(end, alignment, starts)
    }
}

fn vector(scalar_size: u32, lanes: u32) -> Shape {
    let (scalar_size, lanes) = (scalar_size.clamp(1, 8), lanes.clamp(1, 4));
    let size = scalar_size * lanes;
    let fits = |start: &u32| *start == 0 || start + size <= REGISTER;
    let starts = (0..REGISTER).step_by(scalar_size as usize).filter(fits);
    Shape {
        size,
        alignment: scalar_size * lanes.next_power_of_two(),
        is_aggregate: false,
        starts: starts.fold(0, |all, start| all | 1 << start),
    }
}
