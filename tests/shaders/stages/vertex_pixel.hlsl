float4 corner(uint id) { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0.5, 1); }

//! case structs_matrices_and_bools
//! expect SV_Target0: 3 6 8 1
//! expect SV_Target1: 9 0 0 0
struct Base { float2x3 grid : GRID; };
struct Inner { float weights[2]; bool flag; };
struct Varyings : Base { float4 position : SV_Position; Inner inner : INNER; };
Varyings vertex(uint id : SV_VertexID) {
    Varyings output = { 1, 2, 3, 4, 5, 6, corner(id), 7, 8, true };
    return output;
}
float4 pixel(Varyings input, out float4 second : SV_Target1) : SV_Target0 {
    second = float4(input.grid._m00 + input.inner.weights[1], 0, 0, 0);
    return float4(input.grid[0][2], input.grid[1][2], input.inner.weights[1], input.inner.flag);
}

//! case interpolation_reaches_members
//! expect SV_Target0: 10 0 0 0
struct Flat { float value : VALUE; };
float4 vertex(uint id : SV_VertexID, out Flat flat) : SV_Position {
    flat.value = 10 + 10 * id;
    return corner(id);
}
float4 pixel(nointerpolation Flat flat) : SV_Target { return float4(flat.value, 0, 0, 0); }

//! case distances_share_an_array
//! wgpu: refused
//! target: 2x1
//! expect SV_Target0: 0 0 0 0 | ~0.001 0.5 2 3 1
struct Varyings {
    float4 position : SV_Position;
    float2 later : SV_ClipDistance1;
    float earlier : SV_ClipDistance0;
};
Varyings vertex(uint id : SV_VertexID) {
    Varyings output = { corner(id), 2, 3, corner(id).x };
    return output;
}
float4 pixel(Varyings input) : SV_Target { return float4(input.earlier, input.later, 1); }

//! case invert_y
//! flags: -fvk-invert-y
//! target: 1x2
//! expect SV_Target0: ~0.001 0.5 0 0 0 | -0.5 0 0 0
float4 vertex(uint id : SV_VertexID, out float y : Y) : SV_Position {
    y = corner(id).y;
    return corner(id);
}
float4 pixel(float y : Y) : SV_Target { return float4(y, 0, 0, 0); }

//! case position_w
//! flags: -fvk-use-dx-position-w
//! expect SV_Target0: ~0.001 0.5 0.5 0.5 4
float4 vertex(uint id : SV_VertexID) : SV_Position { return 4 * corner(id); }
float4 pixel(float4 position : SV_Position) : SV_Target { return position; }

//! case bases_are_left_out
//! wgpu: refused
//! flags: -fvk-support-nonzero-base-vertex -fvk-support-nonzero-base-instance
//! draw: 3 first_vertex 5 first_instance 7
//! expect SV_Target0: 0 5 7 1
float4 vertex(uint id : SV_VertexID, uint instance : SV_InstanceID, int first : SV_StartVertexLocation,
              uint firstInstance : SV_StartInstanceLocation, out float3 seen : SEEN) : SV_Position {
    seen = float3(instance, first, firstInstance);
    return corner(id);
}
float4 pixel(nointerpolation float3 seen : SEEN) : SV_Target { return float4(seen, 1); }

//! case depth
//! expect SV_Depth: 0.25
//! contains: DepthLess
float pixel() : SV_DepthLessEqual { return 0.25; }

//! case snapped_offsets_are_sixteenths
//! wgpu: refused
//! expect SV_Target0: ~0.001 0.25 -0.5 0 0
float2 shifted(float2 uv) { return EvaluateAttributeSnapped(uv, int2(4, 8)) - uv; }
float4 pixel(float2 uv : TEXCOORD) : SV_Target { return float4(shifted(uv), 0, 0); }

//! case at_vertex
//! contains: PerVertexKHR
float4 pixel(nointerpolation float4 color : COLOR, uint at : AT) : SV_Target {
    return color + GetAttributeAtVertex(color.wzyx, at);
}

//! case computed_attribute
float4 pixel(float4 color : COLOR) : SV_Target {
    return EvaluateAttributeCentroid(sin(color)); //~ error: must be an input of the pixel shader
}
