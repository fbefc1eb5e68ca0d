// Each case holds one kind of pipeline to what tests/README.md says of it.

//! case pixel-alone
//! target: 2x1
//! expect SV_Target0: 0.25 0.5 0.5 0.5 | 0.75 0.5 1.5 0.5
//! expect SV_Depth: 0.5 0.5
float4 ps(float2 uv : TEXCOORD, float4 at : SV_Position) : SV_Target { return float4(uv, at.xy); }

//! case vertex-inputs
//! target: 2x1 samples 4
//! draw: 4 strip
//! set POSITION: -1 -1 | 0 -1 | -1 1 | 0 1
//! set id: 7*4
//! expect SV_Target1: 7 7 7 7 | 0 0 0 0
struct Varyings { float4 at : SV_Position; nointerpolation uint id : ID; };
Varyings vs(float2 at : POSITION, uint id : ID) {
    Varyings result = { float4(at, 0, 1), id };
    return result;
}
uint4 ps(Varyings input) : SV_Target1 { return input.id; }

//! case geometry
//! wgpu: refused
//! flags: --conventions=dxc
//! draw: 1 points first_vertex 3
//! expect SV_Target0: 3 3 3 3
struct Point { float value : VALUE; };
struct Corner { float4 at : SV_Position; float value : VALUE; };
[shader("vertex")]
Point vs(uint i : SV_VertexID) { Point result = { float(i) }; return result; }
[maxvertexcount(3)]
void gs(point Point input[1], inout TriangleStream<Corner> stream) {
    for (uint i = 0; i < 3; i++) {
        Corner corner = { float4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1), input[0].value };
        stream.Append(corner);
    }
}
float4 ps(Corner input) : SV_Target { return input.value; }

//! case tessellation
//! wgpu: refused
//! flags: --conventions=dxc
//! draw: 1 patches 1 first_vertex 5
//! expect SV_Target0: ~0.0001 5 5 5 5
struct Point { float value : VALUE; };
struct Corner { float4 at : SV_Position; float value : VALUE; };
struct Factors { float edges[4] : SV_TessFactor; float inside[2] : SV_InsideTessFactor; };
[shader("vertex")]
Point vs(uint i : SV_VertexID) { Point result = { float(i) }; return result; }
Factors factors() { Factors result = { { 1, 1, 1, 1 }, { 1, 1 } }; return result; }
[domain("quad")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(1)] [patchconstantfunc("factors")]
Point hs(InputPatch<Point, 1> patch) { return patch[0]; }
[domain("quad")]
Corner ds(Factors unused, float2 uv : SV_DomainLocation, const OutputPatch<Point, 1> patch) {
    Corner corner = { float4(uv * 2 - 1, 0, 1), patch[0].value };
    return corner;
}
float4 ps(Corner input) : SV_Target { return input.value; }

//! case mesh
//! expect SV_Target0: ~0.0001 4 4 4 4
struct Corner { float4 at : SV_Position; float value : VALUE; };
[outputtopology("triangle")] [numthreads(3, 1, 1)]
void ms(uint i : SV_GroupIndex, out vertices Corner corners[3], out indices uint3 triangles[1]) {
    SetMeshOutputCounts(3, 1);
    Corner corner = { float4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1), 4 };
    corners[i] = corner;
    triangles[0] = uint3(0, 1, 2);
}
float4 ps(Corner input) : SV_Target { return input.value; }
