//! How the shaders of a program, and the programs of a tree, are joined or refused.

use compiler_core::{Compiled, Files};
use include_hlsl_bindgen::{Api, Axis, Bindings, Code, Options, Program};
use std::path::Path;

/// A shader, and the header `common.hlsli`.
struct Sources<'a>(&'a str, &'a str);

impl Files for Sources<'_> {
    fn read(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        Ok(if path.ends_with("common.hlsli") { self.1 } else { self.0 }.into())
    }
}

/// Generates programs `p0`, `p1` and so on from the texts of their shaders.
fn generate(
    header: &str,
    programs: &[&[&str]],
    values: Option<&[&str]>,
    api: Option<Api>,
) -> Result<String, String> {
    let mut options = Options::default();
    options.api = api;
    let compile = |source: &&str| {
        compiler_core::compile(Path::new("a.hlsl"), &options.compiler, &Sources(source, header))
            .unwrap_or_else(|failure| panic!("{failure}"))
    };
    let compiled: Vec<Vec<Compiled>> =
        programs.iter().map(|sources| sources.iter().map(compile).collect()).collect();
    let mut bindings = Bindings::new();
    for (at, shaders) in compiled.iter().enumerate() {
        let mut program = Program::new(&[&format!("p{at}")], &options);
        let axis = |values: &[&str]| Axis {
            name: "N".into(),
            values: Some(values.iter().map(|&it| it.into()).collect()),
        };
        program.keyed_by(Vec::from_iter(values.map(axis)));
        for module in shaders.iter().flat_map(|shader| &shader.modules) {
            program.add(&module.interface, Code::of(module));
        }
        for header in shaders.iter().flat_map(|shader| &shader.files[1..]) {
            bindings.header(header, &["common"]);
        }
        bindings.program(program);
    }
    bindings
        .print()
        .map(|generated| on_long_lines(&generated.rust))
        .map_err(|errors| errors[0].to_string())
}

/// The code with every list on one line.
fn on_long_lines(code: &str) -> String {
    let mut joined = String::new();
    for line in code.lines() {
        let continues = joined.ends_with(['(', '[', ',']) || line.trim().starts_with([')', ']']);
        joined += if !continues {
            "\n"
        } else if joined.ends_with(',') {
            " "
        } else {
            ""
        };
        joined += if continues { line.trim() } else { line };
    }
    joined
}

fn vertex(declarations: &str, value: &str) -> String {
    format!("{declarations}\nfloat4 main() : SV_Position {{ return {value}; }}")
}

fn pixel(declarations: &str, value: &str) -> String {
    format!("{declarations}\nfloat4 main() : SV_Target {{ return {value}; }}")
}

/// The text of a top-level module.
fn module<'a>(code: &'a str, name: &str) -> &'a str {
    let start = code.split_once(&format!("\npub mod {name} {{")).map_or("", |parts| parts.1);
    start.split("\n}").next().unwrap()
}

const INCLUDE: &str = "#include \"common.hlsli\"";

#[test]
fn a_header_is_generated_once_with_the_stages_of_all_programs() {
    let header = "static const int N = 2; cbuffer Scene : register(b0) { float4 sun; };";
    let code =
        generate(header, &[&[&vertex(INCLUDE, "sun")], &[&pixel(INCLUDE, "sun")]], None, None)
            .unwrap();
    for item in ["pub struct Scene ", "pub const N:", "pub mod set0"] {
        assert_eq!(
            (code.matches(item).count(), module(&code, "common").contains(item)),
            (1, true),
            "{item}"
        );
    }
    assert!(module(&code, "common").contains("Stage::Vertex, ::include_hlsl::Stage::Pixel]"));
    assert!(module(&code, "p1").contains("pub use super::common::set0;"));
}

#[test]
fn what_a_macro_changes_in_a_header_stays_with_each_program() {
    let header = "static const int COUNT = N; cbuffer Scene : register(b0) { float4 suns[N]; };";
    let [one, two] = [1, 2].map(|n| pixel(&format!("#define N {n}\n{INCLUDE}"), "suns[0]"));
    let code = generate(header, &[&[&one], &[&two]], None, None).unwrap();
    assert_eq!(module(&code, "common"), "");
    for (name, size, count) in
        [("p0", "(Scene: 16 {", "COUNT: i32 = 1;"), ("p1", "(Scene: 32 {", "COUNT: i32 = 2;")]
    {
        assert!(
            [size, count, "pub mod set0"].iter().all(|item| module(&code, name).contains(item)),
            "{code}"
        );
    }
}

#[test]
fn a_program_that_sees_one_layout_of_a_shared_struct_has_its_plain_name() {
    let uniform = pixel(&format!("{INCLUDE}\nConstantBuffer<Light> light;"), "light.w[1]");
    let storage = pixel(&format!("{INCLUDE}\nStructuredBuffer<Light> lights;"), "lights[0].w[1]");
    let code =
        generate("struct Light { float w[2]; };", &[&[&uniform], &[&storage]], None, None).unwrap();
    assert!(module(&code, "p0").contains("pub use super::common::LightUniform as Light;"));
    assert!(module(&code, "p1").contains("pub use super::common::LightStorage as Light;"));
    assert!(module(&code, "common").contains("From<LightUniform> for LightStorage"));
}

#[test]
fn permutations_get_the_longest_buffer_and_the_constants_that_they_agree_on() {
    let short = pixel("static const int A = 1, B = 1; cbuffer C { float4 x; };", "x");
    let long = pixel("static const int A = 1, B = 2; cbuffer C { float4 x, y; };", "y");
    let code = generate("", &[&[&short, &long, &short]], Some(&["1", "2", "3"]), None).unwrap();
    assert!(
        code.contains("(C: 32 { x: 0, y: 16 })")
            && code.contains("const A:")
            && !code.contains("const B:")
    );
    assert_eq!(code.matches("static __CODE_").count(), 2);
}

#[test]
fn stages_that_disagree_are_refused() {
    let error = |a: &str, b: &str| {
        generate("", &[&[&vertex(a, "x"), &pixel(b, "x")]], None, None).unwrap_err()
    };
    let buffer = "cbuffer A : register(b0) { float4 x; };";
    assert!(
        error(buffer, "cbuffer B : register(b0) { float y; float4 x; };")
            .contains("`A` and `B` are both at binding 0 of set 0")
    );
    assert!(
        error(buffer, "cbuffer A : register(b0) { float y; float4 x; };")
            .contains("give `A`, at binding 0 of set 0, different layouts")
    );
    let constant = |ty| format!("[[vk::constant_id(1)]] const {ty} x = 1;");
    assert!(
        error(&constant("int"), &constant("float")).contains("have the id 1, but different types")
    );
}

#[test]
fn stages_may_have_push_constants_of_their_own() {
    let first = vertex("struct V { float4 x; }; [[vk::push_constant]] V place;", "place.x");
    let second =
        pixel("struct P { [[vk::offset(16)]] float4 x; }; [[vk::push_constant]] P look;", "look.x");
    let code = generate("", &[&[&first, &second]], None, Some(Api::Ash)).unwrap();
    assert!(
        code.contains("(push_place, V, 0)")
            && code.contains("(push_look, P, 16)")
            && code.contains("Pixel]), 32)")
    );
}

#[test]
fn a_heap_of_several_kinds_on_one_binding_is_mutable() {
    let heap = "float4 read() { Texture2D t = ResourceDescriptorHeap[0]; \
        ByteAddressBuffer b = ResourceDescriptorHeap[1]; return t[uint2(0, 0)] + b.Load(0); }";
    let shader = pixel(heap, "read()");
    let code = generate("", &[&[&shader]], None, None).unwrap();
    assert!(code.contains("_SAMPLED_IMAGE:") && code.contains("_STORAGE_BUFFER:"), "{code}");
    assert!(code.contains("mutable_descriptor_type"), "{code}");
    assert!(
        generate("", &[&[&shader]], None, Some(Api::Ash)).unwrap().contains("BindingKind::Mutable")
    );
    let refusal = generate("", &[&[&shader]], None, Some(Api::Vulkano)).unwrap_err();
    assert!(refusal.contains("heap = by_kind"), "{refusal}");
}

#[test]
fn a_struct_that_is_nested_many_times_is_one_type() {
    let structs: String =
        (1..=16).map(|n| format!("struct S{n} {{ S{0} a, b; }};", n - 1)).collect();
    let declarations = format!("struct S0 {{ float x; }}; {structs} StructuredBuffer<S16> all;");
    let code =
        generate("", &[&[&vertex(&declarations, "0"), &pixel(&declarations, "0")]], None, None)
            .unwrap();
    assert!(code.contains("(S16: 262144 { a: 0, b: 131072 })"));
    assert_eq!(code.matches("__plain_data!").count(), 17);
}

#[test]
fn of_two_buffers_on_one_register_the_used_one_is_the_binding() {
    let buffers = "StructuredBuffer<float4> wide : register(t0); StructuredBuffer<float> narrow : register(t0);";
    let code = generate("", &[&[&pixel(buffers, "narrow[0]")]], None, None).unwrap();
    assert!(code.contains("&[NARROW];") && code.contains("NarrowElement = f32;"), "{code}");
}

#[test]
fn wgpu_leaves_out_what_it_cannot_bind_if_nothing_uses_it() {
    let shader = pixel("Buffer<float4> texels; Texture2D spare;", "0");
    let code = generate("", &[&[&shader]], None, Some(Api::Wgpu)).unwrap();
    assert!(code.contains("&[SPARE];"), "{code}");
}

#[test]
fn features_that_no_capability_stands_for_are_asked_for() {
    let early = format!("[earlydepthstencil] {}", pixel("", "0"));
    let bounded = "float main() : SV_DepthGreaterEqual { return 1; }";
    let coherent = "globallycoherent RWStructuredBuffer<float> flags;";
    let blended = "void main([[vk::location(0)]] out float4 a : SV_Target0,
        [[vk::location(0), vk::index(1)]] out float4 b : SV_Target1) { a = b = 1; }";
    let plain = pixel(coherent, "0");
    for (shader, api, feature) in [
        (early.as_str(), Api::Wgpu, "SHADER_EARLY_DEPTH_TEST"),
        (bounded, Api::Wgpu, "SHADER_EARLY_DEPTH_TEST"),
        (&pixel(coherent, "flags[0]"), Api::Wgpu, "MEMORY_DECORATION_COHERENT"),
        (blended, Api::Wgpu, "DUAL_SOURCE_BLENDING"),
        (blended, Api::Ash, "dual_src_blend"),
    ] {
        let asks = |shader| generate("", &[&[shader]], None, Some(api)).unwrap().contains(feature);
        assert!(asks(shader) && !asks(&plain), "{feature}");
    }
}

#[test]
fn a_program_re_exports_a_shared_struct_with_its_twin() {
    let header = "struct Light { float power; float4 colour; }; ConstantBuffer<Light> light;";
    let code = generate(header, &[&[&pixel(INCLUDE, "light.colour")]], None, None).unwrap();
    assert!(module(&code, "p0").contains("pub use super::common::LightInit;"), "{code}");
}

#[test]
fn a_module_cannot_have_the_name_of_a_type() {
    let source =
        "struct 光 { float4 x; }; ConstantBuffer<光> c; float4 光_() : SV_Target { return c.x; }";
    let error = generate("", &[&[source]], None, None).unwrap_err();
    assert!(error.contains("the pixel shader `光_`") && error.contains("the type `光`"), "{error}");
}

#[test]
fn equal_permutations_share_their_table_of_checks() {
    let mut options = Options::default();
    options.compiler.checks = compiler_core::Checks::On;
    let source = pixel("StructuredBuffer<float4> all; uint at;", "all[at]");
    let compiled =
        compiler_core::compile(Path::new("a.hlsl"), &options.compiler, &Sources(&source, ""))
            .unwrap();
    let (module, mut program) = (&compiled.modules[0], Program::new(&["p"], &options));
    program.keyed_by(vec![Axis { name: "N".into(), values: None }]);
    program.add(&module.interface, Code::of(module)).add(&module.interface, Code::of(module));
    let code = Bindings::new().program(program).print().unwrap().rust;
    assert_eq!(code.matches("Sites::new(").count(), 1);
}

#[test]
fn programs_that_share_a_set_have_compatible_layouts_for_ash() {
    let header = "cbuffer View : register(b0, space1) { float4 tint; };";
    let first = pixel(
        "#include \"common.hlsli\"\nstruct P { float4 a, b; }; [[vk::push_constant]] P p;",
        "tint * p.b * ((Texture2D)ResourceDescriptorHeap[1])[uint2(0, 0)]",
    );
    let second = "#include \"common.hlsli\"\nfloat4 main() : SV_Position { return tint; }";
    let code = generate(header, &[&[&first], &[second]], None, Some(Api::Ash)).unwrap();
    assert_eq!(code.matches("sets: [set0, set1; 2]").count(), 2, "{code}");
    assert_eq!(code.matches("Stage::Pixel), 32)").count(), 2, "{code}");
    assert_eq!(code.matches("pub mod set").count(), 2, "{code}");
}
