//! The syntax tree.
//!
//! Invariant: it says what was written and resolves nothing. Its height is within the limits, so
//! it may be walked by recursion. What failed to parse is an `Error` node or is left out.

use crate::MatrixOrder;
pub(crate) use crate::preprocess::literal::{FloatSuffix, IntLiteral};
use crate::source::Span;
use crate::symbol::Symbol;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ident {
    pub name: Symbol,
    pub span: Span,
}

/// A name such as `x`, `::x`, `ns::Box<int>::make` or `float4`. Operators are names too: the
/// symbol of `operator +` has the text `operator+`.
#[derive(Debug)]
pub(crate) struct Path {
    /// Whether it starts with `::`.
    pub global: bool,
    pub qualifiers: Box<[Segment]>,
    pub last: Segment,
}

/// `decltype(x)` before a `::` is one named `decltype`, with that type as its argument.
#[derive(Debug)]
pub(crate) struct Segment {
    /// Whether `template` stands before it.
    pub is_marked: bool,
    pub ident: Ident,
    pub arguments: Option<Box<[TemplateArgument]>>,
}

impl Segment {
    pub(crate) fn plain(ident: Ident) -> Self {
        Self { is_marked: false, ident, arguments: None }
    }
}

/// A bare path is a `Type` if its last name is known as a type; `sema` takes either for the other.
#[derive(Debug)]
pub(crate) enum TemplateArgument {
    Type(TypeName),
    Value(Expr),
}

/// The keywords before or after a type's name, as a set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Modifiers(pub u64);

impl Modifiers {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const CONST: Self = Self(1);
    pub(crate) const STATIC: Self = Self(1 << 1);
    pub(crate) const EXTERN: Self = Self(1 << 2);
    pub(crate) const UNIFORM: Self = Self(1 << 3);
    pub(crate) const GROUPSHARED: Self = Self(1 << 4);
    pub(crate) const SHARED: Self = Self(1 << 5);
    pub(crate) const VOLATILE: Self = Self(1 << 6);
    pub(crate) const PRECISE: Self = Self(1 << 7);
    pub(crate) const INLINE: Self = Self(1 << 8);
    pub(crate) const EXPORT: Self = Self(1 << 9);
    /// `inout` sets both `IN` and `OUT`.
    pub(crate) const IN: Self = Self(1 << 10);
    pub(crate) const OUT: Self = Self(1 << 11);
    pub(crate) const ROW_MAJOR: Self = Self(1 << 12);
    pub(crate) const COLUMN_MAJOR: Self = Self(1 << 13);
    pub(crate) const SNORM: Self = Self(1 << 14);
    pub(crate) const UNORM: Self = Self(1 << 15);
    pub(crate) const GLOBALLYCOHERENT: Self = Self(1 << 16);
    pub(crate) const REORDERCOHERENT: Self = Self(1 << 17);
    pub(crate) const LINEAR: Self = Self(1 << 18);
    pub(crate) const CENTROID: Self = Self(1 << 19);
    pub(crate) const NOINTERPOLATION: Self = Self(1 << 20);
    pub(crate) const NOPERSPECTIVE: Self = Self(1 << 21);
    pub(crate) const SAMPLE: Self = Self(1 << 22);
    pub(crate) const CENTER: Self = Self(1 << 23);
    pub(crate) const POINT: Self = Self(1 << 24);
    pub(crate) const LINE: Self = Self(1 << 25);
    pub(crate) const TRIANGLE: Self = Self(1 << 26);
    pub(crate) const LINEADJ: Self = Self(1 << 27);
    pub(crate) const TRIANGLEADJ: Self = Self(1 << 28);
    pub(crate) const VERTICES: Self = Self(1 << 29);
    pub(crate) const INDICES: Self = Self(1 << 30);
    pub(crate) const PRIMITIVES: Self = Self(1 << 31);
    pub(crate) const PAYLOAD: Self = Self(1 << 32);
    /// `unsigned` alone is `unsigned int`.
    pub(crate) const UNSIGNED: Self = Self(1 << 33);
    pub(crate) const SIGNED: Self = Self(1 << 34);
    pub(crate) const TYPEDEF: Self = Self(1 << 35);
    /// Never written: `decltype` gives it to an element, and only templates can tell.
    pub(crate) const REFERENCE: Self = Self(1 << 36);

    /// Whether the sets share a member.
    #[inline(always)]
    pub(crate) const fn has(self, any_of: Self) -> bool {
        self.0 & any_of.0 != 0
    }

    #[inline(always)]
    pub(crate) const fn with(self, more: Self) -> Self {
        Self(self.0 | more.0)
    }
}

/// What the declarators of one declaration share.
#[derive(Debug)]
pub(crate) struct Specifiers {
    pub modifiers: Modifiers,
    pub base: BaseType,
    /// Whether `struct` stands before a name, which declares it if it is unknown.
    pub is_elaborated: bool,
    /// What `#pragma pack_matrix` says at this point.
    pub pack_matrix: Option<MatrixOrder>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum BaseType {
    /// Built-in types too. `typename T::x` and `struct S` are just their paths.
    Named(Path),
    /// A definition, or `struct S;` on its own.
    Struct(Box<StructDecl>),
    Enum(Box<EnumDecl>),
    Decltype(Box<Expr>),
    /// `R(A, B)` as a template argument: the result, then the parameters.
    Function(Box<[TypeName]>),
    Auto,
}

/// A type without a declared name, as in a cast.
#[derive(Debug)]
pub(crate) struct TypeName {
    pub specifiers: Specifiers,
    /// Outermost first; `None` for `[]`.
    pub dimensions: Box<[Option<Expr>]>,
}

/// `[name(arguments)]` or `[[scope::name(arguments)]]`.
#[derive(Debug)]
pub(crate) struct Attribute {
    pub scope: Option<Symbol>,
    pub name: Symbol,
    pub arguments: Box<[Expr]>,
    pub span: Span,
}

/// What may follow a declarator after a colon.
#[derive(Debug)]
pub(crate) enum Annotation {
    Semantic(Ident),
    /// `register(t3, space1)`; `slot` is the lower-case letter and the number, `t3[2]` being `t5`.
    /// One that names a profile, as in `register(ps, t0)`, keeps it.
    Register {
        profile: Option<Symbol>,
        slot: Option<(u8, u32)>,
        space: Option<u32>,
        span: Span,
    },
    /// `packoffset(c1.y)`, in bytes.
    PackOffset(u32, Span),
    /// `read(...)` or `write(...)` on a field of a ray payload.
    PayloadAccess {
        write: bool,
        stages: Vec<Ident>,
        span: Span,
    },
}

#[derive(Debug)]
pub(crate) struct Declarator {
    /// The scope of an out-of-line definition, as in `int S::count = 0;`.
    pub qualifiers: Box<[Segment]>,
    /// `kw::EMPTY` for a parameter or bit-field without a name.
    pub ident: Ident,
    /// Those of a variable template's specialization, as in `is_same<T, T> = true`.
    pub arguments: Option<Box<[TemplateArgument]>>,
    /// Outermost first; `None` for `[]`.
    pub dimensions: Box<[Option<Expr>]>,
    pub annotations: Vec<Annotation>,
    pub bit_width: Option<Box<Expr>>,
    /// Also a parameter's default. Effect syntax (state blocks, `<...>` annotations) is dropped.
    pub initializer: Option<Expr>,
}

#[derive(Debug)]
pub(crate) struct Decl {
    pub attributes: Vec<Attribute>,
    pub kind: DeclKind,
    /// From the first attribute or `template` to the last token.
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum DeclKind {
    /// Variables, fields or typedefs. With no declarators it only declares a struct or enum.
    Variables(Specifiers, Vec<Declarator>),
    Function(Box<FunctionDecl>),
    /// A `cbuffer` or `tbuffer`.
    Buffer(Box<BufferDecl>),
    /// `namespace a::b` is two of these; an unnamed one is `kw::EMPTY`.
    Namespace(Ident, Vec<Decl>),
    UsingNamespace(Path),
    Using(Path),
    /// `using Name = Type;`
    Alias(Ident, Box<TypeName>),
    /// `template <...>` and what follows, which may be another template header.
    Template(Vec<TemplateParameter>, Box<Decl>),
    /// `template` and a declaration, without a header.
    Instantiation(Box<Decl>),
    StaticAssert(Expr, Option<String>),
    /// Names that a declaration with a syntax error may have declared, to keep errors from cascading.
    Error(Vec<Ident>),
}

#[derive(Debug)]
pub(crate) struct TemplateParameter {
    pub ident: Ident,
    /// `None` for `typename` and `class`.
    pub value_type: Option<TypeName>,
    pub default: Option<TemplateArgument>,
}

#[derive(Debug)]
pub(crate) struct FunctionDecl {
    /// For a conversion function, the type converted to.
    pub result: Specifiers,
    /// The array dimensions of the result, as in `float f()[2]`.
    pub result_dimensions: Box<[Option<Expr>]>,
    /// A conversion function, `operator T()`, is named `operator`.
    pub name: Path,
    pub parameters: Box<[Parameter]>,
    pub is_const: bool,
    pub annotations: Vec<Annotation>,
    /// A `Block`.
    pub body: Option<Stmt>,
}

#[derive(Debug)]
pub(crate) struct Parameter {
    pub attributes: Vec<Attribute>,
    pub specifiers: Specifiers,
    pub declarator: Declarator,
}

#[derive(Debug)]
pub(crate) struct BufferDecl {
    pub is_tbuffer: bool,
    pub ident: Ident,
    pub annotations: Vec<Annotation>,
    pub members: Vec<Decl>,
}

/// A `struct`, `class` or `interface`.
#[derive(Debug)]
pub(crate) struct StructDecl {
    /// Those between the keyword and the name.
    pub attributes: Vec<Attribute>,
    pub is_interface: bool,
    /// With template arguments for a specialization.
    pub name: Option<Path>,
    pub bases: Vec<Path>,
    pub members: Option<Vec<Decl>>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct EnumDecl {
    pub ident: Option<Ident>,
    pub scoped: bool,
    pub underlying: Option<TypeName>,
    pub enumerators: Option<Vec<(Ident, Option<Expr>)>>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum StmtKind {
    Empty,
    Expr(Expr),
    Decl(Box<Decl>),
    Block(Box<[Stmt]>),
    /// Attributes before anything but a declaration.
    Attributed(Box<[Attribute]>, Box<Stmt>),
    If(Condition, Box<Stmt>, Option<Box<Stmt>>),
    While(Condition, Box<Stmt>),
    DoWhile(Box<Stmt>, Expr),
    For(Box<For>),
    Switch(Condition, Box<Stmt>),
    /// `case x:` or `default:`. Directly in a block it is a statement of its own, before those
    /// that it labels; anywhere else the parser wraps it and its statement in a block.
    Case(Option<Expr>),
    Break,
    Continue,
    Discard,
    Return(Option<Expr>),
    Error,
}

#[derive(Debug)]
pub(crate) struct For {
    pub init: Stmt,
    pub condition: Option<Condition>,
    pub step: Option<Expr>,
    pub body: Stmt,
}

#[derive(Debug)]
pub(crate) enum Condition {
    Expr(Expr),
    /// One variable with an initializer, as in `if (int n = f())`.
    Decl(Box<Decl>),
}

#[derive(Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

/// Parentheses leave no node.
#[derive(Debug)]
pub(crate) enum ExprKind {
    Bool(bool),
    Int(IntLiteral),
    Float(f64, FloatSuffix),
    /// A character literal.
    Char(u32),
    /// Neighbouring literals joined, with escapes resolved.
    String(Box<str>),
    This,
    /// A plain identifier, the common case of `Path`.
    Name(Symbol),
    Path(Box<Path>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<[Expr; 2]>),
    /// `=`, or with an operator `+=` and the like.
    Assign(Option<BinaryOp>, Box<[Expr; 2]>),
    Comma(Box<[Expr; 2]>),
    Conditional(Box<[Expr; 3]>),
    /// Also `float4(...)` and `T(x)`: `sema` finds that the callee, which is first, is a type.
    Call(Box<[Expr]>),
    Index(Box<[Expr; 2]>),
    /// `base.name`, `base.name<T>` or `base.Base::name`; also swizzles.
    Member(Box<(Expr, Path)>),
    /// `(T)x`, `static_cast<T>(x)`; `unsigned int(x)` and `typename T::U(x)` as well.
    Cast(Box<TypeName>, Box<Expr>),
    SizeOfType(Box<TypeName>),
    SizeOfExpr(Box<Expr>),
    /// `{ a, b }`
    List(Box<[Expr]>),
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnaryOp {
    Plus,
    Negate,
    Not,
    BitNot,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    BitAnd,
    BitOr,
    BitXor,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    And,
    Or,
}
