//! Writes the Rust modules.
//!
//! Invariant: an item's name is claimed in its module before the item is written, and other crates'
//! items are named by absolute paths, so no name of a shader can change what the code means.

mod attributes;
mod bit_fields;
mod calls;
mod checks;
mod code;
mod constants;
mod cpu;
mod entry;
mod enums;
mod foreign;
mod key;
mod lent;
mod pipelines;
mod program;
mod records;
mod set;
mod spec;
mod structs;

use crate::api;
use crate::error::{Error, Result, within};
use crate::form::Form;
use crate::input::Program;
use crate::model::{Pipeline, Stages};
use crate::names::bare;
use crate::options::Api;
use crate::tokens::{ident, number, option, variant};
use crate::tree::{Module, Path, child_path};
use crate::types::{Body, Export, Places, Speller, TypeId, Types};
use compiler_core::interface::WaveSize;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use std::collections::BTreeMap;

pub(crate) use foreign::Foreign;

pub(crate) struct Writer<'a> {
    types: &'a Types,
    places: &'a Places,
    programs: &'a [Program<'a>],
    foreign: BTreeMap<TypeId, Foreign>,
    /// By their names, the parents of the modules that have been written for all programs.
    shared_helpers: BTreeMap<String, Vec<String>>,
    exports: Vec<Export>,
    root: Module,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(
        types: &'a Types,
        places: &'a Places,
        programs: &'a [Program<'a>],
        foreign: BTreeMap<TypeId, Foreign>,
    ) -> Self {
        let (shared_helpers, exports, root) = Default::default();
        Self { types, places, programs, foreign, shared_helpers, exports, root }
    }

    pub(crate) fn write<F: Form>(
        mut self,
        pipelines: &[Pipeline],
    ) -> std::result::Result<(F, Vec<Export>), Vec<Error>> {
        let mut errors = Vec::new();
        let are_headers = self.programs.iter().all(Program::is_header);
        let fingerprints = if are_headers { self.types.fingerprints() } else { Vec::new() };
        for (home, places) in &self.places.by_module {
            let define_all = || {
                places.keys().try_for_each(|&id| self.definition(id, home, fingerprints.get(id)))
            };
            errors.extend(within(home, define_all).err());
        }
        for pipeline in pipelines {
            errors.extend(within(&pipeline.program.path, || self.program(pipeline)).err());
            F::settle(self.root.at(&pipeline.program.path), pipeline.program.path.len());
        }
        self.macros(pipelines);
        if errors.is_empty() {
            errors.extend(self.root.check_names(&mut Vec::new()).err());
        }
        if errors.is_empty() { Ok((F::body(self.root, 0), self.exports)) } else { Err(errors) }
    }

    /// Spells types without a math crate, for code in `module`, which is inside `home`.
    fn speller<'s>(&self, home: &'s [String], module: &'s [String]) -> Speller<'s>
    where
        'a: 's,
    {
        Speller { places: self.places, home, module, math: None }
    }

    /// The path at `from` to the functions of a kind that all programs share. The first to ask gets them in its `home`.
    fn shared_helpers(
        &mut self,
        api: Api,
        kind: &str,
        home: &[String],
        from: &[String],
    ) -> TokenStream {
        let name = format!("__{api:?}_{kind}").to_ascii_lowercase();
        let home = self.shared_helpers.entry(name.clone()).or_insert_with(|| {
            let (module, helpers) =
                (self.root.at(&child_path(home, &name)), api::helpers(api, kind));
            module.code.extend(quote!(#helpers!(shared);));
            module.visibility = Some(quote!(pub(crate)));
            home.to_vec()
        });
        Path::new(from, home, &name).into_token_stream()
    }

    /// Lets the helpers in the module `from`, which is `home` or inside it, call the shared ones.
    fn use_shared_helpers(&mut self, api: Option<Api>, home: &[String], from: &[String]) {
        if let Some(api @ Api::Ash) = api {
            let path = self.shared_helpers(api, "layouts", home, from);
            self.root.at(from).code.extend(quote!(use #path as __shared;));
        }
    }

    /// Defines or re-exports a type in the module of a program or header. One with a fingerprint is exported.
    fn definition(&mut self, id: TypeId, home: &[String], fingerprint: Option<&u64>) -> Result<()> {
        let definition = &self.types.definitions[id];
        let place = self.places.get(id, home);
        let header = self.places.header(id).filter(|header| *header != home);
        let original = header.map_or(place, |header| self.places.get(id, header));
        let (options, foreign) = (self.programs[original.program].options, self.foreign.get(&id));
        let speller = Speller { math: options.math, ..self.speller(home, &place.module) };
        let has_init = match (&definition.body, foreign) {
            (_, Some(foreign)) => foreign.has_init,
            (Body::Struct(body), _) => structs::needs_init(self.types, body, speller),
            _ => false,
        };

        let module = self.root.at(&place.module);
        module.types.claim(
            &place.name,
            definition.source.owner(format!("the type `{}`", definition.name)),
        )?;
        if has_init {
            let owner = format!("the twin of `{}` without padding", definition.name);
            module.types.claim(&init_name(&place.name), definition.source.owner(owner))?;
        }
        if header.is_some() {
            let re_export = |from: &str, to: &str| {
                Path::new(&place.module, &original.module, from).re_export(to)
            };
            module.code.extend(re_export(&original.name, &place.name));
            if has_init {
                module.code.extend(re_export(&init_name(&original.name), &init_name(&place.name)));
            }
            return Ok(());
        }
        module.code.extend(match (&definition.body, foreign) {
            (_, Some(foreign)) => foreign.write(self.types, definition, place, id)?,
            (Body::Enum(number, variants), _) => {
                enums::write(definition, &place.name, *number, variants, options)?
            }
            (Body::Struct(body), _) => {
                let is_generated = |other| !self.foreign.contains_key(&other);
                structs::write(self.types, id, body, speller, options, &is_generated)?
            }
        });
        if let (Some(&fingerprint), Some(declared_at)) =
            (fingerprint, &definition.source.declared_at)
        {
            let path = child_path(&place.module, &place.name).join("::");
            self.exports.push(Export {
                file: declared_at.file.clone(),
                path,
                fingerprint,
                has_init,
            });
        }
        Ok(())
    }
}

fn init_name(name: &str) -> String {
    format!("{}Init", bare(name))
}

/// Gives a constant a value that `include-hlsl` has, which rustc then need not check and evaluate.
fn ready_made(constant: &str, value: &str) -> TokenStream {
    let (constant, value) = (ident(constant), ident(value));
    quote!(#[doc(inline)] pub use ::include_hlsl::__private::#value as #constant;)
}

/// An expression of the type `include_hlsl::Stages`.
fn stages(stages: &Stages) -> TokenStream {
    match &Vec::from_iter(stages.iter().map(variant))[..] {
        [stage] => quote!(::include_hlsl::__private::only(::include_hlsl::Stage::#stage)),
        all => quote!(::include_hlsl::Stages::of(&[#(::include_hlsl::Stage::#all),*])),
    }
}

/// An expression of the type `include_hlsl::WaveSize`.
fn wave_size(size: WaveSize) -> TokenStream {
    let (min, max, preferred) =
        (number(size.min), number(size.max), option(size.preferred.map(number)));
    quote!(::include_hlsl::WaveSize::new(#min, #max, #preferred))
}
