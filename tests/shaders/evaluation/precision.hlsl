// `precise` reaches back from wherever it is written, and minimum precision marks arithmetic.
//! set data: 2 3 4
//! expect data: 10
#ifndef LOCAL
#define LOCAL
#endif
#ifndef FIELD
#define FIELD
#endif
#ifndef PARAMETER
#define PARAMETER
#endif
#ifndef OUTPUT
#define OUTPUT
#endif
#ifndef RESULT
#define RESULT
#endif
#ifndef NUMBER
#define NUMBER float
#endif

RWStructuredBuffer<float> data;
struct Box { FIELD float held; };

RESULT float through(PARAMETER float x) { return x; }
void copy(float x, OUTPUT out float y) { y = x; }

[numthreads(1, 1, 1)]
void main() {
    NUMBER a = NUMBER(data[0]), b = NUMBER(data[1]), c = NUMBER(data[2]);
    float sum = a * b + c;
    LOCAL float named = sum;
    Box box;
    box.held = through(named);
    copy(box.held, data[0]);
}

//! case none
//! lacks: NoContraction
//! lacks: RelaxedPrecision
//! case local
//! flags: -DLOCAL=precise
//! count 2: NoContraction
//! case field
//! flags: -DFIELD=precise
//! count 2: NoContraction
//! case parameter
//! flags: -DPARAMETER=precise
//! count 2: NoContraction
//! case output
//! flags: -DOUTPUT=precise
//! count 2: NoContraction
//! case result
//! flags: -DRESULT=precise
//! count 2: NoContraction
//! case minimum
//! flags: -DNUMBER=min16float
//! contains: RelaxedPrecision
