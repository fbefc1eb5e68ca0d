// Adds each number to the next one, which the last does not have.
StructuredBuffer<float> numbers;
RWStructuredBuffer<float> sums;

[numthreads(4, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    float sum = numbers[i] + numbers[i + 1];
    assert(sum < 6);
    if (i == 0) printf("%g + %g = %g", numbers[0], numbers[1], sum);
    sums[i] = sum;
}
