//! The Rust functions that call HLSL functions on the host.
//!
//! Invariant: they take and give plain types, and the buffers in between hold stored ones.

use super::lent::{self, Resources};
use crate::error::Result;
use crate::model::{Argument, Function, Pipeline};
use crate::names::{bare, snake_name};
use crate::tokens::{doc_or, ident};
use crate::types::{Speller, Ty};
use compiler_core::Stage;
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use std::collections::BTreeSet;

/// The words for the symbols of an operator's name.
const SYMBOLS: [(&str, &str); 20] = [
    ("[]", "index"),
    ("()", "call"),
    ("<<", "shl"),
    (">>", "shr"),
    ("==", "eq"),
    ("!=", "ne"),
    ("<=", "le"),
    (">=", "ge"),
    ("<", "lt"),
    (">", "gt"),
    ("+", "add"),
    ("-", "sub"),
    ("*", "mul"),
    ("/", "div"),
    ("%", "rem"),
    ("&", "and"),
    ("|", "or"),
    ("^", "xor"),
    ("!", "not"),
    ("~", "invert"),
];

/// The words of a name such as `shapes::grown<float>`, joined by `_`.
fn words(name: &str) -> String {
    let spelled = SYMBOLS.iter().fold(name.to_owned(), |name, (symbol, word)| {
        name.replace(&format!("operator{symbol}"), &format!("{word} "))
    });
    spelled
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|it| !it.is_empty())
        .collect::<Vec<_>>()
        .join("_")
}

/// `name`, or if that is taken, as by an overload, `name_2` and so on.
pub(super) fn free_name(name: &str, taken: &mut BTreeSet<String>) -> String {
    let name = snake_name(&if name.is_empty() { "unnamed".into() } else { words(name) });
    let numbered = (2..).map(|number| format!("{}_{number}", bare(&name)));
    std::iter::once(name.clone())
        .chain(numbered)
        .find(|it| taken.insert(it.clone()))
        .unwrap_or_default()
}

/// `ShadeSkyResources` for `shade_sky`. A `_` stays unless a letter follows, so that names stay apart.
fn resources_name(function: &str) -> String {
    let word = |word: &str| match word.strip_prefix(|c: char| c.is_ascii_lowercase()) {
        Some(rest) => word[..1].to_ascii_uppercase() + rest,
        None => format!("_{word}"),
    };
    bare(function).split('_').map(word).collect::<String>() + "Resources"
}

/// The parts of one function.
#[derive(Default)]
struct Call {
    is_quad: bool,
    parameters: TokenStream,
    before: TokenStream,
    after: TokenStream,
}

impl Call {
    /// A quad has one for each pixel.
    fn per_lane(&self, ty: TokenStream) -> TokenStream {
        if self.is_quad { quote!([#ty; 4]) } else { ty }
    }

    fn for_lanes(&self, value: TokenStream) -> TokenStream {
        if self.is_quad {
            quote!(::core::array::from_fn(|__lane| #value))
        } else {
            quote!({ let __lane = 0; #value })
        }
    }

    fn add_data(&mut self, at: usize, name: &str, ty: &Ty, is_written: bool, speller: Speller) {
        let (name, plain, stored) =
            (ident(name), self.per_lane(speller.plain(ty)), speller.stored(ty));
        let (given, at) = (speller.store(ty, quote!(__value)), Literal::usize_unsuffixed(at));
        let value = if is_written { quote!((*#name)) } else { quote!(#name) };
        let lanes = if self.is_quad { value } else { quote!([#value]) };
        self.before.extend(quote!(__run.hold::<#stored>(#at, &#lanes.map(|__value| #given));));
        if is_written {
            let taken = self.for_lanes(taken(&at, ty, speller));
            self.after.extend(quote!(*#name = #taken;));
        }
        self.parameters.extend(if is_written {
            quote!(#name: &mut #plain,)
        } else {
            quote!(#name: #plain,)
        });
    }

    /// Gives its type, if there is one. A pixel has none if it is discarded.
    fn add_result(&mut self, at: usize, ty: Option<&Ty>, speller: Speller) -> Option<TokenStream> {
        let [at, kept] = [at, at + 1].map(Literal::usize_unsuffixed);
        let stored = ty.map(|ty| speller.stored(ty));
        self.before.extend(stored.map(|ty| quote!(__run.hold::<#ty>(#at, &[::include_hlsl::bytemuck::Zeroable::zeroed(); 4]);)));
        self.before.extend(quote!(__run.hold(#kept, &[0u32; 4]);));
        let (plain, value) =
            ty.map_or((quote!(()), quote!(())), |ty| (speller.plain(ty), taken(&at, ty, speller)));
        let (plain, value) = match self.is_quad {
            true => (
                quote!(::core::option::Option<#plain>),
                quote!((__held.get::<u32>(#kept, __lane) == 1).then(|| #value)),
            ),
            false => ty.and(Some((plain, value)))?,
        };
        self.after.extend(self.for_lanes(value));
        Some(self.per_lane(plain))
    }
}

/// The plain value that `__lane` has left in a buffer.
fn taken(at: &Literal, ty: &Ty, speller: Speller) -> TokenStream {
    let (stored, plain) = (speller.stored(ty), speller.load(ty, quote!(__value)));
    quote!({ let __value: #stored = __held.get(#at, __lane); #plain })
}

/// Where the function is, and how it runs.
fn caller(function: &Function) -> TokenStream {
    let (text, is_quad) = (&function.callable.caller, function.is_quad());
    let place = function.callable.declared_at.as_ref();
    let (file, line) = place.map_or(Default::default(), |it| (it.file.to_string_lossy(), it.line));
    let is_vertex = function.stage == Some(Stage::Vertex);
    quote!(__cpu::Caller { text: #text, file: #file, line: #line, is_quad: #is_quad, is_vertex: #is_vertex })
}

/// `key` is the parameter for the permutation, if there is one, and `permutation` its number.
pub(super) fn function(
    pipeline: &Pipeline,
    function: &Function,
    name: &str,
    [key, permutation]: &[TokenStream; 2],
    speller: Speller,
) -> Result<TokenStream> {
    let (callable, mut call) =
        (function.callable, Call { is_quad: function.is_quad(), ..Call::default() });
    let mut taken = ["key", "resources"].map(String::from).into();
    for (at, (parameter, argument)) in
        callable.parameters.iter().zip(&function.parameters).enumerate()
    {
        let name = free_name(&parameter.name, &mut taken);
        match argument {
            Argument::Data(ty) => call.add_data(at, &name, ty, parameter.is_written, speller),
            Argument::Resource(resource) => {
                let (name, ty) = (ident(&name), lent::ty(resource, &quote!(), speller));
                call.parameters.extend(quote!(#name: #ty,));
                call.before.extend(lent::lending(resource, quote!(#name)));
            }
        }
    }
    let reached: Vec<_> = pipeline
        .lent
        .iter()
        .filter(|it| function.reach.resources.iter().any(|name| it.belongs_to(name)))
        .collect();
    let resources = Resources::new(pipeline, &reached, &function.reach, speller)?;
    let definition = (!resources.is_empty()).then(|| {
        let [definition, ty] = resources
            .define(&resources_name(name), &format!("What `{}` reads and writes.", callable.name));
        call.parameters.extend(quote!(resources: #ty,));
        call.before.extend(resources.statements);
        definition
    });
    let result = call
        .add_result(function.parameters.len(), function.result.as_ref(), speller)
        .map(|ty| quote!(-> #ty));
    let must_use = function.result.as_ref().map(|_| quote!(#[must_use]));
    let (name, caller, doc) = (
        ident(name),
        caller(function),
        doc_or(&callable.doc, &format!("Calls `{}`.", callable.name)),
    );
    let Call { parameters, before, after, .. } = call;
    Ok(quote! {
        #definition

        #doc
        ///
        /// # Panics
        ///
        /// With all that the sanitizer has found.
        #must_use
        #[track_caller]
        #[allow(clippy::all, clippy::pedantic, unused_parens, unused_braces)]
        pub fn #name(#key #parameters) #result {
            let mut __run = __cpu::Run::new([1; 3]);
            #before
            let __held = __run.call(&__PROGRAM, #permutation, #caller);
            #after
        }
    })
}
