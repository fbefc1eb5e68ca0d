//! The primitive operations.
//!
//! Invariant: one that depends on memory or on other threads is written where it stands.

use super::Writer;
use super::arithmetic::integer;
use super::expressions::Level::{self, Postfix, Product, Relational};
use super::helpers::Helper;
use super::instruction::Text;
use super::needs::Need;
use crate::Stage;
use crate::ir::{TypeId, Value};
use crate::ops::{Needs, Primop, ScalarType, fold};

/// The most lanes that a wave has.
const LANES: u32 = 128;

/// The function that does just the same.
const fn function(op: Primop) -> Option<&'static str> {
    use Primop::*;
    Some(match op {
        Round => "round",
        Trunc => "trunc",
        Floor => "floor",
        Ceil => "ceil",
        Fract => "fract",
        Sqrt => "sqrt",
        InverseSqrt => "inverseSqrt",
        Radians => "radians",
        Degrees => "degrees",
        Exp => "exp",
        Exp2 => "exp2",
        Log => "log",
        Log2 => "log2",
        Sin => "sin",
        Cos => "cos",
        Tan => "tan",
        Asin => "asin",
        Acos => "acos",
        Atan => "atan",
        Sinh => "sinh",
        Cosh => "cosh",
        Tanh => "tanh",
        Atan2 => "atan2",
        Pow => "pow",
        Step => "step",
        Mix => "mix",
        Fma => "fma",
        Abs => "abs",
        Sign => "sign",
        Min | FiniteMin => "min",
        Max | FiniteMax => "max",
        ReverseBits => "reverseBits",
        FirstBitHigh => "firstLeadingBit",
        FirstBitLow => "firstTrailingBit",
        CountBits => "countOneBits",
        PackHalves => "pack2x16float",
        UnpackHalves => "unpack2x16float",
        Any => "any",
        All => "all",
        Length => "length",
        Distance => "distance",
        Dot => "dot",
        Normalize => "normalize",
        Cross => "cross",
        Reflect => "reflect",
        FaceForward => "faceForward",
        Refract => "refract",
        Transpose => "transpose",
        Determinant => "determinant",
        Ddx => "dpdx",
        DdxCoarse => "dpdxCoarse",
        DdxFine => "dpdxFine",
        Ddy => "dpdy",
        DdyCoarse => "dpdyCoarse",
        DdyFine => "dpdyFine",
        Fwidth => "fwidth",
        QuadRead => "quadBroadcast",
        WaveAny => "subgroupAny",
        WaveAll => "subgroupAll",
        Ballot => "subgroupBallot",
        ReadFirstLane => "subgroupBroadcastFirst",
        WaveSum => "subgroupAdd",
        WaveProduct => "subgroupMul",
        WaveMin => "subgroupMin",
        WaveMax => "subgroupMax",
        WaveAnd => "subgroupAnd",
        WaveOr => "subgroupOr",
        WaveXor => "subgroupXor",
        PrefixSum => "subgroupExclusiveAdd",
        PrefixProduct => "subgroupExclusiveMul",
        _ => return None,
    })
}

/// What the source has used, and what to do instead, for an operation that WGSL lacks.
const fn lack(op: Primop) -> (&'static str, &'static str) {
    match op.row().needs {
        Needs::Interpolation => {
            ("`EvaluateAttribute` functions", "declare the input `centroid` or `sample`")
        }
        Needs::Partitions | Needs::Waves => ("`WaveMatch` and the `WaveMultiPrefix` functions", ""),
        Needs::HelperLanes => ("`IsHelperLane`", ""),
        Needs::Clock => ("reading the clock", ""),
        Needs::Printing => ("inline SPIR-V or `printf`", ""),
        _ => ("this operation", ""),
    }
}

impl Writer<'_> {
    pub(super) fn call(&mut self, function: &str, arguments: &[Value]) -> Text {
        let arguments =
            if let [only] = arguments { self.whole(*only) } else { self.list(arguments) };
        (format!("{function}({arguments})"), Postfix)
    }

    fn call_helper(&mut self, helper: Helper, arguments: &[Value]) -> Text {
        let name = self.helper(helper, self.type_of(arguments[0]));
        self.function.taken.is_run_time = true;
        self.call(&name, arguments)
    }

    fn product(&mut self, left: Value, right: Value) -> Text {
        (
            format!("{} * {}", self.operand(left, Product), self.operand(right, Level::Unary)),
            Product,
        )
    }

    /// For a pure operation.
    pub(super) fn primop(&mut self, op: Primop, ty: TypeId, x: &[Value]) -> Text {
        let scalar = self.scalar_of(x[0]);
        match op {
            Primop::Min if scalar.is_float() => self.call_helper(Helper::MIN, x),
            Primop::Max if scalar.is_float() => self.call_helper(Helper::MAX, x),
            Primop::Clamp | Primop::FiniteClamp => {
                self.clamp(op == Primop::Clamp && scalar.is_float(), x)
            }
            Primop::SmoothStep => self.call_helper(Helper::SMOOTH_STEP, x),
            Primop::IsNan => self.call_helper(Helper::IS_NAN, x),
            Primop::IsInf if scalar == ScalarType::F64 => {
                self.call_helper(Helper::IS_DOUBLE_INF, x)
            }
            Primop::IsInf => self.call_helper(Helper::IS_INF, x),
            Primop::Any | Primop::All if self.type_of(x[0]) == ty => {
                (self.whole(x[0]), self.level_of(x[0]))
            }
            Primop::Below => {
                let [a, b] = [x[0], x[1]].map(|it| {
                    let text = self.operand(it, Level::Sum);
                    self.converted(text, self.type_of(it), integer(scalar.size(), false))
                });
                (format!("{a} < {b}"), Relational)
            }
            Primop::FirstBitHigh | Primop::FirstBitLow | Primop::CountBits => {
                let (text, _) = self.call(function(op).unwrap_or_default(), x);
                (
                    self.converted(text, self.type_of(x[0]), ty.lanes().map_or(scalar, |it| it.0)),
                    Postfix,
                )
            }
            Primop::Concatenate => (self.construct(ty, x), Postfix),
            Primop::InsertDynamic => {
                let (count, name) = (ty.lanes().map_or(1, |it| it.1), self.type_name(ty));
                let lanes: Vec<_> = (0..count).map(|lane| lane.to_string()).collect();
                let (whole, part, index) =
                    (self.list(&x[..1]), self.whole(x[1]), self.count(x[2], 4, Level::Loose));
                let is_this =
                    format!("vec{count}<u32>({index}) == vec{count}<u32>({})", lanes.join(", "));
                (format!("select({whole}, {name}({part}), {is_this})"), Postfix)
            }
            Primop::Scale | Primop::CombineRows => self.product(x[0], x[1]),
            Primop::DotRows | Primop::MatrixProduct => self.product(x[1], x[0]),
            _ => self.plain_call(op, x),
        }
    }

    fn plain_call(&mut self, op: Primop, arguments: &[Value]) -> Text {
        match function(op) {
            Some(name) => self.call(name, arguments),
            None => (self.refuse(lack(op).0, lack(op).1), Level::Name),
        }
    }

    /// WGSL's own `clamp` is open for NaN, and refuses constant bounds that are out of order.
    fn clamp(&mut self, minds_nan: bool, x: &[Value]) -> Text {
        let (ty, scalar) = (self.type_of(x[0]), self.scalar_of(x[0]));
        let is_all = |bound: Value, number| {
            let is_other = |bits| bits != fold::from_f64(scalar, number);
            self.has_scalar(bound, &|_| true) && !self.has_scalar(bound, &is_other)
        };
        if minds_nan && is_all(x[1], 0.0) && is_all(x[2], 1.0) {
            return self.call_helper(Helper::SATURATE, &x[..1]);
        }
        let [min, max] = [(Helper::MIN, "min"), (Helper::MAX, "max")]
            .map(|(helper, own)| if minds_nan { self.helper(helper, ty) } else { own.to_owned() });
        (format!("{min}({max}({}), {})", self.list(&x[..2]), self.whole(x[2])), Postfix)
    }

    /// For any other operation.
    pub(super) fn primop_here(&mut self, op: Primop, result: Value, x: &[Value]) {
        match op.row().needs {
            Needs::RayQueries => return self.ray_query(op, result, x),
            Needs::Derivatives => self.allow_divergence("derivative"),
            Needs::Quads | Needs::Waves | Needs::ActiveLanes => self.need_waves(x),
            _ => {}
        }
        let text = match op {
            Primop::SetMeshCounts => return self.set_mesh_counts(x),
            Primop::LoadForGroup => {
                self.settle_reads();
                format!("workgroupUniformLoad(&{})", self.whole(x[0]))
            }
            Primop::ReadLane => format!(
                "subgroupShuffle({}, {})",
                self.list(&x[..1]),
                self.count(x[1], LANES, Level::Loose)
            ),
            Primop::QuadSwap => {
                let direction = self.module.as_scalar(x[1]).unwrap_or(0) as usize;
                self.call(["quadSwapX", "quadSwapY", "quadSwapDiagonal"][direction.min(2)], &x[..1])
                    .0
            }
            _ if function(op).is_none() => return drop(self.plain_call(op, x)),
            _ => self.plain_call(op, x).0,
        };
        self.define_here(result, text);
    }

    pub(super) fn need_waves(&mut self, operands: &[Value]) {
        self.need(Need::WAVES);
        self.allow_divergence("subgroup");
        if self.stage == Stage::Vertex {
            self.need(Need::VERTEX_WAVES);
        }
        if operands.first().is_some_and(|&it| self.scalar_of(it).size() == 8) {
            self.refuse("wave operations on 64-bit numbers", "work on two `uint`s");
        }
    }
}
