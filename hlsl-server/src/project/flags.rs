//! Options from a file of DXC's flags, for shaders that cargo does not build.
//!
//! Invariant: a line that names a shader is for that alone. All others are for every file below the folder.

use super::{Project, Shader};
use crate::documents::read_file;
use compiler_core::{Options, Reader, Target};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub(super) const FILE: &str = "hlsl_flags.txt";

/// By folder, the options of all its shaders.
pub(super) struct Flags(BTreeMap<PathBuf, Options>);

/// DXC's, but with a Vulkan that has all which Direct3D does.
fn defaults() -> Options {
    let mut options = Options::dxc();
    options.target = Target::Vulkan1_3;
    options
}

impl Flags {
    /// The options of a file that no line names, and where their paths start.
    pub(super) fn of<'a>(&'a self, file: &'a Path) -> (&'a Path, Options, Reader) {
        let nearest =
            file.ancestors().find_map(|folder| Some((folder, self.0.get(folder)?.clone())));
        let (root, options) =
            nearest.unwrap_or_else(|| (file.parent().unwrap_or(file), defaults()));
        (root, options, Reader::CommandLine)
    }
}

impl Project {
    pub(super) fn add_flag_files(&mut self, files: &BTreeSet<PathBuf>) -> Flags {
        let folders: BTreeSet<_> = files.iter().flat_map(|file| file.ancestors().skip(1)).collect();
        let texts = folders.into_iter().filter_map(|folder| {
            Some((folder, compiler_core::editor::decoded(read_file(&folder.join(FILE)).ok()?)?))
        });
        Flags(
            texts
                .map(|(folder, text)| (folder.into(), self.add_flag_file(folder, &text)))
                .collect(),
        )
    }

    fn add_flag_file(&mut self, folder: &Path, text: &str) -> Options {
        let (mut common, mut own) = (String::new(), Vec::new());
        let mut read = |number: usize, flags: &str| {
            let place = format!("{}:{number}", folder.join(FILE).display());
            hlslc::read_flags(defaults(), FILE, flags)
                .map_err(|problem| self.problems.insert(format!("{place}: {problem}")))
                .ok()
        };
        for (number, line) in
            (1..).zip(text.lines()).filter(|it| !it.1.trim_start().starts_with('#'))
        {
            match read(number, line) {
                Some((_, inputs)) if inputs.is_empty() => common += &format!("{line}\n"),
                Some(_) => own.push((number, line)),
                None => {}
            }
        }
        let commands: Vec<_> = own
            .into_iter()
            .filter_map(|(number, line)| read(number, &format!("{common}{line}")))
            .collect();
        let common = read(1, &common).map_or_else(defaults, |it| it.0);
        for (options, inputs) in commands {
            self.shaders.extend(inputs.iter().flat_map(|input| {
                Shader::of_file(input, folder, options.clone(), Reader::CommandLine, false)
            }));
        }
        common
    }
}
