//! Sends test shaders the way that a browser gets them: to the wgpu target, through naga to WGSL,
//! and back to SPIR-V. They must compute the same values, or say that they are refused.

use compiler_core::{Options, Severity, Target};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, back, front};
use std::thread;
use tests::{Case, Memory, Result, Shader};

/// naga recurses through expressions and blocks, and is not optimized here.
const NAGA_STACK_BYTES: usize = 256 << 20;

fn validate(module: &Module) -> Result<ModuleInfo> {
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    validator.validate(module).map_err(|error| format!("naga: {:?}", error.as_inner()).into())
}

/// With the options that wgpu reads SPIR-V with.
fn to_wgsl(words: &[u32]) -> Result<String> {
    let options = front::spv::Options {
        adjust_coordinate_space: false,
        strict_capabilities: true,
        block_ctx_dump_prefix: None,
    };
    let module = front::spv::Frontend::new(words.iter().copied(), &options).parse()?;
    Ok(back::wgsl::write_string(&module, &validate(&module)?, back::wgsl::WriterFlags::empty())?)
}

fn to_spirv(wgsl: &str) -> Result<Vec<u32>> {
    let module = front::wgsl::parse_str(wgsl).map_err(|error| error.emit_to_string(wgsl))?;
    let flags = back::spv::WriterFlags::empty();
    let options = back::spv::Options { lang_version: (1, 3), flags, ..Default::default() };
    let constants = naga::back::PipelineConstants::default();
    let info = validate(&module)?;
    let (module, info) =
        back::pipeline_constants::process_overrides(&module, &info, None, &constants)?;
    Ok(back::spv::write_vec(&module, &info, &options, None)?)
}

/// The case's modules for wgpu. There are none if it says that it is refused, which must be true.
fn modules(case: &Case, options: &Options) -> Result<Vec<Shader>> {
    let source = Memory { path: &case.path, bytes: case.source.as_bytes() };
    match (source.compile(options), case.is_refused_by_wgpu()?) {
        (Ok(compiled), false) => Ok(compiled.modules.into_iter().map(Shader::from).collect()),
        (Ok(_), true) => Err("it compiles, but says `wgpu: refused`".into()),
        (Err(failure), false) => Err(format!("it does not say `wgpu: refused`:\n{failure}").into()),
        (Err(failure), true) => {
            let mut errors = failure.messages.iter().filter(|it| it.severity == Severity::Error);
            let is_refusal =
                errors.any(|error| error.location.is_some() && error.text.contains("wgpu"));
            if is_refusal { Ok(Vec::new()) } else { Err(failure.into()) }
        }
    }
}

fn run(case: &Case, options: &Options) -> Result<()> {
    let mut shaders = modules(case, options)?;
    if shaders.is_empty() {
        return Ok(());
    }
    for shader in &mut shaders {
        tests::validate(&shader.words, options)?;
        let translated = to_spirv(&to_wgsl(&shader.words)?)?;
        // naga replaces specialization constants by their defaults.
        if shader.interface.spec_constants.is_empty() {
            shader.words = translated;
        }
    }
    case.check_values(&shaders)
}

fn translate(case: &Case, options: &Options) -> Result<()> {
    modules(case, options)?.iter().try_for_each(|shader| to_wgsl(&shader.words).map(drop))
}

#[test]
fn shaders_compute_the_same_through_naga() -> Result<()> {
    check_cases(true, run)
}

#[test]
fn naga_takes_all_other_shaders_that_compile() -> Result<()> {
    check_cases(false, translate)
}

/// `SHADER=word` checks only the cases whose path or name has that word.
fn check_cases(has_values: bool, check: fn(&Case, &Options) -> Result<()>) -> Result<()> {
    let only = std::env::var("SHADER").unwrap_or_default();
    let (mut passed, mut faults) = (0, Vec::new());
    for path in tests::shader_files()? {
        for case in tests::cases(&path, &String::from_utf8_lossy(&std::fs::read(&path)?)) {
            let (title, mut options) =
                (format!("{}::{}", path.display(), case.name), case.options()?);
            let is_wrong = Memory { path: &case.path, bytes: case.source.as_bytes() }
                .compile(&options)
                .is_err();
            if is_wrong
                || !title.contains(&only)
                || case.source.contains("//! expect") != has_values
            {
                continue;
            }
            options.target = Target::Wgpu;
            let runner = thread::Builder::new().stack_size(NAGA_STACK_BYTES);
            match thread::scope(|scope| {
                runner.spawn_scoped(scope, || check(&case, &options)).map(|it| it.join())
            })? {
                Ok(Ok(())) => passed += 1,
                Ok(Err(error)) => faults.push(format!("{title}: {}", error.0)),
                Err(_) => faults.push(format!("{title}: naga panicked")),
            }
        }
    }
    assert!(faults.is_empty(), "{passed} passed, {} failed:\n{}", faults.len(), faults.join("\n"));
    assert!(passed > 0);
    println!("{passed} cases ran");
    Ok(())
}

#[test]
fn the_interface_lists_only_the_constants_that_wgpu_accepts() -> Result<()> {
    let source =
        "[[vk::constant_id(0)]] const uint UNUSED = 1; [[vk::constant_id(1)]] const uint USED = 2;
        RWByteAddressBuffer found; [numthreads(1, 1, 1)] void main() { found.Store(0, USED); }";
    let mut options = Options::default();
    options.target = Target::Wgpu;
    let constants = &tests::compile(source, &options)?[0].interface.spec_constants;
    assert_eq!(constants.iter().map(|constant| constant.id).collect::<Vec<_>>(), [1]);
    Ok(())
}

#[test]
fn coverage_reaches_wgsl() -> Result<()> {
    let source = "uint main(uint mask : SV_Coverage) : SV_Coverage { return mask & 1; }";
    let mut options = Options::default();
    options.target = Target::Wgpu;
    let compiled =
        Memory { path: "test.hlsl".as_ref(), bytes: source.as_bytes() }.compile(&options)?;
    let wgsl = to_wgsl(&compiled.modules[0].words)?;
    assert_eq!(wgsl.matches("@builtin(sample_mask)").count(), 2, "{wgsl}");
    Ok(())
}
