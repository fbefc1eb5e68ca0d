//! The typed tree: a checked program.
//!
//! Invariant: names are resolved, templates are instantiated, conversions are explicit, and no
//! expression has a literal type or an error.

use super::builtins::Builtin;
use super::types::{Bits, TypeId, Types};
use crate::MatrixOrder;
use crate::cow::Cow;
use crate::handle::handles;
use crate::ops::Hint;
use crate::ops::{Binary, Unary};
use crate::source::Span;
use crate::symbol::Symbol;
use std::sync::Arc;

pub(crate) use super::attributes::AttributeKind;
pub(crate) use crate::syntax::ast::{Ident, Modifiers};

handles! {
    GlobalId;
    FunctionId;
    /// An index into its function's `locals`.
    LocalId;
}

#[derive(Clone, Default)]
pub(crate) struct Program {
    /// The macros that stand for numbers, each with its place and its value.
    pub macros: Vec<(Symbol, Span, Expr)>,
    pub types: Types,
    /// In the order of their declarations.
    pub globals: Vec<Cow<Global>>,
    pub functions: Vec<Cow<Function>>,
    /// The template arguments of functions, with their brackets, if functions are described.
    pub instance_names: crate::hash::HashMap<FunctionId, String>,
}

/// A declared global, local, parameter, field or function result.
#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub name: Symbol,
    pub ty: TypeId,
    /// Of its name.
    pub span: Span,
    /// Those of its typedefs too. Every parameter has `IN` or `OUT`.
    pub modifiers: Modifiers,
    /// The order of its matrices, with typedefs, pragmas and options applied.
    pub order: MatrixOrder,
    pub notes: Option<Box<Notes>>,
}

/// What few variables have.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notes {
    pub semantic: Option<Ident>,
    pub register: Option<RegisterNote>,
    /// `packoffset`, in bytes.
    pub pack_offset: Option<(u32, Span)>,
    pub attributes: Vec<Attribute>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RegisterNote {
    /// The lower-case letter and the number.
    pub slot: Option<(u8, u32)>,
    pub space: Option<u32>,
}

impl Variable {
    pub(crate) fn attributes(&self) -> &[Attribute] {
        self.notes.as_ref().map_or(&[], |notes| &notes.attributes)
    }

    pub(crate) fn attribute(&self, kind: AttributeKind) -> Option<&Attribute> {
        self.attributes().iter().find(|attribute| attribute.kind == kind)
    }

    pub(crate) fn semantic(&self) -> Option<Ident> {
        self.notes.as_ref()?.semantic
    }
}

/// An attribute whose arguments have the number and kinds that its table row gives.
#[derive(Clone, Debug)]
pub(crate) struct Attribute {
    pub kind: AttributeKind,
    pub arguments: Vec<AttributeArgument>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum AttributeArgument {
    Int(u32),
    Text(String),
    /// What need not be a plain constant, such as a specialization constant in `numthreads`.
    Value(Expr),
}

impl Attribute {
    pub(crate) fn int(&self, position: usize) -> Option<u32> {
        match self.arguments.get(position)? {
            AttributeArgument::Int(value) => Some(*value),
            _ => None,
        }
    }

    pub(crate) fn text(&self, position: usize) -> Option<&str> {
        match self.arguments.get(position)? {
            AttributeArgument::Text(text) => Some(text),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Global {
    pub variable: Variable,
    pub kind: GlobalKind,
    /// The namespaces and structs around it, each followed by `::`.
    pub prefix: Arc<str>,
    /// Converted to its type; a [`ExprKind::Scalar`] or [`ExprKind::Constant`] if it is constant.
    pub initializer: Option<Expr>,
    /// Whether it is a resource that is assigned to, which makes it a variable of each thread.
    pub is_reassigned: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum GlobalKind {
    /// Supplied by the host: a resource, a member of `$Globals`, or what an attribute makes it.
    External,
    /// A `cbuffer` or `tbuffer`, whose variable has the type `void`. Resources and statics that
    /// are declared inside it are not members, but ordinary globals after it.
    Block {
        is_tbuffer: bool,
        members: Vec<GlobalId>,
        /// The index of the first global after its closing brace.
        end: usize,
    },
    /// A member of that block.
    Member(GlobalId),
    /// A `static` global or data member.
    Static,
    /// A `static` local.
    LocalStatic,
    Groupshared,
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    /// The function's name, attributes, semantic and modifiers, with the type of its result.
    pub result: Variable,
    /// The namespaces and structs around it, each followed by `::`.
    pub prefix: Arc<str>,
    /// The struct whose non-static method it is.
    pub owner: Option<TypeId>,
    /// Whether it is a method, static or not, or an instance of a template.
    pub is_nested: bool,
    pub parameter_count: usize,
    /// The parameters come first.
    pub locals: Vec<Local>,
    /// `None` if it is only declared.
    pub body: Option<Vec<Stmt>>,
    /// The functions that its body calls, and where.
    pub calls: Vec<(FunctionId, Span)>,
    /// From its first attribute to its closing brace.
    pub span: Span,
}

impl Function {
    pub(crate) fn parameters(&self) -> &[Local] {
        &self.locals[..self.parameter_count]
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Local {
    pub variable: Variable,
    /// Whether anything but its initializer may write it.
    pub mutated: bool,
    /// Whether an atomic operation or inline SPIR-V needs the argument itself, not a copy.
    pub by_reference: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum StmtKind {
    Expr(Expr),
    Local(LocalId, Option<Expr>),
    /// The declaration of a `static` local whose initializer is not constant.
    InitializeOnce(GlobalId),
    Block(Vec<Stmt>),
    If(Box<If>),
    Loop(Box<Loop>),
    Switch(Box<Switch>),
    Break,
    Continue,
    Discard,
    Return(Option<Expr>),
}

#[derive(Clone, Debug)]
pub(crate) struct If {
    pub condition: Expr,
    pub then: Vec<Stmt>,
    pub otherwise: Vec<Stmt>,
    pub hint: Hint,
}

#[derive(Clone, Debug)]
pub(crate) struct Loop {
    /// Tested before each iteration.
    pub condition: Option<Expr>,
    pub body: Vec<Stmt>,
    /// Run after the body and after `continue`.
    pub step: Option<Expr>,
    /// Tested after the body and after `continue`.
    pub repeat_if: Option<Expr>,
    pub has_continue: bool,
    pub hint: Hint,
}

#[derive(Clone, Debug)]
pub(crate) struct Switch {
    pub selector: Expr,
    /// In order; each falls into the next.
    pub cases: Vec<Case>,
    pub hint: Hint,
}

#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub values: Vec<u64>,
    pub is_default: bool,
    pub body: Vec<Stmt>,
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub ty: TypeId,
    pub span: Span,
}

/// An expression that names storage is a place; it is read wherever a value is needed.
#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    /// A constant of one component, as `ops::fold` holds it.
    Scalar(u64),
    /// Any other constant, as its scalars in the order of an initializer list.
    Constant(Arc<[u64]>),
    String(Symbol),
    Local(LocalId),
    Global(GlobalId),
    This,
    /// A slot of a struct.
    Field(Box<Expr>, u32),
    BitField(Box<Expr>, u32, Bits),
    /// Components of a scalar, vector or matrix.
    Swizzle(Box<Expr>, Swizzle),
    /// An element of an array or patch, a component of a vector, a row of a matrix, an element of a
    /// structured buffer, or a texel.
    Index(Box<[Expr; 2]>),
    /// What a `ConstantBuffer` or `TextureBuffer` holds, or a `vk::BufferPointer` points to.
    Contents(Box<Expr>),
    Unary(Unary, Box<Expr>),
    /// Component by component, on operands of one type.
    Binary(Binary, Box<[Expr; 2]>),
    /// Evaluates all three, and picks component by component, or whole by a scalar condition.
    Select(Box<[Expr; 3]>),
    /// Evaluates the scalar condition and then one arm. Also `&&` and `||`.
    Conditional(Box<[Expr; 3]>),
    Assign(Box<[Expr; 2]>),
    /// Converts the target to the type of the value, operates, converts back and stores.
    Update(Update, Box<[Expr; 2]>),
    Comma(Box<[Expr; 2]>),
    /// Any conversion of one value: of its scalars, its shape, to its base, or scalar by scalar.
    Convert(Box<Expr>),
    /// Takes the operands apart into their scalars and objects, and fills the type with them.
    Build(Vec<Expr>),
    /// The object of a method comes first. `in` arguments have their parameter's type; others
    /// are places, converted on the way in and out.
    Call(FunctionId, Vec<Expr>),
    /// An intrinsic or a built-in method, with arguments as for `Call`.
    Builtin(Builtin, Vec<Expr>),
}

/// Up to four components. Those of a matrix are numbered row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Swizzle {
    pub count: u8,
    pub components: [u8; 4],
}

impl Swizzle {
    pub(crate) fn as_slice(&self) -> &[u8] {
        &self.components[..self.count.into()]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Update {
    pub op: Binary,
    /// Whether the result is the value from before, as with `x++`.
    pub yields_old: bool,
}
