//! The options that name something of a shader.
//!
//! Invariant: every look-up is recorded, so a name that matches nothing becomes an error.

use crate::error::Error;
use crate::options::Options;
use std::cell::RefCell;
use std::collections::BTreeSet;

/// An option whose entries are names.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum List {
    DynamicOffsets,
    Unfilterable,
    ArraySizes,
    VertexFormats,
    PerInstance,
    Rename,
    ImageFormats,
    ExternalTextures,
    Export,
    Attributes,
    Types,
    Handles,
    Pipelines,
    HitGroups,
}

/// Each list, its name as an option, and what it can name.
const LISTS: [(List, &str, &str); 14] = [
    (List::DynamicOffsets, "dynamic_offsets", "uniform or storage buffer"),
    (List::Unfilterable, "unfilterable", "texture or sampler"),
    (List::ArraySizes, "array_sizes", "unbounded array"),
    (List::VertexFormats, "vertex_formats", "vertex input"),
    (List::PerInstance, "per_instance", "vertex input or struct of them"),
    (List::Rename, "rename", "name that the bindings show"),
    (List::ImageFormats, "image_formats", "storage image or texel buffer"),
    (List::ExternalTextures, "external_textures", "texture"),
    (List::Export, "export", "struct"),
    (List::Attributes, "attributes", "generated struct, enum or field"),
    (List::Types, "types", "generated struct"),
    (List::Handles, "handles", "field of a generated struct"),
    (List::Pipelines, "pipelines", "pipeline of these shaders, with `api`"),
    (List::HitGroups, "hit_groups", "hit group of these shaders, with `api`"),
];

impl List {
    fn names(self, options: &Options) -> Vec<&String> {
        fn keys<T>(pairs: &[(String, T)]) -> Vec<&String> {
            pairs.iter().map(|pair| &pair.0).collect()
        }
        match self {
            Self::DynamicOffsets => options.dynamic_offsets.iter().collect(),
            Self::Unfilterable => options.unfilterable.iter().collect(),
            Self::ArraySizes => keys(&options.array_sizes),
            Self::VertexFormats => keys(&options.vertex_formats),
            Self::PerInstance => options.per_instance.iter().collect(),
            Self::Rename => keys(&options.renames),
            Self::ImageFormats => keys(&options.compiler.image_formats),
            Self::ExternalTextures => options.compiler.external_textures.iter().collect(),
            Self::Export => options.compiler.exported_structs.iter().collect(),
            Self::Attributes => keys(&options.attributes),
            Self::Types => keys(&options.types),
            Self::Handles => keys(&options.handles),
            Self::Pipelines => keys(&options.pipelines),
            Self::HitGroups => keys(&options.hit_groups),
        }
    }
}

/// The names that have matched so far, in any program.
#[derive(Default)]
pub(crate) struct Matches(RefCell<BTreeSet<(List, String)>>);

impl Matches {
    /// An error for each name in any of `options` that has not matched.
    pub(crate) fn unmatched<'a>(&self, options: impl Iterator<Item = &'a Options>) -> Vec<Error> {
        let mut told = self.0.borrow_mut();
        let mut errors = Vec::new();
        for options in options {
            for (list, option, what) in LISTS {
                for name in list.names(options) {
                    if told.insert((list, name.clone())) {
                        let text =
                            format!("the option `{option}` has `{name}`, which is no {what}");
                        errors.push(Error::new(text).help("spell it as the shader does"));
                    }
                }
            }
        }
        errors
    }
}

/// One program's options, asked by name.
#[derive(Clone, Copy)]
pub(crate) struct Named<'a> {
    pub options: &'a Options,
    pub matches: &'a Matches,
}

impl<'a> Named<'a> {
    /// Where `name` is in the list. The last one wins.
    pub(crate) fn find(self, list: List, name: &str) -> Option<usize> {
        let at = list.names(self.options).iter().rposition(|listed| *listed == name)?;
        self.matches.0.borrow_mut().insert((list, name.into()));
        Some(at)
    }

    /// Where `parent.name` is in the list, or else `name`.
    pub(crate) fn find_member(self, list: List, parent: &str, name: &str) -> Option<usize> {
        let alone = self.find(list, name);
        self.find(list, &format!("{parent}.{name}")).or(alone)
    }

    pub(crate) fn has(self, list: List, name: &str) -> bool {
        self.find(list, name).is_some()
    }

    /// All that the option `attributes` has for a type, or for `Type.field`.
    pub(crate) fn attributes(self, name: &str) -> String {
        self.find(List::Attributes, name);
        self.options.attributes.iter().filter(|it| it.0 == name).map(|it| it.1.as_str()).collect()
    }

    pub(crate) fn rename(self, name: &'a str) -> &'a str {
        self.find(List::Rename, name).map_or(name, |at| &self.options.renames[at].1)
    }

    pub(crate) fn rename_member(self, parent: &str, name: &'a str) -> &'a str {
        self.find_member(List::Rename, parent, name).map_or(name, |at| &self.options.renames[at].1)
    }
}
