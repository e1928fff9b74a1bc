//! Refuses an edit that makes `##__VA_ARGS__` the first argument of a call, where no comma precedes it.

use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::Refusal;

use crate::languages::c_family::analysis::arguments::is_variable_arguments;
use crate::languages::c_family::kinds::{CALL, PASTE};
use crate::print::{ChangedNode, EditedTree};
use crate::validate::{EditCheck, Enforcement, NodeViolation, check_changed_nodes};

pub struct PasteWithoutComma;

impl EditCheck for PasteWithoutComma {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn check_edited_tree(&self, tree: &EditedTree) -> Vec<Refusal> {
        check_changed_nodes(tree, check_call)
    }
}

fn check_call(tree: &EditedTree, node: &ChangedNode) -> Option<NodeViolation> {
    if tree.terms().kind(node.term) != CALL {
        return None;
    }
    let first_argument = tree.terms().children(node.term).get(CALL::ARGUMENTS_START)?.source()?;
    if tree.tree().kind(first_argument) != PASTE || !is_variable_arguments(tree.document, first_argument) {
        return None;
    }
    let argument = tree.format_term(first_argument.into());
    Some(NodeViolation { term: node.term, violation: Violation::PasteWithoutComma { argument } })
}
