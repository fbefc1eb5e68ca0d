//! message: this choice is only known at run time
//! message: in this call of `shade`
Texture2D day, night;
SamplerState nearest;

float4 shade(Texture2D sky, float2 uv) {
    return sky.Sample(nearest, uv); //~ error: cannot tell whether this texture is `day` or `night`
}

[shader("pixel")]
float4 main(float2 uv : TEXCOORD) : SV_Target {
    Texture2D sky = day;
    if (uv.x > 0.5) sky = night;
    return shade(sky, uv);
}
