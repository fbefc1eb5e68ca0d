// Each fault gives one error, and what follows it is still checked.

//! case statements
[numthreads(1, 1, 1)]
void main() {
    float a = 1 //~ error: expected `;` after `1`
    float b = a + ; //~ error: expected an expression, found `;`
    float c = max(a, b; //~ error: expected `,` or `)`
    for (int i = 0; i < ; i++) { c += i; } //~ error: expected an expression
    if (c >) a = 1; else a = 2; //~ error: expected an expression
    c = 08; //~ error: not a valid number
    c = 1 @ 2; //~ error: cannot be used here
    goto end; //~ error: reserved keyword
}

//! case declarations
struct Light { float power; } //~ error: expected `;` after `}`
struct Pair { float first float second; }; //~ error: expected `;`, found `float`
float scale(float *x) { return x; } //~ error: no pointers
Texture2D picture : register(tx); //~ error: expected a register
cbuffer Settings { float gain : packoffset(c0.q); } //~ error: expected `x`
static float in; //~ error: expected a name
[numthreads(1, 1, 1)] void main() { Light light = { scale(gain) }; }

//! case braces without an equals sign
[numthreads(1, 1, 1)]
void main() { float x{1}; } //~ error: expected `=` or `;`

//! case a brace is never closed
//! message: this `{` is never closed
[numthreads(1, 1, 1)]
void main() {
    if (true) {
        return;
} //~ error: expected `}`

//! case newer syntax in an older language
//! flags: -HV 2018
struct Bits { uint low : 4; }; //~ error: bit-fields need HLSL 2021
[numthreads(1, 1, 1)] void main() {}
