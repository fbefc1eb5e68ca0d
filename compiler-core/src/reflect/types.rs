//! Turns SPIR-V types into [`DataType`]s.
//!
//! Invariant: every size fits in 32 bits. What has no layout decoration is tightly packed.

use super::binary::Instruction;
use super::declarations::{Declarations, Subject};
use super::{Result, damaged, unsupported};
use crate::MatrixOrder;
use crate::hash::HashMap;
use crate::interface::{ArrayType, DataType, MatrixType, Member, ScalarType, StructType};
use spirv::{Decoration, Op};
use std::sync::Arc;

/// What DXC puts before the name of a buffer's type, longest first.
const TYPE_PREFIXES: [&str; 5] = [
    "type.ConstantBuffer.",
    "type.PushConstant.",
    "type.ShaderRecordBufferKHR.",
    "type.TextureBuffer.",
    "type.",
];

/// A type, the offset just after its last byte, and the size of its widest scalar.
#[derive(Clone)]
pub(super) struct Measured {
    pub ty: DataType,
    end: u32,
    alignment: u32,
}

pub(super) struct Types<'a> {
    module: &'a Declarations<'a>,
    structs: HashMap<u32, Measured>,
    /// The stride of the arrays that a type is the element of, which is the only record of its size.
    strides: HashMap<u32, u32>,
}

impl<'a> Types<'a> {
    pub(super) fn new(module: &'a Declarations<'a>) -> Self {
        let arrays = module.all(Op::TypeArray).chain(module.all(Op::TypeRuntimeArray));
        let strides = arrays.filter_map(|array| {
            Some((array.word(0), module.number((array.result?, None), Decoration::ArrayStride)?))
        });
        Self { module, structs: HashMap::default(), strides: strides.collect() }
    }

    /// The type `id`. A matrix in it takes its layout from the decorations of `owner`.
    pub(super) fn convert(&mut self, id: u32, owner: Subject) -> Result<Measured> {
        let definition = self.module.get(id);
        let (ty, end, alignment) = match definition.op {
            Op::TypeStruct => return self.structure(id),
            Op::TypeArray | Op::TypeRuntimeArray => return self.array(id, owner),
            Op::TypeMatrix => return self.matrix(definition, owner),
            Op::TypePointer => (DataType::Address(None), 8, 8),
            Op::TypeVector => {
                let (scalar, size, length) = self.vector(definition)?;
                (DataType::Vector(scalar, length), size * u32::from(length), size)
            }
            _ => scalar(definition).map(|(scalar, size)| (DataType::Scalar(scalar), size, size))?,
        };
        Ok(Measured { ty, end, alignment })
    }

    /// The struct of a uniform buffer, push constants or a shader record.
    pub(super) fn block(&mut self, id: u32) -> Result<Arc<StructType>> {
        match self.convert(id, (id, None))?.ty {
            DataType::Struct(block) => Ok(block),
            _ => Err(damaged(format_args!("the block %{id} is not a struct"))),
        }
    }

    fn vector(&self, definition: &Instruction) -> Result<(ScalarType, u32, u8)> {
        if definition.op != Op::TypeVector {
            return Err(damaged("a matrix's columns are not vectors"));
        }
        let (scalar, size) = scalar(self.module.get(definition.word(0)))?;
        Ok((scalar, size, two_to_four(definition.word(1))?))
    }

    fn matrix(&self, definition: &Instruction, owner: Subject) -> Result<Measured> {
        let (scalar, size, height) = self.vector(self.module.get(definition.word(0)))?;
        let width = two_to_four(definition.word(1))?;
        let by_rows = self.module.has(owner, Decoration::RowMajor);
        let (runs, run) = if by_rows { (height, width) } else { (width, height) };
        let run_size = size * u32::from(run);
        let stride = self.module.number(owner, Decoration::MatrixStride).unwrap_or(run_size);
        let transposed = self.module.transposed;
        let (rows, columns) = if transposed { (width, height) } else { (height, width) };
        let order =
            if by_rows == transposed { MatrixOrder::ColumnMajor } else { MatrixOrder::RowMajor };
        let ty = DataType::Matrix(MatrixType { scalar, rows, columns, order, stride });
        Ok(Measured { ty, end: end_of_run(runs.into(), stride, run_size)?, alignment: size })
    }

    fn array(&mut self, id: u32, owner: Subject) -> Result<Measured> {
        let definition = self.module.get(id);
        let element = self.convert(definition.word(0), owner)?;
        let sized = definition.op == Op::TypeArray;
        let length = sized.then(|| self.module.count(definition.word(1))).transpose()?;
        let stride = self.module.number((id, None), Decoration::ArrayStride).unwrap_or(element.end);
        let end = end_of_run(length.unwrap_or(0), stride, element.end)?;
        let ty = DataType::Array(Box::new(ArrayType { element: element.ty, length, stride }));
        Ok(Measured { ty, end, alignment: element.alignment })
    }

    fn structure(&mut self, id: u32) -> Result<Measured> {
        if let Some(known) = self.structs.get(&id) {
            return Ok(known.clone());
        }
        let module = self.module;
        let (mut members, mut end, mut alignment) = (Vec::new(), 0, 1);
        for (index, &member_type) in (0..).zip(module.get(id).words) {
            let subject = (id, Some(index));
            let member = self.convert(member_type, subject)?;
            let offset = module.number(subject, Decoration::Offset).unwrap_or(end);
            end = end.max(fitting(u64::from(offset) + u64::from(member.end))?);
            alignment = alignment.max(member.alignment);
            let name = module.name(subject).map_or_else(|| format!("member{index}"), str::to_owned);
            members.push(Member {
                name,
                ty: member.ty,
                offset,
                bits: None,
                default: None,
                declared_at: None,
                doc: String::new(),
            });
        }
        let rounded = fitting(u64::from(end).next_multiple_of(alignment.into()))?;
        let size = self.strides.get(&id).map_or(rounded, |&stride| stride.max(end));
        let name = self.struct_name(id);
        let ty = StructType { name, members, size, declared_at: None, doc: String::new() };
        let measured = Measured { ty: DataType::Struct(Arc::new(ty)), end, alignment };
        self.structs.insert(id, measured.clone());
        Ok(measured)
    }

    fn struct_name(&self, id: u32) -> String {
        let Some(name) = self.module.name((id, None)) else { return format!("Struct{id}") };
        TYPE_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name).to_owned()
    }
}

/// A scalar type and its size.
pub(super) fn scalar(definition: &Instruction) -> Result<(ScalarType, u32)> {
    let scalar = match (definition.op, definition.words) {
        (Op::TypeBool, _) => return Ok((ScalarType::Bool, 4)),
        (Op::TypeInt, [16, 0]) => ScalarType::U16,
        (Op::TypeInt, [16, _]) => ScalarType::I16,
        (Op::TypeInt, [32, 0]) => ScalarType::U32,
        (Op::TypeInt, [32, _]) => ScalarType::I32,
        (Op::TypeInt, [64, 0]) => ScalarType::U64,
        (Op::TypeInt, [64, _]) => ScalarType::I64,
        (Op::TypeFloat, [16]) => ScalarType::F16,
        (Op::TypeFloat, [32]) => ScalarType::F32,
        (Op::TypeFloat, [64]) => ScalarType::F64,
        (op, words) => {
            let words: String = words.iter().take(2).map(|word| format!(" {word}")).collect();
            return Err(unsupported(format_args!("HLSL has no data type like `Op{op:?}{words}`")));
        }
    };
    Ok((scalar, definition.word(0) / 8))
}

fn two_to_four(count: u32) -> Result<u8> {
    match count {
        2..=4 => Ok(count as u8),
        _ => Err(unsupported(format_args!("a vector or matrix has {count} parts"))),
    }
}

/// The end of `count` things of `size` bytes that are `stride` apart.
fn end_of_run(count: u32, stride: u32, size: u32) -> Result<u32> {
    if stride < size {
        return Err(damaged(format_args!("things of {size} bytes have a stride of {stride}")));
    }
    let whole = fitting(u64::from(count) * u64::from(stride))?;
    Ok(whole.saturating_sub(stride - size))
}

fn fitting(size: u64) -> Result<u32> {
    u32::try_from(size).map_err(|_| unsupported("a type is larger than 4 GB"))
}
