//! Whether what the host binds still serves the resources that a shader uses.
//!
//! Invariant: a resource may go or be renamed, but not move or appear where the host binds another.

use super::data::{Comparison, describe_type};
use super::fit::Fit;
use compiler_core::Traits;
use compiler_core::interface::{Binding, BindingKind as Kind, Count, DataType, Image, Interface};
use include_hlsl_bindgen::hlsl_name;

/// What WGSL declares about a binding, and so a layout of wgpu too.
const DECLARED: [(Traits, &str); 7] = [
    (Traits::DEPTH, "compared"),
    (Traits::READ, "read"),
    (Traits::WRITE, "written"),
    (Traits::ATOMIC, "changed atomically"),
    (Traits::SPLIT, "bound element by element"),
    (Traits::AS_STORAGE, "bound as a storage buffer"),
    (Traits::UNFILTERED.with(Traits::SAMPLES_DEPTH), "used with a texture that cannot be filtered"),
];

impl Comparison<'_> {
    /// As [`Self::types`], for what is bound.
    pub(super) fn resources(&mut self, old: &Kind, new: &Kind) -> bool {
        match (old, new) {
            (Kind::UniformBuffer(old), Kind::UniformBuffer(new)) => {
                self.structs(old, new);
                true
            }
            (Kind::StorageBuffer(old), Kind::StorageBuffer(new)) => {
                let may_stop_writing = old.writable && self.new.wgsl.is_empty();
                (new.raw || self.types(&old.content, &new.content))
                    && (old.writable == new.writable || may_stop_writing)
            }
            _ => describe(old) == describe(new),
        }
    }
}

fn place(binding: &Binding) -> (u32, u32) {
    (binding.set, binding.binding)
}

fn has_same_name(a: &Binding, b: &Binding) -> bool {
    a.name == b.name && (a.kind == Kind::Counter) == (b.kind == Kind::Counter)
}

impl Fit<'_> {
    pub(super) fn binding(&mut self, binding: &Binding, new: &Interface) {
        let owner = if binding.kind == Kind::Counter { "the counter of " } else { "" };
        let title = format!("{owner}`{}`", binding.name);
        let before = self.changes.len();
        match binding.is_in_heap() {
            true => self.heap_view(binding, new),
            false => self.declared(binding, new, &title),
        }
        match self.layout.stages_of(binding) {
            _ if self.changes.len() > before => {}
            Some(stages) => self.visible(&title, stages, new),
            None => self.change(format!("{title} now holds {}", describe(&binding.kind))),
        }
        if !new.wgsl.is_empty() {
            self.declaration_in_wgsl(binding, &title);
        }
    }

    fn declared(&mut self, binding: &Binding, new: &Interface, title: &str) {
        let all = || self.all.iter().flat_map(|old| old.bindings.iter().map(move |it| (old, it)));
        let mut candidates: Vec<_> = all().filter(|(_, old)| has_same_name(old, binding)).collect();
        if candidates.is_empty() {
            let is_gone = |old: &Binding| new.bindings.iter().all(|it| !has_same_name(it, old));
            candidates
                .extend(all().filter(|(_, old)| place(old) == place(binding) && is_gone(old)));
        }
        let compare = |(interface, old): (&Interface, &Binding)| {
            let mut comparison = Comparison::new(interface, new);
            let has_room = match (old.count, binding.count) {
                (Count::Array(old), Count::Array(new)) => old >= new,
                (old, new) => old == new,
            };
            let is_alike = comparison.resources(&old.kind, &binding.kind)
                && has_room
                && place(old) == place(binding);
            if !is_alike && comparison.changes.is_empty() {
                comparison.changes.insert(format!(
                    "{title} was {}, and is now {}",
                    describe_binding(old),
                    describe_binding(binding)
                ));
            }
            comparison.changes
        };
        self.best_of(&mut candidates.into_iter().map(compare), title);
    }

    /// The host fills a buffer of the heap with the struct of that name, if it knows one.
    fn heap_view(&mut self, view: &Binding, new: &Interface) {
        let all = self.all.iter().flat_map(|old| old.bindings.iter().map(move |it| (old, it)));
        let namesakes = all.filter(|(_, old)| {
            old.is_in_heap()
                && element(&old.kind).is_some()
                && element(&old.kind) == element(&view.kind)
        });
        let compare = |(interface, old): (&Interface, &Binding)| {
            let mut comparison = Comparison::new(interface, new);
            let is_alike = match (&old.kind, &view.kind) {
                (Kind::StorageBuffer(old), Kind::StorageBuffer(new)) => {
                    comparison.types(&old.content, &new.content)
                }
                (old, new) => comparison.resources(old, new),
            };
            if !is_alike && comparison.changes.is_empty() {
                comparison.changes.insert(format!(
                    "`{}` had {}, and now has {}",
                    view.name,
                    describe(&old.kind),
                    describe(&view.kind)
                ));
            }
            comparison.changes
        };
        self.changes
            .extend(namesakes.map(compare).min_by_key(|changes| changes.len()).unwrap_or_default());
    }

    fn declaration_in_wgsl(&mut self, binding: &Binding, title: &str) {
        let olds = || {
            self.all.iter().flat_map(|old| &old.bindings).filter(|old| place(old) == place(binding))
        };
        let had = olds().fold(Traits::default(), |all, old| all.with(old.traits));
        let is_sampled =
            |it: &Binding| describe_kind(&it.kind).1.is_some_and(|image| image.sampled);
        let sampled = (is_sampled(binding) && !olds().any(is_sampled)).then_some("sampled");
        let gained =
            DECLARED.iter().filter(|it| binding.traits.has(it.0) && !had.has(it.0)).map(|it| it.1);
        self.changes.extend(gained.chain(sampled).map(|what| format!("{title} is now {what}")));
    }
}

/// Whether a buffer is uniform, and the name of the struct in it.
fn element(kind: &Kind) -> Option<(bool, &str)> {
    match kind {
        Kind::UniformBuffer(ty) => Some((true, &ty.name)),
        Kind::StorageBuffer(buffer) => match &buffer.content {
            DataType::Array(array) => match &array.element {
                DataType::Struct(ty) => Some((false, &ty.name)),
                _ => None,
            },
            _ => None,
        },
        _ => None,
    }
}

fn describe_binding(binding: &Binding) -> String {
    let count = match binding.count {
        Count::One => String::new(),
        Count::Array(length) => format!("{length} of "),
        Count::Unbounded => "any number of ".into(),
    };
    format!(
        "{count}{} at set {}, binding {}",
        describe(&binding.kind),
        binding.set,
        binding.binding
    )
}

fn describe(kind: &Kind) -> String {
    let (kind, image) = describe_kind(kind);
    kind + &image.map(describe_image).unwrap_or_default()
}

fn describe_kind(kind: &Kind) -> (String, Option<&Image>) {
    match kind {
        Kind::UniformBuffer(ty) => (format!("a constant buffer of `{}`", ty.name), None),
        Kind::StorageBuffer(it) => {
            let access = if it.writable { "writable" } else { "read-only" };
            (format!("a {access} buffer of {}", describe_type(&it.content)), None)
        }
        Kind::SampledImage(it) => ("a texture".into(), Some(it)),
        Kind::StorageImage(it) => ("a writable texture".into(), Some(it)),
        Kind::CombinedImageSampler(it) => ("a texture with a sampler".into(), Some(it)),
        Kind::UniformTexelBuffer(it) => ("a texel buffer".into(), Some(it)),
        Kind::StorageTexelBuffer(it) => ("a writable texel buffer".into(), Some(it)),
        Kind::InputAttachment(it, index) => (format!("input attachment {index}"), Some(it)),
        Kind::Counter => ("a counter".into(), None),
        Kind::Sampler => ("a sampler".into(), None),
        Kind::ComparisonSampler => ("a comparison sampler".into(), None),
        _ => ("an acceleration structure".into(), None),
    }
}

fn describe_image(image: &Image) -> String {
    let mut words =
        vec![format!("{:?}", image.dimension), hlsl_name(&DataType::Scalar(image.scalar))];
    words.extend(image.arrayed.then(|| "layered".into()));
    words.extend(image.multisampled.then(|| "multisampled".into()));
    words.extend(image.format.map(|format| format.to_string()));
    format!(" ({})", words.join(", "))
}
