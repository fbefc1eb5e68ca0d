// The first ray meets the triangle at a distance of 2, and the second passes it.
//! set scene: -1 -1 2 | 1 -1 2 | 0 1 2
//! expect distances: 2 -1
RaytracingAccelerationStructure scene;
RWStructuredBuffer<float> distances;
RayDesc ray(uint i) { RayDesc result = { float3(5 * i, 0, 0), 0, float3(0, 0, 1), 10 }; return result; }

//! case query
[numthreads(2, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    RayQuery<RAY_FLAG_NONE> query;
    query.TraceRayInline(scene, 0, 0xff, ray(i));
    query.Proceed();
    distances[i] = query.CommittedStatus() == COMMITTED_TRIANGLE_HIT ? query.CommittedRayT() : -1;
}

//! case pipeline
//! wgpu: refused
//! dispatch: 2
struct Payload { float distance; };
[shader("raygeneration")]
void start() {
    Payload payload = { 0 };
    TraceRay(scene, 0, 0xff, 0, 0, 0, ray(DispatchRaysIndex().x), payload);
    distances[DispatchRaysIndex().x] = payload.distance;
}
[shader("closesthit")]
void hit(inout Payload payload, BuiltInTriangleIntersectionAttributes at) { payload.distance = RayTCurrent(); }
[shader("miss")]
void miss(inout Payload payload) { payload.distance = -1; }
