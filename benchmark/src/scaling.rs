//! How time and memory grow with ten times the input.
//!
//! Invariant: the cost of an empty shader is taken off the time, which it would flatter.

use crate::Result;
use crate::measure::{Job, Measurement};
use std::path::Path;

/// Makes the declarations and the body of a shader of some size, and its headers in a folder.
type Shape = fn(usize, &Path) -> Result<(String, String)>;

/// Each with its smaller size.
const SHAPES: [(&str, usize, Shape); 6] = [
    ("statements", 3000, statements),
    ("branches", 1000, branches),
    ("variables", 1000, variables),
    ("functions", 1000, functions),
    ("includes", 300, includes),
    ("nesting", 48, nesting),
];

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

fn function(n: usize) -> String {
    format!("float f{n}(float x) {{ return x > {n} ? sin(x) : x * o[{n}]; }}")
}

fn calls(count: usize) -> String {
    lines(count, |n| format!("x += f{n}(x);"))
}

fn statements(count: usize, _: &Path) -> Result<(String, String)> {
    Ok((String::new(), lines(count, |n| format!("x = x * o[{n}] + {n};"))))
}

fn branches(count: usize, _: &Path) -> Result<(String, String)> {
    Ok((String::new(), lines(count, |n| format!("if (x > {n}) o[{n}] = x; else x += o[{n}];"))))
}

fn variables(count: usize, _: &Path) -> Result<(String, String)> {
    let declared = lines(count, |n| format!("float v{n} = x; if (o[{n}] > 0) v{n} = {n};"));
    Ok((String::new(), declared + &lines(count, |n| format!("x += v{n};"))))
}

fn functions(count: usize, _: &Path) -> Result<(String, String)> {
    Ok((lines(count, function), calls(count)))
}

fn includes(count: usize, folder: &Path) -> Result<(String, String)> {
    for n in 0..count {
        let header = format!("#pragma once\n#include \"h{}.h\"\n{}\n", n / 2, function(n));
        std::fs::write(folder.join(format!("h{n}.h")), header)?;
    }
    Ok((lines(count, |n| format!("#include \"h{n}.h\"")), calls(count)))
}

fn nesting(depth: usize, _: &Path) -> Result<(String, String)> {
    let open = |n| match n % 4 {
        0 => format!("for (int i = 0; i < x; i++) {{ x += o[i + {n}];"),
        _ => format!("if (x > o[{n}]) {{ x *= o[{n} + 1];"),
    };
    Ok((String::new(), (lines(depth, open) + &"}".repeat(depth)).repeat(10)))
}

fn measure(shape: Shape, size: usize, scratch: &Path, hlslc: &Path) -> Result<Measurement> {
    let (declarations, body) = shape(size, scratch)?;
    let file = scratch.join("scaled.hlsl");
    let source = format!(
        "RWStructuredBuffer<float> o;\n{declarations}\
         [numthreads(1, 1, 1)] void main() {{\nfloat x = o[0];\n{body}o[0] = x;\n}}\n"
    );
    std::fs::write(&file, source)?;
    Ok(Job::new(String::new(), &file, "cs", scratch).measure(&[hlslc])?[0])
}

pub(crate) fn report(scratch: &Path, hlslc: &Path) -> Result<()> {
    let start = measure(statements, 0, scratch, hlslc)?.milliseconds;
    println!("\nTen times the input");
    for (title, size, shape) in SHAPES {
        let small = measure(shape, size, scratch, hlslc)?;
        let large = measure(shape, 10 * size, scratch, hlslc)?;
        println!(
            "{:24}{:10.1} ms{:9.1}x the time{:7.1}x the memory",
            format!("{} {title}", 10 * size),
            large.milliseconds,
            (large.milliseconds - start) / (small.milliseconds - start),
            large.mebibytes / small.mebibytes,
        );
    }
    Ok(())
}
