//! Compiles every test shader to WGSL, and has naga translate it. Each must compute the same values on
//! Vulkan and by way of Direct3D's HLSL, and suit the other back ends, or say that it is refused.

use compiler_core::{Options, Severity, Stage, Target};
use tests::{Case, Memory, Result, Shader, naga};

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
    let shaders = translate(case, options)?;
    if shaders.is_empty() {
        return Ok(());
    }
    case.check_values(&shaders)?;
    if let [shader] = &shaders[..]
        && needs_only_buffers(shader)
    {
        let result = case.check_values(&[naga::through_hlsl(shader)?]);
        result.map_err(|error| format!("through HLSL: {}", error.0))?;
    }
    Ok(())
}

/// naga's HLSL gets all else from tables that only its own back end for Direct3D fills.
fn needs_only_buffers(Shader { interface, wgsl, .. }: &Shader) -> bool {
    use compiler_core::interface::{BindingKind::*, Count};
    matches!(&interface.entry_points[..], [entry] if entry.stage == Stage::Compute)
        && wgsl.as_ref().is_some_and(|text| !text.contains("num_workgroups"))
        && !interface.wgsl[0]
            .features
            .iter()
            .any(|it| it.contains("F64") || it.contains("INT64_ATOMIC"))
        && interface.push_constants.is_none()
        && interface.spec_constants.is_empty()
        && interface.bindings.iter().all(|it| {
            it.count == Count::One
                && matches!(it.kind, UniformBuffer(_) | StorageBuffer(_) | Counter)
        })
}

fn translate(case: &Case, options: &Options) -> Result<Vec<Shader>> {
    let shaders = modules(case, options)?;
    for shader in &shaders {
        naga::write_all(
            shader.wgsl.as_deref().unwrap_or_default(),
            &shader.interface.wgsl[0].features,
        )?;
    }
    Ok(shaders)
}

#[test]
fn shaders_compute_the_same_through_naga() -> Result<()> {
    check_cases(true, run)
}

#[test]
fn naga_takes_all_other_shaders_that_compile() -> Result<()> {
    check_cases(false, |case, options| translate(case, options).map(drop))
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
            if !options.target.is_wgsl() {
                options.target = Target::Wgpu;
            }
            match check(&case, &options) {
                Ok(()) => passed += 1,
                Err(error) => faults.push(format!("{title}: {}", error.0)),
            }
        }
    }
    assert!(faults.is_empty(), "{passed} passed, {} failed:\n{}", faults.len(), faults.join("\n"));
    assert!(passed > 0);
    println!("{passed} cases ran");
    Ok(())
}
