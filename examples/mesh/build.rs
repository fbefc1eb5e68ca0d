//! Compiles the folder `shaders`.

use shader_build::{Api, Build, Math, Program};

fn main() {
    let lit =
        Program::new("lit").file("shaders/mesh.hlsl").file("shaders/lit.hlsl").flag("TEXTURED");
    Build::new()
        .dir("shaders")
        .program(lit)
        .api(Api::Wgpu)
        .math(Math::Glam)
        .option("reload")
        .compile();
}
