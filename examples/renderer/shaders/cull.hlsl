// Lists the objects of a batch whose boxes reach into the view, and counts them in its draw.
#include "scene.hlsli"

[[vk::push_constant]] Batch batch;

#define THREADS 64

groupshared uint count;

bool isInView(Object object) {
    uint outside = ~0;
    for (uint corner = 0; corner < 8; corner++) {
        float3 side = ((corner >> uint3(0, 1, 2)) & 1) * 2.0 - 1;
        float4 at = mul(worldToView, float4(object.center + side * object.extent, 1));
        outside &= dot(uint4(float4(at.xy, -at.xy) > at.w), uint4(1, 2, 4, 8));
    }
    return outside == 0;
}

[numthreads(THREADS, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    if (thread == 0) count = 0;
    GroupMemoryBarrierWithGroupSync();
    for (uint index = thread; index < batch.count; index += THREADS) {
        if (!isInView(batch.objects.getUniform()[index])) continue;
        uint place;
        InterlockedAdd(count, 1, place);
        batch.survivors.getUniform()[place] = index;
    }
    GroupMemoryBarrierWithGroupSync();
    Draw draw = { batch.vertices, count, 0, 0 };
    if (thread == 0) batch.draw.getUniform()[0] = draw;
}
