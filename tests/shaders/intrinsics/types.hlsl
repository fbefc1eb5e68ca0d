//! case the-type-of-a-call
//! validate
template <typename A, typename B> struct Same { static const bool value = false; };
template <typename A> struct Same<A, A> { static const bool value = true; };
template <typename Wanted, typename Given> void is(Given value) {
    _Static_assert(Same<Wanted, Given>::value, "another type");
}

[numthreads(1, 1, 1)]
void main() {
    int i = 1; uint u = 1; bool b = true; float3 v = 1; min16float m = 1; double d = 1; half h = 1;
    is<uint>(max(i, u));
    is<float>(sqrt(i));
    is<float>(abs(b));
    is<float3>(lerp(i, v, 0.5));
    is<float2>(min(v, v.xy));
    is<min16float>(pow(m, 2));
    is<min16float>(m * sqrt(2.0));
    is<half>(max(h, 0.5));
    is<double>(saturate(d));
    is<float>(sin(d));
    is<int3>(sign(v));
    is<bool3>(isnan(v));
    is<uint>(countbits(i));
    is<float3x2>(transpose((float2x3)0));
}

//! case constant-expressions
//! expect output: 7 3 1065353216 5 4000000000 4
RWStructuredBuffer<uint> output;
static const uint sizes[max(2, countbits(7u))] = { max(3, 7), firstbithigh(8), asuint(1.0) };

[numthreads(clamp(-4, 1, 8), 1, 1)]
void main() {
    for (int i = 0; i < 3; i++) output[i] = sizes[i];
    float a[abs(-5)];
    output[3] = sizeof(a) / 4;
    output[4] = select(output[3] > 0, 4000000000, 0);
    output[5] = pow(2, 2);
}

//! case the-users-overloads-compete
//! expect output: 100 3 2
RWStructuredBuffer<int> output;
struct Box { int size; };
int abs(Box box) { return 100; }
int min(int a, int b, int c) { return min(a, min(b, c)); }

[numthreads(1, 1, 1)]
void main() {
    Box box = { 1 };
    output[0] = abs(box);
    output[1] = abs(-3);
    output[2] = min(5, 2, 9);
}

//! case wrong-arguments
struct S { int a; };
[numthreads(1, 1, 1)]
void main() {
    S s; float f; double d; float2 two; float2x2 m; const float fixed = 1; uint4 u;
    abs(s); //~ error: argument 1 of `abs` must be a number, not `S`
    atan2(f); //~ error: `atan2` takes 2 arguments, not 1
    asuint(f, f); //~ error: `asuint` takes 1 or 3 arguments, not 2
    asfloat(d); //~ error: must be a 32-bit number, not `double`
    fma(d, d, f); //~ error: argument 3 of `fma` must be `double`
    max(two, m); //~ error: must be a vector like the others
    length(m); //~ error: must be a vector
    transpose(two); //~ error: must be a matrix
    cross(two.xyx, two); //~ error: `float2`
    frexp(f, fixed); //~ error: const
    pack_clamp_s8(u); //~ error: must be `int` or `int16_t`
    asfloat16(1); //~ error: `asfloat16` needs 16-bit types
    sin<float>(f); //~ error: takes no template arguments
    tex2Dlod(f, f); //~ error: `tex2D` is not supported
}

//! case wrong-stage
//! message: the stages that allow it: pixel, compute, mesh, amplification
float4 main(float4 p : POSITION) : SV_Position {
    return ddx(p); //~ error: cannot be used in the vertex stage
}

//! case a-stage-need-not-allow-what-it-never-runs
//! validate
float4 shade(float4 p, bool inPixel) {
    if (!inPixel) return p;
    GroupMemoryBarrierWithGroupSync();
    return ddx(p);
}
float4 main(float4 p : POSITION) : SV_Position { return shade(p, false); }
