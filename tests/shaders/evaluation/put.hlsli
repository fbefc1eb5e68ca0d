// `put` appends the components of its argument to `output`. `n(x)` is `x`, but only at run time.
StructuredBuffer<int> zeros;
RWStructuredBuffer<float> output;
static uint written;

int n(int x) { return x + zeros[0]; }
void put(float x) { output[written++] = x; }
void put2(float2 v) { put(v.x); put(v.y); }
void put3(float3 v) { put2(v.xy); put(v.z); }
void put4(float4 v) { put3(v.xyz); put(v.w); }
