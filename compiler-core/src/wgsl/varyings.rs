//! Inputs and outputs. Each input is a parameter, and each output a variable.
//!
//! Invariant: an output is interpolated as the pixel shaders that read it say, as in Direct3D, because
//! wgpu wants both sides to agree.

use super::Writer;
use super::meshes::is_per_primitive;
use super::names::Names;
use super::needs::Need;
use super::statements::Statement;
use crate::Stage;
use crate::interface::Interpolation;
use crate::ir::{Constant, Decoration, Global, GlobalId, Op, TypeId, Value};
use crate::lower::externals::Located;
use crate::ops::{AddressSpace, BuiltIn, ScalarType};
use crate::source::Span;

const COLOUR_TARGETS: u32 = 8;

/// What an entry point's inputs and outputs come to.
#[derive(Default)]
pub(super) struct Signature {
    /// The parameters and the result.
    pub text: String,
    /// One more than the last location of an input, and of an output.
    pub locations: (u32, u32),
    pub interpolations: Vec<Interpolation>,
}

impl<'a> Writer<'a> {
    pub(super) fn signature(&mut self, index: usize, name: &str) -> Signature {
        let (module, mut signature) = (self.module, Signature::default());
        let (mut parameters, mut outputs, mut members) =
            (String::new(), [Vec::new(), Vec::new()], Names::of_members());
        for id in self.declared_varyings(index) {
            let global = &module.globals[id.index()];
            let located = self.externals.entries[index]
                .located
                .iter()
                .find(|it| it.globals.contains(&id.index()));
            let (attributes, wanted, ty) =
                self.at(global.span, |it| it.declaration(id, located, &mut signature));
            let is_input = global.space == AddressSpace::Input;
            let name = if is_input {
                self.names.fresh(&self.input_name(id).unwrap_or(wanted))
            } else {
                members.fresh(&wanted)
            };
            let text =
                format!("{attributes} {name}: {}", self.at(global.span, |it| it.type_name(ty)));
            match is_input {
                true => parameters += &format!("\n    {text},"),
                false => outputs[usize::from(is_per_primitive(global))].push((id, text)),
            }
            let scalar = global.ty.lanes().filter(|_| is_input).map(|it| it.0);
            let name = scalar.map_or(name.clone(), |scalar| self.converted(name, ty, scalar));
            self.function.varyings.insert(id, name);
        }
        let result = match self.stage {
            Stage::Mesh => self.declare_mesh(outputs),
            _ => self.declare_outputs(name, &outputs[0]),
        };
        signature.text =
            format!("({parameters}{}){result}", if parameters.is_empty() { "" } else { "\n" });
        signature
    }

    /// The inputs and outputs of an entry point that its code uses, or that must be there anyway.
    fn declared_varyings(&self, entry: usize) -> Vec<GlobalId> {
        let mut is_used = vec![false; self.module.globals.len()];
        for &operand in self.body.insts.iter().flat_map(|inst| self.body.arguments(inst)) {
            if let Some(Constant::Global(id)) = self.module.as_constant(operand) {
                is_used[id.index()] = true;
            }
        }
        let mut ids = self.module.entry_points[entry].interface.clone();
        ids.retain(|id| {
            let global = &self.module.globals[id.index()];
            matches!(global.space, AddressSpace::Input | AddressSpace::Output)
                && (global.keep || is_used[id.index()])
                && global.built_in() != Some(BuiltIn::PointSize)
        });
        ids
    }

    /// What the source calls the value of a built-in input.
    fn input_name(&self, id: GlobalId) -> Option<String> {
        let is_input =
            |&pointer: &Value| self.module.as_constant(pointer) == Some(&Constant::Global(id));
        let mut loads = self
            .body
            .insts
            .iter()
            .filter(|it| it.op == Op::Load && self.body.arguments(it).iter().any(is_input));
        self.module.globals[id.index()].built_in()?;
        loads.find_map(|load| self.function.usage[load.results.start as usize].name.clone())
    }

    /// The attributes of an input or output, a name for it, and its type for one vertex.
    fn declaration(
        &mut self,
        id: GlobalId,
        located: Option<&Located>,
        signature: &mut Signature,
    ) -> (String, String, TypeId) {
        let global = &self.module.globals[id.index()];
        let ty =
            if self.is_mesh_output(id) { self.module.types.part(global.ty, 0) } else { global.ty };
        if let Some(kind) = global.built_in() {
            return self.built_in_declaration(global, kind, ty);
        }
        let Some((location, located)) = global.location().zip(located) else {
            return (self.refuse("inline SPIR-V", ""), String::new(), ty);
        };
        let end =
            if located.is_output { &mut signature.locations.1 } else { &mut signature.locations.0 };
        *end = location.saturating_add(1).max(*end);
        self.check_located(global, location, ty);
        let mut attributes = format!("@location({location})");
        if let Some(source) = global.blend_index() {
            self.need(Need::DUAL_SOURCE);
            attributes += &format!(" @blend_src({source})");
        }
        if is_per_primitive(global) {
            self.need(Need::MESHES);
            attributes += " @per_primitive";
        }
        if located.is_output != (self.stage == Stage::Pixel) {
            let used = self.interpolation(global, location, located, ty);
            if !used.arguments.is_empty() {
                attributes += &format!(" @interpolate({})", used.arguments);
            }
            signature.interpolations.push(used);
        }
        let name = self.cx.symbols.text(located.name);
        (
            attributes,
            if name.is_empty() { located.semantic.to_ascii_lowercase() } else { name.to_owned() },
            ty,
        )
    }

    fn check_located(&mut self, global: &Global, location: u32, ty: TypeId) {
        let one =
            if global.has(Decoration::PerVertex) { self.module.types.part(ty, 0) } else { ty };
        match one.lanes() {
            None => {
                _ = self
                    .refuse("a matrix or an array among these inputs or outputs", "pass vectors")
            }
            Some((ScalarType::F64, _))
                if self.stage == Stage::Vertex && global.space == AddressSpace::Input => {}
            Some((scalar, _)) if scalar.size() != 4 && scalar != ScalarType::F16 => {
                self.refuse("inputs and outputs of this type", "pass 32 bits between stages");
            }
            _ if self.stage == Stage::Pixel
                && global.space == AddressSpace::Output
                && location >= COLOUR_TARGETS =>
            {
                self.refuse(&format!("more than {COLOUR_TARGETS} colour targets"), "");
            }
            _ => {}
        }
    }

    fn interpolation(
        &mut self,
        global: &Global,
        location: u32,
        located: &Located,
        ty: TypeId,
    ) -> Interpolation {
        let is_float = ty.lanes().is_some_and(|it| it.0.is_float());
        let kind = if global.has(Decoration::NoPerspective) { "linear" } else { "perspective" };
        let arguments = match [
            Decoration::PerVertex,
            Decoration::Flat,
            Decoration::Sample,
            Decoration::Centroid,
        ]
        .map(|it| global.has(it))
        {
            [true, ..] => {
                self.need(Need::PER_VERTEX);
                "per_vertex".to_owned()
            }
            [_, flat, ..] if flat || !is_float || is_per_primitive(global) => "flat".to_owned(),
            [.., true, _] => format!("{kind}, sample"),
            [.., true] => format!("{kind}, centroid"),
            _ if kind == "linear" => kind.to_owned(),
            _ => String::new(),
        };
        let own = Interpolation { location, semantic: located.semantic.clone(), arguments };
        if !located.is_output || !is_float {
            return own;
        }
        match self.cx.options.peers.interpolation(&own) {
            Some(arguments) => Interpolation { arguments: arguments.to_owned(), ..own },
            None => {
                self.refuse(
                    "pixel shaders that interpolate one output in different ways",
                    "give all the same modifiers",
                );
                own
            }
        }
    }

    /// Gives the text of the function's result.
    fn declare_outputs(&mut self, entry: &str, outputs: &[(GlobalId, String)]) -> String {
        let has_position = outputs
            .iter()
            .any(|it| self.module.globals[it.0.index()].built_in() == Some(BuiltIn::Position));
        if self.stage == Stage::Amplification {
            self.function.ending = "return vec3<u32>()".to_owned();
            return " -> @builtin(mesh_task_size) vec3<u32>".to_owned();
        } else if self.stage == Stage::Vertex && !has_position {
            return self.refuse("a vertex shader without an `SV_Position` output", "");
        } else if outputs.is_empty() {
            return String::new();
        }
        let ty = self.output_struct(&format!("{entry}_outputs"), outputs);
        let variables: Vec<_> =
            outputs.iter().map(|output| self.output_variable(output.0)).collect();
        self.function.ending = format!("return {ty}({})", variables.join(", "));
        format!(" -> {ty}")
    }

    /// naga gives a variable of a struct a layout, of which Vulkan's validation layer complains.
    fn output_variable(&mut self, id: GlobalId) -> String {
        let member = self.function.varyings.remove(&id).unwrap_or_default();
        let (name, ty) = (
            self.names.fresh(&format!("out_{member}")),
            self.type_name(self.module.globals[id.index()].ty),
        );
        self.function.prologue.push(Statement::Line(format!("var {name}: {ty}"), Span::NONE));
        self.function.varyings.insert(id, name.clone());
        name
    }

    pub(super) fn output_struct(&mut self, name: &str, outputs: &[(GlobalId, String)]) -> String {
        self.declare_struct(name, &Vec::from_iter(outputs.iter().map(|it| it.1.clone())))
    }

    pub(super) fn varying(&mut self, id: GlobalId) -> String {
        if self.is_mesh_output(id) {
            return self
                .refuse("writing all of a mesh shader's indices at once", "write each element");
        }
        self.function.varyings.get(&id).cloned().unwrap_or_default()
    }
}
