#include "scene.hlsli"

// One triangle that covers the target, behind everything else.
float4 corner(uint id : SV_VertexID, out float height : HEIGHT) : SV_Position {
    float2 uv = float2(id & 2, (id << 1) & 2);
    height = uv.y;
    return float4(uv * 2 - 1, 1, 1);
}

float4 gradient(float height : HEIGHT) : SV_Target { return encode(skyColor(height)); }
