//! Inserts the printed code of `define_before` and `define_after`, and collects that of `emit`.
//!
//! A text that several edits request for the same destination is inserted only once.

use rustc_hash::FxHashMap;
use rwc_matcher::Document;
use rwc_matcher::diagnostics::Violation;
use rwc_matcher::edit::{Emitted, Patch, Refusal};
use rwc_matcher::term::{NodeId, Span, Tree};
use rwc_matcher::text::{
    detect_line_ending, ends_line, find_leading_comments_start, find_line_start, find_next_line, skip_blanks,
    starts_line,
};

use crate::print::apply::{Destination, Placement, is_pragma_of};
use crate::print::conditionals::{balanced_extensions, is_balanced};
use crate::print::snippet::get_line_number;

pub struct PrintedPlacement {
    pub placement: Placement,
    /// The lines of the code, without a final line ending.
    pub text: Vec<u8>,
}

/// Adds the definitions among `placements` to the sorted `patches`, and returns the text for secondary files.
pub fn insert_placements(
    document: &Document,
    placements: Vec<PrintedPlacement>,
    patches: &mut Vec<Patch>,
) -> Result<Vec<Emitted>, Refusal> {
    let tree = document.tree();
    let mut insertions_before = Vec::new();
    let mut insertions_after = Vec::new();
    let mut emitted = Vec::new();
    let mut inserted_offsets = FxHashMap::default();
    for PrintedPlacement { placement: Placement { edit, destination, anchor, .. }, text } in placements {
        let anchor_start = tree.span(anchor).start;
        let key = (destination.clone(), tree.parent(anchor), text.clone());
        let is_visible = |&earlier: &u32| tree.get_branches().implies(anchor_start, anchor_start.min(earlier));
        if inserted_offsets.get(&key).is_some_and(is_visible) {
            continue;
        }
        inserted_offsets.insert(key, anchor_start);
        let line_ending = detect_line_ending(tree.source(), anchor_start);
        let (insertion, insertions) = match destination {
            Destination::Before => (insert_above(tree, anchor, &text, line_ending), &mut insertions_before),
            Destination::After => (insert_below(tree, anchor, &text, line_ending), &mut insertions_after),
            Destination::Secondary(name) => {
                emitted.push(Emitted { name, text: [&text, line_ending].concat() });
                continue;
            }
        };
        let offset = insertion.span.start;
        let next_patch = patches.get(patches.partition_point(|patch| patch.span.end <= offset));
        if next_patch.is_some_and(|patch| patch.span.start < offset) {
            let violation = Violation::InsertionConflict { line: get_line_number(document, offset) };
            return Err(Refusal { edit, violation });
        }
        insertions.push(insertion);
    }
    // The sort is stable, so at one offset the patches of the anchor remain between the insertions around it.
    patches.splice(..0, insertions_before);
    patches.extend(insertions_after);
    patches.sort_by_key(|patch| (patch.span.start, !patch.span.is_empty()));
    Ok(emitted)
}

/// Returns the patch that inserts `text` above `anchor`, and above its comments and pragmas.
fn insert_above(tree: &Tree, anchor: NodeId, text: &[u8], line_ending: &[u8]) -> Patch {
    let source = tree.source();
    let mut first = anchor;
    while let Some(pragma) = tree.previous_sibling(first).filter(|&previous| is_pragma_of(tree, previous, anchor)) {
        first = pragma;
    }
    let mut span = tree.span(anchor).cover(tree.span(first));
    if !is_balanced(tree, span) {
        span = balanced_extensions(tree, span, Span::from(0..source.len())).next().unwrap_or(span);
    }
    let start = find_leading_comments_start(tree, span.start);
    if starts_line(source, start) {
        Patch { span: Span::empty(find_line_start(source, start)), text: [text, line_ending, line_ending].concat() }
    } else {
        Patch { span: Span::empty(start), text: [line_ending, text, line_ending, line_ending].concat() }
    }
}

/// Returns the patch that inserts `text` after `anchor` and its trailing comments, between empty lines.
fn insert_below(tree: &Tree, anchor: NodeId, text: &[u8], line_ending: &[u8]) -> Patch {
    let source = tree.source();
    let mut end = tree.span(anchor).end;
    for trivia in tree.trivia_in(Span::new(end, u32::MAX)) {
        if trivia.span.start > skip_blanks(source, end) {
            break;
        }
        end = trivia.span.end;
    }
    let is_at_line_end = ends_line(source, end);
    let precedes_empty_line = is_at_line_end && ends_line(source, find_next_line(source, end));
    let suffix = if precedes_empty_line { b"" } else { line_ending };
    let offset = if is_at_line_end { skip_blanks(source, end) } else { end };
    Patch { span: Span::empty(offset), text: [line_ending, line_ending, text, suffix].concat() }
}
