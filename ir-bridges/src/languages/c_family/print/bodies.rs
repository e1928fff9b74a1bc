//! Adds the braces and the empty statements that C's grammar requires in the bodies of statements and macros.

use rwc_matcher::term::{Category, Kind, Model, NodeId, Span, Term, Tree};

use super::labels::{add_statements_after_labels, is_declaration, is_directive, is_label};
use crate::languages::c_family::cpp_kinds::CONSTANT_BRANCH;
use crate::languages::c_family::kinds::*;
use crate::languages::c_family::preprocessing::create_expander;
use crate::preprocessor::StatementContext;
use crate::print::{EditedTree, has_directive};

/// Adds braces to each body of `term` that is not exactly one statement, or that would change how `term` is parsed.
pub fn add_required_braces(edited: &mut EditedTree, location: NodeId, term: Term) -> Term {
    let kind = edited.get_kind(term);
    let Some(info) = edited.terms().signature().info(kind).filter(|info| info.category == Category::Statement) else {
        return term;
    };
    let old_children = edited.terms().children(term);
    let mut children = old_children.clone();
    for (index, slot) in info.slots.iter().enumerate() {
        let body = old_children[index];
        if slot.category != Category::Body || edited.get_kind(body) != Kind::BODY {
            continue;
        }
        let precedes_else = matches!(kind, BRANCH | CONSTANT_BRANCH | MACRO_BRANCH)
            && index == BRANCH::YES
            && !edited.is_absent(old_children[BRANCH::NO]);
        let needs_braces = matches!(kind, ROUTINE | MACRO_ROUTINE)
            || !is_single_statement(edited, location, body)
            || (precedes_else && captures_else(edited, location, body))
            || ((precedes_else || kind == DO_LOOP) && detaches_next_keyword(edited, location, body));
        if needs_braces {
            children[index] = convert_to_block(edited, body);
        }
    }
    if children == old_children { term } else { edited.with_children(term, &children) }
}

/// Returns whether the edit makes `body` end in an `if` that would take the following `else`. If the source body did
/// so too, that `else` can be intended for an `if` inside a macro.
fn captures_else(edited: &EditedTree, location: NodeId, body: Term) -> bool {
    introduces_ending(edited, body, |body| create_expander(edited.document, location).ends_in_open_if(body))
}

/// Returns whether the edit makes `body` expand to a second, empty statement before the following `else` or `while`.
/// If the source body did so too, the macro must have another definition than the visible one.
fn detaches_next_keyword(edited: &EditedTree, location: NodeId, body: Term) -> bool {
    introduces_ending(edited, body, |body| create_expander(edited.document, location).ends_in_empty_statement(body))
}

/// Returns whether `has_ending` is true of `body`, and was not true of a source body that had a next sibling.
fn introduces_ending(edited: &EditedTree, body: Term, has_ending: impl Fn(Term) -> bool) -> bool {
    let has_next_sibling = |old| edited.tree().next_sibling(old).is_some_and(|next| !edited.is_absent(next.into()));
    has_ending(body) && !edited.get_original(body).is_some_and(|old| has_next_sibling(old) && has_ending(old.into()))
}

/// Returns whether `body` is one statement, or has as many as in the source, where each can be in an `#if` branch.
fn is_single_statement(edited: &EditedTree, location: NodeId, body: Term) -> bool {
    let terms = edited.terms();
    let tree = edited.tree();
    let is_statement = |&child: &Term| !is_label(terms.kind(child)) && !is_directive(terms.kind(child));
    let iter_statements = |body| terms.children(body).into_iter().filter(is_statement);
    let expected_count = edited.get_original(body).map_or(1, |old| iter_statements(old.into()).count());
    let is_valid_body = |statement| {
        let old_parent = edited.get_original(statement).and_then(|node| tree.parent(node));
        let expands_to_several = || create_expander(edited.document, location).is_multiple_statements(statement);
        old_parent.is_some_and(|parent| tree.kind(parent) == Kind::BODY)
            || !(is_declaration(terms.kind(statement)) || expands_to_several())
    };
    iter_statements(body).count() == expected_count
        && iter_statements(body).all(|it| is_valid_body(it) && !edited.is_conditional(it, body, location))
}

fn convert_to_block(edited: &mut EditedTree, body: Term) -> Term {
    let block = edited.with_kind(body, Kind::BLOCK);
    add_statements_after_labels(edited, block)
}

/// Replaces each deleted statement of `body` with an empty one if the body has `#if` lines, because braces may then
/// have no position that is valid in all branches.
pub fn fill_conditional_body(edited: &mut EditedTree, body: Term) -> Term {
    if !edited.get_original(body).is_some_and(|old| is_conditional_body(edited.tree(), old)) {
        return body;
    }
    edited.fill_deletions(body, EMPTY, |_, _| true)
}

fn is_conditional_body(tree: &Tree, body: NodeId) -> bool {
    let header_end = tree.previous_sibling(body).map_or(tree.span(body).start, |header| tree.span(header).end);
    tree.parent(body).is_some_and(|parent| tree.kind(parent) != Kind::ANNOTATED)
        && has_directive(tree, Span::new(header_end, tree.span(body).end))
}

pub fn is_macro_argument(edited: &EditedTree, body: Term) -> bool {
    let tree = edited.tree();
    edited.get_original(body).and_then(|old| tree.parent(old)).is_some_and(|parent| tree.kind(parent) == CALL)
}

/// Keeps the macro argument `body` one statement, if it was one and its expansion can be the body of a control statement.
pub fn repair_statement_argument(edited: &mut EditedTree, body: Term) -> Term {
    let tree = edited.tree();
    let Some(old_body) = edited.get_original(body) else { return body };
    let statement_count = edited.terms().children(body).len();
    if statement_count == 0 {
        // An empty argument would be parsed as another term, and would leave a control statement without its body.
        return edited.fill_deletions(body, EMPTY, |_, previous| previous.is_none());
    }
    let was_single_statement = matches!(tree.children(old_body)[..], [old] if !is_declaration(tree.kind(old)));
    let expander = create_expander(edited.document, old_body);
    let gains_open_if = || expander.ends_in_open_if(body) && !expander.ends_in_open_if(old_body.into());
    let needs_braces = was_single_statement
        && (statement_count > 1 || gains_open_if())
        && expander.find_statement_context(old_body) != StatementContext::Block;
    if !needs_braces {
        return body;
    }
    let block = convert_to_block(edited, body);
    edited.create_node(Kind::BODY, &[block])
}

/// Keeps a macro body that was one statement usable as one, by adding braces or `do { } while (0)`.
pub fn wrap_macro_body(edited: &mut EditedTree, location: NodeId, definition: Term) -> Term {
    let terms = edited.terms();
    let tree = edited.tree();
    let Some(old_body) =
        edited.get_original(definition).and_then(|node| tree.child(node, MACRO_DEFINITION::BODY_START))
    else {
        return definition;
    };
    let [name, parameters, body] = terms.children(definition)[..] else { return definition };
    let was_single_statement = tree.kind(old_body) == Kind::BODY && tree.children(old_body).len() == 1;
    if !was_single_statement || terms.kind(body) != Kind::BODY {
        return definition;
    }
    let old_last_byte = tree.source()[tree.span(old_body)].last();
    let statements = terms.children(body);
    let expander = create_expander(edited.document, location);
    let gains_open_if = expander.ends_in_open_if(body) && !expander.ends_in_open_if(old_body.into());
    // After a block, the `;` of the invocation would separate an `if` from its `else`.
    let gains_block = || !matches!(old_last_byte, Some(b';' | b'}')) && expander.ends_in_block(body);
    if statements.len() <= 1 && !gains_open_if && !gains_block() {
        return definition;
    }
    let mut statement = match statements[..] {
        [block] if terms.kind(block) == Kind::BLOCK => block,
        _ => convert_to_block(edited, body),
    };
    if old_last_byte != Some(&b';') {
        // The invocation supplies the `;`, which would be a second statement after a block.
        let zero = edited.document.terms.token(Kind::INTEGER, b"0", Model::Plain);
        statement = edited.create_node(DO_LOOP, &[statement, zero]);
    }
    let body = edited.create_node(Kind::BODY, &[statement]);
    edited.with_children(definition, &[name, parameters, body])
}
