//! Exports the folder `shaders`.

fn main() {
    shader_build::Library::new("shaders").types_in("shaders").export();
}
