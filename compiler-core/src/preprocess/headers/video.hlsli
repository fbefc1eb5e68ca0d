// Video frames as textures. `ExternalTexture video;` declares three planes and a uniform buffer;
// fill that from `include_hlsl::video::VideoParams`, and bind plane 0 again for planes not in use.
#pragma once

/// How the planes of an `ExternalTexture` become colours.
struct ExternalTextureParams {
    /// Red, green and blue, each as weights of Y', Cb, Cr and 1.
    float4 toRgb[3];
    /// In `x`: 1 for RGBA, 2 for NV12, 3 for I420.
    uint4 planes;
};

struct ExternalTexture {
    /// Luma, or RGBA.
    Texture2D<float4> plane0;
    /// Cb, and for NV12 also Cr.
    Texture2D<float4> plane1;
    /// Cr, for I420.
    Texture2D<float4> plane2;
    ConstantBuffer<ExternalTextureParams> params;

    void GetDimensions(out uint width, out uint height) { plane0.GetDimensions(width, height); }

    /// The colour at `uv`, clamped at the edge whatever the sampler's address mode is.
    float4 Sample(SamplerState state, float2 uv) {
        float2 position = uv * sizeOf(plane0);
        float4 first = samplePlane(plane0, state, position);
        if (params.planes.x == 1) return first;
        float2 chroma = samplePlane(plane1, state, position).xy;
        if (params.planes.x == 3) chroma.y = samplePlane(plane2, state, position).x;
        return toRgb(first.x, chroma);
    }

    /// The colour of one pixel, or of the nearest one at the edge.
    float4 Load(int2 pixel) {
        uint2 position = clamp(pixel, 0, int2(sizeOf(plane0)) - 1);
        float4 first = plane0[position];
        if (params.planes.x == 1) return first;
        float2 chroma = plane1[position / subsampling(plane1)].xy;
        if (params.planes.x == 3) chroma.y = plane2[position / subsampling(plane2)].x;
        return toRgb(first.x, chroma);
    }

    static uint2 sizeOf(Texture2D<float4> plane) {
        uint2 size;
        plane.GetDimensions(size.x, size.y);
        return size;
    }

    // The pixels that share a texel of `plane`. The plane of an odd size is rounded up.
    uint2 subsampling(Texture2D<float4> plane) {
        return (sizeOf(plane0) + sizeOf(plane) - 1) / sizeOf(plane);
    }

    float4 samplePlane(Texture2D<float4> plane, SamplerState state, float2 position) {
        float2 size = sizeOf(plane);
        float2 inside = clamp(position / subsampling(plane), 0.5, size - 0.5);
        return plane.SampleLevel(state, inside / size, 0);
    }

    float4 toRgb(float luma, float2 chroma) {
        float4 stored = float4(luma, chroma, 1);
        float3 rgb = float3(dot(params.toRgb[0], stored), dot(params.toRgb[1], stored),
                            dot(params.toRgb[2], stored));
        return float4(saturate(rgb), 1);
    }
};
