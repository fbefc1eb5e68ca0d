//! What only a build knows of a declaration: its binding, its offsets and its name in Rust.
//!
//! Invariant: declarations are matched by name, so the answers outlast edits that move them.

use crate::project::Shader;
use compiler_core::editor::Description;
use compiler_core::interface::{BindingKind, DataType, Interface, StructType};
use compiler_core::{MatrixOrder, Reader, Referent};
use include_hlsl_bindgen::{constant_name, snake_name, type_name};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Where a member is in one layout of its struct.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Extent {
    pub offset: u32,
    pub size: u32,
    /// The bytes between it and what follows.
    pub padding: u32,
}

#[derive(Default)]
pub(super) struct Layouts<'a> {
    interfaces: &'a [Interface],
    /// By struct and member, each with the first buffer that has it so.
    members: BTreeMap<(&'a str, &'a str), BTreeMap<Extent, &'a str>>,
    sizes: BTreeMap<&'a str, BTreeMap<u32, &'a str>>,
    seen: BTreeSet<*const StructType>,
}

/// To its last byte of data.
fn size_of(ty: &DataType) -> u32 {
    let run = |count: u32, stride: u32, last: u32| {
        count.checked_sub(1).map_or(0, |before| before.saturating_mul(stride).saturating_add(last))
    };
    match ty {
        DataType::Scalar(scalar) => scalar.size(),
        DataType::Vector(scalar, count) => scalar.size() * u32::from(*count),
        DataType::Matrix(it) if it.order == MatrixOrder::RowMajor => {
            run(it.rows.into(), it.stride, it.scalar.size() * u32::from(it.columns))
        }
        DataType::Matrix(it) => {
            run(it.columns.into(), it.stride, it.scalar.size() * u32::from(it.rows))
        }
        DataType::Array(it) => run(it.length.unwrap_or(0), it.stride, size_of(&it.element)),
        DataType::Struct(it) => it.size,
        DataType::Enum(it) => it.scalar.size(),
        DataType::Address(_) => 8,
        _ => 4,
    }
}

impl<'a> Layouts<'a> {
    pub(super) fn new(interfaces: &'a [Interface]) -> Self {
        let mut all = Self { interfaces, ..Self::default() };
        for interface in interfaces {
            for binding in &interface.bindings {
                match &binding.kind {
                    BindingKind::UniformBuffer(ty) => all.add_struct(ty, &binding.name),
                    BindingKind::StorageBuffer(buffer) => all.add(&buffer.content, &binding.name),
                    _ => {}
                }
            }
            interface
                .push_constants
                .iter()
                .chain(&interface.shader_records)
                .for_each(|it| all.add_struct(&it.ty, &it.name));
            // A header alone lists every struct in every layout, of which none need be used.
            if !interface.entry_points.is_empty() {
                interface
                    .raw_structs
                    .iter()
                    .for_each(|it| all.add_struct(it, "a byte-address buffer"));
                interface
                    .address_structs
                    .iter()
                    .for_each(|it| all.add_struct(it, "memory behind an address"));
            }
        }
        all
    }

    fn add(&mut self, ty: &'a DataType, buffer: &'a str) {
        match ty {
            DataType::Array(array) => self.add(&array.element, buffer),
            DataType::Struct(ty) => self.add_struct(ty, buffer),
            _ => {}
        }
    }

    fn add_struct(&mut self, ty: &'a Arc<StructType>, buffer: &'a str) {
        if !self.seen.insert(Arc::as_ptr(ty)) {
            return;
        }
        self.sizes.entry(&ty.name).or_default().entry(ty.size).or_insert(buffer);
        let offsets: BTreeSet<_> = ty.members.iter().map(|it| it.offset).collect();
        for member in &ty.members {
            let (offset, size) = (member.offset, size_of(&member.ty));
            let next = offsets.range(offset + 1..).next().map_or(ty.size, |it| *it);
            let extent =
                Extent { offset, size, padding: next.saturating_sub(offset.saturating_add(size)) };
            self.members
                .entry((&ty.name, &member.name))
                .or_default()
                .entry(extent)
                .or_insert(buffer);
            self.add(&member.ty, buffer);
        }
    }

    /// Such as `set 0, binding 2`.
    pub(super) fn binding(&self, described: &Description) -> Option<String> {
        let name = Some(&described.name).filter(|_| described.referent == Referent::Global)?;
        self.interfaces.iter().find_map(|interface| {
            let binding = interface
                .bindings
                .iter()
                .find(|it| it.name == *name && it.kind != BindingKind::Counter);
            let push = interface
                .push_constants
                .iter()
                .find(|it| it.name == *name)
                .map(|_| "push constants".to_owned());
            let constant = interface
                .spec_constants
                .iter()
                .find(|it| it.name == *name)
                .map(|it| format!("specialization constant {}", it.id));
            binding
                .map(|it| format!("set {}, binding {}", it.set, it.binding))
                .or(push)
                .or(constant)
        })
    }

    /// Each with a buffer that has it so.
    pub(super) fn extents(&self, described: &Description) -> Vec<(Extent, &'a str)> {
        let owner = described
            .owner
            .as_deref()
            .or((described.referent == Referent::Global).then_some("$Globals"));
        let name = described.name.rsplit("::").next().unwrap_or_default();
        let members = &self.members as &BTreeMap<(&str, &str), BTreeMap<Extent, &'a str>>;
        owner
            .and_then(|owner| members.get(&(owner, name)))
            .into_iter()
            .flatten()
            .map(|(extent, buffer)| (*extent, *buffer))
            .collect()
    }

    pub(super) fn sizes(&self, described: &Description) -> Vec<(u32, &'a str)> {
        let name = described.ty.as_deref().filter(|_| described.referent == Referent::Type);
        name.and_then(|it| self.sizes.get(it))
            .into_iter()
            .flatten()
            .map(|(size, buffer)| (*size, *buffer))
            .collect()
    }

    /// What the bindings call it, if they have it and it is spelt `name` in HLSL.
    pub(super) fn rust_name(
        &self,
        described: &Description,
        shader: &Shader,
        name: &str,
    ) -> Option<String> {
        let own = described.name.as_str();
        let keys = [
            Some(name.to_owned()),
            described.owner.as_ref().map(|owner| format!("{owner}.{name}")),
        ];
        let renamed = shader
            .program
            .renames
            .iter()
            .find(|it| keys.contains(&Some(it.0.clone())))
            .map_or(name, |it| &it.1);
        let any = |has: &dyn Fn(&Interface) -> bool| self.interfaces.iter().any(has);
        let is_stage_variable = |interface: &Interface| {
            let mut inputs = interface
                .entry_points
                .iter()
                .filter(|it| it.stage == compiler_core::Stage::Vertex)
                .flat_map(|it| &it.inputs);
            inputs.any(|it| it.name == own && it.parent == described.owner)
        };
        let spell: fn(&str) -> String = match described.referent {
            _ if shader.reader == Reader::CommandLine => return None,
            _ if self.binding(described).is_some() || !self.extents(described).is_empty() => {
                snake_name
            }
            Referent::Field | Referent::Parameter if any(&is_stage_variable) => snake_name,
            Referent::Function if any(&|it| it.entry_points.iter().any(|it| it.name == own)) => {
                snake_name
            }
            Referent::Type
                if !self.sizes(described).is_empty()
                    || any(&|it| it.enums.iter().any(|it| it.name == own)) =>
            {
                type_name
            }
            Referent::Global | Referent::Macro
                if any(&|it| it.constants.iter().chain(&it.macros).any(|it| it.name == own)) =>
            {
                constant_name
            }
            Referent::Constant
                if any(&|it| {
                    it.enums.iter().flat_map(|it| &it.variants).any(|it| it.name == own)
                }) =>
            {
                constant_name
            }
            _ => return None,
        };
        Some(spell(renamed))
    }
}
