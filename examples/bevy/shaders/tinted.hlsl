// A 2D material: a texture, and a tint over its lower half. Bevy binds a 2D material in group 2.

[[vk::binding(0, 2)]] cbuffer Tint { float4 color; };
[[vk::binding(1, 2)]] Texture2D<float4> image;
[[vk::binding(2, 2)]] SamplerState smooth;

// Bevy's vertex shader passes the texture coordinate at location 2.
float4 fragment([[vk::location(2)]] float2 uv : TEXCOORD) : SV_Target {
    float4 texel = image.Sample(smooth, uv);
    return uv.y > 0.5 ? texel * color : texel;
}
