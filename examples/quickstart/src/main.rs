//! Prints a shader's typed bindings.

fn main() {}
