struct Vertex { float3 position : POSITION; float4 color : COLOR; float2 uv : TEXCOORD0; };
struct Instance { float3x4 model : MODEL; };
struct Varyings { float4 position : SV_Position; float4 color : COLOR; };

struct Camera { float4x4 viewProjection; };
cbuffer Camera : register(b0) { Camera camera; };
ConstantBuffer<Camera> previous : register(b1);

Varyings vertexMain(Vertex vertex, Instance instance, float scale : SCALE) {
    float3 world = mul(instance.model, float4(vertex.position * scale, 1));
    Varyings varyings = { mul(camera.viewProjection, float4(world, 1)), vertex.color };
    return varyings;
}

float4 pixelMain(Varyings varyings) : SV_Target {
    return mul(previous.viewProjection, varyings.color);
}
