//! Prints what `include_hlsl!` makes of a shader. It needs no GPU and no tool but cargo.

use include_hlsl::{bytemuck, include_hlsl};

include_hlsl!("../../blur.hlsl"); // defines `mod blur`

fn main() {
    let words: &'static [u32] = blur::main::SPIRV;
    assert_eq!(words[0], 0x0723_0203, "SPIR-V starts with its magic number");
    let (stage, name) = (blur::main::STAGE, blur::main::NAME);
    println!("{stage:?} shader `{name}`: {} bytes of SPIR-V", size_of_val(words));
    println!("1920x1080 takes {:?} groups", blur::main::workgroups_for([1920, 1080, 1]));

    for binding in blur::set0::BINDINGS {
        println!("set 0, binding {}: {} ({:?})", binding.binding, binding.name, binding.kind);
    }

    let params = blur::Params::new([1.0, 0.0], 2.0, true);
    println!("{params:?}");
    println!("  is uploaded as {:02x?}", bytemuck::bytes_of(&params));
    println!("{:?}", blur::Spec::default());
}
