// Every kind of descriptor and many features, for the helpers that are only compiled.

struct Item { uint64_t key; half weight; };
struct Push { [[vk::offset(16)]] float4 color; };
struct Payload { float4 color; };

[[vk::push_constant]] Push push;
[[vk::constant_id(0)]] const half SCALE = 1;
[[vk::constant_id(1)]] const uint64_t MASK = 3;

ConstantBuffer<Item> items[2];
AppendStructuredBuffer<Item> kept;
ByteAddressBuffer raw[];
Buffer<float4> texels;
RWBuffer<uint> counts[3];
[[vk::combinedImageSampler]] [[vk::binding(0, 1)]] Texture2D<float4> albedo;
[[vk::combinedImageSampler]] [[vk::binding(0, 1)]] SamplerState albedoSampler;
SamplerComparisonState shadows[2];
RWTexture3D<float4> volumes[2];
[[vk::input_attachment_index(0)]] SubpassInput previous;
RaytracingAccelerationStructure scenes[2];

[shader("pixel")]
float4 ps() : SV_Target {
    kept.Append(items[raw[NonUniformResourceIndex(counts[0][0])].Load(0) & MASK]);
    return albedo.Sample(albedoSampler, 0) + previous.SubpassLoad() * SCALE + push.color;
}

[shader("miss")]
void miss(inout Payload payload) { payload.color = texels[0]; }

[shader("vertex")]
float4 vs(uint id : SV_VertexID) : SV_Position { return id; }
