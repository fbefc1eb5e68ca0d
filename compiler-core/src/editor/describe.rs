//! What there is to say about a name, and which names could stand at the cursor.
//!
//! Invariant: a function reads as it was declared, with its macros expanded.

use super::{Index, Meaning, Name};
use crate::analysis::Analysis;
use crate::ops::{ScalarType, fold};
use crate::sema::tree::{ExprKind, GlobalKind};
use crate::sema::types::{Type, TypeId};
use crate::sema::{Detail, Occurrence, Referent};
use crate::source::{Extent, Span, Token};
use crate::symbol::kw;

/// The most tokens or numbers that are shown of one thing.
const LONGEST: usize = 256;

#[derive(Clone, Debug)]
pub struct Description {
    /// With the namespaces around a global.
    pub name: String,
    pub referent: Referent,
    /// Its declaration as one line of HLSL. It is empty for what the language has.
    pub code: String,
    /// For a function that of its result, and for a swizzle or a built-in method that of the object.
    pub ty: Option<String>,
    /// A constant's, or what this call of a macro expands to.
    pub value: Option<String>,
    /// The struct of a field, or the block of a global.
    pub owner: Option<String>,
    declared: Span,
}

impl Analysis {
    fn spell(&self, tokens: impl Iterator<Item = Token>) -> String {
        let mut text = String::new();
        for (count, token) in tokens.take(LONGEST + 1).enumerate() {
            if token.flags & (Token::AFTER_SPACE | Token::STARTS_LINE) != 0
                && !text.is_empty()
                && !text.ends_with('(')
                && !token.is(kw::CLOSE_PAREN)
            {
                text.push(' ');
            }
            text += if count == LONGEST { "…" } else { self.symbols.text(token.symbol) };
        }
        text
    }

    /// From the start of a function's declaration, without attributes, to the end of its parameters.
    pub(super) fn signature(&self, name: Span) -> String {
        let (tokens, mut depth) = (&self.sources.tokens, 0);
        let Some(rest) = tokens.get(name.first as usize..) else { return String::new() };
        let head = &tokens[self.sources.with_head(name).first as usize..name.first as usize];
        let head =
            &head[head.iter().rposition(|it| it.is(kw::CLOSE_BRACKET)).map_or(0, |at| at + 1)..];
        let closes = |token: &Token| {
            depth += i32::from(token.is(kw::OPEN_PAREN)) - i32::from(token.is(kw::CLOSE_PAREN));
            depth == 0 && token.is(kw::CLOSE_PAREN)
        };
        let length = rest.iter().take(LONGEST).position(closes).map_or(1, |at| at + 1);
        self.spell(head.iter().chain(&rest[..length]).copied())
    }

    fn number(&self, ty: TypeId, bits: u64) -> String {
        let types = &self.program.types;
        match types.arithmetic(types.innermost(ty)).map(|it| it.0.stored()) {
            Some(ScalarType::Bool) => (bits != 0).to_string(),
            Some(ScalarType::F64) => format!("{:?}", f64::from_bits(bits)),
            Some(scalar) if scalar.is_float() => format!("{:?}", fold::to_f64(scalar, bits) as f32),
            Some(scalar) if scalar.is_signed() => {
                (fold::convert(scalar, ScalarType::I64, bits) as i64).to_string()
            }
            _ => bits.to_string(),
        }
    }

    fn value(&self, occurrence: &Occurrence) -> Option<String> {
        let (ty, types) = (occurrence.ty?, &self.program.types);
        let global = match occurrence.detail {
            Detail::Value(bits) => return Some(self.number(ty, bits)),
            Detail::Global(id) => &self.program.globals[id.index()],
            _ => return None,
        };
        match &global.initializer.as_ref()?.kind {
            ExprKind::Scalar(bits) => Some(self.number(ty, *bits)),
            ExprKind::Constant(all)
                if all.len() <= LONGEST && types.arithmetic(types.innermost(ty)).is_some() =>
            {
                Some(format!(
                    "{{ {} }}",
                    all.iter().map(|&it| self.number(ty, it)).collect::<Vec<_>>().join(", ")
                ))
            }
            _ => None,
        }
    }

    fn describe(&self, mut name: String, occurrence: &Occurrence) -> Description {
        let (program, declared) = (&self.program, self.declaration(occurrence));
        let ty = occurrence.ty.filter(|&it| it != TypeId::ERROR).map(|it| program.types.name(it));
        let mut owner = None;
        match occurrence.detail {
            Detail::Field(id) => owner = Some(program.types.structs[id.index()].name.clone()),
            Detail::Global(id) => {
                name.insert_str(0, &program.globals[id.index()].prefix);
                if let GlobalKind::Member(block) = program.globals[id.index()].kind {
                    owner = Some(
                        self.symbols.text(program.globals[block.index()].variable.name).into(),
                    );
                }
            }
            _ => {}
        }
        let code = match (occurrence.referent, occurrence.ty.map(|it| program.types.get(it)), &ty) {
            _ if declared == Span::NONE => String::new(),
            (Referent::Function, ..) => self.signature(declared),
            (Referent::Namespace, ..) => format!("namespace {name}"),
            (Referent::Type, Some(Type::Struct(_)), Some(ty)) => format!("struct {ty}"),
            (Referent::Type, Some(Type::Enum(_)), Some(ty)) => format!("enum {ty}"),
            (Referent::Type, _, Some(ty)) => format!("using {name} = {ty}"),
            (_, Some(Type::Void), _) => format!("cbuffer {name}"),
            (_, _, Some(ty)) => format!("{ty} {name}"),
            _ => self.spell(
                self.sources.tokens
                    [self.sources.with_head(declared).first as usize..=declared.first as usize]
                    .iter()
                    .copied(),
            ),
        };
        Description {
            name,
            referent: occurrence.referent,
            code,
            ty,
            value: self.value(occurrence),
            owner,
            declared,
        }
    }

    /// The line that defines the macro whose name is at `offset`.
    fn describe_macro(&self, name: &Token, end: u32) -> Description {
        let written = self.text_at(self.place_between(name.offset, end)).replace("\\\n", " ");
        let code = format!(
            "#define {}",
            written.split_whitespace().take(LONGEST).collect::<Vec<_>>().join(" ")
        );
        Description {
            name: self.symbols.text(name.symbol).into(),
            referent: Referent::Macro,
            code,
            ty: None,
            value: None,
            owner: None,
            declared: Span::NONE,
        }
    }

    /// The tokens that a call in plain text has made.
    fn expansion(&self, name: &Token) -> Option<String> {
        let call = self
            .sources
            .expansions
            .iter()
            .find(|it| it.start == name.offset && it.expansion == 0)?;
        let is_inside = |token: &Token| {
            !token.is_end()
                && (call.start..call.end).contains(&self.sources.outermost(Extent::of(token)).start)
        };
        Some(self.spell(self.sources.tokens.iter().copied().filter(is_inside)))
            .filter(|it| !it.is_empty())
    }

    /// The comment on a declaration.
    pub fn comment(&self, described: &Description) -> String {
        self.sources.comment(described.declared)
    }

    /// What could stand at the cursor and has a name that is `wanted`, if the checker has come there.
    pub fn offers(&self, wanted: &dyn Fn(&str) -> bool) -> Option<Vec<Description>> {
        let offers = self.records.offers.as_ref()?.iter().filter(|it| wanted(&it.0));
        Some(
            offers
                .map(|(name, it)| Description {
                    name: name.clone(),
                    ..self.describe(name.clone(), it)
                })
                .collect(),
        )
    }

    /// The last definition of each macro whose name is `wanted`.
    pub fn macros(&self, wanted: &dyn Fn(&str) -> bool) -> Vec<Description> {
        let (definitions, mut seen) = (
            self.tokens.notes.iter().flat_map(|it| it.definitions.iter().rev()),
            crate::hash::HashSet::default(),
        );
        let definitions = definitions
            .filter(|it| wanted(self.symbols.text(it.0.symbol)) && seen.insert(it.0.symbol));
        definitions.map(|(name, end)| self.describe_macro(name, *end)).collect()
    }

    /// Whether a struct was still open where the text ended, so that members may follow.
    pub fn ends_in_struct(&self) -> bool {
        let last = self.tokens.list.len().saturating_sub(crate::preprocess::END_TOKENS + 1) as u32;
        self.tokens.ends_at_cursor && super::outline::has_struct_to(&self.syntax, last)
    }
}

impl Index {
    pub fn describe(&self, name: &Name) -> Option<Description> {
        let analysis = &self.analysis;
        match &name.meaning {
            Meaning::Checked(it) => Some(
                analysis.describe(
                    analysis
                        .symbols
                        .text(analysis.sources.tokens[it.span.first as usize].symbol)
                        .into(),
                    it,
                ),
            ),
            Meaning::Macro(used) => {
                let mut definitions = analysis.tokens.notes.as_ref()?.definitions.iter();
                let (own, end) =
                    definitions.find(|it| Some(analysis.place_of_token(&it.0)) == name.declared)?;
                Some(Description {
                    value: analysis.expansion(used),
                    ..analysis.describe_macro(own, *end)
                })
            }
            Meaning::Parameter => None,
        }
    }

    /// The comment on a name's declaration, which may be a macro's.
    pub fn comment(&self, name: &Name) -> String {
        match (&name.meaning, name.declared) {
            (Meaning::Checked(it), _) => {
                self.analysis.sources.comment(self.analysis.declaration(it))
            }
            (Meaning::Macro(_), Some(own)) => {
                crate::source::comment_around(self.text(own.file), own.bytes())
            }
            _ => String::new(),
        }
    }
}
