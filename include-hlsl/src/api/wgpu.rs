//! Helpers for wgpu.
//!
//! Invariant: every object is labelled with the path of the module that made it.

/// The helpers in the module of a bind group.
#[doc(hidden)]
#[macro_export]
macro_rules! __wgpu_set {
    (resources: $resources:ty, table: $table:tt, bindings: [$(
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
            pub fn create_bind_group(
                &self,
                device: &::wgpu::Device,
                layout: &::wgpu::BindGroupLayout,
            ) -> ::wgpu::BindGroup {
                let entries = &[$(::wgpu::BindGroupEntry {
                    binding: $binding.binding,
                    resource: $crate::__wgpu_set!(@$shape $class self.$field),
                }),*];
                device.create_bind_group(&::wgpu::BindGroupDescriptor { label: $crate::__wgpu_label!(), layout, entries })
            }
        }
    };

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
    (stage: $stage:ident, name: $name:literal, words: $words:expr, key: $key:tt, spec: $spec:tt,
        constants: $constants:tt, waves: [$wave_key:tt, $sizes:tt, $wave_size:tt], vertex_buffers: $buffers:tt
    ) => {
        $crate::__wgpu_entry!(@module $key, $words);
        $crate::__wgpu_entry!(@constants $spec, $constants);
        $crate::__wgpu_entry!(@$stage $buffers, $key, $spec);
    };

    (@module ($($key:ident: $key_type:ty)?), $words:expr) => {
        /// Makes the shader module.
        #[must_use]
        #[inline]
        pub fn create_module(device: &::wgpu::Device, $($key: $key_type)?) -> ::wgpu::ShaderModule {
            device.create_shader_module(::wgpu::ShaderModuleDescriptor {
                label: $crate::__wgpu_label!(),
                source: ::wgpu::ShaderSource::SpirV(::core::convert::Into::into($words)),
            })
        }
    };

    // wgpu refuses constants that the module lacks.
    (@constants (), []) => {};
    (@constants ($name:ident: $spec:ty), [$(($id:literal, $field:ident, $class:ident)),*]) => {
        /// The values of `spec` that this entry point has, for `PipelineCompilationOptions`.
        #[must_use]
        #[allow(unused_variables)]
        #[inline]
        pub fn constants(spec: $spec) -> [(&'static str, f64); <[u32]>::len(&[$($id),*])] {
            [$((::core::stringify!($id), $crate::__wgpu_entry!(@value $class spec.$field))),*]
        }
    };
    (@value bool $value:expr) => { $value as u8 as f64 };
    (@value $class:ident $value:expr) => { $value as f64 };

    (@Compute [], ($($key:ident: $key_type:ty)?), ($($spec:ident: $spec_type:ty)?)) => {
        /// Makes the compute pipeline.
        #[must_use]
        #[inline]
        pub fn create_pipeline(
            device: &::wgpu::Device,
            $($key: $key_type,)?
            layout: &::wgpu::PipelineLayout,
            $($spec: $spec_type)?
        ) -> ::wgpu::ComputePipeline {
            use ::core::option::Option::{None, Some};
            device.create_compute_pipeline(&::wgpu::ComputePipelineDescriptor {
                label: $crate::__wgpu_label!(),
                layout: Some(layout),
                module: &create_module(device, $($key)?),
                entry_point: Some(NAME),
                compilation_options: ::wgpu::PipelineCompilationOptions {
                    $(constants: &constants($spec),)?
                    ..::core::default::Default::default()
                },
                cache: None,
            })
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

/// The helpers in the module of a program.
#[doc(hidden)]
#[macro_export]
macro_rules! __wgpu_program {
    (sets: $sets:tt, features: $features:tt, extensions: $extensions:tt, push_stages: $stages:tt,
        push_constants: [$($block:tt),*], constants: $constants:tt
    ) => {
        $crate::__wgpu_program!(@layout $sets, $features);
        $($crate::__wgpu_program!(@push $block);)*
    };

    (@layout [$($set:ident),*; $length:literal], [$($feature:ident),*]) => {
        /// The features that the device needs.
        #[must_use]
        #[inline]
        pub fn device_features() -> ::wgpu::Features {
            ::wgpu::Features::empty() $(| ::wgpu::Features::$feature)*
        }

        /// `limits`, raised for the shader's push constants, bind groups and arrays of resources.
        #[must_use]
        #[inline]
        pub fn device_limits(mut limits: ::wgpu::Limits) -> ::wgpu::Limits {
            let sets: &[&[$crate::Binding]] = &[$($set::BINDINGS),*];
            let elements = |samplers_only: bool| -> u32 {
                let arrays = sets.iter().copied().flatten().filter(|binding| {
                    binding.count != $crate::Count::One && (!samplers_only || binding.kind == $crate::BindingKind::Sampler)
                });
                arrays.filter_map(|binding| binding.count.get()).sum()
            };
            for (limit, needed) in [
                (&mut limits.max_immediate_size, PUSH_CONSTANTS.map_or(0, |range| range.size)),
                (&mut limits.max_bind_groups, $length),
                (&mut limits.max_binding_array_elements_per_shader_stage, elements(false)),
                (&mut limits.max_binding_array_sampler_elements_per_shader_stage, elements(true)),
            ] {
                *limit = needed.max(*limit);
            }
            limits
        }

        /// The pipeline layout, and the layout of each bind group.
        #[derive(Clone, Debug)]
        pub struct PipelineLayout {
            /// The pipeline layout.
            pub handle: ::wgpu::PipelineLayout,
            $(
                /// The layout of this bind group.
                pub $set: ::wgpu::BindGroupLayout,
            )*
        }

        impl PipelineLayout {
            /// Makes the layouts.
            #[must_use]
            #[inline]
            pub fn new(device: &::wgpu::Device) -> Self {
                $(let $set = $set::create_layout(device);)*
                let groups = &mut [::core::option::Option::None; $length];
                $(groups[$set::SET as usize] = ::core::option::Option::Some(&$set);)*
                let handle = device.create_pipeline_layout(&::wgpu::PipelineLayoutDescriptor {
                    label: $crate::__wgpu_label!(),
                    bind_group_layouts: groups,
                    immediate_size: PUSH_CONSTANTS.map_or(0, |range| range.size),
                });
                Self { handle, $($set),* }
            }
        }
    };

    (@push ($name:ident, $block:ty, $start:literal, $pass:ident)) => {
        /// Records the push constants, which wgpu calls immediates. Set the pipeline first.
        #[inline]
        pub fn $name(pass: &mut ::wgpu::$pass<'_>, values: &$block) {
            pass.set_immediates($start, &$crate::bytemuck::bytes_of(values)[$start..]);
        }
    };
}
