//! Hands each instruction to the code for its kind, and writes those on composites.
//!
//! Invariant: an instruction whose operands are all constant has one of them hidden, since the builder
//! has folded all that cannot fail.

use super::Writer;
use super::expressions::Level;
use crate::ir::{Inst, Op, Type, TypeId, Value};
use crate::ops::{Effect, Primop, ScalarType};

pub(super) const LANES: [char; 4] = ['x', 'y', 'z', 'w'];

/// The text of a value, and how tightly it binds.
pub(super) type Text = (String, Level);

impl Writer<'_> {
    pub(super) fn instruction(&mut self, inst: &Inst, arguments: &[Value]) {
        let (result, ty) = (Value(inst.results.start), self.body.result_type(inst));
        let text = match inst.op {
            Op::Variable => return self.variable(inst, result),
            Op::Access | Op::Resource(_) | Op::Contents | Op::Counter => {
                return self.reference(inst.op, result, arguments);
            }
            Op::Load => return self.load(result, arguments[0]),
            Op::Store => return self.store(arguments[0], arguments[1]),
            Op::Atomic(op) => return self.atomic(op, result, arguments),
            Op::Barrier(barrier) => return self.barrier(barrier),
            Op::Image(op, parts) => return self.texture_access(op, parts, result, arguments),
            Op::Insert(index) => return self.insert(result, ty, index, arguments),
            Op::Primop(op) if op.row().effect != Effect::Pure => {
                return self.primop_here(op, result, arguments);
            }
            Op::Select if !ty.is_scalar_or_vector() => {
                return self.select_composite(result, arguments);
            }
            Op::Inline(_) => return drop(self.refuse("inline SPIR-V or `printf`", "")),
            Op::Dereference(..) => {
                return drop(self.refuse("buffer addresses", "use a buffer with a binding"));
            }
            _ => self.pure(inst.op, ty, arguments),
        };
        self.define(result, text.0, text.1);
    }

    fn pure(&mut self, op: Op, ty: TypeId, arguments: &[Value]) -> Text {
        let is_run_time = |it: &Value| {
            self.function.values.get(it.index()).is_some_and(|it| it.sources.is_run_time)
        };
        let can_fail =
            matches!(op, Op::Unary(_) | Op::Binary(_) | Op::Convert | Op::Bitcast | Op::Primop(_));
        let mut arguments = arguments.to_vec();
        if can_fail && !arguments.iter().any(|it| is_run_time(it) || self.is_hidden_constant(*it)) {
            arguments[0] = self.hide(arguments[0]);
        }
        match (op, &arguments[..]) {
            (Op::Unary(op), &[a]) => self.unary(op, a),
            (Op::Binary(op), &[a, b]) => self.binary(op, a, b),
            (Op::Convert, &[a]) => self.convert(a, ty),
            (Op::Bitcast, &[a]) => {
                (format!("bitcast<{}>({})", self.type_name(ty), self.whole(a)), Level::Postfix)
            }
            (Op::Select, &[condition, a, b]) => (
                format!("select({}, {})", self.list(&[b, a]), self.whole(condition)),
                Level::Postfix,
            ),
            (Op::Primop(op), _) => self.on_matrices(op, ty, &arguments),
            (Op::Construct, _) => (self.construct(ty, &arguments), Level::Postfix),
            (Op::Extract(index), &[whole]) => {
                let selector = self.selector(self.type_of(whole), index);
                self.postfix(whole, &selector)
            }
            (Op::Shuffle(lanes), &[vector]) => {
                let count = ty.lanes().map_or(0, |(_, count)| count.into());
                let swizzle: String =
                    lanes[..count].iter().map(|&lane| LANES[lane as usize]).collect();
                self.postfix(vector, &format!(".{swizzle}"))
            }
            (Op::ExtractDynamic, &[whole, index]) => {
                let subscript = self.subscript(self.type_of(whole), index);
                (self.postfix(whole, &subscript).0, Level::Postfix)
            }
            (Op::BufferLength, &[buffer]) => {
                (format!("arrayLength(&{})", self.contents(buffer)), Level::Postfix)
            }
            (Op::NonUniform, &[value]) => (self.whole(value), self.level_of(value)),
            _ => (self.refuse(&format!("the operation `{op:?}`"), ""), Level::Name),
        }
    }

    /// An operation, with matrices in place of any that are arrays of their rows.
    fn on_matrices(&mut self, op: Primop, ty: TypeId, arguments: &[Value]) -> Text {
        let is_array = |this: &Self, ty| {
            matches!(this.module.types.get(ty), Type::Matrix(..)) && !this.is_matrix(ty)
        };
        let rows = |this: &Self, name: &str, ty| {
            let rows = 0..this.module.types.part_count(ty).unwrap_or(0);
            Vec::from_iter(rows.map(|row| format!("{name}[{row}]"))).join(", ")
        };
        let mut arguments = arguments.to_vec();
        for argument in &mut arguments {
            let ty = self.type_of(*argument);
            if is_array(self, ty) {
                let (array, matrix) = (self.repeatable(*argument), self.matrix_name(ty));
                let name = self.hidden(&format!("{matrix}({})", rows(self, &array, ty)));
                *argument = self.stand_in(ty, name);
            }
        }
        let text = self.primop(op, ty, &arguments);
        if !is_array(self, ty) {
            return text;
        }
        let matrix = self.hidden(&text.0);
        (format!("{}({})", self.type_name(ty), rows(self, &matrix, ty)), Level::Postfix)
    }

    /// Whether a constant is written as something that is known only at run time.
    fn is_hidden_constant(&self, value: Value) -> bool {
        let lacks_literal = |bits| !super::constants::has_literal(self.scalar_of(value), bits);
        matches!(self.module.as_constant(value), Some(crate::ir::Constant::Spec(_)))
            || self.module.as_scalar(value).is_some_and(lacks_literal)
    }

    /// A stand-in for `value` that WGSL does not evaluate ahead.
    fn hide(&mut self, value: Value) -> Value {
        let name = self.at_run_time(value, Level::Loose);
        self.stand_in(self.type_of(value), name)
    }

    fn postfix(&mut self, whole: Value, selector: &str) -> Text {
        let level = self.level_of(whole).max(Level::Postfix);
        (self.operand(whole, Level::Postfix) + selector, level)
    }

    /// What follows a `ty` to name a part of it.
    pub(super) fn selector(&mut self, ty: TypeId, index: u32) -> String {
        match self.module.types.get(ty) {
            Type::Struct(id) => format!(".{}", self.structure(id).1[index as usize]),
            Type::Vector(..) => format!(".{}", LANES[index as usize]),
            _ => format!("[{index}]"),
        }
    }

    /// The same for any index. WGSL refuses one that it knows to be out of range.
    pub(super) fn subscript(&mut self, ty: TypeId, index: Value) -> String {
        let count = self.module.types.part_count(ty).map_or(i32::MAX as u64, u64::from);
        match self.module.as_scalar(index).filter(|&index| index < count) {
            Some(index) => self.selector(ty, index as u32),
            None => format!("[{}]", self.index(index)),
        }
    }

    /// An index of 32 bits that is known only at run time.
    pub(super) fn index(&mut self, index: Value) -> String {
        let text = self.at_run_time(index, Level::Loose);
        if self.scalar_of(index).size() == 4 {
            text
        } else {
            format!("{}({text})", self.scalar_name(ScalarType::U32))
        }
    }

    /// `arguments` start with the composite and the part.
    fn insert(&mut self, result: Value, ty: TypeId, index: u32, arguments: &[Value]) {
        let whole = arguments[0];
        let is_spare = matches!(self.body.definition(whole), Some((Op::Insert(_), _)))
            && self.function.usage.get(whole.index()).is_some_and(|it| it.count == 1 && !it.is_far);
        let name = if is_spare { self.whole(whole) } else { self.copy(result, whole) };
        let text = format!("{name}{} = {}", self.selector(ty, index), self.whole(arguments[1]));
        self.line(text);
        self.set_name(result, name);
    }

    /// Declares a variable for `result` that starts as `first`.
    fn copy(&mut self, result: Value, first: Value) -> String {
        let (name, first) = (self.name_for(result), self.whole(first));
        self.line(format!("var {name} = {first}"));
        name
    }

    /// WGSL selects only between scalars and vectors.
    fn select_composite(&mut self, result: Value, arguments: &[Value]) {
        let (name, head) =
            (self.copy(result, arguments[2]), format!("if {}", self.whole(arguments[0])));
        let assignment = format!("{name} = {}", self.whole(arguments[1]));
        let statements = self.apart(|it| it.line(assignment));
        self.add_block(head, statements);
        self.set_name(result, name);
    }
}
