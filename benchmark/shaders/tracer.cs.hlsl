#include "engine.hlsli"

struct Node { float3 low; uint first_child; float3 high; uint colour; };
ByteAddressBuffer nodes;
RWStructuredBuffer<uint> picture;
cbuffer View { float3 eye; uint frame; float3x3 rotation; uint2 size; }

bool trace(float3 origin, float3 direction, out Node nearest, out float best) {
    uint stack[24], depth = 1;
    stack[0] = 0;
    best = 1e30;
    nearest = (Node)0;
    while (depth > 0) {
        Node node = nodes.Load<Node>(stack[--depth] * sizeof(Node));
        float distance;
        if (!hits_box(origin, rcp(direction), node.low, node.high, distance) || distance > best)
            continue;
        if (node.first_child == 0) {
            best = distance;
            nearest = node;
        } else {
            stack[depth++] = node.first_child;
            stack[depth++] = node.first_child + 1;
        }
    }
    return best < 1e30;
}

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
    if (any(pixel >= size)) return;
    uint state = hash(uint3(pixel, frame));
    float2 screen = remap<float2>(pixel + random(state), 0, size, -1, 1);
    float3 origin = eye, direction = normalize(mul(rotation, float3(screen, 1))), carried = 1;
    [unroll] for (int bounce = 0; bounce < 4; bounce++) {
        Node hit;
        float distance;
        if (!trace(origin, direction, hit, distance)) break;
        origin += direction * (distance - 1e-3);
        float3 local = remap<float3>(origin, hit.low, hit.high, -1, 1);
        carried *= unpack_colour(hit.colour).rgb * (0.5 + fractal_noise(origin, 3));
        direction = cosine_direction(normalize(trunc(local)), state);
    }
    carried *= lerp(0.4, float3(0.6, 0.8, 1), saturate(direction.y));
    picture[pixel.y * size.x + pixel.x] = pack_colour(float4(to_srgb(carried), 1));
}
