Texture2D frame : register(t0);
SamplerState smooth : register(s1);

float4 main(float2 uv : TEXCOORD) : SV_Target { return frame.Sample(smooth, uv); }
