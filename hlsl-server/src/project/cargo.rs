//! Options from a crate: the macro's calls in its source, and what its build script last recorded.
//!
//! Invariant: cargo is never started, as a workspace can make that run anything.

use super::{Project, Shader};
use crate::documents::{canonical, read_file};
use compiler_core::Reader;
use compiler_core::stored::Stored;
use include_hlsl_driver::call::{Arguments, Form, parts};
use include_hlsl_driver::libraries::{Graph, VARIABLES};
use include_hlsl_driver::plan::{Part, Planned};
use include_hlsl_driver::record::{EXTENSION, Program, Record};
use include_hlsl_driver::unit::has_extension;
use proc_macro2::{TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const MACROS: [(&str, Form); 2] =
    [("include_hlsl", Form::Module), ("include_hlsl_spirv", Form::Words)];

fn read_text(path: &Path) -> Option<String> {
    String::from_utf8(read_file(path).ok()?).ok()
}

fn setting(path: &Path, table: &str, key: &str) -> Option<String> {
    Some(read_text(path)?.parse::<toml::Table>().ok()?.get(table)?.get(key)?.as_str()?.into())
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Where cargo may have built the crate.
fn target_folders(manifest: &Path) -> Vec<PathBuf> {
    let variables = ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"]
        .into_iter()
        .filter_map(std::env::var_os);
    let variables: Vec<_> = variables.map(PathBuf::from).collect();
    let named_in = |folder: &Path| {
        let configured = ["target-dir", "build-dir"]
            .map(|key| setting(&folder.join(".cargo/config.toml"), "build", key));
        let names = configured
            .into_iter()
            .flatten()
            .chain(["target".into()])
            .map(PathBuf::from)
            .chain(variables.clone());
        names.map(|name| folder.join(name)).collect::<Vec<_>>()
    };
    let home = std::env::home_dir();
    BTreeSet::from_iter(manifest.ancestors().chain(home.as_deref()).flat_map(named_in))
        .into_iter()
        .filter(|it| it.is_dir())
        .collect()
}

/// The files that the crate's build script has written, in whichever profile each is newest.
fn outputs(manifest: &Path, package: &str) -> Vec<PathBuf> {
    let profiles = target_folders(manifest)
        .into_iter()
        .flat_map(|it| entries(&it))
        .flat_map(|it| entries(&it).chain([it]));
    let is_own = |run: &PathBuf| {
        run.file_name()
            .and_then(|it| it.to_str()?.rsplit_once('-'))
            .is_some_and(|it| it.0 == package)
    };
    let runs = profiles.flat_map(|it| entries(&it.join("build"))).filter(is_own);
    let mut files: Vec<_> = runs.flat_map(|run| entries(&run.join("out"))).collect();
    files.sort_by_cached_key(|file| file.metadata().and_then(|it| it.modified()).ok());
    BTreeMap::from_iter(files.iter().map(|file| (file.file_name(), file)))
        .into_values()
        .cloned()
        .collect()
}

/// The arguments of each call of one of the macros.
fn calls(tokens: TokenStream) -> Vec<(Form, TokenStream)> {
    let (mut found, mut pending) = (Vec::new(), vec![tokens]);
    while let Some(tokens) = pending.pop() {
        let tokens = Vec::from_iter(tokens);
        for (at, token) in tokens.iter().enumerate() {
            let TokenTree::Group(group) = token else { continue };
            let called = match &tokens[..at] {
                [.., TokenTree::Ident(name), TokenTree::Punct(bang)] if bang.as_char() == '!' => {
                    MACROS.iter().find(|it| name == it.0)
                }
                _ => None,
            };
            match called {
                Some(&(_, form)) => found.push((form, group.stream())),
                None => pending.push(group.stream()),
            }
        }
    }
    found
}

/// A call with errors is rustc's to report.
fn program(
    form: Form,
    arguments: TokenStream,
    caller: &Path,
    (manifest, graph): (&Path, &Graph),
) -> Option<Program> {
    let arguments = Arguments::parse(arguments).ok()?;
    let (mut settings, _) = arguments.settings(form, Some(caller), manifest);
    let parts = parts(&arguments, &settings, form, &|text| Part {
        text: Some(text.into()),
        ..Part::whole(caller)
    })
    .ok()?;
    settings.options.compiler.libraries = graph.for_compiler(&std::env::current_dir().ok()?);
    let planned = Planned::new(Vec::new(), parts, settings.axes, settings.options).ok()?;
    Some(Program { variants: planned.variants, renames: planned.options.renames })
}

impl Project {
    pub(super) fn add_crates(&mut self, files: &BTreeSet<PathBuf>) {
        let mut sources = BTreeMap::<_, Vec<_>>::new();
        for file in files.iter().filter(|it| has_extension(it, "rs")) {
            let manifest = file.ancestors().find(|folder| {
                files.contains(&folder.join("Cargo.toml")) || folder.join("Cargo.toml").is_file()
            });
            manifest
                .into_iter()
                .for_each(|manifest| sources.entry(manifest).or_default().push(file));
        }
        for (manifest, sources) in sources {
            let package = setting(&manifest.join("Cargo.toml"), "package", "name").filter(|_| {
                manifest.join("build.rs").exists()
                    || setting(&manifest.join("Cargo.toml"), "package", "build").is_some()
            });
            let outputs = package.map_or(Vec::new(), |package| outputs(manifest, &package));
            outputs
                .iter()
                .filter(|it| has_extension(it, EXTENSION))
                .for_each(|record| self.add_record(record));
            let read = |name: &str| {
                Graph::from_bytes(
                    &read_file(outputs.iter().find(|it| it.ends_with(name.to_lowercase()))?)
                        .ok()?,
                )
            };
            let graph = VARIABLES.into_iter().find_map(read).unwrap_or_default();
            sources.into_iter().for_each(|file| self.add_calls(file, (manifest, &graph)));
        }
    }

    fn add_calls(&mut self, caller: &Path, home: (&Path, &Graph)) {
        let Some(tokens) =
            read_text(caller).filter(|it| it.contains(MACROS[0].0)).and_then(|it| it.parse().ok())
        else {
            return;
        };
        let root = std::env::current_dir().unwrap_or_default();
        for program in calls(tokens)
            .into_iter()
            .filter_map(|(form, arguments)| program(form, arguments, caller, home))
        {
            self.shaders.extend(Shader::all_of(&program, &root, Reader::Macro, false));
        }
    }

    fn add_record(&mut self, path: &Path) {
        let Some(record) = read_file(path).ok().and_then(|bytes| Record::from_stamped(&bytes))
        else {
            let text = "is from another version of shader-build: build again, or install the matching hlsl-server";
            self.problems.insert(format!("{} {text}", path.display()));
            return;
        };
        self.shaders.extend(
            record
                .programs
                .iter()
                .flat_map(|it| Shader::all_of(it, &record.root, Reader::Build, false)),
        );
        self.built.extend(record.folders.iter().map(|it| {
            (canonical(&record.root.join(it)), record.root.clone(), record.options.clone())
        }));
    }
}
