//! Splits words into instructions, and checks them against the grammar.
//!
//! Invariant: every instruction of a [`Binary`] has the operands that its opcode requires, and
//! every id that it uses is defined once. `rspirv` panics on an instruction that overruns the file
//! and on some `OpSpecConstantOp`s, so it gets one framed instruction at a time.

use super::{InvalidModule, Result, damaged};
use crate::hash::HashMap;
use rspirv::binary::{Consumer, ParseAction};
use rspirv::dr::{self, Operand};
use spirv::{Capability, Op};

const HEADER_WORDS: usize = 5;

pub(super) struct Instruction<'a> {
    pub op: Op,
    pub ty: Option<u32>,
    pub result: Option<u32>,
    /// The words after the type and the result.
    pub words: &'a [u32],
    /// The same, decoded. Numbers whose width depends on a type are left as single words.
    pub operands: Vec<Operand>,
}

impl Instruction<'_> {
    /// The word at `index`, or zero for an optional operand that is absent.
    pub(super) fn word(&self, index: usize) -> u32 {
        self.words.get(index).copied().unwrap_or(0)
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = u32> {
        self.operands.iter().filter_map(Operand::id_ref_any)
    }

    /// The first string among the operands.
    pub(super) fn text(&self) -> &str {
        let text = self.operands.iter().find_map(|operand| match operand {
            Operand::LiteralString(text) => Some(text.as_str()),
            _ => None,
        });
        text.unwrap_or_default()
    }
}

pub(super) struct Binary<'a> {
    pub header: &'a [u32; HEADER_WORDS],
    pub instructions: Vec<Instruction<'a>>,
    definitions: HashMap<u32, usize>,
}

pub(super) fn not_spirv() -> InvalidModule {
    InvalidModule("this is not a SPIR-V module: it does not start with 0x07230203".into())
}

impl<'a> Binary<'a> {
    pub(super) fn parse(words: &'a [u32]) -> Result<Self> {
        if words.first() != Some(&spirv::MAGIC_NUMBER) {
            return Err(not_spirv());
        }
        let (header, mut rest) =
            words.split_first_chunk().ok_or_else(|| damaged("it ends inside its header"))?;
        let mut binary = Self { header, instructions: Vec::new(), definitions: HashMap::default() };
        while let Some(&first) = rest.first() {
            let at = 4 * (words.len() - rest.len());
            let fault = |what: &str| damaged(format_args!("the instruction at byte {at} {what}"));
            let (own, after) = match rest.split_at_checked((first >> 16) as usize) {
                Some(([], _)) => return Err(fault("has a length of zero")),
                Some(parts) => parts,
                None => return Err(fault("runs past the end of the file")),
            };
            let op = Op::from_u32(first & 0xFFFF)
                .ok_or_else(|| fault(&format!("has the unknown opcode {}", first & 0xFFFF)))?;
            let instruction = (binary.decode(op, own))
                .ok_or_else(|| fault(&format!("is an Op{op:?} with the wrong operands")))?;
            if let Some(id) = instruction.result {
                let again = binary.definitions.insert(id, binary.instructions.len()).is_some();
                if again || id == 0 || id >= header[3] {
                    return Err(fault(&format!("defines %{id}, which is taken or out of bounds")));
                }
            }
            binary.instructions.push(instruction);
            rest = after;
        }
        binary.check_complete()?;
        Ok(binary)
    }

    pub(super) fn definition(&self, id: u32) -> Option<&Instruction<'a>> {
        self.definitions.get(&id).map(|&index| &self.instructions[index])
    }

    /// Notices a file that was cut between two instructions.
    fn check_complete(&self) -> Result<()> {
        let count = |op| self.instructions.iter().filter(|it| it.op == op).count();
        if count(Op::MemoryModel) != 1 || count(Op::Function) != count(Op::FunctionEnd) {
            return Err(damaged("it is incomplete"));
        }
        let links =
            |it: &Instruction| it.op == Op::Capability && it.word(0) == Capability::Linkage as u32;
        if count(Op::EntryPoint) == 0 && !self.instructions.iter().any(links) {
            return Err(damaged("it has no entry point"));
        }
        let mut used = self.instructions.iter().flat_map(|it| it.ids().chain(it.ty));
        match used.find(|id| !self.definitions.contains_key(id)) {
            Some(id) => Err(damaged(format_args!("%{id} is used but never defined"))),
            None => Ok(()),
        }
    }

    fn decode(&self, op: Op, all: &'a [u32]) -> Option<Instruction<'a>> {
        let (ty, result, operands) = match (op, &all[1..]) {
            (Op::Constant | Op::SpecConstant, &[ty, result, ref value @ ..]) => {
                let operands = value.iter().copied().map(Operand::LiteralBit32).collect();
                (!value.is_empty()).then_some((Some(ty), Some(result), operands))?
            }
            (Op::SpecConstantOp, &[ty, result, inner, ref rest @ ..]) => {
                (Some(ty), Some(result), spec_constant_operands(Op::from_u32(inner)?, rest))
            }
            (Op::Switch, &[selector, default, ref cases @ ..]) => {
                (None, None, self.switch_operands(selector, default, cases)?)
            }
            // Source text may be in any encoding, and may be split inside a character.
            (Op::SourceContinued, text) => (None, None, vec![lossy_string(text)]),
            (Op::String, &[result, ref text @ ..]) => {
                (None, Some(result), vec![lossy_string(text)])
            }
            (Op::Source, &[language, version, file, ref text @ ..]) if !text.is_empty() => {
                let head = [4 << 16 | op as u32, language, version, file];
                let mut operands = decode_with_grammar(&head)?.operands;
                operands.push(lossy_string(text));
                (None, None, operands)
            }
            _ => decode_with_grammar(all).map(|it| (it.result_type, it.result_id, it.operands))?,
        };
        let words = &all[1 + usize::from(ty.is_some()) + usize::from(result.is_some())..];
        Some(Instruction { op, ty, result, words, operands })
    }

    fn switch_operands(&self, selector: u32, default: u32, cases: &[u32]) -> Option<Vec<Operand>> {
        let wide = self.definition(self.definition(selector)?.ty?)?.word(0) == 64;
        let mut operands = vec![Operand::IdRef(selector), Operand::IdRef(default)];
        for case in cases.chunks(if wide { 3 } else { 2 }) {
            operands.extend(match (wide, case) {
                (false, &[value, target]) => [Operand::LiteralBit32(value), Operand::IdRef(target)],
                (true, &[low, high, target]) => {
                    [Operand::LiteralBit64(join(low, high)), Operand::IdRef(target)]
                }
                _ => return None,
            });
        }
        Some(operands)
    }
}

pub(super) fn join(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

fn spec_constant_operands(inner: Op, words: &[u32]) -> Vec<Operand> {
    let ids = match inner {
        Op::CompositeExtract => 1,
        Op::CompositeInsert | Op::VectorShuffle => 2,
        _ => words.len(),
    };
    let operands = words.iter().enumerate().map(|(index, &word)| {
        if index < ids { Operand::IdRef(word) } else { Operand::LiteralBit32(word) }
    });
    std::iter::once(Operand::LiteralSpecConstantOpInteger(inner)).chain(operands).collect()
}

fn lossy_string(words: &[u32]) -> Operand {
    let bytes = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
    Operand::LiteralString(String::from_utf8_lossy(&bytes.collect::<Vec<_>>()).into_owned())
}

fn decode_with_grammar(instruction: &[u32]) -> Option<dr::Instruction> {
    let header = [spirv::MAGIC_NUMBER, 0, 0, 0, 0];
    let bytes: Vec<u8> = header.iter().chain(instruction).flat_map(|it| it.to_le_bytes()).collect();
    let mut only = OnlyInstruction(None);
    rspirv::binary::parse_bytes(&bytes, &mut only).ok()?;
    only.0
}

struct OnlyInstruction(Option<dr::Instruction>);

impl Consumer for OnlyInstruction {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, _: dr::ModuleHeader) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: dr::Instruction) -> ParseAction {
        self.0 = Some(instruction);
        ParseAction::Continue
    }
}
