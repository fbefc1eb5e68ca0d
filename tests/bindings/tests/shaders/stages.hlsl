// Three ways to cover the target, and one pixel shader.
struct Corner { float4 position : SV_Position; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };

Corner corner(uint index) {
    Corner result = { float4(index == 1 ? 3 : -1, index == 2 ? 3 : -1, 0, 1) };
    return result;
}

Corner place(uint index : SV_VertexID) { return corner(index); }

[numthreads(3, 1, 1), outputtopology("triangle")]
void spread(uint index : SV_GroupIndex, out vertices Corner corners[3], out indices uint3 triangles[1]) {
    SetMeshOutputCounts(3, 1);
    corners[index] = corner(index);
    triangles[0] = uint3(0, 1, 2);
}

#ifndef WGPU
Factors factors() { return (Factors)2; }

[domain("tri"), partitioning("integer"), outputtopology("triangle_cw")]
[outputcontrolpoints(3), patchconstantfunc("factors")]
Corner keep(InputPatch<Corner, 3> patch, uint index : SV_OutputControlPointID) { return patch[index]; }

[domain("tri")]
Corner blend(Factors unused, OutputPatch<Corner, 3> patch, float3 at : SV_DomainLocation) {
    Corner result = { patch[0].position * at.x + patch[1].position * at.y + patch[2].position * at.z };
    return result;
}
#endif

float4 fill() : SV_Target { return float4(51, 102, 153, 204) / 255; }
