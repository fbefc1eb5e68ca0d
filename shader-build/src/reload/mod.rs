//! Recompiles shaders in a running program.
//!
//! Invariant: new words are handed out only if they fit the bindings that the program was built with.

mod fit;
mod types;

use crate::error::{Messages, rendered};
use crate::peers;
use crate::sources::Sources;
use crate::unit::{Outcome, Recipe, Shader, Unit};
use crate::{Error, Stage, jobs, link};
use compiler_core::Interface;
use compiler_core::stored::Stored;
use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

/// A file that is younger than this could change again and keep its time.
const CLOCK_TICK: Duration = Duration::from_secs(2);

/// A [`Watcher`] for the shaders that this crate's `build.rs` compiled.
///
/// `watcher!("name")` is for a build that was given a [`name`](crate::Build::name).
#[macro_export]
macro_rules! watcher {
    () => {
        $crate::watcher!("shaders")
    };
    ($name:literal) => {
        $crate::Watcher::from_recipes(include_bytes!(concat!(
            env!("OUT_DIR"),
            "/",
            $name,
            ".reload"
        )))
    };
}

/// Notices changed shaders and includes, and compiles them with the options of `build.rs`.
///
/// ```no_run
/// # fn draw_frames(mut watcher: shader_build::Watcher) {
/// // let mut watcher = shader_build::watcher!();
/// for change in watcher.poll() {
///     match change.result {
///         Ok(new) => println!("{}: {:?}", change.module, new.spirv("main", 0).map(<[_]>::len)),
///         Err(error) => eprintln!("{error}"), // The old pipeline goes on.
///     }
/// }
/// # }
/// ```
#[derive(Debug)]
pub struct Watcher {
    root: PathBuf,
    programs: Vec<Watched>,
    /// The length and time of each observed path when its contents were last compared.
    stamps: Option<Stamps>,
}

type Stamps = BTreeMap<PathBuf, Option<(u64, SystemTime)>>;

#[derive(Debug)]
struct Watched {
    built: Recipe,
    /// The latest outcome of each unit before linking. Until its first change, that holds only observations.
    latest: Vec<Outcome>,
}

/// A program or file whose sources have changed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Change {
    /// The path of its generated module, such as `post::blur`.
    pub module: String,
    /// Its new code, or why the old code must stay.
    pub result: Result<Reloaded, ReloadError>,
}

/// New code for every entry point and permutation of a module.
#[derive(Clone, Debug)]
pub struct Reloaded {
    shaders: Vec<NewShader>,
    warnings: Vec<String>,
}

#[derive(Clone, Debug)]
struct NewShader {
    permutation: usize,
    entries: Vec<(String, Stage)>,
    words: Vec<u32>,
    wgsl: Option<String>,
}

impl NewShader {
    fn new(shader: &Shader, permutation: u32) -> Self {
        let Interface { entry_points, wgsl, .. } = &shader.interface;
        let name = |at: usize| wgsl.get(at).map_or(&entry_points[at].name, |it| &it.name).clone();
        let entries = entry_points.iter().enumerate().map(|(at, it)| (name(at), it.stage));
        let words = shader.spirv.0.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
        Self {
            permutation: permutation as usize,
            entries: entries.collect(),
            words: words.collect(),
            wgsl: shader.wgsl.as_ref().map(|wgsl| wgsl.text.clone()),
        }
    }
}

impl Reloaded {
    /// The words of an entry point, given by its `NAME` or by its stage, such as `"pixel"`.
    ///
    /// `permutation` is `key.index()`, or 0 without a key. The answer is `None` unless exactly one
    /// entry point is meant.
    pub fn spirv(&self, entry_point: &str, permutation: usize) -> Option<&[u32]> {
        self.find(entry_point, permutation).filter(|it| it.wgsl.is_none()).map(|it| &*it.words)
    }

    /// The same for a program with `api = wgpu`, whose modules are WGSL.
    pub fn wgsl(&self, entry_point: &str, permutation: usize) -> Option<&str> {
        self.find(entry_point, permutation)?.wgsl.as_deref()
    }

    fn find(&self, entry_point: &str, permutation: usize) -> Option<&NewShader> {
        let is_meant =
            |(name, stage): &(String, Stage)| name == entry_point || stage.name() == entry_point;
        let mut found = self
            .shaders
            .iter()
            .filter(|it| it.permutation == permutation && it.entries.iter().any(is_meant));
        found.next().filter(|_| found.next().is_none())
    }

    /// The compiler's warnings, and one for each constant that now differs from its Rust twin.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// Why a changed shader cannot replace the running one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ReloadError {
    /// It has errors.
    Compile(Error),
    /// It no longer fits the Rust code, in these ways. Only building the program again mends that.
    Interface(Vec<String>),
}

impl fmt::Display for ReloadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Compile(error) => error.fmt(f),
            Self::Interface(changes) => {
                f.write_str(
                    "error: the shader's interface has changed, so build the program again",
                )?;
                changes.iter().try_for_each(|change| write!(f, "\n  - {change}"))
            }
        }
    }
}

impl std::error::Error for ReloadError {}

impl Watcher {
    #[doc(hidden)]
    pub fn from_recipes(bytes: &[u8]) -> Self {
        let (root, recipes) = <(PathBuf, Vec<Recipe>)>::from_bytes(bytes)
            .expect("build.rs and the program should use the same version of shader-build");
        let watch = |built: Recipe| {
            let observations = built.units.iter().map(|it| it.observations.clone());
            let latest =
                observations.map(|observations| Outcome { observations, ..Outcome::default() });
            Watched { latest: latest.collect(), built }
        };
        Self { root, programs: recipes.into_iter().map(watch).collect(), stamps: None }
    }

    /// Compiles what has changed since the last call, or since the build.
    ///
    /// Without a change it only asks for the time of each file, so it can be called every frame.
    /// Each change is returned once.
    pub fn poll(&mut self) -> Vec<Change> {
        let stamps = self.read_stamps();
        if self.stamps.as_ref() == Some(&stamps) {
            return Vec::new();
        }
        let is_recent =
            |stamp: &(u64, SystemTime)| stamp.1.elapsed().is_ok_and(|age| age < CLOCK_TICK);
        self.stamps = Some(stamps).filter(|stamps| !stamps.values().flatten().any(is_recent));
        let sources = Sources::new(&self.root);
        self.programs.iter_mut().filter_map(|program| program.refresh(&sources)).collect()
    }

    fn read_stamps(&self) -> Stamps {
        let outcomes = self.programs.iter().flat_map(|program| &program.latest);
        let mut stamps = Stamps::new();
        for observation in outcomes.flat_map(|outcome| &outcome.observations) {
            if !stamps.contains_key(&observation.path) {
                let file = self.root.join(&observation.path).metadata();
                let stamp = file.and_then(|file| Ok((file.len(), file.modified()?)));
                stamps.insert(observation.path.clone(), stamp.ok());
            }
        }
        stamps
    }
}

impl Watched {
    fn refresh(&mut self, sources: &Sources) -> Option<Change> {
        let is_current = |outcome: &Outcome| sources.agree_with(&outcome.observations);
        if self.latest.iter().all(is_current) {
            return None;
        }
        let units = self.with_units(&self.latest);
        self.latest = jobs::map(&units, jobs::default_threads(), &|&(unit, latest)| {
            let is_known = !latest.shaders.is_empty() && is_current(latest);
            if is_known { latest.clone() } else { unit.compile(sources) }
        });
        Some(Change {
            module: self.built.module.clone(),
            result: self.judge(&self.linked(sources)),
        })
    }

    fn with_units<'a>(&'a self, outcomes: &'a [Outcome]) -> Vec<(&'a Unit, &'a Outcome)> {
        self.built.units.iter().map(|it| &it.unit).zip(outcomes).collect()
    }

    /// The outcome of each unit once the program's files are linked.
    fn linked(&self, sources: &Sources) -> Vec<Outcome> {
        let relinked = link::relinked(&self.with_units(&self.latest));
        let jobs: Vec<_> = relinked.iter().zip(&self.latest).collect();
        let linked = jobs::map(&jobs, jobs::default_threads(), &|&(unit, apart)| {
            unit.as_ref().map_or_else(|| apart.clone(), |unit| unit.compile(sources))
        });
        let units = self.with_units(&linked);
        let mut peers = peers::of(std::slice::from_ref(&units)).remove(0);
        units.iter().for_each(|(unit, _)| peers.share_layouts(&unit.options.peers));
        let revise = |(&(unit, outcome), relinked): (&(&Unit, &Outcome), &Option<Unit>)| {
            let revised = peers::revised(relinked.as_ref().unwrap_or(unit), outcome, &peers);
            revised.map_or_else(|| outcome.clone(), |unit| unit.compile(sources))
        };
        units.iter().zip(&relinked).map(revise).collect()
    }

    fn judge(&self, outcomes: &[Outcome]) -> Result<Reloaded, ReloadError> {
        let units = self.with_units(outcomes);
        let (mut errors, mut warnings) = (Messages::default(), Messages::default());
        link::report(&units, &mut errors, &mut warnings);
        errors.check().map_err(ReloadError::Compile)?;
        let changes = fit::changes(&self.built, outcomes, &mut warnings);
        if !changes.is_empty() {
            return Err(ReloadError::Interface(changes));
        }
        let shaders = units.iter().flat_map(|(unit, outcome)| {
            outcome.shaders.iter().map(|shader| NewShader::new(shader, unit.permutation))
        });
        Ok(Reloaded { shaders: shaders.collect(), warnings: rendered(&warnings.list) })
    }
}
