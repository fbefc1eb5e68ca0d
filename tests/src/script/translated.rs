//! Runs a case on modules that another tool has translated.
//!
//! Invariant: only values are checked; messages and instructions belong to the case's own options.

use super::{Case, Script, execute};
use crate::{Result, Shader};

impl Case {
    /// Whether the case says that wgpu cannot run it.
    pub fn is_refused_by_wgpu(&self) -> Result<bool> {
        Ok(Script::parse(&self.source)?.is_refused_by_wgpu)
    }

    /// Runs `shaders`, which stand for the case's own, and checks the values that it expects.
    pub fn check_values(&self, shaders: &[Shader]) -> Result<()> {
        execute::check(&Script::parse(&self.source)?, shaders).map(drop)
    }
}
