StructuredBuffer<uint> input;
RWStructuredBuffer<uint> output;

//! case stored_once
//! set input: 3 1 10 100
//! expect output: 222
//! count 2: OpStore
//! count 1: OpVariable * Function
[numthreads(1, 1, 1)] void main() {
    const uint weights[3] = { input[1], input[2], input[3] };
    uint sum = 0;
    for (uint i = 0; i < input[0]; i++) sum += weights[i] + weights[2 - i];
    output[0] = sum;
}

//! case changes_with_each_iteration
//! set input: 3 1 0
//! expect output: 2 5 13 13
struct Pair { uint both[2]; };
Pair next(Pair old) {
    Pair pair = { old.both[input[2]] + old.both[input[1]], old.both[input[2]] + 2 * old.both[input[1]] };
    return pair;
}
[numthreads(1, 1, 1)] void main() {
    Pair pair = { 1, 1 };
    for (uint i = 0; i < input[0]; i++) {
        pair = next(pair);
        output[i] = pair.both[0];
    }
    output[3] = pair.both[input[2]];
}

//! case chosen_by_a_branch
//! set input: 1 7
//! expect output: 7 8
uint pick(uint2x2 rows, uint i) { return rows[i].x; }
[numthreads(1, 1, 1)] void main() {
    uint2x2 rows = 0;
    [branch] if (input[0] == 1) rows = uint2x2(input[1] + 1, 0, input[1], 0);
    output[0] = pick(rows, input[0]);
    output[1] = pick(rows, input[0] - 1);
}
