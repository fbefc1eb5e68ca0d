//! case raw_access
//! wgpu: refused
//! set $Globals: &data
//! set data: 0 1.0 2.0 _ | 3.0 9.0 9.0 9.0 | 2
//! expect data: 1 1.0 2.0 _ | 3.0 9.0 9.0 9.0 | 2 _ 2.0 4.0
//! contains: OpLoad %v4float * Aligned 16
struct Record { bool valid; float weights[2]; };
uint64_t address;
[numthreads(1, 1, 1)]
void main() {
    Record record = vk::RawBufferLoad<Record>(address);
    record.valid = vk::RawBufferLoad<float4>(address + 16, 16).x > vk::RawBufferLoad(address + 32);
    vk::RawBufferStore(address, record);
    vk::RawBufferStore<float2>(address + 40, 2 * float2(record.weights), 8);
}

//! case linked_list
//! wgpu: refused
//! set start: &first
//! set first: 3 _ &second
//! set second: 4 _ &last
//! set last: 0 _ 0 0
//! expect output: 7 1 0
struct Node;
typedef vk::BufferPointer<Node> Link;
struct Node { uint value; Link next; };
struct Start { Link first; };
[[vk::push_constant]] Start start;
RWStructuredBuffer<uint> output;
[numthreads(1, 1, 1)]
void main() {
    // The list ends at a node, because lavapipe crashes when the loop ends at a null address.
    Link link = start.first;
    for (; link.Get().value != 0; link = link.Get().next) output[0] += link.Get().value;
    output[1] = (bool)link;
    output[2] = (bool)link.Get().next;
}

//! case member_alignment
//! wgpu: refused
//! set $Globals: &data
//! set data: 0 0 0
//! expect data: 6 1 2
//! contains: OpStore * Aligned 32
//! contains: OpStore * Aligned 8
struct Block { uint2 head; uint tail; };
uint64_t address;
[numthreads(1, 1, 1)]
void main() {
    vk::BufferPointer<Block, 32> block = vk::BufferPointer<Block, 32>(address);
    block.Get().head = 1;
    block.Get().tail = 2;
    InterlockedAdd(vk::reinterpret_pointer_cast<uint>(block).Get(), 5);
}

//! case null_in_a_struct
//! validate
struct Holder { vk::BufferPointer<float> target; float weight; };
RWStructuredBuffer<Holder> holders;
[numthreads(1, 1, 1)] void main() { holders[0] = (Holder)0; }

//! case misuse
//! wgpu: refused
uint64_t address;
uint alignment;
[numthreads(1, 1, 1)]
void main() {
    vk::RawBufferLoad<uint>(address, 3); //~ error: power of two
    vk::RawBufferLoad<uint>(address, alignment); //~ error: must be a constant
    vk::RawBufferLoad<Texture2D>(address); //~ error: cannot be stored at a buffer address
    vk::static_pointer_cast<float>(vk::BufferPointer<int>(address)); //~ error: not a base
}
