//! Questions about the typed tree: what an expression names, and what a function may write.
//!
//! Invariant: an answer about writes may say too much, but never too little.

use crate::sema::tree::{Expr, ExprKind, FunctionId, GlobalId, LocalId, Modifiers, Program};
use crate::sema::tree::{Stmt, StmtKind};
use crate::sema::types::{Access, ObjectKind, TypeId, Types};

/// The storage that a place is a part of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Root {
    Local(LocalId),
    This,
    Global(GlobalId),
    /// A buffer, an image, or what a pointer points to.
    Buffer {
        is_writable: bool,
    },
    Temporary,
}

pub(super) fn root(types: &Types, mut expr: &Expr) -> Root {
    loop {
        expr = match &expr.kind {
            ExprKind::Local(id) => return Root::Local(*id),
            ExprKind::This => return Root::This,
            ExprKind::Global(id) => return Root::Global(*id),
            ExprKind::Field(base, _)
            | ExprKind::BitField(base, ..)
            | ExprKind::Swizzle(base, _)
            | ExprKind::Convert(base) => base,
            ExprKind::Assign(operands) | ExprKind::Update(_, operands) => &operands[0],
            ExprKind::Comma(operands) => &operands[1],
            ExprKind::Index(operands) => match memory_of(types, &operands[0]) {
                Some(root) => return root,
                None => &operands[0],
            },
            ExprKind::Contents(holder) => {
                return memory_of(types, holder).unwrap_or(Root::Temporary);
            }
            _ => return Root::Temporary,
        };
    }
}

/// The memory that an object gives access to, unless it holds its elements itself.
fn memory_of(types: &Types, object: &Expr) -> Option<Root> {
    let is_writable = match types.as_object(object.ty)?.kind {
        ObjectKind::InputPatch | ObjectKind::OutputPatch => return None,
        kind => kind == ObjectKind::BufferPointer || kind.access() != Access::Read,
    };
    Some(Root::Buffer { is_writable })
}

/// Whether a method may change what an object refers to.
fn has_state(types: &Types, object: &Expr) -> bool {
    types.as_object(object.ty).is_some_and(|object| {
        object.kind.access() != Access::Read || object.kind == ObjectKind::RayQuery
    })
}

/// What running some code may change, apart from its own locals.
#[derive(Clone, Copy, Default)]
pub(crate) struct Written {
    /// The object of the method that it is in.
    pub(crate) object: bool,
    /// Globals, memory, or whether the thread goes on.
    outside: bool,
}

/// What each function may write, found when it is first asked for.
#[derive(Default)]
pub(crate) struct Writes {
    known: Vec<Option<Written>>,
}

impl Writes {
    pub(crate) fn of(&mut self, program: &Program, id: FunctionId) -> Written {
        self.known.resize(program.functions.len(), None);
        if let Some(written) = self.known[id.index()] {
            return written;
        }
        // This stands for a function without a body, and ends any recursion.
        self.known[id.index()] = Some(Written { object: true, outside: true });
        if let Some(body) = &program.functions[id.index()].body {
            let mut written = Written::default();
            self.statements(program, body, &mut written);
            self.known[id.index()] = Some(written);
        }
        self.of(program, id)
    }

    /// Whether evaluating `expr` may have an effect outside it.
    pub(super) fn outside(&mut self, program: &Program, expr: &Expr) -> bool {
        let mut written = Written::default();
        self.expression(program, expr, &mut written);
        written.outside
    }

    fn statements(&mut self, program: &Program, statements: &[Stmt], written: &mut Written) {
        Stmt::any(statements, &mut |statement| {
            written.outside |=
                matches!(statement.kind, StmtKind::InitializeOnce(_) | StmtKind::Discard);
            statement.expressions().for_each(|expr| self.expression(program, expr, written));
            false
        });
    }

    fn expression(&mut self, program: &Program, expr: &Expr, written: &mut Written) {
        expr.any(&mut |expr| {
            match &expr.kind {
                ExprKind::Assign(operands) | ExprKind::Update(_, operands) => {
                    written.add(program, &operands[0]);
                }
                ExprKind::Call(id, arguments) => self.call(program, *id, arguments, written),
                ExprKind::Builtin(builtin, arguments) => {
                    let is_procedure = expr.ty == TypeId::VOID;
                    let is_on_state =
                        arguments.first().is_some_and(|first| has_state(&program.types, first));
                    written.outside |= is_procedure || is_on_state;
                    if is_procedure || builtin.writes_arguments() {
                        arguments.iter().for_each(|argument| written.add(program, argument));
                    }
                }
                _ => {}
            }
            false
        });
    }

    fn call(
        &mut self,
        program: &Program,
        id: FunctionId,
        arguments: &[Expr],
        written: &mut Written,
    ) {
        let (function, callee) = (&program.functions[id.index()], self.of(program, id));
        written.outside |= callee.outside;
        let (object, arguments) = arguments.split_at(function.owner.is_some().into());
        if let ([object], true) = (object, callee.object) {
            written.add(program, object);
        }
        for (parameter, argument) in function.parameters().iter().zip(arguments) {
            if parameter.variable.modifiers.has(Modifiers::OUT) || parameter.by_reference {
                written.add(program, argument);
            }
        }
    }
}

impl Written {
    fn add(&mut self, program: &Program, target: &Expr) {
        match root(&program.types, target) {
            Root::This => self.object = true,
            Root::Global(_) | Root::Buffer { .. } => self.outside = true,
            Root::Local(_) | Root::Temporary => {}
        }
    }
}
