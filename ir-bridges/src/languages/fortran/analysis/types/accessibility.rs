//! Why an entity that exists cannot be named at some position, and which derived types a variable consists of.

use rustc_hash::FxHashSet;
use rwc_matcher::Document;
use rwc_matcher::term::{Kind, NodeId};

use super::lookup::{Found, scopes_around};
use super::table::{Entity, Role};
use super::{Typer, element};
use crate::analysis::types::{Code, Known};
use crate::kinds::*;
use crate::languages::fortran::analysis::files::Name;
use crate::languages::fortran::kinds::*;

/// A module that has an entity, but does not provide it to a scope.
pub enum HidingModule {
    Private(Name),
    NotImported(Name),
}

/// Whether `scope` declares or imports `name` itself, without host association.
pub fn is_declared_in(document: &Document, scope: NodeId, name: &[u8]) -> Known<bool> {
    let typer = Typer::new(document);
    Ok(typer.find_in(&typer.table(scope), name)?.is_some())
}

/// If nothing declares the identifier `name`, a module that is used around it and has an entity of that name.
pub fn find_hiding_module(document: &Document, name: NodeId) -> Option<HidingModule> {
    let typer = Typer::new(document);
    let text = document.tree().text(name);
    let Ok(Found::Nothing(_)) = typer.find(&typer.source(name)) else { return None };
    let check_module = |module: &Name| {
        if let Ok(Some(_)) = typer.find_exported(module, text) {
            return Some(HidingModule::NotImported(module.clone()));
        }
        let is_private = typer.module(module).iter().any(|table| table.entities.contains_key(text));
        is_private.then(|| HidingModule::Private(module.clone()))
    };
    scopes_around(document, name)
        .find_map(|scope| typer.table(scope).uses.iter().find_map(|used| check_module(&used.module)))
}

/// If `member` selects a private data component, the module that defines its type.
pub fn find_module_of_private_component(document: &Document, member: NodeId) -> Option<Name> {
    let typer = Typer::new(document);
    let member = typer.source(member);
    let type_name = find_type_name(&typer.type_of(&member.child(MEMBER::OBJECT)).ok()?)?;
    let Found::Entity(Entity { role: Role::Type { components, .. }, .. }, scopes) = typer.find(&type_name).ok()? else {
        return None;
    };
    let field = &member.child(MEMBER::FIELD).text;
    let is_private = matches!(components.entities.get(field)?.role, Role::Variable) && components.is_private(field);
    scopes.first()?.module.clone().filter(|_| is_private)
}

/// The names of the derived type of `variable`, of its parent types, and of the types of their components.
pub fn collect_contained_types(document: &Document, variable: NodeId) -> FxHashSet<Name> {
    let typer = Typer::new(document);
    let mut names = FxHashSet::default();
    let mut pending = Vec::from_iter(typer.type_of(&typer.source(variable)).ok().as_ref().and_then(find_type_name));
    while let Some(name) = pending.pop() {
        if names.insert(name.text.clone())
            && let Ok(Found::Entity(Entity { role: Role::Type { components, parent }, .. }, _)) = typer.find(&name)
        {
            pending.extend(components.entities.values().flat_map(|entity| &entity.types).filter_map(find_type_name));
            pending.extend(parent);
        }
    }
    names
}

fn find_type_name(declared_type: &Code) -> Option<Code> {
    let derived = Some(element(declared_type)).filter(|scalar| scalar.kind == DERIVED)?;
    Some(derived.child(DERIVED::OF)).filter(|name| name.kind == Kind::ATOM)
}
