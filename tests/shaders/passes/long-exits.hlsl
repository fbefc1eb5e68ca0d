// Returns, breaks and continues that cross loops, switches and unrolled iterations.
//! set input: 0 1 2 3
//! expect output: 0 0 2 100 | 1 11 12 100 | 2 -1 112 3 | 11 7 112 6
//! dispatch: 4 1 1
StructuredBuffer<int> input;
RWStructuredBuffer<int4> output;

int nested(int wanted) {
    for (int i = 0; i < input[3]; i++)
        for (int j = 0; j < input[3]; j++)
            if (2 * i + j == wanted) return 10 * i + j;
    return -1;
}

int throughSwitch(int n) {
    int sum = 0;
    for (int i = 0; i <= n; i++) {
        switch (i) {
        case 0: continue;
        case 1: sum += 10;
        case 5: sum += 1; break;
        default: return n == 3 ? 7 : -1;
        }
    }
    return sum;
}

int unrolled(int n) {
    int sum = 0, step = 1;
    [unroll] for (int i = 0; i < 4; i++, step *= 10) {
        if (i == 3) continue;
        for (int j = 0; j < input[1]; j++) {
            if (i > n) return sum + 1;
        }
        sum += step;
    }
    return sum + 1;
}

void twoWays(int n, inout int result) {
    if (n >= 0) {
        if (n < 2) return;
        result = n;
    }
    do {
        if (n == 2) break;
        result += 2;
    } while (false);
    result++;
}

[numthreads(1, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    int n = input[id], last = 100;
    twoWays(n, last);
    output[id] = int4(nested(n), throughSwitch(n), unrolled(n), last);
}
