//! Checks attributes, semantics and registers against where they stand.
//!
//! Invariant: a misplaced `vk::` attribute is an error; any other is dropped with a warning.

use super::Checker;
use super::attributes::{self, Row, on};
use super::tree::{Attribute, AttributeArgument, AttributeKind, ExprKind, Notes, RegisterNote};
use super::types::{ObjectKind, TypeId};
use crate::diagnostic::{Diagnostic, Result};
use crate::syntax::ast::{self, Annotation};

impl Checker<'_, '_> {
    #[inline(always)]
    pub(super) fn notes(
        &mut self,
        attributes: &[ast::Attribute],
        annotations: &[Annotation],
        target: u8,
    ) -> Result<Option<Box<Notes>>> {
        if attributes.is_empty() && annotations.is_empty() {
            return Ok(None);
        }
        let mut notes = Box::new(Notes {
            attributes: self.attributes(attributes, target)?,
            ..Notes::default()
        });
        for annotation in annotations {
            self.annotate(&mut notes, annotation, target)?;
        }
        if annotations.len() > 1 {
            self.forbid_conflicting_registers(annotations)?;
        }
        Ok(Some(notes))
    }

    /// The first register counts. Another of its letter needs the same number or another profile.
    fn forbid_conflicting_registers(&mut self, annotations: &[Annotation]) -> Result<()> {
        let mut registers = annotations.iter().filter_map(|annotation| match *annotation {
            Annotation::Register { profile, slot, span, .. } => Some((profile, slot?, span)),
            _ => None,
        });
        let Some((first_profile, first_slot, first_span)) = registers.next() else { return Ok(()) };
        for (profile, slot, span) in registers {
            let profiles_differ = profile.zip(first_profile).is_some_and(|(a, b)| a != b);
            if slot.0 == first_slot.0 && slot.1 != first_slot.1 && !profiles_differ {
                let error = Diagnostic::error(span, "this variable has two different registers");
                return Err(self.report(error.label(first_span, "the first")));
            }
        }
        Ok(())
    }

    fn annotate(&mut self, notes: &mut Notes, annotation: &Annotation, target: u8) -> Result<()> {
        match *annotation {
            Annotation::Semantic(semantic) if target == on::LOCAL => {
                return Err(self.error(semantic.span, "a local variable has no semantic"));
            }
            Annotation::Semantic(semantic) => notes.semantic = Some(semantic),
            Annotation::Register { span, .. } if target == on::LOCAL || target == on::FUNCTION => {
                return Err(self.error(span, "only a global has a register"));
            }
            Annotation::Register { slot, space, .. } => {
                notes.register.get_or_insert(RegisterNote { slot, space });
            }
            Annotation::PackOffset(_, span) if target != on::GLOBAL || self.at.block.is_none() => {
                return Err(self.error(span, "only a member of a `cbuffer` has a `packoffset`"));
            }
            Annotation::PackOffset(offset, span) => {
                if notes
                    .pack_offset
                    .replace((offset, span))
                    .is_some_and(|earlier| earlier.0 != offset)
                {
                    let text = "this `packoffset` overrides the one before it";
                    self.warn("packoffset-override", span, text);
                }
            }
            Annotation::PayloadAccess { span, .. } if target != on::FIELD => {
                return Err(
                    self.error(span, "only a field of a ray payload has `read` and `write`")
                );
            }
            Annotation::PayloadAccess { .. } => {}
        }
        Ok(())
    }

    /// Keeps the attributes of a typedef or alias for the variables that have its type.
    pub(super) fn name_attributes(&mut self, decl: &ast::Decl, ty: TypeId) -> Result<()> {
        use AttributeKind::{ExtCapability, ExtExtension};
        let object = self.program.types.as_object(ty);
        let is_inline = object.is_some_and(|object| matches!(object.kind, ObjectKind::Spirv(_)));
        for attribute in self.attributes(&decl.attributes, on::TYPE)? {
            // The new name is no new type, so a decoration would reach the old one's variables too.
            if is_inline || matches!(attribute.kind, ExtCapability | ExtExtension) {
                self.type_attributes.push((ty, attribute));
            } else {
                let text = "this attribute has no effect on a typedef; put it on the variable";
                self.warn("ignored-attributes", attribute.span, text);
            }
        }
        Ok(())
    }

    pub(super) fn add_type_attributes(&self, ty: TypeId, notes: &mut Option<Box<Notes>>) {
        let element = self.program.types.innermost(ty);
        self.scopes.count_search(self.type_attributes.len() / 16);
        for (_, attribute) in
            self.type_attributes.iter().filter(|(own, _)| *own == ty || *own == element)
        {
            notes.get_or_insert_default().attributes.push(attribute.clone());
        }
    }

    /// The attributes that may stand on `target`. As in DXC, the last of a kind counts.
    pub(super) fn attributes(
        &mut self,
        written: &[ast::Attribute],
        target: u8,
    ) -> Result<Vec<Attribute>> {
        let mut checked: Vec<Attribute> = Vec::new();
        for attribute in written {
            let Some(row) = self.attribute_row(attribute, target)? else { continue };
            let arguments = self.attribute_arguments(row, attribute)?;
            let new = Attribute { kind: row.kind, arguments, span: attribute.span };
            if !row.kind.may_repeat()
                && let Some(at) = checked.iter().position(|earlier| earlier.kind == row.kind)
            {
                self.warn_of_override(&checked.remove(at), &new);
            }
            checked.push(new);
        }
        Ok(checked)
    }

    fn warn_of_override(&mut self, earlier: &Attribute, later: &Attribute) {
        let differs = |at| (earlier.int(at), earlier.text(at)) != (later.int(at), later.text(at));
        if (0..earlier.arguments.len().max(later.arguments.len())).any(differs) {
            self.warn("ignored-attributes", earlier.span, "a later attribute overrides this one");
        }
    }

    /// Nothing for an attribute that is dropped with a warning.
    fn attribute_row(
        &mut self,
        attribute: &ast::Attribute,
        target: u8,
    ) -> Result<Option<&'static Row>> {
        let scope = attribute.scope.map(|scope| format!("{}::", self.symbols.text(scope)));
        let name = scope.unwrap_or_default() + self.symbols.text(attribute.name);
        let Some(row) = attributes::find(&name) else {
            let text = format!("unknown attribute `{name}`");
            let warning = Diagnostic::warning("unknown-attributes", attribute.span, text);
            let warning = warning.suggest(&name.to_ascii_lowercase(), &mut attributes::names());
            self.diagnostics.warn(warning);
            return Ok(None);
        };
        if row.targets & target != 0 {
            return Ok(Some(row));
        }
        let text = format!("`{name}` belongs on {}", on::describe(row.targets));
        if attribute.scope.is_some() {
            return Err(self.error(attribute.span, text));
        }
        self.warn("attribute-statement", attribute.span, text);
        Ok(None)
    }

    fn attribute_arguments(
        &mut self,
        row: &Row,
        attribute: &ast::Attribute,
    ) -> Result<Vec<AttributeArgument>> {
        let (least, most) = row.argument_counts();
        let count = attribute.arguments.len();
        if count < least || count > most {
            let (bound, expected) = match (least == most, count < least) {
                (true, _) => ("", least),
                (_, true) => ("at least ", least),
                (_, false) => ("at most ", most),
            };
            let (name, plural) =
                (self.symbols.text(attribute.name), if expected == 1 { "" } else { "s" });
            return Err(self.error(
                attribute.span,
                format!("`{name}` takes {bound}{expected} argument{plural}"),
            ));
        }
        let arguments = attribute.arguments.iter().enumerate();
        arguments
            .map(|(position, argument)| self.attribute_argument(row, position, argument))
            .collect()
    }

    fn attribute_argument(
        &mut self,
        row: &Row,
        position: usize,
        argument: &ast::Expr,
    ) -> Result<AttributeArgument> {
        let value = self.expr(argument)?;
        match (row.argument_sort(position), &value.kind) {
            (b's', ExprKind::String(text)) => {
                Ok(AttributeArgument::Text(self.symbols.text(*text).to_owned()))
            }
            (b's', _) => Err(self.error(value.span, "this argument must be a string")),
            (b'v', _) if value.scalars().is_none() || row.kind == AttributeKind::ExtDecorateId => {
                Ok(AttributeArgument::Value(self.settle(value)))
            }
            _ => {
                let value =
                    if value.scalars().is_some() { self.cast(value, TypeId::UINT)? } else { value };
                Ok(AttributeArgument::Int(self.require_integer(&value, "this argument")? as u32))
            }
        }
    }
}
