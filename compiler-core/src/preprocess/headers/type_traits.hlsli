// <type_traits>: questions about types.
#pragma once
#if __HLSL_VERSION >= 2021

namespace hlsl {

template <bool Answer> struct __answer { static const bool value = Answer; };

template <typename A, typename B> struct is_same : __answer<false> {};
template <typename A> struct is_same<A, A> : __answer<true> {};

template <typename T, typename A, typename B, typename C = B>
struct __is_among : __answer<is_same<T, A>::value || is_same<T, B>::value || is_same<T, C>::value> {};

#if __HLSL_ENABLE_16_BIT
template <typename T> struct __is_unsigned : __is_among<T, uint16_t, uint, uint64_t> {};
template <typename T> struct __is_signed_integer : __is_among<T, int16_t, int, int64_t> {};
#else
template <typename T> struct __is_unsigned : __is_among<T, uint, uint64_t> {};
template <typename T> struct __is_signed_integer : __is_among<T, int, int64_t> {};
#endif

// True for all but the unsigned scalars.
template <typename T> struct is_signed : __answer<!__is_unsigned<T>::value> {};

template <typename T>
struct is_arithmetic
    : __answer<__is_unsigned<T>::value || __is_signed_integer<T>::value || __is_among<T, half, float, double>::value> {};

template <typename T> struct strip_vector_type { typedef T type; };
template <typename T, int Count> struct strip_vector_type<vector<T, Count> > { typedef T type; };

template <typename T> struct is_vector : __answer<!is_same<T, typename strip_vector_type<T>::type>::value> {};

// A scalar counts too.
template <typename T> struct is_arithmetic_vector : is_arithmetic<typename strip_vector_type<T>::type> {};

}

#endif
