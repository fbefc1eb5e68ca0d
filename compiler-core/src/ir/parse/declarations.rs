//! Reads structs, globals and functions.
//!
//! Invariant: a name is declared before it is used, and every input and output belongs to each entry
//! point that follows it.

use super::{Parser, named};
use crate::ir::memory::{Memory, MemoryId};
use crate::ir::*;
use crate::ops::{AddressSpace, BuiltIn, Mode};
use crate::source::Span;
use crate::{Format, MatrixOrder, Slot, Stage};
use std::fmt::Debug;

/// The variant that prints as `name`, of a table of SPIR-V's numbers.
fn listed<T: Debug>(name: &str, word: Option<u32>, table: fn(u32, &[u32]) -> Option<T>) -> T {
    let name = word.map_or(name.to_owned(), |word| format!("{name}({word})"));
    named(&name, (0..7000).filter_map(|number| table(number, word.as_slice()))).expect(&name)
}

impl Parser<'_> {
    fn word(&mut self) -> u32 {
        self.next().parse().expect("a number")
    }

    fn one<T>(&mut self, item: impl FnMut(&mut Self) -> T) -> T {
        self.bracketed(item).pop().expect("an operand")
    }

    fn optional_word(&mut self) -> Option<u32> {
        (self.peek() == "(").then(|| self.one(Self::word))
    }

    fn traits(&mut self, item: impl FnMut(&mut Self)) {
        if self.eat("[") {
            self.list(item);
            self.expect("]");
        }
    }

    pub(super) fn global_named(&self, word: &str) -> GlobalId {
        let position = self.module.globals.iter().position(|global| global.name == word[1..]);
        GlobalId::new(position.expect(word))
    }

    fn next_global(&mut self) -> GlobalId {
        let name = self.next();
        self.global_named(name)
    }

    pub(super) fn structure(&mut self) {
        let name = self.next().into();
        self.expect("{");
        let members = self.list(|parser| Member {
            name: String::new(),
            ty: parser.ty(),
            decorations: Vec::new(),
        });
        self.expect("}");
        self.module.types.add_struct(Struct { name, members });
    }

    pub(super) fn global(&mut self) {
        let name = self.next()[1..].into();
        self.expect(":");
        let ty = self.ty();
        let space = listed(self.next(), None, AddressSpace::from_listed);
        let mut global = Global::new(name, ty, space, Span::NONE);
        self.traits(|parser| parser.global_trait(&mut global));
        self.module.add_global(global);
    }

    fn global_trait(&mut self, global: &mut Global) {
        match self.next() {
            "Atomic" => global.decorate(Decoration::Atomic),
            "keep" => global.keep = true,
            "precise" => global.precise = true,
            "ordered" => global.ordered = true,
            "traits" => global.traits = crate::Traits(self.one(Self::word) as u16),
            "format" => global.format = Format::from_name(self.one(Self::next)),
            "layout" => global.memory = Some(self.one(Self::layout)),
            "counter" => global.counter = Some(self.one(Self::next_global)),
            "slot" => {
                let words = self.bracketed(Self::word);
                global.slot = Some(Slot { set: words[0], binding: words[1] });
            }
            "BuiltIn" => {
                let built_in = listed(self.one(Self::next), None, BuiltIn::from_listed);
                global.decorate(Decoration::BuiltIn(built_in));
            }
            name => global.decorate(listed(name, self.optional_word(), Decoration::from_listed)),
        }
    }

    fn layout(&mut self) -> MemoryId {
        let member = |parser: &mut Self| {
            let offset = parser.word();
            parser.expect(":");
            (offset, parser.layout())
        };
        let memory = match self.next() {
            "plain" => Memory::Plain,
            "members" => Memory::Struct(self.bracketed(member)),
            kind => {
                self.expect("(");
                let stride = self.word();
                let memory = match (kind, self.eat(",")) {
                    ("array", _) => Memory::Array { stride, element: self.layout() },
                    ("matrix", _) => {
                        let orders = [MatrixOrder::RowMajor, MatrixOrder::ColumnMajor];
                        Memory::Matrix {
                            stride,
                            order: named(self.next(), orders).expect("an order"),
                        }
                    }
                    _ => Memory::Spread { stride },
                };
                self.expect(")");
                memory
            }
        };
        self.module.memories.intern(memory)
    }

    /// The array, and then the output of each of its members.
    pub(super) fn mesh_output(&mut self) {
        let globals = self.list(Self::next_global);
        let variable = |&global| IoVariable {
            global,
            per_vertex: true,
            first: None,
            is_split: false,
            negate_y: false,
            invert_w: false,
            base: None,
        };
        let variables = globals[1..].iter().map(variable).collect();
        self.module.mesh_outputs.push(MeshOutput { array: globals[0], variables });
    }

    pub(super) fn function(&mut self, kind: &str) {
        let name: String = self.next()[1..].into();
        let id = FunctionId::new(self.module.functions.len());
        let mut entry = EntryPoint::new(name.clone(), Stage::Compute, id);
        self.traits(|parser| parser.entry_trait(&mut entry));
        let result = if self.eat(":") { self.ty() } else { TypeId::VOID };
        self.labels.clear();
        self.block();
        if kind == "entry" {
            let is_io = |id: &GlobalId| {
                matches!(
                    self.module.globals[id.index()].space,
                    AddressSpace::Input | AddressSpace::Output
                )
            };
            entry.interface =
                (0..self.module.globals.len()).map(GlobalId::new).filter(is_io).collect();
            self.module.entry_points.push(entry);
        }
        let (body, is_root) = (std::mem::take(&mut self.body), kind != "function");
        self.module.functions.push(Function { name, result, body, is_root, span: Span::NONE });
    }

    fn entry_trait(&mut self, entry: &mut EntryPoint) {
        let name = self.next();
        match Stage::from_name(&name.to_lowercase()) {
            Some(stage) => entry.stage = stage,
            None if name == "size" => {
                entry.group_size = self.bracketed(Self::value).try_into().ok()
            }
            None => entry.modes.push(listed(name, self.optional_word(), Mode::from_listed)),
        }
    }
}
