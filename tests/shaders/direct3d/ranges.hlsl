// Out of range, a resource reads as zero and ignores writes. The device here has no robustness.
//! variant: --safe
//! set far: 1000000 4 3
StructuredBuffer<uint> far;
RWStructuredBuffer<uint> found;

//! case structured
//! set data: 1 2 3 4
//! expect data: 1 2 3 14
//! expect found: 0 0 4 0
RWStructuredBuffer<uint> data;
[numthreads(1, 1, 1)] void main() {
    for (uint i = 0; i < 3; i++) { found[i] = data[far[i]]; data[far[i]] += 10; }
    InterlockedAdd(data[far[0]], 5, found[3]);
}

//! case a_part_of_an_element_is_no_element
//! set data: 1 2 3 4 5
//! expect found: 3 0
StructuredBuffer<uint3> data;
[numthreads(1, 1, 1)] void main() { found[0] = data[0].z; found[1] = data[far[2] - 2].x; }

//! case bytes_word_by_word
//! set data: 1 2 3 4
//! expect found: 4 0 0
//! expect data: 1 2 3 9
RWByteAddressBuffer data;
[numthreads(1, 1, 1)] void main() {
    uint2 edge = data.Load2(4 * far[2]);
    found[0] = edge.x; found[1] = edge.y; found[2] = data.Load(4 * far[0]);
    data.Store2(4 * far[2], 9);
}

//! case texels
//! texture image: 4x1 r32ui
//! set image: 1 2 3 4
//! expect found: 4 0 0 0
Texture2D<uint> image;
[numthreads(1, 1, 1)] void main() {
    found[0] = image[uint2(far[2], 0)];
    found[1] = image[uint2(far[1], 0)];
    found[2] = image.Load(int3(0, 0, far[2]));
    found[3] = image.Load(int3(-int(far[2]), 0, 0));
}

//! case a_dropped_store_is_not_read_back
//! set data: 1
//! expect found: 0
RWStructuredBuffer<uint> data;
[numthreads(1, 1, 1)] void main() { uint at = far[0]; data[at] = 7; found[0] = data[at]; }
