// A store to some components leaves the others to other threads, through calls too.
RWStructuredBuffer<int4> vectors;
RWStructuredBuffer<int> totals;
groupshared int4 common;
groupshared int cells[4];

void set(out int2 pair, int x) { pair = int2(x, x + 1); }
void set_own(inout int all[4], uint i) { all[i] = 10 * i; }
void count(inout int counter) { InterlockedAdd(counter, 1); }
void count_twice(inout int counter) { count(counter); count(counter); }

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
    if (i == 0) set(vectors[0].zx, 1);
    if (i == 1) vectors[0].yw = int2(3, 4);
    common[i] = i + 5;
    set_own(cells, i);
    count_twice(totals[0]);
    GroupMemoryBarrierWithGroupSync();
    vectors[1] = common;
    vectors[2] = int4(cells);
    //! expect vectors: 2 3 1 4 | 5 6 7 8 | 0 10 20 30
    //! expect totals: 8
}
