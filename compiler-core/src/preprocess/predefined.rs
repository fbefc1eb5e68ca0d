//! The macros that exist before the first line: DXC's, and those of the options.
//!
//! Invariant: none depends on the host or on the time.

use super::expand::escape;
use super::macros::Macro;
use super::{Preprocessor, literal};
use crate::source::{Extent, Token, TokenKind};
use crate::symbol::kw;
use crate::{Language, Stage};
use std::fmt::Write;

/// A macro whose expansion is worked out where it is used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Computed {
    Number(u32),
    Text(&'static str),
    /// Another spelling of a keyword.
    Keyword(&'static str),
    File,
    Line,
    Counter,
    IncludeLevel,
    Stage,
    Pragma,
    HasInclude,
    /// Clang's questions about features, to which the answer is no.
    HasAttribute,
    HasFeature,
}

/// The name of the text in which the options define their macros.
pub(crate) const DEFINES: &str = "<defines>";

const LIBRARY_STAGE: u32 = 6;

const MACROS: &[(&str, Computed)] = &[
    ("__FILE__", Computed::File),
    ("__LINE__", Computed::Line),
    ("__COUNTER__", Computed::Counter),
    ("__INCLUDE_LEVEL__", Computed::IncludeLevel),
    ("__DATE__", Computed::Text("Jan  1 1970")),
    ("__TIME__", Computed::Text("00:00:00")),
    ("__const", Computed::Keyword("const")),
    ("__decltype", Computed::Keyword("decltype")),
    ("__inline", Computed::Keyword("inline")),
    ("__inline__", Computed::Keyword("inline")),
    ("_Pragma", Computed::Pragma),
    ("__has_include", Computed::HasInclude),
    ("__has_attribute", Computed::HasAttribute),
    ("__has_cpp_attribute", Computed::HasAttribute),
    ("__has_builtin", Computed::HasFeature),
    ("__has_extension", Computed::HasFeature),
    ("__has_feature", Computed::HasFeature),
    ("__hlsl_dx_compiler", Computed::Number(1)),
    ("__spirv__", Computed::Number(1)),
    ("__DXC_VERSION_MAJOR", Computed::Number(1)),
    ("__DXC_VERSION_MINOR", Computed::Number(10)),
    ("__DXC_VERSION_RELEASE", Computed::Number(0)),
    ("__DXC_VERSION_COMMITS", Computed::Number(0)),
    ("__SHADER_TARGET_STAGE", Computed::Stage),
    ("__SHADER_STAGE_PIXEL", Computed::Number(stage_number(Stage::Pixel))),
    ("__SHADER_STAGE_VERTEX", Computed::Number(stage_number(Stage::Vertex))),
    ("__SHADER_STAGE_GEOMETRY", Computed::Number(stage_number(Stage::Geometry))),
    ("__SHADER_STAGE_HULL", Computed::Number(stage_number(Stage::Hull))),
    ("__SHADER_STAGE_DOMAIN", Computed::Number(stage_number(Stage::Domain))),
    ("__SHADER_STAGE_COMPUTE", Computed::Number(stage_number(Stage::Compute))),
    ("__SHADER_STAGE_MESH", Computed::Number(stage_number(Stage::Mesh))),
    ("__SHADER_STAGE_AMPLIFICATION", Computed::Number(stage_number(Stage::Amplification))),
    ("__SHADER_STAGE_LIBRARY", Computed::Number(LIBRARY_STAGE)),
];

const fn stage_number(stage: Stage) -> u32 {
    match stage {
        Stage::Pixel => 0,
        Stage::Vertex => 1,
        Stage::Geometry => 2,
        Stage::Hull => 3,
        Stage::Domain => 4,
        Stage::Compute => 5,
        Stage::Mesh => 13,
        Stage::Amplification => 14,
        _ => LIBRARY_STAGE,
    }
}

const fn language_number(language: Language) -> u32 {
    match language {
        Language::Hlsl2016 => 2016,
        Language::Hlsl2017 => 2017,
        Language::Hlsl2018 => 2018,
        Language::Hlsl2021 => 2021,
        Language::Hlsl202x => 2029,
    }
}

impl Preprocessor<'_> {
    pub(super) fn predefine(&mut self) {
        let options = self.options;
        let (major, minor) = options.target.spirv_version();
        let chosen = [
            ("__HLSL_VERSION", Computed::Number(language_number(options.language))),
            ("__SHADER_TARGET_MAJOR", Computed::Number(options.shader_model.0.into())),
            ("__SHADER_TARGET_MINOR", Computed::Number(options.shader_model.1.into())),
            ("__SPIRV_MAJOR_VERSION__", Computed::Number(major.into())),
            ("__SPIRV_MINOR_VERSION__", Computed::Number(minor.into())),
        ];
        for &(name, computed) in MACROS.iter().chain(&chosen) {
            self.define_computed(name, computed);
        }
        if options.enable_16bit_types {
            self.define_computed("__HLSL_ENABLE_16_BIT", Computed::Number(1));
        }
        if options.defines.is_empty() || self.result.failed {
            return self.begin_stretch();
        }
        let mut text = String::new();
        for (name, value) in &options.defines {
            let line = format!("{name} {value}").replace(['\n', '\r', '\0'], " ");
            // The empty line keeps a final backslash from reaching the next definition.
            _ = writeln!(text, "#define {line}\n");
        }
        // It is no stretch, since a define must not count as a use of its own name.
        self.enter_text(DEFINES, text);
    }

    fn define_computed(&mut self, name: &str, computed: Computed) {
        self.macros.define(Macro {
            name: Token { symbol: self.symbols.intern(name), ..Token::END },
            parameters: None,
            is_variadic: false,
            body: Box::default(),
            substitutes: false,
            computed: Some(computed),
        });
    }

    /// Makes the expansion of `name` pending; false if it needs arguments and has none.
    pub(super) fn compute(&mut self, computed: Computed, name: &Token) -> bool {
        if !matches!(computed, Computed::Number(_) | Computed::Text(_) | Computed::Keyword(_)) {
            self.spoil_stretch();
        }
        let number = match computed {
            Computed::Number(number) => number,
            Computed::Text(text) => {
                return self.yield_token(TokenKind::String, &format!("\"{text}\""), name);
            }
            Computed::Keyword(text) => return self.yield_token(TokenKind::Word, text, name),
            Computed::File | Computed::Line => {
                let offset = self.sources.outermost(Extent::of(name)).start;
                let place = self.sources.place(offset, offset);
                if let Computed::File = computed {
                    let text = format!("\"{}\"", escape(&place.path.to_string_lossy()));
                    return self.yield_token(TokenKind::String, &text, name);
                }
                place.line
            }
            Computed::Counter => {
                self.macros.counter += 1;
                self.macros.counter - 1
            }
            Computed::IncludeLevel => self.includes.depth() as u32 - 1,
            Computed::Stage => {
                self.result.depends_on_stage = true;
                self.stage.map_or(LIBRARY_STAGE, stage_number)
            }
            _ if !self.take_open_paren() => return false,
            Computed::Pragma => {
                self.pragma_operator(name);
                return true;
            }
            Computed::HasInclude => {
                let header = if self.descend(name) { self.header_name() } else { None };
                self.depth -= 1;
                self.close_call(name);
                header.is_some_and(|header| self.find(&header.0) != Ok(None)).into()
            }
            Computed::HasAttribute => {
                let mut attribute = String::new();
                loop {
                    match self.next_unexpanded() {
                        part if part.is_word() || part.is(kw::SCOPE) => {
                            attribute += self.symbols.text(part.symbol)
                        }
                        other => break self.pending.push(other),
                    }
                }
                self.close_call(name);
                crate::sema::is_attribute(&attribute).into()
            }
            Computed::HasFeature => {
                self.next_unexpanded();
                self.close_call(name);
                0
            }
        };
        self.yield_token(TokenKind::Number, &number.to_string(), name)
    }

    fn yield_token(&mut self, kind: TokenKind, text: &str, name: &Token) -> bool {
        self.pending.push(Token { kind, symbol: self.symbols.intern(text), ..*name });
        true
    }

    fn pragma_operator(&mut self, name: &Token) {
        let operand = if self.descend(name) { self.next_expanded() } else { Token::END };
        self.depth -= 1;
        if operand.kind != TokenKind::String {
            return self.lose_text(name, "`_Pragma` takes a string".into());
        }
        self.close_call(name);
        let text = literal::unquote(self.symbols.text(operand.symbol)).replace(['\n', '\0'], " ");
        let tokens = self.tokenize(text, &operand);
        self.pragma(&tokens);
    }

    fn close_call(&mut self, name: &Token) {
        if !self.next_unexpanded().is(kw::CLOSE_PAREN) {
            self.lose_text(
                name,
                format!("`{}` takes one argument", self.symbols.text(name.symbol)),
            );
        }
    }
}
