//! Fields, swizzles and subscripts.
//!
//! Invariant: a part of a constant is a constant, and a constant index that is reached is in range.

use super::Checker;
use super::constant::fold_swizzle;
use super::scope::{Entity, Wanted};
use super::tree::{Expr, ExprKind, Ident, Swizzle};
use super::types::{ObjectKind, Scalar, Shape, StructId, Type, TypeId};
use crate::Language;
use crate::diagnostic::{Diagnostic, Result};
use crate::source::Span;
use crate::symbol::kw;
use crate::syntax::ast::{self, Path};

type Parsed = std::result::Result<Swizzle, &'static str>;

fn vector_swizzle(text: &[u8], width: u8) -> Parsed {
    let (mut swizzle, mut sets) = (Swizzle { count: 0, components: [0; 4] }, 0);
    while (swizzle.count as usize) < text.len() {
        let (component, set) = match text[swizzle.count as usize] {
            letter @ b'x'..=b'z' => (letter - b'x', 1),
            b'w' => (3, 1),
            b'r' => (0, 2),
            b'g' => (1, 2),
            b'b' => (2, 2),
            b'a' => (3, 2),
            _ => return Err("a swizzle is made of `xyzw` or of `rgba`"),
        };
        sets |= set;
        swizzle.push(component, component < width)?;
    }
    if sets == 3 { Err("a swizzle cannot mix `xyzw` with `rgba`") } else { Ok(swizzle) }
}

fn matrix_swizzle(mut text: &[u8], rows: u8, columns: u8) -> Parsed {
    let mut swizzle = Swizzle { count: 0, components: [0; 4] };
    let counts_from_zero = text.starts_with(b"_m");
    while !text.is_empty() {
        let (row, column);
        (row, column, text) = match (counts_from_zero, text) {
            (true, [b'_', b'm', r @ b'0'..=b'9', c @ b'0'..=b'9', rest @ ..]) => {
                (r - b'0', c - b'0', rest)
            }
            (false, [b'_', r @ b'1'..=b'9', c @ b'1'..=b'9', rest @ ..]) => {
                (r - b'1', c - b'1', rest)
            }
            _ => return Err("the elements of a matrix are named either like `_m00` or like `_11`"),
        };
        swizzle.push(row * columns + column, row < rows && column < columns)?;
    }
    Ok(swizzle)
}

impl Swizzle {
    #[inline(always)]
    fn push(&mut self, component: u8, exists: bool) -> std::result::Result<(), &'static str> {
        if !exists {
            return Err("it names a component past the last one");
        } else if self.count == 4 {
            return Err("a swizzle has at most four components");
        }
        self.components[self.count as usize] = component;
        self.count += 1;
        Ok(())
    }
}

fn swizzled(base: Expr, scalar: Scalar, swizzle: Swizzle, span: Span) -> Expr {
    let ty = if swizzle.count == 1 {
        TypeId::scalar(scalar)
    } else {
        TypeId::vector(scalar, swizzle.count)
    };
    match fold_swizzle(&base, swizzle, ty, span) {
        Some(folded) => folded,
        None => Expr::new(ExprKind::Swizzle(Box::new(base), swizzle), ty, span),
    }
}

impl Checker<'_, '_> {
    pub(super) fn member(&mut self, base: &ast::Expr, member: &Path, span: Span) -> Result<Expr> {
        let base = self.expr(base)?;
        self.member_of(base, member, span)
    }

    fn member_of(&mut self, mut base: Expr, member: &Path, span: Span) -> Result<Expr> {
        let ident = member.last.ident;
        if base.ty.as_numeric().is_none() {
            base = self.decay(base)?;
        }
        self.record_object(ident, base.ty);
        match self.program.types.get(base.ty) {
            // The parser has said that the name is missing.
            _ if ident.name.0 == kw::EMPTY.0 => Err(self.depends_on_error(span)),
            Type::Numeric(scalar, shape) => self.swizzle(base, scalar, shape, ident, span),
            Type::Struct(_) if self.as_long(base.ty).is_some() => Err(self
                .report(self.no_member(base.ty, ident).help("a long vector has only subscripts"))),
            Type::Struct(id) => {
                let entity = self.struct_member(id, member)?;
                self.member_value(base, entity, member, span)
            }
            other => match self
                .length_member(other)
                .filter(|_| self.symbols.text(ident.name) == "Length")
            {
                Some(length) => Ok(Expr::constant(TypeId::UINT, &[length.into()], span)),
                None => Err(self.report(self.no_member(base.ty, ident))),
            },
        }
    }

    /// What `.Length` gives, which only patches still have.
    fn length_member(&self, ty: Type) -> Option<u32> {
        match ty {
            Type::Array(_, length) if self.options.language == Language::Hlsl2016 => length,
            Type::Object(patch)
                if matches!(patch.kind, ObjectKind::InputPatch | ObjectKind::OutputPatch) =>
            {
                Some(patch.count)
            }
            _ => None,
        }
    }

    pub(super) fn no_member(&self, ty: TypeId, member: Ident) -> Diagnostic {
        let (ty, name) = (self.type_name(ty), self.symbols.text(member.name));
        Diagnostic::error(member.span, format!("`{ty}` has no member `{name}`"))
    }

    fn swizzle(
        &mut self,
        base: Expr,
        scalar: Scalar,
        shape: Shape,
        ident: Ident,
        span: Span,
    ) -> Result<Expr> {
        let text = self.symbols.text(ident.name).as_bytes();
        let parsed = match shape {
            Shape::Matrix(rows, columns) => matrix_swizzle(text, rows, columns),
            _ => vector_swizzle(text, shape.count()),
        };
        match parsed {
            Ok(swizzle) => Ok(swizzled(base, scalar, swizzle, span)),
            Err(reason) => Err(self.report(self.no_member(base.ty, ident).help(reason))),
        }
    }

    /// What `object.member` names, for an object of this struct.
    pub(super) fn struct_member(&mut self, id: StructId, member: &Path) -> Result<Entity> {
        let (ident, own) = (member.last.ident, self.records[id.index()].scope);
        self.instantiate_members(id, ident.span)?;
        let mut scope = own;
        if !member.qualifiers.is_empty() {
            let starts_inside =
                self.scopes.member(own, member.qualifiers[0].ident, Wanted::Type).is_some();
            let start = if starts_inside { own } else { self.at.scope };
            let named =
                self.within(start, |c| c.qualifying_scope(member.global, &member.qualifiers))?;
            scope = named
                .filter(|named| self.scopes.with_included(own).contains(named))
                .ok_or_else(|| {
                    self.error(member.qualifiers[0].ident.span, "this is not a base of the object")
                })?;
        }
        match self.scopes.member(scope, ident, Wanted::Any) {
            Some(Entity::Error) => Err(self.depends_on_error(ident.span)),
            Some(entity) => {
                self.record_use(Some(scope), ident, entity);
                Ok(entity)
            }
            None if self.records[id.index()].has_errors => Err(self.depends_on_error(ident.span)),
            None => {
                let ty = self.program.types.intern(Type::Struct(id));
                let mut names = self.names_like(Some(scope), Wanted::Any).into_iter();
                let error =
                    self.no_member(ty, ident).suggest(self.symbols.text(ident.name), &mut names);
                Err(self.report(error))
            }
        }
    }

    pub(super) fn member_value(
        &mut self,
        object: Expr,
        entity: Entity,
        member: &Path,
        span: Span,
    ) -> Result<Expr> {
        match entity {
            Entity::Field(owner, at) => Ok(self.field(object, owner, at, span)),
            _ => {
                let value = self.segment_value(entity, &member.last, span)?;
                Ok(self.after_evaluating(object, value))
            }
        }
    }

    /// `value`, once an object that it does not need has had its effects.
    pub(super) fn after_evaluating(&self, object: Expr, value: Expr) -> Expr {
        if matches!(object.kind, ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::This) {
            return value;
        }
        let (ty, span) = (value.ty, value.span);
        Expr::new(ExprKind::Comma(Box::new([object, value])), ty, span)
    }

    /// A field of `owner`, which is the object's struct or one of its bases.
    pub(super) fn field(&mut self, mut object: Expr, owner: StructId, at: u32, span: Span) -> Expr {
        let record = &self.records[owner.index()];
        if object.ty.0 != record.ty.0 {
            object = self.base_part(object, record.ty);
        }
        let field = &self.program.types.structs[owner.index()].fields[at as usize];
        let ty = field.variable.ty;
        if let Some(folded) = self.fold_part(&object, record.first_leaves[at as usize], ty, span) {
            return folded;
        }
        let kind = match field.bits {
            Some(bits) => ExprKind::BitField(Box::new(object), field.slot, bits),
            None => ExprKind::Field(Box::new(object), field.slot),
        };
        Expr::new(kind, ty, span)
    }

    pub(super) fn index(&mut self, operands: &[ast::Expr; 2], span: Span) -> Result<Expr> {
        if let ast::ExprKind::Index(inner) = &operands[0].kind
            && let ast::ExprKind::Member(parts) = &inner[0].kind
        {
            return self.index_member_twice(&parts.0, &parts.1, [&inner[1], &operands[1]], span);
        }
        let (base, index) = self.pair(operands)?;
        self.element(base, index, span)
    }

    /// `object.member[a][b]`, which is a single operation for a texture's `mips` and `sample`.
    fn index_member_twice(
        &mut self,
        object: &ast::Expr,
        member: &Path,
        indices: [&ast::Expr; 2],
        span: Span,
    ) -> Result<Expr> {
        let (object, first, second) =
            (self.expr(object), self.expr(indices[0]), self.expr(indices[1]));
        let (object, first, second) = (object?, first?, second?);
        if matches!(self.program.types.as_object(object.ty), Some(o) if matches!(o.kind, ObjectKind::Texture(_)))
        {
            return self.index_member(object, member.last.ident, first, second, span);
        }
        let member_span = object.span.to(member.last.ident.span);
        let base = self.member_of(object, member, member_span)?;
        let element = self.element(base, first, span)?;
        self.element(element, second, span)
    }

    pub(super) fn element(&mut self, base: Expr, index: Expr, span: Span) -> Result<Expr> {
        let mut base = self.open_buffer(base);
        if self.as_long(base.ty).is_some() {
            base = self.components(base);
        }
        let (element, length) = match self.program.types.get(base.ty) {
            Type::Object(_) => return self.index_object(base, index, span),
            Type::Struct(_) => return self.overloaded_operator("[]", vec![base, index], span),
            Type::Array(element, length) => (element, length),
            Type::Numeric(scalar, Shape::Vector(count)) => {
                (TypeId::scalar(scalar), Some(count.into()))
            }
            Type::Numeric(scalar, Shape::Matrix(rows, columns)) => {
                (TypeId::vector(scalar, columns), Some(rows.into()))
            }
            _ => {
                return Err(
                    self.error(span, format!("cannot index a `{}`", self.type_name(base.ty)))
                );
            }
        };
        let index = self.index_value(index)?;
        if let Some(at) = self.constant_index(&index, base.ty, length)? {
            if let Some((scalar, Shape::Vector(_))) = base.ty.as_numeric() {
                return Ok(swizzled(
                    base,
                    scalar,
                    Swizzle { count: 1, components: [at as u8; 4] },
                    span,
                ));
            }
            let first = at * self.program.types.summary(element).leaves;
            if let Some(folded) = self.fold_part(&base, first, element, span) {
                return Ok(folded);
            }
        }
        Ok(Expr::new(ExprKind::Index(Box::new([base, index])), element, span))
    }

    /// An `int` or a `uint`.
    fn index_value(&mut self, index: Expr) -> Result<Expr> {
        let is_signed = matches!(self.program.types.arithmetic(index.ty), Some((scalar, _)) if scalar.stored().is_signed());
        self.convert(index, if is_signed { TypeId::INT } else { TypeId::UINT })
    }

    fn constant_index(
        &mut self,
        index: &Expr,
        base: TypeId,
        length: Option<u32>,
    ) -> Result<Option<u64>> {
        match self.integer(index) {
            Some(at) if at >= 0 && length.is_none_or(|length| at < length.into()) => {
                Ok(Some(at as u64))
            }
            Some(at) if self.body.dead == 0 && self.body.unevaluated == 0 => {
                let text =
                    format!("the index {at} is out of range for a `{}`", self.type_name(base));
                Err(self.error(index.span, text))
            }
            _ => Ok(None),
        }
    }
}
