//! Declarations of variables and functions.
//!
//! Invariant: a name is made known as soon as it is read, before its initializer or body.

use super::ast::*;
use super::names::{TYPE, VALUE, VARIABLE};
use super::specifiers::{PathKind, plain_path};
use super::{Parser, is_name};
use crate::diagnostic::{Diagnostic, Extension};
use crate::symbol::kw;

/// Where a declaration stands.
#[derive(Clone, Copy)]
pub(super) enum Context {
    /// With the token at or after which no declaration is begun.
    File {
        end: usize,
    },
    /// A namespace or a constant buffer.
    Braces,
    Struct,
    Block,
}

impl Parser<'_> {
    /// Up to a `}`, or in a file up to the end.
    pub(super) fn declarations(&mut self, context: Context) -> Vec<Decl> {
        let mut list = Vec::new();
        while !self.is_at_end() && self.is_within(context) {
            let (start, symbol) = (self.at, self.symbol);
            let declaration = match symbol {
                kw::SEMICOLON => {
                    self.advance();
                    None
                }
                kw::TECHNIQUE | kw::TECHNIQUE10 | kw::TECHNIQUE11
                    if self.meaning(self.symbol) == 0 =>
                {
                    self.skip_effect_syntax("technique", kw::OPEN_BRACE, kw::CLOSE_BRACE);
                    None
                }
                kw::PUBLIC | kw::PRIVATE | kw::PROTECTED if self.peek(1).is(kw::COLON) => {
                    self.complain(self.here(), "HLSL has no access specifiers");
                    self.jump(start + 2);
                    None
                }
                _ => Some(self.declaration(Vec::new(), start, context, 0)),
            };
            if self.has_failed() {
                list.push(self.failed_declaration(start));
            } else if let Some(declaration) = declaration {
                list.push(declaration);
            }
        }
        list
    }

    #[inline(always)]
    fn is_within(&self, context: Context) -> bool {
        match context {
            Context::File { end } => self.at < end,
            _ => !self.is(kw::CLOSE_BRACE),
        }
    }

    pub(super) fn failed_declaration(&mut self, start: usize) -> Decl {
        let kind = DeclKind::Error(self.recover(start));
        Decl { attributes: Vec::new(), kind, span: self.since(start) }
    }

    /// `attributes` have been read since `start`. `template` is added to the name's meaning.
    pub(super) fn declaration(
        &mut self,
        mut attributes: Vec<Attribute>,
        start: usize,
        context: Context,
        template: u8,
    ) -> Decl {
        self.descend();
        if self.is(kw::OPEN_BRACKET) {
            self.attributes(&mut attributes);
        }
        let kind = match self.symbol {
            kw::TEMPLATE => self.template(attributes.split_off(0), context),
            kw::NAMESPACE => self.namespace(),
            kw::INLINE if self.peek(1).is(kw::NAMESPACE) => {
                self.fail(Diagnostic::error(self.here(), "HLSL has no inline namespaces"));
                DeclKind::Error(Vec::new())
            }
            kw::USING => self.using(&mut attributes, template),
            kw::CBUFFER | kw::TBUFFER => self.buffer(),
            kw::C_STATIC_ASSERT => self.static_assert(),
            kw::STATIC_ASSERT if self.peek(1).is(kw::OPEN_PAREN) => {
                self.extension(self.here(), Extension::StaticAssert);
                self.static_assert()
            }
            kw::OPERATOR => self.conversion_function(context),
            _ => self.variables_or_function(&mut attributes, context, template),
        };
        self.depth -= 1;
        Decl { attributes, kind, span: self.since(start) }
    }

    fn static_assert(&mut self) -> DeclKind {
        self.advance();
        self.expect(kw::OPEN_PAREN);
        let (condition, mut message) = (self.assignment(), None);
        if self.eat(kw::COMMA) {
            match self.assignment() {
                Expr { kind: ExprKind::String(text), .. } => message = Some(text.into()),
                other => self.complain(other.span, "expected the message as a string"),
            }
        }
        self.expect(kw::CLOSE_PAREN);
        self.expect(kw::SEMICOLON);
        DeclKind::StaticAssert(condition, message)
    }

    fn conversion_function(&mut self, context: Context) -> DeclKind {
        let name = plain_path(self.take());
        let result = self.specifiers(&mut Vec::new(), 0);
        self.function(result, name, &mut Vec::new(), context)
    }

    fn variables_or_function(
        &mut self,
        attributes: &mut Vec<Attribute>,
        context: Context,
        template: u8,
    ) -> DeclKind {
        let specifiers = self.specifiers(attributes, template);
        let defines_type = matches!(specifiers.base, BaseType::Struct(_) | BaseType::Enum(_));
        if self.is(kw::SEMICOLON) || defines_type && self.lacks_semicolon_after_type() {
            self.expect(kw::SEMICOLON);
            return DeclKind::Variables(specifiers, Vec::new());
        }
        if self.is(kw::OPEN_PAREN) && matches!(context, Context::Struct) {
            let error = Diagnostic::error(specifiers.span, "a function needs a result type");
            self.fail(error.help("HLSL has no constructors; use a static method"));
        }
        let mut name = self.declared_name(context);
        if self.is(kw::OPEN_PAREN) {
            self.names.declare_function(name.last.ident.name, template);
            return self.function(specifiers, name, attributes, context);
        }
        let meaning = match template {
            _ if specifiers.modifiers.has(Modifiers::TYPEDEF) => TYPE,
            0 => VALUE,
            // `template <typename T> T Box<T>::count` is no template itself.
            _ if !name.qualifiers.is_empty() => VALUE,
            _ => template | VALUE | VARIABLE,
        };
        let mut declarators = Vec::with_capacity(1);
        loop {
            self.names.declare(name.last.ident.name, meaning);
            declarators.push(self.declarator(name, attributes, context));
            if !self.eat(kw::COMMA) {
                break;
            }
            name = self.declared_name(context);
        }
        self.expect(kw::SEMICOLON);
        DeclKind::Variables(specifiers, declarators)
    }

    /// After a struct's `}`: whether the next declaration follows, and not a variable's name.
    fn lacks_semicolon_after_type(&self) -> bool {
        self.peek(0).flags & crate::source::Token::STARTS_LINE != 0
            && (!is_name(self.peek(0)) || self.peek(1).is_word() || self.peek(1).is(kw::LT))
    }

    fn declared_name(&mut self, context: Context) -> Path {
        self.refuse_pointer();
        if self.is(kw::COLON) && matches!(context, Context::Struct) {
            return plain_path(Ident { name: kw::EMPTY, span: self.here() });
        }
        let parenthesized = self.eat(kw::OPEN_PAREN);
        let name = self.path(PathKind::Value);
        if parenthesized {
            self.expect(kw::CLOSE_PAREN);
        }
        name
    }

    /// What follows the name of a variable or parameter.
    pub(super) fn declarator(
        &mut self,
        name: Path,
        attributes: &mut Vec<Attribute>,
        context: Context,
    ) -> Declarator {
        let (mut dimensions, mut annotations) = (Box::default(), Vec::new());
        let (mut bit_width, mut initializer) = (None, None);
        if self.is(kw::OPEN_BRACKET) {
            dimensions = self.dimensions();
            self.attributes(attributes);
        }
        if self.is(kw::COLON) {
            self.annotations(&mut annotations);
        }
        if self.eat(kw::COLON) {
            if !matches!(context, Context::Struct) {
                self.expected("a semantic, `register` or `packoffset`");
            }
            bit_width = Some(Box::new(self.conditional()));
            self.annotations(&mut annotations);
        }
        if self.is(kw::LT) {
            self.skip_effect_syntax("annotation", kw::LT, kw::GT);
        }
        let has_value = self.eat(kw::ASSIGN);
        if has_value && !self.is(kw::SAMPLER_STATE) {
            initializer = Some(self.initializer());
        } else if has_value || self.is(kw::OPEN_BRACE) && self.is_state_block(context) {
            self.skip_effect_syntax("state block", kw::OPEN_BRACE, kw::CLOSE_BRACE);
        }
        let Path { qualifiers, last: Segment { ident, arguments, .. }, .. } = name;
        Declarator { qualifiers, ident, arguments, dimensions, annotations, bit_width, initializer }
    }

    /// At a `{` after a variable. `float x{1}` must not lose its value in silence.
    fn is_state_block(&mut self, context: Context) -> bool {
        let is_block = self.peek(1).is(kw::CLOSE_BRACE) && !matches!(context, Context::Block)
            || self.peek(1).is_word()
                && matches!(self.peek(2).symbol, kw::ASSIGN | kw::OPEN_BRACKET)
            || self.peek(1).is(kw::OPEN_BRACE) && self.peek(3).is(kw::ASSIGN);
        if !is_block {
            self.expected("`=` or `;`");
        }
        is_block
    }

    /// From the `(` on.
    fn function(
        &mut self,
        result: Specifiers,
        name: Path,
        attributes: &mut Vec<Attribute>,
        context: Context,
    ) -> DeclKind {
        let scope = self.names.open_scope();
        let parameters = self.parameters();
        let result_dimensions = self.dimensions();
        let is_const = self.eat(kw::CONST);
        let mut annotations = Vec::new();
        self.annotations(&mut annotations);
        if self.is(kw::OPEN_BRACKET) && self.peek(1).is(kw::OPEN_BRACKET) {
            self.attributes(attributes);
        }
        let mut body = None;
        if self.is(kw::OPEN_BRACE) {
            if let Context::Block = context {
                self.complain(name.last.ident.span, "a function cannot be defined inside another");
            }
            body = Some(self.block());
        } else if !self.eat(kw::SEMICOLON) {
            self.expected("`{` or `;`");
        }
        self.names.close_scope(scope);
        let function = FunctionDecl {
            result,
            result_dimensions,
            name,
            parameters,
            is_const,
            annotations,
            body,
        };
        DeclKind::Function(Box::new(function))
    }

    pub(super) fn parameters(&mut self) -> Box<[Parameter]> {
        let mut parameters = Vec::new();
        self.expect(kw::OPEN_PAREN);
        if self.peek(1).is(kw::CLOSE_PAREN) && self.symbols.text(self.symbol) == "void" {
            self.advance();
        }
        let mut more = !self.is(kw::CLOSE_PAREN);
        while more {
            let mut attributes = Vec::new();
            let specifiers = self.specifiers(&mut attributes, 0);
            self.refuse_pointer();
            let ident = match self.peek(0).is_word() {
                true => self.ident(),
                false => Ident { name: kw::EMPTY, span: specifiers.span },
            };
            self.names.declare(ident.name, VALUE);
            let declarator = self.declarator(plain_path(ident), &mut attributes, Context::Block);
            parameters.push(Parameter { attributes, specifiers, declarator });
            more = self.eat(kw::COMMA);
        }
        if !self.eat(kw::CLOSE_PAREN) {
            self.expected("`,` or `)`");
        }
        parameters.into()
    }
}
