// What lavapipe forgives and Vulkan does not.
//! variant: --conventions=dxc
RWStructuredBuffer<float> found;

//! case chosen_element_varies
//! contains: OpCapability SampledImageArrayNonUniformIndexing
Texture2D<float> pages[2];
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    Texture2D<float> page = pages[0];
    if (i & 1) page = pages[1];
    found[i] = page[uint2(0, 0)];
}

//! case chosen_element_is_uniform
//! lacks: NonUniform
//! contains: OpCapability SampledImageArrayDynamicIndexing
Texture2D<float> pages[2];
bool second;
[numthreads(8, 1, 1)] void main() { found[0] = (second ? pages[1] : pages[0])[uint2(0, 0)]; }

//! case push_constants_by_thread
//! set pushed: 5 6 7 8
//! expect found: 5 6 7 8
//! contains: OpVariable * Function
struct Pushed { float weights[4]; };
[[vk::push_constant]] Pushed pushed;
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) { found[i] = pushed.weights[i]; }

//! case ordered_view
//! wgpu: refused
//! contains: OpDecorate %layers Coherent
RasterizerOrderedTexture2D<float> layers;
float4 main(float4 at : SV_Position) : SV_Target { return layers[at.xy] += 1; }

//! case per_primitive_input
//! contains: OpDecorate %in_var_TINT PerPrimitiveEXT
struct Vertex { float4 at : SV_Position; };
struct Face { float tint : TINT; };
[outputtopology("point"), numthreads(1, 1, 1)]
void mesh(out vertices Vertex corners[1], out indices uint points[1], out primitives Face faces[1]) {
    SetMeshOutputCounts(1, 1);
    corners[0].at = 0; points[0] = 0; faces[0].tint = 1;
}
float4 ps(Face face) : SV_Target { return face.tint; }

//! case waiting_on_volatile_memory
//! contains: OpLoopMerge
volatile groupshared uint isReady;
[numthreads(64, 1, 1)] void main(uint i : SV_GroupIndex) {
    if (i == 63) isReady = 1;
    while (!isReady) {}
}

//! case waiting_through_a_coherent_local
//! contains: OpLoopMerge
//! contains: Coherent
RWStructuredBuffer<uint> flags;
[numthreads(1, 1, 1)] void main() {
    globallycoherent RWStructuredBuffer<uint> seen = flags;
    while (!seen[0]) {}
}

//! case unread_sample_index
//! contains: BuiltIn SampleId
float4 main(uint unread : SV_SampleIndex) : SV_Target { return 1; }

//! case unread_sample_input
//! contains: OpDecorate %in_var_UV Sample
float4 main(sample float2 unread : UV) : SV_Target { return 1; }

//! case lengths_keep_their_bits
//! flags: --safe
//! lacks: OpDecorate * RelaxedPrecision
StructuredBuffer<min16float> halves;
[numthreads(1, 1, 1)] void main() {
    uint count, stride;
    halves.GetDimensions(count, stride);
    found[0] = count;
}

//! case point_size
//! wgpu: refused
//! contains: OpCapability GeometryPointSize
struct Dot { float4 at : SV_Position; [[vk::builtin("PointSize")]] float size : SIZE; };
[maxvertexcount(1)] void main(point float4 at[1] : SV_Position, inout PointStream<Dot> dots) {
    Dot made = { at[0], 2 };
    dots.Append(made);
}

//! case skipped_primitives
//! contains: OpCapability RayTraversalPrimitiveCullingKHR
RaytracingAccelerationStructure scene;
[numthreads(1, 1, 1)] void main() {
    RayQuery<RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES> query;
    query.TraceRayInline(scene, 0, 0xff, (RayDesc)1);
    found[0] = query.Proceed();
}

//! case wave_size_of_no_device
[WaveSize(24)] //~ error: a power of two from 4 to 128
[numthreads(1, 1, 1)] void main() {}
