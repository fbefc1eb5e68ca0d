//! Ray queries, as naga has them.
//!
//! Invariant: beside each query is a variable with its ray, of which naga tells nothing.

use super::Writer;
use super::needs::Need;
use crate::ir::Value;
use crate::ops::Primop;

/// naga's kind of a candidate that is a box. Its kinds of committed hits are HLSL's.
const BOX: u32 = 3;

impl Writer<'_> {
    pub(super) fn declare_query(&mut self, query: Value, name: &str) {
        self.need(Need::RAY_QUERIES);
        let ray = self.names.fresh(&format!("{name}_ray"));
        self.line(format!("var {name}: ray_query"));
        self.line(format!("var {ray}: RayDesc"));
        self.function.rays.insert(query, ray);
    }

    pub(super) fn ray_query(&mut self, op: Primop, result: Value, x: &[Value]) {
        let (query, ray) =
            (self.whole(x[0]), self.function.rays.get(&x[0]).cloned().unwrap_or_default());
        let is_committed = x.get(1).and_then(|&it| self.module.as_scalar(it)) == Some(1);
        let hit = format!(
            "rayQueryGet{}Intersection(&{query})",
            if is_committed { "Committed" } else { "Candidate" }
        );
        let text = match op {
            Primop::StartQuery => {
                let fields = self.list(&[x[2], x[3], x[5], x[7], x[4], x[6]]);
                self.line(format!("{ray} = RayDesc({fields})"));
                let scene = self.whole(x[1]);
                return self.line(format!("rayQueryInitialize(&{query}, {scene}, {ray})"));
            }
            Primop::AbortQuery => return self.line(format!("rayQueryTerminate(&{query})")),
            Primop::CommitTriangle => {
                return self.line(format!("rayQueryConfirmIntersection(&{query})"));
            }
            Primop::CommitBox => {
                let distance = self.whole(x[1]);
                return self.line(format!("rayQueryGenerateIntersection(&{query}, {distance})"));
            }
            Primop::Proceed => format!("rayQueryProceed(&{query})"),
            Primop::QueryFlags => format!("{ray}.flags"),
            Primop::QueryStart => format!("{ray}.tmin"),
            Primop::QueryOrigin => format!("{ray}.origin"),
            Primop::QueryDirection => format!("{ray}.dir"),
            Primop::HitType if is_committed => format!("{hit}.kind"),
            Primop::HitType => format!("u32({hit}.kind == {BOX}u)"),
            Primop::HitInstanceIndex => format!("{hit}.instance_index"),
            Primop::HitInstanceId => format!("{hit}.instance_custom_data"),
            Primop::HitGroupOffset => format!("{hit}.sbt_record_offset"),
            Primop::HitGeometry => format!("{hit}.geometry_index"),
            Primop::HitPrimitive => format!("{hit}.primitive_index"),
            Primop::HitDistance => format!("{hit}.t"),
            Primop::HitFrontFace => format!("{hit}.front_face"),
            Primop::HitBarycentrics => format!("{hit}.barycentrics"),
            Primop::HitObjectToWorld => format!("{hit}.object_to_world"),
            Primop::HitWorldToObject => format!("{hit}.world_to_object"),
            Primop::HitObjectOrigin => {
                format!("{hit}.world_to_object * vec4<f32>({ray}.origin, 1)")
            }
            Primop::HitObjectDirection => {
                format!("{hit}.world_to_object * vec4<f32>({ray}.dir, 0)")
            }
            _ => self.refuse("`CandidateProceduralPrimitiveNonOpaque`", ""),
        };
        self.define_here(result, text);
    }
}
