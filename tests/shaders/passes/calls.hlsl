//! set input: 1 2 3 4
StructuredBuffer<uint> input;
RWStructuredBuffer<uint> output;

//! case a call stays a call
//! expect output: 12 16 20 0
//! count 3: OpFunctionCall
//! count 2: OpFunction * DontInline
struct Pair { uint first; uint second; };

[noinline] Pair neighbours(uint i) {
    Pair pair = { input[i], input[i + 1] };
    return pair;
}

[noinline] uint weigh(uint i) {
    if (i == 3) return 0;
    Pair pair = neighbours(i);
    return pair.first + pair.second;
}

[numthreads(4, 1, 1)]
void main(uint i : SV_DispatchThreadID) { output[i] = 2 * weigh(i) + (i < 3 ? 2 * weigh(0) : 0); }

//! case its writes are seen, and guarded
//! expect output: 7 8 0 0
//! contains: OpFunctionCall
[noinline] void put(uint i, uint value) { output[i] = value; }

[numthreads(1, 1, 1)]
void main() {
    output[0] = 1;
    put(0, 7);
    put(input[3] + 100, 9);
    output[1] = output[0] + 1;
}

//! case what threads share is passed itself, so its function is inlined
//! expect output: 1 2 3 4
//! lacks: OpFunctionCall
groupshared uint cells[4];
[noinline] void put(inout uint all[4], uint i) { all[i] = input[i]; }

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
    put(cells, i);
    GroupMemoryBarrierWithGroupSync();
    output[3 - i] = cells[3 - i];
}

//! case methods, and statics two calls down
//! expect output: 3 9 12 2
//! count 2: OpFunction * DontInline
static uint draws;
struct Random {
    uint state;
    [noinline] uint next() { draws++; return state *= 3; }
};
[noinline] void draw(inout Random random, out uint first, out uint second) {
    first = random.next();
    second = random.next();
}

[numthreads(1, 1, 1)]
void main() {
    Random random = { input[0] };
    draw(random, output[0], output[1]);
    output[2] = random.state + 3;
    output[3] = draws;
}

//! case outputs and statics travel as values
//! expect output: 2 5
//! count 3: OpFunctionCall
static uint count = 0;
[noinline] void tick() { count++; }
[noinline] void add(inout uint sum, uint more) { sum += more; }

[numthreads(1, 1, 1)]
void main() {
    tick();
    tick();
    uint sum = input[0];
    add(sum, input[3]);
    output[0] = count;
    output[1] = sum;
}
