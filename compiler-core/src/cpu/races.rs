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
use crate::hash::HashMap;
use crate::ir::{Barrier, Type};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Manner {
    #[default]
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

    fn conflicts_with(self, earlier: Self) -> bool {
        use Manner::*;
        !matches!((self, earlier), (Read, Read) | (Atomic, Atomic) | (Rewrite, Write | Rewrite))
    }
}

/// With the time 0 it stands for none.
#[derive(Clone, Copy, Default)]
struct Access {
    /// The group, and in the low ten bits the thread.
    who: u32,
    time: u32,
    site: u32,
}

impl Access {
    fn group(self) -> u32 {
        self.who >> 10
    }

    fn thread(self) -> usize {
        self.who as usize % 1024
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct History {
    write: Access,
    manner: Manner,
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
    has_acquired: bool,
    /// By group, the last time whose accesses it has passed on to others.
    released: HashMap<u32, u32>,
}

impl Clock {
    pub(super) fn start_group(&mut self, group: u32) {
        *self =
            Self { group, now: 1, released: std::mem::take(&mut self.released), ..Self::default() };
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

    fn synchronize(&mut self) {
        self.has_acquired = true;
        if self.fenced_for_device > 0 {
            self.released.insert(self.group, self.fenced_for_device);
        }
    }

    fn orders(&self, earlier: Access, later: Access, is_shared: bool) -> bool {
        match earlier.group() == self.group {
            _ if earlier.time == 0 || earlier.who == later.who => true,
            true => earlier.time <= self.ordered[usize::from(is_shared)],
            false => {
                self.has_acquired
                    && self.released.get(&earlier.group()).is_some_and(|&it| earlier.time <= it)
            }
        }
    }
}

impl History {
    /// Adds an access, and gives one that it races with.
    fn add(
        &mut self,
        access: Access,
        manner: Manner,
        precedes: impl Fn(Access) -> bool,
    ) -> Option<(Access, Manner)> {
        let earlier = [
            (self.write, self.manner),
            (self.reads[0], Manner::Read),
            (self.reads[1], Manner::Read),
        ];
        let rival = earlier
            .into_iter()
            .find(|&(other, how)| manner.conflicts_with(how) && !precedes(other));
        match manner {
            Manner::Read => self.reads[usize::from(!precedes(self.reads[0]))] = access,
            _ => (self.write, self.manner) = (access, manner),
        }
        rival
    }
}

impl Machine<'_, '_> {
    pub(super) fn record(&mut self, place: Place, manner: Manner) {
        let access = Access {
            who: self.group << 10 | place.thread as u32,
            time: self.clock.now,
            site: self.site,
        };
        let (histories, is_shared) = match place.object {
            Object::Shared(index) => {
                (self.shared[index].histories.get_mut(place.offset..=place.offset), true)
            }
            Object::Buffer(index) => {
                let (granule, all) = (self.kernel.granule, &mut self.histories[index]);
                all.resize(self.buffers[index].bytes.len() / granule, History::default());
                (
                    all.get_mut(
                        place.offset / granule
                            ..(place.offset + place.scalar.size() as usize).div_ceil(granule),
                    ),
                    false,
                )
            }
            _ => return,
        };
        if manner == Manner::Atomic && !is_shared {
            self.clock.synchronize();
        }
        let precedes = |earlier| self.clock.orders(earlier, access, is_shared);
        let rivals =
            histories.into_iter().flatten().map(|history| history.add(access, manner, precedes));
        if let Some(rival) = rivals.fold(None, Option::or) {
            self.report_race(place, manner, rival);
        }
    }

    fn report_race(&mut self, place: Place, manner: Manner, (rival, how): (Access, Manner)) {
        self.report(Kind::Race(rival.site), |it| {
            let (own, other) = (
                it.thread_name(it.group, place.thread),
                it.thread_name(rival.group(), rival.thread()),
            );
            let (noun, name, rivals) = (manner.noun(), it.place_name(place), how.noun());
            let article = if how == Manner::Atomic { "an" } else { "a" };
            let text =
                format!("{noun} of {name} by {own} races with {article} {rivals} by {other}");
            let mut fault = it.fault(text, Some((rival.site, format!("the {rivals}"))));
            fault.help = Some(match place.object {
                Object::Shared(_) => "put GroupMemoryBarrierWithGroupSync() between them",
                _ if rival.group() == it.group => {
                    "put DeviceMemoryBarrierWithGroupSync() between them"
                }
                _ => "groups run in any order, so use an atomic operation or a second dispatch",
            });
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
