RWStructuredBuffer<uint> found;

//! case built_ins_take_any_integer_shape
//! dispatch: 2 1 1
//! expect found: 0 101 10 111
[numthreads(2, 1, 1)]
void main(int id : SV_DispatchThreadID, uint2 group : SV_GroupID, min16uint index : SV_GroupIndex) {
    found[id] = 101 * index + 10 * group.x + group.y;
}

//! case built_in_by_number
//! dispatch: 3 2 1
//! expect found: 3 2
[[vk::ext_builtin_input(/* NumWorkgroups */ 24)]] static const uint3 groups;
[numthreads(1, 1, 1)] void main() { found[0] = groups.x; found[1] = groups.y; }

//! case specialized_size
//! set WIDTH: 3
//! expect found: 1 1 1 0
[[vk::constant_id(0)]] const uint WIDTH = 1;
[numthreads(WIDTH, 1, 1)] void main(uint index : SV_GroupIndex) { found[index] = 1; }

//! case no_threads
[numthreads(4, 0, 1)] void main() {} //~ error: must be a positive constant

//! case no_outputs
[numthreads(1, 1, 1)] void main(out float x : X) { x = 0; } //~ error: `X` cannot be
