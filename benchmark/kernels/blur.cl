kernel void run(global const uint *source, global uint *result) {
    local float tile[20][20];
    int2 id = (int2)(get_global_id(0), get_global_id(1)), own = (int2)(get_local_id(0), get_local_id(1));
    for (int at = own.y * 16 + own.x; at < 400; at += 256) {
        int x = clamp(id.x - own.x + at % 20 - 2, 0, 255);
        int y = clamp(id.y - own.y + at / 20 - 2, 0, 255);
        tile[at / 20][at % 20] = source[y * 256 + x];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int y = 0; y < 5; y++)
        for (int x = 0; x < 5; x++) sum += tile[own.y + y][own.x + x] * 0.0625f;
    result[id.y * 256 + id.x] = sum;
}
