//! Prints a module as SPIR-V assembly.
//!
//! Invariant: `spirv-as` turns the text back into the same module, but for the numbers of its ids.

use super::Result;
use super::binary::{Binary, Instruction, join};
use crate::hash::{HashMap, HashSet};
use rspirv::binary::Disassemble;
use rspirv::dr::Operand;
use spirv::{Op, StorageClass};

/// A longer name says no more than a number, and names of nested types would grow without end.
const LONGEST_NAME: usize = 80;

/// The assembly text of a module, with the names that `spirv-dis` would give.
pub fn disassemble(words: &[u32]) -> Result<String> {
    let binary = Binary::parse(words)?;
    let mut printer =
        Printer { binary: &binary, names: HashMap::default(), taken: HashSet::default() };
    binary.instructions.iter().for_each(|instruction| printer.choose_name(instruction));
    let [_, version, generator, bound, _] = *binary.header;
    let [_, major, minor, _] = version.to_be_bytes();
    let mut text = format!(
        "; SPIR-V\n; Version: {major}.{minor}\n; Generator: {generator:#010x}\n; Bound: {bound}\n"
    );
    text.extend(binary.instructions.iter().map(|instruction| printer.line(instruction)));
    Ok(text)
}

struct Printer<'a> {
    binary: &'a Binary<'a>,
    names: HashMap<u32, String>,
    taken: HashSet<String>,
}

impl Printer<'_> {
    fn name(&self, id: u32) -> String {
        self.names.get(&id).cloned().unwrap_or_else(|| id.to_string())
    }

    fn choose_name(&mut self, it: &Instruction) {
        let Some(wish) = self.natural_name(it) else { return };
        let id = it.result.unwrap_or(it.word(0));
        let mut name = wish.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let usable = name.starts_with(|c: char| !c.is_ascii_digit()) && name.len() <= LONGEST_NAME;
        if usable && !self.names.contains_key(&id) {
            if self.taken.contains(&name) {
                name = format!("{name}_{id}");
            }
            if self.taken.insert(name.clone()) {
                self.names.insert(id, name);
            }
        }
    }

    fn natural_name(&self, it: &Instruction) -> Option<String> {
        let part = |index| self.name(it.word(index));
        Some(match (it.op, it.words) {
            (Op::Name, _) => it.text().to_owned(),
            (Op::TypeVoid, _) => "void".into(),
            (Op::TypeBool, _) => "bool".into(),
            (Op::TypeInt, &[bits, signed]) => {
                let base = [(8, "char"), (16, "short"), (32, "int"), (64, "long")];
                let base = base.iter().find(|row| row.0 == bits)?.1;
                format!("{}{base}", if signed == 0 { "u" } else { "" })
            }
            (Op::TypeFloat, [16]) => "half".into(),
            (Op::TypeFloat, [32]) => "float".into(),
            (Op::TypeFloat, [64]) => "double".into(),
            (Op::TypeVector, &[_, length]) => format!("v{length}{}", part(0)),
            (Op::TypeMatrix, &[_, columns]) => format!("mat{columns}{}", part(0)),
            (Op::TypeArray, _) => format!("_arr_{}_{}", part(0), part(1)),
            (Op::TypeRuntimeArray, _) => format!("_runtimearr_{}", part(0)),
            (Op::TypePointer, &[class, _]) => {
                format!("_ptr_{:?}_{}", StorageClass::from_u32(class)?, part(1))
            }
            (Op::ConstantTrue, _) => "true".into(),
            (Op::ConstantFalse, _) => "false".into(),
            (Op::Constant, _) => {
                format!("{}_{}", self.name(it.ty?), self.number(it)?.replace('-', "n"))
            }
            _ => return None,
        })
    }

    fn line(&self, it: &Instruction) -> String {
        let result = it.result.map(|id| format!("%{} =", self.name(id))).unwrap_or_default();
        let mut parts = vec![format!("{result:>14} Op{:?}", it.op)];
        parts.extend(it.ty.map(|id| format!("%{}", self.name(id))));
        match self.number(it) {
            Some(number) => parts.push(number),
            None => parts.extend(it.operands.iter().map(|operand| self.operand(it, operand))),
        }
        parts.join(" ") + "\n"
    }

    fn operand(&self, it: &Instruction, operand: &Operand) -> String {
        if let Some(id) = operand.id_ref_any() {
            return format!("%{}", self.name(id));
        }
        match *operand {
            Operand::LiteralString(ref text) => {
                format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
            }
            Operand::LiteralExtInstInteger(number) => {
                let set = self.binary.definition(it.word(0)).map_or("", Instruction::text);
                let known =
                    rspirv::grammar::ext_inst_table(set).and_then(|it| it.lookup_opcode(number));
                known.map_or_else(|| number.to_string(), |known| known.opname.to_owned())
            }
            Operand::LiteralBit32(bits) if it.op == Op::Switch => self.case(it, bits.into()),
            Operand::LiteralBit64(bits) if it.op == Op::Switch => self.case(it, bits),
            Operand::Dim(dim) => format!("{dim:?}").trim_start_matches("Dim").to_owned(),
            _ => operand.disassemble(),
        }
    }

    fn case(&self, switch: &Instruction, bits: u64) -> String {
        let ty = self.binary.definition(switch.word(0)).and_then(|selector| selector.ty);
        ty.and_then(|ty| self.literal(ty, bits)).unwrap_or_else(|| bits.to_string())
    }

    /// The value of an instruction that defines a numeric constant.
    fn number(&self, it: &Instruction) -> Option<String> {
        let ty = it.ty.filter(|_| matches!(it.op, Op::Constant | Op::SpecConstant))?;
        self.literal(ty, join(it.word(0), it.word(1)))
    }

    fn literal(&self, ty: u32, bits: u64) -> Option<String> {
        let ty = self.binary.definition(ty)?;
        let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
        let decimal = |text: String| text.trim_end_matches(".0").to_owned();
        Some(match (ty.op, ty.words) {
            (Op::TypeInt, [_, 0]) => bits.to_string(),
            (Op::TypeInt, [64, _]) => (bits as i64).to_string(),
            (Op::TypeInt, _) => (bits as i32).to_string(),
            (Op::TypeFloat, [32]) if single.is_normal() || single == 0.0 => {
                decimal(format!("{single:?}"))
            }
            (Op::TypeFloat, [64]) if double.is_normal() || double == 0.0 => {
                decimal(format!("{double:?}"))
            }
            (Op::TypeFloat, [16]) => hex_float(bits, 5, 10),
            (Op::TypeFloat, [32]) => hex_float(bits, 8, 23),
            (Op::TypeFloat, [64]) => hex_float(bits, 11, 52),
            _ => return None,
        })
    }
}

/// The exact text of any float. Infinity and NaN have the exponent after the largest.
fn hex_float(bits: u64, exponent_bits: u32, fraction_bits: u32) -> String {
    let low = |value: u64, count: u32| value & ((1 << count) - 1);
    let sign = if bits >> (exponent_bits + fraction_bits) & 1 == 1 { "-" } else { "" };
    let (mut exponent, mut fraction) =
        (low(bits >> fraction_bits, exponent_bits) as i32, low(bits, fraction_bits));
    if exponent == 0 {
        if fraction == 0 {
            return format!("{sign}0x0p+0");
        }
        let shift = fraction_bits - fraction.ilog2();
        (exponent, fraction) = (1 - shift as i32, low(fraction << shift, fraction_bits));
    }
    let digits = format!(".{:016x}", fraction << (64 - fraction_bits));
    let bias = (1 << (exponent_bits - 1)) - 1;
    format!("{sign}0x1{}p{:+}", digits.trim_end_matches(['0', '.']), exponent - bias)
}
