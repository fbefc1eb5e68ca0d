//! `#pragma` and `_Pragma`.
//!
//! Invariant: a pragma takes effect at its position among the tokens. As in DXC, unknown ones have
//! no effect, and nor has `#pragma warning`, whose numbers are another compiler's.

use super::{Preprocessor, literal};
use crate::diagnostic::LevelChange;
use crate::source::Token;
use crate::{MatrixOrder, WarningLevel};

impl Preprocessor<'_> {
    pub(super) fn pragma(&mut self, tokens: &[Token]) {
        let position = self.output.len() as u32;
        let words: Vec<&str> = tokens.iter().map(|token| self.symbols.text(token.symbol)).collect();
        let is_string = |index: usize| tokens[index].kind == crate::source::TokenKind::String;
        match words[..] {
            ["once", ..] => return self.includes.set_once(),
            [action @ ("push_macro" | "pop_macro"), "(", name, ")"] if is_string(2) => {
                let (saves, name) = (action == "push_macro", literal::unquote(name));
                let name = self.symbols.intern(&name);
                return if saves { self.macros.save(name) } else { self.macros.restore(name) };
            }
            ["message", ..] => {
                let strings = (0..words.len()).filter(|&index| is_string(index));
                let text = strings.map(|index| literal::unquote(words[index])).collect();
                // It only informs, so it must not fail a build in which warnings are errors.
                if !self.options.warnings.as_errors {
                    self.warn("#pragma-messages", &tokens[0], text);
                }
                return;
            }
            ["pack_matrix", "(", "row_major", ")", ..] => {
                self.result.pack_matrix.push((position, MatrixOrder::RowMajor));
            }
            ["pack_matrix", "(", "column_major", ")", ..] => {
                self.result.pack_matrix.push((position, MatrixOrder::ColumnMajor));
            }
            ["pack_matrix", ..] => {
                let text = "expected `(row_major)` or `(column_major)`; the pragma is ignored";
                return self.warn("ignored-pragmas", &tokens[0], text.into());
            }
            ["dxc" | "clang" | "GCC", "diagnostic", ..] => match level_change(&words[2..]) {
                Some(change) => {
                    let span = self.span(&tokens[0]);
                    self.diagnostics.level_changes.push((span, change));
                }
                None => {
                    let text = "expected `push`, `pop`, or a level and `\"-Wname\"`";
                    return self.warn("unknown-pragmas", &tokens[1], text.into());
                }
            },
            _ => {}
        }
        self.result.pragmas.push((position, self.spell(tokens)));
    }
}

fn level_change(words: &[&str]) -> Option<LevelChange> {
    let (level, option) = match *words {
        ["push"] => return Some(LevelChange::Push),
        ["pop"] => return Some(LevelChange::Pop),
        ["ignored", option] => (WarningLevel::Allow, option),
        ["warning", option] => (WarningLevel::OnlyWarn, option),
        ["error" | "fatal", option] => (WarningLevel::Deny, option),
        _ => return None,
    };
    Some(LevelChange::Set(option.strip_prefix("\"-W")?.strip_suffix('"')?.into(), level))
}
