//! case instructions
//! wgpu: refused
//! set input: 0xf0 5
//! expect output: 15 5 9
[[vk::ext_instruction(203)]] uint BitFieldUExtract(uint base, uint offset, uint count);
[[vk::ext_instruction(38, "GLSL.std.450")]] uint UMin(uint a, uint b);
[[vk::ext_instruction(62)]] void Store([[vk::ext_reference]] uint target, uint value, [[vk::ext_literal]] uint access);
StructuredBuffer<uint> input;
RWStructuredBuffer<uint> output;
[numthreads(1, 1, 1)]
void main() {
    output[0] = BitFieldUExtract(input[0], 4, 4);
    output[1] = UMin(input[0], input[1]);
    Store(output[2], 9, 0);
}

//! case reference_to_a_local
//! wgpu: refused
//! expect output: 0.5 2
[[vk::ext_instruction(35, "GLSL.std.450")]] float Modf(float value, [[vk::ext_reference]] float whole);
RWStructuredBuffer<float> output;
[numthreads(1, 1, 1)]
void main() {
    float whole;
    output[0] = Modf(2.5, whole);
    output[1] = whole;
}

//! case types
//! wgpu: refused
//! set input: 0x1234
//! expect output: 0x34
//! contains: OpTypeInt 8 0
using Byte [[vk::ext_capability(39)]] =
    vk::SpirvType<21, 1, 1, vk::Literal<vk::integral_constant<uint, 8> >, vk::Literal<vk::integral_constant<bool, false> > >;
template <typename To, typename From> [[vk::ext_instruction(113)]] To UConvert(From value);
StructuredBuffer<uint> input;
RWStructuredBuffer<uint> output;
[numthreads(1, 1, 1)]
void main() { output[0] = UConvert<uint>(UConvert<Byte>(input[0])); }

//! case built_in_and_mode
//! dispatch: 3 1 1
//! expect output: 3
//! contains: OpExecutionMode %main SignedZeroInfNanPreserve 32
[[vk::ext_builtin_input(24)]] static const uint3 group_count;
RWStructuredBuffer<uint> output;
[numthreads(1, 1, 1)]
void main() {
    vk::ext_execution_mode(4461, 32);
    output[0] = group_count.x;
}

//! case decorations
//! wgpu: refused
//! contains: OpDecorate %output Restrict
//! contains: OpExtension "SPV_KHR_shader_clock"
[[vk::ext_decorate(19), vk::ext_extension("SPV_KHR_shader_clock")]] RWStructuredBuffer<uint> output;
[numthreads(1, 1, 1)] void main() { output[0] = 1; }

//! case header
//! expect output: 3 2
#include <vk/spirv.h>
RWStructuredBuffer<uint> output;
[numthreads(1, 1, 1)]
void main() {
    output[0] = vk::ScopeSubgroup;
    output[1] = vk::MemoryAccessAlignedMask;
}

//! case literal_must_be_constant
[[vk::ext_instruction(81)]] uint Extract(uint4 whole, [[vk::ext_literal]] uint index);
RWStructuredBuffer<uint> output;
[numthreads(1, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    output[0] = Extract(uint4(1, 2, 3, 4), i); //~ error: needs a constant
}

//! case attributes_of_functions_locals_and_typedefs
//! wgpu: refused
//! contains: OpDecorate * RelaxedPrecision
//! contains: OpCapability StorageBufferArrayNonUniformIndexing
//! contains: OpCapability ImageQuery
//! contains: OpCapability MinLod
typedef uint Index [[vk::ext_capability(42)]];
[[vk::ext_decorate(0)]] uint twice(uint x) { return 2 * x; }
RWStructuredBuffer<uint> outputs[2];
[numthreads(2, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    [[vk::ext_decorate(5300), vk::ext_capability(50)]] Index which = i;
    outputs[which][0] = twice(i);
}

//! case result_id_and_mode_with_ids
//! wgpu: refused
//! flags: -fspv-target-env=vulkan1.3
//! expect output: 0 1 4 0
[[vk::ext_instruction(132)]] vk::ext_result_id<uint> Multiply(uint a, uint b);
[[vk::ext_instruction(62)]] void Store([[vk::ext_reference]] uint target, vk::ext_result_id<uint> value);
RWStructuredBuffer<uint> output;
[numthreads(1, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    vk::ext_execution_mode_id(38, 3, 1, 1);
    Store(output[i], Multiply(i, i));
}

//! case reference_through_a_parameter
//! wgpu: refused
//! expect output: 4
[[vk::ext_instruction(234)]] uint AtomicAdd([[vk::ext_reference]] uint target, uint scope, uint semantics, uint value);
RWStructuredBuffer<uint> output;
void count(inout uint counter) { AtomicAdd(counter, 1, 0, 1); }
[numthreads(4, 1, 1)] void main() { count(output[0]); }

//! case instructions that the optimizer knows are folded
//! wgpu: refused
//! lacks: Sqrt
//! lacks: OpLoad
//! expect folded: 3
[[vk::ext_instruction(31, "GLSL.std.450")]] float root(float x);
[[vk::ext_instruction(169)]] float pick(bool condition, float yes, float no);
RWStructuredBuffer<float> folded;
[numthreads(1, 1, 1)] void main() { folded[0] = pick(root(4) > 1, root(9), folded[1]); }

//! case casts between shapes cancel
//! wgpu: refused
//! lacks: OpBitcast
//! set wide: u64 0x500000007
//! expect wide: u64 0x500000007 0x500000008
template <typename T, typename U> [[vk::ext_instruction(124)]] T cast(U from);
RWStructuredBuffer<uint64_t> wide;
[numthreads(1, 1, 1)] void main() { wide[1] = cast<uint64_t, uint2>(cast<uint2, uint64_t>(wide[0])) + 1; }

//! case what the host sets is not written back through a reference
//! set given: 4 5
//! expect sums: 10 4
struct Two { uint a, b; };
ConstantBuffer<Two> given;
RWStructuredBuffer<uint> sums;
uint bumped([[vk::ext_reference]] inout uint x) { return ++x; }
[numthreads(1, 1, 1)] void main() {
    sums[0] = bumped(given.a) + given.b;
    sums[1] = given.a;
}
