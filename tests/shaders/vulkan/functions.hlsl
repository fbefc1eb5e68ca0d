//! wgpu: refused
//! case clock
//! contains: OpReadClockKHR %ulong %uint_3
RWStructuredBuffer<uint64_t> output;
[numthreads(1, 1, 1)] void main() { output[0] = vk::ReadClock(vk::SubgroupScope); }

//! case printf
//! contains: OpExtInstImport "NonSemantic.DebugPrintf"
//! contains: OpString "thread %u, odd %u, at %v2f"
[numthreads(1, 1, 1)]
void main(uint i : SV_DispatchThreadID) { printf("thread %u, odd %u, at %v2f", i, i % 2 == 1, float2(1, 2)); }

//! case printf_misuse
[numthreads(1, 1, 1)]
void main() {
    printf(1); //~ error: format string
    printf("%f", float2x2(1, 2, 3, 4)); //~ error: scalars and vectors
}
