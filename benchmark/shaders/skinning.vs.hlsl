#include "engine.hlsli"

cbuffer Camera { float4x4 view_projection; float time; }
StructuredBuffer<float3x4> bones;

struct Vertex {
    float3 position : POSITION;
    float2 normal : NORMAL;
    uint4 joints : BLENDINDICES;
    float4 weights : BLENDWEIGHT;
    uint colour : COLOR;
};

struct Output {
    float4 clip : SV_Position;
    float3 normal : NORMAL;
    float4 colour : COLOR;
};

Output main(Vertex vertex) {
    float3x4 skin = 0;
    [unroll] for (int i = 0; i < 4; i++) skin += bones[vertex.joints[i]] * vertex.weights[i];
    Output output;
    output.clip = mul(view_projection, float4(mul(skin, float4(vertex.position, 1)), 1));
    output.normal = normalize(mul((float3x3)skin, unpack_normal(vertex.normal)));
    output.colour = unpack_colour(vertex.colour);
    return output;
}
