//! target: 2x2

//! case derivatives
//! expect SV_Target0: 0.5 0.5 1 1.5 | 0.5 1.5 1 1.5 | 1.5 0.5 1 1.5 | 1.5 1.5 1 1.5
float4 main(float4 p : SV_Position) : SV_Target {
    float product = p.x * p.y;
    return float4(ddx_fine(product), ddy_fine(product), ddx(p.x) + ddy_coarse(p.x), fwidth(p.x + p.y / 2));
}

//! case clip
//! expect SV_Target0: 0*4 | 1*4 | 0*4 | 0*4
float4 main(float4 p : SV_Position) : SV_Target {
    clip(float2x2(1, 1, p.x - 1, 1 - p.y));
    return 1;
}

//! case helper-lanes
//! wgpu: refused
//! target: 1x1
//! variant: -fspv-target-env=vulkan1.3
//! expect SV_Target0: 0 1 0 0
float4 main() : SV_Target {
    float helper = IsHelperLane();
    return float4(helper, ddx_fine(helper), 0, 0);
}
