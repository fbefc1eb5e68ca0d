//! Method calls and subscripts on built-in objects.
//!
//! Invariant: an index keeps its number of components; only its scalar is converted.

use super::textures::{Action, TextureCall};
use super::{Builtin, buffers};
use crate::diagnostic::{Diagnostic, Reported, Result};
use crate::sema::tree::{Expr, ExprKind, Ident};
use crate::sema::types::{Object, ObjectKind, Scalar, TypeId};
use crate::sema::{Checker, TemplateValue};
use crate::source::Span;

fn is_subscripted(call: TextureCall) -> bool {
    matches!(call.action(), Action::LoadLevel | Action::LoadSample)
}

/// All that can follow a `.` after such an object.
pub(crate) fn method_names(object: Object) -> Vec<String> {
    let names = match object.kind {
        ObjectKind::RayQuery => return super::vulkan::rays::query_method_names(),
        ObjectKind::BufferPointer => vec!["Get"],
        ObjectKind::InputPatch | ObjectKind::OutputPatch => vec!["Length"],
        _ if object.image().is_some() => TextureCall::names(object),
        kind => buffers::methods(kind).map(|it| it.name).collect(),
    };
    names.into_iter().map(String::from).collect()
}

impl Checker<'_, '_> {
    pub(crate) fn call_method(
        &mut self,
        receiver: Expr,
        name: Ident,
        templates: &[TemplateValue],
        arguments: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        let Some(object) = self.program.types.as_object(receiver.ty) else {
            return Err(self.no_such_member(receiver.ty, name, "method"));
        };
        if let ObjectKind::RayQuery | ObjectKind::BufferPointer = object.kind {
            return self.call_vulkan_method(receiver, object, name, templates, arguments, span);
        }
        let text = self.symbols.text(name.name);
        if let Some(texture) = object.image() {
            if let Some(call) = TextureCall::find(object, text).filter(|&it| !is_subscripted(it)) {
                self.no_template_arguments(call.name(), templates, span)?;
                return self.call_texture((receiver, object), (call, texture), arguments, span);
            }
        } else if let Some(method) = buffers::methods(object.kind).find(|it| it.name == text) {
            return self.call_buffer((receiver, object), (method, templates), arguments, span);
        }
        Err(self.no_such_member(receiver.ty, name, "method"))
    }

    fn no_such_member(&mut self, ty: TypeId, name: Ident, what: &str) -> Reported {
        let object = self.program.types.as_object(ty);
        let (owner, text) = (self.type_name(ty), self.symbols.text(name.name));
        let error = Diagnostic::error(name.span, format!("`{owner}` has no {what} `{text}`"));
        let error = match object {
            Some(Object { kind: ObjectKind::HeapElement { .. }, .. }) => {
                error.help("assign it to a variable of the resource's type first")
            }
            Some(object) if object.image().is_some() => {
                error.suggest(text, &mut TextureCall::names(object).into_iter())
            }
            Some(object) => {
                error.suggest(text, &mut buffers::methods(object.kind).map(|it| it.name))
            }
            None => error,
        };
        self.diagnostics.report(error)
    }

    pub(crate) fn index_object(&mut self, base: Expr, index: Expr, span: Span) -> Result<Expr> {
        let object = self.program.types.as_object(base.ty);
        let (count, ty) = match object.map(|object| (object.kind, object.element)) {
            Some((ObjectKind::Texture(texture), element)) if !texture.is_cube() => {
                (texture.coordinates(), element)
            }
            Some((ObjectKind::StructuredBuffer(_), element))
            | Some((ObjectKind::InputPatch | ObjectKind::OutputPatch, element)) => (1, element),
            Some((ObjectKind::Heap { samplers }, _)) => {
                let element = Object::new(ObjectKind::HeapElement { samplers }, TypeId::VOID);
                let index = self.subscript(index, 1, base.ty)?;
                let ty = self.object_type(element);
                return Ok(Expr::builtin(Builtin::HeapElement, vec![index], ty, span));
            }
            _ => {
                let text = format!("`{}` cannot be indexed", self.type_name(base.ty));
                return Err(self.diagnostics.error(span, text));
            }
        };
        let index = self.subscript(index, count, base.ty)?;
        Ok(Expr { kind: ExprKind::Index(Box::new([base, index])), ty, span })
    }

    /// `texture.mips[first][second]` or `texture.sample[first][second]`.
    pub(crate) fn index_member(
        &mut self,
        base: Expr,
        member: Ident,
        first: Expr,
        second: Expr,
        span: Span,
    ) -> Result<Expr> {
        let text = self.symbols.text(member.name);
        let found = self.program.types.as_object(base.ty).and_then(|object| {
            let call = TextureCall::find(object, text).filter(|&call| is_subscripted(call))?;
            Some((object, object.image()?, call))
        });
        let Some((object, texture, call)) = found else {
            return Err(self.no_such_member(base.ty, member, "member"));
        };
        let first = self.subscript(first, 1, base.ty)?;
        let second = self.subscript(second, texture.coordinates(), base.ty)?;
        Ok(Expr::builtin(Builtin::Texture(call), vec![base, first, second], object.element, span))
    }

    /// Converts an index of `count` components to unsigned integers.
    fn subscript(&mut self, index: Expr, count: u8, base: TypeId) -> Result<Expr> {
        let ty = if count == 1 { TypeId::UINT } else { TypeId::vector(Scalar::Uint, count) };
        if self.program.types.arithmetic(index.ty).is_some_and(|it| it.1.count() == count) {
            return self.convert(index, ty);
        }
        let [base, wanted, found] = [base, ty, index.ty].map(|ty| self.type_name(ty));
        let text = format!("`{base}` is indexed by `{wanted}`, not `{found}`");
        Err(self.diagnostics.error(index.span, text))
    }

    /// Gives an element of a heap the type of the resource that it is used as.
    pub(crate) fn heap_resource(&mut self, element: Expr, to: TypeId) -> Result<Expr> {
        let kind = |ty| self.program.types.as_object(ty).map(|object| object.kind);
        let samplers = kind(element.ty) == Some(ObjectKind::HeapElement { samplers: true });
        let (span, wanted) = (element.span, kind(to).filter(|kind| kind.is_resource()));
        let is_sampler =
            matches!(wanted, Some(ObjectKind::Sampler | ObjectKind::ComparisonSampler));
        if wanted.is_none() || is_sampler != samplers {
            let heap = super::objects::kind_name(ObjectKind::Heap { samplers });
            let text = format!("`{heap}` is not meant to hold a `{}`", self.type_name(to));
            if wanted.is_none() {
                return Err(self.diagnostics.error(span, text));
            }
            self.diagnostics.warn(Diagnostic::warning("descriptor-heap", span, text));
        }
        Ok(Expr::builtin(Builtin::HeapResource { samplers }, vec![element], to, span))
    }
}
