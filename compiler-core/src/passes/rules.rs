//! Reports what a stage or Vulkan does not allow, of the code that is left after optimization.
//!
//! Requires: resources resolved, dead code removed.
//! Invariant: it changes nothing. It reports one fault for each entry point, as others may follow
//! from that.

use super::Context;
use super::flow::Flow;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{
    Body, Constant, EntryPoint, Global, GlobalId, Handle, ImageOp, Inst, Module, Op, Root, Type,
    Value,
};
use crate::ops::{AddressSpace, BuiltIn, Mode, Needs, Primop};
use crate::{Capability, Format, Stage};

/// `RAY_FLAG_FORCE_OMM_2_STATE`.
const MICROMAP_FLAG: u64 = 0x400;

/// The address spaces in which an entry point may use only one variable.
const SINGLE_VARIABLES: [(AddressSpace, &str); 2] = [
    (
        AddressSpace::HitAttribute,
        "all calls of `ReportHit` in one shader must pass attributes of one type",
    ),
    (AddressSpace::ShaderRecord, "a shader can use only one shader record"),
];

pub(super) fn check(module: &mut Module, Context { diagnostics, .. }: &mut Context) -> Result<()> {
    for (index, entry) in module.entry_points.iter().enumerate() {
        let kept = entry.interface.iter().filter(|id| module.globals[id.index()].keep);
        let mut rules = Rules { module, entry, used: kept.copied().collect() };
        let fault = module.roots_of(index).find_map(|function| {
            let body = &module.functions[function.index()].body;
            Flow::new(module, body).order.iter().find_map(|&id| rules.fault(body, body.inst(id)))
        });
        if let Some(fault) = fault.or_else(|| rules.second_variable()) {
            diagnostics.report(fault);
        }
    }
    diagnostics.check()
}

struct Rules<'a> {
    module: &'a Module,
    entry: &'a EntryPoint,
    /// The variables that are known to be used.
    used: crate::hash::HashSet<GlobalId>,
}

impl Rules<'_> {
    fn fault(&mut self, body: &Body, inst: &Inst) -> Option<Diagnostic> {
        let arguments = body.arguments(inst);
        let text = match inst.op {
            Op::Unary(_) | Op::Binary(_) | Op::Construct | Op::Extract(_) | Op::Note(_) => None,
            Op::Image(op, _) => return self.image(body, inst, op),
            Op::Atomic(_) if !self.is_shared(body, arguments[0]) => {
                let text = "an atomic operation needs a resource or `groupshared` memory";
                let help = "a parameter is a copy of its argument, unless it is `inout`";
                return Some(Diagnostic::error(inst.span, text).help(help));
            }
            Op::Primop(op) => self.primop(body, inst, op).or_else(|| self.variables(arguments)),
            Op::Resource(id) => self.variable(id),
            _ => self.variables(arguments),
        };
        Some(Diagnostic::error(inst.span, text?))
    }

    fn is_shared(&self, body: &Body, pointer: Value) -> bool {
        use AddressSpace::*;
        match body.root(self.module, pointer) {
            Root::Global(id) => {
                matches!(
                    self.module.globals[id.index()].space,
                    Workgroup | TaskPayload | Uniform | Storage
                )
            }
            Root::Variable(_) => false,
            Root::Unknown => true,
        }
    }

    fn variables(&mut self, arguments: &[Value]) -> Option<String> {
        arguments.iter().find_map(|&argument| {
            let &Constant::Global(id) = self.module.as_constant(argument)? else { return None };
            self.variable(id)
        })
    }

    fn variable(&mut self, id: GlobalId) -> Option<String> {
        self.used.insert(id);
        let what = forbidden(&self.module.globals[id.index()], self.entry.stage)?;
        Some(format!("a {} shader cannot use {what}", self.entry.stage.name()))
    }

    fn second_variable(&self) -> Option<Diagnostic> {
        let count = |space| {
            self.used.iter().filter(|id| self.module.globals[id.index()].space == space).count()
        };
        let (_, text) = SINGLE_VARIABLES.into_iter().find(|&(space, _)| count(space) > 1)?;
        Some(Diagnostic::error(self.module.functions[self.entry.function.index()].span, text))
    }

    fn primop(&self, body: &Body, inst: &Inst, op: Primop) -> Option<String> {
        let arguments = body.arguments(inst);
        match op {
            Primop::SetMeshCounts => self.mesh_counts(arguments),
            Primop::TraceRay => self.ray_flags(arguments[1]),
            Primop::StartQuery => self.ray_flags(arguments[2]),
            _ if op.row().needs == Needs::Interpolation => {
                let text = "Vulkan can evaluate only inputs of 32-bit floats at another position";
                (body.result_type(inst).lanes()?.0.size() != 4).then(|| text.to_owned())
            }
            _ => None,
        }
    }

    fn mesh_counts(&self, counts: &[Value]) -> Option<String> {
        self.entry.modes.iter().find_map(|&mode| {
            let (count, length, what) = match mode {
                Mode::OutputVertices(length) => (counts[0], length, "vertices"),
                Mode::OutputPrimitives(length) => (counts[1], length, "primitives"),
                _ => return None,
            };
            let count = self.module.as_scalar(count).filter(|&count| count > length.into())?;
            Some(format!("this sets {count} {what}, but their array has room for {length}"))
        })
    }

    fn ray_flags(&self, flags: Value) -> Option<String> {
        let is_allowed =
            self.module.capabilities.contains(&Capability::RayTracingOpacityMicromapEXT);
        let text = "the ray flag 0x400 is for opacity micromaps, which are not supported";
        (self.module.as_scalar(flags)? & MICROMAP_FLAG != 0 && !is_allowed).then(|| text.to_owned())
    }

    fn image(&self, body: &Body, inst: &Inst, op: ImageOp) -> Option<Diagnostic> {
        use Format::{R32f, R32i, R32ui, R64i, R64ui};
        let (handle, error) = (body.arguments(inst)[0], |text| Diagnostic::error(inst.span, text));
        let Root::Global(id) = body.root(self.module, handle) else {
            let text = "this texture is used before anything is assigned to it";
            return (op == ImageOp::Pointer).then(|| error(text.to_owned()));
        };
        let global = &self.module.globals[id.index()];
        let format = global.format?;
        let Type::Handle(Handle::Image(image)) =
            self.module.types.get(body.ty(self.module, handle))
        else {
            return None;
        };
        match op {
            ImageOp::QueryLod
            | ImageOp::QuerySize
            | ImageOp::QueryLevels
            | ImageOp::QuerySamples => None,
            _ if format.scalar() != image.scalar => {
                Some(error(format!("the format `{format}` has another sign than these texels")))
            }
            ImageOp::Pointer if !matches!(format, R32f | R32i | R32ui | R64i | R64ui) => {
                let text =
                    format!("an atomic operation cannot change texels of the format `{format}`");
                let help = "give it a format of one 32-bit or 64-bit component, such as `[[vk::image_format(\"r32ui\")]]`";
                Some(error(text).label(global.span, "declared here").help(help))
            }
            _ => None,
        }
    }
}

/// What a variable is, if `stage` cannot use it.
fn forbidden(global: &Global, stage: Stage) -> Option<&'static str> {
    match global.space {
        AddressSpace::Workgroup if !stage.has_groups() => Some("`groupshared` memory"),
        AddressSpace::ShaderRecord if !stage.is_ray_tracing() => Some("a shader record"),
        // It may be declared, in a struct that the vertex shader shares.
        AddressSpace::Input if stage == Stage::Pixel => {
            (global.built_in()? == BuiltIn::PointSize).then_some("`PointSize`")
        }
        _ => None,
    }
}
