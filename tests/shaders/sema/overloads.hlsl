//! set input: 3 5
StructuredBuffer<int> input;
RWStructuredBuffer<int> output;

//! case ranking
//! expect output: 1 2 3 2 4 5 1
int pick(int value) { return 1; }
int pick(float value) { return 2; }
int pick(uint value) { return 3; }
int wide(float3 value) { return 4; }
int wide(float2 value, int more = 5) { return more; }

[numthreads(1, 1, 1)] void main() {
    output[0] = pick(input[0]);
    output[1] = pick((half)input[0]);
    output[2] = pick(3u);
    output[3] = pick(0.5);
    output[4] = wide(int3(1, 2, 3));
    output[5] = wide(int2(1, 2));
    output[6] = pick(1);
}

//! case minimum_precision_stays_distinct
//! flags: -enable-16bit-types
//! expect output: 1 2 3 2
int pick(half value) { return 1; }
int pick(min16float value) { return 2; }
int pick(min10float value) { return 3; }

[numthreads(1, 1, 1)] void main() {
    output[0] = pick((half)input[0]);
    output[1] = pick((min16float)input[0]);
    output[2] = pick((min10float)input[0]);
    output[3] = sizeof(min16float);
}

//! case literals_take_their_type_from_use
//! expect output: 0 1 -1 1 2147483647
[numthreads(1, 1, 1)] void main() {
    bool yes = input[0] == 3;
    float halved = (yes ? 1 : 0) / 2;
    uint64_t large = yes ? 0x100000000 : 0;
    output[0] = halved * 2;
    output[1] = large >> 32;
    output[2] = yes ? 0xFFFFFFFF : 0;
    output[3] = (1 << 33) >> 33;
    output[4] = 0xFFFFFFFF / 2;
}

//! case half_and_minimum_precision_in_mixed_operations
//! expect output: 2 1 2 2 4 4
int pick(half value) { return 1; }
int pick(float value) { return 2; }
int whole(min16int value) { return 3; }
int whole(uint value) { return 4; }

[numthreads(1, 1, 1)] void main() {
    output[0] = pick((half)input[0] + input[1]);
    output[1] = pick((half)input[0] + 1.5);
    output[2] = pick(input[0]);
    output[3] = pick((min16int)input[0] * 0.5);
    output[4] = whole(1);
    output[5] = whole((min16uint)input[0]);
}

//! case enums_and_results_of_intrinsics
//! expect output: 2 4 2 4 1
enum Bit { Low = 2, High = 4 };
int pick(bool value) { return 1; }
int pick(float value) { return 2; }
int narrow(half value) { return 3; }
int narrow(float value) { return 4; }
template <typename T> int is_scalar(T value) { return 1; }
template <typename T, int N> int is_scalar(vector<T, N> value) { return 0; }

[numthreads(1, 1, 1)] void main() {
    Bit both = Low | High;
    Bit low = both & ~High;
    output[0] = pick(Low);
    output[1] = narrow(abs((half2)input[0]).x);
    output[2] = low;
    output[3] = both & ~Low;
    output[4] = is_scalar(input[0] * (float1)2);
}
