//! A whole module: types, constants, globals, functions and entry points.
//!
//! Invariant: constants are interned, so two are equal exactly when their values are.

use super::{Body, TypeId, Types, Value};
use crate::handle::handles;
use crate::layout::memory::{Memories, MemoryId};
use crate::ops::Effect;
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
    /// No call: the entry function itself.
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
    /// The functions that are kept, into which all others are inlined.
    pub(crate) fn roots(&self) -> Vec<FunctionId> {
        self.entry_points.iter().map(|entry| entry.function).collect()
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
        let sides: Vec<u32> = match entry.size_mode()? {
            Operands::Literals(sides) => sides.clone(),
            Operands::Ids(sides) => {
                sides.iter().filter_map(|&side| Some(self.default_of(side)? as u32)).collect()
            }
            Operands::Strings(_) => return None,
        };
        sides.try_into().ok()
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
    /// For debug information: what functions were lowered from.
    pub sources: Vec<(FunctionId, crate::sema::tree::FunctionId)>,
    /// See [`Module::call`].
    pub calls: Vec<Call>,
    /// Whether indexing that may be out of range is left as it is, for a guard to see.
    pub keeps_bad_indices: bool,
    pub entry_points: Vec<EntryPoint>,
    pub mesh_outputs: Vec<MeshOutput>,
    pub inline: Vec<Inline>,
    /// Errors that count only if code at their place is left in that stage after the passes.
    pub objections: Vec<(Stage, crate::diagnostic::Diagnostic)>,
    /// What the records of a checked shader mean.
    pub sites: super::sites::Sites,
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
    /// A word that is written as it is, instead of an id.
    Literal(u32),
    /// An `OpString`.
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
    /// Storage buffers are `StorageBuffer` under every SPIR-V version. `Private` variables are
    /// undefined until stored to, and the passes turn them into locals.
    pub storage: spirv::StorageClass,
    /// The layout of what a buffer, the push constants or a shader record holds.
    pub memory: Option<MemoryId>,
    /// Set for every descriptor that is emitted, by the time it is.
    pub slot: Option<Slot>,
    pub format: Option<crate::Format>,
    /// The buffer, or array of buffers, with its counters: each holds a struct of one `i32`.
    pub counter: Option<GlobalId>,
    /// Whether an image shares its binding with a sampler, by `vk::combinedImageSampler`.
    pub combined: bool,
    /// All others, such as `Location`, `BuiltIn`, `NonWritable`, `Coherent` and `RelaxedPrecision`.
    pub decorations: Vec<Decoration>,
    /// Whether it is emitted even if no code uses it.
    pub keep: bool,
    /// Whether what is stored to it is `precise`.
    pub precise: bool,
    /// Whether it is a rasterizer-ordered view.
    pub ordered: bool,
    pub span: Span,
}

impl Global {
    pub(crate) fn new(name: String, ty: TypeId, storage: spirv::StorageClass, span: Span) -> Self {
        Self {
            name,
            ty,
            storage,
            memory: None,
            slot: None,
            format: None,
            counter: None,
            combined: false,
            decorations: Vec::new(),
            keep: false,
            precise: false,
            ordered: false,
            span,
        }
    }

    pub(crate) fn has(&self, kind: spirv::Decoration) -> bool {
        self.decorations.iter().any(|it| it.kind == kind as u32)
    }

    /// The number of the built-in that it is, which may come from inline SPIR-V.
    pub(crate) fn built_in(&self) -> Option<u32> {
        self.number(spirv::Decoration::BuiltIn)
    }

    /// The first operand of a decoration.
    pub(crate) fn number(&self, kind: spirv::Decoration) -> Option<u32> {
        match &self.decorations.iter().find(|it| it.kind == kind as u32)?.operands {
            Operands::Literals(words) => words.first().copied(),
            _ => None,
        }
    }
}

/// A decoration or an execution mode. Its number may come from inline SPIR-V.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Decoration {
    pub kind: u32,
    pub operands: Operands,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Operands {
    Literals(Vec<u32>),
    /// Constants, specialization constants and globals.
    Ids(Vec<Value>),
    Strings(Vec<String>),
}

impl Decoration {
    pub(crate) fn new(kind: spirv::Decoration, literals: &[u32]) -> Self {
        Self { kind: kind as u32, operands: Operands::Literals(literals.to_vec()) }
    }

    pub(crate) fn mode(kind: spirv::ExecutionMode, literals: &[u32]) -> Self {
        Self { kind: kind as u32, operands: Operands::Literals(literals.to_vec()) }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub name: String,
    pub result: TypeId,
    /// Empty once the function has been inlined.
    pub body: Body,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct EntryPoint {
    pub name: String,
    pub stage: Stage,
    /// It has no parameters and no result, and after the passes no calls.
    pub function: FunctionId,
    pub modes: Vec<Decoration>,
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
pub(crate) struct Wire {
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
    pub wires: Vec<Wire>,
}

impl EntryPoint {
    /// What sets the size of its groups. Inline SPIR-V may override `numthreads`.
    pub(crate) fn size_mode(&self) -> Option<&Operands> {
        let last = |kind| self.modes.iter().rfind(|mode| mode.kind == kind as u32);
        let mode = last(spirv::ExecutionMode::LocalSizeId)
            .or_else(|| last(spirv::ExecutionMode::LocalSize))?;
        Some(&mode.operands)
    }
}
