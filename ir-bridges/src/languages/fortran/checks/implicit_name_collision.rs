//! Refuses a rename that gives an undeclared variable the name of another symbol of its program unit.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;
use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{Edit, Refusal};
use rwc_matcher::term::NodeId;

use super::unit_occurrences::UnitOccurrences;
use crate::analysis::scopes::{Accesses, Scopes};
use crate::languages::fortran::Fortran;
use crate::languages::fortran::analysis::types::implicit::is_undeclared_variable;
use crate::validate::names::NameRules;
use crate::validate::{EditCheck, Enforcement, OutputContext, WrittenIdentifier, decode_name};

pub struct ImplicitNameCollision;

impl EditCheck for ImplicitNameCollision {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::UnlessUnsafe
    }

    fn is_relevant(&self, document: &Document, edit: &Edit) -> bool {
        Fortran::may_affect_names(document, edit)
    }

    fn check_output(&self, context: &OutputContext) -> Vec<Refusal> {
        let occurrences = LazyCell::new(|| UnitOccurrences::collect(context));
        // The result depends on all occurrences of the variable, and is the same for each.
        let mut results = FxHashMap::default();
        context.check_renames(|WrittenIdentifier { node, edit, .. }, old_name| {
            if !context.is_rule_edit(edit) {
                return None;
            }
            let old_text = context.old.tree().text(old_name);
            let key = (Fortran::implicit_scope(context.new, node), old_text, context.new.tree().text(node));
            results.entry(key).or_insert_with(|| check_rename(context, &occurrences, node, old_text)).clone()
        })
    }
}

fn check_rename<'c>(
    context: &OutputContext<'c>,
    occurrences: &UnitOccurrences<'c>,
    name: NodeId,
    old_text: &'c [u8],
) -> Option<Violation> {
    let tree = context.new.tree();
    let text = tree.text(name);
    let had_old_text = |&node: &NodeId| context.find_old_text(node) == Some(old_text);
    let get_renamed_nodes = || occurrences.get_occurrences(name, text).filter(had_old_text);
    let mut old_nodes = get_renamed_nodes().filter_map(|node| context.find_old_node(node));
    if !old_nodes.any(|old_node| is_undeclared_variable(context.old, old_node)) {
        return None;
    }
    // If the old name remains elsewhere, the edit replaces a use and does not rename the variable.
    if occurrences.get_occurrences(name, old_text).any(|node| had_old_text(&node)) {
        return None;
    }
    let scopes = Scopes::of::<Fortran>(context.new);
    let declared_names = get_renamed_nodes().filter_map(|node| Some(scopes.resolve(tree, node)?.name));
    let undeclared_names = occurrences.get_occurrences(name, text).filter(|&node| scopes.resolve(tree, node).is_none());
    let mut candidates = declared_names.chain(undeclared_names);
    let conflict = candidates.find(|&node| context.find_old_text(node).is_some_and(|other| other != old_text))?;
    let name = decode_name(text);
    let line = context.get_source_line(conflict);
    Some(match context.find_old_text(conflict)? {
        other_name if other_name == text => Violation::Redeclaration { name, line },
        other_name => Violation::RenameCollision { name, other_name: decode_name(other_name), line },
    })
}
