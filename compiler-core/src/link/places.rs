//! Gives the elements that meet one location and one type.
//!
//! The elements that must agree form a class. Classes are placed one by one: those whose location is
//! fixed, then those that join stages, then the rest, each where it is declared if that is free.
//!
//! Invariant: no two elements of one side of a stage share a class or a location.

use super::pairs::Pair;
use super::{Element, Fault, Linked, Placement, Rate, Rules, Signature};
use crate::hash::HashMap;
use crate::sort;
use std::ops::Range;

/// The inputs or the outputs of one signature. Outputs come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Side {
    is_input: bool,
    signature: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Member {
    side: Side,
    index: usize,
}

#[derive(Clone, Default)]
struct Class {
    /// Empty once it has joined another.
    members: Vec<Member>,
    fixed: Option<u32>,
    /// That of its outputs.
    rate: Option<Rate>,
}

impl Class {
    fn can_join(&self, other: &Self) -> bool {
        let shares_side = |a: &Member| other.members.iter().any(|b| a.side == b.side);
        self.fixed.zip(other.fixed).is_none_or(|(a, b)| a == b)
            && self.rate.zip(other.rate).is_none_or(|(a, b)| a == b)
            && !self.members.iter().any(shares_side)
    }
}

struct Classes<'a> {
    signatures: &'a [Signature],
    list: Vec<Class>,
    /// The position in `list` of each member's class.
    owners: HashMap<Member, usize>,
}

pub(super) fn assign(
    signatures: &[Signature],
    pairs: &[Pair],
    rules: Rules,
    linked: &mut [Linked],
) {
    let mut classes = Classes::new(signatures, rules);
    for own in pairs.chunk_by(|a, b| a.reader == b.reader) {
        for (position, pair) in own.iter().enumerate() {
            let Err(input) = classes.join(pair) else { continue };
            let is_nearest = position == 0;
            let source = &signatures[pair.writer].outputs[pair.sources[input].1];
            // Locations that the source gives may well keep a stage from skipping another.
            if is_nearest || source.rate == Rate::Primitive {
                let input = pair.sources[input].0;
                linked[pair.reader].faults.push(conflict(&signatures[pair.reader], input));
            }
        }
    }
    classes.place(linked);
}

fn conflict(reader: &Signature, input: usize) -> Fault {
    let (title, semantic) = (reader.title(), &reader.inputs[input].semantic);
    Fault {
        input: Some(input),
        text: format!(
            "{title} cannot read `{semantic}` in one way from all the stages that write it"
        ),
        help: "compile each pipeline apart, by choosing its entry points in the options".into(),
    }
}

impl<'a> Classes<'a> {
    fn new(signatures: &'a [Signature], rules: Rules) -> Self {
        let mut classes = Self { signatures, list: Vec::new(), owners: HashMap::default() };
        for is_input in [false, true] {
            for (signature, declared) in signatures.iter().enumerate() {
                let side = Side { is_input, signature };
                let elements = classes.elements(side).iter().enumerate();
                for (index, element) in elements.filter(|it| it.1.rate != Rate::Distance) {
                    let member = Member { side, index };
                    classes.owners.insert(member, classes.list.len());
                    classes.list.push(Class {
                        members: vec![member],
                        fixed: (element.is_explicit || !rules.by_semantic)
                            .then_some(element.location),
                        rate: (!is_input && !declared.is_foreign).then_some(element.rate),
                    });
                }
            }
        }
        classes
    }

    fn elements(&self, side: Side) -> &'a [Element] {
        let signature = &self.signatures[side.signature];
        if side.is_input { &signature.inputs } else { &signature.outputs }
    }

    fn element(&self, member: Member) -> &'a Element {
        &self.elements(member.side)[member.index]
    }

    /// The classes of an input and of its output.
    fn ends(&self, pair: &Pair, (input, output): (usize, usize)) -> [usize; 2] {
        let ends = [(true, pair.reader, input), (false, pair.writer, output)];
        ends.map(|(is_input, signature, index)| {
            self.owners[&Member { side: Side { is_input, signature }, index }]
        })
    }

    /// Joins each input with its output, or gives the position in `sources` of one that cannot be.
    fn join(&mut self, pair: &Pair) -> Result<(), usize> {
        let can_join =
            |this: &Self, [a, b]: [usize; 2]| a == b || this.list[a].can_join(&this.list[b]);
        if let Some(at) = pair.sources.iter().position(|&it| !can_join(self, self.ends(pair, it))) {
            return Err(at);
        }
        for (at, &source) in pair.sources.iter().enumerate() {
            let [a, b] = self.ends(pair, source);
            if !can_join(self, [a, b]) {
                return Err(at);
            }
            let (kept, gone) = (a.min(b), a.max(b));
            if kept != gone {
                let gone = std::mem::take(&mut self.list[gone]);
                self.owners.extend(gone.members.iter().map(|&member| (member, kept)));
                let class = &mut self.list[kept];
                class.members.extend(gone.members);
                (class.fixed, class.rate) = (class.fixed.or(gone.fixed), class.rate.or(gone.rate));
            }
        }
        Ok(())
    }

    fn place(&self, linked: &mut [Linked]) {
        let mut order: Vec<&Class> = self.list.iter().filter(|it| !it.members.is_empty()).collect();
        sort::by_number(&mut order, &|class| {
            sort::pair(class.fixed.is_none().into(), (class.members.len() == 1).into())
        });
        let mut taken: HashMap<Side, Vec<Range<u32>>> = HashMap::default();
        for class in order {
            let first = self.element(class.members[0]);
            let sides = class.members.iter().filter_map(|member| taken.get(&member.side));
            let mut others: Vec<Range<u32>> = sides.flatten().cloned().collect();
            let wanted = span(class.fixed.unwrap_or(first.location), first.length);
            let is_free = !others.iter().any(|it| it.start < wanted.end && wanted.start < it.end);
            let location = match class.fixed {
                None if !is_free => first_free(&mut others, first.length),
                _ => wanted.start,
            };
            let reader = class.members.iter().find(|member| member.side.is_input);
            if let Some(reader) = reader.filter(|_| class.fixed.is_some() && !is_free) {
                let signature = reader.side.signature;
                linked[signature].faults.push(conflict(&self.signatures[signature], reader.index));
            }
            for member in &class.members {
                taken.entry(member.side).or_default().push(span(location, first.length));
            }
            self.record(class, location, linked);
        }
    }

    fn record(&self, class: &Class, location: u32, linked: &mut [Linked]) {
        let lanes = class.members.iter().map(|&it| self.element(it).form.lanes).max().unwrap_or(1);
        let is_per_primitive = class.rate == Some(Rate::Primitive);
        for member in
            class.members.iter().filter(|it| !self.signatures[it.side.signature].is_foreign)
        {
            let own = &mut linked[member.side.signature];
            let side = if member.side.is_input { &mut own.inputs } else { &mut own.outputs };
            side[member.index] = Placement { location, lanes, is_per_primitive };
        }
    }
}

fn span(location: u32, length: u32) -> Range<u32> {
    location..location.saturating_add(length)
}

fn first_free(taken: &mut [Range<u32>], length: u32) -> u32 {
    sort::by_number(taken, &|range| range.start.into());
    let mut start = 0;
    for range in taken {
        if range.start >= span(start, length).end {
            break;
        }
        start = start.max(range.end);
    }
    start
}
