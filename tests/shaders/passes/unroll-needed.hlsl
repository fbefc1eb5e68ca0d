// A loop that would be left to the driver is unrolled if its offsets must be constant, and for wgpu,
// which drops the hint.
//! texture image: 4x1
//! set image: 1 0 0 0 | 2 0 0 0 | 4 0 0 0 | 8 0 0 0
//! lacks: OpLoopMerge
Texture2D<float4> image;
RWStructuredBuffer<float> output;

//! case offsets
//! expect output: 12
[numthreads(1, 1, 1)]
void main() {
    [unroll] for (int x = -1; x <= 1; x++) {
        if (x == 0) continue;
        output[0] += image.Load(int3(1, 0, 0), int2(x, 0)).x;
    }
    [unroll] for (float f = 0; f < 3; f++) output[0] += image.Load(0, int2(f, 0)).x;
}

//! case wgpu
//! flags: --wgpu
//! expect output: 12
[numthreads(1, 1, 1)]
void main() {
    [unroll] for (int x = 0; x < 3; x++) {
        if (x == 1) continue;
        output[0] += image[uint2(x, 0)].x;
    }
    [unroll] for (float f = 0; f < 3; f++) output[0] += image[uint2(f, 0)].x;
}
