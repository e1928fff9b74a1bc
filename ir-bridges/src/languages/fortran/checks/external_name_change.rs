//! Refuses the rename of a name that is visible outside the source code: in the data of a namelist, or as the default
//! binding label of a `bind(c)` entity.

use std::cell::LazyCell;

use bstr::ByteSlice;
use rustc_hash::FxHashSet;
use rwc_matcher::Document;
use rwc_matcher::diagnostics::{ExternalUse, Violation};
use rwc_matcher::edit::{Edit, Refusal};
use rwc_matcher::project::{ProjectContext, ProjectQuery};
use rwc_matcher::term::{Kind, NodeId, Tree};

use super::attributes::{find_attribute, find_interface, get_first_leaf};
use crate::kinds::*;
use crate::languages::fortran::Fortran;
use crate::languages::fortran::analysis::files::{FortranFile, Name};
use crate::languages::fortran::analysis::types::accessibility::collect_contained_types;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::structure::keyword_of;
use crate::validate::names::NameRules;
use crate::validate::{EditCheck, Enforcement, OutputContext, decode_name};

pub struct ExternalNameChange;

impl EditCheck for ExternalNameChange {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn is_relevant(&self, document: &Document, edit: &Edit) -> bool {
        Fortran::may_affect_names(document, edit)
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let tree = context.new.tree();
        let own_types = LazyCell::new(|| collect_namelist_types(context.old));
        let is_namelist_type =
            |name: &[u8]| own_types.contains(name) || context.old.project.query(NamelistTypes).contains(name);
        let check_name = |(name, _)| {
            let edit = context.get_trace(name).edit.filter(|_| context.is_renamed(name))?;
            let old_name = context.find_old_node(name)?;
            let statement = find_declaring_statement(tree, name)?;
            let is_namelist_component =
                || find_defining_type(context.old.tree(), old_name).is_some_and(is_namelist_type);
            let usage = if keyword_of(tree, statement) == b"namelist" || is_namelist_component() {
                ExternalUse::Namelist
            } else {
                has_default_binding_label(tree, statement).then_some(ExternalUse::BindingLabel)?
            };
            let name = decode_name(context.old.tree().text(old_name));
            Some(Refusal { edit, violation: Violation::ExternalNameChange { name, usage } })
        };
        tree.kinds().filter(|&(_, kind)| matches!(kind, Kind::ATOM | FIELD | TAG)).filter_map(check_name).collect()
    }
}

/// The statement or the routine of which `name` is an entity or the name.
fn find_declaring_statement(tree: &Tree, name: NodeId) -> Option<NodeId> {
    let is_wrapper = |outer: NodeId| match tree.kind(outer) {
        SHAPED | COSHAPED | SIZED | INITIALISED => get_first_leaf(tree, outer) == name,
        kind => kind == GROUP,
    };
    let parent = tree.ancestors(name).find(|&outer| !is_wrapper(outer))?;
    matches!(tree.kind(parent), DECLARATION | ATTRIBUTION | COMMAND | ROUTINE).then_some(parent)
}

fn has_default_binding_label(tree: &Tree, statement: NodeId) -> bool {
    let Some(attribute) = find_attribute(tree, statement, b"bind") else { return false };
    let has_label = match tree.kind(statement) {
        ROUTINE => has_linker_symbol(tree, statement),
        _ => find_attribute(tree, statement, b"pointer").is_none(),
    };
    has_label && tree.children_reversed(attribute).all(|argument| tree.kind(argument) != KEYWORD)
}

/// Abstract interfaces, dummy procedures and internal procedures have none.
fn has_linker_symbol(tree: &Tree, routine: NodeId) -> bool {
    let host =
        tree.ancestors(routine).find(|&outer| tree.kind(outer) == ROUTINE || keyword_of(tree, outer) == b"program");
    let Some(interface) = find_interface(tree, routine) else { return host.is_none() };
    let name = ROUTINE::get_name(tree, routine).map(|name| tree.text(name));
    let parameters =
        host.filter(|&host| tree.kind(host) == ROUTINE).and_then(|host| ROUTINE::get_parameters(tree, host));
    let is_dummy =
        parameters.is_some_and(|list| tree.children_reversed(list).any(|dummy| Some(tree.text(dummy)) == name));
    keyword_of(tree, interface) == b"interface" && !is_dummy
}

/// If `field` is the name in the declaration of a data component, returns the name of its type.
fn find_defining_type(tree: &Tree, field: NodeId) -> Option<&[u8]> {
    let declaration = find_declaring_statement(tree, field).filter(|_| tree.kind(field) == FIELD)?;
    let is_binding = matches!(keyword_of(tree, DECLARATION::get_of(tree, declaration)?), b"procedure" | b"generic");
    let definition =
        tree.ancestors(declaration).nth(1).filter(|&unit| keyword_of(tree, unit) == b"type" && !is_binding)?;
    Some(tree.text(get_first_leaf(tree, UNIT::get_name(tree, definition)?)))
}

/// The names of the derived types whose components appear in the data of a namelist of `document`.
fn collect_namelist_types(document: &Document) -> FxHashSet<Name> {
    let tree = document.tree();
    let statements = tree.kinds().filter(|&(node, kind)| kind == COMMAND && keyword_of(tree, node) == b"namelist");
    let names = statements.flat_map(|(statement, _)| tree.subtree(statement)).filter(|&it| tree.kind(it) == Kind::ATOM);
    names.flat_map(|name| collect_contained_types(document, name)).collect()
}

/// The same for all sources of the run.
#[derive(PartialEq, Eq, Hash)]
struct NamelistTypes;

impl ProjectQuery for NamelistTypes {
    type Answer = FxHashSet<Name>;

    fn compute(&self, project: &dyn ProjectContext) -> Self::Answer {
        let mut names = FxHashSet::default();
        for file in project.list_sources().iter().filter_map(|path| FortranFile::load(path, project)) {
            if file.text.to_ascii_lowercase().contains_str("namelist")
                && let Some(tree) = file.parse()
            {
                names.extend(collect_namelist_types(&Document::new(&file.path, &*file.syntax, &tree).within(project)));
            }
        }
        names
    }
}
