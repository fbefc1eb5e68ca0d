// Names and comments that mean something to Rust or rustdoc.

// ```
// compile_error!("a code fence became a doctest");
// ```
//
//     panic!("so did an indented line");
// */ pub fn escaped() {} /* [a link] <b> https://example.com
// - a list
//   that goes on
// and on
struct Option { float4 self; float type; float New; uint _; bool crate; };

/* ~~~
   "quotes" and a backslash \ and a brace {
   ~~~ */
struct Result { Option Some; half None[3]; double super; bool3 match; };

struct Default {};
struct From { uint New : 1; uint fn : 31; int64_t all : 64; };
struct u32 { float item; float other[2]; float init; float value; };
enum mode { Self, type, device };

enum Switch : bool { Off, On };
static const Switch initial = On;

namespace core { namespace mem {
    struct Copy { mode mode; row_major int2x3 loop; };
    static const float size_of = 3.14159265;
} }

template <typename T, int N> struct Pair { T first[N]; };

// Constants that are spelt as these fields are.
static const int _1 = 1, _ = 2;
struct Numbered { float _1; uint __ : 4; };
StructuredBuffer<Numbered> numbered;

static const int requirements = -2147483647 - 1;
static const mode fallback = type;
static const half3 tiny = half3(1, 0.5, 6e-8);
static const double2x2 wide[2] = { 1, 2, 3, 4, 5, 6, 7, 8 };

cbuffer Box { Result result; u32 word; core::mem::Copy copy; Pair<float2, 2> pair; };
StructuredBuffer<u32> bindings;
StructuredBuffer<Result> set;
StructuredBuffer<core::mem::Copy> impl;
RWStructuredBuffer<From> async;
Texture2D mod;

[[vk::constant_id(0)]] const bool bytes = false;
[[vk::constant_id(1)]] const int ref = 0;

// # Safety
[numthreads(1, 1, 1)]
void move() { async[0].fn = bytes ? ref : word.item; }
