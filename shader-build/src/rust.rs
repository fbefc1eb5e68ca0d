//! Writes the Rust bindings and the SPIR-V or WGSL files that they include.
//!
//! Invariant: such a file is named by its contents, so equal modules are stored once, and it exists
//! before the bindings that name it.

use crate::error::{Error, Result};
use crate::output;
use crate::permutation::Axis;
use crate::plan::{Planned, Roots};
use crate::sources::{Recorder, Sources, hash};
use crate::unit::Shader;
use include_hlsl_bindgen::{Bindings, Code, Program, Source, print};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// The generated source, and the contents of each module's file by its name.
pub(crate) struct Generated<'a> {
    #[cfg(feature = "cc")]
    pub bindings: Bindings<'a>,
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
    fn source<T>(&self, file: &str) -> Source<T> {
        let relative = format!("{}.spirv/{file}", self.name);
        if self.is_cargos { Source::InOutDir(relative) } else { Source::Beside(relative) }
    }

    /// Adds the files that it names to `modules`.
    fn code<'a>(&self, shader: &'a Shader, modules: &mut BTreeMap<String, &'a [u8]>) -> Code<'a> {
        let mut add = |file: String, bytes| {
            modules.insert(file.clone(), bytes);
            file
        };
        match &shader.wgsl {
            Some(wgsl) => Code::wgsl(wgsl, &mut |text| {
                self.source(&add(format!("{:016x}.wgsl", hash(text.as_bytes())), text.as_bytes()))
            }),
            None => {
                Code::Spirv(self.source(&add(format!("{:016x}.spv", shader.hash), &shader.spirv.0)))
            }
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
    let (mut bindings, mut modules, mut headers) =
        (Bindings::new(), BTreeMap::new(), BTreeSet::new());
    for planned in plan {
        let mut program = Program::new(&borrowed(&planned.module), &planned.options);
        program.doc(&format!("The shaders of {}.", planned.files()));
        for (unit, outcome) in planned.compiled() {
            for shader in &outcome.shaders {
                program.add(&shader.interface, place.code(shader, &mut modules));
            }
            headers.extend(outcome.files().filter(|file| *file != unit.path).map(Path::as_os_str));
        }
        program.keyed_by(planned.axes.iter().map(Axis::for_generator).collect());
        bindings.program(program);
    }
    for header in headers.into_iter().map(Path::new) {
        bindings.header(header, &borrowed(&roots.module(header, sources)));
    }
    let source = print(bindings.generate().map_err(|errors| {
        let files = Recorder::new(sources);
        Error::of(errors.into_iter().map(|error| error.quoting(&files)).collect())
    })?);
    Ok(Generated {
        #[cfg(feature = "cc")]
        bindings,
        source,
        modules,
    })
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
