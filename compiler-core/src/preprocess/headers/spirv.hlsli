// <vk/spirv.h>: names for the operands of inline SPIR-V, with the numbers of the SPIR-V specification.
#pragma once

namespace vk {

enum Scope {
    ScopeCrossDevice, ScopeDevice, ScopeWorkgroup, ScopeSubgroup, ScopeInvocation, ScopeQueueFamily,
    ScopeShaderCallKHR,
    ScopeQueueFamilyKHR = ScopeQueueFamily,
};

enum MemoryAccessMask {
    MemoryAccessMaskNone = 0,
    MemoryAccessVolatileMask = 1 << 0,
    MemoryAccessAlignedMask = 1 << 1,
    MemoryAccessNontemporalMask = 1 << 2,
    MemoryAccessMakePointerAvailableMask = 1 << 3,
    MemoryAccessMakePointerVisibleMask = 1 << 4,
    MemoryAccessNonPrivatePointerMask = 1 << 5,
    MemoryAccessMakePointerAvailableKHRMask = MemoryAccessMakePointerAvailableMask,
    MemoryAccessMakePointerVisibleKHRMask = MemoryAccessMakePointerVisibleMask,
    MemoryAccessNonPrivatePointerKHRMask = MemoryAccessNonPrivatePointerMask,
};

enum StorageClass { StorageClassWorkgroup = 4 };

}
