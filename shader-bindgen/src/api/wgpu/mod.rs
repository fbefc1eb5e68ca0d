//! What wgpu must be told that a `Binding` and `REQUIREMENTS` do not say.
//!
//! Invariant: what differs in a browser is given for both, and the helpers choose by the target.

pub(super) mod device;
pub(super) mod layout;

use crate::model::{Descriptor, Entry, Pipeline};
use crate::number::Number;
use crate::tokens::{ident, number};
use compiler_core::interface::SpecConstant;
use compiler_core::{Format, OverrideKeys, Slot, Traits};
use proc_macro2::TokenStream;
use quote::quote;

/// Where the code runs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Host {
    Native,
    Browser,
}

const HOSTS: [Host; 2] = [Host::Native, Host::Browser];

/// The kind of an entry point's code and its expression; then whether it has doubles, and the type
/// of its formats if the host may choose any.
pub(super) fn source(entry: &Entry, pipeline: &Pipeline, words: TokenStream) -> TokenStream {
    if !entry.is_wgsl() {
        return quote!((SpirV #words, false, ()));
    }
    let text = if pipeline.program.is_keyed() { quote!(wgsl(key)) } else { quote!(WGSL) };
    let formats = open_formats(pipeline).next().map(|_| quote!(super::Formats));
    let has_doubles = has_doubles(entry);
    quote!((Wgsl #text, #has_doubles, (#formats)))
}

fn has_doubles(entry: &Entry) -> bool {
    let mut features = entry.variants.iter().filter_map(|it| it.wgsl()).flat_map(|it| &it.features);
    features.any(|feature| feature == "SHADER_F64")
}

/// The kind of an entry point's code, and whether it has doubles.
pub(super) fn language(entry: &Entry) -> TokenStream {
    let has_doubles = has_doubles(entry);
    if entry.is_wgsl() { quote!(Wgsl #has_doubles) } else { quote!(SpirV false) }
}

/// The key, the field and the conversion of each value that wgpu takes for a constant.
pub(super) fn constant_rows((field, constant): &(String, &SpecConstant)) -> Vec<TokenStream> {
    let (field, scalar) = (ident(field), Number::of(constant.scalar));
    match OverrideKeys::new(constant.id, constant.scalar) {
        OverrideKeys::One(key) if scalar == Number::Bool => vec![quote!((#key, #field, bool))],
        OverrideKeys::One(key) => vec![quote!((#key, #field, number))],
        OverrideKeys::Words([low, high]) => {
            vec![quote!((#low, #field, low)), quote!((#high, #field, high))]
        }
    }
}

/// Atomics fix the format of a texture that names none.
fn is_format_guessed(traits: Traits) -> bool {
    traits.has(Traits::OPEN_FORMAT) && !traits.has(Traits::ATOMIC)
}

/// The storage textures in use that name no format, each with its slot and the format that is guessed.
pub(super) fn open_formats<'a>(
    pipeline: &'a Pipeline,
) -> impl Iterator<Item = (&'a Descriptor, Slot, Format)> {
    let descriptors = pipeline.sets.iter().flat_map(|set| &set.descriptors);
    let is_open = |it: &&Descriptor| is_format_guessed(it.binding.traits) && !it.stages.is_empty();
    descriptors.filter(is_open).filter_map(|it| {
        let format = it
            .image()?
            .format
            .filter(|format| format.wgsl_name().is_some() && format.scalar().size() == 4)?;
        Some((it, Slot { set: it.binding.set, binding: it.binding.binding }, format))
    })
}

/// The rest of the description of a program.
pub(super) fn program(pipeline: &Pipeline) -> TokenStream {
    let (features, limits) =
        (device::browser_features(pipeline).map(ident), device::limits(pipeline));
    let formats = open_formats(pipeline).map(|(descriptor, slot, format)| {
        let kind = ident(match Number::of(format.scalar()) {
            Number::Float(_) => "FloatFormat",
            Number::Signed(_) => "SintFormat",
            _ => "UintFormat",
        });
        let guesses = [format, format.guessed_in_browser(descriptor.binding.traits)];
        let [native, browser] = guesses.map(|it| ident(it.info().wgpu_texture.unwrap_or_default()));
        let bindings =
            layout::elements(descriptor).unwrap_or(vec![slot.binding]).into_iter().map(number);
        let (field, marker, set) =
            (ident(&descriptor.field), slot.format_marker(), number(slot.set));
        quote!((#field, #kind, #native, #browser, #marker, #set, [#(#bindings),*]))
    });
    let group = number(Slot::PUSH_CONSTANTS.set);
    quote!(, browser_features: [#(#features),*], limits: [#(#limits),*], push_group: #group, formats: [#(#formats),*])
}
