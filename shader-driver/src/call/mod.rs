//! What the arguments of a macro call ask for. The macro and the language server both read them here.
//!
//! Invariant: it asks nothing of rustc, so its caller says where the call stands.

mod arguments;
mod locate;
mod settings;

pub use arguments::Arguments;
pub use locate::Bases;
pub use settings::Settings;

use crate::plan::Part;
use compiler_core::settings::{Entry, Field};
use compiler_core::{EntryPoints, Message, Reader};
use include_hlsl_bindgen::Options;
use proc_macro2::TokenStream;
use std::path::Path;

/// Which macro is expanded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// `include_hlsl!`
    Module,
    /// `include_hlsl_spirv!`
    Words,
    /// `include_spirv!`
    Reflected,
}

pub fn text(message: &Message) -> String {
    message.render_without_severity(Reader::Macro)
}

impl Arguments {
    /// What the options set, and the errors in them. The last file names the module.
    pub fn settings(
        &self,
        form: Form,
        caller: Option<&Path>,
        manifest: &Path,
    ) -> (Settings, Vec<syn::Error>) {
        let literal = self.files.last().map_or("", |file| &file.key.source);
        let mut settings = Settings {
            bases: Bases::new(caller, manifest, literal),
            name: Path::new(literal).file_stem().unwrap_or_default().to_string_lossy().into(),
            visibility: TokenStream::new(),
            options: Options::default(),
            checks_in_debug: false,
            axes: Vec::new(),
            source: None,
            headers: Vec::new(),
        };
        let invalid = (0..self.entries.len())
            .filter_map(|at| settings.apply(&self.entries[..=at], form).err());
        let errors = invalid.map(|invalid| self.error(invalid)).collect();
        (settings, errors)
    }
}

/// The files to compile. `inline` makes the one of a shader whose text is in the call.
pub fn parts(
    arguments: &Arguments,
    settings: &Settings,
    form: Form,
    inline: &dyn Fn(&str) -> Part,
) -> Result<Vec<Part>, Vec<Message>> {
    let refusal = |text: &str, help: &str| Err(vec![Message::error(text).help(help)]);
    match (&settings.source, &arguments.files[..]) {
        (Some(_), [_, ..]) => refusal("the shader has both a path and a `source`", "leave one out"),
        (Some(_), []) if settings.name.is_empty() && form == Form::Module => refusal(
            "a shader without a file has no name",
            "give its module one, as in `name = tint`",
        ),
        (Some(text), []) => Ok(vec![inline(text)]),
        (None, [_, _, ..])
            if matches!(settings.options.compiler.entry_points, EntryPoints::Named(_)) =>
        {
            refusal(
                "`entry` does not say which file it means",
                "write `[\"a.hlsl\" = { main = vertex }, \"b.hlsl\"]`",
            )
        }
        (None, files) => files
            .iter()
            .map(|file| part(file, settings, form).map_err(|error| vec![*error]))
            .collect(),
    }
}

fn part(file: &Entry, settings: &Settings, form: Form) -> Result<Part, Box<Message>> {
    let mut entries = EntryPoints::Discover;
    if file.value.is_some() {
        entries.set(file).map_err(|invalid| Message::error(invalid.text))?;
    }
    let entries = if let EntryPoints::Named(named) = entries { named } else { Vec::new() };
    Ok(Part {
        entries,
        is_spirv: form == Form::Reflected,
        ..Part::whole(settings.bases.find(&file.key.source)?)
    })
}
