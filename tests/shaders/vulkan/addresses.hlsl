//! case raw_access
//! contains: OpMemoryModel PhysicalStorageBuffer64
//! contains: OpLoad %v4float * Aligned 16
//! contains: OpStore * Aligned 4
struct Record { bool valid; float3x3 basis; };
uint64_t address;
[numthreads(1, 1, 1)]
void main() {
    Record record = vk::RawBufferLoad<Record>(address);
    record.valid = vk::RawBufferLoad<float4>(address + 64, 16).x > vk::RawBufferLoad(address + 80);
    vk::RawBufferStore(address, record);
    vk::RawBufferStore<float2x2>(address + 96, float2x2(1, 2, 3, 4), 8);
}

//! case linked_list
//! contains: OpTypeForwardPointer
struct Node;
typedef vk::BufferPointer<Node> Link;
struct Node { uint value; Link next; };
struct Start { Link first; };
[[vk::push_constant]] Start start;
RWStructuredBuffer<uint> output;
[numthreads(1, 1, 1)]
void main() {
    for (Link link = start.first; (uint64_t)link != 0; link = link.Get().next) output[0] += link.Get().value;
}

//! case member_alignment
//! contains: OpStore * Aligned 32
//! contains: OpStore * Aligned 8
struct Block { uint2 head; uint tail; };
uint64_t address;
[numthreads(1, 1, 1)]
void main() {
    vk::BufferPointer<Block, 32> block = vk::BufferPointer<Block, 32>(address);
    block.Get().head = 1;
    block.Get().tail = 2;
    InterlockedAdd(vk::reinterpret_pointer_cast<uint>(block).Get(), 1);
}

//! case null_in_a_struct
//! validate
struct Holder { vk::BufferPointer<float> target; float weight; };
RWStructuredBuffer<Holder> holders;
[numthreads(1, 1, 1)] void main() { holders[0] = (Holder)0; }

//! case misuse
uint64_t address;
uint alignment;
[numthreads(1, 1, 1)]
void main() {
    vk::RawBufferLoad<uint>(address, 3); //~ error: power of two
    vk::RawBufferLoad<uint>(address, alignment); //~ error: must be a constant
    vk::RawBufferLoad<Texture2D>(address); //~ error: cannot be stored at a buffer address
    vk::static_pointer_cast<float>(vk::BufferPointer<int>(address)); //~ error: not a base
}
