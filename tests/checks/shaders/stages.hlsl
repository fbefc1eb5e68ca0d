// Each stage reads the last element of `data` and the one after it.
//! flags: --checked
//! set data: 5
StructuredBuffer<int> data : register(t0);
RWStructuredBuffer<int> output;
struct Vertex { float4 position : SV_Position; };

//! case tessellation-and-geometry
//! draw: 1 patches 1
//! expect output: 5 5 5
struct Factors { float edges[2] : SV_TessFactor; };
[shader("vertex")] Vertex vertex() { return (Vertex)0; }
Factors factors() { return (Factors)1; }

[domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(1)]
[patchconstantfunc("factors")] [shader("hull")]
Vertex hull(InputPatch<Vertex, 1> patch) {
    output[0] = data[0] + data[1]; //> read of data[1], but the buffer holds 1 element (set 0, binding 100; control point 0 of patch 0)
    return patch[0];
}

[domain("isoline")] [shader("domain")]
Vertex domain(Factors given, float2 at : SV_DomainLocation, const OutputPatch<Vertex, 1> patch) {
    if (at.x == 0) output[1] = data[0] + data[1]; //> read of data[1], but the buffer holds 1 element (set 0, binding 100; patch 0)
    return patch[0];
}

[maxvertexcount(1)] [shader("geometry")]
void geometry(line Vertex ends[2], inout PointStream<Vertex> stream) {
    output[2] = data[0] + data[1]; //> read of data[1], but the buffer holds 1 element (set 0, binding 100; instance 0 of primitive 0)
    stream.Append(ends[0]);
}

//! case amplification-and-mesh
//! expect output: 5 5
struct Payload { int value; };
groupshared Payload payload;

[numthreads(1, 1, 1)] [shader("amplification")]
void amplification() {
    output[0] = data[0] + data[1]; //> read of data[1], but the buffer holds 1 element (set 0, binding 100; thread 0,0,0)
    DispatchMesh(1, 1, 1, payload);
}

[numthreads(1, 1, 1)] [outputtopology("triangle")] [shader("mesh")]
void mesh(out vertices Vertex corners[3], out indices uint3 triangles[1]) {
    SetMeshOutputCounts(0, 0);
    output[1] = data[0] + data[1]; //> read of data[1], but the buffer holds 1 element (set 0, binding 100; thread 0,0,0)
}

//! case ray-tracing
//! scene scene: boxes transparent
//! set scene: -1 -1 1 1 1 2
//! expect output: 5*6
RaytracingAccelerationStructure scene : register(t1);
struct Payload { int value; };

[shader("raygeneration")] void generate() {
    output[0] = data[0] + data[1]; //> read of data[1], but the buffer holds 1 element (set 0, binding 100; ray 0,0,0)
    Payload payload = { 0 };
    RayDesc ray = { float3(0, 0, 0), 0, float3(0, 0, 1), 10 };
    TraceRay(scene, 0, 0xff, 0, 0, 0, ray, payload);
    ray.Direction.z = -1;
    TraceRay(scene, 0, 0xff, 0, 0, 0, ray, payload);
    CallShader(0, payload);
}

[shader("intersection")] void intersect() {
    output[1] = data[0] + data[1]; //> read of data[1], but the buffer holds 1 element (set 0, binding 100; ray 0,0,0)
    ReportHit(1, 0, (Payload)0);
}

[shader("anyhit")] void anyHit(inout Payload payload, Payload attributes) {
    output[2] = data[0] + data[1]; //> read of data[1], but the buffer holds 1 element (set 0, binding 100; ray 0,0,0)
}

[shader("closesthit")] void closestHit(inout Payload payload, Payload attributes) {
    output[3] = data[0] + data[1]; //> read of data[1], but the buffer holds 1 element (set 0, binding 100; ray 0,0,0)
}

[shader("miss")] void miss(inout Payload payload) {
    output[4] = data[0] + data[1]; //> read of data[1], but the buffer holds 1 element (set 0, binding 100; ray 0,0,0)
}

[shader("callable")] void callable(inout Payload payload) {
    output[5] = data[0] + data[1]; //> read of data[1], but the buffer holds 1 element (set 0, binding 100; ray 0,0,0)
}
