//! Lays tokens out as source text, for the files that people may read.
//!
//! Invariant: the text lexes back to the same tokens. It knows only as much of Rust's grammar as the
//! generator writes, so other tokens could get odd spaces.

use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};
use std::fmt::Write;

const WIDTH: usize = 100;
const INDENT: &str = "    ";

/// Rust source with one item, statement or field on each line, indented `depth` times.
pub(crate) fn print(tokens: TokenStream, depth: usize) -> String {
    let mut flat = Flat::default();
    flat.sequence(tokens, true);
    flat.lay_out(depth)
}

pub(crate) fn indent(depth: usize) -> String {
    INDENT.repeat(depth)
}

/// A place in the text where a line may end.
#[derive(Clone, Copy)]
enum Mark {
    /// After a bracket. The text up to the closing one ends at `end`.
    Open {
        end: usize,
        is_brace: bool,
        breaks: Breaks,
    },
    Separator,
    /// Between two items, of which the second has a comment.
    Gap,
    Close {
        is_brace: bool,
    },
}

/// When the parts of a group get a line each.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Breaks {
    #[default]
    Never,
    IfLong,
    Always,
}

/// What the last token means for the space before the next.
#[derive(Clone, Copy, Default, PartialEq)]
enum Last {
    /// An opening bracket, a separator, or an operator that clings to what follows.
    #[default]
    Prefix,
    Operand,
    Keyword,
    /// An operator with spaces around it.
    Infix,
    Macro,
    Hash,
    Apostrophe,
}

/// What is known about the tokens so far between two brackets.
#[derive(Default)]
struct Sequence {
    last: Last,
    breaks: Breaks,
    pending: Option<Mark>,
    follows_item: bool,
    /// Whether the next braces are the body of an item.
    is_item: bool,
    open_angles: u32,
    in_closure_head: bool,
    operator: String,
}

/// The text as one line.
#[derive(Default)]
struct Flat {
    text: String,
    marks: Vec<(usize, Mark)>,
}

impl Flat {
    fn sequence(&mut self, tokens: TokenStream, has_statements: bool) -> Breaks {
        let mut so_far = Sequence::default();
        for token in tokens {
            if let Some(mark) = so_far.pending.take() {
                let has_comment = matches!(&token, TokenTree::Punct(it) if it.as_char() == '#');
                let is_gap = std::mem::take(&mut so_far.follows_item) && has_comment;
                self.marks.push((self.text.len(), if is_gap { Mark::Gap } else { mark }));
                so_far.last = Last::Prefix;
            }
            match token {
                TokenTree::Group(group) => self.group(group, &mut so_far),
                TokenTree::Punct(punct) => {
                    so_far.operator.push(punct.as_char());
                    if punct.spacing() == Spacing::Alone || punct.as_char() == '\'' {
                        self.operator(&mut so_far, has_statements);
                    }
                }
                word => self.word(&word, &mut so_far),
            }
        }
        so_far.breaks
    }

    fn space_if(&mut self, is_wanted: bool) {
        if is_wanted {
            self.text.push(' ');
        }
    }

    fn word(&mut self, word: &TokenTree, so_far: &mut Sequence) {
        self.space_if(!matches!(so_far.last, Last::Prefix | Last::Apostrophe));
        let start = self.text.len();
        let _ = write!(self.text, "{word}");
        so_far.last = match &self.text.as_bytes()[start..] {
            _ if so_far.last == Last::Apostrophe => Last::Keyword,
            b"enum" | b"fn" | b"impl" | b"mod" | b"struct" => {
                so_far.is_item = true;
                Last::Keyword
            }
            b"as" | b"for" | b"in" | b"mut" | b"use" => Last::Keyword,
            _ => Last::Operand,
        };
    }

    fn operator(&mut self, so_far: &mut Sequence, has_statements: bool) {
        let last = so_far.last;
        let starts_operand = matches!(last, Last::Keyword | Last::Infix);
        let (has_space, next) = match so_far.operator.as_bytes() {
            b"::" | b"." => (starts_operand, Last::Prefix),
            b":" | b"," | b";" => (false, Last::Infix),
            b"<" => (last == Last::Infix, Last::Prefix),
            b">" => (false, Last::Operand),
            b"#" => (starts_operand, Last::Hash),
            b"'" => (starts_operand, Last::Apostrophe),
            b"!" if last == Last::Operand => (false, Last::Macro),
            b"|" if so_far.in_closure_head => (false, Last::Infix),
            b"!" | b"&" | b"*" | b"-" | b"|" if last != Last::Operand => {
                (starts_operand, Last::Prefix)
            }
            _ => (true, Last::Infix),
        };
        self.space_if(has_space);
        self.text += &so_far.operator;
        match so_far.operator.as_bytes() {
            b"<" => so_far.open_angles += 1,
            b">" => so_far.open_angles = so_far.open_angles.saturating_sub(1),
            b"|" => so_far.in_closure_head = next == Last::Prefix,
            b"," if so_far.open_angles == 0 => so_far.separate(Breaks::IfLong),
            b";" if has_statements => so_far.end_item(),
            _ => {}
        }
        so_far.operator.clear();
        so_far.last = next;
    }

    fn group(&mut self, group: Group, so_far: &mut Sequence) {
        let (delimiter, tokens) = (group.delimiter(), group.stream());
        // The tokens then have one owner, and need not be copied.
        drop(group);
        if so_far.last == Last::Hash {
            return self.attribute(tokens, so_far);
        }
        let is_brace = delimiter == Delimiter::Brace;
        let is_body = is_brace && (so_far.is_item || so_far.last == Last::Macro);
        let is_apart = matches!(so_far.last, Last::Keyword | Last::Infix);
        self.space_if(is_apart || is_brace && so_far.last != Last::Prefix);
        self.bracketed(delimiter, tokens, if is_body { Breaks::Always } else { Breaks::Never });
        so_far.last = Last::Operand;
        if is_body {
            so_far.end_item();
        }
    }

    fn attribute(&mut self, tokens: TokenStream, so_far: &mut Sequence) {
        match doc_line(&tokens) {
            Some(line) => {
                self.text.pop();
                self.text.extend(["///", &line]);
            }
            None => self.bracketed(Delimiter::Bracket, tokens, Breaks::Never),
        }
        so_far.separate(Breaks::Always);
    }

    fn bracketed(&mut self, delimiter: Delimiter, tokens: TokenStream, least: Breaks) {
        let (open, close) = match delimiter {
            Delimiter::Parenthesis => ("(", ")"),
            Delimiter::Brace => ("{", "}"),
            Delimiter::Bracket => ("[", "]"),
            Delimiter::None => ("", ""),
        };
        self.text += open;
        if !tokens.is_empty() {
            let (is_brace, mark, start) =
                (delimiter == Delimiter::Brace, self.marks.len(), self.text.len());
            self.marks.push((start, Mark::Separator));
            let own = self.sequence(tokens, is_brace);
            let (end, breaks) = (self.text.len(), if own > least { own } else { least });
            self.marks[mark].1 = Mark::Open { end, is_brace, breaks };
            self.marks.push((end, Mark::Close { is_brace }));
        }
        self.text += close;
    }

    fn lay_out(self, depth: usize) -> String {
        let mut out = Lines { text: indent(depth), start: 0, depth };
        out.text.reserve(2 * self.text.len());
        let (mut copied, mut is_broken, mut outer) = (0, true, Vec::new());
        for (at, mark) in self.marks {
            out.text += &self.text[copied..at];
            copied = at;
            match mark {
                Mark::Open { end, is_brace, breaks } => {
                    outer.push(is_broken);
                    let is_long = out.text.len() - out.start + end - at >= WIDTH - 2;
                    is_broken = breaks == Breaks::Always || breaks == Breaks::IfLong && is_long;
                    out.depth += usize::from(is_broken);
                    out.separate(is_broken, is_brace);
                }
                Mark::Separator => out.separate(is_broken, true),
                Mark::Gap => {
                    out.text.push('\n');
                    out.separate(true, true);
                }
                Mark::Close { is_brace } => {
                    out.depth -= usize::from(is_broken);
                    out.separate(is_broken, is_brace);
                    is_broken = outer.pop().unwrap_or(true);
                }
            }
        }
        out.text + &self.text[copied..] + "\n"
    }
}

impl Sequence {
    fn separate(&mut self, breaks: Breaks) {
        self.pending = Some(Mark::Separator);
        if breaks > self.breaks {
            self.breaks = breaks;
        }
    }

    fn end_item(&mut self) {
        self.separate(Breaks::Always);
        (self.follows_item, self.is_item) = (true, false);
    }
}

struct Lines {
    text: String,
    /// Where the last line starts.
    start: usize,
    depth: usize,
}

impl Lines {
    fn separate(&mut self, by_line: bool, or_by_space: bool) {
        if by_line {
            self.text.push('\n');
            self.start = self.text.len();
            (0..self.depth).for_each(|_| self.text += INDENT);
        } else if or_by_space {
            self.text.push(' ');
        }
    }
}

/// The text of `doc = "..."`, if it can stand after `///` as it is.
fn doc_line(attribute: &TokenStream) -> Option<String> {
    let mut tokens = attribute.clone().into_iter();
    let (TokenTree::Ident(name), TokenTree::Literal(literal)) = (tokens.next()?, tokens.nth(1)?)
    else {
        return None;
    };
    let literal = literal.to_string();
    let escaped = literal.strip_prefix(['"', 'r']).filter(|_| name == "doc")?.strip_suffix('"')?;
    // Comments inside `quote!` arrive as raw strings.
    if let Some(raw) = escaped.strip_prefix('"') {
        return Some(raw.into());
    }
    let (mut line, mut rest) = (String::new(), escaped);
    while let Some((plain, after)) = rest.split_once('\\') {
        let (character, after) = after.split_at_checked(1).filter(|it| "\\\"'".contains(it.0))?;
        line.extend([plain, character]);
        rest = after;
    }
    Some(line + rest).filter(|line| line.is_empty() || line.starts_with(' '))
}

#[cfg(test)]
mod tests {
    use super::*;
    use quote::quote;

    #[test]
    fn items_get_lines_and_operators_their_spaces() {
        let doc = " Says \"a\\b\".";
        let tokens = quote! {
            pub(crate) mod a {
                /// One.
                pub const A: &'static [::b::C<f32, 4>] = &[C { x: -1 }];
                #[doc = #doc]
                #[inline]
                fn f<'a>(x: &mut u32) -> u32 { m!(*x); (x.map(|y| y) << 1) & !2 }
            }
        };
        let expected = "pub(crate) mod a {
    /// One.
    pub const A: &'static [::b::C<f32, 4>] = &[C { x: -1 }];

    /// Says \"a\\b\".
    #[inline]
    fn f<'a>(x: &mut u32) -> u32 {
        m!(*x);
        (x.map(|y| y) << 1) & !2
    }
}
";
        assert_eq!(print(tokens, 0), expected);
    }

    #[test]
    fn a_long_list_gets_a_line_for_each_element() {
        let long = "a".repeat(60);
        let expected = format!("f(\n    {long:?},\n    ({long:?}, 1)\n)\n");
        assert_eq!(print(quote!(f(#long, (#long, 1))), 0), expected);
    }

    #[test]
    fn a_comment_that_could_end_its_line_stays_an_attribute() {
        assert_eq!(print(quote!(#[doc = " a\nb"]), 0), "#[doc = \" a\\nb\"]\n");
    }
}
