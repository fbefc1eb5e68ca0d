#pragma once

/// A distant light, and the sky around it.
struct Sun {
    /// Towards it.
    float3 direction;
    float intensity;
    float3 color;
    float ambient;
};

/// The light on a matt surface. `lit` is the share of the sun that it sees, and `open` that of the sky.
float3 daylight(Sun sun, float3 normal, float lit, float open) {
    return sun.color * sun.intensity * saturate(dot(normal, sun.direction)) * lit + sun.ambient * open;
}
