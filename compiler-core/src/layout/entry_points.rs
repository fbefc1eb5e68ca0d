//! Finds the entry points and their stages.
//!
//! Invariant: at least one is returned unless a function is exported, in the order of the options or
//! else of the source.

use super::calls::{calls_intrinsic, can_discard};
use super::semantics::Semantic;
use super::stages::describe;
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::sema::Checked;
use crate::sema::tree::{AttributeKind, Function, FunctionId, Modifiers, Variable};
use crate::sema::types::TypeId;
use crate::sort;
use crate::source::Span;
use crate::{EntryPoints, Stage};

/// A function that a pipeline starts at.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub function: FunctionId,
    pub stage: Stage,
}

const PIXEL_OUTPUTS: &[&str] = &[
    "SV_Target",
    "SV_Depth",
    "SV_DepthLessEqual",
    "SV_DepthGreaterEqual",
    "SV_Coverage",
    "SV_StencilRef",
];

/// Of the stages that can have these as inputs, all but the pixel stage have attributes.
const PIXEL_INPUTS: &[&str] = &["SV_Position", "SV_IsFrontFace", "SV_SampleIndex", "SV_Coverage"];

pub(crate) fn entry_points(cx: Checked, diagnostics: &mut Diagnostics) -> Result<Vec<Entry>> {
    let mut finder = Finder { cx, diagnostics };
    let entries: Vec<_> = match &cx.options.entry_points {
        EntryPoints::Named(names) => {
            names.iter().filter_map(|(name, stage)| finder.named(name, *stage).ok()).collect()
        }
        EntryPoints::Library => {
            let staged =
                |(function, it)| Some(Entry { function, stage: finder.declared_stage(it).ok()?? });
            candidates(cx).filter_map(staged).collect()
        }
        EntryPoints::Discover => finder.discover(),
    };
    finder.report_namesakes(&entries);
    diagnostics.check()?;
    if entries.is_empty() && exports(cx, 0).is_empty() {
        let error = Diagnostic::error(Span::NONE, format!("there is no entry point{}", place(cx)));
        return Err(diagnostics
            .report(error.help("mark a function with its stage, as in `[shader(\"pixel\")]`")));
    }
    Ok(entries)
}

/// The functions that a library with so many entry points exports. Beside entry points, a target
/// that cannot link leaves them out.
pub(crate) fn exports(cx: Checked, entry_count: usize) -> Vec<FunctionId> {
    let is_wanted = cx.options.entry_points == EntryPoints::Library
        && !cx.options.declarations_only
        && !cx.options.target.is_wgsl()
        && (entry_count == 0 || cx.options.abilities().is_universal);
    let exported =
        candidates(cx).filter(|(_, it)| is_wanted && it.result.modifiers.has(Modifiers::EXPORT));
    exported.map(|(id, _)| id).collect()
}

/// Names the file in an error that has no line.
fn place(cx: Checked) -> String {
    cx.sources.paths().first().map_or_else(String::new, |path| format!(" in `{}`", path.display()))
}

pub(super) fn is_candidate(function: &Function) -> bool {
    function.body.is_some() && !function.is_nested
}

fn candidates(cx: Checked<'_>) -> impl Iterator<Item = (FunctionId, &Function)> + Clone {
    let functions = cx.program.functions.iter().enumerate();
    functions
        .filter(|(_, function)| is_candidate(function))
        .map(|(index, it)| (FunctionId::new(index), &**it))
}

struct Finder<'a, 'd> {
    cx: Checked<'a>,
    diagnostics: &'d mut Diagnostics,
}

impl<'a> Finder<'a, '_> {
    fn named(&mut self, name: &str, wanted: Option<Stage>) -> Result<Entry> {
        let (function, definition) = self.find(name)?;
        let span = definition.result.span;
        let stage = match (self.declared_stage(definition)?, wanted) {
            (Some(declared), Some(wanted)) if declared != wanted => {
                let text = format!(
                    "`{name}` is marked as {}, but compiled as {}",
                    describe(declared),
                    describe(wanted)
                );
                return Err(self.diagnostics.error(span, text));
            }
            (Some(stage), _) | (_, Some(stage)) => stage,
            (None, None) => {
                infer_stage(self.cx, definition).ok_or_else(|| self.report_unclear(definition))?
            }
        };
        Ok(Entry { function, stage })
    }

    /// The function whose full name, or else whose own name, is `name`.
    fn find(&mut self, name: &str) -> Result<(FunctionId, &'a Function)> {
        let cx = self.cx;
        let (prefix, own) = name.split_at(name.rfind("::").map_or(0, |at| at + 2));
        let symbol = cx.symbols.find(own);
        let mut found: Vec<_> =
            candidates(cx).filter(|(_, it)| Some(it.result.name) == symbol).collect();
        if !prefix.is_empty() || found.iter().any(|(_, it)| it.prefix.is_empty()) {
            found.retain(|(_, it)| *it.prefix == *prefix);
        }
        let error = match found[..] {
            [only] => return Ok(only),
            [] => Diagnostic::error(
                Span::NONE,
                format!("there is no entry point `{name}`{}", place(cx)),
            )
            .suggest(own, &mut candidates(cx).map(|(_, it)| cx.symbols.text(it.result.name))),
            [first, second, ..] => Diagnostic::error(
                second.1.result.span,
                format!("the entry point `{name}` is overloaded"),
            )
            .label(first.1.result.span, "this has the same name"),
        };
        Err(self.diagnostics.report(error))
    }

    fn declared_stage(&mut self, function: &Function) -> Result<Option<Stage>> {
        let Some(attribute) = function.result.attribute(AttributeKind::Shader) else {
            return Ok(None);
        };
        let name = attribute.text(0).unwrap_or_default();
        let text = match Stage::from_name(&name.to_ascii_lowercase()) {
            Some(stage) => return Ok(Some(stage)),
            None if name == "node" => "work graphs are not supported".to_owned(),
            None => format!("\"{name}\" is not a stage"),
        };
        Err(self.diagnostics.error(attribute.span, text))
    }

    fn discover(&mut self) -> Vec<Entry> {
        let cx = self.cx;
        let mut is_called = vec![false; cx.program.functions.len()];
        let mut patch_functions = Vec::new();
        for function in &cx.program.functions {
            function.calls.iter().for_each(|(callee, _)| is_called[callee.index()] = true);
            let attribute = function.result.attribute(AttributeKind::PatchConstantFunc);
            patch_functions.extend(attribute.and_then(|it| cx.symbols.find(it.text(0)?)));
        }
        let (mut entries, mut unclear) = (Vec::new(), Vec::new());
        for (function, definition) in candidates(cx) {
            let Ok(declared) = self.declared_stage(definition) else { continue };
            let is_root =
                !is_called[function.index()] && !patch_functions.contains(&definition.result.name);
            let stage = declared.or_else(|| stage_by_attributes(cx, definition));
            match stage.or_else(|| is_root.then(|| infer_stage(cx, definition))?) {
                Some(stage) => entries.push(Entry { function, stage }),
                None if is_root && looks_like_entry(cx, definition) => unclear.push(definition),
                None => {}
            }
        }
        if entries.is_empty() {
            for function in unclear {
                self.report_unclear(function);
            }
        }
        entries
    }

    fn report_unclear(&mut self, function: &Function) -> crate::diagnostic::Reported {
        let name = self.cx.symbols.text(function.result.name);
        let error = Diagnostic::error(
            function.result.span,
            format!("cannot tell which stage `{name}` is for"),
        )
        .help("mark it with its stage, as in `[shader(\"pixel\")]`")
        .help_option("or name the stage, as with", format!("entry = {{ {name} = pixel }}"));
        self.diagnostics.report(error)
    }

    fn report_namesakes(&mut self, entries: &[Entry]) {
        let result = |entry: &Entry| &self.cx.program.functions[entry.function.index()].result;
        let mut results: Vec<_> = entries.iter().map(result).collect();
        sort::by_number(&mut results, &|result| result.name.index() as u64);
        for pair in results
            .windows(2)
            .filter(|pair| pair[0].name == pair[1].name && pair[0].span != pair[1].span)
        {
            let text =
                format!("two entry points are called `{}`", self.cx.symbols.text(pair[0].name));
            self.diagnostics
                .report(Diagnostic::error(pair[1].span, text).label(pair[0].span, "the other one"));
        }
    }
}

fn stage_by_attributes(cx: Checked, function: &Function) -> Option<Stage> {
    let has = |kind| function.result.attribute(kind).is_some();
    Some(if has(AttributeKind::NumThreads) {
        match has(AttributeKind::OutputTopology) {
            true => Stage::Mesh,
            false if calls_intrinsic(cx, function, "DispatchMesh") => Stage::Amplification,
            false => Stage::Compute,
        }
    } else if has(AttributeKind::PatchConstantFunc) {
        Stage::Hull
    } else if has(AttributeKind::Domain) {
        Stage::Domain
    } else if has(AttributeKind::MaxVertexCount) {
        Stage::Geometry
    } else if has(AttributeKind::EarlyDepthStencil) {
        Stage::Pixel
    } else {
        return None;
    })
}

fn infer_stage(cx: Checked, function: &Function) -> Option<Stage> {
    let has = |direction, names| has_semantic(cx, function, direction, names);
    stage_by_attributes(cx, function).or_else(|| {
        match (has(Modifiers::OUT, &["SV_Position"]), has(Modifiers::OUT, PIXEL_OUTPUTS)) {
            (true, false) => Some(Stage::Vertex),
            (false, true) => Some(Stage::Pixel),
            (false, false) if is_void_pixel_shader(cx, function) => Some(Stage::Pixel),
            _ => None,
        }
    })
}

/// Whether it has no output, and an input or an operation that only a pixel shader can have.
fn is_void_pixel_shader(cx: Checked, function: &Function) -> bool {
    let is_input = |it: &Variable| {
        !it.modifiers.has(Modifiers::OUT) && holds_semantic(cx, it, &[], &mut Vec::new())
    };
    function.result.ty == TypeId::VOID
        && looks_like_entry(cx, function)
        && function.parameters().iter().all(|parameter| is_input(&parameter.variable))
        && (can_discard(cx, function) || has_semantic(cx, function, Modifiers::IN, PIXEL_INPUTS))
}

/// Whether a source, which may have errors, has a function that is meant as an entry point.
pub(crate) fn declares_entry_point(cx: Checked) -> bool {
    cx.program.functions.iter().filter(|function| !function.is_nested).any(|function| {
        function.result.attribute(AttributeKind::Shader).is_some()
            || infer_stage(cx, function).is_some()
    })
}

fn looks_like_entry(cx: Checked, function: &Function) -> bool {
    cx.symbols.text(function.result.name).eq_ignore_ascii_case("main")
        || has_semantic(cx, function, Modifiers::IN.with(Modifiers::OUT), &[])
}

/// Whether an input or output, as `direction` says, has one of `names`, or any if there are none.
pub(super) fn has_semantic(
    cx: Checked,
    function: &Function,
    direction: Modifiers,
    names: &[&str],
) -> bool {
    let mut parameters = function.parameters().iter().map(|parameter| &parameter.variable);
    let mut seen = Vec::new();
    (direction.has(Modifiers::OUT) && holds_semantic(cx, &function.result, names, &mut seen))
        || parameters
            .any(|it| it.modifiers.has(direction) && holds_semantic(cx, it, names, &mut seen))
}

fn holds_semantic(
    cx: Checked,
    variable: &Variable,
    names: &[&str],
    seen: &mut Vec<TypeId>,
) -> bool {
    if let Some(semantic) = variable.semantic() {
        let semantic = Semantic::new(cx.symbols, semantic);
        return names.is_empty() || names.iter().any(|name| semantic.is(name));
    }
    let mut next = Some(variable.ty);
    while let Some(ty) = next.filter(|ty| !seen.contains(ty))
        && let Some(definition) = cx.program.types.as_struct(ty)
    {
        seen.push(ty);
        if definition.fields.iter().any(|field| holds_semantic(cx, &field.variable, names, seen)) {
            return true;
        }
        next = definition.base;
    }
    false
}
