struct Payload { float values[2]; };
struct Inner { float2 pair : PAIR; };
struct Vertex { float4 position : SV_Position; Inner inner; };
struct Primitive { bool flag : FLAG; };

//! case threads_write_parts
//! wgpu: refused
//! expect SV_Target0: ~0.001 5 6 1 0
groupshared Payload payload;
[numthreads(2, 1, 1)]
void task(uint thread : SV_GroupIndex) {
    payload.values[thread] = 5 + thread;
    DispatchMesh(1, 1, 1, payload);
}
void place(out vertices Vertex vertices[3], uint id) {
    vertices[id].position = float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0.5, 1);
}
[numthreads(6, 1, 1)] [outputtopology("triangle")]
void mesh(uint thread : SV_GroupIndex, in payload Payload given, out vertices Vertex vertices[3],
          out indices uint3 triangles[1], out primitives Primitive primitives[1]) {
    SetMeshOutputCounts(3, 1);
    vertices[thread / 2].inner.pair[thread % 2] = given.values[thread % 2];
    if (thread < 3) place(vertices, thread);
    if (thread == 5) {
        triangles[0] = uint3(0, 1, 2);
        primitives[0] = (Primitive)true;
    }
}
float4 pixel(Vertex input, [[vk::ext_decorate(/* PerPrimitiveEXT */ 5271), vk::ext_capability(5283),
             vk::ext_extension("SPV_EXT_mesh_shader")]] bool flag : FLAG) : SV_Target {
    return float4(input.inner.pair, flag, 0);
}

//! case local_payload_and_inverted_y
//! flags: -fvk-invert-y
//! target: 1x2
//! expect SV_Target0: ~0.001 0.5 8 0 0 | -0.5 8 0 0
[numthreads(1, 1, 1)]
void task() { Payload local = { 7, 8 }; DispatchMesh(1, 1, 1, local); }
[numthreads(3, 1, 1)] [outputtopology("triangle")]
void mesh(uint id : SV_GroupIndex, in payload Payload given, out vertices Vertex vertices[3], out indices uint3 triangles[1]) {
    SetMeshOutputCounts(3, 1);
    float y = id == 2 ? 3 : -1;
    vertices[id].position.xzw = float3(id == 1 ? 3 : -1, 0.5, 1);
    vertices[id].position.y = y;
    vertices[id].inner.pair = float2(y, given.values[1]);
    triangles[0] = uint3(0, 1, 2);
}
float4 pixel(Vertex input) : SV_Target { return float4(input.inner.pair, 0, 0); }

//! case outputs_are_not_read
//! wgpu: refused
[numthreads(1, 1, 1)] [outputtopology("point")]
void mesh(out vertices Vertex vertices[1], out indices uint points[1]) {
    SetMeshOutputCounts(1, 1);
    vertices[0].position.x += 1; //~ error: cannot be read
}

//! case indices_match_topology
//! wgpu: refused
[numthreads(1, 1, 1)] [outputtopology("line")]
void mesh(out vertices Vertex vertices[2], out indices uint3 lines[1]) {} //~ error: an array of `uint2`

//! case indices_are_not_read
[numthreads(1, 1, 1)] [outputtopology("point")]
void mesh(out vertices Vertex vertices[1], out indices uint points[1]) {
    SetMeshOutputCounts(1, 1);
    points[0] += 1; //~ error: cannot be read
}
