//! The state of a dispatch, and of the group that is running.
//!
//! Invariant: groups run one after another, and each starts with nothing of the one before but buffers.

use super::faults::{Fault, Kind};
use super::lanes::{Cell, Column, Lanes, SITE};
use super::memory::{Local, Shared};
use super::pointers::Object;
use super::races::{Clock, History, Interner};
use super::registers::Registers;
use super::schedule::shuffled;
use super::storage::{Changes, Storage};
use super::{Buffer, Dispatch, Kernel, Outcome};
use crate::hash::{HashMap, mix};
use crate::ir::{Constant, Global, Value};
use crate::ops::{AddressSpace, BuiltIn, fold};
use crate::{Location, Stage};
use std::borrow::Cow;

/// As in Direct3D.
const MOST_THREADS_IN_A_GROUP: u64 = 1024;

pub(super) struct Machine<'a, 'b> {
    pub kernel: &'a Kernel,
    pub dispatch: &'a Dispatch,
    pub buffers: &'a [Buffer<'b>],
    /// By buffer.
    pub storage: Vec<Storage<'a>>,
    /// The buffer of each handle that has been used, and of its counter.
    pub bound: HashMap<(u64, bool), Object>,
    constants: Vec<Vec<Column>>,
    /// By function.
    pub registers: Vec<Registers>,
    /// By global, what it starts as in the first group.
    first_locals: Vec<Vec<Column>>,
    /// By specialization constant.
    pub specialized: &'a [u64],
    pub size: [u32; 3],
    /// The threads that run together: those of a group, or of several that cannot tell.
    pub count: usize,
    /// The number of the group, with x running fastest.
    pub group: u32,
    /// One for each global, and then a stack of variables.
    pub locals: Vec<Local>,
    /// By global.
    pub shared: Vec<Shared>,
    pub clock: Clock,
    pub steps: u64,
    /// How often the group has read a clock, which is all that one measures.
    pub ticks: u64,
    /// That of the current instruction.
    pub site: u32,
    /// The calls that led there, as one of `stacks`.
    pub stack: u32,
    /// Each is the one around it, and the site of a call.
    pub stacks: Interner<(u32, u32)>,
    /// A bit for each thread of a quad that has been discarded.
    pub helpers: u8,
    /// By site, the threads that have run it. It is empty unless the dispatch is traced.
    pub hits: Vec<u64>,
    pub outcome: Outcome,
    reported: HashMap<(u32, Kind), usize>,
}

/// The size of a dispatch, and the constants that decide it.
pub(super) struct Grid {
    specialized: Vec<u64>,
    size: [u32; 3],
    /// In one group.
    pub threads: usize,
    pub groups: usize,
}

impl Kernel {
    fn specialize(&self, given: &[(String, u64)]) -> Result<Vec<u64>, String> {
        let value = |name: &str| given.iter().find(|it| it.0 == name).map(|it| it.1);
        let constants = self.module.spec_constants.iter().map(|it| {
            let bits = value(&it.name).unwrap_or(it.default);
            let scalar = it.ty.lanes().map_or(crate::ops::ScalarType::U64, |it| it.0);
            match bits & !fold::mask(scalar) {
                0 => Ok(bits),
                _ => Err(format!("`{}` cannot hold {bits:#x}", it.name)),
            }
        });
        constants.collect()
    }
}

fn product(sides: [u32; 3]) -> u64 {
    sides.iter().fold(1, |all, &side| all.saturating_mul(side.into()))
}

fn coordinates(number: u32, [x, y, _]: [u32; 3]) -> [u32; 3] {
    [number % x, number / x % y, number / x / y]
}

impl Grid {
    pub(super) fn new(kernel: &Kernel, dispatch: &Dispatch) -> Result<Self, String> {
        let (module, specialized) = (&kernel.module, kernel.specialize(&dispatch.constants)?);
        let side = |side: Value| match module.as_constant(side) {
            Some(&Constant::Spec(index)) => specialized[index as usize] as u32,
            _ => module.default_of(side).unwrap_or(1) as u32,
        };
        let size = match module.entry_points[0].stage {
            Stage::Pixel => [4, 1, 1],
            _ => module.entry_points[0].group_size.map_or([1; 3], |sides| sides.map(side)),
        };
        if !dispatch.wave_size.is_power_of_two() || !(4..=128).contains(&dispatch.wave_size) {
            return Err(format!(
                "a wave has 4, 8, 16, 32, 64 or 128 lanes, not {}",
                dispatch.wave_size
            ));
        } else if !(1..=MOST_THREADS_IN_A_GROUP).contains(&product(size)) {
            return Err(format!(
                "a group has 1 to {MOST_THREADS_IN_A_GROUP} threads, not {size:?}"
            ));
        } else if product(dispatch.groups) > u64::from(u32::MAX) / MOST_THREADS_IN_A_GROUP {
            return Err(format!("{:?} groups are too many", dispatch.groups));
        }
        let (threads, groups) = (product(size) as usize, product(dispatch.groups) as usize);
        Ok(Self { specialized, size, threads, groups })
    }
}

impl<'a, 'b> Machine<'a, 'b> {
    pub(super) fn new(
        kernel: &'a Kernel,
        dispatch: &'a Dispatch,
        grid: &'a Grid,
        together: usize,
        buffers: &'a [Buffer<'b>],
    ) -> Self {
        Self {
            kernel,
            dispatch,
            buffers,
            storage: buffers.iter().map(|it| Storage::new(&it.bytes, kernel.slot_shift)).collect(),
            bound: HashMap::default(),
            constants: vec![Vec::new(); kernel.module.constants.len()],
            registers: kernel.module.functions.iter().map(|_| Registers::default()).collect(),
            first_locals: Vec::new(),
            specialized: &grid.specialized,
            size: grid.size,
            count: grid.threads * together,
            group: 0,
            locals: Vec::new(),
            shared: Vec::new(),
            clock: Clock::default(),
            steps: 0,
            ticks: 0,
            site: 0,
            stack: 0,
            stacks: Interner::default(),
            helpers: 0,
            hits: vec![0; if dispatch.is_traced { kernel.sites.len() } else { 0 }],
            outcome: Outcome::default(),
            reported: HashMap::default(),
        }
    }

    /// Requires: if there are several, no report is kept, as it could name the wrong thread.
    pub(super) fn run_groups(&mut self, groups: &[usize]) {
        let threads = groups.len() * product(self.size) as usize;
        self.start_groups(groups, threads);
        let mut constants = std::mem::take(&mut self.constants);
        self.call(self.kernel.entry(), Vec::from_iter(0..threads).into(), &mut constants);
        self.constants = constants;
    }

    /// Whether what has run so far might have gone otherwise after other groups.
    pub(super) fn depends_on_order(&self) -> bool {
        !self.outcome.faults.0.is_empty()
            || !self.outcome.prints.is_empty()
            || self.clock.has_acquired
    }

    pub(super) fn finish(mut self) -> (Outcome, Vec<Changes>) {
        if self.dispatch.is_traced {
            self.outcome.coverage = self.kernel.coverage(&self.hits);
        }
        (self.outcome, self.storage.into_iter().map(Storage::into_changes).collect())
    }

    #[inline(always)]
    pub(super) fn is_helper(&self, thread: usize) -> bool {
        self.helpers >> (thread % 4) & 1 == 1
    }

    #[inline(always)]
    pub(super) fn is_stopped(&self) -> bool {
        self.steps > self.dispatch.step_limit
    }

    fn start_groups(&mut self, groups: &[usize], threads: usize) {
        let group = groups[0] as u32;
        (self.group, self.steps, self.ticks) = (group, 0, 0);
        self.clock.start_group(group);
        let globals = || self.kernel.module.globals.iter().zip(1..);
        if self.first_locals.is_empty() {
            self.first_locals =
                globals().map(|(global, site)| self.start_of_private(global, site)).collect();
        }
        let locals = globals().zip(&self.first_locals).map(|((global, _), first)| Local {
            columns: self.moved(global, first, groups),
            owners: threads,
        });
        let shared = globals().map(|(global, site)| {
            let width = if global.space == AddressSpace::Workgroup {
                self.kernel.width(global.ty)
            } else {
                0
            };
            Shared(vec![(self.undefined(site).at(0), History::default()); width])
        });
        (self.locals, self.shared) = (locals.collect(), shared.collect());
    }

    /// What a variable that is declared at `site` starts as.
    pub(super) fn undefined(&self, site: u32) -> Column {
        Column::unset(if self.kernel.is_safe { 0 } else { site })
    }

    /// What a global starts as in these groups, given what it does in the first.
    fn moved(&self, global: &Global, first: &[Column], groups: &[usize]) -> Vec<Column> {
        let scale = match global.built_in() {
            Some(BuiltIn::GlobalInvocationId) => self.size,
            Some(BuiltIn::WorkgroupId) => [1; 3],
            _ => return first.to_vec(),
        };
        let axis = |(axis, first): (usize, &Column)| {
            let start = |&group: &usize| {
                u64::from(
                    coordinates(group as u32, self.dispatch.groups)[axis % 3] * scale[axis % 3],
                )
            };
            let each = |group| std::iter::repeat_n(start(group), product(self.size) as usize);
            let starts = match groups {
                [only] => Lanes::Same(start(only)),
                _ => Lanes::Each(groups.iter().cycle().flat_map(each).take(self.count).collect()),
            };
            first.bits.zip(&starts, |own, start| own + start).into()
        };
        first.iter().enumerate().map(axis).collect()
    }

    fn start_of_private(&self, global: &Global, site: u32) -> Vec<Column> {
        let width = self.kernel.width(global.ty);
        let each = |input, axis: usize| {
            Lanes::Each(
                (0..self.count)
                    .map(|thread| {
                        self.input(input, thread % product(self.size) as usize)[axis % 3].into()
                    })
                    .collect(),
            )
        };
        match (global.space, global.built_in()) {
            (AddressSpace::Input, Some(input @ (BuiltIn::WorkgroupId | BuiltIn::SubgroupSize))) => {
                self.input(input, 0).iter().take(width).map(|&it| Column::same(it.into())).collect()
            }
            (AddressSpace::Input, Some(input)) => {
                (0..width).map(|axis| each(input, axis).into()).collect()
            }
            (AddressSpace::Private, _) => vec![self.undefined(site); width],
            _ => Vec::new(),
        }
    }

    /// In the first group.
    fn input(&self, input: BuiltIn, thread: usize) -> [u32; 3] {
        let ([x, y, z], wave_size) = (self.position(thread), self.dispatch.wave_size);
        match input {
            BuiltIn::GlobalInvocationId | BuiltIn::LocalInvocationId => [x, y, z],
            BuiltIn::LocalInvocationIndex => [x + self.size[0] * (y + self.size[1] * z); 3],
            BuiltIn::WorkgroupId => [0; 3],
            BuiltIn::NumWorkgroups => self.dispatch.groups,
            BuiltIn::SubgroupSize => [wave_size; 3],
            BuiltIn::SubgroupLocalInvocationId | BuiltIn::SampleId => {
                [thread as u32 % wave_size; 3]
            }
            BuiltIn::SubgroupId => [thread as u32 / wave_size; 3],
            _ => [(product(self.size) as u32).div_ceil(wave_size); 3],
        }
    }

    /// Where a thread is in its group.
    fn position(&self, thread: usize) -> [u32; 3] {
        let ([width, height, depth], thread) = (self.size, thread as u32);
        if !self.kernel.has_squares || width % 2 + height % 2 > 0 {
            return coordinates(thread, self.size);
        }
        let [x, y, z] = coordinates(thread / 4, [width / 2, height / 2, depth]);
        [2 * x + thread % 2, 2 * y + thread / 2 % 2, z]
    }

    /// Its `SV_DispatchThreadID`.
    fn thread_id(&self, group: u32, thread: usize) -> [u32; 3] {
        let (group, position) = (coordinates(group, self.dispatch.groups), self.position(thread));
        [0, 1, 2].map(|axis| group[axis] * self.size[axis] + position[axis])
    }

    pub(super) fn thread_name(&self, group: u32, thread: usize) -> String {
        match (self.kernel.module.entry_points[0].stage, self.thread_id(group, thread)) {
            (Stage::Pixel, _) => format!("pixel {thread}"),
            (_, [x, y, z]) => format!("thread {x},{y},{z}"),
        }
    }

    /// The threads in the order in which their accesses take effect.
    pub(super) fn scheduled<'t>(&self, threads: &'t [usize]) -> Cow<'t, [usize]> {
        let (mut threads, size) = (Cow::Borrowed(threads), self.dispatch.wave_size as usize);
        if self.dispatch.seed != 0 {
            let ranks =
                shuffled(self.count.div_ceil(size), mix(self.dispatch.seed, self.group.into()));
            threads.to_mut().sort_by_key(|thread| ranks[thread / size]);
        }
        threads
    }

    /// Reports a fault at the current instruction. `describe` is asked only the first time.
    pub(super) fn report(&mut self, kind: Kind, describe: impl FnOnce(&Self) -> Fault) {
        if let Some(&known) = self.reported.get(&(self.site, kind)) {
            self.outcome.faults.0[known].repeats += 1;
            return;
        }
        let fault = describe(self);
        self.reported.insert((self.site, kind), self.outcome.faults.0.len());
        self.outcome.faults.0.push(fault);
    }

    pub(super) fn location(&self, site: u32) -> Option<Location> {
        self.kernel.sites[site as usize].location.clone()
    }

    /// A note for each call of a stack, innermost first.
    pub(super) fn calls(&self, stack: u32) -> Vec<(Option<Location>, String)> {
        let frames =
            std::iter::successors(self.stacks.get(stack), |&(outer, _)| self.stacks.get(outer));
        // The outermost call is the entry point's own, which the source does not have.
        let sites = frames.filter(|it| it.0 != 0).map(|it| &self.kernel.sites[it.1 as usize]);
        sites
            .map(|site| (site.location.clone(), format!("in this call of `{}`", site.name)))
            .collect()
    }

    /// A fault at the current instruction, with the calls that led there.
    pub(super) fn fault(&self, text: String) -> Fault {
        Fault { notes: self.calls(self.stack), ..Fault::new(self.location(self.site), text) }
    }

    /// Reports each of the threads for which the column is unset. `purpose` is what it does with it.
    pub(super) fn require_set(&mut self, column: &Column, threads: &[usize], purpose: &str) {
        if !column.unset.is_zero() {
            threads
                .iter()
                .for_each(|&thread| self.require_cell(column.at(thread), thread, purpose));
        }
    }

    pub(super) fn require_cell(&mut self, Cell { unset, .. }: Cell, thread: usize, purpose: &str) {
        let unset = (unset & SITE) as u32;
        if unset == 0 {
            return;
        }
        self.report(Kind::Unset, |it| {
            let origin = match &*it.kernel.sites[unset as usize].name {
                "" => "it comes from here".to_owned(),
                name => format!("it comes from `{name}`, which was not set"),
            };
            let text = format!("{} {purpose} an undefined value", it.thread_name(it.group, thread));
            let mut fault = it.fault(text);
            fault.notes.push((it.location(unset), origin));
            fault
        });
    }
}
