RWStructuredBuffer<float> output;

//! case buffer
[numthreads(1, 1, 1)]
void main() {
    RWStructuredBuffer<int> nothing;
    nothing[1] = 1; //~ error: this buffer is used before anything is assigned to it
}

//! case texture
SamplerState smooth;
[numthreads(1, 1, 1)]
void main() {
    Texture2D<float> nothing;
    output[0] = nothing.SampleLevel(smooth, 0.5, 0); //~ error: used before anything is assigned to it
}

//! case under_dxc_conventions
//! flags: --conventions=dxc
[numthreads(1, 1, 1)]
void main() {
    Texture2D<float> nothing;
    output[0] = nothing[uint2(0, 0)]; //~ error: used before anything is assigned to it
}
