//! Writes tokens back as text.
//!
//! Invariant: compiling the text gives the same tokens and pragmas, at the same files and lines.

use super::expand::escape;
use super::{Lexer, Tokens};
use crate::source::{Extent, Sources, TERMINATOR, Token};
use crate::symbol::{Symbols, kw};
use std::fmt::Write;
use std::path::Path;

/// A longer gap is crossed by `#line`.
const MOST_BLANK_LINES: u32 = 8;

pub(crate) fn print(tokens: &Tokens, sources: &Sources, symbols: &mut Symbols) -> String {
    let mut text = String::new();
    let mut pragmas = tokens.pragmas.iter().peekable();
    let (mut path, mut line) = (Path::new(""), 0);
    let mut previous: Option<&Token> = None;
    for (position, token) in tokens.list.iter().enumerate() {
        while let Some((_, pragma)) = pragmas.next_if(|pragma| pragma.0 as usize <= position) {
            end_line(&mut text);
            _ = writeln!(text, "#pragma {pragma}");
            (path, previous) = (Path::new(""), None);
        }
        if token.is_end() {
            break;
        }
        match previous {
            Some(previous) if token.flags & Token::STARTS_LINE == 0 => {
                if token.flags & Token::AFTER_SPACE != 0 || would_join(previous, token, symbols) {
                    text.push(' ');
                }
            }
            _ => {
                let offset = sources.outermost(Extent::of(token)).start;
                let place = sources.place(offset, offset);
                let gap = place.line.wrapping_sub(line);
                if place.path == path && (1..=MOST_BLANK_LINES).contains(&gap) {
                    text.push_str(&"\n".repeat(gap as usize));
                } else {
                    end_line(&mut text);
                    let name = escape(&place.path.to_string_lossy());
                    _ = writeln!(text, "#line {} \"{name}\"", place.line);
                }
                (path, line) = (place.path, place.line);
                text.push_str(&" ".repeat(place.column.min(100) as usize - 1));
            }
        }
        // DXC has the keyword only in this spelling.
        text.push_str(if token.is(kw::DECLTYPE) {
            "__decltype"
        } else {
            symbols.text(token.symbol)
        });
        previous = Some(token);
    }
    end_line(&mut text);
    text
}

fn end_line(text: &mut String) {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
}

/// Whether two tokens that a macro brought together need a space to stay two.
fn would_join(left: &Token, right: &Token, symbols: &mut Symbols) -> bool {
    if left.expansion == right.expansion && left.offset + left.length as u32 == right.offset {
        return false;
    }
    let joined = [symbols.text(left.symbol), symbols.text(right.symbol), TERMINATOR].concat();
    !Lexer::new(&joined, 0).next(symbols).is(left.symbol)
}
