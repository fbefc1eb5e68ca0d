//! Checks the numbers and names that inline SPIR-V gives.
//!
//! Invariant: only what no version of SPIR-V can allow is an error. A number that a later version
//! may define gets a warning. The types of operands are left to the author.

use crate::diagnostic::{Diagnostic, Result};
use crate::lower::Lowerer;
use crate::ops::AddressSpace;
use crate::sema::tree::Attribute;
use crate::source::Span;
use spirv::{GlslStd450Op, Op, StorageClass};

pub(super) const MAX_OPCODE: u32 = 0xFFFF;

const SETS: [&str; 6] = [
    "GLSL.std.450",
    "NonSemantic.DebugPrintf",
    "SPV_AMD_gcn_shader",
    "SPV_AMD_shader_ballot",
    "SPV_AMD_shader_explicit_vertex_parameter",
    "SPV_AMD_shader_trinary_minmax",
];
/// How the names of other sets start, those yet to come included.
const SET_FAMILIES: [&str; 6] = ["NonSemantic.", "SPV_", "Arm.", "TOSA.", "OpenCL.", "DebugInfo"];

fn may_be_set(name: &str) -> bool {
    let is_in_family = SET_FAMILIES.iter().any(|family| name.starts_with(family));
    SETS.contains(&name) || (is_in_family && !name.starts_with("SPV_AMD_"))
}

/// What to write for an instruction that cannot stand among those of a block.
fn remedy(op: Op) -> Option<&'static str> {
    use Op::*;
    Some(match op {
        Capability => "use `vk::ext_capability`",
        Extension => "use `vk::ext_extension`",
        ExtInstImport => "name the set as the second argument of `vk::ext_instruction`",
        ExecutionMode | ExecutionModeId => "use `vk::ext_execution_mode`",
        Variable => "use `vk::ext_storage_class`",
        MemoryModel | EntryPoint | Function | FunctionParameter | FunctionEnd | FunctionCall
        | Phi | LoopMerge | SelectionMerge | Label | Branch | BranchConditional | Switch
        | Return | ReturnValue | Unreachable => "write functions and control flow in HLSL",
        _ if op.is_debug() => {
            "the compiler writes debug information itself, if the options ask for it"
        }
        _ if op.is_type() => "use `vk::SpirvType`",
        _ if op.is_annotation() => "use `vk::ext_decorate`",
        _ => return None,
    })
}

impl Lowerer<'_> {
    pub(super) fn check_instruction(
        &mut self,
        opcode: u32,
        set: Option<&str>,
        span: Span,
    ) -> Result<()> {
        let error = |text| Diagnostic::error(span, text);
        let error = match (set, Op::from_u32(opcode)) {
            (Some(set), _) if !may_be_set(set) => {
                error(format!("SPIR-V has no instruction set `{set}`"))
                    .suggest(set, &mut SETS.into_iter())
            }
            (Some(set @ "GLSL.std.450"), _) if GlslStd450Op::from_u32(opcode).is_none() => {
                error(format!("`{set}` has no instruction {opcode}"))
            }
            (None, _) if opcode > MAX_OPCODE => error("an opcode has at most 16 bits".to_owned()),
            (None, Some(op)) => match remedy(op) {
                Some(help) => {
                    error(format!("`Op{op:?}` cannot be an inline instruction")).help(help)
                }
                None => return Ok(()),
            },
            (None, None) => {
                self.warn_of_number("opcode", opcode, span);
                return Ok(());
            }
            (Some(_), _) => return Ok(()),
        };
        Err(self.diagnostics.report(error))
    }

    /// Warns, once, of a number that no `what` has.
    pub(in crate::lower) fn warn_of_number(&mut self, what: &str, number: u32, span: Span) {
        if self.vulkan.warned.insert(span) {
            let warning =
                Diagnostic::warning("inline-spirv", span, format!("unknown {what} {number}"));
            self.diagnostics
                .warn(warning.help("the module is valid only if a newer SPIR-V defines it"));
        }
    }

    /// The class that a `vk::ext_storage_class` gives a variable of the module.
    pub(in crate::lower) fn storage_class(
        &mut self,
        attribute: &Attribute,
    ) -> Result<AddressSpace> {
        use StorageClass::*;
        let text = match attribute.int(0).and_then(StorageClass::from_u32) {
            None => "SPIR-V has no such storage class".to_owned(),
            Some(class @ (Uniform | StorageBuffer | PushConstant | ShaderRecordBufferKHR)) => {
                format!("a variable in `{class:?}` needs a layout: declare it as a buffer")
            }
            Some(class @ (Function | Generic | Image | PhysicalStorageBuffer)) => {
                format!("a variable outside a function cannot be in `{class:?}`")
            }
            Some(class) => return Ok(AddressSpace::from_spirv(class)),
        };
        Err(self.diagnostics.error(attribute.span, text))
    }
}
