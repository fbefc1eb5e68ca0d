//! Splits text as it stands, with its comments, directives and dead branches, which the compiler drops.
//!
//! Invariant: any text splits, and a quote that is not closed ends with its line.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Name,
    Comment,
    /// A string, a character or a number.
    Literal,
    Symbol,
}

#[derive(Clone, Copy)]
pub(crate) struct Word<'t> {
    pub text: &'t str,
    pub start: usize,
    pub kind: Kind,
    /// The name of the directive that it is in, such as `define`.
    pub directive: Option<&'t str>,
}

impl Word<'_> {
    pub(crate) fn bytes(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

pub(crate) fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

fn run(text: &str, wanted: impl Fn(char) -> bool) -> usize {
    text.find(|it| !wanted(it)).unwrap_or(text.len())
}

/// The kind and the length of the word that starts with `first`.
fn scan(rest: &str, first: char) -> (Kind, usize) {
    match rest.as_bytes() {
        [b'/', b'/', ..] => (Kind::Comment, run(rest, |it| it != '\n')),
        [b'/', b'*', ..] => (Kind::Comment, rest[2..].find("*/").map_or(rest.len(), |at| at + 4)),
        [b':', b':', ..] => (Kind::Symbol, 2),
        [b'"' | b'\'', ..] => {
            let mut is_escaped = false;
            let inside = rest[1..].find(|it: char| {
                let ends = (it == first && !is_escaped) || it == '\n';
                is_escaped = it == '\\' && !is_escaped;
                ends
            });
            (
                Kind::Literal,
                inside.map_or(rest.len(), |at| {
                    1 + at + usize::from(rest[1 + at..].starts_with(first))
                }),
            )
        }
        [b'0'..=b'9', ..] => (Kind::Literal, run(rest, |it| is_in_name(it) || it == '.')),
        _ if is_in_name(first) => (Kind::Name, run(rest, is_in_name)),
        _ => (Kind::Symbol, first.len_utf8()),
    }
}

pub(crate) fn with_comments(text: &str) -> Vec<Word<'_>> {
    let (mut words, mut at, mut directive, mut starts_line) = (Vec::new(), 0, None, true);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        if first.is_whitespace() || rest.starts_with("\\\n") {
            (directive, starts_line) =
                if first == '\n' { (None, true) } else { (directive, starts_line) };
            at += if first == '\\' { 2 } else { first.len_utf8() };
            continue;
        }
        if first == '#' && starts_line {
            let name = rest[1..].trim_start_matches([' ', '\t']);
            directive = Some(&name[..run(name, is_in_name)]);
        }
        let (kind, length) = scan(rest, first);
        words.push(Word { text: &rest[..length], start: at, kind, directive });
        (at, starts_line) = (at + length, starts_line && kind == Kind::Comment);
    }
    words
}

pub(crate) fn split(text: &str) -> Vec<Word<'_>> {
    let mut words = with_comments(text);
    words.retain(|it| it.kind != Kind::Comment);
    words
}

/// The place among `words` of the name that a position is in or just after.
pub(crate) fn name_at(words: &[Word], at: usize) -> Option<usize> {
    let end = words.partition_point(|it| it.start <= at);
    (end.saturating_sub(2)..end)
        .rfind(|&it| words[it].kind == Kind::Name && words[it].bytes().end >= at)
}

pub(crate) fn follows_dot(before: &[Word]) -> bool {
    before.last().is_some_and(|it| it.text == ".")
}

/// The place of the bracket that is open at the end of `words`, and the commas that have followed it.
pub(crate) fn open_bracket(words: &[Word]) -> Option<(usize, usize)> {
    let (mut depth, mut commas) = (0, 0);
    for (at, word) in words.iter().enumerate().rev() {
        match word.text {
            "(" | "[" if depth == 0 => return Some((at, commas)),
            ";" | "{" | "}" => return None,
            "(" | "[" => depth -= 1,
            ")" | "]" => depth += 1,
            "," if depth == 0 => commas += 1,
            _ => {}
        }
    }
    None
}

/// Whether what follows these words is a semantic, a register or the like.
pub(crate) fn expects_semantic(before: &[Word]) -> bool {
    let Some((_, earlier)) = before.split_last().filter(|it| it.0.text == ":") else {
        return false;
    };
    let start = open_bracket(earlier).map_or(0, |it| it.0);
    let mut statement =
        earlier[start..].iter().rev().take_while(|it| !matches!(it.text, ";" | "{" | "}"));
    !statement.any(|it| {
        matches!(it.text, "?" | "case" | "default" | "struct" | "class" | "enum" | "interface")
    })
}

/// Whether what follows these words is the name of an attribute, or its end after a scope.
pub(crate) fn expects_attribute(mut before: &[Word]) -> bool {
    if let [rest @ .., _, Word { text: "::", .. }] = before {
        before = rest;
    }
    let [rest @ .., Word { text: "[", .. }] = before else { return false };
    before = rest;
    loop {
        before = match before {
            [rest @ .., Word { text: "[", .. }] => rest,
            [rest @ .., Word { text: "]", .. }] => &rest[..open_bracket(rest).map_or(0, |it| it.0)],
            [.., last] if last.directive.is_none() => {
                return matches!(last.text, ";" | "{" | "}" | "(" | "," | "else");
            }
            _ => return true,
        };
    }
}

/// Whether the name at `at` has a type before it, or is otherwise new.
pub(crate) fn looks_declared(words: &[Word], at: usize) -> bool {
    let Some(previous) = at.checked_sub(1).map(|it| words[it]) else { return false };
    let is_next = |all: &[&str]| words.get(at + 1).is_some_and(|it| all.contains(&it.text));
    match (previous.kind, previous.text) {
        _ if previous.directive != words[at].directive => false,
        (Kind::Name, "define") => true,
        (
            Kind::Name,
            "return" | "else" | "case" | "do" | "if" | "ifdef" | "ifndef" | "elif" | "undef"
            | "defined",
        ) => false,
        (Kind::Name, "struct" | "typename" | "class" | "cbuffer" | "namespace" | "enum") => true,
        (Kind::Name, _) => is_next(&["=", ";", ",", ")", "(", "[", ":", ">"]),
        (_, ">") => {
            is_next(&["=", ":"])
                || is_next(&[";", ",", ")", "(", "["])
                    && previous.start == words[at - 2.min(at)].bytes().end
        }
        _ => false,
    }
}

/// Whether the word could be components of a vector or a matrix.
pub(crate) fn may_be_swizzle(word: &str) -> bool {
    let is_of = |letters: &str| word.chars().all(|it| letters.contains(it));
    word.len() <= 4 && (is_of("xyzw") || is_of("rgba")) || word.starts_with('_') && is_of("_m01234")
}
