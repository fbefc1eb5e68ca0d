//! Functions, lexical blocks and chains of inlined calls.
//!
//! Invariant: the scope of an instruction follows from its span and its inlined call alone, so no
//! pass has to keep scopes up to date.

use super::{DebugOp, flags};
use crate::emit::{Id, Writer};
use crate::hash::HashMap;
use crate::ir::{self, CallId};
use crate::sema::tree::{FunctionId, Stmt, StmtKind};
use crate::source::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Scope {
    pub lexical: Id,
    /// Zero in the entry point's own code.
    pub inlined_at: Id,
}

#[derive(Default)]
pub(super) struct Scopes {
    /// The function of the source that each of the IR's was lowered from.
    sources: Vec<Option<FunctionId>>,
    entry: Option<FunctionId>,
    /// Each function's blocks in the order in which they open. The first is the function itself.
    blocks: HashMap<FunctionId, Vec<Block>>,
    inlined_at: HashMap<CallId, Id>,
}

#[derive(Clone, Copy)]
struct Block {
    span: Span,
    parent: usize,
    id: Id,
}

impl Scopes {
    pub(super) fn new(module: &ir::Module, lowered: &[(ir::FunctionId, FunctionId)]) -> Self {
        let mut sources = vec![None; module.functions.len()];
        lowered.iter().for_each(|&(lowered, source)| sources[lowered.index()] = Some(source));
        Self { sources, ..Self::default() }
    }

    pub(super) fn enter(&mut self, entry: FunctionId) {
        self.entry = Some(entry);
    }
}

fn add_block(span: Span, statements: &[Stmt], parent: usize, blocks: &mut Vec<Block>) {
    blocks.push(Block { span, parent, id: 0 });
    find_blocks(statements, blocks.len() - 1, blocks);
}

/// The body of a branch or loop is a block even without braces.
fn add_body(statements: &[Stmt], parent: usize, blocks: &mut Vec<Block>) {
    match statements {
        [] | [Stmt { kind: StmtKind::Block(_), .. }] => find_blocks(statements, parent, blocks),
        [first, ..] => add_block(
            first.span.to(statements[statements.len() - 1].span),
            statements,
            parent,
            blocks,
        ),
    }
}

fn find_blocks(statements: &[Stmt], parent: usize, blocks: &mut Vec<Block>) {
    for statement in statements {
        match &statement.kind {
            StmtKind::Block(inner) => add_block(statement.span, inner, parent, blocks),
            StmtKind::If(branch) => {
                add_body(&branch.then, parent, blocks);
                add_body(&branch.otherwise, parent, blocks);
            }
            StmtKind::Loop(repetition) => add_body(&repetition.body, parent, blocks),
            StmtKind::Switch(switch) => {
                add_block(statement.span, &[], parent, blocks);
                let inside = blocks.len() - 1;
                switch.cases.iter().for_each(|case| find_blocks(&case.body, inside, blocks));
            }
            _ => {}
        }
    }
}

impl Writer<'_> {
    /// The function of the source that `call` is a call of.
    pub(super) fn callee(&self, call: CallId) -> Option<FunctionId> {
        self.debug.scopes.sources[self.module.call(call)?.function.index()]
    }

    pub(super) fn scope_at(&mut self, call: CallId, span: Span) -> Scope {
        match (self.callee(call), self.module.call(call), self.debug.scopes.entry) {
            (Some(function), ..) => Scope {
                lexical: self.lexical_scope(function, span),
                inlined_at: self.inlined_at(call),
            },
            // Code that the source has no function for, such as the initializer of a static.
            (None, Some(call), _) => self.scope_at(call.caller, call.site),
            (None, None, Some(entry)) => {
                Scope { lexical: self.debug_function(entry), inlined_at: 0 }
            }
            (None, None, None) => Scope { lexical: self.compilation_unit(), inlined_at: 0 },
        }
    }

    fn inlined_at(&mut self, id: CallId) -> Id {
        let Some(call) = self.module.call(id) else { return 0 };
        if call.caller == CallId::NONE && self.callee(id) == self.debug.scopes.entry {
            return 0;
        }
        if let Some(&known) = self.debug.scopes.inlined_at.get(&id) {
            return known;
        }
        let (outer, line) = (self.scope_at(call.caller, call.site), self.position(call.site).line);
        let operands = [self.u32(line), outer.lexical, outer.inlined_at];
        let count = 2 + usize::from(outer.inlined_at != 0);
        let inlined_at = self.declare_debug(DebugOp::DebugInlinedAt, &operands[..count]);
        self.debug.scopes.inlined_at.insert(id, inlined_at);
        inlined_at
    }

    fn blocks(&mut self, id: FunctionId) -> &mut [Block] {
        let function = &self.cx.program.functions[id.index()];
        self.debug.scopes.blocks.entry(id).or_insert_with(|| {
            let mut blocks = Vec::new();
            add_block(function.span, function.body.as_deref().unwrap_or(&[]), 0, &mut blocks);
            blocks
        })
    }

    /// The innermost block of `function` that holds `span`.
    pub(super) fn lexical_scope(&mut self, function: FunctionId, span: Span) -> Id {
        let blocks = self.blocks(function);
        let mut index =
            blocks.partition_point(|block| block.span.first <= span.first).saturating_sub(1);
        while index != 0 && blocks[index].span.last < span.last {
            index = blocks[index].parent;
        }
        self.debug_block(function, index)
    }

    pub(super) fn debug_function(&mut self, function: FunctionId) -> Id {
        self.debug_block(function, 0)
    }

    fn debug_block(&mut self, function: FunctionId, index: usize) -> Id {
        let block = self.blocks(function)[index];
        if block.id != 0 {
            return block.id;
        }
        let id = if index == 0 {
            self.declare_function(function)
        } else {
            let [source, line, column] = self.place_operands(block.span);
            let operands = [source, line, column, self.debug_block(function, block.parent)];
            self.declare_debug(DebugOp::DebugLexicalBlock, &operands)
        };
        self.blocks(function)[index].id = id;
        id
    }

    fn declare_function(&mut self, id: FunctionId) -> Id {
        let function = &self.cx.program.functions[id.index()];
        let mut signature = vec![self.u32(flags::PUBLIC), self.debug_type(function.result.ty)];
        for parameter in function.parameters() {
            signature.push(self.debug_type(parameter.variable.ty));
        }
        let ty = self.declare_debug(DebugOp::DebugTypeFunction, &signature);
        let name = self.string(&format!(
            "{}{}",
            function.prefix,
            self.cx.symbols.text(function.result.name)
        ));
        let [source, line, column] = self.place_operands(function.result.span);
        let (parent, flags) =
            (self.compilation_unit(), self.u32(flags::PUBLIC | flags::DEFINITION));
        self.declare_debug(
            DebugOp::DebugFunction,
            &[name, ty, source, line, column, parent, name, flags, line],
        )
    }
}
