// An offset must be constant, so its loop is unrolled.
//! texture image: 3x1
//! set image: 1 0 0 0 | 2 0 0 0 | 4 0 0 0
//! expect output: 7
//! lacks: OpLoopMerge
Texture2D<float4> image;
SamplerState nearest;
RWStructuredBuffer<float> output;

[numthreads(1, 1, 1)]
void main() {
    float sum = 0;
    for (int x = -1; x <= 1; x++) sum += image.SampleLevel(nearest, 0.5, 0, int2(x, 0)).r;
    output[0] = sum;
}
