//! Preserves the end label of a loop, such as the `10` of `do 10 i = 1, n`, when the loop or its body is rewritten.
//!
//! A loop that ends at a label has the source loop as its model. If its kind has changed, it has the label instead.

use rwc_matcher::edit::Edit;
use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::term::{Children, Model, NodeId, Term, Terms, Tree};

use crate::kinds::*;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::structure::{Labels, end_label, is_action};
use crate::print::EditedTree;

/// Returns the source label at which `term` must end, if it is a labeled loop.
pub fn get_end_label(terms: &Terms, term: Term) -> Option<NodeId> {
    let model = terms.origin(term).filter(|_| is_loop(terms.kind(term)))?;
    if terms.tree().kind(model) == LABEL { Some(model) } else { end_label(terms.tree(), model) }
}

/// Makes the `new` loop end at the label of the loop that it replaces, if it reuses that label or is the whole result.
/// `do 10` and `do` are spellings of the same loop, so a rule that uses one spelling throughout does not change it.
pub fn inherit_end_label(edited: &mut EditedTree, location: NodeId, new: Term) -> Term {
    let terms = edited.terms();
    let Model::Fragment(model) = terms.model(new) else { return new };
    let matches_loop = |edit: &Edit| {
        let mut patterns = edit.arms.iter().flat_map(|arm| &arm.pattern_fragments);
        patterns.any(|pattern| pattern.kinds().any(|(_, kind)| is_loop(kind)))
    };
    let is_unlabeled_loop = is_loop(terms.kind(new)) && !terms.flags(new).contains(LABELLED);
    let has_comments = || model.tree.trivia_in(model.tree.span(model.node)).iter().any(|it| it.kind.is_comment());
    if !is_unlabeled_loop || has_comments() || !edited.iter_edits_at(location).any(matches_loop) {
        return new;
    }
    if let Some(model) = find_model_by_reused_label(edited, location, new) {
        return edited.with_model(new, Model::Source(model));
    }
    let has_same_model = |term: Term| matches!(terms.model(term), Model::Fragment(other) if std::ptr::eq(other, model));
    let is_whole_result = |edit: &Edit| matches!(edit.result[..], [only] if has_same_model(only));
    if !edited.iter_edits_at(location).any(is_whole_result) {
        return new;
    }
    append_matched_label(edited, location, new).unwrap_or(new)
}

/// Returns the model for the loop `new`, if its body contains the end label of a loop that it replaces.
fn find_model_by_reused_label(edited: &EditedTree, location: NodeId, new: Term) -> Option<NodeId> {
    let terms = edited.terms();
    let tree = edited.tree();
    let get_last_statement = |&outer: &Term| terms.children(*terms.children(outer).last()?).last().copied();
    let statements = terms.children(*terms.children(new).last()?);
    let shared_label = statements.last().and_then(|&inner| get_end_label(terms, inner));
    let reused_statements = statements.iter().filter_map(|&statement| edited.get_original(statement));
    let mut labels = shared_label.into_iter().chain(reused_statements.filter(|&node| tree.kind(node) == LABEL));
    labels.find_map(|label| {
        // Nested loops can share the label. Each new inner loop that ends at it accounts for one source loop.
        let inner_loops = std::iter::successors(get_last_statement(&new), get_last_statement);
        let inner_count = inner_loops.take_while(|&inner| get_end_label(terms, inner) == Some(label)).count();
        let old = tree.ancestors(label).filter(|&outer| is_loop(tree.kind(outer))).nth(inner_count)?;
        let is_replaced = end_label(tree, old) == Some(label) && tree.span(old).start >= tree.span(location).start;
        is_replaced.then(|| select_model(terms, new, old, label))
    })
}

fn select_model(terms: &Terms, new: Term, old: NodeId, label: NodeId) -> NodeId {
    if terms.tree().kind(old) == terms.kind(new) { old } else { label }
}

/// Adds the end label of `old`, which the pattern matched as its `end do`, to the body of the loop `new`.
fn append_matched_label(edited: &mut EditedTree, old: NodeId, new: Term) -> Option<Term> {
    let terms = edited.terms();
    let tree = edited.tree();
    let label = end_label(tree, old)?;
    if get_enclosing_loop(tree, label) != Some(old) || edited.reuses_part_of(label) {
        return None;
    }
    let model = select_model(terms, new, old, label);
    let body = *terms.children(new).last()?;
    let mut statements = terms.children(body);
    match tree.next_sibling(label) {
        Some(labeled) if tree.kind(labeled) != EMPTY => {
            let last_index = statements.len().checked_sub(1).filter(|_| !is_jump_target(edited, label))?;
            statements.insert(last_index, label.into());
        }
        labeled_continue => statements.extend([label].into_iter().chain(labeled_continue).map(Term::from)),
    }
    let new_body = edited.with_children(body, &statements);
    let new = replace_body(edited, new, body, new_body);
    Some(edited.with_model(new, Model::Source(model)))
}

/// The end label of this source loop cannot be moved, so the new loop must end with `end do`.
pub struct NeedsEndDo(pub NodeId);

/// Makes a labeled loop end at its label again, by moving the label to the last statement or to a new `continue`.
/// That fails if the label is also a jump target, or if an inner loop contains it.
pub fn restore_end_label(edited: &mut EditedTree, construct: Term) -> Result<Term, NeedsEndDo> {
    let terms = edited.terms();
    let (Some(label), Some(&body)) = (get_end_label(terms, construct), terms.children(construct).last()) else {
        return Ok(construct);
    };
    if ends_at_label(edited, body, label) {
        return Ok(construct);
    }
    let innermost_loop = get_enclosing_loop(edited.tree(), label).unwrap_or(label);
    let original = edited.get_original(construct).unwrap_or(innermost_loop);
    if is_jump_target(edited, label) {
        return Err(NeedsEndDo(original));
    }
    let mut statements = terms.children(body);
    let new_body = match statements.iter().position(|&statement| edited.get_original(statement) == Some(label)) {
        Some(label_index) => move_label_to_end(edited, body, label, label_index),
        None => {
            let lost_inner_loop = innermost_loop != original
                && !contains_label(edited, body, label)
                && !statements.last().is_some_and(|&last| is_loop(terms.kind(last)));
            if !lost_inner_loop {
                return Err(NeedsEndDo(original));
            }
            statements.extend([label.into(), edited.create_node(EMPTY, &[])]);
            edited.with_children(body, &statements)
        }
    };
    Ok(replace_body(edited, construct, body, new_body))
}

/// Moves child `label_index` of `body`, a copy of `source_label`, to the end. A `continue` after it moves with it.
fn move_label_to_end(edited: &mut EditedTree, body: Term, source_label: NodeId, label_index: usize) -> Term {
    let statements = edited.terms().children(body);
    let label = statements[label_index];
    let labeled_continue = statements.get(label_index + 1).copied().filter(|&next| edited.get_kind(next) == EMPTY);
    let moved_indices = label_index..=label_index + usize::from(labeled_continue.is_some());
    let labeled_end_do = edited.tree().next_sibling(source_label).is_none();
    edited.replace_children(body, |edited, index, last| {
        if moved_indices.contains(&index) {
            return Some(Children::new());
        }
        if index + 1 < statements.len() {
            return None;
        }
        Some(match labeled_continue {
            Some(_) if labeled_end_do => Children::from_slice(&[last, label]),
            Some(labeled_continue) => Children::from_slice(&[last, label, labeled_continue]),
            None if can_end_loop(edited.terms(), last) => Children::from_slice(&[label, last]),
            None => Children::from_slice(&[last, label, edited.create_node(EMPTY, &[])]),
        })
    })
}

fn replace_body(edited: &mut EditedTree, construct: Term, body: Term, new_body: Term) -> Term {
    edited.map_children(construct, |_, _, child| if child == body { new_body } else { child })
}

/// Returns the construct whose body has `label` as a child.
fn get_enclosing_loop(tree: &Tree, label: NodeId) -> Option<NodeId> {
    tree.ancestors(label).nth(1)
}

fn is_jump_target(edited: &EditedTree, label: NodeId) -> bool {
    edited.document.analysis::<Labels>().uses(edited.document, label).next().is_some()
}

fn can_end_loop(terms: &Terms, statement: Term) -> bool {
    is_action(terms, statement) && !matches!(terms.kind(statement), GOTO | RETURN | BREAK | CONTINUE | ARITHMETIC_IF)
}

fn contains_label(edited: &EditedTree, term: Term, label: NodeId) -> bool {
    if let Some(node) = term.source() {
        return edited.tree().contains(node, label);
    }
    let child_contains_label = |child| ensure_sufficient_stack(|| contains_label(edited, child, label));
    edited.get_original(term) == Some(label) || edited.terms().children(term).into_iter().any(child_contains_label)
}

/// Returns whether `label` validly labels the end of `body`, or of the innermost loop that shares the label.
fn ends_at_label(edited: &EditedTree, mut body: Term, label: NodeId) -> bool {
    let terms = edited.terms();
    let tree = edited.tree();
    let source_statement = tree.next_sibling(label);
    loop {
        match terms.children(body)[..] {
            [.., last] if edited.get_original(last) == Some(label) => return source_statement.is_none(),
            [.., previous, last] if edited.get_original(previous) == Some(label) => {
                let is_tolerated = |old| terms.kind(last) == tree.kind(old) || is_jump_target(edited, label);
                return can_end_loop(terms, last)
                    || (is_action(terms, last) && source_statement.is_some_and(is_tolerated));
            }
            [.., inner] if get_end_label(terms, inner) == Some(label) => {
                let children = terms.children(inner);
                body = children[children.len() - 1];
            }
            _ => return false,
        }
    }
}
