// The objects that are left after culling, in sun, shadow and ambient light.
#include "scene.hlsli"

[[vk::push_constant]] Batch batch;

struct Point {
    float4 pixel : SV_Position;
    Vertex vertex : VERTEX;
    nointerpolation uint object : OBJECT;
};

Point place(uint index : SV_VertexID, uint instance : SV_InstanceID) {
    Point result;
    result.object = batch.visible.getUniform()[instance];
    result.vertex = batch.objects.getUniform()[result.object].vertex(index);
    result.pixel = mul(worldToView, float4(result.vertex.position, 1));
    return result;
}

float sunlit(Vertex vertex) {
    float3 seen = project(worldToSun, vertex.position + vertex.normal * 0.04);
    return shadowMap.getUniform().SampleCmpLevelZero(nearer.getUniform(), seen.xy * float2(0.5, -0.5) + 0.5, seen.z);
}

float4 shade(Point input) : SV_Target {
    Material material = batch.objects.getUniform()[input.object].material.Get();
    float4 albedo = material.at(input.vertex.uv);
#ifdef CUT_OUT
    clip(albedo.a - 0.5);
#endif
    float sky = open.getUniform()[uint2(input.pixel.xy)].x;
    return float4(sqrt(albedo.rgb * daylight(sun, input.vertex.normal, sunlit(input.vertex), sky)), 1);
}
