//! Decides what becomes of each warning.
//!
//! Invariant: a `#pragma` overrides the options, from where it stands.

use super::Severity;
use crate::source::Span;
use crate::{WarningLevel, WarningOptions};

/// What one `#pragma dxc diagnostic` says.
pub(crate) enum LevelChange {
    Push,
    Pop,
    Set(String, WarningLevel),
}

/// Warnings that DXC also controls by the name of a group.
const GROUPS: [(&str, &[&str]); 3] = [
    ("conversion", &["literal-conversion"]),
    ("parentheses", &["dangling-else", "logical-op-parentheses", "shift-op-parentheses"]),
    ("unused", &["unused-value", "unused-comparison"]),
];

fn covers(group: &str, name: &str) -> bool {
    group == name
        || group == "everything"
        || GROUPS.iter().any(|row| row.0 == group && row.1.contains(&name))
}

/// The levels that one warning has along the source.
pub(super) struct Levels {
    /// Before the first change, and then after each.
    levels: Vec<WarningLevel>,
}

impl Levels {
    pub(super) fn of(
        name: &str,
        options: &WarningOptions,
        changes: &[(Span, LevelChange)],
    ) -> Self {
        let given = options.levels.iter().rfind(|row| covers(&row.0, name));
        let default = if name == "portability" { WarningLevel::Allow } else { WarningLevel::Warn };
        let mut level = given.map_or(default, |row| row.1);
        let (mut levels, mut saved) = (vec![level], Vec::new());
        for (_, change) in changes {
            match change {
                LevelChange::Push => saved.push(level),
                LevelChange::Pop => level = saved.pop().unwrap_or(level),
                LevelChange::Set(group, new) if covers(group, name) => level = *new,
                LevelChange::Set(..) => {}
            }
            levels.push(level);
        }
        Self { levels }
    }

    /// How the warning is shown after so many changes, if at all.
    pub(super) fn severity(&self, changes: usize, options: &WarningOptions) -> Option<Severity> {
        match self.levels[changes] {
            WarningLevel::Deny => Some(Severity::Error),
            WarningLevel::Allow => None,
            _ if options.silence_all => None,
            WarningLevel::Warn if options.as_errors => Some(Severity::Error),
            WarningLevel::Warn | WarningLevel::OnlyWarn => Some(Severity::Warning),
        }
    }
}
