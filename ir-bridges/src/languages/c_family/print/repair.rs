//! Converts new and changed nodes to the structure that the C parser will produce for their text.

use rwc_matcher::term::{Category, Children, Kind, Model, NodeId, Term, Terms};

use super::bodies::{
    add_required_braces, fill_conditional_body, is_macro_argument, repair_statement_argument, wrap_macro_body,
};
use super::labels::add_statements_after_labels;
use super::macro_roles::convert_prototype_to_call;
use crate::languages::c_family::cpp_kinds::REFERENCE;
use crate::languages::c_family::kinds::*;
use crate::languages::c_family::parser::number_kind;
use crate::print::EditedTree;

/// The order in which the parser stores qualifiers.
const QUALIFIER_ORDER: [&[u8]; 4] = [b"const", b"volatile", b"restrict", b"_Atomic"];

pub fn repair_term(edited: &mut EditedTree, location: NodeId, term: Term) -> Term {
    match edited.get_kind(term) {
        Kind::INTEGER => edited.split_negative_integer(term),
        Kind::ATOM => convert_to_literal(edited, term),
        Kind::FILE | MEMBERS | CALL => term,
        Kind::BLOCK => add_statements_after_labels(edited, term),
        Kind::BODY if is_macro_argument(edited, term) => repair_statement_argument(edited, term),
        Kind::BODY => fill_conditional_body(edited, term),
        MACRO_DEFINITION => wrap_macro_body(edited, location, term),
        PARAMETERS => preserve_void(edited, location, term),
        ENUMERATORS => edited.map_children(term, |edited, _, child| convert_to_enumerator(edited, child)),
        SIZE_OF | ALIGN_OF if has_unparenthesized_type(edited.terms(), term) => edited.with_model(term, Model::Plain),
        QUALIFIED => merge_qualifiers(edited, term),
        ROUTINE if let Some(statement) = convert_prototype_to_call(edited, location, term) => statement,
        CONCATENATION => flatten_concatenation(edited, term),
        _ => add_required_braces(edited, location, term),
    }
}

/// Replaces each new part that is a concatenation itself by its own parts.
fn flatten_concatenation(edited: &mut EditedTree, concatenation: Term) -> Term {
    let old_node = edited.get_original(concatenation);
    edited.replace_children(concatenation, |edited, _, part| {
        let old_parent = edited.get_original(part).and_then(|old_part| edited.tree().parent(old_part));
        let is_new = old_node.is_none() || old_parent != old_node;
        (edited.get_kind(part) == CONCATENATION && is_new).then(|| edited.terms().children(part))
    })
}

/// A string that a rule computes is an atom. If it spells a literal, this returns that literal.
fn convert_to_literal(edited: &mut EditedTree, atom: Term) -> Term {
    let spelling = edited.terms().text(atom).unwrap_or_default();
    let kind = match spelling {
        [.., b'"'] => STRING,
        [.., b'\''] => CHARACTER,
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => number_kind(spelling),
        _ => return atom,
    };
    let spelling = spelling.to_vec();
    edited.document.terms.token(kind, &spelling, Model::Plain)
}

/// Returns whether the operand of `operator` is a type, although its model has no parentheses.
fn has_unparenthesized_type(terms: &Terms, operator: Term) -> bool {
    terms.flags(operator).contains(BARE)
        && terms.signature().category(terms.kind(SIZE_OF::get_operand(terms, operator))) == Category::Type
}

/// Converts the expressions `name` and `name = value` to enumerators, and returns any other `term` unchanged.
fn convert_to_enumerator(edited: &mut EditedTree, term: Term) -> Term {
    let (name, value) = match (edited.get_kind(term), &edited.terms().children(term)[..]) {
        (Kind::ATOM, _) => (term, edited.create_node(Kind::NONE, &[])),
        (ASSIGN, &[name, value]) => (name, value),
        _ => return term,
    };
    let specifiers = edited.create_node(SPECIFIERS, &[]);
    edited.create_node(ENUMERATOR, &[name, specifiers, value])
}

/// Merges directly nested `qualified` nodes into one, which has each qualifier once.
fn merge_qualifiers(edited: &mut EditedTree, qualified: Term) -> Term {
    let terms = edited.terms();
    let mut outer_children = terms.children(qualified);
    let inner = outer_children[QUALIFIED::OF];
    let mut inner_children = terms.children(inner);
    match terms.kind(inner) {
        // An array or a reference cannot be qualified, so the qualifiers move to its element type.
        ARRAY | REFERENCE => {
            outer_children[QUALIFIED::OF] = inner_children[AnyDerivedType::INNER];
            let element = edited.with_children(qualified, &outer_children);
            inner_children[AnyDerivedType::INNER] = merge_qualifiers(edited, element);
            edited.with_children(inner, &inner_children)
        }
        QUALIFIED => {
            let is_new = |&qualifier: &Term| {
                !inner_children[QUALIFIED::WORDS_START..].iter().any(|&other| terms.equal(other, qualifier))
            };
            let added: Children = outer_children[QUALIFIED::WORDS_START..].iter().copied().filter(is_new).collect();
            inner_children.extend(added);
            inner_children[QUALIFIED::WORDS_START..].sort_by_key(|&qualifier| {
                QUALIFIER_ORDER.iter().take_while(|&&known| terms.text(qualifier) != Some(known)).count()
            });
            edited.with_children(qualified, &inner_children)
        }
        _ if outer_children.len() == 1 => inner,
        _ => qualified,
    }
}

/// A fragment's `()` matches `(void)`, so in a result it must not turn a prototype into a declaration without one.
fn preserve_void(edited: &EditedTree, location: NodeId, parameters: Term) -> Term {
    let tree = edited.tree();
    if !edited.terms().children(parameters).is_empty() {
        return parameters;
    }
    let is_void_list = |&child: &NodeId| tree.kind(child) == PARAMETERS && tree.flags(child).contains(VOID);
    tree.children_reversed(location).find(is_void_list).map_or(parameters, Term::from)
}
