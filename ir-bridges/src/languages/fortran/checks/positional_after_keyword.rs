//! Refuses an edit that puts a positional argument after a keyword argument.

use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::Refusal;
use rwc_matcher::term::{Term, Terms};

use crate::kinds::*;
use crate::languages::fortran::kinds::*;
use crate::print::{ChangedNode, EditedTree};
use crate::validate::{EditCheck, Enforcement, NodeViolation, check_changed_nodes};

pub struct PositionalAfterKeyword;

impl EditCheck for PositionalAfterKeyword {
    fn get_enforcement(&self) -> Enforcement {
        Enforcement::Always
    }

    fn check_edited_tree(&self, tree: &EditedTree) -> Vec<Refusal> {
        check_changed_nodes(tree, check_arguments)
    }
}

fn check_arguments(tree: &EditedTree, node: &ChangedNode) -> Option<NodeViolation> {
    let terms = tree.terms();
    if !matches!(terms.kind(node.term), CALL | CONTROLS) {
        return None;
    }
    let (keyword_argument, positional_argument) = find_misordered_pair(terms, node.term)?;
    // If the source has that order too, the callee is a macro, which accepts any order.
    if tree.get_original(node.term).is_some_and(|old| find_misordered_pair(terms, old.into()).is_some()) {
        return None;
    }
    let violation = Violation::PositionalAfterKeyword {
        argument: tree.format_term(positional_argument),
        keyword: tree.format_term(KEYWORD::get_name(terms, keyword_argument)),
    };
    Some(NodeViolation { term: node.term, violation })
}

/// The first keyword argument in `list`, and the first positional argument after it.
fn find_misordered_pair(terms: &Terms, list: Term) -> Option<(Term, Term)> {
    let mut arguments = terms.children(list).into_iter();
    let keyword_argument = arguments.find(|&argument| terms.kind(argument) == KEYWORD)?;
    let positional_argument = arguments.find(|&argument| terms.kind(argument) != KEYWORD)?;
    Some((keyword_argument, positional_argument))
}
