//! The constants and enums of a program.
//!
//! Invariant: a constant is generated only where every shader that could mean it agrees on its value.

use super::Pipeline;
use crate::error::Result;
use crate::number::Number;
use crate::types::{Collector, Places, Role, Source, Ty};
use compiler_core::Interface;
use std::collections::BTreeMap;

#[derive(Clone, PartialEq)]
pub(crate) struct Constant {
    /// Its qualified name in HLSL, renamed.
    pub name: String,
    pub ty: Ty,
    /// In the order of an initializer list.
    pub scalars: Vec<u64>,
    /// The header that defines it for all programs.
    pub header: Option<Vec<String>>,
    pub source: Source,
    /// A macro gives way to anything else of its name.
    pub is_macro: bool,
}

/// The constants of all the shaders, without those whose value differs between them.
pub(super) fn join(interfaces: &[&Interface], collector: &mut Collector) -> Result<Vec<Constant>> {
    let mut joined: Vec<Option<Constant>> = Vec::new();
    let mut by_name = BTreeMap::new();
    for interface in interfaces {
        for constant in declared(interface, collector)? {
            let at =
                *by_name.entry((constant.name.clone(), constant.is_macro)).or_insert(joined.len());
            match joined.get_mut(at) {
                None => joined.push(Some(constant)),
                Some(first) => drop(first.take_if(|first| *first != constant)),
            }
        }
    }
    Ok(joined.into_iter().flatten().collect())
}

fn declared(interface: &Interface, collector: &mut Collector) -> Result<Vec<Constant>> {
    let (named, headers) = (collector.named, collector.headers);
    let constant = |name: &str, ty, scalars, source: Source| Constant {
        name: named.rename(name).into(),
        ty,
        scalars,
        header: headers.module_of(&source.declared_at).map(<[String]>::to_vec),
        source,
        is_macro: false,
    };
    let mut constants = Vec::new();
    for ty in &interface.enums {
        if !ty.name.is_empty() {
            collector.enumeration(ty);
            continue;
        }
        for variant in &ty.variants {
            let scalar = Ty::Scalar(Number::of(ty.scalar));
            let source = Source::new(&variant.declared_at, &variant.doc);
            constants.push(constant(&variant.name, scalar, vec![variant.bits], source));
        }
    }
    let globals = interface.constants.iter().map(|it| (it, false));
    for (global, is_macro) in globals.chain(interface.macros.iter().map(|it| (it, true))) {
        let (ty, source) = (
            collector.ty(&global.ty, Role::Storage)?,
            Source::new(&global.declared_at, &global.doc),
        );
        constants.push(Constant {
            is_macro,
            ..constant(&global.name, ty, global.scalars.clone(), source)
        });
    }
    Ok(constants)
}

/// Leaves each constant of a header to the first program that has it, or to every program if
/// macros give it different values.
pub(crate) fn share_constants(pipelines: &mut [Pipeline], places: &Places) {
    let mut agreed = BTreeMap::<_, Option<Constant>>::new();
    for constant in pipelines.iter().flat_map(|pipeline| &pipeline.constants) {
        let Some(header) = &constant.header else { continue };
        let has_shared_type = constant.ty.definition().is_none_or(|id| places.header(id).is_some());
        let key = (header.clone(), constant.name.clone(), constant.is_macro);
        let first = agreed.entry(key).or_insert_with(|| Some(constant.clone()));
        first.take_if(|first| first != constant || !has_shared_type);
    }
    for pipeline in pipelines {
        pipeline.constants.retain_mut(|constant| {
            let Some(header) = constant.header.clone() else { return true };
            let key = (header, constant.name.clone(), constant.is_macro);
            if agreed.get(&key) == Some(&None) {
                constant.header = None;
                return true;
            }
            agreed.remove(&key).is_some()
        });
    }
}
