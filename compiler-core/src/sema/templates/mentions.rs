//! Lists what the text of a template declares and what it mentions.
//!
//! Invariant: it knows no scopes, so a name that is declared anywhere in the text counts everywhere.

use crate::hash::HashSet;
use crate::symbol::Symbol;
use crate::syntax::ast::*;

pub(super) enum Mention<'a> {
    /// A name without a scope before it, or the first of a path.
    Name(Ident),
    /// The same as a callee, with the arguments, through which it may be found.
    Call(Ident, &'a [Expr]),
    Path(&'a Path),
    Length(&'a Expr),
    Annotations(&'a [Annotation]),
}

#[derive(Default)]
pub(super) struct Mentions<'a> {
    pub declared: HashSet<Symbol>,
    pub list: Vec<Mention<'a>>,
    /// Whether names may come from elsewhere: a base, a `using namespace`, or the scope of a definition.
    pub is_open: bool,
    pub has_this: bool,
}

impl<'a> Mentions<'a> {
    pub(super) fn parameters(&mut self, parameters: &'a [TemplateParameter]) {
        for parameter in parameters {
            self.declared.insert(parameter.ident.name);
            parameter.value_type.iter().for_each(|name| self.type_name(name));
            parameter.default.iter().for_each(|default| self.argument(default));
        }
    }

    pub(super) fn decl(&mut self, decl: &'a Decl) {
        match &decl.kind {
            DeclKind::Variables(specifiers, declarators) => {
                self.specifiers(specifiers);
                declarators.iter().for_each(|declarator| self.declarator(declarator));
            }
            DeclKind::Function(function) => self.function(function),
            DeclKind::Using(path) => self.declare_path(path),
            DeclKind::Alias(ident, name) => {
                self.declared.insert(ident.name);
                self.type_name(name);
            }
            DeclKind::Template(parameters, inner) => {
                self.parameters(parameters);
                self.decl(inner);
            }
            DeclKind::StaticAssert(condition, _) => self.expr(condition),
            _ => self.is_open = true,
        }
    }

    fn declare_path(&mut self, path: &Path) {
        self.declared.insert(path.last.ident.name);
        self.is_open |= !path.qualifiers.is_empty();
    }

    fn function(&mut self, function: &'a FunctionDecl) {
        self.declare_path(&function.name);
        self.specifiers(&function.result);
        for parameter in &function.parameters {
            self.specifiers(&parameter.specifiers);
            self.declarator(&parameter.declarator);
        }
        function.body.iter().for_each(|body| self.statement(body));
    }

    fn declarator(&mut self, declarator: &'a Declarator) {
        self.declared.insert(declarator.ident.name);
        self.is_open |= !declarator.qualifiers.is_empty();
        self.list.push(Mention::Annotations(&declarator.annotations));
        self.dimensions(&declarator.dimensions);
        declarator.initializer.iter().for_each(|value| self.expr(value));
    }

    fn dimensions(&mut self, dimensions: &'a [Option<Expr>]) {
        for length in dimensions.iter().flatten() {
            self.expr(length);
            self.list.push(Mention::Length(length));
        }
    }

    fn type_name(&mut self, name: &'a TypeName) {
        self.specifiers(&name.specifiers);
        self.dimensions(&name.dimensions);
    }

    fn specifiers(&mut self, specifiers: &'a Specifiers) {
        match &specifiers.base {
            BaseType::Named(path) if specifiers.is_elaborated => self.declare_path(path),
            BaseType::Named(path) => self.path(path),
            BaseType::Struct(definition) => {
                definition.name.iter().for_each(|name| self.declare_path(name));
                self.is_open |= !definition.bases.is_empty();
                definition.members.iter().flatten().for_each(|member| self.decl(member));
            }
            BaseType::Enum(definition) => {
                self.declared.extend(definition.ident.map(|ident| ident.name));
                for (ident, value) in definition.enumerators.iter().flatten() {
                    self.declared.insert(ident.name);
                    value.iter().for_each(|value| self.expr(value));
                }
            }
            BaseType::Decltype(operand) => self.expr(operand),
            BaseType::Function(parts) => parts.iter().for_each(|part| self.type_name(part)),
            BaseType::Auto => {}
        }
    }

    fn path(&mut self, path: &'a Path) {
        let first = path.qualifiers.first().unwrap_or(&path.last);
        self.list.extend((!path.global).then_some(Mention::Name(first.ident)));
        self.list.push(Mention::Path(path));
        path.qualifiers.iter().chain([&path.last]).for_each(|segment| self.arguments(segment));
    }

    pub(super) fn arguments(&mut self, segment: &'a Segment) {
        segment.arguments.iter().flatten().for_each(|argument| self.argument(argument));
    }

    fn argument(&mut self, argument: &'a TemplateArgument) {
        match argument {
            TemplateArgument::Type(name) => self.type_name(name),
            TemplateArgument::Value(expr) => self.expr(expr),
        }
    }

    fn condition(&mut self, condition: &'a Condition) {
        match condition {
            Condition::Expr(expr) => self.expr(expr),
            Condition::Decl(decl) => self.decl(decl),
        }
    }

    fn statement(&mut self, statement: &'a Stmt) {
        match &statement.kind {
            StmtKind::Expr(expr) | StmtKind::Case(Some(expr)) | StmtKind::Return(Some(expr)) => {
                self.expr(expr)
            }
            StmtKind::Decl(decl) => self.decl(decl),
            StmtKind::Block(inner) => inner.iter().for_each(|inner| self.statement(inner)),
            StmtKind::Attributed(_, inner) => self.statement(inner),
            StmtKind::If(condition, then, otherwise) => {
                self.condition(condition);
                self.statement(then);
                otherwise.iter().for_each(|otherwise| self.statement(otherwise));
            }
            StmtKind::While(condition, body) | StmtKind::Switch(condition, body) => {
                self.condition(condition);
                self.statement(body);
            }
            StmtKind::DoWhile(body, condition) => {
                self.statement(body);
                self.expr(condition);
            }
            StmtKind::For(parts) => {
                self.statement(&parts.init);
                parts.condition.iter().for_each(|condition| self.condition(condition));
                parts.step.iter().for_each(|step| self.expr(step));
                self.statement(&parts.body);
            }
            _ => {}
        }
    }

    pub(super) fn expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::This => self.has_this = true,
            ExprKind::Name(name) => {
                self.list.push(Mention::Name(Ident { name: *name, span: expr.span }))
            }
            ExprKind::Path(path) => self.path(path),
            ExprKind::Unary(_, operand) | ExprKind::SizeOfExpr(operand) => self.expr(operand),
            ExprKind::Binary(_, pair)
            | ExprKind::Assign(_, pair)
            | ExprKind::Comma(pair)
            | ExprKind::Index(pair) => self.exprs(&**pair),
            ExprKind::Conditional(operands) => self.exprs(&**operands),
            ExprKind::List(elements) => self.exprs(elements),
            ExprKind::Call(parts) => {
                match parts[0].kind {
                    ExprKind::Name(name) => self
                        .list
                        .push(Mention::Call(Ident { name, span: parts[0].span }, &parts[1..])),
                    _ => self.expr(&parts[0]),
                }
                self.exprs(&parts[1..]);
            }
            ExprKind::Member(parts) => {
                self.expr(&parts.0);
                self.arguments(&parts.1.last);
            }
            ExprKind::Cast(name, operand) => {
                self.type_name(name);
                self.expr(operand);
            }
            ExprKind::SizeOfType(name) => self.type_name(name),
            _ => {}
        }
    }

    pub(super) fn exprs(&mut self, list: &'a [Expr]) {
        list.iter().for_each(|expr| self.expr(expr));
    }

    /// Whether it mentions one of `names`, or `this`.
    pub(super) fn any_of(&self, names: &HashSet<Symbol>) -> bool {
        self.has_this
            || self.list.iter().any(|mention| {
                matches!(mention, Mention::Name(ident) | Mention::Call(ident, _) if names.contains(&ident.name))
            })
    }
}
