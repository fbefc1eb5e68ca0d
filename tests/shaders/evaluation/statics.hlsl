// Statics start as zero or are initialized in order, and locals on first use.
#include "put.hlsli"

static int calls;
int counted(int x) { ++calls; return x; }

static const int primes[] = { 2, 3, 5, 7 };
static int first = counted(n(4));
static int never_named = counted(0);
static const int second = first * 10 + calls;
static float3 zeroed[2];
static int changed[2] = { 8, 9 };

int remember(int x) { static int kept = counted(x); return kept++; }

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
    changed[i] += 10;
    if (i == 0) return;
    put4(int4(first, second, calls, primes[n(2)]));
    //! expect output: 4 42 2 5
    put3(zeroed[n(1)]);
    put2(int2(changed));
    //! expect output: 0 0 0 | 8 19
    if (n(0)) remember(1);
    put3(int3(remember(30), remember(50), calls));
    //! expect output: 30 31 3
}
