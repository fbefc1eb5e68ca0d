// A call changes no more of its arguments than it writes.
//! variant: --conventions=dxc
RWStructuredBuffer<uint> found;

//! case unwritten_out
//! set found: 0 5
//! expect found: 7 5
void maybe(uint when, out uint result) { if (when) result = 1; }
[numthreads(1, 1, 1)] void main() {
    uint kept = 7;
    maybe(found[0], kept);
    maybe(found[0], found[1]);
    found[0] = kept;
}

//! case threads_share_a_struct
//! expect found: 1 2
struct Pair { uint first, second; };
groupshared Pair pair;
void put(inout Pair into, uint thread) { if (thread == 0) into.first = 1; else into.second = 2; }
[numthreads(2, 1, 1)] void main(uint thread : SV_GroupIndex) {
    if (thread == 0) pair = (Pair)0;
    GroupMemoryBarrierWithGroupSync();
    put(pair, thread);
    GroupMemoryBarrierWithGroupSync();
    found[0] = pair.first; found[1] = pair.second;
}

//! case atomic_on_a_copy
groupshared uint total;
void add(uint copy) { InterlockedAdd(copy, 1); } //~ error: atomic
[numthreads(1, 1, 1)] void main() { add(total); found[0] = total; }

//! case a field that is always written is stored without a look
//! lacks: OpINotEqual
//! set records: 1 2 3 4
//! expect records: 8 7 3 4
struct Record { uint2 chosen; uint2 untouched; };
RWStructuredBuffer<Record> records;
void fill(inout Record record) { record.chosen = record.untouched.x > 2 ? uint2(8, 7) : uint2(5, 6); }
[numthreads(1, 1, 1)] void main() { fill(records[0]); }

//! case the_last_of_two_aliases_wins
//! set found: 1 0
//! expect found: 6 0
void clear_first(out uint first, inout uint second) { first = 0; }
void clear_y(inout uint2 pair, uint other) { clear_first(pair.y, pair[other]); }
[numthreads(2, 1, 1)] void main(uint thread : SV_GroupIndex) {
    uint2 pair = uint2(5, 6);
    clear_y(pair, found[thread]);
    found[thread] = pair.y;
}
