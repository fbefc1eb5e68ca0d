//! What a program with run-time checks gets: its tables of sites, and its report buffer.
//!
//! Invariant: the same items exist whether the checks are on or idle.

use crate::error::Result;
use crate::model::Pipeline;
use crate::options::Api;
use crate::text::emit;
use crate::tree::Module;
use compiler_core::interface::{Event, Fault, ScalarType, Site, Sites};

pub(super) fn write(module: &mut Module, pipeline: &Pipeline) -> Result<()> {
    let mut tables: Vec<&Sites> =
        pipeline.program.shaders.iter().filter_map(|shader| shader.0.checks.as_ref()).collect();
    if tables.is_empty() {
        return Ok(());
    }
    tables.retain(|table| !table.sites.is_empty());
    tables.sort_by_key(|table| table.id);
    tables.dedup_by_key(|table| table.id);
    module.values.claim("CHECKS", "the sites of run-time checks".into())?;
    let code = &mut module.code;
    emit!(code, "\n/// What this shader's records in a report buffer mean.");
    emit!(code, "pub const CHECKS: &[{CHECKS}::Sites] = &[");
    for table in tables {
        emit!(code, "{CHECKS}::Sites::new({:#06x}_{:04x}, &[", table.id >> 16, table.id & 0xffff);
        table.sites.iter().for_each(|it| emit!(code, "{},", site(it)));
        emit!(code, "]),");
    }
    emit!(code, "];");
    let api = match pipeline.program.options.api {
        Some(Api::Ash) => "ash",
        Some(Api::Wgpu) => "wgpu",
        _ => return Ok(()),
    };
    module.types.claim("ReportBuffer", "the buffer of run-time checks".into())?;
    emit!(module.code, "::include_hlsl::__{api}_checks!(reports);");
    Ok(())
}

const CHECKS: &str = "::include_hlsl::checks";

fn site(site: &Site) -> String {
    let locations = site.locations.iter().map(|place| {
        let (file, line, column) = (place.file.to_string_lossy(), place.line, place.column);
        format!("{CHECKS}::Location {{ file: {file:?}, line: {line}, column: {column} }}")
    });
    let event = match &site.event {
        Event::Fault(it) => format!("Fault({})", fault(it)),
        Event::Print(format, arguments) => {
            let arguments: Vec<String> = arguments.iter().map(argument).collect();
            format!("Print({format:?}, &[{}])", arguments.join(", "))
        }
        other => format!("{other:?}"),
    };
    format!(
        "{CHECKS}::Site::new({:?}, ::include_hlsl::Stage::{:?}, &[{}], {CHECKS}::Event::{event})",
        site.entry_point,
        site.stage,
        locations.collect::<Vec<_>>().join(", ")
    )
}

fn fault(fault: &Fault) -> String {
    let Fault { verb, bound, name, in_array, axes, has_offset, .. } = fault;
    let slot = fault.slot.map(|slot| (slot.set, slot.binding));
    format!(
        "{CHECKS}::Fault::new(({CHECKS}::Verb::{verb:?}, {CHECKS}::Bound::{bound:?}), {name:?}, \
         ::core::option::Option::{slot:?}, {axes}, ({in_array}, {has_offset}))"
    )
}

fn argument(&(scalar, count): &(ScalarType, u8)) -> String {
    let recorded = match scalar {
        ScalarType::Bool | ScalarType::U16 => ScalarType::U32,
        ScalarType::I16 => ScalarType::I32,
        ScalarType::F16 => ScalarType::F32,
        other => other,
    };
    format!("({CHECKS}::Argument::{recorded:?}, {count})")
}
