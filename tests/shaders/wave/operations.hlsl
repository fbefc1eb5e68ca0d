//! set x: 3 -1 4 1 -5 9 2 6
StructuredBuffer<int> x;
RWStructuredBuffer<int> output;
static uint lane, row;
void put(int value) { output[8 * row++ + lane] = value; }

//! case lanes-and-votes
//! expect output: 0..8 | 8*8 | 1 0*7 | 1*8 | 0*8 | 0x12*8 | 2*8 | 0 0 1 1 1 2 2 2 | 1*8 | 0*8
[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    lane = i;
    bool negative = x[i] < 0;
    put(WaveGetLaneIndex()); put(WaveGetLaneCount()); put(WaveIsFirstLane());
    put(WaveActiveAnyTrue(negative)); put(WaveActiveAllTrue(negative));
    put(WaveActiveBallot(negative).x); put(WaveActiveCountBits(negative));
    put(WavePrefixCountBits(negative));
    bool2 equal = WaveActiveAllEqual(int2(x[0], x[i]));
    put(equal.x); put(equal.y);
}

//! case reductions
//! variant: -DT=float
//! variant: -DT=double
//! variant: -DT=int64_t
//! variant: -DT=int16_t -enable-16bit-types
//! expect output: 19*8 | 6480*8 | -5*8 | 9*8 | 0 3 2 6 7 2 11 13 | 1 3 -3 -12 -12 60 540 1080
//! expect output: 3*8 | 6 2 9 -5 1 4 -1 3 | 38*8
#ifndef T
#define T int
#endif
[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    lane = i;
    T v = T(x[i]);
    put(WaveActiveSum(v)); put(WaveActiveProduct(v)); put(WaveActiveMin(v)); put(WaveActiveMax(v));
    put(WavePrefixSum(v)); put(WavePrefixProduct(v));
    put(WaveReadLaneFirst(v)); put(WaveReadLaneAt(v, 7 - i));
    put(WaveActiveSum(matrix<T, 2, 2>(0, 0, v + v, 0))._21);
}

//! case bits
//! expect output: 16*8 | -1*8 | 13*8 | 1*8
[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    lane = i;
    uint v = x[i];
    put(WaveActiveBitAnd(v | 16)); put(WaveActiveBitOr(v)); put(WaveActiveBitXor(v) ^ 2);
    put(WaveActiveMin(v));
}

//! case only-active-lanes-count
//! expect output: 25 -6 25 25 -6 25 25 25
[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    if (x[i] < 0) output[i] = WaveActiveSum(x[i]);
    else output[i] = WaveActiveSum(x[i]);
}

//! case quads
//! expect output: -1 3 1 4 9 -5 6 2 | 4 1 3 -1 2 6 -5 9 | 1 4 -1 3 6 2 9 -5 | 4*4 2*4
//! expect output: -1 4 1 3 9 2 6 -5 | 0*4 1*4 | 1*4 0*4
[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    lane = i;
    put(QuadReadAcrossX(x[i])); put(QuadReadAcrossY(x[i])); put(QuadReadAcrossDiagonal(x[i]));
    put(QuadReadLaneAt(x[i], 2)); put(QuadReadLaneAt(x[i], (i + 1) % 4));
    put(QuadAny(x[i] > 8)); put(QuadAll(x[i] > -2));
}

//! case partitions
//! wgpu: refused
//! validate
//! count 2: OpGroupNonUniformPartition
//! contains: OpGroupNonUniformIMul * PartitionedExclusiveScan
[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    lane = i;
    uint4 mask = WaveMatch(int2x2(x[i], 0, 1, x[i]) & 1);
    put(WaveMultiPrefixSum(x[i], mask)); put(WaveMultiPrefixProduct(x[i], mask));
    put(WaveMultiPrefixBitAnd(x[i], mask)); put(WaveMultiPrefixBitOr(x[i], mask));
    put(WaveMultiPrefixBitXor(x[i], mask)); put(WaveMultiPrefixCountBits(x[i] > 0, mask));
}

//! case bits-need-unsigned
[numthreads(8, 1, 1)]
void main() {
    WaveActiveBitOr(x[0]); //~ error: must be `uint` or `uint64_t`, not `int`
}
