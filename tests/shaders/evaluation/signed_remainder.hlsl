// Vulkan leaves `OpSRem` undefined for a negative operand.
//! variant: --conventions=dxc
//! set given: -7 3 7 -3 -7 -3
//! expect found: -1 1 -1
//! lacks: OpSRem
//! lacks: OpSMod
StructuredBuffer<int2> given;
RWStructuredBuffer<int> found;
[numthreads(3, 1, 1)] void main(uint i : SV_GroupIndex) { found[i] = given[i].x % given[i].y; }
