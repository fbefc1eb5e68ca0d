RWStructuredBuffer<uint> found;

//! case packoffset_in_any_order
//! set data: 0..32
//! expect found: 9 0 1
cbuffer data { uint a : packoffset(c2.y); uint b : packoffset(c0); uint2 c; };
[numthreads(1, 1, 1)] void main() { found[0] = a; found[1] = b; found[2] = c.x; }

//! case vk_offset
//! set data: 0..32
//! expect found: 2 3 8 11
struct Sparse { [[vk::offset(8)]] uint a; uint b; [[vk::offset(32)]] uint c; };
StructuredBuffer<Sparse> data;
[numthreads(1, 1, 1)] void main() {
    found[0] = data[0].a; found[1] = data[0].b; found[2] = data[0].c; found[3] = data[1].a;
}

//! case registers_in_globals
//! set $Globals: 0..32
//! expect found: 13 12 4
uint loose;
uint third : register(c3);
uint first : register(c1);
[numthreads(1, 1, 1)] void main() { found[0] = loose; found[1] = third; found[2] = first; }

//! case bases_and_bit_fields
//! flags: --conventions=dxc
//! set data: 7 _*3 0x321 9
//! expect found: 7 1 0x32 9
struct Base { uint id; };
struct Derived : Base { uint low : 4; uint high : 8; uint next; };
ConstantBuffer<Derived> data;
[numthreads(1, 1, 1)] void main() {
    found[0] = data.id; found[1] = data.low; found[2] = data.high; found[3] = data.next;
}

//! case texture_buffer
//! flags: --conventions=dxc
//! set data: 0..8
//! expect found: 1 2
tbuffer data { uint list[2]; uint after; };
[numthreads(1, 1, 1)] void main() { found[0] = list[1]; found[1] = after; }

//! case wide_columns_do_not_overlap
//! flags: -fvk-use-dx-layout
//! set data: 0..32
//! expect found: 14
cbuffer data { double3x2 wide; uint after; };
[numthreads(1, 1, 1)] void main() { found[0] = after; }

//! case elements_do_not_straddle
//! flags: --conventions=dxc
//! set data: 0..32
//! expect found: 9
struct Item { uint a; uint2 b; uint c; uint2 d; };
struct Items { Item list[2]; }; //~ warning: its elements are 32 bytes apart, not 24
StructuredBuffer<Items> data;
[numthreads(1, 1, 1)] void main() { found[0] = data[0].list[1].b.x; }

//! case overlap
cbuffer data {
    float4 a;
    float b : packoffset(c0.y); //~ error: `b` overlaps `a` at byte 4
};
[numthreads(1, 1, 1)] void main() {}

//! case misaligned
struct Odd { [[vk::offset(2)]] float a; }; //~ error: `a` is not aligned at byte 2
StructuredBuffer<Odd> data;
[numthreads(1, 1, 1)] void main() {}

//! case too_large
cbuffer data { double4 a[1 << 26]; double4 b[1 << 26]; }; //~ error: more than 4 GB
[numthreads(1, 1, 1)] void main() {}
