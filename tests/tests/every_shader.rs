//! What must hold for every test shader that compiles, whatever it is about.

use compiler_core::interface::{Binding, BindingKind, Count, DataType, Interface, StructType};
use compiler_core::stored::Stored;
use compiler_core::{Capability, Compiled, Module, Options, reflect};
use std::panic::catch_unwind;
use std::sync::OnceLock;
use tests::{Case, Memory};

struct Sample {
    title: String,
    case: Case,
    options: Options,
    modules: Vec<Module>,
}

fn compile(case: &Case, options: &Options) -> Option<Compiled> {
    Memory { path: &case.path, bytes: case.source.as_bytes() }.compile(options).ok()
}

fn samples() -> &'static [Sample] {
    static SAMPLES: OnceLock<Vec<Sample>> = OnceLock::new();
    SAMPLES.get_or_init(|| {
        let mut samples = Vec::new();
        for path in tests::shader_files().unwrap() {
            let text = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned();
            for case in tests::cases(&path, &text) {
                let (title, options) =
                    (format!("{}::{}", path.display(), case.name), case.options().unwrap());
                if let Some(Compiled { modules, .. }) = compile(&case, &options) {
                    samples.push(Sample { title, case, options, modules });
                }
            }
        }
        assert!(samples.len() > 10);
        samples
    })
}

fn modules() -> impl Iterator<Item = (&'static str, &'static Module)> {
    samples().iter().flat_map(|sample| sample.modules.iter().map(|it| (&*sample.title, it)))
}

#[test]
fn a_second_compilation_gives_the_same_words() {
    for Sample { title, case, options, modules } in samples() {
        let again = compile(case, options).unwrap().modules;
        assert!(again.iter().map(|it| &it.words).eq(modules.iter().map(|it| &it.words)), "{title}");
    }
}

#[test]
fn options_and_interfaces_survive_the_cache() {
    for sample in samples() {
        assert_eq!(Options::from_bytes(&sample.options.to_bytes()).as_ref(), Some(&sample.options));
    }
    for (_, Module { interface, .. }) in modules() {
        let bytes = interface.to_bytes();
        assert_eq!(Interface::from_bytes(&bytes).as_ref(), Some(interface));
        assert_eq!(Interface::from_bytes(&bytes[..bytes.len() - 1]), None);
    }
}

/// Where the numbers of a type lie, which is all that SPIR-V keeps of it.
fn shape(ty: &DataType) -> String {
    let run = |count: u8, stride: u32, inner: String| format!("[{inner}; {count}/{stride}]");
    match ty {
        DataType::Scalar(scalar) | DataType::Vector(scalar, 1) => scalar.size().to_string(),
        DataType::Vector(scalar, lanes) => run(*lanes, scalar.size(), scalar.size().to_string()),
        DataType::Enum(ty) => ty.scalar.size().to_string(),
        DataType::Matrix(it) => {
            let by_rows = it.order == compiler_core::MatrixOrder::RowMajor;
            let (runs, lanes) = if by_rows { (it.rows, it.columns) } else { (it.columns, it.rows) };
            let inner = shape(&DataType::Vector(it.scalar, lanes));
            if runs == 1 { inner } else { run(runs, it.stride, inner) }
        }
        DataType::Array(it) => {
            let count = it.length.map_or("any".into(), |length| length.to_string());
            format!("[{}; {count}/{}]", shape(&it.element), it.stride)
        }
        DataType::Struct(ty) => struct_shape(ty),
        _ => "8".into(),
    }
}

/// The members with those of inner structs among them, since SPIR-V nests a base and HLSL does not.
fn flat_members(ty: &StructType, start: u32) -> Vec<(u32, String)> {
    let members = ty.members.iter().flat_map(|it| match &it.ty {
        DataType::Struct(inner) => flat_members(inner, start + it.offset),
        other => vec![(start + it.offset, shape(other))],
    });
    members.collect()
}

fn struct_shape(ty: &StructType) -> String {
    let mut members = flat_members(ty, 0);
    members.sort();
    members.dedup();
    let members: Vec<_> =
        members.iter().map(|(offset, shape)| format!("{offset}: {shape}")).collect();
    format!("{{{}}}", members.join(", "))
}

fn descriptor(binding: &Binding) -> String {
    let kind = match &binding.kind {
        BindingKind::UniformBuffer(ty) => format!("uniform {}", struct_shape(ty)),
        BindingKind::StorageBuffer(buffer) => format!("storage {}", shape(&buffer.content)),
        BindingKind::Counter => "counter".into(),
        BindingKind::Sampler | BindingKind::ComparisonSampler => "sampler".into(),
        BindingKind::SampledImage(it) | BindingKind::UniformTexelBuffer(it) => {
            format!("sampled {:?}", (it.dimension, it.arrayed, it.multisampled))
        }
        BindingKind::StorageImage(it) | BindingKind::StorageTexelBuffer(it) => {
            // Atomics reach an unbounded array through a second variable, which has a format.
            let format = it.format.as_ref().filter(|_| binding.count != Count::Unbounded);
            format!("written {:?}", (it.dimension, it.arrayed, it.multisampled, format))
        }
        other => format!("{:?}", std::mem::discriminant(other)),
    };
    format!("{} {} {:?} {kind}", binding.set, binding.binding, binding.count)
}

/// What the code of a module relies on.
fn facts(interface: &Interface, only_used: bool) -> Vec<String> {
    let is_combined = |it: &&Binding| {
        let place = |other: &&Binding| (other.set, other.binding) == (it.set, it.binding);
        let mut aliases = interface.bindings.iter().filter(place);
        aliases.any(|alias| matches!(alias.kind, BindingKind::CombinedImageSampler(_)))
    };
    let mut facts = Vec::new();
    for binding in interface.bindings.iter().filter(|it| it.used || !only_used) {
        facts.push(descriptor(binding));
        if !only_used && interface.capabilities.contains(&Capability::Int64Atomics) {
            // Those reach a byte-address buffer through a second variable.
            facts.push(descriptor(binding).replace("storage [4; any/4]", "storage [8; any/8]"));
        }
        if is_combined(&binding) && !only_used {
            facts.push(format!("{} {} *", binding.set, binding.binding));
        }
    }
    let push_constants = interface.push_constants.iter().filter(|it| it.used || !only_used);
    facts.extend(push_constants.map(|block| format!("push {}", struct_shape(&block.ty))));
    facts.extend(
        interface.spec_constants.iter().map(|it| format!("spec {} {:#x}", it.id, it.default)),
    );
    facts.extend(
        interface.capabilities.iter().map(ToString::to_string).chain(interface.extensions.clone()),
    );
    for entry in &interface.entry_points {
        facts.push(format!("{} {:?} {:?}", entry.name, entry.stage, entry.workgroup_size));
        for (direction, variables) in [("in", &entry.inputs), ("out", &entry.outputs)] {
            facts.extend(
                variables.iter().map(|it| format!("{} {direction} {}", entry.name, it.location)),
            );
        }
    }
    facts
}

#[test]
fn the_interface_agrees_with_what_the_words_reflect() {
    let mut faults = Vec::new();
    // For wgpu, buffers are declared with other types on purpose; its own tests compare their values.
    let samples = samples().iter().filter(|sample| !sample.options.target.is_wgsl());
    for (title, module) in
        samples.flat_map(|it| it.modules.iter().map(|module| (&it.title, module)))
    {
        let told = facts(&module.interface, false);
        let is_told = |fact: &String| {
            told.iter().any(|it| {
                it == fact || it.strip_suffix('*').is_some_and(|place| fact.starts_with(place))
            })
        };
        match reflect(&module.words) {
            Ok(reflected) => {
                let missing = facts(&reflected, true).into_iter().filter(|fact| !is_told(fact));
                faults
                    .extend(missing.map(|fact| format!("{title}: `{fact}` is not among {told:?}")));
            }
            Err(error) => faults.push(format!("{title}: {error}")),
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_damaged_module_is_an_error_and_never_a_panic() {
    let small = modules().filter(|(title, it)| title.contains("runner") && it.words.len() < 400);
    for (title, Module { words, .. }) in small {
        for at in 0..words.len() {
            assert!(reflect(&words[..at]).is_err(), "{title}: {at} words pass for a module");
            for word in [0, u32::MAX, words[at] ^ 1, words[at].wrapping_add(1 << 16)] {
                let mut damaged = words.clone();
                damaged[at] = word;
                let outcome = catch_unwind(|| reflect(&damaged).is_ok());
                assert!(outcome.is_ok(), "{title}: word {at} as {word:#x}");
            }
        }
    }
}
