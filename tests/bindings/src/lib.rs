//! Small crates that depend on `include-hlsl` as a user's would, for tests to run cargo in.
//!
//! Invariant: they share one target folder, so the compiler is built once for all of them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

/// A crate in a scratch folder. Every method panics if it cannot do its job.
pub struct Project {
    root: PathBuf,
    target: PathBuf,
}

impl Project {
    /// A crate without sources. `scratch` is the test's `CARGO_TARGET_TMPDIR`.
    pub fn new(scratch: &str, name: &str) -> Self {
        let scratch = Path::new(scratch).join("projects");
        let project = Self { root: scratch.join(name), target: scratch.join("target") };
        if project.root.exists() {
            fs::remove_dir_all(&project.root).unwrap();
        }
        let library = workspace().join("include-hlsl");
        let manifest = format!(
            "[package]\nname = {name:?}\nedition = \"2024\"\n\n[workspace]\n\n[dependencies]\n\
             include-hlsl = {{ path = {library:?} }}\n\n[profile.dev]\ndebug = false\n"
        );
        project.write("Cargo.toml", manifest);
        project.write("Cargo.lock", fs::read(workspace().join("Cargo.lock")).unwrap());
        project
    }

    /// Gives the crate a `build.rs` that can use `shader-build`.
    pub fn build_script(&self, source: &str) -> &Self {
        let manifest = fs::read_to_string(self.root.join("Cargo.toml")).unwrap();
        let library = workspace().join("shader-build");
        let dependency = format!("[build-dependencies]\nshader-build = {{ path = {library:?} }}\n");
        self.write("Cargo.toml", manifest + &dependency).write("build.rs", source)
    }

    /// Adds lines to `[dependencies]`, and gives `include-hlsl` these features.
    pub fn depend(&self, features: &[&str], lines: &str) -> &Self {
        let manifest = fs::read_to_string(self.root.join("Cargo.toml")).unwrap();
        let with = format!("[dependencies]\n{lines}\ninclude-hlsl = {{ features = {features:?}, ");
        self.write("Cargo.toml", manifest.replacen("[dependencies]\ninclude-hlsl = { ", &with, 1))
    }

    /// Writes the manifest of a library in a folder of the crate, which is in no workspace.
    pub fn package(&self, folder: &str, package: &str, dependencies: &str) -> &Self {
        let (runtime, build) = (workspace().join("include-hlsl"), workspace().join("shader-build"));
        let manifest = format!(
            "{package}\nedition = \"2024\"\n\n[dependencies]\n{dependencies}\n\
             include-hlsl = {{ path = {runtime:?} }}\n\n[build-dependencies]\nshader-build = {{ path = {build:?} }}\n"
        );
        let own = fs::read_to_string(self.root.join("Cargo.toml")).unwrap();
        self.write(
            "Cargo.toml",
            own.replace("[workspace]\n\n", "[workspace]\nexclude = [\"libraries\"]\n\n"),
        );
        self.write(&format!("libraries/{folder}/Cargo.toml"), manifest)
    }

    /// A path in the crate.
    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    /// Writes a file of the crate.
    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    /// Runs cargo with these words, and gives what it printed. It must succeed without a warning.
    pub fn run(&self, words: &str) -> String {
        let output = self.cargo(words);
        let messages = own_messages(&output);
        assert!(output.status.success() && messages.is_empty(), "cargo {words}:\n{messages}");
        String::from_utf8_lossy(&output.stdout).into()
    }

    /// Whether `cargo check` succeeds, and what rustc says.
    pub fn check(&self) -> (bool, String) {
        let output = self.cargo("check");
        (output.status.success(), own_messages(&output))
    }

    fn cargo(&self, words: &str) -> Output {
        let mut words = words.split(' ');
        Command::new(env!("CARGO"))
            .args(words.next())
            .args(["--message-format", "short"])
            .args(words)
            .current_dir(&self.root)
            .env("CARGO_TARGET_DIR", &self.target)
            .env("CARGO_NET_OFFLINE", "true")
            .env("CARGO_TERM_QUIET", "true")
            .env("CARGO_TERM_COLOR", "never")
            .output()
            .unwrap()
    }
}

/// The root of this repository.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// rustc's messages about the crate itself, without cargo's summary, and with `/` in paths.
fn own_messages(output: &Output) -> String {
    let text = String::from_utf8_lossy(&output.stderr).replace("src\\", "src/");
    let is_about_a_dependency =
        |line: &str| Path::new(line).starts_with(workspace()) && line.contains(": warning: ");
    let lines = text.lines().filter(|line| {
        !line.starts_with("error: could not compile") && !is_about_a_dependency(line)
    });
    lines.flat_map(|line| [line.trim_end(), "\n"]).collect()
}
