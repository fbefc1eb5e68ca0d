//! Files as people save them give the module that a clean file does.

use compiler_core::{DiskFiles, Failure, Options, compile};
use std::fs;
use std::path::{Path, PathBuf};

const HEADER: &str = "#pragma once\n// NOTE\nstruct Tint { float4 value; };\n";
const SHADER: &str = "\
#include \"inc/tint.h\"
#define SCALED(x) \\
    ((x) * 2)
// NOTE
ConstantBuffer<Tint> tint : register(b3, space1);
float4 main(float4 at : SV_Position) : SV_Target {
    [unroll] for (int i = 0; i < 2; i++) at = SCALED(at);
    return at * tint.value;
}
";

fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("file-forms").join(name);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(folder.join("inc")).unwrap();
    folder
}

fn words(path: &Path) -> Result<Vec<u32>, Failure> {
    Ok(compile(path, &Options::default(), &DiskFiles)?.modules.remove(0).words)
}

/// Saves both files through `form`, and compiles them.
fn saved(folder: &Path, shader: &str, form: &dyn Fn(&str) -> Vec<u8>) -> Result<Vec<u32>, Failure> {
    fs::write(folder.join("inc/tint.h"), form(HEADER)).unwrap();
    fs::write(folder.join("a.hlsl"), form(shader)).unwrap();
    words(&folder.join("a.hlsl"))
}

#[track_caller]
fn check(name: &str, form: &dyn Fn(&str) -> Vec<u8>) {
    let clean = saved(&folder(&format!("{name}-clean")), SHADER, &|text| text.into()).unwrap();
    let folder = folder(name);
    assert_eq!(saved(&folder, SHADER, form).unwrap_or_else(|failure| panic!("{failure}")), clean);
    let failure = saved(&folder, &SHADER.replace("at * tint", "at * tnit"), form).unwrap_err();
    let location = failure.messages[0].location.as_ref().unwrap();
    assert_eq!((location.line, location.column), (8, 17), "{failure}");
}

fn with_note(text: &str, note: &[u8]) -> Vec<u8> {
    text.split("NOTE").map(str::as_bytes).collect::<Vec<_>>().join(note)
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{FEFF}{}", text.replace("NOTE", "注")).encode_utf16().flat_map(unit).collect()
}

#[test]
fn line_ends() {
    check("crlf", &|text| text.replace('\n', "\r\n").into());
    check("cr", &|text| text.replace('\n', "\r").into());
    check("unfinished", &|text| text.trim_end().into());
    check("dos", &|text| format!("{text}\x1A").into());
    check("space-after-backslash", &|text| text.replace("\\\n", "\\ \t\r\n").into());
}

#[test]
fn encodings() {
    check("utf-8-mark", &|text| format!("\u{FEFF}{text}").into());
    check("utf-16le", &|text| utf16(text, u16::to_le_bytes));
    check("utf-16be", &|text| utf16(text, u16::to_be_bytes));
    check("windows-1252", &|text| with_note(text, b"\x93caf\xE9\x94 \x85 \xA9"));
    // The second byte of the last character is that of a backslash.
    check("shift-jis", &|text| with_note(text, b"\x90\xAB\x94\x5C"));
}

#[test]
fn no_break_spaces() {
    check("no-break", &|text| text.replace(' ', "\u{A0}").into());
    let in_1252 =
        |text: &str| text.bytes().map(|byte| if byte == b'\t' { 0xA0 } else { byte }).collect();
    let failure =
        saved(&folder("1252"), &SHADER.replace("return ", "return\t"), &in_1252).unwrap_err();
    assert!(failure.messages[0].text.contains("not UTF-8"), "{failure}");
}

#[test]
fn spellings_of_an_include() {
    check("backslash", &|text| text.replace("inc/tint", "inc\\tint").into());
    check("letter-case", &|text| text.replace("inc/tint.h", "Inc\\TINT.H").into());
    check("dots", &|text| text.replace("inc/tint", "./inc/../inc//tint").into());
    check("é and spaces", &|text| text.into());
}

#[test]
fn letter_case_of_semantics_attributes_and_registers() {
    check("case", &|text| {
        let text = text.replace("unroll", "UnRoll").replace("b3, space1", "B3, SPACE1");
        text.into()
    });
    // The names of stage variables keep the spelling of their semantics, for debuggers.
    let listing = |shader: &str| {
        let words = saved(&folder("semantics"), shader, &|text| text.into()).unwrap();
        compiler_core::disassemble(&words).unwrap().to_lowercase()
    };
    assert_eq!(
        listing(&SHADER.replace("SV_Position", "sv_POSITION").replace("SV_Target", "SV_TARGET")),
        listing(SHADER)
    );
}

#[test]
fn one_header_by_two_paths() {
    let folder = folder("two-paths");
    let clean = saved(&folder, SHADER, &|text| text.into()).unwrap();
    let mut again = String::from("#include \"inc/../inc/tint.h\"\n#include \"INC/tint.h\"\n");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("inc", folder.join("link")).unwrap();
        again += "#include \"link/tint.h\"\n";
    }
    assert_eq!(saved(&folder, &(again + SHADER), &|text| text.into()).unwrap(), clean);
}

#[test]
fn what_is_no_source_file_is_named() {
    let folder = folder("not-text");
    fs::write(folder.join("binary"), b"\x03\x02\x23\x07\0\0\x01\0\x07").unwrap();
    let mut causes =
        vec![("binary", "a binary file"), ("inc", "it is a folder"), ("gone", "gone`")];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("loop", folder.join("loop")).unwrap();
        causes.push(("loop", "link"));
    }
    for (name, cause) in causes {
        let failure = words(&folder.join(name)).unwrap_err();
        assert!(failure.messages[0].text.contains(cause), "{failure}");
        fs::write(folder.join("a.hlsl"), format!("\n#include \"{name}\"")).unwrap();
        let failure = words(&folder.join("a.hlsl")).unwrap_err();
        assert!(failure.messages[0].text.contains(cause), "{failure}");
        assert_eq!(failure.messages[0].location.as_ref().unwrap().line, 2);
    }
}

#[test]
fn tabs_and_page_breaks_are_spaces() -> tests::Result<()> {
    let spaced = "RWByteAddressBuffer b; [numthreads(1, 1, 1)] void main() { b.Store(0, 7); }";
    let words =
        |source: &str| tests::compile(source, &Options::default()).map(|mut it| it.remove(0).words);
    for blank in ["\t", "\x0b", "\x0c", "\t  "] {
        assert_eq!(words(&spaced.replace(' ', blank))?, words(spaced)?);
    }
    Ok(())
}
