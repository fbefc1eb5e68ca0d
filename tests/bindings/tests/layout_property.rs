//! Random nested structs under every layout rule: Rust fills the generated type, a shader on lavapipe
//! copies every scalar out, and each must be what was put in. Set `SEEDS=first..last` for others.

use binding_tests::Project;
use compiler_core::{LayoutRules, Options};
use fastrand::Rng;
use std::fmt::Write;

const RULES: [(&str, LayoutRules); 4] = [
    ("relaxed", LayoutRules::Relaxed),
    ("gl", LayoutRules::Gl),
    ("dx", LayoutRules::DirectX),
    ("scalar", LayoutRules::Scalar),
];

/// HLSL's name and Rust's plain type.
const SCALARS: [(&str, &str); 9] = [
    ("float", "f32"),
    ("half", "f32"),
    ("double", "f64"),
    ("int", "i32"),
    ("uint", "u32"),
    ("bool", "bool"),
    ("int16_t", "i16"),
    ("uint64_t", "u64"),
    ("float", "f32"),
];

type Scalar = (&'static str, &'static str);

enum Shape {
    Scalar(Scalar),
    Vector(Scalar, usize),
    Matrix { scalar: Scalar, order: &'static str, rows: usize, columns: usize },
    Struct(usize),
}

struct Field {
    shape: Shape,
    lengths: Vec<usize>,
}

/// The structs `S0`, `S1` and so on. Each contains the one before it.
fn random_structs(rng: &mut Rng) -> Vec<Vec<Field>> {
    let shape = |rng: &mut Rng| match (rng.usize(..3), SCALARS[rng.usize(..SCALARS.len())]) {
        (0, scalar) => Shape::Scalar(scalar),
        (1, scalar) => Shape::Vector(scalar, rng.usize(1..=4)),
        (_, scalar) => {
            let order = ["", "row_major ", "column_major "][rng.usize(..3)];
            Shape::Matrix { scalar, order, rows: rng.usize(2..=4), columns: rng.usize(2..=4) }
        }
    };
    let mut structs = Vec::new();
    for at in 0..rng.usize(1..=3) {
        let mut shapes: Vec<_> = (0..rng.usize(1..=4)).map(|_| shape(rng)).collect();
        shapes.extend(at.checked_sub(1).map(Shape::Struct));
        rng.shuffle(&mut shapes);
        let mut lengths =
            || (0..[0, 0, 0, 1, 1, 2][rng.usize(..6)]).map(|_| rng.usize(1..=2)).collect();
        structs.push(shapes.into_iter().map(|shape| Field { shape, lengths: lengths() }).collect());
    }
    structs
}

fn declarations(structs: &[Vec<Field>]) -> String {
    let mut hlsl = String::new();
    for (at, fields) in structs.iter().enumerate() {
        write!(hlsl, "struct S{at} {{").unwrap();
        for (at, Field { shape, lengths }) in fields.iter().enumerate() {
            let ty = match shape {
                Shape::Scalar(scalar) => scalar.0.into(),
                Shape::Vector(scalar, count) => format!("{}{count}", scalar.0),
                Shape::Matrix { scalar, order, rows, columns } => {
                    format!("{order}{}{rows}x{columns}", scalar.0)
                }
                Shape::Struct(inner) => format!("S{inner}"),
            };
            let lengths: String = lengths.iter().map(|length| format!("[{length}]")).collect();
            write!(hlsl, " {ty} f{at}{lengths};").unwrap();
        }
        hlsl += " };\n";
    }
    hlsl
}

/// Builds a Rust value, and notes where in HLSL each of its scalars is.
struct Filler<'a> {
    structs: &'a [Vec<Field>],
    module: &'a str,
    scalars: Vec<(String, u32)>,
}

impl Filler<'_> {
    fn array(&mut self, length: usize, element: &dyn Fn(&mut Self, usize) -> String) -> String {
        format!("[{}]", (0..length).map(|at| element(self, at)).collect::<Vec<_>>().join(", "))
    }

    fn field(&mut self, shape: &Shape, lengths: &[usize], path: &str) -> String {
        if let [length, rest @ ..] = lengths {
            return self
                .array(*length, &|filler, at| filler.field(shape, rest, &format!("{path}[{at}]")));
        }
        match *shape {
            Shape::Scalar(scalar) | Shape::Vector(scalar, 1) => self.scalar(scalar, path.into()),
            Shape::Vector(scalar, count) => {
                self.array(count, &|filler, at| filler.scalar(scalar, format!("{path}[{at}]")))
            }
            Shape::Matrix { scalar, rows, columns, .. } => {
                self.array(columns, &|filler, column| {
                    filler.array(rows, &|filler, row| {
                        filler.scalar(scalar, format!("{path}[{row}][{column}]"))
                    })
                })
            }
            Shape::Struct(at) => {
                let fields = self.structs[at].iter().enumerate();
                let values: Vec<_> = fields
                    .map(|(at, field)| {
                        self.field(&field.shape, &field.lengths, &format!("{path}.f{at}"))
                    })
                    .collect();
                format!("{}::S{at}::new({})", self.module, values.join(", "))
            }
        }
    }

    fn scalar(&mut self, (_, rust): Scalar, path: String) -> String {
        // A `half` holds every whole number up to 2048.
        let number = self.scalars.len() as u32 % 2048 + 1;
        let is_true = number.count_ones() % 2 == 1;
        self.scalars.push((path, if rust == "bool" { is_true.into() } else { number }));
        if rust == "bool" { is_true.to_string() } else { format!("{number}{rust}") }
    }
}

struct Case {
    name: String,
    rules: LayoutRules,
    hlsl: String,
    /// The Rust that includes the shader and prints the bytes of its buffer.
    rust: String,
    scalars: Vec<(String, u32)>,
}

fn case(seed: u64, (rule, rules): (&str, LayoutRules), is_uniform: bool) -> Case {
    let structs = random_structs(&mut Rng::with_seed(seed));
    let name = format!("seed{seed}_{rule}_{}", if is_uniform { "uniform" } else { "storage" });
    let top = structs.len() - 1;
    let mut filler = Filler { structs: &structs, module: &name, scalars: Vec::new() };
    // Two elements of a structured buffer show its stride as well.
    let (buffer, lengths): (_, &[_]) =
        if is_uniform { ("ConstantBuffer", &[]) } else { ("StructuredBuffer", &[2]) };
    let value = filler.field(&Shape::Struct(top), lengths, "data");
    let scalars = filler.scalars;

    let mut hlsl = declarations(&structs);
    writeln!(hlsl, "{buffer}<S{top}> data;\nRWStructuredBuffer<uint> result;").unwrap();
    hlsl += "[numthreads(1, 1, 1)] void main() {\n";
    for (at, (path, _)) in scalars.iter().enumerate() {
        writeln!(hlsl, "result[{at}] = (uint){path};").unwrap();
    }
    let rust = format!(
        "{{ include_hlsl!(\"{name}.hlsl\", layout = {rule}, enable_16bit_types, warnings = allow); show({value}); }}\n"
    );
    Case { name, rules, hlsl: hlsl + "}\n", rust, scalars }
}

fn run(case: &Case, bytes: &[u8]) -> tests::Result<()> {
    let mut options = Options::default();
    (options.layout, options.enable_16bit_types) = (case.rules, true);
    let shaders = tests::compile(&case.hlsl, &options)?;
    let zeros = vec![0; case.scalars.len() * 4];
    let results = tests::Job::default().set("data", bytes).set("result", &zeros).run(&shaders)?;
    for ((path, expected), &found) in case.scalars.iter().zip(results["result"].as_chunks().0) {
        let found = u32::from_le_bytes(found);
        if found != *expected {
            return Err(format!("{path} is {found}, not {expected}").into());
        }
    }
    Ok(())
}

#[test]
fn every_value_is_where_the_shader_reads_it() {
    let seeds = std::env::var("SEEDS").unwrap_or("0..12".into());
    let (first, last) = seeds.split_once("..").unwrap();
    let mut cases = Vec::new();
    for seed in first.parse().unwrap()..last.parse().unwrap() {
        cases.extend(
            RULES
                .into_iter()
                .flat_map(|rule| [true, false].map(|is_uniform| case(seed, rule, is_uniform))),
        );
    }

    let project = Project::new(env!("CARGO_TARGET_TMPDIR"), "layout_property");
    let mut main = String::from(
        "use include_hlsl::{bytemuck, include_hlsl};
        fn show(value: impl bytemuck::Pod) { println!(\"{:?}\", bytemuck::bytes_of(&value)); }
        fn main() {\n",
    );
    for case in &cases {
        project.write(&format!("src/{}.hlsl", case.name), &case.hlsl);
        main += &case.rust;
    }
    let printed = project.write("src/main.rs", main + "}").run("run");
    assert_eq!(printed.lines().count(), cases.len());

    let mut failures = Vec::new();
    for (case, line) in cases.iter().zip(printed.lines()) {
        let bytes: Vec<u8> =
            line.trim_matches(['[', ']']).split(", ").map(|byte| byte.parse().unwrap()).collect();
        let structs = case.hlsl.split("RWStructuredBuffer").next().unwrap();
        failures.extend(
            run(case, &bytes).err().map(|error| format!("{}: {error:?}\n{structs}", case.name)),
        );
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
