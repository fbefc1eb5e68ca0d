RWStructuredBuffer<int> output;

//! case values are not places
void set(out int x) { x = 1; }
[numthreads(1, 1, 1)] void main() {
    float x = 1;
    int2 v = 1;
    (int)x = 5; //~ error: cannot write
    (float)x = 5; //~ error: cannot write
    ((uint2)v).x = 5; //~ error: cannot write
    (x, v) = 5; //~ error: cannot write
    set((int)x); //~ error: cannot write
}

//! case a label after an initializer
[numthreads(1, 1, 1)] void main() {
    switch (output[0]) {
    case 0: { int own = 1; output[1] = own; }
    case 1: int skipped = 1;
    default: output[1] = 2; //~ error: skips the initializer of `skipped`
    }
}

//! case a texel offset
Texture2D image;
[numthreads(1, 1, 1)] void main() {
    int far = 8;
    output[0] = image.Load(0, int2(-8, 7)).x;
    output[1] = image.Load(0, int2(0, far)).x; //~ error: from -8 to 7, not 8
}

//! case groups
[numthreads(1025, 1, 1)] void wide() {} //~ error: more than 1024 threads
[numthreads(1, 1, 65)] void deep() {} //~ error: more than 64 threads along z

//! case semantics that overlap
float4 array(float a[2] : A0, float b : A1) : SV_Target { return b; } //~ error: `A1` overlaps `A0`
float4 letters(float a : A, float b : a0) : SV_Target { return b; } //~ error: overlaps
float4 columns(float2x3 a : A0, float b : A2) : SV_Target { return b; } //~ error: overlaps
float4 rows(row_major float2x3 a : A0, float b : A2) : SV_Target { return b; }

//! case one id for two constants
[[vk::constant_id(1)]] const int a = 1;
[[vk::constant_id(1)]] const int b = 2; //~ error: has the id 1, as `a` does
[numthreads(1, 1, 1)] void main() { output[0] = a + b; }
