//! A batch must give the bytes and the messages of separate compilations.
//!
//! `SEEDS=0..5000` runs other random projects than the fixed ones.

#[path = "generated/random.rs"]
mod random;

use compiler_core::{
    Batch, Compiled, Failure, Files, Language, MatrixOrder, Options, WarningLevel, compile,
};
use random::Random;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

#[derive(Debug, Default)]
struct Project(BTreeMap<PathBuf, String>);

impl Files for Project {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Ok(self.0.get(path).ok_or(ErrorKind::NotFound)?.clone().into())
    }
}

fn shown(outcome: Result<Compiled, Failure>) -> String {
    match outcome {
        Ok(it) => format!("{:?}\n{:?}\n{:?}", it.modules, it.warnings, it.files),
        Err(it) => format!("{:?}\n{:?}\n{}", it.messages, it.files, it.has_entry_point),
    }
}

impl Project {
    fn set(&mut self, path: &str, text: impl Into<String>) {
        self.0.insert(path.into(), text.into());
    }

    /// Gives the outcome in the batch, which must be that without it.
    #[track_caller]
    fn agrees(&self, batch: &Batch, path: &str, options: &Options) -> Result<Compiled, Failure> {
        let (shared, alone) =
            (batch.compile(path.as_ref(), options, self), compile(path.as_ref(), options, self));
        assert_eq!(
            shown(shared.clone()),
            shown(alone),
            "{path} with {:?} in {self:#?}",
            options.defines
        );
        shared
    }
}

const MACROS: [&str; 4] = ["A", "B", "GAIN", "PASTED1"];
const HEADERS: usize = 4;

/// Parts of a header. `@` is a number of its own, `$` one of [`MACROS`], and `?` a digit. Each has a use for `main`.
const PARTS: &[(&str, &str)] = &[
    ("/// Number @.\nstatic const float c@ = ? + GAIN;", "c@"),
    ("#ifdef $\nfloat f@() { return 1; }\n#else\nfloat f@() { return 2.5; }\n#endif", "f@()"),
    (
        "#if defined($) && GAIN > ?\n#define M@ 3\n#elif B\n#define M@ (GAIN)\n#else\n#define M@ ?\n#endif",
        "M@",
    ),
    ("#undef $\n#define $ ?", "GAIN"),
    ("#undef A", "1"),
    ("#define GAIN ?", "GAIN"),
    ("#if JOIN(PASTED, 1)\nstatic int p@ = 4;\n#else\nstatic int p@ = 5;\n#endif", "p@"),
    ("float n@(float4 v) { float2 w = TWICE(v); return NARROW(w); }", "n@(2)"),
    ("static const int l@ = __LINE__ + 100 * __COUNTER__ + __INCLUDE_LEVEL__;", "l@"),
    ("cbuffer Block@ { float2x3 m@; half h@; };", "m@._m12 + h@"),
    ("#pragma pack_matrix(row_major)", "2"),
    ("#pragma dxc diagnostic ignored \"-Wconversion\"", "3"),
    (
        "#pragma push_macro(\"GAIN\")\n#undef GAIN\n#define GAIN 9\nstatic int s@ = GAIN;\n#pragma pop_macro(\"GAIN\")",
        "s@",
    ),
    ("#line ?00 \"other.h\"", "4"),
    (
        "struct S@ { float x; float get() { return x * GAIN; } };\nConstantBuffer<S@> b@;",
        "b@.get()",
    ),
    ("float later@();\nfloat e@() { return later@() + 1; }", "e@()"),
    ("template <typename T> float t@(T x) { return weigh(x); }", "t@((Own)1)"),
    ("float o@(int x) { return 1; }\nfloat u@() { return o@(1.5f); }", "u@() + o@(1.5f)"),
    (
        "void bump@(inout uint x) { x += 1; }\ngroupshared uint g@;\nuint r@() { bump@(g@); return g@; }",
        "r@()",
    ),
    ("namespace N { static const int k@ = ?; }\nusing namespace N;", "k@"),
    ("float unused@() {\n#if A == 2\n    return missing;\n#else\n    return 0;\n#endif\n}", "5"),
    (
        "#if __SHADER_TARGET_STAGE == __SHADER_STAGE_COMPUTE && __has_include(\"extra.h\")\n#include \"extra.h\"\n#endif",
        "6",
    ),
    ("static const float q@ = TWICE(\n#ifdef $\n1\n#else\n2\n#endif\n);", "q@"),
    ("#ifndef B\n#include \"repeated.h\"\n#endif", "7"),
    ("#if __SHADER_TARGET_MINOR > 2\ntypedef float T@;\n#else\ntypedef int T@;\n#endif", "(T@)1.5"),
];

const BASE: &str = "#pragma once
#ifndef GAIN
#define GAIN 2
#endif
#define JOIN(a, b) a##b
#define TWICE(x) ((x) * 2 * GAIN)
#define NARROW(x) dot(x, float3(1, 2, TWICE(3)))
RWStructuredBuffer<float> output;
";

/// A header, with the uses of what it declares and the text that must follow it.
#[derive(Clone, Default)]
struct Header {
    text: String,
    uses: Vec<String>,
    completion: String,
}

fn header(random: &mut Random, number: usize) -> Header {
    let (open, close) =
        random.pick(&[("#pragma once", ""), ("#ifndef GUARD@\n#define GUARD@", "#endif")]);
    let mut header = Header {
        text: format!("{open}\n#include \"base.h\"\n").replace('@', &number.to_string()),
        ..Header::default()
    };
    for part in 0..random.between(6, 14) {
        let ((text, usage), id) = (random.pick(PARTS), (100 * number + part).to_string());
        let (name, digit) = (random.pick(&MACROS), random.between(1, 3).to_string());
        header.text += &(text.replace('@', &id).replace('$', name).replace('?', &digit) + "\n");
        header.uses.push(usage.replace('@', &id));
        if text.contains("later@") {
            header.completion += &format!("float later{id}() {{ return {digit}; }}\n");
        } else if text.contains("o@(") {
            header.completion += &format!("float o{id}(float x) {{ return 2; }}\n");
        }
    }
    header.text += close;
    header
}

fn shader(random: &mut Random, headers: &[Header]) -> String {
    let mut text = format!("//{}\n", " ".repeat(random.below(9)));
    if random.percent(30) {
        text += &format!(
            "#define {}{}{}\n",
            random.pick(&MACROS),
            " ".repeat(random.between(1, 2)),
            random.below(3)
        );
    }
    let count = random.between(1, HEADERS);
    let order =
        if random.percent(75) { (0..count).collect() } else { random.distinct(count, HEADERS) };
    text.extend(order.iter().map(|at| format!("#include \"h{at}.h\"\n")));
    text += &format!(
        "struct Own {{ float x; }};\nfloat weigh(Own own) {{ return own.x * {}; }}\n",
        random.below(3)
    );
    text.extend(order.iter().map(|&at| &*headers[at].completion));
    text += "[shader(\"compute\")] [numthreads(1, 1, 1)] void main() {\n";
    let uses = order.iter().flat_map(|&at| &headers[at].uses).enumerate();
    text.extend(
        uses.filter(|_| random.percent(60))
            .map(|(at, usage)| format!("    output[{at}] = {usage};\n")),
    );
    text + if random.percent(90) { "}\n" } else { random.pick(&["", "outptu[0] = 1; }", "1 +; }"]) }
}

const SETTINGS: &[fn(&mut Options)] = &[
    |it| it.language = Language::Hlsl2018,
    |it| it.matrix_order = MatrixOrder::RowMajor,
    |it| it.enable_16bit_types = true,
    |it| it.shader_model.1 = 2,
    |it| it.legacy_macro_expansion = true,
    |it| it.describes_macros = true,
    |it| it.warnings.levels.push(("conversion".into(), WarningLevel::Deny)),
    |it| (it.debug.file, it.debug.lines, it.debug.source) = (true, true, true),
];

fn options(random: &mut Random) -> Options {
    let mut options = Options::default();
    for _ in 0..random.below(3) {
        let name =
            random.pick(&["A", "B", "GAIN", "PASTED1", "UNREAD", "UNREAD", "x", "__spirv__"]);
        options.defines.push((name.into(), random.pick(&["1", "2", "10", "(1)", "##"]).into()));
    }
    if random.percent(25) {
        random.pick(SETTINGS)(&mut options);
    }
    options
}

/// Gives the number of compilations, and of those without errors.
fn try_project(seed: u64) -> [usize; 2] {
    let (random, batch, mut project) = (&mut Random(seed), Batch::new(), Project::default());
    let mut headers: Vec<_> = (0..HEADERS).map(|at| header(random, at)).collect();
    project.set("base.h", BASE);
    project.set(
        "repeated.h",
        format!("#undef PASTED1\n#define PASTED1 GAIN\n// {}\n", "-".repeat(200)),
    );
    let mut counts = [0; 2];
    for _ in 0..10 {
        if random.percent(15) {
            let at = random.below(HEADERS);
            headers[at] = header(random, at);
        } else if random.percent(10) {
            project.set("extra.h", "#undef GAIN\n#define GAIN 7\n");
        }
        (0..).zip(&headers).for_each(|(at, it)| project.set(&format!("h{at}.h"), &it.text));
        let path = random.pick(&["a.hlsl", "b.hlsl"]);
        project.set(path, shader(random, &headers));
        for _ in 0..3 {
            counts[1] += usize::from(project.agrees(&batch, path, &options(random)).is_ok());
            counts[0] += 1;
        }
    }
    counts
}

#[test]
fn random_projects_compile_alike() {
    let seeds = std::env::var("SEEDS").unwrap_or("0..20".into());
    let (first, end) = seeds.split_once("..").unwrap();
    let counts: Vec<_> = (first.parse().unwrap()..end.parse().unwrap()).map(try_project).collect();
    let [all, clean] = [0, 1].map(|at| counts.iter().map(|it| it[at]).sum::<usize>());
    assert!(all / 4 < clean && clean < all, "{clean} of {all} have no errors");
}

fn defining(names: &[&str]) -> Options {
    let mut options = Options::default();
    options.defines = names.iter().map(|&it| (it.into(), "1".into())).collect();
    options
}

#[test]
fn a_job_is_compiled_again_only_if_what_it_read_has_changed() {
    let (batch, mut project) = (Batch::new(), Project::default());
    project.set(
        "a.hlsl",
        "#include \"a.h\"\n[shader(\"compute\")] [numthreads(SIZE, 1, 1)] void main() {}",
    );
    project.set(
        "a.h",
        "#ifdef WIDE\n#if DEEP\n#endif\n#define SIZE 64\n#else\n#define SIZE 8\n#endif",
    );
    let is_compiled = |project: &Project, names: &[&str]| {
        !project.agrees(&batch, "a.hlsl", &defining(names)).unwrap().phases.is_empty()
    };
    let jobs: [&[&str]; 5] = [&[], &["DEEP"], &["WIDE"], &["WIDE", "DEEP"], &["OTHER", "WIDE"]];
    assert_eq!(jobs.map(|names| is_compiled(&project, names)), [true, false, true, true, false]);
    project.set("a.h", "#define SIZE 16");
    assert!(is_compiled(&project, &[]));
}

#[test]
fn a_batch_with_a_deep_tree_is_dropped_on_a_small_stack() {
    let (batch, mut project) = (Batch::new(), Project::default());
    let deep = format!("float f(float x) {{ return x{}; }}", " + x".repeat(8000));
    project.set("a.hlsl", deep + "static int a, b, c, d, e;\n[shader(\"compute\")] [numthreads(1, 1, 1)] void main() {}");
    for name in ["A", "_B", "_C"] {
        project.agrees(&batch, "a.hlsl", &defining(&[name])).unwrap();
    }
    std::thread::Builder::new().stack_size(64 << 10).spawn(|| drop(batch)).unwrap().join().unwrap();
}

const MAIN: &str = "[shader(\"compute\")] [numthreads(1, 1, 1)] void main() {}";

#[test]
fn the_spelling_of_a_folder_stays_that_of_the_job() {
    let (batch, mut project) = (Batch::new(), Project::default());
    project.set("a.hlsl", "#include <a.h>");
    project.set("inc/a.h", MAIN);
    for folder in ["inc", "inc/."] {
        let mut options = Options::default();
        options.include_dirs.push(folder.into());
        let files = project.agrees(&batch, "a.hlsl", &options).unwrap().files;
        assert_eq!(files[1].as_os_str(), Path::new(folder).join("a.h").as_os_str());
    }
}

#[test]
fn a_late_syntax_error_leaves_the_warnings_of_a_long_header() {
    let (batch, mut project) = (Batch::new(), Project::default());
    let casts =
        String::from_iter((0..1010).map(|it| format!("static int c{it} = static_cast<int>(1);")));
    project.set("a.h", format!("static float2 narrow = float3(1, 2, 3); {casts}"));
    for (end, has_error) in [("", false), (";", false), ("int +;", true)] {
        project.set("a.hlsl", format!("#include \"a.h\"\n{MAIN}{end}"));
        let outcome = project.agrees(&batch, "a.hlsl", &Options::default());
        let messages = outcome.map_or_else(|it| it.messages, |it| it.warnings);
        assert_eq!(messages.len(), 1 + usize::from(has_error));
    }
}

#[test]
fn a_browsers_refusal_quotes_the_defines_of_its_own_job() {
    let (batch, mut project) = (Batch::new(), Project::default());
    project.set(
        "a.hlsl",
        "RWStructuredBuffer<float> o; [numthreads(1, 1, 1)] void main() { o[0] = (float)(WIDE); }",
    );
    for names in [&[][..], &["UNREAD"]] {
        let mut options = defining(names);
        options.defines.push(("WIDE".into(), "(double)o[1] * o[2]".into()));
        (options.target, options.both_dialects) = (compiler_core::Target::Wgpu, true);
        let wgsl = project.agrees(&batch, "a.hlsl", &options).unwrap().modules.remove(0).wgsl;
        assert!(wgsl.unwrap().browser_error.unwrap().contains("<defines>"));
    }
}
