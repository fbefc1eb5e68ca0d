// One direction of a Gaussian blur.

struct Params {
    float2 direction; // The step between samples, in pixels.
    float sigma;      // The standard deviation, in steps.
    bool srgb;        // Whether to blend light instead of stored values.
};

[[vk::push_constant]] Params params;

// The samples on each side of a pixel.
[[vk::constant_id(0)]] const int RADIUS = 4;

Texture2D<float4> source : register(t0);
SamplerState linearClamp : register(s0);
[[vk::image_format("rgba8")]] RWTexture2D<float4> target : register(u0);

[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    uint2 size;
    source.GetDimensions(size.x, size.y);
    if (any(id.xy >= size)) return;

    float4 sum = 0;
    for (int i = -RADIUS; i <= RADIUS; i++) {
        float2 uv = (id.xy + 0.5 + i * params.direction) / size;
        float3 color = source.SampleLevel(linearClamp, uv, 0).rgb;
        float weight = exp(-0.5 * i * i / (params.sigma * params.sigma));
        sum += weight * float4(params.srgb ? color * color : color, 1);
    }
    float4 mean = sum / sum.a;
    target[id.xy] = params.srgb ? sqrt(mean) : mean;
}
