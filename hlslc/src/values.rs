//! The values of flags.
//!
//! Invariant: a value that is not understood is an error that says what would be.

use crate::command::{Command, Profile};
use compiler_core::settings::{Argument, Value};
use compiler_core::*;

pub(crate) type Outcome = Result<(), String>;

pub(crate) const TARGETS: &[(&str, Target)] = &[
    ("vulkan1.0", Target::Vulkan1_0),
    ("vulkan1.1", Target::Vulkan1_1),
    ("vulkan1.1spirv1.4", Target::Vulkan1_1Spirv1_4),
    ("vulkan1.2", Target::Vulkan1_2),
    ("vulkan1.3", Target::Vulkan1_3),
    ("vulkan1.4", Target::Vulkan1_4),
    ("universal1.5", Target::Universal1_5),
];

pub(crate) const IS_ALPHABETICAL: &[(&str, bool)] = &[("decl", false), ("alpha", true)];

const PROFILES: &[(&str, Profile)] = &[
    ("vs", Profile::Stage(Stage::Vertex)),
    ("hs", Profile::Stage(Stage::Hull)),
    ("ds", Profile::Stage(Stage::Domain)),
    ("gs", Profile::Stage(Stage::Geometry)),
    ("as", Profile::Stage(Stage::Amplification)),
    ("ms", Profile::Stage(Stage::Mesh)),
    ("ps", Profile::Stage(Stage::Pixel)),
    ("cs", Profile::Stage(Stage::Compute)),
    ("lib", Profile::Library),
];

/// The newest minor version of shader model 6 that DXC names.
const LAST_MINOR: u8 = 10;

/// Whether each kind of debug information asks for the file, source, lines, tool and rich parts.
const DEBUG_KINDS: &[(&str, [bool; 5])] = &[
    ("file", [true, false, false, false, false]),
    ("source", [true, true, false, false, false]),
    ("line", [true, true, true, false, false]),
    ("tool", [false, false, false, true, false]),
    ("rich", [true, false, true, false, true]),
    ("rich-with-source", [true, true, true, false, true]),
    ("vulkan", [true, false, true, false, true]),
    ("vulkan-with-source", [true, true, true, false, true]),
    ("vulkan-with-source-test", [true, true, true, false, true]),
];

pub(crate) fn set<T>(place: &mut T, value: T) -> Outcome {
    *place = value;
    Ok(())
}

pub(crate) fn add<T>(list: &mut Vec<T>, value: T) -> Outcome {
    list.push(value);
    Ok(())
}

pub(crate) fn choice<T: Copy>(table: &[(&str, T)], word: &str) -> Result<T, String> {
    table.iter().find(|row| row.0 == word).map(|row| row.1).ok_or_else(|| {
        let words: Vec<&str> = table.iter().map(|row| row.0).collect();
        format!("expected one of {}, found `{word}`", words.join(", "))
    })
}

/// A value that is spelled as in the macro.
pub(crate) fn word<T: Value>(word: &str) -> Result<T, String> {
    T::parse(&Argument::parse(word)).map_err(|invalid| format!("{}, found `{word}`", invalid.text))
}

pub(crate) fn number(word: &str) -> Result<u32, String> {
    word.parse().map_err(|_| format!("expected a number, found `{word}`"))
}

/// A binding and a set, in DXC's order.
pub(crate) fn slot(words: &[&str]) -> Result<Slot, String> {
    Ok(Slot { binding: number(words[0])?, set: number(words[1])? })
}

pub(crate) fn profile(command: &mut Command, word: &str) -> Outcome {
    let unknown = || format!("expected a profile such as `ps_6_0`, found `{word}`");
    let (stage, version) = word.split_once('_').ok_or_else(unknown)?;
    let minor = match version.split_once('_').ok_or_else(unknown)? {
        // DXC takes the older models for 6.0.
        ("4" | "5", "0" | "1") => 0,
        ("6", "x") => ShaderModel::NEWEST.1,
        ("6", minor) => {
            minor.parse().ok().filter(|&minor| minor <= LAST_MINOR).ok_or_else(unknown)?
        }
        _ => return Err(unknown()),
    };
    command.options.compiler.shader_model = ShaderModel(6, minor);
    set(&mut command.profile, Some(choice(PROFILES, stage)?))
}

pub(crate) fn define(options: &mut Options, word: &str) -> Outcome {
    let (name, value) = word.split_once('=').unwrap_or((word, "1"));
    add(&mut options.defines, (name.into(), value.into()))
}

pub(crate) fn debug_kind(debug: &mut DebugInfo, word: &str) -> Outcome {
    let parts =
        [&mut debug.file, &mut debug.source, &mut debug.lines, &mut debug.tool, &mut debug.rich];
    for (part, wanted) in parts.into_iter().zip(choice(DEBUG_KINDS, word)?) {
        *part |= wanted;
    }
    Ok(())
}

pub(crate) fn shift(options: &mut Options, class: RegisterClass, words: &[&str]) -> Outcome {
    let space = if words[1] == "all" { None } else { Some(number(words[1])?) };
    add(&mut options.bindings.shifts, RegisterShift { class, space, amount: number(words[0])? })
}

pub(crate) fn number_apart(options: &mut Options) -> Outcome {
    options.bindings.allow_collisions = false;
    set(&mut options.bindings.numbering, RegisterNumbering::Apart)
}

pub(crate) fn bind_register(options: &mut Options, words: &[&str]) -> Outcome {
    let (letter, digits) = words[0].split_at_checked(1).unwrap_or((words[0], ""));
    let class = word(&letter.to_ascii_lowercase())?;
    let register = Register { class, number: number(digits)?, space: number(words[1])? };
    add(&mut options.bindings.registers, (register, slot(&words[2..])?))
}

/// For a flag of DXC's that we know and do not have.
pub(crate) fn refuse(reason: &str) -> Outcome {
    Err(format!("hlslc does not have this flag of DXC's, {reason}"))
}

pub(crate) fn encoding(word: &str) -> Outcome {
    match word.to_ascii_lowercase().as_str() {
        "utf8" => Ok(()),
        _ => {
            Err("text is written only as `utf8`; a source in UTF-16 needs just its byte-order mark"
                .into())
        }
    }
}

/// DXC lacks these warnings or does not promote them, so a tree that it builds with `-WX` has them.
const NEVER_ERRORS_IN_DXC: [&str; 9] = [
    "buffer-status",
    "descriptor-heap",
    "ignored-attributes",
    "image-format",
    "inline-spirv",
    "offset",
    "uninitialized",
    "vector-condition",
    "vk-ignored-features",
];

/// `word` is what follows `-W`.
pub(crate) fn warning(warnings: &mut WarningOptions, word: &str) -> Outcome {
    const PREFIXES: [(&str, WarningLevel); 3] = [
        ("no-error=", WarningLevel::OnlyWarn),
        ("error=", WarningLevel::Deny),
        ("no-", WarningLevel::Allow),
    ];
    if let "error" | "no-error" = word {
        warnings
            .levels
            .splice(..0, NEVER_ERRORS_IN_DXC.map(|name| (name.into(), WarningLevel::OnlyWarn)));
        return set(&mut warnings.as_errors, word == "error");
    }
    let prefixed = PREFIXES.iter().find_map(|row| Some((word.strip_prefix(row.0)?, row.1)));
    let (name, level) = prefixed.unwrap_or((word, WarningLevel::Warn));
    add(&mut warnings.levels, (name.into(), level))
}

pub(crate) fn c_name(word: &str) -> Result<String, String> {
    let is_name = word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && word.starts_with(|first: char| !first.is_ascii_digit());
    if is_name { Ok(word.into()) } else { Err(format!("`{word}` is not a name in C")) }
}

pub(crate) fn threads(text: &str) -> Result<usize, String> {
    let count = text.parse().ok().filter(|&count| count > 0);
    count.ok_or_else(|| format!("expected a number above zero, found `{text}`"))
}
