RWStructuredBuffer<uint64_t> totals;

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID) { totals[id] *= 3; }
