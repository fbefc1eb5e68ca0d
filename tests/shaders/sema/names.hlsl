//! set input: 3 5
StructuredBuffer<int> input;
RWStructuredBuffer<int> output;

//! case namespaces
//! expect output: 1 2 3 4 7 2
int depth() { return 1; }
namespace outer {
int depth() { return 2; }
namespace inner { int depth() { return 3; } int parent() { return outer::depth(); } }
}
namespace left { int side(int value) { return 4; } }
namespace right { int side(float value) { return 7; } }
using namespace left;
using namespace right;

[numthreads(1, 1, 1)] void main() {
    output[0] = ::depth();
    output[1] = outer::depth();
    {
        using outer::inner::depth;
        output[2] = depth();
    }
    output[3] = side(input[0]);
    output[4] = side(1.5f);
    output[5] = outer::inner::parent();
}

//! case names_of_built_ins
//! expect output: 2 5 9 3
struct Light { int power; };
int abs(Light light) { return light.power; }
// An intrinsic that fits wins, so this is not recursion.
int max(int a, int b) { return max(a, b); }

[numthreads(1, 1, 1)] void main() {
    Light Light = {9};
    float distance = distance(float2(input[0], 0), float2(input[1], 0));
    int step = max(input[0], input[1]);
    output[0] = distance;
    output[1] = step;
    output[2] = abs(Light);
    output[3] = abs(-input[0]);
}

//! case inheritance
//! expect output: 3 8 30 4 3
interface Named { int name(); };
struct Base { int a; int get() { return a; } void bump() { a++; } };
struct Derived : Base, Named {
    int b;
    int get() { return Base::get() + b; }
    int name() { return 30; }
};
void bump(inout Base base) { base.bump(); }

[numthreads(1, 1, 1)] void main() {
    Derived derived = {input[0], input[1]};
    const Derived fixed = derived;
    output[0] = derived.Base::get();
    output[1] = derived.get();
    output[2] = derived.name();
    bump(derived);
    output[3] = derived.a;
    fixed.bump();
    output[4] = fixed.a;
}

//! case operators
//! expect output: 8 1 15 5
struct Money {
    int cents;
    Money operator+(Money other) { Money sum = {cents + other.cents}; return sum; }
    bool operator<(Money other) { return cents < other.cents; }
    int operator()(int factor) { return cents * factor; }
    int operator[](uint at) { return cents + at; }
};

[numthreads(1, 1, 1)] void main() {
    Money a = {input[0]}, b = Money(input[1]);
    output[0] = (a + b).cents;
    output[1] = a < b;
    output[2] = a(5);
    output[3] = a[2];
}

//! case enums_and_sizes
//! expect output: 6 1 24 4 12
enum Flags { A = 2, B = A * 2, C };
enum class Mode : uint { Off, On };
struct Padded { float a; double b; float c; };
struct Packed { uint a : 4; uint : 4; uint b : 24; };
_Static_assert(C == 5, "enumerators count on");

[numthreads(1, 1, 1)] void main() {
    output[0] = A | B;
    output[1] = (Mode)(input[0] - 2) == Mode::On;
    output[2] = sizeof(Padded);
    output[3] = sizeof(Packed);
    output[4] = sizeof(float3(1, 2, 3));
}

//! case loop_variable_outlives_the_loop
//! flags: -HV 2018
//! expect output: 3 5
[numthreads(1, 1, 1)] void main() {
    for (int i = 0; i < input[0]; i++) {}
    output[0] = i;
    for (int i = 0; i < input[1]; i++) {} //~ warning: declared again
    output[1] = i;
}

//! case local_shared_by_cases
//! expect output: 7 2
[numthreads(1, 1, 1)] void main() {
    switch (input[0]) {
    case 1:
        int kept;
        break;
    case 3:
        kept = 7;
        output[0] = kept;
    }
    if (int difference = input[1] - input[0]) output[1] = difference;
}

//! case operations_that_give_places
//! expect output: 16 5 6 3
enum Bit { Low = 2, High = 4 };
void decrement(inout int value) { value--; }
BlendState ignored; //~ warning: effect syntax

[numthreads(1, 1, 1)] void main() {
    int a = input[0], b = input[1];
    (a += 5) *= 2;
    decrement(++b);
    Bit both = Low | High;
    int4 four = input[0];
    (int2)four = 0;
    output[0] = a;
    output[1] = b;
    output[2] = both;
    output[3] = four.x + four.y + four.z;
}

//! case constructor_as_a_loop_condition
//! expect output: 3
[numthreads(1, 1, 1)] void main() {
    for (int left = input[0]; bool(left); left--) output[0]++;
}
