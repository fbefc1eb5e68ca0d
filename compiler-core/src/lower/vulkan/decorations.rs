//! Inline SPIR-V: the decorations, capabilities and extensions that attributes spell.
//!
//! Invariant: a decoration in the table reaches the IR only with its operands and where it may
//! stand. Any other is passed on as it is.

use crate::Capability;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{self, Annotation, Decoration, Op, Operands, Value};
use crate::lower::Lowerer;
use crate::ops::{AddressSpace, Effect};
use crate::sema::tree::{Attribute, AttributeArgument, AttributeKind};
use spirv::Decoration as Kind;

/// What a decoration is on, or a set of such things.
#[derive(Clone, Copy)]
pub(in crate::lower) struct Site(u8);

impl Site {
    pub(in crate::lower) const MEMBER: Self = Self(1);
    pub(in crate::lower) const STAGE: Self = Self(2);
    pub(in crate::lower) const RESOURCE: Self = Self(4);
    const GROUPSHARED: Self = Self(8);
    /// A variable of any other storage class, which the compiler decorates with nothing.
    pub(in crate::lower) const CUSTOM: Self = Self(16);
    pub(super) const RESULT: Self = Self(32);

    const NOWHERE: Self = Self(0);
    const INTERFACE: Self = Self::MEMBER.with(Self::STAGE).with(Self::CUSTOM);
    const MEMORY: Self = Self::MEMBER.with(Self::RESOURCE).with(Self::CUSTOM);
    const VARIABLES: Self =
        Self::STAGE.with(Self::RESOURCE).with(Self::GROUPSHARED).with(Self::CUSTOM);
    const ANYWHERE: Self = Self::VARIABLES.with(Self::MEMBER).with(Self::RESULT);

    pub(in crate::lower) fn of_space(space: AddressSpace) -> Self {
        match space {
            AddressSpace::Input | AddressSpace::Output => Self::STAGE,
            AddressSpace::Workgroup => Self::GROUPSHARED,
            _ => Self::CUSTOM,
        }
    }

    const fn with(self, more: Self) -> Self {
        Self(self.0 | more.0)
    }

    fn is_in(self, set: Self) -> bool {
        self.0 & set.0 != 0
    }
}

/// The number of literals that a decoration takes, where it may stand, and what HLSL has for it.
fn rule(kind: Kind) -> Option<(usize, Site, Option<&'static str>)> {
    use Kind::*;
    const LAYOUT: Option<&str> = Some("the layout rules, `row_major` and `vk::offset` decide this");
    Some(match kind {
        RelaxedPrecision | Volatile | Coherent | Restrict => (0, Site::ANYWHERE, None),
        SpecId => (1, Site::RESULT, Some("use `vk::constant_id`")),
        Block | BufferBlock | RowMajor | ColMajor | GLSLShared | GLSLPacked | CPacked => {
            (0, Site::NOWHERE, LAYOUT)
        }
        ArrayStride | MatrixStride => (1, Site::NOWHERE, LAYOUT),
        Offset => (1, Site::INTERFACE, LAYOUT),
        Binding | DescriptorSet => (1, Site::CUSTOM, Some("use `vk::binding`")),
        InputAttachmentIndex => (1, Site::RESOURCE.with(Site::CUSTOM), None),
        BuiltIn | Index => (1, Site::STAGE.with(Site::CUSTOM), None),
        Location | Component | Stream | XfbBuffer | XfbStride => (1, Site::INTERFACE, None),
        NoPerspective | Flat | Patch | Centroid | Sample | Invariant => (0, Site::INTERFACE, None),
        NonWritable | NonReadable => (0, Site::MEMORY, None),
        Aliased => (0, Site::VARIABLES.with(Site::RESULT), None),
        NoContraction | NoSignedWrap | NoUnsignedWrap => (0, Site::RESULT, None),
        _ => return None,
    })
}

impl Lowerer<'_> {
    /// The decorations among `attributes`. Their capabilities and extensions go into the module.
    pub(in crate::lower) fn decorations(
        &mut self,
        attributes: &[Attribute],
        site: Site,
    ) -> Result<Vec<Decoration>> {
        self.decorations_within(attributes, site, site)
    }

    /// The same for a field or parameter. A struct can be both stored and passed between stages, so
    /// what suits only the other use is left out.
    pub(in crate::lower) fn field_decorations(
        &mut self,
        attributes: &[Attribute],
        site: Site,
    ) -> Result<Vec<Decoration>> {
        self.decorations_within(attributes, site, Site::MEMBER.with(Site::STAGE))
    }

    /// For a function, type or variable that the module does not keep.
    pub(in crate::lower) fn request_all(&mut self, attributes: &[Attribute]) -> Result<()> {
        for attribute in attributes {
            self.decoration(attribute)?;
        }
        Ok(())
    }

    fn decorations_within(
        &mut self,
        attributes: &[Attribute],
        site: Site,
        uses: Site,
    ) -> Result<Vec<Decoration>> {
        let mut decorations = Vec::new();
        for attribute in attributes {
            let Some(decoration) = self.decoration(attribute)? else { continue };
            match Kind::from_u32(decoration.number).and_then(|kind| Some((kind, rule(kind)?))) {
                Some((kind, (_, allowed, help))) if !uses.is_in(allowed) => {
                    let text = format!("the decoration `{kind:?}` cannot stand here");
                    let error = Diagnostic::error(attribute.span, text);
                    return Err(self
                        .diagnostics
                        .report(help.into_iter().fold(error, Diagnostic::help)));
                }
                Some((_, (_, allowed, _))) if !site.is_in(allowed) => {}
                _ => decorations.push(Decoration::from_spirv(decoration)),
            }
        }
        Ok(decorations)
    }

    fn decoration(&mut self, attribute: &Attribute) -> Result<Option<Annotation>> {
        let rest = 1..attribute.arguments.len();
        let operands = match attribute.kind {
            AttributeKind::ExtDecorate => {
                Operands::Literals(rest.filter_map(|at| attribute.int(at)).collect())
            }
            AttributeKind::ExtDecorateString => Operands::Strings(
                rest.filter_map(|at| attribute.text(at)).map(str::to_owned).collect(),
            ),
            AttributeKind::ExtDecorateId => {
                let ids = rest.map(|at| self.id_argument(attribute, at));
                Operands::Ids(ids.collect::<Result<_>>()?)
            }
            _ => {
                self.request(attribute);
                return Ok(None);
            }
        };
        let decoration = Annotation { number: attribute.int(0).unwrap_or(0), operands };
        self.check_operands(&decoration, attribute)?;
        Ok(Some(decoration))
    }

    fn check_operands(&mut self, decoration: &Annotation, attribute: &Attribute) -> Result<()> {
        let Some(kind) = Kind::from_u32(decoration.number) else {
            self.warn_of_number("decoration", decoration.number, attribute.span);
            return Ok(());
        };
        let demand = match (rule(kind), &decoration.operands) {
            (None, _) => return Ok(()),
            (Some((count, ..)), Operands::Literals(words)) if words.len() == count => return Ok(()),
            (Some((0, ..)), Operands::Literals(_)) => "takes no operand",
            (_, Operands::Literals(_)) => "takes one operand",
            _ => "needs `vk::ext_decorate`",
        };
        Err(self.diagnostics.error(attribute.span, format!("the decoration `{kind:?}` {demand}")))
    }

    /// The result of a function or the value of a local, with those of its decorations that SPIR-V
    /// allows on a value. The others are about a function or variable that optimization removes.
    pub(in crate::lower) fn decorated(
        &mut self,
        mut value: Value,
        attributes: &[Attribute],
    ) -> Result<Value> {
        for attribute in attributes {
            let Some(decoration) = self.decoration(attribute)? else { continue };
            let ty = self.b.ty(value);
            match Kind::from_u32(decoration.number).filter(|_| ty.lanes().is_some()) {
                Some(Kind::NonUniform) => value = self.b.op(Op::NonUniform, ty, &[value]),
                Some(Kind::RelaxedPrecision | Kind::Uniform) => {
                    let (opcode, decorations) =
                        (spirv::Op::CopyObject as u32, vec![Decoration::from_spirv(decoration)]);
                    let copy = ir::Inline { opcode, set: None, effect: Effect::Pure, decorations };
                    let copy = self.b.module.add_inline(copy);
                    value = self.b.op(Op::Inline(copy), ty, &[value]);
                }
                _ => {
                    let text =
                        "this decoration has no effect, as the module does not keep what it is on";
                    let warning = Diagnostic::warning("ignored-attributes", attribute.span, text);
                    self.diagnostics.warn(warning);
                }
            }
        }
        Ok(value)
    }

    fn request(&mut self, attribute: &Attribute) {
        let module = &mut *self.b.module;
        match (attribute.kind, attribute.arguments.first()) {
            (AttributeKind::ExtCapability | AttributeKind::ExtExtension, _)
                if !self.cx.options.abilities().has_inline_spirv =>
            {
                self.diagnostics.error(attribute.span, "wgpu does not support inline SPIR-V");
            }
            (AttributeKind::ExtCapability, Some(&AttributeArgument::Int(capability)))
                if !module.capabilities.contains(&Capability::from_number(capability)) =>
            {
                module.capabilities.push(Capability::from_number(capability));
                if spirv::Capability::from_u32(capability).is_none() {
                    self.warn_of_number("capability", capability, attribute.span);
                }
            }
            (AttributeKind::ExtExtension, Some(AttributeArgument::Text(name)))
                if !module.extensions.contains(name) =>
            {
                module.extensions.push(name.clone());
            }
            _ => {}
        }
    }

    fn id_argument(&mut self, attribute: &Attribute, position: usize) -> Result<Value> {
        match &attribute.arguments[position] {
            AttributeArgument::Value(expr) => self.constant_id(expr),
            _ => Ok(self.b.u32(attribute.int(position).unwrap_or(0))),
        }
    }
}
