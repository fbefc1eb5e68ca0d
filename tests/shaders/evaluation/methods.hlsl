// A method works on its object itself, or on a copy of one that cannot be written.
#include "put.hlsli"

struct Counter {
    int count;
    int next() { return ++count; }
    int skip() { next(); return next(); }
    int add(inout int x) { count += 100; x += 1; return count; }
    float split(float x) { return modf(x, count); }
};
struct Named : Counter { int name; };

//! set fixed: 10
//! set changing: 20
StructuredBuffer<Counter> fixed;
RWStructuredBuffer<Counter> changing;

Counter starting_at(int count) { Counter made = { count }; return made; }

[numthreads(1, 1, 1)]
void main() {
    Named named = { n(1), 7 };
    put(named.skip());
    put(named.add(named.count));
    put2(int2(named.count, named.name));
    //! expect output: 3 103 4 7
    put(starting_at(n(5)).skip());
    //! expect output: 7
    put(changing[0].skip());
    //! expect output: 22
    //! expect changing: 22
    put(fixed[0].skip());
    put(fixed[0].split(n(5) / 2.0));
    put(fixed[0].count);
    //! expect output: 12 0.5 10
}
