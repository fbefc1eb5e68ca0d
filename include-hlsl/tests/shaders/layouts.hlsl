// What layouts.rs looks at.

namespace limits { static const uint MAX_LIGHTS = 2; }
static const float3 up = float3(0, 1, 0);
static const float2x3 SHEAR = { 1, 2, 3, 4, 5, 6 };
static const int OFFSETS[2] = { -1, 1 };
static const bool FANCY = true;
static const float HUGE = asfloat(0x7f800000);

enum class Kind { Point, Spot = 4 };
enum { FIRST = 7, SECOND };

// A lamp.
struct Light {
    float weights[2];
    row_major float2x3 frame;
    Kind type;
};

struct Tight { float3 position; uint id; };
struct Flags { uint layer : 4; uint rest : 28; int low : 3; int bias : 5; };
struct Node { uint next; float value; };

cbuffer Scene : register(b0) {
    float4x4 viewProjection;
    float3x3 normals;
    row_major float4x4 rows;
    float3x4 bone;
    Light lights[limits::MAX_LIGHTS];
    Tight tight;
    bool2 mirrored;
    float3 sun;
};

float exposure;

StructuredBuffer<Light> moreLights : register(t0);
StructuredBuffer<Tight> tights : register(t1);
StructuredBuffer<float3> points : register(t2);
StructuredBuffer<Flags> flags : register(t3);
Texture2D unused : register(t4);
AppendStructuredBuffer<float> results : register(u0);
RWStructuredBuffer<float> plain : register(u1);
Texture2D pages[] : register(t0, space1);

[[vk::constant_id(5)]] const bool fast = true;
[[vk::constant_id(1)]] const float gain = 0.5;

[numthreads(4, 2, 1)]
void main() {
    results.Append(sun.x + exposure + moreLights[0].weights[0] + tights[0].id + points[0].x);
    plain[0] = fast ? gain : flags[0].bias + pages[1][uint2(0, 0)].x;
}
