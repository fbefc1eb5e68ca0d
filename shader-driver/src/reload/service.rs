//! The one thread that watches files and compiles for all watchers of a process.
//!
//! Invariant: a folder is watched before its files are compared, so no edit is missed. Between two
//! batches it looks for newer edits, and for permutations that have come into use.

use super::{Permutation, ReloadError, threads};
use crate::error::Error;
use crate::jobs;
use crate::recipe::Recipe;
use crate::sources::{Observation, Sources};
use include_hlsl_bindgen::Layout;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// An editor saves in several steps. They are taken as one if they are this close, for at most so long.
const QUIET: Duration = Duration::from_millis(15);
const LONGEST_SAVE: Duration = Duration::from_millis(200);

/// Gives a program's recipe and layout, which are decoded off the caller's thread.
type Load = Box<dyn FnOnce() -> (Recipe, Layout) + Send>;

enum Event {
    Subscribe(u64, Load, Sender<Update>),
    Prefer(u64, usize),
    Unsubscribe(u64),
    FilesChanged,
}

static EVENTS: LazyLock<Sender<Event>> = LazyLock::new(|| {
    let (sender, events) = channel();
    let own = sender.clone();
    let thread = std::thread::Builder::new().name("shader reload".into());
    thread.spawn(move || Service::new(own).run(&events)).expect("a thread should start");
    sender
});

/// What has become of one permutation after an edit.
#[derive(Debug)]
pub struct Update {
    /// It rises with each edit.
    pub edit: u64,
    pub permutation: usize,
    /// Whether all permutations have now been told.
    pub is_last: bool,
    pub result: Result<Permutation, ReloadError>,
}

/// The updates of one program.
#[derive(Debug)]
pub struct Subscription {
    id: u64,
    /// The lock only makes it `Sync`.
    updates: Mutex<Receiver<Update>>,
    is_preferred: Vec<bool>,
}

impl Subscription {
    pub fn new(load: Load) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let (id, (sender, updates)) = (NEXT.fetch_add(1, Ordering::Relaxed), channel());
        _ = EVENTS.send(Event::Subscribe(id, load, sender));
        Self { id, updates: Mutex::new(updates), is_preferred: Vec::new() }
    }

    /// Has a permutation compiled before those that nobody has asked for.
    pub fn prefer(&mut self, permutation: usize) {
        if self.is_preferred.len() <= permutation {
            self.is_preferred.resize(permutation + 1, false);
        }
        if !std::mem::replace(&mut self.is_preferred[permutation], true) {
            _ = EVENTS.send(Event::Prefer(self.id, permutation));
        }
    }
}

/// It ends where nothing more has arrived yet.
impl Iterator for Subscription {
    type Item = Update;

    fn next(&mut self) -> Option<Update> {
        self.updates.get_mut().unwrap_or_else(PoisonError::into_inner).try_recv().ok()
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        _ = EVENTS.send(Event::Unsubscribe(self.id));
    }
}

struct Program {
    recipe: Recipe,
    layout: Layout,
    updates: Sender<Update>,
    /// All that any permutation has ever asked, with the answers of the last edit.
    observations: BTreeSet<Observation>,
    /// The files as of that edit.
    sources: Arc<Sources>,
    edit: u64,
    pending: BTreeSet<usize>,
    preferred: BTreeSet<usize>,
    has_watch_failed: bool,
}

struct Service {
    programs: BTreeMap<u64, Program>,
    notifier: notify::Result<RecommendedWatcher>,
    watched: BTreeSet<PathBuf>,
    /// Whether files must be compared.
    is_stale: bool,
}

impl Service {
    fn new(events: Sender<Event>) -> Self {
        let notifier = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                _ = events.send(Event::FilesChanged);
            }
        });
        Self { programs: BTreeMap::new(), notifier, watched: BTreeSet::new(), is_stale: false }
    }

    fn run(mut self, events: &Receiver<Event>) {
        loop {
            let is_idle = !self.is_stale && self.programs.values().all(|it| it.pending.is_empty());
            let first = is_idle.then(|| events.recv().ok()).flatten();
            first.into_iter().chain(events.try_iter()).for_each(|event| self.handle(event));
            let start = Instant::now();
            while self.is_stale && start.elapsed() < LONGEST_SAVE {
                let Ok(event) = events.recv_timeout(QUIET) else { break };
                self.handle(event);
            }
            if std::mem::take(&mut self.is_stale) {
                self.watch_folders();
                self.find_edits();
            }
            self.compile_batch();
        }
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Subscribe(id, load, updates) => {
                self.programs.insert(id, Program::new(load(), updates));
                self.is_stale = true;
            }
            Event::Prefer(id, permutation) => {
                self.programs
                    .entry(id)
                    .and_modify(|program| _ = program.preferred.insert(permutation));
            }
            Event::Unsubscribe(id) => {
                self.programs.remove(&id);
                self.is_stale = true;
            }
            Event::FilesChanged => self.is_stale = true,
        }
    }

    /// Folders are watched, and not files, because many editors save by putting a new file in place.
    /// Each is named again, since it may have been replaced too.
    fn watch_folders(&mut self) {
        let mut outcomes = BTreeMap::new();
        for program in self.programs.values_mut() {
            for folder in program.folders() {
                let outcome =
                    outcomes.entry(folder.clone()).or_insert_with(|| match &mut self.notifier {
                        Ok(notifier) => notifier
                            .watch(&folder, RecursiveMode::NonRecursive)
                            .map_err(|it| it.to_string()),
                        Err(cause) => Err(cause.to_string()),
                    });
                match outcome {
                    Err(cause) if folder.is_dir() => program.report_watch_failure(&folder, cause),
                    Err(_) => self.is_stale = true,
                    Ok(()) => {}
                }
            }
        }
        let old = std::mem::replace(&mut self.watched, outcomes.into_keys().collect());
        if let Ok(notifier) = &mut self.notifier {
            old.difference(&self.watched).for_each(|folder| _ = notifier.unwatch(folder));
        }
    }

    fn find_edits(&mut self) {
        let mut snapshots = BTreeMap::new();
        for program in self.programs.values_mut() {
            let root = &program.recipe.root;
            let sources =
                snapshots.entry(root.clone()).or_insert_with(|| Arc::new(Sources::new(root)));
            let now: BTreeSet<_> =
                program.observations.iter().map(|it| sources.ask_again(it)).collect();
            if now != program.observations {
                (program.observations, program.sources) = (now, sources.clone());
                program.pending = (0..program.recipe.permutations.len()).collect();
                program.edit += 1;
            }
        }
    }

    fn compile_batch(&mut self) {
        let all = || self.programs.iter();
        let in_use = all()
            .flat_map(|(&id, it)| it.preferred.intersection(&it.pending).map(move |&at| (id, at)));
        let mut batch: Vec<_> = in_use.take(threads()).collect();
        if batch.is_empty() {
            batch.extend(
                all()
                    .flat_map(|(&id, it)| it.pending.iter().map(move |&at| (id, at)))
                    .take(threads()),
            );
        }
        let programs = &self.programs;
        let results = jobs::map(&batch, threads(), jobs::share_freely, &|(id, permutation)| {
            let Program { recipe, layout, sources, .. } = &programs[id];
            Permutation::compile(recipe, layout, *permutation, sources)
        });
        for ((id, permutation), (result, observations)) in batch.into_iter().zip(results) {
            let Some(program) = self.programs.get_mut(&id) else { continue };
            observations
                .into_iter()
                .for_each(|it| self.is_stale |= program.observations.insert(it));
            program.pending.remove(&permutation);
            _ = program.updates.send(Update {
                edit: program.edit,
                permutation,
                is_last: program.pending.is_empty(),
                result,
            });
        }
    }
}

impl Program {
    fn new((recipe, layout): (Recipe, Layout), updates: Sender<Update>) -> Self {
        Self {
            observations: recipe.observations.iter().cloned().collect(),
            sources: Arc::new(Sources::new(&recipe.root)),
            recipe,
            layout,
            updates,
            edit: 0,
            pending: BTreeSet::new(),
            preferred: BTreeSet::new(),
            has_watch_failed: false,
        }
    }

    /// Those in which its files are or would appear, and those that links to files lead into.
    fn folders(&self) -> BTreeSet<PathBuf> {
        let paths: BTreeSet<_> =
            self.observations.iter().map(|it| self.recipe.root.join(&it.path)).collect();
        let nearest = |path: &Path| path.ancestors().find(|it| it.is_dir())?.canonicalize().ok();
        let both =
            |path: PathBuf| [nearest(&path), path.canonicalize().ok().and_then(|it| nearest(&it))];
        paths.into_iter().flat_map(both).flatten().collect()
    }

    fn report_watch_failure(&mut self, folder: &Path, cause: &str) {
        if std::mem::replace(&mut self.has_watch_failed, true) {
            return;
        }
        self.edit += 1;
        let count = self.recipe.permutations.len();
        for permutation in 0..count {
            let result = Err(ReloadError::Compile(Error::io("watch", folder, cause)));
            _ = self.updates.send(Update {
                edit: self.edit,
                permutation,
                is_last: permutation + 1 == count,
                result,
            });
        }
    }
}

#[test]
fn permutations_in_use_are_compiled_first() {
    use crate::permutation::Axis;
    use crate::plan::{Part, Planned, compile_all};
    let part =
        Part { text: Some("[numthreads(1, 1, 1)] void main() {}".into()), ..Part::whole("a.hlsl") };
    let axes = ["A", "B", "C"].map(Axis::flag).into();
    let mut plan = [Planned::new(vec!["a".into()], vec![part], axes, Default::default()).unwrap()];
    let sources = Sources::new(Path::new(""));
    compile_all(&mut plan, &mut |units| units.iter().map(|unit| unit.compile(&sources)).collect());
    let (recipe, (sender, updates)) = (Recipe::new(&plan[0], Path::new("")), channel());

    let mut service = Service::new(channel().0);
    service.handle(Event::Subscribe(0, Box::new(|| (recipe, Layout::default())), sender));
    service.programs.values_mut().for_each(|program| program.pending = (0..8).collect());
    for permutation in [5, 7] {
        service.handle(Event::Prefer(0, permutation));
        service.compile_batch();
    }
    (0..6).for_each(|_| service.compile_batch());
    assert!(updates.try_iter().map(|update| update.permutation).eq([5, 7, 0, 1, 2, 3, 4, 6]));
}
