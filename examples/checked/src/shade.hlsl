// Shades 64 points, with five bugs.
struct Light { float4 color; };
struct Material { uint light; uint palette; };

cbuffer Frame { float4 ambient; float exposure; }
StructuredBuffer<Light> lights;
StructuredBuffer<Material> materials;
StructuredBuffer<float4> palettes[];
RWStructuredBuffer<float4> colors;

static const float weights[3] = { 0.25, 0.5, 0.25 };

float4 lightOf(Material material) {
    return lights[material.light].color;
}

[numthreads(64, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    Material material = materials[i];
    float4 color = ambient + lightOf(material);
    color += palettes[NonUniformResourceIndex(material.palette)][0];
    color *= weights[i % 4];
    assert(color.r > 0);
    if (i == 0) printf("the first color is %.2v4f", color);
    colors[i] = color * exposure;
}
