// Paints bands of colour into a texture.

[[vk::image_format("rgba8")]] RWTexture2D<float4> canvas : register(u0);

// The width of a band, in texels.
static const uint BAND = 16;

[numthreads(8, 8, 1)]
void paint(uint2 texel : SV_DispatchThreadID) {
    uint band = texel.x / BAND;
    canvas[texel] = float4(band & 1, band >> 1 & 1, 1, 1);
}
