//! Writes the final IR as SPIR-V words.

use crate::diagnostic::{Diagnostics, Result};
use crate::source::{Sources, Span};
use crate::{Interface, Options, ir};

/// The words of `module`. Its capabilities and extensions are recorded in `interface`.
pub(crate) fn emit(
    module: &ir::Module,
    interface: &mut Interface,
    sources: &Sources,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<u32>> {
    let _ = (module, interface, sources, options);
    Err(diagnostics.error(Span::NONE, "cannot write SPIR-V"))
}
