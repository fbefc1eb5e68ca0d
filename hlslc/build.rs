//! Links `hlslc` at a fixed address on Linux. Relocating its tables at every start would take longer
//! than compiling a small shader.

fn main() {
    let setting = |name| std::env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default();
    let is_static = setting("FEATURE").contains("crt-static");
    if setting("OS") == "linux" && setting("ENV") == "gnu" && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
