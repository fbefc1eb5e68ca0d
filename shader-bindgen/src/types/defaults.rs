//! Where the initializers of a buffer's members put their numbers.
//!
//! Invariant: scalars are taken in the order of an initializer list, so matrices row by row.

use compiler_core::MatrixOrder;
use compiler_core::interface::{DataType, Member, ScalarType};

/// One number in a struct.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Initial {
    pub offset: u32,
    /// In bytes.
    pub size: u32,
    pub bits: u64,
}

pub(super) fn of(members: &[Member]) -> Vec<Initial> {
    let mut all = Vec::new();
    for member in members {
        if let Some(scalars) = &member.default {
            Placer { scalars: scalars.iter(), all: &mut all }.value(&member.ty, member.offset);
        }
    }
    all.retain(|number| number.bits != 0);
    all
}

struct Placer<'a> {
    scalars: std::slice::Iter<'a, u64>,
    all: &'a mut Vec<Initial>,
}

impl Placer<'_> {
    fn value(&mut self, ty: &DataType, offset: u32) {
        match ty {
            DataType::Scalar(scalar) => self.scalar(*scalar, offset, (0, 64)),
            DataType::Handle(_) => self.scalar(ScalarType::U32, offset, (0, 64)),
            DataType::Enum(ty) => self.scalar(ty.scalar, offset, (0, 64)),
            DataType::Vector(scalar, lanes) => {
                let offsets = (0..u32::from(*lanes)).map(|lane| offset + lane * scalar.size());
                offsets.for_each(|at| self.scalar(*scalar, at, (0, 64)));
            }
            DataType::Matrix(matrix) => {
                let (size, is_by_rows) =
                    (matrix.scalar.size(), matrix.order == MatrixOrder::RowMajor);
                let (down, across) =
                    if is_by_rows { (matrix.stride, size) } else { (size, matrix.stride) };
                for row in 0..u32::from(matrix.rows) {
                    let offsets = (0..u32::from(matrix.columns))
                        .map(|column| offset + row * down + column * across);
                    offsets.for_each(|at| self.scalar(matrix.scalar, at, (0, 64)));
                }
            }
            DataType::Array(array) => {
                for index in 0..array.length.unwrap_or(0) {
                    self.value(&array.element, offset + index * array.stride);
                }
            }
            DataType::Struct(ty) => {
                ty.members.iter().for_each(|member| self.member(member, offset))
            }
            _ => self.scalar(ScalarType::U64, offset, (0, 64)),
        }
    }

    fn member(&mut self, member: &Member, start: u32) {
        match (member.bits, &member.ty) {
            (Some(_), _) if member.name.is_empty() => {}
            (Some(bits), DataType::Scalar(word)) => self.scalar(*word, start + member.offset, bits),
            _ => self.value(&member.ty, start + member.offset),
        }
    }

    /// Takes the next scalar, for so many bits from `shift` on.
    fn scalar(&mut self, scalar: ScalarType, offset: u32, (shift, width): (u8, u8)) {
        let (size, value) = (scalar.size(), self.scalars.next().copied().unwrap_or(0));
        let mask = u64::MAX.unbounded_shr(64 - u32::from(width).min(8 * size));
        let bits = (value & mask) << shift;
        match self.all.last_mut().filter(|word| word.offset == offset) {
            Some(word) => word.bits |= bits,
            None => self.all.push(Initial { offset, size, bits }),
        }
    }
}
