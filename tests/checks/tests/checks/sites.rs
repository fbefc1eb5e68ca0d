//! Makes at run time the tables of sites that generated code has as constants.

use compiler_core::interface::{self as compiled, ScalarType};
use include_hlsl::Stage;
use include_hlsl::checks::{self, Argument, Bound, Event, Fault, Location, Site, Sites, Verb};
use std::fmt::Debug;
use tests::{Results, Shader};

/// Decodes the report buffer of a run.
pub fn read(shaders: &[Shader], results: &Results) -> checks::Reports {
    let tables = shaders.iter().filter_map(|shader| shader.interface.checks.as_ref());
    let tables =
        tables.map(|it| Sites::new(it.id, Vec::from_iter(it.sites.iter().map(site)).leak()));
    let bytes = results.get(compiled::Sites::REPORTS).map_or(&[][..], Vec::as_slice);
    checks::read(bytes, &[&tables.collect::<Vec<_>>()])
}

fn text(text: &str) -> &'static str {
    text.to_owned().leak()
}

/// The variant that has the name of `wanted`, which is how the generator writes it.
fn named<T: Debug + Copy>(variants: &[T], wanted: impl Debug) -> T {
    *variants.iter().find(|it| format!("{it:?}") == format!("{wanted:?}")).expect("a variant")
}

fn site(site: &compiled::Site) -> Site {
    use Stage::*;
    let graphics = [Vertex, Hull, Domain, Geometry, Pixel, Compute, Amplification, Mesh];
    let rays = [RayGeneration, AnyHit, ClosestHit, Miss, Intersection, Callable];
    let locations = site.locations.iter().map(|place| Location {
        file: text(&place.file.to_string_lossy()),
        line: place.line,
        column: place.column,
    });
    let event = match &site.event {
        compiled::Event::Fault(it) => Event::Fault(fault(it)),
        compiled::Event::Assertion(source) => Event::Assertion(text(source)),
        compiled::Event::Print(format, arguments) => {
            Event::Print(text(format), Vec::from_iter(arguments.iter().map(argument)).leak())
        }
    };
    let stage = named(&[&graphics[..], &rays].concat(), site.stage);
    Site::new(text(&site.entry_point), stage, Vec::from_iter(locations).leak(), event)
}

fn fault(fault: &compiled::Fault) -> Fault {
    use Bound::*;
    let bounds = [
        Array,
        Vector,
        Matrix,
        Buffer,
        Words,
        Bytes,
        Texels,
        Levels,
        Samples,
        Descriptors,
        Written,
        Lanes,
    ];
    let verb = named(&[Verb::Read, Verb::Write, Verb::Atomic, Verb::Use], fault.verb);
    let slot = fault.slot.map(|slot| (slot.set, slot.binding));
    let extras = (fault.in_array, fault.has_offset);
    Fault::new((verb, named(&bounds, fault.bound)), text(&fault.name), slot, fault.axes, extras)
}

fn argument(&(scalar, count): &(ScalarType, u8)) -> (Argument, u8) {
    use Argument::*;
    (named(&[I32, U32, F32, I64, U64, F64], scalar), count)
}
