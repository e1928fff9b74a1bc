//! Repairs a construct: the form of its bodies, and the name that it inherits from the construct that it replaces.

use rwc_matcher::term::{Children, FragmentNode, Kind, Model, NodeId, Term, Terms};

use super::loop_labels::{NeedsEndDo, inherit_end_label, restore_end_label};
use crate::kinds::*;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::structure::{construct_name, is_action, keyword};
use crate::print::EditedTree;

pub fn repair_construct(edited: &mut EditedTree, location: NodeId, construct: Term) -> Term {
    let mut construct = repair_bodies(edited, construct);
    if let Model::Fragment(model) = edited.terms().model(construct) {
        if model.tree.flags(model.node).contains(NAMED) {
            return construct;
        }
        if has_other_body_form(edited.terms(), construct, model) {
            construct = edited.with_model(construct, Model::Plain);
        }
    }
    let replaced = find_replaced_construct(edited, location, construct);
    if let Some(named) = replaced.filter(|&node| construct_name(edited.tree(), node).is_some()) {
        return inherit_name(edited, construct, named);
    }
    let construct = inherit_end_label(edited, location, construct);
    restore_end_label(edited, construct)
        .unwrap_or_else(|NeedsEndDo(original)| inherit_name(edited, construct, original))
}

/// Returns whether a body of `construct` has the one-line form where `model` has the block form, or the reverse.
fn has_other_body_form(terms: &Terms, construct: Term, FragmentNode { tree, node }: &FragmentNode) -> bool {
    let mut pairs = tree.children(*node).into_iter().zip(terms.children(construct));
    pairs.any(|(model, child)| match tree.kind(model) {
        Kind::BODY | Kind::BLOCK => tree.kind(model) != terms.kind(child),
        _ => terms.kind(child) == Kind::BODY,
    })
}

/// Returns a copy of `construct` that is printed from its template, with the name of `old`. Its model is the first
/// child of `old`, because a term with `old` as its model is a copy of `old` and keeps all of its tokens.
fn inherit_name(edited: &mut EditedTree, construct: Term, old: NodeId) -> Term {
    let model = edited.tree().child(old, 0).map_or(Model::Plain, Model::Source);
    edited.with_model(construct, model)
}

/// Returns the named source construct whose name `construct` has.
pub fn find_name_source(terms: &Terms, construct: Term) -> Option<NodeId> {
    let Model::Source(model) = terms.model(construct) else { return None };
    let tree = terms.tree();
    let source = if is_construct(tree.kind(model)) { model } else { tree.parent(model)? };
    (is_construct(terms.kind(construct)) && construct_name(tree, source).is_some()).then_some(source)
}

/// Converts each `body` to a `block`, unless it is an `else if` or is valid in the one-line form. Only `if`, `where`
/// and `forall` have that form, and only for one simple statement.
fn repair_bodies(edited: &mut EditedTree, construct: Term) -> Term {
    let terms = edited.terms();
    let is_branch = terms.kind(construct) == BRANCH;
    let has_one_line_form = match keyword(terms, construct) {
        b"where" | b"forall" => true,
        _ => is_branch && terms.kind(BRANCH::get_no(terms, construct)) == Kind::NONE,
    };
    let fits_one_line = |terms: &Terms, statement| {
        let kind = terms.kind(statement);
        has_one_line_form && kind != BRANCH && is_action(terms, statement) && (is_branch || kind == Kind::STATEMENT)
    };
    edited.map_children(construct, |edited, index, mut body| {
        if edited.get_kind(body) != Kind::BODY {
            return body;
        }
        let is_else = is_branch && index == BRANCH::NO;
        match edited.terms().children(body)[..] {
            [only] if is_else && can_be_else_if(edited.terms(), only) => return body,
            [only] if fits_one_line(edited.terms(), only) => return body,
            [] if has_one_line_form && is_branch => body = edited.fill_deletions(body, EMPTY, |_, _| true),
            _ => {}
        }
        match edited.terms().children(body)[..] {
            [only] if has_one_line_form && edited.get_kind(only) == EMPTY => body,
            _ => edited.with_kind(body, Kind::BLOCK),
        }
    })
}

fn can_be_else_if(terms: &Terms, term: Term) -> bool {
    let is_named = find_name_source(terms, term).is_some_and(|source| terms.tree().flags(source).contains(NAMED));
    terms.kind(term) == BRANCH && !is_named && terms.kind(BRANCH::get_yes(terms, term)) == Kind::BLOCK
}

/// Returns the source construct at or inside `location` whose header or body the new `construct` reuses.
fn find_replaced_construct(edited: &EditedTree, location: NodeId, construct: Term) -> Option<NodeId> {
    let terms = edited.terms();
    let tree = edited.tree();
    if edited.get_original(construct).is_some() || is_action(terms, construct) {
        return None;
    }
    let expand_list = |child: Term| match terms.kind(child) {
        Kind::BLOCK | CONTROLS => terms.children(child),
        _ => Children::from_slice(&[child]),
    };
    let kind = terms.kind(construct);
    let is_similar =
        |old_kind: Kind| old_kind == kind || (is_loop(kind) && (is_loop(old_kind) || old_kind == CONSTRUCT));
    let is_replaced = |node: NodeId| tree.span(node).start >= tree.span(location).start && !edited.reuses_node(node);
    let parts = terms.children(construct).into_iter().rev().flat_map(expand_list);
    parts
        .filter_map(|part| tree.ancestors(edited.get_original(part)?).find(|&node| is_construct(tree.kind(node))))
        .find(|&node| is_similar(tree.kind(node)) && is_replaced(node))
}
