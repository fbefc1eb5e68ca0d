//! flags: -fspv-preserve-bindings

//! case classes_are_apart
//! contains: OpDecorate %constants Binding 1
//! contains: OpDecorate %image Binding 101
//! contains: OpDecorate %nearest Binding 201
//! contains: OpDecorate %queue Binding 301
//! contains: OpDecorate %counter_var_queue Binding 401
//! contains: OpDecorate %queue DescriptorSet 2
cbuffer constants : register(b1) { float x; };
Texture2D image : register(t1);
SamplerState nearest : register(s1);
AppendStructuredBuffer<float> queue : register(u1, space2);
[numthreads(1, 1, 1)] void main() { queue.Append(x); }

//! case the_rest_fills_gaps_in_order
//! contains: OpDecorate %first Binding 0
//! contains: OpDecorate %inside Binding 2
//! contains: OpDecorate %block Binding 3
//! contains: OpDecorate %_Globals Binding 4
//! contains: OpDecorate %elsewhere Binding 0
//! contains: OpDecorate %elsewhere DescriptorSet 3
Texture2D first;
cbuffer block { float x; Texture2D inside; };
float loose;
[[vk::binding(1)]] Texture2D fixed : register(t7);
Texture2D elsewhere : register(space3);
[numthreads(1, 1, 1)] void main() {}

//! case shifts
//! flags: -fvk-t-shift 10 all -fvk-t-shift 20 1 -fvk-s-shift 30 0 -fvk-auto-shift-bindings
//! contains: OpDecorate %a Binding 12
//! contains: OpDecorate %b Binding 22
//! contains: OpDecorate %c Binding 10
//! contains: OpDecorate %d Binding 30
Texture2D a : register(t2);
Texture2D b : register(t2, space1);
Texture2D c;
SamplerState d;
[numthreads(1, 1, 1)] void main() {}

//! case listed_registers
//! wgpu: refused
//! flags: -fvk-bind-register t2 0 5 6 -fvk-bind-globals 7 8
//! contains: OpDecorate %a Binding 5
//! contains: OpDecorate %a DescriptorSet 6
//! contains: OpDecorate %_Globals Binding 7
Texture2D a : register(t2);
float loose;
[numthreads(1, 1, 1)] void main() {}

//! case unlisted_register
//! flags: -fvk-bind-register t2 0 5 6
Texture2D a : register(t3); //~ error: the options place every register, but not `a`
[numthreads(1, 1, 1)] void main() {}

//! case combined_sampler_follows_its_texture
//! contains: OpDecorate %image Binding 103
//! contains: OpDecorate %nearest Binding 103
//! contains: OpTypeSampledImage
[[vk::combinedImageSampler]] Texture2D image : register(t3);
[[vk::combinedImageSampler]] SamplerState nearest : register(s3);
[numthreads(1, 1, 1)] void main() {}

//! case deliberate_aliases
//! count 2: Binding 4
//! count 2: Binding 100
[[vk::binding(4)]] Texture2D flat[];
[[vk::binding(4)]] Texture3D volumes[];
Texture2D<float> floats : register(t0);
Texture2D<uint> words : register(t0);
[numthreads(1, 1, 1)] void main() {}

//! case collision
//! flags: -fvk-t-shift 0 all
cbuffer constants : register(b0) { float x; };
Texture2D image : register(t0); //~ error: `constants` and `image` both have binding 0 in set 0
[numthreads(1, 1, 1)] void main() {}

//! case flattened_array
//! flags: -fspv-flatten-resource-arrays
//! contains: OpDecorate %parts_2_ Binding 2
//! contains: OpDecorate %after Binding 3
RWStructuredBuffer<uint> parts[3];
RWStructuredBuffer<uint> after;
[numthreads(1, 1, 1)] void main() { after[0] = parts[2][0]; }

//! case heaps
//! flags: -fvk-bind-resource-heap 4 1
//! contains: OpDecorate %ResourceDescriptorHeap Binding 4
//! contains: OpDecorate %ResourceDescriptorHeap Coherent
[numthreads(1, 1, 1)] void main() {
    globallycoherent RWByteAddressBuffer buffer = ResourceDescriptorHeap[3];
    buffer.Store(0, 1);
}
