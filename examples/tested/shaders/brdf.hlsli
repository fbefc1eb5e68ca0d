static const float PI = 3.14159265;

/// The density of microfacets that face along `halfway`, on a surface whose normal is z.
float ggx(float roughness, float3 halfway) {
    float alpha = roughness * roughness;
    float spread = halfway.z * halfway.z * (alpha * alpha - 1) + 1;
    return alpha * alpha / (PI * spread * spread);
}

/// The specular reflectance of a white metal.
float specular(float roughness, float3 view, float3 light) {
    float alpha = roughness * roughness;
    float2 cosines = float2(view.z, light.z);
    float2 hidden = sqrt(lerp(cosines * cosines, 1, alpha * alpha));
    return ggx(roughness, normalize(view + light)) * 0.5 / dot(cosines, hidden.yx);
}
