//! The JSON of `hlslc --reflect`, as a JSON parser reads it.

use serde_json::{Value, json};
use std::path::Path;

const SOURCE: &str = r#"
static const float2 EDGES = float2(-0.5, 1.#INF);
enum Mode { Off, Back = -2 };
// A "light" \ with a	tab.
struct Light { float3 colour; uint kind : 3; row_major float2x3 basis; };
[[vk::constant_id(4)]] const bool FAST = true;
ConstantBuffer<Light> sun : register(b1, space2);
RWTexture2DArray<float4> targets[] : register(u0);
[numthreads(8, 2, 1)] void main() { targets[0][uint3(0, 0, 0)] = sun.colour.xyzz; }"#;

#[test]
fn the_json_holds_the_interface() {
    let file = tests::Memory { path: Path::new("test.hlsl"), bytes: SOURCE.as_bytes() };
    let modules = file.compile(&Default::default()).unwrap().modules;
    let all: Value = serde_json::from_str(&compiler_core::reflection_json(&modules)).unwrap();
    let matrix = json!({"kind": "matrix", "scalar": "f32", "rows": 2, "columns": 3, "row_major": true, "stride": 16});
    for (pointer, expected) in [
        ("/version", json!(1)),
        ("/modules/0/entry_points/0/stage", json!("compute")),
        ("/modules/0/entry_points/0/workgroup_size", json!([8, 2, 1])),
        ("/modules/0/bindings/0/kind", json!("storage_image")),
        ("/modules/0/bindings/0/binding", json!(300)),
        ("/modules/0/bindings/0/count", json!(null)),
        ("/modules/0/bindings/0/arrayed", json!(true)),
        ("/modules/0/bindings/1/set", json!(2)),
        ("/modules/0/bindings/1/type", json!({"kind": "struct", "name": "Light", "index": 0})),
        ("/modules/0/spec_constants/0/default", json!(true)),
        ("/modules/0/constants/0/values", json!([-0.5, "inf"])),
        ("/modules/0/enums/0/variants/1/value", json!(-2)),
        ("/structs/0/doc", json!("A \"light\" \\ with a\ttab.")),
        ("/structs/0/members/1/offset", json!(12)),
        ("/structs/0/members/1/bits", json!({"first": 0, "width": 3})),
        ("/structs/0/members/2/type", matrix),
    ] {
        assert_eq!(all.pointer(pointer), Some(&expected), "{pointer}");
    }
}
