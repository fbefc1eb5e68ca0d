//! Finds what the code does with each global.
//!
//! Invariant: a use counts for every variable that the used value may have come from.

use super::binary::{Binary, Instruction};
use crate::hash::{HashMap, HashSet};
use spirv::Op;

pub(super) const SAMPLED: u8 = 1;
pub(super) const COMPARED: u8 = 2;
pub(super) const READ: u8 = 4;
pub(super) const WRITTEN: u8 = 8;

pub(super) struct Usage {
    mentioned: HashSet<u32>,
    accesses: HashMap<u32, u8>,
}

impl Usage {
    pub(super) fn new(binary: &Binary) -> Self {
        let mut mentioned = HashSet::default();
        let mut flow = Flow::default();
        let mut pending = Vec::new();
        for instruction in binary.instructions.iter().skip_while(|it| it.op != Op::Function) {
            mentioned.extend(instruction.ids());
            flow.add(instruction);
            pending.extend(image_access(instruction.op).map(|how| (instruction.word(0), how)));
        }
        flow.connect_calls(binary);
        let mut accesses = HashMap::default();
        while let Some((id, how)) = pending.pop() {
            let known: &mut u8 = accesses.entry(id).or_default();
            if *known & how != how {
                *known |= how;
                pending.extend(flow.sources.get(&id).into_iter().flatten().map(|&it| (it, how)));
            }
        }
        Self { mentioned, accesses }
    }

    pub(super) fn is_used(&self, variable: u32) -> bool {
        self.mentioned.contains(&variable)
    }

    /// Whether the image or sampler in `variable` is accessed in the way `how`.
    pub(super) fn is(&self, variable: u32, how: u8) -> bool {
        self.accesses.get(&variable).is_some_and(|known| known & how != 0)
    }
}

/// Where each value or variable gets its contents from. A function stands for what it returns.
#[derive(Default)]
struct Flow {
    sources: HashMap<u32, Vec<u32>>,
    parameters: HashMap<u32, Vec<u32>>,
    function: u32,
}

impl Flow {
    fn add(&mut self, it: &Instruction) {
        let result = it.result.unwrap_or_default();
        match it.op {
            Op::Function => self.function = result,
            Op::FunctionParameter => self.parameters.entry(self.function).or_default().push(result),
            Op::ReturnValue => self.connect(self.function, it.word(0)),
            Op::Store | Op::CopyMemory => self.connect(it.word(0), it.word(1)),
            Op::SampledImage | Op::Select | Op::Phi => {
                it.ids().for_each(|id| self.connect(result, id))
            }
            Op::Load
            | Op::AccessChain
            | Op::InBoundsAccessChain
            | Op::CopyObject
            | Op::Image
            | Op::FunctionCall => self.connect(result, it.word(0)),
            _ => {}
        }
    }

    fn connect(&mut self, to: u32, from: u32) {
        self.sources.entry(to).or_default().push(from);
    }

    fn connect_calls(&mut self, binary: &Binary) {
        let functions = std::mem::take(&mut self.parameters);
        for call in binary.instructions.iter().filter(|it| it.op == Op::FunctionCall) {
            let parameters = functions.get(&call.word(0)).into_iter().flatten();
            parameters.zip(&call.words[1..]).for_each(|(&to, &from)| self.connect(to, from));
        }
    }
}

/// How an instruction accesses the image in its first operand.
fn image_access(op: Op) -> Option<u8> {
    Some(match op {
        Op::ImageSampleImplicitLod
        | Op::ImageSampleExplicitLod
        | Op::ImageSampleProjImplicitLod
        | Op::ImageSampleProjExplicitLod
        | Op::ImageGather
        | Op::ImageQueryLod
        | Op::ImageSparseSampleImplicitLod
        | Op::ImageSparseSampleExplicitLod
        | Op::ImageSparseGather => SAMPLED,
        Op::ImageSampleDrefImplicitLod
        | Op::ImageSampleDrefExplicitLod
        | Op::ImageSampleProjDrefImplicitLod
        | Op::ImageSampleProjDrefExplicitLod
        | Op::ImageDrefGather
        | Op::ImageSparseSampleDrefImplicitLod
        | Op::ImageSparseSampleDrefExplicitLod
        | Op::ImageSparseDrefGather => SAMPLED | COMPARED,
        Op::ImageFetch | Op::ImageRead | Op::ImageSparseFetch | Op::ImageSparseRead => READ,
        Op::ImageWrite => WRITTEN,
        Op::ImageTexelPointer => READ | WRITTEN,
        _ => return None,
    })
}
