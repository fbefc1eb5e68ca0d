// `discard` drops the pixel from any depth, even from a call in the step of a loop.
//! target: 4x1
//! expect SV_Target0: 1 1 1 1 | 0 0 0 0 | 1 1 1 1 | 0 0 0 0
int next(int i, int x) {
    if (x == 3) discard;
    return i + 1;
}

float4 main(float4 position : SV_Position) : SV_Target {
    int x = position.x;
    for (int i = 0; i < x; i = next(i, x)) {
        if (x == 2) continue;
        if (x == 1) discard;
    }
    return 1;
}

//! case kill
//! contains: OpKill
//! case demote
//! flags: -fspv-target-env=vulkan1.3
//! contains: OpDemoteToHelperInvocation
//! lacks: OpKill
