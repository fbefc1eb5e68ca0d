//! The manual's snippets compile, and so do the programs that need the same crates.
//!
//! A block whose first line is a comment with a path is that file, or more of it. A page is a crate.

use binding_tests::{Project, workspace};
use std::collections::BTreeMap;

const DEPENDENCIES: &str = r#"ash = "0.38"
bytemuck = { version = "1", features = ["derive"] }
serde = { version = "1", features = ["derive"] }"#;

fn project(name: &str, more: &str) -> Project {
    let project = Project::new(env!("CARGO_TARGET_TMPDIR"), name);
    project
        .depend(&["cpu", "reload", "serde"], &format!("{DEPENDENCIES}\n{more}"))
        .build_script("fn main() {}");
    project
}

/// The files of a page, by their paths.
fn files(page: &str) -> BTreeMap<String, String> {
    let text = std::fs::read_to_string(workspace().join(format!("docs/{page}.md"))).unwrap();
    let mut files = BTreeMap::<_, String>::new();
    for block in text.replace('\r', "").split("```").skip(1).step_by(2) {
        let (language, code) = block.split_once('\n').unwrap();
        if matches!(language, "rust" | "hlsl") {
            let path = code.lines().next().and_then(|line| line.strip_prefix("// "));
            files
                .entry(path.unwrap_or_else(|| panic!("{page} names no file in\n{code}")).into())
                .or_default()
                .push_str(code);
        }
    }
    files
}

fn write(project: &Project, files: &BTreeMap<String, String>) {
    assert!(files.contains_key("src/lib.rs"));
    for (path, text) in files {
        let allowed = if path == "src/lib.rs" { "#![allow(dead_code)]\n" } else { "" };
        project.write(&path.replace("../", "libraries/"), format!("{allowed}{text}"));
    }
}

#[test]
fn every_snippet_compiles() {
    for page in ["macro", "bindless", "pipelines", "own-types", "reload", "testing"] {
        let project = project(page.replace("macro", "macros").as_str(), "");
        write(&project, &files(page));
        project.run("check --all-targets");
    }
    let project = project("library-user", r#"noise = { path = "libraries/noise" }"#);
    project.package("noise", "[package]\nname = \"noise\"\nlinks = \"noise\"", "");
    write(&project, &files("libraries"));
    project.run("check");
}

#[test]
fn a_wrong_resource_does_not_compile_with_ash() {
    let uses = r#"
        use ash::vk::{DescriptorBufferInfo as Info, ImageView};
        use include_hlsl::{Handle, TypedBuffer, heap};
        include_hlsl::include_hlsl!(name = a, api = ash, typed_buffers, source = "
            StructuredBuffer<float> weights;
            float4 main() : SV_Target { StructuredBuffer<uint> b = ResourceDescriptorHeap[1]; return b[0] * weights[0]; }");
        type Heap = a::set0::DescriptorHeap;
        pub fn f(heap: &mut Heap, words: TypedBuffer<[u32], Info>, floats: TypedBuffer<[f32], Info>, view: ImageView) {
            let _: Handle<heap::StructuredBuffer<u32>> = heap.add(words).unwrap();
            let _ = (a::set0::Resources { weights: floats, heap }, view);
        }"#;
    let project = project("wrong-resources", "");
    project.write("src/lib.rs", uses).run("check");
    for (right, wrong, error) in [
        ("add(words)", "add(floats)", "mismatched types"),
        ("weights: floats", "weights: words", "mismatched types"),
        ("floats, heap }", "floats }", "missing field `heap`"),
        (
            "StructuredBuffer<u32>> = heap.add(words)",
            "RWTexture2D> = heap.add::<heap::RWTexture2D>(view)",
            "no shader reads a `RWTexture2D` from this heap",
        ),
    ] {
        let (_, errors) = project.write("src/lib.rs", uses.replace(right, wrong)).check();
        assert!(errors.contains(error), "{wrong}: {errors}");
    }
}

#[test]
fn a_watcher_gives_typed_code_and_a_release_build_has_none() {
    let main = r#"
        include_hlsl::include_hlsl!("a.hlsl", reload, values = { N = [7000, 8000] });
        fn main() {
            let (mut watcher, key) = (a::ShaderWatcher::new(), a::Key { n: a::N::V8000 });
            if size_of_val(&watcher) == 0 {
                return print!("{}", watcher.poll(key).is_none());
            }
            for value in ["N + 1", "oops", "N + 2"] {
                std::fs::write("src/value.hlsli", format!("uint value() {{ return {value}; }}")).unwrap();
                loop {
                    match watcher.try_poll(key) {
                        Ok(None) => std::thread::sleep(std::time::Duration::from_millis(2)),
                        Ok(Some(code)) => break print!("{:?} ", code.main().iter().find(|word| (8000..8010).contains(*word))),
                        Err(error) => break print!("{} ", error.to_string().contains("value.hlsli:1:")),
                    }
                }
            }
        }"#;
    let shader = "#include \"value.hlsli\"\nRWStructuredBuffer<uint> b; [numthreads(1, 1, 1)] void main() { b[0] = value(); }";
    let project = project("watching", "");
    project
        .write("src/main.rs", main)
        .write("src/a.hlsl", shader)
        .write("src/value.hlsli", "uint value() { return N; }");
    assert_eq!(project.run("run"), "Some(8001) true Some(8002) ");
    assert_eq!(
        project.run("run --config profile.dev.package.watching.debug-assertions=false"),
        "true"
    );
}

#[test]
fn what_the_cpu_cannot_run_is_an_error_when_the_macro_expands() {
    let project = project("beyond-cpu", "");
    let rays = "RaytracingAccelerationStructure scene; RWBuffer<uint> hits;
        [numthreads(1, 1, 1)] void main() { RayQuery<0> query; query.TraceRayInline(scene, 0, 1, (RayDesc)0); hits[0] = query.Proceed(); }";
    let points = "[shader(\"geometry\")] [maxvertexcount(1)] void main(point float4 a[1] : A, inout PointStream<float4> b : B) {}";
    project.write("src/rays.hlsl", rays).write("src/points.hlsl", points);
    project.write("src/lib.rs", "include_hlsl::include_hlsl!(\"rays.hlsl\", cpu); include_hlsl::include_hlsl!(\"points.hlsl\", cpu);");
    let (succeeded, errors) = project.check();
    let wanted = [
        "rays.hlsl:2:64: the CPU cannot run rays",
        "points.hlsl:1:47: the CPU cannot run geometry shaders",
    ];
    assert!(!succeeded && wanted.iter().all(|it| errors.contains(it)), "{errors}");
}
