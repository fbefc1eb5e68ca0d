// One critical section spans all accesses to rasterizer-ordered views.

//! case pixel
//! wgpu: refused
//! contains: PixelInterlockOrderedEXT
//! count 1: OpBeginInvocationInterlockEXT
//! count 1: OpEndInvocationInterlockEXT
RasterizerOrderedTexture2D<float4> blended;
RasterizerOrderedStructuredBuffer<uint> layers;
[shader("pixel")] void main(float4 position : SV_Position) {
    if (position.x > 1) blended[position.xy] *= 0.5;
    for (uint i = 0; i < position.y; i++) layers[i] += 1;
}

//! case sample
//! wgpu: refused
//! contains: SampleInterlockOrderedEXT
RasterizerOrderedBuffer<uint> counts;
[shader("pixel")] void main(uint index : SV_SampleIndex) { counts[index] += 1; }

//! case plain_views_need_none
//! lacks: Interlock
RasterizerOrderedBuffer<uint> unused;
RWBuffer<uint> counts;
[shader("pixel")] void main() { counts[0] += 1; }
