//! The execution modes that come from the options and from `numthreads`.
//!
//! Invariant: modes go to the entry point that is being lowered.

use super::Lowerer;
use crate::Denormals;
use crate::diagnostic::Result;
use crate::ir::{Decoration, Operands, TypeId, Value};
use crate::ops::ScalarType;
use crate::sema::tree::{Attribute, AttributeArgument, AttributeKind, Variable};
use crate::source::Span;
use spirv::ExecutionMode as Mode;

/// How many operands a mode has and whether they are ids, for the modes of core SPIR-V.
fn operands_of(mode: Mode) -> Option<(usize, bool)> {
    use Mode::*;
    Some(match mode {
        LocalSize => (3, false),
        LocalSizeId => (3, true),
        Invocations
        | OutputVertices
        | DenormPreserve
        | DenormFlushToZero
        | SignedZeroInfNanPreserve
        | RoundingModeRTE
        | RoundingModeRTZ => (1, false),
        _ if mode < LocalSize || (InputPoints..=OutputTriangleStrip).contains(&mode) => (0, false),
        _ => return None,
    })
}

impl Lowerer<'_> {
    /// Adds a mode that the source gives by its number.
    pub(in crate::lower) fn add_inline_mode(&mut self, mode: Decoration, span: Span) -> Result<()> {
        let Some(known) = Mode::from_u32(mode.kind) else {
            self.warn_of_number("execution mode", mode.kind, span);
            self.add_execution_mode(mode);
            return Ok(());
        };
        let (count, has_ids) = match &mode.operands {
            Operands::Literals(words) => (words.len(), false),
            Operands::Ids(ids) => (ids.len(), true),
            Operands::Strings(strings) => (strings.len(), false),
        };
        if let Some(wanted) = operands_of(known).filter(|&wanted| wanted != (count, has_ids)) {
            let (sort, plural) =
                (if wanted.1 { "id" } else { "literal" }, if wanted.0 == 1 { "" } else { "s" });
            let text = format!("the execution mode `{known:?}` takes {} {sort}{plural}", wanted.0);
            return Err(self.diagnostics.error(span, text));
        }
        self.add_execution_mode(mode);
        Ok(())
    }

    fn add_execution_mode(&mut self, mode: Decoration) {
        if let Some(entry) = self.b.module.entry_points.last_mut() {
            entry.modes.push(mode);
        }
    }

    /// `function` stands for the entry point's function.
    pub(super) fn add_modes(&mut self, function: &Variable) -> Result<()> {
        let options = self.cx.options;
        let from_options: [(bool, Mode, &[u32]); 4] = [
            (options.maximal_reconvergence, Mode::MaximallyReconvergesKHR, &[]),
            (options.ieee_strict, Mode::SignedZeroInfNanPreserve, &[32]),
            (options.denormals == Denormals::Preserve, Mode::DenormPreserve, &[32]),
            (options.denormals == Denormals::FlushToZero, Mode::DenormFlushToZero, &[32]),
        ];
        for (_, mode, literals) in from_options.into_iter().filter(|row| row.0) {
            self.add_execution_mode(Decoration::mode(mode, literals));
        }

        for attribute in function.attributes() {
            match (attribute.kind, attribute.int(0)) {
                (AttributeKind::NumThreads, _) if self.stage.has_groups() => {
                    self.add_group_size(attribute)?
                }
                (AttributeKind::ExecutionMode, Some(kind)) => {
                    let operands = Operands::Literals(Vec::new());
                    self.add_inline_mode(Decoration { kind, operands }, attribute.span)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn add_group_size(&mut self, attribute: &Attribute) -> Result<()> {
        let (mut values, mut size) = (Vec::new(), [1; 3]);
        for (argument, length) in attribute.arguments.iter().zip(&mut size) {
            let value = match argument {
                AttributeArgument::Value(expr) => self.value(expr)?,
                AttributeArgument::Int(number) => self.b.u32(*number),
                AttributeArgument::Text(_) => self.b.u32(0),
            };
            let value = self.as_thread_count(value, attribute.span)?;
            let Some(count @ 1..=0x7fff_ffff) = self.b.module.default_of(value) else {
                let text =
                    "each number of threads must be a positive constant or specialization constant";
                return Err(self.diagnostics.error(attribute.span, text));
            };
            *length = count as u32;
            values.push(value);
        }
        if size.iter().map(|&side| u128::from(side)).product::<u128>() > i32::MAX as u128 {
            let text = format!("a group cannot have more than {} threads", i32::MAX);
            return Err(self.diagnostics.error(attribute.span, text));
        }
        self.add_execution_mode(if values.iter().all(|&value| self.b.as_scalar(value).is_some()) {
            Decoration::mode(Mode::LocalSize, &size)
        } else {
            Decoration { kind: Mode::LocalSizeId as u32, operands: Operands::Ids(values) }
        });
        Ok(())
    }

    /// SPIR-V wants a 32-bit integer, and a specialization constant cannot be converted to one.
    fn as_thread_count(&mut self, value: Value, span: Span) -> Result<Value> {
        match self.b.ty(value) {
            TypeId::I32 | TypeId::U32 => Ok(value),
            _ if self.b.as_scalar(value).is_some() => Ok(self.b.convert(value, ScalarType::U32)),
            _ => Err(self
                .diagnostics
                .error(span, "a number of threads must be an `int` or a `uint`")),
        }
    }
}
