//! Constants, specialization constants, strings and extended instruction sets.
//!
//! Invariant: each is declared once, after all that it refers to.

use super::forms::Holds;
use super::{Id, Writer};
use crate::hash::{HashMap, HashSet};
use crate::ir::{self, Constant, TypeId, Value};
use crate::ops::ScalarType;
use spirv::{Decoration, Op};

/// The parts that fit in one instruction.
pub(super) const MAX_PARTS: usize = super::words::MAX_WORDS - 3;

pub(super) struct Constants {
    /// By index among the module's constants.
    ids: Vec<Id>,
    spec: Vec<Id>,
    /// The specialization constants, and the composites that hold one.
    specialized: HashSet<Id>,
    small: [Id; 32],
    /// Scalars, and vectors of equal components.
    numbers: HashMap<(TypeId, u64), Id>,
    undefined: HashMap<Id, Id>,
    strings: HashMap<String, Id>,
    sets: Vec<(String, Id)>,
}

impl Constants {
    pub(super) fn new(module: &ir::Module) -> Self {
        Self {
            ids: vec![0; module.constants.len()],
            spec: vec![0; module.spec_constants.len()],
            specialized: HashSet::default(),
            small: [0; 32],
            numbers: HashMap::default(),
            undefined: HashMap::default(),
            strings: HashMap::default(),
            sets: Vec::new(),
        }
    }
}

/// The literal words of a number, and how many of them count.
pub(super) fn literal_words(scalar: ScalarType, bits: u64) -> ([u32; 2], usize) {
    let low = if scalar == ScalarType::I16 { bits as i16 as u32 } else { bits as u32 };
    ([low, (bits >> 32) as u32], if scalar.size() == 8 { 2 } else { 1 })
}

impl<'a> Writer<'a> {
    pub(super) fn as_constant(&self, value: Value) -> Option<&'a Constant> {
        Some(&self.module.constants[value.as_constant()?].1)
    }

    pub(super) fn as_scalar(&self, value: Value) -> Option<u64> {
        match self.as_constant(value)? {
            Constant::Scalar(bits) => Some(*bits),
            _ => None,
        }
    }

    /// The id of a constant, or the word of a literal.
    pub(super) fn constant(&mut self, value: Value) -> Id {
        let Some(index) = value.as_constant() else {
            return self.fail("this operand must be a constant");
        };
        if self.constants.ids[index] != 0 {
            return self.constants.ids[index];
        }
        let (ty, constant) = &self.module.constants[index];
        let id = match constant {
            Constant::Literal(word) => return *word,
            Constant::Global(global) => return self.variable(*global).id,
            Constant::String(text) => self.string(text),
            Constant::Scalar(bits) if ty.lanes().is_some() => self.number(*ty, *bits),
            Constant::Spec(index) => self.spec_constant(*index as usize),
            Constant::Undefined => self.undefined(*ty),
            _ if self.holds_address(*ty) => return self.build_with_addresses(*ty, constant),
            Constant::Composite(parts) => self.composite_constant(*ty, parts),
            Constant::Scalar(_) | Constant::Zero => self.null(*ty),
        };
        self.constants.ids[index] = id;
        id
    }

    fn holds_address(&mut self, ty: TypeId) -> bool {
        let form = self.logical(ty);
        self.define_addresses();
        self.forms.get(form).holds.has(Holds::ADDRESS)
    }

    /// SPIR-V has no constant addresses, so what holds one is built where it is used.
    fn build_with_addresses(&mut self, ty: TypeId, constant: &Constant) -> Id {
        let Constant::Composite(parts) = constant else { return self.zero(ty) };
        let parts: Vec<Id> = parts.iter().map(|&part| self.constant(part)).collect();
        let ty = self.type_id(ty);
        self.compute(Op::CompositeConstruct, ty, &parts)
    }

    fn zero(&mut self, ty: TypeId) -> Id {
        if !self.holds_address(ty) || self.is_hopeless() {
            return self.null(ty);
        }
        let (types, id) = (&self.module.types, self.type_id(ty));
        let Some(count) = types.part_count(ty) else {
            let bits = self.number(TypeId::vector(ScalarType::U32, 2), 0);
            return self.compute(Op::Bitcast, id, &[bits]);
        };
        if !self.within_limit(count as usize, MAX_PARTS, "elements in one value") {
            return id;
        }
        let parts = match types.get(ty) {
            ir::Type::Array(element, _) => vec![self.zero(element); count as usize],
            _ => (0..count).map(|index| self.zero(types.part(ty, index))).collect(),
        };
        self.compute(Op::CompositeConstruct, id, &parts)
    }

    fn null(&mut self, ty: TypeId) -> Id {
        if ty.lanes().is_some() {
            return self.number(ty, 0);
        }
        let ty = self.type_id(ty);
        self.declare_value(Op::ConstantNull, ty, &[])
    }

    fn composite_constant(&mut self, ty: TypeId, parts: &[Value]) -> Id {
        self.within_limit(parts.len(), MAX_PARTS, "elements in one constant");
        if ty.lanes().is_some()
            && let Some(bits) = self.as_scalar(parts[0])
            && parts.iter().all(|&part| part == parts[0])
        {
            return self.number(ty, bits);
        }
        let ids = self.ids(parts);
        let specialized = &self.constants.specialized;
        let is_spec = !specialized.is_empty() && ids.iter().any(|id| specialized.contains(id));
        let op = if is_spec { Op::SpecConstantComposite } else { Op::ConstantComposite };
        let ty = self.type_id(ty);
        let id = self.declare_value(op, ty, &ids);
        if is_spec {
            self.constants.specialized.insert(id);
        }
        id
    }

    #[inline]
    pub(super) fn u32(&mut self, number: u32) -> Id {
        let index = number as usize;
        if index >= self.constants.small.len() {
            return self.number(TypeId::U32, number as u64);
        }
        if self.constants.small[index] == 0 {
            self.constants.small[index] = self.number(TypeId::U32, number as u64);
        }
        self.constants.small[index]
    }

    /// A scalar with these bits, or a vector of such scalars.
    pub(super) fn number(&mut self, ty: TypeId, bits: u64) -> Id {
        if let Some(&id) = self.constants.numbers.get(&(ty, bits)) {
            return id;
        }
        let type_id = self.type_id(ty);
        let id = match ty.lanes() {
            Some((ScalarType::Bool, 1)) => {
                let op = if bits == 0 { Op::ConstantFalse } else { Op::ConstantTrue };
                self.declare_value(op, type_id, &[])
            }
            Some((scalar, 1)) => {
                let (words, count) = literal_words(scalar, bits);
                self.declare_value(Op::Constant, type_id, &words[..count])
            }
            Some((scalar, count)) => {
                let parts = [self.number(TypeId::scalar(scalar), bits); 4];
                self.declare_value(Op::ConstantComposite, type_id, &parts[..count.into()])
            }
            None => self.fail("this value must be a scalar or a vector"),
        };
        self.constants.numbers.insert((ty, bits), id);
        id
    }

    pub(super) fn undefined(&mut self, ty: TypeId) -> Id {
        let ty = self.type_id(ty);
        self.define_addresses();
        if let Some(&id) = self.constants.undefined.get(&ty) {
            return id;
        }
        let id = self.declare_value(Op::Undef, ty, &[]);
        self.constants.undefined.insert(ty, id);
        id
    }

    fn spec_constant(&mut self, index: usize) -> Id {
        if self.constants.spec[index] != 0 {
            return self.constants.spec[index];
        }
        let constant = &self.module.spec_constants[index];
        let ty = self.type_id(constant.ty);
        let id = match constant.ty.lanes() {
            Some((scalar, _)) if scalar != ScalarType::Bool => {
                let (words, count) = literal_words(scalar, constant.default);
                self.declare_value(Op::SpecConstant, ty, &words[..count])
            }
            _ if constant.default == 0 => self.declare_value(Op::SpecConstantFalse, ty, &[]),
            _ => self.declare_value(Op::SpecConstantTrue, ty, &[]),
        };
        self.name(id, &constant.name);
        self.decorate(id, Decoration::SpecId, &[constant.id]);
        self.constants.spec[index] = id;
        self.constants.specialized.insert(id);
        id
    }

    pub(super) fn string(&mut self, text: &str) -> Id {
        if let Some(&id) = self.constants.strings.get(text) {
            return id;
        }
        let id = self.fresh();
        self.out.strings.add_text(Op::String, &[id], text);
        self.constants.strings.insert(text.to_owned(), id);
        id
    }

    pub(super) fn instruction_set(&mut self, name: &str) -> Id {
        if let Some(set) = self.constants.sets.iter().find(|set| set.0 == name) {
            return set.1;
        }
        if name.starts_with("NonSemantic.") {
            self.require_extension_before(6, "SPV_KHR_non_semantic_info");
        }
        let id = self.fresh();
        self.out.imports.add_text(Op::ExtInstImport, &[id], name);
        self.constants.sets.push((name.to_owned(), id));
        id
    }
}
