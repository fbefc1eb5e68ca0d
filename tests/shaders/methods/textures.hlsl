RWStructuredBuffer<float> output;
static uint next;
void put(float value) { output[next++] = value; }
void put4(float4 value) { put(value.x); put(value.y); put(value.z); put(value.w); }

//! case loads
//! wgpu: refused
//! texture plane: 2x2 mips 2 r32f
//! set plane: 1 2 3 4 | 9
//! texture layers: 2 layers 2 r32f
//! set layers: 1 2 | 3 4
//! texture volume: 1x1x2 r32f
//! set volume: 5 6
//! set texels: 1 2 3 4 | 5 6 7 8
//! expect output: 2 9 4 3 9 | 3 | 6 | 5 6 7 8
Texture2D<float> plane;
Texture1DArray<float> layers;
Texture3D<half> volume;
Buffer<float4> texels;

[numthreads(1, 1, 1)]
void main() {
    put(plane.Load(int3(1, 0, 0))); put(plane.Load(int3(0, 0, 1)));
    put(plane.Load(int3(1, 0, 0), int2(0, 1))); put(plane[uint2(0, 1)]); put(plane.mips[1][uint2(0, 0)]);
    put(layers.Load(int3(0, 1, 0))); put(volume[uint3(0, 0, 1)]); put4(texels.Load(1));
}

//! case stores
//! texture image: 2x1 rgba32f
//! set image: 1 2 3 4 | 5 6 7 8
//! expect image: 1 20 3 5 | 9 6 7 9
//! texture flags: 2 r32ui
//! expect flags: 0 1
RWTexture2D<float4> image;
RWTexture1D<bool> flags;

[numthreads(1, 1, 1)]
void main() {
    image[uint2(0, 0)].y *= 10;
    image[uint2(0, 0)].w = image.Load(int2(1, 0)).x;
    image[uint2(1, 0)].xw = 9;
    flags[1] = !flags[0];
}

//! case dimensions
//! texture plane: 8x4 mips 3 layers 5
//! texture cube: 4x4 layers 2
//! texture volume: 2x3x4
//! texture samples: 2x1 samples 4
//! set texels: 0*12
//! expect output: 8 4 5 _ | 4 2 5 3 | 4 4 2 _ | 2 3 4 _ | 2 1 4 3 | 0.375 -0.125 0 0
Texture2DArray plane;
TextureCubeArray cube;
RWTexture3D<float4> volume;
Texture2DMS<float4> samples;
Buffer<float4> texels;

[numthreads(1, 1, 1)]
void main() {
    float4 f;
    uint4 u = 0;
    plane.GetDimensions(u.x, u.y, u.z); put4(u);
    plane.GetDimensions(1, f.x, f.y, f.z, f.w); put4(f);
    cube.GetDimensions(u.x, u.y, u.z); put4(u);
    volume.GetDimensions(u.x, u.y, u.z); put4(u);
    samples.GetDimensions(u.x, u.y, u.z); texels.GetDimensions(u.w); put4(u);
    put4(float4(samples.GetSamplePosition(1), samples.GetSamplePosition(4)));
}

//! case explicit-levels
//! texture plane: 2x2 mips 2 r32f
//! set plane: 1 2 3 4 | 9
//! sampler blend: linear
//! expect output: 2.5 9 2 9 1
Texture2D<float> plane;
SamplerState blend;

[numthreads(1, 1, 1)]
void main() {
    put(plane.SampleLevel(blend, 0.5, 0)); put(plane.SampleLevel(blend, 0.5, 1));
    put(plane.SampleLevel(blend, 0.25, 0, int2(1, 0)));
    put(plane.SampleGrad(blend, 0.25, float2(1, 0), float2(0, 1)));
    put(plane.SampleGrad(blend, 0.25, float2(0.5, 0), float2(0, 0.5)));
}

//! case implicit-levels
//! target: 2x2
//! texture plane: 2x2 mips 2 r32f
//! set plane: 1 2 3 4 | 9
//! expect SV_Target0: ~0.01 1 9 9 2 | 2 9 9 2 | 3 9 9 2 | 4 9 9 2
Texture2D<float> plane;
SamplerState nearest;

float4 main(float2 uv : TEXCOORD) : SV_Target {
    return float4(plane.Sample(nearest, uv), plane.SampleBias(nearest, uv, 1),
                  plane.Sample(nearest, 2 * uv), plane.CalculateLevelOfDetailUnclamped(nearest, 4 * uv));
}

//! case gathers
//! texture plane: 3x2 rg32f
//! set plane: 1 10 2 20 3 30 | 4 40 5 50 6 60
//! expect output: 4 5 2 1 | 40 50 20 10 | 5 6 3 2 | 4 6 2 2
Texture2D<float2> plane;
SamplerState nearest;

[numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex) {
    float2 corner = float2(1.0 / 3, 0.5);
    put4(plane.Gather(nearest, corner)); put4(plane.GatherGreen(nearest, corner));
    put4(plane.GatherRed(nearest, corner, int2(i + 1, 0)));
    put4(plane.GatherRed(nearest, corner, 0, int2(1, 0), 0, int2(i + 1, 0)));
}

//! case comparisons
//! texture depth: 2x2 d32
//! set depth: 0.1 0.4 0.6 0.9
//! expect output: 0 1 1 | 1 1 0 0
Texture2D<float> depth;
SamplerComparisonState closer;

[numthreads(1, 1, 1)]
void main() {
    put(depth.SampleCmpLevelZero(closer, 0.25, 0.5)); put(depth.SampleCmpLevel(closer, 0.75, 0.5, 0));
    put(depth.SampleCmpLevelZero(closer, 0.25, 0.5, int2(0, 1)));
    put4(depth.GatherCmp(closer, 0.5, 0.5));
}

//! case combined-and-multisampled
//! wgpu: refused
//! texture plane: 2x1 r32f
//! set plane: 1 2
//! texture samples: 1x1 samples 4
//! set samples: 5 6 7 8
//! expect output: 2 1 2 | 5 6 7
vk::SampledTexture2D<float> plane;
Texture2DMS<float4, 4> samples;

[numthreads(1, 1, 1)]
void main() {
    put(plane.SampleLevel(0.75, 0)); put(plane.Load(0)); put(plane[uint2(1, 0)]);
    put(samples.Load(0, 3).x); put(samples.sample[2][uint2(0, 0)].y); put(samples[uint2(0, 0)].z);
}

//! case clamps-and-status
//! validate
//! contains: OpImageSparseSampleImplicitLod * ConstOffset|MinLod
//! count 4: OpImageSparseGather
//! contains: OpImageSparseFetch
Texture2D plane;
SamplerState nearest;

float4 main(float2 uv : TEXCOORD) : SV_Target {
    uint3 status;
    float4 sum = plane.Sample(nearest, uv, 1, 2.5, status.x) + plane.Load(1, 0, status.y);
    sum += plane.GatherBlue(nearest, uv, 1, 2, 3, 4, status.z);
    return CheckAccessFullyMapped(status.x) && CheckAccessFullyMapped(status.y) && CheckAccessFullyMapped(status.z) ? sum : 0;
}

//! case wrong-calls
//! flags: -T cs_6_6 -E main
Texture2D plane;
Texture2D<uint> numbers;
TextureCube cube;
RWTexture2D<float> image;
SamplerState nearest;
SamplerComparisonState closer;
Texture2D<float2x2> matrices; //~ error: must be a scalar or a vector
Buffer<double3> doubles; //~ error: must be at most 16 bytes

[numthreads(1, 1, 1)]
void main() {
    plane.SampleLevel(nearest, 0); //~ error: `SampleLevel` takes 3, 4 or 5 arguments, not 2
    plane.SampleCmpLevelZero(nearest, 0, 0); //~ error: must be a `SamplerComparisonState`
    plane.GatherCmpBlue(closer, 0, 0); //~ error: is not supported
    numbers.SampleLevel(nearest, 0, 0); //~ error: needs shader model 6.7
    cube.Load(0); //~ error: has no method `Load`
    image.mips[0][uint2(0, 0)]; //~ error: has no member `mips`
    plane[0]; //~ error: is indexed by `uint2`
}

//! case texels-of-double
Buffer<double> doubles;

[numthreads(1, 1, 1)]
void main() {
    put(doubles[0]); //~ error: Vulkan has no texels of `double`
}

//! case a-cube-blends-across-its-edges
//! texture sky: 2x2 r32f
//! set sky: 0 0 0 0 | 10 10 10 10 | 20 20 20 20 | 30 30 30 30 | 40 40 40 40 | 50 52 54 56
//! sampler blending: linear
//! expect output: 20 25 15 31 53 6 2
TextureCube<float> sky;
SamplerState blending;

[numthreads(1, 1, 1)]
void main() {
    put(sky.SampleLevel(blending, float3(1, 0, 1), 0)); put(sky.SampleLevel(blending, float3(-1, 0, 1), 0));
    put(sky.SampleLevel(blending, float3(1, -1, 0), 0)); put(sky.SampleLevel(blending, float3(-1, 0.5, -1), 0));
    put(sky.SampleLevel(blending, float3(0, 0, -2), 0));
    put(sky.SampleLevel(blending, float3(1, 0, 0.9), 0) > 0 ? 6 : 0);
    uint width, height;
    sky.GetDimensions(width, height);
    put(height);
}
