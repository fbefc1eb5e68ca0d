// The least that a shader can be, so its time is that of starting.
Texture2D picture;

float4 main(float4 at : SV_Position) : SV_Target { return picture[at.xy]; }
