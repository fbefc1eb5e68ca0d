// <vk/opcode_selector.h>: arithmetic and conversions by inline SPIR-V, whose opcodes follow from the components.
#pragma once
#include <type_traits>
#include <vk/spirv.h>

namespace vk {
namespace util {

template <uint Opcode, typename Result, typename Operand>
[[vk::ext_instruction(Opcode)]] Result __unary(Operand operand);

template <uint Opcode, typename Result, typename Right>
[[vk::ext_instruction(Opcode)]] Result __binary(Result left, Right right);

// The choice for a float, a signed integer or an unsigned one.
template <typename Component, uint Float, uint Signed, uint Unsigned>
static const uint __by_kind = hlsl::__is_unsigned<Component>::value ? Unsigned
    : hlsl::__is_signed_integer<Component>::value ? Signed : Float;

template <typename Component> struct ArithmeticSelector {
    template <typename T> static T Negate(T a) { return __unary<__by_kind<Component, 127, 126, 126>, T>(a); }
    template <typename T> static T Add(T a, T b) { return __binary<__by_kind<Component, 129, 128, 128> >(a, b); }
    template <typename T> static T Sub(T a, T b) { return __binary<__by_kind<Component, 131, 130, 130> >(a, b); }
    template <typename T> static T Mul(T a, T b) { return __binary<__by_kind<Component, 133, 132, 132> >(a, b); }
    template <typename T> static T Div(T a, T b) { return __binary<__by_kind<Component, 136, 135, 134> >(a, b); }
};

// A scalar, vector or cooperative matrix like `T`, of other components.
template <typename T, typename Component> struct __with_component { typedef Component type; };
template <typename T, int Count, typename Component>
struct __with_component<vector<T, Count>, Component> { typedef vector<Component, Count> type; };
template <uint Opcode, typename T, typename A, typename B, typename C, typename D, typename Component>
struct __with_component<SpirvOpaqueType<Opcode, T, A, B, C, D>, Component> {
    typedef SpirvOpaqueType<Opcode, Component, A, B, C, D> type;
};

template <typename From, typename To> struct ConversionSelector {
    static const uint COPY = 83, BITCAST = 124, ZERO_EXTEND = 113, SIGN_EXTEND = 114;
    static const bool IS_AS_WIDE = sizeof(From) == sizeof(To);
    static const uint BETWEEN_INTEGERS = hlsl::is_same<From, To>::value ? COPY
        : IS_AS_WIDE ? BITCAST
        : sizeof(From) < sizeof(To) ? __by_kind<From, 0, SIGN_EXTEND, ZERO_EXTEND> : SIGN_EXTEND;
    static const uint OPCODE = __by_kind<From,
        __by_kind<To, (IS_AS_WIDE ? COPY : /* OpFConvert */ 115), /* OpConvertFToS */ 110, /* OpConvertFToU */ 109>,
        __by_kind<To, /* OpConvertSToF */ 111, BETWEEN_INTEGERS, BETWEEN_INTEGERS>,
        __by_kind<To, /* OpConvertUToF */ 112, BETWEEN_INTEGERS, BETWEEN_INTEGERS> >;

    template <typename Result, typename Operand> static Result Convert(Operand operand) {
        // Zero extension gives only unsigned integers.
        if (OPCODE == ZERO_EXTEND && hlsl::is_signed<To>::value) {
            if (sizeof(To) == 8) return __through<uint64_t, Result>(operand);
            else return __through<uint, Result>(operand);
        } else {
            return __unary<OPCODE, Result>(operand);
        }
    }

    template <typename Unsigned, typename Result, typename Operand> static Result __through(Operand operand) {
        typedef typename __with_component<Result, Unsigned>::type Extended;
        return __unary<BITCAST, Result>(__unary<ZERO_EXTEND, Extended>(operand));
    }
};

}
}
