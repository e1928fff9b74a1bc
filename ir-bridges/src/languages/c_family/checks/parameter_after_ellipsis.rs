//! Refuses an edit that puts a parameter after `...`.

use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::Refusal;

use crate::languages::c_family::kinds::{PARAMETERS, VARIADIC};
use crate::print::{ChangedNode, EditedTree};
use crate::validate::{EditCheck, Enforcement, NodeViolation, check_changed_nodes};

pub struct ParameterAfterEllipsis;

impl EditCheck for ParameterAfterEllipsis {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn check_edited_tree(&self, tree: &EditedTree) -> Vec<Refusal> {
        check_changed_nodes(tree, check_parameters)
    }
}

fn check_parameters(tree: &EditedTree, node: &ChangedNode) -> Option<NodeViolation> {
    let terms = tree.terms();
    if terms.kind(node.term) != PARAMETERS {
        return None;
    }
    let parameters = terms.children(node.term);
    let ellipsis_index = parameters.iter().position(|&parameter| terms.kind(parameter) == VARIADIC)?;
    let parameter = tree.format_term(*parameters.get(ellipsis_index + 1)?);
    Some(NodeViolation { term: node.term, violation: Violation::ParameterAfterEllipsis { parameter } })
}
