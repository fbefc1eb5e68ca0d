//! The attributes, with where each may stand and what it takes.
//!
//! Invariant: an attribute reaches the typed tree only with the arguments that its row gives.

/// What an attribute may be written on, as a set.
pub(super) mod on {
    pub const FUNCTION: u8 = 1;
    pub const GLOBAL: u8 = 1 << 1;
    pub const PARAMETER: u8 = 1 << 2;
    pub const FIELD: u8 = 1 << 3;
    pub const LOCAL: u8 = 1 << 4;
    pub const TYPE: u8 = 1 << 5;
    pub const LOOP: u8 = 1 << 6;
    pub const BRANCH: u8 = 1 << 7;
    pub const STAGE_IO: u8 = FUNCTION | PARAMETER | FIELD;
    pub const DECLARATION: u8 = STAGE_IO | GLOBAL | LOCAL | TYPE;

    pub fn describe(targets: u8) -> String {
        const NAMES: [&str; 8] = [
            "a function",
            "a global",
            "a parameter",
            "a field",
            "a local",
            "a type",
            "a loop",
            "a branch",
        ];
        let named = NAMES.iter().enumerate().filter(|(bit, _)| targets >> bit & 1 != 0);
        named.map(|(_, &name)| name).collect::<Vec<_>>().join(" or ")
    }
}

pub(super) struct Row {
    pub kind: AttributeKind,
    /// In lower case, with `vk::` if it has that scope.
    name: &'static str,
    /// A letter for each argument: `i`nteger, `s`tring, or `v` for an integer that may be
    /// a specialization constant. Those after `?` are optional; the one before `*` repeats.
    arguments: &'static str,
    pub targets: u8,
}

impl Row {
    /// The fewest and the most arguments.
    pub(super) fn argument_counts(&self) -> (usize, usize) {
        let letters = self.arguments.bytes().filter(u8::is_ascii_alphabetic).count();
        (
            self.arguments.find('?').unwrap_or(letters),
            if self.arguments.ends_with('*') { usize::MAX } else { letters },
        )
    }

    pub(super) fn argument_sort(&self, position: usize) -> u8 {
        self.arguments
            .bytes()
            .filter(u8::is_ascii_alphabetic)
            .take(position + 1)
            .last()
            .unwrap_or(b'i')
    }
}

impl AttributeKind {
    /// Whether each of several on one declaration is kept: to take effect, or to be compared.
    pub(super) fn may_repeat(self) -> bool {
        use AttributeKind::*;
        matches!(
            self,
            ExecutionMode
                | ExtCapability
                | ExtExtension
                | ExtDecorate
                | ExtDecorateId
                | ExtDecorateString
                | WaveSize
        )
    }
}

pub(super) fn find(name: &str) -> Option<&'static Row> {
    ROWS.iter().find(|row| row.name.eq_ignore_ascii_case(name))
}

pub(crate) fn is_attribute(name: &str) -> bool {
    find(name).is_some()
}

pub(crate) fn names<'n>() -> impl Iterator<Item = &'n str> {
    ROWS.iter().map(|row| row.name)
}

macro_rules! attributes {
    ($($kind:ident $name:literal $arguments:literal $($target:ident)|+;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum AttributeKind { $($kind),* }

        const ROWS: &[Row] = &[$(Row {
            kind: AttributeKind::$kind,
            name: $name,
            arguments: $arguments,
            targets: $(on::$target)|+,
        }),*];
    };
}

attributes! {
    Unroll "unroll" "?i" LOOP;
    Loop "loop" "" LOOP;
    FastOpt "fastopt" "" LOOP;
    AllowUavCondition "allow_uav_condition" "" LOOP;
    Branch "branch" "" BRANCH;
    Flatten "flatten" "" BRANCH;
    ForceCase "forcecase" "" BRANCH;
    Call "call" "" BRANCH;
    Shader "shader" "s" FUNCTION;
    NumThreads "numthreads" "vvv" FUNCTION;
    WaveSize "wavesize" "i?ii" FUNCTION;
    EarlyDepthStencil "earlydepthstencil" "" FUNCTION;
    MaxVertexCount "maxvertexcount" "i" FUNCTION;
    Instance "instance" "i" FUNCTION;
    Domain "domain" "s" FUNCTION;
    Partitioning "partitioning" "s" FUNCTION;
    OutputTopology "outputtopology" "s" FUNCTION;
    OutputControlPoints "outputcontrolpoints" "i" FUNCTION;
    PatchConstantFunc "patchconstantfunc" "s" FUNCTION;
    MaxTessFactor "maxtessfactor" "i" FUNCTION;
    RootSignature "rootsignature" "s" FUNCTION;
    NoInline "noinline" "" FUNCTION;
    WaveOpsIncludeHelperLanes "waveopsincludehelperlanes" "" FUNCTION;
    MaybeUnused "maybe_unused" "" PARAMETER;
    RayPayload "raypayload" "" TYPE;
    Binding "vk::binding" "i?i" GLOBAL;
    CounterBinding "vk::counter_binding" "i" GLOBAL;
    CombinedImageSampler "vk::combinedimagesampler" "" GLOBAL;
    PushConstant "vk::push_constant" "" GLOBAL;
    ShaderRecordExt "vk::shader_record_ext" "" GLOBAL;
    ShaderRecordNv "vk::shader_record_nv" "" GLOBAL;
    ConstantId "vk::constant_id" "i" GLOBAL;
    InputAttachmentIndex "vk::input_attachment_index" "i" GLOBAL;
    ImageFormat "vk::image_format" "s" GLOBAL | FIELD | PARAMETER | LOCAL;
    Offset "vk::offset" "i" FIELD | GLOBAL;
    Location "vk::location" "i" STAGE_IO;
    Index "vk::index" "i" STAGE_IO;
    BuiltIn "vk::builtin" "s" STAGE_IO;
    PostDepthCoverage "vk::post_depth_coverage" "" FUNCTION;
    EarlyAndLateTests "vk::early_and_late_tests" "" FUNCTION;
    DepthUnchanged "vk::depth_unchanged" "" FUNCTION;
    StencilRefUnchangedFront "vk::stencil_ref_unchanged_front" "" FUNCTION;
    StencilRefGreaterEqualFront "vk::stencil_ref_greater_equal_front" "" FUNCTION;
    StencilRefLessEqualFront "vk::stencil_ref_less_equal_front" "" FUNCTION;
    StencilRefUnchangedBack "vk::stencil_ref_unchanged_back" "" FUNCTION;
    StencilRefGreaterEqualBack "vk::stencil_ref_greater_equal_back" "" FUNCTION;
    StencilRefLessEqualBack "vk::stencil_ref_less_equal_back" "" FUNCTION;
    AliasedPointer "vk::aliased_pointer" "" GLOBAL | PARAMETER | LOCAL;
    ExecutionMode "vk::spvexecutionmode" "i" FUNCTION;
    ExtCapability "vk::ext_capability" "i" DECLARATION;
    ExtExtension "vk::ext_extension" "s" DECLARATION;
    ExtDecorate "vk::ext_decorate" "i?i*" DECLARATION;
    ExtDecorateId "vk::ext_decorate_id" "i?v*" DECLARATION;
    ExtDecorateString "vk::ext_decorate_string" "i?s*" DECLARATION;
    ExtInstruction "vk::ext_instruction" "i?s" FUNCTION;
    ExtTypeDef "vk::ext_type_def" "ii" FUNCTION;
    ExtStorageClass "vk::ext_storage_class" "i" GLOBAL | PARAMETER | LOCAL | FIELD;
    ExtBuiltinInput "vk::ext_builtin_input" "i" GLOBAL;
    ExtBuiltinOutput "vk::ext_builtin_output" "i" GLOBAL;
    ExtReference "vk::ext_reference" "" PARAMETER;
    ExtLiteral "vk::ext_literal" "" PARAMETER;
}
