// A decoration on a typedef must not reach the variables of the type that it names.
//! lacks: RelaxedPrecision
//! set values: 1.0000001 0
//! expect values: 1.0000001 2.0000002
[[vk::ext_decorate(0)]] typedef float coarse; //~ warning: no effect on a typedef
RWStructuredBuffer<float> values;

[numthreads(1, 1, 1)]
void main() {
    float exact = values[0];
    values[1] = exact * 2;
}
