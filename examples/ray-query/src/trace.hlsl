// Shoots a ray along +z through each pixel, and shows where it meets the nearest triangle.

struct View { float3 background; };

[[vk::push_constant]] View view;
RaytracingAccelerationStructure scene : register(t0);
[[vk::image_format("rgba8")]] RWTexture2D<float4> target : register(u0);

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
    RayDesc ray = { float3(pixel + 0.5, 0), 0, float3(0, 0, 1), 100 };
    RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 0xff, ray);
    while (query.Proceed()) {}

    float3 color = view.background;
    if (query.CommittedStatus() == COMMITTED_TRIANGLE_HIT) {
        color = float3(query.CommittedTriangleBarycentrics(), query.CommittedRayT() / 4);
    }
    target[pixel] = float4(color, 1);
}
