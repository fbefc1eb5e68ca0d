pub(super) fn drop_proven_checks(_: &mut crate::ir::Module) {}
