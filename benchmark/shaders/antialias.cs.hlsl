#include "engine.hlsli"

Texture2D current, history;
Texture2D<float2> motion;
SamplerState smooth;
RWTexture2D<float4> resolved;
cbuffer Settings { float2 texel; float feedback; }
groupshared float3 tile[10][10];

[numthreads(8, 8, 1)]
void main(uint2 group : SV_GroupID, uint2 local : SV_GroupThreadID, uint flat : SV_GroupIndex) {
    for (uint i = flat; i < 100; i += 64)
        tile[i / 10][i % 10] = to_ycocg(current[group * 8 + uint2(i % 10, i / 10) - 1].rgb);
    GroupMemoryBarrierWithGroupSync();

    Average<float3> mean = (Average<float3>)0, square = (Average<float3>)0;
    [unroll] for (uint tap = 0; tap < 9; tap++) {
        float3 colour = tile[local.y + tap / 3][local.x + tap % 3];
        mean.add(colour);
        square.add(colour * colour);
    }
    float3 spread = sqrt(abs(square.get() - SQUARE(mean.get())));
    uint2 pixel = group * 8 + local;
    float3 old = to_ycocg(bicubic(history, smooth, (pixel + 0.5) * texel + motion[pixel]).rgb);
    old = clamp(old, mean.get() - spread, mean.get() + spread);
    resolved[pixel] = float4(from_ycocg(lerp(tile[local.y + 1][local.x + 1], old, feedback)), 1);
}
