//! `ResourceDescriptorHeap` and `SamplerDescriptorHeap`.
//!
//! Invariant: a heap is one unbounded array for each type and format that it is used as.

use super::Lowerer;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{self, Op, Value};
use crate::layout::{self, Heap, Resource, formats};
use crate::sema::builtins::Builtin;
use crate::sema::tree::{AttributeKind, Expr, ExprKind, Modifiers, Variable};
use crate::sema::types::{Access, Object, TypeId};
use crate::source::Span;
use crate::{Format, HeapLayout};

impl Lowerer<'_> {
    /// The value that a variable is given. An image from a heap takes the variable's format.
    pub(in crate::lower) fn value_for(
        &mut self,
        variable: &Variable,
        given: &Expr,
    ) -> Result<Value> {
        let attribute = variable.attribute(AttributeKind::ImageFormat);
        let (Some(attribute), Some(object)) = (attribute, self.types().as_object(variable.ty))
        else {
            return self.value(given);
        };
        let name = self.cx.symbols.text(variable.name);
        let format = formats::declared(self.cx, name, variable, object, self.diagnostics)?;
        if let ExprKind::Builtin(Builtin::HeapResource { samplers }, arguments) = &given.kind {
            let index = self.value(&arguments[0])?;
            return self.heap_resource(*samplers, given.ty, index, Some(format), given.span);
        }
        let image = self.value(given)?;
        if let Some((Op::Resource(global), _)) = self.b.definition(image)
            && self.b.module.globals[global.index()].format == format
        {
            return Ok(image);
        }
        let text = "this cannot give a format to an image that is declared elsewhere";
        let help =
            "put it on the image's declaration, or on the variable that takes it from the heap";
        Err(self.diagnostics.report(Diagnostic::error(attribute.span, text).help(help)))
    }

    /// The descriptor at `index` of a heap, as a `ty`.
    pub(in crate::lower) fn heap_resource(
        &mut self,
        samplers: bool,
        ty: TypeId,
        index: Value,
        format: Option<Option<Format>>,
        span: Span,
    ) -> Result<Value> {
        let Some(object) = self.types().as_object(ty) else {
            return Err(self.diagnostics.error(span, "a descriptor heap holds only resources"));
        };
        let heap = Heap::of(self.cx, object, samplers);
        let format = format.unwrap_or_else(|| formats::implied(self.cx, object));
        let known = self.externals.heaps.iter().find(|(own, view, _)| {
            *own == heap && view.object() == Some(object) && view.format == format
        });
        let global = match known {
            Some(&(_, _, global)) => global,
            None => self.add_heap(heap, ty, object, format, span)?,
        };
        let all = self.b.op(Op::Resource(global), self.b.module.globals[global.index()].ty, &[]);
        Ok(self.b.index(all, index))
    }

    /// Whether anything of type `ty` is declared `globallycoherent`. A descriptor from the heap may
    /// end up there, and coherence is a property of the heap's array.
    fn is_ever_coherent(&self, ty: TypeId) -> bool {
        let (program, types) = (self.cx.program, self.types());
        let globals = program.globals.iter().map(|global| &global.variable);
        let fields = types.structs.iter().flat_map(|it| &it.fields).map(|field| &field.variable);
        let results = program.functions.iter().map(|function| &function.result);
        let locals =
            program.functions.iter().flat_map(|it| &it.locals).map(|local| &local.variable);
        let mut variables = globals.chain(fields).chain(results).chain(locals);
        variables
            .any(|it| it.modifiers.has(Modifiers::GLOBALLYCOHERENT) && types.innermost(it.ty) == ty)
    }

    fn has_view_at_binding_of(&self, heap: Heap) -> bool {
        let slot = |heap: Heap| self.layout.heaps[heap.0];
        let is_shared =
            |other| other == heap || (slot(heap).is_some() && slot(other) == slot(heap));
        self.externals.heaps.iter().any(|view| is_shared(view.0))
    }

    fn add_heap(
        &mut self,
        heap: Heap,
        ty: TypeId,
        object: Object,
        format: Option<Format>,
        span: Span,
    ) -> Result<ir::GlobalId> {
        let options = self.cx.options;
        let name = heap.name();
        let option = match heap {
            Heap::SAMPLERS => "sampler_heap_binding = (1, 1)",
            _ => "resource_heap_binding = (1, 0)",
        };
        let is_native = options.bindings.heap == Some(HeapLayout::Native);
        if is_native && (options.is_safe() || options.target.is_wgsl()) {
            return Err(self
                .diagnostics
                .error(span, "a native heap cannot be `safe` or `checked`, and wgpu has none"));
        } else if !is_native
            && !options.bindings.registers.is_empty()
            && self.layout.heaps[heap.0].is_none()
        {
            let error = Diagnostic::error(
                span,
                format!("the options place every register, but not `{name}`"),
            );
            return Err(self
                .diagnostics
                .report(error.help_option("give its place, as with", option)));
        }
        if !options.abilities().has_shared_bindings && self.has_view_at_binding_of(heap) {
            let text = format!(
                "wgpu does not support several types of descriptor where `{name}` is bound"
            );
            let error = Diagnostic::error(span, text);
            return Err(self.diagnostics.report(match options.bindings.heap {
                Some(HeapLayout::ByKind) => error.help("take one type of each kind from the heap"),
                _ => error.help_option("give each kind its own binding, as with", "heap = by_kind"),
            }));
        }
        let rule = layout::storage_of(object, options.layout_rules()).1;
        let mut view = Resource::heap_view(self.cx, heap, ty, object, span);
        view.is_format_named = format != view.format;
        view.format = format;
        view.slot = self.layout.heaps[heap.0].filter(|_| !is_native);
        if view.access() != Access::Read && self.is_ever_coherent(ty) {
            view.modifiers = Modifiers::GLOBALLYCOHERENT;
        }
        if let Some(rule) = rule {
            if self.types().summary(object.element).has_resources {
                return Err(self.diagnostics.error(span, "a buffer cannot hold a resource"));
            }
            self.check_storable(object.element, rule);
            view.buffer = Some((rule, layout::measure_buffer(&mut self.packer(rule), object).1));
        }
        let element = self.ty(ty);
        let array = self.b.module.types.intern(ir::Type::Array(element, None));
        let global = self.add_resource(&view, array)?;
        self.b.module.globals[global.index()].in_native_heap = is_native;
        self.externals.heaps.push((heap, view, global));
        Ok(global)
    }
}
