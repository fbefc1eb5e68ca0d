//! set input: 3 5
StructuredBuffer<uint> input;
RWStructuredBuffer<uint> output;

//! case decltype is a scope and evaluates nothing
//! expect output: 7 4 7 6
template <typename T> T declval();
struct Gauge {
    typedef uint2 Reading;
    static const uint LIMIT = 7;
    Reading read(inout uint cursor);
    uint lend([[vk::ext_reference]] inout uint cursor);
};
typedef __decltype(declval<Gauge>().read(declval<Gauge>().lend(declval<uint>()))) Read;

[numthreads(1, 1, 1)] void main() {
    Gauge gauge;
    __decltype(gauge)::Reading pair = Read(input[0], 1);
    output[0] = __decltype(gauge)::LIMIT;
    output[1] = pair.x + pair.y;
    output[2] = (__decltype(gauge)::LIMIT);
    output[3] = ((typename __decltype(gauge)::Reading)input[0]).y * 2;
}

//! case types of functions
//! expect output: 0 8 12 1 3
template <typename T> struct Bytes { static const uint value = 0; };
template <typename R> struct Bytes<R()> { static const uint value = 1; };
template <typename R, typename A> struct Bytes<R(A)> { static const uint value = sizeof(R) + sizeof(A); };
template <uint N> struct Number { static const uint value = N; };

[numthreads(1, 1, 1)] void main() {
    output[0] = Bytes<float(int, int)>::value;
    output[1] = Bytes<float(int)>::value;
    output[2] = Bytes<uint2(float named)>::value;
    output[3] = Bytes<void()>::value;
    output[4] = Number<uint(3)>::value;
}

//! case parts of an inline type are deduced
//! expect output: 5349 8
template <uint Class, typename T> using Pointer = vk::SpirvOpaqueType<32, vk::Literal<vk::integral_constant<uint, Class> >, T>;
template <typename T> struct Parts;
template <uint Class, typename T> struct Parts<Pointer<Class, T> > { static const uint2 value = uint2(Class, sizeof(T)); };

[numthreads(1, 1, 1)] void main() {
    output[0] = Parts<Pointer<5349, float2> >::value.x;
    output[1] = Parts<Pointer<5349, float2> >::value.y;
}

//! case declarations that come early or twice
//! expect output: 6 5 9 11
template <typename T> using Two = vector<T, 2>;
template <typename U> using Two = vector<U, 2>;
typedef struct Link LinkType;
struct Link {
    static const uint COUNT = 2;
    static const Link FIRST;
    static const uint STEPS[COUNT];
    uint next;
};
const Link Link::FIRST = { 9 };
const uint Link::STEPS[COUNT] = { 10, 11 };

[numthreads(1, 1, 1)] void main() {
    uint doubled(uint);
    LinkType link = { Two<uint>(input[0], input[1]).y };
    output[0] = doubled(input[0]);
    output[1] = link.next;
    output[2] = Link::FIRST.next;
    output[3] = Link::STEPS[input[0] - 2];
}
uint doubled(uint x) { return 2 * x; }

//! case an alias cannot change
template <typename T> using Two = vector<T, 2>;
template <typename T> using Two = vector<T, 3>; //~ error: defined twice
[numthreads(1, 1, 1)] void main() {}

//! case own functions beside those of ray tracing
//! validate
//! flags: -fspv-target-env=vulkan1.2
//! wgpu: refused
struct Data { uint value; };
void CallShader(inout Data data) { CallShader(0, data); }
void printf(uint value) { printf("%u", value); }
[shader("raygeneration")] void main() {
    Data data = { 1 };
    CallShader(data);
    printf(data.value);
}

//! case the trait headers
//! expect output: 1 0 1 0 1 1 0 5 7
#include <type_traits>
#include <vector_utils>
using namespace hlsl;
template <typename T> typename enable_if<is_vector<T>::value, uint>::type last(T v) { return v.y; }
template <typename T> typename enable_if<!is_vector<T>::value, uint>::type last(T v) { return 7; }

[numthreads(1, 1, 1)] void main() {
    output[0] = is_same<uint, dword>::value;
    output[1] = is_signed<uint64_t>::value;
    output[2] = is_arithmetic<half>::value;
    output[3] = is_arithmetic<bool>::value;
    output[4] = is_arithmetic_vector<int3>::value;
    output[5] = is_vector<float1>::value;
    output[6] = is_vector<float2x2>::value;
    output[7] = last(slice<1, 2>(uint4(0, input[0], input[1], 9)));
    output[8] = last(input[0]);
}

//! case sized suffixes and attribute tests
//! flags: -HV 202x
//! expect output: 4 8 25 1
[numthreads(1, 1, 1)] void main() {
    output[0] = sizeof(1.5f32);
    output[1] = sizeof(1.5F64);
    output[2] = 2.5f16 * 1e1f32;
#if __has_cpp_attribute(vk::binding) && !__has_cpp_attribute(nodiscard)
    output[3] = 1;
#endif
}

//! case a vector as the condition between scalars
//! flags: -HV 202x
//! expect output: 2
[numthreads(1, 1, 1)] void main() {
    output[0] = uint2(input[0], input[1]) > 4 ? 1 : 2; //~ warning: only the first component
}

//! case arguments that are expanded before they are joined
//! flags: -flegacy-macro-expansion
//! expect output: 12
#define ONE 1
#define JOIN(a, b) a##b
[numthreads(1, 1, 1)] void main() { output[0] = JOIN(ONE, 2); }

//! case what is wrong in every instance
template <typename T> T name(T x) { return x * missing; } //~ error: cannot find `missing`
template <typename T> struct Kind { Missing field; }; //~ error: cannot find `Missing`
template <typename T> void call() { absent(1); } //~ error: cannot find `absent`
template <typename T> void length() { T none[1 - 2]; } //~ error: at least 1
template <typename T> void keyword() { typename T::Inner<1> x; } //~ error: depends on a template's arguments
[numthreads(1, 1, 1)] void main() {}

//! case what an instance may mend
//! validate
template <typename T> void found_by_argument(T x) { later(x); }
template <typename T> struct Derived : T { uint get() { return inherited; } };
struct Outer {
    template <typename T> T early() { return (T)late; }
    uint late;
};
[numthreads(1, 1, 1)] void main() {}

//! case a method is told from a static one
//! expect output: 1 0
template <typename T, typename = int> struct IsStatic { static const bool value = false; };
template <typename T> struct IsStatic<T, __decltype(T::get())> { static const bool value = true; };
struct Shared { static int get(); };
struct Own { int get(); };
[numthreads(1, 1, 1)] void main() {
    output[0] = IsStatic<Shared>::value;
    output[1] = IsStatic<Own>::value;
}

//! case a literal in a pattern is converted to its parameter
//! expect chosen: 1 0 2 3 0
template <uint N, typename T> struct ByNumber { static const int value = 0; };
template <typename T> struct ByNumber<1, T> { static const int value = 1; };
template <typename T> struct ByNumber<65538, T> { static const int value = 2; };
template <bool B, typename T> struct ByTruth { static const int value = 0; };
template <typename T> struct ByTruth<1, T> { static const int value = 3; };
RWStructuredBuffer<int> chosen;
[numthreads(1, 1, 1)] void main() {
    chosen[0] = ByNumber<1, int>::value;
    chosen[1] = ByNumber<2, int>::value;
    chosen[2] = ByNumber<65538, int>::value;
    chosen[3] = ByTruth<true, int>::value;
    chosen[4] = ByTruth<false, int>::value;
}
