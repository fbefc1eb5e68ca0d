//! Random expressions of a given type.
//!
//! Invariant: operands are narrowed so that most runs are well defined: divisors are not zero,
//! and floats stay small and exact.

use super::Generator;
use crate::program::{Expr, Kind};
use crate::types::{Number, ONE, Scalar, Shape, Type};

const INTEGER_OPERATORS: [&str; 12] =
    ["+", "+", "-", "-", "*", "/", "%", "<<", ">>", "&", "|", "^"];
const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];
const FLOAT_FUNCTIONS: [&str; 7] = ["abs", "floor", "ceil", "trunc", "round", "frac", "saturate"];
const BIT_FUNCTIONS: [&str; 4] = ["countbits", "reversebits", "firstbithigh", "firstbitlow"];

impl Generator {
    /// `depth` bounds the nesting of operators.
    pub(super) fn expression(&mut self, ty: &Type, depth: usize) -> Expr {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty, 0) };
        let made = match (self.random.below(100), ty.numeric()) {
            (0..12, _) => None,
            (12..22, _) => self.call(Some(ty), depth),
            (22..27, _) if self.is_in_function => {
                self.place_of(ty, depth, true).map(|target| self.assignment_to(target, depth))
            }
            (27..29, _) if self.is_in_function => {
                let operands = vec![self.assignment(depth), self.expression(ty, depth)];
                Some(Kind::Sequence(",").of(ty, operands))
            }
            (29..36, _) if !matches!(ty, Type::Array(..)) => {
                let condition = self.comparison(Shape::Scalar, depth);
                let operands =
                    vec![condition, self.expression(ty, depth), self.expression(ty, depth)];
                Some(Kind::Conditional.of(ty, operands))
            }
            (36..46, _) => Some(self.cast(ty, depth)),
            (46..54, Some((_, shape))) if shape.count() > 1 => {
                Some(Kind::Construct.of(ty, self.pieces(ty, depth)))
            }
            (54..58, Some((scalar, Shape::Scalar | Shape::Vector(_)))) => {
                Some(self.swizzle(scalar, ty.size(), depth))
            }
            (_, Some((Scalar::Bool, shape))) => Some(self.logic(shape, depth)),
            (58..72, Some((scalar, shape))) => self.intrinsic(scalar, shape, depth),
            (_, Some((scalar, _))) => Some(self.arithmetic(ty, scalar, depth)),
            _ => None,
        };
        made.unwrap_or_else(|| self.leaf(ty, depth + 1))
    }

    /// An expression for where `ty` is expected, which may be converted without a cast.
    pub(super) fn converted(&mut self, ty: &Type, depth: usize) -> Expr {
        let Some((to, shape)) = ty.numeric().filter(|_| self.random.percent(25)) else {
            return self.expression(ty, depth);
        };
        if self.random.percent(40) {
            return Kind::Implicit.of(ty, vec![self.untyped_for(to, depth)]);
        }
        let from = Type::Numeric(self.scalar(), self.random.pick(&[shape, shape, Shape::Scalar]));
        let operand = self.expression(&from, depth);
        Kind::Implicit.of(ty, vec![convertible(operand, to)])
    }

    fn leaf(&mut self, ty: &Type, depth: usize) -> Expr {
        if self.random.percent(80) {
            if let Some(place) = self.place_of(ty, depth, false) {
                return place;
            }
            if let Some((to, shape)) = ty.numeric()
                && let Some(place) = self.place_where(depth, false, &|from| covers(from, shape))
            {
                return convertible(place, to).cast(ty);
            }
        }
        match ty.numeric() {
            Some((scalar, shape)) => {
                Kind::Literal((0..shape.count()).map(|_| self.number(scalar)).collect())
                    .of(ty, vec![])
            }
            None => Expr::filled(ty, 0),
        }
    }

    fn cast(&mut self, ty: &Type, depth: usize) -> Expr {
        let Some((to, shape)) = ty.numeric() else {
            let is_enough =
                |from: &Type| from != ty && from.numeric().is_none() && from.size() >= ty.size();
            let has_floats = |ty: &Type| ty.leaves().iter().any(|leaf| leaf.0 == Scalar::Float);
            let source =
                self.place_where(depth, false, &|from| is_enough(from) && !has_floats(from));
            let source = source.filter(|_| !has_floats(ty));
            let small = |this: &mut Self| this.expression(&Type::UINT, depth).with("&", 63);
            return source.unwrap_or_else(|| small(self)).cast(ty);
        };
        if self.random.percent(10) {
            return Kind::Cast.of(ty, vec![self.untyped_for(to, depth)]);
        }
        let wider = Type::Numeric(self.scalar(), self.shape());
        let from = if covers(&wider, shape) { wider } else { Type::Numeric(self.scalar(), shape) };
        convertible(self.expression(&from, depth), to).cast(ty)
    }

    fn swizzle(&mut self, scalar: Scalar, count: usize, depth: usize) -> Expr {
        let from = self.random.between(2, 4);
        let whole = self.expression(&Type::Numeric(scalar, Shape::Vector(from)), depth);
        let components = self.components(count, from, false);
        Kind::Swizzle(components).of(&Type::Numeric(scalar, Shape::of(count)), vec![whole])
    }

    pub(super) fn list(&mut self, ty: &Type) -> Expr {
        Kind::List.of(ty, self.pieces(ty, 0))
    }

    /// Operands that hold the scalars of `ty` between them, grouped without regard to its parts.
    fn pieces(&mut self, ty: &Type, depth: usize) -> Vec<Expr> {
        let (leaves, mut pieces, mut filled) = (ty.leaves(), Vec::new(), 0);
        while let Some(&(scalar, _)) = leaves.get(filled) {
            let run = leaves[filled..].iter().take_while(|leaf| leaf.0 == scalar).count();
            let shape = Shape::of(self.random.between(1, run.min(4)));
            if shape == Shape::Scalar && self.random.percent(10) {
                pieces.push(self.untyped_for(scalar, depth));
                filled += 1;
                continue;
            }
            let from = if self.random.percent(15) { self.scalar() } else { scalar };
            pieces.push(convertible(self.expression(&Type::Numeric(from, shape), depth), scalar));
            filled += shape.count();
        }
        pieces
    }

    pub(super) fn comparison(&mut self, shape: Shape, depth: usize) -> Expr {
        let (scalar, op) = (self.scalar().max(Scalar::Int), self.random.pick(&COMPARISONS));
        let ty = Type::Numeric(scalar, shape);
        let operands = if scalar.is_integer() && self.random.percent(30) {
            // Numbers that are often equal tell `<` from `<=`.
            vec![self.expression(&ty, depth).with("&", 1), self.expression(&ty, depth).with("&", 1)]
        } else {
            vec![self.expression(&ty, depth), self.promoted(&ty, depth)]
        };
        let result = Type::Numeric(Scalar::Bool, shape);
        let comparison = Kind::Binary(op).of(&result, operands);
        if self.random.percent(20) {
            Kind::Unary("!").of(&result, vec![comparison])
        } else {
            comparison
        }
    }

    fn logic(&mut self, shape: Shape, depth: usize) -> Expr {
        let ty = Type::Numeric(Scalar::Bool, shape);
        let (kind, count) = match (self.random.below(10), shape) {
            (0, _) => (Kind::Unary("!"), 1),
            (1..4, Shape::Scalar) => (Kind::Sequence(self.random.pick(&["&&", "||"])), 2),
            (1..3, _) => (Kind::Intrinsic(self.random.pick(&["and", "or"])), 2),
            (4, Shape::Scalar) => {
                let from = Type::Numeric(self.scalar(), self.shape());
                let name = self.random.pick(&["any", "all"]);
                return Kind::Intrinsic(name).of(&ty, vec![self.expression(&from, depth)]);
            }
            _ => return self.comparison(shape, depth),
        };
        kind.of(&ty, (0..count).map(|_| self.expression(&ty, depth)).collect())
    }

    pub(super) fn operator(&mut self, scalar: Scalar) -> &'static str {
        let count = if scalar == Scalar::Float { 5 } else { INTEGER_OPERATORS.len() };
        self.random.pick(&INTEGER_OPERATORS[..count])
    }

    fn arithmetic(&mut self, ty: &Type, scalar: Scalar, depth: usize) -> Expr {
        let (left, op) = (self.expression(ty, depth), self.operator(scalar));
        match self.random.below(16) {
            0 => Kind::Unary("-").of(ty, vec![left]),
            1 if scalar.is_integer() => Kind::Unary("~").of(ty, vec![left]),
            // Equal operands and neutral elements invite simplifications.
            2 if !matches!(op, "/" | "%" | "*") => left.clone().binary(op, left),
            3 | 4 if !matches!(op, "/" | "%") => {
                let unit = if scalar == Scalar::Float { ONE } else { 1 };
                let number = self.random.pick(&[0, 1, -1, 2]) * unit;
                let number = Expr::filled(ty, if unit == 1 { scalar.wrap(number) } else { number });
                if self.random.percent(50) {
                    left.binary(op, number)
                } else {
                    number.binary(op, left)
                }
            }
            _ => left.binary(op, self.right_operand(op, ty, depth)),
        }
    }

    pub(super) fn right_operand(&mut self, op: &str, ty: &Type, depth: usize) -> Expr {
        let is_float = matches!(ty, Type::Numeric(Scalar::Float, _));
        match op {
            "*" if is_float => self.factor(ty, depth),
            "/" | "%" if self.random.percent(40) => {
                Expr::filled(ty, self.random.pick(&[1, 2, 3, 4, 7, 16]))
            }
            "/" | "%" => self
                .expression(ty, depth)
                .with("|", 2)
                .with("&", !1 & low_mask(ty, self.random.percent(50))),
            _ => self.promoted(ty, depth),
        }
    }

    /// An operand that the usual conversions bring to `ty`, beside another that has it.
    fn promoted(&mut self, ty: &Type, depth: usize) -> Expr {
        let Some((to, shape)) = ty.numeric().filter(|_| self.random.percent(35)) else {
            return self.expression(ty, depth);
        };
        if to != Scalar::Bool && self.random.percent(30) {
            return Kind::Implicit.of(ty, vec![self.untyped_for(to, depth)]);
        } else if self.random.percent(25)
            && let Some(relaxed) = self.relaxed(ty, depth)
        {
            return relaxed;
        }
        let from = Some(self.scalar()).filter(|&from| to >= Scalar::Int && from.yields_to(to));
        let from = from.unwrap_or(to);
        let from = Type::Numeric(from, self.random.pick(&[shape, Shape::Scalar]));
        Kind::Implicit.of(ty, vec![convertible(self.expression(&from, depth), to)])
    }

    /// What a value of `ty` can be multiplied by: for floats, a small whole number.
    fn factor(&mut self, ty: &Type, depth: usize) -> Expr {
        match ty.numeric() {
            Some((Scalar::Float, _)) if self.random.percent(30) => {
                Expr::filled(ty, self.random.pick(&[ONE / 2, -ONE, 2 * ONE, 3 * ONE]))
            }
            Some((Scalar::Float, shape)) => {
                self.expression(&Type::Numeric(Scalar::Int, shape), depth).with("%", 4).cast(ty)
            }
            _ => self.expression(ty, depth),
        }
    }

    fn intrinsic(&mut self, scalar: Scalar, shape: Shape, depth: usize) -> Option<Expr> {
        let (ty, of) = (Type::Numeric(scalar, shape), |shape| Type::Numeric(scalar, shape));
        let first = self.expression(&ty, depth);
        let (name, operands) = match (self.random.below(12), scalar, shape) {
            (0 | 1, ..) => {
                (self.random.pick(&["min", "max"]), vec![first, self.expression(&ty, depth)])
            }
            (2, ..) => ("clamp", vec![first, Expr::filled(&ty, 0), Expr::filled(&ty, 3 * ONE)]),
            (3, ..) => ("mad", vec![first, self.factor(&ty, depth), self.expression(&ty, depth)]),
            (4, ..) => {
                ("select", vec![self.comparison(shape, depth), first, self.expression(&ty, depth)])
            }
            (5, _, Shape::Matrix(rows, columns)) => {
                ("transpose", vec![self.expression(&of(Shape::Matrix(columns, rows)), depth)])
            }
            (5..8, ..) => return Some(self.product(scalar, shape, depth)),
            (8, Scalar::Float, _) => ("step", vec![first, self.expression(&ty, depth)]),
            (_, Scalar::Float, _) => (self.random.pick(&FLOAT_FUNCTIONS), vec![first]),
            (8, Scalar::Int, _) => ("sign", vec![first]),
            (_, Scalar::Uint, Shape::Scalar | Shape::Vector(_)) => {
                (self.random.pick(&BIT_FUNCTIONS), vec![first])
            }
            _ => ("abs", vec![scalar.is_signed().then_some(first)?]),
        };
        Some(Kind::Intrinsic(name).of(&ty, operands))
    }

    /// A `dot` or `mul` whose result has this shape.
    fn product(&mut self, scalar: Scalar, shape: Shape, depth: usize) -> Expr {
        use Shape::{Matrix, Vector};
        let inner = self.random.between(2, 3);
        let (name, left, right) = match shape {
            Shape::Scalar => (self.random.pick(&["dot", "mul"]), Vector(inner), Vector(inner)),
            Vector(count) if self.random.percent(50) => {
                ("mul", Vector(inner), Matrix(inner, count))
            }
            Vector(count) => ("mul", Matrix(count, inner), Vector(inner)),
            Matrix(rows, columns) => ("mul", Matrix(rows, inner), Matrix(inner, columns)),
        };
        let of = |shape| Type::Numeric(scalar, shape);
        let operands = vec![self.expression(&of(left), depth), self.factor(&of(right), depth)];
        Kind::Intrinsic(name).of(&of(shape), operands)
    }
}

/// All ones in the integer type `ty`, or only its lowest bits.
fn low_mask(ty: &Type, is_whole: bool) -> Number {
    ty.numeric().filter(|_| is_whole).map_or(15, |(scalar, _)| scalar.wrap(-1))
}

/// Whether a cast takes `from` to `shape`.
fn covers(from: &Type, shape: Shape) -> bool {
    match (from.numeric().map(|(_, shape)| shape), shape) {
        (None, _) => false,
        (Some(Shape::Scalar), _) | (_, Shape::Scalar) => true,
        (Some(Shape::Vector(count)), Shape::Vector(kept)) => kept <= count,
        (Some(Shape::Matrix(rows, columns)), Shape::Matrix(r, c)) => r <= rows && c <= columns,
        (Some(from), _) => from.count() == shape.count(),
    }
}

/// `operand`, narrowed so that its conversion to `to` is exact and defined.
fn convertible(operand: Expr, to: Scalar) -> Expr {
    match operand.scalar() {
        from if from.is_integer() && to == Scalar::Float => operand.with("%", 23),
        Scalar::Float if to.is_integer() && !to.is_signed() => {
            Kind::Intrinsic("abs").of(&operand.ty.clone(), vec![operand])
        }
        _ => operand,
    }
}
