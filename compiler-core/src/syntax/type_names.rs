//! The names of the built-in types.
//!
//! Invariant: this only guides parsing; `sema` decides what a name means.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NumericShape {
    Scalar,
    Vector(u8),
    Matrix(u8, u8),
}

/// Splits a name such as `float3x4` into its scalar's name and its shape.
pub(crate) fn numeric_type(text: &str) -> Option<(&str, NumericShape)> {
    let (length, shape) = match *text.as_bytes() {
        [.., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
            (3, NumericShape::Matrix(rows - b'0', columns - b'0'))
        }
        [.., count @ b'1'..=b'4'] => (1, NumericShape::Vector(count - b'0')),
        _ => (0, NumericShape::Scalar),
    };
    let scalar = &text[..text.len() - length];
    is_scalar(scalar).then_some((scalar, shape))
}

fn is_scalar(name: &str) -> bool {
    // Byte patterns compile to a decision tree, where strings would be compared one by one.
    matches!(
        name.as_bytes(),
        b"float"
            | b"int"
            | b"uint"
            | b"bool"
            | b"half"
            | b"double"
            | b"dword"
            | b"min16float"
            | b"min10float"
            | b"min16int"
            | b"min12int"
            | b"min16uint"
            | b"float16_t"
            | b"float32_t"
            | b"float64_t"
            | b"int16_t"
            | b"int32_t"
            | b"int64_t"
            | b"uint16_t"
            | b"uint32_t"
            | b"uint64_t"
            | b"int8_t4_packed"
            | b"uint8_t4_packed"
    )
}

/// Whether `name` is a built-in type, with or without template arguments.
pub(super) fn is_builtin_type(name: &str) -> bool {
    const OTHERS: &[&str] = &[
        "AppendStructuredBuffer",
        "BuiltInTriangleIntersectionAttributes",
        "ConstantBuffer",
        "ConsumeStructuredBuffer",
        "InputPatch",
        "LineStream",
        "OutputPatch",
        "PointStream",
        "RayDesc",
        "RayQuery",
        "RaytracingAccelerationStructure",
        "SamplerComparisonState",
        "SamplerState",
        "SubpassInput",
        "SubpassInputMS",
        "TextureBuffer",
        "TriangleStream",
        "matrix",
        "sampler",
        "string",
        "vector",
        "void",
    ];
    const RESOURCES: &[&str] = &[
        "Buffer",
        "ByteAddressBuffer",
        "StructuredBuffer",
        "Texture1D",
        "Texture1DArray",
        "Texture2D",
        "Texture2DArray",
        "Texture2DMS",
        "Texture2DMSArray",
        "Texture3D",
        "TextureCube",
        "TextureCubeArray",
    ];
    if numeric_type(name).is_some() || OTHERS.binary_search(&name).is_ok() {
        return true;
    }
    let writable = name.strip_prefix("RW").or_else(|| name.strip_prefix("RasterizerOrdered"));
    RESOURCES.binary_search(&writable.unwrap_or(name)).is_ok()
}
