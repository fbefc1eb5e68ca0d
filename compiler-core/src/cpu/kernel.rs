//! An entry point, ready to run.
//!
//! Requires: its source has compiled for a device.
//! Invariant: it only runs if the machine knows each of its instructions.

use super::{Coverage, Fault};
use crate::analysis::{Request, analyze};
use crate::diagnostic::{Diagnostics, Result};
use crate::hash::{HashMap, HashSet};
use crate::interface::Callable;
use crate::ir::{Body, Ending, FunctionId, Handle, ImageClass, Inst, Module, Op, Type, TypeId};
use crate::ops::{AddressSpace, BuiltIn, Needs};
use crate::sema::{self, Checked};
use crate::source::Span;
use crate::{
    Checks, Denormals, Failure, Files, HeapLayout, Location, Options, Stage, layout, lower, thread,
};
use std::path::Path;

/// The most scalars that one value has in all threads of a group.
const LARGEST_VALUE: u64 = 1 << 26;
/// A pointer is an object, a layout and an offset.
const POINTER_WIDTH: u64 = 3;

/// A place that a report can name. The first stands for none.
#[derive(Default)]
pub(super) struct Site {
    pub location: Option<Location>,
    /// Of the variable that is declared there, or of the function that is called.
    pub name: String,
}

/// A compute entry point that the host can run, or a pixel shader that runs as one quad.
pub struct Kernel {
    pub(super) module: Module,
    /// By type, the scalars of a value. An unbounded array of descriptors is its first.
    widths: Vec<u64>,
    /// Those of the globals, and then those of each function's instructions.
    pub(super) sites: Vec<Site>,
    /// By function.
    pub(super) first_sites: Vec<u32>,
    /// By site, the components that a load counts as reading, if not all.
    pub(super) partial_loads: HashMap<u32, u8>,
    /// Whether variables start as zeros, and every index is allowed.
    pub(super) is_safe: bool,
    /// Whether arithmetic takes a denormal `float` as zero, as in Direct3D.
    pub(super) flushes: bool,
    /// Whether a thread can tell which others are in its group, or only which are in its wave.
    pub(super) knows_group: bool,
    pub(super) knows_wave: bool,
    /// Whether four threads in a row are a square, if the group has even sides.
    pub(super) has_squares: bool,
    /// The smallest access to a buffer has `1 << slot_shift` bytes.
    pub(super) slot_shift: u32,
    /// By function, where the source has it.
    pub(super) places: Vec<Option<Location>>,
    pub(super) source_lines: Coverage,
    /// Why it cannot be run, if the machine lacks something that it uses.
    pub lack: Option<Fault>,
}

/// The compute entry points of the file at `path`, and its [`Callable::KERNEL`] of any stage.
/// If the source asks for its stage, it is told `stage`.
pub fn kernels(
    path: &Path,
    options: &Options,
    files: &dyn Files,
    stage: Stage,
) -> std::result::Result<Vec<Kernel>, Failure> {
    // Only checks keep an `assert`.
    let mut checked = Options { checks: Checks::On, ..options.clone() };
    checked.bindings.heap.take_if(|it| *it == HeapLayout::Native);
    thread::with_large_stack(&|| {
        let mut analysis =
            analyze(path, options, files, Request { stage: Some(stage), ..Request::default() });
        let mut diagnostics = std::mem::take(&mut analysis.diagnostics);
        let cx = analysis.checked(&checked);
        let made = diagnostics.check().and_then(|()| lower_all(cx, options.safe, &mut diagnostics));
        made.map_err(|_| Failure {
            messages: diagnostics.messages(cx.sources, options),
            files: analysis.files(),
            has_entry_point: true,
        })
    })?
}

fn lower_all(cx: Checked, is_safe: bool, diagnostics: &mut Diagnostics) -> Result<Vec<Kernel>> {
    let mut entries = layout::entry_points(cx, diagnostics)?;
    entries.retain(|it| {
        it.stage == Stage::Compute || cx.function_name(it.function) == Callable::KERNEL
    });
    sema::forbid_recursion(cx, entries.iter().map(|it| it.function).collect(), diagnostics)?;
    let layout = layout::declare(cx, diagnostics)?;
    let mut kernels = Vec::new();
    for entry in entries {
        let signature = layout::stages::signature(cx, entry, diagnostics)?;
        let mut kernel =
            Kernel::new(cx, lower::lower(cx, &layout, &[signature], diagnostics)?.module, is_safe);
        kernel.lack = kernel.find_lack().map(|(span, what)| {
            Fault::new(cx.sources.location(span), format!("the CPU cannot run {what}"))
        });
        kernels.push(kernel);
    }
    Ok(kernels)
}

fn instructions(module: &Module) -> impl Iterator<Item = (&Body, &Inst)> {
    module
        .functions
        .iter()
        .flat_map(|function| function.body.insts.iter().map(|inst| (&function.body, inst)))
}

impl Kernel {
    fn new(cx: Checked, module: Module, is_safe: bool) -> Self {
        let site =
            |span, name: &str| Site { location: cx.sources.location(span), name: name.into() };
        let (mut sites, mut first_sites) = (vec![Site::default()], Vec::new());
        let mut partial_loads = HashMap::default();
        sites.extend(module.globals.iter().map(|global| site(global.span, &global.name)));
        for function in &module.functions {
            let first = sites.len() as u32;
            first_sites.push(first);
            partial_loads.extend(
                super::reads::partial_loads(&function.body)
                    .into_iter()
                    .map(|(load, read)| (first + load.0, read)),
            );
            sites.extend(function.body.insts.iter().map(|inst| match inst.op {
                Op::Variable => site(inst.span, cx.sources.text(inst.span)),
                Op::Call(callee) => site(inst.span, &module.functions[callee.index()].name),
                _ => site(inst.span, ""),
            }));
        }
        let uses = |needs| instructions(&module).any(|(_, inst)| inst.op.needs() == needs);
        let has_squares =
            uses(Needs::Derivatives) || uses(Needs::Quads) && cx.options.has_square_quads();
        let knows_group = uses(Needs::Clock)
            || instructions(&module).any(|(_, inst)| matches!(inst.op, Op::Barrier(_)))
            || module.globals.iter().any(|it| it.space == AddressSpace::Workgroup);
        let knows_wave = instructions(&module).any(|(_, inst)| inst.op.needs() != Needs::Nothing);
        let mut seen = HashSet::default();
        let has_narrow = instructions(&module).any(|(body, inst)| {
            body.arguments(inst)
                .iter()
                .any(|&it| is_narrow(&module, body.ty(&module, it), &mut seen))
        });
        let mut widths = vec![None; module.types.len()];
        let widths =
            (0..widths.len()).map(|ty| measure(&module, TypeId::new(ty), &mut widths)).collect();
        let places = module
            .functions
            .iter()
            .map(|it| cx.sources.location(it.span).filter(|_| !it.is_root))
            .collect();
        Self {
            module,
            widths,
            sites,
            first_sites,
            partial_loads,
            is_safe,
            flushes: cx.options.denormals != Denormals::Preserve,
            knows_group,
            knows_wave,
            has_squares,
            lack: None,
            slot_shift: if has_narrow { 1 } else { 2 },
            places,
            source_lines: Coverage::of_source(cx),
        }
    }

    /// The name of its entry point.
    pub fn name(&self) -> &str {
        &self.module.entry_points[0].name
    }

    pub(super) fn entry(&self) -> FunctionId {
        self.module.entry_points[0].function
    }

    #[inline(always)]
    pub(super) fn width(&self, ty: TypeId) -> usize {
        self.widths[ty.index()] as usize
    }

    /// The scalars before a part of a composite.
    pub(super) fn start_of(&self, ty: TypeId, index: u32) -> usize {
        let types = &self.module.types;
        match types.get(ty) {
            Type::Struct(_) => (0..index).map(|at| self.width(types.part(ty, at))).sum(),
            _ => index as usize * self.width(types.part(ty, 0)),
        }
    }

    fn find_lack(&self) -> Option<(Span, &'static str)> {
        let module = &self.module;
        let threads: u64 = module
            .workgroup_size(&module.entry_points[0])
            .unwrap_or([1; 3])
            .map(u64::from)
            .iter()
            .product();
        let is_large = |ty: TypeId| self.widths[ty.index()].saturating_mul(threads) > LARGEST_VALUE;
        let in_code = instructions(module).map(|(body, inst)| {
            let held = match (inst.op, module.types.get(body.result_type(inst))) {
                (Op::Variable, Type::Pointer(held)) => held,
                _ => body.result_type(inst),
            };
            (
                inst.span,
                if is_large(held) {
                    Some("a value this large")
                } else {
                    lacking(module, body, inst)
                },
            )
        });
        let in_globals = module.globals.iter().map(|global| {
            let lacks = match global.space {
                AddressSpace::Private if is_large(global.ty) => Some("a value this large"),
                AddressSpace::Workgroup if self.widths[global.ty.index()] > LARGEST_VALUE => {
                    Some("a value this large")
                }
                AddressSpace::Input if !global.built_in().is_some_and(is_known) => {
                    Some("this input")
                }
                AddressSpace::Inline(_) | AddressSpace::Output => Some("inline SPIR-V"),
                _ => None,
            };
            (global.span, lacks)
        });
        in_code.chain(in_globals).find_map(|(span, lacks)| Some((span, lacks?)))
    }
}

fn is_known(input: BuiltIn) -> bool {
    use BuiltIn::*;
    matches!(
        input,
        GlobalInvocationId | LocalInvocationId | LocalInvocationIndex | WorkgroupId | NumWorkgroups
    ) || matches!(
        input,
        SubgroupSize | SubgroupLocalInvocationId | SubgroupId | NumSubgroups | SampleId
    )
}

/// What the machine would need for an instruction, unless it has that.
fn lacking(module: &Module, body: &Body, inst: &Inst) -> Option<&'static str> {
    let first = || module.types.get(body.ty(module, body.arguments(inst)[0]));
    match (inst.op, inst.op.needs()) {
        (Op::Terminate(Ending::Discard), _) => None,
        (Op::Inline(id), _)
            if module.inline[id.index()].set.as_deref() == Some("NonSemantic.DebugBreak") =>
        {
            None
        }
        (Op::Inline(_) | Op::Terminate(_), _) => Some("inline SPIR-V"),
        (_, Needs::RayQueries | Needs::RayPipeline) => Some("rays"),
        (Op::Attribute(_), _) | (_, Needs::Interpolation | Needs::Primitives) => {
            Some("what needs a rasterizer")
        }
        (Op::Image(..), _) if matches!(first(), Type::Handle(Handle::Image(it)) if it.class == ImageClass::Subpass) => {
            Some("what needs a rasterizer")
        }
        _ => None,
    }
}

/// Whether a type that has not been `seen` holds or points to a 16-bit number.
fn is_narrow(module: &Module, ty: TypeId, seen: &mut HashSet<TypeId>) -> bool {
    match module.types.get(ty) {
        _ if !seen.insert(ty) => false,
        Type::Array(inner, _) | Type::Pointer(inner) => is_narrow(module, inner, seen),
        Type::Struct(id) => {
            module.types.structs[id.index()].members.iter().any(|it| is_narrow(module, it.ty, seen))
        }
        _ => super::pointers::scalar_of(module, ty).size() == 2,
    }
}

fn measure(module: &Module, ty: TypeId, known: &mut [Option<u64>]) -> u64 {
    if let Some(width) = known[ty.index()] {
        return width;
    }
    let width = match module.types.get(ty) {
        Type::Void => 0,
        Type::Pointer(_) => POINTER_WIDTH,
        Type::Vector(_, count) => count.into(),
        Type::Matrix(_, rows, columns) => (rows * columns).into(),
        Type::Array(element, Some(length)) => {
            measure(module, element, known).saturating_mul(length.into())
        }
        Type::Struct(id) => {
            let members = module.types.structs[id.index()].members.iter();
            members.fold(0u64, |sum, member| sum.saturating_add(measure(module, member.ty, known)))
        }
        _ => 1,
    };
    *known[ty.index()].insert(width)
}
