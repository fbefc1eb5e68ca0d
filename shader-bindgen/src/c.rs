//! C structs with the bytes of a shader's.
//!
//! Invariant: all padding is written out, and the size and every offset is asserted.

use crate::input::Program;
use crate::names::{bare, snake_name, type_name};
use crate::number::Number;
use crate::types::{self, Body, Home, Role, Struct, Ty, TypeId, Types};
use std::collections::BTreeMap;
use std::fmt::Write;

/// The keywords of C and C++, and the lower-case macros of their headers and compilers.
const RESERVED: &str = "alignas alignof and and_eq asm assert auto bitand bitor bool break case catch \
    char char16_t char32_t char8_t class co_await co_return co_yield compl concept const const_cast \
    consteval constexpr constinit continue decltype default delete do double dynamic_cast else enum \
    errno explicit export extern false far float for friend goto if inline i386 int int16_t int32_t \
    int64_t linux long mutable namespace near new noexcept not not_eq NULL nullptr offsetof operator or or_eq \
    private protected public register reinterpret_cast requires restrict return short signed size_t \
    sizeof static static_assert static_cast struct switch template this thread_local throw true try \
    typedef typeid typename typeof typeof_unqual \
    uint16_t uint32_t uint64_t uint8_t union unix unsigned using \
    virtual void volatile wchar_t while xor xor_eq";

/// The types whose limits `stdint.h` defines, by how their names start.
const LIMITED: [&str; 7] = ["INT", "UINT", "PTRDIFF", "SIG_ATOMIC", "SIZE", "WCHAR", "WINT"];

/// Whether it is a macro such as `SIZE_MAX` or `INT_LEAST8_MIN`.
fn is_limit(name: &str) -> bool {
    let Some((ty, "MIN" | "MAX" | "WIDTH")) = name.rsplit_once('_') else { return false };
    let ty = ty.trim_end_matches(char::is_numeric);
    let kinds = ["", "MAX", "PTR", "_FAST", "_LEAST"];
    LIMITED.iter().any(|start| ty.strip_prefix(start).is_some_and(|kind| kinds.contains(&kind)))
}

/// A name in lower case, as a part of a C name.
pub fn c_name(name: &str) -> String {
    bare(&snake_name(name)).trim_matches('_').to_owned()
}

/// What the C names of a module start with.
pub fn c_prefix(library: &str, module: &[String]) -> String {
    module
        .iter()
        .fold(library.to_owned(), |prefix, name| format!("{prefix}_{}", c_name(bare(name))))
}

fn identifier(name: &str) -> String {
    let name = bare(&type_name(name)).to_owned();
    let is_taken = is_limit(&name) || RESERVED.split(' ').any(|word| word == name);
    if is_taken { name + "_" } else { name }
}

/// A C type: `base name dimensions;` declares one.
#[derive(Clone)]
struct CType {
    base: String,
    dimensions: String,
    alignment: u32,
}

impl CType {
    fn scalar(number: Number) -> Self {
        let base = match number {
            Number::Float(32) => "float".into(),
            Number::Float(64) => "double".into(),
            Number::Signed(bits) => format!("int{bits}_t"),
            _ => format!("uint{}_t", 8 * number.size()),
        };
        Self { base, dimensions: String::new(), alignment: number.size() }
    }

    fn bytes(count: u32) -> Self {
        Self { base: "uint8_t".into(), dimensions: String::new(), alignment: 1 }.times(count)
    }

    fn times(self, count: u32) -> Self {
        Self { dimensions: format!("[{count}]{}", self.dimensions), ..self }
    }
}

struct Field {
    name: String,
    ty: CType,
    offset: u32,
    size: u32,
}

pub(crate) fn structs(types: &Types, programs: &[Program], library: &str) -> String {
    let (layouts, known) = (BTreeMap::new(), BTreeMap::new());
    let mut writer = Writer { types, programs, library, layouts, known, out: String::new() };
    for (id, definition) in types.definitions.iter().enumerate() {
        if let Body::Struct(body) = &definition.body
            && definition.role != Role::Vertex
        {
            writer.structure(id, body, body.size);
        }
    }
    writer.out
}

struct Writer<'a> {
    types: &'a Types,
    programs: &'a [Program<'a>],
    library: &'a str,
    /// The layouts that share a name, each as its fields.
    layouts: BTreeMap<String, Vec<String>>,
    known: BTreeMap<(TypeId, u32), CType>,
    out: String,
}

impl Writer<'_> {
    /// Declares a struct with `size` bytes, which are fewer than its own if a member follows closely.
    /// `None` for a struct without bytes, which C does not have.
    fn structure(&mut self, id: TypeId, body: &Struct, size: u32) -> Option<CType> {
        if size == 0 || self.known.contains_key(&(id, size)) {
            return self.known.get(&(id, size)).cloned();
        }
        let mut fields = Vec::new();
        for part in self.types.parts(body) {
            if let types::Part::Field(field) = part {
                self.add_field(
                    field_name(field),
                    &field.ty,
                    field.offset,
                    size.saturating_sub(field.offset),
                    &mut fields,
                );
            }
        }
        let fields = padded(fields, size);
        let alignment = fields.iter().map(|field| field.ty.alignment).max().unwrap_or(1);
        let is_packed = !size.is_multiple_of(alignment)
            || fields.iter().any(|it| it.offset % it.ty.alignment != 0);
        let stem = self.stem(id) + if size < body.size { "_cut" } else { "" };
        let base = self.declare(stem, &fields, is_packed);
        let c_type = CType {
            base,
            dimensions: String::new(),
            alignment: if is_packed { 1 } else { alignment },
        };
        self.known.insert((id, size), c_type.clone());
        Some(c_type)
    }

    fn stem(&self, id: TypeId) -> String {
        let definition = &self.types.definitions[id];
        let module = match &definition.home {
            Home::Header(path) => path,
            Home::Program(index) => &self.programs[*index].path,
        };
        format!("{}_{}", c_prefix(self.library, module), identifier(&definition.name))
    }

    /// Writes a struct unless one of that stem has the same fields, and gives its name.
    fn declare(&mut self, stem: String, fields: &[Field], is_packed: bool) -> String {
        let line = |it: &Field| format!("    {} {}{};\n", it.ty.base, it.name, it.ty.dimensions);
        let body: String = fields.iter().map(line).collect();
        let layouts = self.layouts.entry(stem.clone()).or_default();
        let place = layouts.iter().position(|known| *known == body);
        let name = match place.unwrap_or(layouts.len()) {
            0 => stem,
            number => format!("{stem}_layout{}", number + 1),
        };
        if place.is_none() {
            write_struct(&name, &body, fields, is_packed, &mut self.out);
            layouts.push(body);
        }
        name
    }

    /// Adds the fields for a value that has at most `room` bytes.
    fn add_field(
        &mut self,
        name: String,
        ty: &Ty,
        offset: u32,
        room: u32,
        fields: &mut Vec<Field>,
    ) {
        let size = self.types.size(ty).min(room);
        match ty {
            _ if size == 0 => {}
            Ty::Padded(value, _) => self.add_field(name, value, offset, size, fields),
            Ty::Matrix(matrix) => self.add_field(name, &matrix.runs(), offset, size, fields),
            // The next member sits in the padding of the last element.
            Ty::Array(element, count) if size < self.types.size(ty) => {
                let whole = (count - 1) * self.types.size(element);
                self.add_field(
                    name.clone(),
                    &Ty::Array(element.clone(), count - 1),
                    offset,
                    whole,
                    fields,
                );
                self.add_field(
                    name + "_last",
                    element,
                    offset + whole,
                    size.saturating_sub(whole),
                    fields,
                );
            }
            _ => fields.push(Field { name, ty: self.exactly(ty, size), offset, size }),
        }
    }

    /// A type of `size` bytes that starts with `ty`. Padding after numbers is more numbers.
    fn exactly(&mut self, ty: &Ty, size: u32) -> CType {
        let times = |part: u32| size.is_multiple_of(part).then(|| size / part.max(1));
        let fitting = match ty {
            Ty::Padded(value, _) => Some(self.exactly(value, size)),
            Ty::Matrix(matrix) => Some(self.exactly(&matrix.runs(), size)),
            Ty::Array(element, _) => {
                let stride = self.types.size(element);
                times(stride).map(|count| self.exactly(element, stride).times(count))
            }
            Ty::Scalar(number) if size == number.size() => Some(CType::scalar(*number)),
            Ty::Scalar(number) | Ty::Vector(number, _) => {
                times(number.size()).map(|count| CType::scalar(*number).times(count))
            }
            Ty::Address(_) | Ty::Handle(_) => {
                let number = Number::Unsigned(8 * self.types.size(ty));
                Some(self.exactly(&Ty::Scalar(number), size))
            }
            Ty::Defined(id) => match &self.types.definitions[*id].body {
                Body::Struct(body) => self.structure(*id, body, size),
                Body::Enum(number, _) => Some(self.exactly(&Ty::Scalar(*number), size)),
            },
        };
        fitting.unwrap_or_else(|| CType::bytes(size))
    }
}

/// Bit-fields that share a word become that word.
fn field_name(field: &types::Field) -> String {
    match Vec::from_iter(field.bits.iter().map(|bits| &*bits.name))[..] {
        [] => identifier(&field.name),
        ref names => identifier(&names.join("_")),
    }
}

/// The fields with the gaps between them filled, and no two of one name.
fn padded(fields: Vec<Field>, size: u32) -> Vec<Field> {
    let (mut all, mut end) = (Vec::<Field>::new(), 0);
    let gap = |from: u32, to: u32| {
        let size = to.checked_sub(from).filter(|&size| size > 0)?;
        Some(Field {
            name: format!("padding_at_{from}"),
            ty: CType::bytes(size),
            offset: from,
            size,
        })
    };
    for field in fields {
        all.extend(gap(end, field.offset));
        end = field.offset + field.size;
        all.push(field);
    }
    all.extend(gap(end, size));
    let mut taken = std::collections::BTreeSet::new();
    for field in &mut all {
        while !taken.insert(field.name.clone()) {
            field.name.push('_');
        }
    }
    all
}

fn write_struct(name: &str, body: &str, fields: &[Field], is_packed: bool, out: &mut String) {
    let (push, pop) =
        if is_packed { ("#pragma pack(push, 1)\n", "#pragma pack(pop)\n") } else { ("", "") };
    let size: u32 = fields.iter().map(|field| field.size).sum();
    let _ = write!(out, "\n{push}typedef struct {name} {{\n{body}}} {name};\n{pop}");
    let _ = writeln!(out, "static_assert(sizeof({name}) == {size}, \"the shader's size\");");
    for Field { name: field, offset, .. } in fields {
        let _ = writeln!(
            out,
            "static_assert(offsetof({name}, {field}) == {offset}, \"the shader's offset\");"
        );
    }
}
