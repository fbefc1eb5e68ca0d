struct Material {
    float : register(b0); //~ error: only a bit-field can do without a name
    uint : 3;
    uint kind : 5;
};

[numthreads(1, 1, 1)]
void main() {}
