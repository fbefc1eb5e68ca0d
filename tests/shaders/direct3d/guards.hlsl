// What guards cost.
RWStructuredBuffer<float4> points;

//! case one_index_has_one_guard
//! count 1: OpBranchConditional
//! count 1: OpArrayLength
[numthreads(64, 1, 1)] void main(uint at : SV_DispatchThreadID) {
    float3 moved = points[at].xyz * 2 + points[at].w;
    points[at].xyz = moved;
    points[at].w = 1;
}

//! case the_shaders_own_test_is_enough
//! count 1: OpBranchConditional
[numthreads(64, 1, 1)] void main(uint at : SV_DispatchThreadID) {
    uint count, stride;
    points.GetDimensions(count, stride);
    if (at < count) points[at] *= 2;
}

//! case a_robust_device_needs_none
//! wgpu: refused
//! flags: --robust-device
//! lacks: OpBranchConditional
//! lacks: OpArrayLength
[numthreads(64, 1, 1)] void main(uint at : SV_DispatchThreadID) { points[at] *= 2; }

//! case a_divisor_that_is_not_zero_needs_none
//! wgpu: refused
//! flags: --robust-device
//! lacks: OpSelect
[numthreads(64, 1, 1)] void main(uint at : SV_DispatchThreadID) { points[at] = 9 / (at % 4 + 1); }
