//! The HLSL functions that the option `cpu` lets a test call.
//!
//! Invariant: each has the same types in every permutation that has it.

use crate::error::Result;
use crate::types::{Collector, Role, Ty};
use compiler_core::Stage;
use compiler_core::interface::{Callable, Interface};
use std::collections::BTreeMap;

pub(crate) struct Function<'a> {
    pub callable: &'a Callable,
    pub parameters: Vec<Ty>,
    pub result: Option<Ty>,
}

pub(super) fn join<'a>(
    interfaces: &[&'a Interface],
    collector: &mut Collector,
) -> Result<Vec<Function<'a>>> {
    let (mut firsts, mut are_alike) = (Vec::new(), BTreeMap::new());
    for callable in interfaces.iter().flat_map(|interface| &interface.functions) {
        let (first, is_alike) = are_alike.entry(&callable.caller).or_insert_with(|| {
            firsts.push(callable);
            (callable, true)
        });
        *is_alike &= (&first.parameters, &first.result) == (&callable.parameters, &callable.result);
    }
    let entries = || interfaces.iter().flat_map(|interface| &interface.entry_points);
    let is_kernel = |it: &Callable| {
        entries().any(|entry| entry.stage == Stage::Compute && entry.name == it.name)
    };
    let function = |callable: &'a Callable| {
        let mut ty = |data| collector.ty(data, Role::Storage);
        let parameters = callable.parameters.iter().map(|it| ty(&it.ty)).collect::<Result<_>>()?;
        Ok(Function { callable, parameters, result: callable.result.as_ref().map(ty).transpose()? })
    };
    firsts
        .into_iter()
        .filter(|it| are_alike[&it.caller].1 && !is_kernel(it))
        .map(function)
        .collect()
}
