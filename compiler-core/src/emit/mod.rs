//! Writes the final IR as SPIR-V words.
//!
//! Requires: only roots called, resources resolved, and only exits that SPIR-V allows.
//! Invariant: types, constants, globals, capabilities and extensions are declared when they are
//! first needed, so a module holds nothing that its code and interface do not use.

mod arithmetic;
mod composite;
mod constants;
mod control;
mod debug;
mod entry;
mod forms;
mod function;
mod globals;
mod image;
mod instruction;
mod interlock;
mod loops;
mod memory;
mod native_heaps;
mod non_uniform;
mod nvidia;
mod opcodes;
mod pointers;
mod reform;
mod requirements;
mod specialize;
mod spill;
mod structs;
mod words;

use crate::Capability;
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::lower::externals::Externals;
use crate::sema::Checked;
use crate::source::Span;
use crate::{Options, Stage, ir, limits};
use spirv::{AddressingModel, MemoryModel, Op};
use words::Section;

/// A SPIR-V result id. Zero stands for none.
type Id = u32;

const MAX_ID: Id = 4_194_303;

/// A module as SPIR-V, with what it declares.
pub(crate) struct Written {
    pub words: Vec<u32>,
    pub capabilities: Vec<Capability>,
    pub extensions: Vec<String>,
}

pub(crate) fn emit(
    cx: Checked,
    module: &ir::Module,
    externals: &Externals,
    diagnostics: &mut Diagnostics,
) -> Result<Written> {
    let no_body = ir::Body::default();
    let mut writer = Writer::new(cx, module, &no_body);
    writer.declare_requested();
    writer.start_debug_info(&externals.sources);
    for (entry, record) in externals.entries.iter().enumerate() {
        writer.entry_point(entry, record.function);
    }
    for (&function, &source) in module.exports.iter().zip(&externals.exports) {
        writer.export(function, source);
    }
    writer.declare_kept();
    writer.finish_debug_info();
    let words = writer.assemble();
    for error in writer.errors {
        diagnostics.report(error);
    }
    let requirements::Required { capabilities, extensions } = writer.required;
    diagnostics.check().map(|()| Written { words, capabilities, extensions })
}

/// The parts of a module that come before its functions, in order.
#[derive(Default)]
struct Sections {
    imports: Section,
    entry_points: Section,
    modes: Section,
    strings: Section,
    sources: Section,
    names: Section,
    processed: Section,
    annotations: Section,
    declarations: Section,
    functions: Section,
}

struct Writer<'a> {
    cx: Checked<'a>,
    module: &'a ir::Module,
    options: &'a Options,
    version: (u8, u8),
    vulkan_memory_model: bool,
    next_id: Id,
    /// Writing goes on after a fault, and the words are thrown away.
    errors: Vec<Diagnostic>,
    /// Of what is being written.
    span: Span,
    stage: Stage,
    out: Sections,
    required: requirements::Required,
    forms: forms::Forms,
    constants: constants::Constants,
    globals: globals::Globals,
    native: native_heaps::NativeHeaps,
    debug: debug::Debug,
    /// By function; zero until it is written or called.
    function_ids: Vec<Id>,
    body: &'a ir::Body,
    function: function::FunctionContext,
    /// The current function's instructions after its variables.
    code: Section,
}

impl<'a> Writer<'a> {
    fn new(cx: Checked<'a>, module: &'a ir::Module, no_body: &'a ir::Body) -> Self {
        let options = cx.options;
        let asked = module.capabilities.contains(&Capability::VulkanMemoryModel);
        Self {
            cx,
            debug: debug::Debug::default(),
            native: Default::default(),
            module,
            options,
            version: options.target.spirv_version(),
            vulkan_memory_model: options.vulkan_memory_model || asked,
            next_id: 1,
            errors: Vec::new(),
            span: Span::NONE,
            stage: Stage::Compute,
            out: Sections::default(),
            required: requirements::Required::default(),
            forms: forms::Forms::default(),
            constants: constants::Constants::new(module),
            globals: globals::Globals::new(module),
            function_ids: vec![0; module.functions.len()],
            body: no_body,
            function: function::FunctionContext::default(),
            code: Section::default(),
        }
    }

    #[inline(always)]
    fn fresh(&mut self) -> Id {
        self.next_id += 1;
        self.next_id - 1
    }

    /// Reports a fault at the current span, and gives an id to go on with.
    fn fail(&mut self, text: impl Into<String>) -> Id {
        self.report(Diagnostic::error(self.span, text))
    }

    /// Reports the first fault only, because others may follow from it.
    fn report(&mut self, error: Diagnostic) -> Id {
        if self.errors.is_empty() {
            self.errors.push(error);
        }
        self.fresh()
    }

    /// Reports a fault that no other can have caused, once for each place.
    fn report_each(&mut self, error: Diagnostic) -> Id {
        if self.errors.len() < limits::ERRORS && self.errors.iter().all(|it| it.span != error.span)
        {
            self.errors.push(error);
        }
        self.fresh()
    }

    /// Whether the module has too many ids already, so that walks over huge types may stop.
    #[inline(always)]
    fn is_hopeless(&self) -> bool {
        self.next_id > MAX_ID
    }

    /// Whether `count` is within one of SPIR-V's universal limits.
    fn within_limit(&mut self, count: usize, limit: usize, what: &str) -> bool {
        if count > limit {
            self.fail(format!("this needs {count} {what}, and SPIR-V allows {limit}"));
        }
        count <= limit
    }

    fn assemble(&mut self) -> Vec<u32> {
        self.define_addresses();
        if self.is_hopeless() {
            self.fail(format!("this shader needs more than the {MAX_ID} ids that SPIR-V allows"));
        }
        if self.vulkan_memory_model {
            self.require(Capability::VulkanMemoryModel);
        }
        if self.module.entry_points.is_empty() {
            self.require(Capability::Linkage);
        }
        let version = u32::from(self.version.0) << 16 | u32::from(self.version.1) << 8;
        let mut all = Section::default();
        all.words.extend([spirv::MAGIC_NUMBER, version, 0, self.next_id, 0]);
        self.required.write(&mut all);
        all.append(&self.out.imports);
        all.add(Op::MemoryModel, &[self.addressing_model() as u32, self.memory_model() as u32]);
        all.append(&self.out.entry_points);
        all.append(&self.out.modes);
        all.append(&self.out.strings);
        all.append(&self.out.sources);
        all.append(&self.out.names);
        all.append(&self.out.processed);
        all.append(&self.out.annotations);
        all.append(&self.out.declarations);
        all.append(&self.out.functions);
        if all.overflowed {
            self.fail("this needs an instruction longer than the 65535 words that SPIR-V allows");
        }
        all.words
    }

    fn addressing_model(&self) -> AddressingModel {
        if self.required.has(Capability::PhysicalStorageBufferAddresses) {
            AddressingModel::PhysicalStorageBuffer64
        } else {
            AddressingModel::Logical
        }
    }

    fn memory_model(&self) -> MemoryModel {
        if self.vulkan_memory_model { MemoryModel::Vulkan } else { MemoryModel::GLSL450 }
    }
}
