//! Builds of small projects in temporary folders.

#[cfg(feature = "cc")]
mod c_library;
mod cache;
mod folders;
mod programs;
#[cfg(feature = "reload")]
mod reload;
mod wgsl;

use shader_build::Build;
use std::fs;
use std::path::PathBuf;

/// A compute shader that writes `value`.
fn writer(value: &str) -> String {
    format!(
        "RWStructuredBuffer<uint> result;\n\
         [numthreads(1, 1, 1)] void main() {{ result[0] = {value}; }}\n"
    )
}

struct Project(tempfile::TempDir);

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::Builder::new().prefix("prôjet à ").tempdir().unwrap());
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        // A watcher then never sees half of it.
        let draft = self.path("draft");
        fs::write(&draft, contents).unwrap();
        fs::rename(draft, path).unwrap();
    }

    /// A build of the folder `shaders` into `out`.
    fn build(&self) -> Build {
        let mut build = Build::new();
        build.root(self.0.path()).out_dir(self.path("out")).dir("shaders");
        build
    }

    fn bindings(&self) -> String {
        fs::read_to_string(self.path("out/shaders.rs")).unwrap()
    }

    /// The paths of the generated modules.
    fn modules(&self) -> Vec<String> {
        let (mut stack, mut modules) = (Vec::new(), Vec::new());
        for line in self.bindings().lines() {
            if let Some(name) = line.trim().strip_prefix("pub mod ") {
                stack.truncate((line.len() - line.trim_start().len()) / 4);
                stack.push(name.trim_end_matches(" {").to_owned());
                modules.push(stack.join("::"));
            }
        }
        modules
    }

    fn has_module(&self, path: &str) -> bool {
        self.modules().iter().any(|module| module == path)
    }

    fn files_in(&self, folder: &str) -> Vec<PathBuf> {
        let mut files: Vec<_> =
            self.path(folder).read_dir().unwrap().map(|it| it.unwrap().path()).collect();
        files.sort();
        files
    }

    /// Every SPIR-V file that the build keeps.
    fn spirv(&self) -> Vec<Vec<u8>> {
        self.files_in("out/shaders.spirv").iter().map(|path| fs::read(path).unwrap()).collect()
    }
}

fn has_word(bytes: &[u8], word: u32) -> bool {
    bytes.as_chunks().0.contains(&word.to_le_bytes())
}

/// The names of the files that a build had to compile.
fn compiled(build: &Build) -> Vec<String> {
    let files = build.try_compile().unwrap().compiled;
    files.iter().map(|path| path.file_name().unwrap().to_string_lossy().into()).collect()
}

fn errors(build: &Build) -> Vec<String> {
    build.try_compile().unwrap_err().messages().to_vec()
}

/// The next change, which another thread is working on.
#[cfg(feature = "reload")]
fn next_change(watcher: &mut shader_build::Watcher) -> shader_build::Change {
    let pause = |_| std::thread::sleep(std::time::Duration::from_millis(2));
    let mut polls = (0..30_000).map(pause).map(|()| watcher.poll());
    let [change] =
        polls.find(|changes| !changes.is_empty()).expect("no change").try_into().unwrap();
    change
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}

#[track_caller]
fn assert_one_error(build: &Build, parts: &[&str]) {
    let errors = errors(build);
    assert_eq!(errors.len(), 1, "{errors:#?}");
    assert_has(&errors[0], parts);
}
