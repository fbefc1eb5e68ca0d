//! Reads the `//!` and `//~` comments of a case.
//!
//! Invariant: a word that is not understood is an error, so a misspelt expectation cannot pass.

use crate::{Draw, Error, Job, Result, Sampler, Scene, Texture, fail};
use ash::vk::{CompareOp, DescriptorType, PrimitiveTopology, SamplerAddressMode};
use compiler_core::Severity;
use std::collections::BTreeMap;
use std::str::SplitWhitespace;

#[derive(Default)]
pub(super) struct Script {
    pub flags: Vec<String>,
    pub variants: Vec<Vec<String>>,
    pub patterns: Vec<Pattern>,
    pub diagnostics: Vec<Expected>,
    /// The line and text of each report of the sanitizer.
    pub faults: Vec<(u32, String)>,
    /// What the rendered messages must contain.
    pub texts: Vec<String>,
    pub no_other_warnings: bool,
    /// The text of the values for each name.
    pub inputs: BTreeMap<String, String>,
    pub outputs: BTreeMap<String, String>,
    /// All of the job but its data.
    pub job: Job,
    pub is_refused_by_wgpu: bool,
    validate: bool,
}

/// Text that so many lines of the assembly have, or at least one.
pub(super) struct Pattern {
    pub text: String,
    pub count: Option<usize>,
}

impl Pattern {
    pub(super) fn matches(&self, line: &str) -> bool {
        self.text.split('*').try_fold(line, |rest, part| Some(rest.split_once(part)?.1)).is_some()
    }
}

pub(super) struct Expected {
    pub line: u32,
    pub severity: Severity,
    pub text: String,
}

impl Script {
    pub(super) fn parse(source: &str) -> Result<Self> {
        let mut script = Self::default();
        for (line, text) in (1..).zip(source.lines()) {
            let mut marks = text.split("//~").skip(1);
            match text.trim_start().strip_prefix("//!") {
                Some(directive) => script.add_directive(directive),
                None => marks.try_for_each(|mark| script.add_diagnostic(line, mark)),
            }
            .map_err(|cause| Error(format!("line {line}: {}", cause.0)))?;
        }
        let checks = script.patterns.len() + script.diagnostics.len() + script.texts.len();
        if checks + script.faults.len() == 0 && script.outputs.is_empty() && !script.validate {
            fail!("the test expects nothing: add `expect`, `contains`, `validate` or `//~ error`");
        }
        Ok(script)
    }

    fn add_diagnostic(&mut self, line: u32, mark: &str) -> Result<()> {
        let rest = mark.trim_start_matches('^');
        let line = line.saturating_sub((mark.len() - rest.len()) as u32);
        let (kind, text) = rest.split_once(':').unwrap_or((rest, ""));
        let severity = match kind.trim() {
            "error" => Severity::Error,
            "warning" => Severity::Warning,
            "fault" => {
                self.faults.push((line, text.trim().into()));
                return Ok(());
            }
            other => fail!("`{other}` is not `error`, `warning` or `fault`"),
        };
        self.no_other_warnings |= severity == Severity::Warning;
        self.diagnostics.push(Expected { line, severity, text: text.trim().into() });
        Ok(())
    }

    fn add_directive(&mut self, directive: &str) -> Result<()> {
        // A name may hold `::`, so only a colon before a space ends the head.
        let (head, text) =
            directive.split_once(": ").unwrap_or((directive.trim_end_matches(':'), ""));
        let (verb, name) = head.trim().split_once(' ').unwrap_or((head.trim(), ""));
        let (text, words) = (text.trim(), text.split_whitespace());
        let pattern = |count| Pattern { text: text.into(), count };
        let append = |all: &mut BTreeMap<String, String>| {
            let name = if name == "SV_Target" { "SV_Target0" } else { name };
            all.entry(name.into()).or_default().extend([text, " "]);
        };
        match (verb, name) {
            ("case", _) => {}
            ("validate", "") => self.validate = true,
            ("wgpu", "") if text == "refused" => self.is_refused_by_wgpu = true,
            ("flags", "") => self.flags.extend(words.map(String::from)),
            ("variant", "") => self.variants.push(words.map(String::from).collect()),
            ("contains", "") => self.patterns.push(pattern(None)),
            ("lacks", "") => self.patterns.push(pattern(Some(0))),
            ("count", _) => self.patterns.push(pattern(Some(name.parse()?))),
            ("message", "") => self.texts.push(text.into()),
            ("warnings", "") if text == "none" => {
                (self.no_other_warnings, self.validate) = (true, true)
            }
            ("set", _) => append(&mut self.inputs),
            ("expect", _) if !text.is_empty() => append(&mut self.outputs),
            ("texture", _) => _ = self.job.textures.insert(name.into(), texture(words)?),
            ("sampler", _) => _ = self.job.samplers.insert(name.into(), sampler(words)?),
            ("scene", _) => _ = self.job.scenes.insert(name.into(), scene(words)?),
            ("bind", _) => _ = self.job.kinds.insert(name.into(), descriptor_type(text)?),
            ("dispatch", "") => self.job.groups = triple(words)?,
            ("draw", "") => self.job.draw = draw(words)?,
            ("target", "") => self.job.target = texture(words)?,
            _ => fail!("`{}` is no directive; see tests/README.md", directive.trim()),
        }
        Ok(())
    }
}

fn number(word: Option<&str>) -> Result<u32> {
    let word = word.ok_or("a number is missing")?;
    Ok(word.parse().map_err(|_| format!("`{word}` is not understood"))?)
}

fn triple<'a>(words: impl Iterator<Item = &'a str>) -> Result<[u32; 3]> {
    let mut triple = [1; 3];
    for (at, word) in words.enumerate() {
        *triple.get_mut(at).ok_or("there are more than three numbers")? = number(Some(word))?;
    }
    Ok(triple)
}

fn texture(mut words: SplitWhitespace) -> Result<Texture> {
    let mut texture = Texture::default();
    while let Some(word) = words.next() {
        match word {
            "mips" => texture.mips = number(words.next())?,
            "layers" => texture.layers = number(words.next())?,
            "samples" => texture.samples = Some(number(words.next())?),
            _ if word.starts_with(char::is_numeric) => texture.size = triple(word.split('x'))?,
            _ => texture.format = Some(word.into()),
        }
    }
    Ok(texture)
}

fn sampler(words: SplitWhitespace) -> Result<Sampler> {
    let mut sampler = Sampler::default();
    for word in words {
        match word {
            "nearest" | "linear" => sampler.linear = word == "linear",
            "clamp" => sampler.address = SamplerAddressMode::CLAMP_TO_EDGE,
            "repeat" => sampler.address = SamplerAddressMode::REPEAT,
            "mirror" => sampler.address = SamplerAddressMode::MIRRORED_REPEAT,
            "border" => sampler.address = SamplerAddressMode::CLAMP_TO_BORDER,
            "less" => sampler.compare = Some(CompareOp::LESS),
            "less_equal" => sampler.compare = Some(CompareOp::LESS_OR_EQUAL),
            "equal" => sampler.compare = Some(CompareOp::EQUAL),
            "greater" => sampler.compare = Some(CompareOp::GREATER),
            "greater_equal" => sampler.compare = Some(CompareOp::GREATER_OR_EQUAL),
            _ => fail!("`{word}` says nothing about a sampler"),
        }
    }
    Ok(sampler)
}

fn scene(words: SplitWhitespace) -> Result<Scene> {
    let mut scene = Scene::default();
    for word in words {
        match word {
            "boxes" => scene.boxes = true,
            "transparent" => scene.transparent = true,
            _ => fail!("`{word}` says nothing about a scene"),
        }
    }
    Ok(scene)
}

fn descriptor_type(word: &str) -> Result<DescriptorType> {
    Ok(match word {
        "uniform_buffer" => DescriptorType::UNIFORM_BUFFER,
        "storage_buffer" => DescriptorType::STORAGE_BUFFER,
        "sampled_image" => DescriptorType::SAMPLED_IMAGE,
        "storage_image" => DescriptorType::STORAGE_IMAGE,
        "uniform_texel_buffer" => DescriptorType::UNIFORM_TEXEL_BUFFER,
        "storage_texel_buffer" => DescriptorType::STORAGE_TEXEL_BUFFER,
        _ => fail!("`{word}` is no kind of descriptor"),
    })
}

fn draw(mut words: SplitWhitespace) -> Result<Draw> {
    let mut draw = Draw::default();
    while let Some(word) = words.next() {
        match word {
            "instances" => draw.instances = number(words.next())?,
            "first_vertex" => draw.first_vertex = number(words.next())?,
            "first_instance" => draw.first_instance = number(words.next())?,
            "patches" => draw.patch_size = number(words.next())?,
            "points" => draw.topology = PrimitiveTopology::POINT_LIST,
            "lines" => draw.topology = PrimitiveTopology::LINE_LIST,
            "strip" => draw.topology = PrimitiveTopology::TRIANGLE_STRIP,
            _ => draw.vertices = number(Some(word))?,
        }
    }
    Ok(draw)
}
