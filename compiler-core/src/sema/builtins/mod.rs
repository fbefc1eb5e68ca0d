//! Intrinsics, built-in types and their methods.

use super::types::{Object, Types};

/// Which intrinsic or method is called. At most eight bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Builtin {
    Stage(StageCall),
}

/// What touches a stage's inputs or outputs. Each variant's comment gives its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StageCall {
    /// Stream, vertex.
    Append,
    /// Stream.
    RestartStrip,
    /// Two `uint`s.
    SetMeshOutputCounts,
    /// Three `uint`s, and the payload as it was written.
    DispatchMesh,
    /// The input as it was written, `uint` vertex.
    GetAttributeAtVertex,
    /// The input as it was written, `uint` sample.
    EvaluateAttributeAtSample,
    /// The input as it was written.
    EvaluateAttributeCentroid,
    /// The input as it was written, `int2` offset.
    EvaluateAttributeSnapped,
}

pub(crate) fn object_name(_types: &Types, object: Object) -> String {
    format!("{:?}", object.kind)
}
