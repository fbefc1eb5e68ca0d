//! The options after the path.
//!
//! Invariant: an option that could not change a macro's result is an error there.

use crate::arguments::{Entry, Value};
use crate::expand::Form;
use crate::locate::Bases;
use crate::report::Result;
use compiler_core::{
    Checks, Conventions, DebugInfo, EntryPoints, Language, LayoutRules, MatrixOrder, RegisterClass,
    RegisterNumbering, RegisterShift, ShaderModel, Slot, Stage, Target,
};
use shader_bindgen::{Api, Math, Options};

pub(crate) struct Settings {
    pub bases: Bases,
    /// The module's name, before its case is converted.
    pub name: String,
    pub visibility: String,
    pub options: Options,
    /// Whether checks follow `debug_assertions`.
    pub checks_in_debug: bool,
}

type Setter = fn(&mut Settings, &Entry) -> Result<()>;

/// A [`Setter`] that assigns to a field of the settings.
macro_rules! set {
    ($($field:ident).+ = $value:expr) => {
        |settings, entry| {
            let value: fn(&Entry) -> Result<_> = $value;
            settings.$($field).+ = value(entry)?;
            Ok(())
        }
    };
}

/// The options of the macros that define a module.
const BINDINGS: &[(&str, Setter)] = &[
    ("name", set!(name = |entry| Ok(entry.value()?.text()))),
    ("visibility", set!(visibility = visibility)),
    (
        "math",
        set!(
            options.math = |entry| entry
                .value()?
                .choice(&[("glam", Some(Math::Glam)), ("mint", Some(Math::Mint))])
        ),
    ),
    ("dynamic_offsets", set!(options.dynamic_offsets = names)),
    ("unfilterable", set!(options.unfilterable = names)),
    ("array_sizes", set!(options.array_sizes = |entry| pairs(entry, Value::number))),
    ("vertex_formats", set!(options.vertex_formats = words)),
    ("per_instance", set!(options.per_instance = names)),
    ("rename", set!(options.renames = words)),
];

/// The options of the macros that compile.
const COMPILER: &[(&str, Setter)] = &[
    ("entry", set!(options.compiler.entry_points = entry_points)),
    ("library", library),
    ("defines", set!(options.compiler.defines = defines)),
    ("include", include),
    ("vulkan", set!(options.compiler.target = |entry| entry.value()?.choice(TARGETS))),
    ("shader_model", set!(options.compiler.shader_model = shader_model)),
    ("language", set!(options.compiler.language = |entry| entry.value()?.choice(LANGUAGES))),
    (
        "conventions",
        set!(options.compiler.conventions = |entry| entry.value()?.choice(CONVENTIONS)),
    ),
    ("robust_device", set!(options.compiler.robust_device = Entry::flag)),
    ("layout", set!(options.compiler.layout = |entry| entry.value()?.choice(LAYOUTS))),
    ("matrix_order", set!(options.compiler.matrix_order = |entry| entry.value()?.choice(ORDERS))),
    ("enable_16bit_types", set!(options.compiler.enable_16bit_types = Entry::flag)),
    (
        "registers",
        set!(options.compiler.bindings.numbering = |entry| entry.value()?.choice(NUMBERINGS)),
    ),
    ("shifts", set!(options.compiler.bindings.shifts = shifts)),
    ("globals_binding", set!(options.compiler.bindings.globals = slot)),
    ("resource_heap_binding", set!(options.compiler.bindings.resource_heap = slot)),
    ("sampler_heap_binding", set!(options.compiler.bindings.sampler_heap = slot)),
    ("counter_heap_binding", set!(options.compiler.bindings.counter_heap = slot)),
    ("report_binding", set!(options.compiler.bindings.reports = slot)),
    ("image_formats", set!(options.compiler.image_formats = words)),
    ("unknown_image_format", set!(options.compiler.unknown_image_format = overriding)),
    ("invert_y", set!(options.compiler.stage_io.invert_y = Entry::flag)),
    ("dx_position_w", set!(options.compiler.stage_io.dx_position_w = overriding)),
    ("optimize", set!(options.compiler.optimize = Entry::flag)),
    ("ieee_strict", set!(options.compiler.ieee_strict = Entry::flag)),
    ("finite_math_only", set!(options.compiler.finite_math_only = Entry::flag)),
    ("vulkan_memory_model", set!(options.compiler.vulkan_memory_model = Entry::flag)),
    ("maximal_reconvergence", set!(options.compiler.maximal_reconvergence = Entry::flag)),
    ("debug", set!(options.compiler.debug = debug)),
    ("safe", set!(options.compiler.safe = Entry::flag)),
    ("checked", checked),
    ("warnings", warnings),
];

const EXPORT: &[(&str, Setter)] = &[("export", set!(options.compiler.exported_structs = names))];
const API: &[(&str, Setter)] =
    &[("api", set!(options.api = |entry| entry.value()?.choice(APIS).map(Some)))];

const APIS: &[(&str, Api)] = &[("ash", Api::Ash), ("wgpu", Api::Wgpu), ("vulkano", Api::Vulkano)];
const TARGETS: &[(&str, Target)] = &[
    ("1.0", Target::Vulkan1_0),
    ("1.1", Target::Vulkan1_1),
    ("1.2", Target::Vulkan1_2),
    ("1.3", Target::Vulkan1_3),
    ("1.4", Target::Vulkan1_4),
];
const LANGUAGES: &[(&str, Language)] = &[
    ("2016", Language::Hlsl2016),
    ("2017", Language::Hlsl2017),
    ("2018", Language::Hlsl2018),
    ("2021", Language::Hlsl2021),
    ("202x", Language::Hlsl202x),
];
const CONVENTIONS: &[(&str, Conventions)] =
    &[("direct3d", Conventions::Direct3d), ("dxc", Conventions::Dxc)];
const LAYOUTS: &[(&str, LayoutRules)] = &[
    ("relaxed", LayoutRules::Relaxed),
    ("gl", LayoutRules::Gl),
    ("dx", LayoutRules::DirectX),
    ("scalar", LayoutRules::Scalar),
];
const ORDERS: &[(&str, MatrixOrder)] =
    &[("column_major", MatrixOrder::ColumnMajor), ("row_major", MatrixOrder::RowMajor)];
const NUMBERINGS: &[(&str, RegisterNumbering)] =
    &[("apart", RegisterNumbering::Apart), ("plain", RegisterNumbering::Plain)];
const CLASSES: &[(&str, RegisterClass)] = &[
    ("b", RegisterClass::B),
    ("t", RegisterClass::T),
    ("s", RegisterClass::S),
    ("u", RegisterClass::U),
];

impl Settings {
    /// Applies `entries[at]`.
    pub(crate) fn apply(&mut self, entries: &[Entry], at: usize, form: Form) -> Result<()> {
        let tables: &[_] = match form {
            Form::Module => &[API, BINDINGS, COMPILER, EXPORT],
            Form::Words => &[API, COMPILER],
            Form::Reflected => &[API, BINDINGS],
        };
        let (entry, key) = (&entries[at], entries[at].key.text());
        let known = || tables.iter().copied().flatten();
        let Some((_, setter)) = known().find(|row| row.0 == key) else {
            let names: Vec<_> = known().map(|row| row.0).collect();
            let help = format!("its options are {}", names.join(", "));
            return Err(entry
                .key
                .error(format!("`{key}` is no option of this macro\n  = help: {help}")));
        };
        let has =
            |entries: &[Entry], name: &str| entries.iter().any(|other| other.key.text() == name);
        if has(&entries[..at], &key) {
            return Err(entry.key.error(format!("`{key}` is given twice")));
        }
        setter(self, entry)?;
        let earlier = &entries[..=at];
        match key.as_str() {
            "entry" | "library" if has(earlier, "entry") && has(earlier, "library") => {
                Err(entry.key.error("a library has all its entry points, so it takes no `entry`"))
            }
            "api" | "vulkan" if has(earlier, "vulkan") && self.options.api == Some(Api::Wgpu) => {
                Err(entry
                    .key
                    .error("`api = wgpu` has a target of its own, so it takes no `vulkan`"))
            }
            _ => Ok(()),
        }
    }
}

/// A switch that overrides one of the conventions.
fn overriding(entry: &Entry) -> Result<Option<bool>> {
    entry.flag().map(Some)
}

fn names(entry: &Entry) -> Result<Vec<String>> {
    entry.value()?.list()?.iter().map(|item| Ok(item.alone()?.text())).collect()
}

fn pairs<T>(entry: &Entry, value: fn(&Value) -> Result<T>) -> Result<Vec<(String, T)>> {
    entry.value()?.list()?.iter().map(|item| Ok((item.key.text(), value(item.value()?)?))).collect()
}

fn words(entry: &Entry) -> Result<Vec<(String, String)>> {
    pairs(entry, |value| Ok(value.text()))
}

fn visibility(entry: &Entry) -> Result<String> {
    let value = entry.value()?;
    let source = value.source();
    let scope = source.strip_prefix("pub").map(str::trim);
    let is_path = |path: &str| path.chars().all(|c| c.is_alphanumeric() || "_: ".contains(c));
    let is_scope = |scope: &str| {
        scope.strip_prefix('(').and_then(|scope| scope.strip_suffix(')')).is_some_and(is_path)
    };
    if scope.is_some_and(|scope| scope.is_empty() || is_scope(scope)) {
        Ok(source)
    } else {
        Err(value.error("expected a visibility, such as `pub` or `pub(crate)`"))
    }
}

fn entry_points(entry: &Entry) -> Result<EntryPoints> {
    let stage = |value: &Value| {
        let help =
            "expected a stage as in `[shader(\"...\")]`, such as `vertex`, `pixel` or `compute`";
        Stage::from_name(&value.text()).ok_or_else(|| value.error(help))
    };
    let named = |item: &Entry| Ok((item.key.text(), item.optional_value().map(stage).transpose()?));
    let list = entry.value()?.list()?;
    if list.is_empty() {
        return Err(entry.value()?.error("expected at least one entry point"));
    }
    list.iter().map(named).collect::<Result<_>>().map(EntryPoints::Named)
}

fn library(settings: &mut Settings, entry: &Entry) -> Result<()> {
    if entry.flag()? {
        settings.options.compiler.entry_points = EntryPoints::Library;
    }
    Ok(())
}

fn defines(entry: &Entry) -> Result<Vec<(String, String)>> {
    let define =
        |item: &Entry| (item.key.text(), item.optional_value().map_or("1".into(), Value::source));
    Ok(entry.value()?.list()?.iter().map(define).collect())
}

fn include(settings: &mut Settings, entry: &Entry) -> Result<()> {
    for item in entry.value()?.list()? {
        let value = item.alone()?;
        let path = value.string().ok_or_else(|| value.error("expected a folder in quotes"))?;
        let folder = settings.bases.find(&path).map_err(|text| value.error(text))?;
        settings.options.compiler.include_dirs.push(folder);
    }
    Ok(())
}

fn shader_model(entry: &Entry) -> Result<ShaderModel> {
    let value = entry.value()?;
    let ShaderModel(major, newest) = ShaderModel::NEWEST;
    let minor = (0..=newest).find(|minor| value.text() == format!("{major}.{minor}"));
    let unknown =
        || value.error(format!("expected a shader model from {major}.0 to {major}.{newest}"));
    minor.map(|minor| ShaderModel(major, minor)).ok_or_else(unknown)
}

fn shifts(entry: &Entry) -> Result<Vec<RegisterShift>> {
    let shift = |item: &Entry| {
        Ok(RegisterShift {
            class: item.key.choice(CLASSES)?,
            space: None,
            amount: item.value()?.number()?,
        })
    };
    entry.value()?.list()?.iter().map(shift).collect()
}

fn slot(entry: &Entry) -> Result<Option<Slot>> {
    match entry.value()?.list()?.as_slice() {
        [set, binding] => {
            Ok(Some(Slot { set: set.alone()?.number()?, binding: binding.alone()?.number()? }))
        }
        _ => Err(entry.value()?.error("expected `(set, binding)`")),
    }
}

fn debug(entry: &Entry) -> Result<DebugInfo> {
    let levels = [("false", 0), ("lines", 1), ("true", 2), ("rich", 3)];
    let level = entry.optional_value().map_or(Ok(2), |value| value.choice(&levels))?;
    let mut debug = DebugInfo::default();
    (debug.file, debug.lines) = (level >= 1, level >= 1);
    (debug.source, debug.tool) = (level >= 2, level >= 2);
    debug.rich = level >= 3;
    Ok(debug)
}

fn checked(settings: &mut Settings, entry: &Entry) -> Result<()> {
    let choices = [("false", Checks::Off), ("true", Checks::On), ("debug", Checks::Idle)];
    let checks = entry.optional_value().map_or(Ok(Checks::On), |value| value.choice(&choices))?;
    settings.options.compiler.checks = checks;
    settings.checks_in_debug = checks == Checks::Idle;
    Ok(())
}

fn warnings(settings: &mut Settings, entry: &Entry) -> Result<()> {
    let choices = [("allow", (true, false)), ("warn", (false, false)), ("deny", (false, true))];
    let warnings = &mut settings.options.compiler.warnings;
    (warnings.silence_all, warnings.as_errors) = entry.value()?.choice(&choices)?;
    Ok(())
}
