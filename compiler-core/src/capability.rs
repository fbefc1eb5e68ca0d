//! SPIR-V's capabilities, and what each needs of a module and of a device.
//!
//! Invariant: a capability is one row here. The writer can name no other; only inline SPIR-V and
//! modules of other compilers have those.

use std::fmt;

/// All that is known about a capability.
#[derive(Clone, Copy)]
pub(crate) struct Row {
    /// The SPIR-V extension that brings it.
    pub extension: Option<&'static str>,
    /// The minor SPIR-V version from which the extension is not needed.
    pub core_in: u8,
    /// The oldest minor SPIR-V version that can have it, and what messages call it.
    pub since: Option<(u8, &'static str)>,
    /// Vulkan's features, as ash and vulkano spell them, and device extensions, between spaces.
    pub vulkan: &'static str,
    /// Any feature whose name ends so allows it too. Instructions choose among those.
    pub or_ending: Option<&'static str>,
    /// The name of its `VkSubgroupFeatureFlagBits`.
    pub waves: Option<&'static str>,
    pub wgpu: Option<&'static str>,
}

impl Row {
    const FREE: Self = Self {
        extension: None,
        core_in: u8::MAX,
        since: None,
        vulkan: "",
        or_ending: None,
        waves: None,
        wgpu: None,
    };

    const fn extension(self, name: &'static str) -> Self {
        Self { extension: Some(name), ..self }
    }

    const fn core_in(self, minor: u8) -> Self {
        Self { core_in: minor, ..self }
    }

    const fn since(self, minor: u8, purpose: &'static str) -> Self {
        Self { since: Some((minor, purpose)), ..self }
    }

    const fn vulkan(self, names: &'static str) -> Self {
        Self { vulkan: names, ..self }
    }

    const fn or_ending(self, ending: &'static str) -> Self {
        Self { or_ending: Some(ending), ..self }
    }

    const fn waves(self, kind: &'static str) -> Self {
        Self { waves: Some(kind), ..self }
    }

    const fn wgpu(self, feature: &'static str) -> Self {
        Self { wgpu: Some(feature), ..self }
    }
}

macro_rules! capabilities {
    ($($name:ident $(.$column:ident($($value:expr),*))*;)*) => {
        /// A capability of SPIR-V. It displays as its name there.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "the names are those of the specification")]
        pub enum Capability {
            $($name,)*
            /// One that this compiler never declares by itself, and knows no needs of.
            Other(u32),
        }

        impl Capability {
            pub(crate) const KNOWN: &[Self] = &[$(Self::$name),*];

            /// The operand of `OpCapability`.
            pub fn number(self) -> u32 {
                match self {
                    $(Self::$name => spirv::Capability::$name as u32,)*
                    Self::Other(number) => number,
                }
            }

            pub(crate) fn row(self) -> &'static Row {
                match self {
                    $(Self::$name => const { &Row::FREE $(.$column($($value),*))* },)*
                    Self::Other(_) => &Row::FREE,
                }
            }
        }
    };
}

capabilities! {
    AtomicFloat16AddEXT.extension("SPV_EXT_shader_atomic_float16_add").vulkan("shader_buffer_float16_atomic_add").or_ending("float16_atomic_add");
    AtomicFloat16MinMaxEXT.extension("SPV_EXT_shader_atomic_float_min_max").vulkan("shader_buffer_float16_atomic_min_max").or_ending("float16_atomic_min_max");
    AtomicFloat32AddEXT.extension("SPV_EXT_shader_atomic_float_add").vulkan("shader_buffer_float32_atomic_add").or_ending("float32_atomic_add");
    AtomicFloat32MinMaxEXT.extension("SPV_EXT_shader_atomic_float_min_max").vulkan("shader_buffer_float32_atomic_min_max").or_ending("float32_atomic_min_max");
    AtomicFloat64AddEXT.extension("SPV_EXT_shader_atomic_float_add").vulkan("shader_buffer_float64_atomic_add").or_ending("float64_atomic_add");
    AtomicFloat64MinMaxEXT.extension("SPV_EXT_shader_atomic_float_min_max").vulkan("shader_buffer_float64_atomic_min_max").or_ending("float64_atomic_min_max");
    ClipDistance.vulkan("shader_clip_distance").wgpu("CLIP_DISTANCES");
    ComputeDerivativeGroupLinearKHR.vulkan("compute_derivative_group_linear");
    ComputeDerivativeGroupQuadsKHR.vulkan("compute_derivative_group_quads");
    CooperativeMatrixKHR.extension("SPV_KHR_cooperative_matrix").vulkan("cooperative_matrix");
    CullDistance.vulkan("shader_cull_distance");
    DemoteToHelperInvocation.extension("SPV_EXT_demote_to_helper_invocation").core_in(6).vulkan("shader_demote_to_helper_invocation");
    DenormFlushToZero.extension("SPV_KHR_float_controls").core_in(4);
    DenormPreserve.extension("SPV_KHR_float_controls").core_in(4);
    DerivativeControl;
    DescriptorHeapEXT.extension("SPV_EXT_descriptor_heap").since(4, "native heaps");
    DeviceGroup.extension("SPV_KHR_device_group").core_in(3);
    DotProduct.extension("SPV_KHR_integer_dot_product").core_in(6).vulkan("shader_integer_dot_product");
    DotProductInput4x8BitPacked;
    DrawParameters.extension("SPV_KHR_shader_draw_parameters").core_in(3).vulkan("shader_draw_parameters");
    ExpectAssumeKHR.vulkan("shader_expect_assume");
    Float16.vulkan("shader_float16").wgpu("SHADER_F16");
    Float64.vulkan("shader_float64").wgpu("SHADER_F64");
    FloatControls2.vulkan("shader_float_controls2");
    FragmentBarycentricKHR.extension("SPV_KHR_fragment_shader_barycentric").vulkan("fragment_shader_barycentric").wgpu("SHADER_BARYCENTRICS");
    FragmentDensityEXT.extension("SPV_EXT_fragment_invocation_density").vulkan("fragment_density_map");
    FragmentFullyCoveredEXT.extension("SPV_EXT_fragment_fully_covered");
    FragmentShaderPixelInterlockEXT.extension("SPV_EXT_fragment_shader_interlock").vulkan("fragment_shader_pixel_interlock");
    FragmentShaderSampleInterlockEXT.extension("SPV_EXT_fragment_shader_interlock").vulkan("fragment_shader_sample_interlock");
    FragmentShaderShadingRateInterlockEXT.extension("SPV_EXT_fragment_shader_interlock").vulkan("fragment_shader_shading_rate_interlock");
    FragmentShadingRateKHR.extension("SPV_KHR_fragment_shading_rate").vulkan("pipeline_fragment_shading_rate").or_ending("fragment_shading_rate");
    Geometry.vulkan("geometry_shader").wgpu("PRIMITIVE_INDEX");
    GeometryPointSize.vulkan("shader_tessellation_and_geometry_point_size");
    GeometryStreams.vulkan("geometry_streams VK_EXT_transform_feedback");
    GroupNonUniform.since(3, "wave operations").waves("basic").wgpu("SUBGROUP");
    GroupNonUniformArithmetic.waves("arithmetic");
    GroupNonUniformBallot.waves("ballot");
    GroupNonUniformClustered.waves("clustered");
    GroupNonUniformPartitionedEXT.extension("SPV_NV_shader_subgroup_partitioned").waves("partitioned");
    GroupNonUniformQuad.waves("quad");
    GroupNonUniformRotateKHR.vulkan("shader_subgroup_rotate");
    GroupNonUniformShuffle.waves("shuffle");
    GroupNonUniformShuffleRelative.waves("shuffle_relative");
    GroupNonUniformVote.waves("vote");
    Image1D;
    ImageBuffer;
    ImageCubeArray.vulkan("image_cube_array");
    ImageGatherExtended.vulkan("shader_image_gather_extended");
    ImageMSArray.vulkan("shader_storage_image_multisample");
    ImageQuery;
    InputAttachment;
    // The validation layer's copy of `spirv-val` does not know that this became core too.
    InputAttachmentArrayDynamicIndexing.extension("SPV_EXT_descriptor_indexing").vulkan("shader_input_attachment_array_dynamic_indexing");
    InputAttachmentArrayNonUniformIndexing.vulkan("shader_input_attachment_array_non_uniform_indexing");
    Int16.vulkan("shader_int16");
    Int64.vulkan("shader_int64").wgpu("SHADER_INT64");
    Int64Atomics.vulkan("shader_buffer_int64_atomics").or_ending("int64_atomics").wgpu("SHADER_INT64_ATOMIC_ALL_OPS");
    Int64ImageEXT.extension("SPV_EXT_shader_image_int64").vulkan("shader_image_int64_atomics");
    Int8.vulkan("shader_int8");
    InterpolationFunction.vulkan("sample_rate_shading");
    Linkage;
    MeshShadingEXT.extension("SPV_EXT_mesh_shader").since(4, "mesh and amplification shaders").vulkan("mesh_shader");
    MeshShadingNV.extension("SPV_NV_mesh_shader").vulkan("mesh_shader");
    MinLod.vulkan("shader_resource_min_lod");
    MultiView.extension("SPV_KHR_multiview").core_in(3).vulkan("multiview").wgpu("MULTIVIEW");
    MultiViewport.vulkan("multi_viewport");
    PhysicalStorageBufferAddresses.extension("SPV_KHR_physical_storage_buffer").core_in(5).vulkan("buffer_device_address");
    QuadControlKHR.extension("SPV_KHR_quad_control").vulkan("shader_quad_control");
    RayCullMaskKHR.vulkan("ray_tracing_maintenance1");
    RayQueryKHR.extension("SPV_KHR_ray_query").vulkan("ray_query acceleration_structure buffer_device_address");
    RayQueryPositionFetchKHR.vulkan("ray_tracing_position_fetch");
    RayTracingKHR.extension("SPV_KHR_ray_tracing").since(4, "ray tracing").vulkan("ray_tracing_pipeline acceleration_structure buffer_device_address");
    RayTracingNV.extension("SPV_NV_ray_tracing");
    RayTracingOpacityMicromapEXT.vulkan("VK_EXT_opacity_micromap VK_KHR_synchronization2");
    RayTracingPositionFetchKHR.vulkan("ray_tracing_position_fetch");
    RayTraversalPrimitiveCullingKHR;
    RuntimeDescriptorArray.extension("SPV_EXT_descriptor_indexing").core_in(5).vulkan("runtime_descriptor_array");
    SampleMaskPostDepthCoverage.extension("SPV_KHR_post_depth_coverage");
    SampleRateShading.vulkan("sample_rate_shading");
    Sampled1D;
    SampledBuffer;
    SampledCubeArray.vulkan("image_cube_array");
    SampledImageArrayDynamicIndexing.vulkan("shader_sampled_image_array_dynamic_indexing");
    SampledImageArrayNonUniformIndexing.vulkan("shader_sampled_image_array_non_uniform_indexing");
    Shader;
    ShaderClockKHR.extension("SPV_KHR_shader_clock");
    ShaderLayer.vulkan("shader_output_layer");
    ShaderNonUniform.extension("SPV_EXT_descriptor_indexing").core_in(5);
    ShaderSMBuiltinsNV.vulkan("shader_sm_builtins");
    ShaderViewportIndex.vulkan("shader_output_viewport_index");
    ShaderViewportIndexLayerEXT.extension("SPV_EXT_shader_viewport_index_layer").vulkan("multi_viewport");
    ShaderViewportMaskNV.extension("SPV_NV_viewport_array2");
    SignedZeroInfNanPreserve.extension("SPV_KHR_float_controls").core_in(4);
    SparseResidency.vulkan("shader_resource_residency");
    StencilExportEXT.extension("SPV_EXT_shader_stencil_export");
    StorageBuffer16BitAccess.extension("SPV_KHR_16bit_storage").core_in(3).vulkan("storage_buffer16_bit_access");
    StorageBuffer8BitAccess.extension("SPV_KHR_8bit_storage").core_in(5).vulkan("storage_buffer8_bit_access");
    StorageBufferArrayDynamicIndexing.vulkan("shader_storage_buffer_array_dynamic_indexing");
    StorageBufferArrayNonUniformIndexing.vulkan("shader_storage_buffer_array_non_uniform_indexing");
    StorageImageArrayDynamicIndexing.vulkan("shader_storage_image_array_dynamic_indexing");
    StorageImageArrayNonUniformIndexing.vulkan("shader_storage_image_array_non_uniform_indexing");
    StorageImageExtendedFormats;
    StorageImageMultisample.vulkan("shader_storage_image_multisample");
    StorageImageReadWithoutFormat.vulkan("shader_storage_image_read_without_format");
    StorageImageWriteWithoutFormat.vulkan("shader_storage_image_write_without_format");
    StorageInputOutput16.extension("SPV_KHR_16bit_storage").core_in(3).vulkan("storage_input_output16");
    StoragePushConstant16.extension("SPV_KHR_16bit_storage").core_in(3).vulkan("storage_push_constant16");
    StoragePushConstant8.extension("SPV_KHR_8bit_storage").core_in(5).vulkan("storage_push_constant8");
    StorageTexelBufferArrayDynamicIndexing.extension("SPV_EXT_descriptor_indexing").core_in(5).vulkan("shader_storage_texel_buffer_array_dynamic_indexing");
    StorageTexelBufferArrayNonUniformIndexing.vulkan("shader_storage_texel_buffer_array_non_uniform_indexing");
    Tessellation.vulkan("tessellation_shader");
    TessellationPointSize.vulkan("shader_tessellation_and_geometry_point_size");
    TransformFeedback.vulkan("transform_feedback VK_EXT_transform_feedback");
    UniformAndStorageBuffer16BitAccess.extension("SPV_KHR_16bit_storage").core_in(3).vulkan("uniform_and_storage_buffer16_bit_access storage_buffer16_bit_access");
    UniformAndStorageBuffer8BitAccess.extension("SPV_KHR_8bit_storage").core_in(5).vulkan("uniform_and_storage_buffer8_bit_access storage_buffer8_bit_access");
    UniformBufferArrayDynamicIndexing.vulkan("shader_uniform_buffer_array_dynamic_indexing");
    UniformBufferArrayNonUniformIndexing.vulkan("shader_uniform_buffer_array_non_uniform_indexing");
    UniformTexelBufferArrayDynamicIndexing.extension("SPV_EXT_descriptor_indexing").core_in(5).vulkan("shader_uniform_texel_buffer_array_dynamic_indexing");
    UniformTexelBufferArrayNonUniformIndexing.vulkan("shader_uniform_texel_buffer_array_non_uniform_indexing");
    UntypedPointersKHR.extension("SPV_KHR_untyped_pointers");
    VariablePointers.vulkan("variable_pointers variable_pointers_storage_buffer");
    VariablePointersStorageBuffer.vulkan("variable_pointers_storage_buffer");
    // Once the model is enabled, every module on the device needs the scope for its atomics.
    VulkanMemoryModel.extension("SPV_KHR_vulkan_memory_model").core_in(5).since(3, "the Vulkan memory model").vulkan("vulkan_memory_model vulkan_memory_model_device_scope");
    VulkanMemoryModelDeviceScope;
    WorkgroupMemoryExplicitLayout16BitAccessKHR.vulkan("workgroup_memory_explicit_layout16_bit_access");
    WorkgroupMemoryExplicitLayout8BitAccessKHR.vulkan("workgroup_memory_explicit_layout8_bit_access");
    WorkgroupMemoryExplicitLayoutKHR.vulkan("workgroup_memory_explicit_layout");
}

impl Capability {
    /// The capability with this operand of `OpCapability`.
    pub fn from_number(number: u32) -> Self {
        Self::KNOWN.iter().copied().find(|it| it.number() == number).unwrap_or(Self::Other(number))
    }

    /// The name among `wgpu::Features` that allows it, if it takes one.
    pub fn wgpu_feature(self) -> Option<&'static str> {
        self.row().wgpu
    }
}

impl fmt::Display for Capability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match spirv::Capability::from_u32(self.number()) {
            Some(known) => write!(f, "{known:?}"),
            None => write!(f, "{}", self.number()),
        }
    }
}

#[test]
fn each_capability_has_one_row() {
    for &capability in Capability::KNOWN {
        assert_eq!(Capability::from_number(capability.number()), capability);
        assert_eq!(capability.to_string(), format!("{capability:?}"));
    }
    assert_eq!(Capability::from_number(6).to_string(), "Kernel");
}
