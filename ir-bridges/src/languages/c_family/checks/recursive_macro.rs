//! Refuses an edit that makes the body of a macro use that macro, directly or through other macros.

use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::Refusal;

use crate::kinds::MACRO_DEFINITION;
use crate::languages::c_family::preprocessing::create_expander;
use crate::print::{ChangedNode, EditedTree};
use crate::validate::{EditCheck, Enforcement, NodeViolation, check_changed_nodes, decode_name};

pub struct RecursiveMacro;

impl EditCheck for RecursiveMacro {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn check_edited_tree(&self, tree: &EditedTree) -> Vec<Refusal> {
        check_changed_nodes(tree, check_definition)
    }
}

fn check_definition(tree: &EditedTree, node: &ChangedNode) -> Option<NodeViolation> {
    let terms = tree.terms();
    if terms.kind(node.term) != MACRO_DEFINITION {
        return None;
    }
    let old_definition = tree.get_original(node.term)?;
    // Macros that are defined later are visible only from inside the definition.
    let expansion = create_expander(tree.document, MACRO_DEFINITION::get_name(tree.tree(), old_definition)?);
    let recursive_use = expansion.find_self_reference(node.term)?;
    if expansion.find_self_reference(old_definition.into()).is_some() {
        return None;
    }
    let macro_name = decode_name(terms.text(MACRO_DEFINITION::get_name(terms, node.term))?);
    Some(NodeViolation { term: recursive_use, violation: Violation::RecursiveMacro { macro_name } })
}
