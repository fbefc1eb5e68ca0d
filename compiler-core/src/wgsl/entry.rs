//! The function of an entry point, with its attributes.
//!
//! Invariant: a mode that is dropped changes nothing that the shader or the host can see.

use super::expressions::{Expression, Function};
use super::needs::Need;
use super::statements::ends_in_jump;
use super::{Section, Writer};
use crate::Stage;
use crate::diagnostic::Diagnostic;
use crate::interface::WgslEntry;
use crate::ir::{BlockId, CallId, Constant, EntryPoint, GlobalId, Value};
use crate::ops::{AddressSpace, BuiltIn, Mode};

impl<'a> Writer<'a> {
    pub(super) fn entry_point(&mut self, index: usize, name: String) -> WgslEntry {
        let entry = &self.module.entry_points[index];
        let function = &self.module.functions[entry.function.index()];
        (self.body, self.stage, self.span, self.call) =
            (&function.body, entry.stage, function.span, CallId::NONE);
        self.begin_function();
        let signature = self.signature(index, &name);
        let mut statements = self.apart(|it| {
            it.block(BlockId::ENTRY, None);
            if !ends_in_jump(&it.function.statements) {
                it.finish();
            }
        });
        statements.pop_if(|last| last.is_jump("return"));
        statements.splice(..0, std::mem::take(&mut self.function.prologue));
        let (attributes, code) = (self.attributes(entry), self.print(&statements));
        self.declare(
            Section::Functions,
            &format!("{attributes}\nfn {name}{} {{\n{code}}}", signature.text),
        );
        let size = self.module.workgroup_size(entry);
        WgslEntry {
            name,
            workgroup_size: size
                .map(|size| if entry.is_one_row { [size.iter().product(), 1, 1] } else { size }),
            locations: signature.locations,
            interpolations: signature.interpolations,
            ..WgslEntry::default()
        }
    }

    fn begin_function(&mut self) {
        let mut sources = vec![None; self.module.functions.len()];
        self.externals
            .sources
            .iter()
            .for_each(|&(lowered, source)| sources[lowered.index()] = Some(source));
        let values = vec![Expression::default(); self.body.values.len()];
        self.function =
            Function { sources, values, ending: "return".to_owned(), ..Function::default() };
        self.survey();
    }

    /// Requires: the body is written.
    fn attributes(&mut self, entry: &EntryPoint) -> String {
        let mut attributes = vec![match entry.stage {
            Stage::Vertex => "@vertex".to_owned(),
            Stage::Pixel => "@fragment".to_owned(),
            Stage::Amplification => "@task".to_owned(),
            Stage::Mesh => format!("@mesh({})", self.function.mesh),
            _ => "@compute".to_owned(),
        }];
        if matches!(entry.stage, Stage::Mesh | Stage::Amplification) {
            self.need(Need::MESHES);
            let payload =
                self.module.globals.iter().position(|it| it.space == AddressSpace::TaskPayload);
            let payload = match payload {
                Some(index) => Some(self.global(GlobalId::new(index), 0)),
                None => (entry.stage == Stage::Amplification).then(|| self.empty_payload()),
            };
            attributes.extend(payload.map(|name| format!("@payload({name})")));
        }
        if let Some(size) = entry.group_size {
            let sides = size.map(|side| self.side(side));
            attributes.push(format!(
                "@workgroup_size({})",
                sides.join(if entry.is_one_row { " * " } else { ", " })
            ));
        }
        attributes.extend(entry.modes.iter().filter_map(|&mode| self.mode(entry, mode)));
        let options = self.cx.options;
        if !entry.inline_modes.is_empty() {
            self.refuse("inline SPIR-V", "");
        } else if options.vulkan_memory_model {
            self.refuse("the Vulkan memory model", "");
        } else if options.reflection_decorations {
            self.refuse("decorations for reflection", "");
        }
        attributes.join(" ")
    }

    /// naga wants one also where nothing is dispatched.
    fn empty_payload(&mut self) -> String {
        let name = self.names.fresh("payload");
        self.declare(Section::Globals, &format!("var<task_payload> {name}: u32;"));
        name
    }

    fn side(&self, side: Value) -> String {
        match self.module.as_constant(side) {
            Some(&Constant::Spec(index)) => format!("u32({})", self.override_name(index)),
            _ => self.module.default_of(side).unwrap_or(1).to_string(),
        }
    }

    fn mode(&mut self, entry: &EntryPoint, mode: Mode) -> Option<String> {
        use Mode::*;
        let mut outputs = entry
            .interface
            .iter()
            .map(|id| &self.module.globals[id.index()])
            .filter(|it| it.space == AddressSpace::Output);
        let affects_tests = self.function.has_discard
            || outputs
                .any(|it| matches!(it.built_in(), Some(BuiltIn::FragDepth | BuiltIn::SampleMask)));
        match mode {
            EarlyFragmentTests if affects_tests || self.function.writes_resources => {
                self.need(Need::EARLY_TESTS);
                return Some("@early_depth_test(force)".to_owned());
            }
            OutputPoints => self.need(Need::MESH_POINTS),
            EarlyFragmentTests | OriginUpperLeft | DepthReplacing | DepthUnchanged | DepthLess
            | DepthGreater => {}
            OutputLines | OutputTriangles | OutputVertices(_) | OutputPrimitives(_)
            | SquareQuads | LinearQuads => {}
            // `-Gis` still keeps our own optimizer from changing float arithmetic.
            PreserveSpecials(_) => {
                let text = "wgpu cannot make the device preserve NaN, infinities and signed zeros";
                self.diagnostics.warn(Diagnostic::warning("wgpu-float-controls", self.span, text));
            }
            _ => _ = self.refuse(&format!("the execution mode `{mode:?}`"), ""),
        }
        None
    }
}
