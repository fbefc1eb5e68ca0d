//! The bytes of types that are reached by `Load<T>`, an address or a heap, and of initializers.

#![allow(clippy::float_cmp, reason = "the values are only copied")]

use include_hlsl::bytemuck::{bytes_of, cast_slice};
use include_hlsl::{Padded, include_hlsl};
use std::mem::offset_of;

include_hlsl!("shaders/unbound.hlsl", warnings = allow);
include_hlsl!(
    "shaders/unbound.hlsl",
    name = dxc,
    warnings = allow,
    conventions = dxc,
    export = Box
);

const COLUMNS: [[f32; 3]; 4] = [[1.0, 0.0, 0.0], [2.0, 0.0, 0.0], [3.0, 0.0, 0.0], [4.0, 0.0, 0.0]];

#[test]
fn a_loaded_struct_has_the_bytes_that_the_load_reads() {
    let packed = unbound::Box::new([[0.0; 3], [9.0; 3]], COLUMNS);
    assert_eq!(size_of_val(&packed), 72);
    assert_eq!(cast_slice::<_, f32>(bytes_of(&packed))[3..10], [9.0, 9.0, 9.0, 1.0, 2.0, 3.0, 4.0]);

    // DXC leaves no gaps inside a member, and reads every matrix by columns.
    let spread = dxc::Box::new([[0.0; 3], [9.0; 3]], COLUMNS);
    let floats = cast_slice::<_, f32>(bytes_of(&spread));
    assert_eq!((floats.len(), floats[3], floats[8], floats[11]), (20, 9.0, 1.0, 2.0));
}

#[test]
fn addresses_and_heaps_bring_their_types() {
    assert_eq!(offset_of!(unbound::Link, weight), 8);
    assert_eq!(
        (size_of::<unbound::Near>(), size_of::<unbound::Far>(), size_of::<dxc::Far>()),
        (4, 12, 16)
    );
    assert_eq!(offset_of!(unbound::View, shift), 16);
}

#[test]
fn globals_start_from_their_initializers() {
    let wanted = unbound::Globals::new(2.5, [[1, -2], [3, 4]], [[1.0, 3.0], [2.0, 4.0]], true, 0.0);
    assert_eq!(unbound::Globals::default(), wanted);
    assert_eq!(dxc::Globals::default().steps.map(Padded::get), [[1, -2], [3, 4]]);
}

#[test]
fn a_native_heap_has_types_and_requirements_but_no_binding() {
    include_hlsl::include_hlsl!(
        name = native,
        source = "
            struct Item { float3 position; uint color; };
            struct Frame { float time; float3 sun; };
            [numthreads(1, 1, 1)] void main() {
                RWStructuredBuffer<Item> items = ResourceDescriptorHeap[0];
                ConstantBuffer<Frame> frame = ResourceDescriptorHeap[1];
                items[0].position = frame.sun;
            }",
        heap = native,
    );
    assert_eq!((size_of::<native::Item>(), std::mem::offset_of!(native::Frame, sun)), (16, 4));
    assert!(native::REQUIREMENTS.extensions.contains(&c"VK_EXT_descriptor_heap"));
}
