//! C structs with the bytes of a shader's.
//!
//! Invariant: all padding is written out, and the size and every offset is asserted.

use super::ModuleOf;
use compiler_core::MatrixOrder;
use compiler_core::interface::{DataType, Member, ScalarType, StructType};
use include_hlsl_bindgen::type_name;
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

fn identifier(name: &str) -> String {
    let name = type_name(name).trim_start_matches("r#").to_owned();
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
    fn scalar(scalar: ScalarType) -> Self {
        let base = match scalar {
            ScalarType::I16 => "int16_t",
            ScalarType::U16 | ScalarType::F16 => "uint16_t",
            ScalarType::I32 => "int32_t",
            ScalarType::I64 => "int64_t",
            ScalarType::U64 => "uint64_t",
            ScalarType::F32 => "float",
            ScalarType::F64 => "double",
            _ => "uint32_t",
        };
        Self { base: base.into(), dimensions: String::new(), alignment: scalar.size() }
    }

    fn bytes(count: u32) -> Self {
        Self { base: "uint8_t".into(), dimensions: String::new(), alignment: 1 }.times(count)
    }

    fn times(self, count: u32) -> Self {
        Self { dimensions: format!("[{count}]{}", self.dimensions), ..self }
    }
}

/// An array or matrix as its element, count and stride.
fn as_run(ty: &DataType) -> Option<(DataType, u32, u32)> {
    match ty {
        DataType::Array(it) => Some((it.element.clone(), it.length.unwrap_or(0), it.stride)),
        DataType::Matrix(it) => {
            let by_rows = it.order == MatrixOrder::RowMajor;
            let (runs, lanes) = if by_rows { (it.rows, it.columns) } else { (it.columns, it.rows) };
            Some((DataType::Vector(it.scalar, lanes), runs.into(), it.stride))
        }
        _ => None,
    }
}

/// A scalar, vector, enum or address as its scalar and the number of those.
fn as_lanes(ty: &DataType) -> (ScalarType, u32) {
    match ty {
        DataType::Scalar(scalar) => (*scalar, 1),
        DataType::Vector(scalar, lanes) => (*scalar, (*lanes).into()),
        DataType::Enum(ty) => (ty.scalar, 1),
        _ => (ScalarType::U64, 1),
    }
}

fn size_of(ty: &DataType) -> u32 {
    match (ty, as_run(ty), as_lanes(ty)) {
        (DataType::Struct(ty), ..) => ty.size,
        (_, Some((_, count, stride)), _) => count * stride,
        (_, None, (scalar, lanes)) => lanes * scalar.size(),
    }
}

/// The structs that the header has so far.
#[derive(Default)]
pub(super) struct Declared {
    /// The layouts that share a name, each as its fields.
    layouts: BTreeMap<String, Vec<String>>,
    known: BTreeMap<(*const StructType, u32), CType>,
}

struct Field {
    name: String,
    ty: CType,
    offset: u32,
    size: u32,
}

impl Declared {
    /// Declares `ty` with `size` bytes, which may be fewer than its own if a member follows closely.
    pub(super) fn declare(
        &mut self,
        ty: &StructType,
        size: u32,
        module_of: ModuleOf,
        out: &mut String,
    ) {
        Writer { declared: self, module_of, out }.structure(ty, size);
    }
}

struct Writer<'a> {
    declared: &'a mut Declared,
    module_of: ModuleOf<'a>,
    out: &'a mut String,
}

impl Writer<'_> {
    /// `None` for a struct without bytes, which C does not have.
    fn structure(&mut self, ty: &StructType, size: u32) -> Option<CType> {
        let key = (std::ptr::from_ref(ty), size);
        if size == 0 || self.declared.known.contains_key(&key) {
            return self.declared.known.get(&key).cloned();
        }
        let fields = padded(self.fields(ty, size), size);
        let mut alignment = fields.iter().map(|field| field.ty.alignment).max().unwrap_or(1);
        let is_packed = !size.is_multiple_of(alignment)
            || fields.iter().any(|it| it.offset % it.ty.alignment != 0);
        if is_packed {
            alignment = 1;
        }
        let line = |it: &Field| format!("    {} {}{};\n", it.ty.base, it.name, it.ty.dimensions);
        let body: String = fields.iter().map(line).collect();
        let cut = if size < ty.size { "_cut" } else { "" };
        let stem =
            format!("{}_{}{cut}", (self.module_of)(ty.file.as_deref()), identifier(&ty.name));
        let layouts = self.declared.layouts.entry(stem.clone()).or_default();
        let place = layouts.iter().position(|known| *known == body);
        let name = match place.unwrap_or(layouts.len()) {
            0 => stem,
            number => format!("{stem}_layout{}", number + 1),
        };
        if place.is_none() {
            write_struct(&name, &body, &fields, is_packed, self.out);
            layouts.push(body);
        }
        let c_type = CType { base: name, dimensions: String::new(), alignment };
        self.declared.known.insert(key, c_type.clone());
        Some(c_type)
    }

    fn fields(&mut self, ty: &StructType, size: u32) -> Vec<Field> {
        let mut members: Vec<_> = ty.members.iter().filter(|it| size_of(&it.ty) > 0).collect();
        members.sort_by_key(|member| member.offset);
        // Bit-fields that share a word become that word.
        let words: Vec<_> = members.chunk_by(|a, b| a.offset == b.offset).collect();
        let mut fields = Vec::new();
        for (at, word) in words.iter().enumerate() {
            let names: Vec<_> = word.iter().map(|member| &*member.name).collect();
            let Member { ty, offset, .. } = word[word.len() - 1];
            let end = words.get(at + 1).map_or(size, |next| next[0].offset);
            self.add_field(
                identifier(&names.join("_")),
                ty,
                *offset,
                end.saturating_sub(*offset),
                &mut fields,
            );
        }
        fields
    }

    /// Adds the fields for a value that has `room` bytes before the next one.
    fn add_field(
        &mut self,
        name: String,
        ty: &DataType,
        offset: u32,
        room: u32,
        fields: &mut Vec<Field>,
    ) {
        let size = size_of(ty).min(room);
        match as_run(ty) {
            _ if size == 0 => {}
            // The next member sits in the padding of the last element.
            Some((element, count, stride)) if size < count * stride => {
                let whole = (count - 1) * stride;
                if count > 1 {
                    let ty = self.exactly(&element, stride).times(count - 1);
                    fields.push(Field { name: name.clone(), ty, offset, size: whole });
                }
                self.add_field(
                    name + "_last",
                    &element,
                    offset + whole,
                    size.saturating_sub(whole),
                    fields,
                );
            }
            _ => fields.push(Field { name, ty: self.exactly(ty, size), offset, size }),
        }
    }

    /// A type of `size` bytes that starts with `ty`. Padding after numbers is more numbers.
    fn exactly(&mut self, ty: &DataType, size: u32) -> CType {
        let fitting = match (ty, as_run(ty), as_lanes(ty).0) {
            (DataType::Struct(ty), ..) => self.structure(ty, size),
            (_, Some((element, _, stride)), _) => size
                .is_multiple_of(stride)
                .then(|| self.exactly(&element, stride).times(size / stride)),
            (DataType::Scalar(_) | DataType::Enum(_) | DataType::Address, _, it)
                if size == it.size() =>
            {
                Some(CType::scalar(it))
            }
            (.., it) => {
                size.is_multiple_of(it.size()).then(|| CType::scalar(it).times(size / it.size()))
            }
        };
        fitting.unwrap_or_else(|| CType::bytes(size))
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
