// A part of a texel is written by reading the texel and writing it back.
//! texture image: 2x1
//! set image: 1 2 3 4 | 5 6 7 8
//! set input: 1
RWTexture2D<float4> image;
StructuredBuffer<uint> input;

void negate(inout float x) { x = -x; }

[numthreads(1, 1, 1)]
void main() {
    uint x = 0;
    image[uint2(x++, 0)].wy += float2(10, 20);
    image[uint2(x, 0)][input[0]]++;
    negate(image[uint2(x, 0)].z);
    //! expect image: 1 22 3 14 | 5 7 -7 8
}
