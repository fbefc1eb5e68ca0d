//! What a module says that it needs of a device, where lavapipe cannot tell or must not be asked for more.

use compiler_core::Stage;
use compiler_core::interface::Device;
use tests::Result;

const COMPUTE: &str = "[numthreads(1, 1, 1)] void main()";
const FLOAT_ADD: &str = r#"
    [[vk::ext_capability(6033), vk::ext_extension("SPV_EXT_shader_atomic_float_add"), vk::ext_instruction(6035)]]
    float add([[vk::ext_reference]] float to, uint scope, uint semantics, float value);"#;

fn device(flags: &str, source: &str) -> Result<Device> {
    Ok(tests::compile(&source.replace("MAIN", COMPUTE), &tests::options(flags)?)?
        .remove(0)
        .interface
        .device)
}

#[test]
fn features_and_extensions_are_exactly_those_of_the_code() -> Result<()> {
    let shared_add = format!("{FLOAT_ADD} groupshared float a; MAIN {{ add(a, 2, 0, 1); }}");
    for (flags, source, wanted) in [
        ("", "RWStructuredBuffer<float4> a; float3 b; float c; MAIN { a[0] = c; }", ""),
        (
            "",
            "struct S { uint a; uint2 b; uint c; uint2 d; }; RWStructuredBuffer<S> s; MAIN { s[0].a = 1; }",
            "scalar_block_layout",
        ),
        ("", "Texture2D a[2]; float4 main() : SV_Target { return a[1][0..xx]; }", ""),
        (
            "",
            "RWTexture2D<float4> a; MAIN { a[0..xx] = 1; }",
            "shader_storage_image_write_without_format",
        ),
        (
            "",
            "groupshared uint64_t a; MAIN { InterlockedAdd(a, 1); }",
            "shader_int64 shader_shared_int64_atomics",
        ),
        ("", &shared_add, "shader_shared_float32_atomic_add VK_EXT_shader_atomic_float"),
        (
            "-fspv-use-vulkan-memory-model",
            "MAIN {}",
            "vulkan_memory_model vulkan_memory_model_device_scope",
        ),
        (
            "--robust-device",
            "MAIN {}",
            "robust_buffer_access robust_buffer_access2 robust_image_access2 VK_EXT_robustness2",
        ),
        (
            "",
            "[[vk::early_and_late_tests]] float4 main() : SV_Target { return 1; }",
            "shader_early_and_late_fragment_tests VK_AMD_shader_early_and_late_fragment_tests",
        ),
        (
            "",
            "float4 main(out uint rate : SV_ShadingRate) : SV_Position { rate = 0; return 1; }",
            "primitive_fragment_shading_rate VK_KHR_fragment_shading_rate",
        ),
        (
            "",
            "float4 main() : SV_Position { vk::RawBufferStore<uint>(8, 1); return 1; }",
            "buffer_device_address shader_int64 vertex_pipeline_stores_and_atomics",
        ),
        ("", "[WaveSize(32)] MAIN {}", "subgroup_size_control VK_EXT_subgroup_size_control"),
        ("-fspv-target-env=vulkan1.3", "[WaveSize(32)] MAIN {}", "subgroup_size_control"),
    ] {
        let found = device(flags, source)?;
        assert_eq!([found.features, found.extensions].concat().join(" "), wanted, "{source}");
    }
    Ok(())
}

#[test]
fn versions_properties_and_waves() -> Result<()> {
    let source = "float4 main(float4 at : AT) : SV_Position { return QuadReadAcrossX(at); }";
    let found = device("-fspv-target-env=vulkan1.3 -denorm preserve", source)?;
    assert_eq!((found.minor_version, device("", source)?.minor_version), (3, 2));
    assert_eq!(
        found.properties,
        ["shader_denorm_preserve_float32", "subgroup_quad_operations_in_all_stages"]
    );
    assert_eq!(found.subgroup_operations, ["basic", "quad"]);
    assert_eq!(found.subgroup_stages, [Stage::Vertex]);
    Ok(())
}
