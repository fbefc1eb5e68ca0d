//! Warns of a vertex whose position is never written, which Direct3D refuses.
//!
//! Invariant: it warns only if the entry point does nothing with its output but set other fields and
//! return it.

use super::Analysis;
use crate::diagnostic::Diagnostic;
use crate::layout::signature::Target;
use crate::ops::BuiltIn;
use crate::sema::tree::{Expr, ExprKind, LocalId, Modifiers, Stmt, StmtKind, Variable};

impl Analysis<'_, '_> {
    pub(super) fn check_position(&mut self) {
        let is_position =
            |target| matches!(target, Target::Builtin(it) if it.builtin == BuiltIn::Position);
        let mut outputs = self.gatherer.varyings.iter().filter(|it| it.point.is_output());
        let (Some(position), Some(body)) =
            (outputs.find(|it| is_position(it.target)), &self.function.body)
        else {
            return;
        };
        let mut holders = self.unset_outputs(body).into_iter();
        let unwritten = holders.find(|&id| self.leaves_alone(body, id, position.variable));
        if let Some(id) = unwritten {
            let span = self.function.locals[id.index()].variable.span;
            let warning =
                Diagnostic::warning("unwritten-position", span, "nothing writes `SV_Position`");
            self.gatherer.diagnostics.warn(warning.label(position.span, "this is never set"));
        }
    }

    /// The `out` parameters, and the locals without an initializer that are returned.
    fn unset_outputs(&self, body: &[Stmt]) -> Vec<LocalId> {
        let parameters = self.function.parameters().iter().enumerate();
        let outputs = parameters.filter(|(_, it)| !it.variable.modifiers.has(Modifiers::IN));
        let mut found: Vec<_> = outputs.map(|(at, _)| LocalId::new(at)).collect();
        let mut is_unset = vec![false; self.function.locals.len()];
        Stmt::any(body, &mut |statement| {
            match statement.kind {
                StmtKind::Local(id, None) => is_unset[id.index()] = true,
                StmtKind::Return(Some(Expr { kind: ExprKind::Local(id), .. })) => {
                    found.extend(std::mem::take(&mut is_unset[id.index()]).then_some(id));
                }
                _ => {}
            }
            false
        });
        found
    }

    /// Whether the local holds `position`, and no use of it can reach that.
    fn leaves_alone(&self, body: &[Stmt], id: LocalId, position: &Variable) -> bool {
        let holder = &self.function.locals[id.index()].variable;
        let fields = self.cx.program.types.as_struct(holder.ty).map_or(&[][..], |it| &it.fields);
        let slot = fields.iter().find(|it| std::ptr::eq(&it.variable, position)).map(|it| it.slot);
        let is_result = std::ptr::eq(position, &self.function.result)
            && id.index() >= self.function.parameter_count;
        if slot.is_none() && !is_result && !std::ptr::eq(holder, position) {
            return false;
        }
        let is_holder = |expr: &Expr| matches!(expr.kind, ExprKind::Local(own) if own == id);
        let mut reaching = 0;
        Stmt::any(body, &mut |statement| {
            reaching -= i32::from(
                matches!(&statement.kind, StmtKind::Return(Some(value)) if is_holder(value)),
            );
            statement.expressions().any(|expr| {
                expr.any(&mut |inner| {
                    let is_beside = matches!(&inner.kind, ExprKind::Field(base, at) if is_holder(base) && Some(*at) != slot);
                    reaching += i32::from(is_holder(inner)) - i32::from(is_beside);
                    false
                })
            })
        });
        reaching == 0
    }
}
