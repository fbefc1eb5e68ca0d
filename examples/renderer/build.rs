//! Compiles the folder `shaders`.

use shader_build::{Api, Build, Math, Program};

fn main() {
    Build::new()
        .dir("shaders")
        .program(Program::new("lit").file("shaders/lit.hlsl").flag("CUT_OUT"))
        .program(Program::new("shadow").file("shaders/shadow.hlsl").flag("CUT_OUT"))
        .api(Api::Ash)
        .math(Math::Glam)
        .option("typed_buffers, reload, hit_groups = { solid = [hit], leaves = [hit, cutOut] }")
        .compile();
}
