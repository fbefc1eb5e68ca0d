//! Describes sets, entry points and programs to the helpers for graphics crates.
//!
//! Invariant: no helper is written here. Each is whole in a macro of `include-hlsl`.

mod ash;
mod heap;
mod pipelines;
mod resources;
mod wgpu;

use crate::error::{Error, Result};
use crate::model::{
    Descriptor, Entry, Pipeline, PushBlock, PushConstants, Set, Stages, VertexBuffer,
};
use crate::names::bare;
use crate::number::Number;
use crate::options::{Api, Options};
use crate::tokens::{ident, number, variant};
use crate::types::{Speller, Ty};
use compiler_core::Stage;
use compiler_core::interface::{Count, SpecConstant};
pub(crate) use pipelines::pipelines;
use proc_macro2::TokenStream;
use quote::quote;
use resources::{Class, borrows, has_users_content, is_table, resource_type};

/// No device binds more sets than this, and a layout has an entry for each number below its last.
const MAX_SETS: u32 = 32;

/// The macro of `include-hlsl` that has the helpers of `api` for a kind of module.
pub(crate) fn helpers(api: Api, kind: &str) -> TokenStream {
    let name = ident(&format!("__{api:?}_{kind}").to_ascii_lowercase());
    quote!(::include_hlsl::#name)
}

pub(crate) fn set(api: Api, set: &Set, speller: Speller, options: &Options) -> Result<TokenStream> {
    let is_typed = options.typed_buffers;
    let layout = if api == Api::Wgpu { wgpu::layout::entries(set)? } else { TokenStream::new() };
    let is_array = |it: &Descriptor| it.binding.count != Count::One;
    let has_lifetime = set.descriptors.iter().any(|it| is_array(it) || borrows(api, it));
    let (lifetime, elided) = has_lifetime.then(|| (quote!(<'a>), quote!(<'_>))).unzip();
    let fields = set.descriptors.iter().filter(|it| !it.is_in_heap()).map(|descriptor| {
        let (doc, field) = (descriptor.doc(), ident(&descriptor.field));
        let element = resource_type(api, descriptor, speller, is_typed);
        let ty = match descriptor.binding.count {
            Count::One => element,
            Count::Array(length) => {
                let length = number(length);
                quote!(&'a [#element; #length])
            }
            Count::Unbounded => quote!(&'a [#element]),
        };
        quote!(#doc pub #field: #ty,)
    });
    let table = set.descriptors.iter().find(|it| is_table(api, it)).map(|it| ident(&it.field));
    let (bindings, copy) = if api == Api::Ash {
        // Deriving both spares rustc a call for each field.
        (ash::bindings(set, speller, is_typed), quote!(Copy,))
    } else {
        let rows = set.descriptors.iter().map(|it| binding_row(api, it, set, speller, is_typed));
        (quote!(bindings: [#(#rows),*]), quote!())
    };
    let heap = heap::write(api, set, table.as_ref());
    let heap_field = (!heap.is_empty())
        .then(|| quote!(#[doc = " What the shaders' heaps hold."] pub heap: &'a DescriptorHeap));
    let offsets =
        set.descriptors.iter().filter(|it| it.is_dynamic).map(|it| match it.binding.count {
            Count::Array(length) => length,
            Count::One => 1,
            Count::Unbounded => it.capacity.unwrap_or(0),
        });
    let offsets = Some(offsets.fold(0, u32::saturating_add)).filter(|&count| count > 0).map(number);
    let helpers = helpers(api, "set");
    Ok(quote! {
        #layout
        /// A resource for every binding, so that none can be forgotten.
        #[derive(Clone, #copy Debug)]
        pub struct Resources #lifetime { #(#fields)* #heap_field }
        #helpers! { resources: Resources #elided, table: [#table], offsets: [#offsets], #bindings }
        #heap
    })
}

/// Its field, constant, kind, class, shape, whether it is updated after binding, and stages.
fn binding_row(
    api: Api,
    descriptor: &Descriptor,
    set: &Set,
    speller: Speller,
    is_typed: bool,
) -> TokenStream {
    let (field, constant) = (ident(&descriptor.field), ident(&descriptor.constant));
    let is_typed = is_typed && api != Api::Vulkano && has_users_content(descriptor);
    let class = if is_typed { ident("TypedBuffer") } else { variant(Class::of(descriptor)) };
    let kind = variant(descriptor.kind());
    let shape = match descriptor.binding.count {
        _ if api == Api::Wgpu => wgpu::layout::shape(descriptor, set),
        _ if descriptor.is_in_heap() => quote!(heap()),
        Count::One => quote!(one()),
        _ => {
            let writer = ident(&format!("write_{}", bare(&descriptor.field)));
            let element = resource_type(api, descriptor, speller, is_typed);
            quote!(many(#writer, #element))
        }
    };
    let (after_bind, stages) = (set.updates_after_bind(descriptor), stage_list(&descriptor.stages));
    quote!((#field, #constant, #kind, #class, #shape, #after_bind, #stages))
}

fn stage_list(stages: &Stages) -> TokenStream {
    let names = stages.iter().map(variant);
    quote!([#(#names),*])
}

pub(crate) fn entry(api: Api, entry: &Entry, pipeline: &Pipeline) -> Result<TokenStream> {
    let (stage, name) = (variant(entry.first().stage), &entry.first().name);
    let key = pipeline.program.is_keyed().then(|| quote!(key: super::Key));
    let words = if key.is_some() { quote!(spirv(key)) } else { quote!(SPIRV) };
    let words = if api == Api::Wgpu { wgpu::source(entry, pipeline, words) } else { words };
    let spec = (!pipeline.spec_constants.is_empty()).then(|| quote!(spec: super::Spec));
    let is_in_all = |constant: &SpecConstant| {
        let mut lists = entry.variants.iter().map(|variant| &variant.interface.spec_constants);
        lists.all(|list| list.iter().any(|other| other.id == constant.id))
    };
    let constants = pipeline.spec_constants.iter().filter(|it| entry.is_wgsl() || is_in_all(it.1));
    let constants: Vec<_> = match api {
        Api::Wgpu => constants.flat_map(wgpu::constant_rows).collect(),
        _ => constants.map(constant_row).collect(),
    };
    let waves = waves(entry);
    let buffers =
        entry.vertex_buffers.iter().enumerate().map(|(slot, it)| vertex_buffer(api, slot, it));
    let (buffers, helpers) = (buffers.collect::<Result<Vec<_>>>()?, helpers(api, "entry"));
    Ok(quote! {
        #helpers! {
            stage: #stage, name: #name, words: #words, key: (#key), spec: (#spec),
            constants: [#(#constants),*], waves: #waves, vertex_buffers: [#(#buffers),*]
        }
    })
}

/// The key if `[WaveSize]` depends on it, a parameter for the device's sizes if there is a choice, and
/// the optional size if there is any.
fn waves(entry: &Entry) -> TokenStream {
    let has_choice = entry.wave_sizes().flatten().any(|size| size.min != size.max);
    let sizes = has_choice.then(|| quote!(wave_sizes));
    match entry.first().wave_size {
        _ if entry.has_several_wave_sizes() => {
            quote!([(key: super::Key), (#sizes), (wave_size(key))])
        }
        Some(_) => quote!([(), (#sizes), (::core::option::Option::Some(WAVE_SIZE))]),
        None => quote!([(), (), ()]),
    }
}

/// Its id, its field, and whether its type needs converting.
fn constant_row((field, constant): &(String, &SpecConstant)) -> TokenStream {
    let (id, field) = (number(constant.id), ident(field));
    match Number::of(constant.scalar) {
        Number::Bool => quote!((#id, #field, bool)),
        Number::HALF => quote!((#id, #field, half)),
        _ => quote!((#id, #field, number)),
    }
}

/// Its slot, stride, whether it advances per instance, and each attribute's location, offset and format.
fn vertex_buffer(api: Api, slot: usize, buffer: &VertexBuffer) -> Result<TokenStream> {
    let mut attributes = Vec::new();
    for attribute in &buffer.attributes {
        let (location, offset) = (number(attribute.location), number(attribute.offset));
        let format = attribute.format;
        let name =
            if api == Api::Wgpu { format.info().wgpu_vertex } else { Some(format.info().vulkan) };
        let Some(name) = name.map(ident) else {
            let text = format!("wgpu lacks the vertex format `{format}` of location {location}");
            return Err(Error::new(text).at(&attribute.declared_at));
        };
        attributes.push(quote!((#location, #offset, #name)));
    }
    let (slot, stride, per_instance) =
        (number(slot as u32), number(buffer.stride), buffer.per_instance);
    Ok(quote!((#slot, #stride, #per_instance, [#(#attributes),*])))
}

pub(crate) fn program(api: Api, pipeline: &Pipeline, speller: Speller) -> Result<TokenStream> {
    if let Some(set) = pipeline.sets.iter().find(|set| set.number >= MAX_SETS) {
        let first = &set.descriptors[0].binding;
        let text =
            format!("`{}` is in set {}, and no device has that many", first.name, set.number);
        let help = "a register's space is its set: number them from 0";
        return Err(Error::new(text).at(&first.declared_at).help(help));
    }
    let sets = pipeline.sets.iter().map(|set| ident(&set.module()));
    let length = number(pipeline.sets.last().map_or(0, |set| set.number + 1));
    let (features, extensions) = device_needs(api, pipeline)?;
    let (features, extensions) =
        (features.iter().map(|it| ident(it)), extensions.iter().map(|it| ident(it)));
    let range = pipeline.push_constants.as_ref();
    let stages = range.map(|range| range.stages.clone()).unwrap_or_default();
    let blocks =
        range.iter().flat_map(|range| range.blocks.iter().map(move |block| (block, *range)));
    let pushes = blocks.flat_map(|(block, range)| push_rows(api, block, range, speller));
    let (constants, push_stages) =
        (pipeline.spec_constants.iter().map(constant_row), stage_list(&stages));
    let helpers = helpers(api, "program");
    let own = (api == Api::Wgpu).then(|| wgpu::program(pipeline));
    let addresses =
        (pipeline.has_addresses && api != Api::Wgpu).then(|| quote!(#helpers!(addresses);));
    Ok(quote! {
        #addresses
        #helpers! {
            sets: [#(#sets),*; #length], features: [#(#features),*], extensions: [#(#extensions),*],
            push_stages: #push_stages, push_constants: [#(#pushes),*], constants: [#(#constants),*] #own
        }
    })
}

/// Whether the program gets the struct `Formats`.
pub(crate) fn has_formats(api: Api, pipeline: &Pipeline) -> bool {
    api == Api::Wgpu && wgpu::open_formats(pipeline).next().is_some()
}

/// The features and extensions by the crate's own names. ash reads them from `REQUIREMENTS`.
fn device_needs(api: Api, pipeline: &Pipeline) -> Result<(Vec<String>, Vec<String>)> {
    let needs = &pipeline.requirements;
    let field = |name: &String| name["VK_".len()..].to_ascii_lowercase();
    let mut unserved =
        ["VK_EXT_descriptor_heap", "VK_NV_mesh_shader", "VK_NV_ray_tracing"].into_iter();
    if let Some(name) = unserved.find(|&name| needs.extensions.contains(name)) {
        let help = "leave out `api`, or the `heap` or `extensions` that asks for it";
        return Err(Error::new(format!("there are no helpers for `{name}`")).help(help));
    }
    match api {
        Api::Ash => Ok(Default::default()),
        Api::Wgpu => Ok((
            wgpu::device::features(pipeline).into_iter().map(String::from).collect(),
            Vec::new(),
        )),
        Api::Vulkano if needs.extensions.contains("VK_KHR_compute_shader_derivatives") => {
            let text = "vulkano 0.35 cannot enable `VK_KHR_compute_shader_derivatives`";
            let help =
                "NVIDIA's extension, which it has, gives derivatives only to compute shaders";
            Err(Error::new(text).help(help))
        }
        Api::Vulkano => Ok((
            needs.features.iter().cloned().collect(),
            needs.extensions.iter().map(field).collect(),
        )),
    }
}

/// The name, type and first byte for each function that pushes a block. wgpu has one for each kind of pass.
fn push_rows(
    api: Api,
    block: &PushBlock,
    range: &PushConstants,
    speller: Speller,
) -> Vec<TokenStream> {
    // WGSL declares the gap before a block, and wgpu wants every declared byte to be set.
    let before = range.blocks.iter().map(|other| other.end).filter(|&end| end <= block.start);
    let start = if api == Api::Wgpu { before.max().unwrap_or(0) } else { block.start };
    let (ty, start, stages) =
        (speller.stored(&Ty::Defined(block.ty)), number(start), &range.stages);
    let row = |prefix: &str, pass: TokenStream| {
        let name = ident(&format!("{prefix}{}", block.function));
        quote!((#name, #ty, #start #pass))
    };
    match (stages.contains(&Stage::Compute), stages.len()) {
        _ if api != Api::Wgpu => vec![row("", quote!())],
        (false, _) => vec![row("", quote!(, RenderPass))],
        (true, 1) => vec![row("", quote!(, ComputePass))],
        (true, _) => vec![row("compute_", quote!(, ComputePass)), row("", quote!(, RenderPass))],
    }
}
