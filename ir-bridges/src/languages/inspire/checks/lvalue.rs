//! Refuses an edit that makes a value, and not a reference, the target of an assignment.

use rwc_matcher::diagnostics::{LvalueUse, Violation};
use rwc_matcher::edit::Refusal;
use rwc_matcher::term::Kind;

use crate::languages::inspire::kinds::*;
use crate::print::c_like::is_binary;
use crate::print::{ChangedNode, EditedTree};
use crate::validate::{EditCheck, Enforcement, NodeViolation, check_changed_nodes};

pub struct Lvalue;

impl EditCheck for Lvalue {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn check_edited_tree(&self, tree: &EditedTree) -> Vec<Refusal> {
        check_changed_nodes(tree, check_assignment)
    }
}

fn check_assignment(tree: &EditedTree, node: &ChangedNode) -> Option<NodeViolation> {
    let terms = tree.terms();
    if terms.kind(node.term) != ASSIGN {
        return None;
    }
    let target = terms.children(node.term).first().copied().filter(|&target| is_value(terms.kind(target)))?;
    let violation = Violation::NotAnLvalue { expression: tree.format_term(target), required_by: LvalueUse::Assignment };
    Some(NodeViolation { term: target, violation })
}

/// Whether a node of this kind is never a reference. A call may return one.
fn is_value(kind: Kind) -> bool {
    is_binary(kind) || matches!(kind, Kind::INTEGER | REAL | CHARACTER | BOOLEAN | NEGATE | LOGICAL_NOT)
}
