//! One scalar for each thread of a group.
//!
//! Invariant: what an inactive thread holds means nothing, and no operation can fail on it.

use std::rc::Rc;

/// Threads of the group, in rising order.
pub(super) type Threads = Vec<usize>;

/// The half of a mark that is its site.
pub(super) const SITE: u64 = u32::MAX as u64;

#[derive(Clone, Debug)]
pub(super) enum Lanes {
    Same(u64),
    Each(Rc<[u64]>),
}

impl Lanes {
    #[inline(always)]
    pub(super) fn at(&self, thread: usize) -> u64 {
        match self {
            Self::Same(bits) => *bits,
            Self::Each(each) => each[thread],
        }
    }

    #[inline(always)]
    pub(super) fn is_zero(&self) -> bool {
        matches!(self, Self::Same(0))
    }

    /// One number for each of `count` threads.
    #[inline(always)]
    pub(super) fn spread(&self, count: usize) -> Rc<[u64]> {
        match self {
            Self::Same(same) => std::iter::repeat_n(*same, count).collect(),
            Self::Each(each) => each.clone(),
        }
    }

    pub(super) fn map(&self, f: impl Fn(u64) -> u64) -> Self {
        match self {
            Self::Same(a) => Self::Same(f(*a)),
            Self::Each(a) => Self::Each(a.iter().map(|&a| f(a)).collect()),
        }
    }

    pub(super) fn zip(&self, other: &Self, f: impl Fn(u64, u64) -> u64) -> Self {
        match (self, other) {
            (Self::Each(a), Self::Each(b)) => {
                Self::Each(a.iter().zip(&**b).map(|(&a, &b)| f(a, b)).collect())
            }
            (_, &Self::Same(b)) => self.map(|a| f(a, b)),
            (&Self::Same(a), _) => other.map(|b| f(a, b)),
        }
    }

    /// The same as `zip`, but in the memory that `self` has, unless another value shares that.
    #[inline(always)]
    pub(super) fn set_zipped(&mut self, a: &Self, b: &Self, f: impl Fn(u64, u64) -> u64) {
        let own = if let Self::Each(own) = self { Rc::get_mut(own) } else { None };
        match (own, a, b) {
            (Some(own), Self::Each(a), Self::Each(b)) => {
                own.iter_mut().zip(a.iter().zip(&**b)).for_each(|(own, (&a, &b))| *own = f(a, b))
            }
            (Some(own), Self::Each(a), &Self::Same(b)) => {
                own.iter_mut().zip(&**a).for_each(|(own, &a)| *own = f(a, b))
            }
            (Some(own), &Self::Same(a), Self::Each(b)) => {
                own.iter_mut().zip(&**b).for_each(|(own, &b)| *own = f(a, b))
            }
            _ => *self = a.zip(b, f),
        }
    }

    /// `f` of each thread's number, which is asked only once if no input differs between threads.
    pub(super) fn from_fn(inputs: &[&Self], f: impl Fn(usize) -> u64) -> Self {
        let count = inputs
            .iter()
            .find_map(|it| if let Self::Each(each) = it { Some(each.len()) } else { None });
        count.map_or_else(|| Self::Same(f(0)), |count| Self::Each((0..count).map(&f).collect()))
    }

    /// Sets one of `count` threads.
    pub(super) fn set(&mut self, thread: usize, bits: u64, count: usize) {
        match self {
            Self::Same(same) if *same == bits => {}
            Self::Same(same) => {
                *self = Self::Each(
                    (0..count).map(|at| if at == thread { bits } else { *same }).collect(),
                )
            }
            Self::Each(each) => Rc::make_mut(each)[thread] = bits,
        }
    }

    fn merge(&mut self, other: &Self, threads: &[usize], count: usize) {
        match (&*self, other) {
            (Self::Same(a), Self::Same(b)) if a == b => return,
            (Self::Each(a), Self::Each(b)) if Rc::ptr_eq(a, b) => return,
            (&Self::Same(same), _) => {
                *self = Self::Each(std::iter::repeat_n(same, count).collect())
            }
            _ => {}
        }
        if let Self::Each(each) = self {
            let each = Rc::make_mut(each);
            threads.iter().for_each(|&thread| each[thread] = other.at(thread));
        }
    }
}

/// One scalar of a value. A value is its scalars in a row, with a matrix by rows.
#[derive(Clone, Debug)]
pub(super) struct Column {
    pub bits: Lanes,
    /// Zero, or the site at which the value was left undefined. The high half has the bits that are set all the same.
    pub unset: Lanes,
}

impl From<Lanes> for Column {
    fn from(bits: Lanes) -> Self {
        Self { bits, unset: Lanes::Same(0) }
    }
}

impl Column {
    #[inline(always)]
    pub(super) fn same(bits: u64) -> Self {
        Lanes::Same(bits).into()
    }

    pub(super) fn unset(site: u32) -> Self {
        Self { bits: Lanes::Same(0), unset: Lanes::Same(site.into()) }
    }

    /// A result, which is unset wherever one of its operands is.
    pub(super) fn of(bits: Lanes, operands: &[&Self]) -> Self {
        let mut unset = Lanes::Same(0);
        for operand in operands.iter().filter(|it| !it.unset.is_zero()) {
            unset =
                unset.zip(&operand.unset, |known, new| if known == 0 { new & SITE } else { known });
        }
        Self { bits, unset }
    }

    #[inline(always)]
    pub(super) fn at(&self, thread: usize) -> Cell {
        Cell { bits: self.bits.at(thread), unset: self.unset.at(thread) }
    }

    pub(super) fn set(&mut self, thread: usize, cell: Cell, count: usize) {
        self.bits.set(thread, cell.bits, count);
        self.unset.set(thread, cell.unset, count);
    }

    /// Takes over what `threads` have in `other`.
    pub(super) fn merge(&mut self, other: &Self, threads: &[usize], count: usize) {
        self.bits.merge(&other.bits, threads, count);
        self.unset.merge(&other.unset, threads, count);
    }

    /// What `cell` gives for each of `threads`.
    #[inline(always)]
    pub(super) fn gather(
        threads: &[usize],
        count: usize,
        mut cell: impl FnMut(usize) -> Cell,
    ) -> Self {
        let (mut bits, mut unset) = (Rc::from_iter(std::iter::repeat_n(0, count)), Lanes::Same(0));
        let each: &mut [u64] = Rc::make_mut(&mut bits);
        for &thread in threads {
            let cell = cell(thread);
            each[thread] = cell.bits;
            if cell.unset != 0 {
                unset.set(thread, cell.unset, count);
            }
        }
        Self { bits: Lanes::Each(bits), unset }
    }
}

/// One thread's part of a [`Column`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Cell {
    pub bits: u64,
    pub unset: u64,
}

impl From<u64> for Cell {
    fn from(bits: u64) -> Self {
        Self { bits, unset: 0 }
    }
}
