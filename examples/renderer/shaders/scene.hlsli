// What all passes share. It is one descriptor set, together with the heaps.
#pragma once
#include <include-hlsl/heap.hlsli>
#include <lighting/sun.hlsli>

struct Vertex {
    float3 position;
    float3 normal;
    float2 uv;
};

struct Material {
    Handle<Texture2D> albedo;
    Handle<SamplerState> filter;
    float3 tint;

    float4 at(float2 uv) { return albedo.get().SampleLevel(filter.get(), uv, 0) * float4(tint, 1); }
};

/// A mesh that is scaled and moved.
struct Object {
    float3 center;
    float3 extent;
    Handle<StructuredBuffer<Vertex> > mesh;
    vk::BufferPointer<Material> material;

    Vertex vertex(uint index) {
        Vertex placed = mesh.get()[index];
        placed.position = center + extent * placed.position;
        return placed;
    }
};

/// A `VkDrawIndirectCommand`.
struct Draw {
    uint vertices;
    uint instances;
    uint firstVertex;
    uint firstInstance;
};

/// Objects that are drawn by one command.
struct Batch {
    Handle<StructuredBuffer<Object> > objects;
    uint count;
    uint vertices;
    /// The indices of those that the camera may see, to write and to read.
    Handle<RWStructuredBuffer<uint> > survivors;
    Handle<StructuredBuffer<uint> > visible;
    Handle<RWStructuredBuffer<Draw> > draw;
};

cbuffer Frame {
    float4x4 worldToView;
    float4x4 viewToWorld;
    float4x4 worldToSun;
    Sun sun;
    Handle<Texture2D<float> > shadowMap;
    Handle<SamplerComparisonState> nearer;
    /// The share of the sky that each pixel sees, to write and to read.
    Handle<RWTexture2D<float4> > openTarget;
    Handle<Texture2D> open;
};

RaytracingAccelerationStructure world;

float3 project(float4x4 transform, float3 position) {
    float4 projected = mul(transform, float4(position, 1));
    return projected.xyz / projected.w;
}
