//! wgpu: refused
//! case specialization_constant
//! texture source: 4x1 r32f
//! set source: 10 11 12 13
//! set SHIFT: 1
//! expect output: 13
//! contains: OpSpecConstantOp
[[vk::constant_id(0)]] const int SHIFT = 0;
Texture2D<float> source;
SamplerState point_sampler;
RWStructuredBuffer<float> output;
[numthreads(1, 1, 1)]
void main() { output[0] = source.SampleLevel(point_sampler, float2(0.1, 0.5), 0, int2(2 * SHIFT + 1, 0)); }

//! case varying
//! flags: --conventions=dxc
Texture2D source;
SamplerState point_sampler;
float4 main(float2 uv : UV, int2 offset : OFFSET) : SV_Target {
    float4 first = source.Load(0, offset); //~ error: must be a constant
    return first + source.Sample(point_sampler, uv, offset); //~ error: must be a constant
}
