//! Compiles the shader for Rust and C, and then the C code.

use shader_build::{Api, Build};

fn main() {
    let output = Build::new().dir("shaders").api(Api::Ash).c_library().compile();
    let headers = output.bindings.parent().expect("the bindings are in OUT_DIR");
    println!("cargo:rerun-if-changed=src/particles.c");
    cc::Build::new()
        .file("src/particles.c")
        .include(headers)
        .std("c11")
        .warnings_into_errors(true)
        .compile("particles");
}
