//! Spells the terms that no template can describe: program units, named constructs, labeled loops and some lists.

use rwc_matcher::term::{Kind, Model, NodeId, Term, Terms};

use super::constructs::find_name_source;
use super::loop_labels::get_end_label;
use crate::kinds::*;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::structure::{construct_name, is_else_if, keyword};
use crate::print::{Part, Position};

pub fn spell_term(terms: &Terms, term: Term) -> Option<Vec<Part>> {
    let is_from_fragment = matches!(terms.model(term), Model::Fragment(_));
    let is_plain = |term| matches!(terms.model(term), Model::Plain);
    match terms.kind(term) {
        ROUTINE => Some(spell_routine(terms, term)),
        UNIT => Some(spell_unit(terms, term)),
        SWITCH if is_plain(term) && is_plain(SWITCH::get_body(terms, term)) => Some(spell_select_case(terms, term)),
        ATTRIBUTES if terms.children(term).iter().any(|&child| terms.kind(child) == ATTRIBUTE_MACRO) => {
            Some(spell_attributes(terms, term))
        }
        DATA_SET if !is_from_fragment => Some(spell_data_set(terms, term)),
        IO if !is_from_fragment && matches!(keyword(terms, term), b"print" | b"type" | b"accept") => {
            Some(spell_print_statement(terms, term))
        }
        _ => spell_named_construct(terms, term).or_else(|| spell_labeled_loop(terms, term)),
    }
}

fn spell_select_case(terms: &Terms, term: Term) -> Vec<Part> {
    let mut parts = vec![Part::Text("select case ("), Part::for_child(terms, term, SWITCH::SUBJECT), Part::Text(")")];
    parts.extend(spell_statement_lines(terms, SWITCH::get_body(terms, term)));
    parts.push(Part::Text("\nend select"));
    parts
}

/// Spells `, allocatable MACRO`, where the macro expands to its own comma.
fn spell_attributes(terms: &Terms, term: Term) -> Vec<Part> {
    let spell_attribute = |(index, attribute)| {
        let separator = if terms.kind(attribute) == ATTRIBUTE_MACRO { " " } else { ", " };
        [Part::Text(separator), Part::for_child(terms, term, index)]
    };
    terms.children(term).into_iter().enumerate().flat_map(spell_attribute).collect()
}

/// Spells `a, b /1, 2/`.
fn spell_data_set(terms: &Terms, term: Term) -> Vec<Part> {
    let child_count = terms.children(term).len();
    let get_separator = |index: usize| Part::Text(if index + 1 == child_count { " " } else { ", " });
    (0..child_count).flat_map(|index| [get_separator(index), Part::for_child(terms, term, index)]).skip(1).collect()
}

/// Spells `print *, a, b`, whose format has no parentheses.
fn spell_print_statement(terms: &Terms, term: Term) -> Vec<Part> {
    let children = terms.children(term);
    let controls = children[IO::CONTROLS];
    let mut parts = vec![Part::for_child(terms, term, IO::KEYWORD), Part::Text(" ")];
    parts.extend((0..terms.children(controls).len()).map(|index| Part::for_child(terms, controls, index)));
    parts.extend((2..children.len()).flat_map(|index| [Part::Text(", "), Part::for_child(terms, term, index)]));
    parts
}

/// Spells a construct with the name of its model. In an `else if` chain, the name precedes the first branch and
/// follows the last one.
fn spell_named_construct(terms: &Terms, term: Term) -> Option<Vec<Part>> {
    let source = find_name_source(terms, term)?;
    let name = construct_name(terms.tree(), source)?;
    let mut parts = Vec::new();
    if !is_else_if(terms.tree(), source) {
        parts.extend([Part::Token(name.clone()), Part::Text(": ")]);
    }
    parts.push(Part::Template);
    let has_else_if = terms.kind(term) == BRANCH && terms.kind(BRANCH::get_no(terms, term)) == Kind::BODY;
    if !has_else_if {
        parts.extend([Part::Text(" "), Part::Token(name)]);
    }
    Some(parts)
}

/// Spells a loop that names its end label, such as `do 10 i = 1, n`.
fn spell_labeled_loop(terms: &Terms, term: Term) -> Option<Vec<Part>> {
    let label = get_end_label(terms, term)?;
    // Nodes are stored in postorder, so this is the only child of the label.
    let label_text = terms.tree().text(NodeId(label.0 - 1));
    let mut parts = vec![Part::Text("do "), Part::Token(label_text.to_vec())];
    let child_prefixes: &[&str] = match terms.kind(term) {
        COUNTED_LOOP => &[" ", " = ", ", ", ", "],
        WHILE_LOOP => &[" while ("],
        CONCURRENT_LOOP => &[" concurrent ", " "],
        _ => &[],
    };
    let children = terms.children(term);
    for (index, (prefix, &child)) in child_prefixes.iter().zip(&children).enumerate() {
        let is_present = match terms.kind(child) {
            SPECIFIERS => !terms.children(child).is_empty(),
            kind => kind != Kind::NONE,
        };
        if is_present {
            parts.extend([Part::Text(prefix), Part::for_child(terms, term, index)]);
        }
    }
    let body_index = children.len() - 1;
    parts.push(Part::Text(if terms.kind(term) == WHILE_LOOP { ")\n\t" } else { "\n\t" }));
    parts.push(Part::for_child(terms, term, body_index));
    if terms.children(children[body_index]).last().is_some_and(|&last| terms.kind(last) == LABEL) {
        parts.push(Part::Text("\nend do"));
    }
    Some(parts)
}

fn spell_routine(terms: &Terms, term: Term) -> Vec<Part> {
    let children = terms.children(term);
    let specifiers = terms.children(children[ROUTINE::SPECIFIERS]);
    let get_child = |index| Part::for_child(terms, term, index);
    let get_specifier = |index| Part::for_child(terms, children[ROUTINE::SPECIFIERS], index);
    let is_suffix = |&index: &usize| matches!(keyword(terms, specifiers[index]), b"result" | b"bind");
    let (suffixes, prefixes): (Vec<_>, Vec<_>) = (0..specifiers.len()).partition(is_suffix);
    let mut parts: Vec<_> = prefixes.into_iter().flat_map(|index| [get_specifier(index), Part::Text(" ")]).collect();
    if terms.kind(children[ROUTINE::RESULT]) != Kind::NONE {
        parts.extend([get_child(ROUTINE::RESULT), Part::Text(" ")]);
    }
    let is_function =
        terms.children(children[ROUTINE::BODY]).last().is_some_and(|&end| keyword(terms, end) == b"function");
    parts.extend([
        Part::Text(if is_function { "function " } else { "subroutine " }),
        get_child(ROUTINE::NAME),
        get_child(ROUTINE::PARAMETERS),
    ]);
    parts.extend(suffixes.into_iter().flat_map(|index| [Part::Text(" "), get_specifier(index)]));
    parts.extend(spell_unit_body(terms, term, 4));
    parts
}

fn spell_unit(terms: &Terms, term: Term) -> Vec<Part> {
    let children = terms.children(term);
    let get_child = |index| Part::for_child(terms, term, index);
    if terms.kind(children[UNIT::KEYWORD]) == Kind::NONE {
        return vec![get_child(UNIT::BODY)];
    }
    let mut parts = vec![get_child(UNIT::KEYWORD), get_child(UNIT::ATTRIBUTES)];
    if terms.kind(children[UNIT::NAME]) != Kind::NONE {
        let has_attributes =
            keyword(terms, term) != b"submodule" && !terms.children(children[UNIT::ATTRIBUTES]).is_empty();
        parts.extend([Part::Text(if has_attributes { " :: " } else { " " }), get_child(UNIT::NAME)]);
    }
    parts.extend(spell_unit_body(terms, term, 3));
    parts
}

fn spell_unit_body(terms: &Terms, unit: Term, body_index: usize) -> Vec<Part> {
    let body = terms.children(unit)[body_index];
    if matches!(terms.model(body), Model::Fragment(_)) && terms.children(body).len() > 1 {
        return vec![Part::Text("\n\t"), Part::for_child(terms, unit, body_index)];
    }
    spell_statement_lines(terms, body)
}

/// Spells each statement of `body` on a new line. Cases, `contains` and `end` are not indented.
fn spell_statement_lines(terms: &Terms, body: Term) -> Vec<Part> {
    let statements = terms.children(body);
    let mut parts = Vec::new();
    for (index, &statement) in statements.iter().enumerate() {
        let is_outdented =
            matches!(terms.kind(statement), END | CASE | DEFAULT) || keyword(terms, statement) == b"contains";
        parts.push(Part::Text(if is_outdented { "\n" } else { "\n\t" }));
        parts.push(Part::Child(Position { parent: body, first: statements[0], index }));
    }
    parts
}
