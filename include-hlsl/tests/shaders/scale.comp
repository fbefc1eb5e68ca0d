// glslang -V scale.comp -o scale.spv
#version 450
layout(local_size_x = 32) in;
layout(constant_id = 3) const bool CLAMP = true;
layout(push_constant) uniform Push { mat3 transform; float gain; } push;
layout(set = 1, binding = 2) buffer Points { uint count; vec3 points[]; };

void main() {
    uint at = gl_GlobalInvocationID.x;
    if (!CLAMP || at < count) points[at] = push.gain * push.transform * points[at];
}
