//! wgpu: refused
struct Point { float2 place : PLACE; float weight : WEIGHT; };
struct Constants { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float2 sums : SUMS; };
[shader("vertex")] Point vertex(uint id : SV_VertexID) { Point it = { id == 1 ? 3 : -1, id == 2 ? 3 : -1, id + 1 }; return it; }

//! case constants_see_both_patches
//! draw: 3 patches 3
//! expect SV_Target0: ~0.001 6 60 1 20
Constants constants(InputPatch<Point, 3> input, OutputPatch<Point, 3> output) {
    Constants it = { 1, 1, 1, 1, 0, 0 };
    for (uint i = 0; i < 3; i++) it.sums += float2(input[i].weight, output[i].weight);
    return it;
}
[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("constants")]
Point hull(InputPatch<Point, 3> input, uint id : SV_OutputControlPointID) {
    Point it = { input[id].place, 10 * input[id].weight };
    return it;
}
[domain("tri")]
float4 domain(Constants it, float3 at : SV_DomainLocation, OutputPatch<Point, 3> points, out float4 seen : SEEN) : SV_Position {
    seen = float4(it.sums, it.inside, points[1].weight);
    return float4(at.x * points[0].place + at.y * points[1].place + at.z * points[2].place, 0.5, 1);
}
float4 pixel(float4 seen : SEEN) : SV_Target { return seen; }

//! case patch_of_another_size
Constants constants(InputPatch<Point, 4> input) { return (Constants)1; } //~ error: the hull shader's 3 control points
[domain("tri")] [partitioning("integer")] [outputtopology("point")]
[outputcontrolpoints(3)] [patchconstantfunc("constants")]
Point hull(InputPatch<Point, 3> input, uint id : SV_OutputControlPointID) { return input[id]; }

//! case bad_attributes
[domain("tri")] [outputtopology("point")] [outputcontrolpoints(3)]
[partitioning("pow2")] //~ error: `partitioning` cannot be "pow2"
[patchconstantfunc("missing")] //~ error: there is no function `missing`
Point hull(InputPatch<Point, 3> input) { return input[0]; }

//! case constants_as_out_parameters
//! draw: 3 patches 3
//! expect SV_Target0: ~0.001 3 1 0 2
void constants(uint primitive : SV_PrimitiveID, InputPatch<Point, 3> input, out float edges[4] : SV_TessFactor,
               out float inside[2] : SV_InsideTessFactor, out float last : LAST, out bool isFirst : FIRST) {
    edges = (float[4])1;
    inside = (float[2])1;
    last = input[2].weight;
    isFirst = primitive == 0;
}
[domain("quad")] [partitioning("integer")] [outputtopology("triangle_ccw")]
[outputcontrolpoints(1)] [patchconstantfunc("constants")]
float hull(int primitive : SV_PrimitiveID) : SIZE { return 2 + primitive; }
[domain("quad")]
float4 domain(float2 at : SV_DomainLocation, bool isFirst : FIRST, OutputPatch<float, 1> size : SIZE,
              float last : LAST, out float4 seen : SEEN) : SV_Position {
    seen = float4(last, isFirst, 0, size[0]);
    return float4(at * size[0] - 1, 0.5, 1);
}
float4 pixel(float4 seen : SEEN) : SV_Target { return seen; }
