//! The compiler's own machine computes what the test shaders expect, and its sanitizer finds what they mark.

use compiler_core::Stage;
use compiler_core::cpu::{Buffer, Bytes, Dispatch, Faults, kernels};
use std::path::Path;
use tests::{Memory, Result};

#[test]
fn every_compute_case_gives_its_values_and_faults() -> Result<()> {
    let (mut passed, mut failures) = (0, Vec::new());
    for path in tests::shader_files()? {
        for case in tests::cases(&path, &String::from_utf8_lossy(&std::fs::read(&path)?)) {
            match case.run_on_cpu() {
                Ok(has_run) => passed += usize::from(has_run),
                Err(cause) => {
                    failures.push(format!("{}::{}: {}", path.display(), case.name, cause.0))
                }
            }
        }
    }
    assert!(failures.is_empty(), "{passed} passed\n{}", failures.join("\n\n"));
    assert!(passed >= 325, "only {passed} cases ran");
    Ok(())
}

/// Runs the one kernel of `source` on 256 zeros in `data`.
fn run(source: &str, dispatch: &Dispatch) -> Result<(Vec<u32>, std::result::Result<(), Faults>)> {
    let source = format!("RWStructuredBuffer<uint> data;\n{source}");
    let file = Memory { path: Path::new("test.hlsl"), bytes: source.as_bytes() };
    let mut bytes = [0; 1024];
    let buffers = &mut [Buffer { name: "data", bytes: Bytes::Writable(&mut bytes), shape: None }];
    let outcome = kernels(file.path, &tests::options("")?, &file, Stage::Compute)?[0]
        .dispatch(dispatch, buffers)
        .faults
        .into_result();
    Ok((
        bytes.chunks(4).map(|it| u32::from_le_bytes([it[0], it[1], it[2], it[3]])).collect(),
        outcome,
    ))
}

#[test]
fn a_wave_has_the_chosen_size() -> Result<()> {
    let source = "[numthreads(128, 1, 1)] void main(uint i : SV_GroupIndex) {
        data[i] = 1000 * WaveActiveCountBits(true) + WavePrefixSum(1);
    }";
    let mut dispatch = Dispatch::new([1; 3]);
    for size in [4, 8, 16, 32, 64, 128] {
        dispatch.wave_size = size;
        let (data, outcome) = run(source, &dispatch)?;
        outcome?;
        assert!(data[..128].iter().copied().eq((0..128).map(|i| 1000 * size + i % size)));
    }
    dispatch.wave_size = 12;
    assert!(run(source, &dispatch)?.1.is_err_and(|it| it.to_string().contains("not 12")));
    Ok(())
}

#[test]
fn a_seed_chooses_the_order_of_groups_and_waves() -> Result<()> {
    let source = "[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {
        uint place;
        InterlockedAdd(data[255], 1, place);
        data[place] = i;
    }";
    let order = |seed| {
        let mut dispatch = Dispatch::new([3, 1, 1]);
        (dispatch.seed, dispatch.wave_size) = (seed, 8);
        run(source, &dispatch).map(|(data, _)| data[..192].to_vec())
    };
    assert!(order(0)?.into_iter().eq(0..192));
    assert_eq!(order(1)?, order(1)?);
    assert_ne!(order(1)?, order(2)?);
    let mut sorted = order(2)?;
    sorted.sort();
    assert_eq!(sorted, order(0)?);
    Ok(())
}

#[test]
fn a_loop_ends_at_the_step_limit() -> Result<()> {
    let source =
        "[numthreads(1, 1, 1)] void main() {\nfor (uint i = 0; i < 500; i++) data[0]++;\n}";
    let mut dispatch = Dispatch::new([1; 3]);
    assert_eq!(run(source, &dispatch)?.0[0], 500);
    dispatch.step_limit = 100;
    let wanted = "test.hlsl:3:1: thread 0,0,0 is still in this loop after the limit of 100 steps\n";
    assert_eq!(run(source, &dispatch)?.1.map_err(|it| it.to_string()), Err(wanted.into()));
    Ok(())
}

#[test]
fn a_race_names_both_accesses_and_the_calls() -> Result<()> {
    let source = "groupshared uint sums[4];
uint neighbour(uint i) { return sums[(i + 1) % 4]; }
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
    sums[i] = i;
    data[i] = neighbour(i);
}";
    let wanted = "\
test.hlsl:3:33: read of sums[1] by thread 0,0,0 races with a write by thread 1,0,0 (and 3 more)
test.hlsl:6:15: in this call of `neighbour`
test.hlsl:5:5: the write
    help: put GroupMemoryBarrierWithGroupSync() between them
";
    assert_eq!(
        run(source, &Dispatch::new([1; 3]))?.1.map_err(|it| it.to_string()),
        Err(wanted.into())
    );
    Ok(())
}

#[test]
fn what_the_machine_lacks_is_an_error_at_its_line() -> Result<()> {
    let source = "[numthreads(1, 1, 1)] void main() {\nRayQuery<RAY_FLAG_NONE> query; data[0] = query.Proceed();\n}";
    let outcome = run(source, &Dispatch::new([1; 3]))?.1.map_err(|it| it.to_string());
    assert_eq!(outcome, Err("test.hlsl:3:42: the CPU cannot run rays\n".into()));
    Ok(())
}

/// A trace keeps a dispatch on one core.
#[test]
fn all_cores_give_what_one_does() -> Result<()> {
    let bodies = [
        "if (i % 64 == 0) data[i / 64] = i;",
        "if (i == 0) data[0] = 5; if (i == 8191) data[1] = data[0];",
        "if (i == 0) data[1] = data[0]; if (i == 8191) data[0] = 5;",
        "if (i == 0) data[0] = 5; if (i == 8191) peek(data[0]);",
        "if (i % 40 == 0) data[i / 40] = WaveActiveSum(i) + group;",
        "if (i == 64) data[0] = 1; if (i == 0) { data[0] = 1; data[0] = 2; }",
        "if (i % 4096 == 0) data[0] = i + 1;",
        "uint old; InterlockedExchange(data[0], i, old); if (i == 8191) data[1] = old;",
    ];
    for body in bodies {
        let source = format!(
            "void peek(inout uint x) {{ data[9] = x; }} [numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID, uint group : SV_GroupID) {{ {body} }}"
        );
        let mut dispatch = Dispatch::new([131, 1, 1]);
        let together = run(&source, &dispatch)?;
        dispatch.is_traced = true;
        assert_eq!(together, run(&source, &dispatch)?, "{body}");
        assert!(together.0.iter().any(|&it| it != 0), "{body}");
    }
    Ok(())
}

#[test]
fn a_case_of_the_offload_format_passes_only_with_its_values() -> Result<()> {
    let case = |last: &str| {
        format!(
            "#--- source.hlsl
RWBuffer<float> data;
[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {{ data[i] *= 3; }}
#--- pipeline.yaml
Shaders: [{{ Stage: Compute, Entry: main }}]
Buffers:
  - {{ Name: Data, Format: Float32, Data: [ -0, 0x1.8p1 ] }}
  - {{ Name: Expected, Format: Float32, Data: [ -0, {last} ] }}
Results: [{{ Rule: BufferFloatULP, ULPT: 1, Actual: Data, Expected: Expected }}]
DescriptorSets: [{{ Resources: [{{ Name: Data, Kind: RWBuffer, VulkanBinding: {{ Binding: 0 }} }}] }}]
#--- end
# RUN: %dxc_target -T cs_6_0 -Fo %t.o %t/source.hlsl
# RUN: %offloader %t/pipeline.yaml %t.o | FileCheck %s
# CHECK: Name: Data
# CHECK: Data: [ -0, 9 ]"
        )
    };
    assert_eq!(tests::offload::run_on_cpu(&case("9.000001"), &[])?, Some(Vec::new()));
    assert!(tests::offload::run_on_cpu(&case("9.000002"), &[]).is_err());
    assert!(
        tests::offload::run_on_cpu(
            &case("9").replace("CHECK: Data: [ -0", "CHECK: Data: [ 0"),
            &[]
        )
        .is_err()
    );
    Ok(())
}

#[test]
fn a_barrier_is_missed_if_and_only_if_it_is_needed() -> Result<()> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders/cpu/barriers.hlsl");
    let mut removed = 0;
    for case in tests::cases(&path, &std::fs::read_to_string(&path)?) {
        let lines: Vec<_> = case.source.lines().collect();
        for (at, line) in lines.iter().enumerate().filter(|it| it.1.contains("WithGroupSync")) {
            let source = [&lines[..at], &lines[at + 1..]].concat().join("\n");
            let outcome =
                tests::Case { name: String::new(), path: path.clone(), source }.run_on_cpu();
            let races = outcome.is_err_and(|it| it.0.contains("races with"));
            assert_eq!(races, !line.ends_with("spare"), "line {}", at + 1);
            removed += 1;
        }
    }
    assert_eq!(removed, 17);
    Ok(())
}
