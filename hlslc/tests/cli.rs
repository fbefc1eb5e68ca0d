//! The command as a build system uses it.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

const SHADER: &str =
    "#include \"scale.h\"\nfloat4 main(float4 c : COLOR) : SV_Target { return c * SCALE; }";

/// A folder of its own with `a.hlsl` and its header.
struct Folder(PathBuf);

impl Folder {
    fn new(name: &str) -> Self {
        let folder = Self(PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("cli").join(name));
        _ = fs::remove_dir_all(&folder.0);
        fs::create_dir_all(folder.0.join("my $inc")).unwrap();
        folder.write("a.hlsl", SHADER);
        folder.write("my $inc/scale.h", "#ifndef SCALE\n#define SCALE 2\n#endif");
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.join(name), text).unwrap();
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.join(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// Checks the exit status, and gives all that was printed.
    #[track_caller]
    fn run(&self, status: i32, arguments: &[&str]) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hlslc"));
        let done =
            command.current_dir(&self.0).args(["-I", "my $inc"]).args(arguments).output().unwrap();
        let printed = String::from_utf8([done.stdout, done.stderr].concat()).unwrap();
        assert_eq!(done.status.code(), Some(status), "{printed}");
        printed
    }

    /// The exit status and the errors of a line that calls `hlslc`.
    #[cfg(target_os = "linux")]
    fn shell(&self, line: &str) -> (Option<i32>, String) {
        let script = format!("hlslc() {{ \"$0\" -I 'my $inc' \"$@\"; }}; {line}");
        let mut command = Command::new("sh");
        let done = command
            .current_dir(&self.0)
            .args(["-c", &script, env!("CARGO_BIN_EXE_hlslc")])
            .output()
            .unwrap();
        (done.status.code(), String::from_utf8_lossy(&done.stderr).into())
    }
}

#[test]
fn every_spelling_of_a_flag_gives_the_same_module() {
    let folder = Folder::new("spellings");
    folder.run(
        0,
        &["-spirv", "-T", "ps_6_8", "-E", "main", "-D", "SCALE=3", "-Fo", "0.spv", "a.hlsl"],
    );
    folder.run(0, &["a.hlsl", "/Tps_6_8", "/Emain", "/DSCALE=3", "/Fo1.spv"]);
    folder.run(0, &["-T ps_6_8", "-HV 2021", "", "-D SCALE=3", "-Fo 2.spv", "a.hlsl"]);
    folder.write("flags", "-T ps_6_8\r\n\"-DSCALE=(1 + 2)\" -Fo 3.spv");
    folder.run(0, &["@flags", "a.hlsl"]);
    folder.run(0, &["-DSCALE=3", "-Fo", "4.spv", "a.hlsl"]);
    for name in ["1.spv", "2.spv", "3.spv", "4.spv"] {
        assert_eq!(folder.bytes(name), folder.bytes("0.spv"), "{name}");
    }
    folder.run(0, &["-Fo", "other.spv", "a.hlsl"]);
    assert_ne!(folder.bytes("other.spv"), folder.bytes("0.spv"));
}

#[test]
fn header_listing_and_depfile() {
    let folder = Folder::new("outputs");
    folder
        .run(0, &["a.hlsl", "-Fo", "a b.spv", "-Fh", "a.h", "-Vn", "code", "-Fc", "a.txt", "-MD"]);
    let header = folder.text("a.h");
    let listed = header.split_once("code[] = {").unwrap().1.split_whitespace();
    let listed = listed.filter_map(|word| {
        u8::from_str_radix(word.strip_prefix("0x")?.strip_suffix(',')?, 16).ok()
    });
    assert_eq!(listed.collect::<Vec<_>>(), folder.bytes("a b.spv"));
    assert!(folder.text("a.txt").contains("OpEntryPoint Fragment"));
    assert_eq!(folder.run(0, &["a.hlsl"]), folder.text("a.txt"));
    assert_eq!(folder.text("a b.d"), "a\\ b.spv: \\\n  a.hlsl \\\n  my\\ $$inc/scale.h\n");
}

#[test]
fn reflection_and_rust_bindings() {
    let folder = Folder::new("bindings");
    folder.write(
        "tint.hlsl",
        "Texture2D picture : register(t7);\nfloat4 main() : SV_Target { return picture[0..xx]; }",
    );
    folder.run(
        0,
        &["tint.hlsl", "--registers-apart", "--reflect=a.json", "--rust", "a.rs", "--api", "ash"],
    );
    let (json, rust) = (folder.text("a.json"), folder.text("a.rs"));
    assert!(json.contains("\"picture\"") && json.contains("107"), "{json}");
    assert!(
        rust.contains("pub mod tint") && rust.contains("107") && rust.contains("ash::"),
        "{rust}"
    );
}

#[test]
fn names_cannot_inject_into_a_header_or_depfile() {
    let folder = Folder::new("injection");
    assert!(
        folder.run(1, &["a.hlsl", "-Fh", "a.h", "-Vn", "x; int y"]).contains("not a name in C")
    );
    assert!(folder.run(1, &["a.hlsl", "-M", "-MT", "a\n\techo"]).contains("cannot name"));
    assert!(folder.run(1, &["a.hlsl", "-M", "-MT", "%.spv"]).contains("cannot have the target"));
}

#[test]
fn preprocessed_text_compiles_to_the_same_module() {
    let folder = Folder::new("preprocess");
    folder.run(0, &["-P", "a.hlsl"]);
    assert!(folder.text("a.i").contains("return c * 2;"));
    assert_eq!(folder.run(0, &["a.i"]), folder.run(0, &["a.hlsl"]));
}

#[test]
fn a_failed_run_changes_no_file() {
    let folder = Folder::new("failure");
    folder.write("a.spv", "old");
    let printed = folder.run(1, &["a.hlsl", "-DSCALE=missing", "-Fo", "a.spv"]);
    assert!(printed.starts_with("error") && printed.contains("a.hlsl:2:"), "{printed}");
    assert!(folder.run(1, &["a.hlsl", "-Fo", "a.spv", "-Fc", "no/such"]).contains("cannot write"));
    assert!(folder.run(1, &["a.hlsl", "-Fo", "./a.hlsl"]).contains("it is a source file"));
    assert_eq!((folder.text("a.spv"), folder.text("a.hlsl")), ("old".into(), SHADER.into()));
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 3);
}

#[test]
fn no_output_replaces_a_header() {
    let folder = Folder::new("header");
    let header = "my $inc/scale.h";
    let before = folder.text(header);
    for flag in ["-Fo", "-Fc", "-Fh", "-Fe", "-MF", "--reflect", "--rust"] {
        assert!(folder.run(1, &["a.hlsl", flag, header]).contains("it is a source file"), "{flag}");
    }
    for more in ["-DSCALE=missing", "-P", "-Fono/such"] {
        assert!(folder.run(1, &["a.hlsl", more, "-Fe", header]).contains("it is a source file"));
    }
    assert_eq!(folder.text(header), before);
}

#[test]
fn an_empty_or_missing_value_takes_no_other_argument() {
    let folder = Folder::new("empty");
    assert!(folder.run(1, &["-Fe", "", "a.hlsl"]).contains("its value is empty"));
    assert!(folder.run(1, &["-Fe", "a.hlsl"]).contains("no input file"));
    assert_eq!(folder.text("a.hlsl"), SHADER);
    assert!(folder.run(0, &["-I", "", "-DSCALE=7", "a.hlsl"]).contains("float_7"));
    folder.write("flags", "-O0\n-D \"SCALE=7\n-Fo \"a.spv\"");
    assert!(folder.run(1, &["@flags", "a.hlsl"]).contains("flags:2: this line has a quote"));
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_mode_and_a_new_one_has_the_usual() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new("modes");
    let mode = |name| fs::metadata(folder.0.join(name)).unwrap().permissions().mode() & 0o777;
    folder.write("a.spv", "old");
    fs::set_permissions(folder.0.join("a.spv"), fs::Permissions::from_mode(0o640)).unwrap();
    folder.run(0, &["a.hlsl", "-Fo", "a.spv", "-Fc", "a.txt"]);
    assert_eq!((mode("a.spv"), mode("a.txt")), (0o640, mode("a.hlsl")));
}

#[cfg(target_os = "linux")]
#[test]
fn a_log_that_is_appended_to_keeps_its_start() {
    let folder = Folder::new("appended");
    std::os::unix::fs::symlink("/dev/stderr", folder.0.join("link")).unwrap();
    for name in ["/dev/stderr", "/dev/fd/2", "link"] {
        folder.write("log", "earlier\n");
        assert_eq!(
            folder.shell(&format!("hlslc a.hlsl -Fo a.spv -DA=1 -DA=2 -Fe {name} 2>>log")).0,
            Some(0)
        );
        assert!(folder.text("log").starts_with("earlier\nwarning"), "{name}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn little_address_space_lowers_the_limits_on_depth() {
    let folder = Folder::new("stack");
    let run = |name| folder.shell(&format!("ulimit -v 400000; hlslc {name} -Fo a.spv"));
    assert_eq!(run("a.hlsl"), (Some(0), String::new()));
    let main = |body: &str| format!("float main(float x : X) : SV_Target {{ return {body}; }}");
    let call = |n| format!("float f{}(float x) {{ return f{n}(x); }}\n", n + 1);
    let calls: String = (0..30_000).map(call).collect();
    for source in [
        main(&format!("x{}", " + x".repeat(8000))),
        main(&("abs(".repeat(1000) + "x" + &")".repeat(1000))),
        format!("float f0(float x) {{ return x; }}\n{calls}{}", main("f30000(x)")),
    ] {
        folder.write("deep.hlsl", &source);
        let (status, printed) = run("deep.hlsl");
        assert!(
            status == Some(0) || status == Some(1) && printed.contains("limit"),
            "{status:?}: {printed}"
        );
    }
}

#[test]
fn a_file_of_arguments_has_a_limit() {
    let folder = Folder::new("arguments");
    folder.write("flags", &" ".repeat(1 << 20));
    folder.run(0, &["@flags", "a.hlsl"]);
    folder.write("flags", &" ".repeat((1 << 20) + 1));
    assert!(folder.run(1, &["@flags", "a.hlsl"]).contains("the limit of 1 MiB"));
}

#[test]
fn warnings_can_be_silenced_denied_or_logged() {
    let folder = Folder::new("warnings");
    let run = |status, flags: &[&str]| {
        folder.run(status, &[&["a.hlsl", "-Fo", "a.spv", "-DA=1", "-DA=2"], flags].concat())
    };
    assert!(run(0, &[]).starts_with("warning: the macro `A` is redefined"));
    assert!(run(1, &["-WX"]).starts_with("error"));
    assert!(run(1, &["-Werror=macro-redefined"]).starts_with("error"));
    assert_eq!(run(0, &["-WX", "-Wno-macro-redefined"]), "");
    assert!(run(0, &["-WX", "-Wno-error=macro-redefined"]).starts_with("warning"));
    assert_eq!(run(0, &["-no-warnings"]), "");
    assert_eq!(run(0, &["-Fe", "log"]), "");
    assert!(folder.text("log").starts_with("warning"));
}

#[test]
fn an_unassigned_texture_is_an_error_unless_dxc_is_followed() {
    let folder = Folder::new("unassigned");
    folder.write("b.hlsl", "float4 main() : SV_Target { Texture2D none; return none[0..xx]; }");
    assert!(
        folder
            .run(0, &["b.hlsl", "-Fo", "b.spv"])
            .starts_with("warning: this texture is used before")
    );
    assert!(
        folder
            .run(1, &["b.hlsl", "--conventions=direct3d"])
            .starts_with("error: this texture is used before")
    );
}

#[test]
fn bad_command_lines_say_what_is_wrong() {
    let folder = Folder::new("usage");
    for (arguments, text) in [
        (&[][..], "no input file"),
        (&["a.hlsl", "b.hlsl"], "expected one input file"),
        (&["gone.hlsl"], "no such file"),
        (&["a.hlsl", "-fbogus"], "unknown flag `-fbogus`"),
        (&["a.hlsl", "-T", "ps_7_0"], "expected a profile"),
        (&["a.hlsl", "-HV", "2020"], "expected one of `2016`"),
        (&["a.hlsl", "-fvk-t-shift", "1"], "expected `-fvk-t-shift N SPACE`"),
    ] {
        let printed = folder.run(1, arguments);
        assert!(printed.starts_with("error") && printed.contains(text), "{printed}");
    }
}

#[test]
fn the_manual_lists_the_flags_as_help_does() {
    let help = Folder::new("help").run(0, &["--help"]);
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/cli.md");
    let manual = fs::read_to_string(path).unwrap().replace('\r', "");
    let flags = &help[help.find("Output:").unwrap()..];
    let wanted = format!("{}{flags}```\n", &manual[..manual.find("Output:").unwrap()]);
    if std::env::var_os("BLESS").is_some() {
        fs::write(path, wanted).unwrap();
    } else {
        assert_eq!(manual, wanted, "`BLESS=1` writes it");
    }
}

#[test]
fn each_flag_of_dxc_works_is_harmless_or_is_refused_by_name() {
    let folder = Folder::new("table");
    folder.run(0, &["a.hlsl", "-Fo", "plain.spv"]);
    let harmless =
        ["-encoding", "utf8", "-fspv-max-id", "8388607", "-pack-optimized", "-Oconfig=-O"];
    let listed = folder.run(0, &[&harmless[..], &["-H", "a.hlsl", "-Fo", "same.spv"]].concat());
    assert_eq!(listed.replace('\\', "/"), "; Opening file [my $inc/scale.h], stack top [0]\n");
    assert_eq!(folder.bytes("same.spv"), folder.bytes("plain.spv"));
    let refusal = folder.run(1, &["a.hlsl", "-Fd", "a.pdb"]);
    assert!(refusal.contains("`-Fd`: hlslc does not have this flag"), "{refusal}");
    assert!(folder.run(1, &["a.hlsl", "-encoding", "utf16"]).contains("only as `utf8`"));
}

#[test]
fn a_batch_writes_what_its_jobs_write_alone() {
    let folder = Folder::new("batch");
    folder.write("jobs", "\u{FEFF}# Two scales.\r\na.hlsl -DSCALE=3 -Fo 3.spv -MD\r\n\r\n-T ps_6_0\r\na.hlsl -Fo 2.spv\r\n");
    assert_eq!(folder.run(0, &["--batch", "jobs", "--threads", "2"]), "");
    for scale in ["2", "3"] {
        folder.run(0, &["-T", "ps_6_0", "a.hlsl", &format!("-DSCALE={scale}"), "-Fo", "alone.spv"]);
        assert_eq!(folder.bytes(&format!("{scale}.spv")), folder.bytes("alone.spv"));
    }
    assert!(folder.text("3.d").contains("scale.h"));
}

#[test]
fn a_batch_goes_on_after_a_job_has_failed() {
    let folder = Folder::new("batch-failure");
    folder.write("jobs", "a.hlsl -DSCALE=nothing -Fo 1.spv\na.hlsl -Fo 2.spv");
    let printed = folder.run(1, &["--batch", "jobs"]);
    for part in ["cannot find `nothing`", "the job of jobs:1 has failed", "1 of 2 jobs have failed"]
    {
        assert!(printed.contains(part), "{printed}");
    }
    assert_eq!(["1.spv", "2.spv"].map(|it| folder.0.join(it).exists()), [false, true]);
}

#[test]
fn a_batch_with_a_wrong_line_starts_no_job() {
    let folder = Folder::new("batch-lines");
    for (line, error) in [
        ("a.hlsl -Fo ./1.spv", "jobs:2: line 1 also writes `./1.spv`"),
        ("a.hlsl -nonsense", "jobs:2: unknown flag"),
        ("a.hlsl \"b", "jobs:2: this line has a quote"),
        ("a.hlsl b.hlsl", "jobs:2: expected one input file"),
        ("--batch jobs", "jobs:2: `--batch` and `--threads` belong on the command line"),
    ] {
        folder.write("jobs", &format!("a.hlsl -Fo 1.spv\n{line}"));
        let printed = folder.run(1, &["--batch", "jobs"]);
        assert!(printed.contains(error), "{printed}");
        assert!(!folder.0.join("1.spv").exists());
    }
}
