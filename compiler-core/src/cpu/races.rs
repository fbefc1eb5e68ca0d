//! Finds accesses to one place that no barrier orders.
//!
//! In a group, an access is ordered before those that follow a fence for its memory and a wait. It is
//! ordered before another group's if a device-wide fence and an atomic operation follow it, and that
//! group has made an atomic operation too.
//!
//! Invariant: a place remembers its last write, and reads of two threads. So if any read races with a
//! write, one of those two does.

use super::faults::Kind;
use super::group::Machine;
use super::memory::Place;
use super::pointers::Object;
use crate::Stage;
use crate::hash::HashMap;
use crate::ir::{Barrier, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Manner {
    Read,
    Write,
    /// A write of the value that is there.
    Rewrite,
    Atomic,
}

impl Manner {
    fn noun(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write | Self::Rewrite => "write",
            Self::Atomic => "atomic update",
        }
    }

    /// What it is if the access leaves the value as it was, or not.
    #[inline(always)]
    pub(super) fn given(self, is_same: bool) -> Self {
        if self == Self::Write && is_same { Self::Rewrite } else { self }
    }

    #[inline(always)]
    fn conflicts_with(self, earlier: Self) -> bool {
        use Manner::*;
        !matches!((self, earlier), (Read, Read) | (Atomic, Atomic) | (Rewrite, Write | Rewrite))
    }
}

/// Numbers values from 1.
pub(super) struct Interner<T> {
    values: Vec<T>,
    numbers: HashMap<T, u32>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { values: Vec::new(), numbers: HashMap::default() }
    }
}

impl<T: Copy + Eq + std::hash::Hash> Interner<T> {
    pub(super) fn number(&mut self, value: T) -> u32 {
        *self.numbers.entry(value).or_insert_with(|| {
            self.values.push(value);
            self.values.len() as u32
        })
    }

    #[inline(always)]
    pub(super) fn get(&self, number: u32) -> Option<T> {
        self.values.get((number as usize).wrapping_sub(1)).copied()
    }
}

/// When and where threads access memory.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Event {
    time: u32,
    site: u32,
    stack: u32,
}

/// The default stands for none.
#[derive(Clone, Copy, Default)]
struct Access {
    /// The group, and in the low ten bits the thread.
    who: u32,
    /// The number of the event, and in the low two bits the manner.
    what: u32,
}

impl Access {
    #[inline(always)]
    fn group(self) -> u32 {
        self.who >> 10
    }

    fn thread(self) -> usize {
        self.who as usize % 1024
    }

    #[inline(always)]
    fn manner(self) -> Manner {
        [Manner::Read, Manner::Write, Manner::Rewrite, Manner::Atomic][self.what as usize % 4]
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct History {
    write: Access,
    reads: [Access; 2],
}

/// Counts the barriers of a group. Pairs are of buffers and of shared memory.
#[derive(Default)]
pub(super) struct Clock {
    group: u32,
    now: u32,
    /// The last times that a fence has followed, and that a wait has followed too.
    fenced: [u32; 2],
    ordered: [u32; 2],
    fenced_for_device: u32,
    /// Whether the group has made an atomic operation on a buffer.
    pub has_acquired: bool,
    /// By group, the last time whose accesses it has passed on to others.
    released: HashMap<u32, u32>,
    events: Interner<Event>,
    /// That of the current instruction.
    event: u32,
}

impl Clock {
    pub(super) fn start_group(&mut self, group: u32) {
        let Self { released, events, .. } = std::mem::take(self);
        *self = Self { group, now: 1, released, events, ..Self::default() };
    }

    pub(super) fn pass(&mut self, barrier: Barrier) {
        for (fenced, is_covered) in
            self.fenced.iter_mut().zip([barrier.resources, barrier.groupshared])
        {
            *fenced = if is_covered { self.now } else { *fenced };
        }
        if barrier.resources && barrier.device_wide {
            self.fenced_for_device = self.now;
        }
        if barrier.waits {
            self.ordered = self.fenced;
        }
        self.now = self.now.saturating_add(1);
    }

    pub(super) fn synchronize(&mut self) {
        self.has_acquired = true;
        if self.fenced_for_device > 0 {
            self.released.insert(self.group, self.fenced_for_device);
        }
    }

    /// Says which instruction the following accesses belong to.
    pub(super) fn start_event(&mut self, site: u32, stack: u32) {
        self.event = self.events.number(Event { time: self.now, site, stack });
    }

    #[inline(always)]
    fn event_of(&self, access: Access) -> Event {
        self.events.get(access.what / 4).unwrap_or_default()
    }

    #[inline(always)]
    fn orders(&self, earlier: Access, later: Access, is_shared: bool) -> bool {
        if earlier.what == 0 || earlier.who == later.who {
            return true;
        }
        let time = self.event_of(earlier).time;
        match earlier.group() == self.group {
            true => time <= self.ordered[usize::from(is_shared)],
            false => {
                self.has_acquired
                    && self.released.get(&earlier.group()).is_some_and(|&it| time <= it)
            }
        }
    }

    /// Adds an access to a history, and gives one that it races with.
    #[inline(always)]
    pub(super) fn record(
        &self,
        history: &mut History,
        thread: usize,
        manner: Manner,
        is_shared: bool,
    ) -> Option<Rival> {
        let access =
            Access { who: self.group << 10 | thread as u32, what: self.event << 2 | manner as u32 };
        let History { write, reads } = *history;
        let is_ordered = |earlier| self.orders(earlier, access, is_shared);
        let rival = (manner.conflicts_with(write.manner()) && !is_ordered(write)).then_some(write);
        if manner == Manner::Read {
            history.reads[usize::from(!is_ordered(reads[0]))] = access;
            return rival.map(Rival);
        }
        history.write = access;
        rival.or_else(|| reads.into_iter().find(|&read| !is_ordered(read))).map(Rival)
    }
}

/// An earlier access that nothing orders before the current one.
pub(super) struct Rival(Access);

impl History {
    /// Notes that the place has been looked at, by no access.
    #[inline(always)]
    pub(super) fn glance(&mut self) {
        self.reads[1].who |= u32::from(self.reads[1].what == 0);
    }

    pub(super) fn is_written(&self) -> bool {
        self.write.what != 0
    }

    /// Whether one has a write, and the other any access.
    pub(super) fn meets(&self, other: &Self) -> bool {
        let is_used = |it: &Self| it.is_written() || it.reads[0].what != 0 || it.reads[1].who != 0;
        self.is_written() && is_used(other) || other.is_written() && is_used(self)
    }
}

impl Machine<'_, '_> {
    #[cold]
    pub(super) fn report_race(&mut self, place: Place, manner: Manner, Rival(rival): Rival) {
        let (event, how) = (self.clock.event_of(rival), rival.manner());
        self.report(Kind::Race(event.site), |it| {
            let (own, other) = (
                it.thread_name(it.group, place.thread),
                it.thread_name(rival.group(), rival.thread()),
            );
            let (noun, name, rivals) = (manner.noun(), it.place_name(place), how.noun());
            let article = if how == Manner::Atomic { "an" } else { "a" };
            let mut fault = it.fault(format!(
                "{noun} of {name} by {own} races with {article} {rivals} by {other}"
            ));
            fault.notes.push((it.location(event.site), format!("the {rivals}")));
            fault.notes.extend(it.calls(event.stack));
            fault.help = match place.object {
                _ if it.kernel.module.entry_points[0].stage == Stage::Pixel => None,
                Object::Shared(_) => Some("put GroupMemoryBarrierWithGroupSync() between them"),
                _ if rival.group() == it.group => {
                    Some("put DeviceMemoryBarrierWithGroupSync() between them")
                }
                _ => {
                    Some("groups run in any order, so use an atomic operation or a second dispatch")
                }
            };
            fault
        });
    }

    /// Such as `tile[1][2].color`, or `byte 8 of output`.
    fn place_name(&self, Place { object, mut offset, .. }: Place) -> String {
        let (kernel, types) = (self.kernel, &self.kernel.module.types);
        let global = match object {
            Object::Shared(index) => &kernel.module.globals[index],
            Object::Buffer(index) => {
                return format!("byte {offset} of {}", self.buffers[index].name);
            }
            _ => return String::new(),
        };
        let (mut name, mut ty) = (global.name.clone(), global.ty);
        while let Some(count) = types.part_count(ty) {
            let index =
                (0..count).rfind(|&index| kernel.start_of(ty, index) <= offset).unwrap_or(0);
            name += &match types.get(ty) {
                Type::Struct(id) => {
                    format!(".{}", types.structs[id.index()].members[index as usize].name)
                }
                Type::Vector(..) => format!(".{}", ["x", "y", "z", "w"][index as usize]),
                _ => format!("[{index}]"),
            };
            (offset, ty) = (offset - kernel.start_of(ty, index), types.part(ty, index));
        }
        name
    }
}
