//! set input: 0 1 9
StructuredBuffer<int> input;
RWStructuredBuffer<int> data;

//! case each component is set on its own
[numthreads(1, 1, 1)] void main() {
    int2 pair;
    pair.x = 1;
    int2 twice = pair * 2;
    data[0] = twice.x;
    data[1] = twice.y; //~ fault: it comes from `pair`
}

//! case a path that leaves an out parameter alone
void find(int key, out int found) { if (key > 0) found = key; }
[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
    int found;
    find(input[i], found);
    if (found > 3) data[i] = 1; //~ fault: thread 0,0,0 branches on an undefined value
}

//! case shared memory starts unset
groupshared int places[2];
[numthreads(1, 1, 1)] void main() {
    places[0] = 1;
    data[places[0]] = 1;
    data[places[1]] = 1; //~ fault: it comes from `places`
}

//! case copies and unused values are no fault
//! expect data: 4 5 6
struct Pair { int known, unknown; };
struct Fields { uint low : 4; uint high : 4; };
Pair same(Pair pair) { return pair; }
[numthreads(1, 1, 1)] void main() {
    Pair pair;
    pair.known = 4;
    data[0] = same(pair).known;
    data[1] = select(input[1] == 1, 5, pair.unknown);
    Fields fields;
    fields.high = 6;
    data[2] = fields.high;
}

//! case indices out of range
groupshared int table[3];
[numthreads(1, 1, 1)] void main() {
    int local[2] = { 1, 2 };
    data[0] = local[input[2]]; //~ fault: uses the index 9, and the length is 2
    table[-input[1]] = 1; //~ fault: uses the index -1, and the length is 3
}

//! case a buffer has zeros outside
//! expect data: 0
[numthreads(1, 1, 1)] void main() {
    data[0] = input[input[2]];
    data[input[2]] = 1;
}

//! case an inactive lane
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
    if (i == 3) return;
    int next = WaveReadLaneAt(i, i + 1);
    if (i < 2) data[i] = next;
    data[4 + i] = next; //~ fault: thread 2,0,0 stores to a buffer an undefined value
}

//! case an assertion
[numthreads(3, 1, 1)] void main(uint i : SV_GroupIndex) {
    assert(input[i] < 5); //~ fault: the assertion fails in thread 2,0,0
}

//! case an atomic operation that clears
//! expect data: 2
groupshared uint count;
[numthreads(1, 1, 1)] void main() {
    InterlockedAnd(count, 0);
    InterlockedAdd(count, 2);
    data[0] = count;
}

//! case arithmetic takes a denormal as zero, and a copy keeps it
//! expect data: 0 1 -2147483648
[numthreads(1, 1, 1)] void main() {
    float tiny = asfloat(input[1]);
    data[0] = asint(tiny * 1e30);
    data[1] = asint(tiny);
    data[2] = asint(sqrt(-tiny));
}

//! case a kernel whose only 16-bit numbers are in arrays
//! flags: -enable-16bit-types
//! set from: 1 2
//! expect to: 1 2
struct Pair { uint16_t both[2]; };
StructuredBuffer<Pair> from;
RWStructuredBuffer<Pair> to;
[numthreads(1, 1, 1)] void main() { to[0].both = from[0].both; }
