//! Specialization constants.
//!
//! Invariant: a module declares every constant of its pipeline, as wgpu refuses a value for one that it
//! lacks. Code reads a copy in a variable, so that nothing is evaluated when the pipeline is made.

use super::statements::Statement;
use super::{Section, Writer};
use crate::ops::{ScalarType, fold};
use crate::source::Span;

/// The keys under which wgpu takes the value of a specialization constant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OverrideKeys {
    /// Its id, or a name where WGSL has no such id.
    One(String),
    /// The low and the high word of its 64 bits.
    Words([String; 2]),
}

impl OverrideKeys {
    /// For the constant with this id and type.
    pub fn new(id: u32, scalar: ScalarType) -> Self {
        match scalar.size() {
            8 => Self::Words(["low", "high"].map(|word| format!("{}_{word}", name(id)))),
            _ => Self::One(if has_id(id) { id.to_string() } else { name(id) }),
        }
    }
}

fn has_id(id: u32) -> bool {
    id <= u16::MAX.into()
}

fn name(id: u32) -> String {
    format!("constant_{id}")
}

/// The type of the override for a constant of at most 32 bits.
fn widened(scalar: ScalarType) -> ScalarType {
    match scalar {
        ScalarType::I16 => ScalarType::I32,
        ScalarType::U16 => ScalarType::U32,
        ScalarType::F16 => ScalarType::F32,
        _ => scalar,
    }
}

impl Writer<'_> {
    /// Gives the ids and types of this module's own.
    pub(super) fn declare_overrides(&mut self) -> Vec<(u32, ScalarType)> {
        let own = &self.interface.spec_constants;
        let others = self
            .cx
            .options
            .peers
            .constants
            .iter()
            .filter(|it| own.iter().all(|own| own.id != it.0));
        let all: Vec<_> = own
            .iter()
            .map(|it| (it.id, it.scalar, it.default))
            .chain(others.map(|it| (it.0, it.1, 0)))
            .collect();
        for &(id, scalar, default) in &all {
            match OverrideKeys::new(id, scalar) {
                OverrideKeys::Words(names) => {
                    for (name, word) in names.iter().zip([default as u32, (default >> 32) as u32]) {
                        self.declare(
                            Section::Constants,
                            &format!("override {name}: u32 = {word}u;"),
                        );
                    }
                }
                OverrideKeys::One(_) => self.declare_override(
                    id,
                    widened(scalar),
                    fold::convert(scalar, widened(scalar), default),
                ),
            }
        }
        all.iter().map(|&(id, scalar, _)| (id, scalar)).collect()
    }

    fn declare_override(&mut self, id: u32, scalar: ScalarType, default: u64) {
        let is_finite = !scalar.is_float() || fold::to_f64(scalar, default).is_finite();
        let (ty, default) =
            (self.scalar_name(scalar), self.literal(scalar, if is_finite { default } else { 0 }));
        let attribute = if has_id(id) { format!("@id({id}) ") } else { String::new() };
        self.declare(
            Section::Constants,
            &format!("{attribute}override {}: {ty} = {default};", name(id)),
        );
    }

    /// The override itself, for the size of a group.
    pub(super) fn override_name(&self, index: u32) -> String {
        name(self.module.spec_constants[index as usize].id)
    }

    /// The variable that holds the specialization constant at `index`.
    pub(super) fn specialized(&mut self, index: u32) -> String {
        if let Some(name) = self.function.overrides.get(&index) {
            return name.clone();
        }
        let constant = &self.module.spec_constants[index as usize];
        let (scalar, ty) =
            (constant.ty.lanes().map_or(ScalarType::U32, |it| it.0), self.type_name(constant.ty));
        if scalar.is_float()
            && scalar.size() < 8
            && !fold::to_f64(scalar, constant.default).is_finite()
        {
            self.refuse("a specialization constant whose default is not finite", "");
        }
        let value = match OverrideKeys::new(constant.id, scalar) {
            OverrideKeys::Words(words) => {
                let (wide, [low, high]) = (
                    self.scalar_name(ScalarType::U64),
                    words.map(|word| self.at_start("word", &word)),
                );
                format!("bitcast<{ty}>({wide}({low}) | ({wide}({high}) << 32u))")
            }
            _ if scalar.size() == 2 => {
                format!("{ty}({})", self.at_start("wide", &name(constant.id)))
            }
            _ => name(constant.id),
        };
        let variable = self.at_start(&constant.name, &value);
        self.function.overrides.insert(index, variable.clone());
        variable
    }

    fn at_start(&mut self, wanted: &str, value: &str) -> String {
        let name = self.names.fresh(wanted);
        self.function.prologue.push(Statement::Line(format!("var {name} = {value}"), Span::NONE));
        name
    }
}
