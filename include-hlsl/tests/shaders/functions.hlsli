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
