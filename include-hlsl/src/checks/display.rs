//! Reports in words.
//!
//! Invariant: the first line of a report starts with its place, as a compiler's message does.

use super::{Bound, Detail, Event, Fault, Location, Report, Reports, Verb};
use crate::Stage;
use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};
use core::fmt::{Display, Formatter, Result};

impl Display for Location {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl Display for Reports {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        self.reports.iter().try_for_each(|report| writeln!(f, "{report}"))?;
        if self.dropped > 0 {
            writeln!(f, "{} did not fit in the report buffer", counted(self.dropped, "record"))?;
        }
        if self.unknown > 0 {
            writeln!(f, "{} came from other shaders", counted(self.unknown, "record"))?;
        }
        Ok(())
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let mut locations = self.site.locations.iter();
        match locations.next() {
            Some(place) => write!(f, "{place}: ")?,
            None => write!(f, "{}: ", self.site.entry_point)?,
        }
        match (self.site.event, &self.detail) {
            (Event::Fault(fault), detail) => write_fault(f, fault, detail)?,
            (Event::Assertion(text), _) => write!(f, "{text} failed (")?,
            (_, Detail::Print(text)) => write!(f, "{} (", text.trim_end_matches('\n'))?,
            _ => f.write_str("(")?,
        }
        write_thread(f, self.site.stage, self.thread)?;
        if self.count > 1 {
            write!(f, " and {} more", self.count - 1)?;
        }
        f.write_str(")")?;
        locations.try_for_each(|call| write!(f, "\n    called from {call}"))
    }
}

fn counted(count: u32, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Numbers that are too large to be meant are shown as negative.
fn joined(numbers: &[u32], joint: &str) -> String {
    numbers.iter().map(|number| number.cast_signed().to_string()).collect::<Vec<_>>().join(joint)
}

/// Writes up to the thread in the parentheses.
fn write_fault(f: &mut Formatter<'_>, fault: Fault, detail: &Detail) -> Result {
    let &Detail::Fault { index, limit, descriptor, offset } = detail else {
        return f.write_str("(");
    };
    let verb = match fault.verb {
        Verb::Read => "read of",
        Verb::Write => "write to",
        Verb::Atomic => "atomic operation on",
        Verb::Use => "use of",
    };
    write!(f, "{verb} {}", fault.name)?;
    // The name of an inner subscript is source text, which has the outer ones in it.
    let is_inner = matches!(fault.bound, Bound::Array | Bound::Vector | Bound::Matrix);
    if let Some(descriptor) = descriptor.filter(|_| !is_inner) {
        write!(f, "[{descriptor}]")?;
    }
    let axes = usize::from(fault.axes).min(3);
    let (at, count) = (joined(&index[..axes], ","), limit[0]);
    let holds = |f: &mut Formatter<'_>, what: &str, noun: &str| {
        write!(f, "[{at}], but the {what} {}", counted(count, noun))
    };
    match fault.bound {
        Bound::Array => holds(f, "array holds", "element"),
        Bound::Vector => holds(f, "vector has", "component"),
        Bound::Matrix => holds(f, "matrix has", "row"),
        Bound::Buffer => holds(f, "buffer holds", "element"),
        Bound::Descriptors => holds(f, "array holds", "descriptor"),
        Bound::Written => write!(f, "[{at}], but that descriptor is not written"),
        Bound::Texels => {
            write!(f, "[{at}], but the image's size is {}", joined(&limit[..axes], "x"))
        }
        Bound::Levels => write!(f, " at level {at}, but the image has {}", counted(count, "level")),
        Bound::Samples => {
            write!(f, " at sample {at}, but the image has {}", counted(count, "sample"))
        }
        Bound::Lanes => write!(f, " at lane {at}, but it has {}", counted(count, "lane")),
        Bound::Words => {
            let [byte, size] = [index[0], count].map(|words| 4 * u64::from(words));
            write!(f, " at byte {byte}, but the buffer holds {size} bytes")
        }
        Bound::Bytes => {
            let (first, last) = (offset.unwrap_or(index[0]), index[0]);
            write!(
                f,
                " at bytes {first} to {last}, but the buffer holds {}",
                counted(count, "byte")
            )
        }
    }?;
    f.write_str(" (")?;
    fault.slot.map_or(Ok(()), |(set, binding)| write!(f, "set {set}, binding {binding}; "))
}

fn write_thread(f: &mut Formatter<'_>, stage: Stage, [x, y, z]: [u32; 3]) -> Result {
    match stage {
        Stage::Compute | Stage::Mesh | Stage::Amplification => write!(f, "thread {x},{y},{z}"),
        Stage::Vertex => write!(f, "vertex {x} of instance {y}"),
        Stage::Pixel => write!(f, "pixel {x},{y}"),
        Stage::Hull => write!(f, "control point {y} of patch {x}"),
        Stage::Domain => write!(f, "patch {x}"),
        Stage::Geometry => write!(f, "instance {y} of primitive {x}"),
        _ => write!(f, "ray {x},{y},{z}"),
    }
}
