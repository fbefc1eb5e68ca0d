//! flags: -WX
RWStructuredBuffer<float> output;

//! case what_dxc_takes_stays_a_warning
//! validate
float scale = 2; //~ warning: the host supplies `scale`

[numthreads(1, 1, 1)]
void main() { output[0] = scale; }

//! case unless_it_is_named
//! flags: -Werror=vk-ignored-features
float scale = 2; //~ error: the host supplies `scale`

[numthreads(1, 1, 1)]
void main() { output[0] = scale; }

//! case a_pragma_keeps_a_warning
//! expect output: 1
#pragma dxc diagnostic warning "-Wconversion"

[numthreads(1, 1, 1)]
void main() { output[0] = float2(1, 2); } //~ warning: truncation
