// Under DirectX packing, `after` and `last` sit in the padding of what precedes them.
cbuffer Packed {
    float weights[2];
    float after;
    float3x3 basis;
    float last;
    half small;
};
RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void main() { result[0] = weights[1] + after + basis._m22 + last + small; }
