//! Keeps a statement after each label when statements are deleted or inserted.

use rwc_matcher::term::{Children, Kind, Term};

use crate::kinds::*;
use crate::print::EditedTree;

/// Adds a `continue` after each label of `block` that has no statement. A last label belongs to the `end`.
pub fn add_statements_after_labels(edited: &mut EditedTree, block: Term) -> Term {
    let is_label = |edited: &EditedTree, term| edited.get_kind(term) == LABEL;
    if !edited.terms().children(block).into_iter().any(|statement| is_label(edited, statement)) {
        return block;
    }
    let block = edited.fill_deletions(block, EMPTY, |edited, previous| previous.is_some_and(|it| is_label(edited, it)));
    let statements = edited.terms().children(block);
    edited.replace_children(block, |edited, index, label| {
        let &next = statements.get(index + 1).filter(|_| is_label(edited, label))?;
        let labeled_end = edited.get_original(label).is_some_and(|old| edited.tree().next_sibling(old).is_none());
        let needs_continue = match edited.get_kind(next) {
            LABEL | PRAGMA | DIRECTIVE | MACRO_DEFINITION | INCLUDE | Kind::STANDALONE | Kind::ANNOTATED => true,
            kind => labeled_end && kind != EMPTY,
        };
        needs_continue.then(|| Children::from_slice(&[label, edited.create_node(EMPTY, &[])]))
    })
}
