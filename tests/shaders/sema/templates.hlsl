//! set input: 3 5
StructuredBuffer<int> input;
RWStructuredBuffer<int> output;

//! case deduction
//! expect output: 6 8 3 4 2 3
template <typename T> T twice(T value) { return value + value; }
template <typename T, int N> T sum(vector<T, N> v) {
    T total = 0;
    for (int i = 0; i < N; i++) total += v[i];
    return total;
}
template <typename T, uint N> uint count(T values[N]) { return N; }
template <typename T, int R, int C> int columns(matrix<T, R, C> m) { return C; }
template <typename T> using Pair = vector<T, 2>;
template <typename T> uint width(Pair<T> pair) { return sizeof(T) / 2; }
template <typename T> T first(StructuredBuffer<T> buffer) { return buffer[0]; }

[numthreads(1, 1, 1)] void main() {
    float three[3] = {1, 2, 3};
    output[0] = twice(input[0]);
    output[1] = sum(int2(input[0], input[1]));
    output[2] = count(three);
    output[3] = columns((float2x4)0);
    output[4] = width(float2(1, 2));
    output[5] = first(input);
}

//! case function_specializations
//! expect output: 1 2 3 4 5
template <typename T> int kind(T value) { return 1; }
template <> int kind<float>(float value) { return 2; }
template <typename T, int N> int kind(vector<T, N> value) { return 3; }
template <typename T> int kind(vector<T, 4> value) { return 4; }
int kind(bool value) { return 5; }

[numthreads(1, 1, 1)] void main() {
    output[0] = kind(input[0]);
    output[1] = kind(1.5);
    output[2] = kind(int2(1, 2));
    output[3] = kind(int4(1, 2, 3, 4));
    output[4] = kind(true);
}

//! case partial_specializations
//! expect output: 0 1 2 3 4 120
template <typename A, typename B = int> struct Sort { static const int value = 0; };
template <typename A> struct Sort<A, A> { static const int value = 1; };
template <typename A, int N> struct Sort<vector<A, N>, bool> { static const int value = 2; };
template <typename A, int N> struct Sort<A[N], bool> { static const int value = N; };
template <> struct Sort<float, float> { static const int value = 4; };
template <int N> struct Factorial { static const int value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static const int value = 1; };

[numthreads(1, 1, 1)] void main() {
    output[0] = Sort<uint>::value;
    output[1] = Sort<int>::value;
    output[2] = Sort<float3, bool>::value;
    output[3] = Sort<float[3], bool>::value;
    output[4] = Sort<float, float>::value;
    output[5] = Factorial<5>::value;
}

//! case substitution_failure
//! expect output: 10 20 1 0
template <bool Condition, typename T = void> struct EnableIf {};
template <typename T> struct EnableIf<true, T> { using Type = T; };
template <typename T> typename EnableIf<sizeof(T) == 4, int>::Type size(T value) { return 10; }
template <typename T> typename EnableIf<sizeof(T) != 4, int>::Type size(T value) { return 20; }
template <typename T, typename = void> struct IsWide { static const bool value = false; };
template <typename T> struct IsWide<T, typename EnableIf<(sizeof(T) > 8)>::Type> { static const bool value = true; };

[numthreads(1, 1, 1)] void main() {
    output[0] = size(input[0]);
    output[1] = size(float2(0, 0));
    output[2] = IsWide<float3>::value;
    output[3] = IsWide<float>::value;
}

//! case members_outside
//! expect output: 8 7 15 99 5
template <typename T> struct Box {
    T held;
    static T spare;
    T plus(T more);
    template <typename U> U times(U factor);
    int tag() { return 0; }
    void unused() { held.no_such_member(); }
};
template <typename T> T Box<T>::spare = 7;
template <typename T> T Box<T>::plus(T more) { return held + more; }
template <typename T> template <typename U> U Box<T>::times(U factor) { return held * factor; }
template <> int Box<uint>::tag() { return 99; }
template <typename T> T later(T value);

[numthreads(1, 1, 1)] void main() {
    Box<int> box = {input[0]};
    Box<uint> other = {0};
    output[0] = box.plus(input[1]);
    output[1] = Box<int>::spare;
    output[2] = box.times(input[1]);
    output[3] = other.tag() + box.tag();
    output[4] = later(input[1]);
}
template <typename U> U later(U value) { return value; }

//! case lookup_at_the_definition
//! expect output: 1 3
int pick(float value) { return 1; }
template <typename T> int relay(T value) { return pick(value); }
int pick(int value) { return 2; }
namespace late {
struct Tag { int unused; };
int pick(Tag tag) { return 3; }
}

[numthreads(1, 1, 1)] void main() {
    output[0] = relay(input[0]);
    output[1] = relay((late::Tag)0);
}

//! case variables_and_lazy_instances
//! expect output: 0 1 4
template <typename A, typename B> static const bool same = false;
template <typename A> static const bool same<A, A> = true;
template <int N> struct Endless { using Next = Endless<N + 1>; static const int value = N; };

[numthreads(1, 1, 1)] void main() {
    output[0] = same<int, uint>;
    output[1] = same<float2, vector<float, 2> >;
    output[2] = Endless<2>::Next::Next::value;
}

//! case index_ruled_out_by_a_constant
//! expect output: 8
template <int N> int total(vector<int, N> v) {
    int sum = v[0] + v[1];
    if (N > 2) sum += v[2];
    return sum + (N > 3 ? v[3] : 0);
}
[numthreads(1, 1, 1)] void main() { output[0] = total(int2(input[0], input[1])); }

//! case templates_as_arguments
//! expect output: 3 12 4
template <typename T> struct Box { T held; };
template <template <typename> class Holder, typename T> struct Twice { Holder<T> first, second; };
template <typename Whole, typename U> struct Rebind;
template <template <typename> class Holder, typename T, typename U> struct Rebind<Holder<T>, U> { using Type = Holder<U>; };

[numthreads(1, 1, 1)] void main() {
    Twice<Box, int> twice = {input[0], input[1]};
    output[0] = twice.first.held;
    output[1] = sizeof(Rebind<Box<int>, float3>::Type);
    output[2] = sizeof(twice.second);
}

//! case variable_templates_among_arguments
//! expect output: 5 1 0
template <typename T> struct Traits { using Scalar = T; };
template <typename T> static const uint bytes = sizeof(T);
template <uint N, bool B> struct Pair { static const uint value = N + B; };
template <typename T> struct IsConst { static const bool value = false; };
template <typename T> struct IsConst<const T> { static const bool value = true; };

[numthreads(1, 1, 1)] void main() {
    const int fixed = input[0];
    int loose = input[1];
    output[0] = Pair<bytes<typename Traits<float>::Scalar>, bytes<int> == 4 && true>::value;
    output[1] = IsConst<decltype(fixed)>::value;
    output[2] = IsConst<decltype(loose)>::value;
}
