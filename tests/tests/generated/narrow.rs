//! Makes lavapipe a device that takes `RelaxedPrecision` at its word.
//!
//! Invariant: each result with that decoration, but for a phi, keeps only what 16 bits hold.

use spirv::{Decoration, Op};
use std::collections::{HashMap, HashSet};

const HEADER_WORDS: usize = 5;

fn encode(op: Op, operands: &[u32]) -> impl Iterator<Item = u32> {
    [(operands.len() as u32 + 1) << 16 | op as u32].into_iter().chain(operands.to_vec())
}

pub fn honour_relaxed_precision(words: &[u32]) -> Vec<u32> {
    let (header, mut rest) = words.split_at(HEADER_WORDS);
    let (mut out, [zero, sixteen], mut next_id) =
        (header.to_vec(), [words[3], words[3] + 1], words[3] + 2);
    // By type, the instruction that narrows a value of it.
    let (mut relaxed, mut narrowers) = (HashSet::new(), HashMap::new());
    let (mut has_constants, mut is_in_code) = (false, false);
    while let Some(first) = rest.first() {
        let (instruction, after) = rest.split_at(*first as usize >> 16);
        let op = Op::from_u32(first & 0xFFFF).expect("the module is valid");
        rest = after;
        out.extend(instruction);
        match (op, &instruction[1..]) {
            (Op::Decorate, &[id, kind]) if kind == Decoration::RelaxedPrecision as u32 => {
                _ = relaxed.insert(id)
            }
            (Op::TypeFloat, &[ty, 32]) => _ = narrowers.insert(ty, Op::QuantizeToF16),
            (Op::TypeInt, &[ty, 32, is_signed]) => {
                narrowers.insert(
                    ty,
                    if is_signed == 1 { Op::BitFieldSExtract } else { Op::BitFieldUExtract },
                );
                if !std::mem::replace(&mut has_constants, true) {
                    out.extend(
                        encode(Op::Constant, &[ty, zero, 0])
                            .chain(encode(Op::Constant, &[ty, sixteen, 16])),
                    );
                }
            }
            (Op::TypeVector, &[ty, scalar, _]) => {
                narrowers.extend(narrowers.get(&scalar).map(|&it| (ty, it)))
            }
            (Op::Function, _) => is_in_code = true,
            (_, &[ty, id, ..]) if is_in_code && op != Op::Phi && relaxed.contains(&id) => {
                let Some(&narrower) = narrowers.get(&ty) else { continue };
                let result = out.len() - instruction.len() + 2;
                out[result] = next_id;
                let operands = [ty, id, next_id, zero, sixteen];
                out.extend(encode(
                    narrower,
                    &operands[..if narrower == Op::QuantizeToF16 { 3 } else { 5 }],
                ));
                next_id += 1;
            }
            _ => {}
        }
    }
    out[3] = next_id;
    out
}
