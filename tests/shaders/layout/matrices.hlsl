//! set data: f32 0..64
//! set pick: 1
RWStructuredBuffer<float> found;
StructuredBuffer<uint> pick;

struct Matrices {
    float2x3 columns;
    row_major float2x3 rows;
    float1x3 line3;
    float last;
};

void report(Matrices it) {
    found[0] = it.columns[pick[0]][2];
    found[1] = it.columns._m01;
    found[2] = it.rows[pick[0]][2];
    found[3] = it.line3[0][pick[0]];
    found[4] = it.last;
}

//! case uniform
//! flags: --conventions=dxc
//! expect found: 9 4 18 21 23
ConstantBuffer<Matrices> data;
[numthreads(1, 1, 1)] void main() { report(data); }

//! case registers_spread_a_row
//! variant: --conventions=dxc -fvk-use-dx-layout
//! expect found: 9 4 18 24 29
ConstantBuffer<Matrices> data;
[numthreads(1, 1, 1)] void main() { report(data); }

//! case storage
//! flags: --conventions=dxc
//! expect found: 5 2 14 17 19
StructuredBuffer<Matrices> data;
[numthreads(1, 1, 1)] void main() { report(data[0]); }

//! case scalar
//! variant: --conventions=dxc -fvk-use-scalar-layout
//! expect found: 5 2 11 13 15
StructuredBuffer<Matrices> data;
[numthreads(1, 1, 1)] void main() { report(data[0]); }

//! case push_constants
//! flags: --conventions=dxc
//! expect found: 5 2 14 17 19
[[vk::push_constant]] Matrices data;
[numthreads(1, 1, 1)] void main() { report(data); }

//! case push_constants_as_buffer
//! flags: --conventions=dxc
//! expect found: 5 2 14 17 19
[[vk::push_constant]] ConstantBuffer<Matrices> data;
[numthreads(1, 1, 1)] void main() { report(data); }

//! case raw_matrices_are_tight_and_by_columns
//! flags: --conventions=dxc
//! expect found: 5 2 13 17 19
ByteAddressBuffer data;
[numthreads(1, 1, 1)] void main() { report(data.Load<Matrices>(0)); }

//! case raw_as_in_direct3d
//! expect found: 5 2 11 13 15
ByteAddressBuffer data;
[numthreads(1, 1, 1)] void main() { report(data.Load<Matrices>(0)); }

//! case raw_members_keep_their_order
//! expect found: 7
ByteAddressBuffer data;
[numthreads(1, 1, 1)] void main() { found[0] = data.Load<Matrices>(0).rows[0][1]; }
