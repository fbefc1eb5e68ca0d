// Early returns and a discard are inlined into the step of a loop that has several ways there.
//! flags: -fspv-target-env=vulkan1.1
//! set input: 0 1 2 3 4 5
//! expect SV_Target0: 7 0 0 0
StructuredBuffer<int> input;

int next(int i) {
    switch (input[i]) {
    case 0: return 1;
    case 9: discard;
    default: return i + 1;
    }
}

[shader("pixel")]
float4 main() : SV_Target {
    int sum = 0;
    for (int i = 0; i < input[5]; i = next(i)) {
        if (i == 3) continue;
        sum += input[i];
    }
    return float4(sum, 0, 0, 0);
}
