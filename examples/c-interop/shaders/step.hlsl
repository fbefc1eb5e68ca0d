static const uint PARTICLE_COUNT = 64;

struct Particle {
    float3 position;
    float3 velocity; // Padding comes before this field, in C as in Rust.
    bool pinned;
};

struct Tick { float seconds; };

[[vk::push_constant]] Tick tick;
RWStructuredBuffer<Particle> particles : register(u0);

[numthreads(PARTICLE_COUNT, 1, 1)]
void main(uint at : SV_DispatchThreadID) {
    if (!particles[at].pinned) particles[at].position += particles[at].velocity * tick.seconds;
}
