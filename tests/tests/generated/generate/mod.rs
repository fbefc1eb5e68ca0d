//! Makes a random program from a seed.
//!
//! Invariant: every program compiles and ends.

mod expression;
mod literal;
mod place;
mod statement;

use crate::program::{
    BUFFERS, ELEMENTS, Expr, Function, HASH, Kind, Memory, Mode, Parameter, Program,
};
use crate::program::{Stmt, StmtKind, THREADS, Traits};
use crate::random::Random;
use crate::types::{Number, ONE, Scalar, Shape, Struct, Type};
use std::rc::Rc;

/// The most scalars in one type, but for a few long arrays.
const TYPE_SIZE: usize = 24;

/// Endlessly many programs, of which most are well defined.
pub fn programs(seed: u64) -> impl Iterator<Item = Program> {
    let (mut random, traits) = (Random(seed), Traits::of_seed(seed));
    std::iter::repeat_with(move || Generator::new(Random(random.next()), traits).program())
}

/// A variable in scope, or `this`.
#[derive(Clone)]
struct Named {
    expr: Expr,
    is_writable: bool,
}

struct Generator {
    random: Random,
    traits: Traits,
    scalars: Vec<Scalar>,
    structs: Vec<Rc<Struct>>,
    /// The types of most variables. With few, more of them can be passed and assigned to another.
    common_types: Vec<Type>,
    functions: Vec<Function>,
    scope: Vec<Named>,
    variable_count: usize,
    /// The result of the function that is being made.
    result: Type,
    /// How many calls that function may still make, which bounds its size once they are inlined.
    calls_left: usize,
    /// Whether expressions may touch buffers and have effects, which those of statics may not.
    is_in_function: bool,
    can_break: bool,
    can_continue: bool,
}

impl Generator {
    fn new(random: Random, traits: Traits) -> Self {
        use Scalar::*;
        let mut scalars = vec![Bool, Int, Int, Uint, Uint, Float, Float];
        if traits.has_all_widths {
            scalars.extend([Int16, Uint16, Int64, Uint64]);
        }
        Self {
            random,
            traits,
            scalars,
            structs: Vec::new(),
            common_types: Vec::new(),
            functions: Vec::new(),
            scope: Vec::new(),
            variable_count: HASH + 1,
            result: Type::Void,
            calls_left: 0,
            is_in_function: false,
            can_break: false,
            can_continue: false,
        }
    }

    fn program(mut self) -> Program {
        for id in 0..self.random.below(3) {
            let fields = (0..self.random.between(1, 4)).map(|_| self.field()).collect();
            self.structs.push(Rc::new(Struct { id, fields }));
        }
        self.common_types = (0..2).map(|_| self.ty()).chain([Type::UINT]).collect();
        let mut statics =
            vec![StmtKind::Declare(HASH).of(vec![Expr::filled(&Type::UINT, 1)], vec![])];
        for _ in 0..self.random.below(3) {
            statics.push(self.declaration());
        }
        let (mut stored, mut assignments) = (Vec::new(), Vec::new());
        self.is_in_function = true;
        for id in 0..self.random.pick(&[0, 0, 0, 1, 1, 2]) {
            let ty = self.ty();
            let (expr, value) = (Kind::Stored(id).of(&ty, Vec::new()), self.initializer(&ty));
            let (first, named) = self.declare(&ty, false);
            self.scope.pop();
            assignments.push(StmtKind::Declare(first).of(vec![value], Vec::new()));
            assignments.push(Kind::Assign("").of(&ty, vec![expr.clone(), named]).statement());
            self.scope.push(Named { expr, is_writable: true });
            stored.push((
                ty,
                self.random.pick(&[Memory::Groupshared, Memory::Buffer, Memory::Buffer]),
            ));
        }
        for _ in 0..self.random.below(4) {
            let function = self.function();
            self.functions.push(function);
        }
        let main = self.main(assignments);
        self.functions.push(main);
        let mut contents = |(_, scalar, shape): (_, Scalar, Shape)| {
            (0..ELEMENTS * shape.count()).map(|_| self.number(scalar)).collect()
        };
        let buffers = (0..THREADS).map(|_| BUFFERS.map(&mut contents)).collect();
        Program {
            traits: self.traits,
            structs: self.structs,
            statics,
            stored,
            functions: self.functions,
            buffers,
        }
    }

    fn function(&mut self) -> Function {
        let (outer, mut body) = (self.scope.len(), Vec::new());
        let owner = (!self.structs.is_empty() && self.random.percent(30))
            .then(|| Type::Struct(self.random.pick(&self.structs)));
        if let Some(owner) = &owner {
            self.scope.push(Named { expr: Kind::This.of(owner, Vec::new()), is_writable: true });
        }
        self.calls_left = 1;
        // A method is declared inside its struct, before that and all later ones are complete.
        let complete = match &owner {
            Some(Type::Struct(definition)) => definition.id,
            _ => self.structs.len(),
        };
        let (structs, common_types) = (self.structs.clone(), self.common_types.clone());
        self.structs.truncate(complete);
        self.common_types.retain(|ty| owner.is_none() || ty.numeric().is_some());
        let mut parameters = Vec::new();
        for _ in 0..self.random.between(1, 3) {
            let (ty, mode) = (
                self.ty(),
                self.random.pick(&[Mode::In, Mode::In, Mode::InOut, Mode::InOut, Mode::Out]),
            );
            let first = (mode == Mode::Out).then(|| self.expression(&ty, 1));
            let condition = (first.is_some() && self.random.percent(35))
                .then(|| self.comparison(Shape::Scalar, 1));
            let (variable, named) = self.declare(&ty, true);
            let first = first.map(|first| Kind::Assign("").of(&ty, vec![named, first]).statement());
            if let Some(condition) = condition {
                // It may stay unwritten, so nothing reads it.
                self.scope.pop();
                body.push(
                    StmtKind::If.of(vec![condition], vec![Vec::from_iter(first), Vec::new()]),
                );
            } else {
                body.extend(first);
            }
            parameters.push(Parameter { variable, ty, mode });
        }
        self.result = match self.ty() {
            ty if ty.element().is_some() && ty.numeric().is_none() => Type::Void,
            ty => ty,
        };
        (self.structs, self.common_types) = (structs, common_types);
        let count = self.random.between(1, 3);
        body.extend(self.statements(count, 2));
        body.extend(self.observations(outer));
        let result = (self.result != Type::Void).then(|| self.expression(&self.result.clone(), 2));
        self.scope.truncate(outer);
        Function { owner, parameters, body, result }
    }

    fn main(&mut self, mut body: Vec<Stmt>) -> Function {
        (self.result, self.calls_left) = (Type::Void, 3);
        // The driver is slow to compile buffer accesses, so most unknown values come from these.
        for scalar in [Scalar::Uint, Scalar::Int] {
            let value = self.buffer_element(0, 0).cast(&Type::Numeric(scalar, Shape::Vector(4)));
            let (id, _) = self.declare(&value.ty, true);
            body.push(StmtKind::Declare(id).of(vec![value], Vec::new()));
        }
        body.extend((0..self.random.between(1, 3)).map(|_| self.declaration()));
        let count = self.random.between(3, 6);
        body.extend(self.statements(count, 3));
        body.extend(self.call(None, 1).map(Expr::statement));
        body.extend(self.observations(0));
        Function { owner: None, parameters: Vec::new(), body, result: None }
    }

    /// Brings a new variable into scope.
    fn declare(&mut self, ty: &Type, is_writable: bool) -> (usize, Expr) {
        let (id, expr) = (self.variable_count, Kind::Variable(self.variable_count).of(ty, vec![]));
        self.variable_count += 1;
        self.scope.push(Named { expr: expr.clone(), is_writable });
        (id, expr)
    }

    fn scalar(&mut self) -> Scalar {
        self.random.pick(&self.scalars)
    }

    fn shape(&mut self) -> Shape {
        match self.random.below(20) {
            0..10 => Shape::Scalar,
            10..17 => Shape::Vector(self.random.between(2, 4)),
            17 => Shape::Matrix(self.random.between(1, 4), self.random.between(1, 2)),
            _ => Shape::Matrix(self.random.between(2, 3), self.random.between(2, 3)),
        }
    }

    fn ty(&mut self) -> Type {
        if !self.common_types.is_empty() && self.random.percent(65) {
            return self.random.pick(&self.common_types);
        }
        // Longer than any array that is split into its elements.
        if self.random.percent(2) {
            return Type::Array(
                Rc::new(Type::scalar(self.scalar())),
                self.random.pick(&[17, 33, 70]),
            );
        }
        let ty = match self.random.below(10) {
            0 | 1 => Type::Array(Rc::new(self.ty()), self.random.between(1, 4)),
            2 | 3 if !self.structs.is_empty() => Type::Struct(self.random.pick(&self.structs)),
            _ => Type::Numeric(self.scalar(), self.shape()),
        };
        if ty.size() <= TYPE_SIZE { ty } else { self.ty() }
    }

    fn field(&mut self) -> (Type, Option<u32>) {
        if self.random.percent(20) {
            let scalar = self.random.pick(&[Scalar::Int, Scalar::Uint]);
            return (Type::scalar(scalar), Some(self.random.pick(&[1, 3, 7, 12, 19, 32])));
        }
        (self.ty(), None)
    }

    /// Mostly small numbers, and those at the edges of the type.
    fn number(&mut self, scalar: Scalar) -> Number {
        let small = self.random.below(9) as Number - 2;
        match (scalar, self.random.below(10)) {
            (Scalar::Bool, _) => small & 1,
            (Scalar::Float, 0..6) => small * ONE,
            (Scalar::Float, _) => (self.random.below(65) as Number - 32) * ONE / 4,
            (_, 0..6) => scalar.wrap(small),
            (_, 6) => scalar.wrap((1 << (scalar.bits() - 1)) - self.random.below(2) as Number),
            (_, 7) => scalar.wrap(1 << self.random.below(scalar.bits() as usize)),
            _ => scalar.wrap(self.random.next().into()),
        }
    }
}
