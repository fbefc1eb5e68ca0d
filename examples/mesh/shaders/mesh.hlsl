#include "object.hlsli"

struct Vertex {
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD;
};

Surface main(Vertex vertex) {
    float4 world = mul(object.model, float4(vertex.position, 1));
    float3 normal = mul((float3x3)object.model, vertex.normal);
    Surface surface = { mul(viewProjection, world), world.xyz, normal, vertex.uv };
    return surface;
}
