RWStructuredBuffer<float> output;

//! case each_fault_once
//! message: did you mean `colour`?
struct Light { float3 colour; Missing other; }; //~ error: cannot find the type `Missing`
struct Lamp { float3 colour; };
[numthreads(1, 1, 1)] void main() {
    Light light;
    output[0] = light.other.x;
    Lamp lamp;
    float red = lamp.color.r; //~ error: `Lamp` has no member `color`
    output[1] = red + blue; //~ error: cannot find `blue`
}

//! case writes
float tint;
StructuredBuffer<float> input;
[numthreads(1, 1, 1)] void main(uint id : SV_DispatchThreadID) {
    const float fixed = id;
    float2 pair;
    tint = 1; //~ error: set by the host
    input[0] = 1; //~ error: read-only
    fixed++; //~ error: `const`
    pair.xx = 1; //~ error: names a component twice
    (id + 1) = 2; //~ error: not stored in a variable
}

//! case shapes
[numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
    float4 wide = id; //~ error: expected `float4`, found `uint3`
    float3 few = float3(1, 2); //~ error: needs 3 values, but gets 2
    if (id > 1) {} //~ error: a condition must be a scalar
    bool3 both = id > 1 && true; //~ error: `&&` needs a scalar
    output[0] = id.w; //~ error: has no member `w`
    output[1] = id[3]; //~ error: out of range
    output[2] = 1.5 << 2; //~ error: cannot apply `<<`
}

//! case calls
float two(float a, float b) { return a; }
float either(int a, float b) { return 0; }
float either(float a, int b) { return 1; }
void fill(out float3 value) { value = 0; }
[numthreads(1, 1, 1)] void main() {
    float4 wide;
    two(1); //~ error: no function matches
    either(1.0f, 1.0f); //~ error: ambiguous
    fill(wide); //~ error: cannot pass a `float4`
}

//! case missing_return
float sign_of(float value) {
    if (value > 0) return 1;
} //~ error: can end without returning
[numthreads(1, 1, 1)] void main() {}

//! case recursion
float odd(uint n);
float even(uint n) { return n == 0 ? 1 : odd(n - 1); } //~ error: no recursion
float odd(uint n) { return n == 0 ? 0 : even(n - 1); }
[numthreads(1, 1, 1)] void main() { output[0] = even(output[1]); }

//! case in_a_template
//! message: which is called here
template <typename T> float red(T value) { return value.red; } //~ error: has no member `red`
[numthreads(1, 1, 1)] void main() { output[0] = red(1.0); }

//! case endless_struct_template
template <int N> struct Deeper { static const int value = Deeper<N + 1>::value; }; //~ error: limit of 256
[numthreads(1, 1, 1)] void main() { output[0] = Deeper<0>::value; }

//! case endless_function_template
template <int N> int deeper() { return deeper<N + 1>(); } //~ error: limit of 256
[numthreads(1, 1, 1)] void main() { output[0] = deeper<0>(); }

//! case switches
[numthreads(1, 1, 1)] void main(uint id : SV_DispatchThreadID) {
    switch (id) {
    case 1: break;
    case 1: continue; //~ error: appears twice
    //~^ error: outside a loop
    case id: break; //~ error: must be a constant
    }
}

//! case truncation
[numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
    float2 narrow = id; //~ warning: implicit truncation
    output[0] = (float)id + narrow.y;
}

//! case modifiers
globallycoherent Texture2D picture; //~ error: can be written
row_major float4 row; //~ error: only a matrix
struct Payload {
    float sent : write(caller) : read(miss);
    float lost : write(miss) : read(closesthit); //~ error: no stage reads what `miss` writes
};
[numthreads(1, 1, 1)] void main() {}

//! case declarations
struct Fixed { const int size; }; //~ error: only a `static` field
void late(int first = 1, int second) {} //~ error: needs a default too
[numthreads(1, 1, 1)] void main() { output[0] = sizeof(1); } //~ error: has no size

//! case shader_execution_reordering
[numthreads(1, 1, 1)] void main() { dx::HitObject hit; } //~ error: is not supported

//! case array_of_references
void fill(inout float pair[2]) { __decltype(pair[0]) values[2]; } //~ error: an array cannot hold references
[numthreads(1, 1, 1)] void main() {}

//! case default_of_an_output
void give(out int value = 1) { value = 2; } //~ error: an `out` parameter cannot have a default
[numthreads(1, 1, 1)] void main() {}
