//! Instructions as words, and the names and decorations of ids.
//!
//! Invariant: an instruction too long for its word count marks its section as overflowed.

use super::{Id, Writer};
use crate::ir::{self, Operands};
use spirv::{Decoration, Op};

pub(super) const MAX_WORDS: usize = 0xFFFF;
/// Longer names are cut: they only help a reader.
const MAX_NAME_BYTES: usize = 1024;

#[derive(Default)]
pub(super) struct Section {
    pub words: Vec<u32>,
    pub overflowed: bool,
}

impl Section {
    #[inline(always)]
    pub(super) fn add(&mut self, op: Op, operands: &[u32]) {
        self.start(op as u32, operands.len());
        self.words.extend_from_slice(operands);
    }

    /// An instruction whose operands are `head` and then `tail`.
    pub(super) fn add_joined(&mut self, opcode: u32, head: &[u32], tail: &[u32]) {
        self.start(opcode, head.len() + tail.len());
        self.words.extend_from_slice(head);
        self.words.extend_from_slice(tail);
    }

    /// An instruction that ends with a string.
    pub(super) fn add_text(&mut self, op: Op, head: &[u32], text: &str) {
        self.start(op as u32, head.len() + text.len() / 4 + 1);
        self.words.extend_from_slice(head);
        push_text(&mut self.words, text);
    }

    #[inline(always)]
    fn start(&mut self, opcode: u32, operands: usize) {
        self.overflowed |= operands >= MAX_WORDS;
        self.words.push((operands as u32 + 1) << 16 | opcode);
    }

    pub(super) fn append(&mut self, other: &Self) {
        self.words.extend_from_slice(&other.words);
        self.overflowed |= other.overflowed;
    }
}

/// Appends `text` as a literal string. A NUL would end it early, so it becomes a space.
pub(super) fn push_text(words: &mut Vec<u32>, text: &str) {
    let (bytes, mut word, mut at) = (text.as_bytes(), 0, 0);
    while at < bytes.len() {
        let byte = if bytes[at] == 0 { b' ' } else { bytes[at] };
        word |= (byte as u32) << (at % 4 * 8);
        at += 1;
        if at % 4 == 0 {
            words.push(word);
            word = 0;
        }
    }
    words.push(word);
}

/// The longest start of `text` that has at most `bytes` bytes.
pub(super) fn prefix(text: &str, bytes: usize) -> &str {
    let mut end = bytes.min(text.len());
    while !text.is_char_boundary(end) {
        end -= 1;
    }
    &text[..end]
}

impl Writer<'_> {
    /// Adds an instruction with a result to the current block.
    #[inline]
    pub(super) fn compute(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        let id = self.fresh();
        self.code.add_joined(op as u32, &[ty, id], operands);
        id
    }

    pub(super) fn declare_type(&mut self, op: Op, operands: &[u32]) -> Id {
        let id = self.fresh();
        self.out.declarations.add_joined(op as u32, &[id], operands);
        id
    }

    pub(super) fn declare_value(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        let id = self.fresh();
        self.out.declarations.add_joined(op as u32, &[ty, id], operands);
        id
    }

    pub(super) fn name(&mut self, id: Id, name: &str) {
        if !name.is_empty() {
            self.out.names.add_text(Op::Name, &[id], prefix(name, MAX_NAME_BYTES));
        }
    }

    pub(super) fn name_member(&mut self, id: Id, member: u32, name: &str) {
        if !name.is_empty() {
            self.out.names.add_text(Op::MemberName, &[id, member], prefix(name, MAX_NAME_BYTES));
        }
    }

    pub(super) fn decorate(&mut self, id: Id, kind: Decoration, literals: &[u32]) {
        self.out.annotations.add_joined(Op::Decorate as u32, &[id, kind as u32], literals);
    }

    pub(super) fn decorate_member(&mut self, id: Id, member: u32, kind: Decoration, with: &[u32]) {
        let head = [id, member, kind as u32];
        self.out.annotations.add_joined(Op::MemberDecorate as u32, &head, with);
    }

    /// Writes all but `left_out`, each once: inline SPIR-V may repeat the compiler's.
    pub(super) fn apply_all(
        &mut self,
        id: Id,
        member: Option<u32>,
        decorations: &[ir::Decoration],
        left_out: Option<Decoration>,
    ) {
        let decorations: Vec<_> = decorations.iter().map(ir::Decoration::to_spirv).collect();
        for (position, decoration) in decorations.iter().enumerate() {
            let (earlier, kind) =
                (&decorations[..position], Decoration::from_u32(decoration.number));
            if earlier.contains(decoration) || (kind.is_some() && kind == left_out) {
                continue;
            }
            if let (Some(kind), Operands::Literals(_)) = (kind, &decoration.operands)
                && earlier.iter().any(|other| other.number == decoration.number)
            {
                self.fail(format!("the decoration `{kind:?}` is given two values"));
            }
            self.apply(id, member, decoration);
        }
    }

    /// Writes a decoration on an id, or on a member of it.
    pub(super) fn apply(&mut self, id: Id, member: Option<u32>, decoration: &ir::Annotation) {
        if self.vulkan_memory_model && is_memory_qualifier(decoration) {
            return;
        }
        self.require_for_decoration(decoration);
        let op = match (&decoration.operands, member) {
            (Operands::Literals(_), None) => Op::Decorate,
            (Operands::Literals(_), Some(_)) => Op::MemberDecorate,
            (Operands::Strings(_), None) => Op::DecorateString,
            (Operands::Strings(_), Some(_)) => Op::MemberDecorateString,
            (Operands::Ids(_), None) => Op::DecorateId,
            (Operands::Ids(_), Some(_)) => {
                self.fail("SPIR-V cannot decorate a member of a struct with an id");
                return;
            }
        };
        let operands = self.operand_words(&decoration.operands);
        let head: &[u32] = match member {
            None => &[id, decoration.number],
            Some(member) => &[id, member, decoration.number],
        };
        self.out.annotations.add_joined(op as u32, head, &operands);
    }

    /// The operands of a decoration or an execution mode.
    pub(super) fn operand_words(&mut self, operands: &Operands) -> Vec<u32> {
        match operands {
            Operands::Literals(literals) => literals.clone(),
            Operands::Ids(values) => values.iter().map(|&value| self.constant(value)).collect(),
            Operands::Strings(strings) => {
                let mut words = Vec::new();
                strings.iter().for_each(|text| push_text(&mut words, text));
                words
            }
        }
    }
}

/// Whether the Vulkan memory model says this on each access instead of in a decoration.
fn is_memory_qualifier(decoration: &ir::Annotation) -> bool {
    decoration.number == Decoration::Coherent as u32
        || decoration.number == Decoration::Volatile as u32
}
