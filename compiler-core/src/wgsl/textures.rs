//! The functions on textures.
//!
//! Invariant: a layer is rounded to the nearest, and a depth reads as `(depth, 0, 0, 1)`.

use super::Writer;
use super::expressions::Level;
use super::instruction::LANES;
use crate::ir::{
    Atomic, Constant, Handle, Image, ImageClass, ImageOp, ImageParts as Part, Type, TypeId, Value,
};
use crate::ops::ScalarType;
use crate::{Stage, Traits};

/// The arguments of an image instruction.
#[derive(Clone, Copy)]
struct Access<'v> {
    image: Image,
    traits: Traits,
    parts: Part,
    arguments: &'v [Value],
}

impl Access<'_> {
    fn get(&self, part: Part) -> Option<Value> {
        self.parts.argument(part, self.arguments)
    }

    fn is_depth(&self) -> bool {
        self.traits.has(Traits::DEPTH)
    }
}

impl Writer<'_> {
    pub(super) fn texture_access(
        &mut self,
        op: ImageOp,
        parts: Part,
        result: Value,
        arguments: &[Value],
    ) {
        let Type::Handle(Handle::Image(image)) = self.module.types.get(self.type_of(arguments[0]))
        else {
            return;
        };
        let traits = self.root_of(arguments[0]).map(|global| global.traits).unwrap_or_default();
        let access = Access { image, traits, parts, arguments };
        let text = match op {
            ImageOp::Store => return self.store_texel(access),
            ImageOp::Pointer => {
                self.fix_indices(result, &arguments[1..]);
                let text = self.texel(access);
                return self.set(result, text, Level::Postfix);
            }
            ImageOp::Sample => self.sample(access),
            ImageOp::Gather => self.gather(access),
            ImageOp::Load => self.load_texel(access),
            _ => self.query(op, access, self.type_of(result)),
        };
        let is_timeless =
            !traits.has(Traits::CHANGED) && (op != ImageOp::Sample || parts.has_level());
        if is_timeless {
            self.define(result, text, Level::Postfix)
        } else {
            self.define_here(result, text)
        }
    }

    /// The coordinate, and the layer if there is one. `is_texel` is for whole numbers.
    fn coordinates(&mut self, access: Access, is_texel: bool) -> String {
        let Some(value) = access.get(Part::COORDINATE) else { return String::new() };
        let (ty, scalar) = (self.type_of(value), self.scalar_of(value));
        if !access.image.arrayed {
            let text = self.operand(value, Level::Sum);
            return if is_texel && scalar.is_float() {
                self.converted(text, ty, ScalarType::I32)
            } else {
                text
            };
        }
        let (name, count) = (self.repeatable(value), ty.lanes().map_or(2, |it| it.1) as usize - 1);
        let (position, layer) =
            (String::from_iter(&LANES[..count]), format!("{name}.{}", LANES[count]));
        format!(
            "{name}.{position}, {}",
            if is_texel { layer } else { format!("i32(round({layer}))") }
        )
    }

    fn texel(&mut self, access: Access) -> String {
        format!("{}, {}", self.whole(access.arguments[0]), self.coordinates(access, true))
    }

    /// The texture, the sampler, the coordinates, `more` and the offset.
    fn sampling(&mut self, access: Access, more: &[String]) -> String {
        let handles = 1 + usize::from(access.parts.has(Part::SAMPLER));
        let mut all =
            vec![self.list(&access.arguments[..handles]), self.coordinates(access, false)];
        all.extend_from_slice(more);
        all.extend(access.get(Part::OFFSET).map(|offset| self.offset(offset)));
        all.join(", ")
    }

    /// It has every component, since naga's writer for GL panics on one that stands for all.
    fn offset(&mut self, offset: Value) -> String {
        let parts = match self.module.as_constant(offset) {
            Some(Constant::Composite(parts)) => parts.clone(),
            _ => vec![offset],
        };
        let step = |part| {
            Some(self.module.as_scalar(part)? as i32)
                .filter(|it| (-8..=7).contains(it))
                .map(|it| it.to_string())
        };
        match parts.into_iter().map(step).collect::<Option<Vec<_>>>() {
            Some(steps) => format!("vec{}<i32>({})", steps.len(), steps.join(", ")),
            None => self.refuse(
                "an offset that is not a constant from -8 to 7",
                "add it to the coordinate",
            ),
        }
    }

    fn sample(&mut self, access: Access) -> String {
        let level = access.get(Part::LOD);
        if !access.parts.has_level() {
            self.allow_divergence("derivative");
        }
        if access.traits.has(Traits::EXTERNAL) {
            return self.sample_frame(access);
        } else if !access.image.scalar.is_float() {
            return self.refuse("sampling a texture of integers", "use `Load` or `Gather`");
        } else if let Some(reference) = access.get(Part::REFERENCE) {
            let is_chosen = match level {
                Some(level) => !matches!(self.module.as_scalar(level), Some(0 | 0x8000_0000)),
                None => {
                    self.stage != Stage::Pixel
                        || access.parts.has(Part::BIAS.with(Part::GRAD).with(Part::MIN_LOD))
                }
            };
            if is_chosen {
                return self.refuse(
                    "choosing the level of a comparison",
                    "use `SampleCmp` in a pixel shader, or `SampleCmpLevelZero`",
                );
            }
            let (kind, reference) =
                (if level.is_some() { "Level" } else { "" }, self.list(&[reference]));
            return format!("textureSampleCompare{kind}({})", self.sampling(access, &[reference]));
        }
        let (kind, more) = match (level, access.get(Part::BIAS), access.parts.has(Part::GRAD)) {
            (Some(level), ..) if access.is_depth() => {
                ("Level", Some(format!("i32(round({}))", self.at_run_time(level, Level::Loose))))
            }
            (Some(level), ..) => ("Level", Some(self.list(&[level]))),
            (_, Some(bias), _) => ("Bias", Some(self.list(&[bias]))),
            (.., true) => (
                "Grad",
                Some(self.list(&access.arguments[access.parts.position(Part::GRAD)..][..2])),
            ),
            _ => ("", None),
        };
        let text = format!("textureSample{kind}({})", self.sampling(access, more.as_slice()));
        as_texel(access, text)
    }

    /// A video frame has one level, and clamps to its edges.
    fn sample_frame(&mut self, access: Access) -> String {
        if access.parts.has(Part::OFFSET) {
            return self.refuse("an offset in an external texture", "add it to the coordinate");
        }
        format!("textureSampleBaseClampToEdge({})", self.sampling(access, &[]))
    }

    fn gather(&mut self, access: Access) -> String {
        let component =
            access.get(Part::COMPONENT).and_then(|it| self.module.as_scalar(it)).unwrap_or(0);
        match access.get(Part::REFERENCE) {
            _ if access.traits.has(Traits::EXTERNAL) => {
                self.refuse("gathering from an external texture", "use `Load`")
            }
            Some(reference) => {
                let reference = self.list(&[reference]);
                format!("textureGatherCompare({})", self.sampling(access, &[reference]))
            }
            None if !access.is_depth() => {
                format!("textureGather({component}, {})", self.sampling(access, &[]))
            }
            None if component == 0 => format!("textureGather({})", self.sampling(access, &[])),
            None => format!("vec4<f32>({})", u8::from(component == 3)),
        }
    }

    fn load_texel(&mut self, access: Access) -> String {
        let texel = self.texel(access);
        if access.image.class == ImageClass::Storage || access.traits.has(Traits::EXTERNAL) {
            return format!("textureLoad({texel})");
        }
        let last = access
            .get(Part::SAMPLE)
            .or(access.get(Part::LOD))
            .map_or("0".to_owned(), |it| self.level(it));
        as_texel(access, format!("textureLoad({texel}, {last})"))
    }

    /// A level or a sample. WGSL refuses one that it knows to be negative.
    fn level(&mut self, level: Value) -> String {
        match self.module.as_scalar(level).filter(|&level| level < 32) {
            Some(level) => level.to_string(),
            None => self.index(level),
        }
    }

    fn store_texel(&mut self, access: Access) {
        let (texel, value) =
            (self.texel(access), access.get(Part::TEXEL).unwrap_or(access.arguments[0]));
        let text = self.whole(value);
        let value = self.four_components(text, self.type_of(value));
        self.before_write(access.arguments[0]);
        self.line(format!("textureStore({texel}, {value})"));
    }

    fn four_components(&mut self, text: String, ty: TypeId) -> String {
        match ty.lanes() {
            Some((scalar, count @ ..4)) => {
                format!(
                    "vec4<{}>({text}{})",
                    self.scalar_name(scalar),
                    [", 0, 0, 1", ", 0, 1", ", 1"][count as usize - 1]
                )
            }
            _ => text,
        }
    }

    fn query(&mut self, op: ImageOp, access: Access, ty: TypeId) -> String {
        let (texture, is_external) =
            (self.whole(access.arguments[0]), access.traits.has(Traits::EXTERNAL));
        let (scalar, count) = ty.lanes().unwrap_or((ScalarType::U32, 1));
        let text = match op {
            ImageOp::QueryLevels if is_external => "1u".to_owned(),
            ImageOp::QueryLevels => format!("textureNumLevels({texture})"),
            ImageOp::QuerySamples => format!("textureNumSamples({texture})"),
            _ => {
                let level = access
                    .get(Part::LOD)
                    .filter(|_| !is_external)
                    .map(|it| format!(", {}", self.level(it)));
                let size = format!("textureDimensions({texture}{})", level.unwrap_or_default());
                if access.image.arrayed {
                    format!("vec{count}<u32>({size}, textureNumLayers({texture}))")
                } else {
                    size
                }
            }
        };
        self.converted(text, ty.with_scalar(ScalarType::U32), scalar)
    }

    /// naga's give no result.
    pub(super) fn texel_atomic(&mut self, op: Atomic, result: Value, x: &[Value]) {
        let (ty, texel, value) =
            (self.type_of(result), self.whole(x[0]), self.operand(x[1], Level::Unary));
        let is_extreme = matches!(op, Atomic::Min | Atomic::Max);
        let text = match op {
            _ if self.function.usage[result.index()].count != 0
                || op == Atomic::CompareExchange =>
            {
                self.refuse(
                    "comparing a texel atomically, or getting its old value",
                    "use a buffer",
                )
            }
            _ if ty != self.pointee(x[0])
                || self.scalar_of(result).is_float()
                || self.scalar_of(result).size() == 8 && !is_extreme =>
            {
                self.refuse("this atomic operation on a texture of this type", "use a buffer")
            }
            Atomic::Exchange => {
                format!("textureStore({texel}, {})", self.four_components(value, ty))
            }
            Atomic::Sub => format!("textureAtomicAdd({texel}, 0 - {value})"),
            _ => format!("textureAtomic{op:?}({texel}, {value})"),
        };
        self.function.writes_resources = true;
        self.settle_reads();
        self.line(text);
    }
}

/// WGSL gives a depth as a scalar.
fn as_texel(access: Access, text: String) -> String {
    if access.is_depth() { format!("vec4<f32>({text}, 0, 0, 1)") } else { text }
}
