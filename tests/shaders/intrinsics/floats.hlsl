StructuredBuffer<float> x;
RWStructuredBuffer<float> output;
static uint next;
void put(float value) { output[next++] = value; }
void put(float2 value) { put(value.x); put(value.y); }
void put(float3 value) { put(value.xy); put(value.z); }
void put(float4 value) { put(value.xy); put(value.zw); }

//! case rounding
//! set x: -2.5 2.5 3.5 -0.75
//! expect output: -3 2 3 -1 | -2 3 4 -0.0 | -2 2 4 -1 | -2 2 3 -0.0 | 0.5 0.5 0.5 0.25
//! expect output: 2.5 2.5 3.5 0.75 | -1 1 1 -1
[numthreads(1, 1, 1)]
void main() {
    float4 v = float4(x[0], x[1], x[2], x[3]);
    put(floor(v)); put(ceil(v)); put(round(v)); put(trunc(v)); put(frac(v));
    put(abs(v)); put(float4(sign(v)));
}

//! case powers
//! set x: 4 0.5 1000
//! expect output: ~0.0001 2 0.5 2 1.6487213 16 1.3862944 2 3 8 0.25
[numthreads(1, 1, 1)]
void main() {
    put(sqrt(x[0])); put(rsqrt(x[0])); put(pow(x[0], x[1])); put(exp(x[1])); put(exp2(x[0]));
    put(log(x[0])); put(log2(x[0])); put(log10(x[2])); put(ldexp(x[1], x[0])); put(rcp(x[0]));
}

//! case angles
//! set x: 0.5 -1 90
//! expect output: ~0.001 0.4794255 0.8775826 0.5463025 0.5235988 1.0471976 0.4636476 2.6779451
//! expect output: 0.5210953 1.127626 0.4621172 28.64789 1.5707964 0.4794255 0.8775826
[numthreads(1, 1, 1)]
void main() {
    float a = x[0], s, c;
    put(sin(a)); put(cos(a)); put(tan(a)); put(asin(a)); put(acos(a)); put(atan(a));
    put(atan2(a, x[1])); put(sinh(a)); put(cosh(a)); put(tanh(a));
    put(degrees(a)); put(radians(x[2]));
    sincos(a, s, c);
    put(s); put(c);
}

//! case blending
//! set x: 2 10 0.25 -7
//! expect output: 4 1 0 0.15625 0.84375 13 -1
[numthreads(1, 1, 1)]
void main() {
    put(lerp(x[0], x[1], x[2])); put(step(x[0], x[0])); put(step(x[1], x[0]));
    put(smoothstep(x[0], x[1], 4)); put(smoothstep(x[1], x[0], 4));
    put(mad(x[0], x[1], x[3])); put(fmod(x[3], x[0]));
}

//! case nan-loses-to-a-number
//! set x: nan 3 5 1
//! expect output: 3 3 0 3 | 1 1
[numthreads(1, 1, 1)]
void main() {
    put(min(x[0], x[1])); put(max(x[1], x[0])); put(saturate(x[0])); put(clamp(x[0], x[1], x[2]));
    put(clamp(x[1], x[2], x[3])); // Bounds in the wrong order give the second.
    put(saturate(x[2]));
}

//! case classes
//! set x: nan -inf 0 0x00000001 -1.5
//! expect output: 1 0 0 0 | 0 1 0 0 | 0 0 1 0 | 0 0 1 0 | 0 0 1 1
[numthreads(1, 1, 1)]
void main() {
    for (int i = 0; i < 5; i++) put(float4(isnan(x[i]), isinf(x[i]), isfinite(x[i]), isnormal(x[i])));
}

//! case splitting
//! set x: -12 0 5.25
//! expect output: -0.75 0 0.65625 | 4 0 3 | 0 0 0.25 | -12 0 5 | 5
[numthreads(1, 1, 1)]
void main() {
    float3 v = float3(x[0], x[1], x[2]), exponent, whole;
    put(frexp(v, exponent)); put(exponent);
    put(abs(modf(v, whole))); put(whole);
    int truncated;
    modf(x[2], truncated);
    put(float(truncated));
}

//! case geometry
//! set x: 3 4 0 1
//! expect output: ~0.0001 5 | 0.6 0.8 | 4.2426407 | 7 | 4 -3 0 | 3 -4 | 0 -1 | 0.3 -0.9539392 | 3 1
[numthreads(1, 1, 1)]
void main() {
    float2 v = float2(x[0], x[1]), up = float2(x[2], x[3]);
    put(length(v)); put(normalize(v)); put(distance(v, up)); put(dot(v, x[3]));
    put(cross(float3(v, 0), up.xxy)); put(reflect(v, up)); put(faceforward(up, v, up) + 0.0 * up.y);
    put(refract(float2(0.6, -0.8) * x[3], up, 0.5));
    put(length(-x[0])); put(normalize(x[1]));
}

//! case lighting
//! set x: 0.5 0.25 2 -1
//! expect output: ~0.0001 1 0.5 0.0625 1 | 1 0 0 1 | 1 0.5 0 1 | 1 0.5 2 0.5 | 255 63 127 0
[numthreads(1, 1, 1)]
void main() {
    put(lit(x[0], x[1], x[2])); put(lit(x[3], x[1], x[2])); put(lit(x[0], x[3], x[2]));
    float4 v = float4(x[0], x[1], x[2], x[3]);
    put(dst(v, v.wzyx));
    put(float4(D3DCOLORtoUBYTE4(float4(x[0], x[1], -x[3], 0))));
}
