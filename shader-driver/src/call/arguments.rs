//! The syntax of the arguments: a path or a list of them, then `key = value` entries, whose values may be lists of entries.
//!
//! Invariant: a word may always be quoted, and each argument's `place` leads to its span.

use compiler_core::settings::{Argument, Entry, Invalid};
use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::{Error, LitStr, Result, Token};

pub struct Arguments {
    /// Each key is a path, and each value that file's entry points. There are none with `source`.
    pub files: Vec<Entry>,
    /// That of the files, for errors in them.
    pub span: Span,
    pub entries: Vec<Entry>,
    spans: Spans,
}

/// By place.
#[derive(Default)]
struct Spans(Vec<Span>);

impl Arguments {
    pub fn parse(tokens: TokenStream) -> Result<Self> {
        let parser = |input: ParseStream| {
            let (span, mut spans) = (input.span(), Spans::default());
            let has_files = input.peek(LitStr) || input.peek(syn::token::Bracket);
            let files = if has_files { spans.files(input)? } else { Vec::new() };
            if has_files && !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
            let entries = spans
                .entries(input)
                .or_else(|error| if has_files { Err(error) } else { Ok(Vec::new()) })?;
            let text = entries
                .iter()
                .find(|entry| entry.key.word == "source")
                .and_then(|it| it.value.as_ref());
            match text.filter(|_| files.is_empty()) {
                Some(text) => Ok(Self { files, span: spans.0[text.place], entries, spans }),
                None if files.is_empty() => {
                    Err(Error::new(span, "expected the path of a shader as a string literal"))
                }
                None => Ok(Self { files, span, entries, spans }),
            }
        };
        parser.parse2(without_invisible_groups(tokens))
    }

    pub fn error(&self, invalid: Invalid) -> Error {
        Error::new(self.spans.0[invalid.place], invalid.text)
    }
}

/// `macro_rules!` wraps what it passes on in groups without delimiters.
fn without_invisible_groups(tokens: TokenStream) -> TokenStream {
    let open = |token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
            without_invisible_groups(group.stream())
        }
        other => other.into(),
    };
    tokens.into_iter().map(open).collect()
}

impl Spans {
    /// One token, so that a missing comma after it is an error of its own.
    fn files(&mut self, input: ParseStream) -> Result<Vec<Entry>> {
        let token = TokenStream::from(input.parse::<TokenTree>()?);
        (|input: ParseStream| self.argument(input, false)).parse2(token).map(|files| files.list())
    }

    fn entries(&mut self, input: ParseStream) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        while !input.is_empty() {
            let key = self.argument(input, true)?;
            let has_value = input.parse::<Option<Token![=]>>()?.is_some();
            entries.push(Entry {
                key,
                value: has_value.then(|| self.argument(input, false)).transpose()?,
            });
            input.parse::<Option<Token![,]>>()?;
        }
        Ok(entries)
    }

    /// The tokens up to a comma, or for a key up to `=`.
    fn argument(&mut self, input: ParseStream, is_key: bool) -> Result<Argument> {
        let mut tokens = Vec::<TokenTree>::new();
        while !(input.is_empty() || input.peek(Token![,]) || is_key && input.peek(Token![=])) {
            tokens.push(input.parse()?);
        }
        let place = self.0.len();
        self.0.push(tokens.first().ok_or_else(|| input.error("expected `key = value`"))?.span());
        let stream = TokenStream::from_iter(tokens.iter().cloned());
        if let Ok(string) = syn::parse2::<LitStr>(stream.clone()) {
            return Ok(Argument {
                place,
                word: string.value(),
                source: string.value(),
                items: None,
            });
        }
        let items = match &tokens[..] {
            [TokenTree::Group(group)] => {
                let inside = without_invisible_groups(group.stream());
                (|input: ParseStream| self.entries(input)).parse2(inside).ok()
            }
            _ => None,
        };
        let word = |token: &TokenTree| token.to_string().trim_start_matches("r#").to_owned();
        Ok(Argument {
            place,
            word: tokens.iter().map(word).collect(),
            source: stream.to_string(),
            items,
        })
    }
}
