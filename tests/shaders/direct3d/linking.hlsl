// Stages that are compiled together meet by semantic.
struct Vertex { float4 at : SV_Position; float2 uv : TEXCOORD; float3 normal : NORMAL; };
Vertex vs(uint i : SV_VertexID) {
    Vertex vertex = { float4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1), 1, 2, 3, 4, 5 };
    return vertex;
}

//! case a_later_output_alone
//! expect SV_Target0: 3 4 5 0
float4 ps(float3 normal : NORMAL) : SV_Target { return float4(normal, 0); }

//! case another_order_and_fewer_components
//! expect SV_Target0: 3 4 1 2
float4 ps(float2 normal : normal0, float2 uv : TEXCOORD) : SV_Target { return float4(normal, uv); }

//! case several_pixel_shaders
//! count 2: OpDecorate %in_var_NORMAL Location 1
float4 lit(float3 normal : NORMAL) : SV_Target { return normal.xyzz; }
float4 both(float3 normal : NORMAL, float2 uv : TEXCOORD) : SV_Target { return normal.xyzz + uv.x; }

//! case an_input_that_nobody_writes
float4 ps(float4 colour : COLOR) : SV_Target { return colour; } //~ error: does not write it

//! case by_location_under_dxc
//! flags: --conventions=dxc
float4 ps(float3 normal : NORMAL) : SV_Target { return normal.xyzz; } //~ error: writes it at location 1

//! case y_is_inverted_once
//! wgpu: refused
//! flags: -fvk-invert-y
//! variant: --conventions=dxc
//! count 1: OpFNegate
[maxvertexcount(3)] void gs(triangle Vertex corners[3], inout TriangleStream<Vertex> stream) {
    for (uint i = 0; i < 3; i++) stream.Append(corners[i]);
}
