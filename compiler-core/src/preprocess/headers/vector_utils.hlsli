// <vector_utils>: `slice<First, Count>(v)` and `slice<Count>(v)` give a run of a vector's components.
#pragma once
#if __HLSL_VERSION >= 2021
#include <enable_if>

namespace hlsl {

template <int First, int Count, typename T, int Length>
typename enable_if<(First + Count <= Length), vector<T, Count> >::type slice(vector<T, Length> whole) {
    vector<T, Count> run = (vector<T, Count>)0;
    [unroll] for (int at = 0; at < Count; at++) run[at] = whole[First + at];
    return run;
}

template <int Count, typename T, int Length> vector<T, Count> slice(vector<T, Length> whole) {
    return slice<0, Count, T, Length>(whole);
}

}

#endif
