//! Turns lowered IR into legal, small IR.

mod expand;
mod rebuild;

use crate::Options;
use crate::diagnostic::{Diagnostics, Result};
use crate::ir::Module;

pub(crate) fn run(
    module: &mut Module,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Result<()> {
    expand::run(module, options, diagnostics)
}
