//! Converts new and changed nodes to the structure that the Fortran parser will produce for their text.

use rwc_matcher::term::{Kind, Model, NodeId, Term};

use super::end_statements::get_model_text;
use super::{constructs, end_statements, labels, macros};
use crate::kinds::*;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::operators::{Level, demand, level};
use crate::languages::fortran::preprocessing::{create_expander, get_expanded_precedence};
use crate::languages::fortran::structure::keyword;
use crate::print::{EditedTree, Precedence};

pub fn repair_term(edited: &mut EditedTree, location: NodeId, term: Term) -> Term {
    match edited.get_kind(term) {
        Kind::INTEGER => edited.split_negative_integer(term),
        Kind::BLOCK | Kind::BODY | Kind::FILE => {
            let flattened = flatten_inner_blocks(edited, term);
            let separated = separate_block_from_directive(edited, flattened);
            labels::add_statements_after_labels(edited, separated)
        }
        DECLARATION | USE => add_required_colons(edited, term),
        CALL => macros::repair_arguments(edited, location, term),
        MACRO_DEFINITION => macros::repair_definition(edited, term),
        END => end_statements::repair_end(edited, term),
        ROUTINE | UNIT => end_statements::repair_unit(edited, term),
        kind if is_construct(kind) => constructs::repair_construct(edited, location, term),
        kind if level(kind) < Level::Primary => parenthesize_operands(edited, location, term),
        _ => term,
    }
}

/// Replaces each `block` among the statements of `list` with its own statements, because it has no delimiters.
fn flatten_inner_blocks(edited: &mut EditedTree, list: Term) -> Term {
    edited.replace_children(list, |edited, _, child| {
        (edited.get_kind(child) == Kind::BLOCK).then(|| edited.terms().children(child))
    })
}

/// An OpenMP construct that starts with a `block` construct ends with it. If more statements follow in `list`, a
/// `continue` is inserted before that `block`.
fn separate_block_from_directive(edited: &mut EditedTree, list: Term) -> Term {
    let tree = edited.tree();
    let owner = edited.get_original(list).and_then(|node| tree.parent(node));
    if owner.is_none_or(|owner| tree.kind(owner) != Kind::ANNOTATED) {
        return list;
    }
    let [first, _, ..] = edited.terms().children(list)[..] else { return list };
    if edited.get_kind(first) != CONSTRUCT || keyword(edited.terms(), first) != b"block" {
        return list;
    }
    edited.replace_children(list, |edited, _, child| {
        (child == first).then(|| [edited.create_node(EMPTY, &[]), child].into_iter().collect())
    })
}

/// Makes `statement` use its template if it needs a `::` that its model lacks, for an attribute or an initializer.
fn add_required_colons(edited: &mut EditedTree, statement: Term) -> Term {
    let terms = edited.terms();
    let Some(model_text) = get_model_text(terms, statement).filter(|text| !text.contains(&b':')) else {
        return statement;
    };
    let is_declaration = terms.kind(statement) == DECLARATION;
    let children = terms.children(statement);
    let needs_colons = children.iter().any(|&child| match terms.kind(child) {
        ATTRIBUTES => !terms.children(child).is_empty(),
        INITIALISED => terms.kind(INITIALISED::get_value(terms, child)) != VALUES,
        kind => kind == ALIAS && is_declaration,
    });
    // A comma before the first entity is only valid after a length, as in `character*8, name`.
    let has_comma_per_entity = |node| model_text.len() + 2 == terms.tree().children(node).len();
    let has_invalid_comma = is_declaration
        && edited.get_original(statement).is_some_and(has_comma_per_entity)
        && terms.kind(children[DECLARATION::OF]) != SIZED;
    if needs_colons || has_invalid_comma { edited.with_model(statement, Model::Plain) } else { statement }
}

/// Parenthesizes each new operand of `operation` whose precedence is too low. Fortran's parentheses are significant, so
/// they are nodes of the tree.
fn parenthesize_operands(edited: &mut EditedTree, location: NodeId, operation: Term) -> Term {
    let tree = edited.tree();
    let kind = edited.get_kind(operation);
    let original = edited.get_original(operation);
    edited.map_children(operation, |edited, index, operand| {
        if original.is_some() && edited.get_original(operand).is_some_and(|node| tree.parent(node) == original) {
            return operand;
        }
        // A macro at a position with the same precedence as in the source needs no new parentheses.
        let has_equivalent_position = |node| {
            tree.index_in_parent(node) == index
                && tree.parent(node).is_some_and(|old| level(tree.kind(old)) == level(kind))
        };
        let precedence = if operand.source().is_some_and(has_equivalent_position) {
            level(edited.get_kind(operand)).into()
        } else {
            get_expanded_precedence(edited.document, location, operand)
        };
        // The operators of a macro's body can be next to the first or the last operand of an argument.
        let find_edge_precedence = || {
            let old_operand = tree.child(original?, index)?;
            let required = create_expander(edited.document, location)?.find_edge_precedence(old_operand)?;
            Some(required.min(get_expanded_precedence(edited.document, location, old_operand.into())))
        };
        let needs_parentheses = precedence < Precedence::from(demand(kind, index))
            || find_edge_precedence().is_some_and(|required| precedence < required);
        if needs_parentheses { edited.create_node(PARENTHESES, &[operand]) } else { operand }
    })
}
