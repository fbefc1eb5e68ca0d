StructuredBuffer<uint> input;
RWStructuredBuffer<uint> output;

//! case a_plain_loop_has_two_blocks
//! flags: --conventions=dxc
//! set input: 4
//! expect output: 6
//! count 2: OpBranch %
[numthreads(1, 1, 1)]
void main() {
    uint sum = 0;
    for (uint i = 0; i < input[0]; i++) sum += i;
    output[0] = sum;
}

//! case nested_loops_with_every_kind_of_exit
//! set input: 5 3
//! expect output: 49 3
[numthreads(1, 1, 1)]
void main() {
    uint sum = 0, i = 0;
    for (; i < input[0]; i++) {
        if (i == input[1]) break;
        for (uint j = 0; j < input[0]; j++) {
            switch (j) {
            case 0: continue;
            case 1: sum += 10;
            default: sum += 1;
            }
        }
        do sum++; while (sum % 7 == 1);
        if (sum > 1000) break;
        sum += 1;
    }
    output[0] = sum;
    output[1] = i;
}

//! case a_table_is_indexed_where_it_is
//! set input: 1 2
//! expect output: 16
//! count 1: OpVariable * Function
struct Row { uint first; uint rest[3]; };
static const Row TABLE[2] = { 1, 2, 3, 4, 13, 14, 15, 16 };
[numthreads(1, 1, 1)] void main() { output[0] = TABLE[input[0]].rest[input[1]]; }
