RWStructuredBuffer<uint> lanes;
RaytracingAccelerationStructure unused;

[WaveSize(8), numthreads(8, 1, 1)] void exact() { lanes[0] = WaveGetLaneCount(); }
[WaveSize(4, 64, 32), numthreads(8, 1, 1)] void ranged() { lanes[0] = WaveGetLaneCount(); }
