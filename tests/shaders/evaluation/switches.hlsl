// Cases fall through, and share their declarations.
#include "put.hlsli"

int classify(int x) {
    int sum = 0;
    switch (x) {
    case -1:
        sum += 1;
    default:
        sum += 10;
    case 2:
    case 3:
        sum += 100;
        if (x == 3) break;
        sum += 1000;
        break;
    case 4:
        return 4;
    }
    return sum;
}

int shared_local(int x) {
    switch (x) {
    case 0:
        int first, second;
        first = 5;
        second = 6;
        x = first;
    case 1:
        second = x + 1;
        return second;
    }
    return -1;
}

[numthreads(1, 1, 1)]
void main() {
    for (int x = -1; x < n(5); ++x) put(classify(x));
    //! expect output: 1111 1110 1110 1100 100 4
    put3(int3(shared_local(n(0)), shared_local(n(1)), shared_local(n(2))));
    //! expect output: 6 2 -1
    for (int i = 0; i < n(3); ++i) {
        switch (i) {
        case 0: continue;
        case 1: break;
        default: put(50);
        }
        put(i);
    }
    //! expect output: 1 50 2
    switch (n(1)) {}
}
