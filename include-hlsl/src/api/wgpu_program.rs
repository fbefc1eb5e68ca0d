//! Helpers for a whole program on wgpu: its device, its layout, its formats and its push constants.
//!
//! Invariant: the same calls work in a browser, where the push constants are a uniform buffer.

/// The helpers in the module of a program.
#[doc(hidden)]
#[macro_export]
macro_rules! __wgpu_program {
    (sets: $sets:tt, features: $features:tt, extensions: $extensions:tt, push_stages: $stages:tt,
        push_constants: [$($block:tt),*], constants: $constants:tt, browser_features: $browser_features:tt,
        limits: $limits:tt, push_group: $group:literal, formats: $formats:tt
    ) => {
        $crate::__wgpu_program!(@device $features, $browser_features, $limits);
        $crate::__wgpu_program!(@layout $sets, $stages, $group);
        $crate::__wgpu_program!(@formats $formats);
        $crate::__wgpu_program!(@pushed $stages);
        $($crate::__wgpu_program!(@push $block, $group);)*
    };

    (@device [$($feature:ident),*], [$($in_browser:ident),*], [$(($limit:ident, $native:literal, $browser:literal)),*]) => {
        /// The features that the device needs.
        #[must_use]
        #[inline]
        pub fn device_features() -> ::wgpu::Features {
            let native = ::wgpu::Features::empty() $(| ::wgpu::Features::$feature)*;
            let browser = ::wgpu::Features::empty() $(| ::wgpu::Features::$in_browser)*;
            if $crate::__private::IN_BROWSER { browser } else { native }
        }

        /// `limits`, raised to what the shader needs.
        #[must_use]
        #[inline]
        #[allow(unused_mut)]
        pub fn device_limits(mut limits: ::wgpu::Limits) -> ::wgpu::Limits {
            $(limits.$limit = limits.$limit.max([$native, $browser][$crate::__private::IN_BROWSER as usize]);)*
            limits
        }
    };

    (@layout [$($set:ident),*; $length:literal], $stages:tt, $group:literal) => {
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
                Self::changed(device, &|_, _| {})
            }

            /// `change` sees each entry with its set.
            #[inline]
            #[allow(unused_variables, unused_mut)]
            fn changed(device: &::wgpu::Device, change: &dyn Fn(u32, &mut ::wgpu::BindGroupLayoutEntry)) -> Self {
                use ::core::option::Option::{None, Some};
                let label = $crate::__wgpu_label!();
                $(
                    let mut entries = $set::LAYOUT_ENTRIES.to_vec();
                    for entry in &mut entries {
                        change($set::SET, entry);
                    }
                    let $set = device.create_bind_group_layout(&::wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
                )*
                let pushed: ::core::option::Option<::wgpu::BindGroupLayout> = $crate::__wgpu_program!(@pushed_layout device $stages);
                let mut groups = ::std::vec![None; $length];
                $(groups[$set::SET as usize] = Some(&$set);)*
                if pushed.is_some() {
                    groups.resize($group, None);
                    groups.push(pushed.as_ref());
                }
                let immediates = PUSH_CONSTANTS.filter(|_| pushed.is_none());
                let handle = device.create_pipeline_layout(&::wgpu::PipelineLayoutDescriptor {
                    label,
                    bind_group_layouts: &groups,
                    immediate_size: immediates.map_or(0, |range| range.size),
                });
                Self { handle, $($set),* }
            }
        }
    };

    (@formats []) => {};
    (@formats [$(($field:ident, $kind:ident, $native:ident, $browser:ident, $marker:literal, $set:literal, $bindings:tt)),*]) => {
        /// The formats of the storage textures that name none. `Default` gives those that hold their elements.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Formats {$(
            /// The format of this texture.
            pub $field: $crate::$kind,
        )*}

        impl ::core::default::Default for Formats {
            #[inline]
            fn default() -> Self {
                Self { $($field: [$crate::$kind::$native, $crate::$kind::$browser][$crate::__private::IN_BROWSER as usize]),* }
            }
        }

        impl Formats {
            /// The WGSL of an entry point, with these formats.
            #[must_use]
            #[inline]
            pub fn apply(self, wgsl: &str) -> ::std::string::String {
                let marked = |marker: &str, format: &dyn ::core::fmt::Debug| ::std::format!("{marker}{format:?},").to_lowercase();
                wgsl$(.replace(&marked($marker, &Self::default().$field), &marked($marker, &self.$field)))*
            }
        }

        impl PipelineLayout {
            /// Makes the layouts for storage textures of these formats.
            #[must_use]
            #[inline]
            pub fn with_formats(device: &::wgpu::Device, formats: Formats) -> Self {
                Self::changed(device, &|set, entry| {
                    let ::wgpu::BindingType::StorageTexture { format, .. } = &mut entry.ty else { return };
                    $(if set == $set && $bindings.contains(&entry.binding) {
                        *format = $crate::__storage_formats!($kind __storage_format wgpu formats.$field,);
                    })*
                })
            }
        }
    };

    (@pushed []) => {};
    (@pushed $stages:tt) => {
        #[cfg(target_arch = "wasm32")]
        ::std::thread_local! {
            /// The device of the last `PipelineLayout`, the layout of its push constants, and their bytes.
            static PUSHED: ::core::cell::RefCell<
                ::core::option::Option<(::wgpu::Device, ::wgpu::BindGroupLayout, ::std::vec::Vec<u8>)>
            > = const { ::core::cell::RefCell::new(::core::option::Option::None) };
        }
    };

    (@pushed_layout $device:ident []) => { ::core::option::Option::None };
    (@pushed_layout $device:ident [$($stage:ident),*]) => {{
        #[cfg(not(target_arch = "wasm32"))]
        let layout = ::core::option::Option::None;
        #[cfg(target_arch = "wasm32")]
        let layout = PUSH_CONSTANTS.map(|range| {
            let entries = &[::wgpu::BindGroupLayoutEntry {
                binding: 0,
                visibility: $($crate::__wgpu_program!(@stage $stage))|*,
                ty: ::wgpu::BindingType::Buffer {
                    ty: ::wgpu::BufferBindingType::Uniform,
                    has_dynamic_offset: false,
                    min_binding_size: ::core::option::Option::None,
                },
                count: ::core::option::Option::None,
            }];
            let layout = $device.create_bind_group_layout(&::wgpu::BindGroupLayoutDescriptor { label: $crate::__wgpu_label!(), entries });
            let bytes = ::std::vec![0; range.size.next_multiple_of(16) as usize];
            PUSHED.set(::core::option::Option::Some(($device.clone(), layout.clone(), bytes)));
            layout
        });
        layout
    }};
    (@stage Vertex) => { ::wgpu::ShaderStages::VERTEX };
    (@stage Pixel) => { ::wgpu::ShaderStages::FRAGMENT };
    (@stage $other:ident) => { ::wgpu::ShaderStages::COMPUTE };

    (@push ($name:ident, $block:ty, $start:literal, $pass:ident), $group:literal) => {
        /// Records the push constants, which wgpu calls immediates. Set the pipeline first.
        ///
        /// # Panics
        ///
        /// In a browser, if no `PipelineLayout` has been made.
        #[inline]
        pub fn $name(pass: &mut ::wgpu::$pass<'_>, values: &$block) {
            let values = &$crate::bytemuck::bytes_of(values)[$start..];
            #[cfg(not(target_arch = "wasm32"))]
            pass.set_immediates($start, values);
            #[cfg(target_arch = "wasm32")]
            PUSHED.with_borrow_mut(|pushed| {
                let (device, layout, contents) = pushed.as_mut().expect("push constants need this shader's `PipelineLayout`");
                contents[$start..][..values.len()].copy_from_slice(values);
                let (label, usage) = ($crate::__wgpu_label!(), ::wgpu::BufferUsages::UNIFORM);
                let buffer = ::wgpu::util::DeviceExt::create_buffer_init(device, &::wgpu::util::BufferInitDescriptor { label, contents, usage });
                let entries = &[::wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }];
                pass.set_bind_group($group, &device.create_bind_group(&::wgpu::BindGroupDescriptor { label, layout, entries }), &[]);
            });
        }
    };
}
