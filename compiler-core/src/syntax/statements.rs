//! Statements.
//!
//! Invariant: a statement with a syntax error leaves its neighbours in the block intact.

use super::Parser;
use super::ast::*;
use super::declarations::Context;
use super::names::VALUE;
use super::specifiers::plain_path;
use crate::symbol::kw;

impl Parser<'_> {
    /// At a `{`.
    pub(super) fn block(&mut self) -> Stmt {
        let (open, scope) = (self.at, self.names.open_scope());
        let mut statements = Vec::new();
        self.advance();
        while !matches!(self.symbol, kw::CLOSE_BRACE | kw::EMPTY) {
            let start = self.at;
            let may_declare = !matches!(self.symbol, kw::IF | kw::FOR | kw::WHILE | kw::RETURN);
            let statement = self.statement();
            if !self.has_failed() {
                statements.push(statement);
                continue;
            }
            let declaration = self.failed_declaration(start);
            let span = declaration.span;
            if may_declare {
                statements.push(Stmt { kind: StmtKind::Decl(Box::new(declaration)), span });
            }
            statements.push(Stmt { kind: StmtKind::Error, span });
        }
        if self.is_at_end() {
            statements.push(Stmt { kind: StmtKind::Error, span: self.here() });
        }
        self.close_brace(open);
        self.names.close_scope(scope);
        Stmt { kind: StmtKind::Block(statements.into()), span: self.since(open) }
    }

    fn statement(&mut self) -> Stmt {
        let start = self.at;
        self.descend();
        let kind = match self.symbol {
            kw::OPEN_BRACE => self.block().kind,
            kw::OPEN_BRACKET => self.attributed(),
            kw::IF | kw::FOR | kw::WHILE | kw::DO | kw::SWITCH => self.control(),
            kw::CASE | kw::DEFAULT => {
                let value = matches!(self.take().name, kw::CASE).then(|| self.conditional());
                self.expect(kw::COLON);
                StmtKind::Case(value)
            }
            kw::BREAK | kw::CONTINUE | kw::DISCARD | kw::RETURN => self.jump_statement(),
            _ => self.simple_statement(),
        };
        self.depth -= 1;
        Stmt { kind, span: self.since(start) }
    }

    /// A declaration, an expression or nothing, with its `;`.
    fn simple_statement(&mut self) -> StmtKind {
        if self.eat(kw::SEMICOLON) {
            return StmtKind::Empty;
        }
        if self.is_declaration() {
            return self.local_declaration(Vec::new(), self.at);
        }
        let expression = self.expression();
        self.expect(kw::SEMICOLON);
        StmtKind::Expr(expression)
    }

    fn local_declaration(&mut self, attributes: Vec<Attribute>, start: usize) -> StmtKind {
        StmtKind::Decl(Box::new(self.declaration(attributes, start, Context::Block, 0)))
    }

    fn attributed(&mut self) -> StmtKind {
        let (start, mut attributes) = (self.at, Vec::new());
        self.attributes(&mut attributes);
        if self.is_declaration() {
            return self.local_declaration(attributes, start);
        }
        StmtKind::Attributed(attributes.into(), Box::new(self.inner_statement()))
    }

    /// One that is not directly in a block, so that labels and what they label become one.
    fn inner_statement(&mut self) -> Stmt {
        if !matches!(self.symbol, kw::CASE | kw::DEFAULT) {
            return self.statement();
        }
        let (start, mut statements) = (self.at, Vec::new());
        while let kw::CASE | kw::DEFAULT = self.symbol {
            statements.push(self.statement());
        }
        statements.push(self.statement());
        Stmt { kind: StmtKind::Block(statements.into()), span: self.since(start) }
    }

    fn jump_statement(&mut self) -> StmtKind {
        let kind = match self.take().name {
            kw::BREAK => StmtKind::Break,
            kw::CONTINUE => StmtKind::Continue,
            kw::DISCARD => StmtKind::Discard,
            _ if self.is(kw::SEMICOLON) => StmtKind::Return(None),
            _ => StmtKind::Return(Some(self.expression())),
        };
        self.expect(kw::SEMICOLON);
        kind
    }

    fn control(&mut self) -> StmtKind {
        let scope = self.names.open_scope();
        let kind = match self.take().name {
            kw::IF => {
                let (condition, then) = (self.header(), Box::new(self.inner_statement()));
                let otherwise =
                    if self.eat(kw::ELSE) { Some(Box::new(self.inner_statement())) } else { None };
                if otherwise.is_none() {
                    self.check_lone_arm(&then);
                }
                StmtKind::If(condition, then, otherwise)
            }
            kw::WHILE => StmtKind::While(self.header(), Box::new(self.inner_statement())),
            kw::SWITCH => StmtKind::Switch(self.header(), Box::new(self.inner_statement())),
            kw::DO => self.do_while(),
            _ => self.for_loop(),
        };
        self.names.close_scope(scope);
        kind
    }

    fn do_while(&mut self) -> StmtKind {
        let body = Box::new(self.inner_statement());
        self.expect(kw::WHILE);
        self.expect(kw::OPEN_PAREN);
        let condition = self.expression();
        self.expect(kw::CLOSE_PAREN);
        self.expect(kw::SEMICOLON);
        StmtKind::DoWhile(body, condition)
    }

    fn for_loop(&mut self) -> StmtKind {
        self.expect(kw::OPEN_PAREN);
        let start = self.at;
        let init = Stmt { kind: self.simple_statement(), span: self.since(start) };
        let condition = if self.is(kw::SEMICOLON) { None } else { Some(self.condition()) };
        self.expect(kw::SEMICOLON);
        let step = if self.is(kw::CLOSE_PAREN) { None } else { Some(self.expression()) };
        self.expect(kw::CLOSE_PAREN);
        StmtKind::For(Box::new(For { init, condition, step, body: self.inner_statement() }))
    }

    fn header(&mut self) -> Condition {
        let is_switch = self.at > 0 && self.tokens[self.at - 1].is(kw::SWITCH);
        self.expect(kw::OPEN_PAREN);
        let (start, condition) = (self.at, self.condition());
        if let (Condition::Expr(condition), false) = (&condition, is_switch) {
            self.check_condition(condition, start);
        }
        self.expect(kw::CLOSE_PAREN);
        condition
    }

    fn condition(&mut self) -> Condition {
        if self.peek(1).is(kw::OPEN_PAREN) && !self.is(kw::DECLTYPE)
            || !self.is_declaration()
            || self.is_constructed(self.at)
        {
            return Condition::Expr(self.expression());
        }
        let (start, mut attributes) = (self.at, Vec::new());
        let specifiers = self.specifiers(&mut attributes, 0);
        let ident = self.ident();
        self.names.declare(ident.name, VALUE);
        if !self.is(kw::ASSIGN) {
            self.expected("`=`");
        }
        let declarator = self.declarator(plain_path(ident), &mut attributes, Context::Block);
        let kind = DeclKind::Variables(specifiers, vec![declarator]);
        Condition::Decl(Box::new(Decl { attributes, kind, span: self.since(start) }))
    }
}
