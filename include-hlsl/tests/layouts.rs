//! The bytes, names and values of generated types. Every row of the manual's table is here.

#![forbid(unsafe_code)]
#![allow(clippy::float_cmp, reason = "the values are only copied")]

use include_hlsl::bytemuck::{bytes_of, cast, cast_slice};
use include_hlsl::{Bool32, Padded, Rows, include_hlsl};
use std::mem::offset_of;

include_hlsl!("shaders/layouts.hlsl", conventions = dxc, export = Node);
include_hlsl!("shaders/layouts.hlsl", name = by_default);
include_hlsl!("shaders/layouts.hlsl", name = with_glam, conventions = dxc, math = glam);
include_hlsl!("shaders/layouts.hlsl", name = with_mint, conventions = dxc, math = mint);
include_hlsl!("shaders/packed.hlsl", layout = dx, enable_16bit_types);

const COLUMNS: [[f32; 2]; 3] = [[1.0, 4.0], [2.0, 5.0], [3.0, 6.0]];

#[test]
fn a_struct_without_padding_is_one_type_and_a_plain_literal() {
    let tight = layouts::Tight { position: [1.0, 2.0, 3.0], id: 0 };
    let scene = layouts::Scene { tight, ..Default::default() };
    let element: layouts::set0::TightsElement = scene.tight;
    assert_eq!(cast::<_, [f32; 4]>(element), [1.0, 2.0, 3.0, 0.0]);
}

#[test]
fn one_struct_in_two_layouts_converts() {
    let storage = layouts::LightStorage::new([7.0, 8.0], COLUMNS, layouts::Kind::Spot);
    let uniform = layouts::LightUniform::from(storage);
    assert_eq!(cast_slice::<_, f32>(&[storage])[..7], [7.0, 8.0, 0.0, 0.0, 1.0, 2.0, 3.0]);
    let floats = cast_slice::<_, f32>(bytes_of(&uniform));
    assert_eq!((floats[0], floats[4]), (7.0, 8.0));
    assert_eq!(floats[8..16], [1.0, 2.0, 3.0, 0.0, 4.0, 5.0, 6.0, 0.0]);
    assert_eq!((uniform.r#type.value, size_of_val(&uniform)), (4, 80));
    assert_eq!(layouts::LightStorage::from(uniform), storage);
}

#[test]
fn padding_is_neither_shown_nor_compared() {
    let zero = layouts::Globals::from(layouts::GlobalsInit { exposure: 0.0 });
    assert_eq!(format!("{zero:?}"), "Globals { exposure: 0.0 }");
    assert_eq!(cast::<_, layouts::Globals>([0_u32, 1, 2, 3]), zero);
}

#[test]
fn an_element_is_as_large_as_the_stride() {
    let point = layouts::set0::PointsElement::from([1.0, 2.0, 3.0]);
    assert_eq!(cast::<_, [f32; 4]>(point), [1.0, 2.0, 3.0, 0.0]);
    assert_eq!(layouts::set0::POINTS.min_size, 16);
}

#[test]
fn by_default_elements_are_packed_as_in_direct3d() {
    let point: by_default::set0::PointsElement = [1.0, 2.0, 3.0];
    assert_eq!((size_of_val(&point), by_default::set0::POINTS.min_size), (12, 12));
    let light = by_default::LightStorage::new([7.0, 8.0], COLUMNS, by_default::Kind::Point);
    assert_eq!(cast::<_, [f32; 9]>(light), [7.0, 8.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 0.0]);
}

#[test]
fn directx_packing_puts_members_in_the_last_padding() {
    let basis = [[4.0, 5.0, 6.0], [7.0, 8.0, 9.0], [10.0, 11.0, 12.0]];
    let packed = packed::Packed::new([1.0, 2.0], 3.0, basis, 13.0, 1.5);
    let floats = cast_slice::<_, f32>(bytes_of(&packed));
    assert_eq!(floats[..8], [1.0, 0.0, 0.0, 0.0, 2.0, 3.0, 0.0, 0.0]);
    assert_eq!(floats[16..20], [10.0, 11.0, 12.0, 13.0]);
    assert_eq!((offset_of!(packed::Packed, small), packed.small.to_bits()), (80, 0x3e00));
    assert_eq!(packed.weights.get().map(Padded::get), [1.0, 2.0]);
}

#[test]
fn glam_matrices_keep_their_meaning_in_every_order() {
    let matrix = glam::Mat4::from_cols_array(&std::array::from_fn(|at| at as f32));
    let scene = with_glam::Scene::from(with_glam::SceneInit {
        view_projection: matrix,
        normals: glam::Mat3::from_mat4(matrix),
        rows: matrix,
        bone: glam::Affine3A::from_translation(glam::vec3(1.0, 2.0, 3.0)),
        lights: Default::default(),
        tight: with_glam::Tight::new(glam::Vec3::X, 1),
        mirrored: glam::BVec2::new(false, true),
        sun: glam::Vec3::Y,
    });
    assert_eq!(scene.view_projection, matrix.to_cols_array_2d());
    assert_eq!(scene.normals[1].get(), [4.0, 5.0, 6.0]);
    assert_eq!(scene.rows, Rows(matrix.transpose().to_cols_array_2d()));
    assert_eq!(scene.bone[3].get(), [1.0, 2.0, 3.0]);
    assert_eq!(scene.mirrored, [false, true].map(Bool32::from));
    assert_eq!((align_of_val(&scene), scene.sun), (4, [0.0, 1.0, 0.0]));
}

#[test]
fn mint_matrices_are_columns() {
    let frame = mint::ColumnMatrix2x3::from(COLUMNS);
    let light = with_mint::LightStorage::new([0.0; 2], frame, with_mint::Kind::Point);
    assert_eq!(light.frame.0.map(Padded::get), [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]);
}

#[test]
fn bit_fields_share_a_word() {
    let mut flags = layouts::Flags::new(0x1a, 2, 1, -2);
    assert_eq!(cast::<_, [u32; 2]>(flags), [0xa | (2 << 4), 1 | (0x1e << 3)]);
    flags.set_bias(-16);
    assert_eq!((flags.layer(), flags.rest(), flags.low(), flags.bias()), (0xa, 2, 1, -16));
}

#[test]
fn constants_and_enums_are_shared() {
    assert_eq!(layouts::limits::MAX_LIGHTS, 2);
    assert_eq!((layouts::UP, layouts::OFFSETS), ([0.0, 1.0, 0.0], [-1, 1]));
    assert_eq!((layouts::SHEAR, layouts::FANCY), (COLUMNS, true));
    assert_eq!((layouts::FIRST, layouts::SECOND), (7, 8));
    assert_eq!(layouts::HUGE, f32::INFINITY);
    assert!(matches!(layouts::Kind::default(), layouts::Kind::Point));
}

#[test]
fn a_struct_that_no_buffer_has_can_be_exported() {
    assert_eq!(cast::<_, [u32; 2]>(layouts::Node { next: 3, value: 0.0 }), [3, 0]);
}

#[test]
fn specialization_starts_from_the_defaults() {
    let spec = layouts::Spec::default();
    assert_eq!(spec, layouts::Spec { fast: true, gain: 0.5 });
    assert_eq!(cast::<_, [u32; 2]>(spec.to_bytes()), [0.5_f32.to_bits(), 1]);
    let entries = layouts::Spec::ENTRIES.iter().map(|entry| (entry.id, entry.offset, entry.size));
    assert_eq!(Vec::from_iter(entries), [(1, 0, 4), (5, 4, 4)]);
}
