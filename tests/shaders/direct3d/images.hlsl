// An image that names no format takes any view.

//! case any_view
//! texture image: 1x1 rgba8
//! expect image: u8 255 0 255 0
//! contains: OpTypeImage %float 2D * Unknown
//! contains: OpDecorate %image NonReadable
RWTexture2D<float4> image;
[numthreads(1, 1, 1)] void main() { image[uint2(0, 0)] = float4(1, 0, 1, 0); }

//! case atomics_fix_the_format
//! texture counts: 1x1 r32ui
//! expect counts: 4
//! contains: OpTypeImage %uint 2D * R32ui
RWTexture2D<uint> counts;
[numthreads(4, 1, 1)] void main() { InterlockedAdd(counts[uint2(0, 0)], 1); }

//! case other_elements_of_a_table_keep_theirs
//! contains: OpTypeImage %uint 2D * R32ui
//! contains: OpTypeImage %uint 2D * Unknown
RWTexture2D<uint> table[];
[numthreads(4, 1, 1)] void main() { InterlockedAdd(table[0][uint2(0, 0)], table[1][uint2(0, 0)]); }

//! case from_the_heap
//! variant: --conventions=dxc
//! contains: OpTypeImage %float 2D * Rgba8
[numthreads(1, 1, 1)] void main() {
    [[vk::image_format("rgba8")]] RWTexture2D<float4> image = ResourceDescriptorHeap[0];
    image[uint2(0, 0)] = 1;
}
