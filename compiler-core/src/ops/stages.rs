//! Where a shader's variables live, and how its stage is set up.
//!
//! Invariant: the names are Vulkan's, and nothing here has a number unless inline SPIR-V gave it.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AddressSpace {
    /// Undefined until it is stored to. The passes turn such a variable into a local one.
    Private,
    Workgroup,
    Input,
    Output,
    /// Images, samplers and acceleration structures.
    Handle,
    Uniform,
    Storage,
    PushConstant,
    ShaderRecord,
    TaskPayload,
    RayPayload,
    IncomingRayPayload,
    CallableData,
    IncomingCallableData,
    HitAttribute,
    /// Any other storage class of SPIR-V.
    Inline(u32),
}

/// An input or output that has a meaning of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BuiltIn {
    Position,
    FragCoord,
    ClipDistance,
    CullDistance,
    PointSize,
    VertexIndex,
    InstanceIndex,
    BaseVertex,
    BaseInstance,
    DrawIndex,
    DeviceIndex,
    ViewIndex,
    Layer,
    ViewportIndex,
    PrimitiveId,
    InvocationId,
    TessCoord,
    TessLevelOuter,
    TessLevelInner,
    SampleId,
    SampleMask,
    FrontFacing,
    FragDepth,
    HelperInvocation,
    FullyCovered,
    BaryCoord,
    BaryCoordNoPersp,
    FragStencilRef,
    ShadingRate,
    PrimitiveShadingRate,
    GlobalInvocationId,
    LocalInvocationId,
    LocalInvocationIndex,
    WorkgroupId,
    NumWorkgroups,
    SubgroupSize,
    SubgroupLocalInvocationId,
    SubgroupId,
    NumSubgroups,
    CullPrimitive,
    PrimitivePointIndices,
    PrimitiveLineIndices,
    PrimitiveTriangleIndices,
    LaunchId,
    LaunchSize,
    WorldRayOrigin,
    WorldRayDirection,
    ObjectRayOrigin,
    ObjectRayDirection,
    RayTmin,
    RayTmax,
    IncomingRayFlags,
    InstanceCustomIndex,
    InstanceId,
    RayGeometryIndex,
    HitKind,
    ObjectToWorld,
    WorldToObject,
    /// Any other of SPIR-V's.
    Inline(u32),
}

/// A setting of an entry point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    OriginUpperLeft,
    EarlyFragmentTests,
    PostDepthCoverage,
    EarlyAndLateFragmentTests,
    DepthReplacing,
    DepthUnchanged,
    DepthLess,
    DepthGreater,
    StencilRefUnchangedFront,
    StencilRefGreaterFront,
    StencilRefLessFront,
    StencilRefUnchangedBack,
    StencilRefGreaterBack,
    StencilRefLessBack,
    MaximallyReconverges,
    RequireFullQuads,
    InputPoints,
    InputLines,
    InputLinesAdjacency,
    Triangles,
    InputTrianglesAdjacency,
    Quads,
    Isolines,
    SpacingEqual,
    SpacingFractionalEven,
    SpacingFractionalOdd,
    VertexOrderCw,
    VertexOrderCcw,
    TessellatedPoints,
    OutputPoints,
    OutputLineStrip,
    OutputTriangleStrip,
    OutputLines,
    OutputTriangles,
    /// How the threads of a group form quads: two by two, or four in a row.
    SquareQuads,
    LinearQuads,
    Invocations(u32),
    OutputVertices(u32),
    OutputPrimitives(u32),
    /// Signed zeros, infinities and NaN. This and the next two are for floats of so many bits.
    PreserveSpecials(u32),
    PreserveDenormals(u32),
    FlushDenormals(u32),
}

impl Mode {
    /// Whether the depth test may run before the pixel shader.
    pub(crate) const fn allows_early_depth_test(self) -> bool {
        use Mode::*;
        matches!(self, EarlyFragmentTests | DepthGreater | DepthLess | DepthUnchanged)
    }
}
