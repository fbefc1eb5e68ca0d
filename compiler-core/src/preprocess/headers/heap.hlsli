// Typed indices into the descriptor heaps. A `Handle<Texture2D>` in a buffer is one in Rust too.
#pragma once

template<typename Resource> struct HeapOf {
    static Resource at(uint index) { return ResourceDescriptorHeap[index]; }
};

template<> struct HeapOf<SamplerState> {
    static SamplerState at(uint index) { return SamplerDescriptorHeap[index]; }
};

template<> struct HeapOf<SamplerComparisonState> {
    static SamplerComparisonState at(uint index) { return SamplerDescriptorHeap[index]; }
};

template<typename Resource> struct Handle {
    uint index;

    /// Whether it is the default in Rust, which no resource is given.
    bool isNull() { return index == 0; }

    Resource get() { return HeapOf<Resource>::at(NonUniformResourceIndex(index)); }

    /// For a handle that is the same throughout the draw or the group, which some devices read faster.
    Resource getUniform() { return HeapOf<Resource>::at(index); }
};
