//! Which module defines each type, and under which name.
//!
//! Invariant: a type has its HLSL name in a module only if no other layout of it is visible there,
//! so a new use of a struct can break the user's build but never change the bytes of a name.

use super::{Definition, Home, Reference, Referent, Role, Ty, TypeId, Types};
use crate::input::Program;
use crate::names::{bare, snake_name, split_namespaces, type_name};
use std::collections::BTreeMap;

/// A type in the module of a program or header, which defines it or re-exports it.
pub(crate) struct Place {
    /// That module and the type's namespaces.
    pub module: Vec<String>,
    pub name: String,
    /// A program that uses it, whose options apply.
    pub program: usize,
}

pub(crate) struct Places {
    /// For each type, the header that defines it for all programs.
    shared: Vec<Option<Vec<String>>>,
    pub by_module: BTreeMap<Vec<String>, BTreeMap<TypeId, Place>>,
    /// What the addresses and handles in the module of each program or header refer to.
    referents: BTreeMap<Vec<String>, BTreeMap<Reference, Referent>>,
}

impl Places {
    pub(crate) fn new(types: &Types, programs: &[Program]) -> Self {
        let shared = shared_types(types);
        let mut by_module = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (id, definition) in types.definitions.iter().enumerate() {
            let users = definition.users.iter().map(|&user| (&programs[user].path, user));
            for (path, program) in
                users.chain(shared[id].iter().map(|path| (path, definition.users[0])))
            {
                let (namespaces, name) = split_namespaces(&definition.name);
                let module = path.iter().cloned().chain(namespaces.into_iter().map(snake_name));
                let place = Place { module: module.collect(), name: type_name(name), program };
                by_module.entry(path.clone()).or_default().insert(id, place);
            }
        }
        let has_every_layout = programs.iter().all(Program::is_header);
        by_module.values_mut().for_each(|places| tell_apart(types, places, has_every_layout));
        let referents = referents(types, programs, &shared);
        Self { shared, by_module, referents }
    }

    /// What an address or handle refers to in the program or header at `home`, if that has a layout.
    pub(crate) fn referent(&self, reference: &Ty, home: &[String]) -> Option<&Referent> {
        self.referents.get(home)?.get(&reference.reference()?)
    }

    /// The header that defines the type for all programs.
    pub(crate) fn header(&self, id: TypeId) -> Option<&[String]> {
        self.shared[id].as_deref()
    }

    /// The type as the program or header at `home` sees it.
    pub(crate) fn get(&self, id: TypeId, home: &[String]) -> &Place {
        let visible = self.by_module.get(home).and_then(|places| places.get(&id));
        visible.unwrap_or_else(|| &self.by_module[self.header(id).unwrap_or(home)][&id])
    }
}

fn referents(
    types: &Types,
    programs: &[Program],
    shared: &[Option<Vec<String>>],
) -> BTreeMap<Vec<String>, BTreeMap<Reference, Referent>> {
    let mut all = BTreeMap::<_, BTreeMap<_, _>>::new();
    let mut add = |home: &Vec<String>, key: &(usize, Reference)| {
        let known = types.referents.get(key).map(|referent| (key.1.clone(), referent.clone()));
        all.entry(home.clone()).or_default().extend(known);
    };
    types.referents.keys().for_each(|key| add(&programs[key.0].path, key));
    for (definition, header) in types.definitions.iter().zip(shared) {
        for (header, reference) in header.iter().cycle().zip(references(definition)) {
            add(header, &(definition.users[0], reference));
        }
    }
    all
}

fn references(definition: &Definition) -> impl Iterator<Item = Reference> {
    definition.members().filter_map(|field| field.ty.reference())
}

/// Whether all that a type holds or refers to is shared, and the same for all its users.
fn has_shared_parts(
    types: &Types,
    definition: &Definition,
    shared: &[Option<Vec<String>>],
) -> bool {
    let is_shared = |ty: &Ty| ty.definition().is_none_or(|part| shared[part].is_some());
    let refers_alike = |reference: Reference| {
        let of = |user: usize| types.referents.get(&(user, reference.clone()));
        let first = of(definition.users[0]);
        definition.users.iter().all(|&user| of(user) == first)
            && first.and_then(|it| it.argument.as_ref()).is_none_or(is_shared)
    };
    definition.members().all(|field| is_shared(&field.ty))
        && references(definition).all(refers_alike)
}

/// A header's type is shared unless macros or options give it other fields in some program.
fn shared_types(types: &Types) -> Vec<Option<Vec<String>>> {
    let kind = |role: Role| role.max(Role::Record);
    let mut shared: Vec<Option<Vec<String>>> = Vec::new();
    for definition in &types.definitions {
        let namesakes = &types.by_name[&(definition.home.clone(), definition.name.clone())];
        let mut rivals = namesakes.iter().map(|&id| &types.definitions[id]);
        let is_one = rivals.all(|rival| {
            rival.family == definition.family || kind(rival.role) != kind(definition.role)
        });
        shared.push(match &definition.home {
            Home::Header(path) if is_one => Some(path.clone()),
            _ => None,
        });
    }
    // A type can refer to a later one.
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (id, definition) in types.definitions.iter().enumerate() {
            if shared[id].is_some() && !has_shared_parts(types, definition, &shared) {
                (shared[id], has_changed) = (None, true);
            }
        }
    }
    shared
}

/// Adds the role, and then a number, to the names of types that have one name in HLSL. Where
/// every layout is generated, no use can add one, so that of storage buffers keeps the name.
fn tell_apart(types: &Types, places: &mut BTreeMap<TypeId, Place>, has_every_layout: bool) {
    let mut namesakes = BTreeMap::<&str, Vec<TypeId>>::new();
    for &id in places.keys() {
        namesakes.entry(&types.definitions[id].name).or_default().push(id);
    }
    let role = |id: TypeId| types.definitions[id].role;
    for ids in namesakes.values().filter(|ids| ids.len() > 1) {
        // What only tests need takes no name from the program.
        let count = |most: Role| ids.iter().filter(|&&id| role(id) <= most).count();
        let yields = |&&id: &&TypeId| count(role(id).max(Role::Vertex)) > 1;
        for &id in ids.iter().filter(yields) {
            let rivals = || ids.iter().filter(|&&other| role(other) == role(id));
            let number = match rivals().count() {
                1 => String::new(),
                _ => rivals().filter(|&&other| other <= id).count().to_string(),
            };
            let keeps_name = has_every_layout && role(id) == Role::Storage && number.is_empty();
            if let Some(place) = places.get_mut(&id).filter(|_| !keeps_name) {
                place.name = format!("{}{:?}{number}", bare(&place.name), role(id));
            }
        }
    }
}
