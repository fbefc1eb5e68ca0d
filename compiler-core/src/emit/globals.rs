//! Variables outside functions, and the types of descriptors.
//!
//! Invariant: a descriptor is one handle or a one-dimensional array of them, as Vulkan demands.

use super::forms::{FormId, Holds, Role};
use super::{Id, Writer};
use crate::Capability;
use crate::Format;
use crate::Stage;
use crate::ir::{self, GlobalId, Handle, Image, ImageClass, Type, TypeId};
use crate::ops::{AddressSpace, Dimension};
use spirv::{BuiltIn, Decoration, Dim, Op, StorageClass};

const MAX_GLOBALS: usize = 65535;
/// The `Depth` operand of an image type that leaves the question open.
const DEPTH_UNKNOWN: u32 = 2;

#[derive(Clone, Copy)]
pub(super) struct Variable {
    pub id: Id,
    pub form: FormId,
    pub storage: StorageClass,
    pub coherent: bool,
    pub volatile: bool,
    /// The type of an image without its sampler.
    pub image_type: Id,
    /// The number of the last entry point that lists it.
    user: u32,
}

pub(super) struct Globals {
    variables: Vec<Option<Variable>>,
    /// The bindings of the images that are combined with a sampler.
    combined: Vec<crate::Slot>,
    count: usize,
    entry_number: u32,
    /// What the current entry point uses.
    used: Vec<GlobalId>,
}

impl Globals {
    pub(super) fn new(module: &ir::Module) -> Self {
        let variables = vec![None; module.globals.len()];
        let combined =
            module.globals.iter().filter(|it| it.combined).filter_map(|it| it.slot).collect();
        Self { variables, combined, count: 0, entry_number: 0, used: Vec::new() }
    }

    pub(super) fn start_entry_point(&mut self) {
        self.entry_number += 1;
        self.used.clear();
    }

    pub(super) fn declared(&self) -> impl Iterator<Item = (GlobalId, Id)> {
        let variables = self.variables.iter().enumerate();
        variables
            .filter_map(|(index, variable)| Some((GlobalId::new(index), variable.as_ref()?.id)))
    }

    /// The variables that the current entry point uses.
    pub(super) fn used(&self) -> impl Iterator<Item = Variable> {
        self.used.iter().filter_map(|global| self.variables[global.index()])
    }
}

/// Whether a format needs the capability `StorageImageExtendedFormats`.
fn is_extended(format: Format) -> bool {
    use Format::*;
    let basic = [
        Rgba32f, Rgba16f, R32f, Rgba8, Rgba8Snorm, Rgba32i, Rgba16i, Rgba8i, R32i, Rgba32ui,
        Rgba16ui, Rgba8ui, R32ui, R64i, R64ui,
    ];
    !basic.contains(&format)
}

impl Writer<'_> {
    /// Declares what must be in the module even though no code uses it.
    pub(super) fn declare_kept(&mut self) {
        for (index, global) in self.module.globals.iter().enumerate() {
            if global.keep {
                self.variable(GlobalId::new(index));
            }
        }
    }

    /// The variable of a global, which the current entry point thereby uses.
    pub(super) fn variable(&mut self, global: GlobalId) -> Variable {
        let mut variable = match self.globals.variables[global.index()] {
            Some(variable) if variable.user == self.globals.entry_number => return variable,
            Some(variable) => variable,
            None => {
                let (span, declared) = (self.span, self.module.globals[global.index()].span);
                if declared != crate::source::Span::NONE {
                    self.span = declared;
                }
                let variable = self.declare_global(global);
                self.span = span;
                variable
            }
        };
        variable.user = self.globals.entry_number;
        self.globals.variables[global.index()] = Some(variable);
        self.globals.used.push(global);
        variable
    }

    pub(super) fn is_paired_sampler(&self, id: GlobalId) -> bool {
        let (types, global) = (&self.module.types, &self.module.globals[id.index()]);
        types.get(types.without_arrays(global.ty)) == Type::Handle(Handle::Sampler)
            && self.globals.combined.iter().any(|&slot| Some(slot) == global.slot)
    }

    fn declare_global(&mut self, id: GlobalId) -> Variable {
        let global = &self.module.globals[id.index()];
        self.globals.count += 1;
        self.within_limit(self.globals.count, MAX_GLOBALS, "global variables");
        let is_old_buffer = global.space == AddressSpace::Storage && self.version < (1, 3);
        let storage = if is_old_buffer { StorageClass::Uniform } else { global.space.to_spirv() };
        let is_buffer = global.space == AddressSpace::Storage;
        let role = Role::Block {
            decoration: if is_old_buffer { Decoration::BufferBlock } else { Decoration::Block },
            read_only: is_buffer && global.has(ir::Decoration::ReadOnly),
        };
        let (form, image_type) = match (self.descriptor_shape(global.ty), global.memory) {
            (Some((handle, count)), _) => {
                self.descriptor_form(id, handle, count.filter(|_| !global.in_native_heap), role)
            }
            (None, Some(memory)) => (self.laid_out(global.ty, memory, role), 0),
            (None, None) => (self.logical(global.ty), 0),
        };
        if self.forms.get(form).holds.has(Holds::HANDLE) && storage != StorageClass::UniformConstant
        {
            self.fail(format!(
                "`{}` holds a resource, which cannot be stored in memory",
                global.name
            ));
        }
        self.define_addresses();
        self.require_for_storage(global.space.to_spirv(), form);
        let declared = if global.in_native_heap {
            self.native_heap(id).0
        } else {
            let pointer = self.pointer_type(storage, self.forms.get(form).id);
            self.declare_value(Op::Variable, pointer, &[storage as u32])
        };
        let mut variable = Variable {
            id: declared,
            form,
            storage,
            coherent: global.has(ir::Decoration::Coherent),
            volatile: global.has(ir::Decoration::Volatile),
            image_type,
            user: 0,
        };
        // A decoration may name the variable that it is on.
        self.globals.variables[id.index()] = Some(variable);
        if !global.in_native_heap {
            self.decorate_global(&mut variable, global);
        }
        variable
    }

    fn decorate_global(&mut self, variable: &mut Variable, global: &ir::Global) {
        self.name(variable.id, &global.name);
        if let Some(slot) = global.slot {
            self.decorate(variable.id, Decoration::DescriptorSet, &[slot.set]);
            self.decorate(variable.id, Decoration::Binding, &[slot.binding]);
        }
        // A read-only buffer says so on its members.
        let on_members = global.space == AddressSpace::Storage;
        let left_out = match global.space.to_spirv() {
            // Each access says so instead.
            StorageClass::Workgroup => Some(Decoration::Volatile),
            _ => on_members.then_some(Decoration::NonWritable),
        };
        self.apply_all(variable.id, None, &global.decorations, left_out);
        let built_in = global.built_in().and_then(|it| it.to_spirv());
        if !variable.volatile && built_in.is_some_and(|it| self.changes(it)) {
            variable.volatile = true;
            self.apply(variable.id, None, &ir::Decoration::Volatile.to_spirv());
        }
        if global.memory.is_none() {
            self.allow_aliased_addresses(variable.id, global.ty);
        }
    }

    /// Whether a built-in input can change while the current stage runs.
    fn changes(&self, built_in: BuiltIn) -> bool {
        use BuiltIn::*;
        match built_in {
            HelperInvocation => self.version >= (1, 6),
            RayTmaxKHR => self.stage == Stage::Intersection,
            SubgroupSize
            | SubgroupLocalInvocationId
            | SubgroupEqMask
            | SubgroupGeMask
            | SubgroupGtMask
            | SubgroupLeMask
            | SubgroupLtMask
            | WarpIDNV
            | SMIDNV => self.stage.is_ray_tracing() && self.stage != Stage::AnyHit,
            _ => false,
        }
    }

    /// A variable that holds addresses must say whether they may alias.
    pub(super) fn allow_aliased_addresses(&mut self, variable: Id, mut ty: TypeId) {
        while let Type::Array(element, _) = self.module.types.get(ty) {
            ty = element;
        }
        if let Type::Address(_) = self.module.types.get(ty) {
            self.decorate(variable, Decoration::AliasedPointer, &[]);
        }
    }

    pub(super) fn require_for_storage(&mut self, storage: StorageClass, form: FormId) {
        if storage == StorageClass::ShaderRecordBufferKHR {
            self.require(Capability::RayTracingKHR);
        }
        if !self.forms.get(form).holds.has(Holds::SIXTEEN_BITS) {
            return;
        }
        self.require(match storage {
            StorageClass::Uniform => Capability::UniformAndStorageBuffer16BitAccess,
            StorageClass::PushConstant => Capability::StoragePushConstant16,
            StorageClass::Input | StorageClass::Output => Capability::StorageInputOutput16,
            StorageClass::StorageBuffer
            | StorageClass::PhysicalStorageBuffer
            | StorageClass::ShaderRecordBufferKHR => Capability::StorageBuffer16BitAccess,
            _ => return,
        });
    }

    /// The handle in a descriptor's type and, for an array, its whole length if it has one.
    pub(super) fn descriptor_shape(&self, ty: TypeId) -> Option<(Handle, Option<Option<u32>>)> {
        match self.module.types.get(ty) {
            Type::Handle(handle) => Some((handle, None)),
            Type::Array(element, length) => {
                let (handle, inner) = self.descriptor_shape(element)?;
                let inner = inner.unwrap_or(Some(1));
                Some((handle, Some(length.zip(inner).map(|(a, b)| a.saturating_mul(b)))))
            }
            _ => None,
        }
    }

    fn descriptor_form(
        &mut self,
        id: GlobalId,
        handle: Handle,
        count: Option<Option<u32>>,
        role: Role,
    ) -> (FormId, Id) {
        let global = &self.module.globals[id.index()];
        let mut image_type = 0;
        let one = match (handle, global.memory) {
            (Handle::Buffer(content), Some(memory)) => self.laid_out(content, memory, role),
            (Handle::Image(image), _) => {
                image_type = self.image_type(image, global.format);
                let combined = global.combined || image.class == ImageClass::Combined;
                let ty = if combined { self.sampled_image_type(image_type) } else { image_type };
                self.forms.leaf(ty, TypeId::VOID, Holds::HANDLE, 1)
            }
            _ => {
                let ty = self.bare_handle_type(handle);
                self.forms.leaf(ty, TypeId::VOID, Holds::HANDLE, 1)
            }
        };
        let Some(length) = count else { return (one, image_type) };
        if length.is_none() {
            self.require(Capability::RuntimeDescriptorArray);
        }
        (self.declare_array(global.ty, one, length, None), image_type)
    }

    /// The type of a handle, without what only its global knows.
    pub(super) fn bare_handle_type(&mut self, handle: Handle) -> Id {
        match handle {
            Handle::Sampler => self.unique_type(Op::TypeSampler, &[]),
            Handle::Image(image) => {
                let ty = self.image_type(image, None);
                if image.class == ImageClass::Combined { self.sampled_image_type(ty) } else { ty }
            }
            Handle::AccelerationStructure => {
                let traces =
                    self.module.entry_points.iter().any(|entry| entry.stage.is_ray_tracing());
                let only_traces = !self.options.allows_extension("SPV_KHR_ray_query");
                self.require(if traces || only_traces {
                    Capability::RayTracingKHR
                } else {
                    Capability::RayQueryKHR
                });
                self.unique_type(Op::TypeAccelerationStructureKHR, &[])
            }
            Handle::Buffer(_) => self.fail("a buffer cannot be used as a value here"),
        }
    }

    pub(super) fn sampled_image_type(&mut self, image_type: Id) -> Id {
        self.unique_type(Op::TypeSampledImage, &[image_type])
    }

    fn image_type(&mut self, image: Image, format: Option<Format>) -> Id {
        let is_storage = image.class == ImageClass::Storage;
        let either = |storage, sampled| Some(if is_storage { storage } else { sampled });
        let (dim, capability) = match image.dimension {
            _ if image.class == ImageClass::Subpass => {
                (Dim::DimSubpassData, Some(Capability::InputAttachment))
            }
            Dimension::D1 => (Dim::Dim1D, either(Capability::Image1D, Capability::Sampled1D)),
            Dimension::D2 => (Dim::Dim2D, None),
            Dimension::D3 => (Dim::Dim3D, None),
            Dimension::Cube if image.arrayed => {
                (Dim::DimCube, either(Capability::ImageCubeArray, Capability::SampledCubeArray))
            }
            Dimension::Cube => (Dim::DimCube, None),
            Dimension::Buffer => {
                (Dim::DimBuffer, either(Capability::ImageBuffer, Capability::SampledBuffer))
            }
        };
        let is_wide = image.scalar.size() == 8;
        let needs = [
            capability,
            (is_storage && image.multisampled).then_some(Capability::StorageImageMultisample),
            (is_storage && image.multisampled && image.arrayed).then_some(Capability::ImageMSArray),
            format.is_some_and(is_extended).then_some(Capability::StorageImageExtendedFormats),
            (is_wide || matches!(format, Some(Format::R64i | Format::R64ui)))
                .then_some(Capability::Int64ImageEXT),
        ];
        needs.into_iter().flatten().for_each(|capability| self.require(capability));
        let texel = self.type_id(TypeId::scalar(image.scalar));
        let sampled = if is_storage || image.class == ImageClass::Subpass { 2 } else { 1 };
        let (arrayed, multisampled) = (image.arrayed.into(), image.multisampled.into());
        let format = format.and_then(Format::spirv).unwrap_or(spirv::ImageFormat::Unknown);
        let operands =
            [texel, dim as u32, DEPTH_UNKNOWN, arrayed, multisampled, sampled, format as u32];
        self.unique_type(Op::TypeImage, &operands)
    }
}
