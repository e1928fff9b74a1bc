//! Repairs the `end` statement of a program unit or a routine.

use rwc_matcher::term::{Kind, Model, NodeId, Term, Terms};

use crate::kinds::{ROUTINE, WORD};
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::structure::{keyword, own_text};
use crate::print::EditedTree;

/// Makes the body of `unit` a block that has an `end`, and updates the name that the `end` repeats.
pub fn repair_unit(edited: &mut EditedTree, unit: Term) -> Term {
    let terms = edited.terms();
    let children = terms.children(unit);
    let mut name = children[AnyProgramUnit::NAME];
    while let Some(&inner) = terms.children(name).first() {
        name = inner;
    }
    let unit_keyword = match keyword(terms, unit) {
        b"" if terms.kind(unit) == UNIT => b"program".to_vec(),
        b"" if terms.kind(children[ROUTINE::RESULT]) == Kind::NONE => b"subroutine".to_vec(),
        b"" => b"function".to_vec(),
        explicit => explicit.to_vec(),
    };
    edited.map_children(unit, |edited, index, child| match edited.get_kind(child) {
        kind if index + 1 < children.len() || kind == Kind::NONE => child,
        Kind::BODY => {
            let block = edited.with_kind(child, Kind::BLOCK);
            repair_unit_body(edited, block, &unit_keyword, name).unwrap_or(child)
        }
        _ => repair_unit_body(edited, child, &unit_keyword, name).unwrap_or(child),
    })
}

/// Returns `None` if the `end` of `block` is malformed.
fn repair_unit_body(edited: &mut EditedTree, block: Term, unit_keyword: &[u8], name: Term) -> Option<Term> {
    let terms = &mut edited.document.terms;
    let mut statements = terms.children(block);
    let Some(end_index) = statements.iter().rposition(|&statement| terms.kind(statement) == END) else {
        let keyword = terms.token(WORD, unit_keyword, Model::Plain);
        let closing = terms.exact(CLOSING, None, &[name], Model::Plain);
        let end = terms.exact(END, None, &[keyword, closing], Model::Plain);
        statements.push(repair_end(edited, end));
        return Some(edited.with_children(block, &statements));
    };
    let [keyword, closing] = terms.children(statements[end_index])[..] else { return None };
    if terms.children(closing).first().is_none_or(|&repeated| terms.text(repeated) == terms.text(name)) {
        return Some(block);
    }
    let closing = terms.with_children(closing, &[name]);
    statements[end_index] = terms.exact(END, None, &[keyword, closing], Model::Plain);
    Some(edited.with_children(block, &statements))
}

/// Makes the keyword token of `end` start with `end`. It can be a bare `end` only if no name follows.
pub fn repair_end(edited: &mut EditedTree, end: Term) -> Term {
    let terms = &mut edited.document.terms;
    let [keyword, closing] = terms.children(end)[..] else { return end };
    let has_name = !terms.children(closing).is_empty();
    let spelling = get_model_text(terms, keyword).unwrap_or_default().to_ascii_lowercase();
    if spelling.starts_with(b"end") && (spelling != b"end" || !has_name) {
        // A fragment without a name has no blank before the name that is added to it.
        let model_lacks_name =
            matches!(terms.model(end), Model::Fragment(model) if model.tree.size(NodeId(model.node.0 - 1)) == 1);
        return if has_name && model_lacks_name { edited.with_model(end, Model::Plain) } else { end };
    }
    let text = terms.text(keyword).unwrap_or_default().to_vec();
    let keyword = terms.spelled_token(WORD, &text, &[b"end ", &text[..]].concat());
    terms.exact(END, None, &[keyword, closing], Model::Plain)
}

/// Returns the text of the model of `term`, without that of its children.
pub fn get_model_text(terms: &Terms, term: Term) -> Option<Vec<u8>> {
    match terms.model(term) {
        Model::Plain => None,
        Model::Source(node) => Some(own_text(terms.tree(), node)),
        Model::Fragment(model) => Some(own_text(&model.tree, model.node)),
    }
}
