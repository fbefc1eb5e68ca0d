//! Which modifiers may stand on which declarations, and beside which others.
//!
//! Invariant: a modifier that would have no effect where it stands is an error, as in DXC.

use super::Checker;
use super::attributes::on;
use super::tree::Modifiers as M;
use crate::diagnostic::Result;
use crate::source::Span;

const SAMPLING: M =
    M::LINEAR.with(M::CENTER).with(M::CENTROID).with(M::SAMPLE).with(M::NOPERSPECTIVE);
const PRIMITIVE: M = M::POINT.with(M::LINE).with(M::TRIANGLE).with(M::LINEADJ).with(M::TRIANGLEADJ);
const MESH: M = M::VERTICES.with(M::INDICES).with(M::PRIMITIVES).with(M::PAYLOAD);

/// Modifiers, what they are called, and where they may stand.
const PLACES: [(M, &str, u8); 10] = [
    (M::IN.with(M::OUT), "`in` or `out`", on::PARAMETER),
    (M::STATIC, "`static`", on::GLOBAL | on::LOCAL | on::FUNCTION | on::FIELD),
    (M::EXTERN, "`extern`", on::GLOBAL | on::FUNCTION),
    (M::UNIFORM, "`uniform`", on::GLOBAL | on::PARAMETER),
    (M::GROUPSHARED, "`groupshared`", on::GLOBAL | on::PARAMETER),
    (M::SHARED, "`shared`", on::GLOBAL),
    (M::EXPORT, "`export`", on::FUNCTION),
    (SAMPLING.with(M::NOINTERPOLATION), "an interpolation modifier", on::STAGE_IO),
    (PRIMITIVE, "a kind of primitive", on::PARAMETER),
    (MESH, "a mesh shader's modifier", on::PARAMETER),
];

const CONFLICTS: [(M, M, &str); 6] = [
    (
        M::STATIC,
        M::UNIFORM.with(M::EXTERN).with(M::SHARED),
        "what the host sets cannot be `static`",
    ),
    (M::STATIC, M::EXPORT, "a `static` function cannot be exported"),
    (
        M::GROUPSHARED,
        M::EXTERN.with(M::IN).with(M::OUT),
        "`groupshared` cannot go with `extern`, `in` or `out`",
    ),
    (
        M::NOINTERPOLATION,
        SAMPLING,
        "`nointerpolation` cannot go with another interpolation modifier",
    ),
    (
        M::UNIFORM,
        M::OUT.with(SAMPLING).with(M::NOINTERPOLATION).with(PRIMITIVE),
        "a `uniform` is neither an output nor interpolated",
    ),
    (PRIMITIVE, SAMPLING.with(M::NOINTERPOLATION), "a primitive is not interpolated"),
];

impl Checker<'_, '_> {
    /// `target` is the sort of declaration on which `written` stands.
    #[inline(always)]
    pub(super) fn check_modifiers(&mut self, written: M, target: u8, span: Span) -> Result<()> {
        if written.0 & !M::CONST.0 == 0 {
            Ok(())
        } else {
            self.check_rare_modifiers(written, target, span)
        }
    }

    fn check_rare_modifiers(&mut self, written: M, target: u8, span: Span) -> Result<()> {
        if target == on::PARAMETER && written.0 & !M::CONST.with(M::IN).with(M::OUT).0 == 0 {
            return Ok(());
        }
        if let Some((_, name, _)) =
            PLACES.iter().find(|row| written.has(row.0) && row.2 & target == 0)
        {
            return Err(
                self.error(span, format!("{name} cannot stand on {}", on::describe(target)))
            );
        }
        match CONFLICTS.iter().find(|row| written.has(row.0) && written.has(row.1)) {
            Some(&(.., text)) => Err(self.error(span, text)),
            None => Ok(()),
        }
    }
}
