//! The rules that give sizes, alignments and offsets.
//!
//! Invariant: every offset and stride is the one that DXC gives, wherever DXC's module is valid.

use crate::hash::{HashMap, HashSet};
use crate::ir::memory::{Memories, Memory, MemoryId};
use crate::sema::tree::{AttributeKind, Variable};
use crate::sema::types::{ObjectKind, Shape, Struct, Type, TypeId, Types};
use crate::{Conventions, LayoutRules, MatrixOrder, Options};

/// The bytes of one constant register, or `float4`.
const REGISTER: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Rule {
    /// `relaxed` lets a vector start wherever it does not straddle a register.
    Std140 {
        relaxed: bool,
    },
    Std430 {
        relaxed: bool,
    },
    /// Direct3D's constant buffers: like relaxed std140, but without padding at any end.
    Registers,
    Scalar,
}

impl Rule {
    pub(crate) fn of_uniform_buffers(rules: LayoutRules) -> Self {
        match rules {
            LayoutRules::Conventional | LayoutRules::Relaxed => Self::Std140 { relaxed: true },
            LayoutRules::Gl => Self::Std140 { relaxed: false },
            LayoutRules::DirectX => Self::Registers,
            LayoutRules::Scalar => Self::Scalar,
        }
    }

    /// Also that of push constants, shader records and addresses.
    pub(crate) fn of_storage_buffers(rules: LayoutRules) -> Self {
        match rules {
            LayoutRules::Conventional | LayoutRules::Relaxed => Self::Std430 { relaxed: true },
            LayoutRules::Gl => Self::Std430 { relaxed: false },
            LayoutRules::DirectX | LayoutRules::Scalar => Self::Scalar,
        }
    }

    pub(crate) fn of_texture_buffers(rules: LayoutRules) -> Self {
        match rules {
            LayoutRules::DirectX => Self::Registers,
            _ => Self::of_storage_buffers(rules),
        }
    }

    /// The alignment of an array, matrix or struct whose parts have `alignment`.
    fn aggregate_alignment(self, alignment: u32) -> u32 {
        match self {
            Self::Std140 { .. } | Self::Registers => round_up(alignment, REGISTER),
            Self::Std430 { .. } | Self::Scalar => alignment,
        }
    }

    /// The first offset from `end` on at which `extent` may lie.
    pub(super) fn place(self, end: u32, extent: Extent) -> u32 {
        let offset = self.place_as_dxc(end, extent);
        if extent.straddles_at(offset) { round_up(offset, REGISTER) } else { offset }
    }

    /// DXC overlooks that a vector inside a struct can come to straddle a register.
    pub(super) fn place_as_dxc(self, end: u32, extent: Extent) -> u32 {
        let relaxed = match self {
            Self::Std140 { relaxed } | Self::Std430 { relaxed } => relaxed,
            Self::Registers => true,
            Self::Scalar => false,
        };
        if !relaxed || !extent.is_vector {
            return round_up(end, extent.alignment);
        }
        let alignment = if extent.widest <= 4 { extent.widest } else { extent.alignment };
        let offset = round_up(end, alignment);
        let straddles = offset % REGISTER + extent.size > REGISTER;
        if straddles { round_up(offset, REGISTER) } else { offset }
    }
}

/// The order of matrices in a byte-address buffer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Raw {
    pub order: MatrixOrder,
    /// Whether a member of a struct has the order that it is declared with instead.
    follows_members: bool,
}

impl Raw {
    pub(crate) fn of(options: &Options) -> Self {
        let is_legacy = options.legacy_buffer_matrix_order;
        Self {
            order: if is_legacy { MatrixOrder::RowMajor } else { MatrixOrder::ColumnMajor },
            follows_members: options.conventions == Conventions::Direct3d && !is_legacy,
        }
    }

    pub(crate) fn of_member(self, member: &Variable) -> Self {
        if self.follows_members { Self { order: member.order, ..self } } else { self }
    }
}

/// Saturates, so that a size of `u32::MAX` means too large.
fn round_up(value: u32, multiple: u32) -> u32 {
    value.checked_next_multiple_of(multiple.max(1)).unwrap_or(u32::MAX)
}

/// The room that a type takes under one rule.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub size: u32,
    pub alignment: u32,
    /// The size of its widest scalar.
    pub widest: u32,
    /// How many members a walk over its type meets.
    pub members: u32,
    is_vector: bool,
    /// Bit `n` is set if a vector in it straddles a register when it starts `n` bytes into one.
    straddles: u16,
    pub memory: MemoryId,
}

impl Extent {
    fn scalar(size: u32, alignment: u32) -> Self {
        Self {
            size,
            alignment,
            widest: alignment,
            members: 1,
            is_vector: false,
            straddles: 0,
            memory: MemoryId::PLAIN,
        }
    }

    fn straddles_at(self, offset: u32) -> bool {
        self.straddles >> (offset % REGISTER) & 1 != 0
    }

    /// What `count` of it, `stride` apart, have for `straddles`. Vulkan checks only the first
    /// element of an unbounded array.
    fn repeated_straddles(self, count: u32, stride: u32) -> u16 {
        let starts = (0..count.clamp(1, REGISTER)).map(|index| index * (stride % REGISTER));
        starts.fold(0, |all, start| all | self.straddles.rotate_right(start))
    }

    /// The distance between the elements of an array of it.
    pub(crate) fn stride(self, rule: Rule) -> u32 {
        round_up(self.size.max(1), rule.aggregate_alignment(self.alignment))
    }
}

/// A member that is to be placed.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub extent: Extent,
    pub fixed_offset: Option<u32>,
}

/// The offset that `vk::offset` or `packoffset` gives a member.
pub(super) fn fixed_offset(variable: &Variable) -> Option<u32> {
    let notes = variable.notes.as_ref()?;
    let attribute = variable.attribute(AttributeKind::Offset).and_then(|it| it.int(0));
    attribute.or(notes.pack_offset.map(|(offset, _)| offset))
}

/// The variable of each slot: none for the base, and the first of the bit-fields that share one.
pub(crate) fn slot_variables(definition: &Struct) -> Vec<Option<&Variable>> {
    let mut variables = vec![None; definition.slots.len()];
    for field in definition.fields.iter().rev() {
        variables[field.slot as usize] = Some(&field.variable);
    }
    variables
}

/// The types that have been measured, whose layouts are in one [`Memories`].
#[derive(Clone, Default)]
pub(crate) struct Extents {
    measured: HashMap<(TypeId, Rule), Extent>,
    /// The structs whose faults have been reported.
    pub(super) checked: HashSet<(TypeId, Rule)>,
}

pub(crate) struct Packer<'a> {
    pub types: &'a Types,
    pub memories: &'a mut Memories,
    pub extents: &'a mut Extents,
    pub rule: Rule,
}

impl Packer<'_> {
    pub(crate) fn measure(&mut self, ty: TypeId, order: MatrixOrder) -> Extent {
        if let Some((scalar, shape)) = self.types.arithmetic(ty) {
            return self.numeric(scalar.stored().size(), shape, order);
        }
        match self.types.get(ty) {
            Type::Array(element, length) => {
                let element = self.measure(element, order);
                self.array(element, length.unwrap_or(0))
            }
            Type::Struct(id) => self.structure(ty, &self.types.structs[id.index()]),
            Type::Object(object) => match object.kind {
                ObjectKind::Spirv(id) => {
                    let (size, alignment) = self.types.spirv[id.index()].extent.unwrap_or((0, 1));
                    Extent::scalar(size, alignment.max(1))
                }
                _ => Extent::scalar(8, 8),
            },
            _ => Extent::scalar(0, 1),
        }
    }

    fn numeric(&mut self, width: u32, shape: Shape, order: MatrixOrder) -> Extent {
        let (runs, run) = match (shape, order) {
            (Shape::Matrix(rows, columns), MatrixOrder::RowMajor) => (rows, columns),
            (Shape::Matrix(rows, columns), MatrixOrder::ColumnMajor) => (columns, rows),
            _ => (1, shape.count()),
        };
        // Only Direct3D's registers tell a matrix of one row or column from a vector.
        if runs == 1 || (run == 1 && self.rule != Rule::Registers) {
            return self.vector(width, shape.count());
        }
        let run_extent = self.vector(width, run);
        let stride = run_extent.stride(self.rule);
        let memory =
            if run == 1 { Memory::Spread { stride } } else { Memory::Matrix { stride, order } };
        self.repeated(run_extent, runs.into(), stride, memory)
    }

    fn vector(&self, width: u32, count: u8) -> Extent {
        let count = u32::from(count);
        let alignment = match self.rule {
            Rule::Registers | Rule::Scalar => width,
            Rule::Std140 { .. } | Rule::Std430 { .. } => width * count.next_power_of_two(),
        };
        let may_straddle = count > 1 && self.rule == Rule::Std430 { relaxed: true };
        let room = REGISTER.saturating_sub(width * count);
        let straddles = if may_straddle { u16::MAX << room << 1 } else { 0 };
        Extent {
            alignment,
            is_vector: count > 1,
            straddles,
            ..Extent::scalar(width * count, width)
        }
    }

    pub(crate) fn array_stride(&self, element: Extent, length: u32) -> u32 {
        let stride = element.stride(self.rule);
        let straddles = element.repeated_straddles(length, stride) & 1 != 0;
        if straddles { round_up(stride, REGISTER) } else { stride }
    }

    pub(crate) fn array(&mut self, element: Extent, length: u32) -> Extent {
        let stride = self.array_stride(element, length);
        self.repeated(element, length, stride, Memory::Array { stride, element: element.memory })
    }

    fn repeated(&mut self, element: Extent, count: u32, stride: u32, memory: Memory) -> Extent {
        let size = match self.rule {
            Rule::Registers if count > 0 && element.size > 0 => {
                stride.saturating_mul(count - 1).saturating_add(element.size)
            }
            _ => stride.saturating_mul(count),
        };
        let alignment = self.rule.aggregate_alignment(element.alignment);
        let memory = self.memories.intern(memory);
        let straddles = element.repeated_straddles(count, stride);
        Extent { size, alignment, is_vector: false, straddles, memory, ..element }
    }

    fn structure(&mut self, ty: TypeId, definition: &Struct) -> Extent {
        if let Some(&known) = self.extents.measured.get(&(ty, self.rule)) {
            return known;
        }
        let parts = self.slots(definition);
        let extent = self.record(&parts, &mut (0..parts.len()));
        self.extents.measured.insert((ty, self.rule), extent);
        extent
    }

    pub(super) fn slots(&mut self, definition: &Struct) -> Vec<Part> {
        let mut parts = Vec::with_capacity(definition.slots.len());
        for (&ty, variable) in definition.slots.iter().zip(slot_variables(definition)) {
            let order = variable.map_or(MatrixOrder::ColumnMajor, |variable| variable.order);
            let extent = self.measure(ty, order);
            parts.push(Part { extent, fixed_offset: variable.and_then(fixed_offset) });
        }
        parts
    }

    /// Places `parts` one after the other, in the order of `sequence`.
    pub(super) fn record(
        &mut self,
        parts: &[Part],
        sequence: &mut dyn Iterator<Item = usize>,
    ) -> Extent {
        let mut slots = vec![(0, MemoryId::PLAIN); parts.len()];
        let (mut whole, mut end) = (Extent::scalar(0, 1), 0);
        for index in sequence {
            let Part { extent, fixed_offset } = parts[index];
            let offset = fixed_offset.unwrap_or_else(|| self.rule.place(end, extent));
            slots[index] = (offset, extent.memory);
            end = offset.saturating_add(extent.size);
            whole.size = whole.size.max(end);
            whole.alignment = whole.alignment.max(extent.alignment);
            whole.straddles |= extent.straddles.rotate_right(offset % REGISTER);
            whole.members = whole.members.saturating_add(extent.members);
            whole.widest = whole.widest.max(extent.widest);
        }
        whole.alignment = self.rule.aggregate_alignment(whole.alignment);
        if self.rule != Rule::Registers {
            whole.size = round_up(whole.size, whole.alignment);
        }
        whole.memory = self.memories.intern(Memory::Struct(slots));
        whole
    }

    /// The layout and size of `ty` in a byte-address buffer. Members of structs lie where the rule
    /// puts them, but arrays and matrices have no gaps.
    pub(crate) fn raw(&mut self, ty: TypeId, raw: Raw) -> (MemoryId, u32) {
        let order = raw.order;
        match self.types.get(ty) {
            Type::Array(element, length) => {
                let (element, stride) = self.raw(element, raw);
                let size = stride.saturating_mul(length.unwrap_or(0));
                (self.memories.intern(Memory::Array { stride, element }), size)
            }
            Type::Struct(id) => {
                let extent = self.measure(ty, order);
                let mut memory = self.memories.get(extent.memory).clone();
                if let Memory::Struct(slots) = &mut memory {
                    let definition = &self.types.structs[id.index()];
                    let members = definition.slots.iter().zip(slot_variables(definition));
                    for (slot, (&ty, variable)) in slots.iter_mut().zip(members) {
                        slot.1 = self.raw(ty, variable.map_or(raw, |it| raw.of_member(it))).0;
                    }
                }
                (self.memories.intern(memory), extent.size)
            }
            _ => {
                let rule = std::mem::replace(&mut self.rule, Rule::Scalar);
                let extent = self.measure(ty, order);
                self.rule = rule;
                (extent.memory, extent.size)
            }
        }
    }
}
