//! Random statements.
//!
//! Invariant: nothing writes the counter of a loop, and no bound is above four.

use super::Generator;
use crate::program::{Expr, HASH, Kind, LoopStyle, Stmt, StmtKind, TABLE};
use crate::types::{ONE, Scalar, Shape, Type};

const ATOMICS: [(&str, &str); 6] =
    [("Add", "+"), ("Min", "min"), ("Max", "max"), ("And", "&"), ("Or", "|"), ("Xor", "^")];

impl Generator {
    /// `depth` bounds the nesting of blocks.
    pub(super) fn statements(&mut self, count: usize, depth: usize) -> Vec<Stmt> {
        (0..count).map(|_| self.statement(depth)).collect()
    }

    fn statement(&mut self, depth: usize) -> Stmt {
        match self.random.below(if depth == 0 { 60 } else { 100 }) {
            0..10 => self.declaration(),
            10..34 => self.assignment(2).statement(),
            34..36 => self.overlapping_accesses(),
            36..44 => self.call(None, 1).unwrap_or_else(|| self.assignment(1)).statement(),
            44..51 if self.scope.is_empty() => self.declaration(),
            44..51 => {
                let named = self.random.pick(&self.scope);
                self.observation(named.expr)
            }
            51..53 => self.atomic(),
            53..60 => {
                let exit = vec![self.exit()];
                StmtKind::If.of(vec![self.condition()], vec![exit, Vec::new()])
            }
            60..77 => self.branch(depth - 1),
            77..93 => self.repetition(depth - 1),
            _ => self.switch(depth - 1),
        }
    }

    /// A block that sometimes ends by leaving.
    fn block(&mut self, depth: usize, exit_percent: usize) -> Vec<Stmt> {
        let (outer, count) = (self.scope.len(), self.random.between(1, 2));
        let mut block = self.statements(count, depth);
        block.extend(self.observations(outer));
        if self.random.percent(exit_percent) {
            block.push(self.exit());
        }
        self.scope.truncate(outer);
        block
    }

    fn exit(&mut self) -> Stmt {
        let result = self.result.clone();
        let (kind, exprs) = match self.random.below(5) {
            0 | 1 if self.can_break => (StmtKind::Break, Vec::new()),
            2 | 3 if self.can_continue => (StmtKind::Continue, Vec::new()),
            _ if result != Type::Void => (StmtKind::Return, vec![self.converted(&result, 1)]),
            // A program that mostly returns early tests little.
            _ if self.random.percent(60) => return self.assignment(1).statement(),
            _ => (StmtKind::Return, Vec::new()),
        };
        kind.of(exprs, Vec::new())
    }

    pub(super) fn initializer(&mut self, ty: &Type) -> Expr {
        let has_list = self.random.percent(if ty.numeric().is_some() { 10 } else { 75 });
        if has_list { self.list(ty) } else { self.converted(ty, 2) }
    }

    pub(super) fn declaration(&mut self) -> Stmt {
        let ty = self.ty();
        let value = self.initializer(&ty);
        let prefix = self.random.pick(&["", "", "", "", "", "", "const ", "precise "]);
        let (id, _) = self.declare(&ty, prefix != "const ");
        let is_static = self.is_in_function && prefix.is_empty() && self.random.percent(5);
        let kind = if is_static { StmtKind::DeclareOnce(id) } else { StmtKind::Declare(id) };
        Stmt { prefix, ..kind.of(vec![value], Vec::new()) }
    }

    /// Observes each variable in scope from that position on.
    pub(super) fn observations(&mut self, first: usize) -> Vec<Stmt> {
        (first..self.scope.len()).map(|at| self.observation(self.scope[at].expr.clone())).collect()
    }

    /// Mixes a part of `whole` into the program's result.
    fn observation(&mut self, mut whole: Expr) -> Stmt {
        while !matches!(whole.ty, Type::Numeric(_, Shape::Scalar | Shape::Vector(2..))) {
            whole = self.part(whole, 0, false);
        }
        let count = whole.ty.size();
        let of = |scalar| Type::Numeric(scalar, Shape::of(count));
        let words = match whole.scalar() {
            Scalar::Float => {
                let scaled = Kind::Intrinsic("frac").of(&of(Scalar::Float), vec![whole.clone()]);
                let fraction = scaled.with("*", ONE * ONE).cast(&of(Scalar::Int)).with("<<", 16);
                whole.cast(&of(Scalar::Int)).binary("^", fraction)
            }
            Scalar::Int64 | Scalar::Uint64 => whole.clone().with(">>", 29).binary("+", whole),
            _ => whole,
        };
        let mut word = words.cast(&of(Scalar::Uint));
        if count > 1 {
            let weights = Kind::Literal([1, 7, 43, 263][..count].to_vec()).of(&word.ty, Vec::new());
            word = Kind::Intrinsic("dot").of(&Type::UINT, vec![word, weights]);
        }
        let hash = Kind::Variable(HASH).of(&Type::UINT, Vec::new());
        let mixed = hash.clone().with("*", 31).binary("+", word);
        Kind::Assign("").of(&Type::UINT, vec![hash, mixed]).statement()
    }

    /// Reads an element before and after a write to one that may be the same.
    fn overlapping_accesses(&mut self) -> Stmt {
        let buffer = self.random.between(1, TABLE - 1);
        let (read, written) = (self.buffer_element(buffer, 0), self.buffer_element(buffer, 1));
        let write = self.assignment_to(written, 0).statement();
        let block = vec![self.observation(read.clone()), write, self.observation(read)];
        StmtKind::If.of(vec![Expr::filled(&Type::BOOL, 1)], vec![block, Vec::new()])
    }

    fn atomic(&mut self) -> Stmt {
        let Some(original) = self.place_of(&Type::UINT, 0, true) else { return self.declaration() };
        let (name, op) = self.random.pick(&ATOMICS);
        let operands = vec![self.buffer_element(1, 1), self.expression(&Type::UINT, 1), original];
        Kind::Atomic(name, op).of(&Type::Void, operands).statement()
    }

    fn condition(&mut self) -> Expr {
        if self.random.percent(60) {
            self.comparison(Shape::Scalar, 1)
        } else {
            self.converted(&Type::BOOL, 2)
        }
    }

    fn branch(&mut self, depth: usize) -> Stmt {
        let (condition, then) = (self.condition(), self.block(depth, 15));
        let otherwise = if self.random.percent(50) { self.block(depth, 15) } else { Vec::new() };
        let prefix = self.random.pick(&["", "", "", "[branch] ", "[flatten] "]);
        Stmt { prefix, ..StmtKind::If.of(vec![condition], vec![then, otherwise]) }
    }

    fn repetition(&mut self, depth: usize) -> Stmt {
        use LoopStyle::*;
        let (style, outer) = (self.random.pick(&[For, For, While, DoWhile]), self.scope.len());
        let prefix = self.random.pick(&["", "", "[unroll] ", "[loop] "]);
        let bound = if self.random.percent(if prefix == "[unroll] " { 90 } else { 40 }) {
            Expr::filled(&Type::UINT, self.random.pick(&[0, 1, 2, 2, 3, 3]))
        } else {
            self.expression(&Type::UINT, 1).with("%", 5)
        };
        let (counter, _) = self.declare(&Type::UINT, false);
        let could = (self.can_break, self.can_continue);
        (self.can_break, self.can_continue) = (true, true);
        let body = self.block(depth, 5);
        (self.can_break, self.can_continue) = could;
        self.scope.truncate(outer);
        Stmt { prefix, ..StmtKind::Loop(style, counter).of(vec![bound], vec![body]) }
    }

    fn switch(&mut self, depth: usize) -> Stmt {
        let ty = Type::scalar(self.random.pick(&[Scalar::Int, Scalar::Uint]));
        let (selector, count) = (self.expression(&ty, 1).with("%", 4), self.random.between(1, 4));
        let labels =
            self.random.distinct(count, 5).into_iter().map(|at| at.checked_sub(1)).collect();
        let could_break = std::mem::replace(&mut self.can_break, true);
        let mut blocks = Vec::new();
        for _ in 0..count {
            let mut block =
                if self.random.percent(15) { Vec::new() } else { self.block(depth, 15) };
            if self.random.percent(55) {
                block.push(StmtKind::Break.of(Vec::new(), Vec::new()));
            }
            blocks.push(block);
        }
        self.can_break = could_break;
        let prefix = self.random.pick(&["", "", "", "[branch] ", "[flatten] "]);
        Stmt { prefix, ..StmtKind::Switch(labels).of(vec![selector], blocks) }
    }
}
