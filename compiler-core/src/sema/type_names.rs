//! From the syntax of a type to the type.
//!
//! Invariant: every array and struct that is made stays within the limits on size and depth.

use super::builtins::find_row;
use super::long_vectors::LONGEST;
use super::scope::{Entity, Wanted};
use super::tree::Modifiers;
use super::types::{Access, ObjectKind, Scalar, Shape, Type, TypeId};
use super::{Checker, Qualified, TemplateValue, builtins, constant};
use crate::diagnostic::{Diagnostic, Result};
use crate::source::Span;
use crate::syntax::ast::{self, BaseType, Segment, Specifiers};
use crate::{MatrixOrder, limits};

/// Each name, with what it means without 16-bit types and with them.
static SCALAR_NAMES: [(&str, (Option<Scalar>, Scalar)); 23] = {
    use Scalar::*;
    [
        ("float", (Some(Float), Float)),
        ("uint", (Some(Uint), Uint)),
        ("int", (Some(Int), Int)),
        ("bool", (Some(Bool), Bool)),
        ("half", (Some(Half), Float16)),
        ("double", (Some(Double), Double)),
        ("dword", (Some(Uint), Uint)),
        ("min16float", (Some(Min16Float), NativeMin16Float)),
        ("min10float", (Some(Min10Float), NativeMin10Float)),
        ("min16int", (Some(Min16Int), NativeMin16Int)),
        ("min12int", (Some(Min12Int), NativeMin12Int)),
        ("min16uint", (Some(Min16Uint), NativeMin16Uint)),
        ("float16_t", (None, Float16)),
        ("int16_t", (None, Int16)),
        ("uint16_t", (None, Uint16)),
        ("float32_t", (Some(Float), Float)),
        ("int32_t", (Some(Int), Int)),
        ("uint32_t", (Some(Uint), Uint)),
        ("float64_t", (Some(Double), Double)),
        ("int64_t", (Some(Int64), Int64)),
        ("uint64_t", (Some(Uint64), Uint64)),
        ("int8_t4_packed", (Some(PackedInt8), PackedInt8)),
        ("uint8_t4_packed", (Some(PackedUint8), PackedUint8)),
    ]
};

/// For "did you mean".
pub(super) const COMMON_TYPES: [&str; 20] = [
    "void", "bool", "half", "double", "float", "float2", "float3", "float4", "float3x3",
    "float4x4", "int", "int2", "int3", "int4", "uint", "uint2", "uint3", "uint4", "vector",
    "matrix",
];

/// The modifiers by which a template tells types apart.
pub(super) const DISTINGUISHING: Modifiers =
    Modifiers::CONST.with(Modifiers::VOLATILE).with(Modifiers::REFERENCE);

/// The modifiers that a typedef or template argument passes on.
const TYPE_MODIFIERS: Modifiers = DISTINGUISHING
    .with(Modifiers::SNORM)
    .with(Modifiers::UNORM)
    .with(Modifiers::PRECISE)
    .with(Modifiers::GLOBALLYCOHERENT)
    .with(Modifiers::REORDERCOHERENT);

const CHECKED_MODIFIERS: Modifiers = Modifiers::UNSIGNED
    .with(Modifiers::SIGNED)
    .with(Modifiers::GLOBALLYCOHERENT)
    .with(Modifiers::SNORM)
    .with(Modifiers::UNORM)
    .with(Modifiers::ROW_MAJOR)
    .with(Modifiers::COLUMN_MAJOR);

impl Qualified {
    #[inline(always)]
    pub(crate) const fn plain(ty: TypeId) -> Self {
        Self { ty, modifiers: Modifiers::NONE, order: None }
    }

    /// Without what belongs to a declaration, such as `static`.
    pub(super) const fn as_type(self) -> Self {
        Self { modifiers: Modifiers(self.modifiers.0 & TYPE_MODIFIERS.0), ..self }
    }
}

/// The types that are neither numbers nor objects.
static OTHER_TYPES: [(&str, Entity); 4] = [
    ("void", Entity::Type(Qualified::plain(TypeId::VOID))),
    ("string", Entity::Type(Qualified::plain(TypeId::STRING))),
    ("vector", Entity::Vector),
    ("matrix", Entity::Matrix),
];

/// For a name such as `float3x4`: its scalar without 16-bit types and with them, and its shape.
fn scalar_row(text: &str) -> Option<(Option<Scalar>, Scalar, Shape)> {
    let (suffix, shape) = match *text.as_bytes() {
        [.., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
            (3, Shape::Matrix(rows - b'0', columns - b'0'))
        }
        [.., count @ b'1'..=b'4'] => (1, Shape::Vector(count - b'0')),
        _ => (0, Shape::Scalar),
    };
    let (without, with) = SCALAR_NAMES[find_row(&SCALAR_NAMES, &text[..text.len() - suffix])?].1;
    Some((without, with, shape))
}

/// Whether the language has a type or a template of types by this name.
pub(crate) fn is_builtin_type(text: &str) -> bool {
    scalar_row(text).is_some() || find_row(&OTHER_TYPES, text).is_some() || builtins::is_type(text)
}

impl<'a> Checker<'_, 'a> {
    /// The types that are not resources.
    pub(super) fn basic_type(&self, text: &str) -> Option<Entity> {
        let Some((without, with, shape)) = scalar_row(text) else {
            return Some(OTHER_TYPES[find_row(&OTHER_TYPES, text)?].1);
        };
        let scalar = if self.options.enable_16bit_types { with } else { without? };
        Some(Entity::Type(Qualified::plain(TypeId::numeric(scalar, shape))))
    }

    pub(super) fn is_disabled_type(&self, text: &str) -> bool {
        !self.options.enable_16bit_types && matches!(scalar_row(text), Some((None, ..)))
    }

    /// The type of a declaration, which may define a struct or enum, with all its modifiers.
    pub(super) fn declared_type(&mut self, specifiers: &'a Specifiers) -> Result<Qualified> {
        let ty = match &specifiers.base {
            BaseType::Struct(definition) => self.struct_declaration(definition)?,
            BaseType::Enum(definition) => self.enum_declaration(definition)?,
            _ => return self.specified_type(specifiers),
        };
        self.qualify(Qualified::plain(ty), specifiers)
    }

    /// The type that specifiers name where none may be defined, with all their modifiers.
    pub(super) fn specified_type(&mut self, specifiers: &Specifiers) -> Result<Qualified> {
        let base = match &specifiers.base {
            BaseType::Named(path) => {
                if specifiers.is_elaborated {
                    self.declare_elaborated(path)?;
                }
                let entity = self.resolve_path(path, Wanted::Type)?;
                let ty = self.apply_type(entity, &path.last)?;
                if let Some((scalar @ (Scalar::Min10Float | Scalar::Min12Int), _)) =
                    ty.ty.as_numeric()
                {
                    self.warn_of_promotion(scalar, path.last.ident);
                }
                ty
            }
            BaseType::Decltype(expr) => self.declared_type_of(expr)?,
            BaseType::Function(parts) => self.function_type(parts, specifiers.span)?,
            BaseType::Struct(_) | BaseType::Enum(_) => {
                let error = Diagnostic::error(specifiers.span, "a type cannot be defined here");
                return Err(self.report(error.help("define it beforehand")));
            }
            BaseType::Auto => {
                return Err(self.error(specifiers.span, "`auto` is not allowed here"));
            }
        };
        self.qualify(base, specifiers)
    }

    fn warn_of_promotion(&mut self, scalar: Scalar, written: ast::Ident) {
        if self.symbols.text(written.name).starts_with(scalar.name()) {
            let text = format!("`{}` has the precision of 16 bits", scalar.name());
            self.warn("conversion", written.span, text);
        }
    }

    pub(super) fn type_id(&mut self, name: &ast::TypeName) -> Result<Qualified> {
        let element = self.specified_type(&name.specifiers)?.as_type();
        self.with_dimensions(element, &name.dimensions, name.specifiers.span)
    }

    pub(super) fn qualify(
        &mut self,
        mut base: Qualified,
        specifiers: &Specifiers,
    ) -> Result<Qualified> {
        base.modifiers = base.modifiers.with(specifiers.modifiers);
        if specifiers.modifiers.has(CHECKED_MODIFIERS) {
            base = self.apply_modifiers(base, specifiers.modifiers, specifiers.span)?;
        }
        if let (None, Some(_)) = (base.order, specifiers.pack_matrix)
            && self.holds_matrices(base.ty)
        {
            base.order = specifiers.pack_matrix;
        }
        Ok(base)
    }

    fn holds_matrices(&self, ty: TypeId) -> bool {
        matches!(self.program.types.innermost(ty).as_numeric(), Some((_, Shape::Matrix(..))))
    }

    fn can_be_coherent(&self, ty: TypeId) -> bool {
        let types = &self.program.types;
        match types.as_object(types.innermost(ty)).map(|object| object.kind) {
            Some(ObjectKind::Texture(texture)) => texture.access != Access::Read,
            Some(ObjectKind::StructuredBuffer(access) | ObjectKind::ByteAddressBuffer(access)) => {
                access != Access::Read
            }
            Some(kind) => matches!(kind, ObjectKind::AppendBuffer | ObjectKind::ConsumeBuffer),
            None => ty == TypeId::ERROR,
        }
    }

    fn apply_modifiers(
        &mut self,
        mut base: Qualified,
        written: Modifiers,
        span: Span,
    ) -> Result<Qualified> {
        let scalar = self.program.types.innermost(base.ty).as_numeric().map(|numeric| numeric.0);
        let problem = if written.has(Modifiers::ROW_MAJOR) && written.has(Modifiers::COLUMN_MAJOR) {
            "a matrix cannot be both `row_major` and `column_major`"
        } else if written.has(Modifiers::ROW_MAJOR.with(Modifiers::COLUMN_MAJOR))
            && !self.holds_matrices(base.ty)
        {
            "only a matrix can be `row_major` or `column_major`"
        } else if written.has(Modifiers::SNORM.with(Modifiers::UNORM))
            && !scalar.is_some_and(Scalar::is_float)
        {
            "only a float type can be `snorm` or `unorm`"
        } else if written.has(Modifiers::UNSIGNED.with(Modifiers::SIGNED))
            && !scalar.is_some_and(Scalar::is_integer)
        {
            "only an integer type can be `signed` or `unsigned`"
        } else if written.has(Modifiers::GLOBALLYCOHERENT) && !self.can_be_coherent(base.ty) {
            "only a resource that can be written can be `globallycoherent`"
        } else {
            ""
        };
        if !problem.is_empty() {
            return Err(self.error(span, problem));
        }
        if let Some(scalar) = scalar.filter(|_| written.has(Modifiers::UNSIGNED)) {
            base.ty = base.ty.with_scalar(scalar.unsigned());
        }
        if written.has(Modifiers::ROW_MAJOR) {
            base.order = Some(MatrixOrder::RowMajor);
        } else if written.has(Modifiers::COLUMN_MAJOR) {
            base.order = Some(MatrixOrder::ColumnMajor);
        }
        Ok(base)
    }

    /// The type that a name stands for with the template arguments after it.
    pub(super) fn apply_type(&mut self, entity: Entity, segment: &Segment) -> Result<Qualified> {
        if let (Entity::Type(ty), None) = (entity, &segment.arguments) {
            return Ok(ty);
        }
        let span = segment.ident.span;
        let arguments = self.template_arguments(segment)?;
        match self.as_template(entity) {
            Entity::Vector => self.shaped_type("vector", 1, &arguments, span),
            Entity::Matrix => self.shaped_type("matrix", 2, &arguments, span),
            Entity::TypeTemplate(id) => self.template_type(id, arguments, span),
            Entity::Builtin(builtins::Name::Type(name)) => {
                self.instantiate_arguments(&arguments, span)?;
                let arguments = segment.arguments.as_ref().map(|_| &arguments[..]);
                self.builtin_type(name, arguments, span).map(Qualified::plain)
            }
            other => {
                let sort = if other.is_type() { "template" } else { "type" };
                let text = format!("`{}` is not a {sort}", self.symbols.text(segment.ident.name));
                Err(self.error(span, text))
            }
        }
    }

    /// `vector<T, N>` or `matrix<T, R, C>`.
    fn shaped_type(
        &mut self,
        name: &str,
        rank: usize,
        arguments: &[TemplateValue],
        span: Span,
    ) -> Result<Qualified> {
        let mut element = Qualified::plain(TypeId::FLOAT);
        let mut sizes = [4; 2];
        for (position, &argument) in arguments.iter().enumerate() {
            let problem = match (position, argument) {
                (0, TemplateValue::Type(given))
                    if matches!(given.ty.as_numeric(), Some((_, Shape::Scalar))) =>
                {
                    element = given;
                    continue;
                }
                (0, _) => format!("the first argument of `{name}` must be a scalar type"),
                (_, TemplateValue::Value(scalar, bits)) if position <= rank => {
                    match constant::integer_value(scalar, bits) {
                        size @ 1..=4 => {
                            sizes[position - 1] = size as u8;
                            continue;
                        }
                        size @ 5.. if rank == 1 && arguments.len() == 2 => {
                            return self.long_type(element, size, span);
                        }
                        size => format!("a size of a `{name}` must be from 1 to 4, not {size}"),
                    }
                }
                _ => format!(
                    "`{name}` takes a scalar type and {}",
                    ["a size", "two sizes"][rank - 1]
                ),
            };
            return Err(self.error(span, problem));
        }
        let scalar = element.ty.as_numeric().map_or(Scalar::Float, |numeric| numeric.0);
        let shape =
            if rank == 1 { Shape::Vector(sizes[0]) } else { Shape::Matrix(sizes[0], sizes[1]) };
        let modifiers = Modifiers(element.modifiers.0 & !Modifiers::CONST.0);
        Ok(Qualified { ty: TypeId::numeric(scalar, shape), modifiers, order: None })
    }

    fn long_type(&mut self, element: Qualified, length: i128, span: Span) -> Result<Qualified> {
        self.require_model(&format!("vector<{}, {length}>", self.type_name(element.ty)), 9, span)?;
        let (Some((scalar, _)), Ok(length @ ..=LONGEST)) =
            (element.ty.as_numeric(), u32::try_from(length))
        else {
            return Err(self.error(span, format!("a vector has at most {LONGEST} components")));
        };
        Ok(Qualified::plain(self.long_vector(scalar, length)))
    }

    #[inline(always)]
    pub(super) fn with_dimensions(
        &mut self,
        element: Qualified,
        dimensions: &[Option<ast::Expr>],
        span: Span,
    ) -> Result<Qualified> {
        if dimensions.is_empty() {
            return Ok(element);
        }
        if element.modifiers.has(Modifiers::REFERENCE) {
            return Err(self.error(span, "an array cannot hold references"));
        }
        Ok(Qualified { ty: self.array_type(element.ty, dimensions, span)?, ..element })
    }

    fn array_type(
        &mut self,
        mut ty: TypeId,
        dimensions: &[Option<ast::Expr>],
        span: Span,
    ) -> Result<TypeId> {
        for dimension in dimensions.iter().rev() {
            self.require_storable(ty, "an array's element", span)?;
            let length = dimension.as_ref().map(|length| self.array_length(length)).transpose()?;
            ty = self.program.types.intern(Type::Array(ty, length));
            self.require_within_limits(ty, span)?;
        }
        Ok(ty)
    }

    pub(super) fn array_length(&mut self, length: &ast::Expr) -> Result<u32> {
        match self.constant_integer(length, "an array's length")? {
            value @ ..=0 => {
                let text = format!("an array's length must be at least 1, not {value}");
                Err(self.error(length.span, text))
            }
            value => Ok(u32::try_from(value).unwrap_or(u32::MAX)),
        }
    }

    pub(super) fn require_within_limits(&mut self, ty: TypeId, span: Span) -> Result<()> {
        let summary = self.program.types.summary(ty);
        let text = if summary.weight > limits::TYPE_SCALARS {
            format!("this type is larger than the limit of {} scalars", limits::TYPE_SCALARS)
        } else if summary.depth > limits::TYPE_DEPTH {
            format!("this type nests deeper than the limit of {} levels", limits::TYPE_DEPTH)
        } else {
            return Ok(());
        };
        Err(self.error(span, text))
    }

    /// Checks that a value of the type has a known size. `what` names the thing that has the type.
    pub(super) fn require_storable(&mut self, ty: TypeId, what: &str, span: Span) -> Result<()> {
        let problem = match self.program.types.get(ty) {
            Type::Void | Type::String => "",
            Type::Array(_, None) => ", whose length is not given",
            Type::Struct(id) => {
                self.instantiate_members(id, span)?;
                if self.records[id.index()].has_errors {
                    return Err(self.depends_on_error(span));
                } else if self.program.types.structs[id.index()].complete {
                    return Ok(());
                }
                ", which is not defined yet"
            }
            _ => return Ok(()),
        };
        let text = format!("{what} cannot have the type `{}`{problem}", self.type_name(ty));
        Err(self.error(span, text))
    }
}
