struct Params { float2 direction; float sigma; bool srgb; };
[[vk::push_constant]] Params params;
[[vk::constant_id(0)]] const int RADIUS = 4;
Texture2D<float4> source : register(t0);
SamplerState linearClamp : register(s0);
[[vk::image_format("rgba16f")]] RWTexture2D<float4> target : register(u0);

[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    float2 size;
    source.GetDimensions(size.x, size.y);
    float4 sum = 0;
    for (int i = -RADIUS; i <= RADIUS; i++) {
        float2 uv = (id.xy + 0.5 + i * params.direction) / size;
        float weight = exp(-0.5 * i * i / (params.sigma * params.sigma));
        sum += weight * float4(source.SampleLevel(linearClamp, uv, 0).rgb, 1);
    }
    target[id.xy] = params.srgb ? sqrt(sum / sum.a) : sum / sum.a;
}
