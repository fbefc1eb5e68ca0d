//! What is known of the open files: as which shader each is seen, and the analyses of those.
//!
//! Invariant: an analysis that is kept is of the documents as they are now.

use crate::documents::{Documents, Rooted, canonical};
use crate::project::{Context, Project, Shader};
use crate::text::Encoding;
use compiler_core::editor::{self, Index};
use compiler_core::{Batch, Compiled, EntryPoints, Failure, Interface, Request, analyze};
use include_hlsl_driver::unit::has_extension;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

/// An analysis of an engine's shader takes tens of megabytes.
const KEPT_ANALYSES: usize = 2;
/// Each is preprocessed when a header is opened.
const COMPARED_SHADERS: usize = 16;

/// It holds nothing that an edit could make wrong, so all threads share one.
static BATCH: LazyLock<Batch> = LazyLock::new(|| Batch::keeping(40 << 20));

pub(crate) struct Workspace {
    pub documents: Documents,
    pub project: Project,
    pub encoding: Encoding,
    /// By file, the shader and the permutation that the user has chosen.
    pub chosen: BTreeMap<PathBuf, (u64, usize)>,
    contexts: BTreeMap<PathBuf, Context>,
    /// The last one used is last.
    analyses: Vec<Rc<Analyzed>>,
    /// By context.
    interfaces: BTreeMap<(u64, usize), LastInterfaces>,
}

/// Those from when a shader last had no errors, and whether that is now.
type LastInterfaces = (Rc<[Interface]>, bool);

/// An index, with the canonical path of each of its files.
pub(crate) struct Analyzed {
    pub context: Context,
    pub index: Index,
    pub paths: Vec<Option<PathBuf>>,
}

impl Analyzed {
    pub(crate) fn new(context: &Context, documents: &Documents) -> Self {
        let (unit, root) = (context.unit(), &context.shader.root);
        let request = Request { records_names: true, ..Request::default() };
        let index =
            Index::new(analyze(&unit.path, &unit.options, &Rooted(documents, root), request));
        Self {
            context: context.clone(),
            paths: index.paths().map(|it| it.map(|it| canonical(&root.join(it)))).collect(),
            index,
        }
    }

    pub(crate) fn file(&self, path: &Path) -> Option<usize> {
        self.paths.iter().position(|it| it.as_deref() == Some(path))
    }
}

impl Context {
    /// As the build does. A file without an entry point is a header, unless the build takes it for a shader.
    pub(crate) fn compile(&self, documents: &Documents) -> Result<Compiled, Failure> {
        let (mut unit, files) = (self.unit(), Rooted(documents, &self.shader.root));
        let may_be_header = self.shader.is_guessed
            || unit.options.entry_points == EntryPoints::Discover
                && !has_extension(&unit.path, "hlsl");
        match BATCH.compile(&unit.path, &unit.options, &files) {
            Err(failure) if may_be_header && !failure.has_entry_point => {
                unit.options.declarations_only = true;
                BATCH.compile(&unit.path, &unit.options, &files)
            }
            outcome => outcome,
        }
    }

    /// The bytes of a file that its conditions rule out. `None` if it does not read the file.
    fn dead_bytes(&self, file: &Path, documents: &Documents) -> Option<usize> {
        let (unit, root) = (self.unit(), &self.shader.root);
        let files = editor::files_of(&unit.path, &unit.options, &Rooted(documents, root));
        let is_it = |path: &Path| canonical(&root.join(path)) == file;
        files.into_iter().find(|it| is_it(&it.0)).map(|it| it.1)
    }
}

impl Workspace {
    pub(crate) fn new(folders: Vec<PathBuf>, encoding: Encoding) -> Self {
        let (documents, chosen, contexts, analyses, interfaces) = Default::default();
        let mut workspace = Self {
            documents,
            project: Project::default(),
            encoding,
            chosen,
            contexts,
            analyses,
            interfaces,
        };
        workspace.project.folders = folders;
        workspace
    }

    /// Forgets all that depends on any text.
    pub(crate) fn invalidate(&mut self) {
        self.analyses.clear();
        self.interfaces.values_mut().for_each(|it| it.1 = false);
    }

    pub(crate) fn scan(&mut self) {
        self.project.scan(&self.documents);
        let Self { project, documents, contexts, .. } = self;
        // An open header stays in its shader, since a view that changes by itself would confuse.
        contexts.retain(|file, context| {
            documents.0.contains_key(file)
                && context.shader.path != *file
                && project
                    .shaders
                    .iter()
                    .any(|it| it.id == context.shader.id && project.is_shader(it))
                && context.dead_bytes(file, documents).is_some()
        });
        self.interfaces.retain(|key, _| {
            self.project
                .shaders
                .iter()
                .any(|it| it.id == key.0 && self.documents.0.contains_key(&it.path))
        });
        self.invalidate();
    }

    /// The compilation as which a file is seen.
    pub(crate) fn context(&mut self, file: &Path) -> Option<Context> {
        if let Some(known) = self.contexts.get(file) {
            return Some(known.clone());
        }
        let chosen = self.chosen.get(file).and_then(|&(id, permutation)| {
            let shader = self
                .project
                .shaders
                .iter()
                .find(|it| it.id == id && permutation < it.permutations())?;
            Some(Context { shader: shader.clone(), permutation })
        });
        let context = chosen.or_else(|| self.likeliest(file))?;
        Some(self.contexts.entry(file.into()).or_insert(context).clone())
    }

    /// A shader is seen as itself. A header is seen as in an open shader, or else as in the one that rules out least of it.
    fn likeliest(&self, file: &Path) -> Option<Context> {
        let (shaders, others): (Vec<_>, Vec<_>) =
            self.project.readers(file).into_iter().partition(|it| self.project.is_shader(it));
        let is_open = |it: &&Arc<Shader>| self.documents.0.contains_key(&it.path);
        let measured = |shader: &Arc<Shader>| {
            let context = Context::first(shader);
            let is_own = shader.path == file;
            Some((if is_own { 0 } else { context.dead_bytes(file, &self.documents)? }, context))
        };
        let mut best: Option<(usize, Context)> = shaders.iter().filter(is_open).find_map(measured);
        let wanted = match best {
            Some(_) => 0,
            None if self.documents.0.contains_key(file) => COMPARED_SHADERS,
            None => 1,
        };
        // Neighbours in a folder are alike, so those that are compared are spread over all.
        let step = shaders.len().div_ceil(COMPARED_SHADERS).max(1);
        let spread = (0..step).flat_map(|first| shaders.iter().skip(first).step_by(step));
        for next in spread.filter_map(measured).take(wanted) {
            best = best.filter(|it| it.0 <= next.0).or(Some(next));
            if matches!(best, Some((0, _))) {
                break;
            }
        }
        best.or_else(|| others.iter().find_map(measured)).map(|it| it.1)
    }

    pub(crate) fn choose(&mut self, file: &Path, choice: (u64, usize)) {
        self.chosen.insert(file.into(), choice);
        self.contexts.remove(file);
    }

    pub(crate) fn analyzed(&mut self, context: &Context) -> Rc<Analyzed> {
        let known = self
            .analyses
            .iter()
            .position(|it| it.context.key() == context.key())
            .map(|at| self.analyses.remove(at));
        self.analyses.drain(..self.analyses.len().saturating_sub(KEPT_ANALYSES - 1));
        let analyzed = known.unwrap_or_else(|| Analyzed::new(context, &self.documents).into());
        self.analyses.push(analyzed.clone());
        analyzed
    }

    /// The analysis that has a file, and its number there.
    pub(crate) fn seen(&mut self, path: &Path) -> Option<(Rc<Analyzed>, usize)> {
        // An edit may have taken the file out of its shader.
        (0..2).find_map(|_| {
            let analyzed = self.context(path).map(|context| self.analyzed(&context))?;
            let file = analyzed.file(path).or_else(|| self.contexts.remove(path).and(None))?;
            Some((analyzed, file))
        })
    }

    /// While the shader has errors, they are those from before.
    pub(crate) fn interfaces(&mut self, context: &Context) -> Rc<[Interface]> {
        let (known, is_current) = self.interfaces.entry(context.key()).or_default();
        if !std::mem::replace(is_current, true)
            && let Ok(compiled) = context.compile(&self.documents)
        {
            *known = compiled.modules.into_iter().map(|it| it.interface).collect();
        }
        known.clone()
    }
}
