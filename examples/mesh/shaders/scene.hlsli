// What every shader sees: one Rust type and one bind group serve them all.
#pragma once

cbuffer Scene : register(b0, space0) {
    float4x4 viewProjection;
    float3 eye;
    float3 toSun;
    float3 zenith;
    float3 horizon;
};

// The sky's colour, from 0 at the horizon to 1 at the zenith.
float3 skyColor(float height) { return lerp(horizon, zenith, saturate(height)); }

float4 encode(float3 light) { return float4(pow(saturate(light), 1 / 2.2), 1); }
