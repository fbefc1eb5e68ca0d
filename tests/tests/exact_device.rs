//! `REQUIREMENTS` is all that a device needs: each test shader gets a pipeline on one that has no more.

use compiler_core::Target;
use tests::{ExactDevices, Memory, Result, Shader, Verdict};

/// Shaders, each with a feature that it needs for a reason beyond its capabilities.
const NEEDS: &[(&str, &str, &str)] = &[
    (
        "maintenance4",
        "-fspv-target-env=vulkan1.3",
        "[[vk::constant_id(0)]] const uint N = 4; [numthreads(N, 1, 1)] void main() {}",
    ),
    (
        "scalar_block_layout",
        "",
        "StructuredBuffer<float3> a; float4 main() : SV_Target { return a[1].xyzz; }",
    ),
    ("scalar_block_layout", "", "float a[2]; float b; float4 main() : SV_Target { return b; }"),
    (
        "shader_shared_int64_atomics",
        "",
        "groupshared uint64_t a; [numthreads(1, 1, 1)] void main() { InterlockedAdd(a, 1); }",
    ),
    (
        "fragment_stores_and_atomics",
        "",
        "RWByteAddressBuffer a; float4 main() : SV_Target { return a.Load(0); }",
    ),
    (
        "shader_uniform_texel_buffer_array_dynamic_indexing",
        "",
        "Buffer<float4> a[2]; uint i; float4 main() : SV_Target { return a[i][0]; }",
    ),
    ("subgroup_size_control", "", "[WaveSize(8), numthreads(8, 1, 1)] void main() {}"),
];

/// One test, because the layer's messages belong to the whole process.
#[test]
fn a_device_with_exactly_the_requirements_takes_every_shader() -> Result<()> {
    let mut devices = ExactDevices::new()?;
    for (feature, flags, source) in NEEDS {
        let shader = &tests::compile(source, &tests::options(flags)?)?[0];
        let with = devices.check(shader)?;
        assert!(matches!(with, Verdict::Made), "{source}: {with:?}");
        let without = devices.check_without(feature, shader)?;
        assert!(matches!(without, Verdict::Refused(_)), "{source}: {without:?}");
    }

    let (mut made, mut all, mut refused) = (0, 0, Vec::new());
    for path in tests::shader_files()? {
        for case in tests::cases(&path, &String::from_utf8_lossy(&std::fs::read(&path)?)) {
            let (file, options) =
                (Memory { path: &path, bytes: case.source.as_bytes() }, case.options()?);
            for module in file
                .compile(&options)
                .into_iter()
                .flat_map(|it| it.modules)
                .filter(|it| it.wgsl.is_none() && options.target != Target::Universal1_5)
            {
                all += 1;
                match devices.check(&Shader::from(module))? {
                    Verdict::Made => made += 1,
                    Verdict::Refused(text) => {
                        refused.push(format!("{}::{}: {text}", path.display(), case.name))
                    }
                    Verdict::Excused(_) | Verdict::Unsupported(_) => {}
                }
            }
        }
    }
    assert!(refused.is_empty(), "{}", refused.join("\n"));
    assert!(made * 10 > all * 9, "only {made} of {all} modules got a pipeline");
    Ok(())
}
