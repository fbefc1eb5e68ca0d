//! How an option, as the macro spells it, is written on the command line.
//!
//! Invariant: a flag sets exactly what its option does.

/// The starts of options for which DXC has a flag, each with the start of that flag.
const DXC_FLAGS: &[(&str, &str)] = &[
    ("enable_16bit_types", "-enable-16bit-types"),
    ("extensions = ", "-fspv-extension="),
    ("language = ", "-HV "),
    ("layout = scalar", "-fvk-use-scalar-layout"),
    ("vulkan = ", "-fspv-target-env=vulkan"),
];

/// A value without its outer brackets, its quotes and its spaces.
fn bare(value: &str) -> String {
    let inside =
        value.strip_prefix(['(', '[', '{']).and_then(|it| it.strip_suffix([')', ']', '}']));
    inside.unwrap_or(value).replace([' ', '"'], "")
}

/// The flag that is named after the option: `--array-sizes=a=4` for `array_sizes = { a = 4 }`.
pub fn flag(option: &str) -> String {
    match option.split_once(" = ") {
        Some((name, value)) => format!("{}={}", flag(name), bare(value)),
        None => format!("--{}", option.replace('_', "-")),
    }
}

/// DXC's flag if it has one, and else that one.
pub fn best_flag(option: &str) -> String {
    let dxc = |&(start, flag): &(&str, &str)| {
        Some(format!("{flag}{}", bare(option.strip_prefix(start)?)))
    };
    DXC_FLAGS.iter().find_map(dxc).unwrap_or_else(|| flag(option))
}
