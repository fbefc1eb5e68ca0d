// Each word of a buffer holds its own index, so a member's value is its offset in words.
RWStructuredBuffer<uint> found;

struct Inner { uint a; uint2 b; };
struct Mixed {
    uint first;
    uint3 packed;
    uint2 pair;
    uint list[2];
    uint afterList;
    Inner inner;
    uint afterInner;
    uint3 straddling;
};

void report(Mixed it) {
    found[0] = it.packed.x;
    found[1] = it.pair.x;
    found[2] = it.list[0];
    found[3] = it.list[1];
    found[4] = it.afterList;
    found[5] = it.inner.a;
    found[6] = it.inner.b.x;
    found[7] = it.afterInner;
    found[8] = it.straddling.x;
}

//! set data: 0..128
#ifdef STORAGE
StructuredBuffer<Mixed> data;
[numthreads(1, 1, 1)] void main() { report(data[0]); found[9] = data[1].first; }
#else
ConstantBuffer<Mixed> data;
[numthreads(1, 1, 1)] void main() { report(data); }
#endif

//! case uniform_relaxed
//! flags: --conventions=dxc
//! expect found: 1 4 8 12 16 20 21 24 25
//! case uniform_gl
//! flags: -fvk-use-gl-layout
//! expect found: 4 8 12 16 20 24 26 28 32
//! case uniform_dx
//! variant: --conventions=dxc -fvk-use-dx-layout
//! expect found: 1 4 8 12 13 16 17 19 20
//! case uniform_scalar
//! flags: -fvk-use-scalar-layout
//! expect found: 1 4 6 7 8 9 10 12 13
//! case storage_relaxed
//! flags: --conventions=dxc -DSTORAGE
// `inner` moves on to the next register, as `inner.b` would straddle one.
//! expect found: 1 4 6 7 8 12 13 16 17 20
//! case storage_gl
//! flags: -DSTORAGE -fvk-use-gl-layout
//! expect found: 4 8 10 11 12 14 16 18 20 24
//! case storage_dx
//! flags: -DSTORAGE
//! variant: --conventions=dxc -fvk-use-dx-layout
//! expect found: 1 4 6 7 8 9 10 12 13 16
//! case storage_scalar
//! flags: -DSTORAGE -fvk-use-scalar-layout
//! expect found: 1 4 6 7 8 9 10 12 13 16
