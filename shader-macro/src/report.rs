//! Errors and warnings, as tokens that make rustc show them.
//!
//! Invariant: their text is only ever the value of a string literal.

use proc_macro::{Group, Literal, Span, TokenStream, TokenTree};

/// An error at a place in the macro's arguments.
pub(crate) struct Error {
    pub span: Span,
    pub text: String,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub(crate) fn to_tokens(&self) -> TokenStream {
        let text = Literal::string(self.text.trim_end());
        at(self.span, &format!("::core::compile_error! {{ {text} }}"))
    }
}

/// An item that shows `text`. On stable Rust, only the use of something deprecated can.
pub(crate) fn warning(span: Span, text: &str) -> TokenStream {
    let text = Literal::string(text.trim_end());
    at(span, &format!("const _: () = {{ #[deprecated = {text}] const HLSL: () = (); HLSL }};"))
}

/// The tokens of `source`, which this crate wrote, all pointing at `span`.
fn at(span: Span, source: &str) -> TokenStream {
    respan(source.parse().unwrap_or_default(), span)
}

fn respan(tokens: TokenStream, span: Span) -> TokenStream {
    let each = |token| {
        let mut token = match token {
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), respan(group.stream(), span)).into()
            }
            other => other,
        };
        TokenTree::set_span(&mut token, span);
        token
    };
    tokens.into_iter().map(each).collect()
}
