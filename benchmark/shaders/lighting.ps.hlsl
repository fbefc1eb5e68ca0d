#include "engine.hlsli"

cbuffer Frame { float3 eye; uint light_count; float4x4 to_shadow[4]; }
StructuredBuffer<Light> lights;
Texture2D albedo_map, surface_map;
Texture2DArray<float> shadow_maps;
TextureCube sky;
SamplerState smooth;
SamplerComparisonState compare;

float4 main(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD) : SV_Target {
    float4 albedo = albedo_map.Sample(smooth, uv), detail = surface_map.Sample(smooth, uv);
    clip(albedo.a - 0.5);
    normal = mul(unpack_normal(detail.xy * 2 - 1), basis_around(normalize(normal)));
    Surface surface = { position, normal, normalize(eye - position), albedo.rgb, detail.zw };
    float3 mirrored = reflect(-surface.view, normal);
    float3 total = sky.SampleLevel(smooth, mirrored, 8 * detail.z).rgb * surface.reflectance();
    for (uint index = 0; index < light_count; index++) {
        Light light = lights[index];
        float3 to_light = light.kind == DIRECTIONAL ? -light.direction : light.position - position;
        float amount = light.falloff(to_light);
        if (amount <= 0) continue;
        if (light.shadow < 4) {
            float4 at = mul(to_shadow[light.shadow], float4(position, 1));
            amount *= shadow(shadow_maps, compare, at.xyz / at.w, light.shadow);
        }
        total += amount * light.colour * shade(surface, normalize(to_light));
    }
    return float4(to_srgb(total / (1 + luminance(total))), 1);
}
