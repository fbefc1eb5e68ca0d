//! The HLSL functions that the option `cpu` lets a test call.
//!
//! Invariant: each has the same types in every permutation that has it.

use super::lent::Lent;
use crate::error::Result;
use crate::types::{Collector, Role, Ty};
use compiler_core::Stage;
use compiler_core::interface::{Callable, Interface, Passed, Reach};
use std::collections::BTreeMap;

pub(crate) struct Function<'a> {
    pub callable: &'a Callable,
    pub parameters: Vec<Argument>,
    pub result: Option<Ty>,
    /// In any permutation.
    pub reach: Reach,
    /// If it is an entry point.
    pub stage: Option<Stage>,
}

pub(crate) enum Argument {
    Data(Ty),
    Resource(Lent),
}

impl Function<'_> {
    /// Whether it runs as four pixels.
    pub(crate) fn is_quad(&self) -> bool {
        self.reach.needs_quad || self.stage == Some(Stage::Pixel)
    }
}

pub(super) fn join<'a>(
    interfaces: &[&'a Interface],
    collector: &mut Collector,
) -> Result<Vec<Function<'a>>> {
    let (mut firsts, mut joined) = (Vec::new(), BTreeMap::new());
    for callable in interfaces.iter().flat_map(|interface| &interface.functions) {
        let (first, reach) = joined.entry(&callable.caller).or_insert_with(|| {
            firsts.push(callable);
            (callable, Some(Reach::default()))
        });
        reach.take_if(|_| {
            (&first.parameters, &first.result) != (&callable.parameters, &callable.result)
        });
        reach.iter_mut().for_each(|reach| reach.add(&callable.reach));
    }
    let entries = || interfaces.iter().flat_map(|interface| &interface.entry_points);
    let mut functions = Vec::new();
    for callable in firsts {
        let Some((_, Some(reach))) = joined.remove(&callable.caller) else { continue };
        let stage = entries().find(|it| it.declared_at == callable.declared_at).map(|it| it.stage);
        let (parameters, result) = match stage {
            Some(Stage::Compute) => Default::default(),
            _ => signature(callable, collector)?,
        };
        functions.push(Function { callable, parameters, result, reach, stage });
    }
    Ok(functions)
}

fn signature(
    callable: &Callable,
    collector: &mut Collector,
) -> Result<(Vec<Argument>, Option<Ty>)> {
    let parameters = callable.parameters.iter().enumerate().map(|(at, it)| match &it.ty {
        Passed::Data(data) => collector.ty(data, Role::Argument).map(Argument::Data),
        Passed::Resource(kind) => {
            Lent::parameter(format!("__{at}"), kind, collector).map(Argument::Resource)
        }
    });
    let parameters = parameters.collect::<Result<_>>()?;
    Ok((
        parameters,
        callable.result.as_ref().map(|it| collector.ty(it, Role::Argument)).transpose()?,
    ))
}
