//! The helpers for graphics crates, as macros that generated code calls.
//!
//! Invariant: they name `::ash`, `::wgpu` and `::vulkano`, which are the user's own copies, so this
//! crate depends on none of them. Each expands among the constants of one generated module.
//!
//! Every crate has a macro for a set, an entry point, a program and its pipelines. Its first rule takes the
//! generator's description, and calls the rules that are its helpers.

mod ash;
mod ash_features;
mod ash_pipelines;
pub(crate) mod ash_shared;
mod ash_support;
pub(crate) mod chain;
mod checks;
mod vulkano;
mod vulkano_pipelines;
mod wgpu;
mod wgpu_pipelines;
mod wgpu_program;

/// The resources among the descriptors of a heap that are all of one class.
#[doc(hidden)]
#[macro_export]
macro_rules! __of_class {
    ($class:ident $descriptors:ident) => {
        $descriptors.into_iter().filter_map(|descriptor| match descriptor {
            __Descriptor::$class(resource) => ::core::option::Option::Some(resource),
            #[allow(unreachable_patterns)]
            _ => ::core::option::Option::None,
        })
    };
}
