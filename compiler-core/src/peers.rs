//! What the shaders of one pipeline must agree on in WGSL, where a declaration says how it is used.
//!
//! Invariant: a shader that is compiled again with its [`Peers`] only gains traits, so once is enough.

use crate::interface::{Interface, Interpolation};
use crate::ops::ScalarType;
use crate::{Slot, Stage};

/// What WGSL's declaration of a binding says besides its kind, as a set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traits(pub(crate) u16);

impl Traits {
    /// A texture that some shader compares.
    pub const DEPTH: Self = Self(1);
    /// A storage texture that some shader reads.
    pub const READ: Self = Self(1 << 1);
    /// A storage texture that some shader writes.
    pub const WRITE: Self = Self(1 << 2);
    /// A storage texture that some shader changes atomically.
    pub const ATOMIC: Self = Self(1 << 3);
    /// A video frame.
    pub const EXTERNAL: Self = Self(1 << 4);
    /// A storage texture that names no format, so that the host may choose another.
    pub const OPEN_FORMAT: Self = Self(1 << 5);
    /// A uniform buffer in use.
    pub const UNIFORM: Self = Self(1 << 6);
    /// An array in use that has no room to be split.
    pub const WHOLE_ARRAY: Self = Self(1 << 7);
    /// An array whose elements are at [`Slot::of_element`].
    pub const SPLIT: Self = Self(1 << 8);
    /// A uniform buffer that is bound as a storage buffer.
    pub const AS_STORAGE: Self = Self(1 << 9);
    /// A sampler that must not filter, because it gathers integers.
    pub const UNFILTERED: Self = Self(1 << 10);
    /// A sampler that must not filter in a browser, because it samples depths without comparing.
    pub const SAMPLES_DEPTH: Self = Self(1 << 11);

    /// Those that say that some shader changes a storage texture.
    pub(crate) const CHANGED: Self = Self::WRITE.with(Self::ATOMIC);
    /// Those that one shader's use gives to the declarations of all.
    pub(crate) const SHARED: Self = Self::DEPTH.with(Self::READ).with(Self::CHANGED);

    /// Whether it has any of these.
    pub const fn has(self, any_of: Self) -> bool {
        self.0 & any_of.0 != 0
    }

    /// The union.
    #[must_use]
    pub const fn with(self, more: Self) -> Self {
        Self(self.0 | more.0)
    }

    pub(crate) fn add_if(&mut self, condition: bool, more: Self) {
        if condition {
            *self = self.with(more);
        }
    }
}

/// The most elements of an array that is split, which is what every browser can bind.
const SPLIT_LENGTH: u32 = 16;
/// The later elements of split arrays lie above the registers that `apart` numbers, and below the
/// bindings of checked shaders.
const SPLIT_BINDINGS: std::ops::Range<u32> = 400..998;

impl Slot {
    /// The group that holds the push constants in a browser.
    pub const PUSH_CONSTANTS: Self = Self { set: 3, binding: 0 };

    /// Where an element of the array at this slot is, if the array is split.
    pub fn of_element(self, index: u32) -> Option<Self> {
        // Each class of register has room for its first nine.
        let (class, number) = (self.binding / 100, self.binding % 100);
        let row = match class {
            _ if index == 0 => return Some(self),
            0..4 if number < 9 && index < SPLIT_LENGTH => class * 9 + number,
            _ => return None,
        };
        Some(Self { binding: SPLIT_BINDINGS.start + row * SPLIT_LENGTH + index, ..self })
    }

    /// The comment before the format of a storage texture here, if the host may replace that.
    pub fn format_marker(self) -> String {
        format!("/* {}:{} */ ", self.set, self.binding)
    }

    /// Whether an array of `length` at this slot has room to be split.
    pub fn can_split(self, length: u32) -> bool {
        self.of_element(length.saturating_sub(1)).is_some()
    }
}

/// What the other shaders of a pipeline declare.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Peers {
    pub(crate) bindings: Vec<(Slot, Traits)>,
    /// Those of the pixel shaders' inputs.
    pub(crate) interpolations: Vec<Interpolation>,
    /// Whether one shader feeds them all.
    pub(crate) has_one_source: bool,
    /// The id and type of each specialization constant.
    pub(crate) constants: Vec<(u32, ScalarType)>,
}

impl Peers {
    /// The traits that a binding has from others.
    pub(crate) fn shared(&self, slot: Slot) -> Traits {
        let found = self.bindings.iter().filter(|it| it.0 == slot);
        Traits(found.fold(0, |all, it| all | it.1.0) & Traits::SHARED.0)
    }

    pub(crate) fn set_has(&self, set: u32, any_of: Traits) -> bool {
        self.bindings.iter().any(|(slot, traits)| slot.set == set && traits.has(any_of))
    }

    /// The arguments of `@interpolate` for an output that has `own`, unless its readers disagree.
    pub(crate) fn interpolation<'a>(&'a self, own: &'a Interpolation) -> Option<&'a str> {
        let meets = |it: &&Interpolation| {
            it.location == own.location && (self.has_one_source || it.semantic == own.semantic)
        };
        let mut readers = self
            .interpolations
            .iter()
            .filter(meets)
            .map(|it| it.arguments.as_str())
            .filter(|&it| it != "per_vertex");
        match readers.next() {
            Some(first) if readers.all(|it| it == first) => Some(first),
            Some(_) if self.has_one_source => None,
            _ => Some(&own.arguments),
        }
    }

    /// What these shaders, which share their layouts, declare together.
    pub fn of<'a>(interfaces: impl IntoIterator<Item = &'a Interface>) -> Self {
        let (mut peers, mut sources) = (Self::default(), Vec::new());
        for interface in interfaces {
            let used =
                interface.bindings.iter().filter(|it| it.used && it.traits != Traits::default());
            add_new(
                &mut peers.bindings,
                used.map(|it| (Slot { set: it.set, binding: it.binding }, it.traits)),
            );
            for constant in &interface.spec_constants {
                let is_new = peers.constants.iter().all(|it| it.0 != constant.id);
                peers.constants.extend(is_new.then_some((constant.id, constant.scalar)));
            }
            for (entry, wgsl) in interface.entry_points.iter().zip(&interface.wgsl) {
                match entry.stage {
                    Stage::Pixel => {
                        add_new(&mut peers.interpolations, wgsl.interpolations.iter().cloned())
                    }
                    Stage::Vertex | Stage::Mesh => add_new(&mut sources, [&entry.declared_at]),
                    _ => {}
                }
            }
        }
        Self { has_one_source: sources.len() == 1, ..peers }
    }

    /// Takes on what `others` declare in these sets, as those of a header that both include.
    pub fn share_sets(&mut self, others: &Self, sets: &[u32]) {
        add_new(
            &mut self.bindings,
            others.bindings.iter().copied().filter(|it| sets.contains(&it.0.set)),
        );
    }

    /// Takes on all that `others` have put into layouts and constants.
    pub fn share_layouts(&mut self, others: &Self) {
        add_new(&mut self.bindings, others.bindings.iter().copied());
        add_new(&mut self.constants, others.constants.iter().copied());
    }

    /// Whether a shader would be declared otherwise, if it were compiled with these.
    pub fn would_change(&self, interface: &Interface) -> bool {
        let binding_changes = interface.bindings.iter().filter(|it| it.used).any(|it| {
            let (own, shared) = (it.traits, self.shared(Slot { set: it.set, binding: it.binding }));
            let is_splittable = it.count != crate::interface::Count::One
                && !own.has(Traits::WHOLE_ARRAY.with(Traits::SPLIT));
            own.with(shared) != own
                || is_splittable && self.set_has(it.set, Traits::UNIFORM)
                || own.has(Traits::UNIFORM)
                    && !own.has(Traits::AS_STORAGE)
                    && self.set_has(it.set, Traits::WHOLE_ARRAY)
        });
        let entry_changes =
            interface.entry_points.iter().zip(&interface.wgsl).any(|(entry, wgsl)| {
                let differs = |own: &Interpolation| self.interpolation(own) != Some(&own.arguments);
                self.constants.iter().any(|it| wgsl.constants.iter().all(|own| own.0 != it.0))
                    || entry.stage != Stage::Pixel && wgsl.interpolations.iter().any(differs)
            });
        binding_changes || entry_changes
    }
}

fn add_new<T: PartialEq>(all: &mut Vec<T>, more: impl IntoIterator<Item = T>) {
    for item in more {
        if !all.contains(&item) {
            all.push(item);
        }
    }
}

#[test]
fn elements_of_split_arrays_have_bindings_of_their_own() {
    let arrays = (0..1000).map(|binding| Slot { set: 0, binding }).filter(|it| it.can_split(2));
    let elements = arrays.flat_map(|array| (0..).map_while(move |index| array.of_element(index)));
    let mut bindings: Vec<_> = elements.map(|slot| slot.binding).collect();
    bindings.sort_unstable();
    assert_eq!(bindings.len(), 36 * 16);
    assert!(bindings.windows(2).all(|pair| pair[0] < pair[1] && pair[1] < SPLIT_BINDINGS.end));
}
