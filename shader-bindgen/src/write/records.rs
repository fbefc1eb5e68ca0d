//! The typed records of a shader binding table.
//!
//! Invariant: a variant knows the number of its group in the pipeline, and holds what its shaders read.

use crate::error::Result;
use crate::model::{Group, Pipeline, Table};
use crate::names::snake_name;
use crate::tokens::{doc_comment, ident, number};
use crate::tree::{Module, Owner, Scope};
use crate::types::{Speller, Ty};
use proc_macro2::TokenStream;
use quote::quote;

const TABLES: [(Table, &str); 4] = [
    (Table::RayGeneration, "The shader that starts the rays."),
    (Table::Miss, "By the miss index of `TraceRay`."),
    (Table::Hit, "By the offset of the instance, plus what `TraceRay` adds."),
    (Table::Callable, "By the index of `CallShader`."),
];

pub(super) fn write(module: &mut Module, pipeline: &Pipeline, speller: Speller) -> Result<()> {
    if pipeline.ray_groups.is_empty() {
        return Ok(());
    }
    let (mut fields, mut records) = (TokenStream::new(), Vec::new());
    for (table, doc) in TABLES {
        let groups: Vec<_> =
            (0_u32..).zip(&pipeline.ray_groups).filter(|it| it.1.table == table).collect();
        if groups.is_empty() {
            records.push(quote!(&[]));
            continue;
        }
        let (name, field) = (format!("{table:?}Shader"), ident(&snake_name(&format!("{table:?}"))));
        module.types.claim(&name, Owner::generated("the records of a binding table"))?;
        module.code.extend(enumeration(&name, &groups, speller)?);
        let (doc, name) = (doc_comment(doc), ident(&name));
        let (ty, list) = match table {
            Table::RayGeneration => (quote!(&'a #name), quote!(&[self.#field.record()])),
            _ => (
                quote!(&'a [#name]),
                quote!(&::include_hlsl::__private::map(self.#field, #name::record)),
            ),
        };
        fields.extend(quote!(#doc pub #field: #ty,));
        records.push(list);
    }
    module.types.claim("ShaderRecords", Owner::generated("the contents of a binding table"))?;
    let groups = number(pipeline.ray_groups.len() as u32);
    module.code.extend(quote! {
        /// What a shader binding table holds.
        #[derive(Clone, Copy, Debug)]
        pub struct ShaderRecords<'a> { #fields }
        ::include_hlsl::__with_alloc! {
            impl ShaderRecords<'_> {
                /// The shader groups of the pipeline.
                pub const GROUPS: u32 = #groups;
                /// The table, given the handle of every group, unless a record is too large for the device.
                #[inline]
                #[must_use]
                pub fn table(&self, handles: &[u8], sizes: ::include_hlsl::GroupSizes)
                    -> ::core::option::Option<::include_hlsl::BindingTable> {
                    ::include_hlsl::BindingTable::new([#(#records),*], handles, sizes)
                }
            }
        }
    });
    Ok(())
}

fn enumeration(name: &str, groups: &[(u32, &Group)], speller: Speller) -> Result<TokenStream> {
    let (mut scope, mut variants, mut arms) =
        (Scope::default(), TokenStream::new(), TokenStream::new());
    for &(index, group) in groups {
        scope.claim(&group.name, Owner::generated(&format!("shader group {index}")))?;
        let (variant, doc, index) =
            (ident(&group.name), doc_comment(&format!("Group {index}.")), number(index));
        let payload = group.record.map(|id| speller.stored(&Ty::Defined(id))).into_iter();
        variants.extend(quote!(#doc #variant #((#payload))*,));
        arms.extend(match group.record {
            Some(_) => {
                quote!(Self::#variant(data) => (#index, ::include_hlsl::bytemuck::bytes_of(data)),)
            }
            None => quote!(Self::#variant => (#index, &[]),),
        });
    }
    let name = ident(name);
    Ok(quote! {
        /// A shader group, with the record that its shaders read.
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[allow(clippy::enum_variant_names, clippy::large_enum_variant)]
        pub enum #name { #variants }
        impl #name {
            /// The number of the group, and the bytes after its handle.
            #[inline]
            #[must_use]
            pub fn record(&self) -> (usize, &[u8]) { match self { #arms } }
        }
    })
}
