//! Rust identifiers for HLSL names.
//!
//! Invariant: any text at all gives a valid ASCII identifier that shadows no primitive type.

/// Words that need `r#`, sorted.
const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let",
    "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
    "virtual", "where", "while", "yield",
];

/// Words that `r#` does not help, sorted. They get an underscore after them.
const RESERVED: &[&str] = &[
    "Self", "bool", "crate", "f32", "f64", "i16", "i32", "i64", "i8", "self", "str", "super",
    "u16", "u32", "u64", "u8", "usize",
];

/// What a name without letters and digits becomes.
const UNNAMED: &str = "unnamed";

/// The name of a field or module: `linearClamp` gives `linear_clamp`, and `type` gives `r#type`.
pub fn snake_name(name: &str) -> String {
    let mut words = joined(name, true);
    words.make_ascii_lowercase();
    escape(words)
}

/// The name of a constant: `maxLights` gives `MAX_LIGHTS`.
pub fn constant_name(name: &str) -> String {
    escape(joined(name, true).to_ascii_uppercase())
}

/// The name of a type, which keeps its case: `$Globals` gives `Globals`, and `Pair<int, 2>` gives
/// `Pair_int_2`.
pub fn type_name(name: &str) -> String {
    escape(joined(name, false))
}

/// The parameter for a field. A constant of the same name would make it a pattern, and one whose
/// name has no letter can be spelt as the field is.
pub(crate) fn parameter_name(field: &str) -> String {
    let has_no_letter = field.starts_with('_') || field == UNNAMED;
    if has_no_letter { format!("{field}_") } else { field.into() }
}

/// A name in `UpperCamelCase`, to be joined with another.
pub(crate) fn camel_name(name: &str) -> String {
    let mut camel = String::new();
    for word in joined(bare(name), true).split_terminator('_') {
        camel.push_str(&word[..1].to_ascii_uppercase());
        camel.push_str(&word[1..].to_ascii_lowercase());
    }
    camel
}

/// The name of a variant: `VeryHigh` for `VERY_HIGH`, `V4` for `4`, and `Minus1_5` for `-1.5`.
pub fn variant_name(text: &str) -> String {
    let mut name = String::from(if text.starts_with('-') { "Minus" } else { "" });
    for word in bare(&snake_name(text)).split('_').filter(|word| !word.is_empty()) {
        if word.starts_with(char::is_numeric) && name.is_empty() {
            name.push('V');
        } else if word.starts_with(char::is_numeric) && name.ends_with(char::is_numeric) {
            name.push('_');
        }
        name.push_str(&word[..1].to_ascii_uppercase());
        name.push_str(&word[1..]);
    }
    if name == "Self" { name + "_" } else { name }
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

/// The runs of letters and digits, joined by `_`. With `by_case`, they are split again where their
/// case changes: `RWTex2DArray` gives `RW_Tex2D_Array`.
fn joined(name: &str, by_case: bool) -> String {
    if !name.is_ascii() {
        return joined(&to_ascii(name), by_case);
    }
    // A plain loop, because every use of a name comes here, and cargo does not optimize this crate.
    let (bytes, mut out) = (name.as_bytes(), String::with_capacity(name.len() + 4));
    let (mut at, mut is_word_start) = (0, false);
    while at < bytes.len() {
        let byte = bytes[at];
        at += 1;
        if !matches!(byte, b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z') {
            is_word_start = true;
            continue;
        }
        if by_case && at > 1 && byte.is_ascii_uppercase() {
            is_word_start |= bytes[at - 2].is_ascii_lowercase()
                || bytes.get(at).is_some_and(u8::is_ascii_lowercase);
        }
        if is_word_start && !out.is_empty() {
            out.push('_');
        }
        out.push(byte as char);
        is_word_start = false;
    }
    out
}

/// The name with each letter that is not ASCII spelt by its number.
fn to_ascii(name: &str) -> String {
    let spell = |c: char| match c {
        _ if c.is_ascii() => c.to_string(),
        _ if c.is_alphanumeric() => format!("u{:x}", c as u32),
        _ => " ".into(),
    };
    name.chars().map(spell).collect()
}

fn escape(name: String) -> String {
    match name.as_bytes().first() {
        None => UNNAMED.into(),
        Some(b'0'..=b'9') => format!("_{name}"),
        Some(_) if KEYWORDS.binary_search(&name.as_str()).is_ok() => format!("r#{name}"),
        Some(_) if RESERVED.binary_search(&name.as_str()).is_ok() => format!("{name}_"),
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
    fn any_text_names_a_variant() {
        let names =
            ["VERY_HIGH", "4", "-1.5", "15", "float3", "self", "type", "}"].map(variant_name);
        assert_eq!(
            names,
            ["VeryHigh", "V4", "Minus1_5", "V15", "Float3", "Self_", "Type", "Unnamed"]
        );
    }

    #[test]
    fn the_tables_are_sorted() {
        assert!(KEYWORDS.is_sorted() && RESERVED.is_sorted());
    }

    #[test]
    fn types_keep_their_case() {
        assert_eq!(type_name("$Globals"), "Globals");
        assert_eq!(type_name("Pair<ns::T, 2>"), "Pair_ns_T_2");
        assert_eq!(type_name("f32"), "f32_");
        assert_eq!(split_namespaces("a::b::Pair<c::T>"), (vec!["a", "b"], "Pair<c::T>"));
    }
}
