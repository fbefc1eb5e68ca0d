//! Types that are defined elsewhere: the user's own, and those of a library or another macro call.
//!
//! Invariant: rustc asserts that each has the shader's layout.

use super::init_name;
use crate::error::{Error, Result};
use crate::input::Bindings;
use crate::named::{List, Matches, Named};
use crate::names::{bare, snake_name};
use crate::number::Number;
use crate::tokens::{ident, number, users_tokens};
use crate::types::{Body, Definition, Place, Places, Ty, TypeId, Types};
use proc_macro2::TokenStream;
use quote::quote;
use std::collections::BTreeMap;

pub(crate) struct Foreign {
    /// As the user would write it beside the top-level modules.
    path: String,
    pub(super) has_init: bool,
}

impl Foreign {
    /// The types that the option `types` or an import replaces.
    pub(crate) fn find(
        types: &Types,
        places: &Places,
        bindings: &Bindings,
        matches: &Matches,
    ) -> BTreeMap<TypeId, Self> {
        let fingerprints =
            if bindings.imports.is_empty() { Vec::new() } else { types.fingerprints() };
        let imported = |id: TypeId| {
            let file = &types.definitions[id].source.declared_at.as_ref()?.file;
            let found = bindings
                .imports
                .iter()
                .find(|it| it.fingerprint == fingerprints[id] && it.file == *file)?;
            Some(Self { path: found.path.clone(), has_init: found.has_init })
        };
        let own = |id: TypeId, place: &Place| {
            let (definition, options) =
                (&types.definitions[id], bindings.programs[place.program].options);
            let named = Named { options, matches };
            let names = [bare(&place.name), &definition.name]
                .into_iter()
                .filter(|_| matches!(definition.body, Body::Struct(_)));
            let at = names.filter_map(|name| named.find(List::Types, name)).next()?;
            Some(Self { path: options.types[at].1.clone(), has_init: false })
        };
        let all = places.by_module.values().flatten();
        all.filter_map(|(&id, place)| Some((id, own(id, place).or_else(|| imported(id))?)))
            .collect()
    }

    /// The alias at `place`, and the assertion of its layout.
    pub(super) fn write(
        &self,
        types: &Types,
        definition: &Definition,
        place: &Place,
        id: TypeId,
    ) -> Result<TokenStream> {
        let (doc, depth) = (definition.source.doc(&definition.name), place.module.len());
        let mut code = alias(&doc, &place.name, &self.path, depth)?;
        if self.has_init {
            let doc = quote!(#[doc = " The arguments of `new` by name."]);
            code.extend(alias(&doc, &init_name(&place.name), &init_name(&self.path), depth)?);
        }
        let fields = match &definition.body {
            Body::Struct(body) => &body.fields[..],
            Body::Enum(..) => &[],
        };
        let fields = fields.iter().map(|field| {
            let (name, offset) = (ident(&snake_name(&field.name)), number(field.offset));
            let (size, scalar) =
                (number(types.size(&field.ty)), scalar(&field.ty).map(Number::plain));
            quote!(#name: #offset #size #scalar)
        });
        let (name, size) = (ident(&place.name), number(types.size(&Ty::Defined(id))));
        code.extend(quote!(::include_hlsl::__same_layout!(#name: #size #(, #fields)*);));
        Ok(code)
    }
}

/// The primitive type that all of a field consists of, if there is one.
fn scalar(ty: &Ty) -> Option<Number> {
    match ty {
        Ty::Scalar(number) | Ty::Vector(number, _) => {
            Some(*number).filter(|it| it.wrapper().is_none())
        }
        Ty::Matrix(matrix) => scalar(&Ty::Scalar(matrix.number)),
        Ty::Array(inner, _) | Ty::Padded(inner, _) => scalar(inner),
        _ => None,
    }
}

/// `pub type name = path;` in a module that is `depth` below the one in which `path` has its meaning.
fn alias(doc: &TokenStream, name: &str, path: &str, depth: usize) -> Result<TokenStream> {
    let is_in_type = |c: char| c.is_alphanumeric() || "_:<>,#[]; ".contains(c);
    let tokens = Some(path).filter(|it| it.chars().all(is_in_type)).and_then(users_tokens);
    let target = tokens.ok_or_else(|| Error::new(format!("`{path}` is no path of a Rust type")))?;
    let (alias, ups) = (ident(name), vec![quote!(super); depth]);
    Ok(match path.split("::").next() {
        Some("" | "crate") => quote!(#doc pub type #alias = #target;),
        Some("super") => quote!(#doc pub type #alias = #(#ups::)*#target;),
        Some("self") => {
            let rest = target.into_iter().skip(1);
            quote!(#doc pub type #alias = #(#ups)::* #(#rest)*;)
        }
        // Its first name may be an item, an import or a crate.
        _ => {
            let scope = ident(&format!("__{}", bare(name)));
            quote! {
                #[allow(non_snake_case, clippy::wildcard_imports)]
                mod #scope { use #(#ups::)*super::*; pub type __Alias = #target; }
                #doc
                pub type #alias = #scope::__Alias;
            }
        }
    })
}
