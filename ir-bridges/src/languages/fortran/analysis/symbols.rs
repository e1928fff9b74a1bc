//! The scopes of Fortran's names across files, which determine the renames that are applied atomically.

use rustc_hash::FxHashSet;
use rwc_matcher::symbols::{Name, NameReference, NameRole, NewNameBinding, SymbolOwner, SymbolScope};
use rwc_matcher::term::{Category, Kind, NodeId, Tree};
use rwc_matcher::{Analysis, Document};

use super::scoping::is_declared;
use super::types::{self, Entity, implicit};
use crate::analysis::scopes::{Declaration, Namespace, Scopes};
use crate::kinds::*;
use crate::languages::fortran::Fortran;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::structure::{enclosing_unit, enclosures, is_callee, is_definition, keyword_of};

const GLOBAL: SymbolScope = SymbolScope::Project(SymbolOwner::Global);

pub fn resolve_name(document: &Document, name: NodeId) -> NameReference {
    let tree = document.tree();
    let parent = tree.parent(name).unwrap_or(name);
    let (scope, role) = match (tree.kind(name), tree.kind(parent)) {
        // An argument keyword refers to a dummy argument, which is local to its procedure.
        (FIELD, KEYWORD) => (SymbolScope::Any, NameRole::Use),
        (FIELD, kind) if document.terms.signature().category(kind) == Category::Expression => (GLOBAL, NameRole::Use),
        (FIELD, _) => (GLOBAL, NameRole::Declaration),
        // Each unit that names a common block declares it.
        (TAG, _) => (GLOBAL, NameRole::SharedDeclaration),
        (Kind::ATOM, _) => return resolve_identifier(document, name, parent),
        _ => (SymbolScope::Local(enclosing_unit(document, name)), NameRole::Declaration),
    };
    NameReference { scope, role }
}

pub fn resolve_new_name(document: &Document, name: NodeId, new_name: &[u8]) -> NewNameBinding {
    let tree = document.tree();
    if tree.kind(name) != Kind::ATOM || is_name_in_module(tree, name) {
        return NewNameBinding::Shared;
    }
    let scopes = Scopes::of::<Fortran>(document);
    if let Some(declaration) = scopes.identifier(tree, new_name, name) {
        let is_shared = resolve_name(document, declaration.name).scope.is_shared();
        return if is_shared { NewNameBinding::Shared } else { NewNameBinding::Private };
    }
    let becomes_implicit = !is_callee(tree, name)
        && scopes.resolve(tree, name).is_none()
        && implicit::would_be_implicit(document, name, new_name)
        && matches!(types::entity(document, name, tree.text(name)), Ok(Some(_)));
    if becomes_implicit { NewNameBinding::ImplicitVariable } else { NewNameBinding::Shared }
}

fn resolve_identifier(document: &Document, name: NodeId, parent: NodeId) -> NameReference {
    let tree = document.tree();
    let scopes = Scopes::of::<Fortran>(document);
    let declaration = scopes.resolve(tree, name);
    let is_first_child = tree.previous_sibling(name).is_none();
    let (scope, role) = match (tree.kind(parent), declaration) {
        (_, Some(parameter)) if parameter.namespace == Namespace::MacroParameter => {
            (SymbolScope::Local(parameter.scope), NameRole::Declaration)
        }
        (MACRO_DEFINITION, _) if is_first_child => (SymbolScope::Any, NameRole::Declaration),
        _ if tree.ancestors(name).any(|outer| tree.kind(outer) == MACRO_DEFINITION) => {
            (SymbolScope::Any, NameRole::Use)
        }
        (COMMAND, _) if keyword_of(tree, parent) == b"entry" => {
            let owner = enclosures(document, name).nth(1).and_then(|host| get_module_name(tree, host));
            (SymbolScope::Project(owner.map_or(SymbolOwner::Global, SymbolOwner::Module)), NameRole::Definition)
        }
        (USE, _) if tree.index_in_parent(name) == USE::MODULE => (GLOBAL, NameRole::Use),
        _ if is_name_in_module(tree, name) => (SymbolScope::Project(SymbolOwner::Unknown), NameRole::Use),
        (_, Some(declaration)) if !is_imported_unchanged(tree, declaration) => {
            return resolve_declared(document, name, declaration);
        }
        _ => return resolve_undeclared(document, name),
    };
    NameReference { scope, role }
}

fn resolve_declared(document: &Document, name: NodeId, declaration: &Declaration) -> NameReference {
    let tree = document.tree();
    let scope_node = declaration.scope;
    let get_role = |role| if is_declared(document, name) { role } else { NameRole::Use };
    // The result variable of a function has the function's name, and must follow it.
    if let Some(routine_name) = ROUTINE::get_name(tree, scope_node).filter(|_| tree.kind(scope_node) == ROUTINE)
        && routine_name != name
        && tree.text(routine_name) == tree.text(name)
    {
        return NameReference { role: NameRole::Use, ..resolve_name(document, routine_name) };
    }
    let (scope, role) = if is_external_procedure(document, name, declaration) {
        (GLOBAL, get_role(NameRole::Declaration))
    } else if scope_node == tree.root() {
        (GLOBAL, get_role(NameRole::Definition))
    } else if let Some(module) = get_module_name(tree, scope_node) {
        (SymbolScope::Project(SymbolOwner::Module(module)), get_role(NameRole::Definition))
    } else {
        (SymbolScope::Local(scope_node), get_role(NameRole::Declaration))
    };
    NameReference { scope, role }
}

fn resolve_undeclared(document: &Document, name: NodeId) -> NameReference {
    let tree = document.tree();
    let scope = match types::find_entity_with_module(document, name) {
        Ok(Some((entity, Some(module)))) if !entity.is_external() => SymbolScope::Project(SymbolOwner::Module(module)),
        Ok(Some(_)) => GLOBAL,
        Ok(None) if implicit::is_implicit_variable(document, name) => {
            // Internal procedures share the implicit variables of their host.
            let scope = SymbolScope::Local(enclosures(document, name).last().unwrap_or(tree.root()));
            return NameReference { scope, role: NameRole::Declaration };
        }
        Ok(None) => GLOBAL,
        Err(_) => SymbolScope::Project(SymbolOwner::Unknown),
    };
    NameReference { scope, role: NameRole::Use }
}

/// Whether `declaration` only announces a procedure: as an interface body, with `external`, or with a type alone.
fn is_external_procedure(document: &Document, name: NodeId, declaration: &Declaration) -> bool {
    let tree = document.tree();
    if tree.kind(declaration.declarer) == ROUTINE {
        let is_in_interface = |unit| tree.kind(unit) == UNIT && is_definition(tree, unit);
        return tree.ancestors(declaration.declarer).nth(1).is_some_and(is_in_interface);
    }
    let is_called = || document.analysis::<Callees>().0.contains(&(declaration.scope, Name::from(tree.text(name))));
    let is_external =
        |entity: &Entity| !entity.is_dummy && (entity.is_external() || (entity.is_only_typed() && is_called()));
    matches!(types::entity(document, name, tree.text(name)), Ok(Some(entity)) if is_external(&entity))
}

/// Whether `declaration` is a name in an `only` list, which refers to the module's symbol.
fn is_imported_unchanged(tree: &Tree, declaration: &Declaration) -> bool {
    let is_alias = tree.parent(declaration.name).is_some_and(|parent| tree.kind(parent) == ALIAS);
    matches!(tree.kind(declaration.declarer), USE | ONLY) && !is_alias
}

fn get_module_name(tree: &Tree, scope: NodeId) -> Option<Name> {
    let is_module = tree.kind(scope) == UNIT && matches!(keyword_of(tree, scope), b"module" | b"submodule");
    let name = UNIT::get_name(tree, scope).filter(|_| is_module)?;
    Some(tree.text(name).into())
}

/// Whether `name` is the `b` of `use m, a => b`, which is looked up in the module.
fn is_name_in_module(tree: &Tree, name: NodeId) -> bool {
    tree.parent(name).is_some_and(|parent| tree.kind(parent) == ALIAS)
        && tree.previous_sibling(name).is_some()
        && tree.ancestors(name).take(3).any(|outer| tree.kind(outer) == USE)
}

/// The names that are followed by an argument list, each with every scope around such an occurrence.
struct Callees(FxHashSet<(NodeId, Name)>);

impl Analysis for Callees {
    fn compute(document: &Document) -> Callees {
        let tree = document.tree();
        let names = tree.kinds().filter(|&(name, kind)| kind == Kind::ATOM && is_callee(tree, name));
        let list_scopes = |(name, _)| enclosures(document, name).map(move |scope| (scope, tree.text(name).into()));
        Callees(names.flat_map(list_scopes).collect())
    }
}
