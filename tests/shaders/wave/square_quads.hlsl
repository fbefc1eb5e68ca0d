// From shader model 6.6 on, the quads of a two-dimensional group are squares.
//! variant: --conventions=dxc
RWStructuredBuffer<uint> found;

//! case square
//! expect found: 4 5 6 7 0 1 2 3
[numthreads(4, 2, 1)] void main(uint i : SV_GroupIndex) { found[i] = QuadReadAcrossY(i); }

//! case row
//! expect found: 2 3 0 1 6 7 4 5
//! lacks: DerivativeGroup
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { found[i] = QuadReadAcrossY(i); }
