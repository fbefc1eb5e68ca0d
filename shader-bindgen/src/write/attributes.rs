//! The user's derives and attributes.
//!
//! Invariant: only paths and whole attributes reach the code, so an option cannot break the item after it.

use crate::error::{Error, Result};
use crate::options::Options;
use crate::tokens::users_tokens;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

/// The traits that every generated struct has, and those that an enum has besides.
pub(super) const OF_STRUCTS: &[&str] =
    &["Clone", "Copy", "Debug", "Default", "PartialEq", "Pod", "Zeroable"];
pub(super) const OF_ENUMS: &[&str] = &["Eq", "Hash"];

/// What goes before a type that has the attributes `own`, and already the traits `present`.
pub(super) fn of_type(options: &Options, own: &str, present: &[&str]) -> Result<TokenStream> {
    let mut code = TokenStream::new();
    for path in &options.derives {
        let is_path = path.chars().all(|c| c.is_alphanumeric() || "_:".contains(c));
        let tokens = users_tokens(path).filter(|_| is_path);
        let tokens = tokens
            .ok_or_else(|| Error::new(format!("`{path}` is no path of a trait to derive")))?;
        let name = path.rsplit("::").next().unwrap_or_default();
        if !OF_STRUCTS.contains(&name) && !present.contains(&name) {
            code.extend(quote!(#[derive(#tokens)]));
        }
    }
    code.extend(parse(own)?);
    Ok(code)
}

pub(super) fn parse(text: &str) -> Result<TokenStream> {
    if text.is_empty() {
        return Ok(TokenStream::new());
    }
    let is_attribute = |pair: &[TokenTree]| {
        matches!(pair, [TokenTree::Punct(hash), TokenTree::Group(group)]
            if hash.as_char() == '#' && group.delimiter() == Delimiter::Bracket)
    };
    let are_attributes =
        |tokens: &TokenStream| Vec::from_iter(tokens.clone()).chunks(2).all(is_attribute);
    users_tokens(text).filter(are_attributes).ok_or_else(|| {
        Error::new(format!("`{text}` is no attribute"))
            .help("write it whole, as in `#[derive(Hash)]`")
    })
}

/// Whether a type with the attributes `own` derives a trait of serde, which must then skip its padding.
pub(super) fn has_serde(options: &Options, own: &str) -> bool {
    let words = options.derives.iter().map(String::as_str).chain([own]);
    words
        .flat_map(|text| text.split(|c: char| !c.is_alphanumeric()))
        .any(|it| matches!(it, "Serialize" | "Deserialize"))
}
