//! validate
RWStructuredBuffer<int> o;

//! case what is never set
void unset(out int a, out int b) { a = 1; } //~ warning: before anything sets its output `b`
void early(out int a) { if (o[0]) return; a = 1; } //~ warning: before anything sets its output `a`
void added(out int a) { a += 1; } //~ warning: `a` is read before
void meant([maybe_unused] out int a) {}
void passed_on(out int a) { meant(a); }

[numthreads(1, 1, 1)] void main() {
    int never, sometimes, next_time, by_call;
    int own = own + 1; //~ warning: `own` is read before
    if (o[0]) sometimes = 1;
    for (int i = 0; i < o[1]; i++) {
        if (i > 0) o[2] = next_time;
        next_time = i;
    }
    InterlockedAdd(o[0], 1, by_call);
    o[3] = sometimes + by_call + never; //~ warning: `never` is read before
}

//! case text that misleads
#define EITHER(a, b, c) a && b || c
enum Side { Left, Right };
[numthreads(1, 1, 1)] void main() {
    if (o[0] = 1) o[1] = 1; //~ warning: this condition assigns
    if ((o[0] = 1)) o[1] = 1;
    if (o[0]); //~ warning: this `;` is all
    if (o[0]) if (o[1]) o[2] = 1; else o[2] = 2; //~ warning: belongs to this inner `if`
    o[0] = o[1] & o[2] == 1; //~ warning: comparison is done before
    o[0] = o[1] << o[2] + 1; //~ warning: before the shift
    o[0] = o[1] && o[2] || o[3]; //~ warning: `&&` is done before
    o[0] = (o[1] && o[2]) || o[3] & (o[2] == 1);
    o[0] = EITHER(o[1], o[2], o[3]);
    o[0] == 1; //~ warning: comparison is not used
    o[0] + 1; //~ warning: value is not used
    o[0] = 1.5; //~ warning: 1.5 becomes 1
    switch ((Side)o[0]) { case Left: o[1] = 1; } //~ warning: no case for `Right`
}

//! case a position that is never written
struct Vertex { float4 position : SV_Position; float2 uv : UV; };
void place(inout Vertex vertex) { vertex.position = 1; }
Vertex forgets() { Vertex v; v.uv = 0; return v; } //~ warning: nothing writes `SV_Position`
void ignores(out float4 position : SV_Position) {} //~ warning: nothing writes `SV_Position`
Vertex delegates() { Vertex v; v.uv = 0; place(v); return v; }

//! case extensions are silent
//! warnings: none
namespace a::b { static_assert(true, ""); }
[numthreads(1, 1, 1)] void main() { o[0] = static_cast<signed int>(1); }

//! case unless they are asked for
//! flags: -Wportability
namespace a::b {} //~ warning: DXC does not take `namespace a::b`
namespace {} //~ warning: a namespace without a name
static_assert(true, ""); //~ warning: `static_assert`
template <typename T> struct Box { T value; };
struct Crate : public Box<int> {}; //~ warning: `public` before a base
Box<Box<int>> operator-(Crate c); //~ warning: `>>` after
//~^ warning: an operator outside a struct
Texture2D first, second;
[numthreads(1, 1, 1)] void main() {
    o[0] = static_cast<int>(1); //~ warning: `static_cast`
    signed int x = 1; //~ warning: `signed`
    assert(x); //~ warning: `assert`
    first = second; //~ warning: assigning to a global resource
}
