//! Decodes debug information as a debugger would: lines, scopes, call chains and variables.

use compiler_core::Options;
use std::collections::HashMap;
use std::path::Path;

const SOURCE: &str = "\
struct Light { float3 colour; float range; };
StructuredBuffer<Light> lights;
RWStructuredBuffer<float> output;
float falloff(float range) {
    float squared = range * range;
    return sqrt(squared + 1);
}
float shade(uint index) {
    Light light;
    light.range = lights[index].range;
    if (light.range > 2) {
        float near = falloff(light.range);
        output[1] = near;
    }
    return light.range;
}
[numthreads(1, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    float history[4] = { 1, 2, 3, 4 };
    history[id] = shade(id);
    output[0] = history[id + 1];
}
";

/// An instruction. An extended one has its own name as `op`, and only its own operands.
#[derive(Clone)]
struct Instruction {
    result: String,
    op: String,
    operands: Vec<String>,
}

struct Decoded(Vec<Instruction>);

impl Decoded {
    fn new(options: &Options) -> tests::Result<Self> {
        let text = tests::disassemble(&tests::compile(SOURCE, options)?[0].words)?;
        Ok(Self(text.lines().filter_map(parse).collect()))
    }

    fn rich(optimize: bool) -> tests::Result<Self> {
        let mut options = tests::options("--conventions=dxc")?;
        (options.debug.rich, options.optimize) = (true, optimize);
        Self::new(&options)
    }

    fn get(&self, id: &str) -> &Instruction {
        self.0.iter().find(|it| it.result == id).unwrap_or_else(|| panic!("{id} is not defined"))
    }

    /// The text of a string or the value of a constant.
    fn value(&self, id: &str) -> &str {
        self.get(id).operands.last().map_or("", |word| word.trim_matches('"'))
    }

    fn all(&self, op: &str) -> impl Iterator<Item = &Instruction> {
        self.0.iter().filter(move |it| it.op == op)
    }

    /// The last `context` instruction before the only `op`.
    fn before(&self, op: &str, context: &str) -> &Instruction {
        assert_eq!(self.all(op).count(), 1, "{op}");
        let earlier = self.0.iter().take_while(|it| it.op != op);
        earlier.filter(|it| it.op == context).last().expect(context)
    }

    /// A function's name, followed by the line of each block in it down to `scope`.
    fn scope(&self, scope: &str) -> String {
        let Instruction { op, operands, .. } = self.get(scope);
        match op.as_str() {
            "DebugFunction" => self.value(&operands[0]).to_owned(),
            _ => format!("{} {{{}", self.scope(&operands[3]), self.value(&operands[1])),
        }
    }

    /// The scopes at the only `op`, innermost first, each with the line that it has reached.
    fn stack(&self, op: &str) -> Vec<String> {
        let (scope, line) = (self.before(op, "DebugScope"), self.before(op, "DebugLine"));
        let frame =
            |scope: &str, line: &str| format!("{} at {}", self.scope(scope), self.value(line));
        let mut frames = vec![frame(&scope.operands[0], &line.operands[1])];
        let mut call = scope.operands.get(1);
        while let Some(inlined_at) = call.map(|id| &self.get(id).operands) {
            frames.push(frame(&inlined_at[1], &inlined_at[0]));
            call = inlined_at.get(2);
        }
        frames
    }

    /// For each local or part of one, the instruction that last gives it a value or its memory.
    fn locals(&self) -> HashMap<String, String> {
        let describe = |it: &Instruction| {
            let local = &self.get(&it.operands[0]).operands;
            let path: String =
                it.operands[3..].iter().map(|id| format!(".{}", self.value(id))).collect();
            let name = format!("{}{path} in {}", self.value(&local[0]), self.scope(&local[5]));
            (name, self.get(&it.operands[1]).op.clone())
        };
        self.all("DebugValue").chain(self.all("DebugDeclare")).map(describe).collect()
    }
}

fn parse(line: &str) -> Option<Instruction> {
    let (result, rest) = line.split_once(" = ").unwrap_or(("", line));
    let skipped = if rest.starts_with("OpExtInst ") { 3 } else { 0 };
    let mut words = rest.split(' ').skip(skipped).map(str::to_owned);
    Some(Instruction { result: result.to_owned(), op: words.next()?, operands: words.collect() })
}

#[test]
fn lines_lead_into_inlined_functions() -> tests::Result<()> {
    let mut options = Options::default();
    options.debug.lines = true;
    let module = Decoded::new(&options)?;
    for (op, line) in [("OpFMul", "5"), ("Sqrt", "6"), ("OpFOrdGreaterThan", "11")] {
        let found = &module.before(op, "OpLine").operands;
        assert_eq!((module.value(&found[0]), found[1].as_str()), ("test.hlsl", line), "{op}");
    }
    Ok(())
}

#[test]
fn each_instruction_has_its_call_stack() -> tests::Result<()> {
    for optimize in [true, false] {
        let module = Decoded::rich(optimize)?;
        assert_eq!(module.stack("Sqrt"), ["falloff at 6", "shade {12 at 12", "main at 20"]);
        assert_eq!(module.stack("OpFOrdGreaterThan"), ["shade at 11", "main at 20"]);
        assert_eq!(module.stack("OpIAdd"), ["main at 21"]);
    }
    Ok(())
}

#[test]
fn locals_have_their_values() -> tests::Result<()> {
    for optimize in [true, false] {
        let locals = Decoded::rich(optimize)?.locals();
        for (local, source) in [
            ("range in falloff", "OpLoad"),
            ("squared in falloff", "OpFMul"),
            ("light.1 in shade", "OpLoad"),
            ("near in shade {12", "Sqrt"),
            ("history in main", "OpVariable"),
        ] {
            assert_eq!(locals.get(local).map(String::as_str), Some(source), "{local}: {locals:?}");
        }
    }
    Ok(())
}

#[test]
fn globals_and_types_have_their_names() -> tests::Result<()> {
    let module = Decoded::rich(true)?;
    let names = |op| module.all(op).map(|it| module.value(&it.operands[0])).collect::<Vec<_>>();
    assert_eq!(names("DebugGlobalVariable"), ["lights", "output"]);
    assert_eq!(names("DebugTypeMember"), ["colour", "range"]);
    assert!(names("DebugTypeComposite").contains(&"StructuredBuffer<Light>"));
    assert_eq!(module.all("DebugCompilationUnit").count(), 1);
    let definition = module.all("DebugFunctionDefinition").next().ok_or("no definition")?;
    assert_eq!(module.scope(&definition.operands[0]), "main");
    Ok(())
}

#[test]
fn the_module_does_not_depend_on_the_checkout() -> tests::Result<()> {
    let mut options = Options::default();
    (options.debug.rich, options.debug.source, options.debug.lines) = (true, true, true);
    let words_at = |path: &str| -> tests::Result<Vec<u32>> {
        let file = tests::Memory { path: Path::new(path), bytes: SOURCE.as_bytes() };
        Ok(file.compile(&options)?.modules.remove(0).words)
    };
    assert_eq!(words_at("/one/game/light.hlsl")?, words_at("/elsewhere/light.hlsl")?);
    Ok(())
}
