// Each channel of the picture comes by another road, so a wrong helper shows as a wrong channel.

struct Vertex { float2 position : POSITION; float4 color : COLOR; };
struct Instance { float2x2 turn : TURN; };
struct Varyings { float4 position : SV_Position; float red : RED; };
struct Push { float green; };

[[vk::push_constant]] Push push;
[[vk::constant_id(7)]] const bool DOUBLED = false;
[[vk::constant_id(2)]] const float BLUE = 0;

cbuffer Frame : register(b0, space0) { float weights[2]; };
Texture2D<float4> layers[2] : register(t0, space2);
SamplerState smooth : register(s0, space2);
StructuredBuffer<float3> unused : register(t2, space2);

Varyings vs(Vertex vertex, Instance instance) {
    Varyings varyings = { float4(mul(instance.turn, vertex.position), 0, 1), vertex.color.g };
    return varyings;
}

float4 ps(Varyings varyings) : SV_Target {
    float alpha = weights[1] * layers[1].Sample(smooth, 0.5).r;
    return float4(varyings.red, push.green, DOUBLED ? 2 * BLUE : BLUE, alpha);
}
