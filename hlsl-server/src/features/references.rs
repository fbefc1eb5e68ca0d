//! Every place that names one thing, in all the shaders that can see it.
//!
//! Invariant: a place that a shader has resolved counts by its meaning. One that none has, as in a dead
//! branch, counts only if nothing else of that name is around.

use super::Query;
use super::definition::item_around;
use crate::project::Context;
use crate::words::{self, Kind, expects_attribute, expects_semantic, follows_dot, may_be_swizzle};
use crate::workspace::{Analyzed, Workspace};
use compiler_core::Referent;
use compiler_core::editor::{Description, ItemKind, Place};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// A file, and the byte at which a name starts.
pub(super) type Site = (PathBuf, usize);

/// What one shader takes a name for.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Meaning {
    /// `None` for what the language or an option declares.
    declared: Option<Site>,
    is_pasted: bool,
    /// The number of the shader.
    analysis: usize,
}

pub(super) struct Search {
    pub name: String,
    pub referent: Referent,
    pub described: Option<Description>,
    pub declarations: BTreeSet<Site>,
    pub sites: BTreeSet<Site>,
    /// The shaders that were analyzed, each with its shape.
    pub analyzed: Vec<(Context, Vec<[u32; 2]>)>,
    /// Why the sites may not be all that there are, or are not this thing's alone.
    pub doubts: Vec<(Site, &'static str)>,
    meanings: BTreeMap<Site, BTreeSet<Meaning>>,
    read: BTreeSet<PathBuf>,
    /// The function or the struct around the declaration.
    owner: Option<Range<usize>>,
}

fn has_word(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(at, _)| {
        !text[..at].ends_with(words::is_in_name)
            && !text[at + word.len()..].starts_with(words::is_in_name)
    })
}

impl Search {
    /// For the name at the query's position, within that file's own shader.
    pub(super) fn start(query: &mut Query) -> Option<Self> {
        let ((analyzed, file), words) =
            (query.workspace.seen(&query.path)?, words::split(&query.text));
        let (index, at) = (&analyzed.index, words::name_at(&words, query.at)?);
        let declared = *super::definition::declarations(index, file, &words, at).first()?;
        let own = index
            .names_at(declared.file, declared.start)
            .iter()
            .chain(index.names_at(file, words[at].start))
            .find(|it| it.declared == Some(declared))?;
        let outline = index.outline(declared.file);
        let owner = match own.referent {
            Referent::Field => {
                outline.iter().find(|it| it.extent.bytes().contains(&declared.start))
            }
            Referent::Local | Referent::Parameter | Referent::Constant | Referent::Global => {
                item_around(&outline, declared.start)
                    .filter(|it| matches!(it.kind, ItemKind::Function | ItemKind::Macro))
            }
            _ => None,
        };
        let (sites, analyzed_so_far, doubts, meanings, read) = Default::default();
        let mut search = Self {
            name: words[at].text.into(),
            referent: own.referent,
            described: index.describe(own),
            declarations: [(analyzed.paths[declared.file].clone()?, declared.start)].into(),
            owner: owner.map(|it| it.extent.bytes()),
            sites,
            analyzed: analyzed_so_far,
            doubts,
            meanings,
            read,
        };
        search.add(&analyzed);
        Some(search)
    }

    fn is_local(&self) -> bool {
        self.owner.is_some() && self.referent != Referent::Field
    }

    fn add(&mut self, analyzed: &Analyzed) {
        let index = &analyzed.index;
        let site = |place: Place| Some((analyzed.paths[place.file].clone()?, place.start));
        let is_named = |place: Place| index.text_at(place) == self.name;
        for name in index
            .names()
            .iter()
            .filter(|it| is_named(it.place) || it.declared.is_some_and(is_named))
        {
            let meaning = Meaning {
                declared: name.declared.and_then(site),
                is_pasted: name.is_pasted,
                analysis: self.analyzed.len(),
            };
            site(name.place).into_iter().for_each(|site| {
                _ = self.meanings.entry(site).or_default().insert(meaning.clone())
            });
        }
        self.read.extend(analyzed.paths.iter().flatten().cloned());
        self.analyzed.push((analyzed.context.clone(), index.shape()));
        // A place that has this meaning in one shader and another in the next ties the two together.
        loop {
            let is_own = |meanings: &BTreeSet<Meaning>| {
                meanings
                    .iter()
                    .any(|it| it.declared.as_ref().is_some_and(|it| self.declarations.contains(it)))
            };
            self.sites =
                self.meanings.iter().filter(|it| is_own(it.1)).map(|it| it.0.clone()).collect();
            let tied: Vec<_> = self
                .sites
                .iter()
                .flat_map(|it| &self.meanings[it])
                .filter_map(|it| it.declared.clone())
                .collect();
            if tied.into_iter().filter(|it| self.declarations.insert(it.clone())).count() == 0 {
                return;
            }
        }
    }

    /// Adds the other shaders that read a site, and have one of the names in a file that none has read yet.
    pub(super) fn widen(&mut self, workspace: &Workspace, new_name: Option<&str>) {
        let (project, own) = (&workspace.project, self.analyzed[0].0.clone());
        own.neighbours()
            .iter()
            .for_each(|(_, other)| self.add(&Analyzed::new(other, &workspace.documents)));
        let is_named = |file: &&PathBuf| {
            Some(workspace.documents.text(file)).is_some_and(|text| {
                has_word(&text, &self.name) || new_name.is_some_and(|it| has_word(&text, it))
            })
        };
        let named: Vec<_> = project
            .includes
            .files()
            .filter(|_| !self.is_local())
            .filter(is_named)
            .map(|it| (it, project.includes.includers(it)))
            .collect();
        let (mut tried, mut searched) = (BTreeSet::from([own.shader.id]), BTreeSet::new());
        while let Some(file) = self
            .sites
            .iter()
            .map(|it| it.0.clone())
            .find(|it| !self.is_local() && !searched.contains(it))
        {
            for shader in project
                .readers(&file)
                .iter()
                .filter(|it| project.is_shader(it) || !project.includes.is_included(&it.path))
            {
                let has_news = named.iter().any(|(file, includers)| {
                    !self.read.contains(*file)
                        && includers.as_ref().is_some_and(|it| it.contains(&shader.path))
                });
                let options = &shader.program.variants;
                if options
                    .options
                    .defines
                    .iter()
                    .map(|it| &it.0)
                    .chain(options.axes.iter().map(|it| &it.name))
                    .any(|it| *it == self.name)
                {
                    self.doubts.push(((shader.path.clone(), 0), "this shader's options define it"));
                }
                if has_news && tried.insert(shader.id) {
                    let first = Context::first(shader);
                    for context in [first.clone()]
                        .into_iter()
                        .chain(first.neighbours().into_iter().map(|it| it.1))
                    {
                        self.add(&Analyzed::new(&context, &workspace.documents));
                    }
                }
            }
            searched.insert(file);
        }
    }

    fn is_in_reach(&self, (file, at): (&Path, usize)) -> bool {
        self.owner.as_ref().is_some_and(|it| it.contains(&at))
            && self.declarations.iter().any(|it| it.0 == file)
    }

    /// Notes what makes the resolved sites doubtful, and decides on the places that no shader has resolved.
    pub(super) fn finish(&mut self, workspace: &Workspace) {
        for site in &self.sites {
            let meanings = &self.meanings[site];
            let has_two = |it: &Meaning| {
                meanings
                    .iter()
                    .any(|other| other.analysis == it.analysis && other.declared != it.declared)
            };
            let doubt = meanings.iter().find_map(|it| match it {
                Meaning { is_pasted: true, .. } => Some("a macro pastes the name together here"),
                Meaning { declared: None, .. } => {
                    Some("here it also names something that is declared in no file")
                }
                _ => (self.referent != Referent::Macro && has_two(it)).then_some(
                    "here it also names something else, in another instance or expansion",
                ),
            });
            self.doubts.extend(doubt.map(|it| (site.clone(), it)));
        }
        let (is_local, is_swizzle) = (self.is_local(), may_be_swizzle(&self.name));
        let (mut unresolved, mut is_ambiguous) = (Vec::new(), is_swizzle && !is_local);
        for file in &self.read {
            let text = workspace.documents.text(file);
            let words = if has_word(&text, &self.name) { words::split(&text) } else { Vec::new() };
            for (at, word) in words
                .iter()
                .enumerate()
                .filter(|it| it.1.kind == Kind::Name && it.1.text == self.name)
            {
                let (site, before, is_near) = (
                    (file.clone(), word.start),
                    &words[..at],
                    self.is_in_reach((file, word.start)),
                );
                let is_no_name = self.referent != Referent::Macro
                    && (expects_semantic(before) || expects_attribute(before));
                if self.sites.contains(&site)
                    || is_no_name
                    || matches!(word.directive, Some("include" | "pragma" | "error"))
                    || is_local && (!is_near || follows_dot(before))
                {
                    continue;
                }
                let could_be_it = if self.referent == Referent::Field {
                    follows_dot(before) || is_near
                } else {
                    !follows_dot(before) || self.referent == Referent::Function
                };
                is_ambiguous |= self.meanings.contains_key(&site);
                unresolved
                    .extend((!self.meanings.contains_key(&site)).then_some((site, could_be_it)));
            }
        }
        match is_ambiguous {
            false => self.sites.extend(unresolved.into_iter().map(|it| it.0)),
            true => self.doubts.extend(unresolved.into_iter().filter(|it| it.1).map(|it| {
                (it.0, "no shader compiles this mention, and other things have the name too")
            })),
        }
    }

    /// The sites, by file.
    pub(super) fn by_file(&self) -> BTreeMap<&Path, Vec<Range<usize>>> {
        let mut files = BTreeMap::<_, Vec<_>>::new();
        self.sites.iter().for_each(|(file, at)| {
            files.entry(file.as_path()).or_default().push(*at..at + self.name.len())
        });
        files
    }
}

fn locations(query: &Query, search: &Search) -> Vec<Value> {
    let wants_declarations = query.params["context"]["includeDeclaration"] != false;
    let in_file = |(file, sites): (&Path, Vec<Range<usize>>)| {
        let text = query.workspace.documents.text(file);
        let is_wanted = |it: &Range<usize>| {
            text.get(it.clone()) == Some(&search.name)
                && (wants_declarations || !search.declarations.contains(&(file.into(), it.start)))
        };
        let lines = query.lines(&text);
        sites
            .into_iter()
            .filter(is_wanted)
            .map(|bytes| query.location(file, &lines, bytes))
            .collect::<Vec<_>>()
    };
    search.by_file().into_iter().flat_map(in_file).collect()
}

pub(super) fn answer(query: &mut Query) -> Option<Value> {
    let mut search = Search::start(query)?;
    search.widen(query.workspace, None);
    search.finish(query.workspace);
    Some(json!(locations(query, &search)))
}

pub(super) fn highlights(query: &mut Query) -> Option<Value> {
    let mut search = Search::start(query)?;
    search.sites.retain(|it| it.0 == query.path);
    Some(locations(query, &search).iter().map(|it| json!({ "range": it["range"] })).collect())
}
