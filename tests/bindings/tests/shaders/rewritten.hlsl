// All that wgpu's helpers must bind otherwise than the shader declares it.

struct Push { [[vk::offset(16)]] float scale; };
[[vk::push_constant]] Push push;
[[vk::constant_id(70000)]] const uint LAYER = 0;
[[vk::constant_id(1)]] const double HALF = 0;

cbuffer Offset : register(b0) { float offset; };
Texture2D<float4> layers[2] : register(t1);
Buffer<float> greens : register(t2);
RWTexture2D<float4> target : register(u3);
Texture2D<float4> unused[] : register(t4);

groupshared float spacious[5000];

[numthreads(512, 1, 1)]
void step(uint2 at : SV_DispatchThreadID) {
    spacious[at.x] = layers[LAYER][uint2(0, 0)].r;
    target[at] = float4(spacious[at.x], greens[1], push.scale * offset, float(HALF * 2));
}
