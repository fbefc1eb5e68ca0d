//! Helpers for the bind groups and entry points of wgpu.
//!
//! Invariant: every object is labelled with the path of the module that made it.

/// The helpers in the module of a bind group.
#[doc(hidden)]
#[macro_export]
macro_rules! __wgpu_set {
    (resources: $resources:ty, table: $table:tt, offsets: $offsets:tt, bindings: [$(
        ($field:ident, $binding:ident, $kind:ident, $class:ident, $shape:ident $array:tt, $after_bind:literal, $stages:tt)
    ),*]) => {
        /// Makes the bind group's layout.
        #[must_use]
        #[inline]
        pub fn create_layout(device: &::wgpu::Device) -> ::wgpu::BindGroupLayout {
            device.create_bind_group_layout(&::wgpu::BindGroupLayoutDescriptor {
                label: $crate::__wgpu_label!(),
                entries: LAYOUT_ENTRIES,
            })
        }

        impl $resources {
            /// Makes a bind group of these resources. `layout` is this module's.
            #[must_use]
            #[inline]
            #[allow(clippy::vec_init_then_push)]
            pub fn create_bind_group(
                &self,
                device: &::wgpu::Device,
                layout: &::wgpu::BindGroupLayout,
            ) -> ::wgpu::BindGroup {
                #[allow(unused_mut)]
                let mut entries = ::std::vec::Vec::new();
                $($crate::__wgpu_set!(@entries $shape $array entries, $binding, $class self.$field);)*
                device.create_bind_group(&::wgpu::BindGroupDescriptor { label: $crate::__wgpu_label!(), layout, entries: &entries })
            }
        }
    };

    (@entries unbound $($rest:tt)*) => {};
    (@entries heap () $entries:ident, $binding:ident, $class:ident $heap:expr) => {
        let all = $heap.without_holes($binding, 0);
        let all: ::std::vec::Vec<_> = $crate::__of_class!($class all).map($crate::__wgpu_set!(@borrow $class)).collect();
        $crate::__wgpu_set!(@entries many () $entries, $binding, $class all);
    };
    (@entries split ($($element:literal),*) $entries:ident, $binding:ident, $class:ident $field:expr) => {
        for (binding, element) in ::core::iter::zip([$($element),*], $field) {
            $entries.push(::wgpu::BindGroupEntry { binding, resource: $crate::__wgpu_set!(@one $class *element) });
        }
    };
    (@entries split_in_browser $($rest:tt)*) => {
        if $crate::__private::IN_BROWSER {
            $crate::__wgpu_set!(@entries split $($rest)*);
        } else {
            $crate::__wgpu_set!(@entries many $($rest)*);
        }
    };
    (@entries $shape:ident $elements:tt $entries:ident, $binding:ident, $class:ident $field:expr) => {
        $entries.push(::wgpu::BindGroupEntry { binding: $binding.binding, resource: $crate::__wgpu_set!(@$shape $class $field) });
    };

    (@borrow Buffer) => { ::wgpu::Buffer::as_entire_buffer_binding };
    (@borrow TexelBuffer) => { ::wgpu::Buffer::as_entire_buffer_binding };
    (@borrow $class:ident) => { ::core::convert::identity };

    (@one TypedBuffer $field:expr) => { $crate::__wgpu_set!(@one Buffer $field.buffer) };
    (@many TypedBuffer $field:expr) => { $crate::__wgpu_set!(@many Buffer $crate::TypedBuffer::buffers(&$field[..])) };
    (@$shape:ident TexelBuffer $field:expr) => { $crate::__wgpu_set!(@$shape Buffer $field) };
    (@one ExternalTexture $field:expr) => { ::wgpu::BindingResource::ExternalTexture($field) };
    (@one Buffer $field:expr) => { ::wgpu::BindingResource::Buffer(::core::clone::Clone::clone(&$field)) };
    (@one Sampler $field:expr) => { ::wgpu::BindingResource::Sampler($field) };
    (@one AccelerationStructure $field:expr) => { ::wgpu::BindingResource::AccelerationStructure($field) };
    (@one $image:ident $field:expr) => { ::wgpu::BindingResource::TextureView($field) };
    (@many Buffer $field:expr) => { ::wgpu::BindingResource::BufferArray(&$field[..]) };
    (@many Sampler $field:expr) => { ::wgpu::BindingResource::SamplerArray(&$field[..]) };
    (@many AccelerationStructure $field:expr) => { ::wgpu::BindingResource::AccelerationStructureArray(&$field[..]) };
    (@many $image:ident $field:expr) => { ::wgpu::BindingResource::TextureViewArray(&$field[..]) };
}

/// The path of the module that it is in.
#[doc(hidden)]
#[macro_export]
macro_rules! __wgpu_label {
    () => {
        ::core::option::Option::Some(::core::module_path!())
    };
}

/// The helpers in the module of an entry point.
#[doc(hidden)]
#[macro_export]
macro_rules! __wgpu_entry {
    (stage: $stage:ident, name: $name:literal, words: ($language:ident $code:expr, $has_doubles:tt, $formats:tt),
        key: $key:tt, spec: $spec:tt, constants: $constants:tt, waves: $waves:tt, vertex_buffers: $buffers:tt
    ) => {
        $crate::__wgpu_entry!(@module $key, $formats, $crate::__wgpu_entry!(@$language $has_doubles $code));
        $crate::__wgpu_entry!(@constants $spec, $constants);
        $crate::__wgpu_entry!(@$stage $buffers, $key, $spec, $formats);
    };

    (@SpirV false $words:expr) => { ::wgpu::ShaderSource::SpirV(::core::convert::Into::into($words)) };
    (@Wgsl false $text:expr) => { ::wgpu::ShaderSource::Wgsl(::core::convert::Into::into($text)) };
    // naga 31 demands the directive for doubles, and naga 30 refuses it. The feature came with 31.
    (@Wgsl true $text:expr) => {
        ::wgpu::ShaderSource::Wgsl(match ::std::format!("{:?}", ::wgpu::Features::all()).contains("DEBUG_PRINTF") {
            true => ::core::convert::Into::into($text),
            false => ::core::convert::Into::into($text.replacen("enable wgpu_f64;", "", 1)),
        })
    };

    (@module ($($key:ident: $key_type:ty)?), (), $source:expr) => {
        /// Makes the shader module.
        #[must_use]
        #[inline]
        pub fn create_module(device: &::wgpu::Device, $($key: $key_type)?) -> ::wgpu::ShaderModule {
            device.create_shader_module(::wgpu::ShaderModuleDescriptor { label: $crate::__wgpu_label!(), source: $source })
        }
    };
    (@module ($($key:ident: $key_type:ty)?), ($formats:ty), $source:expr) => {
        $crate::__wgpu_entry!(@module ($($key: $key_type)?), (), $source);

        /// Makes the shader module for storage textures of these formats.
        #[must_use]
        #[inline]
        pub fn create_module_with(device: &::wgpu::Device, $($key: $key_type,)? formats: $formats) -> ::wgpu::ShaderModule {
            let source = match $source {
                ::wgpu::ShaderSource::Wgsl(text) => ::wgpu::ShaderSource::Wgsl(::core::convert::Into::into(formats.apply(&text))),
                other => other,
            };
            device.create_shader_module(::wgpu::ShaderModuleDescriptor { label: $crate::__wgpu_label!(), source })
        }
    };

    (@constants (), []) => {};
    (@constants ($name:ident: $spec:ty), [$(($key:literal, $field:ident, $class:ident)),*]) => {
        /// The values of `spec`, for `PipelineCompilationOptions`.
        #[must_use]
        #[allow(unused_variables)]
        #[inline]
        pub fn constants(spec: $spec) -> [(&'static str, f64); <[&str]>::len(&[$($key),*])] {
            [$(($key, $crate::__wgpu_entry!(@value $class spec.$field))),*]
        }
    };
    (@value bool $value:expr) => { $value as u8 as f64 };
    (@value number $value:expr) => { $value as f64 };
    (@value low $value:expr) => { u64::from_ne_bytes($value.to_ne_bytes()) as u32 as f64 };
    (@value high $value:expr) => { (u64::from_ne_bytes($value.to_ne_bytes()) >> 32) as f64 };

    (@Compute [], $key:tt, $spec:tt, ($($formats:ty)?)) => {
        $crate::__wgpu_entry!(@pipeline "Makes the compute pipeline." create_pipeline create_module $key $spec ());
        $($crate::__wgpu_entry!(
            @pipeline "Makes the compute pipeline for storage textures of these formats, which `layout` has too."
            create_pipeline_with create_module_with $key $spec (formats: $formats)
        );)?
    };
    (@pipeline $doc:literal $function:ident $module:ident ($($key:ident: $key_type:ty)?) ($($spec:ident: $spec_type:ty)?)
        ($($formats:ident: $formats_type:ty)?)
    ) => {
        #[doc = $doc]
        #[must_use]
        #[inline]
        pub fn $function(
            device: &::wgpu::Device,
            $($key: $key_type,)?
            layout: &::wgpu::PipelineLayout,
            $($spec: $spec_type,)?
            $($formats: $formats_type)?
        ) -> ::wgpu::ComputePipeline {
            use ::core::option::Option::{None, Some};
            device.create_compute_pipeline(&::wgpu::ComputePipelineDescriptor {
                label: $crate::__wgpu_label!(),
                layout: Some(layout),
                module: &$module(device, $($key,)? $($formats)?),
                entry_point: Some(NAME),
                compilation_options: ::wgpu::PipelineCompilationOptions {
                    $(constants: &constants($spec),)?
                    ..::core::default::Default::default()
                },
                cache: None,
            })
        }
    };

    (@Amplification $($rest:tt)*) => { $crate::__wgpu_entry!(@state task_state TaskState); };
    (@Mesh $($rest:tt)*) => { $crate::__wgpu_entry!(@state mesh_state MeshState); };
    (@state $function:ident $state:ident) => {
        /// This entry point of `module`.
        #[must_use]
        #[inline]
        pub fn $function(module: &::wgpu::ShaderModule) -> ::wgpu::$state<'_> {
            let entry_point = ::core::option::Option::Some(NAME);
            ::wgpu::$state { module, entry_point, compilation_options: ::core::default::Default::default() }
        }
    };

    (@Vertex [$((
        $slot:literal, $stride:literal, $per_instance:literal, [$(($location:literal, $offset:literal, $format:ident)),*]
    )),*], $($rest:tt)*) => {
        /// This entry point of `module`, with the layouts of [`VERTEX_BUFFERS`].
        #[must_use]
        #[inline]
        pub fn vertex_state(module: &::wgpu::ShaderModule) -> ::wgpu::VertexState<'_> {
            use ::core::option::Option::Some;
            ::wgpu::VertexState {
                module,
                entry_point: Some(NAME),
                compilation_options: ::core::default::Default::default(),
                buffers: const { &[$(Some(::wgpu::VertexBufferLayout {
                    array_stride: $stride,
                    step_mode: if $per_instance { ::wgpu::VertexStepMode::Instance } else { ::wgpu::VertexStepMode::Vertex },
                    attributes: &[$(::wgpu::VertexAttribute {
                        format: ::wgpu::VertexFormat::$format,
                        offset: $offset,
                        shader_location: $location,
                    }),*],
                })),*] },
            }
        }
    };

    (@Pixel $($rest:tt)*) => {
        /// This entry point of `module`, drawing to `targets`.
        #[must_use]
        #[inline]
        pub fn fragment_state<'a>(
            module: &'a ::wgpu::ShaderModule,
            targets: &'a [::core::option::Option<::wgpu::ColorTargetState>],
        ) -> ::wgpu::FragmentState<'a> {
            ::wgpu::FragmentState {
                module,
                entry_point: ::core::option::Option::Some(NAME),
                compilation_options: ::core::default::Default::default(),
                targets,
            }
        }
    };
}
