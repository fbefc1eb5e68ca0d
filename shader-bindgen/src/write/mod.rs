//! Writes the Rust modules.
//!
//! Invariant: an item's name is claimed in its module before the item is written, and other crates'
//! items are named by absolute paths, so no name of a shader can change what the code means.

mod checks;
mod constants;
mod entry;
mod enums;
mod program;
mod set;
mod spec;
mod structs;

use crate::error::{Error, Result, within};
use crate::input::Program;
use crate::model::{Pipeline, Stages};
use crate::names::bare;
use crate::text::emit;
use crate::tree::{Module, relative_path};
use crate::types::{Body, Places, Speller, TypeId, Types};
use compiler_core::interface::WaveSize;

/// The module of what only generated code uses.
const PRIVATE: &str = "::include_hlsl::__private";

pub(crate) struct Writer<'a> {
    types: &'a Types,
    places: &'a Places,
    programs: &'a [Program<'a>],
    root: Module,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(types: &'a Types, places: &'a Places, programs: &'a [Program<'a>]) -> Self {
        Self { types, places, programs, root: Module::default() }
    }

    pub(crate) fn write(
        mut self,
        pipelines: &[Pipeline],
    ) -> std::result::Result<String, Vec<Error>> {
        let mut errors = Vec::new();
        for (home, places) in &self.places.by_module {
            let define_all = || places.keys().try_for_each(|&id| self.definition(id, home));
            errors.extend(within(home, define_all).err());
        }
        for pipeline in pipelines {
            errors.extend(within(&pipeline.program.path, || self.program(pipeline)).err());
        }
        if errors.is_empty() {
            errors.extend(self.root.check_names(&mut Vec::new()).err());
        }
        if errors.is_empty() { Ok(self.root.render()) } else { Err(errors) }
    }

    /// Spells types without a math crate, for code in `module`, which is inside `home`.
    fn speller<'s>(&self, home: &'s [String], module: &'s [String]) -> Speller<'s>
    where
        'a: 's,
    {
        Speller { places: self.places, home, module, math: None }
    }

    /// Defines or re-exports a type in the module of a program or header.
    fn definition(&mut self, id: TypeId, home: &[String]) -> Result<()> {
        let definition = &self.types.definitions[id];
        let place = self.places.get(id, home);
        let header = self.places.header(id).filter(|header| *header != home);
        let original = header.map_or(place, |header| self.places.get(id, header));
        let math = self.programs[original.program].options.math;
        let speller = Speller { math, ..self.speller(home, &place.module) };
        let has_init = matches!(&definition.body, Body::Struct(body) if structs::needs_init(self.types, body, speller));

        let module = self.root.at(&place.module);
        module.types.claim(&place.name, format!("the type `{}`", definition.name))?;
        if has_init {
            let owner = format!("the twin of `{}` without padding", definition.name);
            module.types.claim(&init_name(&place.name), owner)?;
        }
        if header.is_some() {
            let path = relative_path(&place.module, &original.module, &original.name);
            re_export(&mut module.code, &path, &place.name);
            if has_init {
                let path =
                    relative_path(&place.module, &original.module, &init_name(&original.name));
                re_export(&mut module.code, &path, &init_name(&place.name));
            }
            return Ok(());
        }
        let code = match &definition.body {
            Body::Enum(number, variants) => {
                enums::write(definition, &place.name, *number, variants)?
            }
            Body::Struct(body) => structs::write(self.types, id, body, speller)?,
        };
        module.code.push_str(&code);
        Ok(())
    }
}

fn init_name(name: &str) -> String {
    format!("{}Init", bare(name))
}

fn re_export(code: &mut String, path: &str, name: &str) {
    let alias =
        if path.ends_with(&format!("::{name}")) { String::new() } else { format!(" as {name}") };
    emit!(code, "\npub use {path}{alias};");
}

/// Gives a constant a value that `include-hlsl` has, which rustc then need not check and evaluate.
fn ready_made(code: &mut String, constant: &str, value: &str) {
    emit!(code, "#[doc(inline)]\npub use {PRIVATE}::{value} as {constant};");
}

/// An expression of the type `include_hlsl::Stages`.
fn stages(stages: &Stages) -> String {
    let list: Vec<_> =
        stages.iter().map(|stage| format!("::include_hlsl::Stage::{stage:?}")).collect();
    match list.as_slice() {
        [stage] => format!("{PRIVATE}::only({stage})"),
        _ => format!("::include_hlsl::Stages::of(&[{}])", list.join(", ")),
    }
}

/// An expression for an `include_hlsl::WaveSize`.
fn wave_size(WaveSize { min, max, preferred, .. }: WaveSize) -> String {
    format!("::include_hlsl::WaveSize::new({min}, {max}, ::core::option::Option::{preferred:?})")
}
