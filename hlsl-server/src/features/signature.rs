//! The overloads of the function whose arguments are being typed.
//!
//! Invariant: the call need not be closed, nor its arguments right.

use super::{Query, intrinsics};
use crate::text::Encoding;
use crate::words::{self, Kind, Word, open_bracket};
use compiler_core::Referent;
use serde_json::{Value, json};

/// The name before the bracket that is the last of `words`, past any template arguments.
fn callee<'t>(words: &[Word<'t>]) -> Option<Word<'t>> {
    let [before @ .., Word { text: "(", .. }] = words else { return None };
    let mut depth = 0;
    let is_outside = |word: &&Word| {
        depth += i32::from(word.text == ">") - i32::from(word.text == "<");
        depth == 0 && word.text != "<"
    };
    before.iter().rev().find(is_outside).copied().filter(|it| it.kind == Kind::Name)
}

/// The start and end of each parameter, as the protocol counts them.
fn parameters(signature: &str, name: &str, encoding: Encoding) -> Vec<[usize; 2]> {
    let Some(open) =
        signature.find(&format!("{name}(")).map(|at| at + name.len()).or(signature.find('('))
    else {
        return Vec::new();
    };
    let (mut all, mut start, mut depth) = (Vec::new(), open + 1, 0);
    for (at, character) in signature.char_indices().skip_while(|it| it.0 <= open) {
        depth += i32::from("(<[".contains(character)) - i32::from(")>]".contains(character));
        if depth < 0 || depth == 0 && character == ',' {
            let first = at - signature[start..at].trim_start().len();
            all.extend(
                (first < at).then(|| [first, at].map(|it| encoding.count(&signature[..it]))),
            );
            start = at + 1;
        }
        if depth < 0 {
            break;
        }
    }
    all
}

pub(super) fn answer(query: &mut Query) -> Option<Value> {
    let text = query.text.clone();
    let words = words::split(&text[..query.at]);
    let mut brackets =
        std::iter::successors(open_bracket(&words), |it| open_bracket(&words[..it.0]));
    let is_function = |it: &Word| !compiler_core::editor::is_reserved(it.text);
    let (name, argument) = brackets
        .find_map(|(open, commas)| Some((callee(&words[..=open]).filter(is_function)?, commas)))?;
    let probe = query.probe(name.bytes(), &|it| it == name.text)?;
    let mut overloads = Vec::new();
    for offer in probe
        .analysis
        .macros(&|it| it == name.text)
        .into_iter()
        .chain(probe.offers.into_iter().flatten())
    {
        let object = offer.ty.as_deref().filter(|_| offer.referent == Referent::MemberOf);
        match offer.referent {
            Referent::Function | Referent::Macro => {
                overloads.push((probe.analysis.comment(&offer), offer.code))
            }
            _ => overloads.extend(
                intrinsics::rows(name.text, object)
                    .iter()
                    .map(|it| (it.help.into(), it.signature.into())),
            ),
        }
    }
    let signatures: Vec<_> = overloads
        .iter()
        .map(|(help, label)| (help, label, parameters(label, name.text, query.workspace.encoding)))
        .collect();
    let active = signatures.iter().position(|it| it.2.len() > argument).unwrap_or(0);
    let signature = |(help, label, parameters): &(_, _, Vec<_>)| json!({ "label": label, "documentation": help, "parameters": parameters.iter().map(|it| json!({ "label": it })).collect::<Vec<_>>() });
    (!signatures.is_empty()).then(|| json!({ "signatures": signatures.iter().map(signature).collect::<Vec<_>>(), "activeSignature": active, "activeParameter": argument }))
}
