//! Paths, modifiers and the names of types.
//!
//! Invariant: a word such as `sample` or `point` is a modifier only where a name cannot stand.

use super::ast::*;
use super::lookahead::{Before, is_modifier_keyword, is_modifier_name};
use super::names::TYPE;
use super::{Parser, is_name};
use crate::diagnostic::{Diagnostic, Extension};
use crate::source::Token;
use crate::symbol::{Symbol, kw};

/// Where a path stands, which decides how a `<` is taken.
#[derive(Clone, Copy)]
pub(super) enum PathKind {
    Type,
    Value,
    Member,
}

fn modifier(symbol: Symbol) -> Modifiers {
    match symbol {
        kw::CONST => Modifiers::CONST,
        kw::STATIC => Modifiers::STATIC,
        kw::EXTERN => Modifiers::EXTERN,
        kw::UNIFORM => Modifiers::UNIFORM,
        kw::GROUPSHARED => Modifiers::GROUPSHARED,
        kw::SHARED => Modifiers::SHARED,
        kw::VOLATILE => Modifiers::VOLATILE,
        kw::PRECISE => Modifiers::PRECISE,
        kw::INLINE => Modifiers::INLINE,
        kw::EXPORT => Modifiers::EXPORT,
        kw::IN => Modifiers::IN,
        kw::OUT => Modifiers::OUT,
        kw::INOUT => Modifiers::IN.with(Modifiers::OUT),
        kw::ROW_MAJOR => Modifiers::ROW_MAJOR,
        kw::COLUMN_MAJOR => Modifiers::COLUMN_MAJOR,
        kw::SNORM => Modifiers::SNORM,
        kw::UNORM => Modifiers::UNORM,
        kw::GLOBALLYCOHERENT => Modifiers::GLOBALLYCOHERENT,
        kw::REORDERCOHERENT => Modifiers::REORDERCOHERENT,
        kw::LINEAR => Modifiers::LINEAR,
        kw::CENTROID => Modifiers::CENTROID,
        kw::NOINTERPOLATION => Modifiers::NOINTERPOLATION,
        kw::NOPERSPECTIVE => Modifiers::NOPERSPECTIVE,
        kw::SAMPLE => Modifiers::SAMPLE,
        kw::CENTER => Modifiers::CENTER,
        kw::POINT => Modifiers::POINT,
        kw::LINE => Modifiers::LINE,
        kw::TRIANGLE => Modifiers::TRIANGLE,
        kw::LINEADJ => Modifiers::LINEADJ,
        kw::TRIANGLEADJ => Modifiers::TRIANGLEADJ,
        kw::VERTICES => Modifiers::VERTICES,
        kw::INDICES => Modifiers::INDICES,
        kw::PRIMITIVES => Modifiers::PRIMITIVES,
        kw::PAYLOAD => Modifiers::PAYLOAD,
        kw::UNSIGNED => Modifiers::UNSIGNED,
        kw::SIGNED => Modifiers::SIGNED,
        kw::TYPEDEF => Modifiers::TYPEDEF,
        _ => Modifiers::NONE,
    }
}

pub(super) fn plain_path(ident: Ident) -> Path {
    Path { global: false, qualifiers: Box::default(), last: Segment::plain(ident) }
}

impl Parser<'_> {
    pub(super) fn path(&mut self, kind: PathKind) -> Path {
        if is_name(self.peek(0)) && !matches!(self.peek(1).symbol, kw::SCOPE | kw::LT) {
            return plain_path(self.take());
        }
        let global = self.eat(kw::SCOPE);
        let before = match kind {
            PathKind::Member => Before::Object,
            _ if global => Before::Qualifier(kw::EMPTY),
            _ => Before::Nothing,
        };
        Path { global, ..self.rest_of_path(kind, before, Vec::new()) }
    }

    /// From the `::` after `decltype(operand)`, which starts at `start`.
    fn path_in_decltype(&mut self, kind: PathKind, base: BaseType, start: usize) -> Path {
        let span = self.since(start);
        let (modifiers, dimensions) = (Modifiers::NONE, Box::default());
        let specifiers =
            Specifiers { modifiers, base, is_elaborated: false, pack_matrix: None, span };
        let arguments = Some([TemplateArgument::Type(TypeName { specifiers, dimensions })].into());
        self.advance();
        let scope = Segment { arguments, ..Segment::plain(Ident { name: kw::DECLTYPE, span }) };
        self.rest_of_path(kind, Before::Qualifier(kw::DECLTYPE), vec![scope])
    }

    fn rest_of_path(
        &mut self,
        kind: PathKind,
        mut before: Before,
        mut qualifiers: Vec<Segment>,
    ) -> Path {
        loop {
            let is_template = !matches!(before, Before::Nothing) && self.eat(kw::TEMPLATE);
            let (start, is_operator) = (self.at, self.is(kw::OPERATOR));
            let ident = if is_operator { self.operator_name() } else { self.ident() };
            let has_arguments = self.is(kw::LT)
                && (is_template
                    || is_operator
                    || matches!(kind, PathKind::Type)
                    || self.end_of_arguments(start, before).is_some());
            let arguments = if has_arguments { Some(self.template_arguments()) } else { None };
            let last = Segment { is_marked: is_template, ident, arguments };
            if !self.eat(kw::SCOPE) {
                return Path { global: false, qualifiers: qualifiers.into(), last };
            }
            before = Before::Qualifier(ident.name);
            qualifiers.push(last);
        }
    }

    /// Takes a `.` and what follows it. A name that is not typed yet is empty, and stands at the `.`.
    pub(super) fn member_name(&mut self) -> Path {
        let dot = self.take();
        let starts_line = self.peek(0).flags & Token::STARTS_LINE != 0;
        let is_next_statement = starts_line
            && self.peek(0).is_word()
            && self.peek(1).is_word()
            && !self.is(kw::TEMPLATE);
        let is_missing = matches!(
            self.symbol,
            kw::SEMICOLON | kw::COMMA | kw::CLOSE_PAREN | kw::CLOSE_BRACKET | kw::CLOSE_BRACE
        ) || starts_line
            && matches!(self.symbol, kw::RETURN | kw::IF | kw::FOR | kw::WHILE);
        if !is_missing && !is_next_statement {
            return self.path(PathKind::Member);
        }
        self.complain(dot.span, "expected the name of a member after `.`");
        plain_path(Ident { name: kw::EMPTY, ..dot })
    }

    /// `operator +` as the name `operator+`. A conversion function's is `operator`.
    fn operator_name(&mut self) -> Ident {
        let start = self.at;
        self.advance();
        let mut text = String::from("operator");
        let is_operator = self.symbol.is_within(kw::ARROW, kw::CARET_ASSIGN) || self.is(kw::COMMA);
        let tokens = match (self.symbol, self.peek(1).symbol) {
            (kw::OPEN_PAREN, kw::CLOSE_PAREN) | (kw::OPEN_BRACKET, kw::CLOSE_BRACKET) => 2,
            _ => usize::from(is_operator),
        };
        for _ in 0..tokens {
            text.push_str(self.symbols.text(self.symbol));
            self.advance();
        }
        if tokens == 0 && !self.peek(0).is_word() {
            self.expected("an operator");
        }
        Ident { name: self.symbols.intern(&text), span: self.since(start) }
    }

    fn template_arguments(&mut self) -> Box<[TemplateArgument]> {
        let mut arguments = Vec::new();
        self.advance();
        self.descend();
        if !matches!(self.symbol, kw::GT | kw::SHR) {
            arguments.push(self.template_argument());
            while self.eat(kw::COMMA) {
                arguments.push(self.template_argument());
            }
        }
        self.depth -= 1;
        self.close_angle();
        arguments.into()
    }

    pub(super) fn template_argument(&mut self) -> TemplateArgument {
        if self.is_function_type() {
            TemplateArgument::Type(self.function_type())
        } else if self.is_type_name(self.at) && !self.is_constructed(self.at) {
            TemplateArgument::Type(self.type_name())
        } else {
            TemplateArgument::Value(self.expression_in_angles())
        }
    }

    fn function_type(&mut self) -> TypeName {
        let start = self.at;
        let mut parts = vec![self.type_name()];
        let as_type = |Parameter { specifiers, declarator, .. }| TypeName {
            specifiers,
            dimensions: declarator.dimensions,
        };
        let scope = self.names.open_scope();
        parts.extend(self.parameters().into_iter().map(as_type));
        self.names.close_scope(scope);
        let (base, span) = (BaseType::Function(parts.into()), self.since(start));
        let modifiers = Modifiers::NONE;
        let specifiers =
            Specifiers { modifiers, base, is_elaborated: false, pack_matrix: None, span };
        TypeName { specifiers, dimensions: Box::default() }
    }

    /// Takes one `>`, also from the front of a longer token.
    pub(super) fn close_angle(&mut self) {
        match self.symbol {
            kw::SHR => {
                self.extension(self.here(), Extension::JoinedAngles);
                self.symbol = kw::GT;
            }
            kw::GE => self.symbol = kw::ASSIGN,
            kw::SHR_ASSIGN => self.symbol = kw::GE,
            _ => self.expect(kw::GT),
        }
    }

    pub(super) fn type_name(&mut self) -> TypeName {
        let specifiers = self.specifiers(&mut Vec::new(), 0);
        if let BaseType::Struct(_) | BaseType::Enum(_) = specifiers.base {
            self.complain(specifiers.span, "a type cannot be defined here");
        }
        self.refuse_pointer();
        TypeName { specifiers, dimensions: self.dimensions() }
    }

    #[inline(always)]
    pub(super) fn refuse_pointer(&mut self) {
        while let kw::STAR | kw::AMPERSAND | kw::AND = self.symbol {
            let what = if self.is(kw::STAR) { "pointers" } else { "references" };
            self.complain(self.here(), format!("HLSL has no {what}"));
            self.advance();
        }
    }

    pub(super) fn dimensions(&mut self) -> Box<[Option<Expr>]> {
        let mut dimensions = Vec::new();
        while self.is(kw::OPEN_BRACKET) && !self.peek(1).is(kw::OPEN_BRACKET) {
            self.advance();
            dimensions.push(if self.is(kw::CLOSE_BRACKET) {
                None
            } else {
                Some(self.expression())
            });
            self.expect(kw::CLOSE_BRACKET);
        }
        dimensions.into()
    }

    /// Attributes among the modifiers join `attributes`. `template` is the meaning that a struct
    /// gets besides being a type.
    pub(super) fn specifiers(
        &mut self,
        attributes: &mut Vec<Attribute>,
        template: u8,
    ) -> Specifiers {
        let start = self.at;
        let mut modifiers = self.modifiers(attributes, true);
        let symbol = self.symbol;
        let base = match symbol {
            kw::STRUCT | kw::CLASS => self.struct_type(template),
            kw::INTERFACE if is_name(self.peek(1)) => self.struct_type(template),
            kw::ENUM => self.enum_type(),
            kw::DECLTYPE => self.decltype(PathKind::Type),
            kw::TYPENAME if self.peek(1).is(kw::DECLTYPE) => {
                self.advance();
                self.decltype(PathKind::Type)
            }
            kw::AUTO => {
                self.advance();
                BaseType::Auto
            }
            _ if modifiers.has(Modifiers::UNSIGNED.with(Modifiers::SIGNED))
                && !self.is_type_next() =>
            {
                BaseType::Named(plain_path(Ident { name: kw::INT, span: self.since(start) }))
            }
            _ => {
                self.eat(kw::TYPENAME);
                if !is_name(self.peek(0)) && !self.is(kw::SCOPE) {
                    self.expected("a type");
                }
                BaseType::Named(self.path(PathKind::Type))
            }
        };
        if self.symbol.is_within(kw::COLUMN_MAJOR, kw::VERTICES) {
            modifiers = modifiers.with(self.modifiers(attributes, false));
        }
        let pack_matrix = match self.pack_matrix {
            [] => None,
            list => {
                list[..list.partition_point(|row| row.0 as usize <= start)].last().map(|row| row.1)
            }
        };
        let is_elaborated = matches!((symbol, &base), (kw::STRUCT | kw::CLASS, BaseType::Named(_)));
        if modifiers.has(Modifiers::SIGNED) {
            self.extension(self.since(start), Extension::Signed);
        }
        Specifiers { modifiers, base, is_elaborated, pack_matrix, span: self.since(start) }
    }

    /// With the rest of the path, if it starts one.
    pub(super) fn decltype(&mut self, kind: PathKind) -> BaseType {
        let start = self.at;
        self.advance();
        self.expect(kw::OPEN_PAREN);
        let operand = self.expression();
        self.expect(kw::CLOSE_PAREN);
        let base = BaseType::Decltype(Box::new(operand));
        match self.is(kw::SCOPE) {
            true => BaseType::Named(self.path_in_decltype(kind, base, start)),
            false => base,
        }
    }

    /// After `unsigned`: whether a type follows, and not the name that is declared.
    fn is_type_next(&mut self) -> bool {
        self.symbol.is_within(kw::CATCH, kw::VIRTUAL)
            || is_name(self.peek(0))
                && (self.peek(1).is_word() || self.meaning(self.symbol) & TYPE != 0)
    }

    fn modifiers(&mut self, attributes: &mut Vec<Attribute>, before_type: bool) -> Modifiers {
        let mut modifiers = Modifiers::NONE;
        loop {
            if self.is(kw::OPEN_BRACKET) && before_type {
                self.attributes(attributes);
            } else if is_modifier_keyword(self.symbol)
                && (before_type || self.is(kw::CONST) || self.peek(1).is_word())
                || is_modifier_name(self.symbol) && self.is_used_as_modifier(before_type)
            {
                let word = self.take();
                if modifiers.has(modifier(word.name)) && matches!(word.name, kw::CONST | kw::STATIC)
                {
                    let text = format!("`{}` is repeated", self.symbols.text(word.name));
                    let warning = Diagnostic::warning("duplicate-decl-specifier", word.span, text);
                    self.diagnostics.warn(warning);
                }
                modifiers = modifiers.with(modifier(word.name));
            } else {
                return modifiers;
            }
        }
    }

    fn is_used_as_modifier(&mut self, before_type: bool) -> bool {
        let (next, after) = (self.peek(1), self.peek(2));
        if !before_type {
            return next.is_word();
        }
        let type_follows =
            next.is_word() && (after.is_word() || matches!(after.symbol, kw::LT | kw::SCOPE));
        let may_be = next.is_word() || matches!(next.symbol, kw::SCOPE | kw::OPEN_BRACKET);
        type_follows || may_be && self.meaning(self.symbol) & TYPE == 0
    }
}
