// The corners of arithmetic, at run time and folded.
//! variant: --robust-device
RWStructuredBuffer<uint> found;

//! case division_by_zero
//! set zero: 0
//! expect found: 0xffffffff*4
StructuredBuffer<uint> zero;
[numthreads(1, 1, 1)] void main() {
    uint nothing = 0;
    found[0] = 7 / zero[0]; found[1] = 7 % zero[0]; found[2] = 7u / nothing; found[3] = 7u % nothing;
}

//! case floats_saturate
//! set given: -1.5 1e20 nan -1e20 1e6
//! expect found: 0 0xffffffff 0 0x7fffffff 0x80000000 0 0x7bff
StructuredBuffer<float> given;
[numthreads(1, 1, 1)] void main() {
    found[0] = given[0]; found[1] = given[1]; found[2] = given[2];
    found[3] = int(given[1]); found[4] = int(given[3]); found[5] = int(given[2]);
    found[6] = f32tof16(given[4]);
}
