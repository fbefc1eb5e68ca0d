//! Decides how each binding is declared, from its use here and in the pipeline's other shaders.
//!
//! wgpu lets no set have both a uniform buffer and an array. There the array is split if it has room,
//! and otherwise the buffer is bound as storage. An array of buffers or of acceleration structures is
//! always split if it has room, since wgpu has those only on Vulkan.
//! Requires: dead code removed.
//! Invariant: only declarations change.

use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{
    Body, Decoration, Global, Handle, ImageClass, ImageOp, ImageParts, Inst, Module, Op, Root, Type,
};
use crate::ops::{AddressSpace, Dimension};
use crate::passes::Context;
use crate::{Options, Traits};

pub(in crate::passes) fn declare(module: &mut Module, cx: &mut Context) -> Result<()> {
    let mut uses: Vec<_> = module.globals.iter().map(|it| it.keep.then(Traits::default)).collect();
    for body in module.functions.iter().map(|function| &function.body) {
        body.insts.iter().for_each(|inst| note_use(module, body, inst, &mut uses));
    }
    for (index, used) in uses.iter().enumerate() {
        if let Some(used) = *used {
            module.globals[index].traits =
                own_traits(module, &module.globals[index], used, cx.options);
        }
    }
    mark_samplers(module);
    for index in (0..uses.len()).filter(|&index| uses[index].is_some()) {
        keep_arrays_from_uniforms(module, index, cx.options);
        settle_format(module, index, cx.options);
        let global = &module.globals[index];
        if global.traits.has(Traits::EXTERNAL) && !can_be_external(module, global) {
            let text =
                format!("`{}` is external, so it must be one `Texture2D` of floats", global.name);
            cx.diagnostics.report(Diagnostic::error(global.span, text));
        }
    }
    cx.diagnostics.check()
}

/// `uses` has nothing for a global that is unused.
fn note_use(module: &Module, body: &Body, inst: &Inst, uses: &mut [Option<Traits>]) {
    let (id, traits) = match inst.op {
        Op::Resource(id) => (id, Traits::default()),
        // Its counters would have to be split too.
        Op::Counter => match body.definition(body.arguments(inst)[0]) {
            Some((Op::Resource(id), [_, ..])) => (id, Traits::WHOLE_ARRAY),
            _ => return,
        },
        Op::Image(op, parts) => {
            let handle = body.arguments(inst)[0];
            let Root::Global(id) = body.root(module, handle) else { return };
            let is_storage = module.image(id).is_some_and(|it| it.class == ImageClass::Storage);
            let traits = match op {
                _ if parts.has(ImageParts::REFERENCE) => Traits::DEPTH,
                ImageOp::Load if is_storage => Traits::READ,
                ImageOp::Store => Traits::WRITE,
                ImageOp::Pointer => Traits::ATOMIC,
                _ => Traits::default(),
            };
            (id, traits)
        }
        _ => return,
    };
    uses[id.index()] = Some(uses[id.index()].unwrap_or_default().with(traits));
}

fn own_traits(module: &Module, global: &Global, used: Traits, options: &Options) -> Traits {
    let mut traits = global.traits.with(used);
    let is_array = matches!(module.types.get(global.ty), Type::Array(..));
    traits.add_if(global.space == AddressSpace::Uniform, Traits::UNIFORM);
    traits.add_if(options.external_textures.contains(&global.name), Traits::EXTERNAL);
    let can_split = global.space != AddressSpace::Uniform
        && global
            .slot
            .zip(module.descriptor_count(global))
            .is_some_and(|(slot, count)| slot.can_split(count));
    let is_descriptor = module.types.is_resource(global.ty);
    traits.add_if(is_descriptor && is_array && !can_split, Traits::WHOLE_ARRAY);
    global.slot.map_or(traits, |slot| traits.with(options.peers.shared(slot)))
}

/// Marks the samplers that are used with textures which cannot be filtered.
fn mark_samplers(module: &mut Module) {
    let mut marks = Vec::new();
    for body in module.functions.iter().map(|function| &function.body) {
        for inst in &body.insts {
            if let Op::Image(ImageOp::Sample | ImageOp::Gather, parts) = inst.op
                && parts.has(ImageParts::SAMPLER)
                && !parts.has(ImageParts::REFERENCE)
                && let [Root::Global(texture), Root::Global(sampler)] =
                    [0, 1].map(|at| body.root(module, body.arguments(inst)[at]))
            {
                marks.push((texture, sampler));
            }
        }
    }
    for (texture, sampler) in marks {
        let is_integer = module.image(texture).is_some_and(|image| !image.scalar.is_float());
        let is_depth = module.globals[texture.index()].traits.has(Traits::DEPTH);
        let traits = &mut module.globals[sampler.index()].traits;
        traits.add_if(is_integer, Traits::UNFILTERED);
        traits.add_if(is_depth, Traits::SAMPLES_DEPTH);
    }
}

fn keep_arrays_from_uniforms(module: &mut Module, index: usize, options: &Options) {
    let global = &module.globals[index];
    let Some(slot) = global.slot else { return };
    let set_has = |wanted| {
        let is_in_set = |it: &&Global| it.slot.is_some_and(|it| it.set == slot.set);
        options.peers.set_has(slot.set, wanted)
            || module.globals.iter().filter(is_in_set).any(|it| it.traits.has(wanted))
    };
    let is_portable = match module.types.get(module.types.without_arrays(global.ty)) {
        Type::Handle(Handle::Image(image)) => image.dimension != Dimension::Buffer,
        other => other == Type::Handle(Handle::Sampler),
    };
    let splits = matches!(module.types.get(global.ty), Type::Array(..))
        && !global.traits.has(Traits::WHOLE_ARRAY)
        && (!options.abilities().has_resource_arrays || !is_portable || set_has(Traits::UNIFORM));
    let moves = global.space == AddressSpace::Uniform
        && options.abilities().has_resource_arrays
        && set_has(Traits::WHOLE_ARRAY);
    let global = &mut module.globals[index];
    global.traits.add_if(splits, Traits::SPLIT);
    if moves {
        global.traits = global.traits.with(Traits::AS_STORAGE);
        global.space = AddressSpace::Storage;
        global.decorate(Decoration::ReadOnly);
    }
}

/// Only a storage texture without atomics can leave its format to the host.
fn settle_format(module: &mut Module, index: usize, options: &Options) {
    let image = module.image(crate::ir::GlobalId::new(index));
    let global = &mut module.globals[index];
    if global.traits.has(Traits::ATOMIC)
        || image.is_none_or(|it| it.dimension == Dimension::Buffer || it.scalar.size() == 8)
    {
        global.traits.0 &= !Traits::OPEN_FORMAT.0;
    }
    if global.traits.has(Traits::OPEN_FORMAT) && !options.abilities().has_naga_extensions {
        global.format = global.format.map(|format| format.guessed_in_browser(global.traits));
    }
}

fn can_be_external(module: &Module, global: &Global) -> bool {
    let Type::Handle(Handle::Image(image)) = module.types.get(global.ty) else { return false };
    (image.class, image.dimension) == (ImageClass::Sampled, Dimension::D2)
        && image.scalar.is_float()
        && !(image.arrayed || image.multisampled || global.traits.has(Traits::DEPTH))
}
