//! Writes the Rust bindings and the SPIR-V files that they include.
//!
//! Invariant: a SPIR-V file is named by its contents, so equal modules are stored once, and it exists
//! before the bindings that name it.

use crate::error::{Messages, Result};
use crate::output;
use crate::permutation::{self, KEY};
use crate::plan::{Planned, Roots, rust_path};
use crate::sources::{Recorder, Sources};
use crate::types;
use include_hlsl_bindgen::{Bindings, Program, Spirv, type_name};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// How many compilations are searched for the declaration that an error is about.
const MOST_SUSPECTS: usize = 16;

/// The generated source, and the contents of each SPIR-V file by its name.
pub(crate) struct Generated<'a> {
    source: String,
    modules: BTreeMap<String, &'a [u8]>,
}

/// Where a build's outputs go.
pub(crate) struct Place {
    pub out_dir: PathBuf,
    pub name: String,
    /// Whether `out_dir` is cargo's `OUT_DIR`.
    pub is_cargos: bool,
}

impl Place {
    pub(crate) fn file(&self, extension: &str) -> PathBuf {
        self.out_dir.join(format!("{}.{extension}", self.name))
    }

    /// A relative path starts at the generated file, so a folder of the user's choice can be moved.
    fn expression(&self, file: &str) -> String {
        let relative = format!("{}.spirv/{file}", self.name);
        match self.is_cargos {
            true => format!("concat!(env!(\"OUT_DIR\"), {:?})", format!("/{relative}")),
            false => format!("{relative:?}"),
        }
    }
}

fn borrowed(module: &[String]) -> Vec<&str> {
    module.iter().map(String::as_str).collect()
}

pub(crate) fn generate<'a>(
    plan: &'a [Planned],
    roots: &Roots,
    sources: &Sources,
    place: &Place,
) -> Result<Generated<'a>> {
    let (mut bindings, mut modules, mut errors) =
        (Bindings::new(), BTreeMap::new(), Messages::default());
    let mut headers = BTreeSet::new();
    for planned in plan {
        let mut program = Program::new(&borrowed(&planned.module), &planned.options);
        program.doc(&format!("The shaders of {}.", planned.files()));
        for (unit, outcome) in planned.compiled() {
            for shader in &outcome.shaders {
                let file = format!("{:016x}.spv", shader.hash);
                program.add(&shader.interface, Spirv::File(place.expression(&file)));
                modules.insert(file, &*shader.spirv.0);
            }
            headers.extend(outcome.files().filter(|file| *file != unit.path).map(Path::as_os_str));
        }
        if !planned.axes.is_empty() {
            check_key_names(planned, &mut errors);
            program
                .keyed_by(KEY)
                .items(&permutation::rust_items(&planned.axes, planned.permutations()));
        }
        bindings.program(program);
    }
    for header in headers.into_iter().map(Path::new) {
        bindings.header(header, &borrowed(&roots.module(header, sources)));
    }
    let source = bindings.generate().unwrap_or_else(|faults| {
        faults.iter().for_each(|fault| errors.error(located(fault, plan, roots, sources)));
        String::new()
    });
    errors.check().map(|()| Generated { source, modules })
}

/// A fault of the generator with its source lines, from a shader that its module comes from.
fn located(
    fault: &include_hlsl_bindgen::Error,
    plan: &[Planned],
    roots: &Roots,
    sources: &Sources,
) -> String {
    let is_meant = |file: &Path| rust_path(&roots.module(file, sources)) == fault.module;
    let own = plan.iter().filter(|it| it.rust_path() == fault.module).flat_map(|it| &it.units);
    let includers = plan.iter().flat_map(Planned::compiled);
    let includers = includers.filter(|it| it.1.files().any(is_meant)).map(|it| it.0);
    let files = Recorder::new(sources);
    let mut suspects = own.chain(includers).take(MOST_SUSPECTS);
    let located = suspects.find_map(|unit| fault.located(&unit.path, &unit.options, &files));
    located.unwrap_or_else(|| fault.to_string())
}

/// The generator does not look into the key's source, so a clash with it is found here.
fn check_key_names(planned: &Planned, errors: &mut Messages) {
    let ours: Vec<_> =
        planned.axes.iter().filter_map(|axis| axis.rust_type()).chain([KEY.into()]).collect();
    let is_renamed = |name: &str| planned.options.renames.iter().any(|rename| rename.0 == name);
    for shader in planned.outcomes.iter().flat_map(|outcome| &outcome.shaders) {
        let structs = types::structs(&shader.interface).into_iter().map(|ty| &ty.name);
        for name in structs.chain(shader.interface.enums.iter().map(|ty| &ty.name)) {
            if ours.contains(&type_name(name)) && !is_renamed(name) {
                errors.error(format_args!(
                    "in `{}`: the type `{name}` has a name that the key of the permutations needs\n  \
                     = help: rename it in the shader, or in the option `renames`",
                    planned.rust_path()
                ));
            }
        }
    }
}

impl Generated<'_> {
    pub(crate) fn write(self, place: &Place) -> Result<()> {
        let folder = place.file("spirv");
        output::create_folder(&folder)?;
        for (name, bytes) in &self.modules {
            output::write(&folder.join(name), bytes)?;
        }
        output::write(&place.file("rs"), self.source.as_bytes())?;
        output::sweep(&folder, &self.modules.into_keys().collect());
        Ok(())
    }
}
