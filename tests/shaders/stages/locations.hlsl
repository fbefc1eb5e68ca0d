//! flags: -fspv-preserve-interface

//! case declaration_order
//! contains: OpDecorate %in_var_B Location 0
//! contains: OpDecorate %in_var_A Location 3
//! contains: OpDecorate %in_var_C Location 5
float4 main(float3x2 b : B, double3 a : A, float c : C) : SV_Position { return 0; }

//! case alphabetical
//! flags: -fvk-stage-io-order=alpha
//! contains: OpDecorate %in_var_A Location 0
//! contains: OpDecorate %in_var_B Location 1
float4 main(float b : B, float a : A) : SV_Position { return 0; }

//! case targets_and_dual_source
//! contains: OpDecorate %out_var_SV_Target1 Index 1
//! count 2: Location 0
void main([[vk::location(0), vk::index(0)]] out float4 a : SV_Target0,
          [[vk::location(0), vk::index(1)]] out float4 b : SV_Target1) { a = b = 1; }

//! case qualifiers
//! contains: OpDecorate %in_var_A Centroid
//! contains: OpDecorate %in_var_B NoPerspective
//! contains: OpDecorate %in_var_C Sample
//! contains: OpDecorate %in_var_D Flat
float4 main(centroid float a : A, noperspective float b : B, sample float c : C, int d[2] : D) : SV_Target { return 0; }

//! case overlap
float4 main([[vk::location(0)]] float2x2 a : A,
            [[vk::location(1)]] float b : B) : SV_Position { return 0; } //~ error: both have input location 1

//! case partly_explicit
float4 main([[vk::location(0)]] float a : A,
            float b : B) : SV_Position { return 0; } //~ error: needs a `vk::location`

//! case semantics
//! message: SV_IsFrontFace
float4 main(float none, //~ error: `none` needs a semantic
            bool front : SV_IsFrontFaces, //~ error: cannot be an input of a pixel shader
            linear int count : COUNT, //~ error: integers cannot be interpolated
            float a : A,
            float again : A) : SV_Target { return 0; } //~ error: declared twice

//! case barycentrics
float4 main(float3 a : SV_Barycentrics, noperspective float3 b : SV_Barycentrics1,
            float3 c : SV_Barycentrics2) : SV_Target { return 0; } //~ error: the index 0 or 1

//! case position_type
float3 main() : SV_Position { return 0; } //~ error: is a `float4`, not a `float3`
