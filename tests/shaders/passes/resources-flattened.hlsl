// An array that is flattened into separate bindings can still be indexed at run time.
//! flags: -fspv-flatten-resource-arrays
//! validate
//! count 3: OpImageSampleImplicitLod
//! count 2: OpAtomicIAdd
Texture2D layers[3];
SamplerState nearest;
RWStructuredBuffer<uint> counts[2];

[shader("pixel")]
float4 main(float2 uv : TEXCOORD, uint layer : LAYER) : SV_Target {
    InterlockedAdd(counts[layer & 1][0], 1);
    return layers[layer].Sample(nearest, uv);
}
