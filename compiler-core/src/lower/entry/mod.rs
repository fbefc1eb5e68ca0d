//! The wrapper that connects an entry point's parameters to its stage's inputs and outputs.
//!
//! Invariant: inputs are read before the shader's function runs and outputs are written after it,
//! except for streams, mesh outputs and payloads, which it writes itself.

mod intrinsics;
mod modes;
mod variables;

use super::externals::EntryRecord;
use super::{Lowerer, Site};
use crate::diagnostic::Result;
use crate::ir::io;
use crate::ir::{self, Decoration, IoVariable, Op, Value};
use crate::layout::Entry;
use crate::layout::signature::{Call, Passing, Port, Signature};
use crate::ops::{AddressSpace, Binary, BuiltIn, Mode};
use crate::sema::tree::{Local, Modifiers};

/// What is known about the entry point that is being lowered.
#[derive(Default)]
pub(super) struct EntryContext {
    /// One for each varying of the signature.
    variables: Vec<IoVariable>,
    builtins: Vec<(BuiltIn, AddressSpace, ir::GlobalId)>,
    /// The vertex of each stream of a geometry shader. A stream's value is its index here.
    streams: Vec<Port>,
    /// What an amplification shader hands to its mesh shaders.
    payload: Option<ir::GlobalId>,
    /// These go to the module once all that the entry point reaches is lowered.
    modes: Vec<Mode>,
    inline_modes: Vec<ir::Annotation>,
    group_size: Option<[Value; 3]>,
}

impl EntryContext {
    fn variables_of<'a>(&'a self, port: &'a Port) -> impl Iterator<Item = IoVariable> {
        port.varyings.iter().map(|&index| self.variables[index])
    }
}

impl Lowerer<'_> {
    pub(super) fn entry_point(&mut self, signature: &Signature) -> Result<()> {
        let entry = signature.entry;
        let definition = &self.cx.program.functions[entry.function.index()];
        let (name, span) = (self.entry_name(entry)?, definition.result.span);
        let function = self.reserve_function(name.clone(), ir::TypeId::VOID, span);
        self.b.module.functions[function.index()].is_root = true;
        self.b.module.entry_points.push(ir::EntryPoint::new(name, entry.stage, function));
        self.externals.entries.push(EntryRecord { function: entry.function, located: Vec::new() });
        self.entry = EntryContext { modes: signature.modes.clone(), ..EntryContext::default() };

        self.b.start(&[]);
        (self.b.span, self.b.flags) = (span, ir::Flags::default());
        self.add_modes(&definition.result)?;
        for varying in &signature.varyings {
            let variable = self.io_variable(varying, signature.is_followed)?;
            self.entry.variables.push(variable);
        }
        self.call_static_initializers();
        match &signature.patch {
            Some(patch) => self.run_hull(&signature.main, patch)?,
            None => self.run(&signature.main, None)?,
        }
        self.b.terminate(Op::Return, &[]);
        self.b.module.functions[function.index()].body = self.b.finish();
        Ok(())
    }

    pub(super) fn finish_entry_point(&mut self) {
        let context = std::mem::take(&mut self.entry);
        if let Some(entry) = self.b.module.entry_points.last_mut() {
            entry.modes.extend(context.modes);
            entry.inline_modes.extend(context.inline_modes);
            entry.group_size = entry.group_size.or(context.group_size);
        }
    }

    /// The options can rename the first entry point of a module.
    fn entry_name(&mut self, entry: Entry) -> Result<String> {
        let (own, earlier) = (
            &self.cx.program.functions[entry.function.index()].result,
            &self.b.module.entry_points,
        );
        let renamed = self.cx.options.entry_point_name.as_deref().filter(|_| earlier.is_empty());
        let name = renamed.unwrap_or(self.cx.symbols.text(own.name));
        if earlier.iter().any(|other| other.name == name && other.stage == entry.stage) {
            return Err(self
                .diagnostics
                .error(own.span, format!("two entry points are called `{name}`")));
        }
        Ok(name.to_owned())
    }

    /// Every thread makes its control point; then the first one computes the patch constants.
    fn run_hull(&mut self, main: &Call, patch: &Call) -> Result<()> {
        let point = self.builtin_input(BuiltIn::InvocationId, ir::TypeId::U32);
        self.run(main, Some(point))?;
        self.b.barrier(ir::Barrier::WAIT);
        let zero = self.b.u32(0);
        let is_first = self.b.binary(Binary::Eq, point, zero);
        self.when(is_first, &mut |this| this.run(patch, None))
    }

    /// Calls a function of the shader. What it gives goes to `vertex` of outputs that are arrays.
    fn run(&mut self, call: &Call, vertex: Option<Value>) -> Result<()> {
        let function = &self.cx.program.functions[call.function.index()];
        let mut arguments = Vec::with_capacity(call.parameters.len());
        for (parameter, passing) in function.parameters().iter().zip(&call.parameters) {
            self.b.span = parameter.variable.span;
            arguments.push(self.argument(parameter, passing)?);
        }
        self.b.span = function.result.span;
        let (callee, ty) = (self.function(call.function), self.ty(function.result.ty));
        let result = self.b.op(Op::Call(callee), ty, &arguments);
        io::scatter(&mut self.b, result, &mut self.entry.variables_of(&call.result), vertex);
        for (passing, &pointer) in call.parameters.iter().zip(&arguments) {
            if let Passing::Value { output: Some(port), .. } = passing {
                let value = self.b.load(pointer);
                io::scatter(&mut self.b, value, &mut self.entry.variables_of(port), vertex);
            }
        }
        Ok(())
    }

    fn argument(&mut self, parameter: &Local, passing: &Passing) -> Result<Value> {
        let (variable, ty) = (&parameter.variable, self.ty(parameter.variable.ty));
        let name = || self.cx.symbols.text(variable.name).to_owned();
        let global = match passing {
            Passing::Value { input: None, .. } => return Ok(self.b.variable(ty)),
            Passing::Value { input: Some(port), .. } => {
                let value = self.read_port(port, ty);
                return Ok(if self.takes_pointer(parameter) {
                    self.temporary(value)
                } else {
                    value
                });
            }
            Passing::Stream(port) => {
                let stream = self.add_stream(port);
                return Ok(self.temporary(stream));
            }
            Passing::MeshArray(port) => {
                let array = self.b.module.add_global(ir::Global::new(
                    name(),
                    ty,
                    AddressSpace::Output,
                    variable.span,
                ));
                let variables = self.entry.variables_of(port).collect();
                self.b.module.mesh_outputs.push(ir::MeshOutput { array, variables });
                array
            }
            Passing::MeshIndices(builtin) => {
                self.builtin_variable(*builtin, AddressSpace::Output, ty, variable.span)
            }
            Passing::Memory(space) => self.stage_variable(name(), ty, *space, variable.span),
        };
        let decorations = self.decorations(variable.attributes(), Site::CUSTOM)?;
        let declared = &mut self.b.module.globals[global.index()];
        declared.precise = variable.modifiers.has(Modifiers::PRECISE);
        declared.keep = !matches!(passing, Passing::MeshArray(_));
        declared.decorations.extend(decorations);
        let pointer = self.b.global(global);
        Ok(if self.takes_pointer(parameter) { pointer } else { self.b.load(pointer) })
    }

    fn read_port(&mut self, port: &Port, ty: ir::TypeId) -> Value {
        let element = self.ty(port.element);
        let mut read = |vertex: Option<u32>| {
            let vertex = vertex.map(|vertex| self.b.u32(vertex));
            io::gather(&mut self.b, element, &mut self.entry.variables_of(port), vertex)
        };
        let Some(count) = port.vertices else { return read(None) };
        let elements: Vec<_> = (0..count).map(Some).map(read).collect();
        self.b.construct(ty, &elements)
    }

    fn add_stream(&mut self, port: &Port) -> Value {
        let stream = self.entry.streams.len() as u32;
        if stream > 0 {
            self.b.module.capabilities.push(crate::Capability::GeometryStreams);
            for variable in self.entry.variables_of(port) {
                let decorations = &mut self.b.module.globals[variable.global.index()].decorations;
                decorations.retain(|decoration| !matches!(decoration, Decoration::Stream(_)));
                decorations.push(Decoration::Stream(stream));
            }
        }
        self.entry.streams.push(port.clone());
        self.b.u32(stream)
    }
}
