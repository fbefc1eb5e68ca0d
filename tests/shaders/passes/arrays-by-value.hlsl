// An array that is passed by value is read where it lies, unless that may have changed since.
//! set input: 1 2 3 4
RWStructuredBuffer<int> output;
StructuredBuffer<int> input;
groupshared int tile[4];

void fill() {
    for (int i = 0; i < 4; i++) tile[i] = input[i] * 10;
}

//! case read_in_place
//! expect output: 10 20 30 40 100
//! lacks: OpVariable * Function
int sum(int values[4]) {
    int total = 0;
    for (int i = 0; i < input[3]; i++) total += output[i] = values[i];
    return total;
}

[numthreads(1, 1, 1)]
void main() {
    fill();
    output[4] = sum(tile);
}

//! case buffer_in_place
//! set grids: 1 2 3 4 5 6 7
//! expect output: 7
//! lacks: OpVariable * Function
struct Grid { int first; int cells[2][3]; };
RWStructuredBuffer<Grid> grids;

int at(Grid grid, int row, int column) { return grid.cells[row][column]; }

[numthreads(1, 1, 1)]
void main() { output[0] = at(grids[0], input[0], input[1]); }

//! case written_before_the_use
//! expect output: 20 20 20
int afterStore(int values[4]) {
    tile[1] = 0;
    return values[input[0]];
}

int afterBranch(int values[4]) {
    if (input[0] == 1) tile[1] = 0;
    return values[input[0]];
}

int afterAtomic(int values[4]) {
    InterlockedAdd(tile[1], 5);
    return values[input[0]];
}

[numthreads(1, 1, 1)]
void main() {
    fill();
    output[0] = afterStore(tile);
    fill();
    output[1] = afterBranch(tile);
    fill();
    output[2] = afterAtomic(tile);
}

//! case written_later_in_the_loop
//! expect output: 100 100 100 10
static int own[4];

void spoil(int i) { tile[(i + 1) & 3] = 0; }
void spoilGiven(inout int values[4], int i) { values[(i + 1) & 3] = 0; }

#define SUM(name, spoiling)                                                   \
    int name(int values[4]) {                                                 \
        int total = 0;                                                        \
        for (int i = 0; i < input[3]; i++) { total += values[i]; spoiling; }  \
        return total;                                                         \
    }
SUM(directly, tile[(i + 1) & 3] = 0)
SUM(byCall, for (int j = 0; j < input[0]; j++) spoil(i))
SUM(byPointer, spoilGiven(tile, i))
SUM(ofStatic, own[(i + 1) & 3] = 0)

[numthreads(1, 1, 1)]
void main() {
    fill();
    output[0] = directly(tile);
    fill();
    output[1] = byCall(tile);
    fill();
    output[2] = byPointer(tile);
    for (int i = 0; i < input[3]; i++) own[i] = input[i];
    output[3] = ofStatic(own);
}

//! case written_by_another_thread
//! expect output: 20 20
int acrossBarriers(int values[4], uint thread) {
    GroupMemoryBarrierWithGroupSync();
    if (thread == 1) tile[1] = 0;
    GroupMemoryBarrierWithGroupSync();
    return values[input[0]];
}

[numthreads(2, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    if (thread == 0) fill();
    GroupMemoryBarrierWithGroupSync();
    output[thread] = acrossBarriers(tile, thread);
}
