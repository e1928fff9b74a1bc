//! Keeps a statement after each label. Before C23, neither a declaration nor the end of a block can follow a label.

use rwc_matcher::term::{Children, Kind, NodeId, Span, Term};

use crate::languages::c_family::cpp_kinds::is_cpp;
use crate::languages::c_family::kinds::*;
use crate::print::{EditedTree, has_directive};

/// Adds an empty statement after each label of `block` that has lost its statement.
pub fn add_statements_after_labels(edited: &mut EditedTree, block: Term) -> Term {
    let old_children = edited.terms().children(block);
    let mut children = Children::new();
    let mut labels_before_directives = Vec::new();
    for (index, &child) in old_children.iter().enumerate() {
        children.push(child);
        if !is_label(edited.get_kind(child)) || !lacks_statement(edited, old_children[index + 1..].iter().copied()) {
            continue;
        }
        match edited.get_original(child) {
            Some(label) if lacked_statement_in_source(edited, label) => {}
            Some(label) if is_deleted_after_directive(edited, block, label) => labels_before_directives.push(child),
            _ => children.push(edited.create_node(EMPTY, &[])),
        }
    }
    let block = if children.len() == old_children.len() { block } else { edited.with_children(block, &children) };
    if labels_before_directives.is_empty() {
        return block;
    }
    // The empty statement must be in the same `#if` branch as the deleted one, so it replaces that statement.
    edited.fill_deletions(block, EMPTY, |_, previous| previous.is_some_and(|it| labels_before_directives.contains(&it)))
}

/// Returns whether a label is invalid before the siblings `following`.
fn lacks_statement(edited: &EditedTree, following: impl Iterator<Item = Term>) -> bool {
    let next_kind = following.map(|term| edited.get_kind(term)).find(|&kind| !is_directive(kind));
    next_kind.is_none_or(|kind| is_declaration(kind) && !is_cpp(edited.terms()))
}

fn lacked_statement_in_source(edited: &EditedTree, label: NodeId) -> bool {
    let tree = edited.tree();
    let following = std::iter::successors(tree.next_sibling(label), |&node| tree.next_sibling(node));
    lacks_statement(edited, following.map(Term::from))
}

/// Returns whether a directive separates `label` from its source statement, and an edit deletes that statement.
fn is_deleted_after_directive(edited: &EditedTree, block: Term, label: NodeId) -> bool {
    let tree = edited.tree();
    tree.next_sibling(label).is_some_and(|next| {
        has_directive(tree, Span::new(tree.span(label).end, tree.span(next).start)) && edited.deletes_child(block, next)
    })
}

pub fn is_declaration(kind: Kind) -> bool {
    matches!(kind, VARIABLE | ROUTINE | TYPE_ALIAS | TYPE_DECLARATION | MACRO_DECLARATION | MEMBER_DECLARATION)
}

pub fn is_directive(kind: Kind) -> bool {
    matches!(kind, PRAGMA | Kind::STANDALONE | INCLUDE | DIRECTIVE | MACRO_DEFINITION)
}

pub fn is_label(kind: Kind) -> bool {
    matches!(kind, LABEL | CASE | DEFAULT)
}
