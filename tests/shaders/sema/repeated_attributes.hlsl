//! case the_last_attribute_counts
//! expect output: 1 1 0
//! contains: OpDecorate %output Binding 2
//! count 1: LocalSize
[[vk::binding(1)]] //~ warning: overrides this one
[[vk::binding(2)]]
RWStructuredBuffer<uint> output;

[numthreads(3, 1, 1)] //~ warning: overrides this one
[numthreads(2, 1, 1)]
[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) { output[i] = 1; }

//! case wave_sizes_must_agree
[WaveSize(8)]
[WaveSize(16)] //~ error: differs from the one before
[numthreads(1, 1, 1)] void main() {}

//! case the_first_register_counts
//! contains: OpDecorate %a Binding 301
//! contains: OpDecorate %b Binding 303
//! contains: OpDecorate %c Binding 305
//! count 3: DescriptorSet 0
RWStructuredBuffer<uint> a : register(u1) : register(t2);
RWStructuredBuffer<uint> b : register(u3) : register(space2);
RWStructuredBuffer<uint> c : register(ps, u5) : register(cs, u6);

[numthreads(1, 1, 1)]
void main() { a[0] = b[0] + c[0]; }

//! case two_registers_of_one_letter
RWStructuredBuffer<uint> a : register(u1) : register(u2); //~ error: two different registers

[numthreads(1, 1, 1)]
void main() { a[0] = 1; }
