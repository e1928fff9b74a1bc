//! Parentheses that no operator precedence requires: they keep a `,` from ending a macro's argument, and a `>` from
//! ending a template's argument list.

use std::iter::once;

use rwc_matcher::ensure_sufficient_stack;
use rwc_matcher::term::{Flags, NodeId, Term, Terms, Tree};

use crate::languages::c_family::cpp_kinds::{TEMPLATE_ARGUMENTS, is_cpp};
use crate::languages::c_family::kinds::*;
use crate::languages::c_family::precedence::{self, is_exposed};
use crate::preprocessor::macros::MacroExpander;
use crate::print::c_like::POSTFIX;
use crate::print::{Position, Precedence};

/// The precedence that `child` must have to appear at `position` without parentheses.
pub fn get_required_precedence(expander: &MacroExpander, position: Position, child: Term) -> Precedence {
    let terms = &expander.macros.document.terms;
    match expander.find_argument_precedence(position) {
        Some(_) if has_bare_comma(terms, child) && !is_in_macro_argument(expander) => Precedence::TIGHTEST,
        Some(required) => required,
        None if terms.kind(position.parent) == TEMPLATE_ARGUMENTS && has_bare_greater(terms, child) => POSTFIX,
        None => {
            let operation = terms.origin(position.parent).filter(|_| is_exposed(terms, position));
            let old_child = operation.and_then(|parent| terms.tree().child(parent, position.index));
            let at_edge = old_child.and_then(|old| expander.find_edge_precedence(old));
            precedence::demand(terms, position).max(at_edge.unwrap_or(Precedence::LOOSEST))
        }
    }
}

/// Whether `term` would end the macro argument or the template argument list that encloses the site of `expander`.
pub fn ends_enclosing_argument(expander: &MacroExpander, term: Term) -> bool {
    let terms = &expander.macros.document.terms;
    match terms.kind(term) {
        COMPOUND_LITERAL => term.source().is_none() && has_bare_comma(terms, term) && is_in_macro_argument(expander),
        GREATER | SHIFT_RIGHT if is_cpp(terms) => {
            let mut positions = list_unparenthesised_positions(terms.tree(), expander.macros.site);
            let bracket = positions.find(|&position| !is_exposed(terms, position));
            bracket.is_some_and(|position| terms.kind(position.parent) == TEMPLATE_ARGUMENTS)
        }
        _ => false,
    }
}

/// Whether the innermost parentheses around the site of `expander` belong to the call of a visible macro.
fn is_in_macro_argument(expander: &MacroExpander) -> bool {
    let terms = &expander.macros.document.terms;
    list_unparenthesised_positions(terms.tree(), expander.macros.site)
        .find(|position| terms.kind(position.parent) == CALL && position.index > CALL::CALLEE)
        .is_some_and(|position| expander.find_argument_usage(position).is_some())
}

/// The positions of `node` and of its ancestors, up to the first that is parenthesised.
fn list_unparenthesised_positions(tree: &Tree, node: NodeId) -> impl Iterator<Item = Position> {
    let path = once(node).chain(tree.ancestors(node));
    path.take_while(|&node| !tree.flags(node).contains(Flags::PARENTHESISED))
        .filter_map(|node| Position::of(tree, node))
}

/// Whether `term` contains a `>` or a `>>` outside all brackets.
fn has_bare_greater(terms: &Terms, term: Term) -> bool {
    if terms.flags(term).contains(Flags::PARENTHESISED) {
        return false;
    }
    let children = terms.children(term);
    let is_in_child = |index: usize| {
        is_exposed(terms, Position { parent: term, first: children[0], index })
            && ensure_sufficient_stack(|| has_bare_greater(terms, children[index]))
    };
    matches!(terms.kind(term), GREATER | SHIFT_RIGHT) || (0..children.len()).any(is_in_child)
}

/// Whether `term` contains an initialiser list with a comma outside all parentheses. Braces do not protect a comma.
fn has_bare_comma(terms: &Terms, term: Term) -> bool {
    if terms.flags(term).contains(Flags::PARENTHESISED) {
        return false;
    }
    let children = terms.children(term);
    let unparenthesised = match terms.kind(term) {
        STATEMENT_EXPRESSION | GENERIC => return false,
        ELEMENTS if children.len() > 1 => return true,
        CALL => &children[..1],
        _ => &children[..],
    };
    unparenthesised.iter().any(|&child| ensure_sufficient_stack(|| has_bare_comma(terms, child)))
}
