// A constant for the only member of a payload is stored as the whole payload.
//! flags: -fspv-target-env=vulkan1.2
//! set scene: 0 0 1 | 1 0 1 | 0 1 1
//! expect output: 7
//! contains: OpConstantComposite %Shadow %false
struct Shadow { bool is_blocked; };
RaytracingAccelerationStructure scene;
RWStructuredBuffer<int> output;

[shader("raygeneration")]
void generate() {
    RayDesc ray = { float3(0, 0, 0), 0, float3(0, 0, -1), 10 };
    Shadow shadow = { true };
    TraceRay(scene, 0, 0xff, 0, 0, 0, ray, shadow);
    output[0] = shadow.is_blocked ? 3 : 7;
}

[shader("miss")]
void miss(inout Shadow shadow) { shadow.is_blocked = false; }
