//! Reports what wgpu cannot run.
//!
//! Invariant: only what the final code uses is reported, once for each place.

use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::hash::HashSet;
use crate::ir::Decoration;
use crate::ir::{
    self, Body, Constant, Global, Handle, ImageClass, ImageOp, ImageParts, Inst, Module, Op, Root,
    Type,
};
use crate::ops::{AddressSpace, BuiltIn, Dimension, Mode, Needs, Primop, ScalarType};
use crate::source::Span;
use crate::{Options, Stage};

const BUILT_INS: &[BuiltIn] = {
    use BuiltIn::*;
    &[
        Position,
        FragCoord,
        FragDepth,
        FrontFacing,
        VertexIndex,
        InstanceIndex,
        ViewIndex,
        ClipDistance,
        SampleId,
        SampleMask,
        PrimitiveId,
        BaryCoord,
        BaryCoordNoPersp,
        GlobalInvocationId,
        LocalInvocationId,
        LocalInvocationIndex,
        WorkgroupId,
        NumWorkgroups,
        NumSubgroups,
        SubgroupId,
        SubgroupSize,
        SubgroupLocalInvocationId,
    ]
};

const MODES: &[Mode] = &[
    Mode::OriginUpperLeft,
    Mode::EarlyFragmentTests,
    Mode::DepthReplacing,
    Mode::DepthGreater,
    Mode::DepthLess,
    Mode::DepthUnchanged,
];

/// What wgpu lacks, and what to do instead.
type Lack = (&'static str, &'static str);

const ADDRESSES: Lack = ("buffer addresses", "use a buffer with a binding");

struct Checker<'a> {
    module: &'a Module,
    diagnostics: &'a mut Diagnostics,
    reported: HashSet<Span>,
    /// By global: whether it is used, and where it is sampled without and with a comparison.
    is_used: Vec<bool>,
    sampled: Vec<[Option<Span>; 2]>,
    /// By struct, once it is known: what it holds that wgpu has no type for.
    struct_lacks: Vec<Option<Option<Lack>>>,
}

/// `-Gis` still keeps our own optimizer from changing float arithmetic, but cannot bind the device.
pub(super) fn drop_float_controls(module: &mut Module, diagnostics: &mut Diagnostics) {
    for entry in &mut module.entry_points {
        let count = entry.modes.len();
        entry.modes.retain(|mode| !matches!(mode, Mode::PreserveSpecials(_)));
        if entry.modes.len() != count {
            let text = "wgpu cannot make the device preserve NaN, infinities and signed zeros";
            diagnostics.warn(Diagnostic::warning(
                "wgpu-float-controls",
                module.functions[entry.function.index()].span,
                text,
            ));
        }
    }
}

pub(super) fn check(
    module: &Module,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Result<()> {
    let is_used = module.globals.iter().map(|global| global.keep).collect();
    let sampled = vec![[None; 2]; module.globals.len()];
    let struct_lacks = vec![None; module.types.structs.len()];
    let mut checker = Checker {
        module,
        diagnostics,
        reported: HashSet::default(),
        is_used,
        sampled,
        struct_lacks,
    };
    for entry in &module.entry_points {
        checker.entry_point(entry, options);
    }
    for (index, global) in module.globals.iter().enumerate() {
        if checker.is_used[index] {
            checker.global(global, checker.sampled[index]);
        }
    }
    diagnostics.check()
}

impl Checker<'_> {
    fn report(&mut self, span: Span, (what, help): (&str, &str)) {
        if self.reported.insert(span) {
            let error = Diagnostic::error(span, format!("wgpu does not support {what}"));
            self.diagnostics.report(if help.is_empty() { error } else { error.help(help) });
        }
    }

    fn entry_point(&mut self, entry: &ir::EntryPoint, options: &Options) {
        let function = &self.module.functions[entry.function.index()];
        let named = entry.modes.iter().filter(|mode| !MODES.contains(mode));
        for mode in named.map(|mode| mode.to_spirv()).chain(entry.inline_modes.iter().cloned()) {
            let what = match spirv::ExecutionMode::from_u32(mode.number) {
                Some(mode) => format!("the execution mode `{mode:?}`"),
                None => format!("the execution mode {}", mode.number),
            };
            self.report(function.span, (&what, ""));
        }
        if entry.group_size.is_some() && self.module.fixed_workgroup_size(entry).is_none() {
            self.report(function.span, ("a specialization constant in `numthreads`", ""));
        }
        if options.vulkan_memory_model {
            self.report(function.span, ("the Vulkan memory model", ""));
        } else if options.reflection_decorations {
            self.report(function.span, ("decorations for reflection", ""));
        }
        let is_position = |id: &ir::GlobalId| {
            self.module.globals[id.index()].built_in() == Some(BuiltIn::Position)
        };
        if entry.stage == Stage::Vertex && !entry.interface.iter().any(is_position) {
            self.report(function.span, ("a vertex shader without an `SV_Position` output", ""));
        }
        let mut variables = entry.interface.iter().map(|id| &self.module.globals[id.index()]);
        let is_barycentric = |it: &&Global| {
            [BuiltIn::BaryCoord, BuiltIn::BaryCoordNoPersp]
                .iter()
                .any(|&kind| it.built_in() == Some(kind))
        };
        if let Some(second) = variables.find(is_barycentric).and(variables.find(is_barycentric)) {
            self.report(second.span, ("two `SV_Barycentrics` inputs", ""));
        }
        self.code(&function.body, entry.stage);
    }

    fn code(&mut self, body: &Body, stage: Stage) {
        let uses_lacking_type = |inst: &Inst| {
            let types = body.arguments(inst).iter().map(|&it| body.ty(self.module, it));
            let lack = types.chain([body.result_type(inst)]).find_map(|ty| self.lacking_type(ty));
            Some((inst.span, lack?))
        };
        // One error is enough, as all that is computed from them would give more.
        if let Some((span, lack)) = body.insts.iter().find_map(uses_lacking_type) {
            self.report(span, lack);
        }
        for inst in &body.insts {
            self.note_uses(body, inst);
            if let Some(lack) = self.instruction(body, inst, stage) {
                self.report(inst.span, lack);
            }
        }
    }

    /// What a value of type `ty` is or holds that wgpu has no type for.
    fn lacking_type(&mut self, ty: ir::TypeId) -> Option<Lack> {
        let types = &self.module.types;
        match types.get(ty) {
            Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix(scalar, ..) => {
                matches!(scalar, ScalarType::I16 | ScalarType::U16)
                    .then_some(("16-bit integers", "use `int` or `uint`"))
            }
            Type::Address(..) => Some(ADDRESSES),
            Type::Array(element, _) => self.lacking_type(element),
            Type::Struct(id) => self.struct_lacks[id.index()].unwrap_or_else(|| {
                let members = &types.structs[id.index()].members;
                let lack = members.iter().find_map(|it| self.lacking_type(it.ty));
                *self.struct_lacks[id.index()].insert(lack)
            }),
            _ => None,
        }
    }

    fn note_uses(&mut self, body: &Body, inst: &Inst) {
        for (position, &argument) in body.arguments(inst).iter().enumerate() {
            let Root::Global(global) = body.root(self.module, argument) else { continue };
            self.is_used[global.index()] = true;
            if let (Op::Image(ImageOp::Sample | ImageOp::Gather, parts), 0) = (inst.op, position) {
                self.sampled[global.index()][usize::from(parts.has(ImageParts::REFERENCE))] =
                    Some(inst.span);
            }
        }
    }

    fn instruction(&self, body: &Body, inst: &Inst, stage: Stage) -> Option<Lack> {
        let arguments = body.arguments(inst);
        let is_ray_query = |ty| self.module.types.get(ty) == Type::RayQuery;
        let is_unassigned = |&value: &ir::Value| {
            value.as_constant().is_some()
                && matches!(self.module.types.get(body.ty(self.module, value)), Type::Handle(_))
        };
        Some(match inst.op {
            _ if arguments.iter().any(is_unassigned) => {
                ("using a resource before anything is assigned to it", "")
            }
            Op::Image(op, parts) => return self.image(body, op, parts, arguments, stage),
            Op::Dereference(..) => ADDRESSES,
            Op::Inline(_) | Op::Primop(Primop::Print) => ("inline SPIR-V or `printf`", ""),
            Op::Barrier(barrier) if !barrier.waits && stage != Stage::Compute => {
                ("barriers outside compute shaders", "")
            }
            Op::Primop(Primop::MatchLanes) => ("`WaveMatch`", ""),
            Op::Primop(Primop::IsHelper) => ("`IsHelperLane`", ""),
            Op::Primop(op) => match op.row().needs {
                Needs::Interpolation => {
                    ("`EvaluateAttribute` functions", "declare the input `centroid` or `sample`")
                }
                Needs::Derivatives if stage != Stage::Pixel => {
                    ("derivatives outside pixel shaders", "")
                }
                Needs::Quads => ("quad operations", ""),
                Needs::Partitions => ("`WaveMultiPrefix` functions", ""),
                Needs::Clock => ("reading the clock", ""),
                _ => return None,
            },
            Op::Variable => match self.module.types.get(body.result_type(inst)) {
                Type::Pointer(ty) if is_ray_query(ty) => ("ray queries in SPIR-V", ""),
                _ => return None,
            },
            _ => return None,
        })
    }

    fn image(
        &self,
        body: &Body,
        op: ImageOp,
        parts: ImageParts,
        arguments: &[ir::Value],
        stage: Stage,
    ) -> Option<Lack> {
        let part = |part| parts.argument(part, arguments);
        let is_zero = |level| matches!(self.module.as_scalar(level), Some(0 | 0x8000_0000));
        let is_fixed = |offset| {
            matches!(
                self.module.as_constant(offset),
                Some(Constant::Scalar(_) | Constant::Composite(_))
            )
        };
        let is_element = matches!(body.definition(arguments[0]), Some((Op::Resource(_), [_, ..])));
        let Type::Handle(Handle::Image(image)) =
            self.module.types.get(body.ty(self.module, arguments[0]))
        else {
            return None;
        };
        let is_explicit = parts.has(ImageParts::LOD.with(ImageParts::GRAD));
        Some(match op {
            ImageOp::Pointer => ("atomic operations on textures in SPIR-V", "use a buffer"),
            ImageOp::Load | ImageOp::Store if is_element => (
                "loads and stores on an array of textures in SPIR-V",
                "sample it, or use a `Texture2DArray`",
            ),
            ImageOp::Sample
                if image.dimension == Dimension::D1
                    && parts.has(ImageParts::BIAS.with(ImageParts::GRAD)) =>
            {
                ("choosing the level of a one-dimensional texture", "use a two-dimensional one")
            }
            ImageOp::Sample if !image.scalar.is_float() => {
                ("sampling a texture of integers", "use `Load`")
            }
            ImageOp::QueryLod => ("`CalculateLevelOfDetail`", "compute it from `ddx` and `ddy`"),
            _ if parts.has(ImageParts::SPARSE) => ("the status of a texture access", ""),
            _ if parts.has(ImageParts::MIN_LOD) => {
                ("clamping the level of a texture access", "set `lod_min_clamp` in the sampler")
            }
            ImageOp::Sample if !is_explicit && stage != Stage::Pixel => {
                ("derivatives outside pixel shaders", "use `SampleLevel`")
            }
            ImageOp::Sample
                if parts.has(ImageParts::REFERENCE)
                    && (parts.has(ImageParts::GRAD.with(ImageParts::BIAS))
                        || part(ImageParts::LOD).is_some_and(|it| !is_zero(it))) =>
            {
                ("choosing the level of a comparison", "use `SampleCmp` or `SampleCmpLevelZero`")
            }
            ImageOp::Sample | ImageOp::Gather
                if part(ImageParts::OFFSET).is_some_and(|it| !is_fixed(it)) =>
            {
                ("an offset that is not constant", "add it to the coordinate")
            }
            _ => return None,
        })
    }

    fn global(&mut self, global: &Global, [plain, compared]: [Option<Span>; 2]) {
        if let Some(built_in) = global.built_in().filter(|it| !BUILT_INS.contains(it)) {
            let name = built_in.name();
            self.report(global.span, (&format!("the built-in `{name}`"), ""));
        } else if let (Some(plain), Some(compared)) = (plain, compared) {
            let text = format!(
                "wgpu does not support sampling `{}` both with and without a comparison",
                global.name
            );
            let error = Diagnostic::error(plain, text).label(compared, "it is compared here");
            self.diagnostics
                .report(error.help("declare a second texture for the same image, or use `Load`"));
        } else if let Some(lack) = self.declaration(global, compared.is_some()) {
            self.report(global.span, lack);
        }
    }

    fn declaration(&self, global: &Global, is_compared: bool) -> Option<Lack> {
        let ty = self.module.types.without_arrays(global.ty);
        let is_array = ty != global.ty;
        Some(match self.module.types.get(ty) {
            _ if global.space == AddressSpace::Input
                && global.built_in() == Some(BuiltIn::ClipDistance) =>
            {
                ("reading `SV_ClipDistance`", "pass the value under a semantic of your own too")
            }
            Type::Scalar(scalar) | Type::Vector(scalar, _)
                if scalar.size() == 2
                    && matches!(global.space, AddressSpace::Input | AddressSpace::Output) =>
            {
                ("16-bit inputs and outputs", "pass 32 bits between stages")
            }
            _ if global.ordered => ("rasterizer-ordered views", ""),
            _ if global.has(Decoration::Volatile) => ("the decoration `Volatile`", ""),
            _ if global.has(Decoration::Coherent) && global.space != AddressSpace::Storage => {
                ("`globallycoherent` on anything but a structured or byte-address buffer", "")
            }
            _ if global.has(Decoration::PerVertex) => ("`GetAttributeAtVertex`", ""),
            _ if global.space == AddressSpace::ShaderRecord => ("shader records", ""),
            Type::Handle(Handle::AccelerationStructure) => ("ray queries in SPIR-V", ""),
            Type::Handle(Handle::Buffer(_)) if is_array => {
                ("arrays of buffers in SPIR-V", "use one buffer with an offset")
            }
            Type::Handle(Handle::Image(image)) => match (image.class, image.dimension) {
                (ImageClass::Subpass, _) => ("subpass inputs", "use `Texture2D::Load`"),
                (ImageClass::Combined, _) => {
                    ("combined textures and samplers", "declare a texture and a sampler")
                }
                (_, Dimension::Buffer) => ("`Buffer` and `RWBuffer`", "use a structured buffer"),
                (_, Dimension::D1) if image.arrayed => {
                    ("one-dimensional textures with layers", "use a two-dimensional one")
                }
                _ if image.multisampled
                    && (image.arrayed || image.class == ImageClass::Storage) =>
                {
                    ("multisampled textures that have layers or are written", "")
                }
                (ImageClass::Storage, _) if global.format.is_none() => (
                    "a writable texture without a format",
                    "name one, as in `[[vk::image_format(\"rgba16f\")]]`",
                ),
                _ if is_array && is_compared => {
                    ("comparisons on an array of textures", "use a `Texture2DArray`")
                }
                _ => return None,
            },
            _ => return None,
        })
    }
}
