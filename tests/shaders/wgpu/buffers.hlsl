//! flags: --wgpu
StructuredBuffer<uint> pick;
//! set pick: 1

//! case natural_types_stay
//! set items: 1 2 3 4
//! expect items: 1 2 3 8
//! contains: place: vec3<f32>,
//! contains: var<storage, read> pick
struct Item { float3 place; float weight; };
RWStructuredBuffer<Item> items;
[numthreads(1, 1, 1)] void main() { items[0].weight *= 1 + pick[0]; }

//! case stores_to_column_major_matrices
//! set items: f32 0..16
//! expect items: f32 0 1 2 3 4 5 6 7 | 8 9 -1 11 -2 13 -3 20
struct Item { float2 pad; float2x3 grid; };
RWStructuredBuffer<Item> items;
[numthreads(1, 1, 1)] void main() {
    uint count, stride;
    items.GetDimensions(count, stride);
    items[pick[0]].grid[0] = float3(-1, -2, -3);
    items[1].grid[pick[0]][2] = 10 * count;
}

//! case indexed_push_constants
//! set push: 5 6 7
//! expect found: 7
//! lacks: OpTypePointer PushConstant %_arr
struct Push { uint first; uint rest[2]; };
[[vk::push_constant]] Push push;
RWStructuredBuffer<uint> found;
[numthreads(1, 1, 1)] void main() { found[0] = push.rest[pick[0]]; }

//! case atomics_on_components_and_whole_loads
//! expect items: 0 4 0 0 | 0 4 0 0
//! expect found: 0 6
struct Item { uint4 counts; };
RWStructuredBuffer<Item> items;
RWStructuredBuffer<uint2> found;
groupshared uint2 totals;
[numthreads(4, 1, 1)] void main(uint thread : SV_GroupIndex) {
    if (thread == 0) totals = 0;
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(items[0].counts[pick[0]], 1);
    InterlockedAdd(totals.y, thread);
    AllMemoryBarrierWithGroupSync();
    if (thread == 0) { items[1] = items[0]; found[0] = totals; }
}

//! case signed_minimum_in_raw_memory
//! set raw: 5 -9
//! expect raw: -3 0
RWByteAddressBuffer raw;
[numthreads(4, 1, 1)] void main(int thread : SV_GroupIndex) {
    raw.InterlockedMin(0, -thread);
    raw.InterlockedMax(4, -thread);
}

//! case long_arrays_are_copied_in_loops
//! set source: 0..1204
//! expect target: 0 1 2 3 4 5 6 _ 8
struct Big { uint first; uint3 packed; uint3 list[300]; };
StructuredBuffer<Big> source;
RWStructuredBuffer<Big> target;
//! set target: _*1204
[numthreads(1, 1, 1)] void main() { target[0] = source[0]; }

//! case halves_and_doubles
//! flags: -enable-16bit-types
//! set items: f16 1 2 3 4 f64 0.5
//! expect items: f16 1 2 5 4 f64 1.5
struct Item { half first; half3 rest; double wide; };
RWStructuredBuffer<Item> items;
[numthreads(1, 1, 1)] void main() {
    items[0].rest[pick[0]] = items[0].first + items[0].rest.z;
    items[0].wide += pick[0];
}

//! case short_integers_may_be_passed_over
//! flags: -enable-16bit-types
//! set items: 0 3
//! expect items: 0 4
struct Item { uint16_t2 unused; uint count; };
RWStructuredBuffer<Item> items;
[numthreads(1, 1, 1)] void main() { items[0].count += pick[0]; }

//! case short_integers
//! flags: -enable-16bit-types
//! set items: 1 2 3 4
//! expect items: 3 4 3 4
struct Item { uint16_t list[2]; };
RWStructuredBuffer<Item> items;
[numthreads(1, 1, 1)] void main() { items[0] = items[1]; }

//! case shared_bindings_move_apart
//! contains: @binding(3) var image
//! contains: @binding(5) var nearest
[[vk::binding(3), vk::combinedImageSampler]] Texture2D image;
[[vk::binding(3), vk::combinedImageSampler]] SamplerState nearest;
[[vk::binding(4)]] RWStructuredBuffer<float4> found;
[numthreads(1, 1, 1)] void main() { found[0] = image.SampleLevel(nearest, 0, 0); }
