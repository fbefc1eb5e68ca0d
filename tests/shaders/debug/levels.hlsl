// Debug information never changes a result.
//! set input: 3 4
//! expect output: 25 7
struct Sum { float squares; float plain[2]; };
enum Mode { Square, Keep };
StructuredBuffer<float> input;
RWStructuredBuffer<float> output;
groupshared float scratch[2];
static const uint COUNT = 2;

void add(inout Sum sum, float x, Mode mode) {
    if (mode == Square) sum.squares += x * x;
    else sum.plain[0] += x;
}

[numthreads(1, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    Sum sum = (Sum)0;
    float table[2] = { input[0], input[1] };
    table[id] += 0;
    for (uint i = id; i < COUNT; i++) {
        scratch[i] = table[i];
        add(sum, scratch[i], Square);
        add(sum, scratch[i], Keep);
    }
    output[0] = sum.squares;
    output[1] = sum.plain[0];
}

//! case none
//! lacks: OpLine
//! lacks: OpString

//! case lines
//! flags: -Zi
//! contains: OpLine
//! contains: OpModuleProcessed "include-hlsl
//! contains: never changes a result

//! case file_only
//! flags: -fspv-debug=file
//! contains: OpString "levels.hlsl"
//! lacks: OpLine
//! lacks: never changes a result

//! case vulkan
//! flags: -fspv-debug=vulkan
//! variant: -fspv-target-env=vulkan1.0
//! contains: DebugTypeEnum
//! contains: OpString "COUNT"
//! contains: DebugGlobalVariable * %scratch
//! lacks: never changes a result

//! case with_source
//! flags: -fspv-debug=vulkan-with-source
//! contains: never changes a result
