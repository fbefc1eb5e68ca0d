//! One watcher for all shaders of a build, for an engine that keeps its pipelines by name.
//!
//! Invariant: a change has every permutation of its module, all compiled from the same text.

use include_hlsl_bindgen::Layout;
use include_hlsl_driver::recipe::Recipe;
use include_hlsl_driver::reload::{Module, Permutation, ReloadError, Subscription, decode, gist};
use std::collections::{BTreeMap, BTreeSet};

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
    programs: Vec<Watched>,
}

#[derive(Debug)]
struct Watched {
    module: String,
    subscription: Subscription,
    /// What has arrived of the edit with this number.
    edit: u64,
    results: BTreeMap<usize, Result<Permutation, ReloadError>>,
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
    permutations: Vec<Permutation>,
    warnings: Vec<String>,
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

    fn find(&self, entry_point: &str, permutation: usize) -> Option<&Module> {
        let is_meant = |module: &&Module| {
            module
                .entries
                .iter()
                .any(|it| it.function == entry_point || it.stage.name() == entry_point)
        };
        let mut found = self.permutations.get(permutation)?.modules.iter().filter(is_meant);
        found.next().filter(|_| found.next().is_none())
    }

    /// The compiler's warnings, and one for each constant that now differs from its Rust twin.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn new(permutations: Vec<Permutation>) -> Self {
        let warnings = permutations.iter().flat_map(|it| it.warnings.iter().cloned());
        let mut warnings: Vec<_> = warnings.collect();
        let mut seen = BTreeSet::new();
        warnings.retain(|warning| seen.insert(gist(warning)));
        Self { permutations, warnings }
    }
}

impl Watcher {
    #[doc(hidden)]
    pub fn from_recipes(bytes: &[u8]) -> Self {
        let watch = |(recipe, layout): (Recipe, Layout)| Watched {
            module: recipe.module.clone(),
            subscription: Subscription::new(Box::new(|| (recipe, layout))),
            edit: 0,
            results: BTreeMap::new(),
        };
        Self { programs: decode::<Vec<_>>(bytes).into_iter().map(watch).collect() }
    }

    /// What has been compiled since the last call. Each change is returned once.
    ///
    /// Another thread watches the files and compiles, so it can be called every frame.
    pub fn poll(&mut self) -> Vec<Change> {
        self.programs.iter_mut().filter_map(Watched::poll).collect()
    }
}

impl Watched {
    fn poll(&mut self) -> Option<Change> {
        let mut finished = None;
        for update in &mut self.subscription {
            if std::mem::replace(&mut self.edit, update.edit) != update.edit {
                self.results.clear();
            }
            self.results.insert(update.permutation, update.result);
            if update.is_last {
                finished = Some(std::mem::take(&mut self.results));
            }
        }
        let result = finished?.into_values().collect::<Result<_, _>>().map(Reloaded::new);
        Some(Change { module: self.module.clone(), result })
    }
}
