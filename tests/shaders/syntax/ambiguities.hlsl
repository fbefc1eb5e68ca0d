// What only the meaning of a name, or the tokens after it, can settle.
RWStructuredBuffer<float> output;

//! case contextual keywords as names
//! expect output: 1 2 3 4 5 6 7 8
struct payload { float sample; };
float center(payload indices) { return indices.sample; }

[numthreads(1, 1, 1)]
void main() {
    payload vertices = { 1 };
    float sample = 2, point = 3, texture = 4, sampler = 5, int1 = 6;
    precise float line = 7;
    float const matrix = 8;
    sample *= 1;
    float all[] = { center(vertices), sample, point, texture, sampler, int1, line, matrix };
    for (int i = 0; i < 8; i++) output[i] = all[i];
}

//! case swizzles on literals
//! expect output: 1 4 3 2 1.5 2
[numthreads(1, 1, 1)]
void main() {
    output[0] = dot(0.5.xx, 1.xx);
    output[1] = dot(1.0f.xxxx, 1.rrrr);
    output[2] = (3).xx.y;
    output[3] = 2..xx.y;
    output[4] = .15e+1.xxx.z;
    output[5] = 0x1.xx.y + 1u.x;
}

//! case numbers
//! expect output: 8 255 5 0.25 1000 97 10 inf 15
[numthreads(1, 1, 1)]
void main() {
    float all[] = { 010, 0xFFu, 0b101, 0x1p-2, 1e3, 'a', '\n', 1.#INF, 0xE+1 };
    for (int i = 0; i < 9; i++) output[i] = all[i];
}

//! case casts and parentheses
//! expect output: -2 3 -1 4 2 7
typedef int Whole;
struct Sphere { float radius; };
enum class Kind { Box, Sphere };
[numthreads(1, 1, 1)]
void main() {
    float value = 5.5;
    output[0] = (Whole)-2.5;
    output[1] = (value)-2.5;
    { float Whole = 1.5; output[2] = (Whole)-2.5; }
    output[3] = (unsigned int)(value) - 1;
    output[4] = (int)(Kind::Sphere) + 1;
    float (wrapped) = 7;
    output[5] = wrapped;
}

//! case angle brackets
//! expect output: 1 3 4 2 1 6
template <typename T> struct Box { T value; template <int N> T times() { return value * N; } };
template <int N> int number() { return N; }
bool both(bool a, bool b) { return a && b; }
[numthreads(1, 1, 1)]
void main() {
    int a = 1, b = 2;
    output[0] = both(a < b, b > (a));
    Box<Box<vector<int, 2>>> nested= { 3, 3 };
    output[1] = nested.value.value.y;
    output[2] = number<(16 >> 2)>();
    output[3] = number<1 < 2 ? 2 : 3>();
    { int number = 0; output[4] = both(number < b, b > (a)); }
    Box<int> box = { 3 };
    output[5] = box.times<2>() * (box.value < 4);
}

//! case effect syntax is dropped
//! flags: -Wno-effects-syntax
//! warnings: none
//! expect output: 1
SamplerState filtered { Filter = MIN_MAG_MIP_LINEAR; };
Texture2D picture < string Name = "a.png"; >;
sampler old = sampler_state { Texture = <picture>; };
[numthreads(1, 1, 1)] void main() { output[0] = 1; };;
technique11 Draw { pass P { SetComputeShader(CompileShader(cs_5_0, main())); } }
