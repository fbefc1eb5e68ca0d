// Every family of intrinsics, in every shape, for one scalar in each variant.
//! wgpu: refused
//! validate
//! variant: -DS=double -DNO_TEXELS
//! variant: -DS=half -enable-16bit-types
//! variant: -DS=min16float
//! variant: -DS=int -DINTEGER
//! variant: -DS=uint -DINTEGER
//! variant: -DS=bool -DINTEGER
//! variant: -DS=min16int -DINTEGER
//! variant: -DS=int64_t -DINTEGER
//! variant: -DS=uint64_t -DINTEGER
//! variant: -DS=int16_t -DINTEGER -enable-16bit-types
//! variant: -DS=uint16_t -DINTEGER -enable-16bit-types
#ifndef S
#define S float
#endif
RWByteAddressBuffer data;
static uint at;
template <typename T> T get() { return data.Load<T>(at += 8); }
template <typename T> void put(T value) { data.Store<T>(at += 8, value); }

template <typename T> void anyShape() {
    T a = get<T>(), b = get<T>(), c = get<T>(), first, second;
    put(abs(a)); put(sign(a)); put(min(a, b)); put(max(a, b)); put(clamp(a, b, c)); put(mad(a, b, c));
    put(all(a)); put(any(a)); put(select(a < b, a, c)); put(mul(a, get<S>()));
    put(WaveActiveAllEqual(a)); put(WaveReadLaneAt(a, at)); put(WaveReadLaneFirst(a)); put(WaveMatch(a));
    put(WaveActiveSum(a)); put(WaveActiveMin(a)); put(WavePrefixProduct(a));
    put(QuadReadAcrossX(a)); put(QuadReadLaneAt(a, at)); put(NonUniformResourceIndex(a));
#ifdef INTEGER
    put(countbits(a)); put(firstbitlow(a)); put(firstbithigh(a)); put(reversebits(a));
    put(f16tof32(a)); put(asdouble(a, b)); put(WaveMultiPrefixBitOr(a, at));
#else
    put(saturate(a)); put(rcp(a)); put(fmod(a, b)); put(ldexp(a, b)); put(log10(a)); put(lerp(a, b, c));
    put(pow(a, b)); put(atan2(a, b)); put(smoothstep(a, b, c)); put(round(a)); put(f32tof16(a));
    put(isnan(a)); put(isinf(a)); put(isfinite(a)); put(isnormal(a)); put(ddx(a)); put(fwidth(a));
    put(modf(a, first)); put(frexp(a, second)); put(first); put(second);
    sincos(a, first, second);
    put(first); put(second);
    clip(a);
#endif
}

template <int N> void vectors() {
    typedef vector<S, N> T;
    anyShape<T>();
    T a = get<T>(), b = get<T>();
    put(dot(a, b)); put(length(a)); put(distance(a, b)); put(normalize(a)); put(reflect(a, b));
    put(refract(a, b, a.x)); put(faceforward(a, b, a)); put(cross(a.x, b.x)); put(lit(a.x, b.x, a.x));
}

template <int R, int C> void matrices() {
    typedef matrix<S, R, C> T;
    anyShape<T>();
    T a = get<T>();
    put(transpose(a)); put(determinant(a)); put(mul(a, transpose(a))); put(mul(transpose(a), a));
    put(mul(a, a[0])); put(mul(a[0], transpose(a)));
}

void textures(Texture2D<vector<S, 2> > plane, RWBuffer<S> texels, SamplerState state) {
    put(plane.Load(at)); put(plane.GatherGreen(state, 0.5)); put(texels[at]);
    texels[at] = get<S>();
}

Texture2D<vector<S, 2> > plane;
RWBuffer<S> texels;
SamplerState state;

[shader("pixel")]
void main() {
    anyShape<S>();
    vectors<1>(); vectors<3>();
    matrices<1, 1>(); matrices<1, 3>(); matrices<2, 1>(); matrices<3, 2>();
#ifndef NO_TEXELS
    textures(plane, texels, state);
#endif
}
