//! `static const` globals.
//!
//! Invariant: a constant has the plain type that `new` takes without a math crate.

use super::Writer;
use crate::error::Result;
use crate::model::{Constant, Pipeline};
use crate::names::{constant_name, snake_name, split_namespaces, unreserved};
use crate::tokens::ident;
use crate::types::{Body, Matrix, Speller, Ty};
use proc_macro2::TokenStream;
use quote::quote;

/// The constants that a program's module may have itself.
const RESERVED: &[&str] = &["PUSH_CONSTANTS", "REQUIREMENTS"];

impl Writer<'_> {
    /// Writes the macros whose names are still free. Of two with one name in Rust, the one that is
    /// spelt so in the shader too is written.
    pub(super) fn macros(&mut self, pipelines: &[Pipeline]) {
        for is_exact in [true, false] {
            for pipeline in pipelines {
                let path = &pipeline.program.path;
                for constant in pipeline.constants.iter().filter(|it| it.is_macro) {
                    let name = constant_name(&constant.name);
                    if (name == constant.name) == is_exact && !RESERVED.contains(&name.as_str()) {
                        let is_free = !self
                            .root
                            .at(constant.header.as_ref().unwrap_or(path))
                            .values
                            .has(&name);
                        is_free.then(|| self.constant(constant, path));
                    }
                }
            }
        }
    }

    pub(super) fn constant(&mut self, constant: &Constant, program: &[String]) -> Result<()> {
        let home = constant.header.as_deref().unwrap_or(program);
        let (namespaces, name) = split_namespaces(&constant.name);
        let path: Vec<_> =
            home.iter().cloned().chain(namespaces.into_iter().map(snake_name)).collect();
        let speller = self.speller(home, &path);
        let value = self.value(&constant.ty, &mut constant.scalars.iter().copied(), speller);
        let name = unreserved(constant_name(name), RESERVED);
        let module = self.root.at(&path);
        module
            .values
            .claim(&name, constant.source.owner(format!("the constant `{}`", constant.name)))?;
        let (doc, name, ty) =
            (constant.source.doc(&constant.name), ident(&name), speller.plain(&constant.ty));
        module.code.extend(quote!(#doc pub const #name: #ty = #value;));
        Ok(())
    }

    fn value(
        &self,
        ty: &Ty,
        scalars: &mut dyn Iterator<Item = u64>,
        speller: Speller,
    ) -> TokenStream {
        let mut next = || scalars.next().unwrap_or(0);
        match ty {
            Ty::Scalar(number) => number.literal(next()),
            Ty::Vector(number, count) => array((0..*count).map(|_| number.literal(next()))),
            &Ty::Matrix(Matrix { number, rows, columns, .. }) => {
                let by_rows: Vec<_> = (0..rows * columns).map(|_| number.literal(next())).collect();
                let column =
                    |first| array(by_rows.iter().skip(first).step_by(columns.into()).cloned());
                array((0..columns.into()).map(column))
            }
            Ty::Array(element, length) => {
                array((0..*length).map(|_| self.value(element, scalars, speller)))
            }
            Ty::Padded(value, _) => self.value(value, scalars, speller),
            Ty::Address(_) | Ty::Handle(_) => unreachable!("an interface's constants hold numbers"),
            Ty::Defined(id) => match &self.types.definitions[*id].body {
                Body::Enum(number, _) => {
                    let (name, value) = (speller.stored(ty), number.literal(next()));
                    quote!(#name { value: #value })
                }
                Body::Struct(_) => unreachable!("an interface's constants hold no struct"),
            },
        }
    }
}

fn array(elements: impl Iterator<Item = TokenStream>) -> TokenStream {
    quote!([#(#elements),*])
}
