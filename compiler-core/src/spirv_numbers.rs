//! SPIR-V's numbers for the IR's address spaces, built-ins, modes and decorations.
//!
//! Invariant: each table is read both ways, by the writer and by inline SPIR-V, so what the IR has a
//! name for never stays a number.

use crate::ir::{Annotation, Decoration, Operands};
use crate::ops::{AddressSpace, BuiltIn, Mode};

/// The variants that have no operand and those that have one word, each with SPIR-V's name if that
/// differs.
macro_rules! numbers {
    ($ours:ident = $theirs:ident: $($plain:ident $(= $as_plain:ident)?,)*
        $(; $($valued:ident $(= $as_valued:ident)?,)*)?) => {
        impl $ours {
            #[allow(unreachable_patterns, reason = "the table of modes is whole")]
            fn listed(&self) -> Option<(u32, Option<u32>)> {
                Some(match *self {
                    $(Self::$plain => (numbers!(@ $theirs $($as_plain)? $plain), None),)*
                    $($(Self::$valued(word) => {
                        (numbers!(@ $theirs $($as_valued)? $valued), Some(word))
                    })*)?
                    _ => return None,
                })
            }

            pub(crate) fn from_listed(number: u32, words: &[u32]) -> Option<Self> {
                Some(match *words {
                    $([] if number == numbers!(@ $theirs $($as_plain)? $plain) => Self::$plain,)*
                    $($([word] if number == numbers!(@ $theirs $($as_valued)? $valued) => {
                        Self::$valued(word)
                    })*)?
                    _ => return None,
                })
            }
        }
    };
    (@ $theirs:ident $name:ident $($_:ident)?) => { spirv::$theirs::$name as u32 };
}

numbers! { AddressSpace = StorageClass:
    Private, Workgroup, Input, Output, Handle = UniformConstant, Uniform, Storage = StorageBuffer,
    PushConstant, ShaderRecord = ShaderRecordBufferKHR, TaskPayload = TaskPayloadWorkgroupEXT,
    RayPayload = RayPayloadKHR, IncomingRayPayload = IncomingRayPayloadKHR,
    CallableData = CallableDataKHR, IncomingCallableData = IncomingCallableDataKHR,
    HitAttribute = HitAttributeKHR,
}

numbers! { BuiltIn = BuiltIn:
    Position, FragCoord, ClipDistance, CullDistance, PointSize, VertexIndex, InstanceIndex,
    BaseVertex, BaseInstance, DrawIndex, DeviceIndex, ViewIndex, Layer, ViewportIndex, PrimitiveId,
    InvocationId, TessCoord, TessLevelOuter, TessLevelInner, SampleId, SampleMask, FrontFacing,
    FragDepth, HelperInvocation, FullyCovered = FullyCoveredEXT, BaryCoord = BaryCoordKHR,
    BaryCoordNoPersp = BaryCoordNoPerspKHR, FragStencilRef = FragStencilRefEXT,
    ShadingRate = ShadingRateKHR, PrimitiveShadingRate = PrimitiveShadingRateKHR,
    GlobalInvocationId, LocalInvocationId, LocalInvocationIndex, WorkgroupId, NumWorkgroups,
    SubgroupSize, SubgroupLocalInvocationId, SubgroupId, NumSubgroups,
    CullPrimitive = CullPrimitiveEXT, PrimitivePointIndices = PrimitivePointIndicesEXT,
    PrimitiveLineIndices = PrimitiveLineIndicesEXT,
    PrimitiveTriangleIndices = PrimitiveTriangleIndicesEXT, LaunchId = LaunchIdKHR,
    LaunchSize = LaunchSizeKHR, WorldRayOrigin = WorldRayOriginKHR,
    WorldRayDirection = WorldRayDirectionKHR, ObjectRayOrigin = ObjectRayOriginKHR,
    ObjectRayDirection = ObjectRayDirectionKHR, RayTmin = RayTminKHR, RayTmax = RayTmaxKHR,
    IncomingRayFlags = IncomingRayFlagsKHR, InstanceCustomIndex = InstanceCustomIndexKHR,
    InstanceId, RayGeometryIndex = RayGeometryIndexKHR, HitKind = HitKindKHR,
    ObjectToWorld = ObjectToWorldKHR, WorldToObject = WorldToObjectKHR,
}

numbers! { Mode = ExecutionMode:
    OriginUpperLeft, EarlyFragmentTests, PostDepthCoverage,
    EarlyAndLateFragmentTests = EarlyAndLateFragmentTestsAMD, DepthReplacing, DepthUnchanged,
    DepthLess, DepthGreater, StencilRefUnchangedFront = StencilRefUnchangedFrontAMD,
    StencilRefGreaterFront = StencilRefGreaterFrontAMD,
    StencilRefLessFront = StencilRefLessFrontAMD,
    StencilRefUnchangedBack = StencilRefUnchangedBackAMD,
    StencilRefGreaterBack = StencilRefGreaterBackAMD, StencilRefLessBack = StencilRefLessBackAMD,
    MaximallyReconverges = MaximallyReconvergesKHR, RequireFullQuads = RequireFullQuadsKHR,
    InputPoints, InputLines, InputLinesAdjacency, Triangles, InputTrianglesAdjacency, Quads,
    Isolines, SpacingEqual, SpacingFractionalEven, SpacingFractionalOdd, VertexOrderCw,
    VertexOrderCcw, TessellatedPoints = PointMode, OutputPoints, OutputLineStrip, OutputTriangleStrip,
    OutputLines = OutputLinesEXT, OutputTriangles = OutputTrianglesEXT,
    SquareQuads = DerivativeGroupQuadsKHR, LinearQuads = DerivativeGroupLinearKHR,
    ;
    Invocations, OutputVertices, OutputPrimitives = OutputPrimitivesEXT,
    PreserveSpecials = SignedZeroInfNanPreserve, PreserveDenormals = DenormPreserve,
    FlushDenormals = DenormFlushToZero,
}

numbers! { Decoration = Decoration:
    Flat, Centroid, Sample, NoPerspective, PerVertex = PerVertexKHR,
    PerPrimitive = PerPrimitiveEXT, Patch, Relaxed = RelaxedPrecision, Coherent, Volatile,
    ReadOnly = NonWritable, WriteOnly = NonReadable, Aliased,
    ;
    Location, BlendIndex = Index, Stream, Attachment = InputAttachmentIndex,
}

const WHOLE: &str = "every named variant has a row";

impl AddressSpace {
    pub(crate) fn from_spirv(class: spirv::StorageClass) -> Self {
        Self::from_listed(class as u32, &[]).unwrap_or(Self::Inline(class as u32))
    }

    pub(crate) fn to_spirv(self) -> spirv::StorageClass {
        let number =
            if let Self::Inline(number) = self { number } else { self.listed().expect(WHOLE).0 };
        spirv::StorageClass::from_u32(number).expect("it was made from a storage class")
    }
}

impl BuiltIn {
    pub(crate) fn from_spirv(number: u32) -> Self {
        Self::from_listed(number, &[]).unwrap_or(Self::Inline(number))
    }

    fn number(self) -> u32 {
        if let Self::Inline(number) = self { number } else { self.listed().expect(WHOLE).0 }
    }

    /// `None` if only a later SPIR-V defines it.
    pub(crate) fn to_spirv(self) -> Option<spirv::BuiltIn> {
        spirv::BuiltIn::from_u32(self.number())
    }

    /// As Vulkan's documents have it.
    pub(crate) fn name(self) -> String {
        self.to_spirv().map_or_else(|| self.number().to_string(), |known| format!("{known:?}"))
    }
}

fn annotation((number, word): (u32, Option<u32>)) -> Annotation {
    Annotation { number, operands: Operands::Literals(word.into_iter().collect()) }
}

impl Mode {
    pub(crate) fn to_spirv(self) -> Annotation {
        annotation(self.listed().expect(WHOLE))
    }
}

const BUILT_IN: u32 = spirv::Decoration::BuiltIn as u32;
const SEMANTIC: u32 = spirv::Decoration::UserSemantic as u32;
const USER_TYPE: u32 = spirv::Decoration::UserTypeGOOGLE as u32;

impl Decoration {
    pub(crate) fn from_spirv(annotation: Annotation) -> Self {
        let named = match (annotation.number, &annotation.operands) {
            (BUILT_IN, Operands::Literals(words)) if words.len() == 1 => {
                Some(Self::BuiltIn(BuiltIn::from_spirv(words[0])))
            }
            (SEMANTIC, Operands::Strings(texts)) if texts.len() == 1 => {
                Some(Self::Semantic(texts[0].clone()))
            }
            (number, Operands::Literals(words)) => Self::from_listed(number, words),
            _ => None,
        };
        named.unwrap_or(Self::Inline(annotation))
    }

    pub(crate) fn to_spirv(&self) -> Annotation {
        let text = |number, text: &str| Annotation {
            number,
            operands: Operands::Strings(vec![text.to_owned()]),
        };
        match self {
            Self::BuiltIn(built_in) => annotation((BUILT_IN, Some(built_in.number()))),
            Self::Semantic(semantic) => text(SEMANTIC, semantic),
            Self::UserType(name) => text(USER_TYPE, name),
            Self::Inline(annotation) => annotation.clone(),
            _ => annotation(self.listed().expect(WHOLE)),
        }
    }
}
