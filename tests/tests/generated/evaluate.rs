//! Runs a program by the language's rules, sharing nothing with the compiler.
//!
//! Invariant: a result is given only if the whole run is well defined. Operands are evaluated from
//! left to right, the value of an assignment before its target, and `inout` arguments are copied in
//! after all arguments are evaluated.

use crate::arithmetic::{binary, convert, fill, intrinsic, unary};
use crate::program::{
    Expr, HASH, Kind, LoopStyle, Mode, Parameter, Program, Stmt, StmtKind, TABLE, THREADS,
};
use crate::types::{Number, ONE, Scalar, Type};
use std::collections::HashMap;

/// Keeps a run short, and far from the driver's own limit on loops.
const STATEMENTS: usize = 2000;

/// What one thread leaves behind.
pub struct Outcome {
    pub hash: Number,
    pub buffers: Vec<Vec<Number>>,
}

/// The addresses of the scalars of a place.
type Cells = Vec<usize>;

enum Flow {
    Next,
    Break,
    Continue,
    Return(Vec<Number>),
}

struct Machine<'p> {
    program: &'p Program,
    /// `None` where nothing was written yet.
    memory: Vec<Option<Number>>,
    /// Nothing recurses, so a variable exists at most once.
    variables: HashMap<usize, Cells>,
    buffers: Vec<Cells>,
    stored: Vec<Cells>,
    this: Cells,
    statements_left: usize,
}

pub fn run(program: &Program, thread: usize) -> Option<Outcome> {
    let mut machine = Machine {
        program,
        memory: Vec::new(),
        variables: HashMap::new(),
        buffers: Vec::new(),
        stored: Vec::new(),
        this: Vec::new(),
        statements_left: STATEMENTS,
    };
    machine.buffers = program.buffers[thread].iter().map(|held| machine.allocate(held)).collect();
    machine.stored = program.stored.iter().map(|(ty, _)| machine.reserve(ty)).collect();
    machine.block(&program.statics)?;
    machine.call(program.functions.len() - 1, &[])?;
    Some(Outcome {
        hash: machine.read(machine.variables.get(&HASH)?)?[0],
        buffers: machine.buffers.iter().map(|cells| machine.read(cells)).collect::<Option<_>>()?,
    })
}

/// What each thread stores in the end, having mixed the others' `hashes` into its own.
pub fn exchanged(program: &Program, hashes: &[u32]) -> Vec<u32> {
    let mixed = |thread: usize| {
        let below = program.traits.quad_width.map(|width| if width == THREADS { 2 } else { width });
        let in_quad = below.map_or(0, |step| hashes[thread ^ step].rotate_left(16));
        hashes[thread] ^ hashes[(thread + 1) % THREADS].wrapping_mul(31) ^ in_quad
    };
    (0..THREADS).map(mixed).collect()
}

impl Machine<'_> {
    fn allocate(&mut self, value: &[Number]) -> Cells {
        self.memory.extend(value.iter().copied().map(Some));
        (self.memory.len() - value.len()..self.memory.len()).collect()
    }

    /// Cells that must be written before they are read.
    fn reserve(&mut self, ty: &Type) -> Cells {
        let start = self.memory.len();
        self.memory.resize(start + ty.size(), None);
        (start..self.memory.len()).collect()
    }

    fn read(&self, cells: &[usize]) -> Option<Vec<Number>> {
        cells.iter().map(|&cell| self.memory[cell]).collect()
    }

    /// Writes to the cells of `target`, and gives what they hold afterwards.
    fn write(&mut self, target: &Expr, cells: &[usize], mut value: Vec<Number>) -> Vec<Number> {
        if let Some(width) = target.width() {
            value[0] = target.scalar().wrap_to(width, value[0]);
        }
        cells.iter().zip(&value).for_each(|(&cell, &number)| self.memory[cell] = Some(number));
        value
    }

    fn declare(&mut self, variable: usize, value: &[Number]) -> Cells {
        let cells = self.allocate(value);
        self.variables.insert(variable, cells.clone());
        cells
    }

    fn block(&mut self, block: &[Stmt]) -> Option<Flow> {
        for stmt in block {
            self.statements_left = self.statements_left.checked_sub(1)?;
            match self.statement(stmt)? {
                Flow::Next => {}
                leaving => return Some(leaving),
            }
        }
        Some(Flow::Next)
    }

    fn statement(&mut self, stmt: &Stmt) -> Option<Flow> {
        match &stmt.kind {
            StmtKind::Expr => drop(self.value(&stmt.exprs[0])?),
            StmtKind::DeclareOnce(id) if self.variables.contains_key(id) => {}
            StmtKind::Declare(id) | StmtKind::DeclareOnce(id) => {
                let value = self.value(&stmt.exprs[0])?;
                self.declare(*id, &value);
            }
            StmtKind::If => {
                let is_false = self.number(&stmt.exprs[0])? == 0;
                return self.block(&stmt.blocks[usize::from(is_false)]);
            }
            StmtKind::Loop(style, counter) => return self.repeat(stmt, *style, *counter),
            StmtKind::Switch(labels) => return self.switch(stmt, labels),
            StmtKind::Break => return Some(Flow::Break),
            StmtKind::Continue => return Some(Flow::Continue),
            StmtKind::Return => return Some(Flow::Return(self.values(&stmt.exprs)?.concat())),
        }
        Some(Flow::Next)
    }

    fn repeat(&mut self, stmt: &Stmt, style: LoopStyle, counter: usize) -> Option<Flow> {
        let counter = self.declare(counter, &[0])[0];
        for round in 0.. {
            self.statements_left = self.statements_left.checked_sub(1)?;
            self.memory[counter] = Some(round + Number::from(style == LoopStyle::While));
            if (style, round) != (LoopStyle::DoWhile, 0) && round >= self.number(&stmt.exprs[0])? {
                break;
            }
            match self.block(&stmt.blocks[0])? {
                Flow::Next | Flow::Continue => {}
                Flow::Break => break,
                leaving => return Some(leaving),
            }
        }
        Some(Flow::Next)
    }

    fn switch(&mut self, stmt: &Stmt, labels: &[Option<usize>]) -> Option<Flow> {
        let selector = self.number(&stmt.exprs[0])?;
        let find = |wanted| labels.iter().position(|&label| label == wanted);
        let first = usize::try_from(selector).ok().and_then(|label| find(Some(label)));
        for block in &stmt.blocks[first.or(find(None)).unwrap_or(labels.len())..] {
            match self.block(block)? {
                Flow::Next => {}
                Flow::Break => break,
                leaving => return Some(leaving),
            }
        }
        Some(Flow::Next)
    }

    fn place(&mut self, expr: &Expr) -> Option<Cells> {
        let (operands, size) = (&expr.operands, expr.ty.size());
        let element = |cells: &[usize], index: Number| {
            cells.chunks(size).nth(usize::try_from(index).ok()?).map(<[usize]>::to_vec)
        };
        match &expr.kind {
            Kind::Variable(id) => self.variables.get(id).cloned(),
            Kind::Stored(id) => Some(self.stored[*id].clone()),
            Kind::This => Some(self.this.clone()),
            Kind::Buffer(buffer) => self.element(*buffer, &operands[0], size),
            Kind::Chosen { .. } => {
                let is_second = self.number(&operands[0])? == 0;
                self.element(TABLE + usize::from(is_second), &operands[1], size)
            }
            Kind::Field(field) => {
                let Type::Struct(definition) = &operands[0].ty else { return None };
                let start = definition.fields[..*field].iter().map(|(ty, _)| ty.size()).sum();
                Some(self.place(&operands[0])?[start..start + size].to_vec())
            }
            Kind::Swizzle(components) => {
                let whole = self.place(&operands[0])?;
                Some(components.iter().map(|&component| whole[component]).collect())
            }
            Kind::Index => element(&self.place(&operands[0])?, self.number(&operands[1])?),
            _ => self.value(expr).map(|value| self.allocate(&value)),
        }
    }

    /// One that is out of range holds zeros, and nothing reads what is written to it.
    fn element(&mut self, buffer: usize, index: &Expr, size: usize) -> Option<Cells> {
        let index = self.number(index)? as usize % self.program.traits.indices();
        let cells = self.buffers[buffer].chunks(size).nth(index).map(<[usize]>::to_vec);
        Some(cells.unwrap_or_else(|| self.allocate(&vec![0; size])))
    }

    fn number(&mut self, expr: &Expr) -> Option<Number> {
        Some(self.value(expr)?[0])
    }

    fn values(&mut self, exprs: &[Expr]) -> Option<Vec<Vec<Number>>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    fn value(&mut self, expr: &Expr) -> Option<Vec<Number>> {
        let operands = &expr.operands;
        match &expr.kind {
            Kind::Literal(numbers) => Some(numbers.clone()),
            Kind::Untyped(number) => Some(vec![*number]),
            Kind::Relaxed => self.value(&operands[0]),
            Kind::Variable(_)
            | Kind::Chosen { .. }
            | Kind::Stored(_)
            | Kind::This
            | Kind::Buffer(_)
            | Kind::Field(_)
            | Kind::Swizzle(_)
            | Kind::Index => self.place(expr).and_then(|cells| self.read(&cells)),
            Kind::Unary(op) => {
                self.value(&operands[0])?.iter().map(|&a| unary(op, expr.scalar(), a)).collect()
            }
            Kind::Binary(op) => {
                let values = self.values(operands)?;
                each(op, operands[0].scalar(), &values[0], &values[1])
            }
            Kind::Sequence(op) => match (*op, self.value(&operands[0])?) {
                ("&&", left) if left == [0] => Some(left),
                ("||", left) if left == [1] => Some(left),
                _ => self.value(&operands[1]),
            },
            Kind::Conditional => {
                let arm = if self.number(&operands[0])? != 0 { 1 } else { 2 };
                self.value(&operands[arm])
            }
            Kind::Intrinsic(name) => intrinsic(name, &operands[0].ty, &self.values(operands)?),
            Kind::Cast | Kind::Implicit => {
                convert(&operands[0].ty, &expr.ty, &self.value(&operands[0])?)
            }
            Kind::Construct | Kind::List => {
                let scalars = operands.iter().flat_map(|operand| operand.ty.leaves());
                fill(&expr.ty, scalars.map(|leaf| leaf.0).zip(self.values(operands)?.concat()))
            }
            Kind::Assign(op) => self.assign(op, &operands[0], &operands[1]),
            Kind::Step { by, is_postfix } => {
                let (cells, scalar) = (self.place(&operands[0])?, expr.scalar());
                let old = self.read(&cells)?;
                let step = vec![if scalar == Scalar::Float { by * ONE } else { *by }; old.len()];
                let new = self.write(&operands[0], &cells, each("+", scalar, &old, &step)?);
                Some(if *is_postfix { old } else { new })
            }
            Kind::Call(id) | Kind::CallMethod(id) => self.call(*id, operands),
            Kind::Atomic(_, op) => {
                let (cells, operand) = (self.place(&operands[0])?, self.value(&operands[1])?);
                let (original, old) = (self.place(&operands[2])?, self.read(&cells)?);
                self.write(&operands[0], &cells, each(op, Scalar::Uint, &old, &operand)?);
                self.write(&operands[2], &original, old);
                Some(Vec::new())
            }
        }
    }

    fn assign(&mut self, op: &str, target: &Expr, operand: &Expr) -> Option<Vec<Number>> {
        let mut value = self.value(operand)?;
        let cells = self.place(target)?;
        if !op.is_empty() {
            let old = convert(&target.ty, &operand.ty, &self.read(&cells)?)?;
            value = convert(&operand.ty, &target.ty, &each(op, operand.scalar(), &old, &value)?)?;
        }
        Some(self.write(target, &cells, value))
    }

    fn call(&mut self, id: usize, arguments: &[Expr]) -> Option<Vec<Number>> {
        let function = &self.program.functions[id];
        let (object, arguments) = arguments.split_at(function.owner.is_some().into());
        let object = object.first().map_or(Some(Vec::new()), |object| self.place(object))?;
        let mut given = Vec::new();
        for (parameter, argument) in function.parameters.iter().zip(arguments) {
            given.push(match parameter.mode {
                Mode::In => self.value(argument).map(|value| self.allocate(&value))?,
                _ => self.place(argument)?,
            });
        }
        let passed = || function.parameters.iter().zip(arguments).zip(&given);
        let before: Vec<Vec<_>> =
            given.iter().map(|cells| cells.iter().map(|&it| self.memory[it]).collect()).collect();
        for ((parameter, argument), cells) in passed() {
            if parameter.mode == Mode::Out {
                let fresh = self.reserve(&parameter.ty);
                self.variables.insert(parameter.variable, fresh);
            } else {
                let value = convert(&argument.ty, &parameter.ty, &self.read(cells)?)?;
                self.declare(parameter.variable, &value);
            }
        }
        let caller = std::mem::replace(&mut self.this, object);
        let result = match self.block(&function.body)? {
            Flow::Return(value) => value,
            _ => self.values(function.result.as_slice())?.concat(),
        };
        self.this = caller;
        for (((parameter, argument), cells), before) in passed().zip(&before) {
            if parameter.mode != Mode::In {
                self.write_back(parameter, argument, cells, before)?;
            }
        }
        Some(result)
    }

    /// `before` is what the argument held at the call.
    fn write_back(
        &mut self,
        parameter: &Parameter,
        argument: &Expr,
        cells: &[usize],
        before: &[Option<Number>],
    ) -> Option<()> {
        let has_changed = |at: usize| self.memory[cells[at]] != before[at];
        let Some(value) = self.read(&self.variables[&parameter.variable]) else {
            // An argument that is not written keeps its value, if nothing else has a claim on it.
            return (argument.ty == parameter.ty && !(0..cells.len()).any(has_changed))
                .then_some(());
        };
        let value = convert(&parameter.ty, &argument.ty, &value)?;
        // In memory, a scalar that has its old value need not be written.
        let is_open = |at: usize| has_changed(at) && before[at] == Some(value[at]);
        if argument.is_in_memory() && (0..cells.len()).any(is_open) {
            return None;
        }
        self.write(argument, cells, value);
        Some(())
    }
}

fn each(op: &str, scalar: Scalar, left: &[Number], right: &[Number]) -> Option<Vec<Number>> {
    left.iter().zip(right).map(|(&a, &b)| binary(op, scalar, a, b)).collect()
}
