//! A whole module: types, constants, globals, functions and entry points.
//!
//! Invariant: constants are interned, so two are equal exactly when their values are.

use super::{Annotation, Body, Decoration, Handle, Image, Op, Type, TypeId, Types, Value};
use crate::handle::handles;
use crate::ir::memory::{Memories, MemoryId};
use crate::ops::{AddressSpace, BuiltIn, Effect, Mode};
use crate::source::Span;
use crate::{Slot, Stage};

handles! {
    GlobalId;
    FunctionId;
    InlineId;
    /// An inlined call, counted from 1.
    #[derive(Default)]
    CallId;
}

impl CallId {
    /// No call: the root itself.
    pub(crate) const NONE: Self = Self(0);
}

/// A call that was inlined.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Call {
    pub function: FunctionId,
    pub site: Span,
    pub caller: CallId,
}

impl Module {
    /// The functions that keep their bodies. All others are inlined into them.
    pub(crate) fn roots(&self) -> Vec<FunctionId> {
        let all = (0..self.functions.len()).map(FunctionId::new);
        all.filter(|id| self.functions[id.index()].is_root).collect()
    }

    /// The function of an entry point, and then the other roots that it calls.
    pub(crate) fn roots_of(&self, entry: usize) -> impl Iterator<Item = FunctionId> + use<> {
        let mut found = vec![self.entry_points[entry].function];
        let mut next = 0;
        while let Some(caller) = found.get(next) {
            for inst in &self.functions[caller.index()].body.insts {
                if let Op::Call(callee) = inst.op
                    && !found.contains(&callee)
                {
                    found.push(callee);
                }
            }
            next += 1;
        }
        found.into_iter()
    }

    /// Each entry point with each of its roots.
    pub(crate) fn entry_roots(&self) -> Vec<(usize, FunctionId)> {
        let entries = 0..self.entry_points.len();
        entries.flat_map(|entry| self.roots_of(entry).map(move |root| (entry, root))).collect()
    }

    /// The value of a scalar constant, or the default of a specialization constant.
    pub(crate) fn default_of(&self, value: Value) -> Option<u64> {
        match *self.as_constant(value)? {
            Constant::Scalar(bits) => Some(bits),
            Constant::Spec(index) => Some(self.spec_constants[index as usize].default),
            _ => None,
        }
    }

    /// The threads in a group, with specialization constants at their defaults.
    pub(crate) fn workgroup_size(&self, entry: &EntryPoint) -> Option<[u32; 3]> {
        let [x, y, z] = entry.group_size?.map(|side| self.default_of(side));
        Some([x? as u32, y? as u32, z? as u32])
    }

    /// The same, unless it can be specialized.
    pub(crate) fn fixed_workgroup_size(&self, entry: &EntryPoint) -> Option<[u32; 3]> {
        let is_fixed = entry.group_size?.iter().all(|&side| self.as_scalar(side).is_some());
        self.workgroup_size(entry).filter(|_| is_fixed)
    }

    /// The image that a global is, or is an array of.
    pub(crate) fn image(&self, id: GlobalId) -> Option<Image> {
        match self.types.get(self.types.without_arrays(self.globals[id.index()].ty)) {
            Type::Handle(Handle::Image(image)) => Some(image),
            _ => None,
        }
    }

    /// The descriptors in all dimensions of a global, unless one is unbounded.
    pub(crate) fn descriptor_count(&self, global: &Global) -> Option<u32> {
        let (mut ty, mut count) = (global.ty, 1u32);
        while let Type::Array(element, length) = self.types.get(ty) {
            (ty, count) = (element, count.saturating_mul(length?));
        }
        Some(count)
    }

    pub(crate) fn call(&self, id: CallId) -> Option<Call> {
        Some(self.calls[id.index().checked_sub(1)?])
    }
}

#[derive(Default)]
pub(crate) struct Module {
    pub types: Types,
    pub constants: Vec<(TypeId, Constant)>,
    pub constant_table: super::constants::ConstantTable,
    pub memories: Memories,
    /// The layout behind each `Type::Address`, by the type pointed to.
    pub address_layouts: Vec<(TypeId, MemoryId)>,
    pub globals: Vec<Global>,
    pub spec_constants: Vec<SpecConstant>,
    pub functions: Vec<Function>,
    /// See [`Module::call`].
    pub calls: Vec<Call>,
    pub entry_points: Vec<EntryPoint>,
    /// The roots that other modules can link with.
    pub exports: Vec<FunctionId>,
    pub mesh_outputs: Vec<MeshOutput>,
    pub inline: Vec<Inline>,
    /// What the source asks for by attribute; `emit` adds what the code needs.
    pub capabilities: Vec<crate::Capability>,
    pub extensions: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Constant {
    /// As `ops::fold` holds it.
    Scalar(u64),
    Composite(Vec<Value>),
    /// All zeros, of an array, struct or address type.
    Zero,
    Undefined,
    /// An index into `spec_constants`. Nothing is folded with it.
    Spec(u32),
    /// A pointer to a global that is not a descriptor.
    Global(GlobalId),
    /// An operand of inline SPIR-V that is written as it is, instead of as an id.
    Literal(u32),
    String(String),
}

#[derive(Clone, Debug)]
pub(crate) struct SpecConstant {
    pub name: String,
    pub id: u32,
    pub ty: TypeId,
    pub default: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Global {
    pub name: String,
    /// For a descriptor, a handle or an array of handles; else what the variable holds.
    pub ty: TypeId,
    pub space: AddressSpace,
    /// The layout of what a buffer, the push constants or a shader record holds.
    pub memory: Option<MemoryId>,
    /// Set for every descriptor that is emitted, by the time it is.
    pub slot: Option<Slot>,
    pub format: Option<crate::Format>,
    /// The buffer, or array of buffers, with its counters: each holds a struct of one `i32`.
    pub counter: Option<GlobalId>,
    /// Whether an image shares its binding with a sampler, by `vk::combinedImageSampler`.
    pub combined: bool,
    /// Whether it is a view of a heap of the device's own, and so has no slot.
    pub in_native_heap: bool,
    pub decorations: Vec<Decoration>,
    /// Whether it is emitted even if no code uses it.
    pub keep: bool,
    /// Whether what is stored to it is `precise`.
    pub precise: bool,
    /// Whether it is a rasterizer-ordered view.
    pub ordered: bool,
    pub traits: crate::Traits,
    pub span: Span,
}

impl Global {
    pub(crate) fn new(name: String, ty: TypeId, space: AddressSpace, span: Span) -> Self {
        Self {
            name,
            ty,
            space,
            memory: None,
            slot: None,
            format: None,
            counter: None,
            combined: false,
            in_native_heap: false,
            decorations: Vec::new(),
            keep: false,
            precise: false,
            ordered: false,
            traits: crate::Traits::default(),
            span,
        }
    }

    pub(crate) fn has(&self, decoration: Decoration) -> bool {
        self.decorations.contains(&decoration)
    }

    /// Adds a decoration, unless it has that already.
    pub(crate) fn decorate(&mut self, decoration: Decoration) {
        if !self.decorations.contains(&decoration) {
            self.decorations.push(decoration);
        }
    }

    pub(crate) fn built_in(&self) -> Option<BuiltIn> {
        self.decorations.iter().find_map(|decoration| match *decoration {
            Decoration::BuiltIn(built_in) => Some(built_in),
            _ => None,
        })
    }

    pub(crate) fn location(&self) -> Option<u32> {
        self.decorations.iter().find_map(|decoration| match *decoration {
            Decoration::Location(location) => Some(location),
            _ => None,
        })
    }

    pub(crate) fn blend_index(&self) -> Option<u32> {
        self.decorations.iter().find_map(|decoration| match *decoration {
            Decoration::BlendIndex(index) => Some(index),
            _ => None,
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub name: String,
    pub result: TypeId,
    /// Empty once the function has been inlined.
    pub body: Body,
    /// Whether it keeps its body, and a call of it stays a call. Only one entry point reaches it.
    pub is_root: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct EntryPoint {
    pub name: String,
    pub stage: Stage,
    /// A root without parameters and without a result.
    pub function: FunctionId,
    pub modes: Vec<Mode>,
    /// Those from inline SPIR-V that the IR has no name for.
    pub inline_modes: Vec<Annotation>,
    /// The threads along each axis: constants or specialization constants, of 32 bits.
    pub group_size: Option<[Value; 3]>,
    /// Whether the group is declared as one row of all its threads.
    pub is_one_row: bool,
    /// Its stage inputs and outputs. `emit` adds any other global that its code uses.
    pub interface: Vec<GlobalId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Inline {
    pub opcode: u32,
    /// The extended instruction set, unless it is a core instruction.
    pub set: Option<String>,
    pub effect: Effect,
    /// For the result.
    pub decorations: Vec<Decoration>,
}

/// The variable behind an input or output that is not a struct.
#[derive(Clone, Copy, Debug)]
pub(crate) struct IoVariable {
    pub global: GlobalId,
    /// Whether the variable has an element for each vertex or primitive.
    pub per_vertex: bool,
    /// Where the value's scalars start, if the variable has another shape and holds them in a row.
    pub first: Option<u32>,
    /// Whether each scalar or vector in it has a variable of its own; `global` is the first of them.
    pub is_split: bool,
    pub negate_y: bool,
    pub invert_w: bool,
    /// An input that is subtracted from it.
    pub base: Option<GlobalId>,
}

/// An array of structs that a mesh shader writes, whose members are outputs of their own.
#[derive(Clone, Debug)]
pub(crate) struct MeshOutput {
    pub array: GlobalId,
    /// One for each member that is not a struct, in order.
    pub variables: Vec<IoVariable>,
}

impl EntryPoint {
    pub(crate) fn new(name: String, stage: Stage, function: FunctionId) -> Self {
        let (modes, inline_modes, interface) = Default::default();
        Self {
            name,
            stage,
            function,
            modes,
            inline_modes,
            group_size: None,
            is_one_row: false,
            interface,
        }
    }
}
