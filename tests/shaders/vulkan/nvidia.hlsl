//! case rays
//! wgpu: refused
//! flags: -fspv-extension=SPV_NV_ray_tracing
//! contains: OpCapability RayTracingNV
//! lacks: RayTracingKHR
//! contains: OpTraceNV * %uint_1
//! contains: OpExecuteCallableNV %uint_7 %uint_0
//! contains: OpIgnoreIntersectionNV
RaytracingAccelerationStructure scene;
struct Near { float t; };
struct Far { float2 t; };
[shader("raygeneration")] void generate() {
    Near near = { 0 };
    Far far = { 0, 0 };
    TraceRay(scene, 0, 1, 0, 1, 0, (RayDesc)1, near);
    TraceRay(scene, 0, 1, 0, 1, 0, (RayDesc)1, far);
    CallShader(7, near);
}
[shader("anyhit")] void filter(inout Near near, Far hit) {
    if (hit.t.x > 0) IgnoreHit();
    near.t = RayTCurrent();
}

//! case rays have no geometry index
//! flags: -fspv-extension=SPV_NV_ray_tracing
struct Data { uint value; };
[shader("closesthit")] void hit(inout Data data, Data attributes) {
    data.value = GeometryIndex(); //~ error: has no `GeometryIndex`
}

//! case meshes
//! flags: -fspv-extension=SPV_NV_mesh_shader
//! contains: OpEntryPoint TaskNV
//! contains: OpEntryPoint MeshNV
//! count 2: OpDecorate %corner Offset 16
//! count 2: OpDecorate %order Offset 32
//! contains: OpStore %gl_TaskCountNV %uint_5
//! contains: OpStore %gl_PrimitiveCountNV %uint_2
//! contains: OpAccessChain * %gl_PrimitiveIndicesNV %uint_5
struct Task { uint first; float4 corner; uint order[3]; };
struct Vertex { float4 position : SV_Position; };
groupshared Task task;
[numthreads(1, 1, 1)] void amplify() {
    task = (Task)1;
    DispatchMesh(5, 1, 1, task);
}
[outputtopology("triangle"), numthreads(3, 1, 1)]
void mesh(uint i : SV_GroupIndex, in payload Task given, out vertices Vertex v[3], out indices uint3 t[2]) {
    SetMeshOutputCounts(3, 2);
    v[i].position = given.corner * given.order[i];
    t[0] = uint3(0, 1, 2);
    t[1] = uint3(2, 1, 0);
}

//! case tasks are in one row
//! flags: -fspv-extension=SPV_NV_mesh_shader
struct Task { uint first; };
groupshared Task task;
[numthreads(1, 1, 1)] void amplify() { DispatchMesh(5, 2, 1, task); } //~ error: y and z must be 1
