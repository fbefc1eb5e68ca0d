//! Loops, in as few blocks as SPIR-V allows.
//!
//! Invariant: a loop's header takes the code up to its first branch, so a leading test ends it.

use super::control::control_mask;
use super::function::Slot;
use super::{Id, Writer};
use crate::ir::{self, BlockId, Hint, Inst, Label, Value};
use spirv::Op;

/// The length of a phi with two ways in.
const PHI_WORDS: usize = 7;

#[derive(Default)]
pub(super) struct LoopContext {
    /// The operands of `OpLoopMerge`, while the current block is a header that still lacks it.
    header: Option<[u32; 3]>,
    /// Where the innermost loop's `OpLoopMerge` has its continue target.
    target_word: usize,
    /// The block after the latest `if (c) break;`, and the depth that it is at.
    after_break: (Id, usize),
}

impl Writer<'_> {
    fn write_loop_merge(&mut self) -> bool {
        let Some(operands) = self.function.loops.header.take() else { return false };
        self.code.add(Op::LoopMerge, &operands);
        self.function.loops.target_word = self.code.words.len() - 2;
        true
    }

    /// Ends the current block if it is a loop's header. All other control flow starts with this.
    pub(super) fn close_header(&mut self) {
        if self.write_loop_merge() {
            let body = self.fresh();
            self.terminate(Op::Branch, &[body]);
            self.start_block(body);
        }
    }

    /// Writes `inst` as one branch, which needs no merge block, if it is `if (c) break;`.
    pub(super) fn conditional_break(&mut self, inst: &Inst, arguments: &[Value]) -> bool {
        let ir::Op::If(label, then, otherwise, _) = inst.op else { return false };
        let (Some(then), Some(otherwise)) = (self.bare_exit(then), self.bare_exit(otherwise))
        else {
            return false;
        };
        let (stays, leaves) = if then.0 == label { (then, otherwise) } else { (otherwise, then) };
        let leaves_loop = self.function.targets[leaves.0.index()].continuing.block != 0;
        if stays.0 != label || leaves.0 == label || !leaves_loop || inst.results.count != 0 {
            return false;
        }
        let (condition, values) = (self.id(arguments[0]), self.ids(leaves.1));
        let (out, next) = (self.add_exit(leaves.0, &values), self.fresh());
        let (yes, no) = if then.0 == label { (next, out) } else { (out, next) };
        self.write_loop_merge();
        self.terminate(Op::BranchConditional, &[condition, yes, no]);
        self.start_block(next);
        self.function.loops.after_break = (next, self.function.depth);
        true
    }

    pub(super) fn repetition(
        &mut self,
        label: Label,
        body: BlockId,
        continuing: BlockId,
        hint: Hint,
        first: &[Value],
    ) {
        let (entry, outer) = (self.edge(first), self.function.loops.target_word);
        let (header, next, merge) = (self.fresh(), self.fresh(), self.open(label));
        self.function.targets[label.index()].continuing.block = next;
        self.terminate(Op::Branch, &[header]);
        self.start_block(header);
        let (parameters, phis) = (self.body.block(body).parameters, self.code.words.len());
        for index in 0..parameters.count {
            // The second pair stands if no thread repeats the loop, and is overwritten otherwise.
            let (value, first) = (Value(parameters.start + index), entry[index as usize + 1]);
            let id = self.phi(value, &[first, entry[0], first, next]);
            self.function.set(value.0, Slot::Plain(id));
        }
        self.function.loops.header = Some([merge, next, control_mask(hint)]);
        self.block(body);

        let back = self.continuing(label, continuing);
        for index in 1..back.len() {
            let end = phis + index * PHI_WORDS;
            self.code.words[end - 2..end].copy_from_slice(&[back[index], back[0]]);
        }
        self.terminate(Op::Branch, &[header]);
        self.function.loops.target_word = outer;
    }

    /// Writes the continuing block, and gives the edge back to the header if any thread takes it.
    fn continuing(&mut self, label: Label, block: BlockId) -> Vec<Id> {
        let join = std::mem::take(&mut self.function.targets[label.index()].continuing);
        let parameters = self.body.block(block).parameters;

        let may_extend = join.edges.len() == parameters.count as usize + 1
            && self.function.loops.after_break == (join.edges[0], self.function.depth);
        if may_extend {
            // The body's last block becomes the continue target, in place of its branch to one.
            self.code.words.truncate(self.code.words.len() - 2);
            self.code.words[self.function.loops.target_word] = join.edges[0];
            self.function.label = join.edges[0];
            for (value, &id) in (parameters.start..).zip(&join.edges[1..]) {
                self.function.set(value, Slot::Plain(id));
            }
        } else {
            self.join(&join, parameters);
        }
        if join.edges.is_empty() {
            return Vec::new();
        }
        self.block(block);
        if self.function.onward.is_empty() {
            self.fail("the step of a loop must be able to finish");
        }
        std::mem::take(&mut self.function.onward)
    }
}
