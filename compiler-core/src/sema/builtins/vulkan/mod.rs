//! Ray tracing, ray queries and the `vk::` namespace.

use crate::diagnostic::Result;
use crate::sema::tree::{Expr, Ident};
use crate::sema::types::{Object, TypeId};
use crate::sema::{Checker, TemplateValue};
use crate::source::Span;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Call {}
#[derive(Clone, Copy, Debug)]
pub(crate) enum FunctionName {}
#[derive(Clone, Copy, Debug)]
pub(crate) enum TypeName {}
#[derive(Clone, Copy, Debug)]
pub(crate) enum ValueName {}
#[derive(Default)]
pub(crate) struct State {}

pub(super) fn lookup(_text: &str, _in_vk: bool) -> Option<super::Name> {
    None
}

pub(super) fn names() -> Vec<&'static str> {
    Vec::new()
}

impl Checker<'_> {
    pub(super) fn vulkan_type(
        &mut self,
        name: TypeName,
        _: Option<&[TemplateValue]>,
        _: Span,
    ) -> Result<TypeId> {
        match name {}
    }

    pub(super) fn vulkan_value(&mut self, name: ValueName, _: Span) -> Result<Expr> {
        match name {}
    }

    pub(super) fn call_vulkan(
        &mut self,
        name: FunctionName,
        _: &[TemplateValue],
        _: Vec<Expr>,
        _: Span,
    ) -> Result<Expr> {
        match name {}
    }

    pub(super) fn call_vulkan_method(
        &mut self,
        _: Expr,
        _: Object,
        _: Ident,
        _: &[TemplateValue],
        _: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        Err(self.diagnostics.error(span, "not supported"))
    }
}
