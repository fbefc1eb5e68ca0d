// Every pixel gets a colour from the records of two callable shaders.
struct Part { float4 color; };
[[vk::shader_record_ext]] ConstantBuffer<Part> part;
[[vk::image_format("rgba8")]] RWTexture2D<float4> target;

[shader("raygeneration")]
void start() {
    Part sum = part;
    CallShader(0, sum);
    CallShader(1, sum);
    CallShader(2, sum);
    target[DispatchRaysIndex().xy] = sum.color / 255;
}

[shader("callable")]
void add(inout Part sum) { sum.color += part.color; }

[shader("callable")]
void twice(inout Part sum) { sum.color *= 2; }
