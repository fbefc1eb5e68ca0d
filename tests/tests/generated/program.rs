//! The tree of a generated program.
//!
//! Invariant: every node keeps its children in plain lists, so one walk serves all kinds.

use crate::types::{Number, Scalar, Shape, Struct, Type};
use std::rc::Rc;

/// The threads that run each program, each on its own part of the buffers.
pub const THREADS: usize = 8;
/// The elements of each buffer that one thread has.
pub const ELEMENTS: usize = 4;

/// The name and element of each buffer. The first is read-only.
pub const BUFFERS: [(&str, Scalar, Shape); 5] = [
    ("input", Scalar::Uint, Shape::Vector(4)),
    ("words", Scalar::Uint, Shape::Scalar),
    ("vectors", Scalar::Int, Shape::Vector(4)),
    ("table[0]", Scalar::Uint, Shape::Scalar),
    ("table[1]", Scalar::Uint, Shape::Scalar),
];
/// The first of the two [`BUFFERS`] that are reached only through [`Kind::Chosen`].
pub const TABLE: usize = 3;

/// The variable in which a program gathers all that it computes.
pub const HASH: usize = 0;

/// What a program has that some ways to compile it lack.
#[derive(Clone, Copy)]
pub struct Traits {
    /// 16-bit and 64-bit integers.
    pub has_all_widths: bool,
    /// An array of buffers, and quad operations, in a group that is so many threads wide.
    pub quad_width: Option<usize>,
    /// Accesses past the ends of buffers.
    pub strays: bool,
}

impl Traits {
    pub fn of_seed(seed: u64) -> Self {
        let quad_width = [None, Some(4), None, Some(2), Some(THREADS)][seed as usize % 5];
        Self { has_all_widths: seed % 4 == 3, quad_width, strays: seed % 3 == 2 }
    }

    /// What an index into a buffer wraps at. One that is not below [`ELEMENTS`] is out of range.
    pub fn indices(self) -> usize {
        ELEMENTS + usize::from(self.strays)
    }
}

#[derive(Clone)]
pub struct Program {
    pub traits: Traits,
    pub structs: Vec<Rc<Struct>>,
    /// Declarations, of which the first is [`HASH`].
    pub statics: Vec<Stmt>,
    /// Variables that lie in memory, one copy for each thread, and are assigned before use.
    pub stored: Vec<(Type, Memory)>,
    /// Each calls only those before it, and the last is run.
    pub functions: Vec<Function>,
    /// For each thread, what each buffer holds at first.
    pub buffers: Vec<[Vec<Number>; BUFFERS.len()]>,
}

#[derive(Clone, Copy)]
pub enum Memory {
    Groupshared,
    Buffer,
}

#[derive(Clone)]
pub struct Function {
    /// The struct whose method it is.
    pub owner: Option<Type>,
    pub parameters: Vec<Parameter>,
    pub body: Vec<Stmt>,
    /// What it returns at its end, unless it is `void`.
    pub result: Option<Expr>,
}

#[derive(Clone)]
pub struct Parameter {
    pub variable: usize,
    pub ty: Type,
    pub mode: Mode,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    In,
    Out,
    InOut,
}

#[derive(Clone)]
pub struct Stmt {
    pub kind: StmtKind,
    pub exprs: Vec<Expr>,
    pub blocks: Vec<Vec<Stmt>>,
    /// An attribute or qualifier that must not change any value.
    pub prefix: &'static str,
}

#[derive(Clone)]
pub enum StmtKind {
    Expr,
    /// A variable with its initializer.
    Declare(usize),
    /// A `static` local.
    DeclareOnce(usize),
    If,
    /// Counts a variable up to a bound, which is evaluated for every test.
    Loop(LoopStyle, usize),
    /// The label of each block, `None` being `default`.
    Switch(Vec<Option<usize>>),
    Break,
    Continue,
    Return,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LoopStyle {
    For,
    While,
    DoWhile,
}

#[derive(Clone)]
pub struct Expr {
    pub kind: Kind,
    pub ty: Type,
    pub operands: Vec<Expr>,
}

#[derive(Clone)]
pub enum Kind {
    Literal(Vec<Number>),
    /// A literal without a suffix, which takes its type from where it stands.
    Untyped(Number),
    /// Its operand, which is small, as a number of minimum precision.
    Relaxed,
    Variable(usize),
    /// One of the program's `stored` variables.
    Stored(usize),
    This,
    /// An element of one of [`BUFFERS`], at an index that wraps.
    Buffer(usize),
    /// The same in the one of the [`TABLE`]'s buffers that a condition picks, in a function or not.
    Chosen {
        is_call: bool,
    },
    Field(usize),
    Swizzle(Vec<usize>),
    Index,
    Unary(&'static str),
    Binary(&'static str),
    /// `&&`, `||` or `,`.
    Sequence(&'static str),
    Conditional,
    Intrinsic(&'static str),
    Cast,
    /// A conversion that is not written.
    Implicit,
    /// A constructor.
    Construct,
    /// An initializer list.
    List,
    /// With the operator before the `=`, which may be empty.
    Assign(&'static str),
    /// `++` or `--`.
    Step {
        by: Number,
        is_postfix: bool,
    },
    Call(usize),
    /// The object comes first.
    CallMethod(usize),
    /// `InterlockedAdd` and the like, with the name's end and the operator.
    Atomic(&'static str, &'static str),
}

impl Kind {
    pub fn of(self, ty: &Type, operands: Vec<Expr>) -> Expr {
        Expr { kind: self, ty: ty.clone(), operands }
    }
}

impl StmtKind {
    pub fn of(self, exprs: Vec<Expr>, blocks: Vec<Vec<Stmt>>) -> Stmt {
        Stmt { kind: self, exprs, blocks, prefix: "" }
    }
}

impl Expr {
    /// A value of `ty` with `number` in every scalar.
    pub fn filled(ty: &Type, number: Number) -> Self {
        Kind::Literal(vec![number; ty.size()]).of(ty, Vec::new())
    }

    /// The scalar of a numeric type, or the first of any other.
    pub fn scalar(&self) -> Scalar {
        self.ty.numeric().map_or_else(|| self.ty.leaves()[0].0, |(scalar, _)| scalar)
    }

    /// The width of the bit-field that it names, if it does.
    pub fn width(&self) -> Option<u32> {
        match (&self.kind, &self.operands.first()?.ty) {
            (Kind::Field(field), Type::Struct(definition)) => definition.fields[*field].1,
            _ => None,
        }
    }

    /// Whether it is a part of a `stored` variable.
    pub fn is_stored(&self) -> bool {
        matches!(self.kind, Kind::Stored(_)) || self.operands.first().is_some_and(Self::is_stored)
    }

    /// Whether other threads could see it.
    pub fn is_in_memory(&self) -> bool {
        matches!(self.kind, Kind::Stored(_) | Kind::Buffer(_) | Kind::Chosen { .. })
            || self.operands.first().is_some_and(Self::is_in_memory)
    }

    pub fn binary(self, op: &'static str, right: Self) -> Self {
        let ty = self.ty.clone();
        Kind::Binary(op).of(&ty, vec![self, right])
    }

    /// `self op number`, for every component.
    pub fn with(self, op: &'static str, number: Number) -> Self {
        let right = Self::filled(&self.ty, number);
        self.binary(op, right)
    }

    pub fn cast(self, ty: &Type) -> Self {
        if self.ty == *ty { self } else { Kind::Cast.of(ty, vec![self]) }
    }

    pub fn statement(self) -> Stmt {
        StmtKind::Expr.of(vec![self], Vec::new())
    }
}
