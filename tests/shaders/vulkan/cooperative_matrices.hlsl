//! flags: -fspv-target-env=vulkan1.3 -enable-16bit-types
//! wgpu: refused
#include <vk/khr/cooperative_matrix.h>
using namespace vk::khr;
static const vk::CooperativeMatrixLayout ROWS = vk::CooperativeMatrixLayoutRowMajorKHR;
static const vk::CooperativeMatrixLayout COLUMNS = vk::CooperativeMatrixLayoutColumnMajorKHR;
typedef CooperativeMatrixA<half, vk::ScopeSubgroup, 8, 8> A;
typedef CooperativeMatrixB<half, vk::ScopeSubgroup, 8, 8> B;
typedef CooperativeMatrixAccumulator<half, vk::ScopeSubgroup, 8, 8> Sum;
//! set input: 0..64
StructuredBuffer<half> input;

//! case a product
//! expect output: 57*8 185*8 313*8
RWStructuredBuffer<half> output;
[numthreads(8, 1, 1)] void main() {
    A a = A::Load<ROWS>(input, 0, 8);
    cooperativeMatrixMultiplyAdd(a, B::Splat(2), Sum::Splat(1)).Store<ROWS>(output, 0, 8);
}

//! case each element, and a conversion
//! expect output: -1 -17 -33 -49 -65 -81 -97 -113 -3
RWStructuredBuffer<float> output;
[numthreads(8, 1, 1)] void main() {
    Sum sum = Sum::Load<COLUMNS>(input, 0, 8);
    sum = ((sum * 4.0h + sum - sum) / Sum::Splat(2)).negate();
    for (uint i = 0; i < Sum::GetLength(); i++) sum.Set(sum.Get(i) - 1, i);
    sum.cast<float>().Store<ROWS>(output, 0, 8);
}

//! case through shared memory
//! expect output: 0 8 16 24 32 40 48 56 1
RWStructuredBuffer<half> output;
groupshared half tile[64];
[numthreads(8, 1, 1)] void main(uint row : SV_GroupIndex) {
    Sum::Load<ROWS>(input, 0, 8).Store<COLUMNS>(vk::GetGroupSharedAddress(tile[0]), 8);
    GroupMemoryBarrierWithGroupSync();
    for (uint column = 0; column < 8; column++) output[8 * row + column] = tile[8 * row + column];
}

//! case an unsigned integer is extended with zeros
//! expect output: 65535 -1 3
RWStructuredBuffer<int> output;
[numthreads(1, 1, 1)] void main() {
    int16_t ones = input[0] - 1;
    output[0] = vk::util::ConversionSelector<uint16_t, int>::Convert<int>((uint16_t)ones);
    output[1] = vk::util::ConversionSelector<int16_t, int>::Convert<int>(ones);
    output[2] = vk::util::ConversionSelector<half, int>::Convert<int>(input[3]);
}
