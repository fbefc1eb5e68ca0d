#pragma once

#define GOLDEN_ANGLE 2.39996323

/// Direction `index` of `count` that are spread around `normal` as a matt surface gathers light.
float3 hemisphere(float3 normal, uint index, uint count, float turn) {
    float radius = sqrt((index + 0.5) / count), angle = index * GOLDEN_ANGLE + turn;
    float3 across = normalize(cross(normal, abs(normal.y) < 0.5 ? float3(0, 1, 0) : float3(1, 0, 0)));
    float3 flat = across * cos(angle) + cross(normal, across) * sin(angle);
    return flat * radius + normal * sqrt(1 - radius * radius);
}
