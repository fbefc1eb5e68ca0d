// A renderer's common code. It has no guard, so that engine.hlsli can make many copies of it.

static const float PI = 3.14159265;
#define SQUARE(x) ((x) * (x))

enum LightKind { DIRECTIONAL, POINT, SPOT };

struct Light {
    float3 position;
    float range;
    float3 direction;
    uint kind : 8;
    uint shadow : 8;
    uint flags : 16;
    float3 colour;
    float cone;

    float falloff(float3 to_light) {
        if (kind == DIRECTIONAL) return 1;
        float distance2 = dot(to_light, to_light);
        float window = saturate(1 - SQUARE(distance2 / SQUARE(range)));
        float amount = SQUARE(window) / max(distance2, 1e-4);
        if (kind == SPOT) amount *= smoothstep(cone, 1, dot(-normalize(to_light), direction));
        return amount;
    }
};

struct Surface {
    float3 position, normal, view, albedo;
    float roughness, metalness;

    float3 reflectance() { return lerp(0.04.xxx, albedo, metalness); }
};

template <typename T> T remap(T x, T from_low, T from_high, T low, T high) {
    return low + (x - from_low) * (high - low) / (from_high - from_low);
}

template <typename T> struct Average {
    T sum;
    float weight;

    void add(T value, float amount = 1) { sum += value * amount; weight += amount; }
    T get() { return sum / max(weight, 1e-6); }
};

uint hash(uint x) {
    x = (x ^ (x >> 16)) * 0x45d9f3bu;
    x = (x ^ (x >> 16)) * 0x45d9f3bu;
    return x ^ (x >> 16);
}

uint hash(uint3 v) { return hash(v.x ^ hash(v.y ^ hash(v.z))); }

float random(inout uint state) {
    state = hash(state + 1);
    return asfloat(0x3f800000 | (state >> 9)) - 1;
}

float value_noise(float3 p) {
    int3 cell = floor(p);
    float3 t = smoothstep(0, 1, frac(p));
    float total = 0;
    [unroll] for (uint corner = 0; corner < 8; corner++) {
        uint3 side = (corner >> uint3(0, 1, 2)) & 1;
        float3 weight = lerp(1 - t, t, side);
        total += weight.x * weight.y * weight.z * hash(cell + side) / 4294967296.0;
    }
    return total;
}

float fractal_noise(float3 p, int octaves) {
    float total = 0, scale = 0.5;
    for (int octave = 0; octave < octaves; octave++, scale *= 0.5) {
        total += scale * value_noise(p);
        p = p * 2.03 + 17;
    }
    return total;
}

float luminance(float3 colour) { return dot(colour, float3(0.2126, 0.7152, 0.0722)); }

float3 to_srgb(float3 c) {
    return select(c < 0.0031308, 12.92 * c, 1.055 * pow(abs(c), 1 / 2.4) - 0.055);
}

float3 to_ycocg(float3 c) {
    return mul(float3x3(0.25, 0.5, 0.25, 0.5, 0, -0.5, -0.25, 0.5, -0.25), c);
}

float3 from_ycocg(float3 c) { return float3(c.x + c.y - c.z, c.x + c.z, c.x - c.y - c.z); }

uint pack_colour(float4 colour) {
    uint4 bytes = uint4(round(saturate(colour) * 255)) << uint4(0, 8, 16, 24);
    return bytes.x | bytes.y | bytes.z | bytes.w;
}

float4 unpack_colour(uint bits) { return ((bits >> uint4(0, 8, 16, 24)) & 255) / 255.0; }

float3 unpack_normal(float2 folded) {
    float3 n = float3(folded, 1 - abs(folded.x) - abs(folded.y));
    n.xy -= sign(n.xy) * saturate(-n.z);
    return normalize(n);
}

float3x3 basis_around(float3 n) {
    float3 tangent = normalize(cross(abs(n.y) < 0.99 ? float3(0, 1, 0) : float3(1, 0, 0), n));
    return float3x3(tangent, cross(n, tangent), n);
}

float3 cosine_direction(float3 normal, inout uint state) {
    float sine, cosine, radius = sqrt(random(state));
    sincos(2 * PI * random(state), sine, cosine);
    float3 local = float3(radius * cosine, radius * sine, sqrt(1 - SQUARE(radius)));
    return mul(local, basis_around(normal));
}

float3 shade(Surface surface, float3 to_light) {
    float3 halfway = normalize(surface.view + to_light);
    float n_l = saturate(dot(surface.normal, to_light));
    float n_v = abs(dot(surface.normal, surface.view)) + 1e-5;
    float a2 = SQUARE(SQUARE(surface.roughness));
    float spread = a2 / (PI * SQUARE(SQUARE(dot(surface.normal, halfway)) * (a2 - 1) + 1));
    float seen = 0.5 / (n_l * sqrt(lerp(n_v * n_v, 1, a2)) + n_v * sqrt(lerp(n_l * n_l, 1, a2)));
    float3 fresnel = lerp(surface.reflectance(), 1, pow(1 - saturate(dot(halfway, to_light)), 5));
    return n_l * (spread * seen * fresnel + (1 - surface.metalness) * surface.albedo / PI);
}

float shadow(Texture2DArray<float> maps, SamplerComparisonState compare, float3 at, uint layer) {
    Average<float> lit = (Average<float>)0;
    [unroll] for (int y = -1; y <= 1; y++)
        [unroll] for (int x = -1; x <= 1; x++)
            lit.add(maps.SampleCmpLevelZero(compare, float3(at.xy, layer), at.z, int2(x, y)));
    return lit.get();
}

bool hits_box(float3 origin, float3 inverse, float3 low, float3 high, out float distance) {
    float3 a = (low - origin) * inverse, b = (high - origin) * inverse;
    float3 enter = min(a, b), leave = max(a, b);
    distance = max(max(enter.x, enter.y), max(enter.z, 0));
    return distance <= min(leave.x, min(leave.y, leave.z));
}

float4 bicubic(Texture2D picture, SamplerState smooth, float2 uv) {
    float2 size;
    picture.GetDimensions(size.x, size.y);
    float2 centre = floor(uv * size - 0.5) + 0.5, t = uv * size - centre;
    float2 weights[4] = {
        t * (t * (1 - 0.5 * t) - 0.5), 1 + t * t * (1.5 * t - 2.5),
        t * (0.5 + t * (2 - 1.5 * t)), t * t * (0.5 * t - 0.5),
    };
    float4 total = 0;
    [unroll] for (int tap = 0; tap < 16; tap++) {
        float2 at = (centre + int2(tap % 4, tap / 4) - 1) / size;
        total += picture.SampleLevel(smooth, at, 0) * weights[tap % 4].x * weights[tap / 4].y;
    }
    return total;
}
