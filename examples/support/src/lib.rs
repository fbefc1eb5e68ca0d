//! What the examples share and that has nothing to do with shaders: pictures, and with the features
//! `ash`, `vulkano` and `wgpu` a headless device.

#[cfg(feature = "ash")]
mod gpu;
#[cfg(feature = "ash")]
mod pass;
mod picture;
#[cfg(feature = "ash")]
mod rays;
#[cfg(feature = "ash")]
mod resources;
#[cfg(feature = "vulkano")]
pub mod vulkano;
#[cfg(feature = "wgpu")]
pub mod wgpu;

#[cfg(feature = "ash")]
pub use gpu::Gpu;
#[cfg(feature = "ash")]
pub use pass::Pass;
pub use picture::Picture;
#[cfg(feature = "ash")]
pub use rays::Triangle;
#[cfg(feature = "ash")]
pub use resources::{Buffer, Image, Typed};
use std::process::ExitCode;

/// A value, or any error.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The error for a machine without a usable driver.
pub fn no_driver(cause: impl std::fmt::Display) -> Box<dyn std::error::Error> {
    format!(
        "there is no Vulkan device that can run this example: {cause}\n\
         Install your GPU's driver, or lavapipe, which runs on the CPU: `mesa-vulkan-drivers` on \
         Debian, Ubuntu and Fedora, `vulkan-swrast` on Arch. `scripts/run-examples` installs it \
         for you."
    )
    .into()
}

/// Prints an example's error, if it has one.
pub fn report(outcome: Result) -> ExitCode {
    outcome
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
