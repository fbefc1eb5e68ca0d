//! Describes whole pipelines to the helpers.
//!
//! Invariant: a group names its shaders by their places among the stages of its pipeline.

use super::{helpers, waves, wgpu};
use crate::error::Result;
use crate::model::{Combination, Entry, Pipeline, Table};
use crate::names::{bare, snake_name};
use crate::options::Api;
use crate::tokens::{ident, number, option};
use crate::tree::{Owner, Scope};
use compiler_core::Stage;
use compiler_core::interface::DataType;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

/// `shared` is the path of the module with the functions that they all call.
pub(crate) fn pipelines(api: Api, pipeline: &Pipeline, shared: TokenStream) -> Result<TokenStream> {
    let mut scope = Scope::default();
    let mut method = |name: &str| -> Result<Ident> {
        let method = snake_name(&format!("create_{name}_pipeline"));
        scope.claim(&method, Owner::generated(&format!("the pipeline `{name}`")))?;
        Ok(ident(&method))
    };
    let mut rows = Vec::new();
    for combination in &pipeline.graphics {
        rows.push(graphics(api, method(&combination.name)?, combination, pipeline));
    }
    let kernels = pipeline.entries.iter().filter(|it| it.first().stage == Stage::Compute);
    for entry in kernels.clone() {
        let name =
            method(if kernels.clone().count() == 1 { "compute" } else { bare(&entry.module) })?;
        let (stage, waves) = (stage(api, entry), waves(entry));
        rows.push(quote!((Compute #name #stage #waves)));
    }
    if !pipeline.ray_groups.is_empty() {
        rows.push(rays(api, method("ray_tracing")?, pipeline));
    }
    let spec = (!pipeline.spec_constants.is_empty()).then(|| quote!(spec: Spec));
    let formats = super::has_formats(api, pipeline).then(|| quote!(formats: Formats));
    let helpers = helpers(api, "pipelines");
    Ok(
        quote!(#helpers! { shared: (#shared), spec: (#spec), formats: (#formats), pipelines: [#(#rows),*] }),
    )
}

/// Its module, which is also its field; for wgpu, how its code is read too.
fn stage(api: Api, entry: &Entry) -> TokenStream {
    let module = ident(&entry.module);
    let language = (api == Api::Wgpu).then(|| wgpu::language(entry));
    quote!((#module #language))
}

/// Its name, vertex or mesh shader, other stages and pixel shader, and then the
/// number of its targets and of the vertices in a patch.
fn graphics(api: Api, name: Ident, combination: &Combination, pipeline: &Pipeline) -> TokenStream {
    let entries = || combination.entries.iter().map(|&at| &pipeline.entries[at]);
    let of = |wanted: &[Stage]| {
        let stages = entries().filter(|it| wanted.contains(&it.first().stage));
        let stages = stages.map(|entry| stage(api, entry));
        quote!([#(#stages)*])
    };
    let kind = if entries().any(|it| it.first().stage == Stage::Mesh) {
        quote!(Mesh)
    } else {
        quote!(Vertex)
    };
    let (source, pixel) = (of(&[Stage::Vertex, Stage::Mesh]), of(&[Stage::Pixel]));
    let others = of(&[Stage::Amplification, Stage::Hull, Stage::Domain, Stage::Geometry]);
    let outputs =
        entries().filter(|it| it.first().stage == Stage::Pixel).flat_map(|it| &it.outputs);
    let targets = number(outputs.map(|it| it.location + locations(&it.ty)).max().unwrap_or(0));
    let patch = number(entries().find_map(|it| it.first().patch_size).unwrap_or(0));
    quote!((#kind #name #source #others #pixel #targets #patch))
}

fn locations(ty: &DataType) -> u32 {
    match ty {
        DataType::Array(array) => array.length.unwrap_or(1),
        _ => 1,
    }
}

/// Its name, its stages, and for each group the general, closest-hit, any-hit and intersection shader.
fn rays(api: Api, name: Ident, pipeline: &Pipeline) -> TokenStream {
    let mut members: Vec<_> =
        pipeline.ray_groups.iter().flat_map(|it| it.entries.clone()).collect();
    members.sort_unstable();
    members.dedup();
    let groups = pipeline.ray_groups.iter().map(|group| {
        let place = |wanted: &dyn Fn(Stage) -> bool| {
            let is_wanted = |at: &usize| {
                group.entries.contains(at) && wanted(pipeline.entries[*at].first().stage)
            };
            option(members.iter().position(is_wanted).map(|at| number(at as u32)))
        };
        let hits = [Stage::ClosestHit, Stage::AnyHit, Stage::Intersection]
            .map(|it| place(&|stage| stage == it));
        let general = place(&|_| group.table != Table::Hit);
        quote!([#general, #(#hits),*])
    });
    let stages = members.iter().map(|&at| stage(api, &pipeline.entries[at]));
    quote!((Rays #name [#(#stages)*] [#(#groups),*]))
}
