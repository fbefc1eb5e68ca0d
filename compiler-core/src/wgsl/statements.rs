//! The statements of a function, and their text.
//!
//! Invariant: a statement comes from the HLSL line in the last comment at or before it.

use super::Writer;
use crate::source::Span;
use std::path::Path;

/// WGSL lets braces nest 127 deep. Tint counts a statement and its block as two against that limit.
const NESTING: usize = 127;

pub(super) enum Statement {
    Line(String, Span),
    /// It has no comment.
    Jump(String),
    /// Blocks that follow each other as `else` follows `if`.
    Blocks(Vec<Braced>),
}

pub(super) struct Braced {
    /// The text before the brace.
    pub head: String,
    pub statements: Vec<Statement>,
    pub span: Span,
}

impl Statement {
    pub(super) fn is_jump(&self, keyword: &str) -> bool {
        matches!(self, Self::Jump(text) if text == keyword)
    }
}

pub(super) fn ends_in_jump(statements: &[Statement]) -> bool {
    matches!(statements.last(), Some(Statement::Jump(_)))
}

#[derive(Default)]
struct Page<'a> {
    text: String,
    last_place: Option<(&'a Path, u32)>,
}

impl<'a> Writer<'a> {
    pub(super) fn line(&mut self, text: String) {
        self.function.statements.push(Statement::Line(text, self.span));
    }

    pub(super) fn jump(&mut self, text: &str) {
        self.function.statements.push(Statement::Jump(text.to_owned()));
    }

    pub(super) fn add_block(&mut self, head: String, statements: Vec<Statement>) {
        self.function.statements.push(Statement::Blocks(vec![Braced {
            head,
            statements,
            span: self.span,
        }]));
    }

    /// The statements that `write` adds, taken apart from those so far.
    pub(super) fn apart(&mut self, write: impl FnOnce(&mut Self)) -> Vec<Statement> {
        let (outer, place) =
            (std::mem::take(&mut self.function.statements), (self.span, self.call));
        write(self);
        (self.span, self.call) = place;
        std::mem::replace(&mut self.function.statements, outer)
    }

    /// The text of a function's body.
    pub(super) fn print(&mut self, statements: &[Statement]) -> String {
        let mut page = Page::default();
        self.print_block(&mut page, statements, 1, 1);
        page.text
    }

    /// `nesting` is the depth as the target's parser counts it.
    fn print_block(
        &mut self,
        page: &mut Page<'a>,
        statements: &[Statement],
        depth: usize,
        nesting: usize,
    ) {
        let indent = "    ".repeat(depth);
        for statement in statements {
            page.text += &indent;
            match statement {
                Statement::Line(text, span) => self.print_line(page, text, ";", *span),
                Statement::Jump(text) => self.print_line(page, text, ";", Span::NONE),
                Statement::Blocks(blocks) => {
                    for (position, Braced { head, statements: inner, span }) in
                        blocks.iter().enumerate()
                    {
                        let nesting = nesting
                            + position
                            + if self.target.has_naga_extensions { 1 } else { 2 };
                        if nesting + 2 > NESTING {
                            self.at(*span, |it| {
                                it.refuse(
                                    "control flow that is nested this deeply after inlining",
                                    "",
                                )
                            });
                            return;
                        }
                        page.text += if position == 0 { "" } else { " " };
                        self.print_line(page, head, " {", *span);
                        self.print_block(page, inner, depth + 1, nesting);
                        page.text.extend([&indent, "}"]);
                    }
                    page.text.push('\n');
                }
            }
        }
    }

    fn print_line(&self, page: &mut Page<'a>, text: &str, end: &str, span: Span) {
        page.text.extend([text, end]);
        if let Some((path, line, _)) = self.cx.sources.locate(span)
            && page
                .last_place
                .replace((path, line))
                .is_none_or(|last| last.1 != line || last.0 != path)
        {
            let file = path.file_name().unwrap_or_default().to_string_lossy();
            page.text += &format!(" // {}:{line}", file.escape_default());
        }
        page.text.push('\n');
    }
}
