//! The way through the compiler.
//!
//! Invariant: a module is returned only if no error was reported.

use crate::analysis::{Request, analyze_on, only_stage};
use crate::batch::Turn;
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::layout::Layout;
use crate::layout::signature::Signature;
use crate::link::{self, Linked, Linking};
use crate::lower::Lowered;
use crate::sema::Checked;
use crate::source::Span;
use crate::stopwatch::Stopwatch;
use crate::symbol::NameFilter;
use crate::{EntryPoints, Files, Interface, Message, Options, Peers, Severity, Stage, Target};
use crate::{device, emit, interface, ir, layout, lower, passes, sema, thread, wgsl};
use std::path::{Path, PathBuf};

/// The result of a compilation without errors.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// One module for each entry point, or one for a whole library.
    pub modules: Vec<Module>,
    /// The warnings, in order.
    pub warnings: Vec<Message>,
    /// Every file that was read, the main one first.
    pub files: Vec<PathBuf>,
    /// What each entry point declares, for linking it with those of other files.
    #[doc(hidden)]
    pub signatures: Vec<link::Signature>,
    /// The time that each phase took, for benchmarks.
    #[doc(hidden)]
    pub phases: Vec<(&'static str, std::time::Duration)>,
}

/// A module and what a host must know to use it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Module {
    /// The SPIR-V words. A module of WGSL has none.
    pub words: Vec<u32>,
    /// The WGSL, if the target takes that.
    pub wgsl: Option<Wgsl>,
    /// Its entry points, bindings and types.
    pub interface: Interface,
    /// The final IR as text, if [`Options::keep_ir`] is set. The format is not stable.
    pub ir: Option<String>,
}

/// The text of a module in WGSL.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Wgsl {
    /// In the dialect of the target.
    pub text: String,
    /// In a browser's, if the generator has asked for both and it is another.
    pub browser_text: Option<String>,
    /// Why there is none for a browser, as a rendered error.
    pub browser_error: Option<String>,
}

/// Why a compilation gave no module. It displays as all its messages.
#[derive(Clone)]
#[non_exhaustive]
pub struct Failure {
    /// At least one error, and the warnings among them.
    pub messages: Vec<Message>,
    /// Every file that was read, the main one first.
    pub files: Vec<PathBuf>,
    /// Whether the source is known to have a function that is meant as an entry point.
    #[doc(hidden)]
    pub has_entry_point: bool,
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.messages.iter().try_for_each(|message| writeln!(f, "{message}"))
    }
}

/// The same, so that `unwrap` and an error from `main` can be read.
impl std::fmt::Debug for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Failure {}

/// Compiles the HLSL file at `path`, which is read through `files`, as its includes are.
pub fn compile(
    path: &Path,
    options: &Options,
    files: &dyn Files,
) -> std::result::Result<Compiled, Failure> {
    compile_all(path, options, files, Sharing::Alone)
}

/// As [`compile`], for a process that ends soon after: it does not take the time to free all memory.
#[doc(hidden)]
pub fn compile_once(
    path: &Path,
    options: &Options,
    files: &dyn Files,
) -> std::result::Result<Compiled, Failure> {
    compile_all(path, options, files, Sharing::Last)
}

/// What a compilation has to do with others.
#[derive(Clone, Copy)]
pub(crate) enum Sharing<'a> {
    Alone,
    /// The process is about to end, so its trees are not freed.
    Last,
    With(&'a Turn<'a>),
}

impl Sharing<'_> {
    fn not_last(self) -> Self {
        if let Self::Last = self { Self::Alone } else { self }
    }
}

/// Compiles a second time if the modules must declare something alike, and do not.
pub(crate) fn compile_all(
    path: &Path,
    options: &Options,
    files: &dyn Files,
    sharing: Sharing,
) -> std::result::Result<Compiled, Failure> {
    let compiled = compile_apart(path, options, files, sharing)?;
    if !options.target.is_wgsl() || !options.peers.interpolations.is_empty() {
        return Ok(compiled);
    }
    let mut peers = Peers::of(compiled.modules.iter().map(|module| &module.interface));
    peers.share_layouts(&options.peers);
    if !compiled.modules.iter().any(|module| peers.would_change(&module.interface)) {
        return Ok(compiled);
    }
    compile_apart(path, &Options { peers, ..options.clone() }, files, sharing)
}

fn compile_apart(
    path: &Path,
    options: &Options,
    files: &dyn Files,
    sharing: Sharing,
) -> std::result::Result<Compiled, Failure> {
    let mut run = thread::with_large_stack(&|| Run::new(path, options, files, sharing))?;
    let postponed = std::mem::take(&mut run.postponed);
    if !postponed.is_empty() {
        run.merge(compile_each(path, options, files, &postponed, sharing)?);
    }
    if run.messages.iter().any(|message| message.severity == Severity::Error) {
        return Err(Failure {
            messages: run.messages,
            files: run.files,
            has_entry_point: run.has_entry_point,
        });
    }
    Ok(Compiled {
        modules: run.modules,
        warnings: run.messages,
        files: run.files,
        signatures: run.signatures,
        phases: run.stopwatch.phases,
    })
}

/// Reads the source once for each entry point, and once more if linking them changes any.
fn compile_each(
    path: &Path,
    options: &Options,
    files: &dyn Files,
    entries: &[(String, Option<Stage>)],
    sharing: Sharing,
) -> std::result::Result<Run, Failure> {
    let with = |linking: Linking| {
        let (mut all, mut options) = (Run::default(), options.clone());
        options.stage_io.linking = linking;
        for entry in entries {
            options.entry_points = EntryPoints::Named(vec![entry.clone()]);
            all.merge(thread::with_large_stack(&|| {
                Run::new(path, &options, files, sharing.not_last())
            })?);
        }
        Ok(all)
    };
    let first = with(options.stage_io.linking.clone())?;
    let is_settled = options.stage_io.linking != Linking::Together
        || first.modules.len() < entries.len()
        || link::link(&first.signatures, options)
            .into_iter()
            .eq(first.signatures.iter().map(Linked::as_declared));
    if is_settled { Ok(first) } else { with(Linking::With(first.signatures)) }
}

/// What one reading of the source gives.
#[derive(Default)]
struct Run {
    modules: Vec<Module>,
    messages: Vec<Message>,
    files: Vec<PathBuf>,
    signatures: Vec<link::Signature>,
    /// The entry points of a source that asks for its stage, which is read again for each.
    postponed: Vec<(String, Option<Stage>)>,
    has_entry_point: bool,
    stopwatch: Stopwatch,
}

impl Run {
    fn new(path: &Path, options: &Options, files: &dyn Files, sharing: Sharing) -> Self {
        let turn = if let Sharing::With(turn) = sharing { Some(turn) } else { None };
        let mut bench = turn.map(Turn::take_workbench);
        let mut analysis = analyze_on(bench.as_mut(), path, options, files, Request::default());
        let mut run =
            Self { stopwatch: std::mem::take(&mut analysis.stopwatch), ..Self::default() };
        let mut diagnostics = std::mem::take(&mut analysis.diagnostics);
        let cx = analysis.checked(options);
        let lacks_stage = analysis.tokens.depends_on_stage && only_stage(options).is_none();
        diagnostics.check().and_then(|()| run.make_modules(cx, lacks_stage, &mut diagnostics)).ok();
        run.has_entry_point = diagnostics.check().is_ok() || layout::declares_entry_point(cx);
        (run.messages, run.files) = (diagnostics.messages(cx.sources, options), analysis.files());
        if let Some((turn, mut bench)) = turn.zip(bench) {
            let asked = NameFilter::of(&analysis.tokens.asked, &analysis.symbols);
            std::mem::swap(&mut bench.symbols, &mut analysis.symbols);
            turn.give_back(bench, &asked);
        }
        match sharing {
            Sharing::Last => std::mem::forget(analysis),
            _ => drop(analysis),
        }
        run.stopwatch.lap("free");
        run
    }

    /// Or postpones them, if the source has asked for a stage that was not known.
    fn make_modules(
        &mut self,
        cx: Checked,
        lacks_stage: bool,
        diagnostics: &mut Diagnostics,
    ) -> Result<()> {
        if !cx.options.external_textures.is_empty() && !cx.options.target.is_wgsl() {
            let error = Diagnostic::error(Span::NONE, "only wgpu has external textures");
            return Err(
                diagnostics.report(error.help("on Vulkan, sample a video frame from its planes"))
            );
        }
        if cx.options.declarations_only {
            self.modules.push(declarations(cx, diagnostics)?);
            return Ok(());
        }
        let entries = layout::entry_points(cx, diagnostics)?;
        let is_library = cx.options.entry_points == EntryPoints::Library;
        if lacks_stage && !is_library {
            self.postponed = entries
                .iter()
                .map(|entry| (cx.function_name(entry.function), Some(entry.stage)))
                .collect();
            diagnostics.take_since(0);
            return Ok(());
        }
        let roots = entries
            .iter()
            .map(|entry| entry.function)
            .chain(layout::exports(cx, entries.len()))
            .collect();
        sema::forbid_recursion(cx, roots, diagnostics)?;
        let layout = layout::declare(cx, diagnostics)?;
        let signatures = entries.iter().map(|&it| layout::stages::signature(cx, it, diagnostics));
        let mut signatures: Vec<_> = signatures.filter_map(|signature| signature.ok()).collect();
        diagnostics.check()?;
        self.signatures = layout::linking::link(cx, &mut signatures, diagnostics);
        self.stopwatch.lap("layout");
        let groups: Vec<&[Signature]> =
            if is_library { vec![&signatures] } else { signatures.chunks(1).collect() };
        self.modules = groups
            .into_iter()
            .filter_map(|group| module(cx, &layout, group, diagnostics, &mut self.stopwatch).ok())
            .collect();
        Ok(())
    }

    fn merge(&mut self, other: Self) {
        self.modules.extend(other.modules);
        self.signatures.extend(other.signatures);
        let messages: Vec<_> =
            other.messages.into_iter().filter(|new| !self.messages.contains(new)).collect();
        self.messages.extend(messages);
        let files: Vec<_> =
            other.files.into_iter().filter(|new| !self.files.contains(new)).collect();
        self.files.extend(files);
    }
}

/// The module of a header, which has only an interface.
fn declarations(cx: Checked, diagnostics: &mut Diagnostics) -> Result<Module> {
    let layout = layout::declare(cx, diagnostics)?;
    let Lowered { module, externals, .. } = lower::lower(cx, &layout, &[], diagnostics)?;
    let (usage, sites) = (interface::Usage::of(&module), Default::default());
    let interface =
        interface::describe(cx, &layout, &externals, &module, &usage, sites, diagnostics)?;
    Ok(Module { words: Vec::new(), wgsl: None, interface, ir: None })
}

fn module(
    cx: Checked,
    layout: &Layout,
    entries: &[Signature],
    diagnostics: &mut Diagnostics,
    stopwatch: &mut Stopwatch,
) -> Result<Module> {
    let Lowered { mut module, externals, deferred } =
        lower::lower(cx, layout, entries, diagnostics)?;
    stopwatch.lap("lower");
    let sites = passes::run(&mut module, deferred, cx.options, cx.sources, diagnostics)?;
    let usage = interface::Usage::of(&module);
    interface::place_on_demand(layout, &externals, &usage, &mut module);
    passes::atomic_formats::alias(&mut module);
    passes::wide_atomics::alias(&mut module);
    stopwatch.lap("passes");
    let mut interface =
        interface::describe(cx, layout, &externals, &module, &usage, sites, diagnostics)?;
    stopwatch.lap("interface");
    let ir = cx.options.keep_ir.then(|| ir::print(&module));
    if cx.options.target.is_wgsl() {
        let text;
        (text, interface.wgsl) = wgsl::write(cx, &module, &externals, &interface, diagnostics)?;
        let mut wgsl = Wgsl { text, ..Wgsl::default() };
        if cx.options.both_dialects {
            add_browser_dialect(&mut wgsl, cx, layout, entries);
        }
        stopwatch.lap("emit");
        return Ok(Module { words: Vec::new(), wgsl: Some(wgsl), interface, ir });
    }
    let emit::Written { words, capabilities, extensions } =
        emit::emit(cx, &module, &externals, diagnostics)?;
    (interface.capabilities, interface.extensions) = (capabilities, extensions);
    interface.device = device::needs(&words, &interface);
    if cx.options.robust_device {
        device::add_robustness(&mut interface.device);
    }
    stopwatch.lap("emit");
    Ok(Module { words, wgsl: None, interface, ir })
}

fn add_browser_dialect(wgsl: &mut Wgsl, cx: Checked, layout: &Layout, entries: &[Signature]) {
    let options = Options {
        target: Target::WebGpu,
        both_dialects: false,
        keep_ir: false,
        ..cx.options.clone()
    };
    let (cx, mut diagnostics) = (Checked { options: &options, ..cx }, Diagnostics::default());
    match module(cx, layout, entries, &mut diagnostics, &mut Stopwatch::default()) {
        Ok(module) => {
            wgsl.browser_text = module.wgsl.map(|it| it.text).filter(|text| *text != wgsl.text)
        }
        Err(_) => {
            let mut messages = diagnostics.messages(cx.sources, &options).into_iter();
            wgsl.browser_error =
                messages.find(|it| it.severity == Severity::Error).map(|it| it.to_string());
        }
    }
}
