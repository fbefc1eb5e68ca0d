// A choice between literals is computed as the literals are, whatever it is converted to afterwards.
//! variant: --conventions=dxc
//! set given: 1
//! expect found: -2 -1 -1 1500000000 1 1
StructuredBuffer<uint> given;
RWStructuredBuffer<int> found;

[numthreads(1, 1, 1)] void main() {
    bool yes = given[0];
    uint quotient = (yes ? -4 : 4) / 2, shifted = (yes ? -1 : 1) >> 1, rest = (yes ? -7 : 7) % 3;
    found[0] = quotient; found[1] = shifted; found[2] = rest;
    found[3] = (yes ? 3000000000 : 1) / 2;
    found[4] = (yes ? -1 : 1) < 0;
    float whole = (yes ? 3 : 1) / 2;
    found[5] = whole * 2 - 1;
}
