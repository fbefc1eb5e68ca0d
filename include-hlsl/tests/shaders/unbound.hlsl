// Types that no binding has, and initializers that the host applies.

struct Box { float3 corners[2]; row_major float3x4 toWorld; };
struct Link { vk::BufferPointer<Link> next; float weight; };
struct Near { uint id; };
struct Far { float2 place; uint id; };
struct View { float scale; float2 shift[2]; };
struct Head { vk::BufferPointer<Link> first; };

const float gain = 2.5;
int2 steps[2] = { 1, -2, 3, 4 };
float2x2 turn = { 1, 2, 3, 4 };
bool isOn = true;
float unset;

ByteAddressBuffer boxes;
RWStructuredBuffer<float> found;
[[vk::push_constant]] Head head;

[numthreads(1, 1, 1)]
void main() {
    StructuredBuffer<Near> near = ResourceDescriptorHeap[0];
    StructuredBuffer<Far> far = ResourceDescriptorHeap[1];
    ConstantBuffer<View> view = ResourceDescriptorHeap[2];
    found[0] = boxes.Load<Box>(sizeof(Box)).toWorld[0][1] + near[0].id + far[0].id + view.scale + gain;
}
