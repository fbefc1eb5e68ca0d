//! Declarations that hold others: structs, enums, buffers, namespaces and templates.
//!
//! Invariant: each closes the scope that it opens, also after an error.

use super::ast::*;
use super::declarations::Context;
use super::names::{TEMPLATE, TYPE, VALUE};
use super::specifiers::PathKind;
use super::{Parser, is_name};
use crate::Language;
use crate::diagnostic::{Diagnostic, Extension};
use crate::symbol::kw;

impl Parser<'_> {
    fn members(&mut self, context: Context) -> Vec<Decl> {
        let open = self.at;
        self.expect(kw::OPEN_BRACE);
        let members = self.declarations(context);
        self.close_brace(open);
        members
    }

    fn scoped_members(&mut self, context: Context) -> Vec<Decl> {
        let scope = self.names.open_scope();
        let members = self.members(context);
        self.names.close_scope(scope);
        members
    }

    pub(super) fn struct_type(&mut self, template: u8) -> BaseType {
        let (start, is_interface) = (self.at, self.is(kw::INTERFACE));
        self.advance();
        let mut attributes = Vec::new();
        self.attributes(&mut attributes);
        let name =
            (!matches!(self.symbol, kw::OPEN_BRACE | kw::COLON)).then(|| self.path(PathKind::Type));
        if !matches!(self.symbol, kw::OPEN_BRACE | kw::COLON | kw::SEMICOLON)
            && let Some(name) = name
        {
            return BaseType::Named(name);
        }
        if let Some(name) = &name {
            self.names.declare(name.last.ident.name, TYPE | template);
        }
        let mut bases = Vec::new();
        let mut more = self.eat(kw::COLON);
        while more {
            // HLSL has no access control, so these change nothing.
            if let kw::PUBLIC | kw::PROTECTED | kw::PRIVATE = self.symbol {
                self.extension(self.here(), Extension::BaseAccess);
                self.advance();
            }
            bases.push(self.path(PathKind::Type));
            more = self.eat(kw::COMMA);
        }
        let has_members = !self.is(kw::SEMICOLON) || !bases.is_empty();
        let members = has_members.then(|| self.scoped_members(Context::Struct));
        let span = self.since(start);
        BaseType::Struct(Box::new(StructDecl {
            attributes,
            is_interface,
            name,
            bases,
            members,
            span,
        }))
    }

    pub(super) fn enum_type(&mut self) -> BaseType {
        let start = self.at;
        if self.language < Language::Hlsl2017 {
            self.complain(self.here(), "enums need HLSL 2017");
        }
        self.advance();
        let scoped = self.eat(kw::CLASS) || self.eat(kw::STRUCT);
        if is_name(self.peek(0))
            && !matches!(self.peek(1).symbol, kw::OPEN_BRACE | kw::COLON | kw::SEMICOLON)
        {
            return BaseType::Named(self.path(PathKind::Type));
        }
        let ident = (scoped || self.peek(0).is_word()).then(|| self.ident());
        if let Some(ident) = ident {
            self.names.declare(ident.name, TYPE);
        }
        self.descend();
        let underlying = self.eat(kw::COLON).then(|| self.type_name());
        self.depth -= 1;
        let scope = self.names.open_scope();
        let enumerators = (ident.is_none() || !self.is(kw::SEMICOLON)).then(|| self.enumerators());
        if scoped {
            self.names.close_scope(scope);
        }
        BaseType::Enum(Box::new(EnumDecl {
            ident,
            scoped,
            underlying,
            enumerators,
            span: self.since(start),
        }))
    }

    fn enumerators(&mut self) -> Vec<(Ident, Option<Expr>)> {
        let mut enumerators = Vec::new();
        self.expect(kw::OPEN_BRACE);
        while !self.is(kw::CLOSE_BRACE) {
            let ident = self.ident();
            self.names.declare(ident.name, VALUE);
            enumerators.push((ident, self.eat(kw::ASSIGN).then(|| self.assignment())));
            if !self.eat(kw::COMMA) {
                break;
            }
        }
        if !self.eat(kw::CLOSE_BRACE) {
            self.expected("`,` or `}`");
        }
        enumerators
    }

    pub(super) fn buffer(&mut self) -> DeclKind {
        let is_tbuffer = self.take().name == kw::TBUFFER;
        let ident = self.ident();
        let mut annotations = Vec::new();
        self.annotations(&mut annotations);
        if self.is(kw::LT) {
            self.skip_effect_syntax("annotation", kw::LT, kw::GT);
        }
        let members = self.members(Context::Braces);
        DeclKind::Buffer(Box::new(BufferDecl { is_tbuffer, ident, annotations, members }))
    }

    /// From `namespace`, or from a `::` in its name.
    pub(super) fn namespace(&mut self) -> DeclKind {
        let keyword = self.take();
        let ident = match self.symbol {
            kw::OPEN_BRACE if keyword.name == kw::NAMESPACE => {
                self.extension(keyword.span, Extension::UnnamedNamespace);
                Ident { name: kw::EMPTY, ..keyword }
            }
            _ => self.ident(),
        };
        if !self.is(kw::SCOPE) {
            return DeclKind::Namespace(ident, self.scoped_members(Context::Braces));
        }
        let start = self.at;
        self.extension(self.here(), Extension::NestedNamespace);
        self.descend();
        let kind = self.namespace();
        self.depth -= 1;
        DeclKind::Namespace(
            ident,
            vec![Decl { attributes: Vec::new(), kind, span: self.since(start) }],
        )
    }

    pub(super) fn using(&mut self, attributes: &mut Vec<Attribute>, template: u8) -> DeclKind {
        self.advance();
        let kind = if self.eat(kw::NAMESPACE) {
            DeclKind::UsingNamespace(self.path(PathKind::Type))
        } else if matches!(self.peek(1).symbol, kw::ASSIGN | kw::OPEN_BRACKET) {
            let ident = self.ident();
            self.attributes(attributes);
            self.expect(kw::ASSIGN);
            self.names.declare(ident.name, TYPE | template);
            DeclKind::Alias(ident, Box::new(self.type_name()))
        } else {
            self.eat(kw::TYPENAME);
            DeclKind::Using(self.path(PathKind::Type))
        };
        self.expect(kw::SEMICOLON);
        kind
    }

    /// Attributes before `template` go to the declaration after it.
    pub(super) fn template(&mut self, attributes: Vec<Attribute>, context: Context) -> DeclKind {
        self.advance();
        let scope = self.names.open_scope();
        if !self.eat(kw::LT) {
            return DeclKind::Instantiation(Box::new(
                self.declaration(attributes, self.at, context, TEMPLATE),
            ));
        }
        let parameters = self.template_parameters();
        let inner = self.names.open_scope();
        let declaration = self.declaration(attributes, self.at, context, TEMPLATE);
        self.names.close_template_scope(scope, inner);
        DeclKind::Template(parameters, Box::new(declaration))
    }

    /// From after the `<`.
    fn template_parameters(&mut self) -> Vec<TemplateParameter> {
        let mut parameters = Vec::new();
        let mut more = !self.is(kw::GT);
        self.descend();
        while more {
            parameters.push(self.template_parameter());
            more = self.eat(kw::COMMA);
        }
        self.depth -= 1;
        self.close_angle();
        parameters
    }

    fn template_parameter(&mut self) -> TemplateParameter {
        let start = self.at;
        // A template as a parameter is a type parameter: its own parameters declare nothing.
        let template = if self.eat(kw::TEMPLATE) { TEMPLATE } else { 0 };
        if template != 0 {
            let scope = self.names.open_scope();
            self.expect(kw::LT);
            self.template_parameters();
            self.names.close_scope(scope);
        }
        let is_type = matches!(self.symbol, kw::TYPENAME | kw::CLASS)
            && !self.peek(1).is(kw::DECLTYPE)
            && !(is_name(self.peek(1)) && matches!(self.peek(2).symbol, kw::SCOPE | kw::LT));
        let value_type = if is_type {
            self.advance();
            None
        } else {
            if template != 0 {
                self.expected("`class`");
            }
            Some(self.type_name())
        };
        if self.is(kw::ELLIPSIS) {
            self.fail(Diagnostic::error(self.here(), "HLSL has no variadic templates"));
        }
        let ident = match self.peek(0).is_word() {
            true => self.ident(),
            false => Ident { name: kw::EMPTY, span: self.since(start) },
        };
        self.names.declare(ident.name, if is_type { TYPE | template } else { VALUE });
        let default = self.eat(kw::ASSIGN).then(|| match is_type {
            true if self.is_function_type() => self.template_argument(),
            true => TemplateArgument::Type(self.type_name()),
            false => TemplateArgument::Value(self.expression_in_angles()),
        });
        TemplateParameter { ident, value_type, default }
    }
}
