//! Debug information: `OpSource` and `OpLine`, and `NonSemantic.Shader.DebugInfo.100`.
//!
//! Invariant: it only adds instructions that have no effect, and needs no capability.

mod files;
mod scopes;
mod types;
mod variables;

use super::{Id, Writer};
use crate::hash::HashMap;
use crate::ir::{self, CallId, Inst, TypeId};
use crate::sema::tree::FunctionId;
use crate::source::Span;
use files::Position;
use spirv::{NonsemanticShaderDebuginfo100Op as DebugOp, Op};

const SET: &str = "NonSemantic.Shader.DebugInfo.100";
const TOOL: &str = concat!("include-hlsl ", env!("CARGO_PKG_VERSION"));
const FORMAT_VERSION: u32 = 1;
const DWARF_VERSION: u32 = 4;

/// The `DebugInfoFlags` in use.
mod flags {
    pub const NONE: u32 = 0;
    pub const PUBLIC: u32 = 3;
    pub const LOCAL: u32 = 4;
    pub const DEFINITION: u32 = 8;
}

#[derive(Default)]
pub(super) struct Debug {
    /// Whether instructions get their places.
    pub has_lines: bool,
    files: files::Files,
    scopes: scopes::Scopes,
    variables: variables::Variables,
    types: HashMap<crate::sema::types::TypeId, (Id, u32)>,
    /// The instructions without operands, and the compilation unit.
    singles: Vec<(DebugOp, Id)>,
    /// The block, line and scope in force.
    label: Id,
    position: Option<Position>,
    scope: Option<scopes::Scope>,
}

impl Writer<'_> {
    pub(super) fn start_debug_info(
        &mut self,
        sources: &[(crate::ir::FunctionId, crate::sema::tree::FunctionId)],
    ) {
        let asked = &self.options.debug;
        self.debug.has_lines = asked.lines || asked.rich;
        self.debug.scopes = scopes::Scopes::new(self.module, sources);
        if asked.tool && self.version > (1, 0) {
            self.out.processed.add_text(Op::ModuleProcessed, &[], TOOL);
        } else if asked.tool {
            self.string(TOOL);
        }
        self.describe_sources();
    }

    pub(super) fn finish_debug_info(&mut self) {
        if self.options.debug.rich {
            self.describe_globals();
            self.describe_silent_files();
        }
    }

    /// Says that the function `id`, whose first block is open, is the entry point `source`.
    pub(super) fn describe_entry_point(&mut self, id: Id, source: FunctionId) {
        if !self.options.debug.rich {
            return;
        }
        self.debug.scopes.enter(source);
        let function = self.debug_function(source);
        let operands = [function, self.compilation_unit(), self.string(TOOL), self.string("")];
        self.declare_debug(DebugOp::DebugEntryPoint, &operands);
        self.add_debug(DebugOp::DebugScope, &[function]);
        self.add_debug(DebugOp::DebugFunctionDefinition, &[function, id]);
    }

    /// Writes the line and scope of `inst`, where they differ from those in force.
    pub(super) fn locate(&mut self, inst: &Inst) {
        use ir::Op::{Access, Contents, Counter, Resource, Variable};
        if matches!(inst.op, Access | Contents | Counter | Resource(_) | Variable) {
            return;
        }
        let call = if inst.span == Span::NONE { None } else { Some(inst.flags.call) };
        self.locate_at(call);
    }

    /// Without a call, the scope stays as it is.
    fn locate_at(&mut self, call: Option<CallId>) {
        let is_new_block = self.debug.label != self.function.label;
        self.debug.label = self.function.label;
        if self.options.debug.rich {
            let scope = match (call, self.debug.scope) {
                (None, Some(scope)) => scope,
                _ => self.scope_at(call.unwrap_or(CallId::NONE), self.span),
            };
            if self.debug.scope.replace(scope) != Some(scope) || is_new_block {
                let operands = [scope.lexical, scope.inlined_at];
                self.add_debug(
                    DebugOp::DebugScope,
                    &operands[..1 + usize::from(scope.inlined_at != 0)],
                );
            }
        }
        let position = self.position(self.span);
        if self.debug.position.replace(position) == Some(position) && !is_new_block {
            return;
        }
        if self.options.debug.lines {
            let file = self.file_name(position.file);
            self.code.add(Op::Line, &[file, position.line, position.column]);
        }
        if self.options.debug.rich {
            let [source, line, column] = self.position_operands(position);
            let operands = [source, line, line, column, self.u32(position.last_column)];
            self.add_debug(DebugOp::DebugLine, &operands);
        }
    }

    fn debug_head(&mut self, op: DebugOp) -> [u32; 4] {
        [self.type_id(TypeId::VOID), self.fresh(), self.instruction_set(SET), op as u32]
    }

    /// Adds an instruction to the current block.
    fn add_debug(&mut self, op: DebugOp, operands: &[Id]) {
        let head = self.debug_head(op);
        self.code.add_joined(Op::ExtInst as u32, &head, operands);
    }

    fn declare_debug(&mut self, op: DebugOp, operands: &[Id]) -> Id {
        let head = self.debug_head(op);
        self.out.declarations.add_joined(Op::ExtInst as u32, &head, operands);
        head[1]
    }

    /// The one instruction `op` of the module.
    fn declare_once(&mut self, op: DebugOp, operands: &[Id]) -> Id {
        if let Some(single) = self.debug.singles.iter().find(|single| single.0 == op) {
            return single.1;
        }
        let id = self.declare_debug(op, operands);
        self.debug.singles.push((op, id));
        id
    }

    fn compilation_unit(&mut self) -> Id {
        let language = self.u32(spirv::SourceLanguage::HLSL as u32);
        let operands = [
            self.u32(FORMAT_VERSION),
            self.u32(DWARF_VERSION),
            self.debug_source(self.main_file()),
            language,
        ];
        self.declare_once(DebugOp::DebugCompilationUnit, &operands)
    }

    /// The source, line and column of `span`.
    fn place_operands(&mut self, span: Span) -> [Id; 3] {
        let position = self.position(span);
        self.position_operands(position)
    }

    fn position_operands(&mut self, position: Position) -> [Id; 3] {
        [self.debug_source(position.file), self.u32(position.line), self.u32(position.column)]
    }
}
