//! Rewrites the operations that the target has no instruction for.

use crate::Options;
use crate::diagnostic::{Diagnostics, Result};
use crate::ir::Module;

pub(super) fn run(
    module: &mut Module,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Result<()> {
    let _ = (module, options, diagnostics);
    Ok(())
}
