//! The builder, and the way through a build.
//!
//! Invariant: no output is replaced unless every shader compiled and all bindings were generated.

use crate::cache::Cache;
use crate::cargo::{self, Watched};
use crate::plan::{self, Inputs};
use crate::rust::{self, Generated, Place};
use crate::{Api, Libraries, Math, Options, Program, jobs, libraries, output, program};
use compiler_core::Checks;
use compiler_core::stored::{Stored, StructPool};
use include_hlsl_driver::error::{Error, Messages, Result, rendered};
use include_hlsl_driver::jobs::{lock, map};
use include_hlsl_driver::libraries::Graph;
use include_hlsl_driver::link;
use include_hlsl_driver::plan::{Planned, compile_all, define};
use include_hlsl_driver::recipe::Recipe;
use include_hlsl_driver::record;
use include_hlsl_driver::sources::Sources;
use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// What to compile, and how. Relative paths start at the crate's manifest.
///
/// ```no_run
/// use shader_build::{Api, Build};
///
/// Build::new().dir("shaders").api(Api::Ash).define("MAX_LIGHTS", 64).compile();
/// ```
#[derive(Clone, Debug)]
pub struct Build {
    inputs: Inputs,
    pub(crate) libraries: Libraries,
    name: String,
    root: Option<PathBuf>,
    out_dir: Option<PathBuf>,
    threads: Option<usize>,
    #[cfg(feature = "cc")]
    c_library: bool,
}

/// What a build made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The file of Rust bindings. The C header, if there is one, is beside it.
    pub bindings: PathBuf,
    /// The file of each compilation that the cache did not spare.
    pub compiled: Vec<PathBuf>,
    /// The warnings, which were also given to cargo.
    pub warnings: Vec<String>,
}

impl Default for Build {
    fn default() -> Self {
        Self::new()
    }
}

impl Build {
    /// A build of nothing yet, with the options that `include_hlsl!` has by default.
    pub fn new() -> Self {
        Self {
            inputs: Inputs::default(),
            libraries: Libraries::new(),
            name: "shaders".into(),
            root: None,
            out_dir: None,
            threads: None,
            #[cfg(feature = "cc")]
            c_library: false,
        }
    }

    /// Adds every `.hlsl` file under a folder, each as a module nested as the folders are.
    ///
    /// Hidden files are left out, and so is a file that others include and that is no shader by
    /// itself. With the feature `reflect`, `.spv` files are added too.
    pub fn dir(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.inputs.dirs.push(path.as_ref().into());
        self
    }

    /// Adds one file, which is HLSL unless it ends in `.spv`.
    pub fn file(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.inputs.files.push(path.as_ref().into());
        self
    }

    /// Keeps [`dir`](Self::dir) from adding a file or folder. It can still be included.
    pub fn exclude(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.inputs.excluded.push(path.as_ref().into());
        self
    }

    /// Adds stages that share a pipeline layout, or a shader with permutations or options of its own.
    pub fn program(&mut self, program: Program) -> &mut Self {
        self.inputs.programs.push(program);
        self
    }

    /// Generates helpers for a graphics crate.
    pub fn api(&mut self, api: Api) -> &mut Self {
        self.options(|options| options.api = Some(api))
    }

    /// Makes constructors take the vectors and matrices of a math crate.
    pub fn math(&mut self, math: Math) -> &mut Self {
        self.options(|options| options.math = Some(math))
    }

    /// Adds a folder that `#include` searches.
    pub fn include_dir(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.options(|options| options.compiler.include_dirs.push(path.as_ref().into()))
    }

    /// Gives the libraries of the crate's dependencies other names than their own.
    pub fn libraries(&mut self, libraries: Libraries) -> &mut Self {
        self.libraries = libraries;
        self
    }

    /// Defines a macro for every shader.
    pub fn define(&mut self, name: &str, value: impl ToString) -> &mut Self {
        self.options(|options| define(&mut options.compiler, name, value.to_string()))
    }

    /// Makes shaders report their faults when the crate is built with debug assertions. Without
    /// them the checks are gone but the bindings stay, so that host code is the same.
    pub fn checked_in_debug(&mut self) -> &mut Self {
        let is_debug = cargo::has_debug_assertions();
        self.options(|options| {
            options.compiler.checks = if is_debug { Checks::On } else { Checks::Idle }
        })
    }

    /// Sets options for every shader, as the macro spells them: `option("layout = scalar, safe")`.
    pub fn option(&mut self, text: &str) -> &mut Self {
        let outcome = program::set(&mut self.inputs.options, text);
        self.inputs.mistakes.extend(outcome.err());
        self
    }

    /// Changes any option, for every shader.
    ///
    /// ```
    /// use shader_build::compiler::{LayoutRules, Target};
    ///
    /// shader_build::Build::new().options(|options| {
    ///     options.compiler.target = Target::Vulkan1_3;
    ///     options.compiler.layout = LayoutRules::Scalar;
    ///     options.dynamic_offsets.push("object".into());
    /// });
    /// ```
    pub fn options(&mut self, change: impl FnOnce(&mut Options)) -> &mut Self {
        change(&mut self.inputs.options);
        self
    }

    /// Names the outputs `NAME.rs` and so on, instead of `shaders.rs`. Each build of a crate needs
    /// its own name, made of letters, digits and `_`.
    pub fn name(&mut self, name: &str) -> &mut Self {
        self.name = name.into();
        self
    }

    /// Starts relative paths at this folder instead of at the crate's manifest.
    pub fn root(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.root = Some(path.as_ref().into());
        self
    }

    /// Writes to this folder instead of `OUT_DIR`, for use outside a build script.
    pub fn out_dir(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.out_dir = Some(path.as_ref().into());
        self
    }

    /// Uses at most so many threads, instead of as many as cargo's `-j` allows.
    pub fn threads(&mut self, threads: usize) -> &mut Self {
        self.threads = Some(threads);
        self
    }

    /// Also writes `shaders.h` beside the bindings, with the structs and binding numbers for C and
    /// C++, and links the crate with a static library of the SPIR-V that it declares.
    #[cfg(feature = "cc")]
    pub fn c_library(&mut self) -> &mut Self {
        self.c_library = true;
        self
    }

    /// Compiles what has changed and writes the bindings. On failure it prints every error and ends
    /// the process with status 1.
    pub fn compile(&self) -> Output {
        cargo::or_exit(self.try_compile())
    }

    /// Compiles what has changed and writes the bindings.
    ///
    /// # Errors
    ///
    /// With the errors of all shaders, if any has one. The outputs of the last build then stay.
    pub fn try_compile(&self) -> Result<Output> {
        let graph = self.libraries.graph()?;
        libraries::tell_macros(&graph)?;
        let compiled = self.run(graph, &Inputs::plan)?;
        self.write(&compiled)?;
        Ok(compiled.output)
    }

    /// Compiles the programs that `plan` makes of the inputs.
    pub(crate) fn run(&self, graph: Graph, plan: &Plan) -> Result<Compiled> {
        let (place, manifest) = (self.place()?, cargo::manifest_folder());
        let sources =
            Sources::new(&self.root.as_ref().map_or(manifest.clone(), |it| manifest.join(it)));
        let mut inputs = self.inputs.clone();
        inputs.options.compiler.libraries = graph.for_compiler(&sources.root);
        let (mut errors, mut warnings) = (Messages::default(), Messages::default());
        let mut plan = plan(&inputs, &sources, &mut errors, &mut warnings);
        let compiled = self.compile_units(&mut plan, &sources, &Cache::new(&place.file("cache"))?);
        let watched = self.watched(&plan, &manifest, &place);
        plan::remove_headers(&mut plan, &inputs, &sources);
        output::write(&place.file(record::EXTENSION), &inputs.record(&plan, &sources).stamped())?;
        plan::check_module_names(&plan, &mut errors);
        for program in &plan {
            link::report(&program.compiled(), &mut errors, &mut warnings);
        }
        if cargo::is_build_script() {
            let warnings: String = warnings.list.iter().map(cargo::warning_lines).collect();
            print!("{}{warnings}", watched.lines());
        }
        errors.check()?;
        let output =
            Output { bindings: place.file("rs"), compiled, warnings: rendered(&warnings.list) };
        Ok(Compiled { plan, inputs, sources, graph, place, output })
    }

    fn place(&self) -> Result<Place> {
        let name = self.name.clone();
        let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_name {
            return Err(Error::new(format_args!("{name:?} is no name of letters, digits and `_`")));
        }
        let out_dir = self.out_dir.clone().or_else(|| env::var_os("OUT_DIR").map(PathBuf::from));
        let out_dir = out_dir
            .ok_or_else(|| Error::new("`OUT_DIR` is not set: outside build.rs, call `out_dir`"))?;
        Ok(Place { out_dir, name, is_cargos: self.out_dir.is_none() })
    }

    /// Gives every unit its outcome, and returns the files of those that were not in the cache.
    fn compile_units(
        &self,
        plan: &mut [Planned],
        sources: &Sources,
        cache: &Cache,
    ) -> Vec<PathBuf> {
        let threads = self.threads.unwrap_or_else(jobs::default_threads);
        let (mut compiled, mut entries) = (Vec::new(), BTreeSet::new());
        let pool = Mutex::new(StructPool::default());
        compile_all(plan, &mut |units| {
            let results = map(units, threads, jobs::share, &|unit| {
                let (mut outcome, is_fresh) = cache.outcome(unit, sources);
                outcome.shaders.iter_mut().for_each(|it| lock(&pool).share(&mut it.interface));
                (outcome, is_fresh)
            });
            let fresh = units.iter().zip(&results).filter(|(_, (_, is_fresh))| *is_fresh);
            compiled.extend(fresh.map(|(unit, _)| unit.path.clone()));
            entries.extend(units.iter().map(|unit| cache.file_name(unit)));
            results.into_iter().map(|(outcome, _)| outcome).collect()
        });
        cache.retain(&entries);
        // Generating needs as much memory.
        sources.shared.batch.clear();
        compiled
    }

    fn watched(&self, plan: &[Planned], manifest: &Path, place: &Place) -> Watched {
        let mut watched =
            Watched::new(manifest, self.root.as_deref().unwrap_or("".as_ref()), &place.out_dir);
        let files = plan.iter().flat_map(|program| &program.units).map(|unit| &unit.path);
        self.inputs.dirs.iter().chain(files).for_each(|path| watched.add(path));
        let outcomes = plan.iter().flat_map(|program| &program.outcomes);
        watched.add_observed(outcomes.flat_map(|outcome| &outcome.observations).collect());
        watched
    }

    fn write(&self, compiled: &Compiled) -> Result<()> {
        let Compiled { plan, sources, place, .. } = compiled;
        let recipe = |program| Recipe::new(program, &sources.root);
        let embedded = |program| {
            Some(program)
                .filter(|it: &&Planned| it.options.needs_recipe())
                .map(|it| recipe(it).to_bytes())
        };
        let embedded: Vec<_> = plan.iter().map(embedded).collect();
        let generated = compiled.generate(&embedded)?;
        #[cfg(feature = "cc")]
        if self.c_library {
            crate::c::build(
                plan,
                &generated.bindings,
                &compiled.inputs.roots(sources),
                sources,
                place,
            )?;
        }
        let watched: Vec<_> = plan.iter().map(recipe).zip(generated.layouts.clone()).collect();
        output::write(&place.file("reload"), &watched.to_bytes())?;
        generated.write(place)
    }
}

/// Makes programs of the inputs, and adds to the errors and the warnings.
pub(crate) type Plan = dyn Fn(&Inputs, &Sources, &mut Messages, &mut Messages) -> Vec<Planned>;

/// The programs of a build that has no errors.
pub(crate) struct Compiled {
    pub plan: Vec<Planned>,
    pub inputs: Inputs,
    pub sources: Sources,
    pub graph: Graph,
    pub place: Place,
    pub output: Output,
}

impl Compiled {
    pub(crate) fn generate<'a>(&'a self, recipes: &'a [Option<Vec<u8>>]) -> Result<Generated<'a>> {
        let roots = self.inputs.roots(&self.sources);
        rust::generate(&self.plan, recipes, (&roots, &self.graph), &self.sources, &self.place)
    }
}
