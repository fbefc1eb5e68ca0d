//! What a program with run-time checks gets: its tables of sites, and its report buffer.
//!
//! Invariant: the same items exist whether the checks are on or idle.

use crate::api;
use crate::error::Result;
use crate::model::Pipeline;
use crate::options::Api;
use crate::tokens::{literal, number, option, variant};
use crate::tree::{Module, Owner};
use compiler_core::interface::{Event, Fault, ScalarType, Site, Sites};
use proc_macro2::TokenStream;
use quote::quote;

pub(super) fn write(module: &mut Module, pipeline: &Pipeline) -> Result<()> {
    let mut tables: Vec<&Sites> =
        pipeline.program.shaders.iter().filter_map(|shader| shader.0.checks.as_ref()).collect();
    if tables.is_empty() {
        return Ok(());
    }
    tables.retain(|table| !table.sites.is_empty());
    tables.sort_by_key(|table| table.id);
    tables.dedup_by_key(|table| table.id);
    module.values.claim("CHECKS", Owner::generated("the sites of run-time checks"))?;
    let tables = tables.into_iter().map(|table| {
        let id = literal(format_args!("{:#06x}_{:04x}", table.id >> 16, table.id & 0xffff));
        let sites = table.sites.iter().map(site);
        quote!(::include_hlsl::checks::Sites::new(#id, &[#(#sites),*]))
    });
    module.code.extend(quote! {
        /// What this shader's records in a report buffer mean.
        pub const CHECKS: &[::include_hlsl::checks::Sites] = &[#(#tables),*];
    });
    if let Some(api @ (Api::Ash | Api::Wgpu)) = pipeline.program.options.api {
        module.types.claim("ReportBuffer", Owner::generated("the buffer of run-time checks"))?;
        let helpers = api::helpers(api, "checks");
        module.code.extend(quote!(#helpers!(reports);));
    }
    Ok(())
}

fn site(site: &Site) -> TokenStream {
    let locations = site.locations.iter().map(|place| {
        let (file, line, column) =
            (place.file.to_string_lossy(), number(place.line), number(place.column));
        quote!(::include_hlsl::checks::Location { file: #file, line: #line, column: #column })
    });
    let event = match &site.event {
        Event::Fault(it) => fault(it),
        Event::Print(format, arguments) => {
            let arguments = arguments.iter().map(argument);
            quote!(Print(#format, &[#(#arguments),*]))
        }
        Event::Assertion(text) => quote!(Assertion(#text)),
    };
    let (entry_point, stage) = (&site.entry_point, variant(site.stage));
    quote!(::include_hlsl::checks::Site::new(
        #entry_point,
        ::include_hlsl::Stage::#stage,
        &[#(#locations),*],
        ::include_hlsl::checks::Event::#event
    ))
}

fn fault(fault: &Fault) -> TokenStream {
    let Fault { name, in_array, has_offset, .. } = fault;
    let (verb, bound, axes) = (variant(fault.verb), variant(fault.bound), number(fault.axes));
    let slot = option(fault.slot.map(|slot| {
        let (set, binding) = (number(slot.set), number(slot.binding));
        quote!((#set, #binding))
    }));
    quote!(Fault(::include_hlsl::checks::Fault::new(
        (::include_hlsl::checks::Verb::#verb, ::include_hlsl::checks::Bound::#bound),
        #name, #slot, #axes, (#in_array, #has_offset)
    )))
}

fn argument(&(scalar, count): &(ScalarType, u8)) -> TokenStream {
    let recorded = variant(match scalar {
        ScalarType::Bool | ScalarType::U16 => ScalarType::U32,
        ScalarType::I16 => ScalarType::I32,
        ScalarType::F16 => ScalarType::F32,
        other => other,
    });
    let count = number(count);
    quote!((::include_hlsl::checks::Argument::#recorded, #count))
}
