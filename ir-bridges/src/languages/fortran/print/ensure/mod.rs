//! Implements `ensure` for `use` statements. A program unit with a rewrite gets the statement under the condition of
//! that rewrite, unless the names are accessible there already.

mod condition;
mod missing_uses;

use rwc_matcher::Document;
use rwc_matcher::diagnostics::UnsupportedEnsure;
use rwc_matcher::edit::Patch;
use rwc_matcher::term::{Kind, NodeId, Span, Tree};
use rwc_matcher::text::{detect_line_ending, find_line_start, find_next_line, slice_from_line_start};

use super::lines::{format_new_statement, get_sentinel_at};
use crate::kinds::*;
use crate::languages::fortran::kinds::*;
use crate::languages::fortran::tokens;
use crate::print::lexer::{Lexeme, lex_span};
use crate::print::{Notation, get_line_number};
pub use missing_uses::{MissingUse, find_missing_uses, find_using_unit};

pub fn ensure_uses(
    notation: &dyn Notation,
    document: &Document,
    fragment: &Tree,
    locations: &[NodeId],
) -> Result<Vec<Patch>, UnsupportedEnsure> {
    let missing_uses = find_missing_uses(document, fragment, locations)?;
    missing_uses.iter().map(|missing| create_insertion(notation, document, fragment, missing)).collect()
}

fn iter_statements(tree: &Tree, unit: NodeId) -> impl Iterator<Item = NodeId> {
    tree.children_reversed(unit).take(1).flat_map(|body| tree.children(body))
}

/// Returns the `use` statements of `unit` that are in the same `#if` branch as the unit.
fn iter_unconditional_uses(tree: &Tree, unit: NodeId) -> impl Iterator<Item = NodeId> {
    iter_statements(tree, unit).filter(move |&statement| {
        tree.kind(statement) == USE
            && tree.get_branches().are_in_same_branch(tree.span(unit).start, tree.span(statement).start)
    })
}

/// Returns the patch that inserts `missing` after the last `use` statement of its unit, or else after the header.
fn create_insertion(
    notation: &dyn Notation,
    document: &Document,
    fragment: &Tree,
    &MissingUse { unit, statement, ref condition }: &MissingUse,
) -> Result<Patch, UnsupportedEnsure> {
    let tree = document.tree();
    let source = tree.source();
    let last_use = iter_unconditional_uses(tree, unit).last();
    let previous_end = last_use.map(|node| tree.span(node).end).or_else(|| find_header_end(tree, unit));
    let offset = match previous_end {
        Some(end) => find_next_line(source, end),
        None => find_line_start(source, tree.span(unit).start),
    };
    let find_first_code = || iter_statements(tree, unit).find(|&node| !notation.is_directive(document, node.into()));
    let indentation_reference = tree.span(last_use.or_else(find_first_code).unwrap_or(unit)).start;
    let sentinel = match get_sentinel_at(fragment, fragment.span(statement).start) {
        [] => condition.sentinel,
        sentinel => sentinel,
    };
    let code = format_on_one_line(notation, document, fragment, statement);
    let line_ending = detect_line_ending(source, offset.saturating_sub(1));
    let text = format_new_statement(document, indentation_reference, sentinel, code, line_ending);
    let text = condition.enclose_lines(&text, line_ending);

    let mut statement_starts = iter_statements(tree, unit).map(|node| tree.span(node).start);
    let next_start = statement_starts.find(|&start| previous_end.is_none_or(|end| start >= end));
    let Some(next_start) = next_start.filter(|&start| start < offset) else {
        return Ok(Patch { span: Span::empty(offset), text });
    };
    // The next statement shares a line with the previous one, so that line is split at its `;`.
    let can_split = get_sentinel_at(tree, next_start).is_empty()
        && tree.trivia_in(Span::new(next_start, offset)).iter().all(|trivia| trivia.kind.is_comment());
    let Some(prefix) = source[..next_start as usize].trim_ascii_end().strip_suffix(b";").filter(|_| can_split) else {
        return Err(UnsupportedEnsure::SharedLine { line: get_line_number(document, next_start) });
    };
    let indentation = notation.get_indentation(tree, slice_from_line_start(source, next_start));
    Ok(Patch { span: Span::new(prefix.len() as u32, next_start), text: [line_ending, &text, &indentation].concat() })
}

/// Returns `None` for a main program without a `program` statement.
fn find_header_end(tree: &Tree, unit: NodeId) -> Option<u32> {
    let header_nodes = tree.children_reversed(unit).skip(1).flat_map(|child| tree.subtree(child));
    header_nodes.map(|node| tree.span(node)).filter(|span| !span.is_empty()).map(|span| span.end).max()
}

/// Returns the text of `statement` on one line, with its keywords in the letter case of `document`.
fn format_on_one_line(notation: &dyn Notation, document: &Document, fragment: &Tree, statement: NodeId) -> Vec<u8> {
    let is_name =
        |span| fragment.subtree(statement).any(|node| fragment.kind(node) == Kind::ATOM && fragment.span(node) == span);
    let mut code = Vec::new();
    for lexeme in lex_span(notation, fragment, fragment.span(statement)) {
        match lexeme {
            Lexeme::Token(span) => {
                let owner = if is_name(span) { Kind::ATOM } else { WORD };
                code.extend_from_slice(&tokens::in_case_of_file(document, owner, &fragment.source()[span]));
            }
            _ if code.ends_with(b" ") => {}
            _ => code.push(b' '),
        }
    }
    code
}
