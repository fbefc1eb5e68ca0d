//! Offsets, padding and bindings, shown after their declarations.
//!
//! Invariant: a member has a hint only for layouts that the shader uses.

use super::Query;
use super::layout::{Extent, Layouts};
use compiler_core::Referent;
use compiler_core::editor::Name;
use serde_json::{Value, json};

fn label((extent, _): &(Extent, &str)) -> String {
    match extent.padding {
        0 => format!("offset {}", extent.offset),
        padding => format!("offset {}, padding {padding}", extent.offset),
    }
}

pub(super) fn answer(query: &mut Query) -> Option<Value> {
    let (analyzed, file) = query.workspace.seen(&query.path)?;
    let (interfaces, index) = (query.workspace.interfaces(&analyzed.context), &analyzed.index);
    let (layouts, text) = (Layouts::new(&interfaces), index.text(file));
    let lines = query.lines(text);
    let wanted = lines.bytes(&query.params["range"]).unwrap_or(0..text.len());
    let hint = |name: &Name| {
        let described = index.describe(name)?;
        let mut labels: Vec<_> = layouts
            .extents(&described)
            .iter()
            .map(label)
            .chain(layouts.binding(&described))
            .collect();
        labels.dedup();
        let rest = text[name.place.end..].lines().next().unwrap_or_default();
        let end = rest.find(';').map(|at| at + 1).or(rest.find(['{', '/'])).unwrap_or(rest.len());
        let position = lines.position(name.place.end + rest[..end].trim_end().len());
        (!labels.is_empty()).then(
            || json!({ "position": position, "label": labels.join(" or "), "paddingLeft": true }),
        )
    };
    let is_wanted = |it: &&Name| {
        matches!(it.referent, Referent::Global | Referent::Field)
            && it.declared == Some(it.place)
            && wanted.contains(&it.place.start)
    };
    Some(index.names_in(file).iter().filter(is_wanted).filter_map(hint).collect())
}
