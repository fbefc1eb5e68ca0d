// What the two stages of the program `lit` share.
#pragma once
#include "scene.hlsli"

struct Object {
    float4x4 model;
    float3 tint;
};

[[vk::push_constant]] Object object;

struct Surface {
    float4 clip : SV_Position;
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD;
};
