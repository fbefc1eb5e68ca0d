//! flags: -T lib_6_3 -fspv-target-env=universal1.5

//! case beside an entry point
//! contains: OpDecorate %tools__split LinkageAttributes "tools::split" Export
//! contains: OpFunctionParameter %_ptr_Function_float
//! count 2: OpFunctionEnd
RWStructuredBuffer<float> output;
static const float SCALE = sqrt(output[9]);
[noinline] float scaled(float x) { return x * SCALE; }
namespace tools {
export float split(float x, out float whole) {
    whole = floor(scaled(x));
    if (x < 0) return 0;
    return x - whole;
}
}
[shader("compute"), numthreads(1, 1, 1)] void main() { output[0] = 1; }

//! case what cannot be linked
static float total;
export void add(float x) { total += x; } //~ error: cannot use `total`, a `static`
export float first(Buffer<float> all) { return all[0]; } //~ error: only numbers
export void twice(int x) {}
export void twice(float x) {} //~ error: cannot be overloaded

//! case vulkan links nothing
//! flags: -fspv-target-env=vulkan1.2
export float twice(float x) { return 2 * x; } //~ error: Vulkan cannot link exported functions
