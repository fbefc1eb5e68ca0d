//! Turns reports, `assert`s and `printf`s into writes to the report buffer.
//!
//! Invariant: a record is written whole or not at all, and never past the buffer's end.
//!
//! The buffer starts with the number of words that threads have claimed and the number of records
//! that did not fit. A record holds its site's number above 8 bits of length, its module's id,
//! three words that name the thread, and its numbers. A zero ends the records early.

use super::{Pending, open_words, report_slot, word_buffer};
use crate::diagnostic::{Diagnostics, Result};
use crate::hash::{HashMap, mix};
use crate::ir::{Atomic, Builder, CallId, Constant, GlobalId, Module, Op, TypeId, Value};
use crate::ops::Primop;
use crate::ops::{Binary, ScalarType};
use crate::passes::inputs;
use crate::passes::rebuild::{Visit, rebuild};
use crate::sites::{Bound, Event, Fault, Site, Sites, Verb};
use crate::source::{Sources, Span};
use crate::{Location, Options};
use std::path::{Path, PathBuf};

const HEADER_WORDS: u64 = 2;
const MOST_WORDS: usize = 255;

struct Writer<'a> {
    pending: &'a [Pending],
    sources: &'a Sources,
    /// That of the main file.
    folder: PathBuf,
    buffer: GlobalId,
    /// Stands for the module's id, which depends on all sites.
    id: Value,
    sites: Vec<Site>,
    /// The number of each site by its text, so that the copies in an unrolled loop share one.
    numbers: HashMap<String, u32>,
    /// A hash of those texts.
    hash: u64,
    too_long: Option<Span>,
}

pub(super) fn write(
    module: &mut Module,
    pending: &[Pending],
    options: &Options,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> Result<Sites> {
    let buffer = word_buffer(module, Sites::REPORTS, report_slot(options));
    let id = module.constant(TypeId::U32, Constant::String("id".to_owned()));
    let (sites, numbers, hash) = (Vec::new(), HashMap::default(), 0);
    let folder =
        sources.paths().first().and_then(|main| main.parent()).unwrap_or(Path::new("")).into();
    let mut writer =
        Writer { pending, sources, folder, buffer, id, sites, numbers, hash, too_long: None };
    for entry in 0..module.entry_points.len() {
        let function = module.entry_points[entry].function;
        rebuild(module, function, &mut |b, visit| writer.rewrite(b, visit, entry));
    }
    if let Some(span) = writer.too_long {
        return Err(
            diagnostics.error(span, "the arguments of a checked `printf` exceed 1000 bytes")
        );
    }
    let sites = Sites { id: (writer.hash >> 32) as u32, sites: writer.sites };
    let known = module.constant(TypeId::U32, Constant::Scalar(sites.id.into()));
    for function in &mut module.functions {
        function.body.operands.iter_mut().filter(|it| **it == id).for_each(|it| *it = known);
    }
    Ok(sites)
}

/// `text` without its last subscript.
fn subscripted(text: &str) -> &str {
    let mut depth = 0;
    for (at, byte) in text.bytes().enumerate().rev() {
        depth += i32::from(byte == b']') - i32::from(byte == b'[');
        if depth <= 0 {
            return if byte == b'[' { text[..at].trim_end() } else { text };
        }
    }
    text
}

impl Writer<'_> {
    fn rewrite(&mut self, b: &mut Builder, visit: &Visit, entry: usize) -> Option<Value> {
        let (event, values) = self.event(b, visit.inst.op, visit.arguments)?;
        let number = self.number(b, entry, event);
        let mut record = vec![self.id; 2];
        record.extend(inputs::invocation(b, entry));
        values.iter().for_each(|&value| add_words(b, value, &mut record));
        if record.len() > MOST_WORDS {
            self.too_long = Some(b.span);
        }
        record[0] = b.u32(number << 8 | record.len() as u32);
        append(b, self.buffer, &record);
        Some(b.undefined(TypeId::VOID))
    }

    /// What an instruction reports, if anything, and the values that go with it.
    fn event<'v>(&self, b: &Builder, op: Op, values: &'v [Value]) -> Option<(Event, &'v [Value])> {
        match op {
            Op::ASSERTION => Some((Event::Assertion(self.text(b.span)), values)),
            Op::Report(number) => {
                let component =
                    |verb| Pending { subscript: b.span, ..Pending::new(verb, Bound::Vector) };
                let pending = match op {
                    Op::COMPONENT_READ => component(Verb::Read),
                    Op::COMPONENT_WRITE => component(Verb::Write),
                    _ => self.pending[(number - Op::GUARD_REPORTS) as usize],
                };
                Some((Event::Fault(self.fault(b, pending, values)), values))
            }
            Op::Primop(Primop::Print) => {
                let (&format, values) = values.split_first()?;
                let Constant::String(format) = b.module.as_constant(format)? else { return None };
                let types = values.iter().filter_map(|&value| b.ty(value).lanes()).collect();
                Some((Event::Print(format.clone(), types), values))
            }
            _ => None,
        }
    }

    /// A name for a file that is the same on every host and from every checkout.
    fn short_name(&self, file: &Path) -> PathBuf {
        let inside = file.strip_prefix(&self.folder).ok().filter(|rest| rest.is_relative());
        let name = inside.map(Path::as_os_str).or(file.file_name()).unwrap_or_default();
        name.to_string_lossy().replace('\\', "/").into()
    }

    /// The source of `span`, on one line.
    fn text(&self, span: Span) -> String {
        self.sources.text(span).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn fault(&self, b: &Builder, pending: Pending, numbers: &[Value]) -> Fault {
        let Pending { verb, bound, subscript, resource, in_array, has_offset } = pending;
        let global = resource.map(|id| &b.module.globals[id.index()]);
        let name = match global {
            Some(global) if subscript == Span::NONE => global.name.clone(),
            _ if bound == Bound::Lanes => "the wave".to_owned(),
            _ => subscripted(&self.text(subscript)).to_owned(),
        };
        let axes = b.ty(numbers[usize::from(in_array)]).lanes().map_or(1, |lanes| lanes.1);
        let slot = global.and_then(|global| global.slot);
        Fault { verb, bound, name, slot, in_array, axes, has_offset }
    }

    /// The place of the instruction that is being rewritten, and of the calls that lead there.
    fn locations(&self, b: &Builder) -> Vec<Location> {
        let calls =
            std::iter::successors(b.module.call(b.flags.call), |it| b.module.call(it.caller));
        // The outermost call is the entry point's own.
        let calls = calls.filter(|call| call.caller != CallId::NONE).map(|call| call.site);
        let places = [b.span].into_iter().chain(calls).filter_map(|span| self.sources.locate(span));
        places
            .map(|(file, line, column)| Location { file: self.short_name(file), line, column })
            .collect()
    }

    fn number(&mut self, b: &Builder, entry: usize, event: Event) -> u32 {
        let entry = &b.module.entry_points[entry];
        let (entry_point, stage) = (entry.name.clone(), entry.stage);
        let site = Site { entry_point, stage, locations: self.locations(b), event };
        *self.numbers.entry(format!("{site:?}")).or_insert_with_key(|text| {
            self.hash = text.bytes().fold(self.hash, |hash, byte| mix(hash, byte.into()));
            self.sites.push(site);
            self.sites.len() as u32 - 1
        })
    }
}

/// Appends the components of a scalar or vector, each as one word or two.
fn add_words(b: &mut Builder, value: Value, record: &mut Vec<Value>) {
    let Some((scalar, count)) = b.ty(value).lanes() else { return };
    for lane in 0..count.into() {
        let component = b.extract(value, lane);
        if scalar.size() == 8 {
            let pair = b.bitcast(component, TypeId::vector(ScalarType::U32, 2));
            record.extend([b.extract(pair, 0), b.extract(pair, 1)]);
        } else if scalar.is_float() {
            let wide = b.convert(component, ScalarType::F32);
            record.push(b.bitcast(wide, TypeId::U32));
        } else {
            record.push(b.convert(component, ScalarType::U32));
        }
    }
}

fn append(b: &mut Builder, buffer: GlobalId, record: &[Value]) {
    b.flags.relaxed = false;
    let (words, length) = open_words(b, buffer);
    let add = |b: &mut Builder, word: u32, amount: u32| {
        let operands = [b.member(words, word), b.u32(amount)];
        b.op(Op::Atomic(Atomic::Add), TypeId::U32, &operands)
    };
    let store = |b: &mut Builder, start: Value, values: &[Value]| {
        for (distance, &value) in (0..).zip(values) {
            let at = b.with_number(Binary::Add, start, distance);
            let pointer = b.access(words, at);
            b.store(pointer, value);
        }
        Vec::new()
    };
    // Once the buffer is full nothing more is claimed, so the count cannot wrap around.
    let claimed = add(b, 0, 0);
    let has_room = b.binary(Binary::Lt, claimed, length);
    let mut claim = |b: &mut Builder| vec![add(b, 0, record.len() as u32)];
    let start = b.if_else(has_room, &[TypeId::U32], &mut claim, &mut |_| vec![length])[0];
    let start = b.with_number(Binary::Add, start, HEADER_WORDS);
    let end = b.with_number(Binary::Add, start, record.len() as u64);
    let fits = b.binary(Binary::Le, end, length);
    b.if_else(fits, &[], &mut |b| store(b, start, record), &mut |b| {
        add(b, 1, 1);
        let (inside, zero) = (b.binary(Binary::Lt, start, length), b.u32(0));
        b.if_else(inside, &[], &mut |b| store(b, start, &[zero]), &mut |_| Vec::new())
    });
}
