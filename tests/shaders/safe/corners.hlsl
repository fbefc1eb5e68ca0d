//! flags: --safe
//! set far: 1000 1
StructuredBuffer<uint> far;
RWStructuredBuffer<float> found;

//! case subscripts_of_swizzles
//! expect found: 0 0 1 2 3 2
[numthreads(1, 1, 1)] void main() {
    float3 whole = float3(1, 2, 3);
    float1 single = 9;
    found[0] = whole.zy[far[0]];
    found[1] = single[far[1]];
    whole.zy[far[1] + 1] = 8;
    found[2] = whole.x; found[3] = whole.y; found[4] = whole.z;
    found[5] = whole.zy[far[1]];
}

//! case level_of_a_size
//! texture image: 4x4 mips 2
//! expect found: 0 2
Texture2D image;
[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
    uint width, height, levels;
    image.GetDimensions(far[i], width, height, levels);
    found[i] = width;
}

//! case lanes
//! expect found: 0 6
[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
    found[0] = WaveReadLaneAt(i + 5, far[0]);
    found[1] = WaveReadLaneAt(i + 5, far[1]);
}

//! case attribute_of_an_array
//! wgpu: refused
//! contains: InterpolateAtCentroid
float4 main(float4 layers[2] : LAYER) : SV_Target { return EvaluateAttributeCentroid(layers[far[1]]); }

//! case no_null_texture
//! lacks: OpConstantNull
Texture2D<float> pages[2];
[numthreads(1, 1, 1)] void main() {
    Texture2D<float> chosen[2] = { pages[0], pages[1] };
    found[0] = chosen[far[1]][uint2(0, 0)];
}
