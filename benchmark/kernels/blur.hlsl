StructuredBuffer<uint> source;
RWStructuredBuffer<uint> result;
groupshared float tile[20][20];

[numthreads(16, 16, 1)]
void main(int2 id : SV_DispatchThreadID, int2 own : SV_GroupThreadID) {
    for (int at = own.y * 16 + own.x; at < 400; at += 256) {
        int x = clamp(id.x - own.x + at % 20 - 2, 0, 255);
        int y = clamp(id.y - own.y + at / 20 - 2, 0, 255);
        tile[at / 20][at % 20] = source[y * 256 + x];
    }
    GroupMemoryBarrierWithGroupSync();
    float sum = 0;
    for (int y = 0; y < 5; y++)
        for (int x = 0; x < 5; x++) sum += tile[own.y + y][own.x + x] * 0.0625f;
    result[id.y * 256 + id.x] = sum;
}
