//! The types that other bindings have generated, which stand in for equal ones.
//!
//! Invariant: two definitions have one fingerprint only if they have the same names and bytes.

use super::{Body, Field, Ty, Types};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

/// A struct or enum, as other bindings can use it.
#[derive(Clone, Debug, PartialEq)]
pub struct Export {
    /// The file that declares it.
    pub file: PathBuf,
    /// Its path from the generated modules, or once it is imported, as their user would write it.
    pub path: String,
    pub(crate) fingerprint: u64,
    /// Whether it has an `Init` twin.
    pub has_init: bool,
}

compiler_core::stored_structs!(Export { file, path, fingerprint, has_init });

impl Types {
    /// That of each definition.
    pub(crate) fn fingerprints(&self) -> Vec<u64> {
        let mut known = Vec::with_capacity(self.definitions.len());
        for definition in &self.definitions {
            let mut hasher = DefaultHasher::new();
            definition.name.hash(&mut hasher);
            match &definition.body {
                Body::Struct(body) => {
                    format!("{} {:?}", body.size, body.defaults).hash(&mut hasher)
                }
                Body::Enum(number, variants) => {
                    number.hash(&mut hasher);
                    variants.iter().for_each(|it| (&it.name, it.bits).hash(&mut hasher));
                }
            }
            for Field { name, offset, ty, bits, .. } in definition.members() {
                (name, offset, spelling(ty, &known)).hash(&mut hasher);
                bits.iter()
                    .for_each(|it| (&it.name, it.number, it.shift, it.width).hash(&mut hasher));
            }
            known.push(hasher.finish());
        }
        known
    }
}

fn spelling(ty: &Ty, fingerprints: &[u64]) -> String {
    match ty {
        Ty::Array(element, length) => format!("[{}; {length}]", spelling(element, fingerprints)),
        Ty::Padded(value, size) => format!("({}, {size})", spelling(value, fingerprints)),
        Ty::Defined(id) => fingerprints[*id].to_string(),
        other => format!("{other:?}"),
    }
}
