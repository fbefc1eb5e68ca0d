// <vk/khr/cooperative_matrix.h>: matrices that the threads of a scope hold and multiply together.
// Every thread of the scope must make each call, with the same arguments but for `Get` and `Set`.
#pragma once
#if __SPIRV_MINOR_VERSION__ < 6
#error cooperative matrices need Vulkan 1.3, not an older one or wgpu
#endif
#include <vk/opcode_selector.h>

namespace vk {
namespace khr {

// The instructions, by their opcodes. A `Place` is an element of a buffer, and a `Pointer` leads to shared memory.
#define __OP(opcode) [[vk::ext_instruction(opcode)]]
#define __ACCESS CooperativeMatrixLayout layout, uint stride, [[vk::ext_literal]] uint access
template <typename M, typename Place> __OP(4457) M __load([[vk::ext_reference]] Place first, __ACCESS);
template <typename M, typename Place> __OP(4457) M __load([[vk::ext_reference]] Place first, __ACCESS, Scope visible);
template <typename M, typename Pointer> __OP(4457) M __load_shared(Pointer first, __ACCESS, Scope visible);
template <typename M, typename Place> __OP(4458) void __store([[vk::ext_reference]] Place first, M all, __ACCESS);
template <typename M, typename Place> __OP(4458) void __store([[vk::ext_reference]] Place first, M all, __ACCESS, Scope available);
template <typename M, typename Pointer> __OP(4458) void __store_shared(Pointer first, M all, __ACCESS, Scope available);
template <typename A, typename B, typename C> __OP(4459) C __multiply_add(A a, B b, C c, [[vk::ext_literal]] uint operands);
template <typename Pointer, typename M> __OP(65) Pointer __element([[vk::ext_reference]] M all, uint index);
template <typename Pointer, typename T> __OP(62) void __write(Pointer target, T value);
#undef __ACCESS
#undef __OP

static const uint __MAKES_VISIBLE = MemoryAccessNonPrivatePointerMask | MemoryAccessMakePointerVisibleMask;
static const uint __MAKES_AVAILABLE = MemoryAccessNonPrivatePointerMask | MemoryAccessMakePointerAvailableMask;

template <typename ComponentType, Scope scope, uint rows, uint columns, CooperativeMatrixUse use>
class CooperativeMatrix {
    typedef SpirvOpaqueType</* OpTypeCooperativeMatrixKHR */ 4456, ComponentType, integral_constant<uint, scope>,
        integral_constant<uint, rows>, integral_constant<uint, columns>, integral_constant<uint, use> > SpirvMatrixType;
    typedef util::ArithmeticSelector<ComponentType> __Each;
    typedef __Pointer<(StorageClass)/* Function */ 7, ComponentType> __Element;
    static const bool hasSignedIntegerComponentType = hlsl::__is_signed_integer<ComponentType>::value;

    [[vk::ext_capability(/* CooperativeMatrixKHR */ 6022), vk::ext_capability(/* VulkanMemoryModel */ 5345)]]
    SpirvMatrixType _matrix;

    static CooperativeMatrix __of(SpirvMatrixType value) {
        CooperativeMatrix wrapped = { value };
        return wrapped;
    }

    static CooperativeMatrix Splat(ComponentType value) {
        return __of(util::__unary</* OpCompositeConstruct */ 80, SpirvMatrixType>(value));
    }

    template <typename Other> CooperativeMatrix<Other, scope, rows, columns, use> cast() {
        typedef CooperativeMatrix<Other, scope, rows, columns, use> Cast;
        typedef util::ConversionSelector<ComponentType, Other> Conversion;
        return Cast::__of(Conversion::template Convert<typename Cast::SpirvMatrixType>(_matrix));
    }

    // Element by element.
    CooperativeMatrix negate() { return __of(__Each::Negate(_matrix)); }
    CooperativeMatrix operator+(CooperativeMatrix right) { return __of(__Each::Add(_matrix, right._matrix)); }
    CooperativeMatrix operator-(CooperativeMatrix right) { return __of(__Each::Sub(_matrix, right._matrix)); }
    CooperativeMatrix operator*(CooperativeMatrix right) { return __of(__Each::Mul(_matrix, right._matrix)); }
    CooperativeMatrix operator/(CooperativeMatrix right) { return __of(__Each::Div(_matrix, right._matrix)); }
    CooperativeMatrix operator*(ComponentType factor) {
        return __of(util::__binary</* OpMatrixTimesScalar */ 143>(_matrix, factor));
    }

    // The elements that this thread holds. Which those are is up to the device.
    static uint GetLength() {
        SpirvMatrixType any;
        return util::__unary</* OpCooperativeMatrixLengthKHR */ 4460, uint>(any);
    }
    ComponentType Get(uint index) {
        SpirvMatrixType copy = _matrix;
        return util::__unary</* OpLoad */ 61, ComponentType>(__element<__Element>(copy, index));
    }
    void Set(ComponentType value, uint index) {
        SpirvMatrixType copy = _matrix;
        __write(__element<__Element>(copy, index), value);
        _matrix = copy;
    }

    // `index` and `stride` count elements of the memory. Each comes with and without flags of `MemoryAccessMask`.
#define __BOTH(result, name, parameters, arguments, body) \
    template <uint access, CooperativeMatrixLayout layout, typename T> result name parameters { return body; } \
    template <CooperativeMatrixLayout layout, typename T> result name parameters { return name<0, layout, T> arguments; }

    __BOTH(static CooperativeMatrix, Load, (StructuredBuffer<T> data, uint index, uint stride), (data, index, stride),
        __of(__load<SpirvMatrixType>(data[index], layout, stride, access)))
    __BOTH(static CooperativeMatrix, Load, (RWStructuredBuffer<T> data, uint index, uint stride), (data, index, stride),
        __of(__load<SpirvMatrixType>(data[index], layout, stride, access)))
    __BOTH(static CooperativeMatrix, CoherentLoad, (RWStructuredBuffer<T> data, uint index, uint stride), (data, index, stride),
        __of(__load<SpirvMatrixType>(data[index], layout, stride, access | __MAKES_VISIBLE, ScopeQueueFamily)))
    __BOTH(static CooperativeMatrix, Load, (WorkgroupSpirvPointer<T> data, uint stride), (data, stride),
        __of(__load_shared<SpirvMatrixType>(data, layout, stride, access | __MAKES_VISIBLE, ScopeWorkgroup)))
    __BOTH(void, Store, (RWStructuredBuffer<T> data, uint index, uint stride), (data, index, stride),
        __store(data[index], _matrix, layout, stride, access))
    __BOTH(void, CoherentStore, (RWStructuredBuffer<T> data, uint index, uint stride), (data, index, stride),
        __store(data[index], _matrix, layout, stride, access | __MAKES_AVAILABLE, ScopeQueueFamily))
    __BOTH(void, Store, (WorkgroupSpirvPointer<T> data, uint stride), (data, stride),
        __store_shared(data, _matrix, layout, stride, access | __MAKES_AVAILABLE, ScopeWorkgroup))
#undef __BOTH
};

template <typename T, Scope scope, uint rows, uint columns>
using CooperativeMatrixA = CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixAKHR>;
template <typename T, Scope scope, uint rows, uint columns>
using CooperativeMatrixB = CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixBKHR>;
template <typename T, Scope scope, uint rows, uint columns>
using CooperativeMatrixAccumulator = CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixAccumulatorKHR>;

// `a * b + c`. The low four flags say that the components of each matrix are signed.
#define __PRODUCT(name, flags) \
    template <typename T, Scope scope, uint rows, uint columns, uint inner> \
    CooperativeMatrixAccumulator<T, scope, rows, columns> name(CooperativeMatrixA<T, scope, rows, inner> a, \
        CooperativeMatrixB<T, scope, inner, columns> b, CooperativeMatrixAccumulator<T, scope, rows, columns> c) { \
        const uint signs = hlsl::__is_signed_integer<T>::value ? 15 : 0; \
        return c.__of(__multiply_add(a._matrix, b._matrix, c._matrix, signs | flags)); \
    }
__PRODUCT(cooperativeMatrixMultiplyAdd, 0)
__PRODUCT(cooperativeMatrixSaturatingMultiplyAdd, CooperativeMatrixOperandsSaturatingAccumulationKHRMask)
#undef __PRODUCT

}
}
