//! Finds accesses to one place that no barrier orders.
//!
//! In a group, an access is ordered before those that follow a fence for its memory and a wait. It is
//! ordered before another group's if a device-wide fence and an atomic operation follow it, and that
//! group has made an atomic operation too.
//!
//! Invariant: a place remembers its last write, and other accesses of two threads. So if any access races
//! with a new one, one of those three does.

use super::faults::Kind;
use super::group::Machine;
use super::memory::Place;
use super::pointers::Object;
use crate::Stage;
use crate::hash::HashMap;
use crate::ir::{Barrier, Type};

const THREAD_BITS: u32 = 10;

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
pub(super) struct Access {
    /// The thread, and above it the group. Shared memory has only one, so there it is the time.
    who: u32,
    /// The number of the event, and in the low two bits the manner.
    what: u32,
}

impl Access {
    #[inline(always)]
    fn high(self) -> u32 {
        self.who >> THREAD_BITS
    }

    #[inline(always)]
    fn thread(self) -> usize {
        self.who as usize % (1 << THREAD_BITS)
    }

    #[inline(always)]
    fn manner(self) -> Manner {
        match self.what % 4 {
            0 => Manner::Read,
            1 => Manner::Write,
            2 => Manner::Rewrite,
            _ => Manner::Atomic,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct History {
    write: Access,
    /// Reads. The second may be an earlier write that the last one does not stand for.
    others: [Access; 2],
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
    pub(super) fn in_shared_memory(&self) -> Now<impl Fn(Access, Access) -> bool + Copy + use<>> {
        let (last, ordered) = (u32::MAX >> THREAD_BITS, self.ordered[1]);
        let orders = move |earlier: Access, later: Access| {
            earlier.high() <= ordered || earlier.thread() == later.thread()
        };
        Now { high: self.now.min(last), event: self.event, orders }
    }

    #[inline(always)]
    pub(super) fn in_buffers(&self) -> Now<impl Fn(Access, Access) -> bool + Copy> {
        let orders = |earlier: Access, later: Access| match earlier.high() == self.group {
            _ if earlier.what == 0 || earlier.who == later.who => true,
            true => self.event_of(earlier).time <= self.ordered[0],
            false => {
                self.has_acquired
                    && self
                        .released
                        .get(&earlier.high())
                        .is_some_and(|&it| self.event_of(earlier).time <= it)
            }
        };
        Now { high: self.group, event: self.event, orders }
    }
}

/// What the accesses of one instruction to one kind of memory need of the clock.
#[derive(Clone, Copy)]
pub(super) struct Now<Orders> {
    high: u32,
    event: u32,
    orders: Orders,
}

impl<Orders: Fn(Access, Access) -> bool> Now<Orders> {
    /// Adds an access to a history, and gives one that it races with.
    #[inline(always)]
    pub(super) fn record(
        &self,
        history: &mut History,
        thread: usize,
        manner: Manner,
    ) -> Option<Access> {
        let access = Access {
            who: self.high << THREAD_BITS | thread as u32,
            what: self.event << 2 | manner as u32,
        };
        let History { write, others: [first, second] } = *history;
        let is_loose = |earlier| !(self.orders)(earlier, access);
        let races = |earlier: Access| manner.conflicts_with(earlier.manner()) && is_loose(earlier);
        if manner != Manner::Read {
            history.write = access;
            // An atomic update does not stand for a plain write, with which more accesses race.
            let is_weaker = manner == Manner::Atomic && write.manner() != Manner::Atomic;
            history.others[1] = if is_weaker || is_loose(write) { write } else { second };
        } else {
            // Which is stored must not decide the address, or every later load would wait for it.
            history.others = if is_loose(first) { [first, access] } else { [access, second] };
        }
        match () {
            () if races(write) => Some(write),
            () if manner != Manner::Read && is_loose(first) => Some(first),
            () if races(second) => Some(second),
            () => None,
        }
    }
}

impl History {
    /// Notes that the place has been looked at, by no access.
    #[inline(always)]
    pub(super) fn glance(&mut self) {
        self.others[1].who |= u32::from(self.others[1].what == 0);
    }

    pub(super) fn is_written(&self) -> bool {
        self.write.what != 0
    }

    /// Whether one has a write, and the other any access.
    pub(super) fn meets(&self, other: &Self) -> bool {
        let is_used =
            |it: &Self| it.is_written() || it.others[0].what != 0 || it.others[1].who != 0;
        self.is_written() && is_used(other) || other.is_written() && is_used(self)
    }
}

impl Machine<'_, '_> {
    #[cold]
    pub(super) fn report_race(&mut self, place: Place, manner: Manner, rival: Access) {
        let (event, how) = (self.clock.event_of(rival), rival.manner());
        let group = if let Object::Shared(_) = place.object { self.group } else { rival.high() };
        self.report(Kind::Race(event.site), |it| {
            let (own, other) =
                (it.thread_name(it.group, place.thread), it.thread_name(group, rival.thread()));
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
                _ if group == it.group => {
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Each step is a barrier, or one of three accesses by one of three threads.
    #[test]
    fn a_history_finds_the_first_race_of_every_short_sequence() {
        for sequence in 0..1_000_000u32 {
            let (mut clock, mut history, mut all) =
                (Clock::default(), History::default(), Vec::new());
            clock.start_group(0);
            for step in (0..6).map(|at| (sequence / 10u32.pow(at) % 10) as usize) {
                let Some(&manner) = [Manner::Read, Manner::Write, Manner::Atomic].get(step / 3)
                else {
                    clock.pass(Barrier { waits: true, ..Barrier::GROUPSHARED });
                    all.clear();
                    continue;
                };
                clock.event = 1;
                let races = all
                    .iter()
                    .any(|&(thread, how)| thread != step % 3 && manner.conflicts_with(how));
                assert_eq!(
                    clock.in_shared_memory().record(&mut history, step % 3, manner).is_some(),
                    races,
                    "{sequence:06}, from the right"
                );
                if races {
                    break;
                }
                all.push((step % 3, manner));
            }
        }
    }
}
