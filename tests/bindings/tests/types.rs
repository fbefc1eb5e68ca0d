//! The types and constants that a call generates, or takes from elsewhere.

use include_hlsl::{Address, bytemuck, include_hlsl};
use std::collections::HashSet;

include_hlsl!(
    "shaders/shared.hlsli",
    enable_16bit_types,
    derive = [serde::Serialize, serde::Deserialize, Clone],
    attributes = { Light.isOn = #[serde(rename = "on")], Node = #[derive(Eq, Hash)] },
);
include_hlsl!(
    name = first,
    enable_16bit_types,
    headers = "shaders/shared.hlsli",
    source = r#"
    #include "shaders/shared.hlsli"
    RWStructuredBuffer<Light> lights;
    [numthreads(1, 1, 1)] void main() { lights[0].isOn = true; }
"#
);

mod elsewhere {
    include_hlsl::include_hlsl!(name = second, visibility = pub, enable_16bit_types, headers = { "shaders/shared.hlsli" = super::shared }, source = r#"
        #include "shaders/shared.hlsli"
        cbuffer View { Light sun; };
        StructuredBuffer<Light> lights;
        float4 main() : SV_Target { return sun.weights[1] + lights[0].weights[1]; }
    "#);
}

#[test]
fn macros_that_stand_for_numbers_are_constants() {
    let values: (i32, f32, u32, [f32; 3], i64) =
        (shared::MAX_LIGHTS, shared::RANGE, shared::SHADOW_BIT, shared::UP, shared::WIDE);
    assert_eq!(values, (16, 12.5, 1 << 31, [0.0, 1.0, 0.0], 1 << 32));
    assert_eq!((shared::TWICE_STEP, shared::STEP, shared::TAKEN), (10, 6, 2));
}

#[test]
fn enums_are_flags() {
    use shared::Features;
    let mut features = Features::Casts | Features::Hidden;
    assert_eq!((features.value, features & Features::Hidden), (5, Features::Hidden));
    features &= !Features::Casts;
    features ^= Features::Flickers;
    assert_eq!(features.value, 6);
}

#[test]
fn two_calls_share_the_types_of_a_header() {
    let light: first::Light =
        shared::Light::new([1.0; 3], true, [2.0, 3.0], shared::Features::Casts);
    let stored: elsewhere::second::LightStorage = light;
    let view = elsewhere::second::View::new(shared::LightUniform::from(stored));
    assert_eq!(view.sun.weights.get()[1].get(), 3.0);
}

#[test]
fn serde_sees_values_and_no_layout() {
    let light = shared::Light::new([1.0; 3], true, [2.0, 3.0], shared::Features::Hidden);
    let text = serde_json::to_string(&light).unwrap();
    assert_eq!(
        text,
        r#"{"color":[1.0,1.0,1.0],"on":true,"weights":[2.0,3.0],"features":{"value":4}}"#
    );
    assert_eq!(serde_json::from_str::<shared::LightUniform>(&text).unwrap(), light.into());

    let table = shared::Table::new([7; 40], 0.5, [[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]);
    let text = serde_json::to_string(&table).unwrap();
    assert!(text.ends_with(r#"7],"scale":0.5,"turn":[[1.0,2.0],[3.0,4.0],[5.0,6.0]]}"#), "{text}");
    assert_eq!(serde_json::from_str::<shared::Table>(&text).unwrap(), table);
    assert!(serde_json::from_str::<shared::Table>(&text.replacen("7,", "", 1)).is_err());
}

#[test]
fn an_address_has_the_type_that_it_points_to() {
    let node = shared::Node {
        next: Address::<shared::Node>::new(64).at(2),
        value: Address::<f32>::new(8),
    };
    assert_eq!(bytemuck::cast::<_, [u64; 2]>(node), [96, 8]);
    assert_eq!(HashSet::from([node, node]).len(), 1);
}

#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Particle {
    position: glam::Vec3,
    age: f32,
}

include_hlsl!(
    name = emitter,
    types = { Particle = Particle },
    source = "
    struct Particle { float3 position; float age; };
    struct Emitter { uint count; Particle first; };
    RWStructuredBuffer<Emitter> emitters;
    [numthreads(1, 1, 1)] void main() { emitters[0].count = 1; }
"
);

#[test]
fn the_users_type_stands_in_for_a_struct() {
    let emitter = emitter::Emitter::new(1, Particle { position: glam::Vec3::Y, age: 2.0 });
    assert_eq!(bytemuck::cast::<_, [f32; 5]>(emitter)[1..], [0.0, 1.0, 0.0, 2.0]);
}

include_hlsl!(
    name = sum,
    flags = [NEGATED],
    choices = { SIZE = [SMALL, LARGE] },
    values = { BASE = [-7000, 9000] },
    source = "
    RWStructuredBuffer<int> result;
    #ifdef NEGATED
    #define SIGN -1
    #else
    #define SIGN 1
    #endif
    [numthreads(SIZE == SIZE_LARGE ? 64 : 8, 1, 1)] void main() { result[0] = SIGN * (BASE + 1); }
"
);

#[test]
fn a_call_has_permutations() {
    let key = sum::Key { negated: true, size: sum::Size::Large, base: sum::Base::Minus7000 };
    assert!(sum::main::spirv(key).contains(&6999));
    assert!(
        sum::main::spirv(sum::Key { base: sum::Base::V9000, ..Default::default() }).contains(&9001)
    );
    assert_eq!((sum::Key::ALL.len(), sum::main::workgroup_size(key)), (8, [64, 1, 1]));
}

include_hlsl!(
    ["shaders/stages.hlsl" = { place = vertex }, "../../../include-hlsl/tests/shaders/blur.hlsl"],
    name = joined
);

#[test]
fn a_call_takes_entry_points_from_several_files() {
    assert_eq!(
        [joined::place::STAGE, joined::main::STAGE],
        [include_hlsl::Stage::Vertex, include_hlsl::Stage::Compute]
    );
}
