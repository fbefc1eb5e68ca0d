//! Intrinsics, built-in types and their methods.

use super::types::{Object, Types};

/// Which intrinsic or method is called. At most eight bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Builtin {}

pub(crate) fn object_name(_types: &Types, object: Object) -> String {
    format!("{:?}", object.kind)
}
