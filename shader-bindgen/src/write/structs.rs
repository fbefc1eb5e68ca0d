//! Structs with the bytes of a buffer, their constructors and their conversions.
//!
//! Invariant: fields and padding fill a struct without a gap, which is what makes it `Pod`.

use super::{PRIVATE, init_name};
use crate::error::Result;
use crate::names::{bare, constant_name, parameter_name, snake_name, unreserved};
use crate::number::Number;
use crate::text::{doc_or, emit};
use crate::tree::Scope;
use crate::types::{BitField, Body, Field, Initial, Speller, Struct, Ty, TypeId, Types};

/// A field, or so many bytes of padding.
enum Part<'a> {
    Field(&'a Field),
    Padding { name: String, size: u32 },
}

/// An argument of `new`, and a field of the `Init` twin.
struct Argument {
    name: String,
    ty: String,
    doc: String,
}

fn parts<'a>(types: &Types, body: &'a Struct) -> Vec<Part<'a>> {
    let mut fields: Vec<&Field> = body.fields.iter().collect();
    fields.sort_by_key(|field| (field.offset, types.size(&field.ty)));
    let (mut parts, mut end) = (Vec::new(), 0);
    for field in fields.into_iter().map(Some).chain([None]) {
        let start = field.map_or(body.size, |field| field.offset);
        if start > end {
            parts.push(Part::Padding { name: format!("_pad{end}"), size: start - end });
        }
        end = start + field.map_or(0, |field| types.size(&field.ty));
        parts.extend(field.map(Part::Field));
    }
    parts
}

/// Whether a literal of the struct would show padding or types that the user does not have.
pub(super) fn needs_init(types: &Types, body: &Struct, speller: Speller) -> bool {
    let is_plain = |field: &Field| field.bits.is_empty() && speller.store(&field.ty, "x") == "x";
    let filled: u32 = body.fields.iter().map(|field| types.size(&field.ty)).sum();
    !body.fields.is_empty() && (filled != body.size || !body.fields.iter().all(is_plain))
}

pub(super) fn write(types: &Types, id: TypeId, body: &Struct, speller: Speller) -> Result<String> {
    let definition = &types.definitions[id];
    let name = &speller.places.get(id, speller.home).name;
    let arguments = arguments(body, speller);
    check_names(&definition.name, body)?;
    let parts = parts(types, body);
    let mut code = String::from("\n");
    code += &doc_or(&definition.doc, &format!("The shader's `{}`.", definition.name));
    declaration(&mut code, name, body, &parts, speller);
    emit!(code, "\nimpl {name} {{");
    if let Some(tail) = &body.tail {
        let element = speller.stored(&tail.ty).replace("super::", "").replace("self::", "");
        emit!(code, "/// Where the unbounded array of `{element}` starts, in bytes.");
        let constant = constant_name(&format!("{}_offset", tail.name));
        emit!(code, "pub const {constant}: usize = {};\n", tail.offset);
    }
    constructor(&mut code, &arguments, &parts, speller);
    for word in &body.fields {
        word.bits.iter().for_each(|bits| accessors(&mut code, word, bits));
    }
    emit!(code, "}}");
    if needs_init(types, body, speller) {
        init_twin(&mut code, name, &arguments);
    }
    conversions(&mut code, types, id, &parts, speller);
    Ok(code)
}

/// Fails if two fields, or two methods of bit-fields, would have one name.
fn check_names(name: &str, body: &Struct) -> Result<()> {
    let (mut fields, mut methods) = (Scope::default(), Scope::default());
    let owner = |field: &str| format!("the field `{name}.{field}`");
    for field in &body.fields {
        fields.claim(&snake_name(&field.name), owner(&field.name))?;
        for bits in &field.bits {
            let (getter, owner) = (snake_name(&bits.name), owner(&bits.name));
            fields.claim(&getter, owner.clone())?;
            methods.claim(&format!("set_{}", bare(&getter)), format!("the setter of {owner}"))?;
            methods.claim(&getter, owner)?;
        }
    }
    Ok(())
}

fn field_doc(name: &str, comment: &str) -> String {
    doc_or(comment, &format!("The shader's `{name}`."))
}

fn arguments(body: &Struct, speller: Speller) -> Vec<Argument> {
    let argument = |hlsl: &str, ty, comment: &str| Argument {
        name: snake_name(hlsl),
        ty,
        doc: field_doc(hlsl, comment),
    };
    let mut arguments = Vec::new();
    for field in &body.fields {
        if field.bits.is_empty() {
            arguments.push(argument(&field.name, speller.plain(&field.ty), &field.doc.0));
        }
        arguments.extend(
            field.bits.iter().map(|bits| argument(&bits.name, bits.number.plain(), &bits.doc.0)),
        );
    }
    arguments
}

fn declaration(code: &mut String, name: &str, body: &Struct, parts: &[Part], speller: Speller) {
    emit!(code, "#[repr(C)]\n#[derive(Clone, Copy, PartialEq)]\npub struct {name} {{");
    let mut offsets = String::new();
    for part in parts {
        match part {
            Part::Field(field) => {
                let rust = snake_name(&field.name);
                let comment = if field.bits.is_empty() {
                    &field.doc.0
                } else {
                    "The word that holds bit-fields."
                };
                emit!(
                    code,
                    "{}pub {rust}: {},",
                    field_doc(&field.name, comment),
                    speller.stored(&field.ty)
                );
                offsets += &format!(", {rust}: {}", field.offset);
            }
            Part::Padding { name, size } => {
                emit!(code, "#[doc(hidden)]\npub {name}: {PRIVATE}::Padding<{size}>,");
            }
        }
    }
    let number = |it: &Initial| format!("{} => {:#x}_u{}", it.offset, it.bits, 8 * it.size);
    let defaults = match &body.defaults[..] {
        [] => String::new(),
        all => format!("; {}", Vec::from_iter(all.iter().map(number)).join(", ")),
    };
    emit!(code, "}}\n::include_hlsl::__plain_data!({name}: {}{offsets}{defaults});", body.size);
}

/// A `Self { .. }` whose fields have these values.
fn literal(parts: &[Part], value: &dyn Fn(&Field) -> String) -> String {
    let mut code = String::from("Self {\n");
    for part in parts {
        match part {
            Part::Field(field) => match (snake_name(&field.name), value(field)) {
                (name, value) if name == value => emit!(code, "{name},"),
                (name, value) => emit!(code, "{name}: {value},"),
            },
            Part::Padding { name, .. } => {
                emit!(code, "{name}: {PRIVATE}::Padding::ZERO,")
            }
        }
    }
    code + "}"
}

fn constructor(code: &mut String, arguments: &[Argument], parts: &[Part], speller: Speller) {
    let parameter = |hlsl: &str| parameter_name(&snake_name(hlsl));
    let body = literal(parts, &|field| {
        if field.bits.is_empty() {
            return speller.store(&field.ty, &parameter(&field.name));
        }
        let placed = field.bits.iter().map(|bits| placed_bits(bits, &parameter(&bits.name)));
        either(&placed.collect::<Vec<_>>())
    });
    let converts_at_run_time = |part: &Part| match part {
        Part::Field(Field { ty: Ty::Scalar(_), .. }) | Part::Padding { .. } => false,
        Part::Field(field) => speller.store(&field.ty, "x") != "x",
    };
    let qualifier = if parts.iter().any(converts_at_run_time) { "" } else { "const " };
    let list: Vec<_> =
        arguments.iter().map(|it| format!("{}: {}", parameter_name(&it.name), it.ty)).collect();
    emit!(code, "/// Takes the fields in the shader's order.\n#[inline]\n#[must_use]");
    emit!(code, "pub {qualifier}fn new({}) -> Self {{\n{body}\n}}", list.join(", "));
}

/// The bitwise or of some expressions.
fn either(terms: &[String]) -> String {
    if terms.len() == 1 { terms.concat() } else { format!("({})", terms.join(") | (")) }
}

fn mask(bits: &BitField) -> u64 {
    (((1_u128 << bits.width) - 1) << bits.shift) as u64
}

/// The word that has `value` in the bit-field, and zeros elsewhere.
fn placed_bits(bits: &BitField, value: &str) -> String {
    let word = match bits.number {
        Number::Signed(_) => format!("{value}.cast_unsigned()"),
        Number::Bool => format!("({value} as u32)"),
        _ => value.into(),
    };
    format!("({word} << {}) & {:#x}", bits.shift, mask(bits))
}

fn accessors(code: &mut String, word: &Field, bits: &BitField) {
    let (word, name, ty) = (snake_name(&word.name), snake_name(&bits.name), bits.number.plain());
    let size = bits.number.size() * 8;
    let (width, shift) = (u32::from(bits.width), u32::from(bits.shift));
    let at_top = format!("(self.{word} << {})", size - width - shift);
    let value = match bits.number {
        Number::Signed(_) => format!("{at_top}.cast_signed() >> {}", size - width),
        Number::Bool => format!("self.{word} & {:#x} != 0", mask(bits)),
        _ => format!("{at_top} >> {}", size - width),
    };
    emit!(code, "\n{}#[inline]\n#[must_use]", field_doc(&bits.name, &bits.doc.0));
    let getter = unreserved(name.clone(), &["new"]);
    emit!(code, "pub const fn {getter}(&self) -> {ty} {{\n{value}\n}}\n");
    emit!(code, "/// Sets `{}` to the low {width} bits of `value`.", bare(&name));
    emit!(code, "#[inline]\npub const fn set_{}(&mut self, value: {ty}) {{", bare(&name));
    let terms = [placed_bits(bits, "value"), format!("self.{word} & !{:#x}", mask(bits))];
    emit!(code, "self.{word} = {};\n}}", either(if width == size { &terms[..1] } else { &terms }));
}

fn init_twin(code: &mut String, name: &str, arguments: &[Argument]) {
    let twin = init_name(name);
    emit!(code, "\n/// The arguments of `{}::new` by name. Convert it with `into`.", bare(name));
    emit!(code, "#[derive(Clone, Copy, Debug, PartialEq)]\npub struct {twin} {{");
    for Argument { name, ty, doc, .. } in arguments {
        emit!(code, "{doc}pub {name}: {ty},");
    }
    let values: Vec<_> =
        arguments.iter().map(|argument| format!("init.{}", argument.name)).collect();
    emit!(code, "}}\n\nimpl ::core::convert::From<{twin}> for {name} {{");
    emit!(
        code,
        "#[inline]\nfn from(init: {twin}) -> Self {{\nSelf::new({})\n}}\n}}",
        values.join(", ")
    );
}

/// `From` for each other layout of the struct that its module defines.
fn conversions(code: &mut String, types: &Types, id: TypeId, parts: &[Part], speller: Speller) {
    let places = speller.places;
    let name = &places.get(id, speller.home).name;
    for &other in places.by_module[speller.home].keys() {
        let definition = &types.definitions[other];
        let is_relative = other != id && definition.family == types.definitions[id].family;
        let Body::Struct(from) = &definition.body else { continue };
        if !is_relative || (places.header(id).is_some() && places.header(other).is_none()) {
            continue;
        }
        let body = literal(parts, &|field| {
            let source =
                from.fields.iter().find(|source| source.name == field.name).unwrap_or(field);
            Speller::convert(&source.ty, &field.ty, &format!("other.{}", snake_name(&field.name)))
        });
        let parameter = if from.fields.is_empty() { "_" } else { "other" };
        let source = speller.stored(&Ty::Defined(other));
        emit!(code, "\nimpl ::core::convert::From<{source}> for {name} {{");
        emit!(code, "#[inline]\nfn from({parameter}: {source}) -> Self {{\n{body}\n}}\n}}");
    }
}
