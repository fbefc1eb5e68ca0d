//! Whole pipelines for wgpu.
//!
//! Invariant: the caller sees the whole descriptor before wgpu does.

/// The methods of `ShaderCode`, or with `shared` the function that those of all programs call.
#[doc(hidden)]
#[macro_export]
macro_rules! __wgpu_pipelines {
    (shared: $shared:tt, spec: $spec:tt, formats: $formats:tt, pipelines: [$($pipeline:tt),*]) => {
        impl ShaderCode<'_> {
            $($crate::__wgpu_pipelines!(@pipeline $shared $spec $formats $pipeline);)*
        }
    };

    (shared) => {
        pub(crate) fn options<'a>(constants: &'a [(&'a str, f64)]) -> ::wgpu::PipelineCompilationOptions<'a> {
            ::wgpu::PipelineCompilationOptions { constants, ..::core::default::Default::default() }
        }
    };

    // Defines `$entry` as its module and the values of its constants.
    (@stage $this:ident $device:ident ($($spec:ident)?) ($($formats:ident)?) ($entry:ident $language:ident $has_doubles:tt)) => {
        let $entry = {
            let source = $crate::__wgpu_entry!(@$language $has_doubles $this.$entry);
            $(let source = match source {
                ::wgpu::ShaderSource::Wgsl(text) => ::wgpu::ShaderSource::Wgsl(::core::convert::Into::into($formats.apply(&text))),
                other => other,
            };)?
            let constants: ::std::vec::Vec<_> = ::core::iter::empty()$(.chain(self::$entry::constants($spec)))?.collect();
            ($device.create_shader_module(::wgpu::ShaderModuleDescriptor { label: $crate::__wgpu_label!(), source }), constants)
        };
    };
    (@stages $this:ident $device:ident $spec:tt $formats:tt [$($stage:tt)*]) => {
        $($crate::__wgpu_pipelines!(@stage $this $device $spec $formats $stage);)*
    };
    (@state ($($shared:tt)*) $state:ident $function:ident ($entry:ident $($rest:tt)*) $(, $targets:ident)?) => {
        ::wgpu::$state { compilation_options: $($shared)*::options(&$entry.1), ..self::$entry::$function(&$entry.0 $(, $targets)?) }
    };
    (@option) => { ::core::option::Option::None };
    (@option $state:expr) => { ::core::option::Option::Some($state) };

    (@pipeline ($($shared:tt)*) ($($spec:ident: $spec_type:ty)?) ($($formats:ident: $formats_type:ty)?)
        (Compute $name:ident ($entry:ident $($rest:tt)*) $waves:tt)
    ) => {
        /// Makes the compute pipeline.
        #[must_use]
        #[inline]
        pub fn $name(
            &self,
            device: &::wgpu::Device,
            layout: &::wgpu::PipelineLayout,
            $($spec: $spec_type,)?
            $($formats: $formats_type)?
        ) -> ::wgpu::ComputePipeline {
            use ::core::option::Option::{None, Some};
            $crate::__wgpu_pipelines!(@stage self device ($($spec)?) ($($formats)?) ($entry $($rest)*));
            device.create_compute_pipeline(&::wgpu::ComputePipelineDescriptor {
                label: $crate::__wgpu_label!(),
                layout: Some(layout),
                module: &$entry.0,
                entry_point: Some(self::$entry::NAME),
                compilation_options: $($shared)*::options(&$entry.1),
                cache: None,
            })
        }
    };

    (@pipeline $shared:tt $spec:tt $formats:tt (Vertex $name:ident [$source:tt] [] $pixel:tt $($rest:tt)*)) => {
        $crate::__wgpu_pipelines!(
            @draws $shared $spec $formats $name [$source] $pixel RenderPipelineDescriptor create_render_pipeline
            vertex: $crate::__wgpu_pipelines!(@state $shared VertexState vertex_state $source),
            multiview_mask: ::core::option::Option::None,
        );
    };
    (@pipeline $shared:tt $spec:tt $formats:tt (Mesh $name:ident [$source:tt] [$($task:tt)?] $pixel:tt $($rest:tt)*)) => {
        $crate::__wgpu_pipelines!(
            @draws $shared $spec $formats $name [$source $($task)?] $pixel MeshPipelineDescriptor create_mesh_pipeline
            task: $crate::__wgpu_pipelines!(@option $($crate::__wgpu_pipelines!(@state $shared TaskState task_state $task))?),
            mesh: $crate::__wgpu_pipelines!(@state $shared MeshState mesh_state $source),
            multiview: ::core::option::Option::None,
        );
    };

    (@draws $shared:tt ($($spec:ident: $spec_type:ty)?) ($($formats:ident: $formats_type:ty)?) $name:ident
        [$($stage:tt)*] [$($pixel:tt)?] $descriptor:ident $create:ident $($field:ident: $value:expr,)*
    ) => {
        /// Makes the pipeline. `adjust` sets any state that is not wgpu's default, such as the depth test.
        #[must_use]
        #[inline]
        #[allow(unused_variables)]
        pub fn $name(
            &self,
            device: &::wgpu::Device,
            layout: &::wgpu::PipelineLayout,
            $($spec: $spec_type,)?
            $($formats: $formats_type,)?
            targets: &[::core::option::Option<::wgpu::ColorTargetState>],
            adjust: impl ::core::ops::FnOnce(&mut ::wgpu::$descriptor<'_>),
        ) -> ::wgpu::RenderPipeline {
            use ::core::option::Option::{None, Some};
            $crate::__wgpu_pipelines!(@stages self device ($($spec)?) ($($formats)?) [$($stage)* $($pixel)?]);
            let mut descriptor = ::wgpu::$descriptor {
                label: $crate::__wgpu_label!(),
                layout: Some(layout),
                $($field: $value,)*
                fragment: $crate::__wgpu_pipelines!(
                    @option $($crate::__wgpu_pipelines!(@state $shared FragmentState fragment_state $pixel, targets))?
                ),
                primitive: ::core::default::Default::default(),
                depth_stencil: None,
                multisample: ::core::default::Default::default(),
                cache: None,
            };
            adjust(&mut descriptor);
            device.$create(&descriptor)
        }
    };
}
