//! Writes programs as HLSL.
//!
//! Invariant: each thread works on its own part of every buffer.

use crate::program::{BUFFERS, ELEMENTS, HASH, TABLE, THREADS};
use crate::program::{Expr, Function, Kind, LoopStyle, Memory, Mode, Program, Stmt, StmtKind};
use crate::types::{Number, ONE, Scalar, Shape, Type};

pub fn shader(program: &Program) -> String {
    let mut text = String::new();
    for (position, &(name, scalar, shape)) in BUFFERS[..TABLE].iter().enumerate() {
        let access = if position == 0 { "" } else { "RW" };
        let element = Type::Numeric(scalar, shape).declare("");
        text += &format!("{access}StructuredBuffer<{element}> {name};\n");
    }
    let (declarations, last) = (declarations(program), program.functions.len() - 1);
    let (indices, width) = (program.traits.indices(), program.traits.quad_width.unwrap_or(THREADS));
    let mut in_quad = "0";
    if program.traits.quad_width.is_some() {
        text += "RWStructuredBuffer<uint> table[2];
RWStructuredBuffer<uint> pick(bool first) { if (first) return table[0]; return table[1]; }\n";
        in_quad = "QuadReadAcrossY(hash << 16 | hash >> 16)";
    }
    text + &format!(
        "RWStructuredBuffer<uint> hashes;
static uint thread;
uint at(uint i) {{ return i % {indices} < {ELEMENTS} ? thread * {ELEMENTS} + i % {indices} : i | 64; }}
{declarations}
struct Post {{ uint4 low, high; }};
groupshared Post post;
void send(inout Post to, uint hash) {{ if (thread < 4) to.low[thread] = hash; else to.high[thread - 4] = hash; }}
[numthreads({width}, {}, 1)]
void main(uint id : SV_GroupIndex) {{
    thread = id;
    f{last}();
    uint hash = v{HASH}, next = (id + 1) % {THREADS};
    send(post, hash);
    GroupMemoryBarrierWithGroupSync();
    hashes[id] = hash ^ 31 * (next < 4 ? post.low[next % 4] : post.high[next % 4]) ^ {in_quad};
}}
",
        THREADS / width
    )
}

fn declarations(program: &Program) -> String {
    let mut text = String::new();
    for definition in &program.structs {
        text += &format!("struct S{} {{", definition.id);
        for (position, (ty, width)) in definition.fields.iter().enumerate() {
            let width = width.map_or(String::new(), |width| format!(" : {width}"));
            let is_matrix = matches!(ty, Type::Numeric(_, Shape::Matrix(..)));
            let order = if is_matrix && position % 2 == 0 { "row_major " } else { "" };
            text += &format!(" {order}{}{width};", ty.declare(&format!("m{position}")));
        }
        for (id, function) in program.functions.iter().enumerate() {
            if function.owner == Some(Type::Struct(definition.clone())) {
                text += &format!(" {};", signature(function, &format!("f{id}")));
            }
        }
        text += " };\n";
    }
    for (id, (ty, memory)) in program.stored.iter().enumerate() {
        text += &format!("struct Holder{id} {{ {}; }};\n", ty.declare("held"));
        text += &match memory {
            Memory::Groupshared => format!("groupshared Holder{id} stored{id}[{THREADS}];\n"),
            Memory::Buffer => format!("RWStructuredBuffer<Holder{id}> stored{id};\n"),
        };
    }
    for declaration in &program.statics {
        text += "static ";
        statement(declaration, "", &mut text);
    }
    let mut functions = String::new();
    for (id, function) in program.functions.iter().enumerate().rev() {
        if functions.is_empty() || functions.contains(&format!("f{id}(")) {
            functions = definition(function, id) + &functions;
        }
    }
    text + &functions
}

fn signature(function: &Function, name: &str) -> String {
    let parameters = function.parameters.iter().map(|parameter| {
        let mode = match parameter.mode {
            Mode::In => "",
            Mode::Out => "out ",
            Mode::InOut => "inout ",
        };
        format!("{mode}{}", parameter.ty.declare(&format!("v{}", parameter.variable)))
    });
    let result = function.result.as_ref().map_or(&Type::Void, |result| &result.ty);
    result.declare(&format!("{name}({})", parameters.collect::<Vec<_>>().join(", ")))
}

fn definition(function: &Function, id: usize) -> String {
    let scope = function.owner.as_ref().map_or(String::new(), |owner| owner.declare("") + "::");
    let mut text = signature(function, &format!("{scope}f{id}")) + " {\n";
    function.body.iter().for_each(|inner| statement(inner, "    ", &mut text));
    if let Some(result) = &function.result {
        text += &format!("    return {};\n", expression(result));
    }
    text + "}\n"
}

fn statement(stmt: &Stmt, indent: &str, text: &mut String) {
    let inside = |block: &[Stmt]| {
        let (mut text, deeper) = (String::from("{\n"), format!("{indent}    "));
        block.iter().for_each(|inner| statement(inner, &deeper, &mut text));
        text + indent + "}"
    };
    let (value, prefix) = (stmt.exprs.first().map_or(String::new(), expression), stmt.prefix);
    let declared = |id: usize| stmt.exprs[0].ty.declare(&format!("v{id}"));
    let line = match &stmt.kind {
        StmtKind::Expr => format!("{value};"),
        StmtKind::Declare(id) => format!("{prefix}{} = {value};", declared(*id)),
        StmtKind::DeclareOnce(id) => format!("static {} = {value};", declared(*id)),
        StmtKind::If if stmt.blocks[1].is_empty() => {
            format!("{prefix}if ({value}) {}", inside(&stmt.blocks[0]))
        }
        StmtKind::If => {
            let (then, otherwise) = (inside(&stmt.blocks[0]), inside(&stmt.blocks[1]));
            format!("{prefix}if ({value}) {then} else {otherwise}")
        }
        StmtKind::Loop(style, id) => {
            let (body, start) = (inside(&stmt.blocks[0]), format!("uint v{id} = 0;"));
            match style {
                LoopStyle::For => format!("{prefix}for ({start} v{id} < {value}; ++v{id}) {body}"),
                LoopStyle::While => format!("{start} {prefix}while (v{id}++ < {value}) {body}"),
                LoopStyle::DoWhile => {
                    format!("{start} {prefix}do {body} while (++v{id} < {value});")
                }
            }
        }
        StmtKind::Switch(labels) => {
            let mut cases = String::new();
            for (label, block) in labels.iter().zip(&stmt.blocks) {
                let label = label.map_or("default".to_owned(), |label| format!("case {label}"));
                cases += &format!("{indent}{label}: {}\n", inside(block));
            }
            format!("{prefix}switch ({value}) {{\n{cases}{indent}}}")
        }
        StmtKind::Break => "break;".to_owned(),
        StmtKind::Continue => "continue;".to_owned(),
        StmtKind::Return => format!("return {value};"),
    };
    *text += &format!("{indent}{line}\n");
}

fn expression(expr: &Expr) -> String {
    let operands: Vec<String> = expr.operands.iter().map(expression).collect();
    let (all, ty) = (operands.join(", "), expr.ty.declare(""));
    let operand = |position: usize| &operands[position];
    match &expr.kind {
        Kind::Literal(numbers) => literal(&expr.ty, numbers),
        Kind::Untyped(number) if expr.scalar() == Scalar::Float => {
            format!("({:?})", *number as f64 / ONE as f64)
        }
        Kind::Untyped(number) => format!("({number})"),
        Kind::Relaxed => format!("((min16{ty}){all})"),
        Kind::Chosen { is_call: true } => format!("pick({})[at({})]", operand(0), operand(1)),
        Kind::Chosen { .. } => {
            format!("({} ? table[0] : table[1])[at({})]", operand(0), operand(1))
        }
        Kind::Variable(id) => format!("v{id}"),
        Kind::Stored(id) => format!("stored{id}[thread].held"),
        Kind::This => "this".to_owned(),
        Kind::Buffer(buffer) => format!("{}[at({all})]", BUFFERS[*buffer].0),
        Kind::Field(field) => format!("{all}.m{field}"),
        Kind::Swizzle(components) => format!("{all}.{}", swizzle(&expr.operands[0].ty, components)),
        Kind::Index => format!("{}[{}]", operand(0), operand(1)),
        Kind::Unary(op) => format!("({op}{all})"),
        Kind::Binary(op) | Kind::Sequence(op) => format!("({} {op} {})", operand(0), operand(1)),
        Kind::Conditional => {
            let chosen = format!("({} ? {} : {})", operand(0), operand(1), operand(2));
            // `?:` makes a vector of a matrix with one row.
            let is_row = matches!(expr.ty, Type::Numeric(_, Shape::Matrix(1, _)));
            if is_row { format!("(({ty}){chosen})") } else { chosen }
        }
        Kind::Intrinsic(name) => format!("{name}({all})"),
        Kind::Cast => format!("(({ty}){all})"),
        Kind::Implicit => all,
        Kind::Construct => format!("{ty}({all})"),
        Kind::List => format!("{{ {all} }}"),
        Kind::Assign(op) => format!("({} {op}= {})", operand(0), operand(1)),
        Kind::Step { by, is_postfix } => {
            let op = if *by > 0 { "++" } else { "--" };
            if *is_postfix { format!("({all}{op})") } else { format!("({op}{all})") }
        }
        Kind::Call(id) => format!("f{id}({all})"),
        Kind::CallMethod(id) => format!("{}.f{id}({})", operand(0), operands[1..].join(", ")),
        Kind::Atomic(name, _) => format!("Interlocked{name}({all})"),
    }
}

fn swizzle(base: &Type, components: &[usize]) -> String {
    let name = |&component: &usize| match base {
        Type::Numeric(_, Shape::Matrix(_, columns)) => {
            format!("_m{}{}", component / columns, component % columns)
        }
        _ => "xyzw"[component..=component].to_owned(),
    };
    components.iter().map(name).collect()
}

/// An array or struct can only be all zeros.
fn literal(ty: &Type, numbers: &[Number]) -> String {
    let name = ty.declare("");
    let Some((scalar, _)) = ty.numeric() else { return format!("(({name})0)") };
    let spell = |&number: &Number| match scalar {
        Scalar::Bool => (number != 0).to_string(),
        Scalar::Float => format!("{:?}f", number as f64 / ONE as f64),
        Scalar::Uint => format!("{number}u"),
        Scalar::Int64 | Scalar::Uint64 => format!("{:#x}ull", number as u64),
        _ => number.to_string(),
    };
    match numbers {
        [first] if matches!(*ty, Type::BOOL | Type::UINT) => spell(first),
        [first, rest @ ..] if rest.iter().all(|other| other == first) => {
            format!("(({name}){})", spell(first))
        }
        _ => format!("{name}({})", numbers.iter().map(spell).collect::<Vec<_>>().join(", ")),
    }
}
