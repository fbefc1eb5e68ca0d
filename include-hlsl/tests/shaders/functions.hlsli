#pragma pack_matrix(row_major)
enum Side { LEFT, RIGHT };

int twice(int x) { return 2 * x; }
float3 twice(float3 x) { return 2 * x; }
Side opposite(Side side) { return side == LEFT ? RIGHT : LEFT; }
bool2 negated(bool2 flags) { return !flags; }
float3 firstRow(float2x3 m) { return m[0]; }
float3x3 counting() { return float3x3(1, 2, 3, 4, 5, 6, 7, 8, 9); }

void swapAndAdd(inout float3 points[2], out float3 sum) {
    sum = points[0] + points[1];
    points[0] = points[1];
    points[1] = sum - points[0];
}

int lookup(int index) {
    int table[2] = { 10, 20 };
    return table[index];
}

namespace shapes {
struct Ball { float3 center; float radius; };
Ball grown(Ball ball) { ball.radius++; return ball; }
}

struct Counter {
    int count;
    int doubled() { return 2 * count; }
    void add(int more) { count += more; }
    static int limit() { return 9; }
    Counter operator+(Counter other) { other.count += count; return other; }
};

template <typename T, int N> T times(T x) { return x * N; }
template float2 times<float2, 3>(float2);
int tenfold(int x) { return times<int, 10>(x); }

cbuffer Settings { int offset; };
StructuredBuffer<int> table;
RWStructuredBuffer<int> unrelated;
static const int start = offset + 1;
int shifted(int index) { return table[start + index]; }
int twiceShifted(int index) { return twice(shifted(index)); }
float fetch(Texture2D<float> map, SamplerState state, float2 at) { return map.SampleLevel(state, at, 0); }
void bump(RWStructuredBuffer<int> counts, int at) { counts[at]++; }

// No twin stands for this one, and the others keep theirs.
bool isHit(RayDesc ray) { RayQuery<RAY_FLAG_NONE> query; return query.Proceed(); }
