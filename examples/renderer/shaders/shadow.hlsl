// The depths of every object as the sun sees them.
#include "scene.hlsli"

[[vk::push_constant]] Batch batch;

struct Point {
    float4 position : SV_Position;
    float2 uv : UV;
    nointerpolation uint object : OBJECT;
};

Point place(uint index : SV_VertexID, uint object : SV_InstanceID) {
    Vertex vertex = batch.objects.getUniform()[object].vertex(index);
    Point result = { mul(worldToSun, float4(vertex.position, 1)), vertex.uv, object };
    return result;
}

[shader("pixel")]
void cutOut(Point input) {
#ifdef CUT_OUT
    Material material = batch.objects.getUniform()[input.object].material.Get();
    clip(material.at(input.uv).a - 0.5);
#endif
}
