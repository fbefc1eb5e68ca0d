//! wgpu: refused
struct Seed { float4 position : SV_Position; float value : VALUE; };
struct Corner { float4 position : SV_Position; float3 values : VALUES; };
Seed vertex(uint id : SV_VertexID) { Seed seed = { 0, 0, 0, 1, id + 1 }; return seed; }

//! case line_becomes_triangle
//! draw: 2 lines
//! expect SV_Target0: ~0.001 1 2 1 0
void append(inout TriangleStream<Corner> stream, float x, float y, float3 values) {
    Corner corner = { x, y, 0.5, 1, values };
    stream.Append(corner);
}
[maxvertexcount(3)] [instance(2)]
void geometry(line Seed seeds[2], uint instance : SV_GSInstanceID, inout TriangleStream<Corner> stream) {
    if (instance == 0) return;
    float3 values = float3(seeds[0].value, seeds[instance].value, instance);
    append(stream, -1, -1, values);
    append(stream, 3, -1, values);
    append(stream, -1, 3, values);
    stream.RestartStrip();
}
float4 pixel(Corner corner) : SV_Target { return float4(corner.values, 0); }

//! case later_streams_are_not_drawn
//! count 1: OpEmitVertex
//! count 1: OpEmitStreamVertex
//! contains: OpDecorate %out_var_EXTRA Stream 1
struct Extra { float value : EXTRA; };
[maxvertexcount(2)]
void geometry(point Seed seeds[1], inout PointStream<Seed> drawn, inout PointStream<Extra> other) {
    drawn.Append(seeds[0]);
    other.Append((Extra)1);
}

//! case wrong_length
[maxvertexcount(1)]
void geometry(triangle Seed seeds[2], inout PointStream<Seed> stream) {} //~ error: an array of 3
