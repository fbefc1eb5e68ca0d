//! Compiles the files of one call, and generates its items.
//!
//! Invariant: it compiles as `build.rs` does, through the same driver.

use crate::cache::CACHE;
use compiler_core::stored::Stored;
use compiler_core::{Batch, Checks, DiskFiles, EntryPoints, Message};
use include_hlsl_bindgen::{
    Bindings, Generated, Options, Source, ident, snake_name, spirv_expression,
};
use include_hlsl_driver::call::{Form, Settings};
use include_hlsl_driver::error::{Error, Messages};
use include_hlsl_driver::libraries::{self, Graph, VARIABLES};
use include_hlsl_driver::plan::{Part, Planned, compile_all};
use include_hlsl_driver::recipe::Recipe;
use include_hlsl_driver::sources::{Shared, Sources, hash};
use include_hlsl_driver::unit::{Shader, has_extension};
use include_hlsl_driver::{jobs, link};
use proc_macro2::TokenStream;
use quote::quote;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

const LIBRARY_ADVICE: &str = "depend on it, and put `shader_build::Libraries::new().import();` into the `build.rs` of this crate";

/// The result of a macro, or its errors.
pub(crate) type Outcome<T> = Result<T, Vec<Message>>;

/// What the calls in one process share. An editor's process lasts long.
static SHARED: LazyLock<Arc<Shared>> = LazyLock::new(|| Shared::new(Batch::keeping(40 << 20)));

#[derive(Clone)]
pub(crate) struct Output {
    /// For [`Form::Words`], they define `WORDS`.
    pub items: String,
    pub files: Vec<PathBuf>,
    pub warnings: Vec<Message>,
}

compiler_core::stored_structs!(Output { items, files, warnings });

struct Call<'a> {
    settings: &'a Settings,
    sources: &'a Sources,
    graph: Graph,
    /// Tells it from other calls.
    id: u64,
    warnings: Messages,
    files: BTreeSet<PathBuf>,
}

/// `text` is that of the call's arguments.
pub(crate) fn produce(
    parts: &[Part],
    settings: &Settings,
    form: Form,
    text: &str,
) -> Outcome<Output> {
    if form == Form::Reflected && !cfg!(feature = "reflect") {
        return Err(vec![Message::error(
            "`include_spirv!` needs the feature `reflect` of include-hlsl",
        )]);
    }
    let sources = Sources::sharing(&std::env::current_dir().unwrap_or_default(), SHARED.clone());
    let graph = graph();
    let compile = || compile(parts, settings, form, text, &sources, graph.clone());
    let Some(cache) = &*CACHE else { return compile() };
    let paths =
        |paths: &mut dyn Iterator<Item = &PathBuf>| Vec::from_iter(paths.cloned()).to_bytes();
    let call =
        [vec![form as u8], text.to_owned().to_bytes(), paths(&mut parts.iter().map(|it| &it.path))]
            .concat();
    // The text decides all else, except where its paths lead.
    let request = [
        call.clone(),
        parts.to_vec().to_bytes(),
        settings.options.compiler.to_bytes(),
        paths(&mut settings.headers.iter().map(|it| &it.0).chain([&sources.root])),
        graph.to_bytes(),
    ]
    .concat();
    match cache.read(&call, &request, &sources) {
        Some(known) => Ok(known),
        None => compile().inspect(|output| cache.write(&call, &request, &sources, output)),
    }
}

fn compile(
    parts: &[Part],
    settings: &Settings,
    form: Form,
    text: &str,
    sources: &Sources,
    graph: Graph,
) -> Outcome<Output> {
    let (id, warnings, files) = (hash(text.as_bytes()), Messages::default(), BTreeSet::new());
    let mut call = Call { settings, sources, graph, id, warnings, files };
    let mut items = TokenStream::new();
    for (condition, mut options) in builds(settings) {
        options.compiler.libraries = call.graph.for_compiler(&call.sources.root);
        options.compiler.libraries.advice = Some(LIBRARY_ADVICE.into());
        let program = call.program(parts, options, form)?;
        items.extend([
            condition,
            if form == Form::Words { words(&program)? } else { call.bindings(&program)? },
        ]);
    }
    items.extend((form != Form::Words).then(|| call.namesake_check()));
    Ok(Output {
        items: items.to_string(),
        files: Vec::from_iter(call.files),
        warnings: call.warnings.list,
    })
}

/// The libraries that the crate's build script has told of.
fn graph() -> Graph {
    let read = |variable| Graph::from_bytes(&std::fs::read(std::env::var_os(variable)?).ok()?);
    VARIABLES.into_iter().find_map(read).unwrap_or_default()
}

/// The options of each compilation, after the attribute that chooses its result.
fn builds(settings: &Settings) -> Vec<(TokenStream, Options)> {
    let given = settings.options.clone();
    if !settings.checks_in_debug {
        return vec![(TokenStream::new(), given)];
    }
    let mut checked = given.clone();
    checked.compiler.checks = Checks::On;
    vec![
        (quote!(#[cfg(not(debug_assertions))]), given),
        (quote!(#[cfg(debug_assertions)]), checked),
    ]
}

impl Call<'_> {
    fn compile(&self, program: Result<Planned, Error>) -> Outcome<Planned> {
        let mut plan = [program.map_err(Error::into_messages)?];
        let sources = self.sources;
        compile_all(&mut plan, &mut |units| {
            let threads = if units.len() > 1 { jobs::cores() } else { 1 };
            jobs::map(units, threads, jobs::share_freely, &|unit| unit.compile(sources))
        });
        let [program] = plan;
        Ok(program)
    }

    /// Takes the messages and the files of a program.
    fn accept(&mut self, program: Planned) -> Outcome<Planned> {
        let mut errors = Messages::default();
        link::report(&program.compiled(), &mut errors, &mut self.warnings);
        self.files.extend(program.files_read().into_iter().map(PathBuf::from));
        errors.check().map(|()| program).map_err(Error::into_messages)
    }

    /// A file without an entry point is a header, unless it is named as a shader is.
    fn program(&mut self, parts: &[Part], options: Options, form: Form) -> Outcome<Planned> {
        let (module, axes) = (vec![self.settings.name.clone()], self.settings.axes.clone());
        let program = self.compile(Planned::new(
            module.clone(),
            parts.into(),
            axes.clone(),
            options.clone(),
        ))?;
        let is_no_shader =
            program.outcomes.iter().all(|it| it.shaders.is_empty() && !it.is_broken_shader);
        let wants_no_entry = form == Form::Module
            && axes.is_empty()
            && options.compiler.entry_points == EntryPoints::Discover;
        match parts {
            [Part { path, text: None, entries, .. }]
                if is_no_shader
                    && wants_no_entry
                    && entries.is_empty()
                    && !has_extension(path, "hlsl") =>
            {
                self.accept(self.compile(Planned::header(module, path, options))?)
            }
            _ => self.accept(program),
        }
    }

    fn bindings(&mut self, planned: &Planned) -> Outcome<TokenStream> {
        let recipe = planned
            .options
            .needs_recipe()
            .then(|| Recipe::new(planned, &self.sources.root).to_bytes());
        let (mut program, id) = (planned.for_generator(&mut Shader::code), self.id);
        let names =
            planned.variants.parts.iter().map(|part| part.path.file_name().unwrap_or_default());
        let names: Vec<_> = names.map(|name| format!("`{}`", name.to_string_lossy())).collect();
        program
            .visibility(self.settings.visibility.clone())
            .doc(&format!("The bindings of {}.", names.join(" and ")));
        program.extra(quote!(#[doc(hidden)] pub const __CALL: u64 = #id;));
        recipe.iter().for_each(|recipe| _ = program.recipe(Source::Literal(recipe)));

        let (mut bindings, plan) = (Bindings::new(), std::slice::from_ref(planned));
        self.graph.import(bindings.program(program), plan, self.sources);
        for (path, module) in &self.settings.headers {
            self.import(&mut bindings, (path, module), planned)?;
        }
        generate(&bindings).map(|generated| generated.rust)
    }

    /// Finds what a call for the header alone has generated, by generating the same.
    fn import(
        &mut self,
        bindings: &mut Bindings,
        (path, module): (&Path, &str),
        user: &Planned,
    ) -> Outcome<()> {
        const STAND_IN: &str = "header";
        let canonical = self.sources.canonical(path);
        if user.files_read().into_iter().all(|file| self.sources.canonical(file) != canonical) {
            let text = format!(
                "the option `headers` has `{}`, which the shader does not include",
                path.display()
            );
            return Err(vec![Message::error(text)]);
        }
        let header = self.accept(self.compile(Planned::header(
            vec![STAND_IN.into()],
            path,
            user.options.clone(),
        ))?)?;
        let mut exports = generate(
            Bindings::new().program(header.for_generator(&mut Shader::code)).allow_unmatched(),
        )?
        .exports;
        for export in &mut exports {
            export.file = self.sources.canonical(&export.file);
            export.path = export.path.replacen(STAND_IN, module, 1);
            // Whether there is one depends on the other call's `math`.
            export.has_init = false;
        }
        libraries::import(bindings, &exports, std::slice::from_ref(user), self.sources);
        Ok(())
    }

    /// Where two calls make modules of one name, rustc keeps the first, and the second says what to do.
    fn namesake_check(&self) -> TokenStream {
        let (name, id) = (snake_name(&self.settings.name), self.id);
        let text = format!(
            "another shader here is also the module `{name}`: add `name = other_name` to one of the two calls"
        );
        let name = ident(&name);
        quote!(
            const _: () = ::core::assert!(#name::__CALL == #id, #text);
        )
    }
}

fn generate(bindings: &Bindings) -> Outcome<Generated<TokenStream>> {
    bindings
        .generate()
        .map_err(|errors| errors.into_iter().map(|error| error.quoting(&DiskFiles)).collect())
}

fn words(program: &Planned) -> Outcome<TokenStream> {
    let shaders: Vec<_> = program.outcomes.iter().flat_map(|outcome| &outcome.shaders).collect();
    if shaders.iter().any(|shader| shader.wgsl.is_some()) {
        let error = Message::error("a shader for wgpu is WGSL, not SPIR-V");
        return Err(vec![
            error.help("use `include_hlsl!`, and the `WGSL` of the entry point's module"),
        ]);
    } else if let [shader] = shaders[..] {
        let words = spirv_expression(&shader.spirv.0);
        return Ok(quote!(const WORDS: &[u32] = #words;));
    }
    let entries = shaders.iter().flat_map(|shader| &shader.interface.entry_points);
    let choices: Vec<_> = entries.map(|entry| format!("`entry = {}`", entry.name)).collect();
    let error = Message::error("the shader has several entry points");
    Err(vec![error.help(format!("add {}", choices.join(" or ")))])
}
