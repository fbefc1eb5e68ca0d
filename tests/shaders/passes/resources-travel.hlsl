// Resources pass through statics, structs, arrays, parameters, returns and loops.
//! set first: 1 2 3
//! set second: 10 20 30
//! set many[0]: 100
//! set many[1]: 200
//! set many[2]: 300
//! set input: 0 1 2
//! expect output: 20 3 6 33 300 200 600 100 21 200 11
StructuredBuffer<int> first, second, many[3], input;
RWStructuredBuffer<int> output;

static StructuredBuffer<int> kept = second;

struct Cursor {
    StructuredBuffer<int> source;
    int at;
    int scratch[3];
    int next() { return source[at++]; }
};

StructuredBuffer<int> pick(bool wantsFirst) {
    if (wantsFirst) return first;
    return second;
}

StructuredBuffer<int> search(int wanted) {
    for (int i = 0; i < 2; i++)
        if (input[i] == wanted) return many[i];
    return many[2];
}

StructuredBuffer<int> afterLoop(int count) {
    for (int i = 0; i < count; i++)
        if (input[i] == 1) return first;
    return first;
}

[numthreads(1, 1, 1)]
void main() {
    int zero = input[0], one = input[1], two = input[2];
    output[0] = kept[1];
    output[1] = pick(true)[2];

    Cursor cursor;
    cursor.source = first;
    cursor.at = 0;
    for (int i = 0; i <= two; i++) cursor.scratch[i] = cursor.next();
    output[2] = cursor.scratch[zero] + cursor.scratch[one] + cursor.scratch[two];

    // This loop must be unrolled, though it does not ask.
    StructuredBuffer<int> both[2] = { first, second };
    int sum = 0;
    for (float f = 0; f < 2; f++) sum += both[int(f)][2];
    output[3] = sum;

    output[4] = search(two)[0];
    output[5] = search(one)[0];

    StructuredBuffer<int> current = many[0];
    sum = 0;
    for (int j = 0; j <= two; j++) {
        sum += current[0];
        current = many[min(j + 1, 2)];
    }
    output[6] = sum;

    StructuredBuffer<int> reversed[3] = { many[2], many[1], many[0] };
    output[7] = reversed[two][0];

    StructuredBuffer<int> sometimes;
    if (one == 1) sometimes = second;
    output[8] = sometimes[1] + 1;

    StructuredBuffer<int> copy[3] = many;
    copy[zero] = many[1];
    output[9] = copy[0][0];
    output[10] = afterLoop(two)[0] + 10;
}
