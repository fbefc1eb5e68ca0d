//! The way through the generator.
//!
//! Invariant: every program is looked at, so one run reports the faults of all.

use crate::error::{Error, within};
use crate::form::Form;
use crate::model::{Pipeline, share_constants, share_sets};
use crate::named::{Matches, Named};
use crate::types::{Collector, Places, Types};
use crate::write::{Foreign, Writer};
use crate::{Bindings, Generated, Layout, Options};

pub(crate) fn rust<F: Form>(bindings: &Bindings) -> Result<Generated<F>, Vec<Error>> {
    let (mut types, matches) = (Types::default(), Matches::default());
    let (mut pipelines, mut errors) = (Vec::new(), Vec::new());
    for (index, program) in bindings.programs.iter().enumerate() {
        let named = Named { options: program.options, matches: &matches };
        let mut collector = Collector::new(&mut types, named, &bindings.headers, index);
        match within(&program.path, || Pipeline::new(program, &mut collector)) {
            Ok(pipeline) => pipelines.push(pipeline),
            Err(error) => errors.push(error),
        }
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    let places = Places::new(&types, &bindings.programs);
    let foreign = Foreign::find(&types, &places, bindings, &matches);
    errors = matches.unmatched(bindings.programs.iter().map(|program| program.options));
    if !errors.is_empty() && !bindings.allows_unmatched {
        return Err(errors);
    }

    share_sets(&mut pipelines, &places);
    share_constants(&mut pipelines, &places);
    for pipeline in &mut pipelines {
        for set in &mut pipeline.sets {
            set.name_heap_arrays();
            pipeline.requirements.add_set(set, pipeline.program.options.api);
        }
    }
    let (rust, exports) =
        Writer::new(&types, &places, &bindings.programs, foreign).write(&pipelines)?;
    Ok(Generated { rust, layouts: pipelines.iter().map(Layout::of).collect(), exports })
}

pub(crate) fn c(bindings: &Bindings, library: &str) -> Result<String, Error> {
    // Options such as `rename` are for Rust.
    let (mut types, matches, options) = (Types::default(), Matches::default(), Options::default());
    for (index, program) in bindings.programs.iter().enumerate() {
        let named = Named { options: &options, matches: &matches };
        let mut collector = Collector::new(&mut types, named, &bindings.headers, index);
        within(&program.path, || Pipeline::new(program, &mut collector))?;
    }
    within(&[], || Ok(crate::c::structs(&types, &bindings.programs, library)))
}
