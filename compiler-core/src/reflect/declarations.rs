//! An index of a module's names, decorations and globals.
//!
//! Invariant: a type is made only of types declared before it, within the limits on depth and
//! size, so a walk over one ends soon.

use super::binary::{Binary, Instruction, join};
use super::{Result, damaged, unsupported};
use crate::hash::HashMap;
use crate::{Capability, limits};
use spirv::{Decoration, Op, SourceLanguage, StorageClass};

/// The generator numbers of DXC and Slang, which tell the language once `OpSource` is stripped.
const HLSL_GENERATORS: [u32; 2] = [14, 40];

/// An id, or a member of the struct type with that id.
pub(super) type Subject = (u32, Option<u32>);

pub(super) struct Variable {
    pub id: u32,
    pub class: StorageClass,
    pub pointee: u32,
}

pub(super) struct Declarations<'a> {
    pub binary: &'a Binary<'a>,
    pub capabilities: Vec<Capability>,
    pub extensions: Vec<String>,
    /// Whether a column of a SPIR-V matrix is a row in the source, as it is for HLSL.
    pub transposed: bool,
    names: HashMap<Subject, &'a str>,
    decorations: HashMap<(Subject, u32), &'a Instruction<'a>>,
    /// For each struct and array type, its depth and the number of types in its tree.
    extents: HashMap<u32, (u32, u64)>,
    /// The defaults of the integers that are computed from specialization constants.
    computed: HashMap<u32, u64>,
}

impl<'a> Declarations<'a> {
    pub(super) fn new(binary: &'a Binary<'a>) -> Result<Self> {
        let mut module = Self {
            binary,
            capabilities: Vec::new(),
            extensions: Vec::new(),
            transposed: HLSL_GENERATORS.contains(&(binary.header[2] >> 16)),
            names: HashMap::default(),
            decorations: HashMap::default(),
            extents: HashMap::default(),
            computed: HashMap::default(),
        };
        binary.instructions.iter().try_for_each(|instruction| module.add(instruction))?;
        Ok(module)
    }

    fn add(&mut self, it: &'a Instruction<'a>) -> Result<()> {
        let (whole, member) = ((it.word(0), None), (it.word(0), Some(it.word(1))));
        match it.op {
            Op::Capability => self.capabilities.push(Capability::from_number(it.word(0))),
            Op::Extension => self.extensions.push(it.text().to_owned()),
            Op::Source => {
                let language = SourceLanguage::from_u32(it.word(0));
                self.transposed |=
                    matches!(language, Some(SourceLanguage::HLSL | SourceLanguage::Slang));
            }
            Op::Name => _ = self.names.insert(whole, it.text()),
            Op::MemberName => _ = self.names.insert(member, it.text()),
            Op::Decorate | Op::DecorateId | Op::DecorateString => {
                self.decorations.insert((whole, it.word(1)), it);
            }
            Op::MemberDecorate | Op::MemberDecorateString => {
                self.decorations.insert((member, it.word(2)), it);
            }
            Op::DecorationGroup => {
                return Err(unsupported(
                    "it has decoration groups; `spirv-opt --flatten-decorations` removes them",
                ));
            }
            Op::SpecConstantOp => self.computed.extend(it.result.zip(self.compute(it))),
            Op::TypeStruct => self.measure(it, it.words)?,
            Op::TypeArray | Op::TypeRuntimeArray => self.measure(it, &it.words[..1])?,
            _ => {}
        }
        Ok(())
    }

    fn measure(&mut self, ty: &Instruction, parts: &[u32]) -> Result<()> {
        let id = ty.result.unwrap_or_default();
        let (mut depth, mut size) = (1, 1);
        for &part in parts {
            if let Some(&(inner_depth, inner_size)) = self.extents.get(&part) {
                depth = depth.max(inner_depth + 1);
                size += inner_size;
            } else if matches!(
                self.get(part).op,
                Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray
            ) {
                return Err(damaged(format_args!("the type %{id} uses %{part} before it exists")));
            }
            size += 1;
        }
        if depth > limits::TYPE_DEPTH || size > limits::FLATTENED_SCALARS {
            return Err(unsupported(format_args!(
                "the type %{id} is past the limit of {} levels or {} members",
                limits::TYPE_DEPTH,
                limits::FLATTENED_SCALARS
            )));
        }
        self.extents.insert(id, (depth, size));
        Ok(())
    }

    /// The instruction that defines `id`, which is an id operand of some instruction.
    pub(super) fn get(&self, id: u32) -> &'a Instruction<'a> {
        self.binary.definition(id).expect("parsing checked that every used id is defined")
    }

    pub(super) fn all(&self, op: Op) -> impl Iterator<Item = &'a Instruction<'a>> + use<'a> {
        self.binary.instructions.iter().filter(move |instruction| instruction.op == op)
    }

    pub(super) fn variable(&self, id: u32) -> Option<Variable> {
        let definition = self.get(id);
        let pointer = self.get(definition.ty?);
        let class = StorageClass::from_u32(definition.word(0))?;
        (definition.op == Op::Variable && pointer.op == Op::TypePointer).then(|| Variable {
            id,
            class,
            pointee: pointer.word(1),
        })
    }

    pub(super) fn name(&self, subject: Subject) -> Option<&'a str> {
        self.names.get(&subject).copied().filter(|name| !name.is_empty())
    }

    pub(super) fn has(&self, subject: Subject, decoration: Decoration) -> bool {
        self.decorations.contains_key(&(subject, decoration as u32))
    }

    /// The operand of a decoration that has one number or id.
    pub(super) fn number(&self, subject: Subject, decoration: Decoration) -> Option<u32> {
        self.decorations.get(&(subject, decoration as u32))?.words.last().copied()
    }

    pub(super) fn text(&self, subject: Subject, decoration: Decoration) -> Option<&'a str> {
        Some(self.decorations.get(&(subject, decoration as u32))?.text())
    }

    /// The bits of a scalar constant, or of a specialization constant's default.
    pub(super) fn constant(&self, id: u32) -> Option<u64> {
        let constant = self.get(id);
        match constant.op {
            Op::Constant | Op::SpecConstant => Some(join(constant.word(0), constant.word(1))),
            Op::ConstantTrue | Op::SpecConstantTrue => Some(1),
            Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull => Some(0),
            _ => self.computed.get(&id).copied(),
        }
    }

    /// The value of an `OpSpecConstantOp` that sizes are made with. Only numbers that are the same
    /// as signed and as unsigned 32-bit integers are followed.
    fn compute(&self, it: &Instruction) -> Option<u64> {
        let fits = |value: &u64| i32::try_from(*value).is_ok();
        let operand = |index| self.binary.definition(it.word(index))?.result;
        let value = |index| self.constant(operand(index)?).filter(fits);
        let (op, a) = (Op::from_u32(it.word(0))?, value(1)?);
        let result = match (op, value(2)) {
            (Op::UConvert | Op::SConvert, _) => a,
            (Op::Select, _) => value(if a != 0 { 2 } else { 3 })?,
            (Op::IAdd, b) => a + b?,
            (Op::ISub, b) => a.checked_sub(b?)?,
            (Op::IMul, b) => a * b?,
            (Op::UDiv | Op::SDiv, b) => a.checked_div(b?)?,
            (Op::UMod | Op::SMod | Op::SRem, b) => a.checked_rem(b?)?,
            (Op::ShiftLeftLogical, Some(b @ ..32)) => a << b,
            (Op::ShiftRightLogical | Op::ShiftRightArithmetic, Some(b @ ..32)) => a >> b,
            (Op::BitwiseAnd, b) => a & b?,
            (Op::BitwiseOr, b) => a | b?,
            (Op::IEqual, b) => u64::from(a == b?),
            (Op::INotEqual, b) => u64::from(a != b?),
            (Op::ULessThan | Op::SLessThan, b) => u64::from(a < b?),
            (Op::UGreaterThan | Op::SGreaterThan, b) => u64::from(a > b?),
            _ => return None,
        };
        Some(result).filter(fits)
    }

    /// A constant that gives a length or a size.
    pub(super) fn count(&self, id: u32) -> Result<u32> {
        let count = self.constant(id).and_then(|bits| u32::try_from(bits).ok());
        count.filter(|&count| count > 0).ok_or_else(|| {
            unsupported(format_args!("the size %{id} is not known to be a positive 32-bit number"))
        })
    }
}
