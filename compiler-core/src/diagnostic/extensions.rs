//! What this compiler takes and DXC refuses for Direct3D.
//!
//! Invariant: each gets the warning `portability`, which is off by default, and has a row in the manual.

use super::{Diagnostic, Diagnostics};
use crate::source::Span;

#[derive(Clone, Copy)]
pub(crate) enum Extension {
    Assert,
    AssignedResource,
    BaseAccess,
    FreeOperator,
    JoinedAngles,
    NestedNamespace,
    Signed,
    StaticAssert,
    StaticCast,
    UnnamedNamespace,
}

/// In the order of [`Extension`]: what it is, and what DXC takes instead.
const EXTENSIONS: [(&str, &str); 10] = [
    ("`assert`", "define it as an empty macro there"),
    ("assigning to a global resource", "assign to a `static` copy"),
    ("`public` before a base", "leave it out"),
    ("an operator outside a struct", "make it a method"),
    ("`>>` after nested template arguments", "write `> >`"),
    ("`namespace a::b`", "open each namespace by itself"),
    ("`signed`", "leave it out"),
    ("`static_assert`", "write `_Static_assert`"),
    ("`static_cast`", "write `(T)x`"),
    ("a namespace without a name", "name it"),
];

impl Diagnostics {
    #[cold]
    pub(crate) fn extension(&mut self, span: Span, extension: Extension) {
        let (what, instead) = EXTENSIONS[extension as usize];
        let warning = Diagnostic::warning("portability", span, format!("DXC does not take {what}"));
        self.warn(warning.help(instead));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_lists_each() {
        let manual = std::fs::read_to_string("../docs/hlsl.md").unwrap();
        for (what, instead) in super::EXTENSIONS {
            assert!(manual.contains(&format!("| {what} | {instead} |")), "{what}");
        }
    }
}
