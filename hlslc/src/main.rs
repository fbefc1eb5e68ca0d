//! A command-line HLSL to SPIR-V compiler that takes DXC's flags.

fn main() {}
