//! Decides which values get a name, and which are written where they are used.
//!
//! ```text
//! %a = load @x      %b = add %a, 1       let t = x + 1;      `%b` waits for its one use, but
//! store @x, 0       store @y, %b         x = 0; y = t;       must be named before the store
//! ```
//!
//! Invariant: an expression that waits gives the same value at its use.

use super::Writer;
use super::locals::{Target, Usage};
use super::statements::Statement;
use crate::hash::HashMap;
use crate::ir::{GlobalId, TypeId, Value};
use crate::ops::ScalarType;
use crate::sema::tree::FunctionId;
use crate::source::Span;

/// An expression with more characters gets a name.
const LONGEST: usize = 72;
/// Further reads get a name at once, as each operand searches those that wait.
const MOST_WAITING: usize = 64;

/// How tightly an expression binds.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    /// Shifts, and bitwise and logical operators, which WGSL lets mix with no others.
    Loose,
    Relational,
    Sum,
    Product,
    Unary,
    Postfix,
    /// It costs nothing to repeat.
    #[default]
    Name,
}

/// What an expression depends on.
#[derive(Clone, Default)]
pub(super) struct Sources {
    /// If not, WGSL evaluates it when the module is made.
    pub is_run_time: bool,
    /// It reads memory that may be written.
    pub is_volatile: bool,
    /// The variables of loops that it reads.
    pub parameters: Vec<Value>,
}

#[derive(Clone, Default)]
pub(super) struct Expression {
    pub text: String,
    pub level: Level,
    pub sources: Sources,
    /// Of the instruction that computes it, while it waits.
    pub span: Option<Span>,
}

/// The state of the function that is being written.
#[derive(Default)]
pub(super) struct Function {
    /// By value.
    pub usage: Vec<Usage>,
    pub values: Vec<Expression>,
    /// The types of the values that follow those of the function.
    pub stand_ins: Vec<TypeId>,
    /// By label.
    pub targets: Vec<Target>,
    /// By function of the IR, the one that it was lowered from.
    pub sources: Vec<Option<FunctionId>>,
    /// Those of the open block.
    pub statements: Vec<Statement>,
    /// The volatile values that wait for their use.
    pub waiting: Vec<Value>,
    /// Of the operands that the current instruction has taken.
    pub taken: Sources,
    /// The variable of each input and output, and of each specialization constant that is used.
    pub varyings: HashMap<GlobalId, String>,
    pub overrides: HashMap<u32, String>,
    /// The variable of each loop parameter.
    pub loop_variables: HashMap<Value, String>,
    /// The variable with the ray of each ray query.
    pub rays: HashMap<Value, String>,
    /// Of a mesh shader.
    pub mesh: String,
    pub prologue: Vec<Statement>,
    /// The statement that returns.
    pub ending: String,
    pub is_in_continuing: bool,
    pub has_discard: bool,
    pub writes_resources: bool,
}

impl Writer<'_> {
    /// The text of an operand, in parentheses if it binds less tightly than `least`.
    pub(super) fn operand(&mut self, value: Value, least: Level) -> String {
        let Expression { text, level, sources, .. } = self.expression(value);
        self.function.waiting.retain(|&it| it != value);
        let taken = &mut self.function.taken;
        taken.is_run_time |= sources.is_run_time;
        taken.is_volatile |= sources.is_volatile;
        taken.parameters.extend(sources.parameters);
        if level < least { format!("({text})") } else { text }
    }

    pub(super) fn whole(&mut self, value: Value) -> String {
        self.operand(value, Level::Loose)
    }

    /// A comparison is in parentheses, or `a < b, c > d` would be read as a template.
    pub(super) fn list(&mut self, values: &[Value]) -> String {
        values.iter().map(|&value| self.operand(value, Level::Sum)).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn expression(&mut self, value: Value) -> Expression {
        if value.is_constant() {
            self.constant(value)
        } else {
            self.function.values[value.index()].clone()
        }
    }

    pub(super) fn level_of(&self, value: Value) -> Level {
        self.function.values.get(value.index()).map_or(Level::Unary, |it| it.level)
    }

    pub(super) fn scalar_of(&self, value: Value) -> ScalarType {
        self.type_of(value).lanes().map_or(ScalarType::F32, |(scalar, _)| scalar)
    }

    /// The text of an operand that may be repeated.
    pub(super) fn repeatable(&mut self, value: Value) -> String {
        if self.function.values.get(value.index()).is_some_and(|it| it.level < Level::Name) {
            self.settle(value);
        }
        self.operand(value, Level::Postfix)
    }

    /// A variable with the value of `text`, which WGSL does not evaluate ahead. It would refuse an
    /// overflow or a division by zero there, even in code that never runs.
    pub(super) fn hidden(&mut self, text: &str) -> String {
        let name = self.names.fresh("k");
        self.line(format!("var {name} = {text}"));
        self.function.taken.is_run_time = true;
        name
    }

    /// Makes an operand one that WGSL does not evaluate ahead, and gives its text.
    pub(super) fn at_run_time(&mut self, value: Value, least: Level) -> String {
        let is_hidden =
            self.function.values.get(value.index()).is_some_and(|it| it.sources.is_run_time);
        let text = self.operand(value, least);
        if is_hidden { text } else { self.hidden(&text) }
    }

    /// A new value that is the variable `name`.
    pub(super) fn stand_in(&mut self, ty: TypeId, name: String) -> Value {
        let value = Value::new(self.function.values.len());
        self.function.stand_ins.push(ty);
        self.function.values.push(Expression::default());
        self.set_name(value, name);
        value
    }

    /// Declares a name for `text`. In a `continuing` block naga's writers for Direct3D, Metal and GL
    /// evaluate a `let` anew at each use, after any store.
    pub(super) fn bind(&mut self, name: &str, text: &str) {
        let keyword = if self.function.is_in_continuing { "var" } else { "let" };
        self.line(format!("{keyword} {name} = {text}"));
    }

    /// Gives a value a name, here.
    pub(super) fn settle(&mut self, value: Value) {
        let (name, old) =
            (self.name_for(value), std::mem::take(&mut self.function.values[value.index()]));
        self.at(old.span.unwrap_or(self.span), |it| it.bind(&name, &old.text));
        self.function.waiting.retain(|&it| it != value);
        self.set_name(value, name);
        // naga sees through a `let`.
        self.function.values[value.index()].sources.is_run_time = old.sources.is_run_time;
    }

    /// Makes `value` a variable that does not change while the value is in use.
    pub(super) fn set_name(&mut self, value: Value, text: String) {
        let sources = Sources { is_run_time: true, ..Sources::default() };
        self.function.values[value.index()] =
            Expression { text, level: Level::Name, sources, span: None };
    }

    /// Must come before a statement that writes memory, once its operands are taken.
    pub(super) fn settle_reads(&mut self) {
        std::mem::take(&mut self.function.waiting).into_iter().for_each(|value| self.settle(value));
    }

    /// Gives `value` an expression of the operands that have been taken.
    pub(super) fn set(&mut self, value: Value, text: String, level: Level) {
        let sources = std::mem::take(&mut self.function.taken);
        self.function.values[value.index()] =
            Expression { text, level, sources, span: Some(self.span) };
    }

    /// The same, and names it unless it can wait for its use.
    pub(super) fn define(&mut self, value: Value, text: String, level: Level) {
        let (usage, is_volatile) =
            (&self.function.usage[value.index()], self.function.taken.is_volatile);
        let is_plain = level == Level::Name && !is_volatile;
        let can_wait =
            usage.count == 1 && !usage.is_far && (usage.name.is_none() || usage.is_passed);
        let is_crowded = is_volatile && self.function.waiting.len() >= MOST_WAITING;
        let needs_name = text.len() > LONGEST || is_crowded || !is_plain && !can_wait;
        self.set(value, text, level);
        if needs_name {
            self.settle(value);
        } else if is_volatile {
            self.function.waiting.push(value);
        }
    }

    /// The same, for what must happen just here.
    pub(super) fn define_here(&mut self, value: Value, text: String) {
        self.function.taken.is_run_time = true;
        self.set(value, text, Level::Postfix);
        self.settle(value);
    }
}
