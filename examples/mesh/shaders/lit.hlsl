#include "object.hlsli"

Texture2D<float4> albedo : register(t0, space1);
SamplerState tiling : register(s0, space1);

float4 main(Surface surface) : SV_Target {
    float3 color = object.tint;
#ifdef TEXTURED
    float3 stored = albedo.Sample(tiling, surface.uv).rgb;
    color *= stored * stored;
#endif
    float3 normal = normalize(surface.normal);
    float3 halfway = normalize(toSun + normalize(eye - surface.position));
    float3 diffuse = saturate(dot(normal, toSun)) + 0.25 * skyColor(normal.y);
    float highlight = pow(saturate(dot(normal, halfway)), 80);
    return encode(color * diffuse + 0.6 * highlight);
}
