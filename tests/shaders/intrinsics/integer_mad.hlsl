//! set numbers: 3 -4 5
//! expect numbers: -7
//! lacks: NoContraction
RWStructuredBuffer<int> numbers;
[numthreads(1, 1, 1)] void main() { numbers[0] = mad(numbers[0], numbers[1], numbers[2]); }
