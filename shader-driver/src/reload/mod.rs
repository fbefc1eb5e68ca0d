//! Recompiles shaders in a running program.
//!
//! Invariant: new code is handed out only if it fits the bindings that the program was built with,
//! and asking for it never waits for a file or for the compiler.

mod data;
mod fit;
mod resources;
mod service;

use crate::error::{Error, Messages, rendered};
use crate::plan::{self, Planned};
use crate::recipe::Recipe;
use crate::sources::{Observation, Sources};
use crate::unit::Shader;
use crate::{jobs, link};
use compiler_core::Interface;
use compiler_core::stored::Stored;
use include_hlsl_bindgen::Layout;
use std::collections::BTreeMap;
use std::fmt;

pub use compiler_core::Stage;
pub use service::{Subscription, Update};

/// Why a changed shader cannot replace the running one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ReloadError {
    /// It has errors, or its files cannot be watched.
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

/// The new code of one permutation.
#[derive(Clone, Debug)]
pub struct Permutation {
    pub modules: Vec<Module>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Module {
    pub entries: Vec<Entry>,
    /// Empty if it is WGSL.
    pub words: Vec<u32>,
    pub wgsl: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    /// That in the module, which differs if WGSL reserves the other.
    pub function: String,
    pub stage: Stage,
}

impl Module {
    fn new(shader: &Shader) -> Self {
        let Interface { entry_points, wgsl, .. } = &shader.interface;
        let entries = entry_points.iter().enumerate().map(|(at, it)| Entry {
            name: it.name.clone(),
            function: wgsl.get(at).map_or(&it.name, |wgsl| &wgsl.name).clone(),
            stage: it.stage,
        });
        let words = shader.spirv.0.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
        let wgsl = shader.wgsl.as_ref().map(|wgsl| wgsl.text.clone());
        Self { entries: entries.collect(), words: words.collect(), wgsl }
    }
}

impl Permutation {
    /// Compiles one, and also gives what that asked of the file system.
    fn compile(
        recipe: &Recipe,
        layout: &Layout,
        number: usize,
        sources: &Sources,
    ) -> (Result<Self, ReloadError>, Vec<Observation>) {
        let mut plan = [Planned {
            module: Vec::new(),
            options: Default::default(),
            variants: recipe.variants.clone(),
            units: recipe.variants.units(number).collect(),
            outcomes: Vec::new(),
            peers: Default::default(),
        }];
        plan::compile_all(&mut plan, &mut |units| {
            units.iter().map(|unit| unit.compile(sources)).collect()
        });
        let observations = plan[0].outcomes.iter().flat_map(|outcome| outcome.observations.clone());
        (Self::judge(recipe, layout, number, &plan[0]), observations.collect())
    }

    fn judge(
        recipe: &Recipe,
        layout: &Layout,
        number: usize,
        program: &Planned,
    ) -> Result<Self, ReloadError> {
        let (mut errors, mut warnings) = (Messages::default(), Messages::default());
        link::report(&program.compiled(), &mut errors, &mut warnings);
        errors.check().map_err(ReloadError::Compile)?;
        let shaders = || program.outcomes.iter().flat_map(|outcome| &outcome.shaders);
        let interfaces: Vec<_> = shaders().map(|shader| &shader.interface).collect();
        let changes = fit::changes(recipe, layout, number, &interfaces, &mut warnings);
        if !changes.is_empty() {
            return Err(ReloadError::Interface(changes));
        }
        Ok(Self {
            modules: shaders().map(Module::new).collect(),
            warnings: rendered(&warnings.list),
        })
    }

    fn module(&self, name: &str, stage: Stage) -> &Module {
        let has_it =
            |module: &&Module| module.entries.iter().any(|it| it.name == name && it.stage == stage);
        self.modules.iter().find(has_it).expect("code that lacks an entry point does not fit")
    }

    pub fn spirv(&self, name: &str, stage: Stage) -> &[u32] {
        &self.module(name, stage).words
    }

    pub fn wgsl(&self, name: &str, stage: Stage) -> &str {
        self.module(name, stage).wgsl.as_deref().unwrap_or_default()
    }
}

pub fn decode<T: Stored>(bytes: &[u8]) -> T {
    T::from_bytes(bytes)
        .expect("the build and the program should use the same version of include-hlsl")
}

/// What is behind the `ShaderWatcher` of one program.
#[derive(Debug)]
pub struct Watcher {
    subscription: Subscription,
    /// What has not been handed out, by permutation.
    waiting: BTreeMap<usize, Result<Permutation, ReloadError>>,
    /// What was handed out last, which the caller borrows.
    current: Option<Permutation>,
    /// What has been printed about the edit of this number.
    printed: (u64, Vec<String>),
}

impl Watcher {
    pub fn new(recipe: &'static [u8], layout: &'static [u8]) -> Self {
        let subscription = Subscription::new(Box::new(|| (decode(recipe), decode(layout))));
        Self { subscription, waiting: BTreeMap::new(), current: None, printed: (0, Vec::new()) }
    }

    pub fn poll(
        &mut self,
        permutation: usize,
        prints: bool,
    ) -> Result<Option<&Permutation>, ReloadError> {
        self.subscription.prefer(permutation);
        for update in &mut self.subscription {
            if self.printed.0 != update.edit {
                self.printed = (update.edit, Vec::new());
                self.waiting.clear();
            }
            self.waiting.insert(update.permutation, update.result);
        }
        let Some(result) = self.waiting.remove(&permutation) else { return Ok(None) };
        if prints {
            self.print(
                result
                    .as_ref()
                    .map_or_else(|error| vec![error.to_string()], |new| new.warnings.clone()),
            );
        }
        Ok(Some(self.current.insert(result?)))
    }

    fn print(&mut self, texts: Vec<String>) {
        for text in texts {
            let gist = gist(&text);
            if !self.printed.1.contains(&gist) {
                eprintln!("{text}");
                self.printed.1.push(gist);
            }
        }
    }
}

/// A message without the note that names its permutation, since most have the same to say.
pub fn gist(message: &str) -> String {
    message.lines().filter(|line| !line.contains(crate::permutation::NOTE)).collect()
}

/// One core is left to the program itself.
fn threads() -> usize {
    jobs::cores().saturating_sub(1).max(1)
}
