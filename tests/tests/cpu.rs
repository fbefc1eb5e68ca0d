//! The compiler's own machine computes what the test shaders expect, and its sanitizer finds what they mark.

use compiler_core::cpu::{Buffer, Dispatch, Faults, kernels};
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
    assert!(passed >= 310, "only {passed} cases ran");
    Ok(())
}

/// Runs the one kernel of `source` on 256 zeros in `data`.
fn run(source: &str, dispatch: &Dispatch) -> Result<(Vec<u32>, std::result::Result<(), Faults>)> {
    let source = format!("RWStructuredBuffer<uint> data;\n{source}");
    let file = Memory { path: Path::new("test.hlsl"), bytes: source.as_bytes() };
    let mut bytes = [0; 1024];
    let buffers = &mut [Buffer { name: "data", bytes: &mut bytes, shape: None }];
    let outcome = kernels(file.path, &tests::options("")?, &file)?[0].dispatch(dispatch, buffers);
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
test.hlsl:5:5: the write
test.hlsl:6:15: in this call of `neighbour`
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
    let source = "[numthreads(1, 1, 1)] void main() {\nprintf(\"hello\");\n}";
    let outcome = run(source, &Dispatch::new([1; 3]))?.1.map_err(|it| it.to_string());
    assert_eq!(outcome, Err("test.hlsl:3:1: the CPU cannot run `printf`\n".into()));
    Ok(())
}
