//! Writes the Rust bindings and the SPIR-V or WGSL files that they include.
//!
//! Invariant: such a file is named by its contents, so equal modules are stored once, and it exists
//! before the bindings that name it.

use crate::output;
use crate::plan::Roots;
use include_hlsl_bindgen::{Bindings, Code, Export, Layout, Source};
use include_hlsl_driver::error::{Error, Result};
use include_hlsl_driver::libraries::Graph;
use include_hlsl_driver::plan::Planned;
use include_hlsl_driver::sources::{Recorder, Sources, hash};
use include_hlsl_driver::unit::Shader;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// The contents of those that the bindings include, by their names.
type Files<'a> = BTreeMap<String, &'a [u8]>;

pub(crate) struct Generated<'a> {
    #[cfg(feature = "cc")]
    pub bindings: Bindings<'a>,
    pub source: String,
    pub layouts: Vec<Layout>,
    pub exports: Vec<Export>,
    files: Files<'a>,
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

    /// Adds a file. A relative path starts at the generated one, so a folder of the user's choice can be moved.
    fn add<'a, T>(
        &self,
        hash: u64,
        extension: &str,
        bytes: &'a [u8],
        files: &mut Files<'a>,
    ) -> Source<T> {
        let name = format!("{hash:016x}.{extension}");
        let relative = format!("{}.spirv/{name}", self.name);
        files.insert(name, bytes);
        if self.is_cargos { Source::InOutDir(relative) } else { Source::Beside(relative) }
    }

    fn code<'a>(&self, shader: &'a Shader, files: &mut Files<'a>) -> Code<'a> {
        match &shader.wgsl {
            Some(wgsl) => Code::wgsl(wgsl, &mut |text| {
                self.add(hash(text.as_bytes()), "wgsl", text.as_bytes(), files)
            }),
            None => Code::Spirv(self.add(shader.hash, "spv", &shader.spirv.0, files)),
        }
    }
}

fn borrowed(module: &[String]) -> Vec<&str> {
    module.iter().map(String::as_str).collect()
}

/// `recipes` has the bytes of that of each program which reloads.
pub(crate) fn generate<'a>(
    plan: &'a [Planned],
    recipes: &'a [Option<Vec<u8>>],
    (roots, graph): (&Roots, &Graph),
    sources: &Sources,
    place: &Place,
) -> Result<Generated<'a>> {
    let (mut bindings, mut files, mut headers) =
        (Bindings::new(), BTreeMap::new(), BTreeSet::new());
    for (planned, recipe) in plan.iter().zip(recipes) {
        let mut program = planned.for_generator(&mut |shader| place.code(shader, &mut files));
        let is_header = planned.options.compiler.declarations_only;
        program.doc(&format!(
            "The {} of {}.",
            if is_header { "types" } else { "shaders" },
            planned.files()
        ));
        if let Some(recipe) = recipe {
            program.recipe(place.add(hash(recipe), "recipe", recipe, &mut files));
        }
        for (unit, outcome) in planned.compiled() {
            let included = outcome.files().filter(|file| is_header || *file != unit.path);
            headers.extend(included.map(Path::as_os_str));
        }
        bindings.program(program);
    }
    for header in headers.into_iter().map(Path::new) {
        bindings.header(header, &borrowed(&roots.module(header, sources)));
    }
    graph.import(&mut bindings, plan, sources);
    let made = bindings.print().map_err(|errors| {
        let files = Recorder::new(sources);
        Error::of(errors.into_iter().map(|error| error.quoting(&files)).collect())
    })?;
    Ok(Generated {
        #[cfg(feature = "cc")]
        bindings,
        source: made.rust,
        layouts: made.layouts,
        exports: made.exports,
        files,
    })
}

impl Generated<'_> {
    pub(crate) fn write(self, place: &Place) -> Result<()> {
        let folder = place.file("spirv");
        output::create_folder(&folder)?;
        for (name, bytes) in &self.files {
            output::write(&folder.join(name), bytes)?;
        }
        output::write(&place.file("rs"), self.source.as_bytes())?;
        output::sweep(&folder, &self.files.into_keys().collect());
        Ok(())
    }
}
