float root(float x) {
    return sqrt(x);
}

float brightness(float x) {
    if (x < 0) {
        printf("%.1f is negative: %v2d", x, int2(-1, 2));
    }
    return 2 * root(x);
}

float unused(float x) {
    return -x;
}
