//! The options on which the meaning of a declaration depends.
//!
//! Invariant: the parser and the checker see no other option, so equal tokens in equal dialects can share their work.

use crate::{Language, MatrixOrder, Options, ShaderModel, WarningLevel};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Dialect {
    pub language: Language,
    pub shader_model: ShaderModel,
    pub matrix_order: MatrixOrder,
    pub enable_16bit_types: bool,
    pub describes_functions: bool,
    pub allows_missing_return: bool,
}

impl Dialect {
    pub(crate) fn of(options: &Options) -> Self {
        let setting = options.warnings.levels.iter().rfind(|(name, _)| name == "return-type");
        Self {
            language: options.language,
            shader_model: options.shader_model,
            matrix_order: options.matrix_order,
            enable_16bit_types: options.enable_16bit_types,
            describes_functions: options.describes_functions,
            allows_missing_return: setting.is_some_and(|(_, level)| *level != WarningLevel::Deny),
        }
    }
}
