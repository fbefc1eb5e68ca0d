//! Asks the checker which names could stand at a place.
//!
//! Invariant: what follows the place need not be HLSL, so text that is half typed does no harm.

use super::Query;
use super::exposed::exposed;
use crate::documents::Rooted;
use compiler_core::editor::Description;
use compiler_core::{Analysis, CURSOR, Cursor, Request, analyze};
use std::ops::Range;

pub(super) struct Probe {
    pub analysis: Analysis,
    /// `None` if the checker never came to the place.
    pub offers: Option<Vec<Description>>,
}

impl Query<'_> {
    /// The names that are `wanted` among those that could stand for these bytes.
    pub(super) fn probe(
        &mut self,
        bytes: Range<usize>,
        wanted: &dyn Fn(&str) -> bool,
    ) -> Option<Probe> {
        let context = self.workspace.context(&self.path)?;
        let (unit, documents) = (context.unit(), &self.workspace.documents);
        let probe = |before: &str, cursor| {
            let text = [before, CURSOR, " ", &self.text[bytes.end..]].concat();
            let documents = documents.clone().with(&self.path, text);
            let files = Rooted(&documents, &context.shader.root);
            let request =
                Request { records_names: true, cursor: Some(cursor), ..Request::default() };
            let analysis = analyze(&unit.path, &unit.options, &files, request);
            Probe { offers: analysis.offers(wanted), analysis }
        };
        let best = |before: &str| {
            // A struct's later members, and the instances of a template, come after the place.
            let cut = probe(before, Cursor::AtEnd);
            let whole = cut.analysis.ends_in_struct().then(|| probe(before, Cursor::Inside));
            let count = |it: &Probe| it.offers.as_ref().map(Vec::len);
            whole.filter(|it| count(it) >= count(&cut)).unwrap_or(cut)
        };
        let before = &self.text[..bytes.start];
        let plain = best(before);
        let forced = plain.offers.is_none().then(|| exposed(before)).flatten();
        Some(forced.map_or(plain, |before| best(&before)))
    }
}
