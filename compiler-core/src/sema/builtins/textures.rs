//! The methods of textures, texel buffers and subpass inputs.
//!
//! Invariant: a method's parameters follow from its row and from the texture's description;
//! checking and lowering both get them from [`TextureCall::parts`].

use super::Builtin;
use super::signature::{self as sig, Class, Parameter, Signature, lanes};
use crate::diagnostic::{Diagnostic, Result};
use crate::ops::Dimension;
use crate::sema::Checker;
use crate::sema::tree::Expr;
use crate::sema::types::{Access, Object, ObjectKind, Scalar, Texture, TypeId};
use crate::source::Span;

/// What an argument means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Sampler,
    /// Floats, with the layer last.
    Coordinate,
    /// Floats, without a layer.
    Direction,
    /// Integers, with the layer last.
    Position,
    /// Those and then the level.
    PositionAndLevel,
    Reference,
    Bias,
    Lod,
    Gradient,
    Level,
    Sample,
    Offset,
    Clamp,
    Status,
    /// An output of `GetDimensions`.
    Extent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Sample,
    SampleLevelZero,
    /// The channel, and whether each of the four texels may have its own offset.
    Gather(u8, bool),
    Load,
    /// `mips[level][position]`.
    LoadLevel,
    /// `sample[index][position]`.
    LoadSample,
    /// Which of `OpImageQueryLod`'s two results.
    QueryLod(u8),
    Dimensions,
    SamplePosition,
    SubpassLoad,
}

struct Method {
    name: &'static str,
    action: Action,
    /// What follows the coordinate and cannot be left out.
    required: &'static [Part],
}

const fn method(name: &'static str, action: Action, required: &'static [Part]) -> Method {
    Method { name, action, required }
}

static METHODS: &[Method] = {
    use Part::{Bias, Gradient, Lod, Reference};
    &[
        method("Sample", Action::Sample, &[]),
        method("SampleLevel", Action::Sample, &[Lod]),
        method("Load", Action::Load, &[]),
        method("GetDimensions", Action::Dimensions, &[]),
        method("SampleBias", Action::Sample, &[Bias]),
        method("SampleGrad", Action::Sample, &[Gradient, Gradient]),
        method("SampleCmp", Action::Sample, &[Reference]),
        method("SampleCmpLevelZero", Action::SampleLevelZero, &[Reference]),
        method("SampleCmpLevel", Action::Sample, &[Reference, Lod]),
        method("SampleCmpBias", Action::Sample, &[Reference, Bias]),
        method("SampleCmpGrad", Action::Sample, &[Reference, Gradient, Gradient]),
        method("Gather", Action::Gather(0, false), &[]),
        method("GatherRed", Action::Gather(0, true), &[]),
        method("GatherGreen", Action::Gather(1, true), &[]),
        method("GatherBlue", Action::Gather(2, true), &[]),
        method("GatherAlpha", Action::Gather(3, true), &[]),
        method("GatherCmp", Action::Gather(0, false), &[Reference]),
        method("GatherCmpRed", Action::Gather(0, true), &[Reference]),
        method("GatherCmpGreen", Action::Gather(1, true), &[Reference]),
        method("GatherCmpBlue", Action::Gather(2, true), &[Reference]),
        method("GatherCmpAlpha", Action::Gather(3, true), &[Reference]),
        method("CalculateLevelOfDetail", Action::QueryLod(0), &[]),
        method("CalculateLevelOfDetailUnclamped", Action::QueryLod(1), &[]),
        method("GetSamplePosition", Action::SamplePosition, &[]),
        method("SubpassLoad", Action::SubpassLoad, &[]),
        method("mips", Action::LoadLevel, &[]),
        method("sample", Action::LoadSample, &[]),
    ]
};

/// The most arguments that a method has.
const MAX_PARTS: usize = 9;

impl Texture {
    /// The components of a gradient or an offset.
    pub(crate) const fn axes(self) -> u8 {
        match self.dimension {
            Dimension::D1 | Dimension::Buffer => 1,
            Dimension::D2 => 2,
            Dimension::D3 | Dimension::Cube => 3,
        }
    }

    pub(crate) const fn coordinates(self) -> u8 {
        self.axes() + self.arrayed as u8
    }

    /// The components of its size.
    pub(crate) const fn extents(self) -> u8 {
        self.coordinates() - self.is_cube() as u8
    }

    /// Whether it has levels, and so can be sampled.
    pub(crate) const fn has_levels(self) -> bool {
        let is_buffer = matches!(self.dimension, Dimension::Buffer);
        matches!(self.access, Access::Read) && !self.multisampled && !is_buffer
    }

    pub(super) const fn is_cube(self) -> bool {
        matches!(self.dimension, Dimension::Cube)
    }
}

impl Object {
    /// The description of a texture, or of the one that a subpass input is read from.
    pub(crate) const fn image(self) -> Option<Texture> {
        match self.kind {
            ObjectKind::Texture(texture) => Some(texture),
            ObjectKind::SubpassInput { multisampled } => {
                let (dimension, access) = (Dimension::D2, Access::Read);
                Some(Texture { dimension, arrayed: false, multisampled, combined: false, access })
            }
            _ => None,
        }
    }
}

/// A method of a texture. The texture is the first argument.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TextureCall(u8);

impl TextureCall {
    /// The method of that name, if the object has it.
    pub(super) fn find(object: Object, name: &str) -> Option<Self> {
        let position = METHODS.iter().position(|method| method.name == name)?;
        METHODS[position].exists_on(object).then_some(Self(position as u8))
    }

    pub(super) fn names(object: Object) -> Vec<&'static str> {
        METHODS.iter().filter(|method| method.exists_on(object)).map(|method| method.name).collect()
    }

    fn row(self) -> &'static Method {
        &METHODS[usize::from(self.0)]
    }

    pub(crate) fn name(self) -> &'static str {
        self.row().name
    }

    pub(crate) fn action(self) -> Action {
        self.row().action
    }

    pub(crate) fn takes_derivatives(self) -> bool {
        let has_level =
            self.row().required.iter().any(|it| matches!(it, Part::Lod | Part::Gradient));
        matches!(self.action(), Action::Sample | Action::QueryLod(_)) && !has_level
    }

    /// What each of `count` arguments means, if the method takes that many.
    pub(crate) fn parts(self, texture: Texture, count: usize) -> Option<Vec<Part>> {
        let (mut parts, method) = (Vec::with_capacity(MAX_PARTS), self.row());
        method.add_required(texture, &mut parts);
        let required = parts.len();
        match method.action {
            Action::Dimensions if texture.has_levels() && count == required + 2 => {
                parts.insert(0, Part::Level);
                parts.push(Part::Extent);
            }
            Action::Gather(_, true) if !texture.is_cube() && count >= required + 4 => {
                parts.extend([Part::Offset; 4]);
                parts.push(Part::Status);
            }
            Action::Sample | Action::SampleLevelZero | Action::Gather(..) | Action::Load => {
                let is_buffer = texture.dimension == Dimension::Buffer;
                if texture.access == Access::Read && !texture.is_cube() && !is_buffer {
                    parts.push(Part::Offset);
                }
                if method.action == Action::Sample && !method.required.contains(&Part::Lod) {
                    parts.push(Part::Clamp);
                }
                parts.push(Part::Status);
            }
            _ => {}
        }
        parts.truncate(count);
        (count >= required && parts.len() == count).then_some(parts)
    }
}

impl Method {
    fn compares(&self) -> bool {
        self.required.first() == Some(&Part::Reference)
    }

    fn exists_on(&self, object: Object) -> bool {
        let ObjectKind::Texture(texture) = object.kind else {
            return self.action == Action::SubpassLoad;
        };
        match self.action {
            Action::Sample | Action::SampleLevelZero | Action::QueryLod(_) => {
                texture.has_levels() && !(self.compares() && texture.dimension == Dimension::D3)
            }
            Action::Gather(..) => {
                texture.has_levels() && matches!(texture.dimension, Dimension::D2 | Dimension::Cube)
            }
            Action::Load => !texture.is_cube(),
            Action::LoadLevel => texture.has_levels() && !texture.is_cube(),
            Action::LoadSample | Action::SamplePosition => texture.multisampled,
            Action::Dimensions => true,
            Action::SubpassLoad => false,
        }
    }

    fn add_required(&self, texture: Texture, parts: &mut Vec<Part>) {
        match self.action {
            Action::Sample | Action::SampleLevelZero | Action::Gather(..) | Action::QueryLod(_) => {
                if !texture.combined {
                    parts.push(Part::Sampler);
                }
                let is_query = matches!(self.action, Action::QueryLod(_));
                parts.push(if is_query { Part::Direction } else { Part::Coordinate });
                parts.extend_from_slice(self.required);
            }
            Action::Load if texture.has_levels() => parts.push(Part::PositionAndLevel),
            Action::Load if texture.multisampled => parts.extend([Part::Position, Part::Sample]),
            Action::Load => parts.push(Part::Position),
            Action::LoadLevel => parts.extend([Part::Level, Part::Position]),
            Action::LoadSample => parts.extend([Part::Sample, Part::Position]),
            Action::Dimensions => {
                let count = texture.extents() + u8::from(texture.multisampled);
                parts.resize(count.into(), Part::Extent);
            }
            Action::SamplePosition | Action::SubpassLoad if texture.multisampled => {
                parts.push(Part::Sample);
            }
            Action::SamplePosition | Action::SubpassLoad => {}
        }
    }

    fn parameter(&self, part: Part, texture: Texture) -> Parameter {
        match part {
            Part::Sampler if self.compares() => sig::object(ObjectKind::ComparisonSampler),
            Part::Sampler if matches!(self.action, Action::QueryLod(_)) => sig::ANY_SAMPLER,
            Part::Sampler => sig::object(ObjectKind::Sampler),
            Part::Coordinate => lanes(Scalar::Float, texture.coordinates()),
            Part::Direction | Part::Gradient => lanes(Scalar::Float, texture.axes()),
            Part::Position => lanes(Scalar::Int, texture.coordinates()),
            Part::PositionAndLevel => lanes(Scalar::Int, texture.coordinates() + 1),
            Part::Offset => lanes(Scalar::Int, texture.axes()),
            Part::Reference | Part::Bias | Part::Lod | Part::Clamp => sig::FLOAT,
            Part::Level | Part::Sample => sig::INT,
            Part::Status | Part::Extent => sig::UINT.out(),
        }
    }

    fn result(&self, element: TypeId, scalar: Scalar) -> TypeId {
        match self.action {
            Action::Sample | Action::SampleLevelZero if self.compares() => TypeId::FLOAT,
            Action::Gather(..) => TypeId::vector(scalar, 4),
            Action::QueryLod(_) => TypeId::FLOAT,
            Action::Dimensions => TypeId::VOID,
            Action::SamplePosition => TypeId::vector(Scalar::Float, 2),
            _ => element,
        }
    }
}

impl Checker<'_, '_> {
    pub(super) fn call_texture(
        &mut self,
        (receiver, object): (Expr, Object),
        (call, texture): (TextureCall, Texture),
        arguments: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        let method = call.row();
        let Some(parts) = call.parts(texture, arguments.len()) else {
            let takes = |&count: &usize| call.parts(texture, count).is_some();
            let counts: Vec<usize> = (0..=MAX_PARTS).filter(takes).collect();
            return Err(self.wrong_count(method.name, &counts, &arguments, span));
        };
        let scalar = self.program.types.arithmetic(object.element).map_or(Scalar::Float, |n| n.0);
        self.check_texture_call(method, scalar, span)?;
        let mut parameters = [sig::VOID; MAX_PARTS];
        for (position, &part) in parts.iter().enumerate() {
            parameters[position] = method.parameter(part, texture);
        }
        let result = sig::exact(method.result(object.element, scalar));
        let signature =
            Signature { class: Class::Any, parameters: &parameters[..parts.len()], result };
        let (mut arguments, ty) = self.apply(method.name, signature, arguments, span)?;
        arguments.insert(0, receiver);
        Ok(Expr::builtin(Builtin::Texture(call), arguments, ty, span))
    }

    /// Refuses what cannot be done with texels of that scalar, or on Vulkan at all.
    fn check_texture_call(&mut self, method: &Method, scalar: Scalar, span: Span) -> Result<()> {
        let name = method.name;
        let error = match method.action {
            Action::Gather(1.., _) if method.compares() => {
                Diagnostic::error(span, format!("`{name}` is not supported"))
                    .help("Vulkan compares only the first channel: use `GatherCmp`")
            }
            Action::Sample | Action::SampleLevelZero => match scalar.stored() {
                stored if stored.is_float() && stored.size() < 8 => return Ok(()),
                stored if scalar.is_integer() && stored.size() < 8 && !method.compares() => {
                    return self.require_model(
                        &format!("{name}` of a texture of `{}", scalar.name()),
                        7,
                        span,
                    );
                }
                _ => {
                    let text = format!("`{name}` cannot read a texture of `{}`", scalar.name());
                    Diagnostic::error(span, text)
                }
            },
            _ => return Ok(()),
        };
        Err(self.diagnostics.report(error))
    }
}
