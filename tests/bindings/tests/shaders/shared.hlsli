#pragma once
/// The most lights in a view.
#define MAX_LIGHTS (1 << 4)
#define HALF_OF(x) ((x) / 2)
#define RANGE HALF_OF(25.0f)
#define SHADOW_BIT (1u << 31)
#define UP float3(0, 1, 0)
#define TWICE_STEP (2 * step)
#define step 5
#define STEP 6
#define WIDE 0x100000000
#define NO_NUMBER lights[0].range
#define LINE __LINE__
#define BROKEN (1 +
#define TAKEN 1
static const uint taken = 2;

enum Features : uint { Casts = 1, Flickers = 2, Hidden = 4 };

struct Light {
    float3 color;
    bool isOn;
    float weights[2];
    Features features;
};

struct Table { uint16_t cells[40]; half scale; row_major float2x3 turn; };
struct Node { vk::BufferPointer<Node> next; vk::BufferPointer<float> value; };
