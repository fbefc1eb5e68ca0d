//! Declarations that other tools read, and that mean nothing in a shader.
//!
//! Invariant: such a declaration declares no name, and a type of the program's own hides its type.

use super::Checker;
use super::scope::Wanted;
use crate::syntax::ast::{BaseType, Specifiers};

/// The types of Direct3D's effects framework.
const EFFECT_TYPES: [&str; 17] = [
    "BlendState",
    "ComputeShader",
    "DepthStencilState",
    "DepthStencilView",
    "DomainShader",
    "GeometryShader",
    "HullShader",
    "PixelShader",
    "RasterizerState",
    "RenderTargetView",
    "Texture",
    "VertexShader",
    "pixelfragment",
    "pixelshader",
    "texture",
    "vertexfragment",
    "vertexshader",
];

/// The parts of a Direct3D ray-tracing pipeline that a library can hold.
const SUBOBJECT_TYPES: [&str; 9] = [
    "GlobalRootSignature",
    "LocalRootSignature",
    "ProceduralPrimitiveHitGroup",
    "RaytracingPipelineConfig",
    "RaytracingPipelineConfig1",
    "RaytracingShaderConfig",
    "StateObjectConfig",
    "SubobjectToExportsAssociation",
    "TriangleHitGroup",
];

impl Checker<'_, '_> {
    pub(super) fn is_ignored_object(&mut self, specifiers: &Specifiers) -> bool {
        let BaseType::Named(path) = &specifiers.base else { return false };
        let ident = path.last.ident;
        let is_known = matches!(self.predeclared.get(ident.name.index()), Some(Some(Some(_))));
        if is_known || !path.qualifiers.is_empty() || self.find(ident, Wanted::Type).is_some() {
            return false;
        }
        let name = self.symbols.text(ident.name);
        let is_effect = EFFECT_TYPES.contains(&name);
        let is_subobject = SUBOBJECT_TYPES.contains(&name);
        if is_effect {
            let text = "this object is ignored: effect syntax has no meaning in a shader";
            self.warn("effects-syntax", specifiers.span, text);
        }
        is_effect || is_subobject
    }
}
