// In Direct3D's registers, a member can start in the last row of a row-major matrix.
//! flags: -fvk-use-dx-layout -Zpr
//! variant: -fspv-target-env=vulkan1.3
RWStructuredBuffer<float> output;

//! case alone
//! set values: 1 2 3 _ 4 5 6 7
//! expect output: 6 15 7 4
cbuffer values { float2x3 rows; float after; };
[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {
    float2 sums = mul(rows, float3(1, 1, 1));
    output[0] = sums.x;
    output[1] = sums.y;
    output[2] = after;
    output[3] = rows[i + 1][i];
}

//! case at_the_end_of_a_struct_and_an_array
//! set values: 9 _ _ _ | 1 2 _ _ 3 4 _ _ | 5 6 _ _ 7 8 10 11
//! expect output: 9 3 8 11
struct Pair { float first; float2x2 both[2]; };
cbuffer values { Pair pair; float2 after; };
[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {
    Pair copy = pair;
    copy.both[i]._11 = 0;
    output[0] = copy.first;
    output[1] = copy.both[i]._21;
    output[2] = copy.both[i + 1]._22;
    output[3] = after.y;
}
