//! The execution modes that come from the options and from `numthreads`.
//!
//! Invariant: modes go to the entry point that is being lowered.

use super::Lowerer;
use crate::diagnostic::Result;
use crate::ir::{Annotation, Operands, TypeId, Value};
use crate::ops::{Mode, ScalarType};
use crate::sema::tree::{Attribute, AttributeArgument, AttributeKind, Variable};
use crate::source::Span;
use crate::{Denormals, Stage};
use spirv::ExecutionMode;

/// Direct3D's limits on a group.
const MOST_THREADS: u128 = 1024;
const MOST_MESH_THREADS: u128 = 128;
const DEEPEST_GROUP: u32 = 64;

/// How many operands a mode has and whether they are ids, for the modes of core SPIR-V.
fn operands_of(mode: ExecutionMode) -> Option<(usize, bool)> {
    use ExecutionMode::*;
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
    pub(in crate::lower) fn add_inline_mode(&mut self, mode: Annotation, span: Span) -> Result<()> {
        let Some(known) = ExecutionMode::from_u32(mode.number) else {
            self.warn_of_number("execution mode", mode.number, span);
            self.entry.inline_modes.push(mode);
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
        let (named, sides) = match &mode.operands {
            Operands::Literals(words) => (
                Mode::from_listed(mode.number, words),
                words.iter().map(|&word| self.b.u32(word)).collect(),
            ),
            Operands::Ids(ids) => (None, ids.clone()),
            Operands::Strings(_) => (None, Vec::new()),
        };
        let entry = &mut self.entry;
        match (known, named) {
            (ExecutionMode::LocalSize | ExecutionMode::LocalSizeId, _) => {
                entry.group_size = sides.try_into().ok();
            }
            (_, Some(named)) => entry.modes.push(named),
            (_, None) => entry.inline_modes.push(mode),
        }
        Ok(())
    }

    /// `function` stands for the entry point's function.
    pub(super) fn add_modes(&mut self, function: &Variable) -> Result<()> {
        let options = self.cx.options;
        let from_options = [
            options.maximal_reconvergence.then_some(Mode::MaximallyReconverges),
            options.ieee_strict.then_some(Mode::PreserveSpecials(32)),
            (options.denormals == Denormals::Preserve).then_some(Mode::PreserveDenormals(32)),
            (options.denormals == Denormals::FlushToZero).then_some(Mode::FlushDenormals(32)),
        ];
        self.entry.modes.extend(from_options.into_iter().flatten());

        for attribute in function.attributes() {
            match (attribute.kind, attribute.int(0)) {
                (AttributeKind::NumThreads, _) if self.stage.has_groups() => {
                    self.add_group_size(attribute)?
                }
                (AttributeKind::ExecutionMode, Some(number)) => {
                    let operands = Operands::Literals(Vec::new());
                    self.add_inline_mode(Annotation { number, operands }, attribute.span)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn add_group_size(&mut self, attribute: &Attribute) -> Result<()> {
        let (mut values, mut size) = ([self.b.u32(1); 3], [1; 3]);
        for (axis, argument) in attribute.arguments.iter().enumerate().take(3) {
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
            size[axis] = count as u32;
            values[axis] = value;
        }
        let most = if self.stage == Stage::Compute { MOST_THREADS } else { MOST_MESH_THREADS };
        if size.iter().map(|&side| u128::from(side)).product::<u128>() > most {
            let text = format!("a group of this stage cannot have more than {most} threads");
            return Err(self.diagnostics.error(attribute.span, text));
        } else if self.stage == Stage::Compute && size[2] > DEEPEST_GROUP {
            let text = format!("a group cannot have more than {DEEPEST_GROUP} threads along z");
            return Err(self.diagnostics.error(attribute.span, text));
        }
        self.entry.group_size = Some(values);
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
