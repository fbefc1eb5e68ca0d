//! Turns reports, `assert`s and `printf`s into writes to the report buffer.
//!
//! Invariant: a record is written whole or not at all, and never past the buffer's end.
//!
//! The buffer starts with the number of words that threads have claimed and the number of records
//! that did not fit. A record holds its site's number above 8 bits of length, its module's id,
//! three words that name the thread, and its numbers. A zero ends the records early.

use crate::ir::sites::{Event, Fault, Site, Sites};
use super::{Pending, inputs, open_words, report_slot, with_number, word_buffer};
use crate::diagnostic::{Diagnostics, Result};
use crate::hash::{HashMap, mix};
use crate::ir::{Atomic, Builder, CallId, Constant, GlobalId, Module, Op, TypeId, Value};
use crate::ops::{Binary, ScalarType};
use crate::passes::rebuild::{Visit, rebuild};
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
    /// The copies of an instruction in an unrolled loop share a site.
    numbers: HashMap<(Op, Span, CallId), u32>,
    too_long: Option<Span>,
}

pub(super) fn write(
    module: &mut Module,
    pending: &[Pending],
    options: &Options,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> Result<()> {
    let buffer = word_buffer(module, Sites::REPORTS, report_slot(options));
    let id = module.constant(TypeId::U32, Constant::String("id".to_owned()));
    let (sites, numbers) = (Vec::new(), HashMap::default());
    let folder = sources.paths().first().and_then(|main| main.parent()).unwrap_or(Path::new("")).into();
    let mut writer = Writer { pending, sources, folder, buffer, id, sites, numbers, too_long: None };
    for entry in 0..module.entry_points.len() {
        let function = module.entry_points[entry].function;
        rebuild(module, function, &mut |b, visit| writer.rewrite(b, visit, entry));
    }
    if let Some(span) = writer.too_long {
        return Err(diagnostics.error(span, "the arguments of a checked `printf` exceed 1000 bytes"));
    }
    let sites = Sites { id: identify(&writer.sites), sites: writer.sites };
    let known = module.constant(TypeId::U32, Constant::Scalar(sites.id.into()));
    for function in &mut module.functions {
        function.body.operands.iter_mut().filter(|it| **it == id).for_each(|it| *it = known);
    }
    module.sites = sites;
    Ok(())
}

/// A hash of what the sites say.
fn identify(sites: &[Site]) -> u32 {
    let mut hash = 0;
    for site in sites {
        let mut text = format!("{} {} {:?}", site.entry_point, site.stage.name(), site.event);
        for Location { file, line, column } in &site.locations {
            text += &format!(" {}:{line}:{column}", file.display());
        }
        hash = text.bytes().fold(hash, |hash, byte| mix(hash, byte.into()));
    }
    (hash >> 32) as u32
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
        let (event, values, span) = match visit.inst.op {
            Op::Report(0) => (Event::Assertion(self.text(b.span)), &[][..], b.span),
            Op::Report(number) => {
                let (fault, span) = self.fault(b, self.pending[number as usize - 1], visit.arguments);
                (Event::Fault(fault), &*visit.arguments, span)
            }
            Op::Inline(id) if b.module.inline[id.index()].set.as_deref() == Some("NonSemantic.DebugPrintf") => {
                let (&format, values) = visit.arguments.split_first()?;
                let Some(Constant::String(format)) = b.module.as_constant(format) else { return None };
                let types = values.iter().filter_map(|&value| b.ty(value).lanes()).collect();
                (Event::Print(format.clone(), types), values, b.span)
            }
            _ => return None,
        };
        let number = self.number(b, (visit.inst.op, span), entry, event);
        let mut record = vec![self.id; 2];
        record.extend(inputs::invocation(b, entry));
        values.iter().for_each(|&value| add_words(b, value, &mut record));
        if record.len() > MOST_WORDS {
            self.too_long = Some(span);
        }
        record[0] = b.u32(number << 8 | record.len() as u32);
        append(b, self.buffer, &record);
        Some(b.undefined(TypeId::VOID))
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

    fn fault(&self, b: &Builder, pending: Pending, numbers: &[Value]) -> (Fault, Span) {
        let Pending { verb, bound, subscript, resource, in_array, has_offset } = pending;
        let global = resource.map(|id| &b.module.globals[id.index()]);
        let (name, span) = match global {
            Some(global) if subscript == Span::NONE => (global.name.clone(), b.span),
            _ => (subscripted(&self.text(subscript)).to_owned(), subscript),
        };
        let axes = b.ty(numbers[usize::from(in_array)]).lanes().map_or(1, |lanes| lanes.1);
        let slot = global.and_then(|global| global.slot);
        (Fault { verb, bound, name, slot, in_array, axes, has_offset }, span)
    }

    fn number(&mut self, b: &Builder, (op, span): (Op, Span), entry: usize, event: Event) -> u32 {
        let entry = &b.module.entry_points[entry];
        let mut spans = vec![span];
        let mut call = b.flags.call;
        // The outermost call is the entry point's own.
        while let Some(inlined) = b.module.call(call).filter(|it| it.caller != CallId::NONE) {
            spans.push(inlined.site);
            call = inlined.caller;
        }
        let places = spans.into_iter().filter_map(|span| self.sources.locate(span));
        let locations =
            places.map(|(file, line, column)| Location { file: self.short_name(file), line, column }).collect();
        let site = Site { entry_point: entry.name.clone(), stage: entry.stage, locations, event };
        let kind = if let Op::Report(_) = op { Op::Report(0) } else { op };
        let key = (kind, span, b.flags.call);
        let first = *self.numbers.entry(key).or_insert(self.sites.len() as u32) as usize;
        let same = self.sites[first..].iter().take(16).position(|known| *known == site);
        same.map_or_else(
            || {
                self.sites.push(site);
                self.sites.len() as u32 - 1
            },
            |distance| (first + distance) as u32,
        )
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
            let at = with_number(b, Binary::Add, start, distance);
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
    let start = with_number(b, Binary::Add, start, HEADER_WORDS);
    let end = with_number(b, Binary::Add, start, record.len() as u64);
    let fits = b.binary(Binary::Le, end, length);
    b.if_else(fits, &[], &mut |b| store(b, start, record), &mut |b| {
        add(b, 1, 1);
        let (inside, zero) = (b.binary(Binary::Lt, start, length), b.u32(0));
        b.if_else(inside, &[], &mut |b| store(b, start, &[zero]), &mut |_| Vec::new())
    });
}
