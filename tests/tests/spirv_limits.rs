//! What passes one of SPIR-V's own limits gets an error that names it, never an invalid module.

use compiler_core::Options;

/// A compute shader with `declarations` before it and `body` inside, where `i` is the thread.
fn shader(declarations: &str, body: &str) -> String {
    format!(
        "RWStructuredBuffer<uint> output;\n{declarations}\n\
         [numthreads(1, 1, 1)] void main(uint i : SV_DispatchThreadID) {{\n{body}\n}}"
    )
}

fn repeated(count: u32, each: fn(u32) -> String) -> String {
    (0..count).map(each).collect()
}

fn assert_refused(source: &str, text: &str) {
    let error = tests::compile(source, &Options::default()).map(drop).expect_err(text).0;
    assert!(error.contains(text) && error.contains("test.hlsl:"), "{:.400}", error);
}

#[test]
fn members_of_a_struct() {
    let members = repeated(16_384, |n| format!("uint m{n};\n"));
    let declarations = format!("struct Wide {{ {members} }}; StructuredBuffer<Wide> wide;");
    assert_refused(&shader(&declarations, "output[0] = wide[i].m1;"), "SPIR-V allows 16383");
}

#[test]
fn cases_of_a_switch() {
    let cases = repeated(16_384, |n| format!("case {n}:\n"));
    assert_refused(
        &shader("", &format!("switch (i) {{ {cases} output[0] = 1; }}")),
        "SPIR-V allows 16383",
    );
}

#[test]
fn elements_of_a_constant() {
    let table = format!(
        "static const uint TABLE[] = {{ {} }};",
        repeated(65_533, |n| format!("{},\n", n % 7))
    );
    assert_refused(&shader(&table, "output[0] = TABLE[i];"), "SPIR-V allows 65532");
}

#[test]
fn source_longer_than_an_instruction_is_continued() -> tests::Result<()> {
    let source = shader(&"// é, a comment\n".repeat(40_000), "output[0] = i;");
    for (rich, continued) in [(false, "OpSourceContinued"), (true, "DebugSourceContinued")] {
        let mut options = Options::default();
        (options.debug.source, options.debug.rich) = (true, rich);
        let text = tests::disassemble(&tests::compile(&source, &options)?[0].words)?;
        assert_eq!(text.matches(continued).count(), 2);
        assert_eq!(text.matches(", a comment").count(), 40_000);
    }
    Ok(())
}
