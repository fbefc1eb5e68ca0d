//! case by_attributes_and_semantics
//! contains: OpEntryPoint Vertex %* "vertex"
//! contains: OpEntryPoint Fragment %* "pixel"
//! contains: OpEntryPoint GLCompute %* "compute"
//! contains: OpEntryPoint TaskEXT %* "task"
//! count 4: OpEntryPoint
struct Payload { uint x; };
groupshared Payload payload;
struct Output { float4 position : SV_Position; };
Output called() { return (Output)0; }
void launch() { DispatchMesh(1, 1, 1, payload); }
float unused(float x) { return x; }
Output vertex() { return called(); }
void pixel(out float depth : SV_Depth) { depth = 0; }
[numthreads(1, 1, 1)] void compute() {}
[numthreads(1, 1, 1)] void task() { launch(); }

//! case unclear
//! message: [shader("pixel")]
float4 main(float4 color : COLOR) : COLOR { return color; } //~ error: cannot tell which stage

//! case conflict
//! flags: -T vs_6_0 -E main
[shader("pixel")] void main() {} //~ error: marked as a pixel shader, but compiled as a vertex shader

//! case renamed
//! flags: -T ps_6_0 -E shade -fspv-entrypoint-name=main
//! contains: OpEntryPoint Fragment %* "main"
void shade() {}

//! case a_pixel_shader_that_only_clips
//! contains: OpEntryPoint Fragment %cut "cut"
//! contains: OpEntryPoint Fragment %count "count"
//! count 2: OpEntryPoint Fragment
RWStructuredBuffer<uint> overdraw;
void unused(float alpha) { clip(alpha); }
void cut(float2 uv : TEXCOORD) { clip(uv.x - 0.5); }
void count(float4 at : SV_Position) { InterlockedAdd(overdraw[0], 1); }
