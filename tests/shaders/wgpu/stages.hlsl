//! flags: --wgpu

//! case the_pixel_shader_decides_the_interpolation
//! count 2: @interpolate(flat) plain
//! count 2: @interpolate(linear, centroid) edge
//! lacks: @interpolate(flat) smoothed
float4 vertex(out float plain : A, out float edge : B, out nointerpolation float smoothed : C) : SV_Position {
    plain = edge = smoothed = 1;
    return 0;
}
float4 pixel(nointerpolation float plain : A, noperspective centroid float edge : B, float smoothed : C) : SV_Target {
    return plain + edge + smoothed;
}

//! case pixel_shaders_that_disagree
float4 vertex(out float value : A) : SV_Position { value = 1; return 0; } //~ error: in different ways
float4 flat(nointerpolation float value : A) : SV_Target { return value; }
float4 smooth(float value : A) : SV_Target { return value; }

//! case a_precise_position
//! contains: @builtin(position) @invariant
void main(float4 corner : POSITION, out precise float4 position : SV_Position) { position = corner * corner; }

//! case coverage
//! count 2: @builtin(sample_mask)
uint main(uint mask : SV_Coverage) : SV_Coverage { return mask & 1; }

//! case early_tests_that_nothing_sees
//! lacks: early_depth_test
[earlydepthstencil] float4 main() : SV_Target { return 1; }

//! case early_tests_before_a_write
//! contains: @early_depth_test(force)
RWByteAddressBuffer seen;
[earlydepthstencil] void main(float4 at : SV_Position) { seen.Store(0, 1); }

//! case a_fence_waits_here
groupshared uint count;
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
    if (i == 0) { count = 1; GroupMemoryBarrier(); } //~ error: only some threads may reach
}

//! case a_position_from_a_precise_local
//! contains: @builtin(position) @invariant
float4 main(float4 corner : POSITION) : SV_Position { precise float4 position = corner * corner; return position; }

//! case an_amplification_shader_that_dispatches_nothing
//! contains: @payload(
[shader("amplification")] [numthreads(1, 1, 1)] void main() {}
