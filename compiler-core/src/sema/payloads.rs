//! The `read` and `write` qualifiers of a ray payload's fields.
//!
//! Invariant: they are only checked. SPIR-V keeps every field across every stage.

use super::Checker;
use crate::diagnostic::Result;
use crate::syntax::ast::Annotation;

const CALLER: u8 = 1;
const ANY_HIT: u8 = 1 << 1;
const EVERY_STAGE: u8 = 0b1111;

/// In the order of their bits: each stage, those that can write what it reads, and those that can
/// read what it writes.
const STAGES: [(&str, u8, u8); 4] = [
    ("caller", EVERY_STAGE, EVERY_STAGE),
    ("anyhit", CALLER | ANY_HIT, EVERY_STAGE),
    ("closesthit", CALLER | ANY_HIT, CALLER),
    ("miss", CALLER | ANY_HIT, CALLER),
];

impl Checker<'_, '_> {
    /// Checks that what a stage reads can have been written, and that what it writes can be read.
    pub(super) fn check_payload_access(&mut self, annotations: &[Annotation]) -> Result<()> {
        let (mut named, mut sets) = (Vec::new(), [None; 2]);
        for annotation in annotations {
            let Annotation::PayloadAccess { write, stages, span } = annotation else { continue };
            let mut set = 0;
            for stage in stages {
                let name = self.symbols.text(stage.name);
                let Some(bit) = STAGES.iter().position(|row| row.0 == name) else {
                    let text = "this must be `caller`, `anyhit`, `closesthit` or `miss`";
                    return Err(self.error(stage.span, text));
                };
                set |= 1 << bit;
                named.push((*write, STAGES[bit], stage.span));
            }
            if sets[usize::from(*write)].replace(set).is_some() {
                return Err(self.error(*span, "this qualifier appears twice"));
            }
        }
        for (write, (name, writers, readers), span) in named {
            let partners = if write { readers } else { writers };
            let is_paired = sets[usize::from(!write)]
                .is_some_and(|set: u8| partners == EVERY_STAGE || set & partners != 0);
            if !is_paired {
                let text = match write {
                    true => format!("no stage reads what `{name}` writes to this field"),
                    false => format!("no stage writes this field before `{name}` reads it"),
                };
                return Err(self.error(span, text));
            }
        }
        Ok(())
    }
}
