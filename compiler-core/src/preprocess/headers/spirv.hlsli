// <vk/spirv.h>: names for the operands of inline SPIR-V, with the numbers of the SPIR-V specification.
#pragma once

namespace vk {

enum Scope {
    ScopeCrossDevice, ScopeDevice, ScopeWorkgroup, ScopeSubgroup, ScopeInvocation, ScopeQueueFamily,
    ScopeShaderCallKHR,
    ScopeQueueFamilyKHR = ScopeQueueFamily,
    ScopeMax = 0x7fffffff,
};

enum MemoryAccessMask {
    MemoryAccessMaskNone = 0,
    MemoryAccessVolatileMask = 1 << 0,
    MemoryAccessAlignedMask = 1 << 1,
    MemoryAccessNontemporalMask = 1 << 2,
    MemoryAccessMakePointerAvailableMask = 1 << 3,
    MemoryAccessMakePointerVisibleMask = 1 << 4,
    MemoryAccessNonPrivatePointerMask = 1 << 5,
    MemoryAccessAliasScopeINTELMaskMask = 1 << 16,
    MemoryAccessNoAliasINTELMaskMask = 1 << 17,
    MemoryAccessMakePointerAvailableKHRMask = MemoryAccessMakePointerAvailableMask,
    MemoryAccessMakePointerVisibleKHRMask = MemoryAccessMakePointerVisibleMask,
    MemoryAccessNonPrivatePointerKHRMask = MemoryAccessNonPrivatePointerMask,
};

enum StorageClass { StorageClassWorkgroup = 4 };

enum CooperativeMatrixUse {
    CooperativeMatrixUseMatrixAKHR, CooperativeMatrixUseMatrixBKHR, CooperativeMatrixUseMatrixAccumulatorKHR,
    CooperativeMatrixUseMax = 0x7fffffff,
};

enum CooperativeMatrixLayout {
    CooperativeMatrixLayoutRowMajorKHR, CooperativeMatrixLayoutColumnMajorKHR,
    CooperativeMatrixLayoutRowBlockedInterleavedARM = 4202, CooperativeMatrixLayoutColumnBlockedInterleavedARM,
    CooperativeMatrixLayoutMax = 0x7fffffff,
};

enum CooperativeMatrixOperandsMask {
    CooperativeMatrixOperandsMaskNone = 0,
    CooperativeMatrixOperandsMatrixASignedComponentsKHRMask = 1 << 0,
    CooperativeMatrixOperandsMatrixBSignedComponentsKHRMask = 1 << 1,
    CooperativeMatrixOperandsMatrixCSignedComponentsKHRMask = 1 << 2,
    CooperativeMatrixOperandsMatrixResultSignedComponentsKHRMask = 1 << 3,
    CooperativeMatrixOperandsSaturatingAccumulationKHRMask = 1 << 4,
};

#if __HLSL_VERSION >= 2021
template <uint Word> using __Literal = Literal<integral_constant<uint, Word> >;
template <StorageClass Class, typename T> using __Pointer = SpirvOpaqueType</* OpTypePointer */ 32, __Literal<Class>, T>;

template <typename T> using WorkgroupSpirvPointer = __Pointer<StorageClassWorkgroup, T>;

// A pointer to a `groupshared` variable, or to a part of one.
template <typename T>
[[vk::ext_instruction(/* OpCopyObject */ 83)]] WorkgroupSpirvPointer<T> GetGroupSharedAddress([[vk::ext_reference]] T place);
#endif

}
