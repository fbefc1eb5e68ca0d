//! Finds what the final code does with each global.
//!
//! Invariant: only instructions that a root's blocks hold count.

use crate::Traits;
use crate::ir::{BlockId, Body, Constant, GlobalId, ImageOp, ImageParts, Inst, Module, Op, Value};

#[derive(Clone, Copy, Default)]
pub(super) struct Use {
    pub used: bool,
    pub sampled: bool,
    pub compared: bool,
    pub read: bool,
    pub written: bool,
}

impl Use {
    /// With what WGSL's declaration says for the sake of other shaders.
    pub(super) fn with(mut self, traits: Traits) -> Self {
        self.compared |= traits.has(Traits::DEPTH);
        self.read |= traits.has(Traits::READ);
        self.written |= traits.has(Traits::WRITE);
        self
    }
}

pub(crate) struct Usage {
    /// By global.
    pub(super) uses: Vec<Use>,
    /// The counters that are used, each with its buffer, in the order of their first use.
    pub counters: Vec<(GlobalId, GlobalId)>,
}

impl Usage {
    pub(crate) fn of(module: &Module) -> Self {
        let mut usage =
            Self { uses: vec![Use::default(); module.globals.len()], counters: Vec::new() };
        for root in module.roots() {
            usage.block(module, &module.functions[root.index()].body, BlockId::ENTRY);
        }
        usage
    }

    fn block(&mut self, module: &Module, body: &Body, block: BlockId) {
        for &inst in &body.block(block).insts {
            let inst = body.inst(inst);
            self.instruction(module, body, inst);
            if inst.op.label().is_some() {
                body.blocks_of(inst.op)
                    .into_iter()
                    .for_each(|inner| self.block(module, body, inner));
            }
        }
    }

    fn instruction(&mut self, module: &Module, body: &Body, inst: &Inst) {
        let arguments = body.arguments(inst);
        match inst.op {
            Op::Unary(_)
            | Op::Binary(_)
            | Op::Construct
            | Op::Extract(_)
            | Op::Shuffle(_)
            | Op::Note(_) => return,
            Op::Counter => return self.counter(module, global_of(module, body, arguments[0])),
            Op::Image(op, parts) => {
                if let Some(image) = global_of(module, body, arguments[0]) {
                    let image = &mut self.uses[image.index()];
                    image.sampled |=
                        matches!(op, ImageOp::Sample | ImageOp::Gather | ImageOp::QueryLod);
                    image.compared |= parts.has(ImageParts::REFERENCE);
                    image.read |= matches!(op, ImageOp::Load | ImageOp::Pointer);
                    image.written |= matches!(op, ImageOp::Store | ImageOp::Pointer);
                }
            }
            _ => {}
        }
        for &argument in arguments {
            if let Some(global) = global_of(module, body, argument) {
                self.uses[global.index()].used = true;
            }
        }
    }

    fn counter(&mut self, module: &Module, buffer: Option<GlobalId>) {
        let Some((buffer, counter)) =
            buffer.and_then(|it| Some((it, module.globals[it.index()].counter?)))
        else {
            return;
        };
        if !std::mem::replace(&mut self.uses[counter.index()].used, true) {
            self.counters.push((counter, buffer));
        }
    }
}

/// The global that `value` is a handle of or a pointer to.
fn global_of(module: &Module, body: &Body, value: Value) -> Option<GlobalId> {
    if let Some(&Constant::Global(global)) = module.as_constant(value) {
        return Some(global);
    }
    match body.definition(value)? {
        (Op::Resource(global), _) => Some(global),
        (Op::NonUniform, &[inner]) => global_of(module, body, inner),
        _ => None,
    }
}
