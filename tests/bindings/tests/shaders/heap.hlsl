// Every pixel gets a colour that is gathered from several kinds of resource in the heap.
#include <include-hlsl/heap.hlsli>

struct Layer {
    Handle<Texture2D> picture;
    float weight;
};

struct Inputs {
    Handle<StructuredBuffer<Layer> > layers;
    Handle<SamplerState> filter;
    Handle<ByteAddressBuffer> words;
    /// A plain index, which the option `handles` names.
    uint target;
};

[[vk::push_constant]] Inputs inputs;

[numthreads(8, 4, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
    Layer layer = inputs.layers.getUniform()[pixel.x % 2];
    float red = layer.picture.get().SampleLevel(inputs.filter.getUniform(), 0.5, 0).r * layer.weight;
    [[vk::image_format("rgba8")]] RWTexture2D<float4> target = ResourceDescriptorHeap[inputs.target];
    target[pixel] = float4(red, inputs.words.getUniform().Load3(0) / 255.0);
}
