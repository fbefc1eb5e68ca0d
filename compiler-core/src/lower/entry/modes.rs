//! The execution modes that come from the options and from `numthreads`.
//!
//! Invariant: modes go to the entry point that is being lowered.

use super::Lowerer;
use crate::diagnostic::Result;
use crate::ir::{Decoration, Operands};
use crate::sema::tree::{Attribute, AttributeArgument, AttributeKind, Variable};
use crate::{Denormals, Stage};
use spirv::ExecutionMode as Mode;

impl Lowerer<'_> {
    pub(in crate::lower) fn add_execution_mode(&mut self, mode: Decoration) {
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
        let has_groups = matches!(self.stage, Stage::Compute | Stage::Mesh | Stage::Amplification);
        for attribute in function.attributes() {
            match (attribute.kind, attribute.int(0)) {
                (AttributeKind::NumThreads, _) if has_groups => self.add_group_size(attribute)?,
                (AttributeKind::ExecutionMode, Some(kind)) => {
                    self.add_execution_mode(Decoration {
                        kind,
                        operands: Operands::Literals(Vec::new()),
                    });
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
                _ => self.b.u32(0),
            };
            *length = self.b.module.default_of(value).filter(|&it| (1..=i32::MAX as u64).contains(&it)).ok_or_else(|| {
                let text = "each number of threads must be a positive constant or specialization constant";
                self.diagnostics.error(attribute.span, text)
            })? as u32;
            values.push(value);
        }
        self.add_execution_mode(if values.iter().all(|&value| self.b.as_scalar(value).is_some()) {
            Decoration::mode(Mode::LocalSize, &size)
        } else {
            Decoration { kind: Mode::LocalSizeId as u32, operands: Operands::Ids(values) }
        });
        Ok(())
    }
}
