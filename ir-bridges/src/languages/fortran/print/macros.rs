//! Repairs the bodies and the arguments of macros, so that they keep their meaning after preprocessing.

use rwc_matcher::term::{Children, Kind, NodeId, Term, Terms};

use super::end_statements::get_model_text;
use crate::kinds::*;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::operators::{Level, level};
use crate::languages::fortran::preprocessing::{create_expander, get_expanded_precedence, has_macros, is_macro_use};
use crate::print::{EditedTree, Position};

/// A body may be expanded in any context, so its precedence must not decrease, and a statement must remain one.
pub fn repair_definition(edited: &mut EditedTree, definition: Term) -> Term {
    let Some(original) = edited.get_original(definition) else { return definition };
    let old_children = edited.tree().children(original);
    edited.replace_children(definition, |edited, index, body| {
        let &old_body = old_children.get(index).filter(|_| index >= MACRO_DEFINITION::BODY_START)?;
        if edited.get_kind(body) == Kind::BLOCK {
            let is_empty = edited.terms().children(body).is_empty();
            return is_empty
                .then(|| Children::from_slice(&[edited.fill_deletions(body, EMPTY, |_, last| last.is_none())]));
        }
        let expander = create_expander(edited.document, old_body)?;
        let get_precedence = |term| expander.get_precedence(term, Some(original));
        let has_looser_root =
            expander.get_root_precedence(body, Some(original)) < level(edited.tree().kind(old_body)).into();
        let is_looser = has_looser_root || get_precedence(body) < get_precedence(old_body.into());
        is_looser.then(|| parenthesize(edited, body))
    })
}

/// An argument of a macro gets the parentheses that the expansion does not give it.
pub fn repair_arguments(edited: &mut EditedTree, location: NodeId, call: Term) -> Term {
    if !has_macros(edited.document) {
        return call;
    }
    let callee = CALL::get_callee(edited.terms(), call);
    let old_children = edited.get_original(call).map(|call| edited.tree().children(call)).unwrap_or_default();
    edited.replace_children(call, |edited, index, argument| {
        let is_split = |term| has_exposed_comma(edited.terms(), term);
        let is_macro_call = || callee.source().is_some_and(|name| is_macro_use(edited.document, name));
        if is_split(argument) && !old_children.iter().any(|&old| is_split(old.into())) && is_macro_call() {
            return Some(parenthesize(edited, argument));
        }
        let position = Position { parent: call, first: callee, index };
        let required = create_expander(edited.document, location)?.find_argument_precedence(position)?;
        let get_precedence = |term| get_expanded_precedence(edited.document, location, term);
        // An argument that was already too loose for the macro only has to keep its precedence.
        let sufficient = old_children.get(index).map_or(required, |&old| get_precedence(old.into()).min(required));
        (get_precedence(argument) < sufficient).then(|| parenthesize(edited, argument))
    })
}

/// Whether `term` has a comma that is only inside square brackets, at which the preprocessor would end an argument.
fn has_exposed_comma(terms: &Terms, term: Term) -> bool {
    let mut pending = vec![term];
    while let Some(part) = pending.pop() {
        let children = terms.children(part);
        let has_brackets = || get_model_text(terms, part).is_none_or(|text| text.starts_with(b"["));
        match terms.kind(part) {
            ELEMENTS if has_brackets() && children.len() > 1 => return true,
            ELEMENTS if has_brackets() => pending.extend(children),
            kind if level(kind) < Level::Primary => pending.extend(children),
            _ => {}
        }
    }
    false
}

fn parenthesize(edited: &mut EditedTree, term: Term) -> Children {
    Children::from_slice(&[edited.create_node(PARENTHESES, &[term])])
}
