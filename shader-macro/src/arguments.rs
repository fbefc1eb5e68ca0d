//! The syntax of the arguments: `key = value` entries, whose values may be lists of entries.
//!
//! Invariant: a word may always be quoted, and one value stands for a list of one.

use crate::report::{Error, Result};
use proc_macro::{Delimiter, Span, TokenStream, TokenTree};

/// `key` or `key = value`.
pub(crate) struct Entry {
    pub key: Value,
    value: Option<Value>,
}

/// One or more tokens.
#[derive(Clone)]
pub(crate) struct Value {
    tokens: Vec<TokenTree>,
    pub span: Span,
}

/// Splits `tokens` at their commas.
pub(crate) fn entries(tokens: TokenStream) -> Result<Vec<Entry>> {
    let is = |token: &TokenTree, c: char| matches!(token, TokenTree::Punct(punct) if *punct == c);
    let tokens = without_invisible_groups(tokens);
    let runs = tokens.split(|token| is(token, ',')).filter(|run| !run.is_empty());
    runs.map(|run| match run.iter().position(|token| is(token, '=')) {
        None => Ok(Entry { key: Value::new(run, run[0].span())?, value: None }),
        Some(at) => {
            let (key, value) = (&run[..at], &run[at + 1..]);
            let equals = run[at].span();
            Ok(Entry { key: Value::new(key, equals)?, value: Some(Value::new(value, equals)?) })
        }
    })
    .collect()
}

/// `macro_rules!` wraps what it passes on in groups without delimiters.
fn without_invisible_groups(tokens: TokenStream) -> Vec<TokenTree> {
    let open = |token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
            without_invisible_groups(group.stream())
        }
        other => vec![other],
    };
    tokens.into_iter().flat_map(open).collect()
}

impl Entry {
    pub(crate) fn value(&self) -> Result<&Value> {
        let missing = || self.key.error(format!("`{}` needs `=` and a value", self.key.text()));
        self.value.as_ref().ok_or_else(missing)
    }

    pub(crate) fn optional_value(&self) -> Option<&Value> {
        self.value.as_ref()
    }

    /// The key of an entry that must not have a value.
    pub(crate) fn alone(&self) -> Result<&Value> {
        match &self.value {
            Some(value) => Err(value.error(format!("`{}` takes no value", self.key.text()))),
            None => Ok(&self.key),
        }
    }

    /// `true` or `false`; the key alone is `true`.
    pub(crate) fn flag(&self) -> Result<bool> {
        self.value
            .as_ref()
            .map_or(Ok(true), |value| value.choice(&[("true", true), ("false", false)]))
    }
}

impl Value {
    fn new(tokens: &[TokenTree], near: Span) -> Result<Self> {
        let first = tokens.first().ok_or_else(|| Error::new(near, "expected `key = value`"))?;
        Ok(Self { tokens: tokens.to_vec(), span: first.span() })
    }

    pub(crate) fn error(&self, text: impl Into<String>) -> Error {
        Error::new(self.span, text)
    }

    /// The contents, if it is a string literal.
    pub(crate) fn string(&self) -> Option<String> {
        match self.tokens.as_slice() {
            [TokenTree::Literal(literal)] => unquote(&literal.to_string()),
            _ => None,
        }
    }

    /// A name, such as `Light.color`: the tokens without spaces, or the string.
    pub(crate) fn text(&self) -> String {
        let word = |token: &TokenTree| token.to_string().trim_start_matches("r#").to_owned();
        self.string().unwrap_or_else(|| self.tokens.iter().map(word).collect())
    }

    /// Source code: the tokens as they were written, or the string.
    pub(crate) fn source(&self) -> String {
        self.string().unwrap_or_else(|| TokenStream::from_iter(self.tokens.clone()).to_string())
    }

    pub(crate) fn number(&self) -> Result<u32> {
        self.text().replace('_', "").parse().map_err(|_| self.error("expected a whole number"))
    }

    pub(crate) fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let text = self.text();
        choices.iter().find(|choice| choice.0 == text).map(|choice| choice.1).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|choice| format!("`{}`", choice.0)).collect();
            self.error(format!("expected one of {}", names.join(", ")))
        })
    }

    /// The entries between any kind of brackets.
    pub(crate) fn list(&self) -> Result<Vec<Entry>> {
        match self.tokens.as_slice() {
            [TokenTree::Group(group)] => entries(group.stream()),
            _ => Ok(vec![Entry { key: self.clone(), value: None }]),
        }
    }
}

/// The value of a string literal that rustc has accepted; `None` for any other literal.
fn unquote(literal: &str) -> Option<String> {
    if let Some(raw) = literal.strip_prefix('r') {
        return Some(raw.trim_matches('#').strip_prefix('"')?.strip_suffix('"')?.into());
    }
    let mut rest = literal.strip_prefix('"')?.strip_suffix('"')?;
    let mut value = String::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        value.push_str(plain);
        let (kind, after) = escape.split_at_checked(1)?;
        let code =
            |digits: &str| char::from_u32(u32::from_str_radix(&digits.replace('_', ""), 16).ok()?);
        let (meant, after) = match kind {
            "n" => (Some('\n'), after),
            "r" => (Some('\r'), after),
            "t" => (Some('\t'), after),
            "0" => (Some('\0'), after),
            "x" => after.split_at_checked(2).map(|(digits, after)| (code(digits), after))?,
            "u" => after.get(1..)?.split_once('}').map(|(digits, after)| (code(digits), after))?,
            "\n" => (None, after.trim_start()),
            _ => (kind.chars().next(), after),
        };
        value.extend(meant);
        rest = after;
    }
    Some(value + rest)
}

#[cfg(test)]
mod tests {
    use super::unquote;

    #[test]
    fn string_literals_give_their_value() {
        assert_eq!(unquote(r#""a\\b\"\x41\u{e9}\t.hlsl""#).unwrap(), "a\\b\"Aé\t.hlsl");
        assert_eq!(unquote("\"a\\\n   b\"").unwrap(), "ab");
        assert_eq!(unquote(r##"r#"a\"b#"#"##).unwrap(), "a\\\"b#");
        assert_eq!(unquote("b\"a\""), None);
        assert_eq!(unquote("1.5"), None);
    }
}
