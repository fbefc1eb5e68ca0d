// For each pixel, the share of rays from its surface that reach the sky.
#include "scene.hlsli"
#include <lighting/sampling.hlsli>

#define RAYS 16
#define REACH 1.5

[[vk::shader_record_ext]] ConstantBuffer<Object> object;

struct [raypayload] Found {
    float3 normal : read(caller) : write(closesthit);
    /// Negative for the sky.
    float distance : read(caller) : write(closesthit, miss);
};

Found trace(float3 origin, float3 direction, float reach) {
    RayDesc ray = { origin, 0.01, direction, reach };
    Found found;
    TraceRay(world, RAY_FLAG_NONE, ~0, 0, 1, 0, ray, found);
    return found;
}

[shader("raygeneration")]
void gather() {
    uint2 pixel = DispatchRaysIndex().xy;
    float2 view = (pixel + 0.5) / DispatchRaysDimensions().xy * float2(2, -2) + float2(-1, 1);
    float3 near = project(viewToWorld, float3(view, 0));
    float3 forward = normalize(project(viewToWorld, float3(view, 1)) - near);
    Found surface = trace(near, forward, 100);
    uint escaped = 0;
    for (uint ray = 0; ray < RAYS && surface.distance > 0; ray++) {
        float3 direction = hemisphere(surface.normal, ray, RAYS, dot(pixel, float2(4.742, 3.581)));
        escaped += trace(near + forward * surface.distance, direction, REACH).distance < 0;
    }
    openTarget.getUniform()[pixel] = surface.distance > 0 ? float(escaped) / RAYS : 1;
}

[shader("miss")]
void sky(inout Found found) { found.distance = -1; }

[shader("closesthit")]
void hit(inout Found found, BuiltInTriangleIntersectionAttributes where) {
    found.normal = object.mesh.get()[3 * PrimitiveIndex()].normal;
    found.distance = RayTCurrent();
}

[shader("anyhit")]
void cutOut(inout Found found, BuiltInTriangleIntersectionAttributes where) {
    float3 weights = float3(1 - where.barycentrics.x - where.barycentrics.y, where.barycentrics);
    float2 uv = 0;
    for (uint corner = 0; corner < 3; corner++) uv += weights[corner] * object.mesh.get()[3 * PrimitiveIndex() + corner].uv;
    Material material = object.material.Get();
    if (material.at(uv).a < 0.5) IgnoreHit();
}
