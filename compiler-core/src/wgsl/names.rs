//! Identifiers.
//!
//! Invariant: a name is ASCII, differs from all others of its [`Names`], and hides nothing that the
//! writer's own text refers to.

use crate::Format;
use crate::hash::HashMap;

/// WGSL's keywords and reserved words.
const KEYWORDS: &str = "NULL Self abstract active alias alignas alignof as asm asm_fragment async attribute \
    auto await become binding_array break case cast catch class co_await co_return co_yield coherent \
    column_major common compile compile_fragment concept const const_assert const_cast consteval constexpr \
    constinit continue continuing crate debugger decltype default delete demote demote_to_helper diagnostic \
    discard do dynamic_cast else enable enum explicit export extends extern external fallthrough false \
    filter final finally fn for friend from fxgroup get goto groupshared highp if impl implements import \
    inline instanceof interface layout let loop lowp macro macro_rules match mediump meta mod module move \
    mut mutable namespace new nil noexcept noinline nointerpolation non_coherent noncoherent noperspective \
    null nullptr of operator override package packoffset partition pass patch pixelfragment precise \
    precision premerge priv protected pub public readonly ref regardless register reinterpret_cast require \
    requires resource restrict return self set shared sizeof smooth snorm static static_assert static_cast \
    std struct subroutine super switch target template this thread_local throw trait true try type typedef \
    typeid typename typeof union unless unorm unsafe unsized use using var varying virtual volatile wgsl \
    where while with writeonly yield";

/// The types, enumerants and functions that a declaration of the same name would hide.
const PREDECLARED: &str = "RayDesc RayIntersection abs acceleration_structure acos all any array \
    arrayLength asin atan atan2 atomic bitcast bool ceil clamp cos cosh countOneBits cross degrees \
    determinant distance dot dpdx dpdxCoarse dpdxFine dpdy dpdyCoarse dpdyFine exp exp2 f16 f32 f64 \
    faceForward firstLeadingBit firstTrailingBit floor fma fract function fwidth i16 i32 i64 immediate \
    inverseSqrt length log log2 max min mix normalize pack2x16float pow private ptr radians ray_query read \
    read_write reflect refract reverseBits round sampler sampler_comparison select sign sin sinh sqrt step \
    storage storageBarrier tan tanh task_payload transpose trunc u16 u32 u64 uniform unpack2x16float vec2 \
    vec3 vec4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4 workgroup workgroupBarrier \
    workgroupUniformLoad write";

/// Whole families of those start so, as do the writer's own functions and overrides.
const PREFIXES: &str = "atomicA atomicC atomicE atomicL atomicM atomicO atomicS atomicX constant_ hlsl_ \
    quadBroadcast quadSwap rayQuery subgroupA subgroupB subgroupE subgroupM subgroupO subgroupS subgroupX \
    textureAtomic textureBarrier textureDimensions textureGather textureLoad textureNum textureSample \
    textureStore texture_1d texture_2d texture_3d texture_cube texture_depth texture_external \
    texture_multisampled texture_storage";

pub(super) struct Names {
    /// For each name that is taken, the last number that was tried after it.
    taken: HashMap<String, u32>,
    prefixes: Vec<&'static str>,
}

impl Names {
    /// For all of a module's declarations, and its locals.
    pub(super) fn of_module() -> Self {
        let formats = Format::ALL.iter().filter_map(|format| format.wgsl_name());
        let words = KEYWORDS.split(' ').chain(PREDECLARED.split(' ')).map(str::to_owned);
        Self {
            taken: words.chain(formats).map(|word| (word, 0)).collect(),
            prefixes: PREFIXES.split(' ').collect(),
        }
    }

    pub(super) fn of_members() -> Self {
        Self { taken: HashMap::default(), prefixes: Vec::new() }
    }

    /// `wanted`, or as close to it as can be.
    pub(super) fn fresh(&mut self, wanted: &str) -> String {
        let mut stem = identifier(wanted);
        if self.prefixes.iter().any(|prefix| stem.starts_with(prefix)) {
            stem.insert(0, '_');
        } else if self.prefixes.is_empty()
            && KEYWORDS.contains(&stem)
            && KEYWORDS.split(' ').any(|it| it == stem)
        {
            stem.push('_');
        }
        let mut name = stem.clone();
        while self.taken.contains_key(&name) {
            let number = self.taken.entry(stem.clone()).or_default();
            *number += 1;
            name = format!("{stem}_{number}");
        }
        self.taken.insert(name.clone(), 0);
        name
    }
}

fn identifier(wanted: &str) -> String {
    let mut name = String::with_capacity(wanted.len());
    for letter in wanted.chars() {
        match letter {
            _ if letter.is_ascii_alphanumeric() => name.push(letter),
            _ if !letter.is_ascii() => name += &format!("u{:04x}", letter as u32),
            _ if name.ends_with('_') || name.is_empty() && letter != '_' => {}
            _ => name.push('_'),
        }
    }
    name.truncate(name.trim_end_matches('_').len());
    if name.is_empty() || name.starts_with(|first: char| first.is_ascii_digit()) {
        name.insert(0, 'v');
    }
    name
}

#[test]
fn names_are_legal_and_distinct() {
    let mut names = Names::of_module();
    let wanted = [
        "a", "a", "a_1", "loop", "step", "__x", "_", "$Globals", "é", "hlsl_min", "r32float",
        "A<1>::b",
    ];
    let expected = [
        "a",
        "a_1",
        "a_1_1",
        "loop_1",
        "step_1",
        "_x",
        "v",
        "Globals",
        "u00e9",
        "_hlsl_min",
        "r32float_1",
        "A_1_b",
    ];
    assert_eq!(wanted.map(|it| names.fresh(it)), expected);
    assert_eq!(["step", "type"].map(|it| Names::of_members().fresh(it)), ["step", "type_"]);
}
