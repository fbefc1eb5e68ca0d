//! The entries of a bind group's layout.
//!
//! Invariant: each agrees with the declaration in every module. What wgpu has no entry for is an error
//! here, not a panic at run time.

use super::{HOSTS, Host, is_format_guessed};
use crate::error::{Error, Result};
use crate::model::{Descriptor, Set, Stages};
use crate::number::Number;
use crate::tokens::{ident, number};
use compiler_core::interface::{BindingKind, Count, Dimension, Image};
use compiler_core::{Slot, Stage, Traits};
use proc_macro2::TokenStream;
use quote::quote;

/// How a descriptor is bound.
#[derive(Clone, PartialEq)]
pub(super) enum Shape {
    /// Nothing uses it, and it would be in the way.
    Unbound,
    One,
    Array(u32),
    /// Its elements are at these bindings.
    Split(Vec<u32>),
}

/// The binding of each element of an array that has room to be split.
pub(super) fn elements(descriptor: &Descriptor) -> Option<Vec<u32>> {
    let binding = &descriptor.binding;
    let (slot, Count::Array(length)) =
        (Slot { set: binding.set, binding: binding.binding }, binding.count)
    else {
        return None;
    };
    let is_splittable =
        !binding.traits.has(Traits::WHOLE_ARRAY) && binding.kind != BindingKind::Counter;
    (0..length)
        .map(|index| Some(slot.of_element(index).filter(|_| is_splittable)?.binding))
        .collect()
}

impl Shape {
    pub(super) fn of(descriptor: &Descriptor, set: &Set, host: Host) -> Self {
        let is_used_array =
            |it: &Descriptor| it.binding.count != Count::One && !it.stages.is_empty();
        let is_uniform = matches!(descriptor.binding.kind, BindingKind::UniformBuffer(_));
        let splits = host == Host::Browser || descriptor.binding.traits.has(Traits::SPLIT);
        match (descriptor.binding.count, descriptor.stages.is_empty()) {
            (Count::One, true)
                if (is_uniform || descriptor.is_dynamic)
                    && set.descriptors.iter().any(is_used_array) =>
            {
                Self::Unbound
            }
            (Count::One, _) => Self::One,
            (_, true) => Self::Unbound,
            (Count::Array(length), _) => {
                elements(descriptor).filter(|_| splits).map_or(Self::Array(length), Self::Split)
            }
            (Count::Unbounded, _) => Self::Array(descriptor.capacity.unwrap_or(0)),
        }
    }
}

/// For the helper that makes a bind group.
pub(in crate::api) fn shape(descriptor: &Descriptor, set: &Set) -> TokenStream {
    let list = |bindings: Vec<u32>| {
        let bindings = bindings.into_iter().map(number);
        quote!((#(#bindings),*))
    };
    let (name, bindings) = match HOSTS.map(|host| Shape::of(descriptor, set, host)) {
        [Shape::Unbound, _] => ("unbound", Vec::new()),
        _ if descriptor.is_in_heap() => ("heap", Vec::new()),
        [Shape::One, _] => ("one", Vec::new()),
        [Shape::Split(bindings), _] => ("split", bindings),
        [_, Shape::Split(bindings)] => ("split_in_browser", bindings),
        _ => ("many", Vec::new()),
    };
    let (name, bindings) = (ident(name), list(bindings));
    quote!(#name #bindings)
}

pub(in crate::api) fn entries(set: &Set) -> Result<TokenStream> {
    let has_array = set
        .descriptors
        .iter()
        .any(|it| matches!(Shape::of(it, set, Host::Native), Shape::Array(_)));
    if let Some(dynamic) =
        set.descriptors.iter().find(|it| has_array && it.is_dynamic && !it.stages.is_empty())
    {
        let text = format!(
            "wgpu lets `{}` have no dynamic offset in a set with an array",
            dynamic.binding.name
        );
        return Err(Error::new(text)
            .at(&dynamic.binding.declared_at)
            .help("move the array to a space of its own"));
    }
    let [native, browser] = HOSTS.map(|host| {
        let entries =
            set.descriptors.iter().map(|it| descriptor_entries(it, Shape::of(it, set, host), host));
        entries.collect::<Result<Vec<_>>>().map(|entries| quote!(&[#(#entries)*]))
    });
    let (native, browser) = (native?, browser?);
    let differs = |it: &Descriptor| {
        let [native, browser] =
            HOSTS.map(|host| (Shape::of(it, set, host), format_on(it, host), filters(it, host)));
        native != browser
    };
    let entries = match set.descriptors.iter().any(differs) {
        true => quote!(if ::core::cfg!(target_arch = "wasm32") { #browser } else { #native }),
        false => native,
    };
    Ok(quote! {
        /// The entries of the bind group's layout.
        pub const LAYOUT_ENTRIES: &[::wgpu::BindGroupLayoutEntry] = #entries;
    })
}

fn descriptor_entries(descriptor: &Descriptor, shape: Shape, host: Host) -> Result<TokenStream> {
    let (bindings, count) = match shape {
        Shape::Unbound => return Ok(TokenStream::new()),
        Shape::One => (vec![descriptor.binding.binding], 0),
        Shape::Array(length) => (vec![descriptor.binding.binding], length),
        Shape::Split(bindings) => (bindings, 0),
    };
    let (bindings, count) = (bindings.into_iter().map(number), number(count));
    let (visibility, ty) = (visibility(&descriptor.stages), binding_type(descriptor, host)?);
    Ok(quote!(#(::wgpu::BindGroupLayoutEntry {
        binding: #bindings,
        visibility: #visibility,
        ty: ::wgpu::BindingType::#ty,
        count: ::core::num::NonZeroU32::new(#count)
    },)*))
}

fn visibility(stages: &Stages) -> TokenStream {
    const NAMES: [(Stage, &str); 5] = [
        (Stage::Vertex, "VERTEX"),
        (Stage::Pixel, "FRAGMENT"),
        (Stage::Compute, "COMPUTE"),
        (Stage::Amplification, "TASK"),
        (Stage::Mesh, "MESH"),
    ];
    let mut flags = NAMES.iter().filter(|row| stages.contains(&row.0)).map(|row| ident(row.1));
    let first = flags.next().unwrap_or(ident("NONE"));
    quote!(::wgpu::ShaderStages::#first #(.union(::wgpu::ShaderStages::#flags))*)
}

/// Whether a sampler may filter.
fn filters(descriptor: &Descriptor, host: Host) -> bool {
    let traits = descriptor.binding.traits;
    !(descriptor.is_unfilterable
        || traits.has(Traits::UNFILTERED)
        || host == Host::Browser && traits.has(Traits::SAMPLES_DEPTH))
}

pub(super) fn format_on(descriptor: &Descriptor, host: Host) -> Option<compiler_core::Format> {
    let (format, traits) = (descriptor.image()?.format?, descriptor.binding.traits);
    let is_guessed = host == Host::Browser && is_format_guessed(traits);
    Some(if is_guessed { format.guessed_in_browser(traits) } else { format })
}

fn binding_type(descriptor: &Descriptor, host: Host) -> Result<TokenStream> {
    let (binding, read_only) = (&descriptor.binding, !descriptor.is_writable());
    let buffer = |ty| {
        let (dynamic, size) = (descriptor.is_dynamic, number(descriptor.min_size));
        quote!(Buffer {
            ty: ::wgpu::BufferBindingType::#ty,
            has_dynamic_offset: #dynamic,
            min_binding_size: ::core::num::NonZeroU64::new(#size)
        })
    };
    let sampler = |ty| quote!(Sampler(::wgpu::SamplerBindingType::#ty));
    Ok(match &binding.kind {
        _ if descriptor.is_external => quote!(ExternalTexture),
        BindingKind::UniformBuffer(_) if !binding.traits.has(Traits::AS_STORAGE) => {
            buffer(quote!(Uniform))
        }
        BindingKind::Sampler if filters(descriptor, host) => sampler(quote!(Filtering)),
        BindingKind::Sampler => sampler(quote!(NonFiltering)),
        BindingKind::ComparisonSampler => sampler(quote!(Comparison)),
        BindingKind::SampledImage(image) | BindingKind::InputAttachment(image, _) => {
            texture(descriptor, image)
        }
        BindingKind::StorageImage(image) => storage_texture(descriptor, image, host)?,
        BindingKind::AccelerationStructure => {
            quote!(AccelerationStructure { vertex_return: false })
        }
        BindingKind::CombinedImageSampler(_) => {
            let text =
                format!("wgpu has no binding for `{}` ({:?})", binding.name, descriptor.kind());
            return Err(Error::new(text).at(&binding.declared_at));
        }
        _ => buffer(quote!(Storage { read_only: #read_only })),
    })
}

fn view_dimension(image: &Image) -> TokenStream {
    let name = ident(match (image.dimension, image.arrayed) {
        (Dimension::D1, _) => "D1",
        (Dimension::D3, _) => "D3",
        (Dimension::Cube, false) => "Cube",
        (Dimension::Cube, true) => "CubeArray",
        (_, false) => "D2",
        (_, true) => "D2Array",
    });
    quote!(::wgpu::TextureViewDimension::#name)
}

fn texture(descriptor: &Descriptor, image: &Image) -> TokenStream {
    let filterable = image.sampled && !descriptor.is_unfilterable;
    let sample_type = match Number::of(image.scalar) {
        _ if image.compared => quote!(Depth),
        Number::Float(_) => quote!(Float { filterable: #filterable }),
        Number::Signed(_) => quote!(Sint),
        _ => quote!(Uint),
    };
    let (view, multisampled) = (view_dimension(image), image.multisampled);
    quote!(Texture {
        sample_type: ::wgpu::TextureSampleType::#sample_type,
        view_dimension: #view,
        multisampled: #multisampled
    })
}

fn storage_texture(descriptor: &Descriptor, image: &Image, host: Host) -> Result<TokenStream> {
    let binding = &descriptor.binding;
    let Some(format) =
        format_on(descriptor, host).and_then(|format| format.info().wgpu_texture).map(ident)
    else {
        let name = &binding.name;
        let error =
            Error::new(format!("the storage texture `{name}` needs a format that wgpu has"));
        let option = format!("image_formats = {{ {name} = rgba8 }}");
        return Err(error.at(&binding.declared_at).help_option("name one, as with", option));
    };
    let access = match (image.read, image.written) {
        _ if binding.traits.has(Traits::ATOMIC) => quote!(Atomic),
        (true, true) => quote!(ReadWrite),
        (true, false) => quote!(ReadOnly),
        (false, _) => quote!(WriteOnly),
    };
    let view = view_dimension(image);
    Ok(quote!(StorageTexture {
        access: ::wgpu::StorageTextureAccess::#access,
        format: ::wgpu::TextureFormat::#format,
        view_dimension: #view
    }))
}
