//! Makes the stages that are compiled together meet.
//!
//! Each stage is paired with those before it that write all that it reads. The inputs and outputs
//! that meet get one location, which is the writer's own wherever that can be.
//!
//! Invariant: the result depends only on the [`Signature`]s and their order, so compilations of
//! several files that are given the same list agree. A stage without a partner stays as declared.

mod pairs;
mod places;

use crate::interface::{DataType, EntryPoint, StageVariable};
use crate::ops::ScalarType;
use crate::{Conventions, EntryPoints, Options, Stage};

/// Which stages a compilation links its entry points with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Linking {
    /// With each other.
    #[default]
    Together,
    /// With none, because not all stages of their program are known yet.
    Apart,
    /// With these, among which they are.
    With(Vec<Signature>),
}

/// What an entry point declares for the stages before and after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub name: String,
    pub stage: Stage,
    /// How messages name its file; empty if all stages are in one.
    pub file: String,
    /// Whether it is in a module from another compiler, which cannot be changed.
    pub is_foreign: bool,
    pub inputs: Vec<Element>,
    pub outputs: Vec<Element>,
}

/// One input or output of a signature.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Element {
    /// In upper case, with its index. A foreign module may have none.
    pub semantic: String,
    pub rate: Rate,
    /// Its first location, or its place among the clip or cull distances.
    pub location: u32,
    /// The locations that it takes.
    pub length: u32,
    /// Whether the source gives the location.
    pub is_explicit: bool,
    pub form: Form,
    /// Its type as the source spells it.
    pub type_name: String,
}

/// What an element has one value for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rate {
    Vertex,
    Patch,
    Primitive,
    /// A vertex, in the array of clip or of cull distances.
    Distance,
}

/// A type, as far as Vulkan tells types apart between stages.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Form {
    pub scalar: ScalarType,
    /// The components of a vector, or of each row.
    pub lanes: u8,
    /// One, unless it is a matrix.
    pub rows: u8,
    /// The lengths of the arrays around it.
    pub lengths: Vec<u32>,
}

/// What linking makes of one element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Placement {
    pub location: u32,
    /// The components of its variable, which are more than its own if its partner has more.
    pub lanes: u8,
    pub is_per_primitive: bool,
}

/// What linking makes of one entry point.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Linked {
    pub(crate) inputs: Vec<Placement>,
    pub(crate) outputs: Vec<Placement>,
    /// Whether another stage takes its vertices before the rasterizer does.
    pub(crate) is_followed: bool,
    pub faults: Vec<Fault>,
}

/// Why an entry point does not fit the stages beside it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The input that it is about, if it is about one.
    pub input: Option<usize>,
    pub text: String,
    pub help: String,
}

/// The rules that the options select.
#[derive(Clone, Copy)]
struct Rules {
    by_semantic: bool,
    /// A library is no pipeline, so its stages need not fit.
    is_strict: bool,
    inverts_y: bool,
    /// Whether Vulkan lets an input be a shorter vector than its output.
    may_shorten: bool,
}

/// One [`Linked`] for each of `signatures`.
pub fn link(signatures: &[Signature], options: &Options) -> Vec<Linked> {
    let rules = Rules {
        by_semantic: options.conventions == Conventions::Direct3d,
        is_strict: options.entry_points != EntryPoints::Library,
        inverts_y: options.stage_io.invert_y,
        may_shorten: options.abilities().has_shorter_inputs,
    };
    let mut linked: Vec<Linked> = signatures.iter().map(Linked::as_declared).collect();
    let pairs = pairs::find(signatures, rules, &mut linked);
    if !pairs.is_empty() {
        places::assign(signatures, &pairs, rules, &mut linked);
    }
    if !rules.is_strict {
        linked.iter_mut().for_each(|it| it.faults.clear());
    }
    linked
}

impl Linked {
    /// What becomes of an entry point that is linked with nothing.
    pub fn as_declared(signature: &Signature) -> Self {
        let declared = |elements: &[Element]| elements.iter().map(Element::placement).collect();
        Self {
            inputs: declared(&signature.inputs),
            outputs: declared(&signature.outputs),
            is_followed: false,
            faults: Vec::new(),
        }
    }
}

impl Signature {
    /// That of an entry point which was found in a module.
    pub fn foreign(entry: &EntryPoint) -> Self {
        let elements = |all: &[StageVariable]| all.iter().map(Element::foreign).collect();
        Self {
            name: entry.name.clone(),
            stage: entry.stage,
            file: String::new(),
            is_foreign: true,
            inputs: if entry.stage == Stage::Vertex { Vec::new() } else { elements(&entry.inputs) },
            outputs: if entry.stage == Stage::Pixel {
                Vec::new()
            } else {
                elements(&entry.outputs)
            },
        }
    }

    /// Whether both are of one entry point, in whatever file.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        (&self.name, self.stage, self.is_foreign) == (&other.name, other.stage, other.is_foreign)
            && (&self.inputs, &self.outputs) == (&other.inputs, &other.outputs)
    }

    fn title(&self) -> String {
        let of = if self.file.is_empty() { "" } else { " of " };
        format!("the {} shader `{}`{of}{}", self.stage.name(), self.name, self.file)
    }
}

impl Element {
    fn foreign(variable: &StageVariable) -> Self {
        let (mut ty, mut lengths) = (&variable.ty, Vec::new());
        while let DataType::Array(array) = ty {
            lengths.push(array.length.unwrap_or(1));
            ty = &array.element;
        }
        let (scalar, rows, lanes) = match *ty {
            DataType::Scalar(scalar) => (scalar, 1, 1),
            DataType::Vector(scalar, lanes) => (scalar, 1, lanes),
            DataType::Matrix(matrix) => (matrix.scalar, matrix.rows, matrix.columns),
            _ => (ScalarType::Bool, 1, 1),
        };
        let each = u32::from(rows) * (scalar.size() * u32::from(lanes)).div_ceil(16);
        Self {
            semantic: variable.semantic.clone(),
            rate: Rate::Vertex,
            location: variable.location,
            length: lengths.iter().fold(each, |all, &length| all.saturating_mul(length)),
            is_explicit: true,
            type_name: Form::name(scalar, rows, lanes, &lengths),
            form: Form { scalar, lanes, rows, lengths },
        }
    }

    fn placement(&self) -> Placement {
        let is_per_primitive = self.rate == Rate::Primitive;
        Placement { location: self.location, lanes: self.form.lanes, is_per_primitive }
    }
}

impl Form {
    fn is_vector(&self) -> bool {
        self.rows == 1 && self.lengths.is_empty()
    }

    fn name(scalar: ScalarType, rows: u8, lanes: u8, lengths: &[u32]) -> String {
        let shape = match (rows, lanes) {
            (1, 1) => String::new(),
            (1, _) => lanes.to_string(),
            _ => format!("{rows}x{lanes}"),
        };
        let arrays: String = lengths.iter().map(|length| format!("[{length}]")).collect();
        format!("{}{shape}{arrays}", scalar.hlsl_name())
    }
}
