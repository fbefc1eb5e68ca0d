//! The resources that a handle can stand for, by their names in HLSL.
//!
//! Invariant: they have no values. A texture's argument is what its texels are read as: `f32`, `i32`
//! or `u32`, or one of 64 bits.

use core::{convert::Infallible, marker::PhantomData};

/// A type of this module.
pub trait Resource: 'static {
    /// Whether it is in `SamplerDescriptorHeap`.
    #[doc(hidden)]
    const IS_SAMPLER: bool = false;
}

macro_rules! resources {
    ($($name:ident $(<$argument:ident $(= $default:ty)?>)?)*) => {$(
        #[doc = concat!("HLSL's `", stringify!($name), "`.")]
        #[derive(Debug)]
        pub struct $name $(<$argument $(= $default)?>)? (Infallible $(, PhantomData<$argument>)?);

        impl $(<$argument: 'static>)? Resource for $name $(<$argument>)? {}
    )*};
}

resources! {
    Texture1D<T = f32> Texture1DArray<T = f32> Texture2D<T = f32> Texture2DArray<T = f32>
    Texture2DMS<T = f32> Texture2DMSArray<T = f32> Texture3D<T = f32> TextureCube<T = f32>
    TextureCubeArray<T = f32> Buffer<T = f32> SampledTexture<T = f32> SubpassInput<T = f32>
    RWTexture1D<T = f32> RWTexture1DArray<T = f32> RWTexture2D<T = f32> RWTexture2DArray<T = f32>
    RWTexture2DMS<T = f32> RWTexture2DMSArray<T = f32> RWTexture3D<T = f32> RWBuffer<T = f32>
    StructuredBuffer<T> RWStructuredBuffer<T> ConstantBuffer<T> TextureBuffer<T>
    ByteAddressBuffer RWByteAddressBuffer RaytracingAccelerationStructure
}

/// HLSL's `SamplerState`.
#[derive(Debug)]
pub enum SamplerState {}

impl Resource for SamplerState {
    const IS_SAMPLER: bool = true;
}

/// HLSL's `SamplerComparisonState`.
#[derive(Debug)]
pub enum SamplerComparisonState {}

impl Resource for SamplerComparisonState {
    const IS_SAMPLER: bool = true;
}

/// The counter of an `RWStructuredBuffer`, which has the index of its buffer.
#[derive(Debug)]
pub enum Counter {}

impl Resource for Counter {}
