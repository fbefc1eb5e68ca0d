float4 cover(uint i) { return float4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1); }

//! case position_has_w
//! expect SV_Target0: 4 4 4 4
float4 vs(uint i : SV_VertexID) : SV_Position { return 4 * cover(i); }
float4 ps(float4 at : SV_Position) : SV_Target { return at.w; }

//! case ids_leave_out_the_base
//! wgpu: refused
//! draw: 3 first_vertex 6 first_instance 5
//! expect SV_Target0: 5 5 5 5
float4 vs(uint i : SV_VertexID, uint instance : SV_InstanceID, uint base : SV_StartInstanceLocation,
          out uint copy : COPY) : SV_Position {
    copy = instance + base;
    return cover(i);
}
float4 ps(uint copy : COPY) : SV_Target { return copy; }

//! case derivatives_after_discard
//! target: 2x2
//! expect SV_Target0: 0*4 0.5*12
//! contains: OpDemoteToHelperInvocation
float4 ps(float2 uv : TEXCOORD) : SV_Target {
    clip(uv.x + uv.y - 0.75);
    return ddx_fine(uv.x);
}

//! case no_demotion_without_derivatives
//! lacks: DemoteToHelperInvocation
float4 ps(float2 uv : TEXCOORD) : SV_Target {
    float4 slope = ddx(uv.x);
    clip(uv.x);
    return slope;
}

//! case helpers_are_not_counted
//! expect SV_Target0: 1 1 1 1
float4 ps(float2 uv : TEXCOORD) : SV_Target {
    return float4(WaveActiveCountBits(true), WaveActiveSum(1), WaveActiveBallot(true).x != 0, ddx(uv.x));
}
