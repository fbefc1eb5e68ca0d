//! case resources_in_structs
//! set materials[1].weights: 5
//! set materials[0].weights: 3
//! expect found: 8
struct Material { StructuredBuffer<uint> weights; };
Material materials[2];
RWStructuredBuffer<uint> found;
uint weight(Material material) { return material.weights[0]; }
[numthreads(1, 1, 1)] void main() { found[0] = weight(materials[0]) + weight(materials[1]); }

//! case counter_only_where_used
//! set counted.counter: 2
//! expect counted: 0 0 7
//! expect counted.counter: 3
//! lacks: counter_var_plain
RWStructuredBuffer<uint> counted;
RWStructuredBuffer<uint> plain;
[numthreads(1, 1, 1)] void main() { counted[counted.IncrementCounter()] = 7; plain[0] = 1; }

//! case specialization
//! set SCALE: 3
//! expect found: 3 1
[[vk::constant_id(4)]] const uint SCALE = 2;
[[vk::constant_id(1)]] const bool ENABLED = true;
RWStructuredBuffer<uint> found;
[numthreads(1, 1, 1)] void main() { found[0] = SCALE; found[1] = ENABLED; }

//! case formats
//! flags: --conventions=dxc -fspv-preserve-bindings
//! contains: OpTypeImage %float 2D * Rgba8
//! contains: OpTypeImage %uint 2D * Rg32ui
//! contains: OpTypeImage %float 3D * Unknown
[[vk::image_format("rgba8")]] RWTexture2D<float4> named;
RWTexture2D<uint2> implied;
RWTexture3D<float3> none;
[numthreads(1, 1, 1)] void main() {}

//! case faults
[[vk::image_format("rgba8ui")]] RWTexture2D<float4> wrong; //~ error: cannot hold the `float4` texels
[[vk::binding(0)]] float loose; //~ error: `loose` is a member of `$Globals`
struct Mixed { Texture2D image; float scale; };
Mixed mixed; //~ error: both resources and numbers
RWByteAddressBuffer readOnly : register(t0); //~ error: cannot have a `t` register
cbuffer packed { float3 late : packoffset(c0.z); }; //~ error: cannot start at this component
[[vk::input_attachment_index(0)]] static SubpassInput hidden; //~ error: cannot be `static`
struct Push { float x; };
[[vk::push_constant]] Push first;
[[vk::push_constant]] Push second; //~ error: only one block of push constants
[[vk::constant_id(0)]] const int UNSET; //~ error: needs a default value
[[vk::ext_builtin_input(24)]] static uint3 groups; //~ error: must be `const`
[numthreads(1, 1, 1)] void main() {}
