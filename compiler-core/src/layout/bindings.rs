//! Gives each descriptor its set and binding.
//!
//! Invariant: `vk::binding` comes first, then `register`, then the first free numbers in the order
//! of the declarations, as in DXC.

use super::{Content, Layout, Resource};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::hash::HashMap;
use crate::ops::AddressSpace;
use crate::sema::Checked;
use crate::sema::tree::{AttributeKind, Variable};
use crate::sema::types::{Access, ObjectKind, Type};
use crate::{BindingOptions, HeapLayout, Register, RegisterClass, RegisterNumbering, Slot};
use std::ops::Range;

/// The distance between the classes of register when they are numbered apart.
const CLASS_SPACING: u32 = 100;
/// Where the counters of `u` registers start when the classes are numbered apart.
const FIRST_COUNTER: u32 = 4 * CLASS_SPACING;

/// The resources of one declaration, which get neighbouring bindings.
#[derive(Clone)]
pub(super) struct Request<'a> {
    /// `None` for `$Globals`.
    pub variable: Option<&'a Variable>,
    pub resources: Range<usize>,
}

/// The bindings that are taken.
#[derive(Clone, Default)]
pub(crate) struct Slots {
    /// Each set's runs of bindings, sorted and apart from one another.
    sets: HashMap<u32, Vec<Range<u32>>>,
}

impl Slots {
    pub(crate) fn take(&mut self, slot: Slot, count: u32) {
        let runs = self.sets.entry(slot.set).or_default();
        let mut run = slot.binding..slot.binding.saturating_add(count);
        let first = runs.partition_point(|other| other.end < run.start);
        let last = runs.partition_point(|other| other.start <= run.end);
        for other in runs.drain(first..last) {
            run = run.start.min(other.start)..run.end.max(other.end);
        }
        runs.insert(first, run);
    }

    pub(crate) fn release(&mut self, slot: Slot) {
        let Some(runs) = self.sets.get_mut(&slot.set) else { return };
        if let Some(at) = runs.iter().position(|run| run.contains(&slot.binding)) {
            let parts = [runs[at].start..slot.binding, slot.binding + 1..runs[at].end];
            runs.splice(at..=at, parts.into_iter().filter(|part| !part.is_empty()));
        }
    }

    fn is_taken(&self, slot: Slot) -> bool {
        self.sets
            .get(&slot.set)
            .is_some_and(|runs| runs.iter().any(|run| run.contains(&slot.binding)))
    }

    /// Takes the first `count` free neighbours from `start` on.
    pub(crate) fn take_free(&mut self, mut start: Slot, count: u32) -> Slot {
        for run in self.sets.get(&start.set).into_iter().flatten() {
            if run.start < start.binding.saturating_add(count) && start.binding < run.end {
                start.binding = run.end;
            }
        }
        self.take(start, count);
        start
    }
}

/// How a declaration came by its binding, which decides whether it may share it.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Attribute,
    Register(Register),
    Other,
}

struct Binder<'a> {
    cx: Checked<'a>,
    options: &'a BindingOptions,
    layout: &'a mut Layout,
    diagnostics: &'a mut Diagnostics,
    origins: Vec<Origin>,
    /// The declarations whose place another has, with that place.
    displaced: Vec<(Request<'a>, Slot)>,
    /// Whether an array uses up a number for each element, as it does in DXC once any is flattened.
    count_elements: bool,
}

pub(super) fn assign(
    cx: Checked,
    layout: &mut Layout,
    requests: &[Request],
    diagnostics: &mut Diagnostics,
) -> Result<()> {
    let (options, types) = (&cx.options.bindings, &cx.program.types);
    let is_struct = |variable: &Variable| types.as_struct(types.innermost(variable.ty)).is_some();
    let count_elements =
        options.flatten_arrays || requests.iter().filter_map(|it| it.variable).any(is_struct);
    let origins = vec![Origin::Other; layout.resources.len()];
    layout.heaps = vec![options.resource_heap, options.sampler_heap, options.counter_heap];
    layout.heaps.iter().flatten().for_each(|&slot| layout.taken.take(slot, 1));
    let mut binder =
        Binder { cx, options, layout, diagnostics, origins, displaced: Vec::new(), count_elements };
    let requests = || requests.iter().filter(|request| !request.resources.is_empty());
    requests().for_each(|request| binder.explicit(request));
    for (request, slot) in std::mem::take(&mut binder.displaced) {
        binder.place_from(&request, slot);
    }
    requests().for_each(|request| binder.implicit(request));
    if options.numbering == RegisterNumbering::Apart {
        requests().for_each(|request| binder.reserve_counters(request));
    }
    if options.numbering == RegisterNumbering::Apart || options.heap == Some(HeapLayout::ByKind) {
        super::heaps::reserve(cx, &mut binder.layout.heaps, &mut binder.layout.taken);
    }
    if !options.allow_collisions {
        binder.report_collisions();
    }
    diagnostics.check()
}

impl<'a> Binder<'a> {
    fn register(&self, request: &Request) -> Option<Register> {
        let note = request.variable?.notes.as_ref()?.register?;
        let (letter, number) = note.slot?;
        let class = match letter {
            b'b' => RegisterClass::B,
            b't' => RegisterClass::T,
            b's' => RegisterClass::S,
            b'u' => RegisterClass::U,
            _ => self.implied_class(request),
        };
        Some(Register { class, number, space: note.space.unwrap_or(self.options.default_set) })
    }

    fn implied_class(&self, request: &Request) -> RegisterClass {
        let resource = &self.layout.resources[request.resources.start];
        match resource.object().map(|object| object.kind) {
            Some(ObjectKind::Sampler | ObjectKind::ComparisonSampler) => RegisterClass::S,
            _ if resource.space == AddressSpace::Uniform => RegisterClass::B,
            Some(kind) if kind.access() != Access::Read => RegisterClass::U,
            _ => RegisterClass::T,
        }
    }

    fn set(&self, request: &Request) -> u32 {
        let named = request.variable.and_then(|variable| {
            match variable.attribute(AttributeKind::Binding) {
                Some(attribute) => attribute.int(1),
                None => variable.notes.as_ref()?.register?.space,
            }
        });
        named.unwrap_or(self.options.default_set)
    }

    fn shift(&self, request: &Request, class: RegisterClass, set: u32) -> u32 {
        // A combined sampler follows its texture.
        let is_combined = self.layout.resources[request.resources.start].combined;
        let class = if is_combined && class == RegisterClass::S { RegisterClass::T } else { class };
        let mut shifts = self.options.shifts.iter();
        match shifts.rfind(|shift| shift.class == class && shift.space.is_none_or(|it| it == set)) {
            Some(shift) => shift.amount,
            None if self.options.numbering == RegisterNumbering::Apart => {
                class as u32 * CLASS_SPACING
            }
            None => 0,
        }
    }

    /// The binding numbers that a resource uses up.
    fn width(&self, resource: &Resource) -> u32 {
        let (mut width, types) = (1u32, &self.cx.program.types);
        if let (true, Content::Object(mut ty, _)) = (self.count_elements, resource.content.clone())
        {
            while let Type::Array(element, length) = types.get(ty) {
                (width, ty) = (width.saturating_mul(length.unwrap_or(1)), element);
            }
        }
        width
    }

    fn total_width(&self, request: &Request) -> u32 {
        let resources = &self.layout.resources[request.resources.clone()];
        resources.iter().map(|resource| self.width(resource)).fold(0, u32::saturating_add)
    }

    fn place(&mut self, request: &Request, mut slot: Slot, origin: Origin) {
        let width = self.total_width(request);
        if slot.binding.checked_add(width).is_none() {
            let resource = &self.layout.resources[request.resources.start];
            self.diagnostics
                .error(resource.span, format!("the binding of `{}` is too large", resource.name));
        }
        self.layout.taken.take(slot, width);
        for index in request.resources.clone() {
            (self.layout.resources[index].slot, self.origins[index]) = (Some(slot), origin);
            slot.binding = slot.binding.saturating_add(self.width(&self.layout.resources[index]));
        }
    }

    /// wgpu lets no two resources share a binding, so there the later one takes the next free one.
    fn claim(&mut self, request: &Request<'a>, slot: Slot, origin: Origin) {
        if !self.cx.options.abilities().has_shared_bindings && self.layout.taken.is_taken(slot) {
            self.displaced.push((request.clone(), slot));
        } else {
            self.place(request, slot, origin);
        }
    }

    fn place_from(&mut self, request: &Request, start: Slot) {
        let width = self.total_width(request);
        let slot = self.layout.taken.take_free(start, width);
        self.place(request, slot, Origin::Other);
    }

    fn explicit(&mut self, request: &Request<'a>) {
        let set = self.set(request);
        let number = |kind| request.variable?.attribute(kind)?.int(0);
        if !self.options.registers.is_empty() {
            self.mapped(request);
        } else if let Some(binding) = number(AttributeKind::Binding) {
            self.claim(request, Slot { set, binding }, Origin::Attribute);
        } else if let Some(register) = self.register(request) {
            let binding = register.number.saturating_add(self.shift(request, register.class, set));
            self.claim(request, Slot { set, binding }, Origin::Register(register));
        } else if let (None, Some(mut slot)) = (request.variable, self.options.globals) {
            slot.binding = slot.binding.saturating_add(self.implicit_shift(request, slot.set));
            self.place(request, slot, Origin::Other);
        }
        let first = &mut self.layout.resources[request.resources.start];
        if let Some(binding) = number(AttributeKind::CounterBinding).filter(|_| first.has_counter())
        {
            let slot = Slot { set: first.slot.map_or(set, |slot| slot.set), binding };
            first.counter = Some(slot);
            self.layout.taken.take(slot, 1);
        }
    }

    /// Places a declaration when the options list the place of every register.
    fn mapped(&mut self, request: &Request) {
        let register = self.register(request);
        let listed =
            self.options.registers.iter().rfind(|row| Some(row.0) == register).map(|row| row.1);
        if let Some(slot) = if request.variable.is_some() { listed } else { self.options.globals } {
            return self.place(request, slot, register.map_or(Origin::Other, Origin::Register));
        }
        let listed = "bind_registers = { t0 = (0, 4) }";
        let (help, option) = match (request.variable, register) {
            (None, _) => ("give its place, as with", "globals_binding = (0, 9)"),
            (_, None) => ("give it a `register`, and list that, as with", listed),
            (_, Some(_)) => ("list its register, as with", listed),
        };
        let resource = &self.layout.resources[request.resources.start];
        let text = format!("the options place every register, but not `{}`", resource.name);
        self.diagnostics.report(Diagnostic::error(resource.span, text).help_option(help, option));
    }

    fn implicit_shift(&self, request: &Request, set: u32) -> u32 {
        if self.options.shift_implicit {
            self.shift(request, self.implied_class(request), set)
        } else {
            0
        }
    }

    fn implicit(&mut self, request: &Request) {
        if self.layout.resources[request.resources.start].slot.is_none() {
            let set = self.set(request);
            let start = Slot { set, binding: self.implicit_shift(request, set) };
            self.place_from(request, start);
        }
        // Under DXC's numbering, other counters take a number only once code uses them.
        if self.options.numbering == RegisterNumbering::Plain {
            for index in request.resources.clone() {
                if self.layout.resources[index].always_has_counter() {
                    self.reserve_counter(index, 0);
                }
            }
        }
    }

    fn reserve_counter(&mut self, index: usize, start: u32) {
        let Layout { resources, taken, .. } = &mut *self.layout;
        let resource = &mut resources[index];
        if let (Some(slot), None, true) = (resource.slot, resource.counter, resource.has_counter())
        {
            resource.counter = Some(taken.take_free(Slot { set: slot.set, binding: start }, 1));
        }
    }

    /// Numbers counters whether or not code uses them, so that all entry points agree.
    fn reserve_counters(&mut self, request: &Request) {
        for index in request.resources.clone() {
            let start = match self.origins[index] {
                Origin::Register(register) => FIRST_COUNTER.saturating_add(register.number),
                _ => 0,
            };
            self.reserve_counter(index, start);
        }
    }

    fn report_collisions(&mut self) {
        let mut owners: HashMap<Slot, (usize, Origin)> = HashMap::default();
        for (index, resource) in self.layout.resources.iter().enumerate() {
            for (slot, origin) in
                [(resource.slot, self.origins[index]), (resource.counter, Origin::Other)]
            {
                let Some(slot) = slot else { continue };
                let Some(&(other, other_origin)) = owners.get(&slot) else {
                    owners.insert(slot, (index, origin));
                    continue;
                };
                let other = &self.layout.resources[other];
                let is_alias = origin == other_origin && origin != Origin::Other;
                if !(is_alias || (resource.combined && other.combined)) {
                    self.diagnostics.report(collision(other, resource, slot));
                }
            }
        }
    }
}

fn collision(first: &Resource, second: &Resource, slot: Slot) -> Diagnostic {
    let name = |resource: &Resource| {
        let part = if resource.counter == Some(slot) { "the counter of " } else { "" };
        format!("{part}`{}`", resource.name)
    };
    let Slot { set, binding } = slot;
    let text =
        format!("{} and {} both have binding {binding} in set {set}", name(first), name(second));
    Diagnostic::error(second.span, text)
        .label(first.span, "the other one")
        .help("move one of them, or give both this `[[vk::binding]]` if they are meant to share it")
}
