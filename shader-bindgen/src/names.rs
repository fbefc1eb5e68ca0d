//! Rust identifiers for HLSL names.
//!
//! Invariant: any text at all gives a valid ASCII identifier that shadows no primitive type.

use std::fmt::Write;

/// Words that need `r#`.
const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let",
    "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
    "virtual", "where", "while", "yield",
];

/// Words that `r#` does not help: they get an underscore after them.
const RESERVED: &[&str] = &[
    "Self", "self", "super", "crate", "bool", "str", "usize", "u8", "u16", "u32", "u64", "i8",
    "i16", "i32", "i64", "f32", "f64",
];

/// The name of a field or module: `linearClamp` gives `linear_clamp`, and `type` gives `r#type`.
pub fn snake_name(name: &str) -> String {
    escape(words(name).join("_").to_ascii_lowercase())
}

/// The name of a constant: `maxLights` gives `MAX_LIGHTS`.
pub fn constant_name(name: &str) -> String {
    escape(words(name).join("_").to_ascii_uppercase())
}

/// The name of a type, which keeps its case: `$Globals` gives `Globals`, and `Pair<int, 2>` gives
/// `Pair_int_2`.
pub fn type_name(name: &str) -> String {
    escape(parts(name).join("_"))
}

/// A name in `UpperCamelCase`, to be joined with another.
pub(crate) fn camel_name(name: &str) -> String {
    let mut camel = String::new();
    for word in words(bare(name)) {
        camel.push_str(&word[..1].to_ascii_uppercase());
        camel.push_str(&word[1..].to_ascii_lowercase());
    }
    camel
}

/// The identifier, with an underscore after it if generated code has a use for it.
pub(crate) fn unreserved(identifier: String, reserved: &[&str]) -> String {
    if reserved.contains(&identifier.as_str()) { identifier + "_" } else { identifier }
}

/// An identifier without its `r#`.
pub(crate) fn bare(identifier: &str) -> &str {
    identifier.strip_prefix("r#").unwrap_or(identifier)
}

/// The namespaces of a qualified name, and the rest. Template arguments belong to the rest.
pub(crate) fn split_namespaces(name: &str) -> (Vec<&str>, &str) {
    let head = &name[..name.find('<').unwrap_or(name.len())];
    match head.rfind("::") {
        Some(end) => (head[..end].split("::").collect(), &name[end + 2..]),
        None => (Vec::new(), name),
    }
}

/// The runs of letters and digits. One that is not ASCII is spelt by its number.
fn parts(name: &str) -> Vec<String> {
    let runs = name.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty());
    runs.map(|run| {
        let mut part = String::new();
        for c in run.chars() {
            let _ = if c.is_ascii() { part.write_char(c) } else { write!(part, "u{:x}", c as u32) };
        }
        part
    })
    .collect()
}

/// The parts, split again where their case changes: `RWTex2DArray` is `RW`, `Tex2D`, `Array`.
fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for part in parts(name) {
        let bytes = part.as_bytes();
        let mut start = 0;
        for at in 1..bytes.len() {
            let before_lower = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
            let after_lower = bytes[at - 1].is_ascii_lowercase();
            if bytes[at].is_ascii_uppercase() && (after_lower || before_lower) {
                words.push(part[start..at].to_owned());
                start = at;
            }
        }
        words.push(part[start..].to_owned());
    }
    words
}

fn escape(name: String) -> String {
    match name.as_bytes().first() {
        None => "unnamed".into(),
        Some(b'0'..=b'9') => format!("_{name}"),
        Some(_) if KEYWORDS.contains(&name.as_str()) => format!("r#{name}"),
        Some(_) if RESERVED.contains(&name.as_str()) => format!("{name}_"),
        Some(_) => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_are_snake_case() {
        for (hlsl, rust) in [
            ("linearClamp", "linear_clamp"),
            ("VSMain", "vs_main"),
            ("g_RWTex2DArray", "g_rw_tex2d_array"),
            ("_MainTex", "main_tex"),
            ("uv0Scale", "uv0_scale"),
            ("outer.field", "outer_field"),
            ("type", "r#type"),
            ("Self", "self_"),
            ("2d", "_2d"),
            ("_", "unnamed"),
            ("größe", "gruf6udfe"),
            ("a: u8 } fn evil() {", "a_u8_fn_evil"),
        ] {
            assert_eq!(snake_name(hlsl), rust);
        }
    }

    #[test]
    fn types_keep_their_case() {
        assert_eq!(type_name("$Globals"), "Globals");
        assert_eq!(type_name("Pair<ns::T, 2>"), "Pair_ns_T_2");
        assert_eq!(type_name("f32"), "f32_");
        assert_eq!(split_namespaces("a::b::Pair<c::T>"), (vec!["a", "b"], "Pair<c::T>"));
    }
}
