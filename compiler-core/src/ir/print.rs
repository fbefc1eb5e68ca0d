//! Writes the IR as text.

pub(crate) fn print(module: &super::Module) -> String {
    format!("{:#?}", module.functions)
}
