//! wgpu: refused
RaytracingAccelerationStructure scene;
RWStructuredBuffer<float> output;
struct Payload { float value; bool visited; };

void trace() {
    uint i = DispatchRaysIndex().x;
    RayDesc ray = { float3(i == 0 ? 0.5 : 5, 0.25, -2), 0, float3(0, 0, 1), 100 };
    Payload payload = { 100, false };
    TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 0, 0, ray, payload);
    output[2 * i] = payload.value;
    output[2 * i + 1] = payload.visited;
}

//! case hit_and_miss
//! dispatch: 2 1 1
//! set scene: 0 0 1  1 0 1  0 1 1
//! expect output: ~0.001 103.5 0 | 97 0
[shader("raygeneration")] void generate() { trace(); }
[shader("closesthit")]
void hit(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes) {
    payload.value += RayTCurrent() + attributes.barycentrics.x * ObjectToWorld3x4()[0][0];
}
[shader("miss")] void miss(inout Payload payload) { payload.value += WorldRayOrigin().z - WorldRayDirection().z; }

//! case ignored_hit_keeps_its_writes
//! scene scene: transparent
//! set scene: 0 0 1  1 0 1  0 1 1
//! expect output: -1 1
[shader("raygeneration")] void generate() { trace(); }
[shader("anyhit")]
void filter(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes) {
    payload.visited = true;
    IgnoreHit();
}
[shader("miss")] void miss(inout Payload payload) { payload.value = -1; }

//! case intersection_and_callable
//! scene scene: boxes
//! set scene: 0 0 0  1 1 1
//! expect output: 33 0
struct Surface { float depth; };
struct Number { float value; };
[shader("raygeneration")] void generate() { trace(); }
[shader("intersection")]
void intersect() {
    Surface surface = { 7 };
    ReportHit(2.5, 7, surface);
}
[shader("closesthit")]
void hit(inout Payload payload, Surface surface) {
    Number number = { surface.depth + HitKind() + RayTCurrent() };
    CallShader(0, number);
    payload.value = number.value;
}
[shader("callable")] void twice(inout Number number) { number.value *= 2; }
[shader("miss")] void miss(inout Payload payload) { payload.value = -1; }

//! case wrong_stage
[numthreads(1, 1, 1)]
void main() {
    output[0] = RayTCurrent(); //~ error: cannot be used in the compute stage
}

