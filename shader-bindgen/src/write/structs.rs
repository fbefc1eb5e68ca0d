//! Structs with the bytes of a buffer, their constructors and their conversions.
//!
//! Invariant: fields and padding fill a struct without a gap, which is what makes it `Pod`.

use super::{attributes, bit_fields, init_name};
use crate::error::Result;
use crate::names::{bare, constant_name, parameter_name, snake_name};
use crate::options::Options;
use crate::tokens::{doc_comment, ident, literal, number};
use crate::tree::Scope;
use crate::types::{Body, Field, Initial, Part, Source, Speller, Struct, Ty, TypeId, Types};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use std::collections::{BTreeMap, BTreeSet};

/// An argument of `new`, and a field of the `Init` twin.
struct Argument<'a> {
    hlsl_name: &'a str,
    name: String,
    ty: TokenStream,
    source: &'a Source,
}

/// Whether a literal of the struct would show padding or types that the user does not have.
pub(super) fn needs_init(types: &Types, body: &Struct, speller: Speller) -> bool {
    let is_plain = |field: &Field| field.bits.is_empty() && speller.is_plain(&field.ty);
    let filled: u32 = body.fields.iter().map(|field| types.size(&field.ty)).sum();
    !body.fields.is_empty() && (filled != body.size || !body.fields.iter().all(is_plain))
}

pub(super) fn write(
    types: &Types,
    id: TypeId,
    body: &Struct,
    speller: Speller,
    options: &Options,
    is_generated: &dyn Fn(TypeId) -> bool,
) -> Result<TokenStream> {
    let definition = &types.definitions[id];
    check_names(&definition.name, body)?;
    let rust_name = &speller.places.get(id, speller.home).name;
    let (name, parts, arguments) = (ident(rust_name), types.parts(body), arguments(body, speller));

    let mut code = definition.source.doc(&definition.name);
    let has_serde = attributes::has_serde(options, &definition.attributes);
    let fields: Vec<_> = body.fields.iter().map(|it| ident(&snake_name(&it.name))).collect();
    let (derived, written) = equality(&name, &fields);
    code.extend(quote!(#[repr(C)] #[derive(Clone, Copy #derived)]));
    code.extend(attributes::of_type(options, &definition.attributes, &[])?);
    code.extend(declaration(&name, body, &parts, speller, has_serde)?);
    code.extend(written);
    let mut members = body.tail.as_ref().map(tail_offset).unwrap_or_default();
    members.extend(constructor(&arguments, &parts, speller));
    for word in &body.fields {
        members.extend(word.bits.iter().map(|bits| bit_fields::accessors(word, bits)));
    }
    code.extend(quote!(impl #name { #members }));
    if needs_init(types, body, speller) {
        code.extend(init_twin(rust_name, &arguments));
    }
    code.extend(conversions(types, id, &parts, speller, is_generated));
    Ok(code)
}

/// `PartialEq` as a derive, or else as an item. What is derived for thousands of fields overflows rustc's stack.
fn equality(name: &Ident, fields: &[Ident]) -> (TokenStream, TokenStream) {
    match fields.len() {
        ..=256 => (quote!(, PartialEq), quote!()),
        _ => (quote!(), quote!(::include_hlsl::__partial_eq!(#name: #(#fields)*);)),
    }
}

/// Fails if two fields, or two methods of bit-fields, would have one name.
fn check_names(name: &str, body: &Struct) -> Result<()> {
    let (mut fields, mut methods) = (Scope::default(), Scope::default());
    let title = |field: &str| format!("the field `{name}.{field}`");
    for field in &body.fields {
        fields.claim(&snake_name(&field.name), field.source.owner(title(&field.name)))?;
        for bits in &field.bits {
            let (getter, owner) = (snake_name(&bits.name), bits.source.owner(title(&bits.name)));
            fields.claim(&getter, owner.clone())?;
            let setter = bits.source.owner(format!("the setter of {}", title(&bits.name)));
            methods.claim(&format!("set_{}", bare(&getter)), setter)?;
            methods.claim(&getter, owner)?;
        }
    }
    Ok(())
}

fn arguments<'a>(body: &'a Struct, speller: Speller) -> Vec<Argument<'a>> {
    let argument =
        |hlsl_name, ty, source| Argument { hlsl_name, name: snake_name(hlsl_name), ty, source };
    let mut arguments = Vec::new();
    for field in &body.fields {
        if field.bits.is_empty() {
            arguments.push(argument(&field.name, speller.plain(&field.ty), &field.source));
        }
        arguments
            .extend(field.bits.iter().map(|it| argument(&it.name, it.number.plain(), &it.source)));
    }
    arguments
}

fn padding_name(offset: u32) -> Ident {
    ident(&format!("_pad{offset}"))
}

fn declaration(
    name: &Ident,
    body: &Struct,
    parts: &[Part],
    speller: Speller,
    has_serde: bool,
) -> Result<TokenStream> {
    let (mut fields, mut offsets) = (TokenStream::new(), Vec::new());
    for part in parts {
        match *part {
            Part::Field(field) => {
                let doc = match field.bits[..] {
                    [] => field.source.doc(&field.name),
                    _ => doc_comment("The word that holds bit-fields."),
                };
                let (name, ty) = (ident(&snake_name(&field.name)), speller.stored(&field.ty));
                let offset = number(field.offset);
                let attributes = attributes::parse(&field.attributes)?;
                // serde has traits for no longer array.
                let whole = if let Ty::Padded(whole, _) = &field.ty { whole } else { &field.ty };
                let is_long = has_serde && matches!(whole, Ty::Array(_, 33..));
                let with = is_long
                    .then(|| quote!(#[serde(with = "::include_hlsl::__private::long_array")]));
                fields.extend(quote!(#doc #with #attributes pub #name: #ty,));
                offsets.push(quote!(#name: #offset));
            }
            Part::Padding { offset, size } => {
                let (name, size) = (padding_name(offset), number(size));
                let skip = has_serde.then(|| quote!(#[serde(skip)]));
                fields.extend(
                    quote!(#[doc(hidden)] #skip pub #name: ::include_hlsl::__private::Padding<#size>,),
                );
            }
        }
    }
    let initial = |it: &Initial| {
        let (offset, bits) =
            (number(it.offset), literal(format_args!("{:#x}_u{}", it.bits, 8 * it.size)));
        quote!(#offset => #bits)
    };
    let defaults = body.defaults.iter().map(initial);
    let defaults = (!body.defaults.is_empty()).then(|| quote!(; #(#defaults),*));
    let size = number(body.size);
    Ok(quote! {
        pub struct #name { #fields }
        ::include_hlsl::__plain_data!(#name: #size { #(#offsets),* } #defaults);
    })
}

fn tail_offset(tail: &Field) -> TokenStream {
    let doc = doc_comment(&format!("Where the unbounded array `{}` starts, in bytes.", tail.name));
    let (constant, offset) =
        (ident(&constant_name(&format!("{}_offset", tail.name))), number(tail.offset));
    quote!(#doc pub const #constant: usize = #offset;)
}

/// A `Self { .. }` whose fields have these values, or else those of variables of their names.
fn struct_literal(parts: &[Part], value: &dyn Fn(&Field) -> Option<TokenStream>) -> TokenStream {
    let fields = parts.iter().map(|part| {
        let (name, value) = match *part {
            Part::Field(field) => (ident(&snake_name(&field.name)), value(field)),
            Part::Padding { offset, .. } => {
                (padding_name(offset), Some(quote!(::include_hlsl::__private::Padding::ZERO)))
            }
        };
        let value = value.into_iter();
        quote!(#name #(: #value)*)
    });
    quote!(Self { #(#fields),* })
}

fn constructor(arguments: &[Argument], parts: &[Part], speller: Speller) -> TokenStream {
    let parameter = |hlsl: &str| ident(&parameter_name(&snake_name(hlsl)));
    let body = struct_literal(parts, &|field| {
        if !field.bits.is_empty() {
            let placed =
                field.bits.iter().map(|bits| bit_fields::placed(bits, &parameter(&bits.name)));
            return Some(bit_fields::either(&placed.collect::<Vec<_>>()));
        }
        let given = parameter(&field.name);
        let is_shorthand = speller.is_plain(&field.ty) && given == snake_name(&field.name);
        (!is_shorthand).then(|| speller.store(&field.ty, quote!(#given)))
    });
    let converts_at_run_time = |part: &Part| match part {
        Part::Field(Field { ty: Ty::Scalar(_), .. }) | Part::Padding { .. } => false,
        Part::Field(field) => !speller.is_plain(&field.ty),
    };
    let qualifier = (!parts.iter().any(converts_at_run_time)).then(|| quote!(const));
    let names = arguments.iter().map(|it| ident(&parameter_name(&it.name)));
    let types = arguments.iter().map(|it| &it.ty);
    quote! {
        /// Takes the fields in the shader's order.
        #[inline]
        #[must_use]
        pub #qualifier fn new(#(#names: #types),*) -> Self { #body }
    }
}

fn init_twin(name: &str, arguments: &[Argument]) -> TokenStream {
    let doc = format!(" The arguments of `{}::new` by name. Convert it with `into`.", bare(name));
    let (twin, name) = (ident(&init_name(name)), ident(name));
    let docs = arguments.iter().map(|it| it.source.doc(it.hlsl_name));
    let fields: Vec<_> = arguments.iter().map(|it| ident(&it.name)).collect();
    let types = arguments.iter().map(|it| &it.ty);
    let (derived, written) = equality(&twin, &fields);
    quote! {
        #[doc = #doc]
        #[derive(Clone, Copy, Debug #derived)]
        pub struct #twin { #(#docs pub #fields: #types,)* }
        #written
        impl ::core::convert::From<#twin> for #name {
            #[inline]
            fn from(init: #twin) -> Self { Self::new(#(init.#fields),*) }
        }
    }
}

/// Whether every struct in which two layouts differ is generated here, and so has a `From`.
fn converts(
    types: &Types,
    from: TypeId,
    to: TypeId,
    is_generated: &dyn Fn(TypeId) -> bool,
) -> bool {
    let mut pending = vec![(from, to)];
    let mut seen = BTreeSet::new();
    while let Some((from, to)) = pending.pop() {
        if from != to && seen.insert((from, to)) {
            if !is_generated(from) || !is_generated(to) {
                return false;
            }
            let fields = types.definitions[from].members().zip(types.definitions[to].members());
            pending.extend(fields.filter_map(|(a, b)| a.ty.definition().zip(b.ty.definition())));
        }
    }
    true
}

/// `From` for each other layout of the struct that its module defines.
fn conversions(
    types: &Types,
    id: TypeId,
    parts: &[Part],
    speller: Speller,
    is_generated: &dyn Fn(TypeId) -> bool,
) -> TokenStream {
    let (places, mut code) = (speller.places, TokenStream::new());
    for &other in places.by_module[speller.home].keys() {
        let definition = &types.definitions[other];
        let is_relative = other != id && definition.family == types.definitions[id].family;
        let Body::Struct(from) = &definition.body else { continue };
        if !is_relative || (places.header(id).is_some() && places.header(other).is_none()) {
            continue;
        }
        if !converts(types, other, id, is_generated) {
            continue;
        }
        let by_name: BTreeMap<_, _> = from.fields.iter().map(|it| (&it.name, it)).collect();
        let body = struct_literal(parts, &|field| {
            let source = by_name.get(&field.name).unwrap_or(&field);
            let name = ident(&snake_name(&field.name));
            Some(Speller::convert(&source.ty, &field.ty, quote!(other.#name)))
        });
        let parameter = if from.fields.is_empty() { quote!(_) } else { quote!(other) };
        let (source, name) = (speller.path(other), ident(&places.get(id, speller.home).name));
        code.extend(quote! {
            impl ::core::convert::From<#source> for #name {
                #[inline]
                fn from(#parameter: #source) -> Self { #body }
            }
        });
    }
    code
}
