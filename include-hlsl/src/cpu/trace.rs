//! What shaders have done while a closure ran.
//!
//! Invariant: a run belongs to the innermost trace of the thread that starts it.

use super::{Coverage, Fault, Faults, std};
use crate::checks::{Argument, print};
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::RefCell;
use include_hlsl_driver::cpu::{Outcome, Print, ScalarType};

/// What [`trace`] has seen.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Trace {
    /// Where a NaN or an infinity was first computed or read.
    pub first_non_finite: Option<Fault>,
    /// How often each line has run.
    pub coverage: Coverage,
    /// One text for each thread's call of `printf`.
    pub printed: Vec<String>,
}

std::thread_local! {
    static CURRENT: RefCell<Option<Trace>> = const { RefCell::new(None) };
}

/// Puts the outer trace back, even after a panic.
struct Outer(Option<Trace>);

impl Drop for Outer {
    fn drop(&mut self) {
        CURRENT.set(self.0.take());
    }
}

/// Runs `work`, and watches every kernel and function that it runs on this thread.
pub fn trace<T>(work: impl FnOnce() -> T) -> (T, Trace) {
    let _outer = Outer(CURRENT.replace(Some(Trace::default())));
    (work(), CURRENT.take().unwrap_or_default())
}

pub(super) fn is_on() -> bool {
    CURRENT.with_borrow(Option::is_some)
}

/// Without a trace, what was printed goes to standard output.
pub(super) fn take_in(outcome: Outcome) -> Result<(), Faults> {
    let printed = outcome.prints.iter().map(text);
    CURRENT.with_borrow_mut(|current| match current {
        Some(trace) => {
            trace.first_non_finite = trace.first_non_finite.take().or(outcome.first_non_finite);
            trace.coverage.add(outcome.coverage);
            trace.printed.extend(printed);
        }
        None => {
            printed.for_each(|text| std::println!("{}", text.strip_suffix('\n').unwrap_or(&text)))
        }
    });
    outcome.faults.into_result()
}

/// A number as the widest of its kind.
#[allow(
    clippy::cast_possible_truncation,
    clippy::cast_possible_wrap,
    clippy::cast_sign_loss,
    reason = "they are bits"
)]
fn widened(scalar: ScalarType, bits: u64) -> (Argument, u64) {
    match scalar {
        ScalarType::F16 => {
            (Argument::F64, f64::from(crate::F16::from_bits(bits as u16).get()).to_bits())
        }
        ScalarType::F32 => (Argument::F64, f64::from(f32::from_bits(bits as u32)).to_bits()),
        ScalarType::F64 => (Argument::F64, bits),
        ScalarType::I16 => (Argument::I32, u64::from(bits as i16 as u32)),
        ScalarType::I32 => (Argument::I32, bits),
        ScalarType::I64 => (Argument::I64, bits),
        _ => (Argument::U64, bits),
    }
}

fn text(call: &Print) -> String {
    let (mut kinds, mut words) = (Vec::new(), Vec::<u32>::new());
    for (scalar, components) in &call.arguments {
        kinds.push((widened(*scalar, 0).0, u8::try_from(components.len()).unwrap_or(u8::MAX)));
        for (kind, bits) in components.iter().map(|&bits| widened(*scalar, bits)) {
            let halves =
                [bits, bits >> 32].map(|it| u32::try_from(it & u64::from(u32::MAX)).unwrap_or(0));
            words.extend(&halves[..if kind == Argument::I32 { 1 } else { 2 }]);
        }
    }
    print::render(&call.format, &kinds, &mut words.into_iter()).unwrap_or_default()
}
