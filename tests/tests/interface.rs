//! What the compiler tells a host about a module, beyond what the words themselves say.

use compiler_core::interface::{BindingKind, Count, DataType, Interface, ScalarType};
use compiler_core::{MatrixOrder, Options};
use tests::Result;

fn interfaces(source: &str, options: &Options) -> Result<Vec<Interface>> {
    Ok(tests::compile(source, options)?.into_iter().map(|shader| shader.interface).collect())
}

/// Each binding as `name set.binding`, with `?` if it is unused and `#` if it is a counter.
fn places(interface: &Interface) -> Vec<String> {
    let places = interface.bindings.iter().map(|it| {
        let counter = if it.kind == BindingKind::Counter { "#" } else { "" };
        format!("{}{counter} {}.{}{}", it.name, it.set, it.binding, if it.used { "" } else { "?" })
    });
    places.collect()
}

const TWO_COUNTERS: &str = "
    RWStructuredBuffer<uint> a;
    RWStructuredBuffer<uint> b;
    [numthreads(1, 1, 1)] void first() { a[a.IncrementCounter()] = 1; }
    [numthreads(1, 1, 1)] void second() { b[b.IncrementCounter()] = 1; }";

#[test]
fn entry_points_agree_on_the_numbers_of_counters() -> Result<()> {
    let modules = interfaces(TWO_COUNTERS, &Options::default())?;
    assert_eq!(places(&modules[0]), ["a 0.0", "b 0.1?", "a# 0.2"]);
    assert_eq!(places(&modules[1]), ["a 0.0?", "b 0.1", "b# 0.3"]);
    Ok(())
}

#[test]
fn dxc_numbers_only_the_counters_that_are_used() -> Result<()> {
    let modules = interfaces(TWO_COUNTERS, &Options::dxc())?;
    assert_eq!(places(&modules[1]), ["a 0.0?", "b 0.1", "b# 0.2"]);
    Ok(())
}

#[test]
fn resources_in_structs_are_named_by_their_path() -> Result<()> {
    let source = "struct Maps { Texture2D layers[2][3]; SamplerState nearest; }; Maps maps[2];
        float4 main() : SV_Target { return maps[1].layers[1][2].Sample(maps[0].nearest, 0); }";
    let interface = &interfaces(source, &Options::default())?[0];
    let expected = [
        "maps[0].layers 0.0?",
        "maps[0].nearest 0.6",
        "maps[1].layers 0.7",
        "maps[1].nearest 0.13?",
    ];
    assert_eq!(places(interface), expected);
    assert_eq!(interface.bindings[2].count, Count::Array(6));
    Ok(())
}

#[test]
fn images_say_what_the_code_does_with_them() -> Result<()> {
    let source = "Texture2D<float> depth; Texture2D fetched; RWTexture2D<float4> target; SamplerComparisonState less;
        [numthreads(1, 1, 1)] void main() { target[0..xx] = fetched[0..xx] * depth.SampleCmpLevelZero(less, 0, 1); }";
    let interface = &interfaces(source, &Options::default())?[0];
    let uses = interface.bindings.iter().filter_map(|binding| match &binding.kind {
        BindingKind::SampledImage(it) | BindingKind::StorageImage(it) => {
            Some([it.sampled, it.compared, it.read, it.written])
        }
        _ => None,
    });
    let expected =
        [[true, true, false, false], [false, false, true, false], [false, false, false, true]];
    assert_eq!(uses.collect::<Vec<_>>(), expected);
    Ok(())
}

#[test]
fn structs_list_inherited_members_and_bit_fields() -> Result<()> {
    let source = "struct Base { float3 place; };
        // A light.
        struct Light : Base { uint kind : 2; uint flags : 6; float2x3 turn; };
        StructuredBuffer<Light> lights;
        [numthreads(1, 1, 1)] void main() {}";
    let mut options = Options::default();
    options.exported_structs = vec!["Light".to_owned()];
    let light = &interfaces(source, &options)?[0].exported_structs[0];
    let members: Vec<_> =
        light.members.iter().map(|it| (it.name.as_str(), it.offset, it.bits)).collect();
    assert_eq!(
        members,
        [
            ("place", 0, None),
            ("kind", 12, Some((0, 2))),
            ("flags", 12, Some((2, 6))),
            ("turn", 16, None)
        ]
    );
    assert_eq!((light.size, light.doc.as_str()), (40, "A light."));
    let DataType::Matrix(turn) = light.members[3].ty else { panic!("`turn` is no matrix") };
    assert_eq!(
        (turn.rows, turn.columns, turn.order, turn.stride),
        (2, 3, MatrixOrder::ColumnMajor, 8)
    );
    Ok(())
}

#[test]
fn stage_variables_keep_their_names_and_semantics() -> Result<()> {
    let source = "struct Vertex { float3 place : Position; int2 bones[2] : bone3; };
        float4 main(Vertex vertex, float unused : EXTRA, uint id : SV_VertexID) : SV_Position { return vertex.place.xyzz + vertex.bones[1].x; }";
    let entry = &interfaces(source, &Options::default())?[0].entry_points[0];
    let inputs: Vec<_> = entry
        .inputs
        .iter()
        .map(|it| (&*it.name, it.parent.as_deref(), &*it.semantic, it.location, it.used))
        .collect();
    let expected = [
        ("place", Some("Vertex"), "POSITION0", 0, true),
        ("bones", Some("Vertex"), "BONE3", 1, true),
        ("unused", None, "EXTRA0", 3, false),
    ];
    assert_eq!(inputs, expected);
    assert_eq!(entry.inputs[0].ty, DataType::Vector(ScalarType::F32, 3));
    assert!(entry.outputs.is_empty());
    Ok(())
}

/// `S24` has 16 million members, in 25 lines.
#[test]
fn types_that_double_are_refused_rather_than_walked() {
    let types = (1..=24).fold("struct S0 { float a; };".to_owned(), |text, level| {
        text + &format!("struct S{level} {{ S{0} a; S{0} b; }};\n", level - 1)
    });
    let uses = [
        "StructuredBuffer<S24> items; float4 main() : SV_Target { return 0; }",
        "float4 main(S24 input : IN) : SV_Target { return 0; }",
    ];
    for source in uses {
        let error = tests::compile(&(types.clone() + source), &Options::default()).unwrap_err();
        assert!(error.0.contains("limit"), "{}", error.0);
    }
}
