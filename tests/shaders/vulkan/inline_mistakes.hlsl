RWStructuredBuffer<float> output;

//! case misspelt_set
//! message: GLSL.std.450
[[vk::ext_instruction(13, "glsl.std450")]] float Sin(float x); //~ error: no instruction set
[numthreads(1, 1, 1)] void main() { output[0] = Sin(output[1]); }

//! case sets_that_are_passed_on
//! wgpu: refused
//! warnings: none
//! contains: OpExtInstImport "NonSemantic.Mine"
//! contains: FMin3AMD
[[vk::ext_instruction(7, "NonSemantic.Mine")]] void Note(uint x);
[[vk::ext_instruction(1, "SPV_AMD_shader_trinary_minmax"), vk::ext_extension("SPV_AMD_shader_trinary_minmax")]]
float Min3(float a, float b, float c);
[numthreads(1, 1, 1)] void main() { Note(1); output[0] = Min3(output[1], output[2], 3); }

//! case opcodes
[[vk::ext_instruction(900, "GLSL.std.450")]] float Missing(float x); //~ error: has no instruction 900
[[vk::ext_instruction(253)]] void Return(); //~ error: `OpReturn` cannot be an inline instruction
[[vk::ext_instruction(20)]] void Bool(); //~ error: `OpTypeBool` cannot be an inline instruction
void first() { output[0] = Missing(1); }
void second() { Return(); }
void third() { Bool(); }
[numthreads(1, 1, 1)] void main() { first(); second(); third(); }

//! case numbers_of_a_later_version
[[vk::ext_instruction(65000)]] void Novel(); //~ warning: unknown opcode 65000
[[vk::ext_builtin_input(65001)]] static const uint novel; //~ warning: unknown built-in 65001
[[vk::ext_decorate(65002)]] groupshared uint shared_novel; //~ warning: unknown decoration 65002
[[vk::ext_capability(65003)]] //~ warning: unknown capability 65003
[numthreads(1, 1, 1)] void main() {
    Novel();
    Novel();
    shared_novel = novel;
    vk::ext_execution_mode(65004); //~ warning: unknown execution mode 65004
    vk::ext_execution_mode(17, 2); //~ error: `LocalSize` takes 3 literals
}

//! case misplaced_decorations
//! message: use `vk::constant_id`
[[vk::ext_decorate(1, 3)]] float scale; //~ error: `SpecId` cannot stand here
[[vk::ext_decorate(33, 3)]] Buffer<float> bound; //~ error: `Binding` cannot stand here
[[vk::ext_decorate(14)]] groupshared float level; //~ error: `Flat` cannot stand here
struct Turned { [[vk::ext_decorate(4)]] float2x2 turn; }; //~ error: `RowMajor` cannot stand here
StructuredBuffer<Turned> turned;
void a() { output[0] = scale; }
void b() { output[0] = bound[0]; }
void c() { output[0] = level; }
void d() { output[0] = turned[0].turn._12; }
[numthreads(1, 1, 1)] void main() { a(); b(); c(); d(); }

//! case missing_operand
float4 main([[vk::ext_decorate(30)]] float4 x : X) : SV_Position { return x; } //~ error: takes one operand

//! case needless_operand
[[vk::ext_decorate(18, 1)]] float4 main() : SV_Position { return 0; } //~ error: takes no operand

//! case operand_of_another_kind
[[vk::ext_decorate_string(18, "")]] float4 main() : SV_Position { return 0; } //~ error: needs `vk::ext_decorate`

//! case decoration_with_two_values
float4 main([[vk::ext_decorate(30, 1), vk::ext_decorate(30, 2)]] float4 x : X) : SV_Position { return x; }
//~^ error: `Location` is given two values

//! case repeated_decoration_and_size
//! expect output: 1 1 0
//! count 1: OpDecorate %coherent Coherent
[[vk::ext_decorate(23)]] globallycoherent RWStructuredBuffer<float> coherent;
[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {
    vk::ext_execution_mode(17, 2, 1, 1);
    output[i] = coherent[0] + 1;
}

//! case struct_of_built_ins_as_a_local
//! validate
struct Vertex {
    [[vk::ext_decorate(11, 0)]] float4 position : P;
    float4 color : C;
};
[shader("vertex")] Vertex main(uint i : SV_VertexID, uint j : SV_InstanceID) {
    Vertex both[2] = (Vertex[2])0;
    both[i] = (Vertex)1;
    return both[j];
}

//! case storage_class_of_buffers
[[vk::ext_storage_class(12)]] float stored; //~ error: needs a layout
[numthreads(1, 1, 1)] void main() { output[0] = stored; }

//! case storage_class_of_locals
//! expect output: 3
[numthreads(1, 1, 1)] void main() {
    [[vk::ext_storage_class(7)]] float local = 3;
    output[0] = local;
}
